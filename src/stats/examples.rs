//! The first rows that show each kind of finding.

use std::collections::BTreeMap;

use enum_map::{Enum, EnumMap};
use serde::{Deserialize, Serialize};

use crate::audit::{Grade, LabelCheck};
use crate::game::{Board, Cells, Illegal, Size};
use crate::input::Place;
use crate::verdict::{Status, Verdict};

/// The most examples that are kept of a finding.
pub(super) const MAX_EXAMPLES: usize = 10;

/// Something about a row that is worth a look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Enum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    /// It holds no board.
    Unreadable,
    /// Its search ran out of budget.
    Unknown,
    /// Its label is wrong.
    WrongLabel,
    /// Its label can't be understood.
    UnreadableLabel,
    /// Its position carries labels that contradict each other.
    ConflictingLabels,
    /// Its move is [`Grade::Slow`].
    Slow,
    /// Its move is a [`Grade::Blunder`].
    Blunder,
    /// Its move is [`Grade::Occupied`].
    Occupied,
    /// Its move is [`Grade::OffBoard`].
    OffBoard,
    /// Its move is [`Grade::GameOver`].
    GameOver,
    /// Its move is [`Grade::Unreadable`].
    UnreadableMove,
    /// Its position is also in the other file, at least up to symmetry.
    Overlap,
    /// No game reaches its board.
    #[serde(untagged)]
    Illegal(Illegal),
}

impl Finding {
    /// What is wrong with such a label.
    #[inline]
    pub fn of_label(check: LabelCheck) -> Option<Finding> {
        [None, Some(Finding::WrongLabel), Some(Finding::UnreadableLabel)][check as usize]
    }

    /// What is wrong with such a move.
    #[inline]
    pub fn of_grade(grade: Grade) -> Option<Finding> {
        match grade {
            Grade::Best => None,
            Grade::Slow => Some(Finding::Slow),
            Grade::Blunder => Some(Finding::Blunder),
            Grade::Occupied => Some(Finding::Occupied),
            Grade::OffBoard => Some(Finding::OffBoard),
            Grade::GameOver => Some(Finding::GameOver),
            Grade::Unreadable => Some(Finding::UnreadableMove),
        }
    }
}

/// A row that shows a finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Example {
    /// Its place in [`Summary::inputs`](super::Summary::inputs).
    pub input: usize,
    /// The line on which it starts, from 1.
    pub line: u64,
    /// Orders the rows that share a line while workers' examples are combined, and is 0 afterwards.
    #[serde(skip)]
    pub(crate) offset: u64,
    /// Its board in its own spelling, if it has one.
    pub board: Option<String>,
    /// What was made of the board.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// The column that the finding is about.
    pub column: Option<String>,
    /// The start of what that column holds, with control characters spelled out.
    pub value: Option<String>,
    /// The cells of the graded move.
    pub played: Cells,
    /// For a finding about a move: the first few best moves in the file's numbering, parted by spaces.
    pub better: Option<String>,
}

impl Example {
    /// An example that is about the board alone.
    pub(super) fn of_board(
        board: Board,
        size: Size,
        verdict: Verdict,
        Place { input, line, offset }: Place,
    ) -> Example {
        let board = (verdict.status != Status::Unreadable).then(|| board.spell(size));
        Example {
            input,
            line,
            offset,
            board,
            verdict,
            column: None,
            value: None,
            played: Cells::NONE,
            better: None,
        }
    }
}

/// Collects examples that differ in a key, so that ten of them aren't one board ten times.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Examples(EnumMap<Finding, Vec<(u64, Example)>>);

impl Examples {
    #[inline]
    pub fn wants(&self, finding: Finding) -> bool {
        self.0[finding].len() < MAX_EXAMPLES
    }

    /// Rows must be offered in order.
    #[inline]
    pub fn offer(&mut self, finding: Finding, key: impl std::hash::Hash, example: impl FnOnce() -> Example) {
        if self.wants(finding) {
            let key = std::hash::BuildHasher::hash_one(&foldhash::quality::FixedState::default(), key);
            if self.0[finding].iter().all(|(known, _)| *known != key) {
                self.0[finding].push((key, example()));
            }
        }
    }

    /// Each worker's first examples include those of the whole batch, so the result is the same
    /// however the rows were shared out.
    pub fn add(&mut self, other: Examples) {
        for (finding, theirs) in other.0 {
            let mut all = std::mem::take(&mut self.0[finding]);
            all.extend(theirs);
            all.sort_by_key(|(_, example)| (example.input, example.line, example.offset));
            for (key, example) in all {
                if self.wants(finding) && self.0[finding].iter().all(|(known, _)| *known != key) {
                    self.0[finding].push((key, example));
                }
            }
        }
    }

    /// Puts so many lines before every example.
    #[cfg(feature = "python")]
    pub fn move_down(&mut self, lines: u64) {
        self.0.values_mut().flatten().for_each(|(_, example)| example.line += lines);
        // These are told apart by their lines.
        self.0[Finding::Unreadable].iter_mut().for_each(|(key, example)| *key = example.line);
    }

    pub fn into_map(self) -> BTreeMap<Finding, Vec<Example>> {
        let found = self.0.into_iter().filter(|(_, examples)| !examples.is_empty());
        found
            .map(|(finding, examples)| {
                (finding, examples.into_iter().map(|(_, example)| Example { offset: 0, ..example }).collect())
            })
            .collect()
    }
}
