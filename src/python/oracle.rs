//! Perfect play for training loops: arrays in and arrays out, with nothing guessed.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use numpy::prelude::*;
use numpy::{Element, PyArray1};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use rayon::prelude::*;

use super::SOLVERS;
use super::arrays::{ArrayLayout, with_numbers};
use super::error::refusal;
use super::keywords::Keywords;
use super::work::interruptible;
use crate::batch::{MoveScorer, Solving};
use crate::game::{Board, Illegal, Outcome, Size, State, Turn};
use crate::input::{GameOptions, ReadOptions};
use crate::output::NO_SCORE;
use crate::solve::{Detail, Limits, Solver, Workload};
use crate::sync::lock;
use crate::verdict::Verdict;

/// The boards that are read and answered together.
const BLOCK: usize = 1024;
/// A table answers so many boards in about the time that handing them to other threads would take.
const FEW: usize = 4 * BLOCK;

/// The index of a board within its block, and what is wrong with it.
type Fault = (usize, String);

/// Perfect play for one board or a batch, as arrays. It never guesses a layout.
///
/// It takes the keywords of the game, `preset`, `marks`, `planes` and `order` for the layout, and `seed` for
/// `choose`. Without a layout, 1 is x, -1 is o and 0 is empty, in the shape of the grid or flat.
#[pyclass(frozen, module = "inarow")]
pub struct Oracle {
    solver: Arc<Solver>,
    layout: ArrayLayout,
    turn: Turn,
    threads: Option<u16>,
    /// In a small game, the score of each board by its [number](Board::base3). As bytes they fit the nearest cache.
    scores: Vec<i8>,
    random: Option<Mutex<Rng>>,
    /// For pickling.
    keywords: Py<PyDict>,
}

fn unknown(index: usize) -> Fault {
    (index, "takes a longer search than budget= allows".into())
}

