//! Reads an input file in batches of cases, in constant memory beside the distinct cases.
//!
//! The scanner defines what a file means. Two parsers only speed it up: one for runs of flawless
//! cases, and one for cases whose only flaws are in their white space.

mod byte_values;
mod cursor;
mod distinct;
mod fixed_width;
mod line_ends;
mod scanner;
mod test_set;
#[cfg(test)]
mod tests;
mod tokens;

pub use cursor::Input;
pub(super) use cursor::TextCursor;
pub(super) use distinct::{CaseId, DistinctCases, UNREADABLE};
pub use line_ends::LineEnds;
pub(crate) use line_ends::{LineEndCheck, NO_FINAL_LINE_END};
pub(super) use scanner::{MAX_FAULTS, Strictness};
pub(crate) use test_set::TestFile;
pub use test_set::{Naming, TestSet};

use std::cell::OnceCell;

use fearless_simd::{Level, dispatch};

use super::error::{Error, FaultKind, FileFault, Location};
use super::problem::{Framing, Problem};
use crate::text::{counted, excerpt, grouped};
use fixed_width::FixedWidthParser;
use scanner::{FatalFault, Scanner};
use tokens::{ReadSoFar, TokenParser};

/// The most cases in a batch.
const BATCH: usize = 4096;
/// The scanner reads this many cases first, so that the parsers' tables are not built for a small file.
const SCANNED_FIRST: u64 = 32;

/// The offset at which each case starts in `text`, which must be a valid input.
pub(crate) fn case_offsets(problem: &Problem, text: &[u8]) -> Result<Vec<usize>, Error> {
    let line_starts: Vec<usize> =
        [0].into_iter().chain(memchr::memchr_iter(b'\n', text).map(|end| end + 1)).collect();
    let mut reader = CaseReader::new(problem, Input::new("the input", text), Strictness::Forgiving);
    let mut offsets = Vec::new();
    while reader.advance()? {
        let first_line = |index| reader.location(index).line - problem.format.lines_above_board();
        offsets.extend((0..reader.batch.len()).map(|index| line_starts[first_line(index) as usize - 1]));
    }
    Ok(offsets)
}

/// Reads the cases of one input file.
pub(super) struct CaseReader<'a> {
    problem: &'a Problem,
    scanner: Scanner<'a>,
    pub distinct: DistinctCases,
    /// For lines that end in LF, and in CRLF.
    parsers: [OnceCell<Option<FixedWidthParser>>; 2],
    token_parser: OnceCell<Option<TokenParser>>,
    scanned_first: u64,
    /// The cases before this batch.
    earlier: u64,
    /// How many cases so far are [`UNREADABLE`].
    pub unreadable: u64,
    pub batch: Vec<CaseId>,
    /// Where runs of evenly spaced cases start: the index in the batch, and the place of the board.
    runs: Vec<(usize, Location)>,
    /// The most cases that may come: the file's own count, or else the problem's limit.
    bound: Option<u64>,
    /// Whether the batch is the last.
    pub is_done: bool,
}

