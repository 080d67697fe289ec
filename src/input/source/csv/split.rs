//! CSV and its kin. Tests hold this equal to the `csv` crate.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::scan::Scan;
use crate::input::Records;
use crate::input::records::Origin;

/// Splits `records.chunk`, which holds whole records.
pub fn split_delimited(records: &mut Records, delimiter: u8, width: usize) {
    records.reset(width);
    (records.quoting, records.origin) = (true, Origin::Chunk);
    let Records { chunk, bounds, .. } = records;
    let scan = chunk.scan.take().unwrap_or_else(|| Scan::new(&chunk.text, delimiter, chunk.line_break));
    let text = chunk.text.bytes();
    // A CRLF looks like one more field, which is empty.
    let crlf = usize::from(text.ends_with(b"\r\n"));
    let (fields, line_ends, are_alike) =
        dispatch!(Level::new(), simd => find_bounds(simd, &scan, text.len(), 1 + crlf, bounds));
    let bounds = &bounds[..=fields];

    // Nearly always every row is whole, and the bounds can stay as they are.
    let (rows, stride) = (line_ends >> crlf, width + crlf);
    let ends_in_lf = |row: &[u32]| text[row[stride - 1] as usize - 1] == b'\n';
    let ends_in_crlf = |row: &[u32]| {
        let end = row[stride - 1] as usize;
        row[width - 1] as usize == end - 1 && text[..end].ends_with(b"\r\n")
    };
    let empty_fields = || bounds.iter().zip(&bounds[1..]).filter(|&(start, next)| next - start == 1).count();
    if (rows << crlf, rows * stride) == (line_ends, fields)
        && match crlf {
            0 => are_alike || bounds[1..].chunks_exact(stride).all(ends_in_lf),
            _ => bounds[1..].chunks_exact(stride).all(ends_in_crlf),
        }
        && ((width > 1 && delimiter != b' ') || empty_fields() == rows * crlf)
    {
        (records.rows, records.stride, records.regular) = (rows, stride, true);
    } else {
        let bounds = bounds.to_vec();
        split_irregular(records, delimiter, &bounds);
    }
    (records.spans_lines, records.has_text_after_quotes) = (scan.spans_lines, scan.has_text_after_quotes);
    records.most_quoted_delimiters = scan.most_quoted_delimiters;
}

/// Lists 0 and the offset after each separator of a text of `len` bytes. Returns the number of separators and of
/// line ends, and whether all rows have theirs in the same places.
#[inline(always)]
fn find_bounds<S: Simd>(
    simd: S,
    Scan { separators, line_ends, .. }: &Scan,
    len: usize,
    ends_per_row: usize,
    bounds: &mut Vec<u32>,
) -> (usize, usize, bool) {
    let (fields, ends) = (separators.count(), line_ends.count());
    let rows = (ends / ends_per_row).max(1);
    let row_len = len / rows;
    let are_alike = rows * row_len == len
        && line_ends.last().is_some_and(|last| last + 1 == len)
        && line_ends.repeats(row_len, len)
        && separators.repeats(row_len, len);
    bounds.resize(1 + fields + 64, 0);
    bounds[0] = 0;
    separators.list(simd, if are_alike { row_len } else { len }, &mut bounds[1..]);
    // The bounds of rows that are alike follow from those of the first.
    let mut listed = if are_alike { fields / rows } else { fields };
    while listed < fields {
        let (known, rest) = bounds[1..=fields].split_at_mut(listed);
        let offset = known[listed - 1];
        rest.iter_mut().zip(known).for_each(|(bound, known)| *bound = *known + offset);
        listed *= 2;
    }
    (fields, ends, are_alike)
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
