use foldhash::HashMap;

use super::case::{Breach, Case};
use super::error::{Error, Fault, FaultKind};
use super::oracle::Oracle;
use super::problem::Problem;
use super::question::Answer;
use super::read::{Input, Mode, Reader};
use crate::game::Player;

/// A line of output, with its end.
struct AnswerLine {
    text: Vec<u8>,
    /// The start of `text`, at a width that is copied in one step.
    head: [u8; AnswerLine::HEAD],
}

impl AnswerLine {
    const HEAD: usize = 16;

    fn new(text: Vec<u8>) -> AnswerLine {
        AnswerLine { head: std::array::from_fn(|i| text.get(i).copied().unwrap_or(0)), text }
    }
}

/// Lines of answers, in a buffer that is used again.
#[derive(Default)]
pub(super) struct Page {
    buffer: Vec<u8>,
    length: usize,
}

impl Page {
    pub fn text(&self) -> &[u8] {
        &self.buffer[..self.length]
    }
}

/// The index of the empty line, which cases with no answer get.
const NO_ANSWER: u32 = 0;

/// An input's cases beside their right answers, a batch at a time. Each distinct case is solved
/// once, and each distinct answer is put in words once.
pub(super) struct Sheet<'a> {
    pub reader: Reader<'a>,
    oracle: &'a Oracle<'a>,
    lines: Vec<AnswerLine>,
    line_of_answer: HashMap<Answer, u32>,
    /// By case id.
    line_of_case: Vec<u32>,
    /// By case id.
    breaches: Vec<Option<Breach>>,
    has_breach: bool,
    longest_line: usize,
}

impl<'a> Sheet<'a> {
    pub fn new(oracle: &'a Oracle<'a>, input: Input<'a>, mode: Mode) -> Sheet<'a> {
        Sheet {
            reader: Reader::new(oracle.problem, input, mode),
            oracle,
            lines: vec![AnswerLine::new(Vec::new())],
            line_of_answer: HashMap::default(),
            line_of_case: vec![NO_ANSWER],
            breaches: vec![None],
            has_breach: false,
            longest_line: 0,
        }
    }

    pub fn problem(&self) -> &'a Problem {
        self.oracle.problem
    }

    /// Reads and answers the next batch, and tells whether it has a case.
    pub fn advance(&mut self) -> Result<bool, Error> {
        let has_cases = self.reader.advance()?;
        if self.reader.is_done() {
            self.oracle.expect_only(self.reader.catalog().cases().len());
        }
        self.answer_new_cases();
        Ok(has_cases)
    }

    fn answer_new_cases(&mut self) {
        let problem = self.problem();
        let new = &self.reader.catalog().cases()[self.line_of_case.len() - 1..];
        for (&case, answer) in new.iter().zip(self.oracle.answer_all(new)) {
            let breach = problem.breach(case).or(answer.err().map(Breach::from));
            self.has_breach |= breach.is_some();
            self.breaches.push(breach);
            self.line_of_case.push(answer.map_or(NO_ANSWER, |answer| {
                *self.line_of_answer.entry(answer).or_insert_with(|| {
                    let text = problem.words.say(answer) + "\n";
                    self.longest_line = self.longest_line.max(text.len());
                    self.lines.push(AnswerLine::new(text.into_bytes()));
                    self.lines.len() as u32 - 1
                })
            }));
        }
    }

    /// Puts on `page` the answers to the first `cases` of the batch. A case with none adds no line.
    pub fn render(&self, cases: usize, page: &mut Page) {
        page.buffer.resize(page.buffer.len().max(cases * self.longest_line + AnswerLine::HEAD), 0);
        let (text, mut end) = (&mut page.buffer[..], 0);
        for &id in &self.reader.batch()[..cases] {
            let line = &self.lines[self.line_of_case[id as usize] as usize];
            match line.text.len() {
                ..=AnswerLine::HEAD => text[end..end + AnswerLine::HEAD].copy_from_slice(&line.head),
                length => text[end..end + length].copy_from_slice(&line.text),
            }
            end += line.text.len();
        }
        page.length = end;
    }

    /// Whether the batch is sure to have an answer for every case.
    pub fn is_complete(&self) -> bool {
        self.reader.unreadable() == 0 && self.breaking_cases().all(|index| self.answer(index).is_some())
    }

    /// The answer, with its line end, to the case at `index` in the batch.
    pub fn answer(&self, index: usize) -> Option<&[u8]> {
        let line = self.line_of_case[self.reader.batch()[index] as usize];
        (line != NO_ANSWER).then(|| &self.lines[line as usize].text[..])
    }

    pub fn case(&self, index: usize) -> Option<Case> {
        self.reader.catalog().case(self.reader.batch()[index])
    }

    /// The indexes in the batch of the cases that the problem doesn't allow.
    pub fn breaking_cases(&self) -> impl Iterator<Item = usize> + '_ {
        let suspects = if self.has_breach { self.reader.batch() } else { &[] };
        suspects.iter().enumerate().filter(|&(_, &id)| self.breaches[id as usize].is_some()).map(|(i, _)| i)
    }

    /// What is wrong with one of the [`Sheet::breaking_cases`].
    pub fn breach(&self, index: usize) -> Fault {
        let breach = self.breaches[self.reader.batch()[index] as usize].expect("the case breaks a promise");
        let case = self.case(index).expect("only a readable case breaks a promise");
        let [x, o] = Player::BOTH.map(|player| case.board.marks(player).len());
        let cause = match breach {
            Breach::Finished | Breach::InPlay => breach.to_string(),
            _ => format!("{breach} ({x} x, {o} o)"),
        };
        let fault = Fault::new(self.reader.name(), self.reader.place(index), FaultKind::Promise, cause);
        self.about(index, fault)
    }

    /// The index of the first case in the batch that has no answer, and the error that says why.
    pub fn unanswerable(&self) -> Option<(usize, Error)> {
        let index = self.breaking_cases().find(|&index| self.answer(index).is_none())?;
        let mut fault = self.breach(index);
        if !matches!(self.breaches[self.reader.batch()[index] as usize], Some(Breach::Unanswerable(_))) {
            fault.cause += ", so it has no answer";
        }
        Some((index, fault.into()))
    }

    /// `fault`, with the number and the drawing of the case at `index` in the batch.
    pub fn about(&self, index: usize, fault: Fault) -> Fault {
        let board = self.case(index).map(|case| self.problem().draw(case)).unwrap_or_default();
        Fault { case: Some(self.reader.number(index)), board, ..fault }
    }
}
