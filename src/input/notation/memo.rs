//! A cache of what fields mean.

use std::hash::Hash;

use foldhash::HashMap;

use crate::input::records::Field;

/// These keep a column of unique or long values from filling memory.
const MAX_ENTRIES: usize = 50_000;
const MAX_KEY_BYTES: usize = 256;
const MAX_SLOTS: usize = 1 << 14;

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
        self.recent_meaning(field).unwrap_or_else(|| self.look_up(field, understand))
    }

    /// Fills in `meanings` from `start` on, up to the first row whose `field` is not in the cache. Returns that row.
    /// With no call in it, this loop is far quicker than one over [`Memo::get`].
    #[inline(always)]
    pub fn fill_while_recent<'a>(
        &self,
        start: usize,
        field: impl Fn(usize) -> Option<Field<'a>>,
        meanings: &mut [T],
    ) -> usize {
        for (meaning, row) in meanings[start..].iter_mut().zip(start..) {
            let Some(known) = field(row).and_then(|it| self.recent_meaning(it)) else { return row };
            *meaning = known;
        }
        meanings.len()
    }

    #[inline(always)]
    fn recent_meaning(&self, field: Field) -> Option<T> {
        let key = field.packed()?;
        let (other, meaning) = self.recent[self.slot(key)];
        (key == other).then_some(meaning)
    }

    #[inline]
    fn slot(&self, key: u128) -> usize {
        let folded = key as u64 ^ ((key >> 64) as u64).rotate_left(29);
        let hash = u128::from(folded) * 0x9e37_79b9_7f4a_7c15;
        ((hash as u64 ^ (hash >> 64) as u64) >> 40) as usize & (self.recent.len() - 1)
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
                let slot = self.slot(key);
                self.recent[slot] = (key, meaning);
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
