//! One position at a time.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use super::error::refusal;
use super::keywords::Keywords;
use super::work::interruptible;
use super::{SOLVERS, typed_board};
use crate::game::{Board, Cells, Game, Size};
use crate::input::GameOptions;
use crate::solve::{Detail, Limits, Workload};
use crate::text::excerpt;

/// The legality of a board and the result of perfect play: what `analyze` adds to a row.
#[pyclass(frozen, eq, hash, module = "inarow")]
#[derive(PartialEq, Hash)]
pub struct Verdict(crate::Verdict);

impl Verdict {
    /// Holds the moves as they are written: under gravity, as columns.
    fn numbered(game: &Game, verdict: crate::Verdict) -> Verdict {
        let [best_moves, safe_moves] =
            [verdict.best_moves, verdict.safe_moves].map(|it| game.move_numbers(it));
        Verdict(crate::Verdict { best_moves, safe_moves, ..verdict })
    }
}

const FIELDS: [&str; 8] =
    ["status", "reason", "to_move", "outcome", "plies", "win_in", "best_moves", "safe_moves"];

fn list(cells: Cells) -> Vec<usize> {
    cells.iter().collect()
}

#[pymethods]
impl Verdict {
    /// What pickling saved.
    #[new]
    fn restore(state: &str) -> PyResult<Verdict> {
        serde_json::from_str(state).map(Verdict).map_err(refusal)
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        Ok((serde_json::to_string(&self.0).map_err(refusal)?,))
    }

    /// `in_play`, `x_won`, `o_won`, `drawn` or `illegal`.
    #[getter]
    fn status(&self) -> &'static str {
        self.0.status.into()
    }

    /// Why no game reaches the board, if none does.
    #[getter]
    fn reason(&self) -> Option<&'static str> {
        self.0.reason.map(|reason| reason.code())
    }

    /// `x` or `o`, if the game is in play.
    #[getter]
    fn to_move(&self) -> Option<&'static str> {
        self.0.to_move.map(Into::into)
    }

    /// The result of perfect play: `x`, `o` or `draw`, or `unknown` if a search ran out of budget.
    #[getter]
    fn outcome(&self) -> Option<&'static str> {
        self.0.outcome.map(Into::into)
    }

    /// Moves by both sides until the end, the winner hurrying and the loser delaying.
    #[getter]
    fn plies(&self) -> Option<u8> {
        self.0.plies
    }

    /// How many of its own moves the side to move needs to force a win, if it can.
    #[getter]
    fn win_in(&self) -> Option<u8> {
        self.0.win_in
    }

    /// The cells, or under gravity the columns, that keep both the outcome and the plies.
    #[getter]
    fn best_moves(&self) -> Vec<usize> {
        list(self.0.best_moves)
    }

    /// Those that keep the outcome, or `None` if they were not worked out.
    #[getter]
    fn safe_moves(&self) -> Option<Vec<usize>> {
        (self.0.to_move.is_none() || !self.0.safe_moves.is_empty()).then(|| list(self.0.safe_moves))
    }

    /// Every field, by its name.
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
    let mut marks = None;
    if keywords.is_some() {
        let mut keywords = Keywords::new(keywords)?;
        (threads, marks) = (keywords.parsed("threads")?, keywords.parsed("marks")?);
        keywords.fill(&mut [&mut options, &mut limits], "solve")?;
    }
    let board = match board.cast::<PyString>() {
        Ok(text) if marks.is_none() => text.to_cow()?,
        _ => typed_board::spell(board, marks)?.into(),
    };
    let unreadable =
        |cause| refusal(format!("can't read the board `{}`: {cause}", excerpt(board.as_bytes())));
    let (size, board): (Size, Board) = options.read_board(&board).map_err(unreadable)?;
    let (game, turn) = (options.game(size).map_err(refusal)?, options.turn());

    // A look-up is over far sooner than a thread starts.
    let solver = SOLVERS.get(game, limits);
    if !solver.searches() {
        return Ok(Verdict::numbered(&game, solver.verdict(board, turn)));
    }
    interruptible(py, threads, |cancel| {
        let solver = SOLVERS.prepare(game, Workload::OCCASIONAL, limits, &|_, _| {});
        let detail = Detail { safe_moves: safe_moves || !solver.searches(), ..Detail::FULL };
        Verdict::numbered(&game, solver.verdict_until(board, turn, detail, &cancel))
    })
}
