//! `inarow enumerate`

use clap::Args;

use super::batch_args::{GameArgs, OutputArgs};
use super::flags::FromFlags;
use super::job::Job;
use super::progress::Progress;
use super::{Console, Exit};
use crate::batch::{Listing, OpenListing, Run};
use crate::game::Total;
use crate::text::counted;

#[derive(Args)]
#[command(mut_group("seeded", |group| group.args(["sample", "games", "balance"])))]
pub struct Enumerate {
    #[command(flatten)]
    listing: FromFlags<Listing>,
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
        let job = Job { batch: self.game.batch(), strict: self.strict, console, ..Job::default() };
        let mut job = job.writing(&self.output);
        let listing = Listing { seed: job.batch.write.seed, ..self.listing.0 };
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
