//! `inarow judge`: test files for programming judges.

mod check;
mod generate;
mod list;
mod package;
#[cfg(unix)]
mod process;
mod protocol;
mod solve;
mod strength;
#[cfg(unix)]
mod test;
mod testlib;
mod validate;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};
use serde::Serialize;

#[cfg(feature = "python")]
pub use package::PYTHON_MODULE;
pub use protocol::{respell_call, usage_exit};

use super::console::{Console, warn};
use super::exit::{Exit, ignore_closed_pipe};
use crate::judge::{Error, Problem};

#[derive(Subcommand)]
pub enum Judge {
    /// Name the built-in problems, or print one's TOML to start a new problem from
    List(list::ListProblems),
    /// Print the answers to an input, as an accepted solution does
    Solve(solve::SolveInput),
    /// Report every fault in the format, limits, boards and answers of test files
    Validate(validate::Validate),
    /// Give a verdict on a contestant's output
    Check(check::Check),
    /// Report what a test set covers, and which wrong solutions it lets pass
    Strength(strength::MeasureStrength),
    /// Write a small valid test set that catches every known mistake
    Generate(generate::Generate),
    /// Write a Kattis problem package, with tests, validators and a statement
    Package(package::MakePackage),
    /// Run a solution on every allowed case, and show the simplest that it fails
    #[cfg(unix)]
    Test(test::Test),
}

impl Judge {
    pub fn run(self, console: Console) -> anyhow::Result<Exit> {
        match self {
            Judge::List(list) => list.run(),
            Judge::Solve(solve) => solve.run(),
            Judge::Validate(validate) => validate.run(console),
            Judge::Check(check) => check.run(),
            Judge::Strength(strength) => strength.run(),
            Judge::Generate(generate) => generate.run(console),
            Judge::Package(package) => package.run(console),
            #[cfg(unix)]
            Judge::Test(test) => test.run(console),
        }
    }
}

#[derive(Args)]
struct ProblemArg {
    /// A built-in problem's name, or the path of a problem's TOML file
    problem: PathBuf,
}

impl ProblemArg {
    fn load(&self) -> Result<Problem, Error> {
        let problem = Problem::load(&self.problem)?;
        problem.warnings().iter().for_each(warn);
        Ok(problem)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum ReportStyle {
    #[default]
    Text,
    Json,
}

/// Prints a report. Its findings decide the exit code even if a reader such as `head` closes the pipe.
fn print(report: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    ignore_closed_pipe(report(&mut stdout).and_then(|()| stdout.flush()))
}

fn write_json(out: &mut dyn Write, report: &impl Serialize) -> io::Result<()> {
    #[derive(Serialize)]
    struct VersionedReport<T> {
        version: u32,
        #[serde(flatten)]
        report: T,
    }

    serde_json::to_writer_pretty(&mut *out, &VersionedReport { version: 1, report })?;
    writeln!(out)
}

fn write_indented(out: &mut dyn Write, indent: usize, lines: &[String]) -> io::Result<()> {
    lines.iter().try_for_each(|line| writeln!(out, "{:indent$}{line}", ""))
}
