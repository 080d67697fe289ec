//! The values of an array as text, so that one decoder serves every format.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{ByteArrayType, ByteViewType, Float32Type, Float64Type};
use arrow_array::{Array, GenericByteArray, GenericByteViewArray, GenericListArray};
use arrow_array::{OffsetSizeTrait, downcast_integer_array};
use arrow_buffer::ArrowNativeType;
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_json::writer::{EncoderOptions, make_encoder};
use arrow_schema::{ArrowError, DataType, Field};

use crate::buffer::{Buffer, copy_padded};
use crate::input::records::BUILT_SEPARATOR;

/// Values end to end, each followed by a separator.
#[derive(Default)]
pub struct TextColumn {
    pub text: Buffer,
    /// Where each value starts, and where the next would. Equal bounds mark a missing value.
    pub bounds: Vec<u32>,
    /// Whether a null is a missing value, and not a blank one.
    pub omits_nulls: bool,
}

/// How a value is written, which depends on where it stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// In fields of their own, as CSV would hold them. A null is blank.
    Field,
    /// In a list, as JSON would hold them.
    Item,
}

impl Style {
    pub fn separator(self) -> u8 {
        if self == Style::Field { BUILT_SEPARATOR } else { b',' }
    }

    fn null(self) -> &'static [u8] {
        if self == Style::Field { b"" } else { b"null" }
    }
}

impl TextColumn {
    /// Replaces the values with those of `array`.
    pub fn spell(&mut self, array: &dyn Array, style: Style) -> Result<(), ArrowError> {
        self.text.clear();
        self.bounds.clear();
        self.bounds.push(0);
        let is_field = style == Style::Field;
        match array.data_type() {
            DataType::Utf8 => self.bytes(array.as_string::<i32>(), style),
            DataType::LargeUtf8 => self.bytes(array.as_string::<i64>(), style),
            DataType::Utf8View => self.views(array.as_string_view(), style),
            DataType::Binary if is_field => self.bytes(array.as_binary::<i32>(), style),
            DataType::LargeBinary if is_field => self.bytes(array.as_binary::<i64>(), style),
            DataType::BinaryView if is_field => self.views(array.as_binary_view(), style),
            DataType::FixedSizeBinary(_) if is_field => {
                let values = array.as_fixed_size_binary();
                self.strings(array, style, |row| values.value(row));
            }
            DataType::Float32 => self.floats(array.as_primitive::<Float32Type>(), style)?,
            DataType::Float64 => self.floats(array.as_primitive::<Float64Type>(), style)?,
            DataType::Boolean => {
                let flags = array.as_boolean();
                self.each(array, style, |text, row| {
                    text.push(if flags.value(row) { b"true" } else { b"false" })
                });
            }
            DataType::Dictionary(..) => self.categories(array, style)?,
            DataType::List(_) => self.uneven_lists(array.as_list::<i32>(), style)?,
            DataType::LargeList(_) => self.uneven_lists(array.as_list::<i64>(), style)?,
            DataType::FixedSizeList(_, len) => {
                let len = len.as_usize();
                self.lists(array, array.as_fixed_size_list().values(), style, |row| {
                    row * len..(row + 1) * len
                })?;
            }
            kind if kind.is_integer() => downcast_integer_array!(
                array => self.integers(array, style),
                _ => unreachable!("it is of integers")
            ),
            kind if is_field && !kind.is_nested() => self.displayed(array)?,
            _ => self.json(array, style)?,
        }
        match u32::try_from(self.text.len()) {
            Ok(_) => Ok(()),
            Err(_) => Err(ArrowError::OffsetOverflowError(self.text.len())),
        }
    }

    /// The text of one value, unless it is missing.
    pub fn value(&self, row: usize) -> Option<&[u8]> {
        self.text.bytes()[self.bounds[row] as usize..self.bounds[row + 1] as usize]
            .split_last()
            .map(|it| it.1)
    }

    /// Appends each value that is not null by `write`.
    #[inline(always)]
    pub fn each(&mut self, array: &dyn Array, style: Style, mut write: impl FnMut(&mut Buffer, usize)) {
        let (nulls, text) = (array.logical_nulls(), &mut self.text);
        self.bounds.extend((0..array.len()).map(|row| {
            match &nulls {
                Some(nulls) if nulls.is_null(row) && self.omits_nulls => return text.len() as u32,
                Some(nulls) if nulls.is_null(row) => text.push(style.null()),
                _ => write(text, row),
            }
            text.push(&[style.separator()]);
            text.len() as u32
        }));
    }

