//! The errors that workbooks and NumPy files have in common.

use std::io;

use crate::input::InputError;
use crate::text::excerpt;

pub(super) fn damaged(cause: impl ToString) -> io::Error {
    io::Error::other(format!("it is cut short or damaged ({})", excerpt(cause.to_string().as_bytes())))
}

pub(super) fn no_table<'a>(name: &str, kind: &str, known: impl Iterator<Item = &'a String>) -> InputError {
    let known = Vec::from_iter(known.map(|name| excerpt(name.as_bytes())));
    InputError::NoRows { path: name.into(), hint: format!("its {kind} are {}", known.join(", ")) }
}
