//! Typed values as they lie in memory, whether Arrow or NumPy laid them out.

use std::borrow::Cow;
use std::fmt;

use crate::input::Token;

/// The columns of some rows.
pub trait TypedColumns: Send + Sync {
    /// `None` unless each row has equally many values of a fixed width, and none is null.
    fn items(&self, column: usize) -> Option<Items<'_>>;

    /// What one field would hold as text.
    fn text(&self, row: usize, column: usize) -> Option<Vec<u8>>;
}

impl fmt::Debug for dyn TypedColumns {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("TypedColumns")
    }
}

/// The values of a column, in the machine's byte order.
pub struct Items<'a> {
    pub bytes: Cow<'a, [u8]>,
    pub coding: Coding,
    /// The bytes of a value: 1, 2, 4 or 8.
    pub width: usize,
    /// The number of values from one row's first to the next row's.
    pub stride: usize,
    /// How many values a row has, if they stand in a list or in nested lists.
    pub list: Option<usize>,
}

/// What the bits of a value mean.
#[derive(Clone, Debug)]
pub enum Coding {
    Signed,
    Unsigned,
    Float,
    /// An index into these, as in a dictionary.
    Words(Vec<Token>),
}

impl Coding {
    pub fn boolean() -> Coding {
        Coding::Words(vec!["false".into(), "true".into()])
    }
}

impl Items<'_> {
    /// The bits of the values that would be written as `token`.
    pub(super) fn codes(&self, token: &Token) -> Vec<u64> {
        let number = token.whole_number().and_then(|number| i8::try_from(number).ok());
        let float = |value: f32| match self.width {
            2 => npyz::half::f16::from_f32(value).to_bits().into(),
            4 => value.to_bits().into(),
            _ => f64::from(value).to_bits(),
        };
        match (&self.coding, number) {
            (Coding::Words(words), _) => {
                (0..).zip(words).filter(|(_, word)| *word == token).map(|(key, _)| key).collect()
            }
            // Exchanging the sides by `-board` turns every 0 into -0.
            (Coding::Float, Some(0)) => vec![float(0.0), float(-0.0)],
            (Coding::Float, Some(number)) => vec![float(number.into())],
            (Coding::Signed, Some(number)) | (Coding::Unsigned, Some(number @ 0..)) => vec![number as u64],
            _ => Vec::new(),
        }
    }
}

/// Where each value of an array lies, with the last axis changing fastest. An axis is a length and a stride.
pub fn offsets(axes: impl Iterator<Item = (usize, usize)>) -> Vec<usize> {
    axes.fold(vec![0], |starts, (len, stride)| {
        starts.iter().flat_map(|start| (0..len).map(move |index| start + index * stride)).collect()
    })
}
