//! Caps on memory and on search.

use bytesize::ByteSize;

use crate::game::Game;
use crate::options::options;

options! {
    /// Caps on what solving may cost. `None` stands for the default.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct Limits {
        /// The most memory for the solver's tables, and again for the sets that tell positions apart, such as
        /// 512MiB. Both take only what the work needs. The defaults are 1GiB and 4GiB.
        pub memory: Option<u64> = custom(
            "BYTES",
            |field, text| text.parse().map(|ByteSize(bytes)| *field = Some(bytes)),
            |field| field.iter().map(u64::to_string).collect(),
        ),
        /// The most nodes to search for one position; past it the outcome is unknown. The default is 20000000
        /// above 25 cells, or above 42 with `gravity`, and else no limit.
        pub budget: Option<u64> = integer("NODES"),
        /// Solve Connect Four without the opening book. The answers are the same.
        pub no_book: bool = switch(),
    }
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
    /// Games with gravity of up to this many cells have no budget by default. They have fewer moves to
    /// search.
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
