//! Solves in full the few positions that a summary shows: its examples, and the turning points of lost games.

use crate::batch::plan::Plan;
use crate::game::{Outcome, Position};
use crate::solve::Solution;
use crate::stats::{Example, Summary};

pub fn complete(plan: &Plan, summary: &mut Summary) {
    let (Some(solving), Some(detail)) = (plan.solving(), plan.demand.examples) else { return };
    let game = plan.checker.game;
    let solve = |position: Position| -> Option<Solution> {
        Some(solving.solve(position, detail)).filter(|solution| solution.outcome != Outcome::Unknown)
    };
    let position_of = |example: &Example| {
        if example.verdict.outcome == Some(Outcome::Unknown) {
            return None;
        }
        let mover = example.verdict.to_move?;
        game.state(game.parse(example.board.as_ref()?).ok()?, mover).ok()?.position()
    };
    for (finding, examples) in &mut summary.examples {
        for example in examples {
            let Some(solution) = position_of(example).and_then(solve) else { continue };
            example.verdict.add_solution(&solution);
            if finding.is_about_move()
                && let Some(moves) = &plan.readers.moves
            {
                example.better = moves.spell(solution.best_moves);
            }
        }
    }
    for lost in &mut summary.lost_games {
        if let Some(solution) = lost.before_turning_point(game).and_then(solve) {
            lost.best_moves = solution.best_moves;
        }
    }
}
