//! Decides whether the first line is a header. The layout is found on the lines below it, and if the first
//! line reads as a row under that layout, it is one.

use std::collections::BTreeSet;

use super::lines::{Line, Lines};
use super::search::Search;
use crate::detect::evidence::{RowFit, most};
use crate::detect::reading::Reading;
use crate::detect::sample::Sample;
use crate::input::{Flags, Form, Header, InputError, Question, Records, Syntax, Token, is_formula_error};

/// Words that a program which failed to answer leaves in place of a board. They are not column names.
const FAILURES: [&str; 9] =
    ["no", "timeout", "error", "invalid", "failed", "failure", "unknown", "missing", "refused"];

/// How much of a line reads as the cells or moves of a layout.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Reads {
    Hardly,
    Nearly,
    Wholly,
}

/// The table in `lines`, and the layouts that fit it.
pub fn table(search: &Search, lines: &Lines) -> Result<Vec<Reading>, InputError> {
    let stated = search.given.read.header;
    let without_header = |latest| search.layouts(lines.without_header(latest, stated != Some(false))?);
    // A line above the rows that looked like a title or a comment may hold a board.
    let all_rows = |latest: usize| {
        let table = without_header(latest)?;
        let sample = &table[0].sample;
        let skipped = latest.min((sample.notes + sample.empty_lines) as usize + 1);
        match first_row(lines, &table[0], skipped, Reads::Nearly) {
            Some(row) if sample.notes > 0 || sample.header.is_given => without_header(row),
            _ => Ok(table),
        }
    };
    let line = match lines.header_candidate() {
        Some(line) if stated != Some(false) => line,
        _ => return all_rows(usize::MAX),
    };
    let below = || search.layouts(lines.under(&line)?).map_err(|error| lines.blame(error, &line));
    if stated == Some(true) {
        return below();
    }

    if lines.is_like_rows(&line) {
        let numbered = line.has_distinct_numbers().then(below).and_then(Result::ok);
        return numbered
            .filter(|table| numbers_cells(&line, &table[0]))
            .map_or_else(|| all_rows(line.index), Ok);
    }
    let is_game = |it: &Reading| it.layout.base().is_some() && it.fit.0[0] == RowFit::Sound;
    if line.is_counting() && all_rows(line.index).is_ok_and(|found| found.iter().any(is_game)) {
        return Err(ask("the first line may number the columns, or be a game".into(), "it is a game"));
    }
    let is_named = lines.names_board(&line);
    let table = match below() {
        Ok(table) => table,
        // The line itself may hold the only board.
        Err(error) => {
            return match all_rows(line.index) {
                Ok(table) if is_row(lines, &line, &table[0]) => Ok(table),
                Err(as_row) if matches!(error, InputError::Empty) && !is_named => Err(as_row),
                _ => Err(error),
            };
        }
    };
    let above = first_row(lines, &table[0], line.index, if is_named { Reads::Wholly } else { Reads::Nearly });
    if let Some(row) = above.or(is_row(lines, &line, &table[0]).then_some(line.index)) {
        return all_rows(row);
    }
    // With only one column, a phrase may be the column's name or a row without a board, and nothing tells.
    let is_phrase = line.values[0].trim_ascii().split(|&byte| byte == b' ').count() > 3;
    if !is_named && lines.width == 1 && (is_phrase || lines.is_repeated(&line)) {
        let seen = format!("the first line, `{}`, may be no name", crate::text::excerpt(&line.values[0]));
        return Err(ask(seen, "it is a row without a board"));
    }
    Ok(table)
}

/// The values of `line` in the columns of the board.
fn values<'a>(line: &'a Line, reading: &'a Reading) -> impl Iterator<Item = &'a Vec<u8>> {
    let header = &reading.sample.header;
    reading.layout.columns.iter().filter_map(|&column| line.values.get(header.stored_column(column)))
}

fn reads(line: &Line, reading: &Reading) -> Reads {
    let layout = &reading.layout;
    let mut tokens = Vec::new();
    for value in values(line, reading) {
        match &layout.form {
            Form::Text(spelling, _) => spelling.for_each_cell(value, |cell| tokens.push(Token::new(cell))),
            Form::History { .. } if layout.columns.len() == 1 => {
                tokens.extend(value.chunks(1).filter(|byte| byte[0].is_ascii_alphanumeric()).map(Token::new));
            }
            _ => tokens.push(Token::new(value)),
        }
    }
    // A title is padded with blank fields, so those don't speak for a board.
    tokens.retain(|token| !token.is_blank());
    if tokens.is_empty() || (line.is_counting() && layout.marks().is_none() && layout.columns.len() > 1) {
        return Reads::Hardly;
    }
    let width = reading.sample.header.len();
    let mut rows = Records::with_width(width);
    rows.push_row((0..width).map(|column| line.values.get(column)));
    let alone = Sample::of_rows(Syntax::Table, Header::numbered(width), rows);
    if layout.form != Form::Moves && reading.on(alone).fit.readable() == 1 {
        return Reads::Wholly;
    }
    let is_known = |token: &&Token| match layout.marks() {
        Some(marks) => marks.symbol(token).fits != 0,
        None if layout.form == Form::OneHot => token.flag().is_some(),
        None => token.is_number(),
    };
    let known = tokens.iter().filter(is_known).count();
    if known > 1 && 2 * known >= tokens.len() { Reads::Nearly } else { Reads::Hardly }
}

/// The first line before `end` that reads as a board at least as well as `least`.
fn first_row(lines: &Lines, reading: &Reading, end: usize, least: Reads) -> Option<usize> {
    lines.iter().take(end).find(|line| reads(line, reading) >= least).map(|line| line.index)
}

fn is_row(lines: &Lines, line: &Line, reading: &Reading) -> bool {
    let is_name = |value: &&Vec<u8>| {
        let word = Token::new(value);
        let is_failure = FAILURES.contains(&word.as_str().split([' ', ':']).next().unwrap_or_default());
        let is_word = word.as_str().contains(char::is_alphabetic) && !is_formula_error(value) && !is_failure;
        is_word || (line.is_counting() && word.is_number())
    };
    let has_names = most(values(line, reading).filter(is_name).count(), values(line, reading).count());
    match reads(line, reading) {
        _ if numbers_cells(line, reading) => false,
        // `c1,c2,c3` may be read as moves, but is a game only if the rows below are written so too.
        Reads::Wholly if reading.layout.base().is_some() && lines.names_board(line) => {
            lines.starts_like_rows(line)
        }
        Reads::Wholly => true,
        Reads::Nearly => !lines.names_board(line),
        Reads::Hardly => !lines.names_board(line) && !has_names,
    }
}

/// Whether `line` has a different number above each cell, as a keypad does, and so can't be a board.
fn numbers_cells(line: &Line, Reading { layout, .. }: &Reading) -> bool {
    let number = |&column: &usize| Token::new(line.values.get(column)?).whole_number();
    matches!(layout.form, Form::Cells(_) | Form::OneHot)
        && layout.marks().is_none_or(|marks| marks.numbered.is_none())
        && BTreeSet::from_iter(layout.columns.iter().filter_map(number)).len() == layout.columns.len()
}

/// Asks whether the first line is the header.
fn ask(seen: String, as_row: &str) -> InputError {
    let offer = |(is_on, meaning): (bool, &str)| (Flags::default().switch("header", is_on), meaning.into());
    Question::new(seen, [(true, "it is the header"), (false, as_row)].map(offer)).into()
}
