//! Runs a batch for a command: opens its outputs first, and puts them in place only when all is done.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::batch_args::{InputArgs, OutputArgs};
use super::console::warn;
use super::exit::ignore_closed_pipe;
use super::output::Output;
use super::paths::{self, Place};
use super::progress::Progress;
use super::{Console, Exit};
use crate::batch::{Batch, Run};
use crate::input::Source;
use crate::output::Format;
use crate::report::{self, ReportFormat};
use crate::solve::SolverCache;

#[derive(Default)]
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

impl<'a> Report<'a> {
    pub fn new(path: Option<&'a Path>, format: Option<ReportFormat>) -> Report<'a> {
        Report { place: Place::new(path), format: format.or(path.and_then(ReportFormat::of_path)) }
    }

    pub fn format(self) -> ReportFormat {
        self.format.unwrap_or(ReportFormat::Text)
    }

    pub fn open(self) -> anyhow::Result<Output> {
        Output::open(self.place, self.format.is_some())
    }
}

impl<'a> Job<'a> {
    pub fn reading(input: &'a InputArgs, console: Console) -> Job<'a> {
        Job {
            batch: input.batch(),
            sources: paths::sources(&input.files),
            files: paths::or_stdin(&input.files),
            against: input.against.as_deref(),
            strict: input.strict,
            console,
            ..Job::default()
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
        if let (Some(Place::Path(path)), None) = (rows, batch.write.format) {
            let name = paths::name(path);
            ensure!(
                ReportFormat::of_path(path).is_none(),
                "rows can't be written as {name}; for a report, use inarow stats -o {name}, or add --stats {name}"
            );
        }
        if rows.is_some_and(Place::is_terminal) {
            ensure!(
                batch.write.format != Some(Format::Parquet),
                "Parquet is not for a terminal; give -o OUT"
            );
            batch.write.as_text = true;
        }
        let in_place = paths::check(&files, against, rows, report.map(|report| report.place))?;
        let mut output = rows.map(|rows| Output::open(rows, batch.write.format.is_some())).transpose()?;
        let mut report_output = report.map(Report::open).transpose()?;

        if files.iter().any(|file| file == "-") && io::stdin().is_terminal() {
            console.note("Waiting for rows on stdin; end them with Ctrl-D, or name a FILE");
        }
        let mut progress = Progress::new(console);
        (progress.tells_reading, progress.has_report) = (!files.is_empty(), report.is_some());
        let mut writer = output.as_mut().map(|output| RowWriter {
            output,
            progress: rows.is_some_and(Place::is_terminal).then_some(&progress),
            outlives_reader: strict || report.is_some(),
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
        drop(progress);
        let summary = summary?;
        ensure!(
            !in_place || summary.skipped.notes == 0,
            "writing over the input would drop its titles or comments; choose another OUT"
        );
        ensure!(
            !in_place || !summary.inputs.iter().any(|input| input.reading.starts_with("--rows")),
            "writing over the input would drop what stands around its rows; choose another OUT"
        );

        report::unreadable_rows(&summary).into_iter().for_each(warn);
        let is_read_as_text = report.is_some_and(|report| {
            rows.is_none() && report.place == Place::Stdout && report.format() == ReportFormat::Text
        });
        if let (Some(report), Some(output)) = (report, &mut report_output) {
            output.write_text(&summary.render_in_colour(report.format()))?;
        }
        output.map(|output| output.commit(in_place)).transpose()?;
        report_output.map(|output| output.commit(false)).transpose()?;
        if !is_read_as_text {
            console.note(report::brief(&summary));
        }
        Ok(Exit::for_summary(&summary, strict))
    }
}

struct RowWriter<'a> {
    output: &'a mut Output,
    /// The bar, if it is on the same terminal. The rows then scroll by above it.
    progress: Option<&'a Progress>,
    /// Whether the job goes on once a reader such as `head` has gone: its exit code or its report is about all rows.
    outlives_reader: bool,
}

impl Write for RowWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = match self.progress {
            Some(progress) => progress.suspend(|| self.output.write_all(bytes)),
            None => self.output.write_all(bytes),
        };
        if self.outlives_reader { ignore_closed_pipe(written) } else { written }.map(|()| bytes.len())
    }

    /// [`Output::commit`] flushes.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
