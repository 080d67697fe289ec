//! Counts for each value of a column, in bounded memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::add::{add_by_key, add_if_both};
use super::{Bins, Counts, Ending, GameResults, LostGame, LostGames, VerdictBins, bin};
use crate::audit::Audit;
use crate::game::{Outcome, Player};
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
    /// For each group as x and each as o, x's results. Only for up to [`Groups::MAX_PAIRED`] groups.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pairings: Option<BTreeMap<String, BTreeMap<String, GameResults>>>,
}

impl Groups {
    /// The most values that get counts of their own.
    pub const MAX: usize = 10_000;
    /// The longest value that does.
    pub const MAX_VALUE_BYTES: usize = 1024;
    /// The most groups whose games against each other are counted.
    pub const MAX_PAIRED: usize = 12;

    pub(super) fn add(&mut self, other: &Groups) {
        add_by_key(&mut self.values, &other.values, Counts::add);
        self.others.add(&other.others);
        add_if_both(&mut self.pairings, &other.pairings, |own, other| {
            add_by_key(own, other, |own, other| add_by_key(own, other, GameResults::add))
        });
        self.pairings.take_if(|_| self.values.len() > Groups::MAX_PAIRED);
        while self.values.len() > Groups::MAX {
            let (_, counts) = self.values.pop_last().expect("there are too many");
            self.others.add(&counts);
        }
    }
}

const OTHERS: usize = GroupTable::OTHERS;

/// The groups that have a row in a game which is counted in pieces. They go by name, since each worker has its
/// own indices.
#[derive(Default)]
pub(crate) struct GroupsInGame {
    /// Whether each has moved for x and for o. Only the first [`Groups::MAX`] can matter, so no more are kept.
    sides: BTreeMap<Arc<str>, [bool; 2]>,
    /// The first to move for each side.
    pairing: [Option<Arc<str>>; 2],
}

/// One worker's groups. It grows to about twice as many as are kept in the end, so that making room is rare.
pub(crate) struct GroupTable {
    names: Names,
    /// The group of each field that was met. Trimming renumbers the groups, so it is not used after that.
    memo: Memo<usize>,
    /// By the indices of the groups that played x and o.
    pairings: Box<[[GameResults; Groups::MAX_PAIRED + 1]; Groups::MAX_PAIRED + 1]>,
}

struct Names {
    groups: Vec<Group>,
    indices: foldhash::HashMap<Arc<str>, usize>,
    /// Once the groups are full, a value past this one can't be among those kept.
    last_kept: Option<Arc<str>>,
}

#[derive(Default)]
struct Group {
    name: Arc<str>,
    bins: Bins,
    games: u64,
    results: GameResults,
    /// The number of the last game in which it had a row for x, for o, and for neither.
    last_games: [u64; 3],
    lost_games: LostGames,
}

impl GroupTable {
    /// The index of [`Groups::others`].
    pub const OTHERS: usize = 0;

    pub fn new() -> GroupTable {
        let names = Names { groups: vec![Group::default()], indices: Default::default(), last_kept: None };
        GroupTable { names, memo: Memo::new(OTHERS), pairings: Default::default() }
    }

    /// The index of the group with a name. It holds until [`GroupTable::make_room`].
    pub fn index_of(&mut self, value: &[u8]) -> usize {
        self.names.index_of(&name(value))
    }

    /// The same for a field.
    #[inline(always)]
    pub fn index_of_field(&mut self, field: Option<Field>) -> usize {
        let GroupTable { names, memo, .. } = self;
        match field {
            Some(field) if names.last_kept.is_none() => memo.get(field, |value| names.index_of(&name(value))),
            field => self.index_of(&field.map(Field::value).unwrap_or_default()),
        }
    }

    /// Fills in the index of each row's group that is at hand, by its packed field. Returns the other rows.
    pub fn recall(&self, fields: impl Iterator<Item = Option<u128>>, groups: &mut [usize]) -> Vec<usize> {
        match self.names.last_kept {
            None => self.memo.recall(fields, groups),
            Some(_) => Vec::from_iter(0..groups.len()),
        }
    }

    #[inline(always)]
    pub fn count(&mut self, index: usize, verdict: VerdictBins, audit: Audit) {
        let bins = &mut self.names.groups[index].bins;
        bins.add_verdict(verdict, 1);
        bins.add_audit(audit);
    }

    /// Counts a whole game for the groups of its rows, each of which comes with its mover.
    #[inline(always)]
    pub fn count_game(
        &mut self,
        number: u64,
        rows: impl DoubleEndedIterator<Item = (usize, Option<Player>)>,
        ending: Ending,
    ) {
        let mut pairing = [OTHERS; 3];
        for (index, mover) in rows.rev() {
            let (group, side) = (&mut self.names.groups[index], bin(mover));
            if index != OTHERS {
                pairing[side] = index;
            }
            if group.last_games[side] != number {
                group.games += u64::from(!group.last_games.contains(&number));
                group.last_games[side] = number;
                mover.into_iter().for_each(|side| group.results.count(side, ending));
            }
        }
        self.count_pairing([pairing[0], pairing[1]], ending);
    }

