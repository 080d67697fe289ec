//! ARFF, the format of Weka and KEEL: a preamble that names the columns, then rows that are nearly CSV.

use std::io::{self, BufRead, Read};

use crate::input::{Header, MAX_RECORD_BYTES};

/// The names of the columns, and the offset of the line after `@data`.
pub(crate) fn preamble(text: &[u8]) -> Option<(Header, usize)> {
    let (mut names, mut offset, mut has_begun) = (Vec::new(), 0, false);
    for line in text.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')) {
        offset += line.len();
        let line = line.trim_ascii();
        let after = |keyword: &str| {
            let (start, rest) = line.split_at_checked(keyword.len())?;
            start.eq_ignore_ascii_case(keyword.as_bytes()).then(|| rest.trim_ascii())
        };
        has_begun |= after("@relation").or(after("@attribute")).is_some();
        if let Some(attribute) = after("@attribute") {
            names.extend(match attribute {
                [quote @ (b'\'' | b'"'), rest @ ..] => rest.split(|byte| byte == quote).next(),
                _ => attribute.split(|byte| byte.is_ascii_whitespace() || *byte == b'{').next(),
            });
        } else if after("@data").is_some() && !names.is_empty() {
            let rest_of_crlf = usize::from(text[offset - 1..].starts_with(b"\r\n"));
            return Some((Header::given(names), offset + rest_of_crlf));
        } else if !has_begun && !matches!(line.first(), None | Some(b'%' | b'#')) {
            return None;
        }
    }
    None
}

/// Reads some whole lines of ARFF, and returns as many of CSV.
pub fn next_lines_as_csv(arff: &mut dyn BufRead) -> io::Result<Vec<u8>> {
    let mut lines = arff.fill_buf()?.to_vec();
    arff.consume(lines.len());
    Read::take(arff, MAX_RECORD_BYTES as u64).read_until(b'\n', &mut lines)?;
    if memchr::memchr2(b'\'', b'"', &lines).is_some() {
        lines = lines.split_inclusive(|byte| b"\r\n".contains(byte)).flat_map(requote).collect();
    }
    Ok(lines)
}

/// ARFF quotes with either sign, also after padding, and escapes with a backslash.
fn requote(line: &[u8]) -> Vec<u8> {
    let (mut csv, mut open, mut bytes) = (Vec::new(), None, line.iter().copied().peekable());
    while let Some(byte) = bytes.next() {
        match (open, byte) {
            (None, b'\'' | b'"') if matches!(csv.trim_ascii_end().last(), None | Some(b',')) => {
                csv.truncate(csv.trim_ascii_end().len());
                csv.push(b'"');
                open = Some(byte);
            }
            (Some(quote), _) if byte == quote => {
                csv.push(b'"');
                open = None;
            }
            (Some(_), _) => {
                match bytes.next_if(|next| byte == b'\\' && b"'\"\\".contains(next)).unwrap_or(byte) {
                    b'"' => csv.extend(b"\"\""),
                    other => csv.push(other),
                }
            }
            (None, _) => csv.push(byte),
        }
    }
    if open.is_some() { line.to_vec() } else { csv }
}
