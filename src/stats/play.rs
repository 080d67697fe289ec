//! How well moves were played, in counts that compare agents fairly.

use enum_map::EnumMap;
use serde::{Deserialize, Serialize};

use super::GameResults;
use super::add::add_if_both;
use crate::audit::{BlunderKind, Grade, MoveFlags};

/// The chances, blunders and missed moves among some graded moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlayCounts {
    /// How many games the counted rows belong to. `None` unless rows are grouped into games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub games: Option<u64>,
    /// The games whose rows don't follow from each other. Only the whole summary counts them, not its groups.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub broken_games: Option<u64>,
    /// How those ended: for a group, each side that it played, and for all rows, x. Formats 1 and 2 lack it.
    #[serde(flatten)]
    pub results: Option<GameResults>,
    /// The playable moves in positions where some move is a blunder. A blunder rate is taken over these.
    pub chances: u64,
    /// The blunders that left a draw where there was a win.
    pub win_to_draw: u64,
    /// Those that left a loss where there was a win.
    pub win_to_loss: u64,
    /// Those that left a loss where there was a draw.
    pub draw_to_loss: u64,
    /// The playable moves that didn't win at once, though one did.
    pub missed_wins: u64,
    /// The moves that let the opponent win at once, though another didn't.
    pub missed_blocks: u64,
}

impl PlayCounts {
    /// The blunders by their kind.
    pub fn mistakes(&self) -> EnumMap<BlunderKind, u64> {
        EnumMap::from_array([self.win_to_draw, self.win_to_loss, self.draw_to_loss])
    }

    /// From the number of moves with each of [`MoveFlags::all`].
    pub(super) fn of(moves: &[u64; MoveFlags::COUNT]) -> PlayCounts {
        let count = |test: &dyn Fn(MoveFlags) -> bool| {
            MoveFlags::all().zip(moves).filter(|&(flags, _)| test(flags)).map(|(_, moves)| moves).sum()
        };
        let of_kind = |kind| count(&|flags| flags.mistake() == Some(kind));
        PlayCounts {
            chances: count(&MoveFlags::is_chance),
            win_to_draw: of_kind(BlunderKind::WinToDraw),
            win_to_loss: of_kind(BlunderKind::WinToLoss),
            draw_to_loss: of_kind(BlunderKind::DrawToLoss),
            missed_wins: count(&MoveFlags::is_missed_win),
            missed_blocks: count(&MoveFlags::is_missed_block),
            ..PlayCounts::default()
        }
    }

    pub(super) fn add(&mut self, other: &PlayCounts) {
        add_if_both(&mut self.games, &other.games, |own, other| *own += other);
        add_if_both(&mut self.broken_games, &other.broken_games, |own, other| *own += other);
        add_if_both(&mut self.results, &other.results, GameResults::add);
        self.chances += other.chances;
        self.win_to_draw += other.win_to_draw;
        self.win_to_loss += other.win_to_loss;
        self.draw_to_loss += other.draw_to_loss;
        self.missed_wins += other.missed_wins;
        self.missed_blocks += other.missed_blocks;
    }

    /// Whether so many `rows` with these `grades` can have these figures.
    pub(super) fn fits(&self, rows: u64, grades: EnumMap<Grade, u64>) -> bool {
        let (blunders, worse) = (grades[Grade::Blunder], grades[Grade::Blunder] + grades[Grade::Slow]);
        // A blunder has no kind if the search gave up on the position after it.
        self.mistakes().values().sum::<u64>() <= blunders
            && (blunders..=worse + grades[Grade::Best]).contains(&self.chances)
            && self.missed_wins.max(self.missed_blocks) <= worse
            && self.games.is_none_or(|games| games <= rows)
            && self.results.is_none_or(|results| self.games.is_some_and(|games| results.total() <= 2 * games))
    }
}
