//! Checking what a dataset says about its boards: labels, and moves.

mod game_context;
mod grade;
mod label;
mod label_values;
mod mistake;
mod moves;

pub use grade::Grade;
pub use label::{LabelCheck, LabelMeans};
pub use label_values::{LabelValues, ParseLabelValuesError};
pub use mistake::BlunderKind;

pub(crate) use game_context::{Facts, GameSpans, PerGame, RowFacts, TurnFacts};
pub(crate) use grade::Choices;
pub(crate) use label::{Expected, LabelCounts, LabelReader, Meaning, Standing};
pub(crate) use label_values::{Claim, Results};
pub(crate) use mistake::MoveFlags;
pub(crate) use moves::{MoveForm, MoveReader, take_back};

use crate::input::Columns;
use crate::options::options;

/// The check of a row's label, and the grade and flags of its move, where they were judged.
pub(crate) type Audit = (Option<LabelCheck>, Option<Grade>, MoveFlags);

options! {
    /// The checks to make on a dataset. The default is none.
    #[derive(Clone, Debug, Default, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct Audits {
        /// Check the labels in this column.
        pub label: Option<Columns> = columns("COLUMN"),
        /// What the labels say: who has won already, perfect play from x's side, from the mover's, or the exact
        /// score for the mover or for x. The default is the one that fits.
        pub label_means: Option<LabelMeans> = choice("MEANING").needs("label"),
        /// The file's own words for x, o, draw, in-play, win, loss, no-win, no-loss or no-draw.
        pub label_values: LabelValues = text_or_default("WORD=MEANING,...").may_start_with_dash().needs("label"),
        /// Grade a move: a cell, a row and a column, or a flag for each cell. Under `gravity`, a column.
        pub grade: Option<Columns> = columns("COLUMNS"),
        /// What the move of `grade` counts from, where a list of moves counts from another number.
        pub grade_base: Option<u8> = zero_or_one().needs("grade"),
        /// Each board already holds the move of `grade`, which is taken back to grade it.
        pub after_move: Option<bool> =
            on_or_off("before-move", "Each board is from before its move, whatever the rows suggest").needs("grade"),
        /// Make a row of each move of a list of moves, and grade it.
        pub each_move: bool = switch(),
        /// Rows with the same values in these columns are one game, and must follow from each other.
        pub game: Option<Columns> = columns("COLUMNS"),
        /// An unfinished game goes on where its id comes again, even if nothing else shows that.
        pub interleaved: Option<bool> =
            on_or_off("no-interleaved", "An id that comes again after another starts a new game").needs("game"),
        /// The number or the time of each move. A new game starts where it falls back.
        pub ply: Option<Columns> = columns("COLUMN"),
        /// The numbers of `ply` are times, which may skip and repeat, however much they look like a count.
        pub clock: bool = switch().needs("ply"),
        /// The columns that name who plays each side. Adds the column agent, the mover's name.
        pub agents: Option<Columns> = columns("X_COLUMN,O_COLUMN"),
        /// Also count by the values of these columns: the file's, or added ones such as to_move.
        pub group_by: Option<Columns> = columns("COLUMNS").except(&["python analyze"]),
        /// How many examples of each finding, and lost games of each agent, a report has. The defaults are 10 and 3.
        pub examples: Option<u16> = integer("N").except(&["python analyze"]),
    }
}

impl Audits {
    pub(crate) fn grades_moves(&self) -> bool {
        self.grade.is_some() || self.each_move
    }

    /// Whether consecutive rows are joined into games, by `--game` or `--ply`.
    pub(crate) fn joins_rows(&self) -> bool {
        self.game.is_some() || self.ply.is_some()
    }
}
