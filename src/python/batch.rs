//! Jobs over many rows.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use arrow_array::{ArrayRef, RecordBatch, UInt64Array};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyDict, PyList};

use super::SOLVERS;
use super::error::{KEYWORD, refusal};
use super::keywords::Keywords;
use super::stream::{self, Stream};
use super::work::interruptible;
use crate::batch::{Batch, Listing, Monitor, Precedent, Run};
use crate::input::{Flags, Source};
use crate::options::names_of;
use crate::output::{Collected, MoveForm};
use crate::report::ReportFormat;
use crate::stats::{PartialSummary, Summary};
use crate::sync::lock;

/// A batch, and what it is to read.
struct Job {
    batch: Batch,
    sources: Vec<Source<'static>>,
    against: Option<Source<'static>>,
    threads: Option<u16>,
}

/// What `inarow.Prepared` has learned from its example.
#[pyclass(frozen, name = "Precedent", module = "inarow._engine")]
pub struct Prepared(Arc<Precedent>);

/// Keeps the reading of the first source, as keywords.
#[derive(Default)]
struct FirstReading(OnceLock<String>);

impl Monitor for FirstReading {
    fn reading(&self, _source: &str, flags: &Flags) {
        self.0.get_or_init(|| flags.render(KEYWORD));
    }
}

#[derive(Default)]
struct Warnings(Mutex<Vec<String>>);

impl Monitor for Warnings {
    fn warning(&self, message: &str) {
        lock(&self.0).push(message.into());
    }
}

/// `data` is a list of paths, or the loan of a frame.
fn sources(data: &Bound<PyAny>) -> PyResult<Vec<Source<'static>>> {
    match data.is_instance_of::<PyList>() {
        true => Ok(data.extract::<Vec<PathBuf>>()?.into_iter().map(Source::path).collect()),
        false => Ok(vec![stream::borrow(data)?]),
    }
}

impl Job {
    /// A job with default options. It takes the keywords that are no options of a batch.
    fn new(sources: Vec<Source<'static>>, keywords: &mut Keywords) -> PyResult<Job> {
        let prepared = keywords.take("_precedent").map(|it| it.cast_into::<Prepared>()).transpose()?;
        let batch = Batch { precedent: prepared.map(|it| Arc::clone(&it.get().0)), ..Batch::default() };
        Ok(Job { batch, sources, against: None, threads: keywords.parsed("threads")? })
    }

    fn run<T: Send>(self, py: Python, work: impl FnOnce(Batch, Run) -> PyResult<T> + Send) -> PyResult<T> {
        let Job { batch, sources, against, threads } = self;
        interruptible(py, threads, |cancel| {
            work(batch, Run { sources, against, cancel, solvers: Some(&SOLVERS), ..Run::default() })
        })?
    }
}

/// Returns the rows that are kept, with the added columns; their indices, unless they are all as they came; and
/// the keywords of the reading. The own columns of a frame are left to its owner.
#[pyfunction]
pub fn analyze(
    data: &Bound<PyAny>,
    keywords: &Bound<PyDict>,
    moves_as_bits: bool,
) -> PyResult<(Stream, Option<Stream>, String)> {
    let mut keywords = Keywords::new(Some(keywords))?;
    let mut job = Job::new(sources(data)?, &mut keywords)?;
    keywords.fill(&mut job.batch.groups_mut(), "analyze")?;
    let moves = if moves_as_bits { MoveForm::Bits } else { MoveForm::List };
    let with_inputs = data.is_instance_of::<PyList>();
    job.run(data.py(), |batch, run| {
        let reading = FirstReading::default();
        let Run { sources, solvers, cancel, .. } = run;
        let run = Run { sources, solvers, cancel, monitor: Some(&reading), ..Run::default() };
        let ((mut schema, Collected { batches, kept }), summary) = batch.collect(run, with_inputs, moves)?;
        if !with_inputs {
            Arc::make_mut(&mut schema).metadata.insert("number_from", batch.write.number_from.to_string());
        }
        let is_all = |kept: &Vec<u64>| summary.left_out == 0 && kept.iter().copied().eq(0..kept.len() as u64);
        let kept =
            kept.filter(|kept| !is_all(kept)).map(|kept| Arc::new(UInt64Array::from(kept)) as ArrayRef);
        let kept =
            kept.map(|kept| RecordBatch::try_from_iter([("kept", kept)])).transpose().map_err(refusal)?;
        let kept = kept.map(|kept| Stream { schema: kept.schema(), batches: vec![kept] });
        Ok((Stream { schema, batches }, kept, reading.0.into_inner().unwrap_or_default()))
    })
}

