//! Which boards `enumerate` lists, and why it may not be able to.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::game::{GameError, SelectionError};
use crate::options::{self, options};
use crate::text::{counted, grouped};

options! {
    /// Which boards of a game to list. The default is every legal one.
    ///
    /// ```
    /// use inarow::{Batch, Column, batch::Listing};
    ///
    /// let (mut batch, mut listing) = (Batch::default(), Listing::default());
    /// batch.write.columns = Some(vec![Column::Value]);
    /// (listing.stones, listing.sample, listing.balance) = (Some("2-6".parse()?), Some(300), true);
    ///
    /// let mut output = Vec::new();
    /// batch.enumerate(&listing, &mut output)?;
    /// assert_eq!(String::from_utf8(output)?.lines().filter(|row| row.ends_with(",-1")).count(), 100);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[derive(Clone, Debug, Default, PartialEq)]
    #[non_exhaustive]
    pub struct Listing {
        /// Every filling of the grid, legal or not.
        pub all: bool = switch(),
        /// One board of each symmetry class.
        pub classes: bool = switch(),
        /// Only boards with N marks, or with A to B.
        pub stones: Option<StoneRange> = text("N|A-B").joined_by("-"),
        /// Draw N different boards at random, among those that are kept.
        pub sample: Option<u64> = integer("N"),
        /// Draw the sample for each number of marks: N boards, or all that there are.
        pub per_ply: bool = switch().needs("sample"),
        /// Play N games, and list the board before each move, with game, ply and move.
        pub games: Option<u32> = integer("N"),
        /// In those games, the chance of a random move in place of a best one. The default is 1.
        pub mistakes: Option<f64> = text("P").needs("games"),
        /// As many rows for each value that occurs: win, draw and loss.
        pub balance: bool = switch(),
        /// The same seed gives the same boards.
        pub seed: u64,
    }
}

impl Listing {
    /// What doesn't go together, with the options named in braces.
    pub(super) fn conflict(&self, states_turn: bool) -> Option<&'static str> {
        let (plays, draws) = (self.games.is_some(), self.sample.is_some());
        let conflicts = [
            (plays && (self.all || self.classes || draws), "{games} takes no {all}, {classes} or {sample}"),
            (plays && states_turn, "under {games} the moves tell the turn; say who starts with {first}"),
            (
                self.balance && self.sample.is_some_and(|rows| rows < 3),
                "{balance} needs a {sample} of 3 or more",
            ),
            (
                self.mistakes.is_some_and(|it| !(0.0..=1.0).contains(&it)),
                "{mistakes} is a chance from 0 to 1",
            ),
        ];
        let conflict = conflicts.into_iter().find_map(|(applies, message)| applies.then_some(message));
        options::failed_check(&[self]).or(conflict)
    }
}

/// The fewest and the most marks, written `8` or `8-12`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoneRange(pub RangeInclusive<usize>);

/// A text that is no number of marks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("give a number of marks, or the fewest and the most, such as 8-12")]
pub struct ParseStonesError;

impl FromStr for StoneRange {
    type Err = ParseStonesError;

    fn from_str(text: &str) -> Result<StoneRange, ParseStonesError> {
        let (fewest, most) = text.split_once('-').unwrap_or((text, text));
        match (fewest.trim().parse(), most.trim().parse()) {
            (Ok(fewest), Ok(most)) if fewest <= most => Ok(StoneRange(fewest..=most)),
            _ => Err(ParseStonesError),
        }
    }
}

impl fmt::Display for StoneRange {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}-{}", self.0.start(), self.0.end())
    }
}

/// Why a [`Listing`] can't be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ListingError {
    /// There is no such game.
    #[error(transparent)]
    Game(#[from] GameError),
    /// There are too many such boards, or too few.
    #[error(transparent)]
    Selection(#[from] SelectionError),
    /// The boards must all be held before the first is written, and don't fit.
    #[error("more than {} rows don't fit the memory limit; ask for fewer, or raise it", grouped(*.0))]
    TooManyToHold(u64),
    /// A best move or a value was needed, and not found.
    #[error("a search ran out of nodes; raise the budget, or ask for boards with more marks")]
    OutOfBudget,
    /// One value is too rare for a balanced sample.
    #[error("a balanced sample needs {} of value {value}, but found only {}", counted(*wanted, "board"), grouped(*found))]
    TooFewOfValue {
        /// The rarest value.
        value: i8,
        /// Its share of the sample.
        wanted: u64,
        /// The boards that have it.
        found: u64,
    },
}
