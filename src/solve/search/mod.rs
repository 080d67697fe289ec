//! Exact search. Every part of a solution comes from one question, asked of the position or of
//! its children: can this side force a win within so many plies?

mod allowance;
mod lines;
mod memo;
mod misere;
mod node;
mod normal;
mod pairing;
mod prover;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::{Detail, Solution};
use crate::game::{Cells, Game, Outcome, Player, Position, State, Symmetries};
use allowance::{Allowance, Stopped};
use memo::Memo;
use node::Node;
use prover::Prover;

/// What the searches of one game share.
pub(super) struct Search {
    game: Game,
    lines: Vec<Cells>,
    symmetries: Symmetries,
    memo: Memo,
    nodes: AtomicU64,
}

/// The terms on which one position is searched.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    /// The most nodes.
    pub budget: u64,
    /// Whether other threads may help.
    pub parallel: bool,
    /// Stops the search once set.
    pub cancel: &'a AtomicBool,
}

impl Search {
    /// A search that keeps at most `memory` bytes of what it has proved.
    pub fn new(game: Game, memory: u64) -> Search {
        let enough = 3u64.saturating_pow(game.size().cells() as u32 + 1);
        Search {
            game,
            lines: lines::in_tracks(&game),
            symmetries: Symmetries::new(game.size()),
            memo: Memo::new(memory.min(enough)),
            nodes: AtomicU64::new(0),
        }
    }

    /// The nodes visited so far.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// The parts of the solution that `detail` names, or [`Solution::UNKNOWN`] if stopped.
    pub fn solve(&self, position: Position, detail: Detail, terms: Terms) -> Solution {
        let allowance = Allowance::new(terms.budget, None);
        let mut inquiry =
            Inquiry { game: &self.game, prover: Prover::new(self, terms, &allowance), position };
        inquiry.solve(detail).unwrap_or(Solution::UNKNOWN)
    }
}

/// The questions about one position.
struct Inquiry<'a> {
    game: &'a Game,
    prover: Prover<'a>,
    position: Position,
}

impl Inquiry<'_> {
    fn solve(&mut self, detail: Detail) -> Result<Solution, Stopped> {
        let (mover, moves) = (self.position.to_move(), self.game.moves(self.position.board()));
        let mut solution = Solution::UNKNOWN;
        let nodes = [mover, !mover].map(|side| Node::new(self.game, self.position, side));
        let Some(winner) = self.first_won(&nodes)?.map(|side| [mover, !mover][side]) else {
            if detail.best_moves || detail.safe_moves {
                solution.safe_moves = moves - self.moves_won_by(!mover, moves, u8::MAX)?;
            }
            let plies = Some(moves.len() as u8);
            return Ok(Solution {
                outcome: Outcome::Draw,
                plies,
                best_moves: solution.safe_moves,
                ..solution
            });
        };

        solution.outcome = Outcome::win_for(winner);
        if detail.plies || detail.best_moves {
            let plies = self.plies(winner)?;
            solution.plies = Some(plies);
            if detail.best_moves && winner == mover {
                solution.best_moves = self.moves_won_by(winner, moves, plies)?;
            } else if detail.best_moves {
                solution.best_moves = moves - self.moves_won_by(winner, moves, plies - 1)?;
            }
        }
        if detail.safe_moves && winner == mover {
            let slower = self.moves_won_by(winner, moves - solution.best_moves, u8::MAX)?;
            solution.safe_moves = solution.best_moves | slower;
        } else if detail.safe_moves {
            solution.safe_moves = moves;
        }
        Ok(solution)
    }

    /// The plies that `winner` needs.
    fn plies(&mut self, winner: Player) -> Result<u8, Stopped> {
        let node = Node::new(self.game, self.position, winner).trimmed(self.game.is_misere());
        for plies in (2 - node.plies % 2..node.plies).step_by(2) {
            if self.prover.wins(node.within(plies))? {
                return Ok(plies);
            }
        }
        Ok(node.plies)
    }

    /// Those of `moves` after which `side` wins within `plies`, the move included.
    fn moves_won_by(&mut self, side: Player, moves: Cells, plies: u8) -> Result<Cells, Stopped> {
        let mut won = Cells::NONE;
        for cell in moves.iter().filter(|_| plies > 0) {
            let wins = match self.game.play(self.position, cell) {
                State::InPlay(next) if plies == u8::MAX => {
                    self.first_won(&[Node::new(self.game, next, side)])?.is_some()
                }
                State::InPlay(next) => {
                    self.prover.wins(Node::new(self.game, next, side).within(plies - 1))?
                }
                end => end == State::Won(side),
            };
            won.0 |= u64::from(wins) << cell;
        }
        Ok(won)
    }

    fn first_won(&mut self, nodes: &[Node]) -> Result<Option<usize>, Stopped> {
        for (index, &node) in nodes.iter().enumerate() {
            if self.prover.wins(node)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}
