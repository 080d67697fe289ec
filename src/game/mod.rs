//! The rules of k-in-a-row, stated once for every size: boards, lines, legality and symmetry.

mod base3;
mod board;
mod cells;
mod drop_order;
mod enumeration;
mod gravity;
mod illegal;
mod legality;
mod player;
mod position;
mod rules;
mod size;
mod symmetry;
mod turn;

pub use board::{Board, ParseBoardError};
pub use cells::Cells;
pub use enumeration::{Enumeration, Selection, SelectionError, Total};
pub use illegal::Illegal;
pub use player::{Outcome, Player};
pub use position::{Position, State};
pub use rules::Game;
pub(crate) use rules::run_starts;
pub use size::{GameError, Size};
pub use symmetry::Symmetries;
pub use turn::{First, Turn};

pub(crate) use enumeration::SampleControl;
