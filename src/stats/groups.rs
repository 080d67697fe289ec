//! Counts for each value of a column, in bounded memory.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::counts::add_by_key;
use super::{Bins, Counts, VerdictBins};
use crate::audit::Audit;
use crate::input::{Field, Memo};

/// The counts for each value of a column. Of several columns, a value is theirs as a line of CSV: `random,3`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Groups {
    /// The first [`Groups::MAX`] values in sorted order. Keeping those, rather than the first met,
    /// makes every count exact however the rows were shared out.
    pub values: BTreeMap<String, Counts>,
    /// The rows with any other value, or with one longer than [`Groups::MAX_VALUE_BYTES`].
    /// Its games are not counted.
    pub others: Counts,
}

impl Groups {
    /// The most values that get counts of their own.
    pub const MAX: usize = 10_000;
    /// The longest value that does.
    pub const MAX_VALUE_BYTES: usize = 1024;

    pub(super) fn add(&mut self, other: &Groups) {
        add_by_key(&mut self.values, &other.values, Counts::add);
        self.others.add(&other.others);
        while self.values.len() > Groups::MAX {
            let (_, counts) = self.values.pop_last().expect("there are too many");
            self.others.add(&counts);
        }
    }
}

const OTHERS: usize = GroupTable::OTHERS;

/// The names of the groups that have a row in one game. Only the first [`Groups::MAX`] can matter, so no more are kept.
#[derive(Default)]
pub(crate) struct GroupsInGame(BTreeSet<Box<str>>);

/// One worker's groups. It grows to about twice as many as are kept in the end, so that making room is rare.
pub(crate) struct GroupTable {
    names: Names,
    /// The group of each field that was met. Trimming renumbers the groups, so it is not used after that.
    memo: Memo<usize>,
}

struct Names {
    bins: Vec<Bins>,
    indices: foldhash::HashMap<Box<str>, usize>,
    /// Once the groups are full, a value past this one can't be among those kept.
    last_kept: Option<Box<str>>,
}

impl GroupTable {
    /// The index of [`Groups::others`].
    pub const OTHERS: usize = 0;

    pub fn new() -> GroupTable {
        let names = Names { bins: vec![Bins::default()], indices: Default::default(), last_kept: None };
        GroupTable { names, memo: Memo::new(OTHERS) }
    }

    /// The index of the group with a name. It holds until [`GroupTable::make_room`].
    pub fn index_of(&mut self, value: &[u8]) -> usize {
        self.names.index_of(&name(value))
    }

    /// The same for the group that a field names.
    #[inline(always)]
    pub fn index_of_field(&mut self, field: Option<Field>) -> usize {
        let GroupTable { names, memo } = self;
        match field {
            Some(field) if names.last_kept.is_none() => memo.get(field, |value| names.index_of(&name(value))),
            field => self.index_of(&field.map(Field::value).unwrap_or_default()),
        }
    }

    #[inline(always)]
    pub fn count(&mut self, index: usize, verdict: VerdictBins, audit: Audit) {
        let bins = &mut self.names.bins[index];
        bins.add_verdict(verdict, 1);
        bins.add_audit(audit);
    }

    /// Counts a game for a group, unless its last row was in that game too.
    #[inline(always)]
    pub fn count_game(&mut self, index: usize, game: u64) {
        let bins = &mut self.names.bins[index];
        bins.games += u64::from(std::mem::replace(&mut bins.last_game, game) != game);
    }

    /// Names the groups for which a game has been counted, so that its later rows don't count it again.
    pub fn groups_in_game(&self, indices: &[usize]) -> GroupsInGame {
        GroupsInGame(named(&self.names.indices, indices).map(|(name, _)| name.into()).collect())
    }

    /// Counts a game that began in earlier records, for those groups of its later rows that are new to it.
    pub fn carry_game_on(&mut self, indices: &[usize], GroupsInGame(counted): &mut GroupsInGame) {
        for (name, index) in named(&self.names.indices, indices) {
            self.names.bins[index].games += u64::from(counted.insert(name.into()));
        }
        while counted.len() > Groups::MAX {
            counted.pop_last();
        }
    }

    /// To be called after each set of records.
    pub fn make_room(&mut self) {
        if self.names.bins.len() > 2 * Groups::MAX {
            self.names.trim();
        }
    }

    pub(super) fn finish(mut self, blank: &Counts) -> Groups {
        self.names.trim();
        let Names { bins, indices, .. } = self.names;
        let values = indices.into_iter().map(|(value, index)| (value.into(), bins[index].counts(blank)));
        Groups { values: values.collect(), others: bins[OTHERS].counts(blank).without_games() }
    }
}

/// The name and the index of each group among `indices`, without repeats.
fn named<'a>(
    all: &'a foldhash::HashMap<Box<str>, usize>,
    indices: &[usize],
) -> impl Iterator<Item = (&'a str, usize)> {
    let wanted: foldhash::HashSet<usize> = indices.iter().copied().collect();
    all.iter().map(|(name, &index)| (&**name, index)).filter(move |(_, index)| wanted.contains(index))
}

/// A value without its padding. Bytes that are not UTF-8 are spelled out, so that they stay different.
fn name(value: &[u8]) -> Cow<'_, str> {
    let value = value.trim_ascii();
    let spelled = |_| {
        let chunks = value.utf8_chunks();
        chunks.map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
    };
    str::from_utf8(value).map_or_else(spelled, Cow::Borrowed)
}

impl Names {
    fn index_of(&mut self, value: &str) -> usize {
        if value.len() > Groups::MAX_VALUE_BYTES || self.last_kept.as_deref().is_some_and(|last| value > last)
        {
            return OTHERS;
        }
        self.indices.get(value).copied().unwrap_or_else(|| {
            self.indices.insert(value.into(), self.bins.len());
            self.bins.push(Bins::default());
            self.bins.len() - 1
        })
    }

    #[cold]
    fn trim(&mut self) {
        if self.indices.len() <= Groups::MAX {
            return;
        }
        let mut values: Vec<_> = self.indices.drain().collect();
        let (_, (last, _), rest) = values.select_nth_unstable(Groups::MAX - 1);
        self.last_kept = Some(last.clone());
        let mut others = self.bins[OTHERS].clone();
        rest.iter().for_each(|&(_, index)| others.add(&self.bins[index]));
        self.bins[OTHERS] = others;

        // In the order of their bins, each moves down onto one that is no longer needed.
        values.truncate(Groups::MAX);
        values.sort_unstable_by_key(|&(_, index)| index);
        for ((value, from), to) in values.into_iter().zip(OTHERS + 1..) {
            self.bins.swap(from, to);
            self.indices.insert(value, to);
        }
        self.bins.truncate(Groups::MAX + 1);
    }
}
