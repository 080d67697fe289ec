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
    reasons: [u64; Reason::LENGTH + 1],
    outcome: [u64; Outcome::LENGTH + 1],
    labels: [u64; LabelCheck::LENGTH + 1],
    grades: [u64; Grade::LENGTH + 1],
    flags: [u64; MoveFlags::COUNT],
}

/// The bins that a verdict falls in.
#[derive(Clone, Copy)]
pub(crate) struct VerdictBins {
    status: Status,
    reason: u8,
    outcome: Option<Outcome>,
}

/// The place of a value among those of its type, with `None` last.
#[inline]
pub(crate) fn bin<K: Enum>(key: Option<K>) -> usize {
    key.map_or(K::LENGTH, K::into_usize)
}

impl VerdictBins {
    #[inline]
    pub fn of(verdict: &Verdict) -> VerdictBins {
        VerdictBins { status: verdict.status, reason: bin(verdict.reason) as u8, outcome: verdict.outcome }
    }
}

impl Bins {
    #[inline]
    pub fn add_verdict(&mut self, verdict: VerdictBins, rows: u64) {
        self.status[verdict.status.into_usize()] += rows;
        self.reasons[usize::from(verdict.reason)] += rows;
        self.outcome[bin(verdict.outcome)] += rows;
    }

    #[inline(always)]
    pub fn add_audit(&mut self, (label, grade, flags): Audit) {
        self.labels[bin(label)] += 1;
        self.grades[bin(grade)] += 1;
        self.flags[flags.index()] += 1;
    }

    pub fn add(&mut self, other: &Bins) {
        add_each(&mut self.status, &other.status);
        add_each(&mut self.reasons, &other.reasons);
        add_each(&mut self.outcome, &other.outcome);
        add_each(&mut self.labels, &other.labels);
        add_each(&mut self.grades, &other.grades);
        add_each(&mut self.flags, &other.flags);
    }

    /// The bins as counts. A figure that is `None` in `blank` stays so, and games are left out.
    pub fn counts(&self, blank: &Counts) -> Counts {
        fn map<K: EnumArray<u64>>(bins: &[u64]) -> EnumMap<K, u64> {
            EnumMap::from_fn(|key: K| bins[key.into_usize()])
        }
        Counts {
            rows: self.status.iter().sum(),
            status: map(&self.status),
            reasons: map(&self.reasons),
            outcome: blank.outcome.map(|_| map(&self.outcome)),
            labels: blank.labels.map(|_| map(&self.labels)),
            grades: blank.grades.map(|_| map(&self.grades)),
            play: blank.play.map(|_| PlayCounts::of(&self.flags)),
        }
    }
}
