//! What can go wrong with saved summaries.

use super::Summary;

/// Why summaries can't be read or merged.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MergeError {
    /// It isn't the JSON of a summary.
    #[error("not a summary from `inarow stats --format json`")]
    NotASummary(#[from] serde_json::Error),
    /// It is from a later release.
    #[error("the summary has format {0}, but this release of inarow reads up to {max}", max = Summary::FORMAT)]
    NewerFormat(u32),
    /// Its counts contradict each other.
    #[error("the summary's counts don't add up")]
    Inconsistent,
    /// The shards were judged in different ways.
    #[error("{flag} is {here} here, but {before} in the shards before. Count them all with the same {flag}")]
    RulesDiffer {
        /// The flag that sets the rule, whether or not it was given.
        flag: &'static str,
        /// Its setting in the summary that is added to.
        before: String,
        /// Its setting in the one that is added.
        here: String,
    },
    /// The shards were compared with different files of this one name.
    #[error("--against {0} held other positions here than for the shards before")]
    AgainstChanged(String),
}
