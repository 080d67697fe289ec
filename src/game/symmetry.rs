use super::{Board, Cells, Player, Size};

/// The rotations and reflections of a grid: eight for a square, two for a strip, else four.
///
/// ```
/// use inarow::{Game, Symmetries};
///
/// let game = Game::default();
/// let least = game.symmetries().canonical(game.parse("xo./.../...")?);
/// assert_eq!(least.spell(game.size()), ".......ox");
/// assert_eq!(Symmetries::new(game.size()).images(least).count(), 8);
/// # Ok::<(), inarow::ParseBoardError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Symmetries {
    count: usize,
    /// `images_by_byte[i][byte]` is where each symmetry sends the cells in byte `i` of a bitboard.
    images_by_byte: Vec<[[u64; 8]; 256]>,
}

impl Symmetries {
    /// Every symmetry of the bare grid. [`Game::symmetries`](super::Game::symmetries) gives those of a game.
    pub fn new(size: Size) -> Symmetries {
        let (rows, columns) = (size.rows(), size.columns());
        let is_strip = rows == 1 || columns == 1;
        // A strip's one symmetry is the half turn, whichever way it lies.
        let all = if is_strip {
            &[0, 3][..]
        } else {
            &[0, 1, 2, 3, 4, 5, 6, 7][..4 << usize::from(rows == columns)]
        };
        Symmetries::of_flips(size, all)
    }

    /// The left-right mirror alone.
    pub(super) fn mirror(size: Size) -> Symmetries {
        Symmetries::of_flips(size, &[0, 2][..size.columns().min(2)])
    }

    /// Each of `all` is a symmetry: its three bits flip the rows, flip the columns and transpose.
    fn of_flips(size: Size, all: &[u8]) -> Symmetries {
        let (rows, columns, count) = (size.rows(), size.columns(), all.len());
        let image = |cell: usize, symmetry: usize| {
            let (row, column) = size.locate(cell);
            let flips = all[symmetry % count];
            let row = if flips & 1 == 0 { row } else { rows - 1 - row };
            let column = if flips & 2 == 0 { column } else { columns - 1 - column };
            let (row, column) = if flips & 4 == 0 { (row, column) } else { (column, row) };
            1 << (row * columns + column)
        };
        let mut images_by_byte = vec![[[0; 8]; 256]; size.cells().div_ceil(8)];
        for cell in 0..size.cells() {
            let (table, bit) = (&mut images_by_byte[cell / 8], 1 << (cell % 8));
            let images: [u64; 8] = std::array::from_fn(|symmetry| image(cell, symmetry));
            for lower in 0..bit {
                table[bit | lower] = std::array::from_fn(|i| table[lower][i] | images[i]);
            }
        }
        Symmetries { count, images_by_byte }
    }

    /// The images of `board`, itself first. A symmetric board repeats among them.
    #[inline]
    pub fn images(&self, board: Board) -> impl Iterator<Item = Board> + use<> {
        let [x, o] = Player::BOTH.map(|player| self.images_of(board.marks(player)));
        (0..self.count).map(move |i| Board::new(Cells(x[i]), Cells(o[i])))
    }

    /// The image whose spelling sorts first.
    #[inline]
    pub fn canonical(&self, board: Board) -> Board {
        self.images(board).fold(board, |least, image| if spells_before(image, least) { image } else { least })
    }

    /// The number of symmetries, counting the identity.
    #[inline]
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// The image of `cells` under one symmetry, numbered as in [`Symmetries::images_of`].
    #[inline(always)]
    pub(crate) fn image_of(&self, cells: Cells, symmetry: u8) -> Cells {
        let (mut left, mut image) = (cells.0, 0);
        for table in &self.images_by_byte {
            image |= table[usize::from(left as u8)][usize::from(symmetry % 8)];
            left >>= 8;
        }
        Cells(image)
    }

    /// The images of a set of cells, in the order of [`Symmetries::images`], repeated to make eight.
    #[inline(always)]
    pub(crate) fn images_of(&self, cells: Cells) -> [u64; 8] {
        let bytes = self.images_by_byte.iter().zip(cells.0.to_le_bytes());
        bytes.fold([0; 8], |all, (table, byte)| std::array::from_fn(|i| all[i] | table[usize::from(byte)][i]))
    }
}

/// Whether `a` sorts before `b` as text, where `.` < `o` < `x`.
#[inline]
fn spells_before(a: Board, b: Board) -> bool {
    let (a_x, b_x) = (a.marks(Player::X).0, b.marks(Player::X).0);
    let (a_any, b_any) = (a.occupied().0, b.occupied().0);
    let differing = (a_x ^ b_x) | (a_any ^ b_any);
    let first = differing & differing.wrapping_neg();
    first & (b_x | !a_any) != 0
}
