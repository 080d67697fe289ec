//! Sixteen flags for each board of a large grid, in at most 30 bytes a board at the peak.
//!
//! A standard hash table doubles, and holds both the old slots and the new while it does. This one
//! is cut into shards, each of which grows by a quarter, on its own.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex};

use foldhash::fast::{FixedState, RandomState};

use crate::game::{Board, Cells, Player};
use crate::memory::{Claim, MemoryBudget, prefetch};
use crate::sync::lock;

const SHARDS: usize = 64;
/// The most boards in a shard of a map that has a [`Pool`].
const BOARDS_BEFORE_POOLING: usize = 256;
/// How many boards ahead of the one that it sets a loop should [prefetch](BoardMap::prefetch).
pub(crate) const PREFETCH_DISTANCE: usize = 8;

/// Flags for each board, which start clear and can only be set. Past its budget, it drops new boards.
pub(crate) struct BoardMap {
    shards: Vec<Shard>,
    pool: Option<Pool>,
}

/// Where the maps of several workers put their boards, so that a board which many meet is held once.
#[derive(Clone)]
pub(crate) struct Pool(Arc<[Mutex<Option<Shard>>; SHARDS]>);

impl Default for Pool {
    fn default() -> Pool {
        Pool(Arc::new(std::array::from_fn(|_| Mutex::new(None))))
    }
}

#[inline]
fn shard_of(board: Board) -> usize {
    FixedState::default().hash_one(board) as usize % SHARDS
}

impl BoardMap {
    /// With a `pool`, the map lacks some of its boards until [`BoardMap::leave_pool`].
    pub fn new(budget: &MemoryBudget, pool: Option<&Pool>) -> BoardMap {
        BoardMap { shards: (0..SHARDS).map(|_| Shard::new(budget)).collect(), pool: pool.cloned() }
    }

    #[inline]
    pub fn get(&self, board: Board) -> u16 {
        let shard = &self.shards[shard_of(board)];
        shard.slots.get(shard.find(board)).map_or(0, |slot| slot.flags)
    }

    /// Starts to load the slots in which `board` is likely to be.
    #[inline]
    pub fn prefetch(&self, board: Board) {
        self.shards[shard_of(board)].prefetch(board);
    }

    /// Sets some flags of a board, and returns those that it had.
    #[inline]
    pub fn set(&mut self, board: Board, flags: u16) -> u16 {
        let index = shard_of(board);
        let shard = &mut self.shards[index];
        if shard.len >= BOARDS_BEFORE_POOLING
            && let Some(Pool(pool)) = &self.pool
        {
            lock(&pool[index]).get_or_insert_with(|| Shard::new(shard.claim.budget())).add(shard);
            shard.clear();
        }
        shard.set(board, flags)
    }

    /// Takes over all that is in the pool, from whichever map. Once each has left, they have all boards between them.
    pub fn leave_pool(&mut self) {
        let Some(Pool(pool)) = self.pool.take() else { return };
        for (own, pooled) in self.shards.iter_mut().zip(&*pool) {
            if let Some(pooled) = lock(pooled).take() {
                own.merge(pooled);
            }
        }
    }

    /// Sets the flags that `other` has, and frees each of its shards before the next is added.
    pub fn merge(&mut self, other: BoardMap) {
        self.shards.iter_mut().zip(other.shards).for_each(|(own, other)| own.merge(other));
    }

    /// Each board that has a flag, with its flags, in no order.
    pub fn iter(&self) -> impl Iterator<Item = (Board, u16)> {
        self.shards.iter().flat_map(Shard::iter)
    }

    /// What it has taken from its budget.
    pub fn bytes(&self) -> u64 {
        self.shards.iter().map(|shard| shard.claim.bytes()).sum()
    }
}

/// Free if it has no flag. With its marks as bytes, it needs no padding.
#[derive(Clone, Copy, Default)]
struct Slot {
    marks: [[u8; 8]; 2],
    flags: u16,
}

impl Slot {
    #[inline]
    fn new(board: Board, flags: u16) -> Slot {
        Slot { marks: Player::BOTH.map(|player| board.marks(player).0.to_ne_bytes()), flags }
    }

    #[inline]
    fn board(&self) -> Board {
        Board::new(Cells(u64::from_ne_bytes(self.marks[0])), Cells(u64::from_ne_bytes(self.marks[1])))
    }
}

/// A hash table with linear probing, at most four fifths full.
struct Shard {
    slots: Vec<Slot>,
    len: usize,
    /// Its own, since adding boards in the order of another table with the same hashes would pile up collisions.
    hasher: RandomState,
    claim: Claim,
}

