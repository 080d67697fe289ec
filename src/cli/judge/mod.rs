//! `inarow judge`: test files for programming judges.

mod check;
mod generate;
mod list;
mod package;
mod problem;
#[cfg(unix)]
mod process;
mod protocol;
mod report;
mod solve;
mod strength;
#[cfg(unix)]
mod test;
mod testlib;
mod validate;

use clap::Subcommand;

#[cfg(feature = "python")]
pub use package::PYTHON_MODULE;
pub use protocol::{respell_call, usage_exit};

use super::console::Console;
use super::exit::Exit;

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
    /// Write a Kattis problem package, with tests, a validator and a statement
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
