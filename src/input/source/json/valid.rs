//! What counts as JSON: what `serde_json` accepts, and the three words that Python's `json` adds.

use serde::de::{Error as _, IgnoredAny};

use super::walk::string_end;
use crate::input::LineError;

pub fn validate(value: &[u8]) -> serde_json::Result<()> {
    let parse = |value: &[u8]| {
        let text = str::from_utf8(value).map_err(serde_json::Error::custom)?;
        serde_json::from_str(text).map(|IgnoredAny| ())
    };
    parse(value).or_else(|_| parse(&without_python_words(value)))
}

/// The offset at which `validate` found an error in `value`, and the error.
pub fn locate(error: &serde_json::Error, value: &[u8]) -> (usize, LineError) {
    let mut lines = value.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::len);
    let line_start: usize = lines.by_ref().take(error.line().saturating_sub(1)).sum();
    let column = error.column().min(lines.next().unwrap_or(0)).saturating_sub(1);
    let message = error.to_string();
    let message = message.split(" at line ").next().unwrap_or_default();
    (line_start + column, LineError::Json(message.into()))
}

/// A copy with an empty list in place of each `NaN`, `Infinity` and `-Infinity`. A list is valid just
/// where a number is.
fn without_python_words(value: &[u8]) -> Vec<u8> {
    let (mut copy, mut at) = (Vec::with_capacity(value.len()), 0);
    while at < value.len() {
        let rest = &value[at..];
        if let Some(word) =
            ["NaN", "Infinity", "-Infinity"].iter().find(|word| rest.starts_with(word.as_bytes()))
        {
            copy.extend(b"[]");
            at += word.len();
        } else {
            let len = if rest[0] == b'"' { string_end(rest, 1).unwrap_or(rest.len()) } else { 1 };
            copy.extend(&rest[..len]);
            at += len;
        }
    }
    copy
}
