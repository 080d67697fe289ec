//! The ways in which one field lists several cells.

use std::borrow::Cow;

use super::{BoardCode, Marks, Planes};
use crate::game::Size;
use crate::input::Token;

/// How the cells in a field are told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// Each character but punctuation: `xo./.x./..o`, `[1, 0, 2]`.
    Characters,
    /// Each character but punctuation, where a space is a cell too: `xo  x   o`.
    CharactersAndSpaces,
    /// Each character but punctuation, where a minus belongs to the digit after it: `1-10`.
    SignedDigits,
    /// Each word or number between punctuation or spaces: `[1.0, -1.0, None]`.
    Words,
    /// Whatever stands between commas, bars or line ends, even nothing: `x,,o`, `X | | O`.
    Slots,
    /// Whatever is in quotes: `['x' ' ' 'o']`.
    Quoted,
    /// The digits of a number that stands for a board of this size.
    Number(BoardCode, Size),
    /// A list of flags, where a cell is the number of the plane that has it.
    Flags(Planes),
    /// For each column of a grid that is so high, a list of its marks from the bottom: `[[1, 2], [], [1]]`.
    Stacks(usize),
}

/// What may stand between cells, and never is one.
pub(crate) fn is_punctuation(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n' | b',' | b';' | b':' | b'|' | b'/' | b'\\')
        || byte == crate::input::records::BUILT_SEPARATOR
        || matches!(byte, b'[' | b']' | b'(' | b')' | b'{' | b'}' | b'\'' | b'"')
}

impl Spelling {
    pub const ALL: [Spelling; 6] = [
        Spelling::Characters,
        Spelling::Words,
        Spelling::Slots,
        Spelling::Quoted,
        Spelling::CharactersAndSpaces,
        Spelling::SignedDigits,
    ];

    /// Calls `visit` with the text of each cell in `value`.
    #[inline]
    pub fn for_each_cell(self, value: &[u8], mut visit: impl FnMut(&[u8])) {
        let text = if self.is_coded() { value.into() } else { plain_grid(value) };
        match self {
            Spelling::Number(code, size) => {
                code.cells(size, value).unwrap_or_default().chunks(1).for_each(visit)
            }
            Spelling::Flags(planes) => flags_in(value)
                .and_then(|flags| planes.cells(flags))
                .unwrap_or_default()
                .chunks(1)
                .for_each(visit),
            Spelling::Stacks(height) => for_each_stacked(value, height, &mut visit),
            Spelling::Words => {
                text.split(|&byte| is_punctuation(byte)).filter(|word| !word.is_empty()).for_each(visit)
            }
            Spelling::Quoted => {
                let parts = text.split(|byte| b"'\"".contains(byte));
                // Python writes bytes as `b'x'`. Anything else between the quotes makes it no list of cells.
                if parts.clone().step_by(2).flatten().all(|&byte| is_punctuation(byte) || byte == b'b') {
                    parts.skip(1).step_by(2).for_each(visit);
                }
            }
            Spelling::Slots => {
                for slot in text.split(|byte| b",;|/\n".contains(byte)) {
                    let is_content = |&byte: &u8| !is_punctuation(byte);
                    let start = slot.iter().position(is_content).unwrap_or(0);
                    visit(&slot[start..slot.iter().rposition(is_content).map_or(0, |at| at + 1)]);
                }
            }
            Spelling::Characters | Spelling::CharactersAndSpaces | Spelling::SignedDigits => {
                let mut rest = &text[..];
                while let Some(&first) = rest.first() {
                    let signed = self == Spelling::SignedDigits && first == b'-';
                    let len = if signed { 2 } else { first.leading_ones().max(1) as usize };
                    let cell;
                    (cell, rest) = rest.split_at(len.min(rest.len()));
                    let is_invisible = cell == "\u{feff}".as_bytes() || cell == "\u{fe0f}".as_bytes();
                    let is_space_cell = first == b' ' && self == Spelling::CharactersAndSpaces;
                    if is_space_cell || !(is_punctuation(first) || is_invisible) {
                        visit(cell);
                    }
                }
            }
        }
    }

    /// Whether its cells are worked out, and don't stand in the field.
    pub fn is_coded(self) -> bool {
        matches!(self, Spelling::Number(..) | Spelling::Flags(_) | Spelling::Stacks(_))
    }

    /// Of some spellings that split the sample `alike`, one that can read every board with these marks.
    pub fn best_for(marks: &Marks, alike: impl Iterator<Item = Spelling>) -> Spelling {
        let is_signed =
            [&marks.x, &marks.o].into_iter().chain(&marks.empty).any(|mark| mark.as_str() == "-1");
        let misreads = |spelling: &Spelling| match spelling {
            Spelling::Characters => is_signed || marks.blank_is_empty(),
            Spelling::CharactersAndSpaces => is_signed,
            Spelling::Words | Spelling::SignedDigits => marks.blank_is_empty(),
            _ => false,
        };
        alike.min_by_key(misreads).unwrap_or(Spelling::Characters)
    }

    /// How many cells `value` lists.
    pub fn count(self, value: &[u8]) -> usize {
        let mut cells = 0;
        self.for_each_cell(value, |_| cells += 1);
        cells
    }

    /// How many rows a board is written in, if slashes, line ends or inner lists part them evenly; else 1.
    pub fn rows(self, value: &[u8]) -> usize {
        let lengths = self.row_lengths(value);
        if lengths.iter().all(|&length| length == lengths[0]) { lengths.len().max(1) } else { 1 }
    }

