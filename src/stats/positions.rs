//! Sets of positions. Each board has a bit for either side to move, and a finished board has x's.

use super::board_bits::{BoardBits, DenseBits};
use super::board_map::{BoardMap, Pool};
use crate::game::{Board, Game, Player, Size, Symmetries};
use crate::memory::MemoryBudget;

/// Where the pairs of bits of several boards make a word: the bits for x to move.
const X_BITS: u64 = 0x5555_5555_5555_5555;

#[inline]
fn side_bit(to_move: Option<Player>) -> u8 {
    1 + u8::from(to_move == Some(Player::O))
}

/// Positions as they stand.
pub(crate) struct PositionSet(BoardBits<2>);

impl PositionSet {
    pub fn new(size: Size, budget: &MemoryBudget) -> PositionSet {
        PositionSet(BoardBits::new(size, budget, None))
    }

    /// See [`BoardMap::prefetch`].
    #[inline]
    pub fn prefetch(&self, board: Board) {
        if let BoardBits::Sparse(map) = &self.0 {
            map.prefetch(board);
        }
    }

    /// Returns whether the position is new.
    #[inline]
    pub fn insert(&mut self, board: Board, to_move: Option<Player>) -> bool {
        self.0.set(board, side_bit(to_move)) & side_bit(to_move) == 0
    }
}

/// Positions, as they stand and up to symmetry.
pub(crate) struct Positions {
    symmetries: Symmetries,
    pub(super) bits: PositionBits,
}

pub(super) enum PositionBits {
    Dense {
        exact: DenseBits<2>,
        classes: DenseBits<2>,
    },
    /// Each canonical board has a pair of bits for each of its images. An image that repeats uses its first.
    Sparse(BoardMap),
}

/// How many boards a set has, and how many positions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct SetCount {
    pub boards: u64,
    pub positions: u64,
}

impl SetCount {
    fn of(words: impl Iterator<Item = u64>) -> SetCount {
        words.fold(SetCount::default(), |count, word| SetCount {
            boards: count.boards + u64::from(((word | word >> 1) & X_BITS).count_ones()),
            positions: count.positions + u64::from(word.count_ones()),
        })
    }
}

/// The pair of bits of a class, from those of its images.
#[inline]
fn class_bits(images: u16) -> u8 {
    u8::from(images & X_BITS as u16 != 0) | u8::from(images & !X_BITS as u16 != 0) << 1
}

/// The canonical board of a position, and the position's bit among those of that board's images.
#[inline]
fn locate(symmetries: &Symmetries, board: Board, to_move: Option<Player>) -> (Board, u16) {
    let class = symmetries.canonical(board);
    let image = symmetries.images(class).position(|image| image == board).expect("symmetries form a group");
    (class, u16::from(side_bit(to_move)) << (2 * image))
}

impl Positions {
    /// See [`BoardMap::new`] for the `pool`.
    pub fn new(game: Game, budget: &MemoryBudget, pool: Option<&Pool>) -> Positions {
        let bits = match DenseBits::new(game.size()).zip(DenseBits::new(game.size())) {
            Some((exact, classes)) => PositionBits::Dense { exact, classes },
            None => PositionBits::Sparse(BoardMap::new(budget, pool)),
        };
        Positions { symmetries: game.symmetries(), bits }
    }

    #[inline]
    pub fn insert(&mut self, board: Board, to_move: Option<Player>) {
        match &mut self.bits {
            PositionBits::Dense { exact, classes } => {
                if exact.set(board, side_bit(to_move)) & side_bit(to_move) == 0 {
                    classes.set(self.symmetries.canonical(board), side_bit(to_move));
                }
            }
            PositionBits::Sparse(map) => {
                let (class, bit) = locate(&self.symmetries, board, to_move);
                map.set(class, bit);
            }
        }
    }

    /// Whether it has the position as it stands, and whether up to symmetry.
    #[inline]
    pub fn contains(&self, board: Board, to_move: Option<Player>) -> (bool, bool) {
        let has_side = |bits: u8| bits & side_bit(to_move) != 0;
        match &self.bits {
            PositionBits::Dense { exact, classes } => {
                (has_side(exact.get(board)), has_side(classes.get(self.symmetries.canonical(board))))
            }
            PositionBits::Sparse(map) => {
                let (class, bit) = locate(&self.symmetries, board, to_move);
                let images = map.get(class);
                (images & bit != 0, has_side(class_bits(images)))
            }
        }
    }

    pub fn leave_pool(&mut self) {
        if let PositionBits::Sparse(map) = &mut self.bits {
            map.leave_pool();
        }
    }

