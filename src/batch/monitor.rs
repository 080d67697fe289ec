//! Progress, for whoever wants to show it.

use std::time::Duration;

use crate::input::Flags;
use crate::output::Column;

/// Hears how a run goes, from any thread.
pub trait Monitor: Sync {
    /// A source is read in the way that these flags ask for. Not repeated while that stays the same.
    fn reading(&self, _source: &str, _flags: &Flags) {}

    /// So much of a sample of boards is drawn.
    fn sample(&self, _done: u64, _total: u64) {}

    /// So many games are played.
    fn games(&self, _done: u64, _total: u64) {}

    /// So much is solved of what it takes to balance the boards, or to find the chances.
    fn balance(&self, _done: u64, _total: u64) {}

    /// The result is not all that was asked for.
    fn warning(&self, _message: &str) {}

    /// So much of a table is built.
    fn table(&self, _done: u64, _total: u64) {}

    /// The rows are about to be searched. A run that only wrote these columns would search much less.
    fn cheaper_columns(&self, _columns: &[Column]) {}

    /// So many rows are done, of about so many.
    fn rows(&self, _done: u64, _expected: Option<u64>) {}

    /// The rows are done, and so much of the work on them was open to only one thread at a time.
    fn serial(&self, _time: Duration) {}

    /// The rows are done, and the solver has searched so many nodes.
    fn searched(&self, _nodes: u64) {}
}

/// Listens to nothing.
impl Monitor for () {}
