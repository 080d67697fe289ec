//! Boards in NumPy arrays, under a layout that is stated in full.

use fearless_simd::{Level, dispatch, prelude::*, u64x8};
use numpy::prelude::*;
use numpy::{Element, PyArrayDyn, PyUntypedArray};
use pyo3::prelude::*;

use super::error::refusal;
use crate::game::{Board, Cells, Player, Size};
use crate::input::{CellOrder, PlaneAxis, Planes, ReadOptions};

/// The numbers that are compared at once. Any grid fits in them.
const WINDOW: usize = Size::MAX_CELLS;

/// The most boards that are cut from one window. A fixed number lets them be cut side by side.
const GROUP: usize = 8;

/// A bit for each number of a window that is x or empty, and one for each that is o or empty. Gathering bits
/// is the slow step, and these two tell all three marks from each other and from any other number.
type Matches = [u64; 2];

/// The numbers of an array, of any type.
pub trait Numbers: Sync {
    /// Looks for `marks` in so many windows, which begin at `start` and lie `step` apart.
    fn find(&self, marks: [i8; 3], start: usize, step: usize, windows: usize) -> Vec<Matches>;
}

macro_rules! numbers {
    ($($number:ty: $vector:ident),*) => {$(
        impl Numbers for &[$number] {
            fn find(&self, marks: [i8; 3], start: usize, step: usize, windows: usize) -> Vec<Matches> {
                let ([x, o, empty], mut found) = (marks.map(<$number>::from), vec![[0; 2]; windows]);
                dispatch!(Level::new(), simd => for (index, matches) in found.iter_mut().enumerate() {
                    let (rest, mut padded) = (&self[start + index * step..], None);
                    let window: &[$number; WINDOW] = rest.first_chunk().unwrap_or_else(|| padded.insert(pad(rest)));
                    let (lanes, mut bits) = (64 / size_of::<$number>(), [0; 2]);
                    for at in (0..WINDOW).step_by(lanes) {
                        let numbers = fearless_simd::$vector::from_slice(simd, &window[at..][..lanes]);
                        for (bits, mark) in bits.iter_mut().zip([x, o]) {
                            *bits |= (numbers.simd_eq(mark) | numbers.simd_eq(empty)).to_bitmask() << at;
                        }
                    }
                    *matches = bits;
                });
                found
            }
        }
    )*};
}

numbers!(i8: i8x64, i16: i16x32, i32: i32x16, i64: i64x8, f32: f32x16, f64: f64x8);

/// The end of an array, as a whole window.
fn pad<T: Copy + Default>(end: &[T]) -> [T; WINDOW] {
    let mut window = [T::default(); WINDOW];
    window[..end.len()].copy_from_slice(end);
    window
}

type Job<'a, R> = &'a dyn Fn(&[usize], &dyn Numbers) -> PyResult<R>;

/// Runs `job` on the shape and the numbers of anything that converts to an array. Most arrays are not copied.
pub fn with_numbers<R>(boards: &Bound<PyAny>, job: Job<R>) -> PyResult<R> {
    fn typed<T: Element, R>(array: &Bound<PyUntypedArray>, job: Job<R>) -> Option<PyResult<R>>
    where
        for<'a> &'a [T]: Numbers,
    {
        let numbers = array.cast::<PyArrayDyn<T>>().ok()?.try_readonly().ok()?;
        Some(job(array.shape(), &numbers.as_slice().ok()?))
    }
    // A subclass may have a mask.
    let plain = boards.cast_exact::<PyUntypedArray>().ok().filter(|array| array.is_c_contiguous());
    let done = plain.and_then(|array| match (array.dtype().kind(), array.dtype().itemsize()) {
        (b'i', 1) => typed::<i8, R>(array, job),
        (b'i', 2) => typed::<i16, R>(array, job),
        (b'i', 4) => typed::<i32, R>(array, job),
        (b'i', 8) => typed::<i64, R>(array, job),
        (b'f', 4) => typed::<f32, R>(array, job),
        (b'f', 8) => typed::<f64, R>(array, job),
        _ => None,
    });
    let convert = || boards.py().import("inarow._numbers")?.call_method1("plain_copy", (boards,));
    done.unwrap_or_else(|| with_numbers(&convert()?, job))
}

pub struct ArrayLayout {
    size: Size,
    /// The numbers of x, o and an empty cell, or of their planes.
    marks: [i8; 3],
    planes: Option<Planes>,
    order: CellOrder,
    /// The shapes of one board: as a grid, and flat.
    shapes: [Vec<usize>; 2],
}

