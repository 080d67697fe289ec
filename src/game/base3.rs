//! Boards as numbers, for tables that have a place for every filling of a grid.

use super::{Board, Player, Size};

/// The cells that one look-up converts.
const STEP: usize = 10;

/// For each set of `STEP` cells, its bits read as digits in base 3: `0b101` gives 10.
static BASE3: [u16; 1 << STEP] = {
    let mut table = [0; 1 << STEP];
    let mut cells = 1;
    while cells < table.len() {
        table[cells] = 3 * table[cells / 2] + cells as u16 % 2;
        cells += 1;
    }
    table
};

impl Board {
    /// The board as a number in base 3. Cell 0 is the lowest digit, x is 1 and o is 2.
    ///
    /// The grid must have at most `CELLS` cells. The lower that is, the fewer look-ups it takes.
    #[inline]
    pub(crate) fn base3<const CELLS: usize>(self) -> usize {
        (0..CELLS.div_ceil(STEP)).rfold(0, |higher, step| {
            let [x, o] =
                Player::BOTH.map(|player| (self.marks(player).0 >> (step * STEP)) as usize % BASE3.len());
            higher * 3usize.pow(STEP as u32) + usize::from(BASE3[x]) + 2 * usize::from(BASE3[o])
        })
    }

    /// The board of a small grid that has this number.
    #[cfg(feature = "python")]
    pub(crate) fn from_base3(number: usize) -> Board {
        let digits = std::iter::successors(Some(number), |rest| Some(rest / 3)).take(STEP);
        digits.map(|rest| [None, Some(Player::X), Some(Player::O)][rest % 3]).collect()
    }
}

impl Size {
    /// Up to this many cells, a verdict can be kept for every filling of the grid.
    pub(crate) const SMALL_CELLS: usize = STEP;

    /// How many fillings the grid has, if it has at most `max_cells` cells. Every [`Board::base3`] is less.
    pub(crate) fn fillings_within(self, max_cells: usize) -> Option<usize> {
        (self.cells() <= max_cells).then(|| 3usize.pow(self.cells() as u32))
    }
}
