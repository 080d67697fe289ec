//! A transposition table, which any number of threads can use at once.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize, fence};

use memmap2::{MmapMut, MmapRaw};

use crate::game::{Cells, Symmetries};
use crate::memory::prefetch;
use crate::pages;

const SLOTS: usize = 3;
/// The buckets in use at the start.
const FIRST_BUCKETS: usize = 1 << 12;
/// The table grows by a bucket for this many nodes searched. Few nodes are stored and few are met again, so a
/// larger table would only miss the CPU's cache more.
const NODES_PER_BUCKET: u64 = 32;

/// A node without its plies. It is stored whole, so no two nodes can be mistaken for each other.
#[derive(Clone, Copy, Default)]
pub(super) struct Key {
    /// The cells open to each side.
    pub open: [u64; 2],
    attacker_to_move: bool,
}

impl Key {
    #[inline(always)]
    pub fn new(open: [u64; 2], attacker_to_move: bool) -> Key {
        Key { open, attacker_to_move }
    }

    /// The key that this one shares with its rotations and reflections.
    #[inline(always)]
    pub fn least_image(self, symmetries: &Symmetries) -> Key {
        let highs = symmetries.images_of(Cells(self.open[0]));
        let lows = symmetries.images_of(Cells(self.open[1]));
        let images = highs.into_iter().zip(lows).map(|(high, low)| u128::from(high) << 64 | u128::from(low));
        let least = images.fold(u128::MAX, u128::min);
        Key { open: [(least >> 64) as u64, least as u64], ..self }
    }

    /// Equality, without the branches that `==` would take.
    #[inline(always)]
    fn is(self, other: Key) -> bool {
        let turns_differ = u64::from(self.attacker_to_move != other.attacker_to_move);
        (self.open[0] ^ other.open[0]) | (self.open[1] ^ other.open[1]) | turns_differ == 0
    }

    #[inline(always)]
    fn hash(self) -> usize {
        let [high, low] = [self.open[0] ^ 0x9e37_79b9_7f4a_7c15, self.open[1] ^ 0xd6e8_feb8_6659_fd93];
        let product = u128::from(high) * u128::from(low);
        ((product >> 64) as u64 ^ product as u64) as usize
    }
}

/// What has been proved about a key. All zeros is an empty slot, which proves nothing.
#[derive(Clone, Copy, Default)]
struct Entry {
    key: Key,
    /// The attacker wins within this many plies; 0 if that isn't known.
    wins_in: u8,
    /// The attacker doesn't win within this many plies.
    no_win_in: u8,
    /// The logarithm of the nodes that the proof took.
    cost: u8,
}

impl Entry {
    const BITS: usize = 20;

    #[inline(always)]
    fn unpack(open: [u64; 2], bits: u64) -> Entry {
        let field = |shift: u32, width: u32| (bits >> shift & ((1 << width) - 1)) as u8;
        let key = Key { open, attacker_to_move: field(0, 1) == 1 };
        Entry { key, wins_in: field(1, 7), no_win_in: field(8, 7), cost: field(15, 5) }
    }

    #[inline(always)]
    fn pack(self) -> u64 {
        let fields =
            [(self.key.attacker_to_move.into(), 0), (self.wins_in, 1), (self.no_win_in, 8), (self.cost, 15)];
        fields.into_iter().map(|(field, shift)| u64::from(field) << shift).sum()
    }
}

/// One cache line of entries, guarded by a sequence lock (seqlock).
///
/// An entry spans three words, so a reader could see half of an old one and half of a new one. To
/// rule that out, a writer makes `version` odd, stores the words, and makes it even again. A reader
/// loads the version before and after the words, and trusts them only if it was even and unchanged.
/// The fences keep the words' loads and stores between those of the version.
///
/// Since the table is only a cache, nobody retries or waits: a read that overlaps a write is a
/// miss, and a write that overlaps another is dropped.
#[repr(C, align(64))]
struct Bucket {
    /// Odd during a write.
    version: AtomicU64,
    /// All of each entry but its cells; see [`Entry::pack`].
    packed: AtomicU64,
    open: [[AtomicU64; 2]; SLOTS],
}

impl Bucket {
    /// Reads `open`, `packed` and `version`. `None` if a write got in the way.
    #[inline(always)]
    fn load(&self) -> Option<([[u64; 2]; SLOTS], u64, u64)> {
        let version = self.version.load(Acquire);
        let packed = self.packed.load(Relaxed);
        let mut open = [[0; 2]; SLOTS];
        for (open, words) in open.iter_mut().zip(&self.open) {
            *open = [words[0].load(Relaxed), words[1].load(Relaxed)];
        }
        fence(Acquire);
        (version.is_multiple_of(2) && self.version.load(Relaxed) == version)
            .then_some((open, packed, version))
    }

    /// What is known of `key`. Which slot has it is unpredictable, so it uses masks in place of branches.
    #[inline(always)]
    fn find(&self, key: Key) -> Entry {
        let (open, packed, _) = self.load().unwrap_or_default();
        let mut found = 0;
        for (slot, open) in open.into_iter().enumerate() {
            let bits = packed >> (slot * Entry::BITS);
            found |= select_unpredictable(Entry::unpack(open, bits).key.is(key), bits, 0);
        }
        Entry::unpack(key.open, found)
    }

