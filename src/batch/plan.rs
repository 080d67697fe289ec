//! What is settled once, from the first source's sample, before any worker starts.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::group_keys::GroupKeys;
use super::listing::PlayedMove;
use super::solving::Solving;
use super::{Batch, Monitor};
use crate::detect::{AuditReaders, GameColumns, Given, Reading, SideColumn, Watch};
use crate::game::{Position, Selection, Total};
use crate::input::{Checker, Flags, Header, InputError, SideRole};
use crate::output::{AddedColumns, Column};
use crate::solve::{Detail, Solution, Solver, SolverCache, Workload};
use crate::stats::{Positions, Rules, Summary, TallyScope};

/// How many rows a stream of unknown length is taken to have.
const LONG_STREAM_ROWS: u64 = 1 << 32;

/// What a run is to make.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// The rows with their answers, and the counts.
    Rows,
    Counts,
    /// Only the legal positions, and nothing about them.
    Positions,
}

/// What a run is asked for, besides what the batch says.
pub struct PlanInputs<'a> {
    pub goal: Goal,
    pub full_statistics: bool,
    pub expected_rows: Option<u64>,
    pub against: Option<ComparedFile>,
    pub monitor: &'a dyn Monitor,
    pub solvers: &'a SolverCache,
    pub cancel: Arc<AtomicBool>,
}

/// The file to compare with.
pub struct ComparedFile {
    pub name: String,
    pub positions: Positions,
    pub unreadable_rows: u64,
}

pub struct Plan {
    pub checker: Checker,
    pub header: Header,
    /// `None` if the rules alone answer all that is asked.
    pub solving: Option<(Arc<Solver>, Detail)>,
    pub cancel: Arc<AtomicBool>,
    pub added: AddedColumns,
    pub scope: TallyScope,
    pub groups: Option<GroupKeys>,
    pub sides: Option<SideColumn>,
    pub watched: Vec<Watch>,
    pub readers: AuditReaders,
    pub games: GameColumns,
    /// See [`Batch::played`].
    pub played: Option<Arc<[PlayedMove]>>,
    /// Whether the workers gather each row's [`Facts`](crate::audit::Facts).
    pub has_facts: bool,
    unreadable_against: u64,
}

impl Batch {
    pub(super) fn given(&self, goal: Goal) -> Given<'_> {
        Given {
            read: &self.read,
            game: &self.game,
            audits: &self.audits,
            is_reference: goal == Goal::Positions,
        }
    }

    /// The columns whose values are worked out, which the audits need even where none is written.
    fn columns(&self, goal: Goal, games: &GameColumns) -> Vec<Column> {
        let made: &[Column] = match games {
            GameColumns { each_move: true, .. } => &[Column::Game, Column::Ply, Column::Board, Column::Move],
            GameColumns { makes_boards: true, .. } => &[Column::Board],
            _ if self.played.is_some() => &[Column::Game, Column::Ply, Column::Move],
            _ => &[],
        };
        let listed = self.write.columns.clone().unwrap_or([made, &Column::DEFAULT].concat());
        let mut columns = if goal == Goal::Rows { listed } else { Vec::new() };
        let audits = [
            (Column::Agent, games.has_agents()),
            (Column::LabelOk, self.audits.label.is_some()),
            (Column::Grade, self.audits.grades_moves()),
            (Column::Split, self.write.split.is_some()),
        ];
        for (column, is_asked) in audits {
            columns.extend(Some(column).filter(|column| is_asked && !columns.contains(column)));
        }
        columns
    }

    /// The solver that suits rows like the sample's, and what to ask it.
    fn solving(
        &self,
        reading: &Reading,
        games: &GameColumns,
        inputs: &PlanInputs,
        grouped_by: &[Column],
    ) -> Option<(Arc<Solver>, Detail)> {
        let columns = [&self.columns(inputs.goal, games), grouped_by].concat();
        let detail = Column::detail_for(&columns).or(inputs.full_statistics.then_some(Detail::OUTCOME))?;
        let checked = reading.checked();
        let mut sample = Vec::from_iter(checked.iter().filter_map(|(_, it)| it.position()));
        let rows = inputs.expected_rows.unwrap_or(LONG_STREAM_ROWS);
        let mut positions = rows * sample.len().max(1) as u64 / checked.len().max(1) as u64;
        if self.audits.each_move {
            // The sample shows where games end, but each is solved from its start.
            sample = vec![reading.game().start(reading.checker.turn.first.assumed())];
            positions = rows * reading.game().size().cells() as u64 / 2;
        }
        // Scoring every move is at least as much work as finding the best.
        let best_moves = detail.best_moves || columns.contains(&Column::MoveScores);
        let workload = Workload { sample: &sample, positions, detail: Detail { best_moves, ..detail } };
        let solver = inputs
            .solvers
            .prepare(reading.game(), workload, self.limits, &|done, total| inputs.monitor.table(done, total));
        // Distances cost little in a table, but far more than the outcome in a search.
        let is_cheap = inputs.full_statistics && !solver.searches();
        Some((solver, if is_cheap { Detail { plies: true, best_moves: true, ..detail } } else { detail }))
    }
}

