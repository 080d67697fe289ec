use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::Context;
use clap::Args;

use super::generate::progress;
use super::problem::ProblemArg;
use crate::cli::console::{Console, warn};
use crate::cli::exit::Exit;
use crate::judge::{Engine, Package, PackageFormat};
use crate::text::{counted, printable};

/// The file that holds this code, if Python has loaded it. The executable is then Python itself.
pub static PYTHON_MODULE: OnceLock<PathBuf> = OnceLock::new();

#[derive(Args)]
pub struct MakePackage {
    #[command(flatten)]
    problem: ProblemArg,
    /// The folder to write, which must be new or empty
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Write the legacy format, which verifyproblem reads, and not 2025-09, which BAPCtools reads
    #[arg(long)]
    legacy: bool,
    /// The same seed gives the same tests
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The inarow to put in the validator, if the judge can't run this one
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
}

impl MakePackage {
    pub fn run(self, console: Console) -> anyhow::Result<Exit> {
        let problem = self.problem.load()?;
        let engine = match (self.program, PYTHON_MODULE.get()) {
            (Some(program), _) => Engine::Executable(program),
            (None, Some(module)) => Engine::PythonModule(module.clone()),
            (None, None) => Engine::Executable(
                std::env::current_exe().context("can't find inarow itself; name it with --program")?,
            ),
        };
        let absolute = std::path::absolute(&self.output).context("--output")?;
        let name = printable(&absolute.file_name().unwrap_or_default().to_string_lossy());
        let format = if self.legacy { PackageFormat::Legacy } else { PackageFormat::Current };
        let package = Package { problem: &problem, name: &name, format, engine, seed: self.seed };
        let generated = package.write(&self.output, &progress(console))?;

        let (tests, folder) =
            (counted(generated.files as u64, "secret test"), printable(&self.output.to_string_lossy()));
        console.note(format_args!(
            "wrote a package with {tests} to {folder}; add your solutions to submissions/accepted"
        ));
        if matches!(package.engine, Engine::PythonModule(_)) {
            console.note("its validator needs CPython 3.10 or later on the judge; with --program it doesn't");
        }
        if !name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
            warn(format_args!("the name of a package's folder may hold only a-z and 0-9; rename {name}"));
        }
        Ok(Exit::DONE)
    }
}
