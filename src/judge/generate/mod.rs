//! Makes valid test files: as a set in a folder, or to run a solution on.

mod new_folder;
#[cfg(unix)]
pub(crate) mod stress;

pub(crate) use new_folder::NewFolder;

use std::collections::BTreeMap;
use std::path::Path;

use fastrand::Rng;
use foldhash::HashSet;
use rayon::prelude::*;

use super::answer::{ReferenceSolver, solve_with};
use super::error::Error;
use super::problem::{Case, Problem};
use super::read::{Input, Naming};
use super::strength::{
    CasePool, Feature, Features, MAX_LISTED_CELLS, Mistake, SolvedCase, WrongSolver, every_case,
};
use crate::text::grouped;

/// The cases in a full file, where the problem sets no limit.
pub(crate) const UNLIMITED_FILE: usize = 1000;
/// The same in an exhaustive set.
const UNLIMITED_EXHAUSTIVE_FILE: usize = 100_000;
/// The most inputs in an exhaustive set.
const MAX_FILES: usize = 100_000;

/// Which cases a generated set holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Extent {
    /// Few, but enough to catch every known mistake, leave no gap and reach the limits.
    Strong {
        /// The same seed gives the same files.
        seed: u64,
    },
    /// Every allowed case, on up to 16 cells.
    Exhaustive,
}

/// What [`generate`] wrote.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Generated {
    /// The inputs, each with its answers.
    pub files: usize,
    /// Their cases.
    pub cases: u64,
}

/// Writes a valid test set, with answers, to a `folder` that is new or holds only hidden entries.
/// If it fails, it removes the files that it wrote.
///
/// Once the cases are chosen, `progress` hears how many inputs are written, and of how many.
pub fn generate(
    problem: &Problem,
    extent: Extent,
    naming: Naming,
    folder: &Path,
    progress: &dyn Fn(usize, usize),
) -> Result<Generated, Error> {
    let (mut folder, reference) = (NewFolder::new(folder)?, ReferenceSolver::new(problem));
    let mut writer = SetWriter { reference: &reference, naming, folder: &mut folder, progress };
    let generated = match extent {
        Extent::Strong { seed } => {
            let files = strong_set(&reference, &CasePool::new(&reference, seed)?, seed);
            writer.write("", files.len(), files)?
        }
        Extent::Exhaustive => {
            let per_file = cases_per_file(problem, UNLIMITED_EXHAUSTIVE_FILE);
            let count = count_exhaustive_files(problem, per_file)?;
            writer.write("", count, into_files(problem, every_case(problem), per_file))?
        }
    };
    folder.keep();
    Ok(generated)
}

fn count_exhaustive_files(problem: &Problem, per_file: usize) -> Result<usize, Error> {
    if !problem.format.is_fixed_width() {
        return Err(Error::TooManyCases("only the boards of one grid can be listed".to_owned()));
    }
    if problem.game.size().cells() > MAX_LISTED_CELLS {
        return Err(Error::TooManyCases(format!("the board has more than {MAX_LISTED_CELLS} cells")));
    }
    match every_case(problem).step_by(per_file).take(MAX_FILES + 1).count() {
        0 => Err(Error::NoCases),
        files @ ..=MAX_FILES => Ok(files),
        _ => Err(Error::TooManyCases(format!("it would take more than {} files", grouped(MAX_FILES as u64)))),
    }
}

/// The cases in a full file, which holds `unlimited` where the problem sets no limit.
pub(crate) fn cases_per_file(problem: &Problem, unlimited: usize) -> usize {
    let least = *problem.format.cases.start() as usize;
    problem.format.max_cases().map_or(unlimited.max(least), |most| most as usize)
}

/// `cases`, repeated as needed to make as many as a file must hold.
pub(crate) fn padded(problem: &Problem, cases: &[Case]) -> Vec<Case> {
    cases.iter().cloned().cycle().take(cases.len().max(*problem.format.cases.start() as usize)).collect()
}

fn into_files(
    problem: &Problem,
    mut cases: impl Iterator<Item = Case>,
    per_file: usize,
) -> impl Iterator<Item = Vec<Case>> {
    let files = std::iter::repeat_with(move || cases.by_ref().take(per_file).collect::<Vec<_>>());
    files.take_while(|file| !file.is_empty()).map(|file| padded(problem, &file))
}

