use std::ops::Range;

use super::cursor::TextCursor;
use super::line_ends::{LineEndCheck, LineEnds, NO_FINAL_LINE_END};
use crate::game::{Board, Player};
use crate::judge::error::{FaultKind, FileFault, Location};
use crate::judge::problem::{Case, CasePart, EmptyLine, InputFormat, MoveFormat, Problem, SizeLine};
use crate::text::{counted, excerpt};

/// The white space within a line, and what a fault calls each kind.
const BLANKS: [(&str, &str); 6] = [
    (" ", "a stray space"),
    ("\t", "a tab"),
    ("\u{a0}", "a no-break space"),
    ("\u{feff}", "a byte order mark (BOM)"),
    ("\x0c", "a form feed"),
    ("\x1a", "a DOS end-of-file mark"),
];

/// The most faults that are kept for one file.
pub(crate) const MAX_FAULTS: usize = 100_000;

/// How much a reader objects to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strictness {
    /// Only what can't be read. The first such fault ends the file.
    Forgiving,
    /// Every departure from the format. Reading goes on after a fault.
    Strict(LineEnds),
}

/// Which white space to skip, in a problem whose empty cells may be spaces.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Blanks {
    All,
    NoMarks,
}

/// Reads a character at a time, and notes every fault.
pub(super) struct Scanner<'a> {
    pub cursor: TextCursor<'a>,
    pub faults: Vec<FileFault>,
    /// The case being read, from 1.
    pub case: Option<u64>,
    /// How the last line ended.
    pub line_end: &'static str,
    problem: &'a Problem,
    format: &'a InputFormat,
    pub mode: Strictness,
    line_ends: LineEndCheck,
}

