//! The first rows that show each kind of finding.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};

use enum_map::{Enum, EnumMap};
use serde::{Deserialize, Serialize};

use crate::audit::{Grade, LabelCheck};
use crate::game::{Board, Cells, Illegal, Size};
use crate::input::RowLocation;
use crate::verdict::{Status, Verdict};

/// Something about a row that is worth a look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Enum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Finding {
    /// It holds no board.
    Unreadable,
    /// It doesn't follow from the earlier rows of its game. [`Example::expected`] says what would.
    BrokenGame,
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

    pub(crate) fn is_about_move(self) -> bool {
        (0..Grade::LENGTH).any(|grade| Finding::of_grade(Grade::from_usize(grade)) == Some(self))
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
    /// For a broken game: what was expected in this row and what was found, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
}

impl Example {
    /// An example that is about the board alone.
    pub(crate) fn of_board(
        board: Board,
        size: Size,
        verdict: Verdict,
        RowLocation { input, line, offset }: RowLocation,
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
            expected: None,
        }
    }
}

/// The examples of each finding, as a summary holds them.
pub(super) type Examples = BTreeMap<Finding, Vec<Example>>;

/// Adds an example, unless one shows the same thing. Returns whether it did.
fn push_if_new(known: &mut Vec<Example>, finding: Finding, new: Example) -> bool {
    let is_alike = |known: &Example| match finding {
        Finding::Unreadable | Finding::BrokenGame => false,
        Finding::UnreadableLabel | Finding::UnreadableMove => known.value == new.value,
        _ => known.board == new.board,
    };
    let is_new = !known.iter().any(is_alike);
    if is_new {
        known.push(new);
    }
    is_new
}

/// Keeps the first examples of both. Each part of the input has kept its own first examples, so the
/// result is the same however the input was cut into parts.
pub(super) fn add_examples(own: &mut Examples, other: Examples, max: usize) {
    for (finding, mut all) in other {
        let kept = own.entry(finding).or_default();
        all.splice(..0, std::mem::take(kept));
        all.sort_by_key(|example| (example.input, example.line, example.offset));
        all.into_iter().for_each(|example| _ = push_if_new(kept, finding, example));
    }
    own.values_mut().for_each(|kept| kept.truncate(max));
}

/// Collects one worker's first examples of each finding.
pub(crate) struct ExampleCollector {
    max: usize,
    examples: EnumMap<Finding, Vec<Example>>,
    /// A hash of each example's key, so that a repeat is dropped before its text is built.
    keys: EnumMap<Finding, Vec<u64>>,
}

impl ExampleCollector {
    pub fn new(max: usize) -> ExampleCollector {
        ExampleCollector { max, examples: EnumMap::default(), keys: EnumMap::default() }
    }

    #[inline]
    pub fn wants(&self, finding: Finding) -> bool {
        self.examples[finding].len() < self.max
    }

    /// Rows must be offered in order. Those with the same `key` must show the same thing.
    #[inline]
    pub fn offer(&mut self, finding: Finding, key: impl Hash, example: impl FnOnce() -> Example) {
        if self.wants(finding) {
            let key = foldhash::quality::FixedState::default().hash_one(key);
            if !self.keys[finding].contains(&key)
                && push_if_new(&mut self.examples[finding], finding, example())
            {
                self.keys[finding].push(key);
            }
        }
    }

    pub(super) fn finish(self) -> Examples {
        self.examples.into_iter().filter(|(_, examples)| !examples.is_empty()).collect()
    }
}
