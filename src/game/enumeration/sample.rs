use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fastrand::Rng;
use foldhash::HashSet;

use super::selection::Layer;
use super::stacks::Shapes;
use super::{Enumeration, Selection, SelectionError, Total};
use crate::game::{Board, Cells, Player, Symmetries};
use crate::memory::hash_table_bytes;

/// With at most this many fillings for each board wanted, listing them all beats random guessing.
const FILLINGS_PER_BOARD: u128 = 8;
/// Guessing goes on while it takes at most this many tries for a new board.
const GUESSES_PER_BOARD: u64 = 100;
/// Replaces [`GUESSES_PER_BOARD`] under gravity, where only one full 6x7 board in some hundreds is legal.
const GUESSES_PER_STACKED_BOARD: u64 = 1000;
/// The steps allowed for listing a selection whose boards are rare among its fillings.
const LISTING_STEPS: u64 = 10_000_000;
/// Repairing goes on while it takes at most this many tries for a new board.
const REPAIRS_PER_BOARD: u64 = 30;
/// The swaps that one repair may try, for each mark.
const SWAPS_PER_MARK: usize = 100;
/// The boards tried between two reports of progress.
const REPORT_EVERY: u64 = 1 << 10;

/// The memory limit, filter, progress callback and cancel flag for drawing a sample.
#[derive(Clone, Copy)]
pub(crate) struct SampleControl<'a> {
    /// The most bytes for the boards.
    pub memory: u64,
    /// Which boards of the selection may be drawn, if not all.
    pub filter: Option<&'a dyn Fn(Board) -> bool>,
    /// Called with (done, total).
    pub progress: &'a dyn Fn(u64, u64),
    pub cancel: &'a AtomicBool,
}

impl SampleControl<'_> {
    fn free(cancel: &AtomicBool) -> SampleControl<'_> {
        SampleControl { memory: u64::MAX, filter: None, progress: &|_, _| {}, cancel }
    }

    #[inline]
    fn wants(&self, board: Board) -> bool {
        self.filter.is_none_or(|wants| wants(board))
    }
}

impl Selection {
    /// Draws `wanted` distinct boards, in random order. The same arguments give the same boards.
    ///
    /// Each board is equally likely, and so is each class, except for the few with a symmetric board. Only
    /// where legal boards are both rare among the fillings and too many to list, as with three in a row on
    /// 8x8, is the draw uneven: it then repairs random fillings.
    pub fn sample(self, wanted: u64, seed: u64) -> Result<Vec<Board>, SelectionError> {
        self.sample_with(wanted, seed, SampleControl::free(&AtomicBool::new(false)))
    }

    /// A number that the boards which pass `filter` all but surely reach: under half of what random fillings suggest.
    pub(crate) fn fewest(self, filter: &dyn Fn(Board) -> bool) -> Result<usize, SelectionError> {
        const TRIES: usize = 4096;
        const LUCKY_HITS: usize = 32;
        let cancel = AtomicBool::new(false);
        let mut sampler = Sampler::new(self, 0, 0, SampleControl::free(&cancel))?;
        let fillings = sampler.fillings as f64;
        let guesses = (0..TRIES).take_while(|_| fillings > 0.0).map(|_| sampler.guess());
        let hits = guesses.filter(|&board| self.admits(board) && filter(board)).count();
        Ok((fillings * hits.saturating_sub(LUCKY_HITS) as f64 / (2 * TRIES) as f64) as usize)
    }

    pub(crate) fn sample_with(
        self,
        wanted: u64,
        seed: u64,
        control: SampleControl,
    ) -> Result<Vec<Board>, SelectionError> {
        let mut sampler = Sampler::new(self, wanted, seed, control)?;
        let fillings = sampler.fillings;
        if u128::from(wanted) > fillings {
            let existing = match Enumeration::new(self, sampler.layers).total() {
                Total::Exactly(boards @ 1..) if control.filter.is_some() => Total::AtMost(boards),
                total => total,
            };
            return Err(SelectionError::TooFew { wanted, existing });
        }
        if wanted > Selection::MAX_SAMPLE {
            return Err(SelectionError::TooManyToSample);
        }
        let is_dense = fillings <= FILLINGS_PER_BOARD * u128::from(wanted);
        sampler.reserve(is_dense)?;
        let guesses = if self.is_stacked() { GUESSES_PER_STACKED_BOARD } else { GUESSES_PER_BOARD };
        if !is_dense && sampler.draw(guesses, Sampler::guess)? {
            return Ok(sampler.drawn);
        }
        // Listing can't cost much more than guessing did, if the fillings are few.
        let is_small = fillings <= u128::from(guesses * wanted);
        if let Some(listed) = sampler.pick_from_list(if is_small { u64::MAX } else { LISTING_STEPS })? {
            return Ok(listed);
        }
        if sampler.draw(REPAIRS_PER_BOARD, Sampler::repair)? {
            return Ok(sampler.drawn);
        }
        Err(SelectionError::TooRare { wanted, found: sampler.drawn.len() as u64 })
    }
}

