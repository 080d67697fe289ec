//! Paths, `-`, and which of them may be the same file.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use same_file::Handle;

use crate::input::{GameOptions, Source};
use crate::sync::for_each_file;
use crate::text::printable;

pub fn name(path: &Path) -> String {
    printable(&path.display().to_string())
}

pub fn or_stdin(files: &[PathBuf]) -> Vec<PathBuf> {
    if files.is_empty() { vec!["-".into()] } else { files.to_vec() }
}

pub fn source(path: &Path) -> Source<'static> {
    if path != "-" {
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

impl<'a> Place<'a> {
    pub fn new(path: Option<&'a Path>) -> Place<'a> {
        path.filter(|&path| path != "-").map_or(Place::Stdout, Place::Path)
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

/// Whether `path` leads to a stream that is open already, as `/dev/stdout` does. Such a stream is
/// added to, never replaced, even if it is a file.
pub fn is_open_stream(path: &Path) -> bool {
    /// As many as Linux follows.
    const MAX_LINKS: usize = 40;
    let links = std::iter::successors(Some(path.to_owned()), |link| {
        fs::read_link(link).ok().map(|target| folder_of(link).join(target))
    });
    let mut folders = links.take(MAX_LINKS).filter_map(|path| fs::canonicalize(folder_of(&path)).ok());
    folders.any(|folder| folder.starts_with("/proc") || folder.starts_with("/dev/fd"))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn regular(handle: io::Result<Handle>) -> Option<Handle> {
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
}

/// Only of a regular file, since opening a pipe may wait.
fn file_handle(path: &Path) -> Option<Handle> {
    if path == "-" {
        regular(Handle::stdin())
    } else {
        path.is_file().then(|| Handle::from_path(path).ok())?
    }
}

/// Fails if there is nothing at `path`, with a hint if it is a position typed in place of a file.
fn is_folder(path: &Path) -> anyhow::Result<bool> {
    let name = name(path);
    let is_moves = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit());
    match path.metadata() {
        Ok(metadata) => Ok(metadata.is_dir()),
        Err(_) if is_moves || GameOptions::default().read_board(&name).is_ok() => {
            bail!("there is no file {name}; to solve one position, use inarow show")
        }
        Err(cause) => Err(cause).context(name),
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
        if path != "-" && is_folder(path)? {
            ensure!(cfg!(feature = "parquet"), "{} is a folder; name the files in it", name(path));
            let folder = path.canonicalize()?;
            let mut outputs = rows.into_iter().chain(report).filter_map(Place::resolved);
            if outputs.any(|output| output.starts_with(&folder)) {
                bail!("the output would become part of the input {}; choose a place outside it", name(path));
            }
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
