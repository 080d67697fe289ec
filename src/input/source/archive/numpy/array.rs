//! One array: what its header says, and the bytes of its rows.

use std::fmt::{Debug, Display};
use std::io::{self, Read, Write};
use std::ops::Range;

use npyz::{DType, Deserialize, Endianness, NpyHeader, Order, TypeChar, TypeRead};

use crate::buffer::Buffer;
use crate::input::source::archive::tables::damaged;
use crate::input::source::text::FilePart;
use crate::input::source::typed::{Coding, offsets};
use crate::text::excerpt;

/// NumPy itself refuses a header of over 10,000 bytes.
const MAX_HEADER_BYTES: u64 = 1 << 16;

/// The parser of headers takes exponential time over nested brackets. An array of numbers has two levels.
const MAX_HEADER_DEPTH: usize = 8;

/// Passes on a header, and fails where its brackets are nested too deeply.
struct DepthLimit<R> {
    header: R,
    depth: usize,
}

impl<R: Read> Read for DepthLimit<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let len = self.header.read(bytes)?;
        for byte in &bytes[..len] {
            match byte {
                b'(' | b'[' | b'{' => self.depth += 1,
                b')' | b']' | b'}' => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
            if self.depth > MAX_HEADER_DEPTH {
                return Err(io::Error::other("its header is nested too deeply"));
            }
        }
        Ok(len)
    }
}

/// Appends the text of one value.
pub type Format = Box<dyn Fn(&[u8], &mut Buffer) -> io::Result<()> + Send + Sync>;

#[derive(Clone)]
pub struct ArrayHeader {
    pub name: String,
    /// The bytes before the values.
    pub len: u64,
    dtype: DType,
    pub is_fortran: bool,
    pub rows: usize,
    /// The axes after the first.
    pub shape: Vec<usize>,
    /// The values in a row, and the bytes of each.
    pub items: usize,
    pub width: usize,
}

impl ArrayHeader {
    pub fn read(name: &str, file: impl Read) -> io::Result<ArrayHeader> {
        let mut file = file.take(MAX_HEADER_BYTES);
        let header = NpyHeader::from_reader(DepthLimit { header: &mut file, depth: 0 }).map_err(damaged)?;
        let mut axes = header.shape().iter().map(|&len| len.try_into().unwrap_or(usize::MAX));
        let (rows, shape) = (axes.next().unwrap_or(1), Vec::from_iter(axes));
        let items = shape.iter().fold(1, |items: usize, &len| items.saturating_mul(len));
        Ok(ArrayHeader {
            name: name.into(),
            len: MAX_HEADER_BYTES - file.limit(),
            is_fortran: header.order() == Order::Fortran,
            rows: if items == 0 { 0 } else { rows },
            shape,
            items,
            width: header.dtype().num_bytes().unwrap_or(0),
            dtype: header.dtype(),
        })
    }

    /// With two axes, the second gives the columns. With more, a row is one nested list.
    pub fn is_nested(&self) -> bool {
        self.shape.len() > 1
    }

    pub fn columns(&self) -> usize {
        if self.is_nested() { 1 } else { self.items }
    }

    pub fn column_names(&self) -> Vec<String> {
        match self.shape[..] {
            [columns] => (0..columns).map(|column| format!("{}_{column}", self.name)).collect(),
            _ => vec![self.name.clone()],
        }
    }

    pub fn bytes(&self) -> usize {
        self.rows.saturating_mul(self.items).saturating_mul(self.width)
    }

    /// The kind of its values, if they are in the machine's byte order.
    pub fn native_kind(&self) -> Option<TypeChar> {
        let DType::Plain(kind) = &self.dtype else { return None };
        [Endianness::of_machine(), Endianness::Irrelevant]
            .contains(&kind.endianness())
            .then(|| kind.type_char())
    }

    pub fn has_strings(&self) -> bool {
        String::reader(&self.dtype).is_ok()
    }

    pub fn coding(&self) -> Option<Coding> {
        match self.native_kind()? {
            TypeChar::Bool => Some(Coding::boolean()),
            TypeChar::Int => Some(Coding::Signed),
            TypeChar::Uint => Some(Coding::Unsigned),
            TypeChar::Float => Some(Coding::Float),
            _ => None,
        }
    }

    fn refusal(&self, what: &str) -> io::Error {
        io::Error::other(format!("its array `{}` {what}", excerpt(self.name.as_bytes())))
    }

    /// Fails for a type that is not read.
    pub fn format(&self) -> io::Result<Format> {
        macro_rules! first_of {
            ($($element:ty),*) => { None$(.or_else(|| self.format_as::<$element>()))* };
        }
        let format = first_of!(bool, i8, i16, i32, i64, u8, u16, u32, u64, npyz::half::f16, f32, f64, String);
        format.filter(|_| self.width > 0).ok_or_else(|| {
            self.refusal(match self.dtype {
                _ if self.dtype.uses_pickled_array() => {
                    "holds pickled objects, which are never read since they can run code; save numbers or strings"
                }
                DType::Record(_) => "is structured; save each of its fields as an array, with `np.savez`",
                _ => "holds neither integers, floats of up to 64 bits, booleans nor strings",
            })
        })
    }

    fn format_as<T: Deserialize<TypeReader: Send + Sync + 'static> + Display + Debug>(
        &self,
    ) -> Option<Format> {
        let (reader, is_item) = (T::reader(&self.dtype).ok()?, self.is_nested());
        Some(Box::new(move |bytes, text| {
            let value = reader.read_one(bytes).map_err(damaged)?;
            // In a list, a string gets quotes.
            if is_item { write!(text, "{value:?}") } else { write!(text, "{value}") }
        }))
    }
}

pub enum Bytes {
    File(FilePart),
    Held(Vec<u8>),
}

pub struct Array {
    pub header: ArrayHeader,
    pub format: Format,
    bytes: Bytes,
}

impl Array {
    pub fn new(header: ArrayHeader, bytes: Bytes) -> io::Result<Array> {
        let found = match &bytes {
            Bytes::File(part) => part.len(),
            Bytes::Held(bytes) => bytes.len() as u64,
        };
        match found.cmp(&(header.bytes() as u64)) {
            std::cmp::Ordering::Less => Err(header.refusal("is cut short")),
            std::cmp::Ordering::Equal => Ok(Array { format: header.format()?, header, bytes }),
            std::cmp::Ordering::Greater => Err(header.refusal(
                "has more bytes after it, as when `np.save` writes to one file again; join the arrays, or use `np.savez`",
            )),
        }
    }

    /// Appends the values of some rows, with the last axis changing fastest.
    pub fn read(&self, rows: Range<usize>, out: &mut Vec<u8>) -> io::Result<()> {
        let ArrayHeader { items, width, is_fortran, ref shape, .. } = self.header;
        let range = rows.start * items * width..rows.end * items * width;
        match &self.bytes {
            Bytes::File(part) => {
                let start = out.len();
                out.resize(start + range.len(), 0);
                part.after(range.start as u64).read_exact(&mut out[start..])?;
            }
            Bytes::Held(bytes) if is_fortran => {
                let stride = |axis: usize| self.header.rows * shape[..axis].iter().product::<usize>();
                let places = offsets((0..shape.len()).map(|axis| (shape[axis], stride(axis))));
                for row in rows {
                    places.iter().for_each(|place| out.extend(&bytes[(row + place) * width..][..width]));
                }
            }
            Bytes::Held(bytes) => out.extend(&bytes[range]),
        }
        Ok(())
    }
}
