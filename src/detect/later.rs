//! The later files of a batch. They keep the first file's rules, and may differ from it only in their symbols.

use std::sync::Arc;

use super::evidence::{HEAD_BYTES, most};
use super::reading::Reading;
use super::sample::Sample;
use super::table::{Search, Start};
use super::user_options::UserOptions;
use super::{moves, propose};
use crate::game::Size;
use crate::input::{Flags, Head, InputError, Layout, ReadOptions};

impl Reading {
    /// The table and the layout of a later source, which must have the same columns.
    pub fn follow(&self, mut start: Start, given: UserOptions) -> Result<(Sample, Layout), InputError> {
        let alike = match &mut start {
            Start::Text(head) => self.on_alike_file(head, given)?,
            _ => None,
        };
        let later = match alike {
            Some(later) => later,
            None => {
                // The rows of all files are at the same path.
                let read = ReadOptions { rows: self.sample.path.clone(), ..given.read.clone() };
                Search { given: UserOptions { read: &read, ..given }, first: Some(self) }
                    .table(start)?
                    .remove(0)
            }
        };
        if self.may_differ_in_base(given)
            && let Some(first) = *self.sure_base.get_or_init(|| moves::sure_base(self, given))
            && let Some(found) = moves::sure_base(&later, given).filter(|&found| found != first)
        {
            let [found, first] = [found, first].map(|base| Flags::of("base", base).to_string());
            return Err(InputError::WrittenOtherwise { found, first });
        }
        Ok((Arc::unwrap_or_clone(later.sample), later.layout))
    }

    /// The grid that a later file's boards show, if it differs from this reading's. For example,
    /// `xo./.../.../...` has 12 cells but is 4x3, not 3x4.
    pub fn other_grid(&self, sample: &Sample, given: UserOptions) -> Option<Size> {
        if self.size() == Size::CLASSIC || !self.layout.has_cells() {
            return None;
        }
        let mut found = propose::find(&Arc::new(sample.clone()), given).ok()?;
        found.retain(|it| it.layout.has_cells() && it.layout.columns == self.layout.columns);
        if found.iter().any(|it| it.size() == self.size()) { None } else { found.first().map(Reading::size) }
    }

    fn may_differ_in_base(&self, given: UserOptions) -> bool {
        given.audits.grade.is_some() && given.stated_base().or(self.layout.base()).is_none()
    }

    /// This reading on the first few rows of a later file, if that starts as the first file did and has about
    /// the same share of legal boards. Most shards do, and there may be thousands, so they get no closer
    /// look.
    fn on_alike_file(&self, head: &mut Head, given: UserOptions) -> Result<Option<Reading>, InputError> {
        // Under gravity only moves in the outermost columns show whether moves count from 0 or 1, so a few
        // rows are not enough.
        if self.game().has_gravity() && self.may_differ_in_base(given) {
            return Ok(None);
        }
        head.extend(HEAD_BYTES)?;
        Ok(self.sample.repeated_in(head).map(|sample| self.on(sample)).filter(
            |Reading { fit, boards, .. }| {
                fit.readable() == boards.len()
                    && most(fit.sound() * self.boards.len(), self.fit.sound() * boards.len())
            },
        ))
    }
}