impl ArrayLayout {
    pub fn new(size: Size, read: &ReadOptions) -> PyResult<ArrayLayout> {
        let usual = if read.planes.is_some() { [1, 2, 0] } else { [1, -1, 0] };
        let marks = read.marks.as_ref().map_or(Some(usual), |marks| marks.numbers());
        let marks = marks.ok_or_else(|| refusal("marks= takes three whole numbers from -128 to 127"))?;
        let order = read.order.unwrap_or_default();
        let lists = if order.is_by_columns() { size.transposed() } else { size };
        let (mut grid, mut planes) = (vec![lists.rows(), lists.columns()], None);
        if let Some(axis) = read.planes {
            let (count, is_by_cell) = (if marks.contains(&3) { 3 } else { 2 }, axis == PlaneAxis::Last);
            if read.marks.as_ref().is_some_and(|marks| marks.planes(count).is_none()) {
                return Err(refusal(
                    "with planes=, marks= numbers the planes of x, o and empty cells from 1",
                ));
            }
            grid.insert(if is_by_cell { 2 } else { 0 }, count);
            planes = Some(Planes { count, is_by_cell, ends_in_turn: false, turn: None });
        }
        let flat = vec![grid.iter().product()];
        Ok(ArrayLayout { size, marks, planes, order, shapes: [grid, flat] })
    }

    /// The number of boards in a batch of this shape, or `None` for one board by itself.
    pub fn count(&self, shape: &[usize]) -> PyResult<Option<usize>> {
        match self.shapes.iter().find_map(|own| shape.strip_suffix(&own[..]).filter(|rest| rest.len() < 2)) {
            Some(batch) => Ok(batch.first().copied()),
            None => Err(refusal(format!(
                "a board has the shape {:?} or {:?}, and a batch has one more axis in front; this array has \
                 {shape:?}. For another game or layout, give gravity=, size=, preset= or planes=",
                self.shapes[0], self.shapes[1]
            ))),
        }
    }

    /// So many boards from the index `first` on. They end before the first that can't be read.
    pub fn read(&self, numbers: &dyn Numbers, first: usize, count: usize) -> Vec<Board> {
        let mut boards = match self.planes {
            Some(planes) => self.read_planes(planes, numbers, first, count),
            None => self.read_cells(numbers, first, count),
        };
        self.order.arrange(self.size, &mut boards);
        boards
    }

    fn read_cells(&self, numbers: &dyn Numbers, first: usize, count: usize) -> Vec<Board> {
        let (cells, all) = (self.size.cells(), self.size.all());
        // Each window has as many whole boards as fit: seven of 3x3.
        let each = GROUP.min(WINDOW / cells);
        let found = numbers.find(self.marks, first * cells, each * cells, count.div_ceil(each));
        let starts: [u64; GROUP] = std::array::from_fn(|board| (board * cells % WINDOW) as u64);
        let (mut boards, mut readable) = (vec![Board::EMPTY; count + GROUP], count);
        dispatch!(Level::new(), simd => for (index, &[not_o, not_x]) in found.iter().enumerate() {
            let starts = u64x8::from_slice(simd, &starts);
            let xs = (u64x8::splat(simd, !not_x) >> starts) & all.0;
            let os = (u64x8::splat(simd, !not_o) >> starts) & all.0;
            // The next window writes over the surplus.
            for (at, board) in boards[index * each..][..GROUP].iter_mut().enumerate() {
                *board = Board::new(Cells(xs[at]), Cells(os[at]));
            }
            let known = (not_o | not_x).trailing_ones() as usize;
            if known < each * cells {
                readable = count.min(index * each + known / cells);
                break;
            }
        });
        boards.truncate(readable);
        boards
    }

    fn read_planes(&self, planes: Planes, numbers: &dyn Numbers, first: usize, count: usize) -> Vec<Board> {
        let (cells, width) = (self.size.cells(), self.shapes[1][0]);
        // Under these marks the first bit is set for 0 and 1, and the second for 0 alone.
        let found = numbers.find([1, 0, 0], first * width, WINDOW, (count * width).div_ceil(WINDOW));
        let bit = |which: usize, at: usize| (found[at / WINDOW][which] >> (at % WINDOW)) & 1 == 1;
        let board_at = |start: usize| {
            let mark = |cell| {
                let plane = planes.plane_of(cell, cells, |at| !bit(1, start + at))?;
                let place = self.marks.iter().position(|&mark| mark == plane as i8)?;
                Some([Some(Player::X), Some(Player::O), None][place])
            };
            let are_flags = (start..start + width).all(|at| bit(0, at));
            if are_flags { (0..cells).map(mark).collect() } else { None }
        };
        (0..count).map_while(|index| board_at(index * width)).collect()
    }

    /// What is wrong with a board that can't be read.
    pub fn fault(&self) -> String {
        let [x, o, empty] = self.marks;
        match self.planes {
            Some(_) => "has a flag that is not 0 or 1, or a cell whose flags contradict each other".into(),
            None => format!("has a cell that is not {x} for x, {o} for o or {empty} for empty; see marks="),
        }
    }
}
