//! Runs a batch: chunks of rows go to rayon workers, and their results come back in order.
//!
//! `start` and `planner` settle all that the workers share. `run` then has `feed` hand out chunks, and
//! a `worker` takes each through `boards`, `games`, `evaluator`, `counter`, `filter` and a writer.

mod against;
mod api;
#[cfg(feature = "parquet")]
mod arrays;
mod auditor;
mod before;
mod boards;
mod boundaries;
mod counter;
mod error;
mod evaluator;
mod example_row;
mod feed;
mod filter;
mod game_counter;
mod game_record;
mod games;
mod group_keys;
mod listing;
mod mistakes;
mod monitor;
mod move_scores;
mod options;
mod ordered;
mod plan;
mod planner;
mod progress;
mod replay;
mod run;
mod solving;
mod start;
mod starters;
#[cfg(feature = "parquet")]
mod stored_rules;
mod tickets;
mod worker;

pub use crate::memory::OutOfMemory;
pub use error::Error;
pub use listing::{Listing, ListingError, ParseStonesError, Stones};
pub use monitor::Monitor;
pub use options::{Batch, Run};

pub(crate) use listing::OpenListing;
