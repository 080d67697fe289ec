//! The rules of k-in-a-row, stated once for every size: boards, lines, legality and symmetry.

mod base3;
mod board;
mod cells;
mod drop_order;
mod enumeration;
mod gravity;
mod legality;
mod player;
mod position;
mod rules;
mod size;
mod symmetry;

pub use board::{Board, ParseBoardError};
pub use cells::Cells;
pub use enumeration::{Enumeration, Selection, SelectionError, Total};
pub use legality::{First, Illegal, Turn};
pub use player::{Outcome, Player};
pub use position::{Position, State};
pub use rules::{Game, GameError};
pub use size::Size;
pub use symmetry::Symmetries;

pub(crate) use enumeration::SampleControl;
