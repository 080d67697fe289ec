use super::error::{Error, Fault, FaultKind};
use super::read::{Input, Source};
use super::sheet::{Page, Sheet};
use crate::text::{counted, excerpt};

/// Holds a file of answers against the right ones, token by token.
pub(super) struct Comparer<'a> {
    source: Source<'a>,
    expected: Page,
    pub faults: Vec<Fault>,
    max_faults: usize,
    has_run_out: bool,
}

impl<'a> Comparer<'a> {
    /// It stops comparing once it has found `max_faults`.
    pub fn new(answers: Input<'a>, max_faults: usize) -> Comparer<'a> {
        let mut comparer = Comparer {
            source: Source::new(answers),
            expected: Page::default(),
            faults: Vec::new(),
            max_faults,
            has_run_out: false,
        };
        let bom = "\u{feff}".as_bytes();
        if comparer.source.peek(bom.len()).starts_with(bom) {
            comparer.blame_here("a byte order mark (BOM) spoils the first answer".to_owned());
            comparer.source.advance(bom.len());
        } else if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = comparer.source.peek(2) {
            comparer.blame_here("the file is UTF-16; save it as UTF-8 with no BOM".to_owned());
            comparer.has_run_out = true;
        }
        comparer
    }

    /// Compares the answers to the batch of `sheet`.
    pub fn compare(&mut self, sheet: &Sheet) {
        if !self.is_comparing() {
            return;
        }
        let cases = sheet.reader.batch().len();
        sheet.render(cases, &mut self.expected);
        let expected = self.expected.text();
        if sheet.is_complete() && self.source.peek(expected.len()).starts_with(expected) {
            self.source.advance_lines(expected.len(), cases as u64);
        } else {
            (0..cases).for_each(|index| self.compare_case(sheet, index));
        }
    }

    /// Checks that nothing follows the answers to so many `cases`.
    pub fn finish(&mut self, cases: u64) -> Result<(), Error> {
        if self.is_comparing() && self.skip_to_token() {
            let found = excerpt(self.source.peek_line());
            self.blame_here(format!(
                "the input has {}, but more follows: \"{found}\"",
                counted(cases, "case")
            ));
        }
        self.source.check()
    }

    fn is_comparing(&self) -> bool {
        !self.has_run_out && self.faults.len() < self.max_faults
    }

    /// Moves over `line`, if it is next with any line end.
    fn take_line(&mut self, line: &[u8]) -> bool {
        let text = &line[..line.len() - 1];
        let is_next = matches!(self.source.peek(line.len()).strip_prefix(text), Some([b'\n' | b'\r', ..]));
        if is_next {
            self.source.advance(text.len());
            self.source.take_line_end();
        }
        is_next
    }

    fn compare_case(&mut self, sheet: &Sheet, index: usize) {
        let expected = sheet.answer(index);
        if !self.is_comparing() || expected.is_some_and(|line| self.take_line(line)) {
            return;
        }
        self.has_run_out = !self.skip_to_token();
        // Kept to explain a mismatch, which is rare, so it isn't worth an allocation.
        let (place, mut sight) = (self.source.place(), [0; Source::SIGHT]);
        let ahead = self.source.peek_until(|_| false);
        sight[..ahead.len()].copy_from_slice(ahead);
        let sight = &sight[..ahead.len()];

        let mut tokens =
            expected.unwrap_or_default().split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
        if expected.is_none() || !tokens.all(|token| self.take_token(token)) {
            // Taking answers to be one a line keeps one mistake from spoiling the rest.
            if self.source.place().line == place.line {
                self.source.skip_line();
            }
            if let Some(expected) = expected {
                let (kind, cause) = explain(sheet, expected, sight);
                self.faults.push(sheet.about(index, Fault::new(self.source.name(), place, kind, cause)));
            }
        }
        self.source.take_line_end();
    }

    fn take_token(&mut self, token: &[u8]) -> bool {
        let is_next = self.skip_to_token() && self.source.peek_word() == token;
        if is_next {
            self.source.advance(token.len());
        }
        is_next
    }

    /// Moves over white space, and tells whether a token follows.
    fn skip_to_token(&mut self) -> bool {
        loop {
            match self.source.peek(1).first() {
                Some(b'\n' | b'\r') => _ = self.source.take_line_end(),
                Some(byte) if byte.is_ascii_whitespace() => self.source.advance(1),
                next => return next.is_some(),
            }
        }
    }

    fn blame_here(&mut self, cause: String) {
        self.faults.push(Fault::new(self.source.name(), self.source.place(), FaultKind::Format, cause));
    }
}

/// Says how the text in `sight` differs from the `expected` line, and whether it is an answer at all.
fn explain(sheet: &Sheet, expected: &[u8], sight: &[u8]) -> (FaultKind, String) {
    let expected = String::from_utf8_lossy(expected.trim_ascii());
    let found = excerpt(sight.split(|byte| matches!(byte, b'\n' | b'\r')).next().unwrap_or_default());
    if sight.is_empty() {
        (FaultKind::Format, format!("expected \"{expected}\", but the answers end here"))
    } else if sheet.problem().words.could_open(&String::from_utf8_lossy(sight)) {
        (FaultKind::Answer, format!("expected \"{expected}\", found \"{found}\""))
    } else {
        (FaultKind::Format, format!("expected \"{expected}\", found \"{found}\", which answers no case"))
    }
}
