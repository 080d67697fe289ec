//! Where a command writes: stdout, or a file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use tempfile::TempPath;

use super::console::warn;
use super::exit::ignore_closed_pipe;
use super::gzip::GzipWriter;
use super::output_name;
use super::paths::{Place, folder_of, is_open_stream, name};
use super::signals::{self, DRAFTS};
use crate::output::Compression;
use crate::sync::lock;

/// An open output. A file replaces the one at its path only on [`Output::commit`]. Until then it is a
/// *draft*: a hidden file in the same folder, which is removed if the job fails.
///
/// A name that ends in `.gz` or `.zst` gets compressed. A device or a pipe is written directly.
pub struct Output {
    encoder: Encoder,
    draft: Option<Draft>,
    /// What its errors start with.
    complaint: String,
}

enum Encoder {
    Stdout(io::Stdout),
    Plain(File),
    Gzip(GzipWriter<File>),
    Zstd(zstd::Encoder<'static, File>),
}

struct Draft {
    path: TempPath,
    target: PathBuf,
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

impl Output {
    /// `has_format` tells whether a flag or the extension has chosen the format.
    pub fn open(place: Place, has_format: bool) -> anyhow::Result<Output> {
        let Place::Path(path) = place else {
            let complaint = "can't write the output".into();
            return Ok(Output { encoder: Encoder::Stdout(io::stdout()), draft: None, complaint });
        };
        signals::discard_drafts_on_interrupt()?;
        let complaint = format!("can't write {}", name(path));
        output_name::check(path, has_format).context(complaint.clone())?;
        let (encoder, draft) = Output::create(path).context(complaint.clone())?;
        Ok(Output { encoder, draft, complaint })
    }

    fn create(path: &Path) -> io::Result<(Encoder, Option<Draft>)> {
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
                // The bytes are the same for any number of threads, but not for none.
                encoder.multithread(threads() as u32)?;
                // A quarter of the usual size, so that threads start sooner and end closer together.
                encoder.set_parameter(zstd::zstd_safe::CParameter::JobSize(2 << 20))?;
                Encoder::Zstd(encoder)
            }
            None => Encoder::Plain(file),
        };
        Ok((encoder, draft))
    }

    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match &mut self.encoder {
            Encoder::Stdout(stdout) => stdout.write_all(bytes),
            Encoder::Plain(file) => file.write_all(bytes),
            Encoder::Gzip(encoder) => encoder.write_all(bytes),
            Encoder::Zstd(encoder) => encoder.write_all(bytes),
        }
    }

    /// Colours in `text` reach only a terminal that wants them.
    pub fn write_text(&mut self, text: &str) -> anyhow::Result<()> {
        let written = match self.encoder {
            Encoder::Stdout(_) => anstream::stdout().write_all(text.as_bytes()),
            _ => self.write_all(anstream::adapter::strip_str(text).to_string().as_bytes()),
        };
        ignore_closed_pipe(written).context(self.complaint.clone())
    }

    /// Finishes the output and puts it in place. If it `replaces_input`, its bytes reach the disk first, so that a
    /// crash can't lose both copies.
    pub fn commit(self, replaces_input: bool) -> anyhow::Result<()> {
        let complaint = self.complaint.clone();
        ignore_closed_pipe(self.finish(replaces_input)).context(complaint)
    }

    fn finish(self, replaces_input: bool) -> io::Result<()> {
        let file = match self.encoder {
            Encoder::Stdout(mut stdout) => return stdout.flush(),
            Encoder::Plain(file) => file,
            Encoder::Gzip(encoder) => encoder.finish()?,
            Encoder::Zstd(encoder) => encoder.finish()?,
        };
        let Some(draft) = self.draft else { return Ok(()) };
        if replaces_input {
            file.sync_all()?;
        }
        drop(file);
        let _no_signal_meanwhile = lock(&DRAFTS);
        Ok(draft.path.persist(draft.target)?)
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
        let (folder, mut drafts) = (folder_of(&target), lock(&DRAFTS));
        let draft =
            tempfile::Builder::new().prefix(".inarow-").make_in(folder, |path| File::create_new(path))?;
        drafts.push(draft.path().to_owned());
        if let Some(existing) = existing {
            // A change of owner clears some permissions, so it comes first.
            if !copy_owner(draft.as_file(), &existing) {
                warn(format_args!("{} will get a new owner or group: you may not set its own", name(path)));
            }
            draft.as_file().set_permissions(existing.permissions())?;
        }
        let (file, path) = draft.into_parts();
        Ok((file, Draft { path, target }))
    }
}