struct Sampler<'a> {
    selection: Selection,
    control: SampleControl<'a>,
    symmetries: Symmetries,
    layers: Vec<Layer>,
    fillings: u128,
    wanted: u64,
    rng: Rng,
    /// The ways to stack marks in the columns. `None` if marks may be anywhere.
    shapes: Option<Shapes>,
    /// The cells that the last filling could use, in its order: those of x, those of o, the empty ones.
    cells: Vec<usize>,
    seen: HashSet<Board>,
    drawn: Vec<Board>,
}

impl<'a> Sampler<'a> {
    fn new(
        selection: Selection,
        wanted: u64,
        seed: u64,
        control: SampleControl<'a>,
    ) -> Result<Self, SelectionError> {
        let (layers, size) = (selection.layers()?, selection.game.size());
        Ok(Sampler {
            selection,
            control,
            symmetries: selection.game.symmetries(),
            cells: (0..size.cells()).collect(),
            shapes: selection.is_stacked().then(|| Shapes::new(size)),
            fillings: layers.iter().map(|layer| layer.fillings).sum(),
            layers,
            wanted,
            rng: Rng::with_seed(seed),
            seen: HashSet::default(),
            drawn: Vec::new(),
        })
    }

    /// Claims the memory before any long work: a list of the boards and, unless they will be picked
    /// from a complete list, a set of them too.
    fn reserve(&mut self, is_dense: bool) -> Result<(), SelectionError> {
        let (listed, in_set) = (self.wanted as usize, if is_dense { 0 } else { self.wanted as usize });
        let bytes = (listed * size_of::<Board>()) as u64 + hash_table_bytes::<Board>(in_set);
        let fits = bytes <= self.control.memory
            && self.drawn.try_reserve_exact(listed).is_ok()
            && self.seen.try_reserve(in_set).is_ok();
        if fits { Ok(()) } else { Err(SelectionError::OutOfMemory(bytes)) }
    }

    /// Reports progress now and then, and fails if cancelled. Call it for each board that is tried.
    #[inline]
    fn tick(&self, tried: u64, done: u64, total: u64) -> Result<(), SelectionError> {
        if tried.is_multiple_of(REPORT_EVERY) {
            (self.control.progress)(done, total);
        }
        if self.control.cancel.load(Relaxed) { Err(SelectionError::Cancelled) } else { Ok(()) }
    }

    /// Adds boards from `propose` for as long as new ones take at most `tries_per_board` on average.
    /// True if there are enough.
    fn draw(
        &mut self,
        tries_per_board: u64,
        propose: impl Fn(&mut Self) -> Board,
    ) -> Result<bool, SelectionError> {
        let most_credit = 100 * tries_per_board;
        let (mut credit, mut tried) = (most_credit, 0);
        while (self.drawn.len() as u64) < self.wanted && credit > 0 {
            self.tick(tried, self.drawn.len() as u64, self.wanted)?;
            (credit, tried) = (credit - 1, tried + 1);
            let board = propose(self);
            if self.selection.admits(board) && self.control.wants(board) {
                let board = if self.selection.classes { self.symmetries.canonical(board) } else { board };
                if self.seen.insert(board) {
                    self.drawn.push(board);
                    credit = most_credit.min(credit + tries_per_board);
                }
            }
        }
        Ok(self.drawn.len() as u64 == self.wanted)
    }

    /// A uniformly random filling whose numbers of x and o the selection allows. It may be illegal.
    fn guess(&mut self) -> Board {
        let mut rank = self.rng.u128(..self.fillings);
        let holds_rank = |layer: &&Layer| rank.checked_sub(layer.fillings).map(|rest| rank = rest).is_none();
        let layer = *self.layers.iter().find(holds_rank).expect("the layers add up to the fillings");
        self.fill(layer)
    }

    fn fill(&mut self, Layer { marks: [x, o], .. }: Layer) -> Board {
        if let Some(shapes) = &self.shapes {
            self.cells.clear();
            self.cells.extend(shapes.get(x + o, self.rng.u128(..shapes.count(x + o))).iter());
        }
        for next in 0..x + o {
            let other = next + self.below(self.cells.len() - next);
            self.cells.swap(next, other);
        }
        let marks = |cells: &[usize]| cells.iter().copied().collect();
        Board::new(marks(&self.cells[..x]), marks(&self.cells[x..x + o]))
    }

