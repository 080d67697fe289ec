//! What a batch asks of a typed source.

use std::io;

use crate::game::Size;
use crate::input::{Header, InputError, Layout, Records, RowPath, Syntax};

/// What a writer needs of a row.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Needs {
    Nothing,
    /// Every value, as text.
    Values,
    /// The row as a JSON object.
    Object,
    /// Every column, in its own type.
    #[cfg_attr(not(feature = "parquet"), allow(dead_code))]
    Arrays,
}

/// Which parts of a table's rows are to be read.
pub(crate) struct Request<'a> {
    pub layout: &'a Layout,
    pub size: Size,
    /// The columns whose values are read, besides those of the board.
    pub others: &'a [usize],
    pub needs: Needs,
    /// Whether boards may be taken straight from numbers, with no text for their cells.
    pub takes_boards: bool,
}

/// A source with typed columns: a Parquet file, NumPy arrays, or a frame in memory.
pub(crate) trait Table: Send + Sync {
    fn header(&self) -> Header;

    fn syntax(&self) -> Syntax {
        Syntax::Table
    }

    /// Where it is in its file, if that has others.
    fn path(&self) -> Option<RowPath> {
        None
    }

    /// Its Arrow types, if it has those.
    #[cfg(feature = "parquet")]
    fn schema(&self) -> arrow_schema::SchemaRef {
        arrow_schema::Schema::empty().into()
    }

    #[cfg(feature = "parquet")]
    fn parquet_file(&self) -> Option<&crate::input::ParquetFile> {
        None
    }

    fn rows(&self) -> u64;

    /// Some rows to find the layout on.
    fn sample(&self) -> Result<Records, InputError>;

    /// All rows, in order.
    fn slices(&self, request: Request) -> io::Result<TableSlices>;
}

pub(crate) type TableSlices = Box<dyn Iterator<Item = io::Result<Box<dyn TableSlice>>> + Send>;

/// Some neighbouring rows of a table, which one worker goes through.
pub(crate) trait TableSlice: Send {
    fn rows(&self) -> u64;

    /// Keeps about so many bytes and gives the rest, if it can be cut at any row.
    fn split_off(&mut self, _bytes: usize) -> Option<Box<dyn TableSlice>> {
        None
    }

    /// Refills `records` with the next rows. Returns false when there are no more.
    fn next(&mut self, records: &mut Records) -> Result<bool, InputError>;
}
