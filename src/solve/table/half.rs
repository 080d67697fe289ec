//! The two halves of a grid, whose fillings number the rows and the columns of the table.

use crate::game::{Board, Cells, Player, Size, Symmetries};

/// About half of the grid, chosen so that every symmetry maps it onto itself.
pub(super) struct Half {
    pub cells: Cells,
    /// For each cell of the grid, its power of three in a filling's code; 0 outside this half.
    pub digits: [u32; Size::MAX_CELLS],
    /// Where each filling belongs, by its code.
    pub indices: Vec<HalfIndex>,
    /// For each group, one filling of each symmetry class.
    groups: Vec<Vec<Board>>,
}

/// Identifies a filling of a half: its symmetry class, and which image of the class's representative it is.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct HalfIndex {
    /// Fillings with the same numbers of x and of o make a group.
    pub group: u8,
    /// The symmetry that turns the class's representative into this filling.
    pub symmetry: u8,
    /// The number of the class within the group.
    pub class: u16,
}

impl Half {
    /// Splits the grid, the larger half first.
    pub fn split(size: Size, symmetries: &Symmetries) -> [Half; 2] {
        let orbit =
            |cell| Cells(symmetries.images_of(Cells::only(cell)).iter().fold(0, |all, one| all | one));
        let mut orbits: Vec<Cells> = size.all().iter().map(orbit).collect();
        orbits.sort_unstable_by_key(|&orbit| (orbit.len(), orbit));
        orbits.dedup();
        let mut halves = [Cells::NONE; 2];
        for &orbit in orbits.iter().rev() {
            halves[1] |= orbit;
            if halves[1].len() > halves[0].len() {
                halves.swap(0, 1);
            }
        }
        halves.map(|cells| Half::new(cells, symmetries))
    }

    fn new(cells: Cells, symmetries: &Symmetries) -> Half {
        const UNSET: HalfIndex = HalfIndex { group: u8::MAX, symmetry: 0, class: 0 };
        let mut digits = [0; Size::MAX_CELLS];
        let mut fillings = vec![Board::EMPTY];
        for cell in cells.iter() {
            let known = fillings.len();
            digits[cell] = known as u32;
            for player in Player::BOTH {
                fillings.extend_from_within(..known);
                fillings.iter_mut().rev().take(known).for_each(|new| *new = new.with(cell, Some(player)));
            }
        }
        let groups = vec![Vec::new(); (cells.len() + 1).pow(2)];
        let mut half = Half { cells, digits, indices: vec![UNSET; fillings.len()], groups };
        for (code, &filling) in fillings.iter().enumerate() {
            if half.indices[code] == UNSET {
                let group = half.group(Player::BOTH.map(|player| filling.marks(player).len()));
                let class = half.groups[group].len() as u16;
                half.groups[group].push(filling);
                for (symmetry, image) in (0..).zip(symmetries.images(filling)) {
                    let code = half.code(image);
                    half.indices[code] = HalfIndex { group: group as u8, symmetry, class };
                }
            }
        }
        half
    }

    /// How many group numbers there are.
    #[inline]
    pub fn groups(&self) -> usize {
        self.groups.len()
    }

    /// The group of the fillings that have `x` and `o` marks of each side.
    #[inline(always)]
    pub fn group(&self, [x, o]: [usize; 2]) -> usize {
        x * (self.cells.len() + 1) + o
    }

    /// The group after `mover` adds a mark to a filling, which must not be full.
    #[inline(always)]
    pub fn group_after(&self, place: HalfIndex, mover: Player) -> usize {
        usize::from(place.group) + self.group([1 - mover as usize, mover as usize])
    }

    /// One filling of each class in `group`.
    pub fn classes(&self, group: usize) -> &[Board] {
        &self.groups[group]
    }

    /// The indices of the fillings that `mover` can make of `filling` with one mark.
    #[inline]
    pub fn children(&self, filling: Board, mover: Player) -> impl Iterator<Item = HalfIndex> {
        let code = self.code(filling);
        let empty = self.cells - filling.occupied();
        empty.iter().map(move |cell| self.indices[code + self.digits[cell] as usize * digit(mover)])
    }

    #[inline]
    fn code(&self, filling: Board) -> usize {
        let sum = |player| filling.marks(player).iter().map(|cell| self.digits[cell] as usize).sum::<usize>();
        Player::BOTH.into_iter().map(|player| sum(player) * digit(player)).sum()
    }
}

/// What a mark counts in the base-three code of a filling.
#[inline]
pub(super) fn digit(player: Player) -> usize {
    player as usize + 1
}
