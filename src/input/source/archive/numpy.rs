//! NumPy arrays, whose first axis is the rows. Arrays with as many rows stand side by side in one table.

use std::fmt::{Debug, Display, Write};
use std::io::{self, Read};

use npyz::{DType, Deserialize, NpyHeader, TypeRead};

use super::tables::{Archive, TemporaryCsv, damaged, no_table};
use crate::input::{InputError, MAX_ROWS_BYTES};
use crate::text::excerpt;

#[derive(Default)]
pub struct Arrays(Vec<Array>);

struct Array {
    name: String,
    header: NpyHeader,
    /// The whole of its `.npy` file.
    bytes: Vec<u8>,
    data_start: usize,
}

/// Writes the element at an index. A string that is an item of a list gets quotes.
type Elements<'a> = Box<dyn FnMut(u64, &mut String) -> io::Result<()> + 'a>;

impl Arrays {
    pub fn add(&mut self, name: &str, file: impl Read) -> io::Result<()> {
        let (room, mut bytes) =
            (MAX_ROWS_BYTES - self.0.iter().map(|it| it.bytes.len()).sum::<usize>(), Vec::new());
        if file.take(room as u64 + 1).read_to_end(&mut bytes)? > room {
            return Err(io::Error::other(format!(
                "its arrays are past the limit of {} MiB",
                MAX_ROWS_BYTES >> 20
            )));
        }
        let mut data = &bytes[..];
        let header = NpyHeader::from_reader(&mut data).map_err(damaged)?;
        self.0.push(Array { name: name.into(), header, data_start: bytes.len() - data.len(), bytes });
        Ok(())
    }
}

impl Archive for Arrays {
    fn tables(&self) -> Vec<String> {
        let mut tables: Vec<(u64, String)> = Vec::new();
        for array in &self.0 {
            match tables.iter_mut().find(|(rows, _)| *rows == array.rows()) {
                Some((_, names)) => *names += &format!(",{}", array.name),
                None => tables.push((array.rows(), array.name.clone())),
            }
        }
        tables.into_iter().map(|(_, names)| names).collect()
    }

    fn write_csv(&mut self, names: &str, csv: &mut TemporaryCsv) -> Result<(), InputError> {
        let named = |name: &str| {
            let array = self.0.iter().find(|array| array.name == name);
            array.ok_or_else(|| no_table(name, "arrays", self.0.iter().map(|array| &array.name)))
        };
        let arrays = names.split(',').map(named).collect::<Result<Vec<_>, _>>()?;
        if arrays.iter().any(|array| array.rows() != arrays[0].rows()) {
            return Err(InputError::NoRows {
                path: names.into(),
                hint: "those arrays differ in length".into(),
            });
        }
        let mut elements = arrays.iter().map(|array| array.elements()).collect::<io::Result<Vec<_>>>()?;
        if arrays[0].rows() == 0 {
            return Err(InputError::Empty);
        }
        let axes = Vec::from_iter(arrays.iter().map(|array| Vec::from_iter(array.axes())));
        let (mut text, mut record) = (String::new(), csv::ByteRecord::new());
        csv.write(&arrays.iter().flat_map(|array| array.column_names()).collect())?;
        for row in 0..arrays[0].rows() {
            record.clear();
            for (axes, elements) in axes.iter().zip(&mut elements) {
                let start = axes.first().map_or(0, |(_, stride)| row * stride);
                // With two axes, the second gives the columns. With more, a row is one nested list.
                let ((columns, stride), inner) = match axes[..] {
                    [_, second] => (second, &[][..]),
                    _ => ((1, 0), axes.get(1..).unwrap_or_default()),
                };
                for column in 0..columns {
                    text.clear();
                    write_nested(elements, start + column * stride, inner, &mut text).map_err(damaged)?;
                    record.push_field(text.as_bytes());
                }
            }
            csv.write(&record)?;
        }
        Ok(())
    }
}

