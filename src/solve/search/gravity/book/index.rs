//! Where the book keeps a position's score. The script that makes the book includes this file.
//!
//! The *shape* of a board is the height of each column. Every shape with an even number of marks, up
//! to [`PLIES`], has a block of entries: one for each way to give half of its cells to the side to
//! move. A shape shares the block of its mirror image. So a score is found without storing a key.
//!
//! An entry is 0 if the book lacks it, or else the score plus [`DRAW`]. Three entries are the digits
//! of a little-endian 16-bit number in base 40.

use std::sync::LazyLock;

pub const PLIES: usize = 12;
const ROWS: usize = 6;
const COLUMNS: usize = 7;
const DRAW: i8 = 20;
const BASE: u16 = 40;

type Shape = [u8; COLUMNS];

/// Pascal's triangle: the ways to choose `[k]` of `[n]`, as `CHOOSE[n][k]`.
const CHOOSE: [[u32; PLIES + 1]; PLIES + 1] = {
    let mut choose = [[0; PLIES + 1]; PLIES + 1];
    let mut n = 0;
    while n <= PLIES {
        choose[n][0] = 1;
        let mut k = 1;
        while k <= n {
            choose[n][k] = choose[n - 1][k - 1] + choose[n - 1][k];
            k += 1;
        }
        n += 1;
    }
    choose
};

/// The shapes in ascending order, each with its first entry.
static BLOCKS: LazyLock<Vec<(u64, u32)>> = LazyLock::new(|| {
    let (mut blocks, mut entries) = (Vec::new(), 0);
    for_each_shape([0; COLUMNS], 0, 0, &mut |shape, marks| {
        if marks % 2 == 0 && number(shape) <= number(mirrored(shape)) {
            blocks.push((number(shape), entries));
            entries += CHOOSE[marks][marks / 2];
        }
    });
    blocks
});

/// Visits every shape of up to [`PLIES`] marks that equals `shape` left of `column`. `marks` counts the marks
/// in those left columns.
fn for_each_shape(mut shape: Shape, column: usize, marks: usize, visit: &mut impl FnMut(Shape, usize)) {
    if column == COLUMNS {
        return visit(shape, marks);
    }
    for height in 0..=ROWS.min(PLIES - marks) {
        shape[column] = height as u8;
        for_each_shape(shape, column + 1, marks + height, visit);
    }
}

fn mirrored(mut shape: Shape) -> Shape {
    shape.reverse();
    shape
}

/// A shape as a number, which is quicker to compare.
fn number(shape: Shape) -> u64 {
    shape.into_iter().fold(0, |number, height| number << 8 | u64::from(height))
}

/// The score of the side to move. The marks are bitboards of 6x7.
pub fn get(book: &[u8], mover: u64, waiter: u64) -> Option<i8> {
    let (byte, place) = locate(mover, waiter)?;
    let digit = u16::from_le_bytes(*book.get(byte..)?.first_chunk()?) / place % BASE;
    (digit != 0).then(|| digit as i8 - DRAW)
}

/// Stores a score, and lengthens the book if it ends before it.
#[allow(dead_code, reason = "only the script writes a book")]
pub fn set(book: &mut Vec<u8>, mover: u64, waiter: u64, score: i8) {
    let (byte, place) = locate(mover, waiter).expect("a position of the book");
    book.resize(book.len().max(byte + 2), 0);
    let old = u16::from_le_bytes([book[byte], book[byte + 1]]);
    let new = old - old / place % BASE * place + (score + DRAW) as u16 * place;
    book[byte..byte + 2].copy_from_slice(&new.to_le_bytes());
}

/// Where a board's entry is: the byte offset of its 16-bit number, and the place value of its digit. `None`
/// if the board has too many marks, more of one side than of the other, or one that floats.
fn locate(mover: u64, waiter: u64) -> Option<(usize, u16)> {
    let marks = mover | waiter;
    let floating = marks << COLUMNS & !marks & ((1 << (ROWS * COLUMNS)) - 1);
    if marks.count_ones() as usize > PLIES || mover.count_ones() != waiter.count_ones() || floating != 0 {
        return None;
    }
    let cell = |column: usize, height: usize| 1u64 << ((ROWS - 1 - height) * COLUMNS + column);
    let height = |column| (0..ROWS).filter(|&height| marks & cell(column, height) != 0).count() as u8;
    let (mut shape, mut columns): (Shape, _) = (std::array::from_fn(height), [0, 1, 2, 3, 4, 5, 6]);
    if number(mirrored(shape)) < number(shape) {
        shape.reverse();
        columns.reverse();
    }
    let block = BLOCKS.binary_search_by_key(&number(shape), |&(number, _)| number).ok()?;

    // The rank of the mover's cells among all such choices, in the combinatorial number system.
    let (mut entry, mut seen, mut chosen) = (BLOCKS[block].1, 0, 0);
    for (column, height) in columns.into_iter().zip(shape) {
        for height in 0..usize::from(height) {
            if mover & cell(column, height) != 0 {
                chosen += 1;
                entry += CHOOSE[seen][chosen];
            }
            seen += 1;
        }
    }
    Some((entry as usize / 3 * 2, BASE.pow(entry % 3)))
}
