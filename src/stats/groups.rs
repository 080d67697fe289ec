//! Counts for each value of a column, in bounded memory.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Counts;
use super::merge::add_by_key;
use crate::input::{Memo, Records};

/// The counts for each value of a column.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Groups {
    /// The first [`Groups::MAX`] values in sorted order. Keeping those, rather than the first met,
    /// makes every count exact however the rows were shared out.
    pub values: BTreeMap<String, Counts>,
    /// The rows with any other value, or with one longer than [`Groups::MAX_VALUE_BYTES`].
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
        self.trim();
    }

    fn trim(&mut self) {
        while self.values.len() > Groups::MAX {
            self.values.pop_last().into_iter().for_each(|(_, counts)| self.others.add(&counts));
        }
    }
}

/// The index of the counts of [`Groups::others`].
const OTHERS: usize = 0;

pub(crate) struct GroupTally {
    column: usize,
    blank: Counts,
    counts: Vec<Counts>,
    indices: foldhash::HashMap<String, usize>,
    /// Once the groups are full, a value past this one can't be among those kept.
    last_kept: Option<String>,
    memo: Memo<usize>,
}

impl GroupTally {
    pub fn new(column: usize, blank: &Counts) -> GroupTally {
        let (blank, counts) = (blank.clone(), vec![blank.clone()]);
        GroupTally {
            column,
            blank,
            counts,
            indices: Default::default(),
            last_kept: None,
            memo: Memo::new(OTHERS),
        }
    }

    /// The counts of the group that a row belongs to.
    #[inline]
    pub fn of(&mut self, records: &Records, row: usize) -> &mut Counts {
        if self.counts.len() > 2 * Groups::MAX {
            self.trim();
        }
        let GroupTally { blank, counts, indices, last_kept, .. } = self;
        let mut index_of = |value: &[u8]| {
            let value = String::from_utf8_lossy(value.trim_ascii());
            if value.len() > Groups::MAX_VALUE_BYTES
                || last_kept.as_deref().is_some_and(|last| *value > *last)
            {
                return OTHERS;
            }
            *indices.entry(value.into()).or_insert_with(|| {
                counts.push(blank.clone());
                counts.len() - 1
            })
        };
        let index = match records.field(row, self.column) {
            Some(field) => self.memo.get(field, index_of),
            None => index_of(b""),
        };
        &mut self.counts[index]
    }

    #[cold]
    fn trim(&mut self) {
        let Groups { values, others } = self.groups();
        *self = GroupTally::new(self.column, &self.blank);
        self.counts[OTHERS] = others;
        self.last_kept = values.keys().next_back().cloned();
        for (value, counts) in values {
            self.indices.insert(value, self.counts.len());
            self.counts.push(counts);
        }
    }

    pub fn groups(&self) -> Groups {
        let values =
            self.indices.iter().map(|(value, &index)| (value.clone(), self.counts[index].clone())).collect();
        let mut groups = Groups { values, others: self.counts[OTHERS].clone() };
        groups.trim();
        groups
    }
}
