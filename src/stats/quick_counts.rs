//! [`Counts`] in the form that is quick to add a row to.

use enum_map::{Enum, EnumArray, EnumMap};

use super::add::add_each;
use super::{Counts, PlayCounts};
use crate::audit::{Audit, Grade, LabelCheck, MoveFlags};
use crate::game::Outcome;
use crate::verdict::{Reason, Status, Verdict};

/// Each array has a last bin for the rows to which it doesn't apply, so counting needs no branch.
#[derive(Clone, Default)]
pub(crate) struct Bins {
    status: [u64; Status::LENGTH],
    /// The reasons and then the outcomes, since no row has both.
    details: [u64; Reason::LENGTH + Outcome::LENGTH + 1],
    /// By label and grade.
    audits: [[u64; Grade::LENGTH + 1]; LabelCheck::LENGTH + 1],
    flags: [u64; MoveFlags::COUNT],
}

/// The bins that a verdict falls in.
#[derive(Clone, Copy)]
pub(crate) struct VerdictBins {
    status: Status,
    detail: u8,
}

/// The place of a value among those of its type, with `None` last.
#[inline]
pub(crate) fn bin<K: Enum>(key: Option<K>) -> usize {
    key.map_or(K::LENGTH, K::into_usize)
}

impl VerdictBins {
    #[inline]
    pub fn of(verdict: &Verdict) -> VerdictBins {
        let detail = verdict.reason.map_or(Reason::LENGTH + bin(verdict.outcome), Reason::into_usize);
        VerdictBins { status: verdict.status, detail: detail as u8 }
    }
}

impl Bins {
    #[inline]
    pub fn add_verdict(&mut self, verdict: VerdictBins, rows: u64) {
        self.status[verdict.status.into_usize()] += rows;
        self.details[usize::from(verdict.detail)] += rows;
    }

    #[inline(always)]
    pub fn add_audit(&mut self, (label, grade, flags): Audit) {
        self.audits[bin(label)][bin(grade)] += 1;
        self.flags[flags.index()] += 1;
    }

    pub fn add(&mut self, other: &Bins) {
        add_each(&mut self.status, &other.status);
        add_each(&mut self.details, &other.details);
        add_each(self.audits.as_flattened_mut(), other.audits.as_flattened());
        add_each(&mut self.flags, &other.flags);
    }

    /// The bins as counts. A figure that is `None` in `blank` stays so, and games are left out.
    pub fn counts(&self, blank: &Counts) -> Counts {
        fn map<K: EnumArray<u64>>(bins: &[u64]) -> EnumMap<K, u64> {
            EnumMap::from_fn(|key: K| bins[key.into_usize()])
        }
        let graded = |grade: Grade| self.audits.iter().map(|grades| grades[grade.into_usize()]).sum();
        Counts {
            rows: self.status.iter().sum(),
            status: map(&self.status),
            reasons: map(&self.details),
            outcome: blank.outcome.map(|_| map(&self.details[Reason::LENGTH..])),
            labels: blank.labels.map(|_| map(&self.audits.map(|grades| grades.iter().sum::<u64>()))),
            grades: blank.grades.map(|_| EnumMap::from_fn(graded)),
            play: blank.play.map(|_| PlayCounts::of(&self.flags)),
        }
    }
}