/// Solves positions of a sample, until `cancel` is set.
pub fn solve_until(cancel: &AtomicBool) -> impl Fn(&Solver, &[Position], Detail) -> Vec<Solution> {
    |solver, positions, detail| {
        let mut solutions = Vec::new();
        solver.solve_all_until(positions, detail, &mut solutions, &|| {}, cancel);
        solutions
    }
}

fn rules(
    reading: &Reading,
    readers: &AuditReaders,
    games: &GameColumns,
    groups: Option<&GroupKeys>,
    against: Option<String>,
) -> Rules {
    let (header, AuditReaders { labels, moves, .. }) = (&reading.sample.header, readers);
    let side = |role| {
        reading.sides.as_ref().filter(|sides| sides.role == role).map(|sides| header.name(sides.column))
    };
    let described = |columns: &[usize]| (!columns.is_empty()).then(|| header.describe(columns).to_string());
    let listed = described(&reading.layout.columns).filter(|_| games.each_move);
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
        grade: moves.as_ref().map(|moves| header.describe(&moves.columns).to_string()).or(listed.clone()),
        base: moves.as_ref().and_then(|moves| moves.base()),
        after_move: moves.as_ref().is_some_and(|moves| moves.is_after),
        each_move: games.each_move,
        game_by: described(&games.game),
        ply: described(games.ply.as_slice()),
        agents: games
            .agents
            .and_then(|columns| described(&columns))
            .or(listed.clone().filter(|_| games.has_names)),
        group_by: groups.map(GroupKeys::description),
        group_columns: groups
            .map(|keys| keys.names.clone())
            .filter(|names| names.len() > 1)
            .unwrap_or_default(),
        against,
    }
}

