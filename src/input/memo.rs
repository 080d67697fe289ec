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
    any: HashMap<Box<[u8]>, T>,
}

impl<T: Copy> Memo<T> {
    /// `filler` is any value; it is never returned.
    pub fn new(filler: T) -> Memo<T> {
        Memo { short: Box::new([(0, filler); SLOTS]), any: HashMap::default() }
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
        if let Some(&known) = self.any.get(field.raw()) {
            return known;
        }
        let meaning = understand(&field.value());
        if self.any.len() < MAX_ENTRIES && field.len <= MAX_KEY_BYTES {
            self.any.insert(field.raw().into(), meaning);
        }
        meaning
    }
}
