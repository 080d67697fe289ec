//! Answers, and a problem's words for them.

use enum_map::{Enum, EnumMap};
use strum::{Display, EnumString};

use super::case::Promise;
use super::format::EmptyLine;
use super::template::{NumberTemplate, Placeholder};
use crate::game::{Illegal, Outcome};

/// A key of the `[answers]` table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Enum, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum AnswerKind {
    XToMove,
    OToMove,
    XWon,
    OWon,
    Drawn,
    InPlay,
    Finished,
    Legal,
    X,
    O,
    Win,
    Loss,
    First,
    Second,
    Draw,
    Yes,
    No,
    Games,
    Move,
    None,
    Illegal,
}

impl AnswerKind {
    /// This kind, and then the more general kinds to fall back on if the problem gives it no words.
    pub fn with_fallbacks(self) -> impl Iterator<Item = AnswerKind> {
        use AnswerKind::{Drawn, Finished, InPlay, Legal, OToMove, OWon, XToMove, XWon};
        std::iter::successors(Some(self), |kind| match kind {
            XToMove | OToMove => Some(InPlay),
            XWon | OWon | Drawn => Some(Finished),
            InPlay | Finished => Some(Legal),
            _ => None,
        })
    }

    /// Whether no case that keeps the `promises` has an answer of this kind.
    pub fn is_ruled_out_by(self, promises: &[Promise]) -> bool {
        let is_among = |group| self.with_fallbacks().any(|wider| wider == group);
        promises.iter().any(|promise| match promise {
            Promise::Legal => false,
            Promise::InPlay => is_among(AnswerKind::Finished),
            Promise::Finished | Promise::Full => is_among(AnswerKind::InPlay),
            Promise::Won => is_among(AnswerKind::InPlay) || self == AnswerKind::Drawn,
        })
    }

    /// What its words may hold, beside the number of the case.
    pub fn placeholders(self) -> &'static [Placeholder] {
        use AnswerKind::*;
        match self {
            Games => &[Placeholder::X, Placeholder::O, Placeholder::Draw],
            Move => &[Placeholder::Row, Placeholder::Column, Placeholder::Cell],
            X | O | Win | Loss | First | Second | Draw => {
                &[Placeholder::Marks, Placeholder::Plies, Placeholder::Score]
            }
            XToMove | OToMove | XWon | OWon | Drawn | InPlay | Finished | Legal => &[Placeholder::Marks],
            Yes | No | None | Illegal => &[],
        }
    }
}

/// An answer, before it is put in a problem's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CaseAnswer {
    pub kind: AnswerKind,
    /// Why the board is illegal, where the problem has words for that reason.
    pub reason: Option<Illegal>,
    /// The values of the kind's [`AnswerKind::placeholders`].
    pub numbers: [i32; 3],
}

impl CaseAnswer {
    pub fn new(kind: AnswerKind, numbers: [i32; 3]) -> CaseAnswer {
        CaseAnswer { kind, reason: None, numbers }
    }

    pub fn yes_if(holds: bool) -> CaseAnswer {
        if holds { AnswerKind::Yes } else { AnswerKind::No }.into()
    }
}

impl From<AnswerKind> for CaseAnswer {
    fn from(kind: AnswerKind) -> CaseAnswer {
        CaseAnswer::new(kind, [0; 3])
    }
}

/// The numbers of [`AnswerKind::Games`] for a single game.
pub(crate) fn one_game(outcome: Outcome) -> [i32; 3] {
    [Outcome::X, Outcome::O, Outcome::Draw].map(|end| i32::from(end == outcome))
}

/// How a problem's output is written.
#[derive(Clone, Debug, Default)]
pub(crate) struct OutputFormat {
    pub by_kind: EnumMap<AnswerKind, Option<NumberTemplate>>,
    pub by_reason: EnumMap<Illegal, Option<NumberTemplate>>,
    pub empty_line: EmptyLine,
}

impl OutputFormat {
    pub fn templates(&self) -> impl Iterator<Item = &NumberTemplate> {
        self.by_kind.values().chain(self.by_reason.values()).flatten()
    }

    pub fn has(&self, placeholder: Placeholder) -> bool {
        self.templates().any(|template| template.has(placeholder))
    }

    pub fn illegal(&self, reason: Illegal) -> CaseAnswer {
        CaseAnswer {
            reason: self.by_reason[reason].is_some().then_some(reason),
            ..AnswerKind::Illegal.into()
        }
    }

    pub fn template(&self, answer: CaseAnswer) -> &NumberTemplate {
        let template = answer.reason.map_or(&self.by_kind[answer.kind], |reason| &self.by_reason[reason]);
        template.as_ref().expect("a problem has words for each of its answers")
    }

    /// The line of output for `answer` to the case with this `number`, without its end.
    pub fn render(&self, answer: CaseAnswer, number: u64) -> String {
        let position = |placeholder| answer.kind.placeholders().iter().position(|&own| own == placeholder);
        self.template(answer)
            .render(|placeholder| position(placeholder).map_or(number as i64, |i| answer.numbers[i].into()))
    }

    /// Whether two answers print the same.
    pub fn agree(&self, a: CaseAnswer, b: CaseAnswer) -> bool {
        a == b || self.render(a, 1) == self.render(b, 1)
    }

    /// Whether `text` starts like the answer to some case, right or not.
    pub fn starts_with_an_answer(&self, text: &str) -> bool {
        let starts_with = |text: &str, words: &str| {
            let mut tokens = text.split_ascii_whitespace();
            words.split_ascii_whitespace().all(|word| tokens.next() == Some(word))
        };
        self.templates().any(|template| match template.placeholders().next() {
            None => starts_with(text, template.text()),
            Some(_) => [1, -1].into_iter().any(|score| {
                let words =
                    template.render(|placeholder| if placeholder == Placeholder::Score { score } else { 0 });
                starts_with(&with_numbers_zeroed(text), &with_numbers_zeroed(&words))
            }),
        })
    }
}

fn with_numbers_zeroed(text: &str) -> String {
    let mut symbols: Vec<char> = text.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    symbols.dedup_by(|a, b| (*a, *b) == ('0', '0'));
    symbols.into_iter().collect()
}
