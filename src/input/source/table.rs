//! Sources whose columns are already apart and have types.

#![cfg_attr(not(feature = "parquet"), allow(dead_code))]

use std::io;

use crate::input::{Header, InputError, Layout, Records};

/// What a writer needs of a row.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Needs {
    Nothing,
    /// Every value, as text.
    Values,
    /// The row as a JSON object.
    Object,
    /// Every column, in its own type.
    Arrays,
}

/// Which parts of a table's rows are to be read.
pub(crate) struct Request<'a> {
    pub layout: &'a Layout,
    /// The columns whose values are read, besides those of the board.
    pub others: &'a [usize],
    pub needs: Needs,
    /// Whether boards may be taken straight from numbers, with no text for their cells.
    pub takes_boards: bool,
}

/// A source with typed columns: a Parquet file, or a frame in memory.
pub(crate) trait Table: Send + Sync {
    fn header(&self) -> Header;

    #[cfg(feature = "parquet")]
    fn schema(&self) -> arrow_schema::SchemaRef;

    #[cfg(feature = "parquet")]
    fn parquet_file(&self) -> Option<&super::ParquetFile> {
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

    /// Refills `records` with the next rows. Returns false when there are no more.
    fn next(&mut self, records: &mut Records) -> Result<bool, InputError>;
}
