//! Where either side may start, a board with level counts doesn't show whose turn it is. Another board of its game may.

use crate::audit::RowFacts;
use crate::game::{Board, Player};
use crate::input::{Decoded, Found};

/// The side that is one mark ahead, and so started.
#[inline]
pub fn shown_starter(board: Board, found: Found) -> Option<Player> {
    let is_ahead = |&side: &Player| board.marks(side).len() == board.marks(!side).len() + 1;
    Player::BOTH.into_iter().find(is_ahead).filter(|_| found == Found::Board)
}

/// Gives each level board the starter that the first uneven board of its game shows. `earlier` is that of
/// the game which was open before these rows.
pub fn tell_starters(decoded: &mut Decoded, facts: &[RowFacts], earlier: Option<Player>) {
    let mut start = 0;
    for game in facts.chunk_by(|_, next| !next.starts_game) {
        let rows = start..start + game.len();
        start = rows.end;
        let shown = || rows.clone().find_map(|row| shown_starter(decoded.boards[row], decoded.found[row]));
        let Some(starter) = earlier.filter(|_| !game[0].starts_game).or_else(shown) else { continue };
        for (board, found) in decoded.boards[rows.clone()].iter().zip(&mut decoded.found[rows]) {
            if *found == Found::Board && board.marks(Player::X).len() == board.marks(Player::O).len() {
                *found = Found::Starter(starter);
            }
        }
    }
}
