use super::half::{Half, HalfIndex};
use crate::game::{Cells, Game, Size, Symmetries};

/// Rows are padded to a multiple of this, and built this many at a time.
pub(super) const TILE: usize = 16;

/// Where each position has its byte.
///
/// The grid is split into two halves. A *block* holds the positions with given numbers of x and o
/// in each half. It has a row for each symmetry class of the first half, and a column for each
/// image of each class of the second: all classes under one symmetry, then all under the next.
/// So a position is stored about once for all its images, and yet a symmetry only reorders whole
/// runs of a row, which keeps the build in vector registers.
///
/// To find a position, turn the board until its first half is the one that stands for its class.
/// That gives the row. The second half, turned with it, gives the column.
pub(super) struct TableLayout {
    pub symmetries: Symmetries,
    pub rows: Half,
    pub columns: Half,
    /// `relative[a][b]` is the symmetry that does `b` and then undoes `a`.
    pub relative: [[u8; 8]; 8],
    /// `relative` transposed: `relative_to[b][a]` is `relative[a][b]`.
    relative_to: [[u8; 8]; 8],
    /// The marks of x and o in the two halves, for each block in the order stored: fullest first.
    pub order: Vec<MarkCounts>,
    /// The size of the table.
    pub bytes: usize,
    pub largest_block: usize,
    /// By the group of the rows, then that of the columns.
    blocks: Vec<Block>,
}

/// How many marks x and o have in each half of the grid: the one that picks a block's row, and the one that
/// picks its column.
#[derive(Clone, Copy)]
pub(super) struct MarkCounts {
    pub rows: [usize; 2],
    pub columns: [usize; 2],
}

/// Where a block is, and its shape.
#[derive(Clone, Copy, Default)]
pub(super) struct Block {
    start: u32,
    width: u16,
    run: u16,
}

impl Block {
    /// The offset of a row in the table.
    #[inline]
    pub fn row(self, class: usize) -> usize {
        self.start as usize + class * self.width()
    }

    /// The offset of a column in its row.
    #[inline]
    pub fn column(self, symmetry: u8, class: u16) -> usize {
        usize::from(symmetry) * self.run() + usize::from(class)
    }

    /// The bytes in a row, with its padding.
    #[inline]
    pub fn width(self) -> usize {
        self.width.into()
    }

    /// How many consecutive columns share a symmetry: one for each class.
    #[inline]
    pub fn run(self) -> usize {
        self.run.into()
    }
}

impl TableLayout {
    /// Lays out the positions of `game` in which x started.
    pub fn new(game: Game) -> TableLayout {
        let (size, symmetries) = (game.size(), game.symmetries());
        let [rows, columns] = Half::split(size, &symmetries);
        let blocks = vec![Block::default(); rows.groups() * columns.groups()];
        let relative = relative_symmetries(size, &symmetries);
        let relative_to = std::array::from_fn(|b| relative.map(|row| row[b]));
        let mut layout = TableLayout {
            symmetries,
            rows,
            columns,
            relative,
            relative_to,
            order: Vec::new(),
            bytes: 0,
            largest_block: 0,
            blocks,
        };
        for marks in (0..=size.cells()).rev() {
            let (x, o) = (marks.div_ceil(2), marks / 2);
            for rows in (0..=x).flat_map(|x| (0..=o).map(move |o| [x, o])) {
                layout.add(MarkCounts { rows, columns: [x - rows[0], o - rows[1]] });
            }
        }
        layout
    }

    /// Appends the block for `counts`, unless a half has too few cells for its marks.
    fn add(&mut self, counts: MarkCounts) {
        let fits = |half: &Half, [x, o]: [usize; 2]| x + o <= half.cells.len();
        if fits(&self.rows, counts.rows) && fits(&self.columns, counts.columns) {
            let (rows, columns) = (self.rows.group(counts.rows), self.columns.group(counts.columns));
            let run = self.columns.classes(columns).len();
            let width = (run * self.symmetries.count()).next_multiple_of(TILE);
            let block = Block { start: self.bytes as u32, width: width as u16, run: run as u16 };
            self.blocks[rows * self.columns.groups() + columns] = block;
            let bytes = self.rows.classes(rows).len() * width;
            (self.bytes, self.largest_block) = (self.bytes + bytes, self.largest_block.max(bytes));
            self.order.push(counts);
        }
    }

    /// The block for a group of each half. A probe also asks for the block after a move in a half
    /// that is full. There is none, so it gets an arbitrary one, from which it reads nothing.
    #[inline]
    pub fn block(&self, rows: usize, columns: usize) -> Block {
        self.blocks.get(rows * self.columns.groups() + columns).copied().unwrap_or_default()
    }

    /// The positions with a given column, and rows of one group.
    #[inline(always)]
    pub fn siblings_by_row(&self, rows: usize, column: HalfIndex) -> Siblings {
        let block = self.block(rows, column.group.into());
        let symmetries = u64::from_le_bytes(self.relative_to[usize::from(column.symmetry % 8)]);
        Siblings {
            start: block.row(0) + usize::from(column.class),
            stride: block.width(),
            run: block.run(),
            symmetries,
        }
    }

    /// The positions with a given row, and columns of one group.
    #[inline(always)]
    pub fn siblings_by_column(&self, row: HalfIndex, columns: usize) -> Siblings {
        let block = self.block(row.group.into(), columns);
        let symmetries = u64::from_le_bytes(self.relative[usize::from(row.symmetry % 8)]);
        Siblings { start: block.row(row.class.into()), stride: 1, run: block.run(), symmetries }
    }
}

/// Positions of one block that differ in one half only, such as a position's children there.
#[derive(Clone, Copy)]
pub(super) struct Siblings {
    start: usize,
    stride: usize,
    run: usize,
    /// For each symmetry of the half that differs, a byte that says which run of columns holds the position.
    symmetries: u64,
}

impl Siblings {
    /// The offset of the position whose differing half is at `place`.
    #[inline(always)]
    pub fn offset(self, place: HalfIndex) -> usize {
        let symmetry = self.symmetries.wrapping_shr(8 * u32::from(place.symmetry)) as u8;
        self.start + usize::from(place.class) * self.stride + usize::from(symmetry) * self.run
    }
}

fn relative_symmetries(size: Size, symmetries: &Symmetries) -> [[u8; 8]; 8] {
    // Where the first two cells go tells the symmetries apart.
    let probes = [0, 1.min(size.cells() - 1)].map(|cell| symmetries.images_of(Cells::only(cell)));
    let mut relative = [[0; 8]; 8];
    for first in 0..symmetries.count() {
        let twice = probes.map(|images| symmetries.images_of(Cells(images[first])));
        for (then, relative) in relative.iter_mut().enumerate() {
            let is_both = |&both: &usize| (0..2).all(|probe| probes[probe][both] == twice[probe][then]);
            relative[(0..8).find(is_both).expect("symmetries form a group")] = first as u8;
        }
    }
    relative
}
