//! CSV and its kin. Tests hold this equal to the `csv` crate.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x64, u8x64};

use super::scan::scan;
use crate::buffer::Buffer;
use crate::input::records::Origin;
use crate::input::{LineError, Records};

pub fn cut(text: &Buffer, delimiter: u8, is_last: bool) -> Result<usize, (usize, LineError)> {
    let bytes = text.bytes();
    let cut = if memchr::memchr(b'"', bytes).is_none() {
        memchr::memrchr2(b'\n', b'\r', bytes).map_or(0, |at| at + 1)
    } else {
        let (cut, open_quote) = dispatch!(Level::new(), simd => last_line_end(simd, text, delimiter));
        match open_quote {
            Some(offset) if is_last => return Err((offset, LineError::UnclosedQuote)),
            _ => cut,
        }
    };
    if !is_last && cut == bytes.len() && bytes.ends_with(b"\r") {
        // An LF may follow, and belongs with its CR.
        let mut shorter = text.clone();
        shorter.truncate(bytes.iter().rposition(|&byte| byte != b'\r').map_or(0, |at| at + 1));
        return self::cut(&shorter, delimiter, false);
    }
    Ok(cut)
}

/// The offset after the last line end, and that of a quote which is still open at the end.
#[inline(always)]
fn last_line_end<S: Simd>(simd: S, text: &Buffer, delimiter: u8) -> (usize, Option<usize>) {
    let (mut cut, mut opened) = (0, 0);
    let after_last = |offset: usize, bits: u64| bits.checked_ilog2().map(|bit| offset + bit as usize + 1);
    let ends_in_quotes = scan(
        simd,
        text,
        delimiter,
        #[inline(always)]
        |block| {
            cut = after_last(block.offset, block.line_ends).unwrap_or(cut);
            opened = after_last(block.offset, block.openers).unwrap_or(opened);
        },
    );
    (cut, ends_in_quotes.then(|| opened - 1))
}

/// Splits `records.chunk`, which holds whole records.
pub fn split_delimited(records: &mut Records, delimiter: u8, width: usize) {
    records.reset(width);
    (records.quoting, records.origin) = (true, Origin::Chunk);
    let Records { chunk, bounds, .. } = records;
    let (fields, line_ends, trailers, quoted_ends) =
        dispatch!(Level::new(), simd => find_bounds(simd, &chunk.text, delimiter, bounds));
    let (text, bounds) = (chunk.text.bytes(), &bounds[..=fields]);

    // Nearly always every row is whole, and the bounds can stay as they are. A CRLF then looks like
    // one more field, which is empty.
    let crlf = usize::from(text.ends_with(b"\r\n"));
    let (rows, stride) = (line_ends >> crlf, width + crlf);
    let ends_in_crlf = |row: &[u32]| {
        let end = row[stride - 1] as usize;
        row[width - 1] as usize == end - 1 && text[..end].ends_with(b"\r\n")
    };
    let empty_fields = || bounds.iter().zip(&bounds[1..]).filter(|&(start, next)| next - start == 1).count();
    if (rows << crlf, rows * stride) == (line_ends, fields)
        && match crlf {
            0 => (1..rows + 1).all(|row| text[bounds[row * stride] as usize - 1] == b'\n'),
            _ => bounds[1..].chunks_exact(stride).all(ends_in_crlf),
        }
        && ((width > 1 && delimiter != b' ') || empty_fields() == rows * crlf)
    {
        (records.rows, records.stride, records.regular) = (rows, stride, true);
    } else {
        let bounds = bounds.to_vec();
        split_irregular(records, delimiter, &bounds);
    }
    (records.spans_lines, records.has_text_after_quotes) = (quoted_ends != 0, trailers != 0);
}

/// Lists 0 and the offset after each separator. Returns the number of separators and of line ends,
/// and whether text follows a closing quote, and whether a line ends inside quotes (each if not 0).
#[inline(always)]
fn find_bounds<S: Simd>(
    simd: S,
    text: &Buffer,
    delimiter: u8,
    bounds: &mut Vec<u32>,
) -> (usize, usize, u64, u64) {
    let (mut fields, mut line_ends, mut trailers, mut quoted_ends) = (0, 0, 0, 0);
    bounds.resize(bounds.len().max(1), 0);
    bounds[0] = 0;
    scan(
        simd,
        text,
        delimiter,
        #[inline(always)]
        |block| {
            if bounds.len() <= fields + 64 {
                bounds.resize(fields + fields / 2 + 1024, 0);
            }
            list_bits(simd, block.separators, block.offset as u32 + 1, &mut bounds[fields + 1..][..64]);
            fields += block.separators.count_ones() as usize;
            line_ends += block.line_ends.count_ones() as usize;
            (trailers, quoted_ends) = (trailers | block.trailers, block.quoted_line_ends);
        },
    );
    (fields, line_ends, trailers, quoted_ends)
}

/// Fills the start of `places` with `first` plus the number of each set bit. It writes a group at a
/// time, wanted or not: a branch on each bit would be mispredicted.
#[inline(always)]
fn list_bits<S: Simd>(simd: S, mut bits: u64, first: u32, places: &mut [u32]) {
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
    for group in places.as_chunks_mut::<8>().0 {
        for place in group {
            *place = first + bits.trailing_zeros();
            bits &= bits.wrapping_sub(1);
        }
        if bits == 0 {
            break;
        }
    }
}

#[inline(always)]
fn has_avx512<S: Simd>(_simd: S) -> bool {
    #[cfg(target_arch = "x86_64")]
    return _simd.level().as_avx512().is_some();
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// Regroups the bounds of a chunk with empty lines, ragged rows, mixed line ends or runs of spaces.
fn split_irregular(records: &mut Records, delimiter: u8, bounds: &[u32]) {
    let mut row: Vec<u32> = Vec::new();
    // Fields between runs of spaces are moved together, since a field ends where the next starts.
    let mut gap = 0;
    for pair in bounds.windows(2) {
        let (start, next) = (pair[0] as usize, pair[1] as usize);
        let text = records.chunk.text.bytes_mut();
        let (separator, is_empty) = (text[next - 1], next - start == 1);
        let ends_line = matches!(separator, b'\n' | b'\r');
        if is_empty && (delimiter == b' ' || (ends_line && row.is_empty())) {
            if !row.is_empty() {
                gap += 1;
            } else if ends_line && !text[..next].ends_with(b"\r\n") {
                records.empty_lines += 1;
            }
        } else {
            if gap > 0 {
                text.copy_within(start..next - 1, start - gap);
                text[(next - 1 - gap).max(start)..next - 1].fill(b' ');
            }
            if row.is_empty() {
                row.push(pair[0]);
            }
            row.push((next - gap) as u32);
        }
        if ends_line && !row.is_empty() {
            records.push_bounds(&row);
            row.clear();
            gap = 0;
        }
    }
}

#[cfg(test)]
mod tests {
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
}
