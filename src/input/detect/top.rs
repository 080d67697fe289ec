//! Tells titles, comments and the header from the first row of data, by comparing each line with
//! the rows below it.

use std::borrow::Cow;

use super::frame::spread;
use crate::input::decode::is_comment;
use crate::input::spelling::is_punctuation;
use crate::input::{Header, MAX_COLUMNS, Records};

/// How many rows stand for the data.
const BODY_ROWS: usize = 40;

pub struct Top {
    pub header: Header,
    pub header_row: Option<usize>,
    pub first_data_row: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Blank,
    Number,
    Symbol,
    /// A board or a list of moves, by its looks.
    Pattern,
    Word,
}

struct Value<'a> {
    text: Cow<'a, [u8]>,
    kind: Kind,
}

type Line<'a> = Vec<Value<'a>>;

fn line(rows: &Records, row: usize) -> Line<'_> {
    let fields = rows.all_fields(row).take(MAX_COLUMNS + 1);
    fields.map(|field| field.value()).map(|text| Value { kind: kind_of(&text), text }).collect()
}

fn kind_of(value: &[u8]) -> Kind {
    let text = value.trim_ascii();
    let is_figure = |byte: &u8| byte.is_ascii_digit() || is_punctuation(*byte) || b".-_+*#".contains(byte);
    let cell_like = text.iter().filter(|byte| is_figure(byte) || b"xXoObBeE".contains(byte)).count();
    let is_number = || str::from_utf8(text).is_ok_and(|text| text.parse::<f64>().is_ok());
    match text {
        [] => Kind::Blank,
        _ if text.len() < 9 && text.iter().any(u8::is_ascii_digit) && is_number() => Kind::Number,
        [first, ..] if text.len() == first.leading_ones().max(1) as usize => Kind::Symbol,
        [b'\'' | b'"', _, b'\'' | b'"'] => Kind::Symbol,
        _ if text.iter().all(|byte| is_figure(byte) || b"xXoO".contains(byte)) && !is_numbered_name(text) => {
            Kind::Pattern
        }
        _ if text.len() >= 6 && cell_like * 3 >= text.len() * 2 => Kind::Pattern,
        _ => Kind::Word,
    }
}

/// `x0`, `o_1` or `4_x`, as the columns of cells are often named.
fn is_numbered_name(text: &[u8]) -> bool {
    text.len() < 6 && text.iter().any(u8::is_ascii_digit) && text.iter().any(u8::is_ascii_alphabetic)
}

fn filled(line: &Line) -> usize {
    line.iter().filter(|value| value.kind != Kind::Blank).count()
}

fn has_values(line: &Line) -> bool {
    line.iter().any(|value| !matches!(value.kind, Kind::Blank | Kind::Word))
}

/// The commonest of some numbers; of equals, the first.
fn commonest(numbers: impl Iterator<Item = usize>) -> Option<usize> {
    let numbers: Vec<usize> = numbers.collect();
    numbers
        .iter()
        .copied()
        .rev()
        .max_by_key(|&number| numbers.iter().filter(|&&other| other == number).count())
}

impl Top {
    /// `rows` are split but not yet squared up. `has_header` is what the user said.
    pub fn find(rows: &Records, delimiter: u8, has_header: Option<bool>) -> Option<Top> {
        let sample_from = |start: usize| -> Vec<(usize, Line)> {
            let lines = spread(start..rows.len(), BODY_ROWS).map(|row| (row, line(rows, row)));
            lines.filter(|(row, line)| filled(line) > 0 && !is_comment(rows, *row, 1)).collect()
        };
        // A long preamble must not pass for the body, so that starts where values do.
        let first_values =
            (0..rows.len()).find(|&row| !is_comment(rows, row, 1) && has_values(&line(rows, row)));
        let mut body = sample_from(first_values.unwrap_or(0));
        let width = commonest(body.iter().rev().map(|(_, line)| line.len()))?;
        body.retain(|(_, line)| line.len() == width);

        let is_data =
            |row: usize| !is_comment(rows, row, width) && is_data(row, &line(rows, row), &body, width);
        let mut first_data_row = (0..rows.len()).find(|&row| is_data(row)).unwrap_or(rows.len());
        let data = sample_from(first_data_row);
        let data_width = commonest(data.iter().map(|(_, line)| line.len())).unwrap_or(width);

        let is_plausible = |&row: &usize| could_be_header(&line(rows, row), &data, delimiter);
        let mut above = (0..first_data_row).rev().filter(is_plausible);
        let mut header_row = above.clone().find(|&row| !is_comment(rows, row, data_width));
        // NumPy writes its header as a comment.
        header_row = header_row.or_else(|| above.next().filter(|_| data_width > 1));
        match has_header {
            Some(false) => first_data_row = header_row.take().unwrap_or(first_data_row),
            Some(true) if header_row.is_none() && first_data_row < rows.len() => {
                header_row = Some(first_data_row);
                first_data_row += 1;
            }
            _ => {}
        }
        // Blank rows just above may be empty boards. If they are not, they are skipped as they come.
        let is_blank = |row: usize| filled(&line(rows, row)) == 0;
        let blank_rows = (0..first_data_row).rev().take_while(|&row| is_blank(row)).count();
        if blank_rows == first_data_row || header_row == Some(first_data_row - blank_rows - 1) {
            first_data_row -= blank_rows;
        }

        let header = match header_row {
            Some(row) => {
                let names = line(rows, row);
                let unnamed_first = lacks_row_name(&names, &data, delimiter).then(Vec::new);
                Header::given(unnamed_first.into_iter().chain(names.into_iter().map(|name| name.text.into())))
            }
            None if first_data_row == rows.len() => return None,
            None => Header::numbered(ragged_width(rows, first_data_row, &data).unwrap_or(data_width)),
        };
        Some(Top { header, header_row, first_data_row })
    }
}

