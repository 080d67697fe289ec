use std::path::PathBuf;

use clap::Args;

use super::problem::ProblemArg;
use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::judge::{self, Extent, Naming};
use crate::text::{counted, printable};

#[derive(Args)]
pub struct Generate {
    #[command(flatten)]
    problem: ProblemArg,
    /// The folder to write, which must be new or empty
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The same seed gives the same files
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Write every allowed case
    #[arg(long)]
    exhaustive: bool,
    /// Name the files 01.in and 01.ans, or 01 and 01.a
    #[arg(long, value_name = "kattis|polygon", default_value_t)]
    names: Naming,
}

impl Generate {
    pub fn run(self, console: Console) -> anyhow::Result<Exit> {
        let extent = if self.exhaustive { Extent::Exhaustive } else { Extent::Strong { seed: self.seed } };
        let problem = self.problem.load()?;
        let generated = judge::generate(&problem, extent, self.names, &self.output, &progress(console))?;
        let (cases, inputs) = (counted(generated.cases, "case"), counted(generated.files as u64, "input"));
        let folder = printable(&self.output.to_string_lossy());
        console.note(format_args!("wrote {cases} in {inputs}, with answers, to {folder}"));
        Ok(Exit::DONE)
    }
}

/// Shows on a terminal how the writing of a test set goes.
pub fn progress(console: Console) -> impl Fn(usize, usize) {
    let bar = console.bar(None, "{spinner} {msg}  {elapsed}").with_message("Choosing cases");
    move |done, total| bar.set_message(format!("Writing input {} of {total}", done + 1))
}
