//! Folders of Parquet files, as Hive, Spark and Dask write them. A folder named `KEY=VALUE` stands for a
//! column that has that value in all its rows.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::{Array, ArrayRef, StringArray};
use arrow_cast::cast;
use arrow_schema::DataType;
use percent_encoding::percent_decode_str;
use walkdir::{DirEntry, WalkDir};

use crate::input::Source;
use crate::input::source::open::is_parquet_file;
use crate::text::printable;

/// Replaces each folder by its files, and gives Parquet files their partitions. Those are the folders below the
/// one that all `sources` share. An error comes with the name of its source.
pub fn open_folders(sources: Vec<Source>) -> Result<Vec<Source>, (String, io::Error)> {
    let paths = Vec::from_iter(sources.iter().map_while(Source::as_path));
    let shared = if paths.len() == sources.len() { shared_depth(&paths) } else { None };
    let (mut files, mut has_folder) = (Vec::new(), false);
    for source in sources {
        match source.as_path().filter(|path| source.bytes.is_none() && path.is_dir()) {
            Some(folder) => {
                has_folder = true;
                let depth = shared.unwrap_or(folder.components().count());
                let found = files_in(folder).map_err(|error| (source.name.clone(), error))?;
                files.extend(found.into_iter().map(|path| (keys(&path, depth), Source::path(path))));
            }
            None => {
                files.push((source.as_path().zip(shared).map_or(Vec::new(), |(it, at)| keys(it, at)), source))
            }
        }
    }
    let (keys, sources): (Vec<_>, Vec<_>) = files.into_iter().unzip();
    let columns = columns(&keys);
    // A source of another kind gets no partition. Beside a folder, it must have those columns of its own.
    let is_parquet = |source: &Source| source.as_path().is_some_and(is_parquet_file);
    if columns.is_empty() || !(has_folder || sources.iter().all(is_parquet)) {
        return Ok(sources);
    }
    let partition =
        |file| columns.iter().map(|(name, values)| (name.clone(), values.slice(file, 1))).collect();
    let placed =
        |(file, source)| if is_parquet(&source) { source.in_partition(partition(file)) } else { source };
    Ok(sources.into_iter().enumerate().map(placed).collect())
}

/// How many components all paths start with.
fn shared_depth(paths: &[&Path]) -> Option<usize> {
    let first = paths.first()?;
    paths
        .iter()
        .map(|path| path.components().zip(first.components()).take_while(|(a, b)| a == b).count())
        .min()
}

/// The files with rows, in the order of their names, where `part.2` comes before `part.10`.
fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    // Such as `_SUCCESS`, `_metadata` and checksums. A key may start with `_` too.
    let is_hidden = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() > 0 && (name.starts_with('.') || name.starts_with('_') && !name.contains('='))
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(|entry| !is_hidden(entry)) {
        let entry = entry?;
        if entry.file_type().is_dir() && entry.path().join("_delta_log").is_dir() {
            return Err(io::Error::other(
                "it is a Delta table, whose folder also holds rows that were deleted",
            ));
        }
        if entry.file_type().is_file() && entry.metadata()?.len() > 0 {
            files.push(entry.into_path());
        }
    }
    files.sort_by_cached_key(|path| (natural_key(path), path.clone()));
    let fault = match files.iter().find(|path| !is_parquet_file(path)) {
        Some(other) => format!("{} in it is not Parquet; name the files to read", other.display()),
        None if files.is_empty() => "it has no Parquet files".into(),
        None => return Ok(files),
    };
    Err(io::Error::other(format!("it is a folder, and {}", printable(&fault))))
}

/// Sorts each run of digits as a number.
fn natural_key(path: &Path) -> Vec<(usize, Vec<u8>)> {
    let runs = path.as_os_str().as_encoded_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run.to_vec())).collect()
}

/// The keys and values in the folders of `file`, past the first `depth`.
fn keys(file: &Path, depth: usize) -> Vec<(String, Option<String>)> {
    const NULL: &str = "__HIVE_DEFAULT_PARTITION__";
    let folders = file.parent().into_iter().flat_map(Path::components).skip(depth);
    let pairs = folders.filter_map(|folder| folder.as_os_str().to_str()?.split_once('='));
    pairs.map(|(key, value)| (unescape(key), (value != NULL).then(|| unescape(value)))).collect()
}

/// Turns `%2F` and its like back into characters. What doesn't make text that way stays as it is.
fn unescape(text: &str) -> String {
    percent_decode_str(text).decode_utf8().unwrap_or(text.into()).into()
}

/// A column for each key, with a value for each file. It is of integers or dates if those spell every
/// value as its folder does, so `007` stays text.
fn columns(files: &[Vec<(String, Option<String>)>]) -> Vec<(String, ArrayRef)> {
    let mut columns: Vec<(String, ArrayRef)> = Vec::new();
    for (name, _) in files.iter().flatten() {
        if columns.iter().all(|(known, _)| known != name) {
            let values = files.iter().map(|keys| keys.iter().rfind(|(key, _)| key == name)?.1.as_deref());
            let texts: ArrayRef = Arc::new(StringArray::from_iter(values));
            let is_exact = |typed: &ArrayRef| cast(typed, &DataType::Utf8).is_ok_and(|back| *back == *texts);
            let mut typed =
                [DataType::Int64, DataType::Date32].into_iter().flat_map(|kind| cast(&texts, &kind));
            columns.push((name.clone(), typed.find(is_exact).unwrap_or_else(|| Arc::clone(&texts))));
        }
    }
    columns
}
