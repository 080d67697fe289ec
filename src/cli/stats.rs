//! `inarow stats`

use std::io::Read;
use std::path::PathBuf;

use anyhow::Context;
use clap::{Args, ValueHint};

use super::batch_args::InputArgs;
use super::flags::one_of;
use super::job::{Job, Report};
use super::{Console, Exit, paths};
use crate::report::ReportFormat;
use crate::stats::Summary;

#[derive(Args)]
pub struct Stats {
    /// Write to OUT instead of stdout
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,
    /// The format of the report [default: by OUT's extension, else text]
    #[arg(long, value_parser = one_of::<ReportFormat>())]
    format: Option<ReportFormat>,
    /// The files are JSON summaries of shards; report on the whole
    #[arg(long, conflicts_with_all = InputArgs::reading_ids())]
    merge: bool,
    #[command(flatten)]
    input: InputArgs,
}

impl Stats {
    pub fn run(self, console: Console) -> anyhow::Result<Exit> {
        let report = Report::new(self.output.as_deref(), self.format);
        if !self.merge {
            return Job { report: Some(report), ..Job::reading(&self.input, console) }.run();
        }
        let mut whole: Option<Summary> = None;
        for source in paths::sources(&self.input.files) {
            let name = crate::text::printable(&source.name);
            let mut json = Vec::new();
            let read = || -> anyhow::Result<()> {
                source.open()?.read_to_end(&mut json)?;
                let shard = Summary::from_json(&json)?;
                match &mut whole {
                    Some(whole) => whole.merge(&shard)?,
                    None => whole = Some(shard),
                }
                Ok(())
            };
            read().context(name)?;
        }
        let whole = whole.context("there is nothing to merge")?;
        let mut output = report.open()?;
        output.write_text(&whole.render_in_colour(report.format()))?;
        output.commit(false)?;
        Ok(Exit::for_summary(&whole, self.input.strict))
    }
}
