//! Paths, `-`, and which of them may be the same file.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use same_file::Handle;

use super::output_file::{OutputFile, is_open_stream};
use super::{Console, output_name, pipe, signals};
use crate::input::Source;
use crate::sync::for_each_file;
use crate::text::printable;

fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

fn name(path: &Path) -> String {
    printable(&path.display().to_string())
}

pub fn or_stdin(files: &[PathBuf]) -> Vec<PathBuf> {
    if files.is_empty() { vec!["-".into()] } else { files.to_vec() }
}

pub fn source(path: &Path) -> Source<'static> {
    if !is_dash(path) {
        return Source::path(path);
    }
    let source = Source::reader("stdin", io::stdin());
    match regular(Handle::stdin()).and_then(|stdin| stdin.as_file().metadata().ok()) {
        Some(metadata) => source.with_length(metadata.len()),
        None => source,
    }
}

pub fn sources(files: &[PathBuf]) -> Vec<Source<'static>> {
    for_each_file(or_stdin(files), |path| source(&path))
}

/// Where an output goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Place<'a> {
    Stdout,
    Path(&'a Path),
}

/// An output that is open.
pub enum Destination {
    Stdout(io::Stdout),
    File(OutputFile, String),
}

impl<'a> Place<'a> {
    pub fn new(path: Option<&'a Path>) -> Place<'a> {
        path.filter(|path| !is_dash(path)).map_or(Place::Stdout, Place::Path)
    }

    pub fn is_terminal(self) -> bool {
        self == Place::Stdout && io::stdout().is_terminal()
    }

    /// Whether it is an open stream, which is appended to and never replaced.
    fn is_stream(self) -> bool {
        match self {
            Place::Stdout => true,
            Place::Path(path) => is_open_stream(path),
        }
    }

    /// `has_format` tells whether a flag or the extension has chosen the format.
    pub fn open(self, has_format: bool, console: Console) -> anyhow::Result<Destination> {
        let Place::Path(path) = self else { return Ok(Destination::Stdout(io::stdout())) };
        signals::discard_drafts_on_interrupt()?;
        let complaint = format!("can't write {}", name(path));
        output_name::check(path, has_format).context(complaint.clone())?;
        let file = OutputFile::create(path).context(complaint.clone())?;
        if !file.keeps_owner() {
            console
                .warn(format_args!("{} will get a new owner or group: you may not set its own", name(path)));
        }
        Ok(Destination::File(file, complaint))
    }

    /// Its path, with no links among the folders.
    fn resolved(self) -> Option<PathBuf> {
        let Place::Path(path) = self else { return None };
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    }

    fn handle(self) -> Option<Handle> {
        match self {
            Place::Stdout => regular(Handle::stdout()),
            Place::Path(path) => file_handle(path),
        }
    }
}

impl Destination {
    pub fn writer(&mut self) -> &mut (dyn Write + Send) {
        match self {
            Destination::Stdout(stdout) => stdout,
            Destination::File(file, _) => file,
        }
    }

    /// Colours in `text` reach only a terminal that wants them.
    pub fn write_text(&mut self, text: &str) -> anyhow::Result<()> {
        let written = match self {
            Destination::Stdout(_) => anstream::stdout().write_all(text.as_bytes()),
            Destination::File(file, _) => {
                file.write_all(anstream::adapter::strip_str(text).to_string().as_bytes())
            }
        };
        pipe::ignore_closed(written).context(self.complaint())
    }

    pub fn commit(self, replaces_input: bool) -> anyhow::Result<()> {
        let complaint = self.complaint();
        let committed = match self {
            Destination::Stdout(mut stdout) => stdout.flush(),
            Destination::File(file, _) => file.commit(replaces_input),
        };
        pipe::ignore_closed(committed).context(complaint)
    }

    fn complaint(&self) -> String {
        match self {
            Destination::Stdout(_) => "can't write the output".into(),
            Destination::File(_, complaint) => complaint.clone(),
        }
    }
}

fn regular(handle: io::Result<Handle>) -> Option<Handle> {
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
}

/// Only of a regular file, since opening a pipe may wait.
fn file_handle(path: &Path) -> Option<Handle> {
    if is_dash(path) {
        regular(Handle::stdin())
    } else {
        path.is_file().then(|| Handle::from_path(path).ok())?
    }
}

/// Refuses, before any long work, inputs that aren't there and outputs that would destroy one.
/// Returns whether the rows replace an input.
pub fn check(
    files: &[PathBuf],
    against: Option<&Path>,
    rows: Option<Place>,
    report: Option<Place>,
) -> anyhow::Result<bool> {
    if let (Some(rows), Some(report)) = (rows, report) {
        let is_same_path =
            rows == report || rows.resolved().is_some_and(|rows| Some(rows) == report.resolved());
        let is_same_file = rows.handle().is_some_and(|rows| Some(rows) == report.handle());
        ensure!(!is_same_path && !is_same_file, "the rows and the statistics can't go to the same place");
    }
    let (rows_handle, report_handle) = (rows.and_then(Place::handle), report.and_then(Place::handle));
    let is_replaced = |(path, is_source): (&Path, bool)| {
        if !is_dash(path) && path.metadata().context(name(path))?.is_dir() {
            ensure!(cfg!(feature = "parquet"), "{} is a folder; name the files in it", name(path));
            let folder = path.canonicalize()?;
            ensure!(
                !rows
                    .into_iter()
                    .chain(report)
                    .filter_map(Place::resolved)
                    .any(|out| out.starts_with(&folder)),
                "the output would become part of the input {}; choose a place outside it",
                name(path)
            );
        }
        if rows_handle.is_none() && report_handle.is_none() {
            return Ok(false);
        }
        let Some(input) = file_handle(path) else { return Ok(false) };
        ensure!(
            report_handle.as_ref() != Some(&input),
            "the statistics would overwrite the input {}",
            name(path)
        );
        let is_output = rows_handle.as_ref() == Some(&input);
        if is_output && (!is_source || rows.is_some_and(Place::is_stream)) {
            bail!("the output would overwrite the input {}", name(path));
        }
        Ok(is_output)
    };
    let inputs = files.iter().map(|path| (&**path, true)).chain(against.map(|path| (path, false)));
    for_each_file(inputs.collect(), is_replaced)
        .into_iter()
        .try_fold(false, |any, is_replaced| Ok(any | is_replaced?))
}
