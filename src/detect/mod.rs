//! Works out how a file is to be read, in phases that run once and in order:
//!
//! 1. [`table`] finds the dialect, and has [`propose`] find the layouts that fit the body rows. Those tell
//!    whether the line above them is a header.
//! 2. [`doubts`] holds the usual reading against its rivals, and asks where the rows call it into question.
//! 3. After the last row, [`review`] does so again on rows from the whole input.
//!
//! What the user said holds, then what the file declares, and then what is usual. No reading is ever taken
//! because it makes the data look better.

mod audits;
mod doubts;
mod episodes;
mod evidence;
mod games;
mod later;
mod moves;
mod names;
mod nested;
mod numbering;
mod offers;
mod phases;
mod presets;
mod propose;
mod reading;
mod review;
mod sample;
mod sides;
mod table;
mod user_options;

pub(crate) use audits::AuditReaders;
pub(crate) use games::GameColumns;
pub(crate) use names::Name;
pub(crate) use numbering::{Numbering, PlySteps};
pub(crate) use reading::Reading;
pub(crate) use review::Review;
pub(crate) use sample::Sample;
#[cfg(feature = "python")]
pub(crate) use sample::sample_rows;
pub(crate) use sides::{SideColumn, SuspectColumn};
pub(crate) use table::Start;
pub(crate) use user_options::UserOptions;
