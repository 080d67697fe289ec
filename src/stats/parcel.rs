//! Shards on their way between the processes that share a frame.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::conflicts::{Conflicts, RuledOut};
use super::examples::Examples;
use super::{MergeError, PositionSet, Positions, Shard, Summary, rules};
use crate::game::{Board, Cells, Player};
use crate::input::Place;
use crate::verdict::Verdict;

/// It lives only as long as one job, and is never stored.
#[derive(Serialize, Deserialize)]
struct Parcel {
    summary: Summary,
    /// As they stand, and up to symmetry.
    positions: Option<[Bits; 2]>,
    examples: Examples,
    conflicts: Option<(Bits, Vec<Suspect>)>,
}

type Marks = [u64; 2];
type Suspect = (Marks, Place, Verdict);

/// A few bits for each board.
#[derive(Serialize, Deserialize)]
enum Bits {
    /// The number of words, and those that are not 0, each with its place.
    Dense(usize, Vec<(usize, u64)>),
    Sparse(Vec<(Marks, u8)>),
}

fn marks(board: Board) -> Marks {
    Player::BOTH.map(|player| board.marks(player).0)
}

fn board([x, o]: Marks) -> Board {
    Board::new(Cells(x), Cells(o))
}

impl Bits {
    fn of_table(words: Vec<u64>) -> Bits {
        Bits::Dense(words.len(), words.into_iter().enumerate().filter(|&(_, word)| word != 0).collect())
    }

    fn of_map(boards: HashMap<Board, u8>) -> Bits {
        Bits::Sparse(boards.into_iter().map(|(board, bits)| (marks(board), bits)).collect())
    }

    fn unpack<T>(self, table: fn(Vec<u64>) -> T, map: fn(HashMap<Board, u8>) -> T) -> T {
        match self {
            Bits::Dense(len, filled) => {
                let mut words = vec![0; len];
                filled.into_iter().for_each(|(place, word)| words[place] = word);
                table(words)
            }
            Bits::Sparse(boards) => {
                map(boards.into_iter().map(|(marks, bits)| (board(marks), bits)).collect())
            }
        }
    }
}

impl Shard {
    pub fn pack(self) -> Vec<u8> {
        let Shard { summary, positions, examples, conflicts } = self;
        let positions = positions.map(|positions| {
            [positions.exact, positions.classes].map(|set| match set {
                PositionSet::Dense(words) => Bits::of_table(words),
                PositionSet::Sparse(boards) => Bits::of_map(boards),
            })
        });
        let conflicts = conflicts.map(|Conflicts { ruled_out, suspects }| {
            let suspects =
                suspects.into_iter().map(|((board, _), (place, verdict))| (marks(board), place, verdict));
            let ruled_out = match ruled_out {
                RuledOut::Dense(words) => Bits::of_table(words),
                RuledOut::Sparse(boards) => Bits::of_map(boards),
            };
            (ruled_out, suspects.collect())
        });
        serde_json::to_vec(&Parcel { summary, positions, examples, conflicts })
            .expect("every key is a string")
    }

    pub fn unpack(bytes: &[u8]) -> Result<Shard, MergeError> {
        let Parcel { summary, positions, examples, conflicts } = serde_json::from_slice(bytes)?;
        let positions = positions.map(|sets| {
            let mut positions = Positions::new(summary.rules.game.size());
            [positions.exact, positions.classes] =
                sets.map(|set| set.unpack(PositionSet::Dense, PositionSet::Sparse));
            positions
        });
        let conflicts = conflicts.map(|(ruled_out, suspects)| {
            let ruled_out = ruled_out.unpack(RuledOut::Dense, RuledOut::Sparse);
            let mut conflicts = Conflicts { ruled_out, suspects: HashMap::default() };
            suspects
                .into_iter()
                .for_each(|(marks, place, verdict)| conflicts.suspect(board(marks), verdict, place));
            conflicts
        });
        Ok(Shard { summary, positions, examples, conflicts })
    }

    /// Adds the rows that follow these in one table, and were numbered from 1 again.
    pub fn append(mut self, mut next: Shard) -> Result<Shard, MergeError> {
        self.summary.rules = rules::shared(&self.summary, &next.summary)?;
        let rows = self.summary.counts.rows;
        next.examples.move_down(rows);
        let suspects = next.conflicts.iter_mut().flat_map(|conflicts| conflicts.suspects.values_mut());
        suspects.for_each(|(place, _)| place.line += rows);
        self.summary.inputs.iter_mut().for_each(|input| input.rows += next.summary.counts.rows);
        Ok(self.add(next))
    }
}
