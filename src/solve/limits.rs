//! Caps on memory and on search.

use bytesize::ByteSize;
use serde::{Deserialize, Serialize};

use crate::game::Game;
use crate::options::options;

options! {
    /// Caps on what solving may cost. `None` stands for the default.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub struct Limits {
        /// The most memory for the solver's tables, and again for the sets that tell positions apart, such as
        /// 512MiB. Both take only what the work needs. The defaults are 1GiB and 4GiB.
        pub memory: Option<u64> = custom(
            "BYTES",
            |field, text| text.parse().map(|ByteSize(bytes)| *field = Some(bytes)),
            |field| field.iter().map(u64::to_string).collect(),
        ),
        /// The most nodes to search for one position; past it the outcome is unknown. The default is 20000000,
        /// and no limit on up to 20 cells or in Connect Four.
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
    /// The default [`Limits::budget`] in a game that is not known to be quick.
    pub const DEFAULT_BUDGET: u64 = 20_000_000;
    /// Games of up to this many cells have no budget by default, nor has Connect Four.
    pub const UNBUDGETED_CELLS: usize = 20;

    pub(super) fn table_memory(self) -> u64 {
        self.memory.unwrap_or(Limits::DEFAULT_MEMORY)
    }

    pub(super) fn nodes_per_position(self, game: Game) -> u64 {
        let is_quick = game.size().cells() <= Limits::UNBUDGETED_CELLS || game == Game::connect_four();
        self.budget.unwrap_or(if is_quick { u64::MAX } else { Limits::DEFAULT_BUDGET })
    }

    pub(crate) fn set_memory(self) -> u64 {
        self.memory.unwrap_or(Limits::DEFAULT_SET_MEMORY)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_games_that_are_known_to_be_quick_have_no_budget() {
        let game = |size: &str, line| Game::new(size.parse().unwrap(), line).unwrap();
        let has_budget = |game| Limits::default().nodes_per_position(game) == Limits::DEFAULT_BUDGET;
        let dropped = [("4x10", 4), ("3x14", 4), ("7x6", 4), ("6x7", 5)].map(|(size, line)| game(size, line));
        assert!(dropped.into_iter().all(|game| has_budget(game.with_gravity(true))));
        assert!(has_budget(game("5x5", 4).with_misere(true)) && has_budget(game("6x7", 4)));
        assert!(!has_budget(Game::connect_four()) && !has_budget(game("4x5", 4).with_misere(true)));
    }
}
