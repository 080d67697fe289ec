//! The ways in which a row may fail to follow from the earlier rows of its game.

use crate::game::{Board, Player, Size};

#[derive(Clone, Copy, PartialEq)]
pub enum Break {
    NoId,
    Repeat,
    /// Under a count.
    Ply {
        expected: i64,
        found: i64,
    },
    /// Under a clock.
    Order {
        last: i64,
        found: i64,
    },
    Turn {
        found: Player,
    },
    /// The board lacks a mark of the one `before`, or the move between them.
    Board {
        before: Board,
        found: Board,
    },
    /// The board is another number of moves on than the earlier rows were from each other.
    Pace {
        expected: u8,
        before: Board,
        found: Board,
    },
}

impl Break {
    /// What was expected, and what was found.
    #[cold]
    pub fn describe(self, size: Size) -> String {
        let [expected, found] = match self {
            Break::NoId => ["the id of a game".into(), "none".into()],
            Break::Repeat => ["the next move".into(), "the last row again".into()],
            Break::Ply { expected, found } => [expected, found].map(|ply| format!("ply {ply}")),
            Break::Order { last, found } => [format!("a ply after {last}"), found.to_string()],
            Break::Turn { found } => [!found, found].map(|side| format!("a move of {side}")),
            Break::Board { before, found } => {
                [format!("the board that the logged move makes of {}", before.spell(size)), found.spell(size)]
            }
            Break::Pace { expected, before, found } => {
                let moves = if expected == 1 { "one move" } else { "two moves" };
                [format!("a board {moves} after {}", before.spell(size)), found.spell(size)]
            }
        };
        format!("expected {expected}, but found {found}")
    }
}