/// Writes the elements from `start` on along some axes, as nested lists.
fn write_nested(
    elements: &mut Elements,
    start: u64,
    axes: &[(u64, u64)],
    text: &mut String,
) -> io::Result<()> {
    let Some((&(len, stride), inner)) = axes.split_first() else { return elements(start, text) };
    text.push('[');
    for index in 0..len {
        text.push_str(if index == 0 { "" } else { "," });
        write_nested(elements, start + index * stride, inner, text)?;
    }
    text.push(']');
    Ok(())
}

impl Array {
    fn rows(&self) -> u64 {
        if self.header.len() == 0 { 0 } else { self.header.shape().first().copied().unwrap_or(1) }
    }

    /// The length and the stride of each axis.
    fn axes(&self) -> impl Iterator<Item = (u64, u64)> {
        self.header.shape().iter().copied().zip(self.header.strides().iter().copied())
    }

    /// An array with two axes has a column for each index of the second. Any other is one column.
    fn column_names(&self) -> Vec<String> {
        match *self.header.shape() {
            [_, columns] => (0..columns).map(|column| format!("{}_{column}", self.name)).collect(),
            _ => vec![self.name.clone()],
        }
    }

    fn elements(&self) -> io::Result<Elements<'_>> {
        let refusal =
            |what| io::Error::other(format!("its array `{}` {what}", excerpt(self.name.as_bytes())));
        if self.header.uses_pickled_array() {
            return Err(refusal(
                "holds pickled objects, which are never read since they can run code; save numbers or strings",
            ));
        }
        let elements = self.header.shape().iter().fold(1, |product: u64, &len| product.saturating_mul(len));
        if elements > self.bytes.len() as u64 {
            return Err(refusal("is cut short"));
        }
        if matches!(self.header.dtype(), DType::Record(_)) {
            return Err(refusal("is structured; save each of its fields as an array, with `np.savez`"));
        }
        let data_bytes = (self.bytes.len() - self.data_start) as u64;
        if self
            .header
            .dtype()
            .num_bytes()
            .is_some_and(|size| elements.saturating_mul(size as u64) < data_bytes)
        {
            return Err(refusal(
                "has more bytes after it, as when `np.save` writes to one file again; join the arrays, or use `np.savez`",
            ));
        }
        macro_rules! first_of {
            ($($element:ty),*) => { None$(.or_else(|| self.elements_as::<$element>()))* };
        }
        first_of!(bool, i8, i16, i32, i64, u8, u16, u32, u64, npyz::half::f16, f32, f64, String)
            .ok_or_else(|| refusal("holds neither integers, floats of up to 64 bits, booleans nor strings"))
    }

    fn elements_as<T: Deserialize + Display + Debug + 'static>(&self) -> Option<Elements<'_>> {
        let (data, size) = (&self.bytes[self.data_start..], self.header.dtype().num_bytes()?);
        let reader = T::reader(&self.header.dtype()).ok()?;
        let is_item = self.header.shape().len() > 2;
        // Cells have few values, and formatting one takes far longer than looking it up.
        let mut recent = vec![(None, String::new()); 256];
        Some(Box::new(move |index, text| {
            let bytes = data.get((index as usize).saturating_mul(size)..).and_then(|rest| rest.get(..size));
            let bytes = bytes.ok_or(io::ErrorKind::UnexpectedEof)?;
            let slot = bytes.iter().fold(0, |sum: u8, &byte| sum.wrapping_add(byte));
            let (known, spelled) = &mut recent[usize::from(slot)];
            if !known.is_some_and(|known: &[u8]| known.iter().eq(bytes)) {
                let element = reader.read_one(bytes)?;
                spelled.clear();
                if is_item { write!(spelled, "{element:?}") } else { write!(spelled, "{element}") }
                    .map_err(io::Error::other)?;
                *known = Some(bytes);
            }
            text.push_str(spelled);
            Ok(())
        }))
    }
}
