use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::file_part::FilePart;
use super::gzip::GzipMembers;
use super::{Archive, BoardList, InputError, Table, archive};

type BoxedRead<'a> = Box<dyn Read + Send + 'a>;
pub(super) type BufferedText<'a> = io::BufReader<BoxedRead<'a>>;

/// A file or stream of rows. It may be compressed with gzip or zstd, and may be UTF-16 with a BOM.
/// It may also be a workbook, a NumPy file or, with the feature `parquet`, a Parquet file or a folder of those.
pub struct Source<'a> {
    pub(crate) name: String,
    /// Its length as stored, if known.
    pub(crate) bytes: Option<u64>,
    kind: SourceKind<'a>,
}

enum SourceKind<'a> {
    Path(PathBuf),
    Reader(BoxedRead<'a>),
    Boards(BoardList),
    /// A Parquet file in a folder.
    #[cfg(feature = "parquet")]
    Part(PathBuf, super::arrow::Partition),
    /// A stream that has been looked into, with its first bytes.
    #[cfg(feature = "parquet")]
    Started(TextStream<'a>, Vec<u8>),
    #[cfg(feature = "parquet")]
    Table(Arc<dyn Table>),
}

/// What a source turns out to hold.
pub(crate) enum Opened<'a> {
    Text(TextStream<'a>),
    Archive(Box<dyn Archive>),
    Boards(BoardList),
    Table(Arc<dyn Table>),
}

impl<'a> Source<'a> {
    /// The file at `path`, which is opened when its turn is near.
    pub fn path(path: impl Into<PathBuf>) -> Source<'a> {
        let path = path.into();
        let bytes = path.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
        Source { name: path.display().to_string(), bytes, kind: SourceKind::Path(path) }
    }

    /// Any reader. Messages call it `name`.
    pub fn reader(name: impl Into<String>, reader: impl Read + Send + 'a) -> Source<'a> {
        Source { name: name.into(), bytes: None, kind: SourceKind::Reader(Box::new(reader)) }
    }

    pub(crate) fn boards(name: &str, boards: BoardList) -> Source<'a> {
        Source { name: name.into(), bytes: Some(boards.bytes()), kind: SourceKind::Boards(boards) }
    }

    #[cfg(feature = "parquet")]
    pub(crate) fn of_table(name: String, table: Arc<dyn Table>) -> Source<'a> {
        Source { name, bytes: None, kind: SourceKind::Table(table) }
    }

    /// Tells about how long the source is, for progress and for choosing how to solve.
    pub fn with_length(self, bytes: u64) -> Source<'a> {
        Source { bytes: Some(bytes), ..self }
    }

    /// Whether opening it can't wait for another program, as opening a pipe can.
    pub(crate) fn is_file(&self) -> bool {
        !matches!(self.kind, SourceKind::Reader(_)) && self.bytes.is_some()
    }

    /// The same source, if it can be read twice.
    pub(crate) fn again(&self) -> Option<Source<'a>> {
        match &self.kind {
            SourceKind::Path(path) if self.bytes.is_some() || path.is_dir() => Some(Source::path(path)),
            #[cfg(feature = "parquet")]
            SourceKind::Table(table) => Some(Source::of_table(self.name.clone(), Arc::clone(table))),
            _ => None,
        }
    }

    /// Opens it as whatever it holds.
    pub(crate) fn open_rows(self) -> Result<Opened<'a>, InputError> {
        let (stream, start) = match self.kind {
            #[cfg(feature = "parquet")]
            SourceKind::Table(table) => return Ok(Opened::Table(table)),
            #[cfg(feature = "parquet")]
            SourceKind::Part(path, partition) => {
                return Ok(Opened::Table(open_parquet(File::open(path)?, &partition)?));
            }
            #[cfg(feature = "parquet")]
            SourceKind::Started(stream, start) => (stream, start),
            SourceKind::Boards(boards) => return Ok(Opened::Boards(boards)),
            SourceKind::Path(_) | SourceKind::Reader(_) => self.start()?,
        };
        Ok(match start[..] {
            _ if is_parquet(&start) => Opened::Table(stream.into_parquet()?),
            [b'P', b'K', 3, 4, _] => Opened::Archive(archive::open_zip(stream.into_file()?)?),
            [0x93, b'N', b'U', b'M', b'P'] => Opened::Archive(archive::open_array(stream)?),
            _ => Opened::Text(stream),
        })
    }

    /// The whole stream, and the bytes that tell its format.
    fn start(self) -> io::Result<(TextStream<'a>, Vec<u8>)> {
        let mut stream = self.open()?;
        let start = magic(&mut stream)?;
        (stream.text, stream.decoded) = (Box::new(Cursor::new(start.clone()).chain(stream.text)), 0);
        Ok((stream, start))
    }

    pub(crate) fn open(self) -> io::Result<TextStream<'a>> {
        let stored = Arc::new(AtomicU64::new(0));
        let (reader, file): (BoxedRead, _) = match self.kind {
            SourceKind::Path(path) => open_file(File::open(path)?)?,
            SourceKind::Reader(reader) => (reader, None),
            _ => return Err(io::Error::other("it is not text")),
        };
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
        let file = file.filter(|_| codec.is_none()).and_then(|file| match magic[..] {
            // The BOMs: UTF-16 is not stored as it is read, and that of UTF-8 is left out.
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => None,
            [0xef, 0xbb, 0xbf, ..] => Some(file.after(3)),
            _ => Some(file),
        });
        Ok(TextStream { codec, stored, file, ..TextStream::plain(text) })
    }
}

