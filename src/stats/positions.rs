//! Sets of positions.

use foldhash::HashMap;

use crate::game::{Board, Player, Size, Symmetries};

/// The most cells for which [`small_index`] holds.
pub(crate) const SMALL_CELLS: usize = 10;
/// Up to here, two bits for every filling of the grid take at most 11 MB.
const DENSE_CELLS: usize = 16;

/// A set of cells read as a number in base 3.
static TERNARY: [u16; 1 << SMALL_CELLS] = {
    let mut table = [0; 1 << SMALL_CELLS];
    let mut cells = 1;
    while cells < table.len() {
        table[cells] = 3 * table[cells / 2] + cells as u16 % 2;
        cells += 1;
    }
    table
};

#[inline(always)]
fn ternary_from(board: Board, first_cell: usize) -> usize {
    let [x, o] = Player::BOTH.map(|player| (board.marks(player).0 >> first_cell) as usize % TERNARY.len());
    usize::from(TERNARY[x]) + 2 * usize::from(TERNARY[o])
}

/// Numbers the fillings of a small grid from 0 to 3^cells.
#[inline(always)]
pub(crate) fn small_index(board: Board) -> usize {
    ternary_from(board, 0)
}

/// The number of fillings of the grid, if a table may have a place for each.
pub(super) fn dense_len(size: Size) -> Option<usize> {
    (size.cells() <= DENSE_CELLS).then(|| 3usize.pow(size.cells() as u32))
}

/// A board's place in such a table.
#[inline]
pub(super) fn dense_index(board: Board) -> usize {
    small_index(board) + 3usize.pow(SMALL_CELLS as u32) * ternary_from(board, SMALL_CELLS)
}

/// Sets the bits that `other` has. Pages that both leave empty are never written, and take no memory.
pub(super) fn unite_tables(own: &mut [u64], other: Vec<u64>) {
    own.iter_mut().zip(other).filter(|(_, other)| *other != 0).for_each(|(own, other)| *own |= other);
}

pub(super) fn unite_maps(own: &mut HashMap<Board, u8>, other: HashMap<Board, u8>) {
    // Adding in another table's order to one that is still growing would pile up collisions.
    own.reserve(other.len());
    other.into_iter().for_each(|(board, bits)| *own.entry(board).or_default() |= bits);
}

/// Boards, each with a bit for either side to move. A finished board has x's.
#[derive(Clone)]
pub(crate) enum PositionSet {
    Dense(Vec<u64>),
    Sparse(HashMap<Board, u8>),
}

/// The word and the bit of a position in a dense set.
#[inline]
fn locate(board: Board, to_move: Option<Player>) -> (usize, u64) {
    let index = dense_index(board);
    (index / 32, u64::from(side_bit(to_move)) << (index % 32 * 2))
}

#[inline]
fn side_bit(to_move: Option<Player>) -> u8 {
    1 + u8::from(to_move == Some(Player::O))
}

impl PositionSet {
    pub fn new(size: Size) -> PositionSet {
        match dense_len(size) {
            Some(len) => PositionSet::Dense(vec![0; len.div_ceil(32)]),
            None => PositionSet::Sparse(HashMap::default()),
        }
    }

    /// Returns whether the position is new.
    #[inline]
    pub fn insert(&mut self, board: Board, to_move: Option<Player>) -> bool {
        match self {
            PositionSet::Dense(words) => {
                let (word, bit) = locate(board, to_move);
                let old = words[word];
                words[word] = old | bit;
                old & bit == 0
            }
            PositionSet::Sparse(boards) => {
                let sides = boards.entry(board).or_default();
                std::mem::replace(sides, *sides | side_bit(to_move)) & side_bit(to_move) == 0
            }
        }
    }

    #[inline]
    pub fn contains(&self, board: Board, to_move: Option<Player>) -> bool {
        match self {
            PositionSet::Dense(words) => {
                let (word, bit) = locate(board, to_move);
                words[word] & bit != 0
            }
            PositionSet::Sparse(boards) => {
                boards.get(&board).is_some_and(|sides| sides & side_bit(to_move) != 0)
            }
        }
    }

    fn add(&mut self, other: PositionSet) {
        match (self, other) {
            (PositionSet::Dense(own), PositionSet::Dense(other)) => unite_tables(own, other),
            (PositionSet::Sparse(own), PositionSet::Sparse(other)) => unite_maps(own, other),
            _ => unreachable!("the sets of one game are of one kind"),
        }
    }

    /// Tells sets apart, whatever order they were filled in. Summaries store it, so it must not change.
    pub fn fingerprint(&self) -> String {
        let mix = |words: [u64; 3]| {
            words.into_iter().fold(0u64, |state, word| {
                let product = u128::from(state ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
                product as u64 ^ (product >> 64) as u64
            })
        };
        let sum = match self {
            PositionSet::Dense(words) => {
                let filled = (0..).zip(words).filter(|&(_, &word)| word != 0);
                filled.map(|(index, &word)| mix([index, word, 0])).fold(0, u64::wrapping_add)
            }
            PositionSet::Sparse(boards) => boards
                .iter()
                .map(|(board, &sides)| {
                    mix([board.marks(Player::X).0, board.marks(Player::O).0, sides.into()])
                })
                .fold(0, u64::wrapping_add),
        };
        format!("{sum:016x}")
    }

    /// The numbers of boards and of positions.
    pub fn count(&self) -> (u64, u64) {
        let count = |(boards, positions): (u64, u64), word: u64| {
            let occupied = (word | word >> 1) & 0x5555_5555_5555_5555;
            (boards + u64::from(occupied.count_ones()), positions + u64::from(word.count_ones()))
        };
        match self {
            PositionSet::Dense(words) => words.iter().copied().filter(|&word| word != 0).fold((0, 0), count),
            PositionSet::Sparse(boards) => boards.values().map(|&sides| sides.into()).fold((0, 0), count),
        }
    }
}

/// Positions, as they stand and up to symmetry.
#[derive(Clone)]
pub(crate) struct Positions {
    symmetries: Symmetries,
    pub exact: PositionSet,
    pub classes: PositionSet,
}

impl Positions {
    pub fn new(size: Size) -> Positions {
        Positions {
            symmetries: Symmetries::new(size),
            exact: PositionSet::new(size),
            classes: PositionSet::new(size),
        }
    }

    #[inline]
    pub fn insert(&mut self, board: Board, to_move: Option<Player>) {
        if self.exact.insert(board, to_move) {
            self.classes.insert(self.symmetries.canonical(board), to_move);
        }
    }

    #[inline]
    pub fn has_class_of(&self, board: Board, to_move: Option<Player>) -> bool {
        self.classes.contains(self.symmetries.canonical(board), to_move)
    }

    pub fn add(&mut self, other: Positions) {
        self.exact.add(other.exact);
        self.classes.add(other.classes);
    }
}
