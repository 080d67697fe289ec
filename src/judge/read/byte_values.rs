//! How the fast parsers turn a case into its [`Code`], with one table look-up a byte.
//!
//! Each byte of a case has a table. It gives a mark's digit times its power of 3, and 0 for a byte
//! that the format fixes, so the sum over a case is its code. Any other byte adds a huge number, so
//! one comparison checks the whole case.

use super::distinct::{Code, code_of};
use crate::game::Player;
use crate::judge::problem::{CaseByte, InputFormat, MARKS};

/// What each value of a byte adds to a [`Code`]. The spare cache line keeps the few entries in use
/// from competing for one cache set.
pub(super) type ByteValues = [Code; 256 + 8];

/// What a byte adds that may not stand where it does. A case's worth of them can't overflow.
pub(super) const INVALID: Code = 1 << 55;

/// Whether every case has a code, and one below [`INVALID`].
pub(super) fn fits_a_code(format: &InputFormat) -> bool {
    format.is_fixed_width() && format.size.cells() <= 32
}

pub(super) fn byte_values(format: &InputFormat, byte: CaseByte) -> ByteValues {
    let mut values: ByteValues = [INVALID; _];
    let mut allow = |digit, mark| values[usize::from(format.symbol(mark))] = code_of(digit, mark);
    match byte {
        CaseByte::Cell(cell) => MARKS.into_iter().for_each(|mark| allow(cell, mark)),
        CaseByte::Mover => Player::BOTH.into_iter().for_each(|mover| allow(format.size.cells(), Some(mover))),
        CaseByte::Byte(byte) => values[usize::from(byte)] = 0,
    }
    values
}

pub(super) fn sum(values: &[ByteValues], bytes: &[u8]) -> Code {
    bytes.iter().zip(values).map(|(&byte, values)| values[usize::from(byte)]).sum()
}