/// A file's bytes, and the same again if they can be read from any place.
fn open_file(file: File) -> io::Result<(BoxedRead<'static>, Option<FilePart>)> {
    let metadata = file.metadata()?;
    // The files that a kernel makes up claim to be empty.
    if !metadata.is_file() || metadata.len() == 0 {
        return Ok((Box::new(file), None));
    }
    let whole = FilePart::new(file.into(), 0..metadata.len());
    Ok((Box::new(whole.clone()), Some(whole)))
}

/// For what must be known of all sources before the first is read.
#[cfg(feature = "parquet")]
impl<'a> Source<'a> {
    pub(super) fn as_path(&self) -> Option<&std::path::Path> {
        if let SourceKind::Path(path) = &self.kind { Some(path) } else { None }
    }

    pub(super) fn in_partition(self, partition: super::arrow::Partition) -> Source<'a> {
        let SourceKind::Path(path) = self.kind else { return self };
        Source { kind: SourceKind::Part(path, partition), ..self }
    }

    /// Opens it now, so that [`Source::table`] also sees Parquet that is compressed or comes through a pipe.
    pub(crate) fn look_inside(&mut self) -> io::Result<()> {
        if matches!(self.kind, SourceKind::Path(_) | SourceKind::Reader(_)) {
            let kind = std::mem::replace(&mut self.kind, SourceKind::Reader(Box::new(io::empty())));
            let (stream, start) = Source { name: String::new(), bytes: None, kind }.start()?;
            self.kind = match is_parquet(&start) {
                true => SourceKind::Table(stream.into_parquet()?),
                false => SourceKind::Started(stream, start),
            };
        }
        Ok(())
    }

    /// Whether a glance shows it to be a table.
    pub(crate) fn is_table(&self) -> bool {
        matches!(self.kind, SourceKind::Table(_) | SourceKind::Part(..))
            || self.as_path().is_some_and(is_parquet_file)
    }

    /// Its table, if it [is one](Source::is_table). The source can still be read.
    pub(crate) fn table(&self) -> io::Result<Option<Arc<dyn Table>>> {
        Ok(Some(match &self.kind {
            SourceKind::Table(table) => Arc::clone(table),
            SourceKind::Part(path, partition) => open_parquet(File::open(path)?, partition)?,
            SourceKind::Path(path) if is_parquet_file(path) => open_parquet(File::open(path)?, &Vec::new())?,
            _ => return Ok(None),
        }))
    }
}

