//! CSV and JSON, to any writer.

mod record;
mod row_columns;
mod suffix;
mod suffix_cache;
mod writer;

use std::io::{self, Write};

use self::writer::TextWriter;
use super::added::AddedColumns;
use super::sink::Sink;
use crate::buffer::Buffer;
use crate::input::{Header, Needs};

const ARRAY_START: &[u8] = b"[\n";

pub(crate) struct TextSink<'a> {
    output: &'a mut (dyn Write + Send),
    writer: TextWriter,
    needs: Needs,
    /// It waits for the first delivery, so that a batch which is refused early writes nothing.
    header_line: Vec<u8>,
    /// In a JSON array, what goes before the next row. A row's comma waits here, since the last row gets none.
    array_separator: Option<&'static [u8]>,
}

impl<'a> TextSink<'a> {
    /// Without a delimiter, it writes JSON Lines or one JSON array.
    pub fn new(
        output: &'a mut (dyn Write + Send),
        delimiter: Option<u8>,
        is_json_array: bool,
        header: &Header,
        added: &AddedColumns,
        has_few_rows: bool,
    ) -> TextSink<'a> {
        TextSink {
            output,
            writer: TextWriter::new(delimiter, header, added, has_few_rows),
            needs: delimiter.map_or(Needs::Object, |_| Needs::Values),
            header_line: delimiter.map_or(Vec::new(), |delimiter| header_line(delimiter, header, added)),
            array_separator: is_json_array.then_some(ARRAY_START),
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

    const SHOWS_ROWS: bool = true;

    fn writer(&self) -> TextWriter {
        self.writer.clone()
    }

    fn needs(&self) -> Needs {
        self.needs
    }

    fn deliver(&mut self, text: &mut Buffer) -> io::Result<()> {
        self.output.write_all(&std::mem::take(&mut self.header_line))?;
        if let Some(separator) = &mut self.array_separator {
            let (mut items, mut start) = (Vec::with_capacity(2 * text.len()), 0);
            for end in memchr::memchr_iter(b'\n', text.bytes()) {
                items.extend_from_slice(separator);
                items.extend_from_slice(&text.bytes()[start..end]);
                (*separator, start) = (b",\n", end + 1);
            }
            self.output.write_all(&items)?;
        } else {
            self.output.write_all(text.bytes())?;
        }
        text.clear();
        self.output.flush()
    }

    fn finish(self) -> io::Result<()> {
        self.output.write_all(match self.array_separator {
            None => &self.header_line,
            Some(ARRAY_START) => b"[]\n",
            Some(_) => b"\n]\n",
        })?;
        self.output.flush()
    }
}
