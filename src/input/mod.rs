//! From bytes to boards: opening a file, finding its layout, splitting it and decoding its rows.

#[cfg(feature = "parquet")]
mod arrow;
mod boards;
mod chunks;
mod columns;
mod decode;
mod detect;
mod error;
mod layout;
mod marks;
mod memo;
mod numbers;
mod options;
mod records;
mod sides;
mod source;
mod spelling;
mod split;
mod table;
mod token;

pub use columns::Columns;
pub use error::{Fault, InputError};
pub use marks::{Marks, ParseMarksError};
pub use options::{GameOptions, ReadOptions};
pub use source::Source;

pub(crate) use chunks::{Chunk, Chunker, Head};
pub(crate) use columns::Header;
pub(crate) use decode::{Decoded, Decoder, Found, Skipped};
pub(crate) use detect::{Name, Outset, Reading};
pub(crate) use layout::{Layout, shell_word};
pub(crate) use memo::Memo;
pub(crate) use numbers::whole_numbers;
pub(crate) use records::{Place, Records};
pub(crate) use sides::SideColumn;
pub(crate) use source::{Opened, Stream};
pub(crate) use split::{Keys, Splitter, Syntax};
pub(crate) use table::{Needs, Piece, Pieces, Request, Table};
pub(crate) use token::Token;
#[cfg(feature = "python")]
pub(crate) use {arrow::LentFrame, detect::sample_rows};

/// What a build that lacks Parquet says of it.
#[cfg(not(feature = "parquet"))]
pub(crate) const NO_PARQUET: &str = "this build of inarow has no Parquet. To get it, install with `cargo install --path . --features parquet`, \
     or use the command of the Python package (`pip install .`)";

/// The most bytes in one record.
pub const MAX_RECORD_BYTES: usize = 16 << 20;
/// The most columns in a file.
pub const MAX_COLUMNS: usize = 16_384;
/// The deepest nesting of a JSON record.
pub const MAX_NESTING: usize = 128;