impl Oracle {
    /// Has `fill` write the answers of each block of boards, whose first index it gets. A board has one answer
    /// or, if `by_move`, one for each move.
    fn answer<'py, T: Element + IntoPyObject<'py> + Copy + Default>(
        &self,
        boards: &Bound<'py, PyAny>,
        by_move: bool,
        fill: impl Fn(usize, &[Board], &mut [T], &AtomicBool) -> Result<(), Fault> + Sync,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, width) = (boards.py(), if by_move { self.solver.game().move_count() } else { 1 });
        with_numbers(boards, &|shape, numbers| {
            let batch = self.layout.count(shape)?;
            let mut answers = vec![T::default(); batch.unwrap_or(1) * width];
            let fault_in = |(block, answers): (usize, &mut [T]), cancel: &AtomicBool| {
                if cancel.load(Relaxed) {
                    return None;
                }
                let (first, count) = (block * BLOCK, answers.len() / width);
                let boards = self.layout.read(numbers, first, count);
                let unreadable = || (boards.len() < count).then(|| (boards.len(), self.layout.fault()));
                let (index, cause) = fill(first, &boards, answers, cancel).err().or_else(unreadable)?;
                Some(format!("the board at index {} {cause}", first + index))
            };
            let fault = if batch.unwrap_or(1) <= FEW && !self.solver.searches() {
                answers
                    .chunks_mut(BLOCK * width)
                    .enumerate()
                    .find_map(|it| fault_in(it, &AtomicBool::new(false)))
            } else {
                let blocks = answers.par_chunks_mut(BLOCK * width).enumerate();
                interruptible(py, self.threads, |cancel| blocks.find_map_first(|it| fault_in(it, &cancel)))?
            };
            match (fault, batch, by_move) {
                (Some(fault), ..) => Err(refusal(fault)),
                (_, None, false) => answers[0].into_bound_py_any(py),
                (_, Some(count), true) => {
                    Ok(PyArray1::from_vec(py, answers).reshape([count, width])?.into_any())
                }
                _ => Ok(PyArray1::from_vec(py, answers).into_any()),
            }
        })
    }

    fn states(&self, boards: &[Board]) -> Result<Vec<State>, Fault> {
        let check = |(index, &board)| {
            let illegal = |reason| {
                let may_be_relative = reason == Illegal::TooManyO && self.turn.to_move.is_none();
                let hint =
                    if may_be_relative { ". If 1 is the side to move, give preset='alphazero'" } else { "" };
                (index, format!("is illegal ({}): {reason}{hint}", <&str>::from(reason)))
            };
            self.solver.game().check(board, self.turn).map_err(illegal)
        };
        boards.iter().enumerate().map(check).collect()
    }

    /// Solves the boards in play that are `wanted`.
    fn verdicts(
        &self,
        boards: &[Board],
        (detail, cancel): (Detail, &AtomicBool),
        wanted: impl Fn(usize) -> bool,
    ) -> Result<Vec<Verdict>, Fault> {
        let (states, mut solutions) = (self.states(boards)?, Vec::new());
        let in_play = |index: usize| Some((index, states[index].position().filter(|_| wanted(index))?));
        let (indices, positions): (Vec<_>, Vec<_>) = (0..states.len()).filter_map(in_play).unzip();
        Solving { solver: &self.solver, detail, cancel }.solve_all(&positions, &mut solutions, &|_| {});
        let mut verdicts = Vec::from_iter(states.into_iter().map(|state| Verdict::unsolved(Ok(state))));
        for (index, solution) in indices.into_iter().zip(&solutions) {
            if solution.outcome == Outcome::Unknown {
                return Err(unknown(index));
            }
            verdicts[index].add_solution(solution);
        }
        Ok(verdicts)
    }

    /// Fills in the scores of a small game. Returns whether every board has one.
    fn look_up(&self, boards: &[Board], answers: &mut [i8]) -> bool {
        let scores = &self.scores[..];
        if scores.is_empty() {
            return false;
        }
        for (board, answer) in boards.iter().zip(&mut *answers) {
            *answer = scores[board.base3::<{ Size::SMALL_CELLS }>()];
        }
        !answers.contains(&NO_SCORE)
    }

    /// The scores if `detail` has the plies, and else the values.
    fn worth<'py>(&self, boards: &Bound<'py, PyAny>, detail: Detail) -> PyResult<Bound<'py, PyAny>> {
        let game = self.solver.game();
        self.answer(boards, false, |_, boards, answers: &mut [i8], cancel| {
            if !self.look_up(boards, answers) {
                let verdicts = self.verdicts(boards, (detail, cancel), |_| true)?;
                for ((verdict, &board), answer) in verdicts.iter().zip(boards).zip(answers) {
                    let worth = if detail.plies { verdict.score(game, board) } else { verdict.value(game) };
                    *answer = worth.expect("it is legal and solved");
                }
            } else if !detail.plies {
                answers.iter_mut().for_each(|score| *score = score.signum());
            }
            Ok(())
        })
    }

    /// The best or the safe moves, whichever `detail` has.
    fn moves<'py>(&self, boards: &Bound<'py, PyAny>, detail: Detail) -> PyResult<Bound<'py, PyAny>> {
        let game = self.solver.game();
        self.answer(boards, true, |_, boards, answers: &mut [bool], cancel| {
            let verdicts = self.verdicts(boards, (detail, cancel), |_| true)?;
            for (verdict, flags) in verdicts.iter().zip(answers.chunks_mut(game.move_count())) {
                let moves = if detail.best_moves { verdict.best_moves } else { verdict.safe_moves };
                moves.iter().for_each(|cell| flags[game.move_number(cell)] = true);
            }
            Ok(())
        })
    }
}

const BEST: Detail = Detail { best_moves: true, ..Detail::OUTCOME };

