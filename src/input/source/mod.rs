//! From bytes to [`Records`]: opening a source, cutting it into chunks and splitting those into fields.

mod archive;
#[cfg(feature = "parquet")]
mod arrow;
mod columns;
mod csv;
mod derived_columns;
mod extract;
mod field;
pub(crate) mod json;
mod multi_row;
mod open;
pub(super) mod records;
mod row_path;
mod text;
mod typed;

pub use columns::Columns;
pub use extract::{Extract, ParseExtractError};
pub use open::Source;
pub use row_path::RowPath;

pub(crate) use self::csv::{LineContext, PrintedGrids, arff, is_comment, is_formula_error, split_delimited};
pub(crate) use archive::{NumpyFile, Workbook};
#[cfg(feature = "python")]
pub(crate) use arrow::LentFrame;
#[cfg(feature = "parquet")]
pub(crate) use arrow::{
    DeclaredSchema, PandasMetadata, ParquetFile, RangeIndex, damaged_parquet, open_folders,
};
pub(crate) use columns::{Header, NestedKey};
pub(crate) use derived_columns::{Deriver, is_json_null};
pub(crate) use field::Field;
pub(crate) use json::{Keys, on_one_line};
pub(crate) use open::Opened;
pub(crate) use records::{Records, RowLocation};
pub(crate) use row_path::Step;
pub(crate) use text::{Block, Chunk, Cut, Head, Syntax, TextRecords, TextStream};
pub(crate) use typed::{Needs, Request, Table, TableSlice, TableSlices};
