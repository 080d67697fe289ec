mod audits;
mod doubts;
mod episodes;
mod evidence;
mod games;
mod later;
mod moves;
mod names;
mod nested;
mod offers;
mod phases;
mod propose;
mod reading;
mod review;
mod sample;
mod sides;
mod table;
mod user_options;

pub(crate) use audits::AuditReaders;
pub(crate) use games::GameColumns;
pub(crate) use reading::Reading;
pub(crate) use review::Review;
pub(crate) use sample::Sample;
#[cfg(feature = "python")]
pub(crate) use sample::sample_rows;
pub(crate) use sides::{SideColumn, SuspectColumn};
pub(crate) use table::Start;
pub(crate) use user_options::UserOptions;
