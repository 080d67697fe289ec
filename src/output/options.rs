use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::{ClassParts, Split};
use crate::audit::{Grade, LabelCheck};
use crate::input::Syntax;
use crate::options::options;
use crate::solve::Detail;
use crate::stats::has_finding;
use crate::verdict::Status;

options! {
    /// What to write. The default is every row in the input's format, with [`Column::DEFAULT`] added.
    #[derive(Clone, Debug, Default, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct WriteOptions {
        /// The format of the rows. The default is that of the output file's extension, or else the input's.
        pub format: Option<Format> = choice("FORMAT").except(&["python"]),
        /// The columns to add, in order. The default is the first seven. An audit's own column follows, unless
        /// it is listed or no columns are added.
        pub columns: Option<Vec<Column>> =
            choices::<Column, _>(names_of::<Column>, |field: &Option<Vec<_>>| with_commas(field.iter().flatten())),
        /// The number of the first cell, or column under gravity, in the moves that are added. The default is 0.
        pub number_from: u8 = text_or_default("0|1").of_kind(Kind::ZeroOrOne),
        /// Write only rows of these kinds. Findings are illegal and unreadable rows, labels that are not right,
        /// and moves that don't keep the outcome; clean rows have none. Chances are positions in which some move is a blunder.
        pub keep: Vec<Keep> = choices::<Keep, _>(|| Keep::NAMES.to_vec(), |field| with_commas(field)),
        /// Write only the first legal row of each position, or of each symmetry class.
        pub unique: Option<Unique> = choice("BY").except(&["enumerate"]),
        /// Mark rows train, valid and test in these shares, such as 80,10,10, or train and test. A board and its
        /// rotations and reflections get the same mark.
        pub split: Option<Split> = text("SHARES"),
        /// The same seed makes the same random choices, and gives a board the same part of a split in any file.
        pub seed: u64 = text_or_default("S").of_kind(Kind::Integer),
        /// Write a Parquet input's rows as CSV, unless a format is asked for.
        pub as_text: bool,
        /// Under [`Format::Json`], let an input of JSON Lines stay JSON Lines, which are often named `.json` too.
        pub keeps_json_lines: bool,
        /// Where played games are split, and not boards: the part that each class has fallen to.
        pub(crate) class_parts: Option<Arc<ClassParts>>,
    }
}

/// A list as the one value of an option, unless it is empty.
fn with_commas(items: impl IntoIterator<Item: ToString>) -> Vec<String> {
    let items = Vec::from_iter(items.into_iter().map(|item| item.to_string()));
    if items.is_empty() { items } else { vec![items.join(",")] }
}

impl WriteOptions {
    pub(crate) fn is_json_array(&self, input: Syntax) -> bool {
        self.format == Some(Format::Json) && !(self.keeps_json_lines && input == Syntax::JsonLines)
    }

    #[cfg(feature = "parquet")]
    pub(crate) fn is_parquet(&self, input: Syntax) -> bool {
        self.format.map_or(input == Syntax::Table && !self.as_text, |format| format == Format::Parquet)
    }
}

/// A column that can be added. Those up to `SafeMoves` are fields of [`Verdict`](crate::Verdict).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Column {
    Status,
    Reason,
    ToMove,
    Outcome,
    Plies,
    WinIn,
    BestMoves,
    SafeMoves,
    /// See [`Verdict::value`](crate::Verdict::value).
    Value,
    /// See [`Verdict::score`](crate::Verdict::score).
    Score,
    /// The score that each move keeps: one for each cell, or under gravity for each column.
    MoveScores,
    /// The board as a list, with 1 for x, -1 for o and 0 for an empty cell.
    Cells,
    /// `train`, `valid` or `test`; see [`WriteOptions::split`].
    Split,
    /// The board in its own spelling.
    Board,
    /// The least such spelling over its rotations and reflections.
    Canonical,
    /// Whether the row's label is right.
    LabelOk,
    /// The grade of the row's move.
    Grade,
    /// What that move gave away, if it is a blunder.
    Mistake,
    /// The number of the row's game, from 1.
    Game,
    /// The row's place in its game from 1 or, without games, one more than the marks before its move.
    Ply,
    /// The cell of the row's move, or under gravity its column.
    Move,
    /// The name of who makes it.
    Agent,
    /// The name of who plays the other side.
    Opponent,
    /// Whether it is the first blunder of its side in its game.
    FirstBlunder,
}

