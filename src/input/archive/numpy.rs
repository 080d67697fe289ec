//! NumPy arrays, whose first axis is the rows. Arrays with as many rows stand side by side in one table.

use std::fmt::{Debug, Display, Write};
use std::io::{self, Cursor, Read};

use npyz::{Deserialize, NpyFile, NpyHeader};

use super::{Archive, CsvWriter, damaged, no_table};
use crate::input::{InputError, MAX_ROWS_BYTES};
use crate::text::excerpt;

#[derive(Default)]
pub struct Arrays(Vec<Array>);

struct Array {
    name: String,
    header: NpyHeader,
    /// The whole of its `.npy` file.
    bytes: Vec<u8>,
}

/// Writes the element at an index. A string that is an item of a list gets quotes.
type Elements<'a> = Box<dyn FnMut(u64, bool, &mut String) -> io::Result<()> + 'a>;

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
        let header = NpyHeader::from_reader(&bytes[..]).map_err(damaged)?;
        self.0.push(Array { name: name.into(), header, bytes });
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

    fn write_csv(&mut self, names: &str, csv: &mut CsvWriter) -> Result<(), InputError> {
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
        if arrays[0].rows() == 0 {
            return Err(InputError::Empty);
        }
        let mut elements = arrays.iter().map(|array| array.elements()).collect::<io::Result<Vec<_>>>()?;
        let mut text = String::new();
        let mut write = || -> io::Result<()> {
            csv.write_record(arrays.iter().flat_map(|array| array.column_names()))?;
            for row in 0..arrays[0].rows() {
                for (array, elements) in arrays.iter().zip(&mut elements) {
                    let axes = Vec::from_iter(array.axes().skip(1));
                    let start = row * array.axes().next().map_or(0, |(_, stride)| stride);
                    let ((columns, stride), inner) =
                        if let [axis] = axes[..] { (axis, &[][..]) } else { ((1, 0), &axes[..]) };
                    for column in 0..columns {
                        text.clear();
                        write_nested(elements, start + column * stride, inner, false, &mut text)
                            .map_err(damaged)?;
                        csv.write_field(&text)?;
                    }
                }
                csv.write_record(None::<&str>)?;
            }
            Ok(())
        };
        Ok(write()?)
    }
}

/// Writes the elements from `start` on along some axes, as nested lists.
fn write_nested(
    elements: &mut Elements,
    start: u64,
    axes: &[(u64, u64)],
    is_item: bool,
    text: &mut String,
) -> io::Result<()> {
    let Some((&(len, stride), inner)) = axes.split_first() else { return elements(start, is_item, text) };
    text.push('[');
    for index in 0..len {
        text.push_str(if index == 0 { "" } else { "," });
        write_nested(elements, start + index * stride, inner, true, text)?;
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
        macro_rules! first_of {
            ($($element:ty),*) => { None$(.or_else(|| self.elements_as::<$element>()))* };
        }
        first_of!(bool, i8, i16, i32, i64, u8, u16, u32, u64, npyz::half::f16, f32, f64, String)
            .ok_or_else(|| refusal("holds neither integers, floats of up to 64 bits, booleans nor strings"))
    }

    fn elements_as<T: Deserialize + Display + Debug + 'static>(&self) -> Option<Elements<'_>> {
        let mut reader = NpyFile::new(Cursor::new(&self.bytes[..])).ok()?.data::<T>().ok()?;
        Some(Box::new(move |index, is_item, text| {
            let element = reader.read_at(index)?;
            if is_item { write!(text, "{element:?}") } else { write!(text, "{element}") }
                .map_err(io::Error::other)
        }))
    }
}
