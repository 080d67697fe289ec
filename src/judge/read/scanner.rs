use std::ops::Range;

use super::source::Source;
use crate::game::{Board, Player};
use crate::judge::case::Case;
use crate::judge::error::{Fault, FaultKind, Place};
use crate::judge::format::{Format, Line};
use crate::text::{counted, excerpt};

/// What separates without being seen, and what a fault calls it.
const BLANKS: [(&str, &str); 6] = [
    (" ", "a stray space"),
    ("\t", "a tab"),
    ("\u{a0}", "a no-break space"),
    ("\u{feff}", "a byte order mark (BOM)"),
    ("\x0c", "a form feed"),
    ("\x1a", "a DOS end-of-file mark"),
];

/// The most faults that are kept for one file.
pub(in crate::judge) const MAX_FAULTS: usize = 100_000;

/// How much a reader objects to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::judge) enum Mode {
    /// Only what can't be read. The first such fault ends the file.
    Forgiving,
    /// Every departure from the format. Reading goes on after a fault.
    Strict,
}

/// Empty lines that were skipped.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    first_line: u64,
    lines: u64,
}

/// Reads a character at a time, and notes what is amiss.
pub(super) struct Scanner<'a> {
    pub source: Source<'a>,
    pub faults: Vec<Fault>,
    /// The case being read, from 1.
    pub case: Option<u64>,
    /// How the last line ended.
    pub line_end: &'static str,
    format: &'a Format,
    mode: Mode,
    has_blamed_line_ends: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(source: Source<'a>, format: &'a Format, mode: Mode) -> Scanner<'a> {
        Scanner {
            source,
            faults: Vec::new(),
            case: None,
            line_end: "\n",
            format,
            mode,
            has_blamed_line_ends: false,
        }
    }

    /// Whether a fault has ended the reading.
    pub fn is_stopped(&self) -> bool {
        self.mode == Mode::Forgiving && !self.faults.is_empty()
    }

    /// Notes something that keeps the text from being read.
    pub fn fault(&mut self, place: Place, cause: String) {
        if !self.is_stopped() {
            let fault = Fault::new(self.source.name(), place, FaultKind::Format, cause);
            self.faults.push(Fault { case: self.case, ..fault });
        }
    }

    /// Notes something that only a strict reader minds.
    pub fn object(&mut self, place: Place, kind: FaultKind, cause: impl ToString) {
        if self.mode == Mode::Strict && self.faults.len() < MAX_FAULTS {
            self.faults.push(Fault::new(self.source.name(), place, kind, cause.to_string()));
        }
    }

    fn blemish(&mut self, place: Place, cause: impl ToString) {
        self.object(place, FaultKind::Format, cause);
    }

    /// The text from here to the end of the line, quoted for a message.
    pub fn quote_line(&mut self) -> String {
        format!("\"{}\"", excerpt(self.source.peek_line()))
    }

    pub fn is_at_word(&mut self, word: &str) -> bool {
        self.source.peek(1).first() == word.as_bytes().first() && self.peek_word() == word.as_bytes()
    }

    /// The bytes before the next blank or line end.
    pub fn peek_word(&mut self) -> &[u8] {
        let word = self.source.peek_word();
        &word[..(0..word.len()).find(|&i| blank_at(&word[i..]).is_some()).unwrap_or(word.len())]
    }

    /// Whether the next character could be the first of a case.
    pub fn is_at_case(&mut self) -> bool {
        match &self.format.lines[0] {
            Line::Word(word) => self.is_at_word(word),
            Line::Cells(_) | Line::Mover => self.peek_mark().is_some(),
        }
    }

    /// Moves to the next text, or to the end of the file.
    pub fn skip_gap(&mut self) -> Gap {
        let first_line = self.source.place().line;
        loop {
            self.skip_blanks(false);
            if !self.take_line_end() {
                return Gap { first_line, lines: self.source.place().line - first_line };
            }
        }
    }

    pub fn expect_empty_lines(&mut self, gap: Gap, wanted: u64) {
        let place = Place { line: gap.first_line + wanted.min(gap.lines), column: 1 };
        match gap.lines.checked_sub(wanted) {
            None => self.blemish(place, "an empty line must come before this case"),
            Some(0) => {}
            Some(1) => self.blemish(place, "a stray empty line"),
            Some(stray) => self.blemish(place, format_args!("{stray} stray empty lines")),
        }
    }

    /// Moves past the end of a line that should hold no more than `what`. If it does hold more, a
    /// forgiving scanner stays on it.
    pub fn end_line(&mut self, what: &str) {
        self.skip_blanks(false);
        let place = self.source.place();
        if self.source.is_at_end() {
            self.blemish(place, "the last line has no line end");
        } else if !self.take_line_end() && self.mode == Mode::Strict {
            let found = self.quote_line();
            self.abandon_line(place, format!("{found} follows {what} on its line"));
        }
    }

    /// Notes a fault, and moves to the next line.
    pub fn abandon_line(&mut self, place: Place, cause: String) {
        self.fault(place, cause);
        if self.mode == Mode::Strict {
            self.source.skip_line();
            self.take_line_end();
        }
    }

    /// Reads the case that starts here, and tells where its board starts. `Err` if the file ends in it.
    pub fn read_case(&mut self) -> Result<(Option<Case>, Place), CutShort> {
        let (mut case, mut is_whole, mut board_place) = (Case::default(), true, self.source.place());
        for line in &self.format.lines {
            let gap = self.skip_gap();
            if self.is_stopped() {
                return Ok((None, board_place));
            }
            if self.source.is_at_end() {
                return Err(CutShort);
            }
            self.expect_empty_lines(gap, 0);
            if matches!(line, Line::Cells(Range { start: 0, .. })) {
                board_place = self.source.place();
            }
            is_whole &= match line {
                Line::Word(word) => self.read_word(word),
                Line::Cells(cells) => self.read_cells(cells.clone(), &mut case.board)?,
                Line::Mover => self.read_mover(&mut case.mover),
            };
        }
        Ok((is_whole.then_some(case), board_place))
    }

    /// Reads a line that holds only `word`.
    pub fn read_word(&mut self, word: &str) -> bool {
        let is_there = self.is_at_word(word);
        if is_there {
            self.source.advance(word.len());
            self.end_line(word);
        } else {
            let (place, cause) =
                (self.source.place(), format!("expected \"{word}\", found {}", self.quote_line()));
            // A mark more likely means that the line is missing than that it is misspelled.
            if self.peek_mark().is_some() {
                self.fault(place, cause)
            } else {
                self.abandon_line(place, cause)
            }
        }
        is_there
    }

    fn read_mover(&mut self, mover: &mut Option<Player>) -> bool {
        *mover = self.peek_mark().flatten().filter(|_| self.peek_word().len() == 1);
        if mover.is_some() {
            self.source.advance(1);
            self.end_line("the side to move");
        } else {
            let ([x, o, _], found) = (self.format.marks.map(char::from), self.quote_line());
            self.abandon_line(
                self.source.place(),
                format!("expected the side to move, {x} or {o}, found {found}"),
            );
        }
        mover.is_some()
    }

    fn read_cells(&mut self, cells: Range<usize>, board: &mut Board) -> Result<bool, CutShort> {
        let wrong_length = |found: usize| {
            format!("{} where the format has {} to a line", counted(found as u64, "cell"), cells.len())
        };
        let (mut cell, mut first_on_line) = (cells.start, cells.start);
        while cell < cells.end {
            if cell > cells.start && (self.format.spaced || self.peek_mark().is_none()) {
                self.skip_blanks(self.format.spaced);
            }
            let place = self.source.place();
            if let Some(mark) = self.peek_mark() {
                *board = board.with(cell, mark);
                self.source.advance(1);
                cell += 1;
            } else if self.is_at_ellipsis() && cell + 3 <= cells.end {
                self.blemish(
                    place,
                    "an ellipsis (…) stands for three empty cells, as in copies from the web",
                );
                self.source.advance('…'.len_utf8());
                cell += 3;
            } else if self.source.is_at_end() {
                return Err(CutShort);
            } else if !self.source.is_at_line_end() {
                let ([x, o, empty], found) = (self.format.marks.map(char::from), self.name_character());
                self.abandon_line(place, format!("{found} is not one of the marks {x} {o} {empty}"));
                return Ok(false);
            } else if self.mode == Mode::Forgiving && self.format.spaced && cell == first_on_line + 1 {
                // Cells that are tokens may each have a line.
                self.skip_gap();
                first_on_line = cell;
            } else {
                self.abandon_line(place, wrong_length(cell - cells.start));
                return Ok(false);
            }
        }
        // Whole rows that run together can be told apart, but a part of one is a mistake.
        let attached = if self.peek_mark().is_some() { self.peek_word().len() } else { 0 };
        if attached > 0 && (self.mode == Mode::Strict || attached % cells.len() != 0) {
            self.abandon_line(self.source.place(), wrong_length(cells.len() + attached));
            return Ok(false);
        }
        self.end_line("the cells");
        Ok(true)
    }

    #[inline]
    fn peek_mark(&mut self) -> Option<Option<Player>> {
        self.source.peek(1).first().and_then(|&byte| self.format.mark(byte))
    }

    fn is_at_ellipsis(&mut self) -> bool {
        self.format.symbol(None) == b'.' && self.source.peek(3).starts_with("…".as_bytes())
    }

    fn name_character(&mut self) -> String {
        let ahead = self.source.peek_line();
        match ahead.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next()) {
            Some(symbol) if symbol.is_ascii() => format!("{symbol:?}"),
            Some(symbol) => format!("{symbol:?} (U+{:04X})", u32::from(symbol)),
            None => format!("the byte {:#04x}", ahead[0]),
        }
    }

    /// Moves over blanks, of which the format has one space or none.
    fn skip_blanks(&mut self, wants_space: bool) {
        if wants_space && self.source.peek(2).starts_with(b" ") {
            let place = self.source.place();
            self.source.advance(1);
            if self.source.is_at_line_end() {
                self.blemish(place, BLANKS[0].1);
            }
        } else if wants_space && self.peek_mark().is_some() {
            self.blemish(self.source.place(), "a space must come between cells");
        }
        if let Some((_, name)) = blank_at(self.source.peek(3)) {
            self.blemish(self.source.place(), name);
        }
        while let Some((blank, _)) = blank_at(self.source.peek(3)) {
            self.source.advance(blank.len());
        }
    }

    fn take_line_end(&mut self) -> bool {
        let place = self.source.place();
        let Some(line_end) = self.source.take_line_end() else { return false };
        if line_end != "\n" && !std::mem::replace(&mut self.has_blamed_line_ends, true) {
            let name = if line_end == "\r" { "CR" } else { "CRLF" };
            self.blemish(
                place,
                format_args!("{name} line ends, the first of them here; lines must end in LF"),
            );
        }
        self.line_end = line_end;
        true
    }
}

/// The file ended inside a case.
pub(super) struct CutShort;

#[inline]
fn blank_at(text: &[u8]) -> Option<(&'static str, &'static str)> {
    let may_be_blank = text.first().is_some_and(|&byte| !byte.is_ascii_graphic() && byte != b'\n');
    may_be_blank.then(|| BLANKS.into_iter().find(|(blank, _)| text.starts_with(blank.as_bytes())))?
}
