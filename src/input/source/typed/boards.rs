//! Boards from typed values, with no text between.
//!
//! Wherever a cell stands, in a column of its own, in a list or in a plane, its values lie at a fixed stride.
//! They are compared with the bits of the marks, many rows at a time. Rows among which any value is not
//! expected are left to the reader of text, which says what is wrong.

use fearless_simd::{Level, dispatch};

use super::{Items, Request, TypedColumns};
use crate::game::{Board, Cells};
use crate::input::{Form, Marks, Records, Spelling, Symbol, Token};

/// The rows that are read together. Even as planes of floats they stay in the cache from cell to cell.
const TILE: usize = 512;

/// For each row of a tile, a bit for each cell.
type Masks = [u64; TILE];

pub struct TypedBoards {
    columns: Vec<usize>,
    /// How many values each of the columns must list, unless they are single values.
    list: Option<usize>,
    /// For each plane and each of its cells: which of the columns has it, and where in its list.
    /// Marks are one plane.
    planes: Vec<Vec<(usize, usize)>>,
    /// What may stand for x, for o and for an empty cell. A flag that is set is read as x.
    tokens: [Vec<Token>; 3],
    /// For planes of flags: what a cell is if no plane has it, if the first has, and so on.
    symbols: Option<[Symbol; 4]>,
    ends_in_turn: bool,
}

impl TypedBoards {
    /// `None` if the layout needs text.
    pub fn new(request: &Request) -> Option<TypedBoards> {
        let Request { layout, size, takes_boards: true, .. } = *request else { return None };
        let (columns, cells) = (layout.columns.len(), size.cells());
        let flags = |marks: &str| marks.parse::<Marks>().ok();
        let (count, is_by_cell, plane_marks) = match &layout.form {
            Form::Text(Spelling::Flags(it), marks) => (it.count, it.is_by_cell, Some(marks.clone())),
            Form::Text(spelling, _) if !spelling.is_coded() => (1, true, None),
            Form::Cells(_) => (1, true, None),
            Form::OneHot if columns == 3 * cells => (3, true, flags("1,2,3")),
            Form::OneHot => (2, true, flags("1,2,0")),
            Form::Sides(Spelling::Flags(_)) => (2, false, flags("1,2,0")),
            _ => return None,
        };
        let per_column = count * cells / columns;
        let mut planes = vec![vec![(0, 0); cells]; count];
        for at in 0..count * cells {
            let (plane, index) = if is_by_cell { (at % count, at / count) } else { (at / cells, at % cells) };
            planes[plane][layout.order.cell(index, size)] = (at / per_column, at % per_column);
        }
        let tokens = match layout.marks().filter(|_| plane_marks.is_none()) {
            Some(Marks { x, o, empty, .. }) => [vec![x.clone()], vec![o.clone()], empty.clone()],
            None => [vec!["1".into(), "true".into()], Vec::new(), vec!["0".into(), "false".into()]],
        };
        Some(TypedBoards {
            columns: layout.columns.clone(),
            list: matches!(layout.form, Form::Text(..) | Form::Sides(_)).then_some(per_column),
            planes,
            tokens,
            symbols: plane_marks.map(|marks| ["0", "1", "2", "3"].map(|plane| marks.symbol(&plane.into()))),
            ends_in_turn: matches!(layout.form, Form::Text(Spelling::Flags(it), _) if it.ends_in_turn),
        })
    }

    /// Refills the boards of `records` from so many `rows`. Returns whether it could.
    pub fn read(&self, typed: &dyn TypedColumns, rows: usize, records: &mut Records) -> bool {
        let column = |&column: &usize| {
            let items = typed.items(column).filter(|items| items.list == self.list)?;
            let codes = |tokens: &Vec<Token>| tokens.iter().flat_map(|it| items.codes(it)).collect();
            Some(Column { codes: self.tokens.each_ref().map(codes), items })
        };
        let Some(columns) = self.columns.iter().map(column).collect::<Option<Vec<_>>>() else { return false };
        records.boards.clear();
        records.turns.clear();
        dispatch!(Level::new(), _simd => self.read_tiles(&columns, rows, records))
    }

    #[inline(always)]
    fn read_tiles(&self, columns: &[Column], rows: usize, records: &mut Records) -> bool {
        let all = u64::MAX >> (64 - self.planes[0].len());
        let mut masks = vec![[[0; TILE]; 2]; self.planes.len()];
        for start in (0..rows).step_by(TILE) {
            let len = TILE.min(rows - start);
            for (cells, masks) in self.planes.iter().zip(&mut masks) {
                if !read_plane(columns, cells, (start, len), masks) {
                    return false;
                }
            }
            let (marked, turn) = masks.split_at_mut(self.planes.len() - usize::from(self.ends_in_turn));
            if let [[turns, _]] = turn {
                if turns[..len].iter().any(|&flags| flags != 0 && flags != all) {
                    return false;
                }
                records.turns.extend(turns[..len].iter().map(|&flags| flags != 0));
            }
            if let Some(symbols) = self.symbols
                && !join_planes(marked, symbols, all, len)
            {
                return false;
            }
            let [xs, os] = &marked[0];
            records.boards.extend(xs[..len].iter().zip(os).map(|(&x, &o)| Board::new(Cells(x), Cells(o))));
        }
        true
    }
}

