//! Sources whose columns are already apart and have types. Their boards are read without text.

mod boards;
mod columns;
mod table;

pub(super) use boards::TypedBoards;
pub(super) use columns::{Coding, Items, TypedColumns, offsets};
pub(crate) use table::{Needs, Request, Table, TableSlice, TableSlices};
