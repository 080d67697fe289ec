//! The boards of a game, as the source of a batch.

use std::sync::atomic::AtomicBool;

use super::{Batch, Monitor};
use crate::game::{Game, GameError, SampleControl, Selection, SelectionError, Total};
use crate::input::{BoardList, Source};
use crate::output::Column;

/// Which boards to list: those of a [`Selection`], or a sample of them.
pub(crate) struct Listing {
    pub all: bool,
    pub classes: bool,
    pub stones: Option<usize>,
    pub sample: Option<u64>,
    pub seed: u64,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ListingError {
    #[error(transparent)]
    Game(#[from] GameError),
    #[error(transparent)]
    Selection(#[from] SelectionError),
}

impl Listing {
    /// The boards of the batch's game, which it is set to read.
    pub fn open(
        self,
        batch: &mut Batch,
        monitor: &dyn Monitor,
        cancel: &AtomicBool,
    ) -> Result<(Source<'static>, Game, Total), ListingError> {
        let (game, Listing { all, classes, stones, sample, seed }) =
            (batch.game.game(batch.game.usual_size())?, self);
        let selection = Selection { game, turn: batch.game.turn(), all, classes, stones };
        let progress = &|done, total| monitor.sample(done, total);
        let control = SampleControl { memory: batch.limits.set_memory(), progress, cancel };
        let (total, boards): (_, Box<dyn Iterator<Item = _> + Send>) = match sample {
            Some(count) => {
                (Total::Exactly(count), Box::new(selection.sample_with(count, seed, control)?.into_iter()))
            }
            None => selection.enumerate().map(|boards| (boards.total(), Box::new(boards) as _))?,
        };
        batch.game.size = Some(game.size());
        // The rows start with it anyway.
        batch.write.columns.iter_mut().for_each(|columns| columns.retain(|&column| column != Column::Board));
        Ok((
            Source::boards("enumeration", BoardList::new(game.size(), total.upper_bound(), boards)),
            game,
            total,
        ))
    }
}
