//! Caps on memory and on search.

use crate::game::Game;

/// Caps on what solving may cost. `None` stands for the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The most bytes for the solver's tables, and as many again for the sets that tell a batch's
    /// positions apart. Both take only what the work needs.
    pub memory: Option<u64>,
    /// The most nodes to search for one position.
    pub budget: Option<u64>,
    /// Solve Connect Four without the opening book. The answers are the same.
    pub no_book: bool,
}

impl Limits {
    /// The default [`Limits::memory`] for the solver's tables.
    pub const DEFAULT_MEMORY: u64 = 1 << 30;
    /// The default [`Limits::memory`] for sets of positions. It is higher, since a solver can make
    /// do with less and a set can't.
    pub const DEFAULT_SET_MEMORY: u64 = 4 << 30;
    /// The default [`Limits::budget`] in a game too large to go without.
    pub const DEFAULT_BUDGET: u64 = 20_000_000;
    /// Games of up to this many cells have no budget by default.
    pub const UNBUDGETED_CELLS: usize = 25;
    /// The same under gravity, where there are fewer moves.
    pub const UNBUDGETED_GRAVITY_CELLS: usize = 42;

    pub(super) fn table_memory(self) -> u64 {
        self.memory.unwrap_or(Limits::DEFAULT_MEMORY)
    }

    pub(super) fn nodes_per_position(self, game: Game) -> u64 {
        let most =
            if game.has_gravity() { Limits::UNBUDGETED_GRAVITY_CELLS } else { Limits::UNBUDGETED_CELLS };
        let is_large = game.size().cells() > most;
        self.budget.unwrap_or(if is_large { Limits::DEFAULT_BUDGET } else { u64::MAX })
    }

    pub(crate) fn set_memory(self) -> u64 {
        self.memory.unwrap_or(Limits::DEFAULT_SET_MEMORY)
    }
}
