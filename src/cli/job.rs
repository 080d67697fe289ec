//! Runs a batch for a command: opens its outputs first, and puts them in place only when all is done.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::batch_args::{InputArgs, OutputArgs};
use super::paths::{self, Destination, Place};
use super::pipe::IgnoreClosed;
use super::progress::Progress;
use super::{Console, Exit};
use crate::batch::{Batch, Run};
use crate::input::Source;
use crate::output::Format;
use crate::report::{self, ReportFormat};
use crate::solve::SolverCache;
use crate::stats::Summary;

pub struct Job<'a> {
    pub batch: Batch,
    pub sources: Vec<Source<'static>>,
    /// The paths of the sources, if they are files or stdin.
    pub files: Vec<PathBuf>,
    pub against: Option<&'a Path>,
    /// Where the rows go, if anywhere.
    pub rows: Option<Place<'a>>,
    pub report: Option<Report<'a>>,
    pub strict: bool,
    pub solvers: SolverCache,
    pub console: Console,
}

/// Where the statistics go, and as what.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    place: Place<'a>,
    /// `None` if neither a flag nor the extension has chosen one, which gives text.
    format: Option<ReportFormat>,
}

pub struct OpenReport {
    destination: Destination,
    format: ReportFormat,
}

impl<'a> Report<'a> {
    pub fn new(path: Option<&'a Path>, format: Option<ReportFormat>) -> Report<'a> {
        Report { place: Place::new(path), format: format.or(path.and_then(ReportFormat::of_path)) }
    }

    fn format(self) -> ReportFormat {
        self.format.unwrap_or(ReportFormat::Text)
    }

    pub fn open(self, console: Console) -> anyhow::Result<OpenReport> {
        Ok(OpenReport {
            destination: self.place.open(self.format.is_some(), console)?,
            format: self.format(),
        })
    }
}

impl OpenReport {
    pub fn write(mut self, summary: &Summary) -> anyhow::Result<Destination> {
        self.destination.write_text(&summary.render_in_colour(self.format))?;
        Ok(self.destination)
    }
}

impl<'a> Job<'a> {
    pub fn new(batch: Batch, sources: Vec<Source<'static>>, console: Console) -> Job<'a> {
        Job {
            batch,
            sources,
            files: Vec::new(),
            against: None,
            rows: None,
            report: None,
            strict: false,
            solvers: SolverCache::default(),
            console,
        }
    }

    pub fn reading(input: &'a InputArgs, console: Console) -> Job<'a> {
        let job = Job::new(input.batch(), paths::sources(&input.files), console);
        Job {
            files: paths::or_stdin(&input.files),
            against: input.against.as_deref(),
            strict: input.strict,
            ..job
        }
    }

    pub fn writing(mut self, output: &'a OutputArgs) -> Job<'a> {
        self.batch.write = output.options();
        let report = output.stats.as_deref().map(|path| Report::new(Some(path), None));
        Job { rows: Some(Place::new(output.output.as_deref())), report, ..self }
    }

    pub fn run(self) -> anyhow::Result<Exit> {
        let Job { mut batch, sources, files, against, rows, report, strict, solvers, console } = self;
        ensure!(
            report.is_some() || batch.audits.group_by.is_none(),
            "--group-by needs --stats FILE to write the groups to"
        );
        if rows.is_some_and(Place::is_terminal) {
            ensure!(
                batch.write.format != Some(Format::Parquet),
                "Parquet is not for a terminal; give -o OUT"
            );
            batch.write.as_text = true;
        }
        let in_place = paths::check(&files, against, rows, report.map(|report| report.place))?;
        let mut output = rows.map(|rows| rows.open(batch.write.format.is_some(), console)).transpose()?;
        let open_report = report.map(|report| report.open(console)).transpose()?;

        if files.iter().any(|file| file == "-") && std::io::stdin().is_terminal() {
            console.note("Waiting for rows on stdin; end them with Ctrl-D, or name a FILE");
        }
        let mut progress = Progress::new(console);
        (progress.tells_reading, progress.has_report) = (!files.is_empty(), report.is_some());
        let mut writer = output.as_mut().map(|output| {
            let mut writer: Box<dyn Write + Send> = Box::new(output.writer());
            if rows.is_some_and(Place::is_terminal) {
                writer = Box::new(progress.above(writer));
            }
            // The exit code and the statistics are about all rows, however few the reader takes.
            if strict || report.is_some() {
                writer = Box::new(IgnoreClosed(writer));
            }
            writer
        });
        let run = Run {
            sources,
            output: writer.as_mut().map(|writer| writer as _),
            full_statistics: report.is_some(),
            counts_only: report.is_none_or(|report| report.format() == ReportFormat::Csv),
            against: against.map(paths::source),
            monitor: Some(&progress),
            solvers: Some(&solvers),
            ..Run::default()
        };
        let summary = batch.run(run);
        drop(writer);
        drop(progress);
        let summary = summary?;
        ensure!(
            !in_place || summary.skipped.notes == 0,
            "writing over the input would drop its titles or comments; choose another OUT"
        );

        report::unreadable_rows(&summary).into_iter().for_each(|line| console.warn(line));
        let is_read_as_text = report.is_some_and(|report| {
            rows.is_none() && report.place == Place::Stdout && report.format() == ReportFormat::Text
        });
        let report = open_report.map(|report| report.write(&summary)).transpose()?;
        output.map(|output| output.commit(in_place)).transpose()?;
        report.map(|report| report.commit(false)).transpose()?;
        if !is_read_as_text {
            console.note(report::brief(&summary));
        }
        Ok(Exit::for_summary(&summary, strict))
    }
}
