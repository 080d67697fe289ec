//! Problems as TOML: finding the text, and turning it into a [`Problem`] or a located fault.

mod answers;
mod keys;
mod layout;
mod meaning;
mod numbers;

use std::io::Read;
use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use crate::judge::error::{Error, FaultKind, FileFault, Location};
use crate::judge::problem::Problem;
use crate::judge::read::Input;
use crate::text::printable;
use keys::{Description, DescriptionError, from_toml, require};

/// The newest version of the file format.
const VERSION: u32 = 2;
/// The longest problem file, in bytes.
const MAX_BYTES: usize = 1 << 20;

macro_rules! problems {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../built_in/", $name, ".toml")))),*] };
}

/// The name and the TOML of each built-in problem.
pub const BUILT_INS: [(&str, &str); 11] = problems!(
    "algospot-tictactoe",
    "fzu-2283",
    "uva-10363",
    "poj-3075",
    "codeforces-3c",
    "codechef-tctctoe",
    "timus-1195",
    "kattis-tictactoecounting",
    "poj-1568",
    "leetcode-1275",
    "dwite-connect4"
);

/// The TOML of the built-in problem with this name.
pub fn built_in(name: &str) -> Option<&'static str> {
    BUILT_INS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, text)| text)
}

impl Problem {
    /// The built-in problem with this name, or else the one that the file at this path describes.
    pub fn load(name: &Path) -> Result<Problem, Error> {
        let shown = name.display().to_string();
        if let Some(text) = built_in(&shown) {
            return Problem::parse(&shown, text);
        }
        if name.is_dir() || !name.try_exists().map_err(Error::at(name))? {
            return Err(Error::UnknownProblem(shown));
        }
        let mut bytes = Vec::new();
        let decoded = Input::open(name)?.decoded().reader;
        decoded.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(Error::at(name))?;
        let fault = |valid: &[u8], cause: &str| {
            let location = Location::after(valid);
            FileFault::new(&shown, location, FaultKind::Format, cause.to_owned()).into()
        };
        match std::str::from_utf8(&bytes) {
            _ if bytes.len() > MAX_BYTES => Err(fault(b"", "a problem file is at most 1 MiB")),
            Err(error) => Err(fault(&bytes[..error.valid_up_to()], "this is not UTF-8, which TOML must be")),
            Ok(text) => Problem::parse(&shown, text),
        }
    }

    /// The problem that `text` describes. Its faults name `file`.
    pub fn parse(file: &str, text: &str) -> Result<Problem, Error> {
        let locate = |DescriptionError { offset, cause }| {
            let location = Location::after(&text.as_bytes()[..text.floor_char_boundary(offset)]);
            FileFault::new(file, location, FaultKind::Format, printable(&cause))
        };
        let description = read_keys(text).map_err(locate)?;
        Ok(description.problem(text, description.warnings().map(locate).collect()).map_err(locate)?)
    }
}

fn read_keys(text: &str) -> Result<Description, DescriptionError> {
    /// The one key that every version has. It is read first, since a newer file may have unknown keys.
    #[derive(Deserialize)]
    struct VersionKey {
        version: Option<Spanned<u32>>,
    }

    if let Some(version) = from_toml::<VersionKey>(text)?.version {
        let cause = format!("this inarow reads versions 1 to {VERSION} of problem files, not {version}");
        require((1..=VERSION).contains(version.get_ref()), &version, cause)?;
    }
    from_toml(text)
}
