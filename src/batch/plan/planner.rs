//! Settles a [`Plan`], step by step.

use std::sync::Arc;

use super::against::ComparedFile;
use super::demand::Demand;
use super::{Goal, Plan, solve_until};
use crate::batch::schedule::feed::Feed;
use crate::batch::stages::group_keys::GroupKeys;
use crate::batch::{Batch, Run};
use crate::detect::{AuditReaders, GameColumns, Reading, SuspectColumn};
use crate::game::Size;
use crate::input::{InputError, SideRole};
use crate::memory::MemoryBudget;
use crate::output::{AddedColumns, Column, Keep};
use crate::solve::{Detail, Solver, SolverCache, Workload};
use crate::stats::{Rules, TallyScope};
use crate::verdict::Status;

/// How many rows a stream of unknown length is taken to have.
const LONG_STREAM_ROWS: u64 = 1 << 32;

/// What the later steps all start from.
struct Planner<'a, 'run> {
    batch: &'a Batch,
    reading: &'a Reading,
    run: &'a Run<'run>,
    goal: Goal,
    expected_rows: Option<u64>,
    games: GameColumns,
    groups: Option<GroupKeys>,
}

impl Plan {
    pub fn new(
        batch: &Batch,
        run: &Run,
        goal: Goal,
        feed: &Feed,
        against: Option<ComparedFile>,
    ) -> Result<Plan, InputError> {
        let (reading, expected_rows) = (&*feed.reading, feed.expected_rows());
        let games = GameColumns::resolve(reading, batch.given(goal))?;
        let resolve =
            |columns| GroupKeys::resolve(columns, &reading.sample.header, reading.game(), &batch.write);
        let by_agent = (games.has_agents() && run.full_statistics).then(|| "inarow_agent".into());
        let groups = batch.audits.group_by.as_ref().or(by_agent.as_ref()).map(resolve).transpose()?;
        let planner = Planner { batch, reading, run, goal, expected_rows, games, groups };

        let (solver, mut detail) = planner.prepare_solver().unzip();
        // Finding out what the labels mean may take a search, so progress starts here.
        run.monitor().rows(0, expected_rows);
        let (readers, suspects) = match &batch.precedent {
            Some(precedent) => {
                (precedent.readers.clone(), reading.suspects.iter().map(SuspectColumn::anew).collect())
            }
            None => (
                AuditReaders::fit(reading, batch.given(goal), solver.as_deref(), &solve_until(&run.cancel))?,
                reading.suspects.clone(),
            ),
        };
        if let Some(detail) = &mut detail {
            detail.plies |= readers.has_scores();
        }
        let unreadable_against = against.as_ref().map_or(0, |other| other.unreadable_rows);
        let added = planner.added_columns();
        let scope = planner.tally_scope(&readers, detail, against);
        Ok(Plan {
            checker: reading.checker,
            header: reading.sample.header.clone(),
            sides: reading.sides.clone(),
            suspects,
            played: batch.played.clone(),
            has_facts: planner.needs_facts(&added),
            demand: planner.demand(solver.as_deref().zip(detail), &readers, &scope),
            cancel: Arc::clone(&run.cancel),
            games: planner.games,
            groups: planner.groups,
            unreadable_against,
            scope,
            solver,
            readers,
            added,
        })
    }
}

impl Planner<'_, '_> {
    /// The added columns that make groups.
    fn grouped_by(&self) -> &[Column] {
        self.groups.as_ref().map_or(&[], GroupKeys::added_columns)
    }

    /// The added columns that decide a row's group, or whether it is kept.
    fn deciding(&self) -> Vec<Column> {
        let for_chances = self.batch.write.keep.contains(&Keep::Chances).then_some(Column::SafeMoves);
        self.grouped_by().iter().copied().chain(for_chances).collect()
    }

