//! Writing rows back with their answers.

mod added;
mod file;
mod firsts;
mod options;
mod rows;
mod sink;
mod suffixes;
mod text;

pub use file::OutputFile;
pub use options::{Column, Format, Keep, Unique, WriteOptions};

pub(crate) use added::Added;
pub(crate) use file::{discard_unfinished_and, inner_extension};
pub(crate) use rows::Answers;
pub(crate) use sink::{Sink, Writer};
pub(crate) use text::TextSink;
