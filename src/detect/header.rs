//! Whether the first line is the header. It is tried as one, and is a row after all if it reads like one
//! under the layout that is found below it.

use std::collections::BTreeSet;

use super::candidate::Candidate;
use super::evidence::Fared;
use super::lines::{Line, Lines};
use super::{Sample, evidence};
use crate::input::{
    Flags, Form, InputError, Layout, Listed, MoveParser, Numbers, Question, Token, lettered_columns,
};

/// What failed replies leave where a board should be.
const FAILURES: [&str; 9] =
    ["no", "timeout", "error", "invalid", "failed", "failure", "unknown", "missing", "refused"];

/// How much of a line reads as the cells or moves of a layout.
#[derive(PartialEq, PartialOrd)]
enum Reads {
    Hardly,
    Nearly,
    Wholly,
}

/// Whether `line` lists columns that each come with their side or a `C`, and so look like names.
fn has_tagged_moves(line: &Line, Candidate { layout, game, .. }: &Candidate) -> bool {
    let Form::History { notation, base } = layout.form else { return false };
    let (mut parser, mut moves) = (MoveParser::new(*game, notation, base), Vec::new());
    let is_tagged = |it: &Listed| {
        it.cell < Listed::OFF_BOARD && (it.side.is_some() || notation.numbers == Numbers::ColumnsAfterC)
    };
    let mut values = layout.columns.iter().filter_map(|&column| line.values.get(column)).peekable();
    game.has_gravity()
        && values.peek().is_some()
        && values.all(|value| {
            parser.parse(value, &mut moves).is_some() && !moves.is_empty() && moves.iter().all(is_tagged)
        })
}

fn reads(line: &Line, found: &Candidate) -> Reads {
    if has_tagged_moves(line, found) {
        return Reads::Wholly;
    }
    let (layout, size) = (&found.layout, found.size());
    let mut values = layout.columns.iter().filter_map(|&column| line.values.get(column));
    if matches!(layout.form, Form::History { notation, .. } if notation.numbers == Numbers::Letters) {
        let is_list = values.all(|value| lettered_columns(value, size).is_some());
        return if is_list { Reads::Nearly } else { Reads::Hardly };
    }
    let mut tokens = Vec::new();
    for value in values {
        match &layout.form {
            Form::Text(spelling, _) => spelling.for_each_cell(value, |cell| tokens.push(Token::new(cell))),
            Form::History { .. } if layout.columns.len() == 1 => {
                tokens.extend(value.chunks(1).filter(|byte| byte[0].is_ascii_alphanumeric()).map(Token::new));
            }
            _ => tokens.push(Token::new(value)),
        }
    }
    let is_known = |token: &&Token| match layout.marks() {
        Some(marks) => marks.symbol(token).fits != 0,
        None if layout.form == Form::OneHot => token.flag().is_some(),
        None => token.is_number() && !(line.is_counting() && layout.columns.len() > 1),
    };
    // A title is padded with blank fields, so those don't speak for a board.
    let filled = tokens.iter().filter(|token| !token.is_blank());
    let is_whole = tokens.len() >= size.cells() && tokens.iter().all(|token| is_known(&token));
    match filled.clone().filter(is_known).count() {
        1.. if is_whole => Reads::Wholly,
        known if known > 1 && 2 * known >= filled.count() => Reads::Nearly,
        _ => Reads::Hardly,
    }
}

/// Whether what stands above the board's columns could name them.
fn has_names(line: &Line, layout: &Layout) -> bool {
    let is_name = |value: &Vec<u8>| {
        let word = Token::new(value);
        let is_number =
            line.is_counting() && word.is_number() && (layout.base().is_none() || layout.columns.len() > 1);
        let is_sentence = word.as_str().split_whitespace().count() > 3;
        is_number
            || (word.as_str().contains(char::is_alphabetic)
                && !is_sentence
                && !FAILURES.contains(&word.as_str().split([' ', ':']).next().unwrap_or_default()))
    };
    let names = layout.columns.iter().filter(|&&column| line.values.get(column).is_some_and(is_name));
    evidence::most(names.count(), layout.columns.len().min(line.values.len()))
}

/// Whether `line` has a different number above each cell, as a keypad does, and so can't be a board.
fn numbers_cells(line: &Line, found: &Candidate) -> bool {
    let number = |&column: &usize| Token::new(line.values.get(column)?).whole_number();
    matches!(found.layout.form, Form::Cells(_) | Form::OneHot)
        && found.layout.marks().is_none_or(|marks| marks.numbered.is_none())
        && BTreeSet::from_iter(found.layout.columns.iter().filter_map(number)).len()
            == found.layout.columns.len()
}

/// The table in `lines`, and the readings that `find` leaves standing in it.
pub fn settle(
    lines: &Lines,
    has_header: Option<bool>,
    find: impl Fn(&Sample) -> Result<Vec<Candidate>, InputError>,
) -> Result<(Sample, Vec<Candidate>), InputError> {
    below(lines, lines.header_candidate(true), has_header, &find)
}

