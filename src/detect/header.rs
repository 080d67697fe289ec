//! Whether the first line is the header. It is tried as one, and is a row after all if it reads like one
//! under the layout that is found below it.

use std::collections::BTreeSet;

use super::candidate::Candidate;
use super::evidence::Fared;
use super::lines::{Line, Lines};
use super::paths::Settled;
use super::{Sample, evidence};
use crate::input::{
    Flags, Form, InputError, Layout, Move, MoveParser, Numbers, Question, Token, is_formula_error,
    lettered_columns,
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
    let is_tagged =
        |it: &Move| it.is_on_board() && (it.side().is_some() || notation.numbers == Numbers::ColumnsAfterC);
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
                && !is_formula_error(value)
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
) -> Result<Settled, InputError> {
    let trial = HeaderTrial { lines, may_be_named: has_header != Some(false), find: &find };
    match (has_header, lines.header_candidate(true)) {
        (Some(false), _) | (_, None) => trial.headerless(usize::MAX),
        (Some(true), Some(line)) => trial.stated(&line),
        (None, Some(line)) => trial.unstated(&line),
    }
}

struct HeaderTrial<'a> {
    lines: &'a Lines<'a>,
    /// Whether a comment above the rows may name the columns.
    may_be_named: bool,
    find: &'a dyn Fn(&Sample) -> Result<Vec<Candidate>, InputError>,
}

impl HeaderTrial<'_> {
    /// There is a header. It is `line`, unless tables are joined and the boards start above that.
    fn stated(&self, line: &Line) -> Result<Settled, InputError> {
        let table = self.under(line).map_err(|error| self.blame(error, line));
        let Some(earlier) = self.earlier_than(line) else { return table };
        match table {
            Ok((_, found)) if self.first_row(&found[0], line.index + 1, Reads::Wholly).is_some() => {
                self.stated(&earlier)
            }
            Err(error @ (InputError::NoBoardIn { .. } | InputError::NoColumn { .. })) => {
                self.stated(&earlier).map_err(|_| error)
            }
            table => table,
        }
    }

    /// `line` is the header if there is one.
    fn unstated(&self, line: &Line) -> Result<Settled, InputError> {
        if self.lines.is_like_rows(line) {
            let table = line.has_distinct_numbers().then(|| self.under(line).ok()).flatten();
            let numbered = table.filter(|(_, found)| numbers_cells(line, &found[0]));
            return numbered.map_or_else(|| self.headerless(line.index), Ok);
        }
        if self.may_be_game(line) {
            return Err(ask("the first line may number the columns, or be a game".into(), "it is a game"));
        }
        match self.under(line) {
            Ok(table) => self.confirm(line, table),
            Err(error) => self.retry_as_row(line, error),
        }
    }

    /// Keeps the `table` under `line`, unless its layout shows that the rows start earlier.
    fn confirm(&self, line: &Line, table: Settled) -> Result<Settled, InputError> {
        let (found, is_named) = (&table.1[0], self.lines.names_board(line));
        // A word such as `square` makes no header of a line that holds a board, if another stands above it.
        if reads(line, found) == Reads::Wholly
            && let Some(earlier) = self.earlier_than(line)
        {
            return self.unstated(&earlier);
        }
        let above = self.first_row(found, line.index, if is_named { Reads::Wholly } else { Reads::Nearly });
        if let Some(row) = above.or(self.is_row(line, found).then_some(line.index)) {
            return self.headerless(row);
        }
        // Taken for the header, each repeat of the line would be skipped.
        if !is_named && self.lines.width == 1 && self.lines.is_repeated(line) {
            let first = crate::text::excerpt(&line.values[0]);
            let doubt = format!("the first line, `{first}`, comes again further down");
            return Err(ask(doubt, "it is a row without a board"));
        }
        Ok(table)
    }

    /// Nothing under `line` can be read, as `error` says. The line itself may hold the only board.
    fn retry_as_row(&self, line: &Line, error: InputError) -> Result<Settled, InputError> {
        match self.headerless(line.index) {
            Ok(table) if self.is_row(line, &table.1[0]) => Ok(table),
            // A lone line is no header unless it has names.
            Err(as_row) if matches!(error, InputError::Empty) && !self.lines.names_board(line) => Err(as_row),
            _ => Err(self.blame(error, line)),
        }
    }

    fn under(&self, header: &Line) -> Result<Settled, InputError> {
        self.read(self.lines.under(header)?)
    }

    /// The table whose rows start no later than line `latest`.
    fn headerless(&self, latest: usize) -> Result<Settled, InputError> {
        let from = |latest| self.read(self.lines.without_header(latest, self.may_be_named)?);
        let (sample, found) = from(latest)?;
        // What looked like a title or a comment may hold a board.
        let skipped = latest.min((sample.notes + sample.empty_lines) as usize + 1);
        match self.first_row(&found[0], skipped, Reads::Nearly) {
            Some(row) if sample.notes > 0 || sample.header.is_given => from(row),
            _ => Ok((sample, found)),
        }
    }

    fn read(&self, sample: Sample) -> Result<Settled, InputError> {
        (self.find)(&sample).map(|found| (sample, found))
    }

    /// The line that would be the header if names counted for nothing, if it is above `line`.
    fn earlier_than(&self, line: &Line) -> Option<Line> {
        self.lines.header_candidate(false).filter(|earlier| earlier.index < line.index)
    }

    /// The first line before `end` that reads at `least` so well.
    fn first_row(&self, found: &Candidate, end: usize, least: Reads) -> Option<usize> {
        let mut above = self.lines.iter().take(end).filter(|line| !line.is_blank());
        above.find(|line| reads(line, found) >= least).map(|line| line.index)
    }

    fn is_row(&self, line: &Line, found: &Candidate) -> bool {
        match reads(line, found) {
            _ if numbers_cells(line, found) => false,
            Reads::Wholly => true,
            Reads::Nearly => !self.lines.names_board(line),
            Reads::Hardly => !self.lines.names_board(line) && !has_names(line, &found.layout),
        }
    }

    /// Whether `line` counts the columns, and is also a sound list of moves.
    fn may_be_game(&self, line: &Line) -> bool {
        let is_first_game =
            |found: &Candidate| found.layout.base().is_some() && found.fit.0[0] == Fared::Sound;
        line.is_counting() && self.headerless(line.index).is_ok_and(|(_, it)| it.iter().any(is_first_game))
    }

    /// No board is read from a row with surplus fields, so a short header hides them all.
    fn blame(&self, error: InputError, header: &Line) -> InputError {
        let (fields, names) = (self.lines.width, header.values.len());
        let lacks_board = matches!(error, InputError::NoBoard | InputError::NoBoardIn { .. });
        let is_short = lacks_board && fields > names && self.lines.has_surplus(names);
        if is_short { InputError::ShortHeader { fields, names } } else { error }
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