    /// Whether a board of `size` is written in rows, and has the right number of cells although its rows differ in length.
    #[inline]
    pub fn is_ragged(self, value: &[u8], size: Size) -> bool {
        let row_ends = value.iter().filter(|byte| matches!(byte, b'/' | b'\n' | b'\\' | b']')).count();
        let lengths = if row_ends > 1 && !self.is_coded() { self.row_lengths(value) } else { return false };
        [size.rows(), size.columns()].contains(&lengths.len())
            && lengths.iter().sum::<usize>() == size.cells()
            && lengths.iter().any(|&length| length != lengths[0])
    }

    fn row_lengths(self, value: &[u8]) -> Vec<usize> {
        let text = plain_grid(value);
        let is_row = |row: &&[u8]| !row.is_empty() && (!text.contains(&b']') || row.contains(&b'['));
        let rows = text.split(|byte| b"/\n]".contains(byte)).filter(is_row);
        rows.map(|row| self.count(row.strip_prefix(b",").unwrap_or(row))).collect()
    }
}

/// The flags in `0110`, `[0.0, 1.0]` or `[[True, False]]`, unless it holds anything else.
pub(crate) fn flags_in(value: &[u8]) -> Option<Vec<bool>> {
    [Spelling::Characters, Spelling::Words].into_iter().find_map(|spelling| {
        let mut flags = Some(Vec::new());
        spelling.for_each_cell(value, |cell| {
            let Some(list) = &mut flags else { return };
            match if let [digit @ (b'0' | b'1')] = cell {
                Some(*digit == b'1')
            } else {
                Token::new(cell).flag()
            } {
                Some(flag) => list.push(flag),
                None => flags = None,
            }
        });
        flags
    })
}

/// What the innermost lists of `value` hold.
pub(crate) fn inner_lists(value: &[u8]) -> impl Iterator<Item = &[u8]> {
    let closed = value.split_inclusive(|&byte| byte == b']').filter_map(|part| part.strip_suffix(b"]"));
    closed.filter_map(|part| Some(&part[memchr::memrchr(b'[', part)? + 1..]))
}

/// The marks of each stack, and then a blank for each cell above them.
#[cold]
fn for_each_stacked(value: &[u8], height: usize, visit: &mut dyn FnMut(&[u8])) {
    for stack in inner_lists(value) {
        Spelling::Words.for_each_cell(stack, &mut *visit);
        (Spelling::Words.count(stack)..height).for_each(|_| visit(b""));
    }
}

/// The list in `array([…])` or `tensor([…], dtype=…)`, or else all of `value`.
fn unwrapped(value: &[u8]) -> &[u8] {
    let list = [&b"array("[..], b"np.array(", b"tensor("].iter().find_map(|call| value.strip_prefix(*call));
    list.and_then(|list| Some(&list[..memchr::memrchr(b']', list)?])).unwrap_or(value)
}

/// NumPy 2 prints each item of a list with its type, as in `[np.int64(1), np.int64(0)]`.
#[cold]
fn without_scalar_types(list: &[u8]) -> Vec<u8> {
    let parts = list.split_inclusive(|&byte| byte == b'(');
    let untyped = parts.flat_map(|part| &part[..memchr::memmem::rfind(part, b"np.").unwrap_or(part.len())]);
    untyped.copied().collect()
}

/// Whether a line only names the columns of a wide grid, as `1 2 3 4 5 6 7` and `a b c d e f g` do.
pub(crate) fn is_ruler(line: &[u8]) -> bool {
    let names = Vec::from_iter(line.iter().filter(|byte| byte.is_ascii_alphanumeric()));
    matches!(names[..], [b'0' | b'1' | b'a' | b'A', _, _, _, _, _, ..])
        && names.windows(2).all(|pair| *pair[0] + 1 == *pair[1])
}

/// A grid drawn over several lines, without its rules, its frame and the names of its columns. A written `\n` ends a line too.
#[inline]
fn plain_grid(value: &[u8]) -> Cow<'_, [u8]> {
    let value = unwrapped(value);
    if value.starts_with(b"[") && value.ends_with(b"]") && value.contains(&b'(') {
        return without_scalar_types(value).into();
    }
    if !value.iter().any(|byte| matches!(byte, b'\n' | b'\\')) {
        return value.into();
    }
    // Commas and brackets part a list, however it is indented.
    if value.starts_with(b"[") && value.contains(&b',') && !value.contains(&b'\\') {
        return value.iter().copied().filter(|byte| !b"\r\n".contains(byte)).collect();
    }
    let text = String::from_utf8_lossy(value).replace("\\r", "").replace("\\n", "\n");
    let has_bars = text.contains('|');
    let is_rule = |line: &&str| {
        let only_strokes = line.contains(['-', '=']) && line.chars().all(|c| "-+=| ".contains(c));
        let rule_between_bars = has_bars && (!line.contains('|') || line.contains("--"));
        only_strokes && (line.contains(['+', '=']) || rule_between_bars)
    };
    let mut lines: Vec<&str> = text.lines().filter(|line| !line.is_empty() && !is_rule(line)).collect();
    // Where empty cells show their numbers, such a line is the first row.
    if lines.iter().all(|line| is_ruler(line.as_bytes()) || !line.contains(|c| matches!(c, '3'..='9'))) {
        lines.retain(|line| !is_ruler(line.as_bytes()));
    }
    if lines.iter().all(|line| line.starts_with('|') && line.ends_with('|') && !line.contains("||")) {
        lines.iter_mut().for_each(|line| *line = line.trim_matches('|'));
    }
    // A nested list may have both a comma and a written `\n` between its rows.
    lines.join("\n").replace("],\n", "]\n").into_bytes().into()
}
