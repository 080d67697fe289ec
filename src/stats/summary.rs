//! All that is counted in a batch.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Counts, Example, Finding, Groups, LostGame, Rules};
use crate::game::Outcome;

/// Everything counted in a batch. As JSON, it is what `stats --format json` writes.
///
/// A figure is `None` if it was not asked for, or if a merge could not keep it exact.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The version of this format, which is [`Summary::FORMAT`].
    pub format: u32,
    /// The rules under which the boards were judged.
    pub rules: Rules,
    /// What was read, and how.
    pub inputs: Vec<Input>,
    /// The counts over all rows.
    #[serde(flatten)]
    pub counts: Counts,
    /// The same for the readable rows, by the number of marks on the board.
    pub by_marks: BTreeMap<u8, Counts>,
    /// The rows whose side to move can force a win, by the number of its moves that takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub win_in: Option<BTreeMap<u8, u64>>,
    /// Where the best moves are, and the moves played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<CellCounts>,
    /// The different legal boards.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distinct: Option<Distinct>,
    /// The legal boards that the game has, where that is quick to count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game_boards: Option<u64>,
    /// The legal rows whose position is also on an earlier row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duplicates: Option<Matches>,
    /// The positions whose labels contradict each other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conflicting_labels: Option<u64>,
    /// The legal rows whose position is also in the file that [`Rules::against`] names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overlap: Option<Matches>,
    /// Stands for the positions of that file, so that a merge knows it under any name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against_fingerprint: Option<String>,
    /// The rows of that file which hold no board, and so could not be compared.
    pub unreadable_against: u64,
    /// The counts for each value of a column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<Groups>,
    /// The rows in play on which either side might be to move, and x was assumed.
    pub assumed_mover: u64,
    /// The illegal rows that would be legal had the other side started.
    pub legal_with_other_starter: u64,
    /// The lines that held no data.
    pub skipped: Skipped,
    /// The rows that were counted here but, as asked, not written.
    pub left_out: u64,
    /// How many examples of each finding, and lost games of each group, were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_examples: Option<u16>,
    /// The first rows with each kind of finding.
    pub examples: BTreeMap<Finding, Vec<Example>>,
    /// The most telling games that each group lost by a blunder, where rows make games.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lost_games: Vec<LostGame>,
}

/// One file or stream.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// Its path, or what else it was called.
    pub name: String,
    /// The flags that its layout amounts to.
    pub reading: String,
    /// Its rows.
    pub rows: u64,
}

/// A count for each cell of the board or, under gravity, for each column.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CellCounts {
    /// The rows in play on which the cell is among the best moves.
    pub best: Vec<u64>,
    /// The rows in play whose graded move is on the cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub played: Option<Vec<u64>>,
}

/// Numbers of different boards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Distinct {
    /// As they stand.
    pub boards: u64,
    /// Up to the symmetries of the game.
    pub classes: u64,
}

/// Numbers of rows whose position, which is a board and a side to move, is found elsewhere too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Matches {
    /// As it stands.
    pub exact: u64,
    /// Up to the symmetries of the game, the exact matches included.
    pub symmetric: u64,
}

/// Numbers of lines that are no rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skipped {
    /// Titles, comments and preambles.
    pub notes: u64,
    /// Lines with nothing on them, or only delimiters.
    pub empty: u64,
    /// Repeats of the header.
    pub headers: u64,
}

impl Skipped {
    pub(crate) fn add(&mut self, other: Skipped) {
        self.notes += other.notes;
        self.empty += other.empty;
        self.headers += other.headers;
    }
}

impl Summary {
    /// The version of the format that this release writes. It also reads all earlier ones.
    pub const FORMAT: u32 = 3;

    /// The most examples that are kept of a finding.
    pub(crate) fn examples_kept(&self) -> usize {
        self.max_examples.unwrap_or(10).into()
    }

    /// The most lost games that are kept of a group, and examples that are listed as text.
    pub(crate) fn examples_listed(&self) -> usize {
        self.max_examples.unwrap_or(3).into()
    }

    /// Whether a strict run fails: an outcome is unknown, or a row has one of the findings that
    /// [`Keep::Findings`](crate::output::Keep::Findings) keeps.
    pub fn fails_strict(&self) -> bool {
        self.counts.has_findings() || self.counts.outcome.is_some_and(|outcome| outcome[Outcome::Unknown] > 0)
    }
}
