//! `inarow enumerate`

use clap::Args;

use super::batch_args::OutputArgs;
use super::game_args::GameArgs;
use super::job::Job;
use super::progress::Progress;
use super::{Console, Exit};
use crate::batch::{Batch, Listing, OpenListing, Run, StoneRange};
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
    /// Only boards with N marks, or with A to B
    #[arg(long, value_name = "N|A-B")]
    stones: Option<StoneRange>,
    /// Draw N different boards at random
    #[arg(long, value_name = "N", group = "seeded")]
    sample: Option<u64>,
    /// Play N games, and list the board before each move, with game, ply and move
    #[arg(long, value_name = "N", group = "seeded")]
    games: Option<u32>,
    /// In those games, the chance of a random move in place of a best one [default: 1]
    #[arg(long, value_name = "P")]
    mistakes: Option<f64>,
    /// As many rows for each value: win, draw and loss
    #[arg(long, group = "seeded")]
    balance: bool,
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
        let Enumerate { all, classes, stones, sample, games, mistakes, balance, strict, .. } = self;
        let batch = Batch { game: self.game.options(), limits: self.game.limits(), ..Batch::default() };
        let mut job = Job { strict, ..Job::new(batch, Vec::new(), console) }.writing(&self.output);
        let listing =
            Listing { all, classes, stones, sample, games, mistakes, balance, seed: job.batch.write.seed };
        let progress = Progress::new(console);
        let run = Run { monitor: Some(&progress), solvers: Some(&job.solvers), ..Run::default() };
        let OpenListing { source, game, total } = listing.open(&mut job.batch, &run)?;
        drop(run);
        drop(progress);
        let about = if matches!(total, Total::AtMost(_)) { "at most " } else { "" };
        console.note(format_args!("{game}: {about}{} to come", counted(total.upper_bound(), "row")));
        Job { sources: vec![source], ..job }.run()
    }
}
