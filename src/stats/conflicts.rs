//! Positions whose labels contradict each other.
//!
//! Right labels all admit the truth, so only a position with some other label can be in conflict.
//! Those suspects are kept whole; of the rest, a few bits are enough.

use foldhash::HashMap;

use super::Seen;
use super::positions::{dense_index, dense_len, unite_maps, unite_tables};
use crate::audit::Results;
use crate::game::{Board, Player, Size};
use crate::input::Place;
use crate::verdict::Verdict;

pub(crate) struct Conflicts {
    pub(super) ruled_out: RuledOut,
    /// Each with the first row whose label is not known to be right.
    pub(super) suspects: HashMap<(Board, Option<Player>), (Place, Verdict)>,
}

/// For each board, the results that some label denies: four bits for either side to move.
pub(super) enum RuledOut {
    Dense(Vec<u64>),
    Sparse(HashMap<Board, u8>),
}

fn shift(verdict: &Verdict) -> u8 {
    4 * u8::from(verdict.to_move == Some(Player::O))
}

impl Conflicts {
    pub fn new(size: Size) -> Conflicts {
        let ruled_out = dense_len(size)
            .map_or(RuledOut::Sparse(HashMap::default()), |len| RuledOut::Dense(vec![0; len.div_ceil(8)]));
        Conflicts { ruled_out, suspects: HashMap::default() }
    }

    /// Takes note of what some labels of a position all admit.
    #[inline]
    pub fn admit(&mut self, seen: &Seen, admitted: Results) {
        if !seen.verdict.status.is_legal() {
            return;
        }
        let denied = (Results::ANY.0 & !admitted.0) << shift(&seen.verdict);
        match &mut self.ruled_out {
            RuledOut::Dense(words) => {
                let index = dense_index(seen.board);
                words[index / 8] |= u64::from(denied) << (index % 8 * 8);
            }
            RuledOut::Sparse(boards) => *boards.entry(seen.board).or_default() |= denied,
        }
    }

    pub fn suspect(&mut self, board: Board, verdict: Verdict, place: Place) {
        let (first, _) = self.suspects.entry((board, verdict.to_move)).or_insert((place, verdict));
        *first = place.min(*first);
    }

    pub fn add(&mut self, other: Conflicts) {
        match (&mut self.ruled_out, other.ruled_out) {
            (RuledOut::Dense(own), RuledOut::Dense(other)) => unite_tables(own, other),
            (RuledOut::Sparse(own), RuledOut::Sparse(other)) => unite_maps(own, other),
            _ => unreachable!("the tables of one game are of one kind"),
        }
        self.suspects.reserve(other.suspects.len());
        other
            .suspects
            .into_iter()
            .for_each(|((board, _), (place, verdict))| self.suspect(board, verdict, place));
    }

    /// The positions in conflict, in the order of their rows.
    pub fn finish(self) -> Vec<(Board, Verdict, Place)> {
        let is_conflict = |(board, verdict, _): &(Board, Verdict, Place)| {
            let denied = match &self.ruled_out {
                RuledOut::Dense(words) => {
                    words[dense_index(*board) / 8].to_le_bytes()[dense_index(*board) % 8]
                }
                RuledOut::Sparse(boards) => boards.get(board).copied().unwrap_or(0),
            };
            (denied >> shift(verdict)) & Results::ANY.0 == Results::ANY.0
        };
        let suspects = self.suspects.iter().map(|(&(board, _), &(place, verdict))| (board, verdict, place));
        let mut conflicts: Vec<_> = suspects.filter(is_conflict).collect();
        conflicts.sort_unstable_by_key(|&(board, verdict, place)| (place, board, verdict.to_move));
        conflicts
    }
}
