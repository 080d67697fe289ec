//! Reading a file from any place, on many threads at once.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

/// Some bytes of a regular file. Each copy reads on from its own place.
#[derive(Clone, Debug)]
pub struct FilePart {
    pub file: Arc<File>,
    range: Range<u64>,
}

impl FilePart {
    pub fn new(file: Arc<File>, range: Range<u64>) -> FilePart {
        FilePart { file, range }
    }

    pub fn len(&self) -> u64 {
        self.range.end.saturating_sub(self.range.start)
    }

    /// The same without its first `offset` bytes.
    pub fn after(&self, offset: u64) -> FilePart {
        FilePart::new(Arc::clone(&self.file), self.range.start + offset..self.range.end)
    }
}

impl Read for FilePart {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.len().min(buffer.len() as u64) as usize;
        if wanted == 0 {
            return Ok(0);
        }
        #[cfg(unix)]
        let count =
            std::os::unix::fs::FileExt::read_at(&*self.file, &mut buffer[..wanted], self.range.start)?;
        #[cfg(windows)]
        let count =
            std::os::windows::fs::FileExt::seek_read(&*self.file, &mut buffer[..wanted], self.range.start)?;
        if count == 0 {
            return Err(io::Error::other("it was cut short while it was being read"));
        }
        self.range.start += count as u64;
        Ok(count)
    }
}
