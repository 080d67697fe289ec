use super::key::AnswerKey;
use super::tolerance::Tolerance;
use crate::judge::error::{Error, FaultKind, FileFault, Location};
use crate::judge::read::{Input, LineEndCheck, LineEnds, NO_FINAL_LINE_END, TextCursor};
use crate::text::{counted, excerpt};

/// Compares a file of answers with the right ones, token by token.
pub(crate) struct AnswerChecker<'a> {
    cursor: TextCursor<'a>,
    tolerance: Tolerance,
    /// Line ends are checked in the judge's own answer files, and not in a contestant's output.
    line_ends: Option<LineEndCheck>,
    expected: Vec<u8>,
    pub faults: Vec<FileFault>,
    max_faults: usize,
    has_run_out: bool,
}

impl<'a> AnswerChecker<'a> {
    /// It stops comparing once it has found `max_faults`. Any `line_ends` are required after every line.
    pub fn new(
        answers: Input<'a>,
        tolerance: Tolerance,
        line_ends: Option<LineEnds>,
        max_faults: usize,
    ) -> AnswerChecker<'a> {
        let mut checker = AnswerChecker {
            cursor: TextCursor::new(answers),
            tolerance,
            line_ends: line_ends.map(LineEndCheck::new),
            expected: Vec::new(),
            faults: Vec::new(),
            max_faults,
            has_run_out: false,
        };
        let bom = "\u{feff}".as_bytes();
        if checker.cursor.peek(bom.len()).starts_with(bom) {
            if !tolerance.skips_bom {
                checker.fault(Location::START, "a byte order mark (BOM) spoils the first answer".to_owned());
            }
            checker.cursor.advance(bom.len());
        } else if checker.cursor.is_at_utf16() {
            checker.fault(Location::START, TextCursor::UTF16.to_owned());
            checker.has_run_out = true;
        }
        checker
    }

    /// Compares the answers to the current batch of `key`.
    pub fn compare(&mut self, key: &AnswerKey) {
        if !self.is_comparing() {
            return;
        }
        let cases = key.reader.batch.len();
        let expected = key.render(cases, &mut self.expected);
        // Most files are right byte for byte, which one comparison shows for the whole batch.
        let may_skip = key.is_complete() && self.line_ends.as_ref().is_none_or(LineEndCheck::passes_lf);
        if may_skip && self.cursor.peek(expected.len()).starts_with(expected) {
            self.cursor.advance_lines(expected.len(), bytecount::count(expected, b'\n') as u64);
        } else {
            (0..cases).for_each(|index| self.compare_case(key, index));
        }
    }

    /// Checks that nothing follows the answers to so many `cases`.
    pub fn finish(&mut self, cases: u64) -> Result<(), Error> {
        if self.is_comparing() {
            let (has_more, location) = (self.skip_to_token(), self.cursor.location());
            if has_more {
                let (cases, found) = (counted(cases, "case"), excerpt(self.cursor.peek_line()));
                self.fault(location, format!("the input has {cases}, but more follows: \"{found}\""));
            } else if self.line_ends.is_some() && location.column > 1 {
                self.fault(location, NO_FINAL_LINE_END.to_owned());
            }
        }
        self.cursor.check()
    }

    fn is_comparing(&self) -> bool {
        !self.has_run_out && self.faults.len() < self.max_faults
    }

    fn compare_case(&mut self, key: &AnswerKey, index: usize) {
        if !self.is_comparing() {
            return;
        }
        self.has_run_out = !self.skip_to_token();
        let expected = key.answer(index);
        match expected.as_deref() {
            Some(text) if self.is_at(text) => self.cursor.advance(text.len()),
            expected => self.compare_tokens(key, index, expected),
        }
        self.take_line_end();
    }

    /// Whether `text` is next, byte for byte, and then white space.
    fn is_at(&mut self, text: &[u8]) -> bool {
        matches!(self.cursor.peek(text.len() + 1).strip_prefix(text), Some([b' ' | b'\r' | b'\n', ..]))
    }

    fn compare_tokens(&mut self, key: &AnswerKey, index: usize, expected: Option<&[u8]>) {
        // The cursor may move on before a mismatch shows, so the text to quote is kept.
        let (location, found) = (self.cursor.location(), self.cursor.peek_until(|_| false).to_vec());
        let mut tokens = expected.unwrap_or_default().split(|&byte| byte == b' ');
        if expected.is_some() && tokens.all(|token| token.is_empty() || self.take_token(token)) {
            return;
        }
        // Skip to the next line, so that one wrong answer doesn't put all later ones out of step.
        if self.cursor.location().line == location.line {
            self.cursor.skip_line();
        }
        if let Some(expected) = expected {
            let (kind, cause) = explain(key, expected, &found);
            self.faults.push(key.about(index, FileFault::new(self.cursor.name(), location, kind, cause)));
        }
    }

    fn take_token(&mut self, expected: &[u8]) -> bool {
        self.skip_to_token();
        let found = self.cursor.peek_until(|byte| self.tolerance.is_space(byte));
        let (length, is_right) = (found.len(), self.tolerance.accepts(found, expected));
        if is_right {
            self.cursor.advance(length);
        }
        is_right
    }

    /// Moves over white space, and tells whether a token follows.
    fn skip_to_token(&mut self) -> bool {
        loop {
            match self.cursor.peek(1).first() {
                Some(b'\n' | b'\r') => self.take_line_end(),
                Some(byte) if self.tolerance.is_space(byte) => self.cursor.advance(1),
                next => return next.is_some(),
            }
        }
    }

    fn take_line_end(&mut self) {
        let location = self.cursor.location();
        if let (Some(line_end), Some(check)) = (self.cursor.take_line_end(), &mut self.line_ends)
            && let Some(cause) = check.fault(line_end)
        {
            self.fault(location, cause);
        }
    }

    fn fault(&mut self, location: Location, cause: String) {
        self.faults.push(FileFault::new(self.cursor.name(), location, FaultKind::Format, cause));
    }
}

/// Says how the text `ahead` differs from the `expected` answer, and whether it is an answer at all.
fn explain(key: &AnswerKey, expected: &[u8], ahead: &[u8]) -> (FaultKind, String) {
    let expected = String::from_utf8_lossy(expected.trim_ascii());
    let found = excerpt(ahead.split(|byte| matches!(byte, b'\n' | b'\r')).next().unwrap_or_default());
    if ahead.is_empty() {
        (FaultKind::Format, format!("expected \"{expected}\", but the answers end here"))
    } else if key.problem().output.starts_with_an_answer(&String::from_utf8_lossy(ahead)) {
        (FaultKind::Answer, format!("expected \"{expected}\", found \"{found}\""))
    } else {
        (FaultKind::Format, format!("expected \"{expected}\", found \"{found}\", which answers no case"))
    }
}
