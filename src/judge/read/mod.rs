//! Reads an input file in batches of cases, in constant memory beside the distinct cases.
//!
//! The scanner defines what a file means. The stencil only speeds up runs of flawless cases.

mod catalog;
mod scanner;
mod source;
mod stencil;
#[cfg(test)]
mod tests;

pub(super) use catalog::{Catalog, Id, UNREADABLE};
pub(super) use scanner::{MAX_FAULTS, Mode};
pub use source::Input;
pub(super) use source::Source;

use super::case::Case;
use super::error::{Error, Fault, FaultKind, Place};
use super::format::{Framing, Line};
use super::problem::Problem;
use crate::text::{counted, excerpt, grouped};
use scanner::{CutShort, Scanner};
use stencil::Stencil;

/// The most cases in a batch.
const BATCH: usize = 4096;
/// So many cases are scanned before a stencil is worth making.
const SCANNED_FIRST: u64 = 32;

/// Reads the cases of one input file.
pub(super) struct Reader<'a> {
    problem: &'a Problem,
    scanner: Scanner<'a>,
    catalog: Catalog,
    /// The stencils made so far, by line end.
    stencils: Vec<(&'static str, Option<Stencil>)>,
    scanned_first: u64,
    /// The cases before this batch.
    earlier: u64,
    unreadable: u64,
    batch: Vec<Id>,
    /// Where runs of evenly spaced cases start: the index in the batch, and the place of the board.
    runs: Vec<(usize, Place)>,
    /// The number of cases that the file says, or the problem allows, past which there is a fault.
    bound: Option<u64>,
    is_done: bool,
}