    /// The columns whose values are worked out, which the audits need even where none is written.
    fn columns(&self) -> Vec<Column> {
        let Planner { batch, games, .. } = self;
        let made: &[Column] = match games {
            GameColumns { each_move: true, .. } => &[Column::Game, Column::Ply, Column::Board, Column::Move],
            GameColumns { makes_boards: true, .. } => &[Column::Board],
            _ if batch.played.is_some() => &[Column::Game, Column::Ply, Column::Move],
            _ => &[],
        };
        let listed = batch.write.columns.clone().unwrap_or([made, &Column::DEFAULT].concat());
        let mut columns = if self.goal == Goal::Rows { listed } else { Vec::new() };
        let audits = [
            (Column::Agent, games.has_agents()),
            (Column::LabelOk, batch.audits.label.is_some()),
            (Column::Grade, batch.audits.grades_moves()),
            (Column::Split, batch.write.split.is_some()),
        ];
        for (column, is_asked) in audits {
            if is_asked && !columns.contains(&column) {
                columns.push(column);
            }
        }
        columns
    }

    /// The solver that suits rows like the sample's, and all that may be wanted of a row.
    fn prepare_solver(&self) -> Option<(Arc<Solver>, Detail)> {
        let Planner { batch, reading, run, .. } = self;
        let columns = [self.columns(), self.deciding()].concat();
        let detail = Column::detail_for(&columns).or(run.full_statistics.then_some(Detail::OUTCOME))?;
        let own_solvers = SolverCache::default();
        let prepared = batch.precedent.as_ref().map(|precedent| &precedent.solvers);
        let solvers = run.solvers.or(prepared).unwrap_or(&own_solvers);
        let solver = solvers.get(reading.game(), batch.limits);
        if solver.searches() {
            // Scoring every move is at least as much work as finding the best.
            let best_moves = detail.best_moves || columns.contains(&Column::MoveScores);
            self.build_table_if_it_pays(solvers, Detail { best_moves, ..detail });
        }
        // Distances cost little in a table, but far more than the outcome in a search. Under gravity,
        // best moves are found by their scores, which give the distances too.
        let is_known = reading.game().has_gravity() && detail.best_moves;
        let is_cheap = run.full_statistics && (is_known || !solver.searches());
        Some((solver, if is_cheap { Detail { plies: true, best_moves: true, ..detail } } else { detail }))
    }

    fn build_table_if_it_pays(&self, solvers: &SolverCache, detail: Detail) {
        let Planner { batch, reading, run, .. } = self;
        let checked = reading.checked();
        let mut sample = Vec::from_iter(checked.iter().filter_map(|(_, it)| it.position()));
        let rows = self.expected_rows.unwrap_or(LONG_STREAM_ROWS);
        let mut positions = rows * sample.len().max(1) as u64 / checked.len().max(1) as u64;
        if batch.audits.each_move {
            // The sample shows where games end, but each is solved from its start.
            sample = vec![reading.game().start(reading.checker.turn.first.assumed())];
            positions = rows * reading.game().size().cells() as u64 / 2;
        }
        let (workload, monitor) = (Workload { sample: &sample, positions, detail }, run.monitor());
        solvers.prepare(reading.game(), workload, batch.limits, &|done, total| monitor.table(done, total));
    }

    /// What to ask the solver. A table gives all of `detail` for every row, but a search only what is used.
    fn demand(
        &self,
        solving: Option<(&Solver, Detail)>,
        readers: &AuditReaders,
        scope: &TallyScope,
    ) -> Demand {
        let Some((solver, detail)) = solving else { return Demand::default() };
        let is_small = solver.game().size().cells() <= Size::SMALL_CELLS;
        // Which rows show conflicting labels is known only after the run, when no solver is at hand.
        let shows_conflicts = scope.tracks_positions && readers.labels.is_some() && !self.run.counts_only;
        if !solver.searches() || is_small || shows_conflicts {
            return Demand::uniform(detail);
        }
        let mut counted = self.deciding();
        if self.batch.audits.grades_moves() {
            counted.push(Column::Grade);
        }
        if readers.has_scores() {
            counted.push(Column::Score);
        }
        if scope.has_distances {
            counted.extend([Column::WinIn, Column::BestMoves]);
        }
        let keep = &self.batch.write.keep;
        let keeps_all_in_play =
            keep.is_empty() || keep.contains(&Keep::Legal) || keep.contains(&Keep::Status(Status::InPlay));
        let demand = Demand::least(&counted, &self.columns(), !keeps_all_in_play);
        if self.run.counts_only { Demand { examples: None, ..demand } } else { demand }
    }

