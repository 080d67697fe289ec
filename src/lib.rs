//! Exact, parallel analysis of tic-tac-toe and other k-in-a-row positions.
//!
//! # One position
//!
//! A [`Board`] is only marks. [`Game::check`] tells whether real play reaches it, and gives a
//! [`Position`] that a [`Solver`] can answer.
//!
//! ```
//! use inarow::{Detail, First, Game, Outcome, Player, Solver};
//!
//! let game = Game::default();
//! let board = game.parse("xo./.../...")?;
//! let position = game.check(board, First::X)?.position().expect("the game is not over");
//!
//! let solution = Solver::new(game).solve(position, Detail::FULL);
//! assert_eq!(solution.outcome, Outcome::X);
//! assert_eq!(solution.win_in(Player::X), Some(3));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Solver::verdict`] does both steps, and its [`Verdict`] works with serde.
//!
//! # Many rows
//!
//! A [`Batch`] finds the boards in CSV or JSON from any reader, and writes the rows to any writer.
//!
//! ```
//! use inarow::{Batch, Column};
//!
//! let mut batch = Batch::default();
//! batch.write.columns = Some(vec![Column::Outcome, Column::BestMoves]);
//!
//! let mut output = Vec::new();
//! let summary = batch.analyze(&br#"{"cells": [1, -1, 0, 0, 0, 0, 0, 0, 0]}"#[..], &mut output)?;
//! assert!(output.ends_with(b"\"outcome\":\"x\",\"best_moves\":[3,4,6]}\n"));
//! assert_eq!(summary.inputs[0].reading, "--board cells --marks 1,-1,0");
//! # Ok::<(), inarow::Error>(())
//! ```
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `cli`, the default | The command. With `default-features = false`, its dependencies are not built |
//! | `parquet` | Parquet, in and out |

#![warn(missing_docs)]
// Some private items serve only the command. The default build finds those that serve nothing.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

pub mod audit;
pub mod batch;
mod buffer;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod detect;
pub mod game;
pub mod input;
pub mod judge;
mod memory;
mod options;
pub mod output;
mod pages;
#[cfg(feature = "python")]
mod python;
pub mod report;
pub mod solve;
pub mod stats;
mod sync;
mod text;
mod verdict;

pub use batch::{Batch, Error};
pub use game::{Board, Cells, First, Game, GameError, Illegal, Outcome, ParseBoardError, Player};
pub use game::{Position, Size, State, Symmetries, Turn};
pub use output::Column;
pub use solve::{Detail, Solution, Solver};
pub use stats::Summary;
pub use verdict::{Reason, Status, Unreadable, Verdict};
