//! `--split`: which part of a training set a board belongs to.

use std::fmt;
use std::str::FromStr;

use enum_map::Enum;
use foldhash::HashMap;
use strum::IntoStaticStr;

use crate::game::{Board, Player, Symmetries};

/// The shares of the rows that are marked `train`, `valid` and `test`, written `80,10,10`. Two
/// shares are those of `train` and `test`.
///
/// ```
/// use inarow::output::Split;
///
/// assert_eq!("80,20".parse::<Split>()?, "4,0,1".parse()?);
/// # Ok::<(), inarow::output::ParseSplitError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Split {
    /// Where `train` and `valid` end, among the [`HASHES`].
    ends: [u64; 2],
}

/// A text that is not two or three shares.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("give two or three shares that are not all 0, such as 80,20 or 80,10,10")]
pub struct ParseSplitError;

/// The part of each symmetry class, by its canonical board.
pub(crate) type ClassParts = HashMap<Board, SplitPart>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Enum, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum SplitPart {
    Train,
    Valid,
    Test,
}

/// How many values a board's hash can have.
const HASHES: u64 = 1 << 32;

impl FromStr for Split {
    type Err = ParseSplitError;

    fn from_str(text: &str) -> Result<Split, ParseSplitError> {
        let share = |text: &str| text.trim().parse::<f64>().ok().filter(|&share| share >= 0.0);
        let [train, valid, test] = match text.split(',').map(share).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[train, test]) => [train, 0.0, test],
            Some(&[train, valid, test]) => [train, valid, test],
            _ => return Err(ParseSplitError),
        };
        let whole = Some(train + valid + test).filter(|whole| whole.is_normal()).ok_or(ParseSplitError)?;
        Ok(Split { ends: [train, train + valid].map(|end| (end / whole * HASHES as f64).round() as u64) })
    }
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [train, valid] = self.ends;
        write!(f, "{train},{},{}", valid - train, HASHES - valid)
    }
}

impl Split {
    /// Depends only on the seed and the board's class, so that files which are split apart agree.
    /// A board with x and o exchanged counts as the same: to the side to move, it may well be.
    pub(super) fn part(self, board: Board, symmetries: &Symmetries, seed: u64) -> SplitPart {
        let least = symmetries.canonical(board).min(symmetries.canonical(board.swapped()));
        self.part_of(&Player::BOTH.map(|side| least.marks(side).0), seed)
    }

    /// The part of whatever `key` stands for.
    pub(crate) fn part_of(self, key: &[u64], seed: u64) -> SplitPart {
        let hash = key.iter().fold(mix(seed), |hash, word| mix(hash ^ word));
        SplitPart::from_usize(self.ends.iter().filter(|&&end| hash % HASHES >= end).count())
    }
}

/// A step of SplitMix64. Users' splits depend on it, so it must never change, as a library's hash may.
fn mix(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}
