use std::cmp::Reverse;

use foldhash::HashMap;

use super::{Detail, Solution};
use crate::game::{Game, Outcome, Position, State};

/// Caps on what solving may cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// The most bytes for tables.
    pub memory: Option<u64>,
    /// The most nodes to search for one position.
    pub budget: Option<u64>,
}

/// What a solver is about to be asked, so that it can prepare the cheapest way to answer.
#[derive(Clone, Copy, Debug)]
pub struct Workload<'a> {
    /// Some of the positions.
    pub sample: &'a [Position],
    /// About how many positions there are in all.
    pub positions: u64,
    /// What is wanted for each.
    pub detail: Detail,
}

/// Answers the positions of one game exactly. Threads share it by reference.
#[derive(Debug)]
pub struct Solver {
    game: Game,
}

impl Solver {
    /// A solver for occasional positions, under the default limits.
    pub fn new(game: Game) -> Solver {
        Solver { game }
    }

    /// A solver prepared for `workload`. While a table is built, `progress` hears (done, total).
    pub fn prepare(game: Game, _: Workload, _: Limits, _progress: &(dyn Fn(u64, u64) + Sync)) -> Solver {
        Solver::new(game)
    }

    /// The game.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Whether answers take searching, in which case [`Solver::solve_all`] uses every thread itself.
    pub fn searches(&self) -> bool {
        false
    }

    /// The nodes searched so far.
    pub fn nodes(&self) -> u64 {
        0
    }

    /// Solves a position of this solver's game.
    pub fn solve(&self, position: Position, _: Detail) -> Solution {
        self.minimax(position, &mut HashMap::default())
    }

    /// Appends the solution of each position to `solutions`. If the solver searches, `solved` is
    /// called after each position.
    pub fn solve_all(
        &self,
        positions: &[Position],
        detail: Detail,
        solutions: &mut Vec<Solution>,
        _solved: &(dyn Fn() + Sync),
    ) {
        solutions.extend(positions.iter().map(|&position| self.solve(position, detail)));
    }

    fn minimax(&self, position: Position, known: &mut HashMap<Position, Solution>) -> Solution {
        if let Some(&solution) = known.get(&position) {
            return solution;
        }
        let children: Vec<_> = (self.game.moves(position.board()).iter())
            .map(|cell| match self.game.play(position, cell) {
                State::Won(winner) => (cell, Outcome::win_for(winner), 1),
                State::Drawn => (cell, Outcome::Draw, 1),
                State::InPlay(next) => {
                    let next = self.minimax(next, known);
                    (cell, next.outcome, next.plies.unwrap_or(0) + 1)
                }
            })
            .collect();
        let rank = |&&(_, outcome, plies): &&(usize, Outcome, u8)| match outcome {
            Outcome::Draw => Reverse(0),
            _ if outcome == Outcome::win_for(position.to_move()) => Reverse(i32::from(plies) - 100),
            _ => Reverse(100 - i32::from(plies)),
        };
        let &(_, outcome, plies) = children.iter().max_by_key(rank).expect("a position has a move");
        let safe = children.iter().filter(|child| child.1 == outcome);
        let solution = Solution {
            outcome,
            plies: Some(plies),
            best_moves: safe.clone().filter(|child| child.2 == plies).map(|child| child.0).collect(),
            safe_moves: safe.map(|child| child.0).collect(),
        };
        known.insert(position, solution);
        solution
    }
}