impl<'a> Scanner<'a> {
    pub fn new(cursor: TextCursor<'a>, problem: &'a Problem, mode: Strictness) -> Scanner<'a> {
        let line_ends = if let Strictness::Strict(wanted) = mode { wanted } else { LineEnds::Lf };
        Scanner {
            cursor,
            faults: Vec::new(),
            case: None,
            line_end: "\n",
            problem,
            format: &problem.format,
            mode,
            line_ends: LineEndCheck::new(line_ends),
        }
    }

    /// Whether a fault has ended the reading.
    pub fn is_stopped(&self) -> bool {
        self.mode == Strictness::Forgiving && !self.faults.is_empty()
    }

    /// Notes something that keeps the text from being read.
    pub fn fault(&mut self, location: Location, cause: String) {
        if !self.is_stopped() {
            let fault = FileFault::new(self.cursor.name(), location, FaultKind::Format, cause);
            self.faults.push(FileFault { case: self.case, ..fault });
        }
    }

    /// Notes something that is a fault only to a strict reader.
    pub fn strict_fault_of(&mut self, location: Location, kind: FaultKind, cause: impl ToString) {
        if self.mode != Strictness::Forgiving && self.faults.len() < MAX_FAULTS {
            self.faults.push(FileFault::new(self.cursor.name(), location, kind, cause.to_string()));
        }
    }

    fn strict_fault(&mut self, location: Location, cause: impl ToString) {
        self.strict_fault_of(location, FaultKind::Format, cause);
    }

    /// The text from here to the end of the line, quoted for a message.
    pub fn quote_line(&mut self) -> String {
        format!("\"{}\"", excerpt(self.cursor.peek_line()))
    }

    pub fn is_at_word(&mut self, word: &str) -> bool {
        self.cursor.peek(1).first() == word.as_bytes().first() && self.peek_word() == word.as_bytes()
    }

    /// The bytes before the next blank or line end.
    pub fn peek_word(&mut self) -> &[u8] {
        let word = self.cursor.peek_word();
        &word[..(0..word.len()).find(|&i| blank_at(&word[i..]).is_some()).unwrap_or(word.len())]
    }

    /// Whether a case could start here.
    pub fn is_at_case(&mut self) -> bool {
        match &self.format.parts[0] {
            CasePart::Word(word) => self.is_at_word(word),
            CasePart::Size(size_line) => size_line.read(self.cursor.peek_long_line()).is_some(),
            CasePart::Moves(moves) => moves.read(self.cursor.peek_long_line()).is_ok(),
            CasePart::Grid | CasePart::Mover => self.peek_mark().is_some(),
        }
    }

    /// Moves to the next text, or to the end of the file. Returns the numbers of the empty lines.
    pub fn skip_empty_lines(&mut self) -> Range<u64> {
        self.skip_lines_of(Blanks::All)
    }

    /// Moves to where `part` starts, or to the end of the file.
    pub fn skip_to(&mut self, part: &CasePart) -> Range<u64> {
        self.skip_lines_of(if matches!(part, CasePart::Grid) { Blanks::NoMarks } else { Blanks::All })
    }

    fn skip_lines_of(&mut self, blanks: Blanks) -> Range<u64> {
        let first_line = self.cursor.location().line;
        loop {
            self.skip_blanks(blanks);
            if !self.take_line_end() {
                return first_line..self.cursor.location().line;
            }
        }
    }

    pub fn expect_empty_lines(&mut self, empty_lines: Range<u64>, wanted: u64) {
        let location = Location { line: empty_lines.end.min(empty_lines.start + wanted), column: 1 };
        match (empty_lines.end - empty_lines.start).checked_sub(wanted) {
            None if self.format.empty_line == EmptyLine::After => {
                self.strict_fault(location, "an empty line must follow each case")
            }
            None => self.strict_fault(location, "an empty line must come before this case"),
            Some(0) => {}
            Some(1) => self.strict_fault(location, "a stray empty line"),
            Some(stray) => self.strict_fault(location, format_args!("{stray} stray empty lines")),
        }
    }

    /// Moves past the end of a line that should hold no more than `what`. If it does hold more, a
    /// forgiving scanner stays on it, unless it may have skipped cells that are spaces.
    pub fn end_line(&mut self, what: &str) {
        self.skip_blanks(Blanks::All);
        let location = self.cursor.location();
        if self.cursor.is_at_end() {
            self.strict_fault(location, NO_FINAL_LINE_END);
        } else if !self.take_line_end()
            && (self.mode != Strictness::Forgiving || self.format.has_space_mark())
        {
            let found = self.quote_line();
            self.abandon_line(location, format!("{found} follows {what} on its line"));
        }
    }

    /// Notes a fault, and moves to the next line.
    pub fn abandon_line(&mut self, location: Location, cause: String) {
        self.fault(location, cause);
        if self.mode != Strictness::Forgiving {
            self.cursor.skip_line();
            self.take_line_end();
        }
    }

    /// Reads the case that starts here, and tells where its board starts. `None` if it has a fault.
    pub fn read_case(&mut self) -> Result<(Option<Case>, Location), FatalFault> {
        let (mut case, mut is_whole, mut board_location) = (Case::default(), true, self.cursor.location());
        for part in &self.format.parts {
            if !self.start_line(part)? {
                return Ok((None, board_location));
            }
            if matches!(part, CasePart::Grid | CasePart::Moves(_)) {
                board_location = self.cursor.location();
            }
            match part {
                CasePart::Word(word) => is_whole &= self.read_word(word),
                CasePart::Size(size_line) => case.game = Some(self.read_game(size_line)?),
                CasePart::Moves(moves) => is_whole &= self.read_moves(moves, &mut case),
                CasePart::Mover => is_whole &= self.read_mover(&mut case.mover),
                CasePart::Grid => {
                    for cells in self.format.grid_lines(self.format.size_of(&case)) {
                        is_whole &= self.start_line(part)? && self.read_cells(cells, &mut case.board)?;
                    }
                }
            }
        }
        Ok((is_whole.then_some(case), board_location))
    }

    /// Moves to the next line of `part`, and tells whether reading goes on.
    fn start_line(&mut self, part: &CasePart) -> Result<bool, FatalFault> {
        let empty_lines = self.skip_to(part);
        if !self.is_stopped() && self.cursor.is_at_end() {
            return Err(self.unexpected_end());
        }
        self.expect_empty_lines(empty_lines, 0);
        Ok(!self.is_stopped())
    }

    fn unexpected_end(&self) -> FatalFault {
        FatalFault(self.cursor.location(), "the file ends inside this case".to_owned())
    }

    /// A fault here is fatal: without the size of the grid, the end of the case can't be found.
    fn read_game(&mut self, size_line: &SizeLine) -> Result<u16, FatalFault> {
        let Some(index) = size_line.read(self.cursor.peek_long_line()) else {
            let [smallest, largest] = size_line.limits().map(|game| size_line.write(game));
            let (template, found) = (size_line.template.text(), self.quote_line());
            let cause = format!("expected {template}, from \"{smallest}\" to \"{largest}\", found {found}");
            return Err(FatalFault(self.cursor.location(), cause));
        };
        self.take_line_spelled(|| size_line.write(&size_line.games[usize::from(index)]));
        Ok(index)
    }

    fn read_moves(&mut self, format: &MoveFormat, case: &mut Case) -> bool {
        match format.read(self.cursor.peek_long_line()) {
            Ok(moves) => {
                self.take_line_spelled(|| format.write(&moves));
                *case = self.problem.case_of(moves);
                true
            }
            Err((offset, cause)) => {
                self.cursor.advance(offset);
                self.abandon_line(self.cursor.location(), cause);
                false
            }
        }
    }

    /// Moves past a line that has been understood. A strict scanner wants it in its one `spelling`.
    fn take_line_spelled(&mut self, spelling: impl FnOnce() -> String) {
        let (location, line) = (self.cursor.location(), self.cursor.peek_long_line());
        let length = line.len();
        if self.mode != Strictness::Forgiving
            && let spelling = spelling()
            && spelling.as_bytes() != line
        {
            self.strict_fault(location, format_args!("this must be written \"{spelling}\""));
        }
        self.cursor.advance(length);
        self.end_line("the numbers");
    }

    /// Reads a line that holds only `word`.
    pub fn read_word(&mut self, word: &str) -> bool {
        let is_there = self.is_at_word(word);
        if is_there {
            self.cursor.advance(word.len());
            self.end_line(word);
        } else {
            let (location, cause) =
                (self.cursor.location(), format!("expected \"{word}\", found {}", self.quote_line()));
            // A mark more likely means that the line is missing than that it is misspelled.
            if self.peek_mark().is_some() {
                self.fault(location, cause)
            } else {
                self.abandon_line(location, cause)
            }
        }
        is_there
    }

    fn read_mover(&mut self, mover: &mut Option<Player>) -> bool {
        *mover = if self.peek_word().len() == 1 { self.peek_mark().flatten() } else { None };
        if mover.is_some() {
            self.cursor.advance(1);
            self.end_line("the side to move");
        } else {
            let ([x, o, _], found) = (self.format.marks.map(char::from), self.quote_line());
            self.abandon_line(
                self.cursor.location(),
                format!("expected the side to move, {x} or {o}, found {found}"),
            );
        }
        mover.is_some()
    }

    fn read_cells(&mut self, cells: Range<usize>, board: &mut Board) -> Result<bool, FatalFault> {
        let wrong_length = |found: usize| {
            format!("{} where the format has {} to a line", counted(found as u64, "cell"), cells.len())
        };
        let (mut cell, mut first_on_line) = (cells.start, cells.start);
        while cell < cells.end {
            if cell > cells.start && (self.format.spaced || self.peek_mark().is_none()) {
                self.skip_between_cells();
            }
            let location = self.cursor.location();
            if let Some(mark) = self.peek_mark() {
                *board = board.with(cell, mark);
                self.cursor.advance(1);
                cell += 1;
            } else if self.is_at_ellipsis() && cell + 3 <= cells.end {
                self.strict_fault(
                    location,
                    "an ellipsis (…) stands for three empty cells, as in copies from the web",
                );
                self.cursor.advance('…'.len_utf8());
                cell += 3;
            } else if self.cursor.is_at_end() {
                return Err(self.unexpected_end());
            } else if !self.cursor.is_at_line_end() {
                let name =
                    |mark| if mark == b' ' { "or a space".to_owned() } else { char::from(mark).to_string() };
                let ([x, o, empty], found) = (self.format.marks.map(name), self.name_character());
                self.abandon_line(location, format!("{found} is not one of the marks {x} {o} {empty}"));
                return Ok(false);
            } else if self.mode == Strictness::Forgiving && self.format.spaced && cell == first_on_line + 1 {
                // Where spaces part the cells, a forgiving reader also takes one cell to a line.
                self.skip_empty_lines();
                first_on_line = cell;
            } else {
                self.abandon_line(location, wrong_length(cell - cells.start));
                return Ok(false);
            }
        }
        // A forgiving reader takes `xo.ox.` as two rows of three, but `xo.o` is a fault.
        let attached = if self.peek_mark().is_some() { self.peek_word().len() } else { 0 };
        if attached > 0 && (self.mode != Strictness::Forgiving || attached % cells.len() != 0) {
            self.abandon_line(self.cursor.location(), wrong_length(cells.len() + attached));
            return Ok(false);
        }
        self.end_line("the cells");
        Ok(true)
    }

    #[inline]
    fn peek_mark(&mut self) -> Option<Option<Player>> {
        self.cursor.peek(1).first().and_then(|&byte| self.format.mark(byte))
    }

    fn is_at_ellipsis(&mut self) -> bool {
        self.format.symbol(None) == b'.' && self.cursor.peek(3).starts_with("…".as_bytes())
    }

    fn name_character(&mut self) -> String {
        let ahead = self.cursor.peek_line();
        match ahead.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next()) {
            Some(symbol) if symbol.is_ascii() => format!("{symbol:?}"),
            Some(symbol) => format!("{symbol:?} (U+{:04X})", u32::from(symbol)),
            None => format!("the byte {:#04x}", ahead[0]),
        }
    }

    /// Moves over the white space between two cells, where the format has one space or none.
    fn skip_between_cells(&mut self) {
        let location = self.cursor.location();
        if self.format.spaced && self.cursor.peek(2).starts_with(b" ") {
            self.cursor.advance(1);
            if self.cursor.is_at_line_end() {
                self.strict_fault(location, BLANKS[0].1);
            }
        } else if self.format.spaced && self.peek_mark().is_some() {
            self.strict_fault(location, "a space must come between cells");
        }
        self.skip_blanks(Blanks::NoMarks);
    }

    /// Moves over white space that the format doesn't have.
    fn skip_blanks(&mut self, blanks: Blanks) {
        let mut is_first = true;
        while let Some((blank, name)) = blank_at(self.cursor.peek(3)) {
            if blanks == Blanks::NoMarks && self.peek_mark().is_some() {
                break;
            }
            if std::mem::take(&mut is_first) {
                self.strict_fault(self.cursor.location(), name);
            }
            self.cursor.advance(blank.len());
        }
    }

    fn take_line_end(&mut self) -> bool {
        let location = self.cursor.location();
        let Some(line_end) = self.cursor.take_line_end() else { return false };
        if let Some(cause) = self.line_ends.fault(line_end) {
            self.strict_fault(location, cause);
        }
        self.line_end = line_end;
        true
    }
}

/// A fault after which nothing more can be read, and its cause.
pub(super) struct FatalFault(pub Location, pub String);

#[inline]
fn blank_at(text: &[u8]) -> Option<(&'static str, &'static str)> {
    let may_be_blank = text.first().is_some_and(|&byte| !byte.is_ascii_graphic() && byte != b'\n');
    may_be_blank.then(|| BLANKS.into_iter().find(|(blank, _)| text.starts_with(blank.as_bytes())))?
}
