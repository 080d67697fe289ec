//! `inarow analyze`

use clap::Args;

use super::batch_args::{InputArgs, OutputArgs};
use super::job::Job;
use super::{Console, Exit};

#[derive(Args)]
pub struct Analyze {
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    input: InputArgs,
}

impl Analyze {
    pub fn run(self, console: Console) -> anyhow::Result<Exit> {
        Job::reading(&self.input, console).writing(&self.output).run()
    }
}
