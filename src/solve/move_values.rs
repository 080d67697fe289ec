//! A closer look at one position: what each move is worth, and how the game goes on.

use std::cmp::Reverse;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{Detail, Solver};
use crate::game::{Outcome, Player, Position, State};

/// What perfect play makes of the game after one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MoveValue {
    /// The move.
    pub cell: usize,
    /// Who wins.
    pub outcome: Outcome,
    /// Moves by both sides until the end, this one included. `None` if the outcome is unknown.
    pub plies: Option<u8>,
}

impl Solver {
    /// The value of every move, by ascending cell. Each move has a budget of its own.
    ///
    /// ```
    /// use inarow::{Game, Outcome, Player, Solver};
    ///
    /// let game = Game::default();
    /// let after_centre = game.play(game.start(Player::X), 4).position().unwrap();
    /// let values = Solver::new(game).move_values(after_centre);
    /// assert_eq!((values[0].outcome, values[1].outcome), (Outcome::Draw, Outcome::X));
    /// ```
    pub fn move_values(&self, position: Position) -> Vec<MoveValue> {
        let (symmetries, mut by_class) = (self.game().symmetries(), HashMap::default());
        let value = |cell| {
            let class = symmetries.canonical(position.board().with(cell, Some(position.to_move())));
            MoveValue { cell, ..*by_class.entry(class).or_insert_with(|| self.move_value(position, cell)) }
        };
        self.game().moves(position.board()).iter().map(value).collect()
    }

    /// Best moves by both sides in turn, to the end of the game. If a search runs out of budget,
    /// the line stops short.
    pub fn best_line(&self, position: Position) -> Vec<usize> {
        let solution = self.solve(position, Detail::PLIES);
        let (mut state, mut line) = (State::InPlay(position), Vec::new());
        while let (State::InPlay(position), Some(plies)) = (state, solution.plies) {
            let (outcome, plies) = (solution.outcome, Some(plies - line.len() as u8));
            let is_best =
                |&cell: &usize| self.move_value(position, cell) == MoveValue { cell, outcome, plies };
            let Some(cell) = self.natural_moves(position).into_iter().find(is_best) else { break };
            line.push(cell);
            state = self.game().play(position, cell);
        }
        line
    }

    fn move_value(&self, position: Position, cell: usize) -> MoveValue {
        let (outcome, later) = match self.game().play(position, cell) {
            State::Won(winner) => (Outcome::win_for(winner), Some(0)),
            State::Drawn => (Outcome::Draw, Some(0)),
            State::InPlay(next) => {
                let solution = self.solve(next, Detail::PLIES);
                (solution.outcome, solution.plies)
            }
        };
        MoveValue { cell, outcome, plies: later.map(|plies| plies + 1) }
    }

    /// The moves, the likeliest blunders first: those that lose at once, and then the least natural.
    pub(crate) fn worst_moves_first(&self, position: Position) -> Vec<usize> {
        let (game, loss) = (self.game(), State::Won(!position.to_move()));
        let loses_at_once = |cell| match game.play(position, cell) {
            State::InPlay(next) => {
                game.moves(next.board()).iter().any(|reply| game.play(next, reply) == loss)
            }
            end => end == loss,
        };
        let mut moves = self.natural_moves(position);
        moves.reverse();
        moves.sort_by_cached_key(|&cell| !loses_at_once(cell));
        moves
    }

    /// The moves, those on the most advanced open lines first, or in misère last. Of equally good
    /// moves these make the line that a player would expect, and they are the quickest to prove.
    fn natural_moves(&self, position: Position) -> Vec<usize> {
        let (game, board) = (self.game(), position.board());
        let mut urgency = [0u128; 64];
        for side in Player::BOTH {
            for line in game.lines_in(game.size().all() - board.marks(!side)) {
                line.iter().for_each(|cell| urgency[cell] += 1 << (line & board.marks(side)).len());
            }
        }
        let mut moves: Vec<usize> = game.moves(board).iter().collect();
        moves.sort_by_key(|&cell| Reverse(if game.is_misere() { !urgency[cell] } else { urgency[cell] }));
        moves
    }
}
