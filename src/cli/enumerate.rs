//! `inarow enumerate`

use clap::Args;

use super::batch_args::OutputArgs;
use super::game_args::GameArgs;
use super::job::Job;
use super::{Console, Exit};
use crate::batch::Batch;
use crate::game::{Selection, Size, Total};
use crate::input::{GameOptions, ReadOptions, Source};
use crate::output::Column;
use crate::text::counted;

#[derive(Args)]
pub struct Enumerate {
    /// Every filling of the grid, legal or not
    #[arg(long)]
    all: bool,
    /// One board of each symmetry class
    #[arg(long)]
    classes: bool,
    /// Only boards with N marks
    #[arg(long, value_name = "N")]
    stones: Option<usize>,
    /// Draw N different boards at random
    #[arg(long, value_name = "N")]
    sample: Option<u64>,
    /// The same seed draws the same sample
    #[arg(long, value_name = "S", default_value_t = 0, requires = "sample")]
    seed: u64,
    /// Exit with 1 on an illegal board or an unknown outcome
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    game: GameArgs,
}

impl Enumerate {
    pub fn run(self, console: Console) -> anyhow::Result<Exit> {
        let options = self.game.options();
        let (game, Enumerate { all, classes, stones, .. }) = (options.game(Size::CLASSIC)?, &self);
        let selection =
            Selection { game, turn: options.turn(), all: *all, classes: *classes, stones: *stones };
        let (total, boards): (_, Box<dyn Iterator<Item = _> + Send>) = match self.sample {
            Some(count) => (Total::Exactly(count), Box::new(selection.sample(count, self.seed)?.into_iter())),
            None => selection.enumerate().map(|boards| (boards.total(), Box::new(boards) as _))?,
        };
        let about = if matches!(total, Total::AtMost(_)) { "at most " } else { "" };
        console.note(format_args!("{game}: {about}{} to come", counted(total.upper_bound(), "row")));

        let options = GameOptions { size: Some(game.size()), ..options };
        let batch = Batch {
            game: options,
            read: ReadOptions::for_boards(),
            limits: self.game.limits(),
            ..Batch::default()
        };
        let source = Source::boards("enumeration", game.size(), total.upper_bound(), boards);
        let mut job =
            Job { strict: self.strict, ..Job::new(batch, vec![source], console) }.writing(&self.output);
        // The rows start with it anyway.
        job.batch
            .write
            .columns
            .iter_mut()
            .for_each(|columns| columns.retain(|&column| column != Column::Board));
        job.run()
    }
}
