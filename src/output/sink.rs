//! What a batch needs of a place for its rows, whatever the format.

use std::io;

use super::Answers;
use crate::input::{InputError, Needs, Records, Syntax};

/// Takes the products of all workers, in order.
pub(crate) trait Sink: Send {
    type Writer: Writer;

    /// About how much text makes a product of a good size. By default a chunk, its bounds and its
    /// output stay in the second-level cache.
    const CHUNK_BYTES: usize = 128 << 10;

    fn writer(&self) -> Self::Writer;

    fn needs(&self) -> Needs;

    /// Empties `product`, and returns how many of its rows are written.
    fn deliver(&mut self, product: &mut <Self::Writer as Writer>::Product) -> io::Result<u64>;

    fn finish(self) -> io::Result<()>;
}

/// One worker's share of the writing.
pub(crate) trait Writer: Clone + Send + Sync {
    type Product: Default + Send;

    /// Adds some rows to `product`.
    fn write(
        &mut self,
        records: &mut Records,
        syntax: Syntax,
        answers: &Answers,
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

    fn deliver(&mut self, (): &mut ()) -> io::Result<u64> {
        Ok(0)
    }

    fn finish(self) -> io::Result<()> {
        Ok(())
    }
}

impl Writer for () {
    type Product = ();

    fn write(&mut self, _: &mut Records, _: Syntax, _: &Answers, (): &mut ()) -> Result<(), InputError> {
        Ok(())
    }
}
