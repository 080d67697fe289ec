//! How files write the cells of a board: their marks, their order, and how one field lists several.

mod cell_order;
mod coded;
mod marks;
mod spelling;

pub use cell_order::CellOrder;
pub use coded::{BoardCode, PlaneAxis};
pub use marks::{Marks, ParseMarksError};

pub(crate) use coded::{Planes, TurnPlane, digits_in};
pub(crate) use marks::Symbol;
pub(crate) use spelling::{Spelling, flags_in, inner_lists, is_punctuation, is_ruler};
