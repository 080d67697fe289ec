//! The quick way to read boards that have a number for each cell: a few vector compares a column,
//! and no text. It gives up on a batch with any value that it doesn't expect.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{Array, RecordBatch, downcast_integer_array};
use arrow_buffer::ArrowNativeType;
use arrow_schema::DataType;

use crate::game::{Board, Cells};
use crate::input::Form;
use crate::input::{Layout, Marks};

pub struct NumberCells {
    /// Each cell's column in a batch.
    places: Vec<usize>,
    /// The numbers for x, o and an empty cell.
    numbers: [i8; 3],
}

impl NumberCells {
    pub fn new(layout: &Layout, place: impl Fn(usize) -> usize) -> Option<NumberCells> {
        let Form::Cells(Marks { x, o, empty, .. }) = &layout.form else { return None };
        let [x, o, empty] = [x, o, empty.first()?].map(|token| i8::try_from(token.whole_number()?).ok());
        Some(NumberCells {
            places: layout.columns.iter().copied().map(place).collect(),
            numbers: [x?, o?, empty?],
        })
    }

    /// Refills `boards`, or returns false.
    pub fn read(&self, batch: &RecordBatch, boards: &mut Vec<Board>) -> bool {
        let rows = batch.num_rows();
        let (mut xs, mut os) = (vec![0u64; rows], vec![0u64; rows]);
        // Eight cells at a time share a byte a row, so that a vector holds many rows.
        let mut bytes = [vec![0u8; rows], vec![0u8; rows]];
        for (group, places) in self.places.chunks(8).enumerate() {
            bytes.iter_mut().for_each(|bytes| bytes.fill(0));
            for (cell, &place) in places.iter().enumerate() {
                if !self.mark(batch.column(place), 1 << cell, &mut bytes) {
                    return false;
                }
            }
            for (marks, bytes) in [&mut xs, &mut os].into_iter().zip(&bytes) {
                marks
                    .iter_mut()
                    .zip(bytes)
                    .for_each(|(marks, &byte)| *marks |= u64::from(byte) << (8 * group));
            }
        }
        boards.clear();
        boards.extend(xs.into_iter().zip(os).map(|(x, o)| Board::new(Cells(x), Cells(o))));
        true
    }

    fn mark(&self, array: &dyn Array, bit: u8, bytes: &mut [Vec<u8>; 2]) -> bool {
        let numbers = self.numbers;
        match array.data_type() {
            _ if array.null_count() > 0 => false,
            DataType::Float32 => {
                mark(array.as_primitive::<Float32Type>().values(), numbers.map(f32::from), bit, bytes)
            }
            DataType::Float64 => {
                mark(array.as_primitive::<Float64Type>().values(), numbers.map(f64::from), bit, bytes)
            }
            _ => {
                downcast_integer_array!(array => mark_integers(array.values(), numbers, bit, bytes), _ => false)
            }
        }
    }
}

fn mark_integers<T: ArrowNativeType + TryFrom<i8>>(
    values: &[T],
    numbers: [i8; 3],
    bit: u8,
    bytes: &mut [Vec<u8>; 2],
) -> bool {
    let [Ok(x), Ok(o), Ok(empty)] = numbers.map(T::try_from) else { return false };
    mark(values, [x, o, empty], bit, bytes)
}

/// Sets `bit` in the bytes of the rows that hold x or o. Returns whether all others are empty.
fn mark<T: Copy + PartialEq>(
    values: &[T],
    [x, o, empty]: [T; 3],
    bit: u8,
    [xs, os]: &mut [Vec<u8>; 2],
) -> bool {
    let mut unknown = 0;
    for ((&value, xs), os) in values.iter().zip(xs).zip(os) {
        *xs |= if value == x { bit } else { 0 };
        *os |= if value == o { bit } else { 0 };
        unknown |= u8::from((value != x) & (value != o) & (value != empty));
    }
    unknown == 0
}
