//! How many rows are done. A search may take minutes over one chunk, so it counts parts of chunks too.

use std::sync::Mutex;

use crate::batch::Monitor;
use crate::sync::lock;

pub struct RowProgress<'a> {
    monitor: &'a dyn Monitor,
    /// How many times the rows of a chunk go to the solver.
    passes: u8,
    expected_records: Option<u64>,
    rows: Mutex<Rows>,
}

struct Rows {
    done: f64,
    expected: Option<u64>,
}

impl<'a> RowProgress<'a> {
    pub fn start(monitor: &'a dyn Monitor, passes: u8, expected_records: Option<u64>) -> RowProgress<'a> {
        monitor.rows(0, expected_records);
        let rows = Mutex::new(Rows { done: 0.0, expected: expected_records });
        RowProgress { monitor, passes, expected_records, rows }
    }

    /// So many records have made so many rows. Until some are done, that is the best guess for all.
    pub fn note_rows_made(&self, records: usize, made: usize) {
        let mut rows = lock(&self.rows);
        if rows.done == 0.0 && records > 0 {
            rows.expected = self.expected_records.map(|all| all.saturating_mul(made as u64) / records as u64);
            self.monitor.rows(0, rows.expected);
        }
    }

    /// One pass has got through so many more rows.
    pub fn searched(&self, more: f64) {
        let mut rows = lock(&self.rows);
        rows.done += more / f64::from(self.passes);
        self.monitor.rows(rows.done.round() as u64, rows.expected);
    }

    /// So many rows in all are written or counted.
    pub fn delivered(&self, done: u64, expected: Option<u64>) {
        let mut rows = lock(&self.rows);
        *rows = Rows { done: done as f64, expected: expected.or(rows.expected) };
        self.monitor.rows(done, rows.expected);
    }
}