    /// Writes one slot, if the bucket is still at `version`.
    #[inline(always)]
    fn write(&self, version: u64, slot: usize, entry: Entry) {
        if self.version.compare_exchange(version, version + 1, Acquire, Relaxed).is_ok() {
            fence(Release);
            let shift = slot * Entry::BITS;
            let others = self.packed.load(Relaxed) & !(((1 << Entry::BITS) - 1) << shift);
            self.packed.store(others | entry.pack() << shift, Relaxed);
            self.open[slot].iter().zip(entry.key.open).for_each(|(word, open)| word.store(open, Relaxed));
            self.version.store(version + 2, Release);
        }
    }

    /// Adds to what is known of a key, or else replaces the entry that was cheapest to prove.
    #[inline(always)]
    fn insert(&self, mut new: Entry) {
        let Some((open, packed, version)) = self.load() else { return };
        let entry = |slot: usize| Entry::unpack(open[slot], packed >> (slot * Entry::BITS));
        let rank =
            |slot| select_unpredictable(entry(slot).key.is(new.key), 0, usize::from(entry(slot).cost) + 1);
        let least = (0..SLOTS).map(|slot| rank(slot) * 4 + slot).min().unwrap_or(0);
        let (slot, is_same) = (least % 4, least < 4);
        let old =
            Entry::unpack(new.key.open, select_unpredictable(is_same, packed >> (slot * Entry::BITS), 0));
        // Keeps the quicker win. Subtracting 1 wraps a 0, for "unknown", around to the most plies.
        new.wins_in = new.wins_in.wrapping_sub(1).min(old.wins_in.wrapping_sub(1)).wrapping_add(1);
        new.no_win_in = new.no_win_in.max(old.no_win_in);
        new.cost = new.cost.max(old.cost);
        self.write(version, slot, new);
    }
}

/// Proved answers. It starts small and doubles as the search goes on, up to its limit.
pub(super) struct TranspositionTable {
    pages: MmapRaw,
    /// The number of buckets in use, which is a power of two.
    in_use: AtomicUsize,
}

impl TranspositionTable {
    /// A table of at most `bytes`, or of as much as the system grants, and of at least one bucket.
    pub fn new(bytes: u64) -> TranspositionTable {
        let most = (bytes.min(isize::MAX as u64) as usize / size_of::<Bucket>()).max(1).ilog2();
        let pages: Option<MmapMut> =
            (0..=most).rev().find_map(|log| pages::zeroed(size_of::<Bucket>() << log).ok());
        let pages = MmapRaw::from(pages.expect("the system has a page of memory"));
        let in_use = AtomicUsize::new(FIRST_BUCKETS.min(pages.len() / size_of::<Bucket>()));
        TranspositionTable { pages, in_use }
    }

    /// Whether the attacker wins within `plies`, if that is known.
    #[inline(always)]
    pub fn get(&self, key: Key, plies: u8) -> Option<bool> {
        let entry = self.bucket(key).find(key);
        let wins = (1..=plies).contains(&entry.wins_in);
        (wins | (plies <= entry.no_win_in)).then_some(wins)
    }

    /// Starts to load what is known of `key`, so that a later look doesn't wait for memory.
    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        prefetch(self.bucket(key));
    }

    /// Notes whether the attacker `wins` within `plies`, which took `nodes` to prove.
    #[inline(always)]
    pub fn put(&self, key: Key, plies: u8, wins: bool, nodes: u64) {
        let (wins_in, no_win_in) = if wins { (plies, 0) } else { (0, plies) };
        let cost = (nodes + 2).ilog2().min(31) as u8;
        self.bucket(key).insert(Entry { key, wins_in, no_win_in, cost });
    }

    /// Doubles the buckets in use if they are too few for `nodes` searched nodes. Other threads carry on
    /// meanwhile, and at worst miss an entry that has yet to move.
    pub fn grow_for(&self, nodes: u64) {
        let (buckets, old) = (self.buckets(), self.in_use.load(Relaxed));
        let is_crowded = nodes / NODES_PER_BUCKET > old as u64 && old < buckets.len();
        if is_crowded && self.in_use.compare_exchange(old, 2 * old, Relaxed, Relaxed).is_ok() {
            for (from, to) in buckets[..old].iter().zip(&buckets[old..]) {
                for slot in 0..SLOTS {
                    let Some((open, packed, version)) = from.load() else { continue };
                    let entry = Entry::unpack(open[slot], packed >> (slot * Entry::BITS));
                    if entry.key.hash() & old != 0 {
                        to.insert(entry);
                        from.write(version, slot, Entry::default());
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn bucket(&self, key: Key) -> &Bucket {
        &self.buckets()[key.hash() & (self.in_use.load(Relaxed) - 1)]
    }

    #[inline(always)]
    fn buckets(&self) -> &[Bucket] {
        // SAFETY: the mapping is private, page-aligned and lives as long as `self`. A bucket is
        // only atomics, for which zeros are valid and which may be written through `&`.
        unsafe {
            std::slice::from_raw_parts(self.pages.as_mut_ptr().cast(), self.pages.len() / size_of::<Bucket>())
        }
    }
}
