use std::collections::hash_map::Entry;
use std::fmt;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use rayon::prelude::*;
use serde::Serialize;

use super::checker::AnswerChecker;
use super::key::AnswerKey;
use super::reference::ReferenceSolver;
use super::tolerance::Tolerance;
use crate::judge::error::{Error, FileFault};
use crate::judge::problem::{Case, Problem};
use crate::judge::read::{
    CaseReader, Input, LineEnds, MAX_FAULTS, Naming, Strictness, TestFile, TestSet, UNREADABLE,
};
use crate::text::{counted, printable};

/// What [`validate`] found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Validation {
    /// Whether there is no fault. Notes don't count.
    pub valid: bool,
    /// Each input, in order.
    pub files: Vec<FileReport>,
    /// What breaks a rule, by input and then by place.
    pub faults: Vec<FileFault>,
    /// What breaks no rule, but is probably not meant.
    pub notes: Vec<Note>,
}

/// One input, in numbers.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FileReport {
    /// The input's name.
    pub input: String,
    /// The answer files that were checked with it.
    pub answers: Vec<String>,
    /// Its cases.
    pub cases: u64,
    /// The faults in it and in its answers.
    pub faults: usize,
}

/// A remark on a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Note {
    /// The file's name.
    pub file: String,
    /// What kind of remark.
    pub kind: NoteKind,
    /// The remark.
    pub message: String,
}

/// What a [`Note`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NoteKind {
    /// Cases that the same file, or an earlier one, has already.
    DuplicateCases,
    /// An input that equals an earlier one, byte for byte.
    DuplicateFile,
    /// An input with no answers, or answers with no input.
    Orphan,
    /// A file with so many faults that the rest was not read.
    Abandoned,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: note: {}", printable(&self.file), printable(&self.message))
    }
}

/// What was found in one input and its answers.
struct Inspection {
    report: FileReport,
    faults: Vec<FileFault>,
    notes: Vec<Note>,
    distinct: Vec<Case>,
}

impl Inspection {
    fn note(&mut self, kind: NoteKind, message: String) {
        self.notes.push(Note { file: self.report.input.clone(), kind, message });
    }
}

/// Checks each input of `set` against the format, the limits and the promises of `problem`, and its
/// answers against perfect play. Files are read in parallel. It fails only if one can't be read.
///
/// By default `line_ends` are LF, but either kind in tests that are named as Polygon's are.
pub fn validate(problem: &Problem, set: &TestSet, line_ends: Option<LineEnds>) -> Result<Validation, Error> {
    let inspections = match &set.files[..] {
        [only] => vec![inspect_file(&ReferenceSolver::for_one_input(problem), only, line_ends)],
        files => {
            let reference = ReferenceSolver::new(problem);
            files.par_iter().map(|file| inspect_file(&reference, file, line_ends)).collect()
        }
    };
    let mut inspections = inspections.into_iter().collect::<Result<Vec<_>, _>>()?;
    if inspections.len() > 1 {
        note_overlaps(&set.files, &mut inspections);
    }
    Ok(summarize(inspections, &set.orphans))
}

/// Like [`validate`], for one input with no answers.
pub(crate) fn validate_input(
    problem: &Problem,
    input: Input,
    line_ends: LineEnds,
) -> Result<Validation, Error> {
    let inspection = inspect(&ReferenceSolver::for_one_input(problem), input, line_ends, Vec::new())?;
    Ok(summarize(vec![inspection], &[]))
}

fn summarize(inspections: Vec<Inspection>, orphans: &[PathBuf]) -> Validation {
    let mut all = Validation { valid: true, files: Vec::new(), faults: Vec::new(), notes: Vec::new() };
    for Inspection { report, faults, notes, .. } in inspections {
        all.valid &= faults.is_empty();
        all.files.push(report);
        all.faults.extend(faults);
        all.notes.extend(notes);
    }
    all.notes.extend(orphans.iter().map(|orphan| Note {
        file: orphan.display().to_string(),
        kind: NoteKind::Orphan,
        message: "these answers have no input beside them".to_owned(),
    }));
    all
}

fn inspect_file(
    reference: &ReferenceSolver,
    file: &TestFile,
    line_ends: Option<LineEnds>,
) -> Result<Inspection, Error> {
    // Polygon keeps whatever its main solution printed, so only Kattis has rules for the lines of answers.
    let (line_ends, answer_line_ends) = match file.naming() {
        Naming::Polygon => (line_ends.unwrap_or(LineEnds::Either), None),
        Naming::Kattis => (line_ends.unwrap_or(LineEnds::Lf), line_ends.or(Some(LineEnds::Lf))),
    };
    let input = Input::open(&file.input)?;
    let checker = |answers| AnswerChecker::new(answers, Tolerance::default(), answer_line_ends, MAX_FAULTS);
    let checkers =
        file.answers.iter().map(|path| Input::open(path).map(checker)).collect::<Result<_, _>>()?;
    let mut inspection = inspect(reference, input, line_ends, checkers)?;
    inspection.report.answers = file.answers.iter().map(|path| path.display().to_string()).collect();
    if file.answers.is_empty() && file.input != Path::new("-") {
        inspection.note(NoteKind::Orphan, "this input has no answer file beside it".to_owned());
    }
    Ok(inspection)
}

