//! JSON records. `serde_json` parses them; this only finds where they end and lines up their keys.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use foldhash::HashMap;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::Syntax;
use crate::input::records::Places;
use crate::input::{Chunk, Fault, InputError, MAX_COLUMNS, MAX_NESTING, Records};
use crate::text::excerpt;

/// The columns of a batch, as keys of JSON records.
#[derive(Debug, Default)]
pub struct Keys {
    names: Vec<String>,
    columns: HashMap<String, usize>,
    /// The columns whose values are needed.
    pub wanted: Vec<bool>,
    /// The keys that a later record may not bring; `None` bars all.
    pub barred: Option<Vec<String>>,
}

impl Keys {
    /// Wants every value, and lets later records bring any key.
    pub fn new(names: Vec<String>) -> Keys {
        let columns = names.iter().cloned().zip(0..).collect();
        Keys { wanted: vec![true; names.len()], names, columns, barred: Some(Vec::new()) }
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// Records mostly list their keys in one order, so `guess` is tried first.
    #[inline]
    fn column(&self, key: &str, guess: usize) -> Result<Option<usize>, Fault> {
        if self.names.get(guess).is_some_and(|name| name == key) {
            return Ok(Some(guess));
        }
        match self.columns.get(key) {
            None if self.barred.as_ref().is_none_or(|barred| barred.iter().any(|name| name == key)) => {
                Err(Fault::LateKey(excerpt(key.as_bytes())))
            }
            column => Ok(column.copied()),
        }
    }
}

/// Follows the brackets outside strings.
#[derive(Clone, Copy, Default)]
struct Brackets {
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Brackets {
    #[inline]
    fn step(&mut self, byte: u8) -> Result<(), Fault> {
        match byte {
            _ if self.escaped => self.escaped = false,
            b'"' => self.in_string = !self.in_string,
            b'\\' if self.in_string => self.escaped = true,
            _ if self.in_string => {}
            b'[' | b'{' => self.depth += 1,
            b']' | b'}' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        if self.depth > MAX_NESTING { Err(Fault::DeepNesting) } else { Ok(()) }
    }
}

/// What stands around the records of [`Syntax::JsonValues`]: it must be arrays of objects, or objects.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Outline {
    #[default]
    Outside,
    AfterBracket,
    AfterRecord,
    AfterComma,
}

impl Outline {
    pub fn cut(&mut self, text: &[u8], is_last: bool) -> Result<usize, (usize, Fault)> {
        let (mut outline, mut brackets, mut cut) = (*self, Brackets::default(), 0);
        let bad = |at, what: &str| Err((at, Fault::Json(what.to_owned())));
        for (at, &byte) in text.iter().enumerate() {
            if brackets.depth > 0 {
                brackets.step(byte).map_err(|fault| (at, fault))?;
            } else if !byte.is_ascii_whitespace() {
                outline = match (outline, byte) {
                    (Outline::Outside, b'{') => Outline::Outside,
                    (Outline::Outside, b'[') => Outline::AfterBracket,
                    (Outline::AfterBracket | Outline::AfterComma, b'{') => Outline::AfterRecord,
                    (Outline::AfterRecord, b',') => Outline::AfterComma,
                    (Outline::AfterBracket | Outline::AfterRecord | Outline::AfterComma, b']') => {
                        Outline::Outside
                    }
                    (Outline::AfterRecord, _) => return bad(at, "expected `,` or `]` after a record"),
                    _ => return bad(at, "expected a record, which starts with `{`"),
                };
                brackets.depth = usize::from(byte == b'{');
            }
            if brackets.depth == 0 {
                (cut, *self) = (at + 1, outline);
            }
        }
        if is_last && (cut < text.len() || outline != Outline::Outside) {
            return bad(cut.min(text.trim_ascii_end().len()), "the file is cut short");
        }
        Ok(cut)
    }
}

type Members<'a> = Vec<(Cow<'a, str>, &'a RawValue)>;

#[derive(serde::Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

struct Collect<'m, 'a>(&'m mut Members<'a>);

impl<'a> Visitor<'a> for Collect<'_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some((Key(key), value)) = map.next_entry()? {
            self.0.push((key, value));
        }
        Ok(())
    }
}