impl<'a> Reader<'a> {
    pub fn new(problem: &'a Problem, input: Input<'a>, mode: Mode) -> Reader<'a> {
        let source = Source::new(if mode == Mode::Forgiving { input.decoded() } else { input });
        let mut reader = Reader {
            problem,
            scanner: Scanner::new(source, &problem.format, mode),
            catalog: Catalog::new(problem.game.size()),
            stencils: Vec::new(),
            scanned_first: SCANNED_FIRST,
            earlier: 0,
            unreadable: 0,
            batch: Vec::new(),
            runs: Vec::new(),
            bound: problem.format.max_cases(),
            is_done: false,
        };
        if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = reader.scanner.source.peek(2) {
            reader.stop(Place::START, "the file is UTF-16; save it as UTF-8 with no BOM".to_owned());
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
            if !self.read_run() {
                self.read_one();
            }
        }
        self.scanner.source.check()?;
        if self.batch.is_empty() && self.scanner.is_stopped() {
            return Err(self.scanner.faults.remove(0).into());
        }
        Ok(!self.batch.is_empty())
    }

    /// Whether the batch is the last.
    pub fn is_done(&self) -> bool {
        self.is_done
    }

    pub fn name(&self) -> &str {
        self.scanner.source.name()
    }

    pub fn batch(&self) -> &[Id] {
        &self.batch
    }

    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// The distinct cases, in the order in which they first appear.
    pub fn into_distinct(self) -> Vec<Case> {
        self.catalog.into_cases()
    }

    /// The cases read so far.
    pub fn cases(&self) -> u64 {
        self.number(self.batch.len()) - 1
    }

    /// How many of them are [`UNREADABLE`].
    pub fn unreadable(&self) -> u64 {
        self.unreadable
    }

    /// The number in the file, from 1, of the case at `index` in the batch.
    pub fn number(&self, index: usize) -> u64 {
        self.earlier + index as u64 + 1
    }

    /// Where the board of the case at `index` in the batch starts.
    pub fn place(&self, index: usize) -> Place {
        let (first, place) = self.runs[self.runs.partition_point(|&(first, _)| first <= index) - 1];
        Place { line: place.line + (index - first) as u64 * self.lines_per_case(), ..place }
    }

    /// Hands over what a strict reader has found amiss since the last call.
    pub fn take_faults(&mut self) -> Vec<Fault> {
        std::mem::take(&mut self.scanner.faults)
    }

    fn lines_per_case(&self) -> u64 {
        self.problem.format.empty_lines_after(1) + self.problem.format.lines.len() as u64
    }

    fn read_count(&mut self) {
        let gap = self.scanner.skip_gap();
        let (place, word) = (self.scanner.source.place(), self.scanner.peek_word().to_vec());
        let is_number = !word.is_empty() && word.iter().all(u8::is_ascii_digit);
        let count = str::from_utf8(&word).ok().and_then(|word| word.parse::<u64>().ok());
        self.bound = count;
        if word.is_empty() {
            return self
                .stop(Place::START, "the file is empty; it must start with the number of cases".to_owned());
        }
        self.scanner.expect_empty_lines(gap, 0);
        let Some(count) = count else {
            let found = self.scanner.quote_line();
            return match is_number {
                true => {
                    self.scanner.abandon_line(place, format!("no file can hold {} cases", excerpt(&word)))
                }
                false if self.scanner.is_at_case() => {
                    self.scanner.fault(place, format!("the number of cases is missing before {found}"));
                }
                false => {
                    self.scanner.abandon_line(place, format!("expected the number of cases, found {found}"))
                }
            };
        };
        if word != count.to_string().as_bytes() {
            let what = if is_number { "a leading zero" } else { "a sign" };
            self.scanner.object(place, FaultKind::Format, format_args!("the count has {what}"));
        }
        self.check_limits(place, count);
        self.scanner.source.advance(word.len());
        self.scanner.end_line("the count");
    }

    fn check_limits(&mut self, place: Place, cases: u64) {
        let allowed = &self.problem.format.cases;
        if !allowed.contains(&cases) {
            let limit = cases.clamp(*allowed.start(), *allowed.end());
            let side = if cases < limit { "least" } else { "most" };
            let cause = format!("{}, but a file holds at {side} {}", counted(cases, "case"), grouped(limit));
            self.scanner.object(place, FaultKind::Limit, cause);
        }
    }

    /// Reads as many cases as fit the stencil, and tells whether any did.
    fn read_run(&mut self) -> bool {
        let (cases, first, place) = (self.cases(), self.batch.len(), self.scanner.source.place());
        let (line_end, lines_per_case) = (self.scanner.line_end, self.lines_per_case());
        // After a lone CR, the stencil could not tell its line end from half of a CRLF.
        if cases < self.scanned_first || place.column != 1 || line_end == "\r" {
            return false;
        }
        let Problem { format, game, .. } = self.problem;
        let known = self.stencils.iter().position(|&(known, _)| known == line_end).unwrap_or_else(|| {
            self.stencils.push((line_end, Stencil::new(format, game.size(), line_end)));
            self.stencils.len() - 1
        });
        let Some(stencil) = &self.stencils[known].1 else { return false };

        let before_bound = self.bound.and_then(|bound| bound.checked_sub(cases)).unwrap_or(u64::MAX);
        let room = before_bound.min((BATCH - first) as u64) as usize;
        let text = self.scanner.source.peek(stencil.width());
        let read = stencil.read(text, room, &mut self.catalog, &mut self.batch);
        if read > 0 {
            let above_board = format.lines.iter().take_while(|line| !matches!(line, Line::Cells(_))).count();
            let line = place.line + format.empty_lines_after(1) + above_board as u64;
            self.runs.push((first, Place { line, column: 1 }));
            self.scanner.source.advance_lines(read * stencil.width(), read as u64 * lines_per_case);
        }
        read > 0
    }

    /// Reads a case or the end of the file, however it is written.
    fn read_one(&mut self) {
        let (format, cases) = (&self.problem.format, self.cases());
        let gap = self.scanner.skip_gap();
        let place = self.scanner.source.place();
        let is_at_end_line =
            matches!(&format.framing, Framing::EndLine(word) if self.scanner.is_at_word(word));
        if is_at_end_line || self.scanner.source.is_at_end() {
            self.scanner.expect_empty_lines(gap, 0);
            return self.read_end(place, is_at_end_line);
        }
        if self.bound == Some(cases) && !self.goes_on_past_bound(place) {
            self.is_done = true;
            return;
        }
        self.scanner.expect_empty_lines(gap, format.empty_lines_after(cases));
        self.scanner.case = Some(cases + 1);
        match self.scanner.read_case() {
            Ok(_) if self.scanner.is_stopped() => {}
            Ok((case, place)) => {
                self.runs.push((self.batch.len(), place));
                self.unreadable += u64::from(case.is_none());
                self.batch.push(case.map_or(UNREADABLE, |case| self.catalog.id_of(case)));
            }
            Err(CutShort) => {
                self.stop(self.scanner.source.place(), "the file ends inside this case".to_owned())
            }
        }
        self.scanner.case = None;
    }

    /// Notes that text follows the last case that there should be, and tells whether to read it.
    fn goes_on_past_bound(&mut self, place: Place) -> bool {
        let (cases, found) = (self.cases(), self.scanner.quote_line());
        let cause = match self.problem.format.framing {
            Framing::Count => format!("the count is {cases}, but more follows: {found}"),
            Framing::Single => format!("a file holds one case, but more follows: {found}"),
            Framing::EndLine(_) | Framing::EndOfFile => {
                let cause = format!("a file holds at most {}, but more follow", counted(cases, "case"));
                self.scanner.object(place, FaultKind::Limit, cause);
                return true;
            }
        };
        self.scanner.fault(place, cause);
        !self.scanner.is_stopped() && self.scanner.is_at_case()
    }

    fn read_end(&mut self, place: Place, is_at_end_line: bool) {
        let (format, cases) = (&self.problem.format, self.cases());
        self.is_done = true;
        match &format.framing {
            Framing::Count => {
                if let Some(count) = self.bound.filter(|&count| cases < count) {
                    let cause =
                        format!("the count is {count}, but the file ends after {}", counted(cases, "case"));
                    self.scanner.fault(place, cause);
                }
            }
            Framing::Single | Framing::EndLine(_) if cases == 0 && !is_at_end_line => {
                self.scanner.fault(place, "the file is empty".to_owned())
            }
            Framing::EndLine(word) if !is_at_end_line => {
                self.scanner.fault(place, format!("the file ends without its last line, \"{word}\""));
            }
            _ if cases < *format.cases.start() => self.check_limits(place, cases),
            _ => {}
        }
        if let (Framing::EndLine(word), true) = (&format.framing, is_at_end_line) {
            self.scanner.read_word(word);
            let gap = self.scanner.skip_gap();
            self.scanner.expect_empty_lines(gap, 0);
            if !self.scanner.source.is_at_end() {
                let (place, found) = (self.scanner.source.place(), self.scanner.quote_line());
                self.scanner.fault(place, format!("\"{word}\" ends the file, but more follows: {found}"));
            }
        }
    }

    fn stop(&mut self, place: Place, cause: String) {
        self.scanner.fault(place, cause);
        self.is_done = true;
    }
}
