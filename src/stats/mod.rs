//! Statistics: one model, whose parts add up across threads, files and machines.

mod add;
mod board_bits;
mod board_map;
mod conflicts;
mod counts;
mod error;
mod examples;
mod group_name;
mod groups;
mod lost_games;
mod merge;
#[cfg(any(feature = "python", test))]
mod packed;
mod partial;
mod play;
mod positions;
mod quick_counts;
mod rate;
mod results;
mod rules;
mod saved;
mod shared_rules;
mod summary;
mod tally;

pub use counts::Counts;
pub use error::MergeError;
pub use examples::{Example, Finding};
pub use groups::Groups;
pub use lost_games::LostGame;
pub use play::PlayCounts;
pub use results::GameResults;
pub use rules::Rules;
pub use summary::{CellCounts, Distinct, Input, Matches, Skipped, Summary};

pub(crate) use board_map::PREFETCH_DISTANCE;
pub(crate) use counts::has_finding;
pub(crate) use group_name::{join_values, split_values};
pub(crate) use groups::{GroupTable, GroupsInGame};
pub(crate) use lost_games::{Interest, LostGames};
pub(crate) use partial::PartialSummary;
pub(crate) use positions::{PositionSet, Positions};
pub(crate) use quick_counts::{Bins, VerdictBins, bin};
pub(crate) use rate::Rate;
pub(crate) use results::Ending;
pub(crate) use tally::{Tally, TallyScope};