    #[inline(always)]
    fn count_pairing(&mut self, [x, o]: [usize; 2], ending: Ending) {
        if let Some(results) = self.pairings.get_mut(x).and_then(|row| row.get_mut(o)) {
            results.count(Player::X, ending);
        }
    }

    /// Counts one more row of a game that is counted in pieces, and has had `outcome` so far.
    pub fn carry_game_on(
        &mut self,
        game: &mut GroupsInGame,
        index: usize,
        mover: Option<Player>,
        outcome: Outcome,
    ) {
        let (group, ending) = (&mut self.names.groups[index], Ending { outcome, was_counted: false });
        let is_counted = mover.is_some_and(|side| game.pairing[side as usize].as_ref() == Some(&group.name));
        if index == OTHERS || is_counted {
            return;
        }
        group.games += u64::from(!game.sides.contains_key(&group.name));
        let sides = game.sides.entry(group.name.clone()).or_default();
        if let Some(side) = mover.filter(|&side| !std::mem::replace(&mut sides[side as usize], true)) {
            group.results.count(side, ending);
            if game.pairing[side as usize].is_none() {
                game.pairing[side as usize] = Some(group.name.clone());
                self.count_pairing_of(game, ending);
            }
        }
        if game.sides.len() > Groups::MAX {
            game.sides.pop_last();
        }
    }

    /// Counts the end of such a game, which was unfinished until now.
    pub fn end_game(&mut self, game: &GroupsInGame, ending: Ending) {
        for (name, sides) in &game.sides {
            let index = self.names.index_of(name);
            for side in Player::BOTH.into_iter().filter(|&side| sides[side as usize]) {
                self.names.groups[index].results.count(side, ending);
            }
        }
        self.count_pairing_of(game, ending);
    }

    fn count_pairing_of(&mut self, game: &GroupsInGame, ending: Ending) {
        let index = |name: &Option<Arc<str>>| name.as_ref().map_or(OTHERS, |name| self.names.index_of(name));
        let pairing = game.pairing.each_ref().map(index);
        self.count_pairing(pairing, ending);
    }

    /// `None` for [`Groups::others`].
    pub fn name(&self, index: usize) -> Option<&Arc<str>> {
        (index != OTHERS).then(|| &self.names.groups[index].name)
    }

    pub(super) fn lost_games_of(&self, name: &str) -> Option<&LostGames> {
        Some(&self.names.groups[*self.names.indices.get(name)?].lost_games)
    }

    #[inline]
    pub fn lost_games(&mut self, index: usize) -> Option<&mut LostGames> {
        (index != OTHERS).then(|| &mut self.names.groups[index].lost_games)
    }

    /// To be called after each set of records.
    pub fn make_room(&mut self) {
        if self.names.groups.len() > 2 * Groups::MAX {
            self.names.trim();
        }
    }

    /// Also hands over the groups' lost games.
    pub(super) fn finish(mut self, blank: &Counts, has_games: bool, lost: &mut Vec<LostGame>) -> Groups {
        self.names.trim();
        let others = self.names.groups[OTHERS].bins.counts(blank);
        let mut groups = self.names.groups.split_off(OTHERS + 1);
        let by_opponent = |results: &[GameResults]| {
            let met =
                groups.iter().zip(&results[1..]).filter(|(_, results)| **results != GameResults::default());
            BTreeMap::from_iter(met.map(|(group, results)| (group.name.to_string(), *results)))
        };
        let pairings =
            groups.iter().zip(&self.pairings[1..]).map(|(x, row)| (x.name.to_string(), by_opponent(row)));
        let pairings = (has_games && groups.len() <= Groups::MAX_PAIRED).then(|| pairings.collect());

        let mut values = BTreeMap::new();
        groups.sort_by(|one, other| one.name.cmp(&other.name));
        for Group { name, bins, games, results, lost_games, .. } in groups {
            let counts = bins.counts(blank);
            values
                .insert(name.to_string(), if has_games { counts.with_games(games, results) } else { counts });
            lost.extend(lost_games.finish());
        }
        Groups { values, others, pairings }
    }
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
            let name = Arc::<str>::from(value);
            self.indices.insert(name.clone(), self.groups.len());
            self.groups.push(Group { name, ..Group::default() });
            self.groups.len() - 1
        })
    }

    #[cold]
    fn trim(&mut self) {
        if self.indices.len() <= Groups::MAX {
            return;
        }
        let (others, named) = self.groups.split_first_mut().expect("the others are first");
        let (_, last, rest) =
            named.select_nth_unstable_by(Groups::MAX - 1, |one, other| one.name.cmp(&other.name));
        self.last_kept = Some(last.name.clone());
        rest.iter().for_each(|group| others.bins.add(&group.bins));
        self.groups.truncate(Groups::MAX + 1);
        self.indices.clear();
        self.indices.extend(self.groups.iter().map(|group| group.name.clone()).zip(0..).skip(1));
    }
}
