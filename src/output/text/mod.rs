//! CSV and JSON, to any writer.

mod json_array;
mod record;
mod row_columns;
mod suffix;
mod suffix_cache;
mod writer;

use std::io::{self, Write};

pub(crate) use json_array::JsonArray;

use self::writer::TextWriter;
use super::added::AddedColumns;
use super::sink::Sink;
use crate::buffer::Buffer;
use crate::input::{Header, Needs};

pub(crate) struct TextSink<'a> {
    output: &'a mut (dyn Write + Send),
    writer: TextWriter,
    needs: Needs,
    /// It waits for the first rows, so that a batch which is refused early writes nothing.
    header_line: Vec<u8>,
}

impl<'a> TextSink<'a> {
    /// Without a delimiter, it writes JSON Lines.
    pub fn new(
        output: &'a mut (dyn Write + Send),
        delimiter: Option<u8>,
        header: &Header,
        added: &AddedColumns,
        has_few_rows: bool,
    ) -> TextSink<'a> {
        TextSink {
            output,
            writer: TextWriter::new(delimiter, header, added, has_few_rows),
            needs: delimiter.map_or(Needs::Object, |_| Needs::Values),
            header_line: delimiter.map_or(Vec::new(), |delimiter| header_line(delimiter, header, added)),
        }
    }
}

fn header_line(delimiter: u8, header: &Header, added: &AddedColumns) -> Vec<u8> {
    let names =
        header.values.iter().map(|name| &name[..]).chain(added.names.iter().map(|name| name.as_bytes()));
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    writer.write_record(names).expect("a vector takes any bytes");
    writer.into_inner().expect("a vector takes any bytes")
}

impl Sink for TextSink<'_> {
    type Writer = TextWriter;

    fn writer(&self) -> TextWriter {
        self.writer.clone()
    }

    fn needs(&self) -> Needs {
        self.needs
    }

    fn deliver(&mut self, text: &mut Buffer) -> io::Result<()> {
        self.output.write_all(&std::mem::take(&mut self.header_line))?;
        self.output.write_all(text.bytes())?;
        text.clear();
        Ok(())
    }

    fn finish(mut self) -> io::Result<()> {
        self.deliver(&mut Buffer::default())?;
        self.output.flush()
    }
}
