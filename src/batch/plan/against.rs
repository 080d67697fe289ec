//! The file whose positions a batch is compared with.

use std::sync::Arc;

use super::Goal;
use crate::batch::{Batch, Error, Monitor, Run};
use crate::game::Game;
use crate::input::{Flags, GameOptions, InputError, ReadOptions, Source};
use crate::stats::{PartialSummary, Positions};
use crate::verdict::Status;

pub struct ComparedFile {
    pub name: String,
    pub positions: Positions,
    pub unreadable_rows: u64,
}

/// Passes on how the file is read, but not its rows, which are not the batch's.
struct OnlyReading<'a>(&'a dyn Monitor);

impl Monitor for OnlyReading<'_> {
    fn reading(&self, source: &str, flags: &Flags) {
        self.0.reading(source, flags);
    }
}

/// Reads the file under the batch's rules, and with its flags if the file has such columns.
pub fn read(batch: &Batch, game: Game, source: Source, main: &Run) -> Result<ComparedFile, Error> {
    let has_sides = batch.read.side_columns().next().is_some();
    let first = if has_sides { Some(batch.read.turn_under(&batch.game).first) } else { batch.game.first };
    let game = GameOptions { size: Some(game.size()), line: Some(game.line()), first, ..batch.game };
    let monitor = OnlyReading(main.monitor());
    let read_with = |source, like: &Batch| {
        let cancel = Arc::clone(&main.cancel);
        let mut run = Run { sources: vec![source], monitor: Some(&monitor), cancel, ..Run::default() };
        let read = ReadOptions { no_misere: !game.misere, no_gravity: !game.gravity, ..like.read.clone() };
        let batch =
            Batch { game, read, limits: batch.limits, chunk_bytes: like.chunk_bytes, ..Batch::default() };
        #[cfg(feature = "parquet")]
        let batch = Batch { stored: like.stored.clone(), ..batch };
        batch.under_stored_rules(&mut run)?.start(run, Goal::Positions)?.run(())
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
