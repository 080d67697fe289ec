use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use encoding_rs_io::DecodeReaderBytesBuilder;

type Reader<'a> = Box<dyn Read + Send + 'a>;

/// A file or stream of rows. It may be compressed with gzip or zstd, and may be UTF-16 with a BOM.
pub struct Source<'a> {
    pub(crate) name: String,
    /// Its length as stored, if known.
    pub(crate) bytes: Option<u64>,
    origin: Origin<'a>,
}

enum Origin<'a> {
    Path(PathBuf),
    Reader(Reader<'a>),
}

impl<'a> Source<'a> {
    /// The file at `path`, which is opened when its turn comes.
    pub fn path(path: impl Into<PathBuf>) -> Source<'a> {
        let path = path.into();
        let bytes = path.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
        Source { name: path.display().to_string(), bytes, origin: Origin::Path(path) }
    }

    /// Any reader. Messages call it `name`.
    pub fn reader(name: impl Into<String>, reader: impl Read + Send + 'a) -> Source<'a> {
        Source { name: name.into(), bytes: None, origin: Origin::Reader(Box::new(reader)) }
    }

    /// Tells about how long the source is, for progress and for choosing how to solve.
    pub fn with_length(self, bytes: u64) -> Source<'a> {
        Source { bytes: Some(bytes), ..self }
    }

    /// The same source, if it can be read twice.
    pub(crate) fn again(&self) -> Option<Source<'a>> {
        match &self.origin {
            Origin::Path(path) if self.bytes.is_some() => Some(Source::path(path)),
            _ => None,
        }
    }

    pub(crate) fn open(self) -> io::Result<Stream<'a>> {
        let stored = Arc::new(AtomicU64::new(0));
        let reader: Reader = match self.origin {
            Origin::Path(path) => Box::new(File::open(path)?),
            Origin::Reader(reader) => reader,
        };
        let mut reader = Metered { reader, count: Arc::clone(&stored) };
        let mut magic = Vec::with_capacity(4);
        reader.by_ref().take(4).read_to_end(&mut magic)?;
        let reader = Cursor::new(magic.clone()).chain(reader);
        let (reader, codec): (Reader, _) = match magic[..] {
            [0x1f, 0x8b, ..] => (Box::new(flate2::read::MultiGzDecoder::new(reader)), Some("gzip")),
            // The second is a skippable frame, with which pzstd starts its files.
            [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => {
                (Box::new(zstd::Decoder::new(reader)?), Some("zstd"))
            }
            _ => (Box::new(reader), None),
        };
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
        Ok(Stream { text: Box::new(text), codec, stored, decoded: 0 })
    }
}

/// The text of an open source.
pub(crate) struct Stream<'a> {
    text: Reader<'a>,
    pub codec: Option<&'static str>,
    stored: Arc<AtomicU64>,
    decoded: u64,
}

impl Stream<'_> {
    /// About how many stored bytes make `text_bytes` of text.
    pub fn stored_bytes(&self, text_bytes: usize) -> u64 {
        (text_bytes as f64 * self.stored.load(Relaxed) as f64 / self.decoded.max(1) as f64) as u64
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(buffer).map_err(|error| match (self.codec, error.raw_os_error()) {
            (Some(codec), None) => {
                io::Error::new(error.kind(), format!("its {codec} data is cut short or damaged ({error})"))
            }
            _ => error,
        })?;
        self.decoded += count as u64;
        Ok(count)
    }
}

struct Metered<R> {
    reader: R,
    count: Arc<AtomicU64>,
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).inspect(|&count| _ = self.count.fetch_add(count as u64, Relaxed))
    }
}
