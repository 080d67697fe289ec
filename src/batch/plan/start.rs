//! The first half of a run: all that is settled before a row is judged.

use super::demand::cheaper_columns;
use super::{Goal, Plan, against};
use crate::audit::LabelMeans;
use crate::batch::schedule::feed::Feed;
use crate::batch::{Batch, Error, Monitor, Run};
use crate::input::InputError;
use crate::options;
use crate::output::Column;

pub struct StartedRun<'a> {
    pub batch: &'a Batch,
    pub monitor: &'a dyn Monitor,
    pub goal: Goal,
    pub feed: Feed<'a>,
    pub plan: Plan,
}

impl Batch {
    /// Opens the first source, finds its reading, reads the file to compare with, and settles the plan.
    pub(crate) fn start<'a, 'run: 'a>(
        &'a self,
        mut run: Run<'run>,
        goal: Goal,
    ) -> Result<StartedRun<'a>, Error> {
        check_options(self, &[])?;
        let (sources, monitor) = (std::mem::take(&mut run.sources), run.monitor());
        let feed = Feed::open(self, goal, sources, monitor, &run.cancel).map_err(|error| match error {
            Error::Input { name, cause: InputError::NoBoard } if self.read.preset.is_some() => {
                Error::Input { name, cause: InputError::NoBoardOfPreset }
            }
            Error::Input { name, cause: InputError::NoBoard }
                if self.audits.grade.is_some() && !self.audits.joins_rows() =>
            {
                Error::Input { name, cause: InputError::NoBoardForMoves }
            }
            error => error,
        })?;
        let (reading, name) = (&feed.reading, &feed.source.name);
        let against = run.against.take().map(|source| against::read(self, reading.game(), source, &run));
        let plan =
            Plan::new(self, &run, goal, &feed, against.transpose()?).map_err(Error::in_source(name))?;
        if let Some(groups) = &plan.groups {
            check_options(self, groups.added_columns())?;
        }
        let flags = reading.flags_for(&reading.sample, &reading.layout);
        monitor.reading(name, &flags.and(plan.audit_flags(&self.audits)));
        if plan.searches() {
            // Opening each twice is little beside a search, whose work a late refusal would waste.
            feed.later.try_all(&plan.cancel)?;
            let mut columns = plan.added.columns.clone();
            if plan.scope.has_distances {
                columns.push(Column::BestMoves);
            }
            if let Some(cheaper) = cheaper_columns(&columns) {
                monitor.cheaper_columns(&cheaper);
            }
        }
        Ok(StartedRun { batch: self, monitor, goal, feed, plan })
    }
}

/// Runs each option's own checks, and then those that span several. `grouped_by` are the added columns that
/// make groups, which only the header can tell.
pub fn check_options(batch: &Batch, grouped_by: &[Column]) -> Result<(), Error> {
    let Batch { game, read, audits, write, .. } = batch;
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
        (grouped_by.contains(&Column::MoveScores), "{group_by} can't take move_scores"),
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
    let conflict = conflicts.into_iter().find_map(|(applies, message)| applies.then_some(message));
    let mut columns = write.columns.iter().flatten().chain(grouped_by);
    let lack = columns.find_map(|&column| lacks_for(column, batch));
    options::failed_check(&batch.groups()).or(lack).or(conflict).map_or(Ok(()), |it| Err(Error::Options(it)))
}

/// What an added column needs, if the batch lacks it.
fn lacks_for(column: Column, Batch { audits, write, played, .. }: &Batch) -> Option<&'static str> {
    let (has_games, has_moves) = (audits.each_move || audits.joins_rows(), audits.grades_moves());
    Some(match column {
        Column::Game if !has_games && played.is_none() => {
            "the column game needs {each_move}, {game} or {ply}"
        }
        Column::Move if !has_moves && played.is_none() => "the column move needs {grade} or {each_move}",
        Column::Agent if audits.agents.is_none() && !audits.each_move => "the column agent needs {agents}",
        Column::Opponent if audits.agents.is_none() && !audits.each_move => {
            "the column opponent needs {agents}"
        }
        Column::FirstBlunder if !(has_games && has_moves) => {
            "the column first_blunder needs {each_move}, or {grade} with {game} or {ply}"
        }
        Column::Split if write.split.is_none() => "the column split needs {split}",
        Column::LabelOk if audits.label.is_none() => "the column label_ok needs {label}",
        Column::Grade if !has_moves => "the column grade needs {grade} or {each_move}",
        Column::Mistake if !has_moves => "the column mistake needs {grade} or {each_move}",
        _ => return None,
    })
}
