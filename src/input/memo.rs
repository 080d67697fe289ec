use std::hash::{Hash, Hasher};

use foldhash::HashMap;

use super::records::Field;

const SLOTS: usize = 512;
/// These keep a column of unique or long values from filling memory.
const MAX_ENTRIES: usize = 50_000;
const MAX_KEY_BYTES: usize = 256;

/// Remembers what fields mean. Columns repeat a few values, so the code that understands a value
/// can be plain and slow: it runs once for each.
#[derive(Clone)]
pub(crate) struct Memo<T> {
    /// Fields of up to seven bytes that were met lately, packed into a word that is never 0.
    tiny: Box<[(u64, T); SLOTS]>,
    short: HashMap<Packed<2>, T>,
    medium: HashMap<Packed<8>, T>,
    long: HashMap<Box<[u8]>, T>,
}

/// A field of less than `8 * WORDS` bytes, with its length in the last. Kept in the table itself, it
/// is hashed and compared with no pointer to follow and no branch on its length.
#[derive(Clone, Copy, Eq)]
struct Packed<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Packed<WORDS> {
    #[inline(always)]
    fn new(field: Field) -> Packed<WORDS> {
        static MASKS: [[u8; 64]; 2] = [[0xff; 64], [0; 64]];
        let (bytes, _) = field.padded[..8 * WORDS].as_chunks();
        let (masks, _) = MASKS.as_flattened()[64 - field.len..][..8 * WORDS].as_chunks();
        let mut words = std::array::from_fn(|i| u64::from_le_bytes(bytes[i]) & u64::from_le_bytes(masks[i]));
        words[WORDS - 1] |= (field.len as u64) << 56;
        Packed(words)
    }
}

impl<const WORDS: usize> PartialEq for Packed<WORDS> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |difference, (own, other)| difference | (own ^ other)) == 0
    }
}

impl<const WORDS: usize> Hash for Packed<WORDS> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|&word| hasher.write_u64(word));
    }
}

impl<T: Copy> Memo<T> {
    /// `filler` is any value; it is never returned.
    pub fn new(filler: T) -> Memo<T> {
        let (short, medium, long) = Default::default();
        Memo { tiny: Box::new([(0, filler); SLOTS]), short, medium, long }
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
        if self.tiny[slot].0 != key {
            self.tiny[slot] = (key, self.look_up(field, understand));
        }
        self.tiny[slot].1
    }

    #[inline(never)]
    fn look_up(&mut self, field: Field, understand: impl FnOnce(&[u8]) -> T) -> T {
        let understand = || understand(&field.value());
        match field.len {
            ..16 => remembered(&mut self.short, Packed::new(field), understand),
            16..64 => remembered(&mut self.medium, Packed::new(field), understand),
            64..=MAX_KEY_BYTES => match self.long.get(field.raw()) {
                Some(&known) => known,
                None => remembered(&mut self.long, field.raw().into(), understand),
            },
            _ => understand(),
        }
    }
}

#[inline(always)]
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
