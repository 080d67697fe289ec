use std::io;

use super::{
    Flags, MAX_COLUMNS, MAX_DOCUMENT_BYTES, MAX_NESTING, MAX_RECORD_BYTES, MAX_ROWS_BYTES, Question, RowPath,
};
use crate::game::{GameError, Size};
use crate::text::OptionStyle;

/// Why an input can't be read at all. A single bad row is not an error: it is marked unreadable.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InputError {
    /// Opening, reading or decompressing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The run was told to stop while a source was being opened.
    #[error("cancelled")]
    Cancelled,
    /// There are no rows.
    #[error("it has no rows")]
    Empty,
    /// It is neither CSV nor JSON records.
    #[error("it looks like {0}")]
    Binary(&'static str),
    /// No reading fits.
    #[error("{}", self.render(OptionStyle::Flag))]
    NoBoard,
    /// There are moves to grade, but no board, and nothing says which rows make a game.
    #[error("{}", self.render(OptionStyle::Flag))]
    NoBoardForMoves,
    /// No column holds boards in the layout of the preset.
    #[error("{}", self.render(OptionStyle::Flag))]
    NoBoardOfPreset,
    /// Agents are named, but most boards are finished, so that it is neither's turn.
    #[error("{}", self.render(OptionStyle::Flag))]
    NoMovers,
    /// Many moves of a log are off this grid, which nobody asked for.
    #[error("{}", self.render(OptionStyle::Flag))]
    OffUsualGrid(Size),
    /// The columns that were named hold no board.
    #[error("{}", self.render(OptionStyle::Flag))]
    NoBoardIn {
        /// The option that named them.
        flags: Flags,
        /// What they hold.
        first: String,
    },
    /// The path to the rows leads to none.
    #[error("{}", self.render(OptionStyle::Flag))]
    NoRows {
        /// The path.
        path: String,
        /// What there is instead.
        hint: String,
    },
    /// A JSON document is too long to be held whole.
    #[error("{}", self.render(OptionStyle::Flag))]
    LongDocument,
    /// Several readings fit, and their answers differ.
    #[error(transparent)]
    Question(#[from] Question),
    /// The rows are wider than the header.
    #[error("{}", self.render(OptionStyle::Flag))]
    ShortHeader {
        /// How many fields most rows have.
        fields: usize,
        /// How many the header has.
        names: usize,
    },
    /// Later rows are written in another way than the first, and no one reading covers both.
    #[error("its later rows write their {0} in another way than the first; read the two parts apart")]
    MixedForms(&'static str),
    /// The episodes of a batch state different rules.
    #[error("its episodes have different rules: {first}, and {other}. Give each kind a run of its own")]
    MixedRules {
        /// Those of the first episode.
        first: String,
        /// Those of a later one.
        other: String,
    },
    /// A later file fits another reading than the first file's.
    #[error(
        "it reads as `{found}`, but the first file as `{first}`. Give each a run of its own, \
         or state the flags that hold for both"
    )]
    WrittenOtherwise {
        /// The flags that suit this file.
        found: String,
        /// Those of the first.
        first: String,
    },
    /// A column of labels, moves or sides is one of those that hold the board.
    #[error("column {0} holds the board or a part of it, so it can't be read as something else")]
    PartOfBoard(String),
    /// The values of a column of sides don't tell which side is which.
    #[error("can't tell which values of column {0} stand for x and o")]
    UnknownSides(String),
    /// Of a batch and the file that it is compared with, only one has its boards from the mover's side.
    #[error(
        "it can't be compared, as the two files don't write their sides alike. In one, either x is always the side \
         to move or the sides are exchanged. Write the boards of both in the same way"
    )]
    OtherView,
    /// The column of `--ply` holds no whole numbers.
    #[error("{}", self.render(OptionStyle::Flag))]
    NoPlies(String),
    /// Only `--ply` parts the games of a log, and its numbers are small but no count.
    #[error("{}", self.render(OptionStyle::Flag))]
    MixedPlies,
    /// A flag names a column that isn't there.
    #[error("it has no column `{name}`; its columns are {known}")]
    NoColumn {
        /// The name or number asked for.
        name: String,
        /// The columns that it has.
        known: String,
    },
    /// A flag uses a name that several columns have.
    #[error("several columns are named `{0}`; give a number instead")]
    RepeatedColumn(String),
    /// A flag names too few or too many columns.
    #[error("{}", self.render(OptionStyle::Flag))]
    ColumnCount {
        /// The option's name.
        flag: &'static str,
        /// What would do.
        needs: &'static str,
        /// How many it got.
        found: usize,
    },
    /// A later file can't go under the first one's header.
    #[error("its columns ({found}) differ from the first file's ({expected})")]
    ColumnsDiffer {
        /// This file's.
        found: String,
        /// The first file's.
        expected: String,
    },
    /// The board that was found doesn't suit the rules.
    #[error(transparent)]
    Game(#[from] GameError),
    /// Nothing past some line can be trusted.
    #[error("line {line}: {fault}")]
    At {
        /// The line, from 1.
        line: u64,
        /// What is wrong there.
        fault: LineError,
    },
}

