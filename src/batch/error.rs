use std::io;

use super::ListingError;
use crate::game::SelectionError;
use crate::input::InputError;
use crate::memory::OutOfMemory;
use crate::text::{OptionStyle, printable};

/// Why a batch could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A source can't be read, or no board is found in it.
    #[error("{}: {cause}", printable(name))]
    Input {
        /// The source's name.
        name: String,
        /// What is wrong with it.
        cause: InputError,
    },
    /// The output can't be written.
    #[error("can't write the output")]
    Output(#[source] io::Error),
    /// The different positions don't fit in memory.
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    /// The boards of a game can't be listed.
    #[error(transparent)]
    Listing(#[from] ListingError),
    /// The run was told to stop.
    #[error("cancelled")]
    Cancelled,
    /// The options don't go together. The text names each in braces, as `{board}`.
    #[error("{}", OptionStyle::Flag.fill(.0))]
    Options(&'static str),
}

impl From<SelectionError> for Error {
    fn from(error: SelectionError) -> Error {
        if error == SelectionError::Cancelled { Error::Cancelled } else { Error::Listing(error.into()) }
    }
}

impl Error {
    /// The message, with options named in `style`.
    #[cfg(feature = "python")]
    pub(crate) fn render(&self, style: OptionStyle) -> String {
        match self {
            Error::Input { name, cause } => format!("{}: {}", printable(name), cause.render(style)),
            Error::Output(cause) => format!("{self}: {cause}"),
            Error::Memory(error) => error.render(style),
            Error::Listing(_) | Error::Cancelled => self.to_string(),
            Error::Options(template) => style.fill(template),
        }
    }

    /// For `map_err`: puts the name of a source on its error.
    pub(crate) fn in_source<E: Into<InputError>>(name: &str) -> impl Fn(E) -> Error {
        move |cause| match cause.into() {
            InputError::Cancelled => Error::Cancelled,
            cause => Error::Input { name: name.to_owned(), cause },
        }
    }
}