fn magic(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::with_capacity(5);
    reader.take(5).read_to_end(&mut start).map(|_| start)
}

/// A header may start with these letters too, but no control character follows them there.
fn is_parquet(start: &[u8]) -> bool {
    matches!(start, [b'P', b'A', b'R', b'1', 0..=8 | 14..=31])
}

/// Only a regular file is opened, since a pipe can't be read twice.
#[cfg(feature = "parquet")]
pub(super) fn is_parquet_file(path: &std::path::Path) -> bool {
    path.is_file() && File::open(path).and_then(magic).is_ok_and(|start| is_parquet(&start))
}

#[cfg(feature = "parquet")]
fn open_parquet(file: File, partition: &super::arrow::Partition) -> io::Result<Arc<dyn Table>> {
    Ok(Arc::new(super::arrow::ParquetFile::open(file, partition)?))
}

/// The text of an open source.
pub(crate) struct TextStream<'a> {
    text: BoxedRead<'a>,
    /// The same text, if it can be read from any place.
    pub(super) file: Option<FilePart>,
    pub codec: Option<&'static str>,
    /// Whether it is CSV that was made from another format.
    pub(super) is_csv: bool,
    stored: Arc<AtomicU64>,
    decoded: u64,
    /// False if `stored` and `decoded` are the totals from the start.
    counts_decoded: bool,
}

impl<'a> TextStream<'a> {
    pub(super) fn plain(text: impl Read + Send + 'a) -> TextStream<'a> {
        let stored = Arc::default();
        TextStream {
            text: Box::new(text),
            file: None,
            codec: None,
            is_csv: false,
            stored,
            decoded: 0,
            counts_decoded: true,
        }
    }

    /// The CSV in `file`, which was made from so many `stored` bytes.
    pub(super) fn converted(file: File, stored: u64) -> io::Result<TextStream<'a>> {
        let (stored, decoded) = (Arc::new(stored.into()), file.metadata()?.len());
        Ok(TextStream { is_csv: true, stored, decoded, counts_decoded: false, ..TextStream::plain(file) })
    }

    /// Parquet and zip files are read from their end, so what is not a plain file is first copied to one.
    fn into_file(mut self) -> io::Result<File> {
        match self.file.take() {
            Some(whole) => whole.file.try_clone(),
            None => tempfile::tempfile().and_then(|mut copy| io::copy(&mut self, &mut copy).map(|_| copy)),
        }
    }

    #[cfg(feature = "parquet")]
    fn into_parquet(self) -> io::Result<Arc<dyn Table>> {
        open_parquet(self.into_file()?, &Vec::new())
    }

    #[cfg(not(feature = "parquet"))]
    fn into_parquet(self) -> io::Result<Arc<dyn Table>> {
        Err(io::Error::other(format!("it is Parquet, and {}", super::NO_PARQUET)))
    }

    /// Starts again at `read`, the text that was read so far, and reads all through `converter`.
    pub(super) fn convert<R: Read + Send + 'a>(
        &mut self,
        read: Vec<u8>,
        converter: impl FnOnce(BufferedText<'a>) -> R,
    ) {
        let rest = std::mem::replace(&mut self.text, Box::new(io::empty()));
        let text = io::BufReader::with_capacity(64 << 10, Box::new(Cursor::new(read).chain(rest)) as _);
        (self.text, self.file) = (Box::new(converter(text)), None);
        self.decoded = if self.counts_decoded { 0 } else { self.decoded };
    }

    /// Lets go of the file, once all of it has been read.
    pub(super) fn close(&mut self) {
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

struct Metered<R> {
    reader: R,
    count: Arc<AtomicU64>,
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).inspect(|&count| _ = self.count.fetch_add(count as u64, Relaxed))
    }
}