impl Shard {
    fn new(budget: &MemoryBudget) -> Shard {
        Shard { slots: Vec::new(), len: 0, hasher: RandomState::default(), claim: Claim::new(budget) }
    }

    /// The slot at which the search for `board` starts.
    #[inline]
    fn home(&self, board: Board) -> usize {
        ((u128::from(self.hasher.hash_one(board)) * self.slots.len() as u128) >> 64) as usize
    }

    #[inline]
    fn prefetch(&self, board: Board) {
        let home = self.home(board);
        // Three cache lines hold most searches.
        for index in [home, home + 3, home + 7] {
            self.slots.get(index).map(prefetch);
        }
    }

    /// The slot that has `board`, or else the free one for it. 0 if there are no slots.
    #[inline]
    fn find(&self, board: Board) -> usize {
        let mut index = self.home(board);
        while self.slots.get(index).is_some_and(|slot| slot.flags != 0 && slot.board() != board) {
            index = if index + 1 == self.slots.len() { 0 } else { index + 1 };
        }
        index
    }

    #[inline]
    fn set(&mut self, board: Board, flags: u16) -> u16 {
        let mut index = self.find(board);
        let before = self.slots.get(index).map_or(0, |slot| slot.flags);
        if before == 0 {
            if flags == 0 {
                return 0;
            }
            if 5 * (self.len + 1) > 4 * self.slots.len() {
                let true = self.grow() else { return 0 };
                index = self.find(board);
            }
            self.len += 1;
        }
        self.slots[index] = Slot::new(board, before | flags);
        before
    }

    /// Returns whether there was memory for that.
    #[cold]
    fn grow(&mut self) -> bool {
        let (len, mut slots) = (self.slots.len() + self.slots.len() / 4 + 4, Vec::new());
        let bytes = (len * size_of::<Slot>()) as u64;
        let has_grown = self.claim.replace(bytes, || slots.try_reserve_exact(len));
        if has_grown {
            slots.resize(len, Slot::default());
            for slot in std::mem::replace(&mut self.slots, slots).into_iter().filter(|slot| slot.flags != 0) {
                let index = self.find(slot.board());
                self.slots[index] = slot;
            }
        }
        has_grown
    }

    fn add(&mut self, other: &Shard) {
        let mut ahead = other.iter().skip(PREFETCH_DISTANCE);
        for (board, flags) in other.iter() {
            ahead.next().inspect(|&(board, _)| self.prefetch(board));
            self.set(board, flags);
        }
    }

    fn merge(&mut self, mut other: Shard) {
        if other.len > self.len {
            std::mem::swap(self, &mut other);
        }
        self.add(&other);
    }

    fn clear(&mut self) {
        self.slots.fill(Slot::default());
        self.len = 0;
    }

    fn iter(&self) -> impl Iterator<Item = (Board, u16)> {
        self.slots.iter().filter(|slot| slot.flags != 0).map(|slot| (slot.board(), slot.flags))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    /// Four workers meet the same boards, and their maps are merged within the budget.
    #[test]
    fn pooled_maps_hold_each_board_once_in_32_bytes() {
        const BOARDS: usize = 150_000;
        let (mut rng, pool) = (fastrand::Rng::with_seed(1), Pool::default());
        let boards = Vec::from_iter((0..BOARDS).map(|_| Board::new(Cells(rng.u64(..)), Cells(rng.u64(..)))));
        let unpooled_bytes = 4 * SHARDS * BOARDS_BEFORE_POOLING * 32;
        let budget = MemoryBudget::new((32 * BOARDS + unpooled_bytes) as u64);
        let (mut maps, mut plain) = ([(); 4].map(|()| BoardMap::new(&budget, Some(&pool))), BTreeMap::new());
        for step in 0..4 * BOARDS {
            let (board, flags) = (boards[rng.usize(..BOARDS)], rng.u16(..) & 0x8003);
            maps[step % 4].set(board, flags);
            *plain.entry(board).or_insert(0) |= flags;
        }
        let mut whole = BoardMap::new(&budget, None);
        for mut map in maps {
            map.leave_pool();
            whole.merge(map);
        }
        assert_eq!(budget.check(), Ok(()));
        assert!(boards.iter().all(|board| whole.get(*board) == plain.get(board).copied().unwrap_or(0)));
        plain.retain(|_, flags| *flags != 0);
        assert_eq!((whole.iter().count(), BTreeMap::from_iter(whole.iter())), (plain.len(), plain));
    }
}
