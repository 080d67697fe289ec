//! A source, and what it turns out to hold once it is opened.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;

use super::archive;
use super::text::{BoxedRead, TextStream};
use crate::input::{BoardList, InputError, NumpyFile, Table};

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
    /// A Parquet file in a folder.
    #[cfg(feature = "parquet")]
    Part(PathBuf, super::arrow::Partition),
    Opened(Opened<'a>),
}

/// What a source turns out to hold.
pub(crate) enum Opened<'a> {
    Text(TextStream<'a>),
    Workbook(File),
    Numpy(NumpyFile<'a>),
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
        Source {
            name: name.into(),
            bytes: Some(boards.bytes()),
            kind: SourceKind::Opened(Opened::Boards(boards)),
        }
    }

    pub(crate) fn of_table(name: String, table: Arc<dyn Table>) -> Source<'a> {
        Source { name, bytes: None, kind: SourceKind::Opened(Opened::Table(table)) }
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
            SourceKind::Path(path) if self.bytes.is_some() || path.is_dir() || !path.exists() => {
                Some(Source::path(path))
            }
            #[cfg(feature = "parquet")]
            SourceKind::Part(path, partition) => Some(Source::path(path).in_partition(partition.clone())),
            SourceKind::Opened(Opened::Table(table)) => {
                Some(Source::of_table(self.name.clone(), Arc::clone(table)))
            }
            _ => None,
        }
    }

    /// Opens it as whatever it holds.
    pub(crate) fn open_rows(self) -> Result<Opened<'a>, InputError> {
        let mut stream = match self.kind {
            SourceKind::Opened(opened) => return Ok(opened),
            #[cfg(feature = "parquet")]
            SourceKind::Part(path, partition) => {
                return Ok(Opened::Table(open_parquet(File::open(path)?, &partition)?));
            }
            SourceKind::Path(_) | SourceKind::Reader(_) => self.open()?,
        };
        let start = magic(&mut stream)?;
        stream.unread(start.clone());
        Ok(match start[..] {
            #[cfg(feature = "parquet")]
            _ if is_parquet(&start) => Opened::Table(open_parquet(stream.into_file()?, &Vec::new())?),
            #[cfg(not(feature = "parquet"))]
            _ if is_parquet(&start) => {
                return Err(
                    io::Error::other(format!("it is Parquet, and {}", crate::input::NO_PARQUET)).into()
                );
            }
            [b'P', b'K', 3, 4, _] => archive::open_zip(stream.into_file()?)?,
            [0x93, b'N', b'U', b'M', b'P'] => Opened::Numpy(NumpyFile::npy(stream)?),
            _ => Opened::Text(stream),
        })
    }

    /// Its bytes, unpacked.
    pub(crate) fn open(self) -> io::Result<TextStream<'a>> {
        match self.kind {
            SourceKind::Path(path) => TextStream::of_file(File::open(path)?),
            SourceKind::Reader(reader) => TextStream::new(reader, None),
            _ => Err(io::Error::other("it is not text")),
        }
    }
}

/// For the partitions and the stored rules of all sources, which are needed before the first is read.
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
    pub(crate) fn look_inside(&mut self) -> Result<(), InputError> {
        let kind = std::mem::replace(&mut self.kind, SourceKind::Reader(Box::new(io::empty())));
        self.kind = SourceKind::Opened(Source { name: String::new(), bytes: None, kind }.open_rows()?);
        Ok(())
    }

    /// Whether it is known to be a table, without unpacking it or reading from a pipe.
    pub(crate) fn is_table(&self) -> bool {
        matches!(self.kind, SourceKind::Opened(Opened::Table(_)) | SourceKind::Part(..))
            || self.as_path().is_some_and(is_parquet_file)
    }

    /// Its table, if it [is one](Source::is_table). The source can still be read.
    pub(crate) fn table(&self) -> io::Result<Option<Arc<dyn Table>>> {
        Ok(Some(match &self.kind {
            SourceKind::Opened(Opened::Table(table)) => Arc::clone(table),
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

/// A CSV header may start with `PAR1` too, but only in Parquet does a control character follow.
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