fn inspect(
    reference: &ReferenceSolver,
    input: Input,
    line_ends: LineEnds,
    mut checkers: Vec<AnswerChecker>,
) -> Result<Inspection, Error> {
    let mut key = AnswerKey::new(reference, input, Strictness::Strict(line_ends));
    let (mut faults, mut repeats) = (Vec::new(), Repeats::default());
    while faults.len() < MAX_FAULTS && key.advance()? {
        faults.extend(key.reader.take_faults());
        faults.extend(key.breaking_cases().map(|index| key.broken_promise(index)));
        repeats.look_in(&key.reader);
        checkers.iter_mut().for_each(|checker| checker.compare(&key));
    }
    let (cases, is_abandoned) = (key.reader.cases(), faults.len() >= MAX_FAULTS);
    faults.extend(key.reader.take_faults());
    faults.sort_by_key(|fault| fault.location);
    faults.truncate(MAX_FAULTS);
    for mut checker in checkers {
        if !is_abandoned {
            checker.finish(cases)?;
        }
        faults.extend(checker.faults);
    }

    let report =
        FileReport { input: key.reader.name().to_owned(), answers: Vec::new(), cases, faults: faults.len() };
    let repeated = cases - key.reader.unreadable - key.reader.distinct.cases.len() as u64;
    let distinct = key.reader.distinct.cases;
    let mut inspection = Inspection { report, faults, notes: Vec::new(), distinct };
    if inspection.faults.len() >= MAX_FAULTS {
        inspection.note(
            NoteKind::Abandoned,
            format!("stopped looking after {}", counted(MAX_FAULTS as u64, "fault")),
        );
    }
    if let Some((repeat, original)) = repeats.first {
        let message =
            format!("{}; case {repeat} is the same as case {original}", counted(repeated, "duplicate case"));
        inspection.note(NoteKind::DuplicateCases, message);
    }
    Ok(inspection)
}

/// Finds the first case of a file that repeats an earlier one.
#[derive(Default)]
struct Repeats {
    /// The numbers of the distinct cases, until one repeats.
    numbers: Vec<u64>,
    /// The numbers of the first repeat and of its original.
    first: Option<(u64, u64)>,
}

impl Repeats {
    fn look_in(&mut self, reader: &CaseReader) {
        for (index, &id) in reader.batch.iter().enumerate().filter(|&(_, &id)| id != UNREADABLE) {
            match self.numbers.get(id as usize - 1) {
                _ if self.first.is_some() => return,
                Some(&original) => self.first = Some((reader.number(index), original)),
                None => self.numbers.push(reader.number(index)),
            }
        }
    }
}

/// Notes the inputs that repeat an earlier one, or some of its cases.
fn note_overlaps(files: &[TestFile], inspections: &mut [Inspection]) {
    let mut first_with_case: HashMap<&Case, usize> = HashMap::default();
    let mut first_with_cases: HashMap<(u64, &[Case]), usize> = HashMap::default();
    let mut notes = Vec::new();
    for (i, Inspection { report, distinct, .. }) in inspections.iter().enumerate() {
        let read = |i: usize| std::fs::read(&files[i].input).ok();
        match first_with_cases.entry((report.cases, distinct)) {
            Entry::Occupied(twin) if read(i).is_some_and(|bytes| Some(bytes) == read(*twin.get())) => {
                let message = format!("a duplicate of {}", inspections[*twin.get()].report.input);
                notes.push((i, NoteKind::DuplicateFile, message));
                continue;
            }
            entry => _ = entry.or_insert(i),
        }
        let owners = distinct.iter().map(|case| *first_with_case.entry(case).or_insert(i));
        let earlier: Vec<usize> = owners.filter(|&owner| owner != i).collect();
        if let Some(&owner) = earlier.first() {
            let (cases, example) =
                (counted(earlier.len() as u64, "duplicate"), &inspections[owner].report.input);
            notes.push((
                i,
                NoteKind::DuplicateCases,
                format!("{cases} of cases in earlier files, such as {example}"),
            ));
        }
    }
    notes.into_iter().for_each(|(i, kind, message)| inspections[i].note(kind, message));
}
