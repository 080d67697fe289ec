use std::path::PathBuf;

use clap::Args;

use super::problem::ProblemArg;
use crate::cli::console::warn;
use crate::cli::exit::Exit;
use crate::judge::{self, Input};
use crate::text::counted;

#[derive(Args)]
pub struct SolveInput {
    #[command(flatten)]
    problem: ProblemArg,
    /// The input, or - for stdin
    #[arg(default_value = "-")]
    file: PathBuf,
}

impl SolveInput {
    pub fn run(self) -> anyhow::Result<Exit> {
        let problem = self.problem.load()?;
        let solved = judge::solve(&problem, Input::open(&self.file)?, &mut std::io::stdout().lock())?;
        for mut broken_promise in solved.first_broken_promises.iter().cloned() {
            broken_promise.cause += "; answered as it stands";
            warn(broken_promise);
        }
        if let more @ 1.. = solved.broken_promises - solved.first_broken_promises.len() as u64 {
            warn(format_args!("{} broke a promise too", counted(more, "more case")));
        }
        Ok(Exit::DONE)
    }
}
