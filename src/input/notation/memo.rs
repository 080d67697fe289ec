//! A cache of what fields mean.

use std::hash::Hash;

use foldhash::HashMap;

use crate::input::Field;

/// These keep a column of unique or long values from filling memory.
const MAX_ENTRIES: usize = 50_000;
const MAX_KEY_BYTES: usize = 256;
const MAX_SLOTS: usize = 1 << 16;

/// Remembers what fields mean. Columns repeat a few values, so the code that understands a value
/// can be plain and slow: it runs once for each.
#[derive(Clone)]
pub(crate) struct Memo<T> {
    /// A direct-mapped cache in front of `short`, which it grows with. No field packs to 0.
    recent: Vec<(u128, T)>,
    /// Fields under 16 bytes, packed into the key so that a look-up follows no pointer.
    short: HashMap<u128, T>,
    long: HashMap<Box<[u8]>, T>,
}

impl<T: Copy> Memo<T> {
    /// `filler` is any value; it is never returned.
    pub fn new(filler: T) -> Memo<T> {
        Memo { recent: vec![(0, filler)], short: HashMap::default(), long: HashMap::default() }
    }

    /// The meaning of `field`, from `understand` if it is new.
    #[inline]
    pub fn get(&mut self, field: Field, understand: impl FnOnce(&[u8]) -> T) -> T {
        match recent(&self.recent, field.packed()) {
            Some(meaning) => meaning,
            None => self.look_up(field, understand),
        }
    }

    /// Fills in the meaning of each row's [packed](Field::packed) field that is at hand, and returns the other rows.
    /// With nothing else in its loop, this is much quicker than [`Memo::get`].
    #[inline(never)]
    pub fn recall(&self, fields: impl Iterator<Item = Option<u128>>, meanings: &mut [T]) -> Vec<usize> {
        let (slots, mut others) = (&self.recent[..], Vec::new());
        for (row, (field, meaning)) in fields.zip(meanings).enumerate() {
            match recent(slots, field) {
                Some(known) => *meaning = known,
                None => {
                    std::hint::cold_path();
                    others.push(row);
                }
            }
        }
        others
    }

    #[inline(never)]
    fn look_up(&mut self, field: Field, understand: impl FnOnce(&[u8]) -> T) -> T {
        let understand = || understand(&field.value());
        match (field.len, field.packed()) {
            (_, Some(key)) => {
                let meaning = remembered(&mut self.short, key, understand);
                // Sparse, so that a column's few values rarely share a slot.
                let slots = (32 * self.short.len()).next_power_of_two().min(MAX_SLOTS);
                self.recent.resize(slots, (0, meaning));
                self.recent[slot(key, slots)] = (key, meaning);
                meaning
            }
            (..=MAX_KEY_BYTES, _) => match self.long.get(field.raw()) {
                Some(&known) => known,
                None => remembered(&mut self.long, field.raw().into(), understand),
            },
            _ => understand(),
        }
    }
}

#[inline(always)]
fn recent<T: Copy>(slots: &[(u128, T)], key: Option<u128>) -> Option<T> {
    let (other, meaning) = slots[slot(key?, slots.len())];
    (key == Some(other)).then_some(meaning)
}

/// `slots` is a power of two.
#[inline(always)]
fn slot(key: u128, slots: usize) -> usize {
    let folded = key as u64 ^ ((key >> 64) as u64).rotate_left(29);
    let hash = u128::from(folded) * 0x9e37_79b9_7f4a_7c15;
    ((hash as u64 ^ (hash >> 64) as u64) >> 40) as usize & (slots - 1)
}

#[inline]
fn remembered<K: Hash + Eq, T: Copy>(table: &mut HashMap<K, T>, key: K, understand: impl FnOnce() -> T) -> T {
    if let Some(&known) = table.get(&key) {
        return known;
    }
    let meaning = understand();
    if table.len() < MAX_ENTRIES {
        table.insert(key, meaning);
    }
    meaning
}