impl InputError {
    /// The message, with options named in `style`.
    pub(crate) fn render(&self, style: OptionStyle) -> String {
        match self {
            InputError::NoBoard => style.fill(
                "no board found. Name its columns with {board} or {history}, its symbols with {marks}, \
                 and a grid that is not square with {size}. If it is inside a text, see {extract}; \
                 if it is a number, {code}; and if the rows are inside JSON, {rows}. \
                 For Connect Four, give {gravity}. Other forms can be turned into boards in Python",
            ),
            InputError::NoBoardIn { flags, first } => {
                let (flags, hint) =
                    (flags.render(style), style.fill("See {marks} and {size}, or {extract} and {code}"));
                format!("no board found in {flags}, whose first row is `{first}`. {hint}")
            }
            InputError::NoRows { path, hint } => {
                format!("it has no rows at {}: {hint}", Flags::of("rows", path).render(style))
            }
            InputError::LongDocument => format!(
                "a record is longer than the limit of {} MiB, or of {} MiB for a JSON document with {} \
                 (a path to its rows, or {} for a column under each key). \
                 JSON Lines and an array of records may have any length",
                MAX_RECORD_BYTES >> 20,
                MAX_DOCUMENT_BYTES >> 20,
                style.name("rows"),
                RowPath::COLUMNS,
            ),
            InputError::Question(question) => question.render(|flags| flags.render(style)),
            InputError::ShortHeader { fields, names } => format!(
                "its rows have {fields} fields, but its header names {names}. Mend the header, or give {}",
                Flags::default().switch("header", false).render(style)
            ),
            InputError::ColumnCount { flag, needs, found } => {
                format!("{} needs {}, not {found}", style.name(flag), style.fill(needs))
            }
            InputError::NoBoardForMoves => format!(
                "{}. {}",
                InputError::NoBoard.render(style),
                style.fill(
                    "If its rows are the moves of games in order, tell the games apart by {game} or {ply}"
                )
            ),
            InputError::NoBoardOfPreset => style.fill(
                "no board found in the layout of {preset}. Name its columns with {board}, or those of its moves \
                 with {history}. For Connect Four, give {gravity}",
            ),
            InputError::NoMovers => style.fill(
                "{agents} names who makes each move, but most of its games are over and no moves are graded. \
                 For a list of moves on each row, give {each_move}. To count whole rows by a column, give {group_by}",
            ),
            InputError::OffUsualGrid(size) => format!(
                "many of its moves are off the usual grid of {size}. Give the grid with {}; it may have up to {} cells",
                style.name("size"),
                Size::MAX_CELLS
            ),
            InputError::NoPlies(column) => format!(
                "column {column} has no whole numbers, {}",
                style.fill("which {ply} needs. If it names the game, give it to {game}")
            ),
            InputError::MixedPlies => style.fill(
                "its plies don't count through one game after another. If the rows of its games are mixed, name \
                 their ids with {game}. If the plies are times or rounds, give {clock}",
            ),
            without_options => without_options.to_string(),
        }
    }
}

/// What stops a file from being read past some line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LineError {
    /// A quoted field runs to the end of the file, or past the size limit.
    #[error("a quote is not closed (within the limit of {} MiB a record)", MAX_RECORD_BYTES >> 20)]
    UnclosedQuote,
    /// A quoted field runs over several lines, and ends in the middle of some text.
    #[error("a quote is not closed, so the next lines would be taken for part of its field")]
    StrayQuote,
    /// A quoted field holds lines that are whole rows, as two stray quotes would make it.
    #[error(
        "a quoted field holds lines that are whole rows, with boards. Remove its quotes if they are stray; if it is one value, save the file as JSON Lines"
    )]
    QuotedRows,
    /// A record is past the size limit.
    #[error("a record is longer than the limit of {} MiB", MAX_RECORD_BYTES >> 20)]
    LongRecord,
    /// The rows inside one record take too much room, each with the values around it.
    #[error("the rows of a record come to more than the limit of {} MiB", MAX_ROWS_BYTES >> 20)]
    ManyRows,
    /// The column of `--ply` has a number that is not whole.
    #[error("its ply is no whole number; write times in a smaller unit, such as milliseconds")]
    FractionalPly,
    /// There are too many columns or keys.
    #[error("more columns than the limit of {MAX_COLUMNS}")]
    ManyColumns,
    /// JSON is nested too deeply.
    #[error("JSON is nested deeper than the limit of {MAX_NESTING}")]
    DeepNesting,
    /// A JSON array of records is malformed.
    #[error("bad JSON: {0}")]
    Json(String),
    /// The file ends inside JSON that is sound so far.
    #[error("bad JSON: the file is cut short")]
    CutShort,
    /// A key first appears after the output's columns were fixed.
    #[error("the key `{0}` is not in the first records, so the output has no place for it")]
    LateKey(String),
    /// A record has two values for a column of the output.
    #[error(
        "the key `{0}` comes twice, so the output has no place for one of its values; write JSON to keep both"
    )]
    RepeatedKey(String),
    /// The output format has only the header's columns.
    #[error(
        "Parquet and frames have no place for surplus fields or for a line that is no record; write CSV or JSON Lines to keep them"
    )]
    NoPlace,
    /// The output format holds only Unicode.
    #[error("bytes that are not UTF-8 can't be written in this format; write CSV to keep them")]
    NotUnicode,
}

impl LineError {
    pub(crate) fn at(self, line: u64) -> InputError {
        InputError::At { line, fault: self }
    }
}
