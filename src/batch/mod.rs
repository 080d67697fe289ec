//! Runs a batch: chunks of rows go to rayon workers, and their results come back in order.
//!
//! `plan` settles all that the workers share, `schedule` hands out the chunks, and a worker takes each
//! through the `stages`. `games` follows whole games, and `listing` makes the boards of `enumerate`.

mod api;
#[cfg(feature = "parquet")]
mod arrays;
mod error;
mod games;
mod listing;
mod monitor;
mod options;
mod plan;
mod prepared;
mod schedule;
mod stages;

pub use crate::memory::OutOfMemory;
pub use error::Error;
pub use listing::{Listing, ListingError, ParseStonesError, StoneRange};
pub use monitor::Monitor;
pub use options::{Batch, Run};
pub use prepared::PreparedBatch;

pub(crate) use listing::OpenListing;
#[cfg(feature = "python")]
pub(crate) use {plan::precedent::Precedent, stages::move_scores::MoveScorer, stages::solve_many::Solving};
