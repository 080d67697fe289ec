use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::judge::error::Error;

/// A folder that was new or empty, being filled. Unless it is kept, what was written is removed.
pub(crate) struct NewFolder<'a> {
    root: &'a Path,
    written: Vec<PathBuf>,
}

impl<'a> NewFolder<'a> {
    /// Fails if `root` holds anything but hidden entries. Nothing is created yet.
    pub fn new(root: &'a Path) -> Result<NewFolder<'a>, Error> {
        let entries = match fs::read_dir(root) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            entries => entries.and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(Error::at(root))?,
        };
        let names = entries.iter().map(|entry| entry.file_name().to_string_lossy().into_owned());
        match names.filter(|name| !name.starts_with('.')).min() {
            Some(entry) => Err(Error::Occupied { folder: root.display().to_string(), entry }),
            None => Ok(NewFolder { root, written: Vec::new() }),
        }
    }

    /// Creates a folder in it, or with an empty `name` the folder itself.
    pub fn add_folder(&mut self, name: &str) -> Result<(), Error> {
        let path = self.root.join(name);
        let missing: Vec<&Path> =
            path.ancestors().take_while(|folder| folder.starts_with(self.root) && !folder.exists()).collect();
        self.written.extend(missing.into_iter().rev().map(Path::to_owned));
        fs::create_dir_all(&path).map_err(Error::at(path))
    }

    pub fn add_file(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
        self.add(name, bytes.as_ref(), 0o666)
    }

    pub fn add_executable(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
        self.add(name, bytes.as_ref(), 0o777)
    }

    fn add(&mut self, name: &str, bytes: &[u8], _unix_mode: u32) -> Result<(), Error> {
        let (path, mut options) = (self.root.join(name), File::options());
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, _unix_mode);
        let mut file = options.write(true).create_new(true).open(&path).map_err(Error::at(&path))?;
        self.written.push(path.clone());
        file.write_all(bytes).map_err(Error::at(path))
    }

    pub fn keep(mut self) {
        self.written.clear();
    }
}

impl Drop for NewFolder<'_> {
    fn drop(&mut self) {
        for path in self.written.iter().rev() {
            _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
        }
    }
}
