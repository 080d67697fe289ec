//! Some of the bytes of a text, as a bit for each.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64, u32x8};

/// Bit `n` of word `w` stands for byte `64 * w + n`.
#[derive(Clone, Debug)]
pub struct ByteSet(pub Vec<u64>);

impl ByteSet {
    /// None of so many bytes. It has a spare word, into which [`ByteSet::repeats`] may look.
    pub fn none_of(bytes: usize) -> ByteSet {
        ByteSet(vec![0; bytes / 64 + 2])
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.0.iter().map(|bits| bits.count_ones() as usize).sum()
    }

    pub fn last(&self) -> Option<usize> {
        let word = self.0.iter().rposition(|&bits| bits != 0)?;
        Some(64 * word + self.0[word].ilog2() as usize)
    }

    pub fn keep_before(&mut self, end: usize) {
        self.0[end / 64] &= (1 << (end % 64)) - 1;
        self.0[end / 64 + 1..].fill(0);
    }

    /// Whether, before `end`, each byte is in the set exactly if the one `period` bytes earlier is.
    #[inline(always)]
    pub fn repeats(&self, period: usize, end: usize) -> bool {
        let (last, shift) = ((end - period) / 64, period % 64);
        let [own, low, high] = [0, period / 64, period / 64 + 1].map(|from| &self.0[from..][..last + 1]);
        let changes = |word: usize| own[word] ^ (low[word] >> shift | high[word] << 1 << (63 - shift));
        let in_last = changes(last) & ((1 << ((end - period) % 64)) - 1);
        (0..last).fold(in_last, |all, word| all | changes(word)) == 0
    }

    /// Fills the start of `offsets` with the offset after each member of the words that reach up to `end`.
    /// It needs room for 64 more.
    #[inline(always)]
    pub fn list<S: Simd>(&self, simd: S, end: usize, mut offsets: &mut [u32]) {
        for (word, &bits) in self.0[..end.div_ceil(64)].iter().enumerate() {
            if bits != 0 {
                list_bits(simd, bits, 64 * word as u32 + 1, &mut offsets[..64]);
                offsets = &mut offsets[bits.count_ones() as usize..];
            }
        }
    }
}

/// For each byte, the numbers of its set bits.
static SET_BITS: [[u32; 8]; 256] = {
    let (mut table, mut byte) = ([[0; 8]; 256], 0);
    while byte < table.len() {
        let (mut bits, mut count) = (byte, 0);
        while bits != 0 {
            table[byte][count] = bits.trailing_zeros();
            (bits, count) = (bits & (bits - 1), count + 1);
        }
        byte += 1;
    }
    table
};

/// Fills the start of `places` with `first` plus the number of each set bit. It writes a group at a
/// time, wanted or not: a branch on each bit would be mispredicted.
#[inline(always)]
fn list_bits<S: Simd>(simd: S, bits: u64, first: u32, places: &mut [u32]) {
    // One instruction there, and slower than the loop below elsewhere.
    if has_avx512(simd) {
        let numbers =
            u8x64::from_fn(simd, |number| number as u8).compress(mask8x64::from_bitmask(simd, bits));
        let ((a, b), (c, d)) = (numbers.widen().0.widen(), numbers.widen().1.widen());
        for (index, (group, numbers)) in places.chunks_exact_mut(16).zip([a, b, c, d]).enumerate() {
            (numbers + first).store_slice(group);
            if bits.count_ones() as usize <= 16 * (index + 1) {
                break;
            }
        }
        return;
    }
    let (mut first, mut count) = (u32x8::splat(simd, first), 0);
    for byte in bits.to_le_bytes() {
        let numbers = u32x8::from_slice(simd, &SET_BITS[usize::from(byte)]);
        (numbers + first).store_slice(&mut places[count..count + 8]);
        first += 8;
        count += byte.count_ones() as usize;
    }
}

#[inline(always)]
fn has_avx512<S: Simd>(_simd: S) -> bool {
    #[cfg(target_arch = "x86_64")]
    return _simd.level().as_avx512().is_some();
    #[cfg(not(target_arch = "x86_64"))]
    false
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn bits_are_listed_alike_on_old_and_new_processors() {
        let mut random = fastrand::Rng::with_seed(0);
        for level in [Level::baseline(), Level::new()] {
            for set in 0..=64 {
                let mut numbers = random.choose_multiple(0..64, set);
                numbers.sort_unstable();
                let (bits, mut places) = (numbers.iter().map(|number| 1 << number).sum(), [0; 64]);
                dispatch!(level, simd => list_bits(simd, bits, 100, &mut places));
                assert!(places[..set].iter().map(|place| place - 100).eq(numbers));
            }
        }
    }

    #[test]
    fn a_set_repeats_unless_one_byte_differs() {
        let mut random = fastrand::Rng::with_seed(0);
        for _ in 0..2000 {
            let (period, times) = (random.usize(1..200), random.usize(1..6));
            let mut members = Vec::from_iter((0..period).map(|_| random.bool())).repeat(times);
            let end = members.len();
            members[random.usize(..end)] ^= random.bool();
            let mut set = ByteSet::none_of(end);
            (0..end).for_each(|at| set.0[at / 64] |= u64::from(members[at]) << (at % 64));
            assert_eq!(set.repeats(period, end), members[period..] == members[..end - period]);
        }
    }
}
