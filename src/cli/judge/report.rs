use std::io::{self, BufWriter, Write};

use clap::ValueEnum;
use serde::Serialize;

use crate::cli::exit::ignore_closed_pipe;

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum ReportStyle {
    #[default]
    Text,
    Json,
}

/// Prints a report. Its findings decide the exit code even if a reader such as `head` closes the pipe.
pub fn print(report: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    ignore_closed_pipe(report(&mut stdout).and_then(|()| stdout.flush()))
}

pub fn write_json(out: &mut dyn Write, report: &impl Serialize) -> io::Result<()> {
    #[derive(Serialize)]
    struct VersionedReport<T> {
        version: u32,
        #[serde(flatten)]
        report: T,
    }

    serde_json::to_writer_pretty(&mut *out, &VersionedReport { version: 1, report })?;
    writeln!(out)
}

pub fn write_indented(out: &mut dyn Write, indent: usize, lines: &[String]) -> io::Result<()> {
    lines.iter().try_for_each(|line| writeln!(out, "{:indent$}{line}", ""))
}
