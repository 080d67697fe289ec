//! The figures that are about whole games: how many each group is in, how they ended, and which were lost.
//!
//! A game that is one run of rows is counted by its worker alone. Only those that come in pieces are counted
//! row by row, in the order of the tasks.

use std::ops::Range;

use super::record::{GameRecord, Step};
use crate::audit::{Facts, Grade, PerGame};
use crate::batch::plan::Plan;
use crate::batch::stages::auditor::Judged;
use crate::game::{Outcome, Player};
use crate::input::Records;
use crate::stats::{Ending, GroupsInGame, Interest, Tally};
use crate::text::excerpt;
use crate::verdict::Verdict;

/// What has been counted of a game whose rows come in pieces.
#[derive(Default)]
pub struct CountedGame {
    groups: GroupsInGame,
    /// How it ended, once it has.
    outcome: Option<Outcome>,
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
    /// Counts the games that are whole here. `groups` has the group of each row, if there are groups.
    #[inline(never)]
    pub fn count_games(self, groups: &[usize], tally: &mut Tally) {
        self.facts.spans.whole.iter().for_each(|rows| self.count_whole_game(rows.clone(), groups, tally));
    }

    /// Counts the rows of the other games.
    pub fn carry_on(self, open: &mut PerGame<CountedGame>, groups: &[usize], tally: &mut Tally) {
        self.facts
            .spans
            .carry_on(open, |game, rows| rows.for_each(|row| self.count_row(row, game, groups, tally)));
    }

    /// Counts what [`GradedRows::count_row`] would for each of the rows, but far sooner.
    #[inline(always)]
    fn count_whole_game(self, rows: Range<usize>, groups: &[usize], tally: &mut Tally) {
        // Boards that are made from moves end only once, and mostly with the last row.
        let ends_last = self.plan.games.makes_boards && self.judged.audits[rows.end - 1].2.ends_game();
        let mut candidates = if ends_last { rows.end - 1..rows.end } else { rows.clone() };
        let end = candidates.find_map(|row| Some((row, self.outcome_at(row)?)));
        let ending =
            Ending { outcome: end.map_or(Outcome::Unknown, |(_, outcome)| outcome), was_counted: false };
        tally.games += 1;
        tally.results.count(Player::X, ending);
        if let Some(table) = &mut tally.groups {
            let facts = &self.facts.rows[rows.clone()];
            let movers = groups[rows.clone()].iter().zip(facts).map(|(&group, row)| (group, row.mover));
            table.count_game(facts[0].game, movers, ending);
        }
        if let Some((last, Outcome::X | Outcome::O)) = end
            && self.is_telling(rows.start..last + 1, groups, tally) == Some(true)
        {
            let mut record = GameRecord::default();
            (rows.start..=last).for_each(|row| self.record(row, &mut record, groups, tally));
        }
    }

    /// Adds a row to its game.
    fn count_row(self, row: usize, game: &mut CountedGame, groups: &[usize], tally: &mut Tally) {
        let facts = self.facts.rows[row];
        if facts.ply == 1 {
            tally.games += 1;
            tally.results.count(Player::X, Ending { outcome: Outcome::Unknown, was_counted: false });
        }
        if let Some(table) = &mut tally.groups {
            let outcome = game.outcome.unwrap_or(Outcome::Unknown);
            table.carry_game_on(&mut game.groups, groups[row], facts.mover, outcome);
        }
        if game.outcome.is_some() {
            return;
        }
        self.record(row, &mut game.record, groups, tally);
        if let Some(outcome) = self.outcome_at(row) {
            let ending = Ending { outcome, was_counted: true };
            tally.results.count(Player::X, ending);
            tally.groups.iter_mut().for_each(|table| table.end_game(&game.groups, ending));
            (game.outcome, game.record) = (Some(outcome), GameRecord::default());
        }
    }

    /// How the game ended, if the row's move ends it or its board is finished.
    #[inline(always)]
    fn outcome_at(self, row: usize) -> Option<Outcome> {
        let (_, grade, flags) = self.judged.audits[row];
        if !flags.ends_game() && !matches!(grade, None | Some(Grade::GameOver)) {
            return None;
        }
        let (entry, game) = (self.judged.boards.of(row)?, &self.plan.checker.game);
        let outcome = match entry.verdict.to_move {
            // The search gave up, but the rules alone tell whether a move ends its game.
            Some(_) if grade.is_none() => {
                let cell = Some(self.judged.played[row]).filter(|cells| cells.len() == 1)?.first()?;
                Verdict::unsolved(Ok(game.play(entry.position(game)?, cell))).outcome
            }
            // Only under misère can the last move be a blunder.
            Some(mover) if grade == Some(Grade::Blunder) => Some(Outcome::win_for(!mover)),
            _ => entry.verdict.outcome,
        };
        if self.facts.swapped.get(row) == Some(&true) { outcome.map(Outcome::swapped) } else { outcome }
    }

    /// Whether a game that is won by its last row would be among the lost games. This spares most a record.
    #[inline(always)]
    fn is_telling(self, rows: Range<usize>, groups: &[usize], tally: &mut Tally) -> Option<bool> {
        let Judged { boards, audits, .. } = self.judged;
        let (last, max) = (boards.of(rows.end - 1)?, tally.summary.examples_listed());
        let row = rows.rev().find(|&row| audits[row].1 == Some(Grade::Blunder))?;
        let turn = boards.of(row)?;
        let later_moves = (last.board.occupied() - turn.board.occupied()).len();
        let kept = match &mut tally.groups {
            Some(table) => table.lost_games(groups[row])?,
            None => &mut tally.lost_games,
        };
        Some(kept.wants(Interest::new(turn.verdict.win_in, later_moves, turn.board), max))
    }

    #[inline(never)]
    fn record(self, row: usize, record: &mut GameRecord, groups: &[usize], tally: &mut Tally) {
        let ((_, grade, flags), game) = (self.judged.audits[row], self.plan.checker.game);
        let Some((entry, grade)) = self.judged.boards.of(row).zip(grade) else { return };
        let step = Step {
            place: &|| self.records.place(self.input, row),
            entry,
            cells: self.judged.played[row],
            grade,
            mistake: flags.mistake(),
            agent: &|| self.facts.agent(self.records, row).map(|agent| excerpt(agent.value().trim_ascii())),
            group: tally.groups.as_ref().and_then(|table| table.name(groups[row])),
        };
        if let Some(lost) = record.add(&game, step, tally) {
            tally.keep_lost_game(lost);
        }
    }
}
