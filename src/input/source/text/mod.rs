//! What CSV and JSON share: unpacking a text, and cutting it into chunks of whole records.

mod blocks;
mod chunker;
mod chunks;
mod file_part;
mod gzip;
mod head;
mod stream;
mod syntax;

pub(crate) use blocks::Block;
pub(crate) use chunks::{Chunk, Cut};
pub(super) use file_part::FilePart;
pub(crate) use head::{Head, TextRecords};
pub(super) use stream::BoxedRead;
pub(crate) use stream::TextStream;
pub(crate) use syntax::Syntax;
