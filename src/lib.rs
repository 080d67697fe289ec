//! Exact, parallel analysis of tic-tac-toe and other k-in-a-row positions.

#![warn(missing_docs)]

#[doc(hidden)]
pub mod cli;
pub mod game;
pub mod judge;
pub mod solve;
mod text;

pub use game::{Board, Cells, First, Game, GameError, Illegal, Outcome, ParseBoardError, Player};
pub use game::{Position, Size, State, Symmetries, Turn};
pub use solve::{Detail, Solution, Solver};
