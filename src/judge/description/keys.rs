use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use crate::game::{First, Player, Size};
use crate::judge::case::Promise;
use crate::judge::format::EmptyLine;

/// A key that may be left out, and where its value stands.
pub(super) type Optional<T> = Option<Spanned<T>>;

/// A problem file, key by key. docs/judge-problems.md says what each means.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Description {
    #[serde(rename = "version")]
    _version: Option<IgnoredAny>,
    #[serde(default)]
    pub title: String,

    pub size: Optional<Size>,
    pub line: Optional<usize>,
    #[serde(default)]
    pub misere: bool,
    pub first: Optional<First>,

    pub framing: Optional<FramingName>,
    pub min_cases: Optional<u32>,
    pub max_cases: Optional<u32>,
    pub start_line: Optional<String>,
    pub end_line: Optional<String>,
    pub empty_line: Option<EmptyLine>,
    #[serde(default)]
    pub grid: Grid,
    #[serde(default)]
    pub spaced: bool,
    pub marks: Optional<String>,
    pub mover_line: Option<MoverLine>,
    pub to_move: Optional<Player>,

    pub promise: Optional<Vec<Promise>>,
    pub min_marks: Optional<u8>,
    pub max_marks: Optional<u8>,

    pub question: Spanned<QuestionName>,
    pub moves: Optional<u8>,
    pub base: Optional<u8>,
    pub answers: Spanned<BTreeMap<Spanned<String>, Spanned<String>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum FramingName {
    Count,
    Single,
    EndLine,
    EndOfFile,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Grid {
    #[default]
    Rows,
    Line,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum MoverLine {
    Before,
    After,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum QuestionName {
    Status,
    Outcome,
    MoverOutcome,
    WinWithin,
    CountGames,
    WinningMove,
}

/// A mistake in a problem file, and the byte at which it starts.
pub(super) struct Misfit {
    pub offset: usize,
    pub cause: String,
}

impl Misfit {
    pub fn at<T>(value: &Spanned<T>, cause: impl ToString) -> Misfit {
        Misfit { offset: value.span().start, cause: cause.to_string() }
    }
}

impl From<toml::de::Error> for Misfit {
    fn from(error: toml::de::Error) -> Misfit {
        Misfit { offset: error.span().map_or(0, |span| span.start), cause: error.message().to_owned() }
    }
}

/// Blames `value` unless the rule `holds`.
pub(super) fn require<T>(holds: bool, value: &Spanned<T>, cause: impl ToString) -> Result<(), Misfit> {
    if holds { Ok(()) } else { Err(Misfit::at(value, cause)) }
}

/// Blames `key`, if it is there, unless the rule `holds`.
pub(super) fn allow_if<T>(holds: bool, key: &Optional<T>, cause: impl ToString) -> Result<(), Misfit> {
    key.as_ref().map_or(Ok(()), |value| require(holds, value, cause))
}

/// The value of `key`, without its place.
pub(super) fn value<T: Clone>(key: &Optional<T>) -> Option<T> {
    key.as_ref().map(|value| value.get_ref().clone())
}
