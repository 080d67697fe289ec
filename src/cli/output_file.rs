//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::gzip::GzipWriter;
use crate::output::Compression;
use crate::sync::lock;

/// The temporary files that have not been put in place.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Removes every temporary file, and lets none be made or put in place while `exit` runs.
#[cfg(unix)]
pub fn discard_unfinished_and(exit: impl FnOnce()) {
    let paths = lock(&UNFINISHED);
    paths.iter().for_each(|path| _ = fs::remove_file(path));
    exit();
}

/// A file that replaces the one at its path only on [`OutputFile::commit`]. Until then it is a
/// *draft*: a hidden file in the same folder, which is removed if the job fails.
///
/// A name that ends in `.gz` or `.zst` gets compressed. A device or a pipe is written directly.
pub struct OutputFile {
    encoder: Encoder,
    draft: Option<Draft>,
}

enum Encoder {
    Plain(File),
    Gzip(GzipWriter<File>),
    Zstd(zstd::Encoder<'static, File>),
}

struct Draft {
    path: PathBuf,
    target: PathBuf,
    keeps_owner: bool,
}

impl Drop for Draft {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
        lock(&UNFINISHED).retain(|path| *path != self.path);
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

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Gives `file` the owner and group of `model`, as far as this user may. Returns whether it has both.
#[cfg(unix)]
fn copy_owner(file: &File, model: &fs::Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    // Apart, since most users may set a group but not an owner.
    _ = fchown(file, None, Some(model.gid()));
    _ = fchown(file, Some(model.uid()), None);
    file.metadata().is_ok_and(|own| (own.uid(), own.gid()) == (model.uid(), model.gid()))
}

#[cfg(not(unix))]
fn copy_owner(_: &File, _: &fs::Metadata) -> bool {
    true
}

impl OutputFile {
    /// Starts a file that is to stand at `path`.
    pub fn create(path: &Path) -> io::Result<OutputFile> {
        let existing = fs::metadata(path).ok();
        let is_special = existing.as_ref().is_some_and(|existing| !existing.is_file());
        let (file, draft) = if is_special || is_open_stream(path) {
            (File::options().append(true).open(path)?, None)
        } else {
            Draft::beside(path, existing).map(|(file, draft)| (file, Some(draft)))?
        };
        let threads = rayon::current_num_threads;
        let encoder = match Compression::of_path(path) {
            Some(Compression::Gzip) => Encoder::Gzip(GzipWriter::new(file, threads())?),
            Some(Compression::Zstd) => {
                let mut encoder = zstd::Encoder::new(file, zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                // With no threads of its own, it compresses on the one that writes.
                encoder.multithread(if threads() > 1 { threads() as u32 } else { 0 })?;
                // A quarter of the usual size, so that threads start sooner and end closer together.
                encoder.set_parameter(zstd::zstd_safe::CParameter::JobSize(2 << 20))?;
                Encoder::Zstd(encoder)
            }
            None => Encoder::Plain(file),
        };
        Ok(OutputFile { encoder, draft })
    }

    /// False if it replaces a file whose owner or group this user may not give it.
    pub fn keeps_owner(&self) -> bool {
        self.draft.as_ref().is_none_or(|draft| draft.keeps_owner)
    }

    /// Finishes the file and puts it in place. If it `replaces_input`, its bytes reach the disk first, so that a
    /// crash can't lose both copies.
    pub fn commit(self, replaces_input: bool) -> io::Result<()> {
        let file = match self.encoder {
            Encoder::Plain(file) => file,
            Encoder::Gzip(encoder) => encoder.finish()?,
            Encoder::Zstd(encoder) => encoder.finish()?,
        };
        let Some(draft) = self.draft else { return Ok(()) };
        if replaces_input {
            file.sync_all()?;
        }
        drop(file);
        let guard = lock(&UNFINISHED);
        let renamed = fs::rename(&draft.path, &draft.target);
        drop(guard);
        renamed
    }
}

impl Draft {
    fn beside(path: &Path, existing: Option<fs::Metadata>) -> io::Result<(File, Draft)> {
        // Writing goes through a link, as it does without a draft.
        let dangling = || fs::read_link(path).map(|target| path.with_file_name(target));
        let target = fs::canonicalize(path).or_else(|_| dangling()).unwrap_or_else(|_| path.to_owned());
        if existing.is_some() {
            // Renaming would replace even a file that may not be written.
            File::options().append(true).open(&target)?;
        }
        let folder = folder_of(&target);
        let mut unfinished = lock(&UNFINISHED);
        let draft =
            tempfile::Builder::new().prefix(".inarow-").make_in(folder, |path| File::create_new(path))?;
        // A change of owner clears some permissions, so it comes first.
        let keeps_owner = existing.as_ref().is_none_or(|existing| copy_owner(draft.as_file(), existing));
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        let (file, path) = draft.keep()?;
        unfinished.push(path.clone());
        Ok((file, Draft { path, target, keeps_owner }))
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.encoder {
            Encoder::Plain(file) => file.write(bytes),
            Encoder::Gzip(encoder) => encoder.write(bytes),
            Encoder::Zstd(encoder) => encoder.write(bytes),
        }
    }

    /// Nothing can be seen before [`OutputFile::commit`], which flushes.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
