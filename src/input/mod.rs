//! From bytes to boards: opening a file, finding its layout, splitting it and decoding its rows.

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
mod token;

pub use columns::Columns;
pub use error::{Fault, InputError};
pub use marks::{Marks, ParseMarksError};
pub use options::{GameOptions, ReadOptions};
pub use source::Source;

pub(crate) use chunks::{Chunk, Chunker, Head};
pub(crate) use columns::Header;
pub(crate) use decode::{Decoded, Decoder, Found, Skipped};
pub(crate) use detect::{Name, Reading};
pub(crate) use layout::{Layout, shell_word};
pub(crate) use memo::Memo;
pub(crate) use numbers::whole_numbers;
pub(crate) use records::{Place, Records};
pub(crate) use sides::SideColumn;
pub(crate) use source::Stream;
pub(crate) use split::{Keys, Splitter, Syntax};
pub(crate) use token::Token;

/// The most bytes in one record.
pub const MAX_RECORD_BYTES: usize = 16 << 20;
/// The most columns in a file.
pub const MAX_COLUMNS: usize = 16_384;
/// The deepest nesting of a JSON record.
pub const MAX_NESTING: usize = 128;