/// Whether a line is like the rows of `body` below it. Each of its values votes.
fn is_data(row: usize, line: &Line, body: &[(usize, Line)], width: usize) -> bool {
    let is_copy =
        |other: &Line| other.iter().map(|value| &value.text).eq(line.iter().map(|value| &value.text));
    let below: Vec<&Line> =
        body.iter().filter(|(at, other)| *at > row && !is_copy(other)).map(|(_, other)| other).collect();
    if below.is_empty() {
        return has_values(line) && line.len() * 2 >= width;
    }
    let (mut like, mut unlike, mut telling, mut recurring) = (0, 0, 0, 0);
    for (column, value) in line.iter().enumerate().take(width).filter(|(_, value)| value.kind != Kind::Blank)
    {
        let same = |other: &Value| other.text.trim_ascii().eq_ignore_ascii_case(value.text.trim_ascii());
        let mut others = below.iter().map(|other| &other[column]).filter(|other| other.kind != Kind::Blank);
        let recurs = others.clone().any(same);
        let occurs = || below.iter().any(|other| other.iter().any(same));
        let is_like = match value.kind {
            _ if recurs => true,
            Kind::Word if others.clone().all(|other| other.kind == Kind::Word) => continue,
            Kind::Word => false,
            Kind::Symbol => b"xXoO._-".contains(&value.text.trim_ascii()[0]) || occurs(),
            Kind::Number => {
                others.all(|other| other.kind != Kind::Word && other.kind != Kind::Pattern) || occurs()
            }
            _ => others.any(|other| other.kind != Kind::Word),
        };
        *if is_like { &mut like } else { &mut unlike } += 1;
        recurring += usize::from(recurs);
        telling += usize::from(is_like && (value.kind == Kind::Pattern || (line.len() == width && occurs())));
    }
    // pandas names columns 0, 1, 2 and so on. A row of empty cells that show their numbers is alike.
    let counting = counting_run(line);
    let shows_numbers = recurring * 2 > counting
        && below.iter().any(|other| other.iter().any(|value| value.kind == Kind::Symbol));
    if (counting >= 9 && !shows_numbers) || (counting == filled(line) && unlike > 0) {
        return false;
    }
    like >= unlike.max(1) && (like > 1 || telling > 0 || filled(line) == width)
}

/// The length of the longest run 0, 1, 2… or 1, 2, 3… in a line.
fn counting_run(line: &Line) -> usize {
    let numbers =
        line.iter().map(|value| str::from_utf8(value.text.trim_ascii()).ok()?.parse::<usize>().ok());
    let runs = numbers.scan((None, 0), |(last, run): &mut (Option<usize>, usize), number| {
        let goes_on = *run > 0 && number.is_some() && number == last.map(|last| last.wrapping_add(1));
        (*last, *run) = (number, if goes_on { *run + 1 } else { usize::from(matches!(number, Some(0 | 1))) });
        Some(*run)
    });
    runs.max().unwrap_or(0)
}

/// A title, even one padded with delimiters, names too few of the columns.
fn could_be_header(line: &Line, data: &[(usize, Line)], delimiter: u8) -> bool {
    let used =
        |row: &Line| row.iter().rposition(|value| value.kind != Kind::Blank).map_or(0, |last| last + 1);
    let covered = data.iter().filter(|(_, row)| used(row) <= line.len()).count();
    let widest = data.iter().map(|(_, row)| row.len()).max().unwrap_or(line.len());
    let is_prose = delimiter == b' ' && line.len() > widest;
    let names_enough = filled(line) * 2
        > commonest(data.iter().map(|(_, row)| used(row))).unwrap_or(0).min(line.len())
        || (filled(line) > 0 && line[0].kind == Kind::Blank);
    names_enough && !is_prose && (covered * 4 >= data.len() || lacks_row_name(line, data, delimiter))
}

/// R writes a name before each row, but none for that column.
fn lacks_row_name(header: &Line, data: &[(usize, Line)], delimiter: u8) -> bool {
    let is_named = |at: usize| {
        data[at].1.len() == header.len() + 1
            && data[..at].iter().all(|(_, row)| row[0].text != data[at].1[0].text)
    };
    matches!(delimiter, b' ' | b'\t') && data.len() >= 3 && (0..data.len()).all(is_named)
}

/// Lists of moves with neither header nor padding are as wide as the longest game.
fn ragged_width(rows: &Records, first_row: usize, data: &[(usize, Line)]) -> Option<usize> {
    let values = || data.iter().flat_map(|(_, line)| line);
    let is_ragged = data.iter().any(|(_, line)| line.len() != data[0].1.len());
    let has_repeats =
        |line: &Line| (1..line.len()).any(|at| line[..at].iter().any(|other| other.text == line[at].text));
    let are_moves = is_ragged
        && values().all(|value| value.kind == Kind::Number)
        && data.iter().filter(|(_, line)| line.len() > 64 || has_repeats(line)).count() * 4 <= data.len();
    are_moves.then(|| (first_row..rows.len()).map(|row| rows.all_fields(row).count()).max())?
}