impl Plan {
    pub fn new(batch: &Batch, reading: &Reading, inputs: PlanInputs) -> Result<Plan, InputError> {
        let header = &reading.sample.header;
        let games = GameColumns::resolve(reading, &batch.audits)?;
        let resolve = |columns| GroupKeys::resolve(columns, header, reading.game(), &batch.write);
        let by_agent = (games.has_agents() && inputs.full_statistics).then(|| "inarow_agent".into());
        let groups = batch.audits.group_by.as_ref().or(by_agent.as_ref()).map(resolve).transpose()?;
        let grouped_by = groups.as_ref().map_or(&[][..], GroupKeys::added_columns);
        let solving = batch.solving(reading, &games, &inputs, grouped_by);
        // Finding out what labels mean may take a search.
        inputs.monitor.rows(0, inputs.expected_rows);
        let solver = solving.as_ref().map(|(solver, _)| &**solver);
        let readers =
            AuditReaders::fit(reading, batch.given(inputs.goal), solver, &solve_until(&inputs.cancel))?;

        let unreadable_against = inputs.against.as_ref().map_or(0, |other| other.unreadable_rows);
        let (against_name, against) = inputs.against.map(|other| (other.name, other.positions)).unzip();
        let scope = TallyScope {
            rules: rules(reading, &readers, &games, groups.as_ref(), against_name),
            has_outcomes: solving.is_some(),
            has_distances: inputs.full_statistics
                && solving.as_ref().is_some_and(|(_, detail)| detail.best_moves && detail.plies),
            tracks_positions: inputs.full_statistics || inputs.goal == Goal::Positions,
            against,
            memory: crate::memory::MemoryBudget::new(batch.limits.set_memory()),
        };
        let adds_none = batch.write.columns.as_ref().is_some_and(Vec::is_empty);
        let mut columns = batch.columns(inputs.goal, &games);
        // An audit may be asked for only to filter by, but a split has no other use.
        columns.retain(|&column| !adds_none || column == Column::Split);
        let has_facts = games.are_known()
            || games.has_agents()
            || columns.iter().chain(grouped_by).any(|it| it.is_of_row());
        let added = AddedColumns::new(columns, header, reading.game(), &batch.write);
        Ok(Plan {
            checker: reading.checker,
            header: header.clone(),
            solving,
            cancel: inputs.cancel,
            added,
            scope,
            groups,
            sides: reading.sides.clone(),
            watched: reading.watched.clone(),
            readers,
            games,
            played: batch.played.clone(),
            has_facts,
            unreadable_against,
        })
    }

    /// Whether an added column is written, or makes groups.
    pub fn uses(&self, column: Column) -> bool {
        self.added.columns.contains(&column)
            || self.groups.iter().any(|keys| keys.added_columns().contains(&column))
    }

    pub fn solving(&self) -> Option<Solving<'_>> {
        self.solving.as_ref().map(|(solver, detail)| Solving {
            solver,
            detail: *detail,
            cancel: &self.cancel,
        })
    }

    /// How many times each row goes to the solver: for its board, for the one before its move, and for
    /// its moves' scores.
    pub fn solving_passes(&self) -> u8 {
        1 + u8::from(self.scope.rules.after_move) + u8::from(self.uses(Column::MoveScores))
    }

    /// Whether the solver spreads its own work over the threads.
    pub fn searches(&self) -> bool {
        self.solving.as_ref().is_some_and(|(solver, _)| solver.searches())
    }

    /// The flags for what was worked out about the audits.
    pub fn audit_flags(&self) -> Flags {
        let rules = &self.scope.rules;
        let flags = Flags::default()
            .with_some("label_means", rules.label_means)
            .with_some("label_values", rules.label_values.as_ref())
            .with_some("base", rules.base.filter(|_| !self.checker.is_history));
        if rules.after_move { flags.switch("after_move", true) } else { flags }
    }

    /// The columns whose values the workers read, besides those of the board.
    pub fn columns_read(&self) -> impl Iterator<Item = usize> + '_ {
        let AuditReaders { labels, moves, .. } = &self.readers;
        let sides = self.sides.iter().map(|sides| sides.column).chain(self.watched.iter().map(Watch::column));
        let moves = moves.iter().flat_map(|moves| moves.columns.iter().copied());
        let groups = self.groups.iter().flat_map(GroupKeys::input_columns);
        sides
            .chain(labels.as_ref().map(|labels| labels.column))
            .chain(moves)
            .chain(self.games.columns())
            .chain(groups)
    }

    /// Adds to a summary the figures that don't depend on its rows.
    pub fn complete(&self, summary: &mut Summary) {
        summary.unreadable_against = self.unreadable_against;
        // Counting a larger game would take longer than many a batch.
        const MAX_CELLS: usize = 20;
        let Checker { game, turn, .. } = self.checker;
        if self.scope.tracks_positions && game.size().cells() <= MAX_CELLS {
            let all = Selection { turn, ..Selection::legal(game) }.enumerate();
            if let Ok(Total::Exactly(boards)) = all.map(|all| all.total()) {
                summary.game_boards = Some(boards);
            }
        }
    }
}
