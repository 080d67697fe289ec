use std::io::{self, Read, Write};

/// How far past the end of a [`Buffer`] a vector load or store may reach.
pub(crate) const SLACK: usize = 64;

/// A reusable byte string with initialised room behind it, so that hot loops can move whole
/// vectors without `unsafe`.
#[derive(Clone, Debug)]
pub(crate) struct Buffer {
    storage: Vec<u8>,
    len: usize,
}

impl Default for Buffer {
    fn default() -> Buffer {
        Buffer { storage: vec![0; SLACK], len: 0 }
    }
}

impl Buffer {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.storage[..self.len]
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.storage[..self.len]
    }

    /// The bytes, and at least [`SLACK`] arbitrary ones after them.
    #[inline]
    pub fn padded(&self) -> &[u8] {
        &self.storage
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Room for `count` more bytes and the slack. [`Buffer::advance`] keeps what is written there.
    #[inline]
    pub fn room(&mut self, count: usize) -> &mut [u8] {
        if self.storage.len() < self.len + count + SLACK {
            self.grow(count);
        }
        &mut self.storage[self.len..]
    }

    #[cold]
    fn grow(&mut self, count: usize) {
        self.storage.resize(self.len + self.len / 4 + count + SLACK, 0);
    }

    #[inline]
    pub fn advance(&mut self, count: usize) {
        self.len += count;
    }

    #[inline]
    pub fn push(&mut self, bytes: &[u8]) {
        self.room(bytes.len())[..bytes.len()].copy_from_slice(bytes);
        self.len += bytes.len();
    }

    /// Appends the first `len` bytes of `padded`, which has [`SLACK`] more.
    #[inline]
    pub fn push_padded(&mut self, padded: &[u8], len: usize) {
        copy_padded::<32>(self.room(len), padded, 0, len);
        self.len += len;
    }

    /// Reads until there are `len` bytes. Returns false if the input ended first.
    pub fn fill(&mut self, reader: &mut impl Read, len: usize) -> io::Result<bool> {
        while self.len < len {
            // Small inputs shouldn't pay for touching a large buffer.
            let step = (len - self.len).min((self.storage.len() - SLACK).max(16 << 10));
            match reader.read(&mut self.room(step)[..step]) {
                Ok(0) => return Ok(false),
                Ok(count) => self.len += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(true)
    }
}

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Copies `len` bytes at `start` in `from` to the front of `to`, and returns the rest of `to`. Both
/// have slack. Up to `BLOCK` bytes move as one fixed block, with no call and no branch on the length.
#[inline(always)]
pub(crate) fn copy_padded<'a, const BLOCK: usize>(
    to: &'a mut [u8],
    from: &[u8],
    start: usize,
    len: usize,
) -> &'a mut [u8] {
    match (to.first_chunk_mut::<BLOCK>(), from.get(start..start + BLOCK)) {
        (Some(block), Some(source)) if len <= BLOCK => {
            block.copy_from_slice(source);
            &mut to[len..]
        }
        _ => copy_long(to, &from[start..start + len]),
    }
}

/// The slow case of [`copy_padded`]. Inlined, the compiler would merge both cases into one `memcpy` call.
#[cold]
#[inline(never)]
fn copy_long<'a>(to: &'a mut [u8], from: &[u8]) -> &'a mut [u8] {
    let (front, rest) = to.split_at_mut(from.len());
    front.copy_from_slice(from);
    rest
}
