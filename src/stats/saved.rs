//! A summary as JSON: what is written beyond its fields, and reading it back.

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::{Counts, MergeError, PlayCounts, Rate, Summary};

/// No run counts this far, and any JSON reader holds such a number exactly.
const MAX_COUNT: u64 = 1 << 53;

/// `play` as it is written. The rate is not read back, since it follows from the counts.
#[derive(Serialize)]
struct RatedPlay {
    #[serde(flatten)]
    counts: PlayCounts,
    error_rate: Option<f64>,
    error_rate_low: Option<f64>,
    error_rate_high: Option<f64>,
}

impl Serialize for Counts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Counts { rows, status, reasons, outcome, labels, grades, play } = self;
        let rate = Rate::of_errors(self);
        let play = play.map(|counts| RatedPlay {
            counts,
            error_rate: rate.map(Rate::share),
            error_rate_low: rate.map(|rate| rate.interval()[0]),
            error_rate_high: rate.map(|rate| rate.interval()[1]),
        });
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("rows", rows)?;
        map.serialize_entry("status", status)?;
        map.serialize_entry("reasons", reasons)?;
        outcome.iter().try_for_each(|outcome| map.serialize_entry("outcome", outcome))?;
        labels.iter().try_for_each(|labels| map.serialize_entry("labels", labels))?;
        grades.iter().try_for_each(|grades| map.serialize_entry("grades", grades))?;
        play.iter().try_for_each(|play| map.serialize_entry("play", play))?;
        map.end()
    }
}

impl Summary {
    /// Reads a saved summary of this or any earlier release.
    pub fn from_json(json: &[u8]) -> Result<Summary, MergeError> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let json: Value = serde_json::from_slice(json)?;
        let Version { format } = Version::deserialize(&json)?;
        if format > Summary::FORMAT {
            return Err(MergeError::NewerFormat(format));
        }
        // An older format only lacks some figures.
        let summary = Summary { format: Summary::FORMAT, ..Summary::deserialize(&json)? };
        if is_in_range(&json) && summary.is_consistent() {
            Ok(summary)
        } else {
            Err(MergeError::Inconsistent)
        }
    }

    /// Whether all holds that merging and rendering rely on.
    fn is_consistent(&self) -> bool {
        let adds_up = |counts: &Counts| {
            counts.status.values().sum::<u64>() == counts.rows
                && counts
                    .play
                    .is_none_or(|play| counts.grades.is_some_and(|grades| play.fits(counts.rows, grades)))
        };
        let groups = self.groups.iter().flat_map(|groups| groups.values.values().chain([&groups.others]));
        let mut per_cell = self.moves.iter().flat_map(|moves| moves.played.iter().chain([&moves.best]));
        let is_alike = |counts: &Counts| {
            let figures = |counts: &Counts| {
                [
                    counts.outcome.is_some(),
                    counts.labels.is_some(),
                    counts.grades.is_some(),
                    counts.play.is_some(),
                ]
            };
            figures(counts) == figures(&self.counts)
        };
        groups
            .chain(self.by_marks.values())
            .chain([&self.counts])
            .all(|counts| adds_up(counts) && is_alike(counts))
            && per_cell.all(|cells| cells.len() == self.rules.game.move_count())
            && self
                .overlap
                .is_none_or(|rows| rows.exact <= rows.symmetric && rows.symmetric <= self.counts.legal())
            && self.examples.values().flatten().all(|example| example.input < self.inputs.len())
            && self
                .lost_games
                .iter()
                .all(|game| game.input < self.inputs.len() && game.boards(self.rules.game).is_some())
    }
}

fn is_in_range(json: &Value) -> bool {
    match json {
        Value::Array(items) => items.iter().all(is_in_range),
        Value::Object(members) => members.values().all(is_in_range),
        _ => json.as_u64().is_none_or(|number| number <= MAX_COUNT),
    }
}