    fn added_columns(&self) -> AddedColumns {
        let (write, mut columns) = (&self.batch.write, self.columns());
        if write.columns.as_ref().is_some_and(Vec::is_empty) {
            // An audit may be asked for only to filter by, but a split has no other use.
            columns.retain(|&column| column == Column::Split);
        }
        AddedColumns::new(columns, &self.reading.sample.header, self.reading.game(), write)
    }

    fn needs_facts(&self, added: &AddedColumns) -> bool {
        let mut columns = added.columns.iter().chain(self.grouped_by());
        self.games.are_known() || self.games.has_agents() || columns.any(|column| column.is_of_row())
    }

    /// What the workers count. `detail` is what the solver is asked, if anything.
    fn tally_scope(
        &self,
        readers: &AuditReaders,
        detail: Option<Detail>,
        against: Option<ComparedFile>,
    ) -> TallyScope {
        let Run { full_statistics, counts_only, .. } = *self.run;
        let shows_distances = full_statistics && !counts_only;
        let (against_name, against) = against.map(|other| (other.name, other.positions)).unzip();
        TallyScope {
            rules: self.rules(readers, against_name),
            has_outcomes: detail.is_some(),
            has_distances: shows_distances && detail.is_some_and(|detail| detail.best_moves && detail.plies),
            tracks_positions: full_statistics || self.goal == Goal::Positions,
            against,
            max_examples: self.batch.audits.examples,
            memory: MemoryBudget::new(self.batch.limits.set_memory()),
            pools: Default::default(),
        }
    }

    fn rules(&self, readers: &AuditReaders, against: Option<String>) -> Rules {
        let (Planner { reading, games, .. }, groups) = (self, self.groups.as_ref());
        let (header, AuditReaders { labels, moves, .. }) = (&reading.sample.header, readers);
        let side = |role| {
            reading.sides.as_ref().filter(|sides| sides.role == role).map(|sides| header.name(sides.column))
        };
        let described =
            |columns: &[usize]| (!columns.is_empty()).then(|| header.describe(columns).to_string());
        let listed = if games.each_move { described(&reading.layout.columns) } else { None };
        let named_agents = games.agents.and_then(|columns| described(&columns));
        let agents_in_list = if games.has_names { listed.clone() } else { None };
        Rules {
            game: reading.game(),
            first: reading.checker.turn.first,
            to_move: reading.checker.turn.to_move,
            turn: side(SideRole::Turn),
            moved: side(SideRole::Moved),
            starter: side(SideRole::Starter),
            label: labels.as_ref().map(|labels| header.name(labels.column)),
            label_means: labels.as_ref().map(|labels| labels.meaning.means),
            label_values: labels.as_ref().and_then(|labels| labels.meaning.own_values()),
            grade: moves.as_ref().map(|moves| header.describe(&moves.columns).to_string()).or(listed),
            base: moves.as_ref().and_then(|moves| moves.base()),
            after_move: moves.as_ref().is_some_and(|moves| moves.is_after),
            each_move: games.each_move,
            game_by: described(&games.game),
            ply: described(games.ply.as_slice()),
            agents: named_agents.or(agents_in_list),
            group_by: groups.map(GroupKeys::description),
            group_columns: match groups {
                Some(keys) if keys.names.len() > 1 => keys.names.clone(),
                _ => Vec::new(),
            },
            against,
        }
    }
}
