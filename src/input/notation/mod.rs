//! From records to boards and moves: the ways in which files write them, and the readers of each.

mod boards;
mod checker;
mod decode;
mod layout;
pub(crate) mod lexicon;
mod memo;
mod moves;
mod row_kind;
mod token;

pub use boards::{BoardCode, CellOrder, Marks, ParseMarksError, PlaneAxis};

pub(crate) use boards::{
    Planes, Spelling, Symbol, TurnPlane, digits_in, flags_in, inner_lists, is_punctuation, is_ruler,
};
pub(crate) use checker::{Checked, Checker};
pub(crate) use decode::{Decoded, Decoder};
pub(crate) use layout::{Form, Layout};
pub(crate) use memo::Memo;
pub(crate) use moves::{
    Move, MoveKind, MoveParser, Notation, Numbers, Replay, Weights, are_weights, weights,
};
pub(crate) use row_kind::{RowKind, SkippedLine};
pub(crate) use token::Token;
