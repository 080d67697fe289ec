//! Who started, and whose turn it is.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use super::{Board, Player};

/// Who started the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum First {
    /// x did.
    #[default]
    X,
    /// o did.
    O,
    /// Either may have. Where both fit, x is assumed.
    Either,
}

impl First {
    /// Whether `player` may have started.
    #[inline]
    pub fn allows(self, player: Player) -> bool {
        !matches!((self, player), (First::X, Player::O) | (First::O, Player::X))
    }

    /// Whether it can be the turn of `player` when x has `lead` more marks than o.
    #[inline]
    pub(crate) fn may_be_next(self, lead: isize, player: Player) -> bool {
        let own_lead = if player == Player::X { lead } else { -lead };
        (own_lead == 0) & self.allows(player) | (own_lead == -1) & self.allows(!player)
    }

    /// The starter to assume where a board doesn't tell.
    #[inline]
    pub fn assumed(self) -> Player {
        if self.allows(Player::X) { Player::X } else { Player::O }
    }
}

/// What is known about whose turn it is. The default is that x started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Turn {
    /// Who started.
    pub first: First,
    /// The side to move, if stated. It is ignored on a finished board.
    pub to_move: Option<Player>,
}

impl Turn {
    /// `player` is to move, whoever started.
    pub fn of(player: Player) -> Turn {
        Turn { first: First::Either, to_move: Some(player) }
    }

    /// Whether the side to move on `board` is a guess: it isn't stated, either side may have started, and
    /// both have as many marks.
    #[inline]
    pub fn is_assumed_on(self, board: Board) -> bool {
        self == Turn::from(First::Either) && board.lead() == 0
    }
}

impl From<First> for Turn {
    fn from(first: First) -> Turn {
        Turn { first, to_move: None }
    }
}
