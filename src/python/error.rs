//! Errors as exceptions.

use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::batch::Batch;
use crate::input::{FlagValue, Flags, InputError, Offer};
use crate::options::Spec;
use crate::text::OptionStyle;

pyo3::create_exception!(inarow, Error, PyValueError, "The data or the keywords don't allow the job.");

pub fn refusal(error: impl ToString) -> PyErr {
    Error::new_err(error.to_string())
}

/// How messages name an option in Python.
pub const KEYWORD: OptionStyle = OptionStyle::Keyword { takes_number };

fn takes_number(name: &str) -> bool {
    Batch::default().groups().iter().any(|group| group.spec(name).is_some_and(Spec::is_number))
}

fn keywords<'py>(py: Python<'py>, flags: &Flags) -> PyResult<Bound<'py, PyDict>> {
    let keywords = PyDict::new(py);
    for (name, value) in flags.iter() {
        match value {
            FlagValue::Switch(is_on) => keywords.set_item(name, is_on)?,
            FlagValue::Text(text) if takes_number(name) => keywords.set_item(name, text.parse::<u8>()?)?,
            FlagValue::Text(text) => keywords.set_item(name, text)?,
        }
    }
    Ok(keywords)
}

/// Gives a question the keywords of each answer, as `offers`.
fn with_offers(py: Python, error: PyErr, offers: &[Offer]) -> PyResult<PyErr> {
    let offers = offers.iter().map(|offer| keywords(py, &offer.flags));
    error.value(py).setattr("offers", offers.collect::<PyResult<Vec<_>>>()?)?;
    Ok(error)
}

impl From<crate::Error> for PyErr {
    fn from(error: crate::Error) -> PyErr {
        let refused = refusal(error.render(KEYWORD));
        match error {
            // What a frame raised while its columns were fetched.
            crate::Error::Input { cause: InputError::Io(cause), .. }
                if cause.get_ref().is_some_and(|inner| inner.is::<PyErr>()) =>
            {
                cause.into()
            }
            crate::Error::Input { name, cause: InputError::Io(cause) } if cause.raw_os_error().is_some() => {
                let message = cause.to_string();
                let message = message.split(" (os error").next().unwrap_or_default().to_owned();
                PyOSError::new_err((cause.raw_os_error(), message, name))
            }
            crate::Error::Input { cause: InputError::Question(question), .. } => {
                Python::attach(|py| with_offers(py, refused, &question.offers)).unwrap_or_else(|error| error)
            }
            _ => refused,
        }
    }
}
