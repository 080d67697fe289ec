//! Writing rows back with their answers.

mod added;
mod file;
mod options;
mod rows;
mod suffixes;

pub use file::OutputFile;
pub use options::{Column, Format, Keep, Unique, WriteOptions};

pub(crate) use added::Added;
pub(crate) use file::{discard_unfinished_and, inner_extension};
pub(crate) use rows::{Answers, RowWriter, Written};
