//! Rows kept in memory, for a frame.

use std::io;

use arrow_array::RecordBatch;

use super::slab::{ArrayWriter, Slab};
use crate::input::Needs;
use crate::output::{Sink, Writer};
use crate::stats::PositionSet;

#[derive(Default)]
pub struct Collected {
    pub batches: Vec<RecordBatch>,
    /// For each row of the input, whether it is among them. Empty if all are.
    pub kept: Vec<bool>,
}

pub struct MemorySink<'a> {
    writer: ArrayWriter,
    earlier: Option<PositionSet>,
    collected: &'a mut Collected,
}

impl MemorySink<'_> {
    pub fn new(writer: ArrayWriter, collected: &mut Collected) -> MemorySink<'_> {
        MemorySink { earlier: writer.no_positions(), writer, collected }
    }
}

impl Sink for MemorySink<'_> {
    type Writer = ArrayWriter;

    const CHUNK_BYTES: usize = 1 << 20;

    fn writer(&self) -> ArrayWriter {
        self.writer.clone()
    }

    fn needs(&self) -> Needs {
        if self.writer.input_width() > 0 { Needs::Arrays } else { Needs::Nothing }
    }

    fn deliver(&mut self, slab: &mut Slab) -> io::Result<u64> {
        self.earlier.iter_mut().for_each(|earlier| slab.drop_repeats(earlier));
        self.collected.kept.extend(&slab.kept);
        let batches = slab.take()?;
        let rows = batches.iter().map(|batch| batch.num_rows() as u64).sum();
        self.collected.batches.extend(batches.into_iter().filter(|batch| batch.num_rows() > 0));
        Ok(rows)
    }

    fn finish(mut self) -> io::Result<()> {
        if self.collected.batches.is_empty() {
            // Even without rows, the added columns have their categories.
            let mut slab = Slab::default();
            self.writer.seal(&mut slab)?;
            self.collected.batches = slab.take()?;
        }
        Ok(())
    }
}
