//! Rows as Arrow arrays: to Parquet, or to a frame in memory.

mod added;
mod copy;
mod encoder;
mod file;
mod inputs;
#[cfg(feature = "python")]
mod memory;
mod metadata;
mod pages;
mod parquet;
mod row_columns;
mod store;
mod writer;

pub(crate) use self::parquet::ParquetSink;
pub(crate) use added::MoveForm;
pub(crate) use copy::{CopySink, Footer};
pub(crate) use inputs::input_schema;
#[cfg(feature = "python")]
pub(crate) use memory::{Collected, MemorySink};
#[cfg(feature = "python")]
pub(crate) use metadata::updated_value;
pub(crate) use writer::ArrayWriter;
