use std::ops::Not;

use enum_map::Enum;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};

/// One of the two sides. `!player` is the opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Enum, Display, EnumString, IntoStaticStr, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Player {
    /// Crosses.
    X,
    /// Noughts.
    O,
}

impl Player {
    /// Both sides, x first.
    pub const BOTH: [Player; 2] = [Player::X, Player::O];
}

impl Not for Player {
    type Output = Player;

    #[inline]
    fn not(self) -> Player {
        match self {
            Player::X => Player::O,
            Player::O => Player::X,
        }
    }
}

/// The result of perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Enum, Display, IntoStaticStr, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    /// x wins.
    X,
    /// o wins.
    O,
    /// Neither side can force a win.
    Draw,
    /// A search ran out of budget before it found out.
    Unknown,
}

impl Outcome {
    /// 1 if `side` wins, -1 if it loses and 0 for a draw.
    #[inline]
    pub fn value_for(self, side: Player) -> Option<i8> {
        match self {
            Outcome::Unknown => None,
            Outcome::Draw => Some(0),
            _ => Some(if self == Outcome::win_for(side) { 1 } else { -1 }),
        }
    }

    /// The outcome with x and o exchanged.
    pub(crate) fn swapped(self) -> Outcome {
        match self {
            Outcome::X => Outcome::O,
            Outcome::O => Outcome::X,
            other => other,
        }
    }

    /// The outcome in which `winner` wins.
    #[inline]
    pub fn win_for(winner: Player) -> Outcome {
        match winner {
            Player::X => Outcome::X,
            Player::O => Outcome::O,
        }
    }
}
