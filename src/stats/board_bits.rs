//! A few bits for each board of a game.

use super::board_map::{BoardMap, Pool};
use crate::game::{Board, Size};
use crate::memory::MemoryBudget;

/// Up to here, two bits for every filling of the grid take at most 11 MB.
const DENSE_CELLS: usize = 16;

/// `BITS` flags for every filling of the grid, by its number in base 3. Untouched pages take no memory.
pub(crate) struct DenseBits<const BITS: usize>(Vec<u64>);

impl<const BITS: usize> DenseBits<BITS> {
    const PER_WORD: usize = 64 / BITS;
    const MASK: u8 = u8::MAX >> (8 - BITS);

    /// `None` if the grid is too large.
    pub fn new(size: Size) -> Option<Self> {
        Some(DenseBits(vec![0; size.fillings_within(DENSE_CELLS)?.div_ceil(Self::PER_WORD)]))
    }

    /// The word of a board, and how far its bits are shifted.
    #[inline]
    fn locate(board: Board) -> (usize, usize) {
        let index = board.base3::<DENSE_CELLS>();
        (index / Self::PER_WORD, index % Self::PER_WORD * BITS)
    }

    #[inline]
    pub fn get(&self, board: Board) -> u8 {
        let (word, shift) = Self::locate(board);
        (self.0[word] >> shift) as u8 & Self::MASK
    }

    /// Sets some bits of a board, and returns those that it had.
    #[inline]
    pub fn set(&mut self, board: Board, bits: u8) -> u8 {
        let (word, shift) = Self::locate(board);
        let before = self.0[word];
        self.0[word] = before | u64::from(bits) << shift;
        (before >> shift) as u8 & Self::MASK
    }

    /// The words that are not 0, each with its index.
    pub fn filled_words(&self) -> impl Iterator<Item = (usize, u64)> {
        self.0.iter().copied().enumerate().filter(|&(_, word)| word != 0)
    }

    /// Sets the bits of another table's filled words. Writing its zeros too would make the system provide their pages.
    pub fn merge(&mut self, words: impl IntoIterator<Item = (usize, u64)>) {
        words.into_iter().for_each(|(index, word)| self.0[index] |= word);
    }
}

/// `BITS` flags for each board, which start clear and can only be set. `BITS` divides 8.
pub(crate) enum BoardBits<const BITS: usize> {
    Dense(DenseBits<BITS>),
    Sparse(BoardMap),
}

impl<const BITS: usize> BoardBits<BITS> {
    /// See [`BoardMap::new`] for the `pool`.
    pub fn new(size: Size, budget: &MemoryBudget, pool: Option<&Pool>) -> Self {
        DenseBits::new(size).map_or_else(|| BoardBits::Sparse(BoardMap::new(budget, pool)), BoardBits::Dense)
    }

    #[inline]
    pub fn get(&self, board: Board) -> u8 {
        match self {
            BoardBits::Dense(dense) => dense.get(board),
            BoardBits::Sparse(map) => map.get(board) as u8,
        }
    }

    /// Sets some bits of a board, and returns those that it had.
    #[inline]
    pub fn set(&mut self, board: Board, bits: u8) -> u8 {
        match self {
            BoardBits::Dense(dense) => dense.set(board, bits),
            BoardBits::Sparse(map) => map.set(board, bits.into()) as u8,
        }
    }

    pub fn leave_pool(&mut self) {
        if let BoardBits::Sparse(map) = self {
            map.leave_pool();
        }
    }

    /// Sets the bits that `other` has.
    pub fn merge(&mut self, other: Self) {
        match (self, other) {
            (BoardBits::Dense(own), BoardBits::Dense(other)) => own.merge(other.filled_words()),
            (BoardBits::Sparse(own), BoardBits::Sparse(other)) => own.merge(other),
            _ => unreachable!("the tables of one game are of one kind"),
        }
    }
}
