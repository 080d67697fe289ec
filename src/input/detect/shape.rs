//! What a line looks like, before it is known how to read it.

use std::borrow::Cow;

use crate::input::{MAX_COLUMNS, Records, Token};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Blank,
    Number,
    Symbol,
    /// A board or a list of moves, by its looks.
    Pattern,
    Word,
}

pub struct Value<'a> {
    pub text: Cow<'a, [u8]>,
    pub kind: Kind,
}

/// The fields of one row.
pub struct Line<'a> {
    pub row: usize,
    pub values: Vec<Value<'a>>,
}

fn kind_of(value: &[u8]) -> Kind {
    let text = String::from_utf8_lossy(&value[..value.len().min(256)]);
    let text = text.trim();
    let length = text.chars().count();
    let letters = || text.chars().filter(|c| c.is_alphabetic()).map(|c| c.to_ascii_lowercase());
    let has_digit = text.contains(|c: char| c.is_ascii_digit());
    // `x0` or `o_1_2` is rather the name of a column.
    let is_numbered_name = length < 8 && has_digit && letters().next().is_some();
    match length {
        0 => Kind::Blank,
        ..9 if has_digit && text.parse::<f64>().is_ok() => Kind::Number,
        1 => Kind::Symbol,
        3 if text.starts_with(['\'', '"']) => Kind::Symbol,
        _ if letters().all(|c| "xo".contains(c)) && !is_numbered_name => Kind::Pattern,
        _ if length >= 8 && letters().filter(|&c| !"xobe".contains(c)).count() * 4 <= length => Kind::Pattern,
        _ => Kind::Word,
    }
}

impl Value<'_> {
    fn is_same(&self, other: &Value) -> bool {
        self.text.trim_ascii().eq_ignore_ascii_case(other.text.trim_ascii())
    }
}

impl<'a> Line<'a> {
    pub fn new(rows: &'a Records, row: usize) -> Line<'a> {
        let texts = rows.all_fields(row).take(MAX_COLUMNS + 1).map(|field| field.value());
        Line { row, values: texts.map(|text| Value { kind: kind_of(&text), text }).collect() }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// The number of fields that are not blank.
    pub fn filled(&self) -> usize {
        self.values.iter().filter(|value| value.kind != Kind::Blank).count()
    }

    /// The number of fields up to the last that is not blank.
    pub fn used(&self) -> usize {
        self.values.iter().rposition(|value| value.kind != Kind::Blank).map_or(0, |last| last + 1)
    }

    fn has(&self, kind: Kind) -> bool {
        self.values.iter().any(|value| value.kind == kind)
    }

    /// Without the `#` that NumPy puts before a header.
    pub fn uncommented(mut self, delimiter: u8) -> Line<'a> {
        match self.values.first_mut() {
            Some(first) if delimiter == b' ' && *first.text == *b"#" => _ = self.values.remove(0),
            Some(first) if first.text.starts_with(b"# ") => first.text = first.text[2..].to_vec().into(),
            _ => {}
        }
        self
    }

    pub fn is_all_numbers(&self) -> bool {
        self.values.iter().all(|value| value.kind == Kind::Number)
    }

    /// Whether it has anything but words.
    pub fn has_values(&self) -> bool {
        self.has(Kind::Number) || self.has(Kind::Symbol) || self.has(Kind::Pattern)
    }

    /// Whether it is like the lines of `body` below it, which have `width` fields. Each value votes.
    pub fn is_data(&self, body: &[Line], width: usize) -> bool {
        // No header gives all columns one name.
        if self.len() == width
            && self.filled() > 2
            && self.values.iter().all(|value| value.is_same(&self.values[0]))
        {
            return true;
        }
        let is_copy = |other: &Line| {
            other.values.iter().map(|value| &value.text).eq(self.values.iter().map(|value| &value.text))
        };
        let below: Vec<&Line> = body.iter().filter(|other| other.row > self.row && !is_copy(other)).collect();
        if below.is_empty() {
            return self.has_values() && self.len() * 2 >= width;
        }
        let (mut like, mut unlike, mut recurring, mut is_telling) = (0, 0, 0, false);
        for (column, value) in
            self.values.iter().enumerate().take(width).filter(|(_, value)| value.kind != Kind::Blank)
        {
            let others =
                below.iter().map(|other| &other.values[column]).filter(|other| other.kind != Kind::Blank);
            let all_are = |test: &dyn Fn(&Value) -> bool| others.clone().all(test);
            let recurs = others.clone().any(|other| other.is_same(value));
            let occurs = || below.iter().flat_map(|line| &line.values).any(|other| other.is_same(value));
            let is_like = match value.kind {
                _ if recurs => true,
                // A board in letters of its own.
                Kind::Word
                    if value.text.len() >= 9
                        && all_are(&|other| other.text.len() == value.text.len())
                        && value
                            .text
                            .iter()
                            .all(|byte| others.clone().any(|other| other.text.contains(byte))) =>
                {
                    true
                }
                Kind::Word if all_are(&|other| other.kind == Kind::Word) => continue,
                Kind::Word => false,
                Kind::Symbol => b"xXoO._-".contains(&value.text.trim_ascii()[0]) || occurs(),
                Kind::Pattern
                    if value.text.iter().any(u8::is_ascii_digit)
                        && value.text.iter().any(u8::is_ascii_alphabetic) =>
                {
                    !all_are(&|other| matches!(other.kind, Kind::Symbol | Kind::Number))
                }
                _ => true,
            };
            *if is_like { &mut like } else { &mut unlike } += 1;
            recurring += usize::from(recurs);
            is_telling |= is_like && (value.kind == Kind::Pattern || (self.len() == width && occurs()));
        }

        // pandas names columns 0, 1, 2 and so on. Empty cells that show their numbers look alike, and so do moves.
        let counting = self.counting_run();
        let shows_numbers = recurring * 2 > counting && below.iter().any(|other| other.has(Kind::Symbol));
        let is_board = |value: &Value| {
            value.kind == Kind::Pattern && (width > 1 || value.text.iter().any(u8::is_ascii_alphabetic))
        };
        let is_over_boards = || below.iter().all(|other| other.values.iter().any(is_board));
        if (counting >= 9 && !shows_numbers)
            || (counting == self.filled()
                && self.used() == width
                && self.starts_at_zero()
                && is_over_boards())
        {
            return false;
        }
        // A lone number at the start of a line may be a title.
        let is_whole = self.len() == width && (self.used() > 1 || width == 1);
        like >= unlike.max(1) && (like > 1 || is_telling || is_whole)
    }

    fn starts_at_zero(&self) -> bool {
        self.values.iter().any(|value| value.text.trim_ascii() == b"0")
    }

    /// The length of its longest run 0, 1, 2… or 1, 2, 3….
    fn counting_run(&self) -> usize {
        let (mut longest, mut run, mut next) = (0, 0, None);
        for number in self.values.iter().map(|value| Token::new(&value.text).whole_number()) {
            run = if number.is_some() && number == next {
                run + 1
            } else {
                usize::from(matches!(number, Some(0 | 1)))
            };
            next = number.filter(|_| run > 0).and_then(|number| number.checked_add(1));
            longest = longest.max(run);
        }
        longest
    }
}
