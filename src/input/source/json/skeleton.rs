//! The quick way to read a JSON record: most differ from the one before only in their values.

use std::ops::Range;

use super::walk::plain_end;

/// How deep in lists and objects a value may go before it is left to `serde_json`.
const DEPTH: usize = 8;

/// A valid record without its values: `{"id":`, `,"board":` and `}` for `{"id":7,"board":"x........"}`.
#[derive(Default)]
pub struct Skeleton<'a> {
    gaps: Vec<&'a [u8]>,
    end: &'a [u8],
}

impl<'a> Skeleton<'a> {
    /// `record` and `values` are places in `text`.
    pub fn learn(&mut self, text: &'a [u8], record: Range<usize>, values: &[Range<usize>]) {
        self.forget();
        let mut from = record.start;
        for value in values {
            self.gaps.push(&text[from..value.start]);
            from = value.end;
        }
        self.end = &text[from..record.end];
    }

    pub fn forget(&mut self) {
        self.gaps.clear();
        self.end = &[];
    }

    /// If the record at `at` has this skeleton and only simple values, puts their places in `values`
    /// and returns where it ends. It is then valid JSON.
    #[inline]
    pub fn fit(&self, text: &[u8], mut at: usize, values: &mut [Range<usize>]) -> Option<usize> {
        for (gap, value) in self.gaps.iter().zip(values) {
            let start = skip(text, at, gap)?;
            at = simple_value(text, start, DEPTH)?;
            *value = start..at;
        }
        if self.end.is_empty() { None } else { skip(text, at, self.end) }
    }
}

#[inline]
fn skip(text: &[u8], at: usize, expected: &[u8]) -> Option<usize> {
    let found = text.get(at..at + expected.len())?;
    // Keys are short, and two overlapping words compare faster than a call does.
    let is_same = match expected.len() {
        4..=8 => {
            found.first_chunk::<4>() == expected.first_chunk()
                && found.last_chunk::<4>() == expected.last_chunk()
        }
        9..=16 => {
            found.first_chunk::<8>() == expected.first_chunk()
                && found.last_chunk::<8>() == expected.last_chunk()
        }
        _ => found == expected,
    };
    is_same.then_some(at + expected.len())
}

/// The end of the value at `at`, if it is a number without an exponent, a literal, a string, or lists
/// and objects of those on one line, down to `depth` levels.
#[inline]
fn simple_value(text: &[u8], at: usize, depth: usize) -> Option<usize> {
    let run =
        |from: usize, test: fn(&u8) -> bool| from + text[from..].iter().take_while(|byte| test(byte)).count();
    let first = at + usize::from(*text.get(at)? == b'-');
    match (*text.get(first)?, first == at) {
        (digit @ b'0'..=b'9', _) => {
            let end = run(first + 1, u8::is_ascii_digit);
            if digit == b'0' && end > first + 1 {
                return None;
            }
            match text[end..] {
                [b'.', b'0'..=b'9', ..] => Some(run(end + 1, u8::is_ascii_digit)),
                _ => Some(end),
            }
        }
        (b'"', true) => simple_string(text, at + 1),
        (b'[', true) if depth > 0 => simple_container(text, at + 1, b']', depth - 1),
        (b'{', true) if depth > 0 => simple_container(text, at + 1, b'}', depth - 1),
        _ => [&b"null"[..], b"true", b"false"].into_iter().find_map(|literal| skip(text, at, literal)),
    }
}

/// The offset past the end of a string, if it is valid. `at` is just after its opening quote.
#[inline]
fn simple_string(text: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at = plain_end(text, at);
        at += match &text[at..] {
            [b'"', ..] => return Some(at + 1),
            [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
            [b'\\', b'u', rest @ ..] if rest.get(..4)?.iter().all(u8::is_ascii_hexdigit) => 6,
            rest @ [0x80..=0xff, ..] => {
                str::from_utf8(&rest[..rest.iter().position(u8::is_ascii)?]).ok()?.len()
            }
            _ => return None,
        };
    }
}

/// The offset past the end of a list or object, if it is valid and simply spaced. `at` is just after its
/// opening bracket.
fn simple_container(text: &[u8], mut at: usize, closer: u8, depth: usize) -> Option<usize> {
    let after = |sign: u8, at: usize| {
        (*text.get(at)? == sign)
            .then(|| at + 1 + usize::from(sign != b'"' && text.get(at + 1) == Some(&b' ')))
    };
    if text.get(at) == Some(&closer) {
        return Some(at + 1);
    }
    loop {
        if closer == b'}' {
            at = after(b':', simple_string(text, after(b'"', at)?)?)?;
        }
        at = simple_value(text, at, depth)?;
        if text.get(at) == Some(&closer) {
            return Some(at + 1);
        }
        at = after(b',', at)?;
    }
}

#[cfg(test)]
mod tests {
    use super::simple_value;

    #[test]
    fn a_simple_value_is_one_that_serde_json_accepts() {
        let pieces = [
            "-", "0", "1", "25", ".", "e", "\"", "a", "\\", "\t", "é", "[", "]", ",", " ", "null", "true",
            "\"x\"", "{", "}", ":", "{\"k\":", "n", "u00e9",
        ];
        let (mut random, mut accepted) = (fastrand::Rng::with_seed(0), 0);
        for _ in 0..200_000 {
            let text: String = (0..random.usize(1..8)).map(|_| random.choice(pieces).unwrap()).collect();
            if let Some(end) = simple_value(text.as_bytes(), 0, 2) {
                assert!(serde_json::from_str::<serde::de::IgnoredAny>(&text[..end]).is_ok(), "{text}");
                accepted += 1;
            }
        }
        assert!(accepted > 10_000);
    }
}
