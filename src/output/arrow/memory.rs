//! Rows kept in memory, for a frame.

use std::io;

use arrow_array::RecordBatch;

use super::writer::{ArrayWriter, ArrowChunk};
use crate::input::Needs;
use crate::output::{Sink, Writer};

#[derive(Default)]
pub struct Collected {
    pub batches: Vec<RecordBatch>,
    /// The index in the input of each row, if the writer tells that.
    pub kept: Option<Vec<u64>>,
}

pub struct MemorySink<'a> {
    writer: ArrayWriter,
    collected: &'a mut Collected,
}

impl MemorySink<'_> {
    pub fn new(mut writer: ArrayWriter, collected: &mut Collected) -> MemorySink<'_> {
        writer.store.is_lasting = true;
        collected.kept = writer.tells_kept.then(Vec::new);
        MemorySink { writer, collected }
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

    fn deliver(&mut self, chunk: &mut ArrowChunk) -> io::Result<()> {
        if let Some(kept) = &mut self.collected.kept {
            kept.extend(chunk.kept.drain(..).map(|row| row as u64));
        }
        self.collected.batches.extend(chunk.batches.drain(..).filter(|batch| batch.num_rows() > 0));
        Ok(())
    }

    fn finish(mut self) -> io::Result<()> {
        if self.collected.batches.is_empty() {
            // Even without rows, the added columns have their categories.
            let mut chunk = ArrowChunk::default();
            self.writer.seal(&mut chunk)?;
            self.collected.batches = chunk.batches;
        }
        Ok(())
    }
}
