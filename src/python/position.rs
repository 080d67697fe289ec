//! One position at a time.

use std::hash::{Hash, Hasher};
use std::sync::atomic::AtomicBool;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::{Deserialize, Serialize};

use super::error::refusal;
use super::keywords::Keywords;
use super::work::interruptible;
use super::{SOLVERS, typed_board};
use crate::batch::MoveScorer;
use crate::game::{Board, Cells, Game, Outcome, Player};
use crate::input::{GameOptions, ReadOptions};
use crate::output::NO_SCORE;
use crate::solve::{Detail, Limits, Solver, Workload};
use crate::verdict::BoardVerdict;

/// The legality of a board and the result of perfect play: what `analyze` adds to a row.
#[pyclass(frozen, eq, hash, module = "inarow")]
#[derive(Serialize, Deserialize)]
pub struct Verdict {
    verdict: crate::Verdict,
    /// The rest lets `move_scores` be worked out only if it is asked for.
    game: Game,
    marks: [Cells; 2],
    limits: Limits,
    threads: Option<u16>,
}

impl Verdict {
    fn board(&self) -> Board {
        Board::new(self.marks[0], self.marks[1])
    }

    /// All that it shows.
    fn shown(&self) -> (crate::Verdict, Option<i8>) {
        let [best_moves, safe_moves] =
            [self.verdict.best_moves, self.verdict.safe_moves].map(|it| self.game.move_numbers(it));
        (crate::Verdict { best_moves, safe_moves, ..self.verdict }, self.score())
    }
}

impl PartialEq for Verdict {
    fn eq(&self, other: &Verdict) -> bool {
        self.shown() == other.shown()
    }
}

impl Hash for Verdict {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.shown().hash(hasher);
    }
}

const FIELDS: [&str; 10] = [
    "status",
    "reason",
    "to_move",
    "outcome",
    "plies",
    "win_in",
    "best_moves",
    "safe_moves",
    "value",
    "score",
];

/// Runs `job` on the solver of `game`.
fn solving<T: Send>(
    py: Python,
    (game, limits, threads): (Game, Limits, Option<u16>),
    job: impl FnOnce(&Solver, &AtomicBool) -> T + Send,
) -> PyResult<T> {
    // A look-up is over far sooner than a thread starts.
    let solver = SOLVERS.get(game, limits);
    if !solver.searches() {
        return Ok(job(&solver, &AtomicBool::new(false)));
    }
    interruptible(py, threads, |cancel| {
        job(&SOLVERS.prepare(game, Workload::OCCASIONAL, limits, &|_, _| {}), &cancel)
    })
}

#[pymethods]
impl Verdict {
    /// What pickling saved.
    #[new]
    fn restore(state: &str) -> PyResult<Verdict> {
        serde_json::from_str(state).map_err(refusal)
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        Ok((serde_json::to_string(self).map_err(refusal)?,))
    }

