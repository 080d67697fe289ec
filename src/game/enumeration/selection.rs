//! Which boards are meant, and how many fillings must be looked at to find them.

use std::ops::RangeInclusive;

use super::stacks::Shapes;
use super::total::{Total, fillings};
use crate::game::{Board, Game, Player, Size, Turn};
use crate::text::{counted, grouped};

/// A set of boards of one game: every legal one, unless its fields say otherwise.
///
/// ```
/// use inarow::game::{Selection, Total};
/// use inarow::Game;
///
/// let classes = Selection { classes: true, ..Selection::legal(Game::default()) };
/// assert_eq!(classes.enumerate()?.total(), Total::Exactly(765));
///
/// let openings = Selection { stones: Some(6), ..Selection::legal(Game::new("8x8".parse()?, 5)?) };
/// assert_eq!(openings.sample(1000, 42)?.len(), 1000);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Selection {
    /// The game.
    pub game: Game,
    /// What makes a board legal; see [`Game::check`].
    pub turn: Turn,
    /// Every filling of the grid, legal or not.
    pub all: bool,
    /// Of each symmetry class, only its [canonical](crate::game::Symmetries::canonical) board.
    pub classes: bool,
    /// Only boards with exactly this many marks.
    pub stones: Option<usize>,
    /// Only boards with at most this many marks. [`Selection::stones`] is then the minimum.
    pub max_stones: Option<usize>,
}

/// Why boards can't be listed or drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SelectionError {
    /// More marks than cells.
    #[error("{size} holds at most {} marks, not {stones}", size.cells())]
    Stones {
        /// The marks asked for.
        stones: usize,
        /// The grid.
        size: Size,
    },
    /// A list that would not end in any useful time.
    #[error(
        "that is up to {:.1e} boards, and the limit is {:e}; pick a number of stones, or draw a sample",
        *.0 as f64,
        Selection::MAX_LISTED
    )]
    TooManyToList(u128),
    /// A sample that would not fit in memory.
    #[error("a sample has at most {} boards", grouped(Selection::MAX_SAMPLE))]
    TooManyToSample,
    /// A sample that needs more memory than is allowed, or than the system gives.
    #[error("the sample needs {}, which is more than the memory limit or the system allows", bytesize::ByteSize(*.0))]
    OutOfMemory(u64),
    /// The draw was told to stop.
    #[error("cancelled")]
    Cancelled,
    /// A sample larger than the selection.
    #[error("can't draw {}: the selection has {existing}", counted(*wanted, "distinct board"))]
    TooFew {
        /// The size of the sample.
        wanted: u64,
        /// The size of the selection.
        existing: Total,
    },
    /// The selection is too large to list, and random tries stopped finding new boards in it.
    #[error("found only {} of {}: such boards are too rare here", grouped(*found), counted(*wanted, "distinct board"))]
    TooRare {
        /// The size of the sample.
        wanted: u64,
        /// The boards found.
        found: u64,
    },
}

impl Selection {
    /// The most boards that [`Selection::enumerate`] will go through. All of 5x5 is within it.
    pub const MAX_LISTED: u64 = 1_000_000_000_000;
    /// The most boards in a sample.
    pub const MAX_SAMPLE: u64 = 50_000_000;

    /// Every position that play reaches when x starts.
    pub fn legal(game: Game) -> Selection {
        Selection { game, turn: Turn::default(), all: false, classes: false, stones: None, max_stones: None }
    }

    /// The numbers of marks that boards of the selection may have.
    pub(crate) fn marks(&self) -> Result<RangeInclusive<usize>, SelectionError> {
        let size = self.game.size();
        match self.max_stones.or(self.stones).unwrap_or(size.cells()) {
            stones if stones > size.cells() => Err(SelectionError::Stones { stones, size }),
            most => Ok(self.stones.unwrap_or(0)..=most),
        }
    }

    /// Whether only the fillings in which no mark floats need be looked at.
    pub(super) fn is_stacked(&self) -> bool {
        self.game.has_gravity() && !self.all
    }

    /// The numbers of x and o that boards of the selection may have, in order.
    pub(super) fn layers(&self) -> Result<Vec<Layer>, SelectionError> {
        let size = self.game.size();
        let counts = self.marks()?.flat_map(|marks| (0..=marks).map(move |o| [marks - o, o]));
        let counts = counts
            .filter(|&marks| self.all || Player::BOTH.into_iter().any(|it| self.may_be_last(marks, it)));
        if self.is_stacked() {
            let shapes = Shapes::new(size);
            return Ok(counts
                .map(|marks| Layer { marks, fillings: shapes.fillings(marks, self.classes) })
                .collect());
        }
        let fillings = fillings(size, &self.game.symmetries(), self.classes);
        Ok(counts.map(|[x, o]| Layer { marks: [x, o], fillings: fillings[x][o] }).collect())
    }

    /// Whether a board with `x` and `o` marks of each side can come from a move by `player`.
    pub(super) fn may_be_last(&self, [x, o]: [usize; 2], player: Player) -> bool {
        self.turn.first.may_be_next(x as isize - o as isize, !player)
    }

    /// Whether `board`, or its class, is in the selection, given that its counts fit.
    #[inline(always)]
    pub(super) fn admits(&self, board: Board) -> bool {
        self.all || self.game.check(board, self.turn).is_ok()
    }
}

/// The boards with given numbers of x and of o.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layer {
    pub marks: [usize; 2],
    /// How many there are, legal or not; or their classes, if the selection is of classes.
    pub fillings: u128,
}
