use std::borrow::Borrow;
use std::hash::Hash;

use foldhash::HashMap;

use super::records::Field;

const SLOTS: usize = 512;
/// These keep a column of unique or long values from filling memory.
const MAX_ENTRIES: usize = 1 << 16;
const MAX_KEY_BYTES: usize = 256;

/// Remembers what fields mean. Columns repeat a few values, so the code that understands a value
/// can be plain and slow: it runs once for each.
#[derive(Clone)]
pub(crate) struct Memo<T> {
    /// Fields of up to seven bytes, packed into a word that is never 0.
    short: Box<[(u64, T); SLOTS]>,
    /// Fields of up to 31 bytes, with their length in the last, which compare without a call.
    medium: HashMap<(u128, u128), T>,
    any: HashMap<Box<[u8]>, T>,
}

impl<T: Copy> Memo<T> {
    /// `filler` is any value; it is never returned.
    pub fn new(filler: T) -> Memo<T> {
        Memo { short: Box::new([(0, filler); SLOTS]), medium: HashMap::default(), any: HashMap::default() }
    }

    /// The meaning of `field`, from `understand` if it is new.
    #[inline(always)]
    pub fn get(&mut self, field: Field, understand: impl FnOnce(&[u8]) -> T) -> T {
        let Some(word) = field.padded.first_chunk().filter(|_| field.len < 8) else {
            return self.look_up(field, understand);
        };
        // A set bit above the bytes tells the length.
        let end = 1 << (8 * field.len);
        let key = u64::from_le_bytes(*word) & (end - 1) | end;
        let slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize;
        if self.short[slot].0 != key {
            self.short[slot] = (key, self.look_up(field, understand));
        }
        self.short[slot].1
    }

    #[inline(never)]
    fn look_up(&mut self, field: Field, understand: impl FnOnce(&[u8]) -> T) -> T {
        let Some(block) = field.padded.first_chunk::<32>().filter(|_| field.len < 32) else {
            let is_kept = field.len <= MAX_KEY_BYTES;
            return remember(
                &mut self.any,
                field.raw(),
                || is_kept.then(|| field.raw().into()),
                || understand(&field.value()),
            );
        };
        let half = |from: usize| {
            let bytes = u128::from_le_bytes(block[from..from + 16].try_into().expect("16 bytes"));
            bytes & !u128::MAX.unbounded_shl(8 * field.len.saturating_sub(from) as u32)
        };
        let key = (half(0), half(16) | (field.len as u128) << 120);
        remember(&mut self.medium, &key, || Some(key), || understand(&field.value()))
    }
}

/// The meaning that `map` has for `key`, or a new one, which is kept under `owned` if there is room.
#[inline(always)]
fn remember<K: Borrow<Q> + Hash + Eq, Q: Hash + Eq + ?Sized, T: Copy>(
    map: &mut HashMap<K, T>,
    key: &Q,
    owned: impl FnOnce() -> Option<K>,
    understand: impl FnOnce() -> T,
) -> T {
    map.get(key).copied().unwrap_or_else(|| {
        let meaning = understand();
        if map.len() < MAX_ENTRIES {
            map.extend(owned().map(|key| (key, meaning)));
        }
        meaning
    })
}
