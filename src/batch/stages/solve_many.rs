//! Solving many positions of a batch at once.

use std::sync::atomic::AtomicBool;

use foldhash::HashMap;

use crate::game::Position;
use crate::solve::{Detail, Solution, Solver};

/// A solver, what it is asked of each position, and what stops it.
#[derive(Clone, Copy)]
pub struct Solving<'a> {
    pub solver: &'a Solver,
    pub detail: Detail,
    pub cancel: &'a AtomicBool,
}

impl Solving<'_> {
    /// Solves one position, in a `detail` of its own.
    pub fn solve(self, position: Position, detail: Detail) -> Solution {
        self.solver.solve_until(position, detail, self.cancel)
    }

    /// Replaces `solutions` by those of `positions`. After each search, `searched` hears what share
    /// of the work that was.
    pub fn solve_all(
        self,
        positions: &[Position],
        solutions: &mut Vec<Solution>,
        searched: &(dyn Fn(f64) + Sync),
    ) {
        let Solving { solver, detail, cancel } = self;
        solutions.clear();
        if !solver.searches() {
            return solver.solve_all_until(positions, detail, solutions, &|| {}, cancel);
        }
        // Games share their openings, which are the hardest to search.
        let (mut places, mut distinct, mut solved) = (HashMap::default(), Vec::new(), Vec::new());
        for &position in positions {
            places.entry(position).or_insert_with(|| {
                distinct.push(position);
                distinct.len() - 1
            });
        }
        solver.solve_all_until(
            &distinct,
            detail,
            &mut solved,
            &|| searched(1.0 / distinct.len() as f64),
            cancel,
        );
        solutions.extend(positions.iter().map(|position| solved[places[position]]));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;
    use crate::game::{First, Game};

    #[test]
    fn a_position_that_repeats_is_searched_once() {
        let game = Game::new("5x5".parse().unwrap(), 3).unwrap();
        let position = |cells: &str| {
            let board = game.parse(&format!("{cells:.<25}")).unwrap();
            game.check(board, First::X).unwrap().position().unwrap()
        };
        let positions = ["xx...oo", "x.x..oo", "xx...oo", "xx...oo"].map(position);
        let (solver, shares, mut solutions) = (Solver::new(game), Mutex::new(Vec::new()), Vec::new());
        let solving = Solving { solver: &solver, detail: Detail::FULL, cancel: &AtomicBool::new(false) };
        solving.solve_all(&positions, &mut solutions, &|share| shares.lock().unwrap().push(share));
        assert_eq!(shares.into_inner().unwrap(), [0.5, 0.5]);
        assert_eq!(solutions, positions.map(|position| solver.solve(position, Detail::FULL)));
    }
}
