//! Runs a batch: chunks of rows go to rayon workers, and their results come back in order.
//!
//! `start` and `planner` settle all that the workers share. `run` then has `feed` hand out chunks, and
//! a `worker` takes each through `boards`, `games`, `evaluator`, `counter`, `filter` and a writer.

mod against;
mod api;
#[cfg(feature = "parquet")]
mod arrays;
mod auditor;
mod board_reader;
mod counter;
mod demand;
mod error;
mod evaluator;
mod example_row;
mod feed;
mod filter;
mod game_boundaries;
mod game_counter;
mod game_record;
mod games;
mod grader;
mod group_keys;
mod handover;
mod later_sources;
mod listing;
mod made_boards;
mod monitor;
mod move_scores;
mod open_source;
mod options;
mod ordered;
mod plan;
mod planner;
mod played_moves;
mod precedent;
mod prepared;
mod progress;
mod run;
mod shown_rows;
mod solve_many;
mod start;
mod starters;
#[cfg(feature = "parquet")]
mod stored_rules;
mod take_back;
mod task;
mod tickets;
mod worker;

pub use crate::memory::OutOfMemory;
pub use error::Error;
pub use listing::{Listing, ListingError, ParseStonesError, StoneRange};
pub use monitor::Monitor;
pub use options::{Batch, Run};
pub use prepared::PreparedBatch;

pub(crate) use listing::OpenListing;
#[cfg(feature = "python")]
pub(crate) use precedent::Precedent;