    pub fn merge(&mut self, other: Positions) {
        match (&mut self.bits, other.bits) {
            (
                PositionBits::Dense { exact, classes },
                PositionBits::Dense { exact: more, classes: others },
            ) => {
                exact.merge(more.filled_words());
                classes.merge(others.filled_words());
            }
            (PositionBits::Sparse(own), PositionBits::Sparse(other)) => own.merge(other),
            _ => unreachable!("the sets of one game are of one kind"),
        }
    }

    /// As they stand, and up to symmetry.
    pub(super) fn count(&self) -> [SetCount; 2] {
        match &self.bits {
            PositionBits::Dense { exact, classes } => {
                [exact, classes].map(|bits| SetCount::of(bits.filled_words().map(|(_, word)| word)))
            }
            PositionBits::Sparse(map) => [
                SetCount::of(map.iter().map(|(_, images)| images.into())),
                SetCount::of(map.iter().map(|(_, images)| class_bits(images).into())),
            ],
        }
    }

    /// Tells sets apart, whatever order they were filled in. Summaries store it, so it must not change.
    pub fn fingerprint(&self) -> String {
        let mut sum = 0u64;
        let mut add = |words: [u64; 3]| {
            sum = sum.wrapping_add(words.into_iter().fold(0u64, |state, word| {
                let product = u128::from(state ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
                product as u64 ^ (product >> 64) as u64
            }));
        };
        match &self.bits {
            PositionBits::Dense { exact, .. } => {
                exact.filled_words().for_each(|(index, word)| add([index as u64, word, 0]))
            }
            PositionBits::Sparse(map) => {
                for (class, images) in map.iter() {
                    let sides = (0..).map(|image| u64::from(images) >> (2 * image) & 3);
                    for (board, sides) in self.symmetries.images(class).zip(sides).filter(|&(_, it)| it != 0)
                    {
                        add([board.marks(Player::X).0, board.marks(Player::O).0, sides]);
                    }
                }
            }
        }
        format!("{sum:016x}")
    }

    /// What it has taken from its budget.
    pub fn budgeted_bytes(&self) -> u64 {
        match &self.bits {
            PositionBits::Dense { .. } => 0,
            PositionBits::Sparse(map) => map.bytes(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_fingerprint_is_the_one_that_stored_summaries_have() {
        let game = Game::new("5x5".parse().unwrap(), 4).unwrap();
        let mut positions = Positions::new(game, &MemoryBudget::unlimited(), None);
        for (cells, side) in
            [("xo", Player::X), ("x.o", Player::X), ("............x", Player::O), ("..xo", Player::X)]
        {
            positions.insert(game.parse(&format!("{cells:.<25}")).unwrap(), Some(side));
        }
        assert_eq!(positions.fingerprint(), "d925ca7df69f4ac5");
    }

    #[test]
    fn positions_are_counted_and_found_as_in_plain_sets() {
        let mut rng = fastrand::Rng::with_seed(2);
        let games =
            ["4x4", "5x5", "3x7", "1x20", "8x8"].map(|size| Game::new(size.parse().unwrap(), 4).unwrap());
        for game in games.into_iter().chain([Game::connect_four()]) {
            // With so few marks, boards repeat, and many are symmetric.
            let mut draw = |_| {
                let marks =
                    (0..rng.usize(..3)).map(|_| (rng.usize(..game.size().cells()), rng.choice(Player::BOTH)));
                let board = marks
                    .collect::<Vec<_>>()
                    .iter()
                    .fold(Board::EMPTY, |it, &(cell, mark)| it.with(cell, mark));
                (board, rng.choice(Player::BOTH))
            };
            let (held, asked) = (Vec::from_iter((0..900).map(&mut draw)), Vec::from_iter((0..900).map(draw)));
            let [mut positions, mut rest] =
                [(); 2].map(|()| Positions::new(game, &MemoryBudget::unlimited(), None));
            held[..600].iter().for_each(|&(board, side)| positions.insert(board, side));
            held[600..].iter().for_each(|&(board, side)| rest.insert(board, side));
            positions.merge(rest);

            let class = |(board, side)| (positions.symmetries.canonical(board), side);
            let (exact, classes) = (BTreeSet::from_iter(held.clone()), held.into_iter().map(class).collect());
            let count = |set: &BTreeSet<(Board, _)>| SetCount {
                boards: BTreeSet::from_iter(set.iter().map(|&(board, _)| board)).len() as u64,
                positions: set.len() as u64,
            };
            assert_eq!(positions.count(), [count(&exact), count(&classes)], "{game}");
            for one in asked {
                assert_eq!(
                    positions.contains(one.0, one.1),
                    (exact.contains(&one), classes.contains(&class(one)))
                );
            }
        }
    }
}
