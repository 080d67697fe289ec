//! What kind of text a file holds: JSON, ARFF, or fields with some delimiter.

use serde_json::Value;

use super::json::JsonStart;
use super::lines::Lines;
use crate::detect::evidence::{GLANCE_ROWS, many};
use crate::detect::sample::Sample;
use crate::detect::user_options::UserOptions;
use crate::input::{Head, InputError, LineContext, LineError, Syntax, arff, is_comment, json};

/// How far the start of a file could be taken apart before its layout is known.
pub enum TextKind<'a> {
    /// The format itself names the columns.
    Named(Box<Sample>),
    Json(JsonStart<'a>),
    /// The ways to split it into fields, the likeliest first.
    Delimited(Vec<Lines<'a>>),
}

/// Works out what kind of text `head` holds. With `--rows`, any text that starts with `[` is JSON.
pub fn split<'a>(head: &'a Head, given: UserOptions) -> Result<TextKind<'a>, InputError> {
    let (delimiter, has_path) = (head.delimiter().or(given.read.delimiter), given.read.rows.is_some());
    let text = head.chunk.text.bytes();
    refuse_binary(text)?;
    if text.trim_ascii().is_empty() {
        return Err(InputError::Empty);
    }
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let comments =
        lines.take_while(|line| is_comment(line, LineContext::Unsplit) || line.trim_ascii().is_empty());
    let ends = Vec::from_iter(comments.scan(0, |end, line| {
        *end += line.len();
        Some((*end, line))
    }));
    let start = ends.last().map_or(0, |&(end, _)| end);
    let is_array =
        (has_path && text[start..].trim_ascii_start().starts_with(b"[")) || is_array_of_boards(text);
    let syntax = json_syntax(&text[start..]).or(is_array.then_some(Syntax::JsonValues));
    if let (Some(syntax), None) = (syntax, delimiter) {
        return JsonStart::new(head, start, syntax).map(TextKind::Json);
    }

    // A quote that a comment leaves open would swallow the rows below it.
    let is_open = |line: &[u8]| bytecount::count(line, b'"') % 2 == 1;
    let start = ends.iter().rfind(|(_, line)| is_open(line)).map_or(0, |&(end, _)| end);
    let (attributes, start) =
        arff::preamble(text).map_or((None, start), |(names, start)| (Some(names), start));
    let delimiters = delimiter.map_or_else(|| likely_delimiters(&text[start..]), |delimiter| vec![delimiter]);
    let mut ways = Vec::from_iter(
        delimiters.into_iter().map(|delimiter| Lines::new(head, start, delimiter, *given.game)),
    );
    // Unless the user asked for it, a whole line is tried as one field only if brackets or a header suggest
    // that.
    ways.retain(|lines| delimiter.is_some() || lines.may_be_whole());
    // The sort is stable, so ties keep the order of `likely_delimiters`.
    ways.sort_by_cached_key(Lines::rank);
    if !ways[0].breaks_quotes() {
        ways.retain(|lines| !lines.breaks_quotes());
    }
    match attributes {
        Some(names) => Ok(TextKind::Named(Box::new(ways[0].sample(names, 0, 0)?))),
        None => Ok(TextKind::Delimited(ways)),
    }
}

/// The delimiters to try, in order. Tabs and semicolons come first, as commas and spaces also occur in
/// fields. `\n` stands for one field a line.
fn likely_delimiters(text: &[u8]) -> Vec<u8> {
    let count = |byte| bytecount::count(text, byte);
    let lines = count(b'\n').max(count(b'\r'));
    // Where fields span many lines, a delimiter is rare overall, but still shows in the header.
    let first_line = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let is_common = |byte| many(count(byte), lines) || (b"\t;".contains(&byte) && first_line.contains(&byte));
    let mut delimiters =
        Vec::from_iter(b"\t;,| ".iter().copied().filter(|&byte| byte == b',' || is_common(byte)));
    if is_common(b',') {
        delimiters.push(b'\n');
    }
    delimiters
}

fn json_syntax(text: &[u8]) -> Option<Syntax> {
    let mut signs = text.iter().filter(|byte| !byte.is_ascii_whitespace());
    let is_record =
        |line: &[u8]| line.starts_with(b"{") && line.contains(&b'"') && json::validate(line).is_ok();
    // The first lines may be damaged, or be other output of the program that wrote the records.
    let lines = Vec::from_iter(text.trim_ascii().split(|&byte| byte == b'\n').take(GLANCE_ROWS));
    let records = lines.iter().map(|line| is_record(line));
    let has_lines =
        records.clone().take(3).any(|it| it) || many(records.filter(|it| *it).count(), lines.len());
    match (signs.next()?, signs.next()?) {
        (b'[', b'{') => Some(Syntax::JsonValues),
        // `[]` alone is empty JSON. With more below it, it is a game of no moves.
        (b'[', b']') if signs.next().is_none() => Some(Syntax::JsonValues),
        _ if has_lines => Some(Syntax::JsonLines),
        (b'{', b'"' | b'}') => Some(Syntax::JsonValues),
        _ => None,
    }
}

/// Whether `text` is a JSON array of several boards, which would otherwise be split at its commas.
fn is_array_of_boards(text: &[u8]) -> bool {
    let Some(items) = text.trim_ascii_start().strip_prefix(b"[") else { return false };
    let mut items = serde_json::Deserializer::from_slice(items).into_iter();
    let is_long = |value: &Value| value.as_str().is_some_and(|cells| cells.len() > 8);
    match items.next() {
        Some(Ok(Value::Array(cells))) => {
            cells.len() > 8 || cells.iter().any(|it| it.is_array() || is_long(it))
        }
        first => first.is_some_and(|first| first.is_ok_and(|first| is_long(&first))),
    }
}

fn refuse_binary(text: &[u8]) -> Result<(), InputError> {
    let start = &text[..text.len().min(4096)];
    let controls = start.iter().filter(|byte| matches!(byte, 0..=8 | 14..=26)).count();
    let kind = match start {
        _ if controls * 50 <= start.len() => return Ok(()),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => "an old or locked spreadsheet; save it as .xlsx or CSV",
        [0x80, 2..=5, ..] => "a pickle, which is never read since it can run code; save it as CSV or JSON",
        [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..] => {
            "UTF-16 without a byte-order mark; save it as UTF-8"
        }
        _ => "a binary file, not CSV or JSON",
    };
    Err(InputError::Binary(kind))
}

/// What kept the head from being split into rows, if anything did.
pub fn cut_fault(head: &Head) -> Option<InputError> {
    let text = &head.chunk.text;
    let syntax = json_syntax(text.bytes()).unwrap_or(Syntax::Delimited(b','));
    let is_stuck = text.len() - syntax.cut(text, false).ok()? > head.max_record_bytes;
    let fault = match syntax.cut(text, true) {
        Err(fault @ (_, LineError::UnclosedQuote)) if head.complete || is_stuck => fault,
        Err(fault @ (_, LineError::Json(_))) if is_stuck => fault,
        _ if is_stuck && syntax == Syntax::JsonValues => return Some(InputError::LongDocument),
        _ if is_stuck => (syntax.cut(text, false).ok()?, LineError::LongRecord),
        _ => return None,
    };
    Some(fault.1.at(head.chunk.line_at(fault.0)))
}
