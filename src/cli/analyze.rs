//! `inarow analyze`

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::batch_args::{InputArgs, OutputArgs, one_of};
use super::job::Job;
use super::{Console, Exit};
use crate::output::{Keep, Unique, WriteOptions};

#[derive(Args)]
pub struct Analyze {
    #[command(flatten)]
    output: OutputArgs,
    /// Write only rows of these kinds. Findings are illegal and unreadable rows, labels that are
    /// not right, and moves that don't keep the outcome; clean rows have none
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(Keep::NAMES).try_map(|kind| kind.parse::<Keep>()))]
    keep: Vec<Keep>,
    /// Write only the first legal row of each position, or of each symmetry class
    #[arg(long, value_name = "BY", value_parser = one_of::<Unique>())]
    unique: Option<Unique>,
    #[command(flatten)]
    input: InputArgs,
}

impl Analyze {
    pub fn run(self, console: Console) -> anyhow::Result<Exit> {
        let mut job = Job::reading(&self.input, console).writing(&self.output);
        job.batch.write = WriteOptions { keep: self.keep, unique: self.unique, ..job.batch.write };
        job.run()
    }
}
