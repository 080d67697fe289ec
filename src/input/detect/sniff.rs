//! What kind of file some bytes start, before they are split.

use serde_json::Value;

use crate::input::split::Cutter;
use crate::input::{Fault, Head, InputError, MAX_RECORD_BYTES, Syntax};

/// The offset after the comments at the start of `text`, and how many they are.
pub fn leading_comments(text: &[u8]) -> (usize, u64) {
    let is_comment = |line: &[u8]| [&b"#"[..], b"//", b"```"].iter().any(|sign| line.starts_with(sign));
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let lines = lines.take_while(|line| is_comment(line) || line.trim_ascii().is_empty());
    lines.fold((0, 0), |(offset, count), line| (offset + line.len(), count + u64::from(is_comment(line))))
}

pub fn likely_delimiters(head: &Head) -> Vec<u8> {
    let text = head.chunk.text.bytes();
    let lines = head.chunk.breaks_in(0..text.len()).max(1) as usize;
    let is_common = |byte| memchr::memchr_iter(byte, text).count() * 4 >= lines;
    let mut delimiters = vec![b','];
    delimiters.extend(b"\t;| ".iter().filter(|&&byte| is_common(byte)));
    // A line may be one list, commas and all.
    if is_common(b',') && (is_common(b'[') || is_common(b'(')) {
        delimiters.push(b'\n');
    }
    delimiters
}

pub fn json_syntax(text: &[u8]) -> Option<Syntax> {
    let mut signs = text.iter().filter(|byte| !byte.is_ascii_whitespace());
    match (signs.next()?, signs.next()?) {
        (b'[', b'{' | b']') => Some(Syntax::JsonValues),
        (b'{', b'"' | b'}') => {
            // Even if the first is damaged, one of the first lines is a whole record.
            let is_record = |line: &[u8]| {
                line.starts_with(b"{") && serde_json::from_slice::<serde::de::IgnoredAny>(line).is_ok()
            };
            let has_lines = text.trim_ascii_start().split(|&byte| byte == b'\n').take(3).any(is_record);
            Some(if has_lines { Syntax::JsonLines } else { Syntax::JsonValues })
        }
        _ => None,
    }
}

/// Whether `text` is a JSON array of several boards, which would otherwise be split at its commas.
pub fn is_array_of_boards(text: &[u8]) -> bool {
    let Some(items) = text.trim_ascii_start().strip_prefix(b"[") else { return false };
    let mut items = serde_json::Deserializer::from_slice(items).into_iter();
    match items.next() {
        Some(Ok(Value::Array(cells))) => cells.len() > 8 || cells.iter().any(Value::is_array),
        Some(Ok(Value::String(cells))) => cells.len() > 8,
        _ => false,
    }
}

pub fn refuse_binary(text: &[u8]) -> Result<(), InputError> {
    let start = &text[..text.len().min(4096)];
    let controls = start.iter().filter(|byte| matches!(byte, 0..=8 | 14..=26)).count();
    let kind = match start {
        _ if controls * 50 <= start.len() => return Ok(()),
        [b'P', b'K', 3, 4, ..] => "a zip archive or a spreadsheet; unpack it, or save it as CSV",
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
    let is_stuck = text.len() - Cutter::new(syntax).cut(text, false).ok()? > MAX_RECORD_BYTES;
    let fault = match Cutter::new(syntax).cut(text, true) {
        Err(fault @ (_, Fault::UnclosedQuote)) if head.complete || is_stuck => fault,
        _ if is_stuck => (Cutter::new(syntax).cut(text, false).ok()?, Fault::LongRecord),
        _ => return None,
    };
    Some(fault.1.at(head.chunk.line_at(fault.0)))
}
