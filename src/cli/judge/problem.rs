use std::path::PathBuf;

use clap::Args;

use crate::cli::console::warn;
use crate::judge::{Error, Problem};

#[derive(Args)]
pub struct ProblemArg {
    /// A built-in problem's name, or the path of a problem's TOML file
    problem: PathBuf,
}

impl ProblemArg {
    pub fn load(&self) -> Result<Problem, Error> {
        let problem = Problem::load(&self.problem)?;
        problem.warnings().iter().for_each(warn);
        Ok(problem)
    }
}
