use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::problem::ProblemArg;
use super::report::{ReportStyle, print, write_indented, write_json};
use crate::cli::exit::Exit;
use crate::judge::{self, Fate, Strength, TestSet, Witness};
use crate::text::{counted, grouped, printable};

#[derive(Args)]
pub struct MeasureStrength {
    #[command(flatten)]
    problem: ProblemArg,
    /// Kattis or Polygon packages, folders, files, or - for stdin
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: ReportStyle,
    /// Above 3x3, picks the sample of allowed cases that the set is held against
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl MeasureStrength {
    pub fn run(self) -> anyhow::Result<Exit> {
        let strength = judge::strength(&self.problem.load()?, &TestSet::find(&self.paths)?, self.seed)?;
        print(|out| match self.format {
            ReportStyle::Json => write_json(out, &strength),
            ReportStyle::Text => write_report(out, &strength),
        })?;
        Ok(if count(&strength, Fate::Survives) == 0 { Exit::DONE } else { Exit::FINDINGS })
    }
}

fn count(strength: &Strength, fate: Fate) -> usize {
    strength.mistakes.iter().filter(|wrong| wrong.fate == fate).count()
}

fn write_report(out: &mut dyn Write, strength: &Strength) -> io::Result<()> {
    let (cases, files) = (counted(strength.cases, "case"), counted(strength.files as u64, "file"));
    writeln!(out, "{cases} in {files}, {} distinct", grouped(strength.distinct as u64))?;
    if strength.ignored > 0 {
        writeln!(out, "Not counted, for breaking a promise: {}", counted(strength.ignored, "case"))?;
    }
    write_coverage(out, strength)?;
    write_mistakes(out, strength)
}

fn write_coverage(out: &mut dyn Write, strength: &Strength) -> io::Result<()> {
    writeln!(out, "\nCoverage")?;
    let width = strength.coverage.iter().map(|item| grouped(item.count).len()).max().unwrap_or(0);
    for items in strength.coverage.chunk_by(|a, b| a.topic == b.topic) {
        for (i, item) in items.iter().enumerate() {
            let topic = if i == 0 { item.topic.to_string() } else { String::new() };
            writeln!(out, "  {topic:14}  {:>width$}  {}", grouped(item.count), item.name)?;
        }
    }
    let gaps: Vec<_> = strength.coverage.iter().filter(|item| item.count == 0).collect();
    writeln!(out, "\nGaps: {}", if gaps.is_empty() { "none".to_owned() } else { gaps.len().to_string() })?;
    for gap in gaps {
        writeln!(out, "  missing from the {}: {}", gap.topic, gap.name)?;
        write_indented(out, 6, gap.example.as_deref().unwrap_or_default())?;
    }
    Ok(())
}

fn write_mistakes(out: &mut dyn Write, strength: &Strength) -> io::Result<()> {
    let (caught, surviving) = (count(strength, Fate::Caught), count(strength, Fate::Survives));
    writeln!(out, "\nWrong solutions: {caught} caught, {surviving} surviving")?;
    for fate in [Fate::Caught, Fate::Harmless, Fate::Survives] {
        for wrong in strength.mistakes.iter().filter(|wrong| wrong.fate == fate) {
            let what = &wrong.description;
            match &wrong.witness {
                Some(Witness { file: Some(file), case: Some(case), .. }) => {
                    writeln!(out, "  caught    {what} ({}, case {case})", printable(file))?;
                }
                Some(Witness { board, expected, given, .. }) => {
                    writeln!(out, "  SURVIVES  {what}; here it gives \"{given}\" for \"{expected}\":")?;
                    write_indented(out, 14, board)?;
                }
                None => {
                    let tried = if strength.exhaustive { "allowed" } else { "sampled" };
                    writeln!(out, "  harmless  {what} (right on every {tried} case)")?;
                }
            }
        }
    }
    Ok(())
}
