//! What one worker has counted.

use std::collections::BTreeMap;

use super::board_map::Pool;
use super::conflicts::Conflicts;
use super::examples::ExampleCollector;
use super::{
    Bins, CellCounts, Counts, Example, Finding, GroupTable, Interest, Matches, Positions, VerdictBins,
};
use super::{GameResults, LostGame, LostGames, PartialSummary, PlayCounts, Rules, Summary};
use crate::audit::Audit;
use crate::game::{Cells, First, Game, Outcome, Size, Turn};
use crate::input::RowLocation;
use crate::memory::MemoryBudget;
use crate::verdict::{BoardVerdict, Reason, Status};

/// Which figures the workers of a run are to gather.
pub(crate) struct TallyScope {
    pub rules: Rules,
    pub has_outcomes: bool,
    /// Whether verdicts have their plies and best moves, and those are to be counted.
    pub has_distances: bool,
    /// Whether distinct positions are counted. That takes memory on large grids, so only full statistics do it.
    pub tracks_positions: bool,
    pub against: Option<Positions>,
    /// See [`Summary::max_examples`].
    pub max_examples: Option<u16>,
    /// For all of the run's sets of positions.
    pub memory: MemoryBudget,
    /// For the workers' positions, and for their labels.
    pub pools: [Pool; 2],
}

pub(crate) struct Tally<'a> {
    scope: &'a TallyScope,
    /// The figures that are counted straight into the summary. The bins below are added at the end.
    pub summary: Summary,
    by_marks: Vec<Bins>,
    unreadable: Bins,
    win_in: [u64; Size::MAX_CELLS / 2 + 1],
    /// The last is for the rows that play no cell.
    played: [u64; Size::MAX_CELLS + 1],
    pub games: u64,
    pub broken_games: u64,
    pub results: GameResults,
    /// Where there are groups, each keeps its own instead.
    pub lost_games: LostGames,
    pub groups: Option<GroupTable>,
    pub examples: ExampleCollector,
    pub positions: Option<Positions>,
    pub conflicts: Option<Conflicts>,
}

