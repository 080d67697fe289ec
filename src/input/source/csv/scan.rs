//! Finds the delimiters and line ends of CSV, 64 bytes at a time. One sweep serves to cut a chunk, to count
//! its lines and to split it.
//!
//! Here and in the other vector code, `inline(always)` is no mere hint: only what is inlined into
//! `dispatch!` is compiled with the CPU features that it has detected.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::byte_set::ByteSet;
use crate::buffer::Buffer;
use crate::input::LineError;

/// What a sweep has found in a text that starts with a record.
#[derive(Clone, Debug)]
pub(crate) struct Scan {
    /// The delimiters, CRs and LFs outside quotes.
    pub(super) separators: ByteSet,
    /// Only those CRs and LFs.
    pub(super) line_ends: ByteSet,
    /// How many times the byte that lines are counted by comes, also inside quotes.
    pub line_breaks: u64,
    /// Whether some quoted field has a line end in it.
    pub spans_lines: bool,
    /// Whether some quoted field goes on after its closing quote.
    pub has_text_after_quotes: bool,
    /// No record has more delimiters than this inside its quotes.
    pub most_quoted_delimiters: usize,
    /// The offset of a quote that is still open at the end.
    open_quote: Option<usize>,
}

impl Scan {
    /// Lines are counted by CR if that is `line_break`, and otherwise by LF.
    pub fn new(text: &Buffer, delimiter: u8, line_break: u8) -> Scan {
        dispatch!(Level::new(), simd => sweep(simd, text, delimiter, line_break))
    }

    /// Returns where the last whole record of `text` ends, and forgets the separators after that.
    /// If the text `is_last`, a quote left open is a fault, given with its offset.
    pub fn cut(&mut self, text: &[u8], is_last: bool) -> Result<usize, (usize, LineError)> {
        if is_last && let Some(offset) = self.open_quote {
            return Err((offset, LineError::UnclosedQuote));
        }
        // An LF may yet follow, and belongs with its CR.
        let last_crs = if is_last { 0 } else { text.iter().rev().take_while(|&&byte| byte == b'\r').count() };
        self.line_ends.keep_before(text.len() - last_crs);
        let cut = self.line_ends.last().map_or(0, |last| last + 1);
        self.separators.keep_before(cut);
        Ok(cut)
    }
}

#[inline(always)]
fn sweep<S: Simd>(simd: S, text: &Buffer, delimiter: u8, line_break: u8) -> Scan {
    let (line_break, other_end) = if line_break == b'\r' { (b'\r', b'\n') } else { (b'\n', b'\r') };
    let (mut separators, mut line_ends) = (ByteSet::none_of(text.len()), ByteSet::none_of(text.len()));
    let (mut quoting, mut line_breaks) = (Quoting::default(), 0);
    let blocks = &text.padded().as_chunks::<64>().0[..text.len().div_ceil(64)];
    // The blocks before this one need no more than a quick look, if they have no quote or second kind of line end.
    let mut quick_until = text.len() / 64;
    // The separators of the block before. The text starts a field, as if one came just before it.
    let mut before = 1 << 63;
    for (index, (bytes, words)) in
        blocks.iter().zip(separators.0.iter_mut().zip(&mut line_ends.0)).enumerate()
    {
        let bytes = u8x64::from_slice(simd, bytes);
        let (is_break, is_other_end) = (bytes.simd_eq(line_break), bytes.simd_eq(other_end));
        let (is_quote, is_delimiter) = (bytes.simd_eq(b'"'), bytes.simd_eq(delimiter));
        let mut breaks = is_break.to_bitmask();
        let (mut separators, mut line_ends) = (breaks | is_delimiter.to_bitmask(), breaks);
        if index >= quick_until || (is_quote | is_other_end).any_true() {
            let present = u64::MAX >> (64 * index + 64).saturating_sub(text.len());
            breaks &= present;
            line_ends = breaks | (is_other_end.to_bitmask() & present);
            separators = line_ends | (separators & present);
            let quotes = is_quote.to_bitmask() & present;
            let field_starts = separators << 1 | before >> 63;
            let quoted = quoting.follow(64 * index, quotes, field_starts, present & !(separators | quotes));
            quoting.note_quoted(quoted, separators & !line_ends, line_ends);
            (separators, line_ends) = (separators & !quoted, line_ends & !quoted);
            quick_until = if quoting.reaches_on() { 0 } else { text.len() / 64 };
        }
        line_breaks += u64::from(breaks.count_ones());
        (*words.0, *words.1, before) = (separators, line_ends, separators);
    }
    Scan {
        separators,
        line_ends,
        line_breaks,
        spans_lines: quoting.line_ends != 0,
        has_text_after_quotes: quoting.trailers != 0,
        most_quoted_delimiters: quoting.most_delimiters as usize,
        open_quote: (quoting.inside != 0).then_some(quoting.last_opener),
    }
}

/// What the quotes of the blocks so far come to.
#[derive(Default)]
struct Quoting {
    /// All ones if the last block ended inside quotes.
    inside: u64,
    /// 1 if its last byte was a closing quote.
    after_closer: u64,
    /// The offset of the last quote that started a field.
    last_opener: usize,
    /// Not 0 once text has directly followed a closing quote.
    trailers: u64,
    /// Not 0 once a line has ended inside quotes.
    line_ends: u64,
    /// The quoted delimiters since the start of the last block in which a record ended, and the most of those.
    delimiters: u32,
    most_delimiters: u32,
}

impl Quoting {
    /// Whether the quotes so far bear on the next block.
    #[inline(always)]
    fn reaches_on(&self) -> bool {
        self.inside | self.after_closer != 0
    }

    /// Returns the bytes inside quotes of the block at `offset`. `plain` ones are neither quotes nor separators.
    #[inline(always)]
    fn follow(&mut self, offset: usize, mut quotes: u64, field_starts: u64, plain: u64) -> u64 {
        let after_closer = std::mem::take(&mut self.after_closer);
        self.trailers |= after_closer & plain;
        if quotes == 0 {
            return self.inside;
        }
        let quoted = loop {
            let quoted = prefix_parity(quotes) ^ self.inside;
            // A quote opens only at the start of a field, or as the second half of `""`.
            let stray = quotes & quoted & !(field_starts | (quotes & !quoted) << 1 | after_closer);
            if stray == 0 {
                break quoted;
            }
            quotes ^= stray & stray.wrapping_neg();
        };
        let (openers, closers) = (quotes & quoted & field_starts, quotes & !quoted);
        self.last_opener = openers.checked_ilog2().map_or(self.last_opener, |bit| offset + bit as usize);
        self.trailers |= closers << 1 & plain;
        (self.inside, self.after_closer) = ((quoted >> 63).wrapping_neg(), closers >> 63);
        quoted
    }

    /// Takes note of the delimiters and line ends of a block that are among its `quoted` bytes.
    #[inline(always)]
    fn note_quoted(&mut self, quoted: u64, delimiters: u64, line_ends: u64) {
        let count = (delimiters & quoted).count_ones();
        self.line_ends |= line_ends & quoted;
        self.most_delimiters = self.most_delimiters.max(self.delimiters + count);
        self.delimiters = count + if line_ends & !quoted == 0 { self.delimiters } else { 0 };
    }
}

/// Sets each bit that has an odd number of set bits at or below it.
#[inline(always)]
fn prefix_parity(bits: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].into_iter().fold(bits, |bits, shift| bits ^ bits << shift)
}
