use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::Args;

use super::problem::ProblemArg;
use super::protocol::{Protocol, Ruling, conclude};
use super::report::print;
use super::testlib;
use crate::cli::exit::Exit;
use crate::judge::{self, Input, Judgement, Tolerance};
use crate::text::counted;

#[derive(Args)]
#[command(override_usage = "inarow judge check <PROBLEM> <INPUT> <OUTPUT> [ANSWER]
       inarow judge check <PROBLEM> --protocol kattis <INPUT> <ANSWER> <FEEDBACK_DIR> [FLAG]... < OUTPUT
       inarow judge check <PROBLEM> --protocol testlib <INPUT> <OUTPUT> <ANSWER> [REPORT [-appes]]")]
pub struct Check {
    #[command(flatten)]
    problem: ProblemArg,
    /// The files that the usage names. The judge's ANSWER is checked against perfect play too
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Take a judging system's arguments, and end with its exit codes
    #[arg(long)]
    protocol: Option<Protocol>,
    #[command(flatten)]
    group: testlib::GroupArgs,
    /// testlib's -appes: the report is XML.
    #[arg(long, hide = true, requires = "protocol")]
    appes: bool,
}

impl Check {
    pub fn run(self) -> anyhow::Result<Exit> {
        let ruling = match self.protocol {
            None => self.plainly(),
            Some(Protocol::Kattis) => self.for_kattis(),
            Some(Protocol::Testlib) => self.for_testlib(),
        };
        conclude(self.protocol, ruling)
    }

    fn plainly(&self) -> anyhow::Result<Ruling> {
        let ([input, output] | [input, output, _]) = &self.files[..] else {
            bail!("check takes INPUT OUTPUT [ANSWER]");
        };
        let (ruling, detail) = self.judge(input, output, self.files.get(2), Tolerance::default())?;
        print(|out| writeln!(out, "{}", describe(ruling, &detail)))?;
        Ok(ruling)
    }

    fn for_kattis(&self) -> anyhow::Result<Ruling> {
        let [input, answers, feedback, flags @ ..] = &self.files[..] else {
            bail!("a Kattis output validator takes INPUT ANSWER FEEDBACK_DIR, and the output on stdin");
        };
        let flags: Vec<_> = flags.iter().map(|flag| flag.to_string_lossy()).collect();
        let judge = || self.judge(input, Path::new("-"), Some(answers), Tolerance::kattis(&flags)?);
        let (ruling, detail) =
            judge().inspect_err(|error| _ = save(&feedback.join("judgeerror.txt"), &format!("{error:#}")))?;
        save(&feedback.join("judgemessage.txt"), &describe(ruling, &detail))?;
        Ok(ruling)
    }

    fn for_testlib(&self) -> anyhow::Result<Ruling> {
        let ([input, output, answers] | [input, output, answers, _]) = &self.files[..] else {
            bail!("a testlib checker takes INPUT OUTPUT ANSWER [REPORT [-appes]]");
        };
        let judged = self.judge(input, output, Some(answers), Tolerance::testlib());
        let (ruling, detail) = judged.unwrap_or_else(|error| (Ruling::Failed, format!("{error:#}")));
        _ = writeln!(io::stderr(), "{} {detail}", testlib::names(ruling)[0]);
        if let Some(report) = self.files.get(3) {
            save(report, &if self.appes { testlib::xml_report(ruling, &detail) } else { detail })?;
        }
        Ok(ruling)
    }

    /// The ruling, and its reason.
    fn judge(
        &self,
        input: &Path,
        output: &Path,
        answers: Option<&PathBuf>,
        tolerance: Tolerance,
    ) -> anyhow::Result<(Ruling, String)> {
        let paths = [input, output].into_iter().chain(answers.map(PathBuf::as_path));
        ensure!(paths.filter(|&path| path == "-").count() <= 1, "only one of the files can be stdin");
        // To testlib, an output file that was never made is the contestant's fault.
        let is_missing = self.protocol == Some(Protocol::Testlib) && output != "-" && !output.exists();
        let output =
            if is_missing { Input::new("no output file", io::empty()) } else { Input::open(output)? };
        let answers = answers.map(|path| Input::open(path)).transpose()?;
        Ok(match judge::check(&self.problem.load()?, Input::open(input)?, output, answers, tolerance)? {
            Judgement::Accepted(cases) => (Ruling::Passed, counted(cases, "case")),
            Judgement::WrongAnswer(fault) => (Ruling::WrongAnswer, fault.to_string()),
            Judgement::WrongFormat(fault) => (Ruling::WrongFormat, fault.to_string()),
        })
    }
}

fn describe(ruling: Ruling, detail: &str) -> String {
    match ruling {
        Ruling::Passed => format!("accepted: {detail}"),
        Ruling::WrongAnswer => format!("wrong answer: {detail}"),
        _ => format!("wrong format: {detail}"),
    }
}

fn save(path: &Path, message: &str) -> anyhow::Result<()> {
    std::fs::write(path, format!("{message}\n")).with_context(|| path.display().to_string())
}
