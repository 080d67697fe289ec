//! Partial summaries as bytes, for the processes that share a Dask frame.

use serde::{Deserialize, Serialize};

use super::board_bits::BoardBits;
use super::board_map::BoardMap;
use super::conflicts::Conflicts;
use super::positions::PositionBits;
use super::shared_rules::shared_rules;
use super::{MergeError, PartialSummary, Positions, Summary};
use crate::game::{Board, Cells, Player};
use crate::input::RowLocation;
use crate::memory::MemoryBudget;
use crate::verdict::Verdict;

/// It lives only as long as one job, and is never stored.
#[derive(Serialize, Deserialize)]
struct PackedSummary {
    summary: Summary,
    positions: Option<PackedBits>,
    conflicts: Option<(PackedBits, Vec<Suspect>)>,
}

type Marks = [u64; 2];
type Suspect = (Marks, RowLocation, Verdict);

/// The bits that are set in some tables. The game tells whether those are dense or sparse.
#[derive(Default, Serialize, Deserialize)]
struct PackedBits {
    dense: [Vec<(usize, u64)>; 2],
    sparse: Vec<(Marks, u16)>,
}

fn marks(board: Board) -> Marks {
    Player::BOTH.map(|player| board.marks(player).0)
}

fn board([x, o]: Marks) -> Board {
    Board::new(Cells(x), Cells(o))
}

fn pack_sparse(map: &BoardMap) -> PackedBits {
    PackedBits {
        sparse: map.iter().map(|(board, flags)| (marks(board), flags)).collect(),
        ..PackedBits::default()
    }
}

fn unpack_sparse(boards: Vec<(Marks, u16)>, map: &mut BoardMap) {
    boards.into_iter().for_each(|(marks, flags)| _ = map.set(board(marks), flags));
}

impl PartialSummary {
    pub fn pack(self) -> Vec<u8> {
        let PartialSummary { summary, positions, conflicts } = self;
        let positions = positions.map(|positions| match &positions.bits {
            PositionBits::Dense { exact, classes } => PackedBits {
                dense: [exact, classes].map(|bits| bits.filled_words().collect()),
                sparse: Vec::new(),
            },
            PositionBits::Sparse(map) => pack_sparse(map),
        });
        let conflicts = conflicts.map(|Conflicts { ruled_out, suspects, .. }| {
            let suspects =
                suspects.into_iter().map(|((board, _), (place, verdict))| (marks(board), place, verdict));
            let ruled_out = match &ruled_out {
                BoardBits::Dense(bits) => {
                    PackedBits { dense: [bits.filled_words().collect(), Vec::new()], sparse: Vec::new() }
                }
                BoardBits::Sparse(map) => pack_sparse(map),
            };
            (ruled_out, suspects.collect())
        });
        serde_json::to_vec(&PackedSummary { summary, positions, conflicts }).expect("every key is a string")
    }

    /// The rows of `bytes` are moved down by `lines_before`.
    fn unpack(bytes: &[u8], lines_before: u64, budget: &MemoryBudget) -> Result<PartialSummary, MergeError> {
        let PackedSummary { mut summary, positions, conflicts } = serde_json::from_slice(bytes)?;
        summary.examples.values_mut().flatten().for_each(|example| example.line += lines_before);
        summary.lost_games.iter_mut().for_each(|game| game.line += lines_before);
        let game = summary.rules.game;
        let positions = positions.map(|PackedBits { dense: [exact_words, class_words], sparse }| {
            let mut positions = Positions::new(game, budget, None);
            match &mut positions.bits {
                PositionBits::Dense { exact, classes } => {
                    exact.merge(exact_words);
                    classes.merge(class_words);
                }
                PositionBits::Sparse(map) => unpack_sparse(sparse, map),
            }
            positions
        });
        let conflicts = conflicts.map(|(PackedBits { dense: [words, _], sparse }, suspects)| {
            let mut conflicts = Conflicts::new(game.size(), budget, None);
            match &mut conflicts.ruled_out {
                BoardBits::Dense(bits) => bits.merge(words),
                BoardBits::Sparse(map) => unpack_sparse(sparse, map),
            }
            for (marks, mut place, verdict) in suspects {
                place.line += lines_before;
                conflicts.suspect(board(marks), verdict, place);
            }
            conflicts
        });
        Ok(PartialSummary { summary, positions, conflicts })
    }

    /// Joins packed parts of one table, each of which numbered its rows from 1.
    pub fn join(
        first: &[u8],
        later: &[impl AsRef<[u8]>],
    ) -> Result<PartialSummary, Box<dyn std::error::Error + Send + Sync>> {
        let budget = MemoryBudget::unlimited();
        let mut whole = PartialSummary::unpack(first, 0, &budget)?;
        for bytes in later {
            let next = PartialSummary::unpack(bytes.as_ref(), whole.summary.counts.rows, &budget)?;
            whole.summary.rules = shared_rules(&whole.summary, &next.summary)?;
            whole.summary.inputs.iter_mut().for_each(|input| input.rows += next.summary.counts.rows);
            whole = whole.merge(next);
        }
        budget.check()?;
        Ok(whole)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::batch::{Batch, Run};
    use crate::game::Game;
    use crate::input::Source;

    #[test]
    fn packed_parts_tell_positions_apart_as_the_whole_does() {
        let mut rng = fastrand::Rng::with_seed(3);
        for size in ["4x4", "5x5"] {
            let (game, mut batch) = (Game::new(size.parse().unwrap(), 3).unwrap(), Batch::default());
            (batch.game.size, batch.game.line) = (Some(game.size()), Some(game.line()));
            batch.audits.label = Some("outcome".parse().unwrap());
            let mut row = |_| {
                let mut position = game.start(Player::X);
                for _ in 0..2 {
                    let cell = game.moves(position.board()).pick(&mut rng).unwrap();
                    position = game.play(position, cell).position().unwrap();
                }
                let label = if rng.u8(..20) == 0 { "draw" } else { "x" };
                format!("{},{label}\n", position.board().spell(game.size()))
            };
            let rows = Vec::from_iter((0..400).map(&mut row));
            let count = |rows: &[String]| {
                let text = format!("board,outcome\n{}", rows.concat());
                let run = Run::new([Source::reader("rows", text.as_bytes())]);
                batch.count(Run { full_statistics: true, ..run }).unwrap()
            };
            let joined = PartialSummary::join(&count(&rows[..150]).pack(), &[count(&rows[150..]).pack()]);
            let [joined, whole] = [joined.unwrap(), count(&rows)].map(|partial| {
                let Summary { distinct, duplicates, conflicting_labels, .. } = partial.finish();
                (distinct.unwrap(), duplicates.unwrap(), conflicting_labels.unwrap())
            });
            assert_eq!(joined, whole, "{size}");
            assert!(whole.1.exact > 0 && whole.2 > 0, "{whole:?}");
        }
    }
}