/// The same, with one line as the candidate for the header.
fn below(
    lines: &Lines,
    candidate: Option<Line>,
    has_header: Option<bool>,
    find: &dyn Fn(&Sample) -> Result<Vec<Candidate>, InputError>,
) -> Result<(Sample, Vec<Candidate>), InputError> {
    let earlier_than =
        |line: &Line| lines.header_candidate(false).filter(|earlier| earlier.index < line.index);
    let attempt = |sample: Result<Sample, InputError>| sample.and_then(|sample| Ok((find(&sample)?, sample)));
    let first_row = |found: &[Candidate], end: usize, least: Reads| {
        let mut above = lines.iter().take(end).filter(|line| !line.is_blank());
        above.find(|line| reads(line, &found[0]) >= least).map(|line| line.index)
    };
    let headerless = |latest: usize| {
        let may_be_named = has_header != Some(false);
        let (found, sample) = attempt(lines.without_header(latest, may_be_named))?;
        // What looked like a title or a comment may hold a board.
        let skipped =
            lines.iter().take(latest).take((sample.notes + sample.empty_lines) as usize + 1).count();
        match first_row(&found, skipped, Reads::Nearly).filter(|_| sample.notes > 0 || sample.header.is_given)
        {
            Some(row) => attempt(lines.without_header(row, may_be_named)),
            None => Ok((found, sample)),
        }
    };

    let is_game = |line: &Line| {
        let is_first_game =
            |found: &Candidate| found.layout.base().is_some() && found.fit.0[0] == Fared::Sound;
        line.is_counting() && headerless(line.index).is_ok_and(|(found, _)| found.iter().any(is_first_game))
    };
    let (found, sample) = match candidate.filter(|_| has_header != Some(false)) {
        None => headerless(usize::MAX)?,
        Some(line) if has_header == Some(true) => {
            let under = attempt(lines.under(&line)).map_err(|error| blame(error, lines, &line));
            // Tables may be joined, so the header is an earlier line if the boards start above this one.
            match (under, earlier_than(&line)) {
                (Ok((found, _)), Some(earlier))
                    if first_row(&found, line.index + 1, Reads::Wholly).is_some() =>
                {
                    return below(lines, Some(earlier), has_header, find);
                }
                (Err(error @ InputError::NoBoardIn { .. }), Some(earlier)) => {
                    return below(lines, Some(earlier), has_header, find).map_err(|_| error);
                }
                (under, _) => under?,
            }
        }
        Some(line) if lines.is_like_rows(&line) => {
            let numbered = line.has_distinct_numbers().then(|| attempt(lines.under(&line)).ok()).flatten();
            match numbered.filter(|(found, _)| numbers_cells(&line, &found[0])) {
                Some(numbered) => numbered,
                None => headerless(line.index)?,
            }
        }
        Some(line) if is_game(&line) => {
            return Err(ask("the first line may number the columns, or be a game".into(), "it is a game"));
        }
        Some(line) => {
            let is_named = lines.names_board(&line);
            let is_row = |found: &[Candidate]| match reads(&line, &found[0]) {
                _ if numbers_cells(&line, &found[0]) => false,
                Reads::Wholly => true,
                Reads::Nearly => !is_named,
                Reads::Hardly => !is_named && !has_names(&line, &found[0].layout),
            };
            match attempt(lines.under(&line)) {
                Ok((found, sample)) => {
                    let above =
                        first_row(&found, line.index, if is_named { Reads::Wholly } else { Reads::Nearly });
                    // A word such as `square` makes no header of a line that holds a board, if another stands above it.
                    if reads(&line, &found[0]) == Reads::Wholly
                        && let Some(earlier) = earlier_than(&line)
                    {
                        return below(lines, Some(earlier), has_header, find);
                    }
                    match above.or(is_row(&found).then_some(line.index)) {
                        Some(row) => headerless(row)?,
                        None if !is_named && lines.width == 1 && lines.is_repeated(&line) => {
                            // Taken for the header, each repeat of the line would be skipped.
                            let first = crate::text::excerpt(&line.values[0]);
                            let doubt = format!("the first line, `{first}`, comes again further down");
                            return Err(ask(doubt, "it is a row without a board"));
                        }
                        None => (found, sample),
                    }
                }
                Err(error) => match headerless(line.index) {
                    Ok((found, sample)) if is_row(&found) => (found, sample),
                    // A lone line is no header unless it has names.
                    Err(error_as_row) if !is_named && matches!(error, InputError::Empty) => {
                        return Err(error_as_row);
                    }
                    _ => return Err(blame(error, lines, &line)),
                },
            }
        }
    };
    Ok((sample, found))
}

/// No board is read from a row with surplus fields, so a short header hides them all.
fn blame(error: InputError, lines: &Lines, header: &Line) -> InputError {
    let (fields, names) = (lines.width, header.values.len());
    match error {
        InputError::NoBoard | InputError::NoBoardIn { .. } if fields > names && lines.has_surplus(names) => {
            InputError::ShortHeader { fields, names }
        }
        error => error,
    }
}

/// Asks whether the first line is the header.
fn ask(doubt: String, as_row: &str) -> InputError {
    let offers = [(true, "it is the header"), (false, as_row)];
    Question::new(
        doubt,
        offers.map(|(is_on, meaning)| (Flags::default().switch("header", is_on), meaning.into())),
    )
    .into()
}
