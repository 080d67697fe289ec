//! Numbers as text.

use std::io::Write;

use arrow_array::{Array, ArrowPrimitiveType, PrimitiveArray};
use arrow_buffer::ArrowNativeType;
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_schema::ArrowError;

use super::texts::{Style, TextColumn};
use crate::buffer::Buffer;

impl TextColumn {
    pub fn integers<T: ArrowPrimitiveType<Native: itoa::Integer>>(
        &mut self,
        array: &PrimitiveArray<T>,
        style: Style,
    ) {
        let digit = |value: T::Native| value.to_i64().filter(|value| (-9..=9).contains(value));
        self.numbers(array, style, b"", digit, |text, row| {
            text.push(itoa::Buffer::new().format(array.value(row)).as_bytes())
        });
    }

    pub fn floats<T: ArrowPrimitiveType<Native: Into<f64>>>(
        &mut self,
        array: &PrimitiveArray<T>,
        style: Style,
    ) -> Result<(), ArrowError> {
        let formatter = ArrayFormatter::try_new(array, &FormatOptions::default())?;
        let digit = |value: T::Native| {
            let (value, whole): (f64, i32) = (value.into(), value.into() as i32);
            (f64::from(whole).to_bits() == value.to_bits() && (-9..=9).contains(&whole))
                .then_some(whole.into())
        };
        self.numbers(array, style, b".0", digit, |text, row| match array.value(row).into().is_finite() {
            false if style == Style::Item => text.push(super::json::not_finite(array.value(row).into())),
            _ => _ = write!(text, "{}", formatter.value(row)),
        });
        Ok(())
    }

    /// Cells are nearly always one digit and perhaps a sign, which `digit` gives. Those are written
    /// with `suffix` and without a branch, and all others by `write`.
    #[inline(always)]
    fn numbers<T: ArrowPrimitiveType, const SUFFIX: usize>(
        &mut self,
        array: &PrimitiveArray<T>,
        style: Style,
        suffix: &[u8; SUFFIX],
        digit: impl Fn(T::Native) -> Option<i64>,
        write: impl Fn(&mut Buffer, usize),
    ) {
        let mut pattern = [style.separator(); 8];
        pattern[..2].copy_from_slice(b"-0");
        pattern[2..2 + SUFFIX].copy_from_slice(suffix);
        let pattern = u64::from_le_bytes(pattern);
        let put = |room: &mut [u8], digit: i64| {
            let unsigned = usize::from(digit >= 0);
            let bytes = (pattern + (digit.unsigned_abs() << 8)) >> (8 * unsigned);
            room[..8].copy_from_slice(&bytes.to_le_bytes());
            SUFFIX + 3 - unsigned
        };
        let values = array.values();
        if array.null_count() > 0 || !values.iter().fold(true, |all, &value| all & digit(value).is_some()) {
            return self.each(array, style, |text, row| match digit(values[row]) {
                Some(digit) => {
                    let len = put(text.room(8), digit);
                    text.advance(len - 1);
                }
                None => write(text, row),
            });
        }
        self.bounds.resize(values.len() + 1, 0);
        let (room, mut at) = (self.text.room(values.len() * (SUFFIX + 3)), 0);
        for (&value, bound) in values.iter().zip(&mut self.bounds[1..]) {
            at += put(&mut room[at..], digit(value).unwrap_or(0));
            *bound = at as u32;
        }
        self.text.advance(at);
    }
}
