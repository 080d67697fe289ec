//! The first half of a run: all that is settled before a row is judged.

use super::demand::cheaper_columns;
use super::feed::Feed;
use super::plan::{Goal, Plan};
use super::planner::{ComparedFile, PlanInputs};
use super::{Batch, Error, Monitor, Run};
use crate::audit::LabelMeans;
use crate::input::InputError;
use crate::options;
use crate::output::Column;
use crate::solve::SolverCache;

pub struct StartedRun<'a> {
    pub batch: &'a Batch,
    pub monitor: &'a dyn Monitor,
    pub goal: Goal,
    pub feed: Feed<'a>,
    pub plan: Plan,
}

/// Checks the options, opens the first source and finds its reading.
pub fn open<'a, 'run: 'a>(batch: &'a Batch, run: &mut Run<'run>, goal: Goal) -> Result<Feed<'a>, Error> {
    check_options(batch, &[])?;
    Feed::open(batch, goal, std::mem::take(&mut run.sources), run.monitor.unwrap_or(&())).map_err(|error| {
        match error {
            Error::Input { name, cause: InputError::NoBoard }
                if batch.audits.grade.is_some() && !batch.audits.joins_rows() =>
            {
                Error::Input { name, cause: InputError::NoBoardForMoves }
            }
            error => error,
        }
    })
}

impl<'a> StartedRun<'a> {
    /// Settles the plan and prepares the solver.
    pub fn new<'run: 'a>(
        batch: &'a Batch,
        run: Run<'run>,
        goal: Goal,
        feed: Feed<'a>,
        against: Option<ComparedFile>,
    ) -> Result<StartedRun<'a>, Error> {
        let (monitor, reading, name) = (run.monitor.unwrap_or(&()), &feed.reading, &feed.source.name);
        let own_solvers = SolverCache::default();
        let inputs = PlanInputs {
            goal,
            full_statistics: run.full_statistics,
            counts_only: run.counts_only,
            expected_rows: feed.expected_rows(),
            against,
            monitor,
            solvers: run.solvers.unwrap_or(&own_solvers),
            cancel: run.cancel,
        };
        let plan = Plan::new(batch, reading, inputs).map_err(Error::in_source(name))?;
        if let Some(groups) = &plan.groups {
            check_options(batch, groups.added_columns())?;
        }
        monitor.reading(
            name,
            &reading.flags_for(&reading.sample, &reading.layout).and(plan.audit_flags(&batch.audits)),
        );
        let mut columns = plan.added.columns.clone();
        columns.extend(plan.scope.has_distances.then_some(Column::BestMoves));
        if let Some(cheaper) = cheaper_columns(&columns).filter(|_| plan.searches()) {
            monitor.cheaper_columns(&cheaper);
        }
        Ok(StartedRun { batch, monitor, goal, feed, plan })
    }
}

/// Runs each option's own checks, and then those that span several. `grouped_by` are the added columns that
/// make groups, which only the header can tell.
pub fn check_options(batch: &Batch, grouped_by: &[Column]) -> Result<(), Error> {
    if let Some(message) = options::failed_check(&batch.groups()) {
        return Err(Error::Options(message));
    }
    let Batch { game, read, audits, write, played, .. } = batch;
    let asks_for = |column| write.columns.iter().flatten().chain(grouped_by).any(|&asked| asked == column);
    let has_games = audits.each_move || audits.joins_rows();
    let conflicts = [
        #[cfg(not(feature = "parquet"))]
        (write.format == Some(crate::output::Format::Parquet), crate::input::NO_PARQUET),
        (
            read.side_columns().count() + usize::from(game.to_move.is_some()) > 1,
            "give only one of {turn}, {moved}, {starter} and {to_move}",
        ),
        (
            read.delimiter.is_some_and(|byte| b"\"\r".contains(&byte) || !byte.is_ascii()),
            "that can't be a delimiter",
        ),
        (
            asks_for(Column::Game) && !has_games && played.is_none(),
            "the column game needs {each_move}, {game} or {ply}",
        ),
        (
            asks_for(Column::Move) && !audits.grades_moves() && played.is_none(),
            "the column move needs {grade} or {each_move}",
        ),
        (
            asks_for(Column::Agent) && audits.agents.is_none() && !audits.each_move,
            "the column agent needs {agents}",
        ),
        (
            asks_for(Column::FirstBlunder) && !(has_games && audits.grades_moves()),
            "the column first_blunder needs {each_move}, or {grade} with {game} or {ply}",
        ),
        (asks_for(Column::Split) && write.split.is_none(), "the column split needs {split}"),
        (grouped_by.contains(&Column::MoveScores), "{group_by} can't take move_scores"),
        (asks_for(Column::LabelOk) && audits.label.is_none(), "the column label_ok needs {label}"),
        (asks_for(Column::Grade) && !audits.grades_moves(), "the column grade needs {grade} or {each_move}"),
        (
            asks_for(Column::Mistake) && !audits.grades_moves(),
            "the column mistake needs {grade} or {each_move}",
        ),
        (
            audits.each_move && (read.board.is_some() || audits.grade.is_some() || audits.joins_rows()),
            "{each_move} reads a list of moves on each row, so it takes no {board}, {grade}, {game} or {ply}",
        ),
        (
            audits.label_means.is_some_and(LabelMeans::is_score) && !audits.label_values.is_empty(),
            "exact scores are numbers, so they take no {label_values}",
        ),
        (
            audits.each_move
                && audits.label.is_some()
                && audits.label_means.is_none_or(|means| means == LabelMeans::Winner),
            "a label is of its whole game, but under {each_move} each row has the board before a move. Check \
             {label} in a run without {each_move}. To hold it against every board anyway, set {label_means} to outcome",
        ),
        (
            audits.each_move && (read.turn.is_some() || read.moved.is_some() || game.to_move.is_some()),
            "under {each_move} the moves tell the turn; say who started with {first} or {starter}",
        ),
    ];
    conflicts
        .into_iter()
        .find(|&(applies, _)| applies)
        .map_or(Ok(()), |(_, message)| Err(Error::Options(message)))
}
