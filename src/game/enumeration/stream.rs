//! Listing boards in order. The inner loop is `inline(always)`, so that `dispatch!` compiles all of
//! it for the processor at hand.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::selection::{Layer, Selection, SelectionError};
use super::stacks::Shapes;
use super::subsets::Subsets;
use super::total::Total;
use crate::game::{Board, Cells, Player, Symmetries};

/// The boards found at a time.
const BATCH: usize = 1024;
/// [`Enumeration::split_off`] cuts up a run of more boards than this, so that they aren't all held at once.
/// No run on 5x5 is as long.
const LONGEST_RUN: u128 = 1 << 16;
/// Boards are counted one by one if they have at most about this many classes, as on 4x4.
const MAX_COUNTED: u128 = 3_000_000;

/// The boards of a [`Selection`]: by number of marks, then by the cells of x, then by those of o.
/// Under gravity, the cells that are taken come before those of x.
#[derive(Clone, Debug)]
pub struct Enumeration {
    selection: Selection,
    symmetries: Symmetries,
    layers: Vec<Layer>,
    /// How many more sets of cells may be looked at. At 0 the list ends, unfinished.
    pub(super) steps_left: u64,
    layers_begun: usize,
    /// For each side, whether it may have moved last in this layer, and so may have a line.
    may_be_last: [bool; 2],
    x_sets: Subsets,
    x_is_symmetric: bool,
    /// Used under gravity instead of `x_sets`: the ways to stack marks. `ranks` numbers those left in this
    /// layer.
    shapes: Option<Shapes>,
    ranks: Range<u128>,
    /// The boards come in runs. Those of a run share the cells of x, and differ in those of o. Under
    /// gravity they share the cells that are taken, and differ in those of x.
    shared: Cells,
    run: Subsets,
    /// How many more runs may begin.
    runs_left: u64,
    /// The boards to come, the next one last.
    found: Vec<Board>,
}

impl Selection {
    /// Streams the boards in a fixed order, those with fewer marks first.
    pub fn enumerate(self) -> Result<Enumeration, SelectionError> {
        let layers = self.layers()?;
        match layers.iter().map(|layer| layer.fillings).sum() {
            fillings if fillings > u128::from(Selection::MAX_LISTED) => {
                Err(SelectionError::TooManyToList(fillings))
            }
            _ => Ok(Enumeration::new(self, layers)),
        }
    }
}

impl Enumeration {
    /// How many boards there are from the first to the last. It takes a tenth of a second at most.
    pub fn total(&self) -> Total {
        let Selection { game, turn, all, classes, .. } = self.selection;
        let is_all_legal = |layer: &Layer| {
            all || !game.has_gravity()
                && turn.to_move.is_none()
                && layer.marks.iter().all(|&marks| marks < game.line())
        };
        let (plain, mixed): (Vec<Layer>, Vec<Layer>) = self.layers.iter().copied().partition(is_all_legal);
        let [plain_boards, mixed_fillings] =
            [&plain, &mixed].map(|layers| layers.iter().map(|layer| layer.fillings).sum::<u128>());

        let images = self.symmetries.count();
        // Finding an order of drops takes several times as long as the other checks.
        let most = if game.has_gravity() { MAX_COUNTED / 4 } else { MAX_COUNTED };
        if mixed_fillings > most * if classes { 1 } else { images as u128 } {
            return Total::AtMost((plain_boards + mixed_fillings) as u64);
        }
        let mixed = Enumeration::new(Selection { classes: true, ..self.selection }, mixed);
        Total::Exactly(plain_boards as u64 + mixed.count_classes(!classes))
    }

    pub(super) fn new(selection: Selection, layers: Vec<Layer>) -> Enumeration {
        Enumeration {
            selection,
            symmetries: selection.game.symmetries(),
            layers,
            steps_left: u64::MAX,
            layers_begun: 0,
            may_be_last: [false; 2],
            x_sets: Subsets::NONE,
            x_is_symmetric: false,
            shared: Cells::NONE,
            run: Subsets::NONE,
            runs_left: u64::MAX,
            shapes: selection.is_stacked().then(|| Shapes::new(selection.game.size())),
            ranks: 0..0,
            found: Vec::new(),
        }
    }

    /// Takes the boards among about `fillings` fillings off the front, as a list of their own that another
    /// thread can go through. `None` at the end.
    pub(crate) fn split_off(&mut self, fillings: usize) -> Option<Enumeration> {
        let found = std::mem::take(&mut self.found);
        let mut part = Enumeration { found, runs_left: 0, ..self.clone() };
        let is_too_long = |run: &Subsets| run.upper_bound() > (fillings as u128).max(LONGEST_RUN);
        if is_too_long(&self.run) {
            (self.found, part.run) = (part.found, Subsets::NONE);
            part.found = self.take(fillings).collect();
            part.found.reverse();
            return Some(part);
        }
        let mut taken = part.found.len() as u128;
        loop {
            taken += std::mem::replace(&mut self.run, Subsets::NONE).upper_bound();
            if taken >= fillings as u128 {
                return Some(part);
            }
            if self.begin_run().is_none() {
                return (taken > 0).then_some(part);
            }
            if is_too_long(&self.run) {
                return Some(part);
            }
            part.runs_left += 1;
        }
    }

    /// Counts the rest of a list of classes, or with `whole` the boards in them.
    fn count_classes(mut self, whole: bool) -> u64 {
        let (images, mut count) = (self.symmetries.count(), 0);
        dispatch!(Level::new(), _ => while let Some(board) = self.find() {
            count += match (whole, self.x_is_symmetric || self.shapes.is_some()) {
                (false, _) => 1,
                (true, false) => images,
                (true, true) => images / self.symmetries.images(board).filter(|&image| image == board).count(),
            };
        });
        count as u64
    }

