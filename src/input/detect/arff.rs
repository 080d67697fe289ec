//! The preamble of Weka's and KEEL's files.

use crate::input::Header;

/// The attribute names, and the offset of the line after `@data`.
pub fn preamble(text: &[u8]) -> Option<(Header, usize)> {
    let (mut names, mut offset) = (Vec::new(), 0);
    for line in text.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')) {
        offset += line.len();
        let line = line.trim_ascii();
        let after = |keyword: &str| {
            let (start, rest) = line.split_at_checked(keyword.len())?;
            start.eq_ignore_ascii_case(keyword.as_bytes()).then(|| rest.trim_ascii())
        };
        if let Some(attribute) = after("@attribute") {
            let name = match attribute {
                [quote @ (b'\'' | b'"'), rest @ ..] => rest.split(|byte| byte == quote).next(),
                _ => attribute.split(|byte| byte.is_ascii_whitespace() || *byte == b'{').next(),
            };
            names.extend(name);
        } else if after("@data").is_some() && !names.is_empty() {
            let rest_of_crlf = usize::from(text[offset - 1..].starts_with(b"\r\n"));
            return Some((Header::given(names), offset + rest_of_crlf));
        } else if !matches!(line.first(), None | Some(b'%' | b'#' | b'@')) {
            return None;
        }
    }
    None
}
