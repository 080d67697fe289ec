//! Moves: how files write them, how they are read, and how a game is replayed from them.
//!
//! The `lexer` takes a field apart into `tokens`. A file's [`Notation`] says what the bare numbers among those
//! stand for, and `infer` finds it on a sample. With it, the [`MoveParser`] makes each [`Move`].

mod infer;
mod letters;
mod lexer;
mod notation;
mod parser;
mod played;
mod replay;
#[cfg(test)]
mod tests;
mod tokens;
mod weights;

pub(crate) use notation::{Notation, Numbers};
pub(crate) use parser::MoveParser;
pub(crate) use played::{Move, MoveKind};
pub(crate) use replay::Replay;
pub(crate) use weights::{Weights, are_weights, weights};
