use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use crate::game::{First, Player, Size};
use crate::judge::problem::{EmptyLine, Framing, GridLayout, ProblemQuestion, Promise};

/// A key that may be left out, and where its value stands.
pub(super) type Optional<T> = Option<Spanned<T>>;

/// A problem file, key by key. docs/reference/problem-files.md says what each means.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Description {
    pub version: Option<u32>,
    #[serde(default)]
    pub title: String,

    pub size: Optional<Size>,
    pub line: Optional<usize>,
    #[serde(default)]
    pub misere: bool,
    pub first: Optional<First>,
    pub gravity: Optional<bool>,

    pub framing: Optional<Framing>,
    pub min_cases: Optional<u32>,
    pub max_cases: Optional<u32>,
    pub start_line: Optional<String>,
    pub end_line: Optional<String>,
    #[serde(default)]
    pub empty_line: EmptyLine,
    pub grid: Optional<GridLayout>,
    pub spaced: Optional<bool>,
    pub marks: Optional<String>,
    pub mover_line: Optional<MoverLine>,
    pub to_move: Optional<Player>,

    pub size_line: Optional<String>,
    pub min_size: Optional<Size>,
    pub min_line: Optional<usize>,

    pub each_move: Optional<String>,
    pub before_moves: Optional<String>,
    pub between_moves: Optional<String>,
    pub after_moves: Optional<String>,

    pub promise: Optional<Vec<Promise>>,
    pub min_marks: Optional<u8>,
    pub max_marks: Optional<u8>,

    pub question: Spanned<ProblemQuestion>,
    pub moves: Optional<u8>,
    pub base: Optional<u8>,
    pub as_it_stands: Optional<bool>,
    #[serde(default)]
    pub answer_empty_line: EmptyLine,
    pub answers: Spanned<BTreeMap<Spanned<String>, Spanned<String>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum MoverLine {
    Before,
    After,
}

/// A mistake in a problem file, and the byte at which it starts.
pub(super) struct DescriptionError {
    pub offset: usize,
    pub cause: String,
}

impl DescriptionError {
    pub fn at<T>(value: &Spanned<T>, cause: impl ToString) -> DescriptionError {
        DescriptionError { offset: value.span().start, cause: cause.to_string() }
    }
}

/// Reads `text` as TOML, with causes in a setter's terms.
pub(super) fn from_toml<T: DeserializeOwned>(text: &str) -> Result<T, DescriptionError> {
    toml::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let mut cause = error.message().replace("expected u8", "expected a whole number up to 255");
        for number in ["expected u32", "expected usize"] {
            cause = cause.replace(number, "expected a whole number");
        }
        // Curly quotes and no-break spaces are hard to see.
        if let Some(symbol) =
            text.get(offset..).and_then(|rest| rest.chars().next()).filter(|c| !c.is_ascii())
        {
            cause += &format!("; the character here is {symbol:?} (U+{:04X})", u32::from(symbol));
        }
        DescriptionError { offset, cause }
    })
}

/// Fails at `value` unless the rule `holds`.
pub(super) fn require<T>(
    holds: bool,
    value: &Spanned<T>,
    cause: impl ToString,
) -> Result<(), DescriptionError> {
    if holds { Ok(()) } else { Err(DescriptionError::at(value, cause)) }
}

/// Fails at `key`, if it is there, unless the rule `holds`.
pub(super) fn allow_if<T>(
    holds: bool,
    key: &Optional<T>,
    cause: impl ToString,
) -> Result<(), DescriptionError> {
    key.as_ref().map_or(Ok(()), |value| require(holds, value, cause))
}

/// The value of `key`, without its place.
pub(super) fn value<T: Clone>(key: &Optional<T>) -> Option<T> {
    key.as_ref().map(|value| value.get_ref().clone())
}

/// Whether `key` is there and true.
pub(super) fn is_set(key: &Optional<bool>) -> bool {
    value(key) == Some(true)
}
