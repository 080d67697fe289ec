//! The complete table of a game: a byte for each position, up to symmetry.
//!
//! It is made by retrograde analysis: a position's score follows from those with one more mark.
//! `layout` says where each byte is, `sweep` computes them, and `probe` reads them. All three rely
//! on every empty cell being playable.

mod half;
mod known_moves;
mod layout;
mod probe;
mod score;
mod sweep;

use std::io;

use fearless_simd::{Level, dispatch};
use memmap2::MmapMut;

use super::{Detail, Solution};
use crate::game::{Cells, Game, Position};
use crate::pages;
use known_moves::KnownMoves;
use layout::TableLayout;
use probe::{HalfCodes, Probe};
use sweep::{PARALLEL_BYTES, Sweep};

/// The most cells that a game with a table may have.
pub(super) const MAX_CELLS: usize = 20;
/// The positions looked up together.
const PROBE_POSITIONS: usize = 32;

/// A table that is laid out, so that its size is known, but not yet built.
pub(super) struct TablePlan {
    game: Game,
    layout: TableLayout,
}

impl TablePlan {
    /// The plan for `game`, if it has at most [`MAX_CELLS`] cells.
    pub fn new(game: Game) -> Option<TablePlan> {
        let has_table = game.size().cells() <= MAX_CELLS && !game.has_gravity();
        has_table.then(|| TablePlan { game, layout: TableLayout::new(game) })
    }

    /// The size of the table.
    pub fn bytes(&self) -> u64 {
        self.layout.bytes as u64
    }

    /// Solves the game backwards from the full board. `progress` hears (bytes done, bytes in all).
    ///
    /// A large table is built on a pool of its own, while the caller blocks. On the caller's pool,
    /// the builder would take up other jobs whenever it waited for a helper. If such a job needed
    /// this table, it would wait for the builder beneath it on the same stack, forever.
    pub fn build(self, progress: &(dyn Fn(u64, u64) + Sync)) -> io::Result<Tablebase> {
        let mut scores = pages::zeroed(self.layout.bytes)?;
        if self.layout.largest_block < PARALLEL_BYTES {
            self.fill(&mut scores, progress);
        } else {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
            let pool = pool.build().map_err(io::Error::other)?;
            let fill = || self.fill(&mut scores, progress);
            // `install` would let a rayon worker take up other jobs too, so a plain thread calls it.
            std::thread::scope(|scope| {
                std::thread::Builder::new().spawn_scoped(scope, || pool.install(fill)).map(drop)
            })?;
        }
        let TablePlan { game, layout } = self;
        Ok(Tablebase {
            game,
            codes: HalfCodes::new(&layout),
            layout,
            scores,
            known_moves: KnownMoves::default(),
        })
    }

    fn fill(&self, scores: &mut [u8], progress: &(dyn Fn(u64, u64) + Sync)) {
        let TablePlan { game, layout } = self;
        let lines: Vec<Cells> = game.lines().collect();
        for &counts in &layout.order {
            let start =
                layout.block(layout.rows.group(counts.rows), layout.columns.group(counts.columns)).row(0);
            progress(start as u64, layout.bytes as u64);
            let (done, rest) = scores.split_at_mut(start);
            Sweep::new(game, &lines, layout, counts, done).fill(rest);
        }
        progress(layout.bytes as u64, layout.bytes as u64);
    }
}

/// The score of every position that alternate moves can make, whoever started. No score ever changes.
pub(super) struct Tablebase {
    game: Game,
    layout: TableLayout,
    codes: HalfCodes,
    scores: MmapMut,
    known_moves: KnownMoves,
}

impl Tablebase {
    /// Appends the solution of each position. `otherwise` solves those that the table lacks, because their
    /// numbers of x and o can't come from taking turns.
    pub fn solve_all(
        &self,
        positions: &[Position],
        detail: Detail,
        solutions: &mut Vec<Solution>,
        otherwise: &dyn Fn(Position) -> Solution,
    ) {
        let asks_for_moves = detail.best_moves || detail.safe_moves;
        let Some(words) = asks_for_moves.then(|| self.known_moves.words(self, positions.len())).flatten()
        else {
            return self.probe_all(positions, detail, solutions, otherwise);
        };
        let (start, mut solved) = (solutions.len(), Vec::new());
        dispatch!(Level::new(), _ => {
            let unknown = known_moves::recall(self, words, positions, solutions);
            let new: Vec<_> = unknown.iter().map(|&index| positions[index]).collect();
            self.probe_all(&new, detail, &mut solved, otherwise);
            for (index, solution) in unknown.into_iter().zip(solved) {
                known_moves::remember(self, words, positions[index], &solution);
                solutions[start + index] = solution;
            }
        });
    }

    /// Like [`Tablebase::solve_all`], without the cache of moves. If `detail` asks for best or safe moves, it
    /// gives both.
    fn probe_all(
        &self,
        positions: &[Position],
        detail: Detail,
        solutions: &mut Vec<Solution>,
        otherwise: &dyn Fn(Position) -> Solution,
    ) {
        let mut probe = Probe::<PROBE_POSITIONS>::new();
        let start = solutions.len();
        solutions.resize(start + positions.len(), Solution::UNKNOWN);
        let groups = positions.chunks(PROBE_POSITIONS).zip(solutions[start..].chunks_mut(PROBE_POSITIONS));
        dispatch!(Level::new(), simd => for (positions, solutions) in groups {
            let missing = probe.read(self, positions, detail);
            for (number, (&position, solution)) in positions.iter().zip(&mut *solutions).enumerate() {
                *solution = probe.solution(simd, self, number, position, detail);
            }
            for number in missing {
                solutions[number] = otherwise(positions[number]);
            }
        });
    }

    /// The solution, or `None` if the numbers of x and o can't come from taking turns.
    pub fn solve(&self, position: Position, detail: Detail) -> Option<Solution> {
        let mut probe = Probe::<1>::new();
        dispatch!(Level::new(), simd => {
            let missing = probe.read(self, &[position], detail);
            if missing.is_empty() { Some(probe.solution(simd, self, 0, position, detail)) } else { None }
        })
    }
}
