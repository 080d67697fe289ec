//! Reads a column that names a side: who is to move, who has just moved, or who started.

use crate::game::{Board, Player};
use crate::input::{Decoded, Memo, Records, RowKind, SideRole, Token};
use crate::verdict::Unreadable;

/// A column whose values stand for x and o.
#[derive(Clone)]
pub(crate) struct SideColumn {
    pub column: usize,
    pub role: SideRole,
    /// Whether it is known which value is which side.
    pub is_certain: bool,
    pub(super) is_history: bool,
    /// The file's own values for x and o, which take priority over the usual ones.
    pub(super) own: Vec<(Token, Player)>,
    pub(super) memo: Memo<Option<Player>>,
}

/// The side that a value names, where `own` has the file's own values.
pub fn side(own: &[(Token, Player)], token: &Token) -> Option<Player> {
    let usual = || match token.as_str() {
        "1" => Some(Player::X),
        "2" | "-1" => Some(Player::O),
        _ => token.side_word().map(|word| word.side),
    };
    own.iter().find(|(value, _)| value == token).map(|&(_, side)| side).or_else(usual)
}

impl SideColumn {
    #[inline]
    pub(super) fn read(&mut self, records: &Records, row: usize) -> Option<Player> {
        self.memo.get(records.field(row, self.column)?, |value| side(&self.own, &Token::new(value)))
    }

    /// Adds to each row that holds a board what the column says of it.
    pub fn apply(&mut self, records: &Records, decoded: &mut Decoded) {
        decoded.is_mixed = true;
        let rows = decoded.found.iter_mut().zip(&decoded.boards).enumerate();
        for (row, (found, &board)) in rows.filter(|(_, (found, _))| **found == RowKind::Board) {
            *found = match (self.role, self.read(records, row)) {
                (SideRole::Turn, Some(side)) => RowKind::Turn(side),
                (SideRole::Starter, Some(side)) => RowKind::Starter(side),
                // In a list of moves, the last mover tells who started, even once the game is over.
                (SideRole::Moved, Some(side)) if self.is_history => {
                    RowKind::Starter(if board.lead() == 0 { !side } else { side })
                }
                (SideRole::Moved, Some(side)) => RowKind::Turn(!side),
                (SideRole::Moved, None) if board == Board::EMPTY => RowKind::Board,
                (SideRole::Moved | SideRole::Starter, None) if self.is_history => {
                    RowKind::Unreadable(Unreadable::BadTurn)
                }
                (_, None) => RowKind::BadTurn,
            };
            if matches!(found, RowKind::BadTurn | RowKind::Unreadable(_)) {
                decoded.faulty_columns.push((row, self.column));
            }
        }
    }
}