    #[inline(always)]
    fn strings<'a>(&mut self, array: &dyn Array, style: Style, value: impl Fn(usize) -> &'a [u8]) {
        match style {
            Style::Field => self.each(array, style, |text, row| text.push(value(row))),
            Style::Item => self.each(array, style, |text, row| match *value(row) {
                [byte @ (b' ' | b'#'..=b'[' | b']'..=b'~')] => text.push(&[b'"', byte, b'"']),
                ref other => _ = serde_json::to_writer(text, &String::from_utf8_lossy(other)),
            }),
        }
    }

    fn bytes<T: ByteArrayType>(&mut self, array: &GenericByteArray<T>, style: Style) {
        let (offsets, data) = (array.value_offsets(), array.value_data());
        if style == Style::Item || array.null_count() > 0 {
            return self
                .strings(array, style, |row| &data[offsets[row].as_usize()..offsets[row + 1].as_usize()]);
        }
        let total = offsets[array.len()].as_usize() - offsets[0].as_usize();
        self.copy(
            total,
            offsets.windows(2).map(|ends| (&data[ends[0].as_usize()..], (ends[1] - ends[0]).as_usize())),
        );
    }

    fn views<T: ByteViewType>(&mut self, array: &GenericByteViewArray<T>, style: Style) {
        if style == Style::Item || array.null_count() > 0 {
            return self.strings(array, style, |row| array.value(row).as_ref());
        }
        // A short value stands in its view, where the next views pad it.
        let views = array.views().inner().as_slice();
        let lengths = array.views().iter().map(|&view| view as u32 as usize);
        let (total, longest) =
            lengths.clone().fold((0, 0), |(total, longest), len| (total + len, len.max(longest)));
        if longest <= 12 {
            self.copy(total, lengths.enumerate().map(|(row, len)| (&views[16 * row + 4..], len)));
        } else {
            self.copy(total, lengths.enumerate().map(|(row, len)| (array.value(row).as_ref(), len)));
        }
    }

    /// The hot loop. Each value is a slice that starts with it and its length, so a short one is copied as a fixed block.
    #[inline(always)]
    fn copy<'a>(&mut self, total: usize, values: impl ExactSizeIterator<Item = (&'a [u8], usize)>) {
        self.bounds.resize(values.len() + 1, 0);
        let (room, mut at) = (self.text.room(total + values.len()), 0);
        for ((padded, len), bound) in values.zip(&mut self.bounds[1..]) {
            copy_padded::<16>(&mut room[at..], padded, 0, len);
            room[at + len] = BUILT_SEPARATOR;
            at += len + 1;
            *bound = at as u32;
        }
        self.text.advance(at);
    }

    fn categories(&mut self, array: &dyn Array, style: Style) -> Result<(), ArrowError> {
        let dictionary = array.as_any_dictionary();
        if dictionary.values().len() > array.len() || dictionary.values().is_empty() {
            return self
                .spell(&arrow_select::take::take(dictionary.values(), dictionary.keys(), None)?, style);
        }
        let (mut values, keys) = (TextColumn::default(), dictionary.normalized_keys());
        values.spell(dictionary.values(), style)?;
        self.each(array, style, |text, row| values.push_to(text, keys[row]..keys[row] + 1));
        Ok(())
    }

    fn uneven_lists<O: OffsetSizeTrait>(
        &mut self,
        array: &GenericListArray<O>,
        style: Style,
    ) -> Result<(), ArrowError> {
        let offsets = array.value_offsets();
        let place = |row: usize| (offsets[row] - offsets[0]).as_usize();
        let items = array.values().slice(offsets[0].as_usize(), place(array.len()));
        self.lists(array, &items, style, |row| place(row)..place(row + 1))
    }

    /// A list that is null is a missing field, since a blank one would be a game of no moves.
    #[inline(always)]
    fn lists(
        &mut self,
        array: &dyn Array,
        items: &dyn Array,
        style: Style,
        items_of: impl Fn(usize) -> Range<usize>,
    ) -> Result<(), ArrowError> {
        let (mut spelled, text, nulls) = (TextColumn::default(), &mut self.text, array.nulls());
        spelled.spell(items, Style::Item)?;
        self.bounds.extend((0..array.len()).map(|row| {
            if nulls.is_none_or(|nulls| nulls.is_valid(row)) {
                text.push(b"[");
                spelled.push_to(text, items_of(row));
                text.push(&[b']', style.separator()]);
            } else if style == Style::Item {
                text.push(b"null,");
            }
            text.len() as u32
        }));
        Ok(())
    }

    /// Appends some values to `text`, without the last separator.
    #[inline(always)]
    fn push_to(&self, text: &mut Buffer, values: Range<usize>) {
        let (start, next) = (self.bounds[values.start] as usize, self.bounds[values.end] as usize);
        text.push_padded(&self.text.padded()[start..], (next - start).saturating_sub(1));
    }

    fn displayed(&mut self, array: &dyn Array) -> Result<(), ArrowError> {
        let formatter = ArrayFormatter::try_new(array, &FormatOptions::default())?;
        let (mut value, mut result) = (String::new(), Ok(()));
        self.each(array, Style::Field, |text, row| {
            value.clear();
            formatter.value(row).write(&mut value).unwrap_or_else(|error| result = Err(error));
            text.push(value.as_bytes());
        });
        result
    }

    fn json(&mut self, array: &dyn Array, style: Style) -> Result<(), ArrowError> {
        let field = Arc::new(Field::new("", array.data_type().clone(), true));
        let options = EncoderOptions::default()
            .with_explicit_nulls(true)
            .with_encoder_factory(Arc::new(super::json::ExactValues));
        let (mut encoder, mut value) = (make_encoder(&field, array, &options)?, Vec::new());
        self.each(array, style, |text, row| {
            value.clear();
            encoder.encode(row, &mut value);
            text.push(&value);
        });
        Ok(())
    }
}