impl<'a> Tally<'a> {
    pub fn new(scope: &'a TallyScope) -> Tally<'a> {
        let (rules, size) = (&scope.rules, scope.rules.game.size());
        let blank = Counts {
            outcome: scope.has_outcomes.then(Default::default),
            labels: rules.label.as_ref().map(|_| Default::default()),
            grades: rules.grade.as_ref().map(|_| Default::default()),
            play: rules.grade.as_ref().map(|_| PlayCounts::default()),
            ..Counts::default()
        };
        let summary = Summary {
            format: Summary::FORMAT,
            rules: rules.clone(),
            inputs: Vec::new(),
            counts: blank,
            by_marks: BTreeMap::new(),
            win_in: None,
            moves: scope.has_distances.then(|| CellCounts { best: vec![0; size.cells()], played: None }),
            distinct: None,
            game_boards: None,
            duplicates: None,
            conflicting_labels: None,
            overlap: scope.against.as_ref().map(|_| Matches::default()),
            against_fingerprint: None,
            unreadable_against: 0,
            groups: None,
            assumed_mover: 0,
            legal_with_other_starter: 0,
            skipped: Default::default(),
            left_out: 0,
            max_examples: scope.max_examples,
            examples: BTreeMap::new(),
            lost_games: Vec::new(),
        };
        Tally {
            scope,
            by_marks: vec![Bins::default(); size.cells() + 1],
            unreadable: Bins::default(),
            win_in: [0; _],
            played: [0; _],
            games: 0,
            broken_games: 0,
            results: GameResults::default(),
            lost_games: LostGames::default(),
            groups: rules.group_by.as_ref().map(|_| GroupTable::new()),
            examples: ExampleCollector::new(summary.examples_kept()),
            positions: scope
                .tracks_positions
                .then(|| Positions::new(rules.game, &scope.memory, Some(&scope.pools[0]))),
            conflicts: (scope.tracks_positions && rules.label.is_some())
                .then(|| Conflicts::new(size, &scope.memory, Some(&scope.pools[1]))),
            summary,
        }
    }

    /// Takes note of a board when it first turns up.
    #[inline]
    pub fn note_board(&mut self, entry: &BoardVerdict, place: impl Fn() -> RowLocation) {
        let BoardVerdict { board, verdict, .. } = *entry;
        let example = || Example::of_board(board, self.scope.rules.game.size(), verdict, place());
        match verdict.reason {
            Some(Reason::Illegal(reason)) => self.examples.offer(Finding::Illegal(reason), board, example),
            Some(Reason::Unreadable(_)) => {}
            None => {
                if let Some(positions) = &mut self.positions {
                    positions.insert(board, verdict.to_move);
                }
                if verdict.outcome == Some(Outcome::Unknown) {
                    self.examples.offer(Finding::Unknown, board, example);
                    if let Some(conflicts) = &mut self.conflicts {
                        conflicts.suspect(board, verdict, place());
                    }
                }
                if let Some(against) = &self.scope.against
                    && self.examples.wants(Finding::Overlap)
                    && against.contains(board, verdict.to_move).1
                {
                    self.examples.offer(Finding::Overlap, board, example);
                }
            }
        }
    }

    /// Counts some rows that hold one board.
    #[inline(always)]
    pub fn count(&mut self, entry: &BoardVerdict, rows: u64) {
        let (BoardVerdict { board, verdict, turn }, summary) = (entry, &mut self.summary);
        if verdict.status == Status::Unreadable {
            return self.unreadable.add_verdict(VerdictBins::of(verdict), rows);
        }
        self.by_marks[board.occupied().len()].add_verdict(VerdictBins::of(verdict), rows);
        if verdict.status == Status::Illegal {
            let other = turn
                .filter(|turn| turn.first != First::Either)
                .map(|turn| Turn { first: First::Either, ..turn });
            let would_be_legal = other.is_some_and(|turn| self.scope.rules.game.check(*board, turn).is_ok());
            summary.legal_with_other_starter += rows * u64::from(would_be_legal);
            return;
        }
        let is_assumed =
            verdict.to_move.and(*turn).is_some_and(|turn| self.scope.rules.game.assumes_mover(*board, turn));
        summary.assumed_mover += rows * u64::from(is_assumed);
        if let Some(moves) = &mut summary.moves {
            self.win_in[usize::from(verdict.win_in.unwrap_or(0))] += rows;
            verdict.best_moves.iter().for_each(|cell| moves.best[cell] += rows);
        }
        if let (Some(overlap), Some(against)) = (&mut summary.overlap, &self.scope.against) {
            let (exact, symmetric) = against.contains(*board, verdict.to_move);
            overlap.exact += rows * u64::from(exact);
            overlap.symmetric += rows * u64::from(symmetric);
        }
    }

    /// Counts the results of one row's label and move, on a board with so many marks.
    #[inline(always)]
    pub fn count_audit(&mut self, marks: u8, audit: Audit, played: Cells) {
        self.by_marks[usize::from(marks)].add_audit(audit);
        // Most rows play one cell or none, and a branch between those would be mispredicted.
        self.played[played.0.trailing_zeros() as usize] += 1;
        Cells(played.0 & played.0.wrapping_sub(1)).iter().for_each(|cell| self.played[cell] += 1);
    }

    /// A quick test, which spares making most games that [`Tally::keep_lost_game`] would drop.
    pub fn may_keep_lost_game(&self, group: Option<&str>, interest: Interest) -> bool {
        let kept = match &self.groups {
            Some(table) => group.and_then(|name| table.lost_games_of(name)),
            None => Some(&self.lost_games),
        };
        !kept.is_some_and(|kept| kept.rules_out(interest, self.summary.examples_listed()))
    }

    /// Keeps a lost game if it is among the most telling of its group.
    pub fn keep_lost_game(&mut self, lost: LostGame) {
        let kept = match &mut self.groups {
            Some(table) => {
                let index =
                    lost.group.as_ref().map_or(GroupTable::OTHERS, |name| table.index_of(name.as_bytes()));
                table.lost_games(index)
            }
            None => Some(&mut self.lost_games),
        };
        if let Some(kept) = kept {
            kept.add(self.scope.rules.game, lost, self.summary.examples_listed());
        }
    }

    /// Turns the bins into a summary, which is still without its inputs.
    pub fn finish(self) -> PartialSummary {
        let Tally { scope, mut summary, examples, mut positions, mut conflicts, .. } = self;
        positions.iter_mut().for_each(Positions::leave_pool);
        conflicts.iter_mut().for_each(|conflicts| conflicts.ruled_out.leave_pool());
        let blank = summary.counts;
        summary.counts = self.unreadable.counts(&blank);
        let by_marks = (0..).zip(self.by_marks.iter().map(|bins| bins.counts(&blank)));
        summary.by_marks = by_marks.filter(|(_, counts)| counts.rows > 0).collect();
        summary.by_marks.values().for_each(|counts| summary.counts.add(counts));
        let has_games = scope.rules.counts_games();
        if has_games {
            summary.counts = summary.counts.with_games(self.games, self.results);
            summary.counts.play.iter_mut().for_each(|play| play.broken_games = Some(self.broken_games));
        }
        summary.lost_games.extend(self.lost_games.finish());
        summary.groups = self.groups.map(|groups| groups.finish(&blank, has_games, &mut summary.lost_games));
        if let Some(moves) = &mut summary.moves {
            moves.played = blank.grades.map(|_| by_move(&self.played[..moves.best.len()], &scope.rules.game));
            moves.best = by_move(&moves.best, &scope.rules.game);
            summary.win_in = Some((0..).zip(self.win_in).skip(1).filter(|&(_, rows)| rows > 0).collect());
        }
        summary.examples = examples.finish();
        PartialSummary { summary, positions, conflicts }
    }
}

/// Counts for each cell, as counts for each number that a move is written as.
fn by_move(cells: &[u64], game: &Game) -> Vec<u64> {
    let mut moves = vec![0; game.move_count()];
    cells.iter().enumerate().for_each(|(cell, rows)| moves[game.move_number(cell)] += rows);
    moves
}