/// Finds the reading of an example. Returns what to pass on as the keyword `_precedent`, and that reading.
#[pyfunction]
pub fn prepare(data: &Bound<PyAny>, keywords: &Bound<PyDict>) -> PyResult<(Prepared, String)> {
    let mut keywords = Keywords::new(Some(keywords))?;
    let mut job = Job::new(sources(data)?, &mut keywords)?;
    keywords.fill(&mut job.batch.groups_mut(), "prepare")?;
    let precedent = job.run(data.py(), |batch, run| Ok(Precedent::of(&batch, run)?))?;
    let reading = precedent.flags.render(KEYWORD);
    Ok((Prepared(Arc::new(precedent)), reading))
}

/// Returns the rows, and any warnings.
#[pyfunction]
pub fn enumerate(keywords: &Bound<PyDict>) -> PyResult<(Stream, Vec<String>)> {
    let (py, mut keywords) = (keywords.py(), Keywords::new(Some(keywords))?);
    let (mut job, mut listing) = (Job::new(Vec::new(), &mut keywords)?, Listing::default());
    let Batch { game, limits, write, .. } = &mut job.batch;
    keywords.fill(&mut [game, limits, write, &mut listing], "enumerate")?;
    listing.seed = job.batch.write.seed;
    job.run(py, |mut batch, run| {
        let (warnings, cancel) = (Warnings::default(), Arc::clone(&run.cancel));
        let heard = Run { monitor: Some(&warnings), solvers: run.solvers, cancel, ..Run::default() };
        let source = listing.open(&mut batch, &heard)?.source;
        let ((schema, collected), _) =
            batch.collect(Run { sources: vec![source], ..run }, true, MoveForm::List)?;
        Ok((Stream { schema, batches: collected.batches }, lock(&warnings.0).clone()))
    })
}

fn counting_job(data: &Bound<PyAny>, keywords: &Bound<PyDict>) -> PyResult<Job> {
    let mut keywords = Keywords::new(Some(keywords))?;
    let mut job = Job::new(sources(data)?, &mut keywords)?;
    if let Some(other) = keywords.take("against") {
        job.against = sources(&other)?.pop();
    }
    let Batch { game, limits, read, audits, .. } = &mut job.batch;
    keywords.fill(&mut [game, limits, read, audits], "stats")?;
    Ok(job)
}

/// The summary, as JSON.
#[pyfunction]
pub fn stats(data: &Bound<PyAny>, keywords: &Bound<PyDict>) -> PyResult<String> {
    counting_job(data, keywords)?.run(data.py(), |batch, run| {
        Ok(batch.run(Run { full_statistics: true, ..run })?.render(ReportFormat::Json))
    })
}

/// The counts of one part of a frame, for [`join`].
#[pyfunction]
pub fn count(data: &Bound<PyAny>, keywords: &Bound<PyDict>) -> PyResult<Vec<u8>> {
    let count = |batch: Batch, run: Run| Ok(batch.count(Run { full_statistics: true, ..run })?.pack());
    counting_job(data, keywords)?.run(data.py(), count)
}

/// The counts of parts that follow each other, as one.
#[pyfunction]
#[pyo3(signature = (first, *later))]
pub fn join(py: Python, first: &[u8], later: Vec<PyBackedBytes>) -> PyResult<Vec<u8>> {
    py.detach(|| PartialSummary::join(first, &later).map(PartialSummary::pack)).map_err(refusal)
}

/// What [`stats`] gives for the rows that were counted.
#[pyfunction]
pub fn summarize(py: Python, counts: &[u8]) -> PyResult<String> {
    py.detach(|| {
        PartialSummary::join(counts, &[] as &[&[u8]])
            .map(|partial| partial.finish().render(ReportFormat::Json))
    })
    .map_err(refusal)
}

#[pyfunction]
pub fn render(summary: &str, format: &str) -> PyResult<String> {
    let unknown =
        |_| refusal(format!("format='{format}': choose from {}", names_of::<ReportFormat>().join(", ")));
    let format: ReportFormat = format.parse().map_err(unknown)?;
    let report = Summary::from_json(summary.as_bytes()).map_err(refusal)?.render(format);
    Ok(anstream::adapter::strip_str(&report).to_string())
}
