//! Goes through the JSON records of a chunk, and finds the members of each.

use std::borrow::Cow;
use std::ops::Range;

use super::array::{ArrayState, NO_RECORD};
use super::skeleton::Skeleton;
use super::valid::{locate, validate};
use super::walk::{children, is_object, range_in, text_of, value_end};
use crate::input::{Chunk, InputError, LineError, Syntax};

pub struct JsonReader<'a> {
    chunk: &'a Chunk,
    syntax: Syntax,
    at: usize,
    pub array: ArrayState,
    /// Whether the items of an array may be other values than objects.
    pub takes_any_item: bool,
    pub empty_lines: u64,
    /// The keys of the last object, and the places of its values.
    pub keys: Vec<Cow<'a, [u8]>>,
    pub values: Vec<Range<usize>>,
    skeleton: Skeleton<'a>,
}

#[derive(PartialEq)]
pub enum RecordKind {
    /// A value with the keys of the one before.
    SameKeys,
    /// A value whose keys were read anew, and may differ.
    NewKeys,
    /// A line that is no object.
    Broken,
}

impl<'a> JsonReader<'a> {
    pub fn new(chunk: &'a Chunk, syntax: Syntax) -> JsonReader<'a> {
        let (array, (keys, values, skeleton)) = (chunk.array, Default::default());
        JsonReader {
            chunk,
            syntax,
            at: 0,
            array,
            takes_any_item: false,
            empty_lines: 0,
            keys,
            values,
            skeleton,
        }
    }

    /// The place of the next record, and what it is.
    #[inline]
    pub fn next(&mut self) -> Result<Option<(Range<usize>, RecordKind)>, InputError> {
        let text = self.chunk.text.bytes();
        if self.syntax == Syntax::JsonValues {
            // What stands between the records was checked when the chunk was cut.
            let Ok(Some(start)) = self.array.next_record(text, self.at) else { return Ok(None) };
            self.at = start;
        }
        let start = self.at;
        if let Some(end) = self.skeleton.fit(text, start, &mut self.values) {
            let line_end = match text[end..] {
                _ if self.syntax == Syntax::JsonValues => Some(0),
                [b'\n', ..] => Some(1),
                [b'\r', b'\n', ..] => Some(2),
                _ => None,
            };
            if let Some(line_end) = line_end {
                self.at = end + line_end;
                return Ok(Some((start..end, RecordKind::SameKeys)));
            }
        }
        self.find_next().map(|place| Ok((place.clone(), self.parse(place)?))).transpose()
    }

    fn find_next(&mut self) -> Option<Range<usize>> {
        let text = self.chunk.text.bytes();
        while self.at < text.len() {
            let rest = &text[self.at..];
            if self.syntax == Syntax::JsonValues {
                let start = self.at;
                self.at = value_end(text, start).ok().flatten().unwrap_or(text.len());
                return Some(start..self.at);
            }
            let line = &rest[..memchr::memchr(b'\n', rest).map_or(rest.len(), |len| len + 1)];
            self.at += line.len();
            // Files joined end to end keep their BOMs.
            let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
            if !line.is_empty() {
                return Some(range_in(text, line));
            }
            self.empty_lines += 1;
        }
        None
    }

    fn parse(&mut self, place: Range<usize>) -> Result<RecordKind, InputError> {
        let (chunk, text) = (self.chunk, self.chunk.text.bytes());
        let (record, is_line) = (&text[place.clone()], self.syntax == Syntax::JsonLines);
        let fault = |(at, error): (usize, LineError)| error.at(chunk.line_at(place.start + at));
        if is_line && value_end(record, 0).is_err() {
            return Err(fault((0, LineError::DeepNesting)));
        }
        self.keys.clear();
        self.values.clear();
        self.skeleton.forget();
        match (validate(record), is_object(record)) {
            (Ok(()), true) => {
                for member in children(record) {
                    self.keys.extend(member.name.map(text_of));
                    self.values.push(range_in(text, member.value));
                }
                self.skeleton.learn(text, place, &self.values);
                Ok(RecordKind::NewKeys)
            }
            _ if is_line => Ok(RecordKind::Broken),
            (_, false) if !self.takes_any_item => Err(fault((0, LineError::Json(NO_RECORD.into())))),
            (Ok(()), false) => Ok(RecordKind::NewKeys),
            (Err(error), _) => Err(fault(locate(&error, record))),
        }
    }
}