/// Calls `visit` with the place of each record and its members, or `None` for a line that is no
/// object. Returns the number of empty lines.
fn for_each_record<'a>(
    chunk: &'a Chunk,
    syntax: Syntax,
    mut visit: impl FnMut(Range<usize>, Option<&Members<'a>>) -> Result<(), Fault>,
) -> Result<u64, InputError> {
    let text = chunk.text.bytes();
    let (mut members, mut at, mut empty_lines) = (Members::new(), 0, 0);
    while at < text.len() {
        let (start, end);
        if syntax == Syntax::JsonLines {
            let line = &text[at..memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |len| at + len + 1)];
            at += line.len();
            // Files joined end to end keep their BOMs.
            let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii_start();
            start = at - line.len();
            end = start + line.trim_ascii_end().len();
            if start == end {
                empty_lines += 1;
                continue;
            }
        } else {
            let Some(skipped) = memchr::memchr(b'{', &text[at..]) else { break };
            start = at + skipped;
            let mut brackets = Brackets::default();
            let length =
                text[start..].iter().position(|&byte| brackets.step(byte).is_err() || brackets.depth == 0);
            end = length.map_or(text.len(), |length| start + length + 1);
            at = end;
        }
        let record = &text[start..end];
        let parsed = parse(record, &mut members);
        let checked = match parsed {
            Err(error) if syntax == Syntax::JsonValues => {
                let line = chunk.line_at(start) + error.line().saturating_sub(1) as u64;
                let message = error.to_string();
                return Err(
                    Fault::Json(message.split(" at line ").next().unwrap_or_default().into()).at(line)
                );
            }
            parsed => check_nesting(record).and_then(|()| visit(start..end, parsed.ok().map(|()| &members))),
        };
        checked.map_err(|fault| fault.at(chunk.line_at(start)))?;
    }
    Ok(empty_lines)
}

fn parse<'a>(record: &'a [u8], members: &mut Members<'a>) -> serde_json::Result<()> {
    members.clear();
    let record = str::from_utf8(record).map_err(serde::de::Error::custom)?;
    let mut parser = serde_json::Deserializer::from_str(record);
    parser.deserialize_map(Collect(members))?;
    parser.end()
}

fn check_nesting(record: &[u8]) -> Result<(), Fault> {
    if record.len() <= MAX_NESTING || memchr::memchr2_iter(b'[', b'{', record).count() <= MAX_NESTING {
        return Ok(());
    }
    let mut brackets = Brackets::default();
    record.iter().try_for_each(|&byte| brackets.step(byte))
}

/// The keys of the records in `chunk`, in order of appearance.
pub fn keys_in(chunk: &Chunk, syntax: Syntax) -> Result<Vec<String>, InputError> {
    let mut keys = Keys::new(Vec::new());
    for_each_record(chunk, syntax, |_, members| {
        for (guess, (key, _)) in members.into_iter().flatten().enumerate() {
            if keys.column(key, guess)?.is_none() {
                keys.columns.insert(key.to_string(), keys.names.len());
                keys.names.push(key.to_string());
            }
        }
        if keys.len() > MAX_COLUMNS { Err(Fault::ManyColumns) } else { Ok(()) }
    })?;
    Ok(keys.names)
}

pub fn split(records: &mut Records, syntax: Syntax, keys: &Keys) -> Result<(), InputError> {
    // The JSON moves aside, and the chunk takes the values.
    let (mut source, mut objects) = match std::mem::take(&mut records.places) {
        Places::Json(source, objects) => (source, objects),
        _ => Default::default(),
    };
    std::mem::swap(&mut source, &mut records.chunk);
    objects.clear();
    records.clear(keys.len());

    let mut values = vec![None; keys.len()];
    records.empty_lines = for_each_record(&source, syntax, |place, members| {
        values.fill(None);
        for (guess, (key, value)) in members.into_iter().flatten().enumerate() {
            if let Some(column) = keys.column(key, guess)?.filter(|&column| keys.wanted[column]) {
                values[column] = Some(value.get());
            }
        }
        let broken_line = members.is_none().then(|| Some(Cow::from(&source.text.bytes()[place.clone()])));
        records.push_row(values.iter().map(|value| value.map(text_of)).chain(broken_line));
        objects.push(place);
        Ok(())
    })?;
    records.places = Places::Json(source, objects);
    Ok(())
}

/// A JSON value as a field: a string's content, nothing for null, and anything else as written.
#[inline]
fn text_of(value: &str) -> Cow<'_, [u8]> {
    match value.as_bytes() {
        b"null" => Cow::Borrowed(b""),
        [b'"', content @ .., b'"'] if !content.contains(&b'\\') => content.into(),
        raw @ [b'"', ..] => {
            serde_json::from_str::<String>(value).map_or(raw.into(), |text| text.into_bytes().into())
        }
        raw => raw.into(),
    }
}
