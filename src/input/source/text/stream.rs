//! The text of a source: unpacked, and as UTF-8.

use std::fs::File;
use std::io::{self, BufRead, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::file_part::FilePart;
use super::gzip::GzipMembers;
use crate::buffer::Buffer;

pub type BoxedRead<'a> = Box<dyn Read + Send + 'a>;

/// The text of an open source.
pub(crate) struct TextStream<'a> {
    text: BoxedRead<'a>,
    /// The same text, if it can be read from any place.
    pub file: Option<FilePart>,
    pub codec: Option<&'static str>,
    /// Whether it is CSV that was made from another format.
    pub is_csv: bool,
    /// The bytes read so far, before and after unpacking.
    stored: Arc<AtomicU64>,
    decoded: u64,
    /// False if `stored` and `decoded` are the totals from the start.
    counts_decoded: bool,
}

impl<'a> TextStream<'a> {
    pub fn plain(text: impl Read + Send + 'a) -> TextStream<'a> {
        TextStream {
            text: Box::new(text),
            file: None,
            codec: None,
            is_csv: false,
            stored: Arc::default(),
            decoded: 0,
            counts_decoded: true,
        }
    }

    pub fn of_file(file: File) -> io::Result<TextStream<'a>> {
        let metadata = file.metadata()?;
        // The files of `/proc` and its like claim to be empty.
        if !metadata.is_file() || metadata.len() == 0 {
            return TextStream::new(file, None);
        }
        let whole = FilePart::new(file.into(), 0..metadata.len());
        TextStream::new(whole.clone(), Some(whole))
    }

    /// The text in `reader`. `file` has the same bytes, if they can be read from any place.
    pub fn new(reader: impl Read + Send + 'a, file: Option<FilePart>) -> io::Result<TextStream<'a>> {
        let stored = Arc::new(AtomicU64::new(0));
        let mut reader = Metered { reader, count: Arc::clone(&stored) };
        let mut magic = Vec::with_capacity(4);
        reader.by_ref().take(4).read_to_end(&mut magic)?;
        let reader = Cursor::new(magic.clone()).chain(reader);
        let (reader, codec): (BoxedRead, _) = match magic[..] {
            [0x1f, 0x8b, ..] => (Box::new(GzipMembers::new(reader)), Some("gzip")),
            // The second is a skippable frame, with which pzstd starts its files.
            [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => {
                let mut decoder = zstd::Decoder::new(reader)?;
                // The largest window that `zstd --long` writes.
                decoder.window_log_max(if usize::BITS < 64 { 30 } else { 31 })?;
                (Box::new(decoder), Some("zstd"))
            }
            _ => (Box::new(reader), None),
        };
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
        let file = file.and_then(|file| match magic[..] {
            _ if codec.is_some() => None,
            // UTF-16 must be decoded in order. UTF-8 only needs its byte-order mark skipped.
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => None,
            [0xef, 0xbb, 0xbf, ..] => Some(file.after(3)),
            _ => Some(file),
        });
        Ok(TextStream { codec, stored, file, ..TextStream::plain(text) })
    }

    /// Puts `start` before the text: its first bytes, which have been read, or a header.
    pub fn unread(&mut self, start: Vec<u8>) {
        let rest = std::mem::replace(&mut self.text, Box::new(io::empty()));
        self.text = Box::new(Cursor::new(start).chain(rest));
        self.decoded = if self.counts_decoded { 0 } else { self.decoded };
    }

    /// The CSV in `file`, which was made from so many `stored` bytes.
    pub fn converted(file: File, stored: u64) -> io::Result<TextStream<'a>> {
        let (stored, decoded) = (Arc::new(stored.into()), file.metadata()?.len());
        Ok(TextStream { is_csv: true, stored, decoded, counts_decoded: false, ..TextStream::plain(file) })
    }

    /// Parquet and zip files are read from their end, so what is not a plain file is first copied to one.
    pub fn into_file(mut self) -> io::Result<File> {
        match self.file.take() {
            Some(whole) => whole.file.try_clone(),
            None => tempfile::tempfile().and_then(|mut copy| io::copy(&mut self, &mut copy).map(|_| copy)),
        }
    }

    /// Starts again at `read`, the text that was read so far, and gives the pieces that `rewrite` makes of it.
    pub fn rewrite(
        &mut self,
        read: Buffer,
        mut rewrite: impl FnMut(&mut dyn BufRead) -> io::Result<Vec<u8>> + Send + 'a,
    ) {
        self.unread(read.bytes().to_vec());
        let mut text =
            io::BufReader::with_capacity(64 << 10, std::mem::replace(&mut self.text, Box::new(io::empty())));
        let pieces = Pieces { next: move || rewrite(&mut text), current: Cursor::default() };
        (self.text, self.file) = (Box::new(pieces), None);
    }

    /// Lets go of the file, once all of it has been read.
    pub fn close(&mut self) {
        (self.text, self.file) = (Box::new(io::empty()), None);
    }

    /// About how many stored bytes make `text_bytes` of text.
    pub fn stored_bytes(&self, text_bytes: usize) -> u64 {
        (text_bytes as f64 * self.stored.load(Relaxed) as f64 / self.decoded.max(1) as f64) as u64
    }
}

impl Read for TextStream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(buffer).map_err(|error| match (self.codec, error.raw_os_error()) {
            (Some(codec), None) => {
                io::Error::new(error.kind(), format!("its {codec} data is cut short or damaged ({error})"))
            }
            _ => error,
        })?;
        self.decoded += if self.counts_decoded { count as u64 } else { 0 };
        Ok(count)
    }
}

/// A text that is made piece by piece. An empty piece ends it.
struct Pieces<F> {
    next: F,
    current: Cursor<Vec<u8>>,
}

impl<F: FnMut() -> io::Result<Vec<u8>>> Read for Pieces<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.fill_buf()?.is_empty() {
            self.current = Cursor::new((self.next)()?);
        }
        self.current.read(buffer)
    }
}

/// Counts the bytes that are read.
struct Metered<R> {
    reader: R,
    count: Arc<AtomicU64>,
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).inspect(|&count| _ = self.count.fetch_add(count as u64, Relaxed))
    }
}