    #[inline(never)]
    fn refill(&mut self) {
        dispatch!(Level::new(), _ => while self.found.len() < BATCH && let Some(board) = self.find() {
            self.found.push(if self.selection.classes { self.symmetries.canonical(board) } else { board });
        });
        self.found.reverse();
    }

    /// The next board, or the least board of the next class.
    #[inline(always)]
    fn find(&mut self) -> Option<Board> {
        if self.shapes.is_some() {
            return self.find_stacked();
        }
        while self.steps_left > 0 {
            let may_have_line = self.may_be_last[Player::O as usize];
            let Some(o) = next_marks(&self.selection, &mut self.run, may_have_line, &mut self.steps_left)
            else {
                self.begin_run()?;
                continue;
            };
            let board = Board::new(self.shared, o);
            let may_repeat = self.selection.classes && self.x_is_symmetric;
            let repeats = may_repeat && self.symmetries.images(board).any(|image| image < board);
            if !repeats && self.selection.admits(board) {
                return Some(board);
            }
        }
        None
    }

    #[inline(always)]
    fn find_stacked(&mut self) -> Option<Board> {
        while self.steps_left > 0 {
            self.steps_left -= 1;
            let Some(x) = self.run.next(|_| true) else {
                self.begin_run()?;
                continue;
            };
            let board = Board::new(x, self.shared);
            let repeats = self.selection.classes && self.symmetries.images(board).any(|image| image < board);
            if !repeats && self.selection.admits(board) {
                return Some(board);
            }
        }
        None
    }

    /// Moves on to the next run, which may be empty. `None` at the end.
    #[inline(always)]
    fn begin_run(&mut self) -> Option<()> {
        self.runs_left = self.runs_left.checked_sub(1)?;
        let Some(shapes) = &self.shapes else { return self.advance_x() };
        if let Some(rank) = self.ranks.next() {
            let [x, o] = self.layers[self.layers_begun - 1].marks;
            self.shared = shapes.get(x + o, rank);
            self.run = Subsets::new(self.shared, x);
        } else {
            self.ranks = 0..shapes.count(self.layers.get(self.layers_begun)?.marks.iter().sum());
            self.layers_begun += 1;
        }
        Some(())
    }

    /// Moves on to the next cells for x, or to the next layer. `None` at the end.
    #[inline(always)]
    fn advance_x(&mut self) -> Option<()> {
        let (selection, all_cells) = (&self.selection, self.selection.game.size().all());
        let may_have_line = self.may_be_last[Player::X as usize];
        let Some(x) = next_marks(selection, &mut self.x_sets, may_have_line, &mut self.steps_left) else {
            let layer = self.layers.get(self.layers_begun)?;
            self.layers_begun += 1;
            self.may_be_last = Player::BOTH.map(|player| selection.may_be_last(layer.marks, player));
            self.x_sets = Subsets::new(all_cells, layer.marks[Player::X as usize]);
            return Some(());
        };
        // A class is met at its least board, which has the least image of x's cells.
        let images = &self.symmetries.images_of(x)[1..self.symmetries.count()];
        let is_least = !selection.classes || images.iter().all(|&image| x.0 <= image);
        if is_least && may_be_marks(selection, x, may_have_line) {
            (self.shared, self.x_is_symmetric) = (x, images.contains(&x.0));
            self.run =
                Subsets::new(all_cells - x, self.layers[self.layers_begun - 1].marks[Player::O as usize]);
        }
        Some(())
    }
}

impl Iterator for Enumeration {
    type Item = Board;

    #[inline]
    fn next(&mut self) -> Option<Board> {
        if self.found.is_empty() {
            self.refill();
        }
        self.found.pop()
    }
}

/// The next subset in `sets`, as one side's marks. Most subsets that no legal board has are skipped.
#[inline(always)]
fn next_marks(
    selection: &Selection,
    sets: &mut Subsets,
    may_have_line: bool,
    steps_left: &mut u64,
) -> Option<Cells> {
    *steps_left = steps_left.saturating_sub(1);
    sets.next(
        #[inline(always)]
        |marks| {
            *steps_left = steps_left.saturating_sub(1);
            *steps_left > 0 && may_be_marks(selection, marks, may_have_line)
        },
    )
}

/// Whether a side can hold these marks on a legal board. If not, adding marks can't help.
#[inline(always)]
fn may_be_marks(Selection { game, all, .. }: &Selection, marks: Cells, may_have_line: bool) -> bool {
    *all || !game.has_line(marks) || may_have_line && !game.finishing_moves(marks).is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;

    #[test]
    fn the_parts_of_a_list_make_the_list() {
        let game = |size: &str, line| Game::new(size.parse().unwrap(), line).unwrap();
        let classic = Selection::legal(Game::default());
        let selections = [
            classic,
            Selection { classes: true, ..classic },
            Selection { all: true, ..classic },
            Selection::legal(game("3x4", 3).with_gravity(true)),
            // Its first run is too long for one part.
            Selection { all: true, stones: Some(5), ..Selection::legal(game("5x6", 4)) },
        ];
        for (selection, fillings) in selections.into_iter().flat_map(|it| [(it, 7), (it, 5000)]) {
            let (whole, mut rest) = (selection.enumerate().unwrap(), selection.enumerate().unwrap());
            let first = Vec::from_iter(rest.by_ref().take(3));
            let parts = std::iter::from_fn(|| rest.split_off(fillings)).flatten();
            assert!(first.into_iter().chain(parts).take(200_000).eq(whole.take(200_000)), "{selection:?}");
        }
    }
}
