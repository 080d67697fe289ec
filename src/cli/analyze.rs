//! `inarow analyze`

use clap::Args;

use super::batch_args::{InputArgs, OutputArgs, one_of};
use super::job::Job;
use super::{Console, Exit};
use crate::output::Unique;

#[derive(Args)]
pub struct Analyze {
    #[command(flatten)]
    output: OutputArgs,
    /// Write only the first legal row of each position, or of each symmetry class
    #[arg(long, value_name = "BY", value_parser = one_of::<Unique>())]
    unique: Option<Unique>,
    #[command(flatten)]
    input: InputArgs,
}

impl Analyze {
    pub fn run(self, console: Console) -> anyhow::Result<Exit> {
        let mut job = Job::reading(&self.input, console).writing(&self.output);
        job.batch.write.unique = self.unique;
        job.run()
    }
}
