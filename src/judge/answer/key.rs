use std::borrow::Cow;
use std::iter::repeat_n;

use foldhash::HashMap;

use super::reference::ReferenceSolver;
use crate::game::Player;
use crate::judge::error::{Error, FaultKind, FileFault};
use crate::judge::problem::{BrokenPromise, Case, CaseAnswer, EmptyLine, Placeholder, Problem};
use crate::judge::read::{CaseReader, Input, Strictness};

/// A line of output, with its end.
struct AnswerLine {
    answer: Option<CaseAnswer>,
    text: Vec<u8>,
    /// The start of `text`, padded. Copying a fixed number of bytes is far quicker than a `memcpy` call.
    head: [u8; AnswerLine::HEAD],
}

impl AnswerLine {
    const HEAD: usize = 16;

    fn new(answer: Option<CaseAnswer>, text: Vec<u8>) -> AnswerLine {
        AnswerLine { answer, head: std::array::from_fn(|i| text.get(i).copied().unwrap_or(0)), text }
    }
}

/// The index of the empty line, which cases with no answer get.
const NO_ANSWER: u32 = 0;

/// An input's cases beside their right answers, a batch at a time. Each distinct case is solved
/// once, and each distinct answer is put in words once.
pub(crate) struct AnswerKey<'a> {
    pub reader: CaseReader<'a>,
    reference: &'a ReferenceSolver<'a>,
    lines: Vec<AnswerLine>,
    line_of_answer: HashMap<CaseAnswer, u32>,
    /// By case id.
    line_of_case: Vec<u32>,
    /// By case id.
    broken_promises: Vec<Option<BrokenPromise>>,
    has_broken_promise: bool,
    longest_line: usize,
    /// Whether answers hold the number of their case, so that no line serves twice.
    is_numbered: bool,
}

impl<'a> AnswerKey<'a> {
    pub fn new(reference: &'a ReferenceSolver<'a>, input: Input<'a>, mode: Strictness) -> AnswerKey<'a> {
        AnswerKey {
            reader: CaseReader::new(reference.problem, input, mode),
            reference,
            lines: vec![AnswerLine::new(None, Vec::new())],
            line_of_answer: HashMap::default(),
            line_of_case: vec![NO_ANSWER],
            broken_promises: vec![None],
            has_broken_promise: false,
            longest_line: 0,
            is_numbered: reference.problem.output.has(Placeholder::Case),
        }
    }

    pub fn problem(&self) -> &'a Problem {
        self.reference.problem
    }

    /// Reads and answers the next batch, and tells whether it has a case.
    pub fn advance(&mut self) -> Result<bool, Error> {
        let has_cases = self.reader.advance()?;
        if self.reader.is_done {
            self.reference.expect_only(self.reader.distinct.cases.len());
        }
        self.answer_new_cases();
        Ok(has_cases)
    }

    fn answer_new_cases(&mut self) {
        let problem = self.problem();
        let new = &self.reader.distinct.cases[self.line_of_case.len() - 1..];
        for (case, answer) in new.iter().zip(self.reference.answer_all(new)) {
            let broken_promise = problem.broken_promise(case).or(answer.err().map(BrokenPromise::from));
            self.has_broken_promise |= broken_promise.is_some();
            self.broken_promises.push(broken_promise);
            self.line_of_case.push(answer.map_or(NO_ANSWER, |answer| {
                *self.line_of_answer.entry(answer).or_insert_with(|| {
                    let text = problem.output.render(answer, 1) + "\n";
                    self.longest_line = self.longest_line.max(text.len());
                    self.lines.push(AnswerLine::new(Some(answer), text.into_bytes()));
                    self.lines.len() as u32 - 1
                })
            }));
        }
    }

