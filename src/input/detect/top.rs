//! Tells titles, comments and the header from the first row of data.

use super::frame::spread;
use super::names::Name;
use super::shape::{Kind, Line, Value};
use crate::input::decode::is_comment;
use crate::input::{Header, Records};

/// How many rows stand for the data.
const BODY_ROWS: usize = 40;
/// How far above the data a header is looked for.
const HEADER_ROWS: usize = 20;

pub struct Top {
    pub header: Header,
    pub header_row: Option<usize>,
    pub first_data_row: usize,
}

/// The commonest of some numbers; of equals, the greatest.
fn commonest(numbers: impl Iterator<Item = usize> + Clone) -> Option<usize> {
    numbers.clone().max_by_key(|&number| (numbers.clone().filter(|&other| other == number).count(), number))
}

impl Top {
    /// `rows` are split but not yet squared up. `has_header` is what the user said, and the data
    /// starts no later than `known_data`.
    pub fn find(
        rows: &Records,
        delimiter: u8,
        has_header: Option<bool>,
        known_data: Option<usize>,
    ) -> Option<Top> {
        let line = |row| Line::new(rows, row);
        let sample_from = |start: usize| -> Vec<Line> {
            let lines = spread(start..rows.len(), BODY_ROWS).map(line);
            lines.filter(|line| line.filled() > 0 && !is_comment(rows, line.row, 1)).collect()
        };
        // A long preamble must not pass for the body, so that starts where values do.
        let first_values = (0..rows.len()).find(|&row| !is_comment(rows, row, 1) && line(row).has_values());
        let mut body = sample_from(first_values.unwrap_or(0));
        let width = commonest(body.iter().map(Line::len))?;
        let are_moves = are_ragged_moves(&body);
        body.retain(|line| line.len() == width);

        let has_board = |line: &Line| {
            line.values.iter().any(|value| {
                value.kind == Kind::Pattern && value.text.iter().any(|byte| b"xXoO".contains(byte))
            })
        };
        let is_data = |line: Line| {
            line.is_data(&body, width)
                || (are_moves && line.is_all_numbers())
                || (line.len() != width && has_board(&line))
        };
        let first_like_data = (0..rows.len())
            .find(|&row| !is_comment(rows, row, width) && is_data(line(row)))
            .unwrap_or(rows.len());
        let first_like_data = first_like_data.min(known_data.unwrap_or(usize::MAX));
        let data = sample_from(first_like_data);
        let data_width = commonest(data.iter().map(Line::len)).unwrap_or(width);

        let above = (first_like_data.saturating_sub(HEADER_ROWS)..first_like_data)
            .map(|row| line(row).uncommented(delimiter));
        // NumPy writes its header as a comment.
        let above = above.filter(|line| {
            !is_comment(rows, line.row, data_width) || (line.filled() == data_width && data_width > 1)
        });
        let likeliest =
            above.filter(|line| could_be_header(line, &data, delimiter)).rev().max_by_key(header_likeness);
        let (header_row, mut first_data_row) = match (likeliest.map(|line| line.row), has_header) {
            (Some(row), Some(false)) => (None, row),
            (Some(row), _) => (Some(row), row + 1),
            (None, Some(true)) if first_like_data < rows.len() => {
                (Some(first_like_data), first_like_data + 1)
            }
            (None, _) => (None, first_like_data),
        };
        // Blank rows may be empty boards, unless they are the gap under a title.
        if (0..first_data_row).all(|row| line(row).filled() == 0) {
            first_data_row = 0;
        }

        let header = match header_row.map(|row| line(row).uncommented(delimiter)) {
            Some(names) => {
                let unnamed_first = lacks_row_name(&names, &data, delimiter).then(Vec::new);
                Header::given(
                    unnamed_first.into_iter().chain(names.values.into_iter().map(|name| name.text.into())),
                )
            }
            None if first_data_row == rows.len() => return None,
            // As wide as the longest game.
            None if are_moves => {
                Header::numbered((first_data_row..rows.len()).map(|row| rows.all_fields(row).count()).max()?)
            }
            None => Header::numbered(data_width),
        };
        Some(Top { header, header_row, first_data_row })
    }
}

/// A title, even one padded with delimiters, names too few of the columns.
fn could_be_header(line: &Line, data: &[Line], delimiter: u8) -> bool {
    let share = |test: &dyn Fn(&Line) -> bool| {
        data.iter().filter(|row| test(row)).count() as f64 / data.len().max(1) as f64
    };
    let covers_data = data.is_empty()
        || share(&|row| row.used() <= line.len()) >= 0.9
        || share(&|row| row.len() <= line.len()) >= 0.25
        || lacks_row_name(line, data, delimiter)
        || (delimiter != b' ' && line.filled() > 1 && header_likeness(line).0);
    let is_prose = delimiter == b' ' && !data.is_empty() && data.iter().all(|row| row.len() < line.len());
    let names_enough = line.filled() * 2
        > commonest(data.iter().map(Line::used)).unwrap_or(0).min(line.len())
        || (line.filled() > 0 && line.values[0].kind == Kind::Blank);
    covers_data && names_enough && !is_prose
}

/// Ranks the lines that could be the header. The others are titles if above it, and rows if below.
fn header_likeness(line: &Line) -> (bool, usize) {
    let names_board =
        line.values.iter().take(64).any(|value| Name::new(&String::from_utf8_lossy(&value.text)).is_board());
    let is_name = |value: &&Value| value.kind == Kind::Word && !value.text.trim_ascii().contains(&b' ');
    (names_board, line.values.iter().filter(is_name).count())
}

/// R writes a name before each row, but none for that column.
fn lacks_row_name(header: &Line, data: &[Line], delimiter: u8) -> bool {
    let is_named = |at: usize| {
        data[at].len() == header.len() + 1
            && data[..at].iter().all(|row| row.values[0].text != data[at].values[0].text)
    };
    matches!(delimiter, b' ' | b'\t') && header.len() > 1 && data.len() >= 3 && (0..data.len()).all(is_named)
}

/// Whether the lines are lists of moves with no padding.
fn are_ragged_moves(lines: &[Line]) -> bool {
    let has_repeats = |Line { values, .. }: &Line| {
        (1..values.len()).any(|at| values[..at].iter().any(|other| other.text == values[at].text))
    };
    lines.iter().any(|line| line.len() != lines[0].len())
        && lines.iter().all(Line::is_all_numbers)
        && lines.iter().filter(|line| line.len() > 64 || has_repeats(line)).count() * 4 <= lines.len()
}
