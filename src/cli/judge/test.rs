use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use clap::Args;

use super::problem::ProblemArg;
use super::process::{Runner, was_interrupted};
use super::report::{print, write_indented};
use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::judge::{Failure, FailureKind, FaultKind, Problem, StressTest};
use crate::text::{counted, printable};

/// What a shell reports for a command that Ctrl-C ended.
const INTERRUPTED: Exit = Exit(130);

#[derive(Args)]
pub struct Test {
    #[command(flatten)]
    problem: ProblemArg,
    /// How long the solution may take for one file, by the clock
    #[arg(short, long, value_name = "SECONDS", default_value = "2", value_parser = parse_seconds)]
    time_limit: Duration,
    /// Above 3x3, picks the sample of allowed cases
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Write the input that fails to this new file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The solution and its arguments. It is started without a shell, and reads stdin
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= 86_400.0);
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds, above 0 and up to a day")
}

impl Test {
    pub fn run(self, console: Console) -> anyhow::Result<Exit> {
        let problem = self.problem.load()?;
        if let Some(path) = &self.output {
            anyhow::ensure!(!path.exists(), "{} exists already; name a new file", path.display());
        }
        let stress_test = StressTest::new(&problem, self.seed)?;
        let failure = {
            let runner = Runner::new(&self.command, self.time_limit)?;
            let bar = console
                .bar(Some(stress_test.files() as u64), "{bar:30} {human_pos}/{human_len} files, {eta} left");
            stress_test.run(&|input, max_output| runner.run(input, max_output).inspect(|_| bar.inc(1)))
        };
        if was_interrupted() {
            return Ok(INTERRUPTED);
        }
        let Some(failure) = failure? else {
            let cases = counted(
                stress_test.cases.len() as u64,
                if stress_test.is_exhaustive { "allowed case" } else { "sampled case" },
            );
            print(|out| {
                writeln!(out, "accepted: all {cases}, in {}", counted(stress_test.files() as u64, "file"))
            })?;
            return Ok(Exit::DONE);
        };
        print(|out| self.write_failure(out, &problem, &failure))?;
        if let Some(path) = &self.output {
            let saved = std::fs::File::create_new(path)
                .and_then(|mut file| file.write_all(&problem.format.write(&failure.cases)));
            saved.with_context(|| path.display().to_string())?;
        }
        Ok(Exit::FINDINGS)
    }

    fn write_failure(&self, out: &mut dyn Write, problem: &Problem, failure: &Failure) -> io::Result<()> {
        const MAX_LINES: usize = 20;

        let (headline, fault) = match &failure.kind {
            FailureKind::Rejected(fault) => {
                let what = if fault.kind == FaultKind::Answer { "answer" } else { "format" };
                (format!("wrong {what}: {}", fault.cause), Some(fault))
            }
            FailureKind::Crash(how) => (format!("crash: {how}"), None),
            FailureKind::TimeOut => (format!("time-out: still running after {:?}", self.time_limit), None),
            FailureKind::EndlessOutput => {
                ("endless output: it printed far more than the answers take".to_owned(), None)
            }
        };
        writeln!(out, "{headline}")?;
        let cases = counted(failure.cases.len() as u64, "case");
        match (&failure.cases[..], fault.and_then(|fault| Some((fault.case?, &fault.board)))) {
            ([only], _) => write_indented(out, 4, &problem.format.draw(only))?,
            (_, Some((number, board))) => {
                write_indented(out, 4, board)?;
                writeln!(out, "That is case {number} of {cases}; no smaller input that was tried fails.")?;
            }
            (_, None) => writeln!(out, "That is on {cases}; no smaller input that was tried fails.")?,
        }
        let lines = |bytes: &[u8]| String::from_utf8_lossy(bytes).lines().map(printable).collect::<Vec<_>>();
        let (input, stderr) = (lines(&problem.format.write(&failure.cases)), lines(&failure.stderr));
        if input.len() <= MAX_LINES {
            writeln!(out, "The input:")?;
            write_indented(out, 4, &input)?;
        } else if self.output.is_none() {
            writeln!(out, "Add -o FILE to keep the input.")?;
        }
        if !stderr.is_empty() {
            writeln!(out, "The end of its stderr:")?;
            write_indented(out, 4, &stderr[stderr.len().saturating_sub(MAX_LINES)..])?;
        }
        Ok(())
    }
}