    /// The answers to the first `cases` of the batch, written in `buffer`. A case with none adds no line.
    pub fn render<'b>(&self, cases: usize, buffer: &'b mut Vec<u8>) -> &'b [u8] {
        if self.is_numbered || self.problem().output.empty_line != EmptyLine::Nowhere {
            return self.render_each(cases, buffer);
        }
        buffer.resize(buffer.len().max(cases * self.longest_line + AnswerLine::HEAD), 0);
        let (text, mut end) = (&mut buffer[..], 0);
        for &id in &self.reader.batch[..cases] {
            let line = &self.lines[self.line_of_case[id as usize] as usize];
            match line.text.len() {
                ..=AnswerLine::HEAD => text[end..end + AnswerLine::HEAD].copy_from_slice(&line.head),
                length => text[end..end + length].copy_from_slice(&line.text),
            }
            end += line.text.len();
        }
        &text[..end]
    }

    fn render_each<'b>(&self, cases: usize, buffer: &'b mut Vec<u8>) -> &'b [u8] {
        buffer.clear();
        for index in 0..cases {
            let Some(answer) = self.answer(index) else { continue };
            let (above, below) = match self.problem().output.empty_line {
                EmptyLine::After => (0, 1),
                other => (other.above(self.reader.number(index) - 1), 0),
            };
            buffer.extend(repeat_n(b'\n', above as usize));
            buffer.extend(answer.iter().copied().chain(repeat_n(b'\n', 1 + below)));
        }
        buffer
    }

    /// Whether the batch is sure to have an answer for every case.
    pub fn is_complete(&self) -> bool {
        self.reader.unreadable == 0 && self.breaking_cases().all(|index| self.answer(index).is_some())
    }

    /// The answer, without its line end, to the case at `index` in the batch.
    pub fn answer(&self, index: usize) -> Option<Cow<'_, [u8]>> {
        let line = &self.lines[self.line_of_case[self.reader.batch[index] as usize] as usize];
        let answer = line.answer?;
        Some(match self.is_numbered {
            true => self.problem().output.render(answer, self.reader.number(index)).into_bytes().into(),
            false => line.text[..line.text.len() - 1].into(),
        })
    }

    pub fn case(&self, index: usize) -> Option<&Case> {
        self.reader.distinct.case(self.reader.batch[index])
    }

    /// The indexes in the batch of the cases that the problem doesn't allow.
    pub fn breaking_cases(&self) -> impl Iterator<Item = usize> + '_ {
        let suspects = if self.has_broken_promise { &self.reader.batch[..] } else { &[] };
        suspects
            .iter()
            .enumerate()
            .filter(|&(_, &id)| self.broken_promises[id as usize].is_some())
            .map(|(i, _)| i)
    }

    /// What is wrong with one of the [`AnswerKey::breaking_cases`].
    pub fn broken_promise(&self, index: usize) -> FileFault {
        let broken_promise =
            self.broken_promises[self.reader.batch[index] as usize].expect("the case breaks a promise");
        let case = self.case(index).expect("only a readable case breaks a promise");
        let [x, o] = Player::BOTH.map(|player| case.board.marks(player).len());
        let cause = match broken_promise {
            BrokenPromise::Finished
            | BrokenPromise::InPlay
            | BrokenPromise::NoWinner
            | BrokenPromise::NotFull => broken_promise.to_string(),
            _ => format!("{broken_promise} ({x} x, {o} o)"),
        };
        let fault =
            FileFault::new(self.reader.name(), self.reader.location(index), FaultKind::Promise, cause);
        self.about(index, fault)
    }

    /// The index of the first case in the batch that has no answer, and the error that says why.
    pub fn unanswerable(&self) -> Option<(usize, Error)> {
        let index = self.breaking_cases().find(|&index| self.answer(index).is_none())?;
        let mut fault = self.broken_promise(index);
        if !matches!(
            self.broken_promises[self.reader.batch[index] as usize],
            Some(BrokenPromise::Unanswerable(_))
        ) {
            fault.cause += ", so it has no answer";
        }
        Some((index, fault.into()))
    }

    /// `fault`, with the number and the drawing of the case at `index` in the batch.
    pub fn about(&self, index: usize, fault: FileFault) -> FileFault {
        let board = self.case(index).map(|case| self.problem().format.draw(case)).unwrap_or_default();
        FileFault { case: Some(self.reader.number(index)), board, ..fault }
    }
}
