//! The complete table of a game: a byte for each position, up to symmetry.

mod half;
mod layout;
mod score;
mod sweep;

use std::hint::select_unpredictable;
use std::io;

use fearless_simd::{Level, dispatch};
use memmap2::MmapMut;

use super::{Detail, Solution, pages};
use crate::game::{Cells, Game, Outcome, Player, Position};
use layout::Layout;
use score::Score;
use sweep::Sweep;

/// The most cells that a game with a table may have.
pub(super) const MAX_CELLS: usize = 20;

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
        for &counts in &layout.order {
            let start =
                layout.block(layout.rows.group(counts.rows), layout.columns.group(counts.columns)).row(0);
            progress(start as u64, layout.bytes as u64);
            let (done, rest) = scores.split_at_mut(start);
            Sweep::new(&game, &lines, &layout, counts, done).fill(rest);
        }
        progress(layout.bytes as u64, layout.bytes as u64);

        let mut codes = [[0; 256]; MAX_CELLS.div_ceil(8)];
        for cell in 0..game.size().cells() {
            let (codes, bit) = (&mut codes[cell / 8], 1 << (cell % 8));
            let digits = u64::from(layout.rows.digits[cell]) << 32 | u64::from(layout.columns.digits[cell]);
            (0..bit).for_each(|lower| codes[bit | lower] = codes[lower] + digits);
        }
        Ok(Table { game, layout, codes: Box::new(codes), scores })
    }
}

/// The score of every position that alternate moves can make, whoever started. It never changes.
pub(super) struct Table {
    game: Game,
    layout: Layout,
    /// For each byte of a set of cells and each value of it, the codes of x's marking them: that
    /// of the rows' half in the upper 32 bits, that of the columns' half in the lower.
    codes: Box<[[u64; 256]; MAX_CELLS.div_ceil(8)]>,
    scores: MmapMut,
}

impl Table {
    /// The size of the table.
    pub fn bytes(&self) -> u64 {
        self.layout.bytes as u64
    }

    /// Appends the solution of each position. Those whose counts are off go to `otherwise`.
    pub fn solve_all(
        &self,
        positions: &[Position],
        detail: Detail,
        solutions: &mut Vec<Solution>,
        otherwise: &dyn Fn(Position) -> Solution,
    ) {
        solutions.reserve(positions.len());
        dispatch!(Level::new(), _ => for &position in positions {
            solutions.push(self.solve(position, detail).unwrap_or_else(|| otherwise(position)));
        });
    }

    /// The solution, unless the position's counts are off. No branch depends on a score, so the
    /// cache misses of one position overlap with each other and with the next position's.
    #[inline(always)]
    pub fn solve(&self, position: Position, detail: Detail) -> Option<Solution> {
        let (board, mover) = (position.board(), position.to_move());
        let (own, other) = (board.marks(mover), board.marks(!mover));
        let behind = other.len().checked_sub(own.len()).filter(|&behind| behind <= 1)?;
        // The table calls whoever started x.
        let [own_digit, other_digit] =
            [behind, 1 - behind].map(|side| half::digit(Player::BOTH[side]) as u64);
        let code = self.code(own) * own_digit + self.code(other) * other_digit;

        let (score, moves) = (self.score(code), self.game.moves(board));
        let (mut best_moves, mut safe_moves) = (Cells::NONE, Cells::NONE);
        if detail.best_moves || detail.safe_moves {
            let least_safe = Score(score.0.min(Score::DRAW.0 + 1) * u8::from(score >= Score::DRAW));
            for cell in moves.iter() {
                let reached = self.score(code + self.codes[cell / 8][1 << (cell % 8)] * own_digit).flipped();
                best_moves.0 |= u64::from(reached == score) << cell;
                safe_moves.0 |= u64::from(reached >= least_safe) << cell;
            }
        }
        let winner = select_unpredictable(score > Score::DRAW, mover, !mover);
        let outcome = select_unpredictable(score == Score::DRAW, Outcome::Draw, Outcome::win_for(winner));
        Some(Solution {
            outcome,
            plies: Some(moves.len() as u8 - score.cells_left()),
            best_moves,
            safe_moves,
        })
    }

    #[inline(always)]
    fn code(&self, marks: Cells) -> u64 {
        self.codes.iter().zip(marks.0.to_le_bytes()).map(|(codes, byte)| codes[usize::from(byte)]).sum()
    }

    #[inline(always)]
    fn score(&self, code: u64) -> Score {
        let row = self.layout.rows.places[(code >> 32) as usize];
        let column = self.layout.columns.places[code as u32 as usize];
        Score(self.scores[self.layout.offset(row, column)])
    }
}
