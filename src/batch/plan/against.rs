//! The file whose positions a batch is compared with.

use std::sync::Arc;

use super::Goal;
use super::planner::ComparedFile;
use super::start::{self, StartedRun};
use crate::batch::{Batch, Error, Monitor, Run};
use crate::game::Game;
use crate::input::{Flags, GameOptions, InputError, ReadOptions, Source};
use crate::stats::PartialSummary;
use crate::verdict::Status;

/// Passes on how the file is read, but not its rows, which are not the batch's.
struct OnlyReading<'a>(&'a dyn Monitor);

impl Monitor for OnlyReading<'_> {
    fn reading(&self, source: &str, flags: &Flags) {
        self.0.reading(source, flags);
    }
}

/// Reads the file under the batch's rules, and with its flags if the file has such columns.
pub fn read(batch: &Batch, game: Game, source: Source, main: &Run) -> Result<ComparedFile, Error> {
    let first = batch
        .read
        .side_columns()
        .next()
        .map(|_| batch.read.turn_under(&batch.game).first)
        .or(batch.game.first);
    let game = GameOptions { size: Some(game.size()), line: Some(game.line()), first, ..batch.game };
    let monitor = OnlyReading(main.monitor.unwrap_or(&()));
    let read_with = |source, like: &Batch| {
        let cancel = Arc::clone(&main.cancel);
        let mut run = Run { sources: vec![source], monitor: Some(&monitor), cancel, ..Run::default() };
        let read = ReadOptions { no_misere: !game.misere, no_gravity: !game.gravity, ..like.read.clone() };
        let (audits, write) = Default::default();
        let batch = Batch {
            game,
            read,
            audits,
            write,
            limits: batch.limits,
            played: None,
            precedent: None,
            ..like.clone()
        };
        let batch = batch.under_stored_rules(&mut run)?;
        let feed = start::open(&batch, &mut run, Goal::Positions)?;
        StartedRun::new(&batch, run, Goal::Positions, feed, None)?.run(())
    };
    let (name, again) = (source.name.clone(), source.again());
    let PartialSummary { summary, positions, .. } = match (read_with(source, batch), again) {
        (
            Err(Error::Input {
                cause:
                    InputError::NoColumn { .. }
                    | InputError::NoRows { .. }
                    | InputError::NoBoard
                    | InputError::NoBoardIn { .. },
                ..
            }),
            Some(source),
        ) => read_with(source, &Batch::default())?,
        (result, _) => result?,
    };
    let positions = positions.expect("only the positions were asked for");
    Ok(ComparedFile { name, positions, unreadable_rows: summary.counts.status[Status::Unreadable] })
}
