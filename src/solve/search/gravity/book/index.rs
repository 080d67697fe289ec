//! Where the book keeps a position's outcome. The script that makes the book includes this file.
//!
//! Read a board column by column from the bottom, with a bar between columns. That gives a word of four
//! marks of each side and six bars, and the position's index is that word's rank among all such words.
//! Each has two bits: 0 if the book lacks it, then a loss, a draw or a win for the side to move.

use std::cmp::Ordering;

pub const PLIES: usize = 8;
/// 14! / (4! 4! 6!)
const WORDS: usize = 210_210;
pub const BYTES: usize = WORDS.div_ceil(4);

/// How the side to move fares against a draw. The marks are bitboards of 6x7.
pub fn get(book: &[u8; BYTES], mover: u64, waiter: u64) -> Option<Ordering> {
    let index = index(mover, waiter)?;
    let bits = book[index / 4] >> (index % 4 * 2) & 3;
    (bits != 0).then(|| bits.cmp(&2))
}

/// Adds a position that the book lacks.
#[allow(dead_code, reason = "only the script writes a book")]
pub fn set(book: &mut [u8; BYTES], mover: u64, waiter: u64, value: Ordering) {
    let index = index(mover, waiter).expect("a position of eight plies");
    book[index / 4] |= ((value as i8 + 2) as u8) << (index % 4 * 2);
}

/// `None` unless each side has four marks, and none of them floats.
fn index(mover: u64, waiter: u64) -> Option<usize> {
    let marks = mover | waiter;
    let floating = marks << 7 & !marks & ((1 << 42) - 1);
    if (mover.count_ones(), waiter.count_ones(), floating) != (4, 4, 0) {
        return None;
    }
    let column = |column: u64| {
        let cells = (0..6).rev().map(move |row| 1 << (row * 7 + column));
        cells.filter(move |cell| marks & cell != 0).map(move |cell| usize::from(waiter & cell != 0))
    };
    let letters = (0..7).flat_map(|number| column(number).chain((number < 6).then_some(2)));
    let (mut left, mut words, mut rank) = ([4, 4, 6], WORDS, 0);
    for letter in letters {
        // Of the words that begin as this one has, each letter comes next in proportion to how many are left.
        let length: usize = left.iter().sum();
        rank += words * left[..letter].iter().sum::<usize>() / length;
        words = words * left[letter] / length;
        left[letter] -= 1;
    }
    Some(rank)
}
