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

pub(crate) use game_context::{Facts, RowFacts, TurnFacts};
pub(crate) use grade::Choices;
pub(crate) use label::{Expected, LabelCounts, LabelReader, Meaning, Standing};
pub(crate) use label_values::{Claim, Results};
pub(crate) use mistake::MoveFlags;
pub(crate) use moves::{MoveForm, MoveReader, take_back};

use crate::input::Columns;

/// How a row's label and move fared, where they were judged.
pub(crate) type Audit = (Option<LabelCheck>, Option<Grade>, MoveFlags);

/// The checks to make on a dataset. The default is none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audits {
    /// The column of labels to check.
    pub label: Option<Columns>,
    /// What the labels say. The default is the one usual meaning that fits them.
    pub label_means: Option<LabelMeans>,
    /// The file's own words for the labels.
    pub label_values: LabelValues,
    /// The move to grade: a cell, a row and a column, or a flag for each cell.
    pub grade: Option<Columns>,
    /// The number of the first cell, row or column in that move, where a list of moves counts from another.
    pub grade_base: Option<u8>,
    /// Whether each board already holds that move. The default is that it doesn't, unless the rows suggest so.
    pub after_move: Option<bool>,
    /// Make a row of each move of a list of moves, and grade it.
    pub each_move: bool,
    /// The columns whose values are the same on a run of rows that is one game.
    pub game: Option<Columns>,
    /// The column of numbers that fall where a new game starts.
    pub ply: Option<Columns>,
    /// The two columns that name who plays x and who plays o.
    pub agents: Option<Columns>,
    /// The columns by whose values the statistics are also split: the input's, or any that can be added.
    pub group_by: Option<Columns>,
}

impl Audits {
    pub(crate) fn grades_moves(&self) -> bool {
        self.grade.is_some() || self.each_move
    }

    /// Whether runs of rows are games.
    pub(crate) fn joins_rows(&self) -> bool {
        self.game.is_some() || self.ply.is_some()
    }
}
