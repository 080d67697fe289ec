//! The cases that a problem allows: all of them, or a seeded sample.

use super::random_cases::{movers, sample};
use crate::game::{Board, Player, Selection, Size};
use crate::judge::answer::ReferenceSolver;
use crate::judge::error::Error;
use crate::judge::problem::{Case, CaseAnswer, Problem, Promise};

/// The most cells on which every filling is tried.
pub(crate) const MAX_LISTED_CELLS: usize = 16;

/// An allowed case and its right answer.
#[derive(Clone, Debug)]
pub(crate) struct SolvedCase {
    pub case: Case,
    pub answer: CaseAnswer,
}

/// Every allowed board of a grid up to 3x3, or else a sample of them.
pub(crate) struct CasePool {
    /// The simplest first: those with the fewest marks, then in the order of their spelling.
    pub examples: Vec<SolvedCase>,
    pub is_exhaustive: bool,
}

impl CasePool {
    pub fn new(reference: &ReferenceSolver, seed: u64) -> Result<CasePool, Error> {
        let problem = reference.problem;
        let is_exhaustive =
            problem.format.is_fixed_width() && problem.game.size().cells() <= Size::CLASSIC.cells();
        let mut cases: Vec<Case> =
            if is_exhaustive { every_case(problem).collect() } else { sample(problem, seed) };
        cases
            .sort_by_cached_key(|case| (case.board.occupied().len(), spelling_order(case.board), case.mover));
        let examples = examples(reference, cases);
        if examples.is_empty() { Err(Error::NoCases) } else { Ok(CasePool { examples, is_exhaustive }) }
    }
}

/// Those of `cases` that have an answer, with it.
pub(crate) fn examples(reference: &ReferenceSolver, cases: Vec<Case>) -> Vec<SolvedCase> {
    let answered = reference.answer_all(&cases).into_iter().zip(cases);
    let mut examples = Vec::with_capacity(answered.len());
    examples.extend(answered.filter_map(|(answer, case)| Some(SolvedCase { case, answer: answer.ok()? })));
    examples
}

/// Every allowed case of a fixed grid of up to [`MAX_LISTED_CELLS`].
pub(crate) fn every_case(problem: &Problem) -> impl Iterator<Item = Case> + '_ {
    let all = !problem.promises.contains(&Promise::Legal);
    let selection = Selection { all, turn: problem.turn.first.into(), ..Selection::legal(problem.game) };
    let boards = selection.enumerate().expect("so small a game can be listed");
    let cases = boards
        .flat_map(|board| movers(problem).iter().map(move |&mover| Case { board, mover, ..Case::default() }));
    cases.filter(|case| problem.allows(case))
}

/// A number that sorts as the board's spelling does, with `.` before `o` before `x`.
fn spelling_order(board: Board) -> u128 {
    let digit = |cell| 1 + u128::from(board.marks(Player::X).contains(cell));
    board.occupied().iter().map(|cell| digit(cell) << (2 * (Size::MAX_CELLS - 1 - cell))).sum()
}
