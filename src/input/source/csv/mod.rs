//! Delimited text, and the formats that are rewritten as it.

pub(crate) mod arff;
mod byte_set;
mod comment;
mod printed_grids;
mod scan;
mod split;

pub(crate) use comment::{LineContext, is_comment, is_formula_error};
pub(crate) use printed_grids::PrintedGrids;
pub(super) use scan::Scan;
pub(crate) use split::split_delimited;
