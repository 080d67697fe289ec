//! Finds the delimiters and line ends of CSV, 64 bytes at a time.
//!
//! Here and in the other vector code, `inline(always)` is no mere hint: only what is inlined into
//! `dispatch!` is compiled with the CPU features that it has detected.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::buffer::Buffer;

/// What a block of 64 bytes holds outside quotes. Bit `n` is byte `n`.
pub struct ScannedBlock {
    pub offset: usize,
    /// Delimiters, CR and LF.
    pub separators: u64,
    /// CR and LF.
    pub line_ends: u64,
    /// The quotes that start a quoted field.
    pub openers: u64,
    /// Text that directly follows a closing quote.
    pub trailers: u64,
    /// Not 0 if a line has ended inside quotes, in this block or an earlier one.
    pub quoted_line_ends: u64,
}

/// Calls `visit` on each block of `text`, which starts a record. Returns whether it ends in quotes.
#[inline(always)]
pub fn scan<S: Simd>(simd: S, text: &Buffer, delimiter: u8, mut visit: impl FnMut(ScannedBlock)) -> bool {
    let (blocks, _) = text.padded().as_chunks::<64>();
    // How the block before ended. `inside` is all ones if it ended inside quotes. The others are 1 if its last
    // byte was a separator, or a closing quote.
    let (mut inside, mut after_separator, mut after_closer) = (0, 1, 0);
    let mut quoted_line_ends = 0;
    for (index, bytes) in blocks[..text.len().div_ceil(64)].iter().enumerate() {
        let offset = index * 64;
        let present = u64::MAX >> (offset + 64).saturating_sub(text.len());
        let bytes = u8x64::from_slice(simd, bytes);
        let mut quotes = bytes.simd_eq(b'"').to_bitmask() & present;
        let mut line_ends = (bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r')).to_bitmask() & present;
        if inside != 0 && quotes == 0 {
            // In the middle of a quoted text.
            quoted_line_ends |= line_ends;
            continue;
        }
        let mut separators = line_ends | (bytes.simd_eq(delimiter).to_bitmask() & present);

        let (mut openers, plain) = (0, present & !(separators | quotes));
        let mut trailers = after_closer & plain;
        if quotes == 0 {
            after_closer = 0;
        } else {
            let field_starts = separators << 1 | after_separator;
            let quoted = loop {
                let quoted = prefix_parity(quotes) ^ inside;
                // A quote opens only at the start of a field, or as the second half of `""`.
                let stray = quotes & quoted & !(field_starts | (quotes & !quoted) << 1 | after_closer);
                if stray == 0 {
                    break quoted;
                }
                quotes ^= stray & stray.wrapping_neg();
            };
            openers = quotes & quoted & field_starts;
            trailers |= (quotes & !quoted) << 1 & plain;
            quoted_line_ends |= line_ends & quoted;
            (separators, line_ends) = (separators & !quoted, line_ends & !quoted);
            (inside, after_closer) = ((quoted >> 63).wrapping_neg(), (quotes & !quoted) >> 63);
        }
        after_separator = separators >> 63;
        visit(ScannedBlock { offset, separators, line_ends, openers, trailers, quoted_line_ends });
    }
    inside != 0
}

/// Sets each bit that has an odd number of set bits at or below it.
#[inline(always)]
fn prefix_parity(bits: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].into_iter().fold(bits, |bits, shift| bits ^ bits << shift)
}
