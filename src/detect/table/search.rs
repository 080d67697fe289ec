//! What a table is searched for: any layout, or that of the batch's first file.

use crate::detect::candidate::{Candidate, Candidates};
use crate::detect::evidence::nearly_all;
use crate::detect::given::UserOptions;
use crate::detect::propose;
use crate::detect::sample::Sample;
use crate::game::Game;
use crate::input::{GameOptions, Header, InputError, Layout, ReadOptions};

/// A table, and the layouts that fit it. There is at least one.
pub type Proposal = (Sample, Candidates);

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub given: UserOptions<'a>,
    /// `None` in the first file itself.
    pub first: Option<FirstFile<'a>>,
}

/// How the first file of a batch is read.
#[derive(Clone, Copy)]
pub struct FirstFile<'a> {
    pub sample: &'a Sample,
    pub layout: &'a Layout,
    pub game: Game,
}

impl Search<'_> {
    pub(super) fn first_header(&self) -> Option<&Header> {
        self.first.map(|first| &first.sample.header)
    }

    /// Adds the derived columns to `sample`, and finds the layouts in it.
    pub(super) fn layouts(&self, sample: Sample) -> Result<Proposal, InputError> {
        let sample = sample.derived(&self.given.read.extract, self.first_header())?;
        let found = match self.first {
            Some(first) => vec![first.layout_in(&sample, self.given)?],
            None => propose::find(&sample, self.given)?,
        };
        Ok((sample, found))
    }
}

/// Whether the error says only that the board is not where it was looked for.
pub fn is_not_found(error: &InputError) -> bool {
    use InputError::{ColumnsDiffer, NoBoard, NoBoardIn, NoColumn, ShortHeader};
    matches!(error, NoBoard | NoBoardIn { .. } | NoColumn { .. } | ShortHeader { .. } | ColumnsDiffer { .. })
}

impl FirstFile<'_> {
    /// The first file's layout, or one with other symbols if that can't read the rows.
    pub fn layout_in(&self, sample: &Sample, given: UserOptions) -> Result<Candidate, InputError> {
        if !sample.header.is_like(&self.sample.header) {
            let [found, expected] = [sample, self.sample].map(|it| it.header.to_string());
            return Err(InputError::ColumnsDiffer { found, expected });
        }
        if sample.declared.is_some() && self.sample.declared.is_some() {
            let game_in = |sample: &Sample| sample.game_options(given).game(self.game.size());
            let (found, first) = (game_in(sample)?, game_in(self.sample)?);
            if found != first {
                return Err(InputError::WrittenOtherwise {
                    found: found.to_string(),
                    first: first.to_string(),
                });
            }
        }
        let before = Candidate::new(self.layout.clone(), self.game, sample);
        if nearly_all(before.fit.sound(), before.rows) {
            return Ok(before);
        }
        let mut read = ReadOptions { board: None, history: None, ..given.read.clone() };
        let flag = if self.layout.base().is_some() { &mut read.history } else { &mut read.board };
        *flag = Some(sample.header.describe(&self.layout.columns));
        let game = GameOptions { size: Some(self.game.size()), ..*given.game };
        let found =
            propose::find(sample, UserOptions { read: &read, game: &game, ..given }).unwrap_or_default();

        let is_respelled = |it: &&Candidate| {
            it.is_usual && nearly_all(it.fit.readable(), it.rows) && it.layout.base() == self.layout.base()
        };
        if !before.reads_most()
            && let Some(own) = found.iter().find(is_respelled)
        {
            return Ok(own.clone());
        }
        // Other symbols are never taken because they make more boards legal.
        if let Some(own) = found.first().filter(|own| own.fit.explains(&before.fit)) {
            let [found, first] = [&own.layout, self.layout].map(|it| it.flags(&sample.header).to_string());
            if found != first {
                return Err(InputError::WrittenOtherwise { found, first });
            }
        }
        Ok(before)
    }
}