    /// A filling whose marks have been moved off lines, until it is legal or the tries run out.
    fn repair(&mut self) -> Board {
        let (game, layer) = (self.selection.game, self.below(self.layers.len()));
        // On a tall grid it is not the lines that make legal boards rare, but the order of the drops.
        if self.shapes.is_some() && self.below(2) == 0 {
            return self.play(self.layers[layer]);
        }
        let on_lines = |board: Board| {
            let lines = Player::BOTH.into_iter().flat_map(|player| game.lines_in(board.marks(player)));
            lines.fold(Cells::NONE, |all, line| all | line)
        };
        let mut board = self.fill(self.layers[layer]);
        let mut faults = on_lines(board);
        // Stopping at the first legal board would nearly always leave one line, and a finished game.
        let may_be_finished = self.below(4) == 0;
        for _ in 0..SWAPS_PER_MARK * board.occupied().len() {
            if faults.is_empty() || may_be_finished && self.selection.admits(board) {
                break;
            }
            let from = faults.pick(&mut self.rng).expect("there is a fault");
            let to = self.below(self.cells.len());
            let to = if self.shapes.is_some() { self.cells[to] } else { to };
            let swapped = board.with(from, board.at(to)).with(to, board.at(from));
            let new_faults = on_lines(swapped);
            // Now and then a worse board is accepted, to get out of a dead end.
            if new_faults.len() <= faults.len() || self.below(200) == 0 {
                (board, faults) = (swapped, new_faults);
            }
        }
        board
    }

    /// The board after random moves, of which only the last may end the game. Falls back to a random filling
    /// if every move would end the game too soon.
    fn play(&mut self, layer: Layer) -> Board {
        let (game, [x, o]) = (self.selection.game, layer.marks);
        let mut mover =
            if x == o { self.selection.turn.first.assumed() } else { Player::BOTH[usize::from(x < o)] };
        let mut board = Board::EMPTY;
        for left in (0..x + o).rev() {
            let goes_on = |&cell: &usize| left == 0 || !game.has_line(board.marks(mover) | Cells::only(cell));
            let moves: Cells = game.moves(board).iter().filter(goes_on).collect();
            let Some(cell) = moves.pick(&mut self.rng) else { return self.fill(layer) };
            (board, mover) = (board.with(cell, Some(mover)), !mover);
        }
        board
    }

    /// Samples the whole list, or gives `None` if that takes more than `steps`.
    fn pick_from_list(&mut self, steps: u64) -> Result<Option<Vec<Board>>, SelectionError> {
        let mut list = Enumeration::new(self.selection, self.layers.clone());
        list.steps_left = steps;
        let (wanted, total) = (self.wanted, u64::try_from(self.fillings).unwrap_or(u64::MAX));
        // With no limit on steps the list replaces the guesses, and takes their memory. With one it may be given
        // up, so the guesses are kept for `repair` to add to.
        let mut picked = if steps == u64::MAX { std::mem::take(&mut self.drawn) } else { Vec::new() };
        picked.clear();
        // Shuffles the list as it comes, and keeps only the start of the result.
        let mut earlier = 0;
        for (listed, board) in (0..).zip(&mut list) {
            self.tick(listed, listed, total)?;
            if !self.control.wants(board) {
                continue;
            }
            let place = self.rng.u64(..=earlier);
            if earlier < wanted {
                picked.push(board);
                picked.swap(earlier as usize, place as usize);
            } else if place < wanted {
                picked[place as usize] = board;
            }
            earlier += 1;
        }
        let found = picked.len() as u64;
        match list.steps_left {
            0 => Ok(None),
            _ if found < wanted => Err(SelectionError::TooFew { wanted, existing: Total::Exactly(found) }),
            _ => Ok(Some(picked)),
        }
    }

    /// A number below `end`, the same on machines of any word size.
    fn below(&mut self, end: usize) -> usize {
        self.rng.u32(..end as u32) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;

    #[test]
    fn every_way_of_drawing_reports_and_can_be_cancelled() {
        // By guessing, from the list, and by repairing.
        for (size, line, stones, wanted) in [("5x5", 4, 8, 5000), ("3x3", 3, 6, 1500), ("8x8", 3, 44, 5000)] {
            let game = Game::new(size.parse().unwrap(), line).unwrap();
            let (selection, cancel) =
                (Selection { stones: Some(stones), ..Selection::legal(game) }, AtomicBool::new(false));
            let progress = |done, _| cancel.store(done > 0, Relaxed);
            let control =
                SampleControl { memory: u64::MAX, filter: None, progress: &progress, cancel: &cancel };
            assert_eq!(selection.sample_with(wanted, 1, control), Err(SelectionError::Cancelled), "{size}");
        }
    }
}
