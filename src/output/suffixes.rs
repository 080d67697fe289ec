//! The text that ends each row, written once for each different answer.

use enum_map::Enum;
use foldhash::HashMap;

use super::added::Answer;
use super::{Added, Answers, Keep};
use crate::audit::{Grade, LabelCheck};
use crate::buffer::Buffer;

/// A stretch of [`Suffixes::text`]. An empty one means that the row is not written.
#[derive(Clone, Copy, PartialEq)]
pub struct Span {
    pub start: u32,
    pub len: u32,
}

const NOT_YET: Span = Span { start: u32::MAX, len: 0 };
/// The ways that a row's label and grade can combine.
const VARIANTS: usize = (LabelCheck::LENGTH + 1) * (Grade::LENGTH + 1);

#[derive(Clone)]
pub struct Suffixes {
    added: Added,
    delimiter: Option<u8>,
    keep: Vec<Keep>,
    pub text: Buffer,
    pub longest: usize,
    spans: Vec<Span>,
    keys: Vec<u32>,
    /// Thousands of boards share a few hundred answers, which then stay in the nearest cache.
    shared: HashMap<Vec<u8>, Span>,
}

impl Suffixes {
    pub fn new(added: Added, delimiter: Option<u8>, keep: Vec<Keep>) -> Suffixes {
        let (text, shared) = Default::default();
        Suffixes { added, delimiter, keep, text, longest: 0, spans: Vec::new(), keys: Vec::new(), shared }
    }

    /// Writes the suffixes that are new in `answers`.
    pub fn update(&mut self, answers: &Answers) {
        self.keys.clear();
        if !answers.ids_last {
            self.text.clear();
            self.spans.clear();
            for row in 0..answers.ids.len() {
                let span = self.write(answers.of(row));
                self.spans.push(span);
            }
        } else if answers.audits.is_empty() {
            for seen in &answers.seen[self.spans.len()..] {
                let span = self.write_shared(seen.as_ref().map(Answer::from));
                self.spans.push(span);
            }
        } else {
            self.spans.resize(answers.seen.len() * VARIANTS, NOT_YET);
            for (row, (&id, &(label, grade))) in answers.ids.iter().zip(answers.audits).enumerate() {
                let label = label.map_or(LabelCheck::LENGTH, Enum::into_usize);
                let key = id as usize * VARIANTS
                    + label * (Grade::LENGTH + 1)
                    + grade.map_or(Grade::LENGTH, Enum::into_usize);
                if self.spans[key] == NOT_YET {
                    self.spans[key] = self.write_shared(answers.of(row));
                }
                self.keys.push(key as u32);
            }
        }
    }

    /// The suffix of each row, after [`Suffixes::update`].
    #[inline]
    pub fn by_row<'a>(&'a self, answers: &'a Answers) -> impl Iterator<Item = Span> + 'a {
        let (keys, spans) = (if self.keys.is_empty() { answers.ids } else { &self.keys }, &self.spans[..]);
        keys.iter().map(move |&key| spans[key as usize])
    }

    #[inline]
    fn write(&mut self, answer: Option<Answer>) -> Span {
        let start = self.text.len();
        if let Some(answer) = answer.filter(|answer| answer.is_among(&self.keep)) {
            self.added.write(&mut self.text, self.delimiter, answer);
        }
        self.longest = self.longest.max(self.text.len() - start);
        Span { start: start as u32, len: (self.text.len() - start) as u32 }
    }

    fn write_shared(&mut self, answer: Option<Answer>) -> Span {
        let span = self.write(answer);
        let text = &self.text.bytes()[span.start as usize..];
        if let Some(&known) = self.shared.get(text) {
            self.text.truncate(span.start as usize);
            return known;
        }
        self.shared.insert(text.to_vec(), span);
        span
    }
}
