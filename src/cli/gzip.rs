//! gzip on several threads.
//!
//! Blocks are compressed apart, and each ends on a whole byte, so they join into one ordinary stream.
//! A series of gzip members would be simpler, but some readers stop after the first.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::thread::JoinHandle;

use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};

/// Large enough that starting each block afresh costs under 1% in size.
const BLOCK_BYTES: usize = 1 << 20;
/// RFC 1952: deflate, with no name, no time and an unknown system.
const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 255];

/// The stream is complete after [`GzipWriter::finish`]. Its bytes don't depend on the threads.
pub struct GzipWriter<W> {
    output: W,
    threads: usize,
    block: Vec<u8>,
    /// The blocks being compressed, oldest first.
    busy: VecDeque<JoinHandle<io::Result<Deflated>>>,
    crc: Crc,
}

/// A compressed block, and the checksum of its text.
type Deflated = (Vec<u8>, Crc);

fn compress(block: &[u8], is_last: bool) -> io::Result<Deflated> {
    let (mut encoder, mut crc) = (DeflateEncoder::new(Vec::new(), Compression::default()), Crc::new());
    crc.update(block);
    encoder.write_all(block)?;
    Ok((if is_last { encoder.finish()? } else { encoder.flush_finish()? }, crc))
}

impl<W: Write> GzipWriter<W> {
    pub fn new(mut output: W, threads: usize) -> io::Result<GzipWriter<W>> {
        output.write_all(&HEADER)?;
        Ok(GzipWriter { output, threads, block: Vec::new(), busy: VecDeque::new(), crc: Crc::new() })
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.start_block(true)?;
        self.wait_for_all_but(0)?;
        self.output.write_all([self.crc.sum(), self.crc.amount()].map(u32::to_le_bytes).as_flattened())?;
        Ok(self.output)
    }

    fn start_block(&mut self, is_last: bool) -> io::Result<()> {
        self.wait_for_all_but(self.threads - 1)?;
        let block = std::mem::replace(&mut self.block, Vec::with_capacity(BLOCK_BYTES));
        self.busy.push_back(std::thread::Builder::new().spawn(move || compress(&block, is_last))?);
        Ok(())
    }

    fn wait_for_all_but(&mut self, newest: usize) -> io::Result<()> {
        for thread in self.busy.drain(..self.busy.len().saturating_sub(newest)) {
            let (bytes, crc) = thread.join().expect("compressing doesn't panic")?;
            self.crc.combine(&crc);
            self.output.write_all(&bytes)?;
        }
        Ok(())
    }
}

impl<W: Write> Write for GzipWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.block.len() == BLOCK_BYTES {
            self.start_block(false)?;
        }
        self.block.write(&bytes[..bytes.len().min(BLOCK_BYTES - self.block.len())])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn any_number_of_threads_writes_the_same_single_member() {
        let mut rng = fastrand::Rng::with_seed(1);
        for length in [0, 1, BLOCK_BYTES, 2 * BLOCK_BYTES + 1] {
            let text = Vec::from_iter((0..length).map(|_| rng.u8(b'a'..b'd')));
            let [one, three] = [1, 3].map(|threads| {
                let mut writer = GzipWriter::new(Vec::new(), threads).unwrap();
                text.chunks(rng.usize(1000..100_000)).for_each(|piece| writer.write_all(piece).unwrap());
                writer.finish().unwrap()
            });
            let mut read = Vec::new();
            flate2::read::GzDecoder::new(&one[..]).read_to_end(&mut read).unwrap();
            assert!(read == text && one == three, "{length} bytes");
        }
    }
}
