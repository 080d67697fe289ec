//! The complete table of a game: a byte for each position, up to symmetry.

mod half;
mod layout;
mod probe;
mod score;
mod sweep;

use std::io;

use fearless_simd::{Level, dispatch};
use memmap2::MmapMut;

use super::{Detail, Solution, pages};
use crate::game::{Cells, Game, Position};
use layout::Layout;
use probe::{Codes, Probe};
use sweep::Sweep;

/// The most cells that a game with a table may have.
pub(super) const MAX_CELLS: usize = 20;
/// The positions looked up together.
const PROBE_POSITIONS: usize = 32;

/// A table that is laid out, so that its size is known, but not yet built.
pub(super) struct Plan {
    game: Game,
    layout: Layout,
}

impl Plan {
    /// The plan for `game`, if it has at most [`MAX_CELLS`] cells.
    pub fn new(game: Game) -> Option<Plan> {
        (game.size().cells() <= MAX_CELLS).then(|| Plan { game, layout: Layout::new(game.size()) })
    }

    /// The size of the table.
    pub fn bytes(&self) -> u64 {
        self.layout.bytes as u64
    }

    /// Solves the game backwards from the full board. `progress` hears (bytes done, bytes in all).
    pub fn build(self, progress: &dyn Fn(u64, u64)) -> io::Result<Table> {
        let Plan { game, layout } = self;
        let lines: Vec<Cells> = game.lines().collect();
        let mut scores = pages::zeroed(layout.bytes)?;
        pages::touch(&mut scores);
        for &counts in &layout.order {
            let start =
                layout.block(layout.rows.group(counts.rows), layout.columns.group(counts.columns)).row(0);
            progress(start as u64, layout.bytes as u64);
            let (done, rest) = scores.split_at_mut(start);
            Sweep::new(&game, &lines, &layout, counts, done).fill(rest);
        }
        progress(layout.bytes as u64, layout.bytes as u64);
        Ok(Table { game, codes: Codes::new(&layout), layout, scores })
    }
}

/// The score of every position that alternate moves can make, whoever started. It never changes.
pub(super) struct Table {
    game: Game,
    layout: Layout,
    codes: Codes,
    scores: MmapMut,
}

impl Table {
    /// Appends the solution of each position. Those whose counts are off go to `otherwise`.
    pub fn solve_all(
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

    /// The solution, unless the position's counts are off.
    pub fn solve(&self, position: Position, detail: Detail) -> Option<Solution> {
        let mut probe = Probe::<1>::new();
        dispatch!(Level::new(), simd => {
            let missing = probe.read(self, &[position], detail);
            if missing.is_empty() { Some(probe.solution(simd, self, 0, position, detail)) } else { None }
        })
    }
}
