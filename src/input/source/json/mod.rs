//! JSON records, lined up by their keys.

mod array;
mod keys;
mod reader;
mod rows;
mod skeleton;
mod valid;
pub(crate) mod walk;

use std::ops::Range;

pub(crate) use array::ArrayState;
use foldhash::HashSet;
pub(crate) use keys::Keys;
pub(crate) use rows::{OUTER, on_one_line};
pub(crate) use valid::validate;

use self::reader::{JsonReader, RecordKind};
use self::rows::InnerRows;
use self::walk::text_of;
use crate::input::Syntax;
use crate::input::records::Origin;
use crate::input::{Chunk, InputError, LineError, MAX_COLUMNS, MAX_ROWS_BYTES, Records, RowPath};

/// The first records of `chunk` that are valid, up to `count`, and whether each is an item of an array.
pub(crate) fn first_records(chunk: &Chunk, syntax: Syntax, count: usize) -> Vec<(&[u8], bool)> {
    let (mut reader, mut found) = (JsonReader::new(chunk, syntax), Vec::new());
    reader.takes_any_item = true;
    while let (true, Ok(Some((place, record)))) = (found.len() < count, reader.next()) {
        if record != RecordKind::Broken {
            found.push((&chunk.text.bytes()[place], reader.array.index().is_some()));
        }
    }
    found
}

/// The keys of the rows in `chunk`. One that earlier rows lack goes after the key before it.
pub(crate) fn keys_in(
    chunk: &Chunk,
    syntax: Syntax,
    path: Option<&RowPath>,
) -> Result<Vec<String>, InputError> {
    if let Some(path) = path {
        let rows = InnerRows::of(chunk, syntax, path)?;
        return keys_in(&rows.lines, Syntax::JsonLines, None).map_err(|error| rows.locate(chunk, error));
    }
    let (mut reader, mut keys, mut known) = (JsonReader::new(chunk, syntax), Vec::new(), HashSet::default());
    while let Some((place, record)) = reader.next()? {
        let own = &reader.keys[..if record == RecordKind::NewKeys { reader.keys.len() } else { 0 }];
        for (at, key) in own.iter().enumerate().filter(|(_, key)| known.insert(key.to_vec())) {
            let before = at.checked_sub(1).and_then(|at| keys.iter().rposition(|other| *other == own[at]));
            keys.insert(before.map_or(keys.len(), |before| before + 1), key.clone());
            if keys.len() > MAX_COLUMNS {
                return Err(LineError::ManyColumns.at(chunk.line_at(place.start)));
            }
        }
    }
    Ok(keys.iter().map(|key| String::from_utf8_lossy(key).into()).collect())
}

pub fn split(records: &mut Records, syntax: Syntax, keys: &Keys) -> Result<(), InputError> {
    // The JSON moves aside, and the chunk takes the values.
    let (mut source, mut objects) = match std::mem::take(&mut records.origin) {
        Origin::Json(source, objects) | Origin::InnerJson { source, objects, .. } => (source, objects),
        _ => Default::default(),
    };
    std::mem::swap(&mut source, &mut records.chunk);
    objects.clear();
    records.clear(keys.len());

    let Some(path) = &keys.path else {
        push_records(records, &source, syntax, keys, &mut objects)?;
        records.origin = Origin::Json(source, objects);
        return Ok(());
    };
    let rows = InnerRows::of(&source, syntax, path)?;
    if rows.places.len() * keys.len() * size_of::<u32>() > MAX_ROWS_BYTES {
        return Err(LineError::ManyRows.at(source.first_line));
    }
    push_records(records, &rows.lines, Syntax::JsonLines, keys, &mut objects)
        .map_err(|error| rows.locate(&source, error))?;
    records.empty_lines = rows.empty_lines;
    records.origin = Origin::InnerJson { source, places: rows.places, lines: rows.lines.text, objects };
    Ok(())
}

/// Adds a row for each record of `source`, and its place to `objects`.
fn push_records(
    records: &mut Records,
    source: &Chunk,
    syntax: Syntax,
    keys: &Keys,
    objects: &mut Vec<Range<usize>>,
) -> Result<(), InputError> {
    let (mut reader, text) = (JsonReader::new(source, syntax), source.text.bytes());
    // For each column, which member of the record it is.
    let (mut members, mut repeats_key) = (vec![None; keys.len()], false);
    while let Some((place, record)) = reader.next()? {
        if record == RecordKind::NewKeys {
            let found = keys.find_members(&reader.keys, &mut members);
            repeats_key = found.map_err(|fault| fault.at(source.line_at(place.start)))?;
        }
        if record == RecordKind::Broken || repeats_key {
            records.push_row(std::iter::repeat_n(None, keys.len()).chain([Some(&text[place.clone()])]));
        } else {
            let value = |member: usize| text_of(&text[reader.values[member].clone()]);
            records.push_row(members.iter().map(|member| member.map(value)));
        }
        objects.push(place);
    }
    records.empty_lines = reader.empty_lines;
    Ok(())
}