impl<'a> CaseReader<'a> {
    pub fn new(problem: &'a Problem, input: Input<'a>, mode: Strictness) -> CaseReader<'a> {
        let cursor = TextCursor::new(if mode == Strictness::Forgiving { input.decoded() } else { input });
        let mut reader = CaseReader {
            problem,
            scanner: Scanner::new(cursor, problem, mode),
            distinct: DistinctCases::new(&problem.format),
            parsers: Default::default(),
            token_parser: OnceCell::new(),
            scanned_first: SCANNED_FIRST,
            earlier: 0,
            unreadable: 0,
            batch: Vec::new(),
            runs: Vec::new(),
            bound: problem.format.max_cases(),
            is_done: false,
        };
        if reader.scanner.cursor.is_at_utf16() {
            reader.stop(Location::START, TextCursor::UTF16.to_owned());
        } else if problem.format.framing == Framing::Count {
            reader.read_count();
        }
        reader
    }

    /// Reads the next batch, and tells whether it has a case.
    ///
    /// A forgiving reader yields the cases before a fault, and then fails with it.
    pub fn advance(&mut self) -> Result<bool, Error> {
        self.earlier = self.cases();
        self.batch.clear();
        self.runs.clear();
        while self.batch.len() < BATCH && !self.is_done && !self.scanner.is_stopped() {
            if self.cases() < self.scanned_first || !(self.read_exact_run() || self.read_token_run()) {
                self.read_one();
            }
        }
        self.scanner.cursor.check()?;
        if self.batch.is_empty() && self.scanner.is_stopped() {
            return Err(self.scanner.faults.remove(0).into());
        }
        Ok(!self.batch.is_empty())
    }

    pub fn name(&self) -> &str {
        self.scanner.cursor.name()
    }

    /// The cases read so far.
    pub fn cases(&self) -> u64 {
        self.number(self.batch.len()) - 1
    }

    /// The number in the file, from 1, of the case at `index` in the batch.
    pub fn number(&self, index: usize) -> u64 {
        self.earlier + index as u64 + 1
    }

    /// Where the board of the case at `index` in the batch starts.
    pub fn location(&self, index: usize) -> Location {
        let (first, location) = self.runs[self.runs.partition_point(|&(first, _)| first <= index) - 1];
        Location {
            line: location.line + (index - first) as u64 * self.problem.format.lines_per_case(),
            ..location
        }
    }

    /// Hands over the faults that a strict reader has found since the last call.
    pub fn take_faults(&mut self) -> Vec<FileFault> {
        std::mem::take(&mut self.scanner.faults)
    }

    fn read_count(&mut self) {
        let empty_lines = self.scanner.skip_empty_lines();
        let (location, word) = (self.scanner.cursor.location(), self.scanner.peek_word().to_vec());
        let is_number = !word.is_empty() && word.iter().all(u8::is_ascii_digit);
        let count = str::from_utf8(&word).ok().and_then(|word| word.parse::<u64>().ok());
        self.bound = count;
        if word.is_empty() {
            return self.stop(
                Location::START,
                "the file is empty; it must start with the number of cases".to_owned(),
            );
        }
        self.scanner.expect_empty_lines(empty_lines, 0);
        let Some(count) = count else {
            let found = self.scanner.quote_line();
            if !is_number && self.scanner.is_at_case() {
                return self
                    .scanner
                    .fault(location, format!("the number of cases is missing before {found}"));
            }
            let cause = match is_number {
                true => format!("no file can hold {} cases", excerpt(&word)),
                false => format!("expected the number of cases, found {found}"),
            };
            return self.scanner.abandon_line(location, cause);
        };
        if word != count.to_string().as_bytes() {
            let what = if is_number { "a leading zero" } else { "a sign" };
            self.scanner.strict_fault_of(location, FaultKind::Format, format_args!("the count has {what}"));
        }
        self.check_limits(location, count);
        self.scanner.cursor.advance(word.len());
        self.scanner.end_line("the count");
    }

    fn check_limits(&mut self, location: Location, cases: u64) {
        let allowed = &self.problem.format.cases;
        if !allowed.contains(&cases) {
            let limit = cases.clamp(*allowed.start(), *allowed.end());
            let side = if cases < limit { "least" } else { "most" };
            let cause = format!("{}, but a file holds at {side} {}", counted(cases, "case"), grouped(limit));
            self.scanner.strict_fault_of(location, FaultKind::Limit, cause);
        }
    }

    /// How many cases can be read before the batch is full or a limit must be checked.
    fn room(&self) -> usize {
        let before_bound = self.bound.and_then(|bound| bound.checked_sub(self.cases())).unwrap_or(u64::MAX);
        before_bound.min((BATCH - self.batch.len()) as u64) as usize
    }

    /// Reads as many cases as fit the fixed-width parser, and tells whether any did.
    fn read_exact_run(&mut self) -> bool {
        let (room, first, location) = (self.room(), self.batch.len(), self.scanner.cursor.location());
        let line_end = self.scanner.line_end;
        // After a lone CR, the parser could not tell its line end from half of a CRLF.
        if location.column != 1 || line_end == "\r" {
            return false;
        }
        let format = &self.problem.format;
        let parser = self.parsers[line_end.len() - 1].get_or_init(|| FixedWidthParser::new(format, line_end));
        let Some(parser) = parser else { return false };

        let text = self.scanner.cursor.peek(parser.width());
        let read = parser.read(text, room, &mut self.distinct, &mut self.batch);
        if read > 0 {
            let line = location.line + format.empty_line.above(1) + format.lines_above_board();
            self.runs.push((first, Location { line, column: 1 }));
            self.scanner.cursor.advance_lines(read * parser.width(), read as u64 * format.lines_per_case());
        }
        read > 0
    }

    /// Reads as many cases as the token parser can, and tells whether it read any.
    fn read_token_run(&mut self) -> bool {
        if self.scanner.mode != Strictness::Forgiving {
            return false;
        }
        let (room, format) = (self.room(), &self.problem.format);
        let Some(parser) = self.token_parser.get_or_init(|| TokenParser::new(format)) else { return false };
        let mut end = ReadSoFar { offset: 0, location: self.scanner.cursor.location() };
        let text = self.scanner.cursor.peek(TextCursor::LOOKAHEAD);
        dispatch!(Level::new(), simd => for _ in 0..room {
            let Some((code, board, after)) = parser.read(simd, text, end) else { break };
            self.runs.push((self.batch.len(), board));
            self.batch.push(self.distinct.id_of_code(code));
            end = after;
        });
        if end.offset > 0 {
            self.scanner.cursor.advance_to(end.offset, end.location);
            // At the start of a line, the fixed-width parser gets another try.
            self.scanner.end_line("the case");
        }
        end.offset > 0
    }

    /// Reads a case or the end of the file, however it is written.
    fn read_one(&mut self) {
        let (format, cases) = (&self.problem.format, self.cases());
        let empty_lines = self.scanner.skip_to(&format.parts[0]);
        let location = self.scanner.cursor.location();
        let is_at_end_line = format.framing == Framing::EndLine && self.scanner.is_at_word(&format.end_line);
        if is_at_end_line || self.scanner.cursor.is_at_end() {
            self.scanner.expect_empty_lines(empty_lines, format.empty_line.at_end(cases));
            return self.read_end(location, is_at_end_line);
        }
        if self.bound == Some(cases) && !self.goes_on_past_bound(location) {
            self.is_done = true;
            return;
        }
        self.scanner.expect_empty_lines(empty_lines, format.empty_line.above(cases));
        self.scanner.case = Some(cases + 1);
        match self.scanner.read_case() {
            Ok(_) if self.scanner.is_stopped() => {}
            Ok((case, location)) => {
                self.runs.push((self.batch.len(), location));
                self.unreadable += u64::from(case.is_none());
                self.batch.push(case.map_or(UNREADABLE, |case| self.distinct.id_of(case)));
            }
            Err(FatalFault(location, cause)) => self.stop(location, cause),
        }
        self.scanner.case = None;
    }

    /// Notes that text follows the last case that there should be, and tells whether to read it.
    fn goes_on_past_bound(&mut self, location: Location) -> bool {
        let (cases, found) = (self.cases(), self.scanner.quote_line());
        let cause = match self.problem.format.framing {
            Framing::Count => format!("the count is {cases}, but more follows: {found}"),
            Framing::Single => format!("a file holds one case, but more follows: {found}"),
            Framing::EndLine | Framing::EndOfFile => {
                let cause = format!("a file holds at most {}, but more follow", counted(cases, "case"));
                self.scanner.strict_fault_of(location, FaultKind::Limit, cause);
                return true;
            }
        };
        self.scanner.fault(location, cause);
        !self.scanner.is_stopped() && self.scanner.is_at_case()
    }

    fn read_end(&mut self, location: Location, is_at_end_line: bool) {
        let (format, word, cases) = (&self.problem.format, &self.problem.format.end_line, self.cases());
        self.is_done = true;
        match &format.framing {
            Framing::Count => {
                if let Some(count) = self.bound.filter(|&count| cases < count) {
                    let cause =
                        format!("the count is {count}, but the file ends after {}", counted(cases, "case"));
                    self.scanner.fault(location, cause);
                }
            }
            Framing::Single | Framing::EndLine if cases == 0 && !is_at_end_line => {
                self.scanner.fault(location, "the file is empty".to_owned())
            }
            Framing::EndLine if !is_at_end_line => {
                self.scanner.fault(location, format!("the file ends without its last line, \"{word}\""));
            }
            _ if cases < *format.cases.start() => self.check_limits(location, cases),
            _ => {}
        }
        if is_at_end_line {
            self.scanner.read_word(word);
            let empty_lines = self.scanner.skip_empty_lines();
            self.scanner.expect_empty_lines(empty_lines, 0);
            if !self.scanner.cursor.is_at_end() {
                let (location, found) = (self.scanner.cursor.location(), self.scanner.quote_line());
                self.scanner.fault(location, format!("\"{word}\" ends the file, but more follows: {found}"));
            }
        }
    }

    fn stop(&mut self, location: Location, cause: String) {
        self.scanner.fault(location, cause);
        self.is_done = true;
    }
}
