//! A file as a table: its syntax, its header, where its data starts, and a sample of rows.

use std::sync::Arc;

use super::arff;
use super::names::Name;
use super::sniff::{is_array_of_boards, json_syntax, leading_comments, likely_delimiters, refuse_binary};
use super::top::Top;
use crate::input::split::{Cutter, keys_in, split_delimited};
use crate::input::{Fault, Head, Header, InputError, Keys, MAX_COLUMNS};
use crate::input::{ReadOptions, Records, Splitter, Syntax, Table};

/// The most rows on which readings are scored.
const SAMPLE_ROWS: usize = 400;

#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub syntax: Syntax,
    pub header: Header,
    pub sample: Records,
    /// The first of the lines above the data.
    pub(super) above: Records,
    /// All text above the data.
    top_text: Vec<u8>,
    /// Where the data starts.
    pub offset: usize,
    /// The titles and comments above the data, and the empty lines among them.
    pub notes: u64,
    pub empty_lines: u64,
    /// The mean length of a row.
    pub row_bytes: f64,
}

/// Up to `count` of `rows`, in order. They are spread unevenly, so as not to keep step with a pattern.
pub(super) fn spread(rows: std::ops::Range<usize>, count: usize) -> impl Iterator<Item = usize> + Clone {
    let count = count.min(rows.len());
    let mut random = fastrand::Rng::with_seed(0);
    let start = move |part: usize| rows.start + part * rows.len() / count;
    (0..count).map(move |part| if part == 0 { start(0) } else { random.usize(start(part)..start(part + 1)) })
}

/// Which of so many rows make the sample.
pub(crate) fn sample_rows(rows: usize) -> impl Iterator<Item = usize> {
    spread(0..rows, SAMPLE_ROWS)
}

impl Frame {
    pub(super) fn of_typed(table: &dyn Table) -> Result<Frame, InputError> {
        match table.header() {
            header if header.len() > MAX_COLUMNS => Err(Fault::ManyColumns.at(1)),
            header if header.len() == 0 => Err(InputError::Empty),
            header => Ok(Frame::of_table(Syntax::Table, header, &table.sample()?)),
        }
    }

    /// Rows that come with their columns already apart.
    pub fn of_table(syntax: Syntax, header: Header, rows: &Records) -> Frame {
        let sample = rows.subset(sample_rows(rows.len()), header.len());
        Frame {
            syntax,
            header,
            sample,
            above: Records::default(),
            top_text: Vec::new(),
            offset: 0,
            notes: 0,
            empty_lines: 0,
            row_bytes: 1.0,
        }
    }

    /// Each plausible way to split the file that starts with `head`. If one has the columns of
    /// `earlier`, that alone.
    pub(super) fn all(
        head: &Head,
        options: &ReadOptions,
        earlier: Option<&Frame>,
    ) -> Result<Vec<Frame>, InputError> {
        let text = head.chunk.text.bytes();
        refuse_binary(text)?;
        if text.trim_ascii().is_empty() {
            return Err(InputError::Empty);
        }
        let (offset, notes) = leading_comments(text);
        if let Some(syntax) = json_syntax(&text[offset..]).filter(|_| options.delimiter.is_none()) {
            let empty_lines = head.chunk.breaks_in(0..offset).saturating_sub(notes);
            return Ok(vec![Frame {
                offset,
                notes,
                empty_lines,
                ..Frame::json(head, offset, syntax, earlier)?
            }]);
        }
        if options.delimiter.is_none() && is_array_of_boards(text) {
            return Err(InputError::Binary(
                "a JSON array of lists or strings; write one board a line, or make each item an object",
            ));
        }
        let mut frames = Vec::new();
        for delimiter in
            options.delimiter.map_or_else(|| likely_delimiters(head), |delimiter| vec![delimiter])
        {
            let Some(frame) = Frame::delimited(head, delimiter, options.header, None)? else { continue };
            if earlier.is_some_and(|earlier| frame.has_columns_of(earlier)) {
                return Ok(vec![frame]);
            }
            frames.push(frame);
        }
        // A line with tabs, semicolons or bars throughout is a row, not one field.
        let has_columns = |frame: &Frame| {
            let is_whole = |row| frame.sample.all_fields(row).count() == frame.header.len();
            matches!(frame.syntax, Syntax::Delimited(b'\t' | b';' | b'|'))
                && frame.header.len() > 1
                && (0..frame.sample.len()).all(is_whole)
        };
        if frames.iter().any(has_columns) {
            frames.retain(|frame| frame.header.len() > 1 || frame.is_meant_as_one_column());
        }
        Ok(frames)
    }

    fn json(
        head: &Head,
        offset: usize,
        syntax: Syntax,
        earlier: Option<&Frame>,
    ) -> Result<Frame, InputError> {
        let mut rows = Records::of(head.chunk.after(offset));
        let cut = Cutter::new(syntax).cut(&rows.chunk.text, head.complete);
        rows.chunk.text.truncate(cut.map_err(|(at, fault)| fault.at(head.chunk.line_at(offset + at)))?);
        let row_text = rows.chunk.text.len() as f64;

        let mut names = keys_in(&rows.chunk, syntax)?;
        // Keys have no order, and a record may leave some out.
        let known = earlier.map(|frame| frame.header.keys());
        names = known.filter(|known| names.iter().all(|name| known.contains(name))).unwrap_or(names);
        if names.is_empty() {
            return Err(InputError::Empty);
        }
        Splitter::new(Arc::new(Keys::new(names.clone()))).split(&mut rows, syntax)?;
        Ok(Frame {
            row_bytes: row_text / rows.len().max(1) as f64,
            ..Frame::of_table(syntax, Header::given(names), &rows)
        })
    }

