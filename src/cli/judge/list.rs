use anyhow::Context;
use clap::Args;

use super::report::print;
use crate::cli::exit::Exit;
use crate::judge::{BUILT_INS, Problem, built_in};

#[derive(Args)]
pub struct ListProblems {
    /// The built-in problem to print
    name: Option<String>,
}

impl ListProblems {
    pub fn run(self) -> anyhow::Result<Exit> {
        if let Some(name) = &self.name {
            let unknown =
                || format!("no built-in problem is called {name:?}; `inarow judge list` names them");
            let toml = built_in(name).with_context(unknown)?;
            print(|out| out.write_all(toml.as_bytes()))?;
        } else {
            let width = BUILT_INS.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
            for (name, toml) in BUILT_INS {
                let problem = Problem::parse(name, toml)?;
                print(|out| writeln!(out, "{name:width$}  {}", problem.title()))?;
            }
        }
        Ok(Exit::DONE)
    }
}
