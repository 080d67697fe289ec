//! `inarow enumerate`

use std::sync::atomic::AtomicBool;

use clap::Args;

use super::batch_args::OutputArgs;
use super::game_args::GameArgs;
use super::job::Job;
use super::progress::Progress;
use super::{Console, Exit};
use crate::batch::{Batch, Listing};
use crate::game::Total;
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
    #[arg(long, value_name = "N", group = "seeded")]
    sample: Option<u64>,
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
        let Enumerate { all, classes, stones, sample, strict, .. } = self;
        let batch = Batch { game: self.game.options(), limits: self.game.limits(), ..Batch::default() };
        let mut job = Job { strict, ..Job::new(batch, Vec::new(), console) }.writing(&self.output);
        let listing = Listing { all, classes, stones, sample, seed: job.batch.write.seed };
        let (source, game, total) =
            listing.open(&mut job.batch, &Progress::new(console, false), &AtomicBool::new(false))?;
        let about = if matches!(total, Total::AtMost(_)) { "at most " } else { "" };
        console.note(format_args!("{game}: {about}{} to come", counted(total.upper_bound(), "row")));
        Job { sources: vec![source], ..job }.run()
    }
}
