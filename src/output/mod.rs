//! Writing rows back with their answers.
//!
//! Each worker has a `Writer`, which turns the `Rows` of a chunk into bytes or arrays. One
//! `Sink` then takes those in order.

mod added;
#[cfg(feature = "parquet")]
mod arrow;
mod extension;
mod options;
mod rendered;
mod rows;
mod sink;
mod split;
mod text;

pub use options::{Column, Format, Keep, Unique, WriteOptions};
pub use split::{ParseSplitError, Split};

pub(crate) use added::{AddedColumns, RowValue, Value};
#[cfg(feature = "parquet")]
pub(crate) use arrow::{ArrayWriter, CopySink, Footer, MoveForm, ParquetSink, input_schema};
#[cfg(feature = "python")]
pub(crate) use arrow::{Collected, MemorySink, updated_value};
pub(crate) use extension::{Compression, inner_extension};
pub(crate) use rows::{Answer, Answers, NO_SCORE, Rows};
pub(crate) use sink::{Sink, Writer};
pub(crate) use split::ClassParts;
pub(crate) use text::TextSink;