impl Column {
    /// The columns that are added unless others are asked for.
    pub const DEFAULT: [Column; 7] = [
        Column::Status,
        Column::Reason,
        Column::ToMove,
        Column::Outcome,
        Column::Plies,
        Column::WinIn,
        Column::BestMoves,
    ];

    /// Whether rows with the same board and grade may differ in it.
    pub(crate) fn is_of_row(self) -> bool {
        matches!(
            self,
            Column::Game
                | Column::Ply
                | Column::Move
                | Column::Agent
                | Column::Opponent
                | Column::FirstBlunder
        )
    }

    /// What must be solved for some columns; `None` if the rules alone give them.
    pub(crate) fn detail_for(columns: &[Column]) -> Option<Detail> {
        let any = |wanted: &[Column]| columns.iter().any(|column| wanted.contains(column));
        let detail = Detail {
            plies: any(&[Column::Plies, Column::WinIn, Column::Score]),
            best_moves: any(&[Column::BestMoves, Column::Grade, Column::Mistake]),
            safe_moves: any(&[Column::SafeMoves, Column::Grade, Column::Mistake]),
        };
        (detail != Detail::OUTCOME
            || any(&[Column::Outcome, Column::Value, Column::MoveScores, Column::LabelOk]))
        .then_some(detail)
    }
}

/// A format for rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Format {
    /// With commas, or with the semicolons or bars of the input.
    Csv,
    /// With tabs.
    Tsv,
    /// One JSON array, with a record on each line.
    Json,
    /// JSON Lines.
    Jsonl,
    /// Parquet, in a build with the feature `parquet`.
    Parquet,
}

impl Format {
    /// The format that a file's name asks for, under any `.gz` or `.zst`.
    pub fn of_path(path: &Path) -> Option<Format> {
        match &*super::extension::inner_extension(path) {
            "csv" => Some(Format::Csv),
            "tsv" | "tab" => Some(Format::Tsv),
            "json" => Some(Format::Json),
            "jsonl" | "ndjson" => Some(Format::Jsonl),
            "parquet" | "pq" | "parq" => Some(Format::Parquet),
            _ => None,
        }
    }

    /// The delimiter to write, or `None` for JSON.
    pub(crate) fn delimiter(format: Option<Format>, input: Syntax) -> Option<u8> {
        match (format, input) {
            (Some(Format::Json | Format::Jsonl), _) | (None, Syntax::JsonLines | Syntax::JsonValues) => None,
            (Some(Format::Tsv), _) | (None, Syntax::Delimited(b'\t')) => Some(b'\t'),
            (_, Syntax::Delimited(delimiter @ (b';' | b'|'))) => Some(delimiter),
            // Any other that was asked for stays too, unless the added values can hold it.
            (None, Syntax::Delimited(delimiter))
                if delimiter.is_ascii_punctuation() && !b"._-".contains(&delimiter) =>
            {
                Some(delimiter)
            }
            _ => Some(b','),
        }
    }
}

/// A kind of row to keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Keep {
    /// Those with this status.
    #[strum(to_string = "{0}")]
    Status(Status),
    /// Those that are neither illegal nor unreadable.
    Legal,
    /// Those that are illegal or unreadable, or whose label is not right, or whose move doesn't keep the outcome.
    Findings,
    /// Those without findings.
    Clean,
    /// Those in which some move is a blunder.
    Chances,
}

impl Keep {
    const NAMES: [&str; 10] = [
        "in_play",
        "x_won",
        "o_won",
        "drawn",
        "illegal",
        "unreadable",
        "legal",
        "findings",
        "clean",
        "chances",
    ];

    pub(crate) fn admits(
        self,
        status: Status,
        label: Option<LabelCheck>,
        grade: Option<Grade>,
        is_chance: bool,
    ) -> bool {
        match self {
            Keep::Status(kept) => status == kept,
            Keep::Legal => status.is_legal(),
            Keep::Findings => has_finding(status, label, grade),
            Keep::Clean => !has_finding(status, label, grade),
            Keep::Chances => is_chance,
        }
    }
}

impl FromStr for Keep {
    type Err = strum::ParseError;

    fn from_str(text: &str) -> Result<Keep, strum::ParseError> {
        match text {
            "legal" => Ok(Keep::Legal),
            "findings" => Ok(Keep::Findings),
            "clean" => Ok(Keep::Clean),
            "chances" => Ok(Keep::Chances),
            status => status.parse().map(Keep::Status),
        }
    }
}

/// When two rows are alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Unique {
    /// They have the same board and side to move.
    Position,
    /// They have the same position, up to rotation and reflection.
    Class,
}
