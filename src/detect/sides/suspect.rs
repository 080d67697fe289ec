//! Notices a column such as `turn` that contradicts what is assumed, though nobody asked to read it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::column::SideColumn;
use crate::game::{Board, Player};
use crate::input::{Flags, Question, Records, SideRole};
use crate::verdict::{Status, Verdict};

// What the rows so far have shown, as bits.
/// Read as the side to move, or as the side that has just moved, the column differs from what is assumed.
const DIFFERS_AS_TURN: u8 = 1;
const DIFFERS_AS_MOVED: u8 = 2;
/// The column differs on a board whose counts tell the turn, so it can't be the side to move (`NO_TURN`) or
/// the last mover (`NO_MOVED`).
const NO_TURN: u8 = 4;
const NO_MOVED: u8 = 8;
const O_STARTED: u8 = 16;

/// A column with a name such as `turn` that the user didn't ask to read. Every row compares it with the
/// assumed side to move. Clones share what they have seen.
#[derive(Clone)]
pub(crate) struct SuspectColumn {
    sides: SideColumn,
    name: String,
    roles: &'static [SideRole],
    seen: Arc<AtomicU8>,
}

impl SuspectColumn {
    pub(super) fn new(sides: SideColumn, name: String, roles: &'static [SideRole]) -> SuspectColumn {
        SuspectColumn { sides, name, roles, seen: Arc::default() }
    }

    /// A copy that has seen no rows, for another input.
    pub fn anew(&self) -> SuspectColumn {
        SuspectColumn { seen: Arc::default(), ..self.clone() }
    }

    pub fn column(&self) -> usize {
        self.sides.column
    }

    /// Looks at some rows of `records`, each with its board and what is assumed of it.
    pub fn note(&mut self, records: &Records, rows: impl Iterator<Item = (usize, Board, Verdict)>) {
        let mut seen = 0;
        for (row, board, verdict) in rows {
            let Some(side) = self.sides.read(records, row) else { continue };
            let is_shown = board.lead() != 0 && !self.sides.is_history;
            seen |= match verdict.to_move {
                _ if self.sides.role == SideRole::Starter => {
                    O_STARTED * u8::from(side == Player::O && verdict.status != Status::Unreadable)
                }
                Some(assumed) if assumed != side => DIFFERS_AS_TURN | (NO_TURN * u8::from(is_shown)),
                Some(_) if board != Board::EMPTY => DIFFERS_AS_MOVED | (NO_MOVED * u8::from(is_shown)),
                _ => 0,
            };
        }
        self.seen.fetch_or(seen, Relaxed);
    }

    /// Asks if the column contradicts the assumed turns. A name such as `player` may mean the side to move or
    /// the last mover, so until `is_last` a later row may still show that it is the last mover.
    pub fn check(&self, is_last: bool) -> Result<(), Question> {
        let (seen, name) = (self.seen.load(Relaxed), &self.name);
        let has = |bit: u8| seen & bit != 0;
        let differs = match self.roles {
            [SideRole::Starter] => has(O_STARTED),
            [SideRole::Moved] => has(DIFFERS_AS_MOVED),
            [SideRole::Turn] => has(DIFFERS_AS_TURN),
            _ => has(DIFFERS_AS_TURN) && (has(DIFFERS_AS_MOVED) || (is_last && !has(NO_TURN))),
        };
        if !differs {
            return Ok(());
        }
        let is_starter = self.sides.role == SideRole::Starter;
        let roles = [
            (SideRole::Turn, "it names the side to move", !is_starter && (!has(NO_TURN) || has(NO_MOVED))),
            (SideRole::Moved, "it names who has just moved", !is_starter && (!has(NO_MOVED) || has(NO_TURN))),
            (SideRole::Starter, "it names who started", false),
        ];
        let readable = roles
            .into_iter()
            .filter(|&(role, _, fits)| self.sides.is_certain && (fits || self.roles == [role]));
        let mut offers = Vec::from_iter(
            readable.map(|(role, meaning, _)| (Flags::of(role.into(), name), meaning.to_owned())),
        );
        offers.push((Flags::default().switch("no_turn", true), "it says nothing about the turn".into()));
        let mut doubt = match is_starter {
            true => format!("column {name} says that o started some games"),
            false => format!(
                "column {name} is named like a side, and disagrees with whose turn it is if x started"
            ),
        };
        if !self.sides.is_certain {
            doubt += &format!(
                ", but {} couldn't tell which of its values is x; write them as x and o",
                Flags::of(self.sides.role.into(), name)
            );
        }
        Err(Question::new(doubt, offers))
    }
}
