//! The figures that are about whole games: how many each group is in, and the first that were lost.
//!
//! Games that lie within one set of records are counted by their worker alone. Only the rows at either
//! end, whose games may go on in other tasks, are counted in the order of the tasks.

use std::ops::Range;

use super::record::{GameRecord, Step};
use crate::audit::{BlunderKind, Facts, Grade};
use crate::batch::plan::Plan;
use crate::batch::stages::auditor::Judged;
use crate::input::Records;
use crate::stats::{GroupsInGame, LostGame, Tally, add_lost_games};
use crate::text::excerpt;

/// What has been counted of the last game so far.
#[derive(Default)]
pub struct CountedGame {
    groups: GroupsInGame,
    record: GameRecord,
}

/// Some records, with all that has been found out about them.
#[derive(Clone, Copy)]
pub struct GradedRows<'a> {
    pub plan: &'a Plan,
    pub records: &'a Records,
    /// The number of their source.
    pub input: usize,
    pub facts: &'a Facts,
    pub judged: Judged<'a>,
}

impl GradedRows<'_> {
    /// Counts the games that start here. If games span rows, the last is left to [`GradedRows::carry_on`].
    /// `groups` has the group of each row, if there are groups.
    pub fn count_games(self, groups: &[usize], tally: &mut Tally) {
        let (facts, [first, last]) = (&self.facts.rows, self.outer_starts());
        tally.games += facts.iter().filter(|row| row.starts_game).count() as u64;
        if let Some(table) = &mut tally.groups {
            (first..facts.len()).for_each(|row| table.count_game(groups[row], facts[row].game));
        }
        let (kept, mut start) = (&mut tally.summary.lost_games, first);
        let end = if self.plan.games.span_rows() { last } else { facts.len() };
        for game in facts[first..end].chunk_by(|_, next| !next.starts_game) {
            if kept.len() == LostGame::MAX {
                return;
            }
            let rows = start..start + game.len();
            start = rows.end;
            if rows.clone().any(|row| self.may_lose_anew(row, kept)) {
                self.record(rows, &mut GameRecord::default(), kept);
            }
        }
    }

    /// Adds the first rows to the game that was `open`, and leaves the last game in its place.
    pub fn carry_on(self, open: &mut CountedGame, groups: &[usize], tally: &mut Tally) {
        let ([first, last], end) = (self.outer_starts(), self.facts.rows.len());
        if let Some(table) = &mut tally.groups {
            table.carry_game_on(&groups[..first], &mut open.groups);
        }
        self.record(0..first, &mut open.record, &mut tally.summary.lost_games);
        if last < end {
            let groups = tally.groups.as_ref().map(|table| table.groups_in_game(&groups[last..]));
            *open = CountedGame { groups: groups.unwrap_or_default(), record: GameRecord::default() };
            self.record(last..end, &mut open.record, &mut tally.summary.lost_games);
        }
    }

    /// The first row that starts a game, and the last. Both are past the end if none does.
    fn outer_starts(self) -> [usize; 2] {
        let starts = || self.facts.rows.iter().map(|row| row.starts_game);
        [starts().position(|it| it), starts().rposition(|it| it)].map(|row| row.unwrap_or(starts().len()))
    }

    /// Whether a move may be the turning point of a game unlike those `kept`. This spares most games a record.
    #[inline]
    fn may_lose_anew(self, row: usize, kept: &[LostGame]) -> bool {
        let (_, grade, flags) = self.judged.audits[row];
        let is_kept =
            |name: &[u8]| kept.iter().flat_map(|game| &game.losing_agent).any(|it| it.as_bytes() == name);
        grade == Some(Grade::Blunder)
            && flags.mistake() != Some(BlunderKind::WinToDraw)
            && !self.facts.agent(self.records, row).is_some_and(|agent| is_kept(agent.value().trim_ascii()))
    }

    #[inline(never)]
    fn record(self, rows: Range<usize>, record: &mut GameRecord, kept: &mut Vec<LostGame>) {
        for row in rows {
            let (_, grade, flags) = self.judged.audits[row];
            let Some((entry, grade)) = self.judged.boards.of(row).zip(grade) else { continue };
            let step = Step {
                place: self.records.place(self.input, row),
                entry,
                cells: self.judged.played[row],
                grade,
                mistake: flags.mistake(),
                agent: self.facts.agent(self.records, row).map(|agent| excerpt(agent.value().trim_ascii())),
            };
            if let Some(lost) = record.add(&self.plan.checker.game, step) {
                add_lost_games(kept, [lost]);
            }
        }
    }
}
