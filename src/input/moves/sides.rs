//! The ways in which a list of moves names the side that makes each.

use super::lexer::is_among;
use crate::game::{Game, Player};

/// The words for x, and those for o.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SideWords([&'static [&'static str]; 2]);

impl SideWords {
    pub const LETTERS: SideWords = SideWords([&["x"], &["o"]]);
    pub const COLOURS: SideWords = SideWords([&["r", "red"], &["y", "yellow"]]);
    pub const PLAYERS: SideWords =
        SideWords([&["p1", "player1", "player 1"], &["p2", "player2", "player 2"]]);

    /// Those that `game` may have, the most usual last.
    pub fn all(game: Game) -> impl Iterator<Item = SideWords> {
        let of_discs =
            [SideWords::PLAYERS, SideWords::COLOURS].into_iter().filter(move |_| game.has_gravity());
        of_discs.chain([SideWords::LETTERS])
    }

    pub fn side(self, word: &[u8]) -> Option<Player> {
        Player::BOTH.into_iter().find(|&side| is_among(word, self.0[side as usize]))
    }

    pub fn are_colours(self) -> bool {
        [self, self.swapped()].contains(&SideWords::COLOURS)
    }

    pub fn swapped(self) -> SideWords {
        SideWords([self.0[1], self.0[0]])
    }
}

impl Default for SideWords {
    fn default() -> SideWords {
        SideWords::LETTERS
    }
}

/// Pairs of numbers, of which one is the side and the other its column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SideNumbers {
    /// Where in a pair the side is.
    at: usize,
    /// The numbers of x and o.
    codes: [i8; 2],
}

impl SideNumbers {
    /// The one way in which most neighbouring pairs of some lists have the two sides by turns.
    pub fn of(lists: &[Vec<i64>]) -> Option<SideNumbers> {
        let turns = Vec::from_iter(lists.iter().flat_map(|list| list.windows(4).step_by(2)));
        let alternates = |it: &SideNumbers| {
            let side = |pair: &[i64]| Some(it.split([pair[0], pair[1]])?.0);
            let differ = |two: &&&[i64]| side(two).is_some_and(|first| side(&two[2..]) == Some(!first));
            3 * turns.iter().filter(differ).count() > 2 * turns.len()
        };
        let all = [[1, 2], [0, 1], [1, -1]].map(|codes| [0, 1].map(|at| SideNumbers { at, codes }));
        let mut fitting = all.into_iter().flatten().filter(alternates);
        fitting.next().filter(|_| fitting.next().is_none())
    }

    /// The side and the column of a pair.
    pub fn split(self, pair: [i64; 2]) -> Option<(Player, i64)> {
        let side = self.codes.iter().position(|&code| i64::from(code) == pair[self.at])?;
        Some((Player::BOTH[side], pair[1 - self.at]))
    }
}
