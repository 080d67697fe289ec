use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use super::search::{Search, Terms};
use super::table::{Plan, Table};
use super::{Detail, Solution};
use crate::game::{Game, Position};

/// Up to this many cells a table takes a few milliseconds, and is always built.
const QUICK_TABLE_CELLS: usize = 16;
/// About how many bytes of table are built in the time that the search takes for one node.
const TABLE_BYTES_PER_NODE: u64 = 200;

/// Caps on what solving may cost. `None` stands for the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// The most bytes for tables. They take only what the work needs.
    pub memory: Option<u64>,
    /// The most nodes to search for one position.
    pub budget: Option<u64>,
}

impl Limits {
    /// The default [`Limits::memory`].
    pub const DEFAULT_MEMORY: u64 = 1 << 30;
    /// The default [`Limits::budget`] on more than [`Limits::UNBUDGETED_CELLS`] cells.
    pub const DEFAULT_BUDGET: u64 = 100_000_000;
    /// Games of up to this many cells have no budget by default.
    pub const UNBUDGETED_CELLS: usize = 25;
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
    table: Option<Table>,
    /// Set up on first use: beside a table it only gets the positions whose counts are off.
    search: OnceLock<Search>,
    memory: u64,
    budget: u64,
}

impl Solver {
    /// A solver for occasional positions, under the default limits.
    pub fn new(game: Game) -> Solver {
        Solver::with_limits(game, Limits::default())
    }

    /// A solver for occasional positions.
    pub fn with_limits(game: Game, limits: Limits) -> Solver {
        Solver::prepare(
            game,
            Workload { sample: &[], positions: 0, detail: Detail::FULL },
            limits,
            &|_, _| {},
        )
    }

    /// A solver prepared for `workload`. While a table is built, `progress` hears (done, total).
    pub fn prepare(
        game: Game,
        workload: Workload,
        limits: Limits,
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Solver {
        let cells = game.size().cells();
        let default_budget = if cells > Limits::UNBUDGETED_CELLS { Limits::DEFAULT_BUDGET } else { u64::MAX };
        let memory = limits.memory.unwrap_or(Limits::DEFAULT_MEMORY);
        let budget = limits.budget.unwrap_or(default_budget);

        let is_quick = cells <= QUICK_TABLE_CELLS;
        let table = (is_quick || workload.positions > 0)
            .then(|| Plan::new(game))
            .flatten()
            .filter(|plan| plan.bytes() <= memory)
            .filter(|plan| {
                is_quick || !is_searched_within(game, workload, plan.bytes() / TABLE_BYTES_PER_NODE)
            })
            // If the system refuses the memory, the search makes do with less.
            .and_then(|plan| plan.build(progress).ok());
        let memory = memory - table.as_ref().map_or(0, Table::bytes);
        Solver { game, table, search: OnceLock::new(), memory, budget }
    }

    /// The game.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Whether answers take searching, in which case [`Solver::solve_all`] uses every thread itself.
    /// Otherwise it stays on the calling thread.
    pub fn searches(&self) -> bool {
        self.table.is_none()
    }

    /// The nodes searched so far. It counts up during a search.
    pub fn nodes(&self) -> u64 {
        self.search.get().map_or(0, Search::nodes)
    }

    /// Solves a position of this solver's game.
    pub fn solve(&self, position: Position, detail: Detail) -> Solution {
        self.solve_until(position, detail, &AtomicBool::new(false))
    }

    /// Like [`Solver::solve`], but a search gives up as soon as `cancel` is set, and its answer is
    /// [`Solution::UNKNOWN`]. The solver stays fit for use, and keeps what it has proved.
    pub fn solve_until(&self, position: Position, detail: Detail, cancel: &AtomicBool) -> Solution {
        self.table.as_ref().and_then(|table| table.solve(position, detail)).unwrap_or_else(|| {
            let search = self.search.get_or_init(|| Search::new(self.game, self.memory));
            search.solve(position, detail, Terms { budget: self.budget, parallel: self.searches(), cancel })
        })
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
    pub fn solve_all_until(
        &self,
        positions: &[Position],
        detail: Detail,
        solutions: &mut Vec<Solution>,
        solved: &(dyn Fn() + Sync),
        cancel: &AtomicBool,
    ) {
        let solve = |position| self.solve_until(position, detail, cancel);
        match &self.table {
            Some(table) => table.solve_all(positions, detail, solutions, &solve),
            None => solutions.par_extend(positions.par_iter().with_max_len(1).map(|&position| {
                let solution = solve(position);
                solved();
                solution
            })),
        }
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut solver = f.debug_struct("Solver");
        solver.field("game", &self.game).field("searches", &self.searches()).finish_non_exhaustive()
    }
}

/// Whether a trial on its sample suggests that searching `workload` takes at most `nodes`.
fn is_searched_within(game: Game, Workload { sample, positions, detail }: Workload, nodes: u64) -> bool {
    /// What a position is taken to cost at least, as the rest may be harder than the sample.
    const LEAST_NODES_EACH: u64 = 50;
    const TRIAL_MEMORY: u64 = 1 << 20;
    if positions > nodes / LEAST_NODES_EACH {
        return false;
    }
    let trial = Search::new(game, TRIAL_MEMORY);
    let allowed = nodes * sample.len() as u64 / positions.max(sample.len() as u64);
    sample.iter().all(|&position| {
        let budget = allowed.saturating_sub(trial.nodes());
        let terms = Terms { budget, parallel: true, cancel: &AtomicBool::new(false) };
        trial.solve(position, detail, terms) != Solution::UNKNOWN
    })
}
