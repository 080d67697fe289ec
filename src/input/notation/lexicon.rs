//! The words that mean the same wherever they stand: in a cell, a move, a column of sides or a label.

use crate::game::Player;

/// A word that names a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SideWord {
    /// Red counts as x here. Only a board's own marks can say otherwise.
    pub side: Player,
    pub naming: Naming,
}

/// How a word names its side. The later ones are surer: player 1 may well play o.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Naming {
    /// `p1`, `Player 2`
    Number,
    /// `red`, `Y`
    Colour,
    /// `x`, `noughts`, `player_o`
    Mark,
}

impl SideWord {
    /// Case doesn't matter, and `player` may come first.
    pub fn parse(word: &[u8]) -> Option<SideWord> {
        let mut buffer = [0; LONGEST_WORD];
        let word = lower_case(word, &mut buffer)?;
        let after_player = word.strip_prefix("player").map(|rest| rest.trim_start_matches([' ', '_', '-']));
        let (side, naming) = match after_player.unwrap_or(word) {
            "x" | "×" | "✕" | "✗" | "❌" | "cross" | "crosses" => (Player::X, Naming::Mark),
            "o" | "○" | "◯" | "⭕" | "nought" | "noughts" | "naught" | "circle" => {
                (Player::O, Naming::Mark)
            }
            "r" | "red" | "🔴" => (Player::X, Naming::Colour),
            "y" | "yellow" | "🟡" => (Player::O, Naming::Colour),
            "p1" => (Player::X, Naming::Number),
            "p2" => (Player::O, Naming::Number),
            "1" if after_player.is_some() => (Player::X, Naming::Number),
            "2" if after_player.is_some() => (Player::O, Naming::Number),
            _ => return None,
        };
        Some(SideWord { side, naming })
    }

    /// Its side in a file where `red` plays red.
    pub fn side_given(self, red: Player) -> Player {
        if self.naming == Naming::Colour && red == Player::O { !self.side } else { self.side }
    }
}

/// Whether a word names a side without telling which: white starts in some games, and black in others.
pub(crate) fn is_either_side(word: &[u8]) -> bool {
    is_among(word, &["white", "black"])
}

/// Whether a word is a program's way to write that there is no value.
pub(crate) fn is_null(word: &[u8]) -> bool {
    is_among(word, &["null", "none", "nil", "nan", "na", "n/a", "<na>"])
}

/// Whether a word holds the place of a move that was not made.
pub(crate) fn is_padding(word: &[u8]) -> bool {
    matches!(word, b"" | b"?" | b"-" | b"." | b"_") || is_null(word)
}

pub(super) fn is_among(word: &[u8], words: &[&str]) -> bool {
    words.iter().any(|other| word.eq_ignore_ascii_case(other.as_bytes()))
}

/// The most bytes in a word of this file.
const LONGEST_WORD: usize = "player_crosses".len();

fn lower_case<'a>(word: &[u8], buffer: &'a mut [u8]) -> Option<&'a str> {
    let copy = buffer.get_mut(..word.len())?;
    copy.copy_from_slice(word);
    copy.make_ascii_lowercase();
    str::from_utf8(copy).ok()
}
