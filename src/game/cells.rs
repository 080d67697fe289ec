use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A set of cells, which are numbered row by row from 0 at the top left. Bit `n` is cell `n`.
///
/// ```
/// use inarow::Cells;
///
/// let corners: Cells = [0, 2, 6, 8].into_iter().collect();
/// assert_eq!((corners - Cells::only(2)).to_string(), "0 6 8");
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cells(pub u64);

impl Cells {
    /// The empty set.
    pub const NONE: Cells = Cells(0);

    /// The set of one cell, which must be below 64.
    #[inline]
    pub fn only(cell: usize) -> Cells {
        Cells(1 << cell)
    }

    /// Whether `cell` is in the set.
    #[inline]
    pub fn contains(self, cell: usize) -> bool {
        cell < 64 && self.0 >> cell & 1 == 1
    }

    /// Whether every cell of `other` is in the set.
    #[inline]
    pub fn covers(self, other: Cells) -> bool {
        (other - self).is_empty()
    }

    /// The number of cells.
    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there are no cells.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The lowest cell.
    #[inline]
    pub fn first(self) -> Option<usize> {
        (!self.is_empty()).then(|| self.0.trailing_zeros() as usize)
    }

    /// One of the cells at random, the same on machines of any word size.
    pub(crate) fn pick(self, rng: &mut fastrand::Rng) -> Option<usize> {
        self.iter().nth(rng.u32(..self.len().max(1) as u32) as usize)
    }

    /// The cells, ascending.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = usize> + Clone {
        std::iter::from_fn(move || {
            let cell = self.first()?;
            self.0 &= self.0 - 1;
            Some(cell)
        })
    }
}

impl BitOr for Cells {
    type Output = Cells;

    #[inline]
    fn bitor(self, other: Cells) -> Cells {
        Cells(self.0 | other.0)
    }
}

impl BitOrAssign for Cells {
    #[inline]
    fn bitor_assign(&mut self, other: Cells) {
        self.0 |= other.0;
    }
}

impl BitAnd for Cells {
    type Output = Cells;

    #[inline]
    fn bitand(self, other: Cells) -> Cells {
        Cells(self.0 & other.0)
    }
}

impl Sub for Cells {
    type Output = Cells;

    #[inline]
    fn sub(self, other: Cells) -> Cells {
        Cells(self.0 & !other.0)
    }
}

impl FromIterator<usize> for Cells {
    #[inline]
    fn from_iter<I: IntoIterator<Item = usize>>(cells: I) -> Cells {
        cells.into_iter().map(Cells::only).fold(Cells::NONE, BitOr::bitor)
    }
}

impl fmt::Display for Cells {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.iter().enumerate().try_for_each(|(i, cell)| write!(f, "{}{cell}", if i == 0 { "" } else { " " }))
    }
}

impl fmt::Debug for Cells {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

impl Serialize for Cells {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.iter().collect::<Vec<_>>().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Cells {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Cells, D::Error> {
        let cells = Vec::<usize>::deserialize(deserializer)?;
        match cells.iter().find(|&&cell| cell >= 64) {
            Some(cell) => Err(D::Error::custom(format_args!("no board has a cell {cell}"))),
            None => Ok(cells.into_iter().collect()),
        }
    }
}
