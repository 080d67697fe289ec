//! The solver, which answers from the table or by searching.

use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::lazy_table::LazyTable;
use super::search::{Search, SearchLimits};
use super::verdicts::KnownVerdicts;
use super::{Detail, Limits, Solution, Workload};
use crate::game::{Board, Game, Outcome, Position, State, Turn};
use crate::verdict::{Reason, Verdict};

/// Answers the positions of one game exactly. Threads share it by reference.
///
/// It looks answers up in a complete table where one fits and pays, and searches otherwise. Both
/// give the same answers.
///
/// ```
/// use inarow::{Detail, Game, Outcome, Player, Solver};
///
/// let game = Game::new("3x4".parse()?, 3)?;
/// let solution = Solver::new(game).solve(game.start(Player::X), Detail::FULL);
/// assert_eq!((solution.outcome, solution.plies), (Outcome::X, Some(7)));
/// # Ok::<(), inarow::GameError>(())
/// ```
pub struct Solver {
    game: Game,
    pub(super) limits: Limits,
    table: LazyTable,
    /// Made on first use. Once there is a table, it only gets positions whose numbers of x and o can't come
    /// from taking turns.
    search: OnceLock<Search>,
    verdicts: KnownVerdicts,
}

impl Solver {
    /// A solver for occasional positions, under the default limits.
    ///
    /// For 3x3 and 4x4 it builds its table at once, on the calling thread:
    ///
    /// ```
    /// let solver = inarow::Solver::new(inarow::Game::on("4x4".parse()?)?);
    /// assert!(!solver.searches());
    /// // No thread pool has been started.
    /// assert!(rayon::ThreadPoolBuilder::new().build_global().is_ok());
    /// # Ok::<(), inarow::GameError>(())
    /// ```
    pub fn new(game: Game) -> Solver {
        Solver::with_limits(game, Limits::default())
    }

    /// A solver for occasional positions.
    pub fn with_limits(game: Game, limits: Limits) -> Solver {
        let solver = Solver::unprepared(game, limits);
        solver.prepare(Workload::OCCASIONAL, &|_, _| {});
        solver
    }

    /// A solver that will be asked about at most `positions` positions, and so may skip its table.
    pub(crate) fn for_only(game: Game, limits: Limits, positions: usize) -> Solver {
        match LazyTable::is_needless_for(game, positions) {
            true => Solver::unprepared(game, limits),
            false => Solver::with_limits(game, limits),
        }
    }

    /// A solver that starts by searching, even where a table is quick to build.
    pub(super) fn unprepared(game: Game, limits: Limits) -> Solver {
        let table = LazyTable::new(game, limits.table_memory());
        Solver { game, limits, table, search: OnceLock::new(), verdicts: KnownVerdicts::default() }
    }

    /// Builds the table if `workload` repays that. During the build, `progress` is called with (done, total).
    pub(super) fn prepare(&self, workload: Workload, progress: &(dyn Fn(u64, u64) + Sync)) {
        if self.table.pays_for(&self.game, workload) {
            self.table.build(progress);
        }
    }

    /// Builds the complete table now, for when very many positions are coming. Returns false if
    /// the game has none that fits the memory.
    pub fn build_table(&self) -> bool {
        self.table.build(&|_, _| {}).is_some()
    }

    /// The game.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Whether answers take searching, in which case [`Solver::solve_all`] uses every thread itself.
    /// Otherwise it stays on the calling thread. A solver that searches may come to build its table.
    #[inline]
    pub fn searches(&self) -> bool {
        self.table.get().is_none()
    }

    /// The nodes searched so far. It counts up during a search.
    pub fn nodes(&self) -> u64 {
        self.search.get().map_or(0, Search::nodes)
    }

    /// Checks a board and, if it is in play, solves it.
    ///
    /// ```
    /// use inarow::{First, Game, Outcome, Solver};
    ///
    /// let game = Game::default();
    /// let verdict = Solver::new(game).verdict(game.parse("xo./.../...")?, First::X);
    /// assert_eq!((verdict.outcome, verdict.win_in), (Some(Outcome::X), Some(3)));
    /// assert_eq!(verdict.best_moves.to_string(), "3 4 6");
    /// # Ok::<(), inarow::ParseBoardError>(())
    /// ```
    #[inline]
    pub fn verdict(&self, board: Board, turn: impl Into<Turn>) -> Verdict {
        let turn = turn.into();
        let work_out = || self.verdict_until(board, turn, Detail::FULL, &AtomicBool::new(false));
        match self.verdicts.place(self.game.size(), board, turn) {
            // A search may run out of budget this time and not the next.
            Some(known) if !self.searches() => *known.get_or_init(work_out),
            _ => work_out(),
        }
    }

    /// Like [`Solver::verdict`], but works out only `detail`, and gives up once `cancel` is set.
    pub(crate) fn verdict_until(
        &self,
        board: Board,
        turn: Turn,
        detail: Detail,
        cancel: &AtomicBool,
    ) -> Verdict {
        let checked = self.game().check(board, turn);
        let mut verdict = Verdict::unsolved(checked.map_err(Reason::Illegal));
        if let Ok(State::InPlay(position)) = checked {
            verdict.add_solution(&self.solve_until(position, detail, cancel));
        }
        verdict
    }

