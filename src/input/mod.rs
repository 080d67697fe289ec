//! From bytes to boards: opening a file, splitting it into records and decoding their boards.

mod archive;
pub(crate) mod arff;
#[cfg(feature = "parquet")]
mod arrow;
mod blocks;
mod boards;
mod chunker;
mod chunks;
mod columns;
mod comment;
mod derived_columns;
mod error;
mod extract;
mod file_part;
mod gzip;
mod head;
mod multi_row;
mod notation;
mod options;
mod printed_grids;
mod question;
mod records;
mod row_path;
mod source;
mod split;
mod text_stream;
mod typed_source;

pub use columns::Columns;
pub use error::{InputError, LineError};
pub use extract::{Extract, ParseExtractError};
pub use notation::{BoardCode, CellOrder, Marks, ParseMarksError};
pub use options::{GameOptions, ReadOptions};
pub use question::{FlagValue, Flags, Offer, Question};
pub use row_path::RowPath;
pub use source::Source;

pub(crate) use archive::Archive;
#[cfg(feature = "python")]
pub(crate) use arrow::LentFrame;
#[cfg(feature = "parquet")]
pub(crate) use arrow::{
    DeclaredSchema, PandasMetadata, ParquetFile, RangeIndex, damaged_parquet, open_folders,
};
pub(crate) use blocks::{Block, Blocks};
pub(crate) use boards::{BoardList, BoardPart};
pub(crate) use chunks::{Chunk, Cut};
pub(crate) use columns::{Header, NestedKey};
pub(crate) use comment::{LineContext, is_comment, is_formula_error};
pub(crate) use derived_columns::{Deriver, is_json_null};
pub(crate) use head::{Head, TextRecords};
pub(crate) use notation::*;
pub(crate) use options::SideRole;
pub(crate) use printed_grids::PrintedGrids;
pub(crate) use records::{Field, Records, RowLocation};
pub(crate) use row_path::Step;
pub(crate) use source::Opened;
pub(crate) use split::json::{self, Keys, on_one_line};
pub(crate) use split::{RecordCutter, Splitter, Syntax, split_delimited};
pub(crate) use text_stream::TextStream;
pub(crate) use typed_source::{Needs, Request, Table, TableSlice, TableSlices};

/// What a build that lacks Parquet says of it.
#[cfg(not(feature = "parquet"))]
pub(crate) const NO_PARQUET: &str = "this build of inarow has no Parquet. To get it, install with `cargo install --path . --features parquet`, \
     or use the command of the Python package (`pip install .`)";

/// The most bytes in one record.
pub(crate) const MAX_RECORD_BYTES: usize = 16 << 20;
/// The most bytes in one JSON value that has rows inside it.
pub(crate) const MAX_DOCUMENT_BYTES: usize = 64 << 20;
/// The most bytes that those rows may come to, and the most in a NumPy array.
pub(crate) const MAX_ROWS_BYTES: usize = 1 << 30;
/// The most columns in a file.
pub(crate) const MAX_COLUMNS: usize = 16_384;
/// The deepest nesting of a JSON record.
pub(crate) const MAX_NESTING: usize = 128;
/// The most moves of one list that become a row each. Only moves that can't be played make a game so long.
pub(crate) const MAX_GAME_MOVES: usize = 256;
