use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::problem::ProblemArg;
use super::protocol::{Protocol, Ruling, conclude};
use super::report::{ReportStyle, print, write_json};
use super::testlib;
use crate::cli::console::Console;
use crate::cli::exit::Exit;
use crate::judge::{self, Input, LineEnds, Problem, TestSet, Validation};
use crate::text::counted;

#[derive(Args)]
pub struct Validate {
    #[command(flatten)]
    problem: ProblemArg,
    /// Kattis or Polygon packages, folders, files, or - for stdin
    #[arg(value_name = "PATH", default_value = "-")]
    paths: Vec<PathBuf>,
    /// How to print the report
    #[arg(long, value_enum, default_value_t, conflicts_with = "protocol")]
    format: ReportStyle,
    /// Take a judging system's arguments, and end with its exit codes
    #[arg(long)]
    protocol: Option<Protocol>,
    /// The line ends that files must have [default: lf, but either for Polygon's tests and testlib]
    #[arg(long, value_name = "lf|crlf|either")]
    line_ends: Option<LineEnds>,
    #[command(flatten)]
    group: testlib::GroupArgs,
    #[command(flatten)]
    logs: testlib::ValidatorLogs,
}

impl Validate {
    pub fn run(self, console: Console) -> anyhow::Result<Exit> {
        conclude(self.protocol, self.rule(console))
    }

    fn rule(&self, console: Console) -> anyhow::Result<Ruling> {
        let problem = self.problem.load()?;
        let validation = match self.protocol {
            None => judge::validate(&problem, &TestSet::find(&self.paths)?, self.line_ends)?,
            // Any words in the place of paths are flags that a package has for its other validators.
            Some(Protocol::Kattis) => {
                judge::validate(&problem, &TestSet::find(&["-".into()])?, self.line_ends)?
            }
            Some(Protocol::Testlib) => self.for_testlib(&problem)?,
        };
        match (self.protocol, self.format) {
            // Judging systems show a validator's stderr. The exit code stands even if that is closed.
            (Some(_), _) => _ = write_faults(&mut io::BufWriter::new(io::stderr()), &validation),
            (None, ReportStyle::Json) => print(|out| write_json(out, &validation))?,
            (None, ReportStyle::Text) => {
                print(|out| {
                    write_faults(out, &validation)?;
                    validation.notes.iter().try_for_each(|note| writeln!(out, "{note}"))
                })?;
                console.note(summary(&validation));
            }
        }
        Ok(if validation.valid { Ruling::Passed } else { Ruling::InvalidInput })
    }

    fn for_testlib(&self, problem: &Problem) -> anyhow::Result<Validation> {
        // testlib wants CRLF on Windows, where Polygon runs it, and LF elsewhere.
        let line_ends = self.line_ends.unwrap_or(LineEnds::Either);
        let mut text = None;
        let validation = match &self.paths[..] {
            [path] if self.logs.need_the_text() => {
                let (name, bytes) = Input::open(path)?.into_parts()?;
                judge::validate_input(problem, Input::new(name, &text.insert(bytes)[..]), line_ends)?
            }
            paths => judge::validate(problem, &TestSet::find(paths)?, Some(line_ends))?,
        };
        if validation.valid {
            self.logs.write_overview(problem, &validation)?;
            text.map_or(Ok(()), |text| self.logs.write_cases(problem, &text))?;
        }
        Ok(validation)
    }
}

fn write_faults(out: &mut dyn Write, validation: &Validation) -> io::Result<()> {
    validation.faults.iter().try_for_each(|fault| writeln!(out, "{fault}"))
}

fn summary(Validation { valid, files, faults, .. }: &Validation) -> String {
    let inputs = counted(files.len() as u64, "input");
    let answers = counted(files.iter().map(|file| file.answers.len() as u64).sum(), "answer file");
    let cases = counted(files.iter().map(|file| file.cases).sum(), "case");
    let verdict = if *valid { "valid".to_owned() } else { counted(faults.len() as u64, "fault") };
    format!("{inputs}, {answers}, {cases}: {verdict}")
}
