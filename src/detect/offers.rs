//! A reading as flags and in words, for what inarow prints and asks.

use super::evidence::MAX_OFFERS;
use super::reading::{Reading, SampledMoves};
use super::sample::Sample;
use crate::audit::MoveReader;
use crate::game::{First, Size};
use crate::input::{Checker, Flags, Form, Layout, Question, ReadOptions, Syntax};

impl Reading {
    /// The flag that says whether `moves` count from 0 or 1.
    pub(super) fn base_flag(&self, moves: &MoveReader) -> Flags {
        Flags::default().with_some(if self.checker.is_history { "grade_base" } else { "base" }, moves.base())
    }

    /// Every option that this reading amounts to, defaults included. Offers are made from the differences
    /// between two such lists.
    pub(super) fn all_flags(&self) -> Flags {
        let Checker { game, turn, .. } = self.checker;
        let mut flags = (self.layout.flags(&self.sample.header))
            .with("order", self.layout.order)
            .with("size", game.size())
            .with("line", game.line())
            .switch("misere", game.is_misere())
            .switch("gravity", game.has_gravity());
        if let Some(SampledMoves { reader, .. }) = &self.moves {
            flags = flags.with("grade", self.sample.header.describe(&reader.columns));
            flags = flags.switch("after_move", reader.is_after);
        }
        match turn.to_move {
            Some(side) => flags.with("to_move", side),
            None => flags.with("first", turn.first),
        }
    }

    /// The flags that reproduce this reading for a source with this `sample` and `layout`.
    pub fn flags_for(&self, sample: &Sample, layout: &Layout) -> Flags {
        let Checker { game, turn, .. } = self.checker;
        let is_classic = game.size() == Size::CLASSIC;
        let mut extracts = Vec::from_iter(sample.extracts.iter().map(|(_, extract)| extract));
        extracts.dedup();
        let mut flags = Flags::default()
            .with_some("rows", sample.path.as_ref())
            .with_each("extract", &extracts)
            .and(layout.flags(&sample.header))
            .with_some("size", Some(game.size()).filter(|_| !is_classic))
            .with_some("line", Some(game.line()).filter(|&line| !is_classic || line != 3));
        if game.is_misere() {
            flags = flags.switch("misere", true);
        }
        if game.has_gravity() {
            flags = flags.switch("gravity", true);
        }
        let implied = if turn.to_move.is_some() || self.sides.is_some() { First::Either } else { First::X };
        flags = flags
            .with_some("first", Some(turn.first).filter(|&first| first != implied))
            .with_some("to_move", turn.to_move);
        if let Some(sides) = &self.sides {
            flags = flags.with(sides.role.into(), sample.header.describe(&[sides.column]));
        }
        let Syntax::Delimited(delimiter) = sample.syntax else { return flags };
        let delimiter = (delimiter != b',').then(|| ReadOptions::spell_delimiter(delimiter));
        flags.with_some("delimiter", delimiter).switch("header", sample.header.is_given)
    }

    /// The flags that select this reading's layout and grid.
    pub(super) fn layout_flags(&self) -> Flags {
        let flags = self.layout.flags(&self.sample.header);
        if self.size() == Size::CLASSIC { flags } else { flags.with("size", self.size()) }
    }

    /// The layout and the grid in words, such as `3x3 boards in column board`.
    pub(super) fn meaning(&self) -> String {
        let header = &self.sample.header;
        let columns = header.describe(&self.layout.columns);
        let place =
            format!("{} {}", if self.layout.columns.len() == 1 { "column" } else { "columns" }, columns);
        match &self.layout.form {
            Form::History { base, .. } => format!("moves in {place}, counted from {base}"),
            Form::Sides(_) => format!("{} boards in {place}, where x has the first", self.size()),
            Form::Moves => format!("a move on each row, in {place}"),
            Form::OneHot => format!(
                "{} boards as flags, with x at the first cell in column {}",
                self.size(),
                header.describe(&self.layout.columns[..1])
            ),
            Form::Text(_, marks) | Form::Cells(marks) if !self.layout.has_letters() => {
                format!("{} boards in {place}, where {} is x and {} is o", self.size(), marks.x, marks.o)
            }
            _ => format!("{} boards in {place}", self.size()),
        }
    }
}

/// Offers the layouts of some readings.
pub fn ask_which_layout(seen: &str, readings: &[Reading]) -> Question {
    Question::new(seen, readings.iter().take(MAX_OFFERS).map(|it| (it.layout_flags(), it.meaning())))
}
