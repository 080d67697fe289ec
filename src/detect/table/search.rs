//! The search for a table's reading: any that fits, or in a later file that of the batch's first file.

use std::sync::Arc;

use crate::detect::evidence::nearly_all;
use crate::detect::reading::Reading;
use crate::detect::sample::Sample;
use crate::detect::user_options::UserOptions;
use crate::detect::{episodes, propose};
use crate::input::{GameOptions, Header, InputError, ReadOptions};

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub given: UserOptions<'a>,
    /// How the first file of the batch is read. `None` in that file itself.
    pub first: Option<&'a Reading>,
}

impl Search<'_> {
    pub(super) fn first_header(&self) -> Option<&Header> {
        self.first.map(|first| &first.sample.header)
    }

    /// Adds the derived columns to `sample`, and finds the readings that fit it. There is at least one.
    pub(super) fn layouts(&self, sample: Sample) -> Result<Vec<Reading>, InputError> {
        let sample = sample.derived(&self.given.read.extract, self.first_header())?;
        match self.first {
            Some(first) => Ok(vec![self.like_first(first, sample)?]),
            None => propose::find(&Arc::new(sample), self.given),
        }
    }

    /// The first file's reading, or one with other symbols if that can't read the rows.
    fn like_first(&self, first: &Reading, sample: Sample) -> Result<Reading, InputError> {
        if !sample.header.is_like(&first.sample.header) {
            let [found, expected] = [&sample, &first.sample].map(|it| it.header.to_string());
            return Err(InputError::ColumnsDiffer { found, expected });
        }
        if let Some(rules) = first.sample.declared {
            episodes::check_alike(rules, sample.declared.as_slice(), self.given)?;
        }
        let same = first.on(sample);
        if nearly_all(same.fit.sound(), same.rows) {
            return Ok(same);
        }
        let mut read = ReadOptions { board: None, history: None, ..self.given.read.clone() };
        let flag = if first.layout.base().is_some() { &mut read.history } else { &mut read.board };
        *flag = Some(same.sample.header.describe(&first.layout.columns));
        let game = GameOptions { size: Some(first.size()), ..*self.given.game };
        let given = UserOptions { read: &read, game: &game, ..self.given };
        let found = propose::find(&same.sample, given).unwrap_or_default();

        let is_respelled = |it: &&Reading| {
            it.is_usual && nearly_all(it.fit.readable(), it.rows) && it.layout.base() == first.layout.base()
        };
        if !same.reads_most()
            && let Some(own) = found.iter().find(is_respelled)
        {
            return Ok(own.clone());
        }
        // Symbols that only make more boards legal are an error, and are never adopted without asking.
        if let Some(own) = found.first().filter(|own| own.fit.explains(&same.fit)) {
            let [found, first] = [own, &same].map(|it| it.layout_flags().to_string());
            if found != first {
                return Err(InputError::WrittenOtherwise { found, first });
            }
        }
        Ok(same)
    }
}

/// Whether the error says only that the board is not where it was looked for.
pub fn is_not_found(error: &InputError) -> bool {
    use InputError::{ColumnsDiffer, NoBoard, NoBoardIn, NoColumn, ShortHeader};
    matches!(error, NoBoard | NoBoardIn { .. } | NoColumn { .. } | ShortHeader { .. } | ColumnsDiffer { .. })
}