/// Turns the flags of some planes into marks, which replace the first. Returns whether each cell has one meaning.
#[inline(always)]
fn join_planes(planes: &mut [[Masks; 2]], symbols: [Symbol; 4], all: u64, rows: usize) -> bool {
    let mut faults = 0;
    for row in 0..rows {
        let [first, second, third] = [0, 1, 2].map(|plane| planes.get(plane).map_or(0, |it| it[0][row]));
        faults |= (first & second) | (third & (first | second));
        let (mut x, mut o) = (0, 0);
        for (cells, symbol) in
            [all & !(first | second | third), first, second, third].into_iter().zip(symbols)
        {
            x |= if symbol.is_x { cells } else { 0 };
            o |= if symbol.is_o { cells } else { 0 };
            faults |= cells & !symbol.fits;
        }
        (planes[0][0][row], planes[0][1][row]) = (x, o);
    }
    faults == 0
}

/// Finds which `cells` hold x and which o, in `len` rows from `start` on. Returns whether all others are empty.
#[inline(always)]
fn read_plane(
    columns: &[Column],
    cells: &[(usize, usize)],
    (start, len): (usize, usize),
    masks: &mut [Masks; 2],
) -> bool {
    // Eight cells at a time share a byte a row, so that a vector holds many rows.
    for (group, cells) in cells.chunks(8).enumerate() {
        let mut bytes = [[0; TILE]; 2];
        for (cell, &(column, item)) in cells.iter().enumerate() {
            let (column, bit) = (&columns[column], 1 << cell);
            let values = (start * column.items.stride + item, len);
            let are_known = match column.items.width {
                1 => column.mark(values, u8::from_ne_bytes, |code| code as u8, bit, &mut bytes),
                2 => column.mark(values, u16::from_ne_bytes, |code| code as u16, bit, &mut bytes),
                4 => column.mark(values, u32::from_ne_bytes, |code| code as u32, bit, &mut bytes),
                _ => column.mark(values, u64::from_ne_bytes, |code| code, bit, &mut bytes),
            };
            if !are_known {
                return false;
            }
        }
        for (masks, bytes) in masks.iter_mut().zip(&bytes) {
            for (mask, &byte) in masks.iter_mut().zip(bytes) {
                *mask = if group == 0 { 0 } else { *mask } | u64::from(byte) << (8 * group);
            }
        }
    }
    true
}

/// A column, and the bits that stand for x, for o and for an empty cell in it.
struct Column<'a> {
    items: Items<'a>,
    codes: [Vec<u64>; 3],
}

impl Column<'_> {
    /// Sets `bit` for the rows that hold x or o, of `len` whose first value is at `start`. Returns whether all
    /// others are empty.
    #[inline(always)]
    fn mark<const WIDTH: usize, T: Copy + PartialEq>(
        &self,
        (start, len): (usize, usize),
        from_bytes: impl Fn([u8; WIDTH]) -> T,
        from_code: impl Fn(u64) -> T,
        bit: u8,
        [xs, os]: &mut [[u8; TILE]; 2],
    ) -> bool {
        let [x, o, empty] = &self.codes;
        // A mark that the type can't hold borrows another's code, and sets no bit.
        let Some(any) = self.codes.iter().flatten().next() else { return false };
        let (x_bit, o_bit) = (if x.is_empty() { 0 } else { bit }, if o.is_empty() { 0 } else { bit });
        let [x, o, empty, other_empty] =
            [x.first(), o.first(), empty.first(), empty.get(1)].map(|code| from_code(*code.unwrap_or(any)));

        let (mut values, stride) = (&self.items.bytes.as_chunks().0[start..], self.items.stride);
        let mut gathered;
        if stride > 1 {
            gathered = [[0; WIDTH]; TILE];
            let (rows, last) = values[..=(len - 1) * stride].split_at((len - 1) * stride);
            gathered.iter_mut().zip(rows.chunks_exact(stride)).for_each(|(value, row)| *value = row[0]);
            gathered[len - 1] = last[0];
            values = &gathered;
        }
        let mut unknown = 0;
        for ((&value, xs), os) in values[..len].iter().zip(xs).zip(os) {
            let value = from_bytes(value);
            *xs |= if value == x { x_bit } else { 0 };
            *os |= if value == o { o_bit } else { 0 };
            unknown |= u8::from((value != x) & (value != o) & (value != empty) & (value != other_empty));
        }
        unknown == 0
    }
}
