//! Errors as exceptions.

use std::error::Error as _;

use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;

use crate::input::InputError;

pyo3::create_exception!(inarow, Error, PyValueError, "The data or the keywords don't allow the job.");

/// Messages name flags. Here they name keywords.
pub fn refusal(error: impl ToString) -> PyErr {
    let message = error.to_string();
    Python::attach(|py| {
        let reworded = py.import("inarow._messages")?.call_method1("with_keywords", (message,))?;
        PyResult::Ok(Error::new_err(reworded.unbind()))
    })
    .unwrap_or_else(|error| error)
}

impl From<crate::Error> for PyErr {
    fn from(error: crate::Error) -> PyErr {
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
            error => refusal(error.source().map_or(error.to_string(), |cause| format!("{error}: {cause}"))),
        }
    }
}