/// The cases that target a mistake or a gap first, then a file with the fewest cases, then full ones.
pub(crate) fn strong_set(reference: &ReferenceSolver, pool: &CasePool, seed: u64) -> Vec<Vec<Case>> {
    /// About how many random cases are wanted in full files, and in at most how many of them.
    const RANDOM_CASES: usize = 200;
    const MAX_FULL_FILES: usize = 5;

    let (problem, mut rng) = (reference.problem, Rng::with_seed(seed));
    let mut shuffled = pool.examples.iter().collect::<Vec<_>>();
    rng.shuffle(&mut shuffled);
    let features = Features::new(problem, pool);
    let mut by_feature: BTreeMap<Feature, Vec<&Case>> = BTreeMap::new();
    for &example in &shuffled {
        for feature in features.of(example) {
            by_feature.entry(feature).or_default().push(&example.case);
        }
    }

    let mut used = HashSet::default();
    let mut targeted = witnesses(reference, &pool.examples, &shuffled);
    targeted.retain(|&case| used.insert(case));
    for cases in by_feature.values() {
        if !cases.iter().any(|case| used.contains(case)) {
            used.insert(cases[0]);
            targeted.push(cases[0]);
        }
    }

    // The features take turns, so that rare kinds of case are as frequent as common ones.
    let per_file = cases_per_file(problem, UNLIMITED_FILE);
    let turns =
        (0..shuffled.len()).flat_map(|turn| by_feature.values().filter_map(move |cases| cases.get(turn)));
    let fresh = turns.copied().filter(|&case| used.insert(case));
    let mut random = fresh.chain(shuffled.iter().map(|example| &example.case).cycle()).cloned();
    let full_files = (RANDOM_CASES / per_file).clamp(1, MAX_FULL_FILES);
    let sizes = [*problem.format.cases.start() as usize].into_iter().chain([per_file].repeat(full_files));

    let mut files: Vec<Vec<Case>> = into_files(problem, targeted.into_iter().cloned(), per_file).collect();
    for size in sizes {
        let mut file: Vec<Case> = random.by_ref().take(size).collect();
        rng.shuffle(&mut file);
        if !files.contains(&file) {
            files.push(file);
        }
    }
    files
}

/// For each mistake that can be caught, the simplest case that does and a random one.
fn witnesses<'a>(
    reference: &ReferenceSolver,
    simplest_first: &'a [SolvedCase],
    shuffled: &[&'a SolvedCase],
) -> Vec<&'a Case> {
    let pairs = Mistake::all_for(reference.problem).into_par_iter().filter_map(|mistake| {
        let mut wrong_solver = WrongSolver::new(reference, mistake);
        let (simplest, _) = wrong_solver.first_wrong(simplest_first)?;
        let (random, _) = wrong_solver.first_wrong(shuffled.iter().copied())?;
        Some([&simplest.case, &random.case])
    });
    pairs.flatten_iter().collect()
}

/// Writes numbered inputs, each with its answers.
pub(crate) struct SetWriter<'a, 'f> {
    pub reference: &'a ReferenceSolver<'a>,
    pub naming: Naming,
    pub folder: &'a mut NewFolder<'f>,
    pub progress: &'a dyn Fn(usize, usize),
}

impl SetWriter<'_, '_> {
    /// Writes so many `files` to `subfolder`, which is empty or ends in a slash.
    pub fn write(
        &mut self,
        subfolder: &str,
        count: usize,
        files: impl IntoIterator<Item = Vec<Case>>,
    ) -> Result<Generated, Error> {
        self.folder.add_folder(subfolder)?;
        // Kattis runs tests in the order of their names. Polygon pads to two digits, however many there are.
        let digits = if self.naming == Naming::Kattis { count.to_string().len().max(2) } else { 2 };
        let mut generated = Generated::default();
        for cases in files {
            (self.progress)(generated.files, count);
            generated.files += 1;
            let [input_name, answers_name] =
                self.naming.files(&format!("{subfolder}{:0digits$}", generated.files));
            let (input, mut answers) = (self.reference.problem.format.write(&cases), Vec::new());
            generated.cases +=
                solve_with(self.reference, Input::new(&input_name, &input[..]), &mut answers)?.cases;
            self.folder.add_file(&input_name, input)?;
            self.folder.add_file(&answers_name, answers)?;
        }
        Ok(generated)
    }
}
