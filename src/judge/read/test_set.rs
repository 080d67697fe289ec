use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::judge::error::Error;

/// How a test's input and its answers are named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Naming {
    /// `NAME.in` and `NAME.ans`.
    #[default]
    Kattis,
    /// `01` and `01.a`.
    Polygon,
}

impl Naming {
    /// The names of the input and of the answers.
    pub(crate) fn files(self, stem: &str) -> [String; 2] {
        match self {
            Naming::Kattis => [format!("{stem}.in"), format!("{stem}.ans")],
            Naming::Polygon => [stem.to_owned(), format!("{stem}.a")],
        }
    }
}

const ANSWER_EXTENSIONS: [&str; 3] = ["ans", "a", "out"];

/// An input, and the answer files beside it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TestFile {
    /// The input, or `-` for stdin.
    pub input: PathBuf,
    /// Its answers. There is usually one file.
    pub answers: Vec<PathBuf>,
}

impl TestFile {
    pub fn naming(&self) -> Naming {
        if is_number(self.input.file_name()) { Naming::Polygon } else { Naming::Kattis }
    }
}

/// The test files under some paths.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TestSet {
    /// The inputs, each once.
    pub(crate) files: Vec<TestFile>,
    /// Answer files with no input.
    pub(crate) orphans: Vec<PathBuf>,
}

impl TestSet {
    /// Finds the tests among `paths`: Kattis packages, Polygon packages, other folders, files, or `-`.
    pub fn find(paths: &[PathBuf]) -> Result<TestSet, Error> {
        let (mut set, mut seen) = (TestSet::default(), BTreeSet::new());
        for path in paths {
            let found = if path == "-" {
                vec![TestFile { input: path.clone(), answers: Vec::new() }]
            } else if path.metadata().map_err(Error::at(path))?.is_dir() {
                set.search(path)?
            } else if !is_answer(path) {
                vec![paired(path.clone(), Path::is_file)]
            } else if let Some(input) = input_of(path, Path::is_file) {
                vec![paired(input, Path::is_file)]
            } else {
                set.orphans.push(path.clone());
                continue;
            };
            let key =
                |file: &TestFile| std::path::absolute(&file.input).unwrap_or_else(|_| file.input.clone());
            set.files.extend(found.into_iter().filter(|file| seen.insert(key(file))));
        }
        match paths.first() {
            Some(path) if set.files.is_empty() => Err(Error::NoInputs(path.display().to_string())),
            _ => Ok(set),
        }
    }

    fn search(&mut self, folder: &Path) -> Result<Vec<TestFile>, Error> {
        let mut paths = BTreeSet::new();
        for entry in
            WalkDir::new(tests_of(folder)).follow_links(true).into_iter().filter_entry(may_hold_tests)
        {
            let entry =
                entry.map_err(|error| Error::at(error.path().unwrap_or(folder).to_owned())(error.into()))?;
            if entry.file_type().is_file() {
                paths.insert(entry.into_path());
            }
        }
        let exists = |path: &Path| paths.contains(path);
        self.orphans.extend(paths.iter().filter(|path| is_orphan(path, exists)).cloned());
        let inputs = paths.iter().filter(|path| has_extension(path, "in") || is_number(path.file_name()));
        let files: Vec<_> = inputs.map(|input| paired(input.clone(), exists)).collect();
        if files.is_empty() { Err(Error::NoInputs(folder.display().to_string())) } else { Ok(files) }
    }
}

/// Where a package keeps its tests. Other files in it may look like tests, and be invalid on purpose.
fn tests_of(folder: &Path) -> PathBuf {
    let packages =
        [("data", ["problem.yaml", "data/sample", "data/secret"].as_slice()), ("tests", &["problem.xml"])];
    let package = packages.into_iter().find(|(tests, signs)| {
        folder.join(tests).is_dir() && signs.iter().any(|sign| folder.join(sign).exists())
    });
    package.map_or_else(|| folder.to_owned(), |(tests, _)| folder.join(tests))
}

/// Rules out what Kattis ignores, the extra files of a test, and the folders in which packages test
/// their validators.
fn may_hold_tests(entry: &DirEntry) -> bool {
    const VALIDATOR_TESTS: [&str; 7] = [
        "invalid_input",
        "invalid_inputs",
        "invalid_answer",
        "invalid_output",
        "valid_output",
        "validator-tests",
        "checker-tests",
    ];
    let name = entry.file_name().to_string_lossy();
    entry.depth() == 0
        || !(name.starts_with(['.', '-']) || name.ends_with(".files") || VALIDATOR_TESTS.contains(&&*name))
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn is_number(name: Option<&OsStr>) -> bool {
    name.is_some_and(|name| name.as_encoded_bytes().iter().all(u8::is_ascii_digit))
}

fn is_answer(path: &Path) -> bool {
    ANSWER_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

fn is_orphan(path: &Path, exists: impl Fn(&Path) -> bool) -> bool {
    is_answer(path) && input_of(path, exists).is_none()
}

/// `path` with `extension`, which old archives write in capitals.
fn sibling(path: &Path, extension: &str, exists: impl Fn(&Path) -> bool) -> Option<PathBuf> {
    let spellings = [extension.to_owned(), extension.to_ascii_uppercase()];
    spellings.into_iter().map(|extension| path.with_extension(extension)).find(|path| exists(path))
}

fn input_of(answers: &Path, exists: impl Fn(&Path) -> bool) -> Option<PathBuf> {
    sibling(answers, "in", &exists).or_else(|| sibling(answers, "", &exists))
}

fn paired(input: PathBuf, exists: impl Fn(&Path) -> bool) -> TestFile {
    if input.extension().is_some() && !has_extension(&input, "in") {
        return TestFile { answers: Vec::new(), input };
    }
    let answers = ANSWER_EXTENSIONS.iter().filter_map(|own| sibling(&input, own, &exists));
    TestFile { answers: answers.collect(), input }
}
