//! `inarow show --each-move`: one game, graded move by move.

use std::path::Path;

use anyhow::ensure;

use crate::audit::Choices;
use crate::cli::output::Output;
use crate::cli::paths::Place;
use crate::game::Cells;
use crate::input::Move;
use crate::input::TypedGame;
use crate::report::{PlayedMove, ReportFormat};
use crate::solve::Solver;

/// Where the review goes. It is opened first, so that a bad path costs no search.
pub fn open(page: Option<&Path>) -> anyhow::Result<Output> {
    let format = page.and_then(ReportFormat::of_path);
    ensure!(
        matches!(format, None | Some(ReportFormat::Html)),
        "a review is written as HTML; end OUT in .html"
    );
    Output::open(Place::new(page), format.is_some())
}

pub fn grade(solver: &Solver, typed: &TypedGame) -> Vec<PlayedMove> {
    let (game, turn) = (solver.game(), typed.turn());
    let (mut board, mut moves) = (typed.board, Vec::new());
    let mut after = solver.verdict(board, turn);
    // From the end, since what the search learns of later positions shortens that of earlier ones.
    for &cell in typed.cells.iter().rev() {
        let (mover, score) = (board.at(cell).expect("it was played"), after.score_for_x(game, board));
        board = board.with(cell, None);
        let before = solver.verdict(board, turn);
        let (grade, _) = Choices::new(game, board, &before).judge(game, Move::on(Cells::only(cell)));
        moves.push(PlayedMove { mover, cell, grade, best: before.best_moves, score });
        after = before;
    }
    moves.reverse();
    moves
}
