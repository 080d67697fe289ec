//! Listing, counting and sampling the boards of a game.

mod sample;
mod selection;
mod stacks;
mod stream;
mod subsets;
mod total;

pub(crate) use sample::SampleControl;
pub use selection::{Selection, SelectionError};
pub use stream::Enumeration;
pub use total::Total;
