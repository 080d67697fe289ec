//! Sources whose columns are already apart and have types.

#![cfg_attr(not(feature = "parquet"), allow(dead_code))]

use std::io;

use super::{Header, InputError, Layout, Records};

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

/// What is to be had of a table's rows.
pub(crate) struct Request<'a> {
    pub layout: &'a Layout,
    /// The columns whose values are read, besides those of the board.
    pub others: &'a [usize],
    pub needs: Needs,
}

pub(crate) trait Table: Send + Sync {
    fn header(&self) -> Header;

    #[cfg(feature = "parquet")]
    fn schema(&self) -> arrow_schema::SchemaRef;

    fn rows(&self) -> u64;

    /// Some rows to find the layout on.
    fn sample(&self) -> Result<Records, InputError>;

    /// All rows, in order.
    fn pieces(&self, request: Request) -> io::Result<Pieces>;
}

pub(crate) type Pieces = Box<dyn Iterator<Item = io::Result<Box<dyn Piece>>> + Send>;

/// A stretch of a table, which one worker goes through.
pub(crate) trait Piece: Send {
    fn rows(&self) -> u64;

    /// Refills `records` with the next rows. Returns false when there are no more.
    fn next(&mut self, records: &mut Records) -> Result<bool, InputError>;
}