#[pymethods]
impl Oracle {
    #[new]
    #[pyo3(signature = (**keywords))]
    fn new(py: Python, keywords: Option<&Bound<PyDict>>) -> PyResult<Oracle> {
        // NumPy is optional, and its bindings would panic without it.
        py.import("numpy")?;
        let (mut options, mut limits, mut given) =
            (GameOptions::default(), Limits::default(), Keywords::new(keywords)?);
        let (threads, seed, mut read) =
            (given.parsed("threads")?, given.parsed("seed")?, ReadOptions::default());
        given.split_off(&["preset", "marks", "planes", "order"]).fill(&mut [&mut read], "Oracle")?;
        given.fill(&mut [&mut options, &mut limits], "Oracle")?;
        read.apply_preset(&mut options, false);
        let (game, turn) = (options.game(options.usual_size()).map_err(refusal)?, options.turn());
        let layout = ArrayLayout::new(game.size(), &read)?;
        let solver = py.detach(|| SOLVERS.prepare(game, Workload::OCCASIONAL, limits, &|_, _| {}));
        let fillings = game.size().fillings_within(Size::SMALL_CELLS).filter(|_| !solver.searches());
        let score = |board| solver.verdict(board, turn).score(&game, board).unwrap_or(NO_SCORE);
        let scores = (0..fillings.unwrap_or(0)).map(Board::from_base3).map(score).collect();
        let keywords = keywords.map_or_else(|| Ok(PyDict::new(py)), |it| it.copy())?.unbind();
        Ok(Oracle {
            solver,
            layout,
            turn,
            threads,
            scores,
            random: seed.map(Rng::with_seed).map(Mutex::new),
            keywords,
        })
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyTuple>, Bound<'py, PyDict>)> {
        let keywords = self.keywords.bind(py).copy()?;
        keywords.set_item("seed", self.random.as_ref().map(|random| lock(random).get_seed()))?;
        Ok((PyTuple::empty(py), keywords))
    }

    /// 1 for a win, 0 for a draw and -1 for a loss, for the side to move.
    fn values<'py>(&self, boards: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.worth(boards, Detail::OUTCOME)
    }

    /// Like `values`, but larger the sooner the game ends.
    fn scores<'py>(&self, boards: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.worth(boards, Detail::PLIES)
    }

    /// The score that each move keeps, by cell or under gravity by column. NaN where it can't be played.
    fn move_scores<'py>(&self, boards: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.answer(boards, true, |_, boards, answers: &mut [f32], cancel| {
            let positions = Vec::from_iter(self.states(boards)?.into_iter().map(State::position));
            let scores = MoveScorer::scores_of(&self.solver, &positions, cancel);
            for (answer, &score) in answers.iter_mut().zip(&scores) {
                *answer = if score == NO_SCORE { f32::NAN } else { score.into() };
            }
            let mut rows = positions.iter().zip(scores.chunks(self.solver.game().move_count()));
            let gap =
                rows.position(|(it, scores)| it.is_some() && scores.iter().all(|&score| score == NO_SCORE));
            gap.map(unknown).map_or(Ok(()), Err)
        })
    }

    /// Which moves keep the score.
    fn best_moves<'py>(&self, boards: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.moves(boards, BEST)
    }

    /// Which moves keep the value.
    fn safe_moves<'py>(&self, boards: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.moves(boards, Detail { safe_moves: true, ..Detail::OUTCOME })
    }

    /// A best move at random or, with the chance `mistakes`, any playable one. -1 where the game is over.
    #[pyo3(signature = (boards, mistakes = 0.0))]
    fn choose<'py>(&self, boards: &Bound<'py, PyAny>, mistakes: f64) -> PyResult<Bound<'py, PyAny>> {
        if !(0.0..=1.0).contains(&mistakes) {
            return Err(refusal(format!("mistakes={mistakes}: give a chance from 0 to 1")));
        }
        // Forked workers start with the same memory, and must not all play the same games.
        let unseeded = || RandomState::new().hash_one(std::process::id());
        let (seed, game) =
            (self.random.as_ref().map_or_else(unseeded, |it| lock(it).u64(..)), self.solver.game());
        self.answer(boards, false, |first, boards, answers: &mut [i64], cancel| {
            let mut random = Rng::with_seed(seed ^ first as u64);
            let errs = Vec::from_iter(boards.iter().map(|_| random.f64() < mistakes));
            let verdicts = self.verdicts(boards, (BEST, cancel), |index| !errs[index])?;
            for (index, verdict) in verdicts.iter().enumerate() {
                let is_any = errs[index] && verdict.to_move.is_some();
                let moves = if is_any { game.moves(boards[index]) } else { verdict.best_moves };
                answers[index] = moves.pick(&mut random).map_or(-1, |cell| game.move_number(cell) as i64);
            }
            Ok(())
        })
    }
}
