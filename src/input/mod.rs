//! From bytes to boards: opening a file, splitting it into records and decoding their boards.

mod boards;
mod error;
mod notation;
mod options;
mod preset;
mod question;
mod source;
#[cfg(feature = "cli")]
mod typed_game;

pub use error::{InputError, LineError};
pub use notation::{BoardCode, CellOrder, Marks, ParseMarksError, PlaneAxis};
pub use options::{GameOptions, ReadOptions};
pub use preset::Preset;
pub use question::{FlagValue, Flags, Offer, Question};
pub use source::{Columns, Extract, ParseExtractError, RowPath, Source};

pub(crate) use boards::{BoardList, BoardPart};
pub(crate) use notation::*;
pub(crate) use options::SideRole;
pub(crate) use source::*;
#[cfg(feature = "cli")]
pub(crate) use typed_game::TypedGame;

/// What a build that lacks Parquet says of it.
#[cfg(not(feature = "parquet"))]
pub(crate) const NO_PARQUET: &str = "this build of inarow has no Parquet. To get it, install with `cargo install --path . --features parquet`, \
     or use the command of the Python package (`pip install .`)";

/// The most bytes in one record.
pub(crate) const MAX_RECORD_BYTES: usize = 16 << 20;
/// The most bytes in one JSON value that has rows inside it.
pub(crate) const MAX_DOCUMENT_BYTES: usize = 64 << 20;
/// The most bytes that those rows may come to, and the most in a NumPy array.
pub(crate) const MAX_ROWS_BYTES: usize = 1 << 30;
/// The most columns in a file.
pub(crate) const MAX_COLUMNS: usize = 16_384;
/// The deepest nesting of a JSON record.
pub(crate) const MAX_NESTING: usize = 128;
/// The most moves of one list that become a row each. Only moves that can't be played make a game so long.
pub(crate) const MAX_GAME_MOVES: usize = 256;
