//! What a batch needs of a place for its rows, whatever the format.

use std::io;

use super::Rows;
use crate::input::{InputError, Needs, Records, Syntax};

/// Takes the products of all workers, in order.
pub(crate) trait Sink: Send {
    type Writer: Writer;

    /// About how much input a task should have. By default a chunk, its bounds and its
    /// output stay in the second-level cache.
    ///
    /// It is no whole number of pages, or every block of a file would start at the same place in its page. Some AMD
    /// processors copy at a quarter of the speed if that is just before the buffer's place, as after a short header.
    const CHUNK_BYTES: usize = 130_000;

    /// Whether each product can be read once it is delivered. Any may then be small, or empty.
    const SHOWS_ROWS: bool = false;

    fn writer(&self) -> Self::Writer;

    fn needs(&self) -> Needs;

    /// Writes `product` and empties it.
    fn deliver(&mut self, product: &mut <Self::Writer as Writer>::Product) -> io::Result<()>;

    fn finish(self) -> io::Result<()>;
}

/// One worker's share of the writing.
pub(crate) trait Writer: Clone + Send + Sync {
    /// What it makes of the rows of one task.
    type Product: Default + Send;

    /// False for a run that only counts, which needs no choice of rows.
    const WRITES_ROWS: bool = true;

    /// Adds some rows to `product`.
    fn write(
        &mut self,
        records: &mut Records,
        syntax: Syntax,
        rows: Rows,
        product: &mut Self::Product,
    ) -> Result<(), InputError>;

    /// No more rows are coming for `product`.
    fn seal(&mut self, _product: &mut Self::Product) -> io::Result<()> {
        Ok(())
    }
}

/// Writes no rows.
impl Sink for () {
    type Writer = ();

    fn writer(&self) {}

    fn needs(&self) -> Needs {
        Needs::Nothing
    }

    fn deliver(&mut self, (): &mut ()) -> io::Result<()> {
        Ok(())
    }

    fn finish(self) -> io::Result<()> {
        Ok(())
    }
}

impl Writer for () {
    type Product = ();

    const WRITES_ROWS: bool = false;

    fn write(&mut self, _: &mut Records, _: Syntax, _: Rows, (): &mut ()) -> Result<(), InputError> {
        Ok(())
    }
}
