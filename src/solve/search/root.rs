//! From yes-or-no questions to the outcome, the plies and the moves of one position.

use super::budget::Stopped;
use super::node::Node;
use super::prover::Prover;
use crate::game::{Cells, Game, Outcome, Player, Position, State};
use crate::solve::{Detail, Solution};

/// The nodes that each question gets in the first round of [`RootSearch::winner`].
const FIRST_NODE_LIMIT: u64 = 1000;
/// The search for a quick win gets the node limit divided by this.
const QUICK_WIN_SHARE: u64 = 4;
/// Under gravity, the first node limit for trying a quick win in [`RootSearch::plies`].
const COUNTING_UP_NODES: u64 = 200;

/// Works out the parts of one position's solution, from questions to a prover.
pub(super) struct RootSearch<'a> {
    pub game: &'a Game,
    pub prover: Prover<'a>,
    pub position: Position,
}

impl RootSearch<'_> {
    pub fn solve(&mut self, detail: Detail) -> Result<Solution, Stopped> {
        let (mover, moves) = (self.position.to_move(), self.game.moves(self.position.board()));
        let mut solution = Solution::UNKNOWN;
        let Some(winner) = self.winner(self.position, [mover, !mover])? else {
            if detail.best_moves || detail.safe_moves {
                solution.safe_moves = moves - self.moves_won_by(!mover, moves, None)?;
            }
            let plies = Some(self.game.empty_cells(self.position.board()).len() as u8);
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
                solution.best_moves = self.moves_won_by(winner, moves, Some(plies))?;
            } else if detail.best_moves {
                solution.best_moves = moves - self.moves_won_by(winner, moves, Some(plies - 1))?;
            }
        }
        if detail.safe_moves && winner == mover {
            let slower = self.moves_won_by(winner, moves - solution.best_moves, None)?;
            solution.safe_moves = solution.best_moves | slower;
        } else if detail.safe_moves {
            solution.safe_moves = moves;
        }
        Ok(solution)
    }

    /// Which of `sides` wins `position`, if one does.
    ///
    /// One question can be far harder than another that makes it needless, and a search with no
    /// limit on plies can stray past a quick win. So the questions take turns, with twice the
    /// nodes each round. Little is lost by that, as finished proofs are remembered.
    fn winner<const N: usize>(
        &mut self,
        position: Position,
        sides: [Player; N],
    ) -> Result<Option<Player>, Stopped> {
        // For each side that may yet win, the plies to look for a quick win in. Misère rarely has quick wins,
        // so it skips that search.
        let mut quick = [Some(if self.game.is_misere() { u8::MAX } else { 5 }); N];
        let mut node_limit = FIRST_NODE_LIMIT;
        while quick.iter().any(Option::is_some) {
            for (side, quick) in sides.into_iter().zip(&mut quick) {
                let (node, Some(plies)) = (Node::new(self.game, position, side), quick.as_mut()) else {
                    continue;
                };
                let mut wins = self.prover.attempt(node, node_limit)?;
                while wins.is_none() && *plies < node.plies {
                    match self.prover.attempt(node.within(*plies), self.quick_win_nodes(node_limit))? {
                        Some(true) => wins = Some(true),
                        Some(false) => *plies += 2,
                        None => break,
                    }
                }
                match wins {
                    Some(true) => return Ok(Some(side)),
                    Some(false) => *quick = None,
                    None => {}
                }
            }
            node_limit = node_limit.saturating_mul(2);
        }
        Ok(None)
    }

    /// The node limit for finding a quick win, when that for any win is `node_limit`. With gravity there are
    /// few moves, so a quick win shows early and gets a shrinking share.
    fn quick_win_nodes(&self, node_limit: u64) -> u64 {
        if self.game.has_gravity() { 8 * node_limit.isqrt() } else { node_limit / QUICK_WIN_SHARE }
    }

    /// The plies that `winner` needs.
    ///
    /// They are counted up from the quickest win. Under gravity that soon gets costly, and it takes turns
    /// with counting down from the slowest: there, a win with plies to spare is much easier to prove
    /// than that there is none in too few.
    fn plies(&mut self, winner: Player) -> Result<u8, Stopped> {
        let node = Node::new(self.game, self.position, winner).trimmed(self.game.is_misere());
        let mut node_limit = if self.game.has_gravity() { COUNTING_UP_NODES } else { u64::MAX };
        let (mut least, mut most) = (2 - node.plies % 2, node.plies);
        while least < most {
            match self.prover.attempt(node.within(least), node_limit)? {
                Some(true) => most = least,
                Some(false) => least += 2,
                None if self.prover.wins(node.within(most - 2))? => {
                    most -= 2;
                    node_limit = node_limit.saturating_add(node_limit / 2);
                }
                None => least = most,
            }
        }
        Ok(most)
    }

    /// Those of `moves` after which `side` wins, within `plies` if given, the move included.
    fn moves_won_by(&mut self, side: Player, moves: Cells, plies: Option<u8>) -> Result<Cells, Stopped> {
        let mut won = Cells::NONE;
        for cell in moves.iter() {
            let wins = match (self.game.play(self.position, cell), plies) {
                (_, Some(0)) => false,
                (State::InPlay(next), None) => self.winner(next, [side])?.is_some(),
                (State::InPlay(next), Some(plies)) => {
                    self.prover.wins(Node::new(self.game, next, side).within(plies - 1))?
                }
                (end, _) => end == State::Won(side),
            };
            won.0 |= u64::from(wins) << cell;
        }
        Ok(won)
    }
}
