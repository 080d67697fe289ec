//! Checking what a dataset says about its boards: labels, and moves.

mod grade;
mod label;
mod label_values;
mod moves;

pub use grade::Grade;
pub use label::{LabelCheck, LabelMeans};
pub use label_values::{LabelValues, ParseLabelValuesError};

pub(crate) use grade::Choices;
pub(crate) use label::{Expected, LabelReader};
pub(crate) use label_values::Results;
pub(crate) use moves::MoveReader;

use crate::input::Columns;

/// How a row's label and move fared, where they were judged.
pub(crate) type Audit = (Option<LabelCheck>, Option<Grade>);

/// The checks to make on a dataset. The default is none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Audits {
    /// The column of labels to check.
    pub label: Option<Columns>,
    /// What the labels say. The default is whatever fits them best.
    pub label_means: Option<LabelMeans>,
    /// The file's own words for the labels.
    pub label_values: LabelValues,
    /// The move to grade: a cell, a row and a column, or a flag for each cell.
    pub grade: Option<Columns>,
    /// The column by whose values the statistics are also split.
    pub group_by: Option<Columns>,
}
