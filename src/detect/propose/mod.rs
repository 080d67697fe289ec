//! Proposes the layouts that fit the rows of a table.

mod choice;
mod coded;
mod finder;
mod forms;
mod histories;
mod order;
mod places;
mod symbols;
mod turn_plane;

pub use choice::{find, gravity_grids};
pub use finder::{MAX_TEXT_BYTES, grids, has_other_view};
pub use histories::check_first_moves;
pub use order::arrangements;
pub use symbols::other_empty;
pub use turn_plane::with_turn_plane;