    /// `in_play`, `x_won`, `o_won`, `drawn` or `illegal`.
    #[getter]
    fn status(&self) -> &'static str {
        self.verdict.status.into()
    }

    /// Why no game reaches the board, if none does.
    #[getter]
    fn reason(&self) -> Option<&'static str> {
        self.verdict.reason.map(|reason| reason.code())
    }

    /// `x` or `o`, if the game is in play.
    #[getter]
    fn to_move(&self) -> Option<&'static str> {
        self.verdict.to_move.map(Into::into)
    }

    /// The result of perfect play: `x`, `o` or `draw`, or `unknown` if a search ran out of budget.
    #[getter]
    fn outcome(&self) -> Option<&'static str> {
        self.verdict.outcome.map(Into::into)
    }

    /// Moves by both sides until the end, the winner hurrying and the loser delaying.
    #[getter]
    fn plies(&self) -> Option<u8> {
        self.verdict.plies
    }

    /// How many of its own moves the side to move needs to force a win, if it can.
    #[getter]
    fn win_in(&self) -> Option<u8> {
        self.verdict.win_in
    }

    /// The cells, or under gravity the columns, that keep both the outcome and the plies.
    #[getter]
    fn best_moves(&self) -> Vec<usize> {
        self.game.move_numbers(self.verdict.best_moves).iter().collect()
    }

    /// Those that keep the outcome, or `None` if they were not worked out.
    #[getter]
    fn safe_moves(&self) -> Option<Vec<usize>> {
        let moves = self.game.move_numbers(self.verdict.safe_moves);
        (self.verdict.to_move.is_none() || !moves.is_empty()).then(|| moves.iter().collect())
    }

    /// 1 for a win, 0 for a draw and -1 for a loss, for the side to move.
    #[getter]
    fn value(&self) -> Option<i8> {
        self.verdict.value(&self.game)
    }

    /// Like `value`, but larger the sooner the game ends.
    #[getter]
    fn score(&self) -> Option<i8> {
        self.verdict.score(&self.game, self.board())
    }

    /// The score that each move keeps, or `None` where it can't be played. They are solved when asked for.
    #[getter]
    fn move_scores(&self, py: Python) -> PyResult<Option<Vec<Option<i8>>>> {
        let entry = BoardVerdict { board: self.board(), verdict: self.verdict, turn: None };
        let position = entry.position(&self.game).filter(|_| self.verdict.outcome != Some(Outcome::Unknown));
        let scores = solving(py, (self.game, self.limits, self.threads), |solver, cancel| {
            MoveScorer::scores_of(solver, &[position], cancel)
        })?;
        let scores = Vec::from_iter(scores.into_iter().map(|score| (score != NO_SCORE).then_some(score)));
        Ok(scores.iter().any(Option::is_some).then_some(scores))
    }

    /// Every field but `move_scores`, by its name.
    fn to_dict<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyDict>> {
        let fields = PyDict::new(this.py());
        FIELDS.into_iter().try_for_each(|name| fields.set_item(name, this.getattr(name)?))?;
        Ok(fields)
    }

    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        let field = |name| Ok(format!("{name}={}", this.getattr(name)?.repr()?));
        Ok(format!("Verdict({})", FIELDS.into_iter().map(field).collect::<PyResult<Vec<_>>>()?.join(", ")))
    }
}

/// Checks one board and, if the game is in play, solves it.
///
/// `board` has the cells row by row as `x`, `o` and `.`, perhaps with `/` between the rows. It may also be a
/// list or an array of cells, flat or row by row: letters, or 1, -1 (or 2) and 0, or those of `marks`.
/// Or it is the moves played: a list that counts from 0 or from `base`, or under gravity a string such as `4453`.
/// The other keywords are those of the game: `size`, `line` or `k`, `misere`, `gravity`, `first`, `to_move`, `memory` and
/// `budget`, and `threads` for a search. Where the game has no table, the safe moves take a search
/// each, and are worked out only with `safe_moves=True`.
#[pyfunction]
#[pyo3(signature = (board, /, *, safe_moves = false, **keywords))]
pub fn solve(
    py: Python,
    board: &Bound<PyAny>,
    safe_moves: bool,
    keywords: Option<&Bound<PyDict>>,
) -> PyResult<Verdict> {
    let (mut options, mut limits, mut threads) = (GameOptions::default(), Limits::default(), None);
    let mut read = ReadOptions::default();
    if keywords.is_some() {
        let mut keywords = Keywords::new(keywords)?;
        threads = keywords.parsed("threads")?;
        keywords.split_off(&["marks", "base"]).fill(&mut [&mut read], "solve")?;
        keywords.fill(&mut [&mut options, &mut limits], "solve")?;
    }
    if read.base > Some(1) {
        return Err(refusal("base= is 0 or 1"));
    }
    let (game, board, turn) = typed_board::read(board, &options, &read)?;
    let verdict = solving(py, (game, limits, threads), |solver, cancel| match solver.searches() {
        true => solver.verdict_until(board, turn, Detail { safe_moves, ..Detail::FULL }, cancel),
        false => solver.verdict(board, turn),
    })?;
    Ok(Verdict { verdict, game, marks: Player::BOTH.map(|side| board.marks(side)), limits, threads })
}
