//! A frame in memory, whose owner turns into Arrow only the columns that are read.

use std::io;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;

use super::header_of;
use super::records::{self, ColumnPlan};
use crate::input::{Header, InputError, Needs, Records, Request, Table, TableSlices};

/// The most rows in a slice, and so in one chunk of the added columns.
const SLICE_ROWS: usize = 1 << 17;

/// Gives all rows of the columns at some places.
type Select = Box<dyn Fn(&[usize]) -> io::Result<Vec<RecordBatch>> + Send + Sync>;

pub struct LentFrame {
    /// Some rows, with every column. Parts of one frame that share a sample are read alike.
    pub sample: RecordBatch,
    /// About how many rows there are in all parts.
    pub rows: u64,
    pub select: Select,
}

impl Table for LentFrame {
    fn header(&self) -> Header {
        header_of(self.sample.schema_ref())
    }

    fn schema(&self) -> SchemaRef {
        self.sample.schema()
    }

    fn rows(&self) -> u64 {
        self.rows
    }

    fn sample(&self) -> Result<Records, InputError> {
        Ok(records::sample(&self.sample))
    }

    /// The owner keeps the rows, so nothing more is given for a writer.
    fn slices(&self, request: Request) -> io::Result<TableSlices> {
        let plan =
            ColumnPlan::new(self.sample.num_columns(), Request { needs: Needs::Nothing, ..request }, None);
        let parts = (self.select)(&plan.fetched)?.into_iter().flat_map(|batch| {
            let starts = (0..batch.num_rows()).step_by(SLICE_ROWS);
            starts.map(move |start| Ok(batch.slice(start, SLICE_ROWS.min(batch.num_rows() - start))))
        });
        Ok(records::gather(parts, SLICE_ROWS, plan, 0))
    }
}
