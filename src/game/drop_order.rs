//! Finds an order in which two sides can have dropped the marks of a board, by turns.
//!
//! The marks are lifted off the tops of the columns in alternating colours, with backtracking. A few
//! steps settle nearly every board. For the others, three things keep the search small:
//!
//! - Dead ends are remembered, and columns that hold the same marks count as one.
//! - A column with more marks of one side in a stretch than the others can make up for is a dead end at once.
//! - A fault near the floor takes long to find from the top. So the search takes turns with that of
//!   the board upside down, which gives the same order backwards.

use foldhash::HashSet;

use super::{Cells, Size};

/// The cells in the order of the moves. Entries past the last move mean nothing.
pub(super) type DropOrder = [u8; Size::MAX_CELLS];

/// The step limit of the first try, which saves time by not remembering dead ends.
const QUICK_STEPS: u64 = 256;

/// An order in which the side that has `own` drops last, and the side that has `other` before that.
/// No mark may float.
pub(super) fn drop_order(size: Size, own: Cells, other: Cells) -> Option<DropOrder> {
    let marks = (own | other).len();
    // Reversing the bits turns the board upside down. Its columns then hang from the top, but lifting needs
    // only the order within each column.
    let turn = |cells: Cells| Cells(cells.0.reverse_bits() >> (Size::MAX_CELLS - size.cells()));
    let [starter, second] = if marks % 2 == 1 { [own, other] } else { [other, own] }.map(turn);
    let (mut down, mut up) = (Lifter::new(size), Lifter::new(size));
    let mut steps = QUICK_STEPS;
    loop {
        if let Some(is_found) = down.run(own, other, steps) {
            return is_found.then_some(down.order);
        }
        if let Some(is_found) = up.run(starter, second, steps) {
            up.order[..marks].reverse();
            return is_found.then(|| up.order.map(|cell| size.cells() as u8 - 1 - cell));
        }
        steps *= 2;
    }
}

/// The search from one end of the columns.
struct Lifter {
    size: Size,
    order: DropOrder,
    steps_left: u64,
    /// The [`Lifter::key`] of each board that can't be emptied. `None` on the first try.
    dead_ends: Option<HashSet<u128>>,
}

impl Lifter {
    fn new(size: Size) -> Lifter {
        Lifter { size, order: [0; Size::MAX_CELLS], steps_left: 0, dead_ends: None }
    }

    /// Runs [`Lifter::lift`] with a limit of `steps`.
    fn run(&mut self, own: Cells, other: Cells, steps: u64) -> Option<bool> {
        self.steps_left = steps;
        if steps > QUICK_STEPS {
            self.dead_ends.get_or_insert_default();
        }
        self.lift(own, other)
    }

    /// Whether all marks can be lifted, starting with one of `own`. `None` if the steps run out.
    fn lift(&mut self, own: Cells, other: Cells) -> Option<bool> {
        if own.is_empty() {
            return Some(other.is_empty());
        }
        let mut key = 0;
        if let Some(dead_ends) = &self.dead_ends {
            let Some(new) = self.key(own, other).filter(|key| !dead_ends.contains(key)) else {
                return Some(false);
            };
            key = new;
        }
        self.steps_left = self.steps_left.checked_sub(1)?;
        // The highest marks are tried first, which keeps the most columns to choose from later.
        for cell in (self.size.tops(own | other) & own).iter() {
            if self.lift(other, own - Cells::only(cell))? {
                self.order[(own | other).len() - 1] = cell as u8;
                return Some(true);
            }
        }
        if let Some(dead_ends) = &mut self.dead_ends {
            dead_ends.insert(key);
        }
        Some(false)
    }

    /// The columns in sorted order, as one number. `None` if a column is too one-sided to be lifted.
    #[inline(never)]
    fn key(&self, own: Cells, other: Cells) -> Option<u128> {
        let mut columns = [Stack::EMPTY; Size::MAX_CELLS];
        let columns = &mut columns[..self.size.columns()];
        for cell in (own | other).iter() {
            columns[self.size.locate(cell).1].add(own.contains(cell));
        }
        // Lifting by turns takes 0 or 1 more marks of `own` than of `other`, over all columns. So when one
        // column is at its most one-sided, the others must be able to make up for it.
        let (least, most) =
            columns.iter().fold((0, 0), |(least, most), it| (least + it.least, most + it.most));
        if columns.iter().any(|it| it.most + (least - it.least) > 1 || it.least + (most - it.most) < 0) {
            return None;
        }
        columns.sort_unstable_by_key(|column| column.marks);
        Some(columns.iter().fold(0, |key, column| key << (self.size.rows() + 1) | column.marks))
    }
}

/// A column, read from the top.
#[derive(Clone, Copy)]
struct Stack {
    /// A 1, and then a bit for each mark.
    marks: u128,
    /// The marks of `own` minus the others. `least` and `most` are its extremes on the way down.
    lead: i8,
    least: i8,
    most: i8,
}

impl Stack {
    const EMPTY: Stack = Stack { marks: 1, lead: 0, least: 0, most: 0 };

    fn add(&mut self, is_own: bool) {
        self.marks = self.marks << 1 | u128::from(is_own);
        self.lead += if is_own { 1 } else { -1 };
        (self.least, self.most) = (self.least.min(self.lead), self.most.max(self.lead));
    }
}
