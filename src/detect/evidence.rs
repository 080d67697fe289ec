//! How much evidence is enough.

/// The most rows on which readings are tried. A share of this many rows is known to within about 5%.
pub const SAMPLE_ROWS: usize = 400;
/// The rows that are looked at to see what a column might hold, before any reading is tried.
pub const GLANCE_ROWS: usize = 24;
/// How much of a file is read first. More is read only if that shows no board.
pub const HEAD_BYTES: usize = 256 << 10;
/// How many places along the rest of a plain file give rows to the sample.
pub const PROBES: u64 = 100;
/// The fewest rows that count as evidence. Five coin tosses all come up heads only once in 32 tries.
pub const FEWEST_ROWS: usize = 5;
/// The fewest findings that a rival reading must clear to be offered. This is below [`FEWEST_ROWS`], because the
/// rival must also keep the sound rows sound.
pub const FEWEST_CLEARED: usize = 3;
/// The most positions that are searched, rather than looked up, to see what the labels mean.
pub const SEARCHED_ROWS: usize = 48;
/// The most offers in a question.
pub const MAX_OFFERS: usize = 10;

/// Whether `part` is at least a sixth of `whole`: more than stray damage explains.
pub fn many(part: usize, whole: usize) -> bool {
    part > 0 && 6 * part >= whole
}

/// Whether `part` is at least two thirds of `whole`: well above the 43% of random 3x3 fillings that are legal
/// for some starter.
pub fn most(part: usize, whole: usize) -> bool {
    part > 0 && 3 * part >= 2 * whole
}

/// Whether `part` is at least nine tenths of `whole`. A share between [`most`] and this leads to a question.
/// Thanks to that gap, two samples of one file can't silently lead to different readings.
pub fn nearly_all(part: usize, whole: usize) -> bool {
    part > 0 && 10 * part >= 9 * whole
}

/// The rows on which one reading does better than another, and those on which it does worse.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Lead {
    pub wins: usize,
    pub losses: usize,
}

impl Lead {
    /// Counts pairs of results, each pair from the two readings of one row.
    pub fn of<T: Ord>(rows: impl Iterator<Item = (T, T)>) -> Lead {
        rows.fold(Lead::default(), |Lead { wins, losses }, (own, other)| Lead {
            wins: wins + usize::from(own > other),
            losses: losses + usize::from(own < other),
        })
    }

    /// Whether wins outnumber losses by about two standard deviations (a sign test). One win and no loss
    /// passes.
    pub fn is_clear(self) -> bool {
        self.wins as f64 > self.losses as f64 + 3.0 * (self.losses as f64).sqrt()
    }

    pub fn is_beyond_chance(self) -> bool {
        self.is_clear() && self.wins >= FEWEST_ROWS
    }

    /// Whether the lead removes nearly all of the other reading's `findings`, with hardly any new ones.
    pub fn clears(self, findings: usize) -> bool {
        self.is_clear() && self.wins >= FEWEST_CLEARED && nearly_all(self.wins - self.losses, findings)
    }
}

/// How one row fares under a reading.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RowFit {
    Unreadable,
    /// It is read, but breaks a rule.
    Faulty,
    Sound,
}

impl RowFit {
    pub fn sound_if(is_sound: bool) -> RowFit {
        if is_sound { RowFit::Sound } else { RowFit::Faulty }
    }
}

/// How each row of the sample fares under a reading.
#[derive(Clone)]
pub struct Fit(pub Vec<RowFit>);

impl Fit {
    pub fn readable(&self) -> usize {
        self.0.iter().filter(|&&row| row != RowFit::Unreadable).count()
    }

    pub fn sound(&self) -> usize {
        self.0.iter().filter(|&&row| row == RowFit::Sound).count()
    }

    pub fn faulty(&self) -> usize {
        self.readable() - self.sound()
    }

    /// Whether most readable rows are sound, which is far more than chance would give.
    pub fn fits(&self) -> bool {
        most(self.sound(), self.readable())
    }

    pub fn lead_over(&self, other: &Fit) -> Lead {
        Lead::of(self.0.iter().zip(&other.0))
    }

    pub fn reads_far_more_than(&self, other: &Fit) -> bool {
        self.readable() > 0 && !most(other.readable(), self.readable())
    }

    /// Whether `other` can be dropped: `self` reads far more rows, or it fits and `other` is worse beyond
    /// chance.
    pub fn rules_out(&self, other: &Fit) -> bool {
        // In a small sample, the share of sound rows must be well above [`most`] to be more than luck.
        let luck = 2 * self.faulty().isqrt();
        let surely_fits = most(self.sound().saturating_sub(luck), self.readable());
        self.reads_far_more_than(other) || (surely_fits && self.lead_over(other).is_beyond_chance())
    }

    /// Whether `self` rules `other` out, or at least makes nearly all of its faulty rows sound.
    pub fn explains(&self, other: &Fit) -> bool {
        self.rules_out(other) || self.lead_over(other).clears(other.faulty())
    }

    /// Like [`Fit::rules_out`], for moves counted from 0 against moves counted from 1. One of the two must be
    /// right, so a small lead will do.
    pub fn rules_out_base(&self, other: &Fit) -> bool {
        let is_read = |fit: &Fit| Vec::from_iter(fit.0.iter().map(|&row| row != RowFit::Unreadable));
        let reads_more = Lead::of(is_read(self).into_iter().zip(is_read(other))).is_beyond_chance();
        (self.fits() && self.lead_over(other).is_clear()) || (reads_more && !other.lead_over(self).is_clear())
    }
}

/// The readings that no other rules out. If several are left, they are a question.
pub fn unrefuted<T: Clone>(readings: &[T], rules_out: impl Fn(&T, &T) -> bool) -> Vec<T> {
    let left = Vec::from_iter(
        readings.iter().filter(|own| !readings.iter().any(|other| rules_out(other, own))).cloned(),
    );
    // A may rule out B, B rule out C, and C rule out A. Then all stay.
    if left.is_empty() { readings.to_vec() } else { left }
}

/// Like [`unrefuted`], but `usual` is the default. It is the only result unless another reading clears its
/// findings. It is dropped, which spares a question, only if another reads far more rows, or fits nearly
/// every row while `usual` doesn't fit.
pub fn usual_or_better<T: Clone>(usual: &T, others: &[T], fit: impl Fn(&T) -> &Fit) -> Vec<T> {
    let better = Vec::from_iter(others.iter().filter(|other| fit(other).explains(fit(usual))).cloned());
    let mut left = unrefuted(&better, |own, other| fit(own).rules_out(fit(other)));
    let is_decisive = |other: &T| {
        let (usual, other) = (fit(usual), fit(other));
        let fits_alone = !usual.fits() && nearly_all(other.sound(), other.readable());
        other.reads_far_more_than(usual) || (fits_alone && other.rules_out(usual))
    };
    if !left.iter().any(is_decisive) {
        left.insert(0, usual.clone());
    }
    left
}