    /// `None` if no line is shaped like a header or like data.
    pub(super) fn delimited(
        head: &Head,
        delimiter: u8,
        has_header: Option<bool>,
        known_data: Option<usize>,
    ) -> Result<Option<Frame>, InputError> {
        let (text, syntax) = (head.chunk.text.bytes(), Syntax::Delimited(delimiter));
        let (attributes, start) = arff::preamble(text).unzip();
        let start = start.unwrap_or(0);
        let mut rows = Records::of(head.chunk.after(start));
        // A quote left open is reported when its turn comes, as it would be further down.
        rows.chunk.text.push(if head.complete { b"\n" } else { b"" });
        let cut = Cutter::new(syntax).cut(&rows.chunk.text, false).unwrap_or(0);
        rows.chunk.text.truncate(cut);
        // Any width serves until the columns are known, since no field is lost. The right one is quickest.
        let last_line =
            rows.chunk.text.bytes().trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        let width = Some(1 + memchr::memchr_iter(delimiter, last_line).count()).filter(|&width| width <= 32);
        split_delimited(&mut rows, delimiter, width.unwrap_or(1));

        let top = match attributes {
            Some(header) => Top { header, header_row: None, first_data_row: 0 },
            None => match Top::find(&rows, delimiter, has_header, known_data) {
                Some(top) => top,
                None => return Ok(None),
            },
        };
        if top.header.len() > MAX_COLUMNS {
            return Err(Fault::ManyColumns.at(rows.line(top.header_row.unwrap_or(top.first_data_row))));
        }
        let data = top.first_data_row..rows.len();
        let offset = (start + if data.is_empty() { cut } else { rows.offset(data.start) }).min(text.len());

        let lines = |text: &[u8]| {
            let lines = text.split_inclusive(|&byte| byte == head.chunk.line_break);
            lines
                .filter(|line| line.iter().any(|byte| !byte.is_ascii_whitespace() && *byte != delimiter))
                .count() as u64
        };
        let header_lines = top.header_row.map_or(0, |row| {
            let end = if row + 1 < rows.len() { start + rows.offset(row + 1) } else { offset };
            lines(&text[start + rows.offset(row)..end])
        });
        Ok(Some(Frame {
            syntax,
            sample: rows.subset(spread(data.clone(), SAMPLE_ROWS), top.header.len()),
            above: rows.subset(0..data.start.min(SAMPLE_ROWS), top.header.len()),
            header: top.header,
            top_text: text[..offset].into(),
            offset,
            notes: lines(&text[..offset]) - header_lines,
            empty_lines: head.chunk.breaks_in(0..offset).saturating_sub(lines(&text[..offset])),
            row_bytes: (start + cut).saturating_sub(offset).max(1) as f64 / data.len().max(1) as f64,
        }))
    }

    /// This frame over the first few rows of another file, if that starts with the same bytes and its rows are whole.
    pub(super) fn repeated_in(&self, head: &Head) -> Option<Frame> {
        const PROBE_BYTES: usize = 512;
        let Syntax::Delimited(delimiter) = self.syntax else { return None };
        let rest = head.chunk.text.bytes().strip_prefix(&self.top_text[..])?;
        let mut sample = Records::default();
        sample.chunk.text.push(&rest[..rest.len().min(PROBE_BYTES.max(8 * self.row_bytes as usize))]);
        let cut = Cutter::new(self.syntax).cut(&sample.chunk.text, false).ok()?;
        sample.chunk.text.truncate(cut);
        split_delimited(&mut sample, delimiter, self.header.len());
        let (header, top_text) = (self.header.clone(), self.top_text.clone());
        (sample.is_regular() && sample.len() > 0).then(|| Frame {
            header,
            sample,
            above: Records::default(),
            top_text,
            ..*self
        })
    }

    fn is_meant_as_one_column(&self) -> bool {
        let is_bracketed = self
            .sample
            .column(0)
            .flatten()
            .any(|field| field.raw().starts_with(b"[") && field.raw().ends_with(b"]"));
        is_bracketed || (self.header.is_given && Name::new(&self.header.name(0)).is_board())
    }

    pub(super) fn has_columns_of(&self, other: &Frame) -> bool {
        match self.header.is_given && other.header.is_given {
            true => self.header.matches(other.header.values.iter()),
            false => self.header.len() == other.header.len(),
        }
    }

    /// How much less likely this way of splitting is than plain columns, where both find boards.
    pub(super) fn cost(&self) -> f64 {
        let lost_header = self.notes > 0 && !self.header.is_given;
        let costs = [
            (self.syntax == Syntax::Delimited(b' '), 0.05),
            (self.header.len() == 1, 0.1),
            (self.syntax == Syntax::Delimited(b'\n'), 0.05),
            (lost_header, 0.1),
        ];
        costs.into_iter().filter(|&(applies, _)| applies).map(|(_, cost)| cost).sum()
    }
}