    /// Solves a position of this solver's game.
    pub fn solve(&self, position: Position, detail: Detail) -> Solution {
        self.solve_until(position, detail, &AtomicBool::new(false))
    }

    /// Like [`Solver::solve`], but a search gives up as soon as `cancel` is set, and its answer is
    /// [`Solution::UNKNOWN`]. The solver stays fit for use, and keeps what it has proved.
    pub(crate) fn solve_until(&self, position: Position, detail: Detail, cancel: &AtomicBool) -> Solution {
        if let Some(solution) = self.table.get().and_then(|table| table.solve(position, detail)) {
            return solution;
        }
        let node_limit = self.table.node_limit(self.nodes());
        let solution = self.search(position, detail, node_limit, cancel);
        // Other threads' nodes count too, and one of them may have built the table meanwhile.
        let is_time_to_build =
            node_limit < u64::MAX && matches!(self.table.node_limit(self.nodes()), 0 | u64::MAX);
        if solution.outcome != Outcome::Unknown || cancel.load(Relaxed) || !is_time_to_build {
            return solution;
        }
        self.build_table();
        self.solve_until(position, detail, cancel)
    }

    /// Appends the solution of each position to `solutions`. If the solver searches, `solved` is
    /// called after each position.
    pub fn solve_all(
        &self,
        positions: &[Position],
        detail: Detail,
        solutions: &mut Vec<Solution>,
        solved: &(dyn Fn() + Sync),
    ) {
        self.solve_all_until(positions, detail, solutions, solved, &AtomicBool::new(false));
    }

    /// Like [`Solver::solve_all`], and cancelled like [`Solver::solve_until`].
    pub(crate) fn solve_all_until(
        &self,
        positions: &[Position],
        detail: Detail,
        solutions: &mut Vec<Solution>,
        solved: &(dyn Fn() + Sync),
        cancel: &AtomicBool,
    ) {
        let solve = |position| self.solve_until(position, detail, cancel);
        if let Some(table) = self.table.get() {
            return table.solve_all(positions, detail, solutions, &solve);
        }
        let each =
            positions.par_iter().with_max_len(1).map(|&position| solve(position)).inspect(|_| solved());
        // The scope moves even a single position into the pool, where sharing work is cheap.
        rayon::scope(|_| solutions.par_extend(each));
    }

    fn search(&self, position: Position, detail: Detail, node_limit: u64, cancel: &AtomicBool) -> Solution {
        let memory = self.limits.table_memory() - self.table.bytes();
        let nodes = self.limits.nodes_per_position(self.game).min(node_limit);
        let search = self.search.get_or_init(|| Search::new(self.game, memory, !self.limits.no_book));
        search.solve(position, detail, SearchLimits { nodes, parallel: self.searches(), cancel })
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut solver = f.debug_struct("Solver");
        solver.field("game", &self.game).field("searches", &self.searches()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;
    use crate::game::{First, Player};

    fn solver(size: &str, line: usize, limits: Limits) -> Solver {
        Solver::with_limits(Game::new(size.parse().unwrap(), line).unwrap(), limits)
    }

    #[test]
    fn a_cancelled_search_stops_and_the_solver_goes_on() {
        let solver = solver("8x8", 5, Limits { budget: Some(u64::MAX), ..Limits::default() });
        let (game, cancel) = (solver.game, AtomicBool::new(false));
        std::thread::scope(|scope| {
            let search = scope.spawn(|| solver.solve_until(game.start(Player::X), Detail::FULL, &cancel));
            while solver.nodes() < 20_000 {
                std::thread::yield_now();
            }
            cancel.store(true, Relaxed);
            assert_eq!(search.join().unwrap(), Solution::UNKNOWN);
        });
        let board = game.parse(&format!("{:.<64}", "xxxx....oooo")).unwrap();
        let position = game.check(board, First::X).unwrap().position().unwrap();
        let solution = solver.solve(position, Detail { plies: true, ..Detail::OUTCOME });
        assert_eq!((solution.outcome, solution.plies), (Outcome::X, Some(1)));
    }

    #[test]
    fn a_table_is_built_where_it_pays_and_fits() {
        let reports = Mutex::new(Vec::new());
        let searches = |positions, memory| {
            let solver = solver("3x6", 4, Limits { memory, ..Limits::default() });
            let report = |done, total| reports.lock().unwrap().push((done, total));
            solver.prepare(Workload { positions, ..Workload::OCCASIONAL }, &report);
            solver.searches()
        };
        assert!(searches(3, None) && searches(1_000_000, Some(1 << 20)));
        assert!(reports.lock().unwrap().is_empty());
        assert!(!searches(1_000_000, None));
        let reports = reports.into_inner().unwrap();
        assert!(reports.len() > 10 && reports.is_sorted());
        assert!(reports.last().is_some_and(|(done, total)| done == total));
    }
}
