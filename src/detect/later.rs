//! The later files of a batch. They keep the first file's rules, and may differ from it only in their symbols.

use std::sync::Arc;

use super::candidate::Candidate;
use super::evidence::{HEAD_BYTES, most};
use super::given::UserOptions;
use super::moves;
use super::reading::Reading;
use super::sample::Sample;
use super::table::{FirstFile, Search, Start};
use crate::input::{Flags, Head, InputError, Layout, ReadOptions};

impl Reading {
    /// The table and the layout of a later source, which must have the same columns.
    pub fn follow(&self, mut start: Start, given: UserOptions) -> Result<(Sample, Layout), InputError> {
        let alike = match &mut start {
            Start::Text(head) => self.alike_sample(head, given)?,
            _ => None,
        };
        let (sample, layout) = match alike {
            Some(sample) => (sample, self.layout.clone()),
            None => self.follow_boards(start, given)?,
        };
        if self.may_differ_in_base(given)
            && let Some(first) = *self.sure_base.get_or_init(|| moves::sure_base(self, given))
        {
            let candidate = Candidate::new(layout.clone(), self.game(), &sample);
            let later = Reading::new(candidate, &Arc::new(sample.clone()), self.checker.turn);
            if let Some(found) = moves::sure_base(&later, given).filter(|&found| found != first) {
                let [found, first] = [found, first].map(|base| Flags::of("base", base).to_string());
                return Err(InputError::WrittenOtherwise { found, first });
            }
        }
        Ok((sample, layout))
    }

    fn may_differ_in_base(&self, given: UserOptions) -> bool {
        given.audits.grade.is_some() && given.stated_base().or(self.layout.base()).is_none()
    }

    /// The first few rows of a file that starts as the first did, and has about as many legal boards.
    /// Most shards do, and there may be thousands, so they get no closer look.
    fn alike_sample(&self, head: &mut Head, given: UserOptions) -> Result<Option<Sample>, InputError> {
        // Under gravity only the first and the last column tell the base, so a few rows are not enough.
        if self.game().has_gravity() && self.may_differ_in_base(given) {
            return Ok(None);
        }
        head.extend(HEAD_BYTES)?;
        Ok(self.sample.repeated_in(head).filter(|sample| {
            let (fit, rows) =
                (Candidate::new(self.layout.clone(), self.game(), sample).fit, sample.rows.len());
            fit.readable() == rows && most(fit.sound() * self.boards.len(), self.fit.sound() * rows)
        }))
    }

    fn follow_boards(&self, start: Start, given: UserOptions) -> Result<(Sample, Layout), InputError> {
        // The rows of all files are at the same path.
        let read = ReadOptions { rows: self.sample.path.clone(), ..given.read.clone() };
        let first = FirstFile { sample: &self.sample, layout: &self.layout, game: self.game() };
        let (sample, mut found) =
            Search { given: UserOptions { read: &read, ..given }, first: Some(first) }.table(start)?;
        Ok((sample, found.remove(0).layout))
    }
}
