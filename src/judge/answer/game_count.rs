use foldhash::HashMap;

use crate::game::{Board, Game, Outcome, Player};
use crate::judge::problem::{AnswerKind, CaseAnswer, one_game};

/// Counts the games that go on from a board, by how they end. On up to 12 cells, 12! bounds the counts.
#[derive(Debug, Default)]
pub(crate) struct GameCounter {
    known: HashMap<(Board, Player), [i32; 3]>,
}

impl GameCounter {
    /// `ending` tells how a game stands that is over. It must be the same at every call.
    pub fn count(
        &mut self,
        game: &Game,
        board: Board,
        mover: Player,
        ending: &impl Fn(Board) -> Option<Outcome>,
    ) -> CaseAnswer {
        let numbers = self.known.get(&(board, mover)).copied().or_else(|| ending(board).map(one_game));
        let numbers = numbers.unwrap_or_else(|| {
            let sums = game.moves(board).iter().fold([0; 3], |sums, cell| {
                let more = self.count(game, board.with(cell, Some(mover)), !mover, ending).numbers;
                std::array::from_fn(|i| sums[i] + more[i])
            });
            self.known.insert((board, mover), sums);
            sums
        });
        CaseAnswer::new(AnswerKind::Games, numbers)
    }
}
