//! How well a test set tells right solutions from wrong ones.

mod coverage;
mod direction;
mod faulty_rules;
mod mistake;
mod pool;
mod random_cases;
mod wrong_solver;

pub use coverage::Topic;
pub(crate) use coverage::{Feature, Features};
pub use mistake::Mistake;
pub(crate) use pool::{CasePool, MAX_LISTED_CELLS, SolvedCase, every_case, examples};
pub(crate) use wrong_solver::WrongSolver;

use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;
use serde::Serialize;

use super::answer::ReferenceSolver;
use super::error::Error;
use super::problem::{Case, CaseAnswer, Problem};
use super::read::{CaseReader, Input, Strictness, TestFile, TestSet};
use crate::text::grouped;

/// What a test set covers, and which wrong solutions it lets pass.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Strength {
    /// The inputs.
    pub files: usize,
    /// Their cases.
    pub cases: u64,
    /// The distinct ones among the cases that count.
    pub distinct: usize,
    /// The cases that break a promise. They don't count, since no solution has to answer them.
    pub ignored: u64,
    /// Whether the set was compared with every allowed case, or only a sample of them.
    pub exhaustive: bool,
    /// Everything that allowed cases can cover, by topic.
    pub coverage: Vec<Coverage>,
    /// Every known mistake that fits the problem's question.
    pub mistakes: Vec<WrongSolution>,
}

/// How often a test set covers one thing.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// Its group.
    pub topic: Topic,
    /// What it is.
    pub name: String,
    /// The cases, or for a limit on cases the files, that cover it. 0 is a gap.
    pub count: u64,
    /// For a gap, the simplest case that would fill it, drawn.
    pub example: Option<Vec<String>>,
}

/// How a test set deals with one mistake.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WrongSolution {
    /// The mistake.
    pub mistake: Mistake,
    /// What such a solution does.
    pub description: String,
    /// Whether it is caught.
    pub fate: Fate,
    /// The set's first case that catches it, or else the simplest that would.
    pub witness: Option<Witness>,
}

/// What becomes of a wrong solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fate {
    /// The set catches it.
    Caught,
    /// It passes the set, though an allowed case would catch it.
    Survives,
    /// It is right on every allowed case that was tried.
    Harmless,
}

/// A case on which a wrong solution fails.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Witness {
    /// The input that has it, if one does.
    pub file: Option<String>,
    /// Its number there, from 1.
    pub case: Option<u64>,
    /// The case, drawn.
    pub board: Vec<String>,
    /// The right answer.
    pub expected: String,
    /// The wrong solution's answer.
    pub given: String,
}

/// The distinct cases of one input, and how often each occurs.
struct TestCases {
    name: String,
    cases: u64,
    distinct: Vec<Case>,
    occurrences: Vec<Occurrences>,
}

#[derive(Clone, Copy)]
struct Occurrences {
    count: u64,
    /// The index of the first file, and the number in it.
    first: (usize, u64),
}

/// Measures `set`, which is read as forgivingly as [`solve`](super::solve) does. Above 3x3, `seed`
/// picks the sample of allowed cases in which gaps and witnesses are looked for.
pub fn strength(problem: &Problem, set: &TestSet, seed: u64) -> Result<Strength, Error> {
    let reference = ReferenceSolver::new(problem);
    let read_all =
        || set.files.par_iter().enumerate().map(|(i, file)| read(problem, file, i)).collect::<Vec<_>>();
    let (pool, files) = rayon::join(|| CasePool::new(&reference, seed), read_all);
    let (pool, files) = (pool?, files.into_iter().collect::<Result<Vec<_>, _>>()?);

    let most = files.iter().map(|file| file.distinct.len()).max().unwrap_or(0);
    let mut occurrences = HashMap::<&Case, Occurrences>::with_capacity_and_hasher(most, Default::default());
    let (mut allowed, mut ignored) = (Vec::with_capacity(most), 0);
    for (case, &seen) in files.iter().flat_map(|file| file.distinct.iter().zip(&file.occurrences)) {
        if problem.allows(case) {
            let earlier = occurrences.entry(case).and_modify(|earlier| earlier.count += seen.count);
            earlier.or_insert_with(|| {
                allowed.push(case.clone());
                seen
            });
        } else {
            ignored += seen.count;
        }
    }
    let tests = examples(&reference, allowed);
    let untested: Vec<_> =
        pool.examples.iter().filter(|example| !occurrences.contains_key(&example.case)).collect();

    let witness = |(example, given): (&SolvedCase, CaseAnswer)| {
        let first = occurrences.get(&example.case).map(|seen| seen.first);
        let (file, case) = first.map(|(file, case)| (files[file].name.clone(), case)).unzip();
        let [expected, given] =
            [example.answer, given].map(|answer| problem.output.render(answer, case.unwrap_or(1)));
        Witness { file, case, board: problem.format.draw(&example.case), expected, given }
    };
    let mistakes = Mistake::all_for(problem).into_par_iter().map(|mistake| {
        let mut wrong_solver = WrongSolver::new(&reference, mistake);
        let caught = wrong_solver.first_wrong(&tests).map(|wrong| (Fate::Caught, wrong));
        let survives = || Some((Fate::Survives, wrong_solver.first_wrong(untested.iter().copied())?));
        let (fate, wrong) = caught.or_else(survives).unzip();
        let (description, fate) = (mistake.to_string(), fate.unwrap_or(Fate::Harmless));
        WrongSolution { mistake, description, fate, witness: wrong.map(witness) }
    });
    let counted_tests = tests.iter().map(|test| (test, occurrences[&test.case].count));
    let counted = untested.iter().map(|&example| (example, 0)).chain(counted_tests);
    let (mistakes, mut coverage) = rayon::join(|| mistakes.collect(), || cover(problem, &pool, counted));
    coverage.extend(cover_limits(problem, &files));
    Ok(Strength {
        files: files.len(),
        cases: files.iter().map(|file| file.cases).sum(),
        distinct: occurrences.len(),
        ignored,
        exhaustive: pool.is_exhaustive,
        coverage,
        mistakes,
    })
}

fn read(problem: &Problem, file: &TestFile, file_index: usize) -> Result<TestCases, Error> {
    let mut reader = CaseReader::new(problem, Input::open(&file.input)?, Strictness::Forgiving);
    let mut occurrences: Vec<Occurrences> = Vec::new();
    while reader.advance()? {
        for (index, &id) in reader.batch.iter().enumerate() {
            match occurrences.get_mut(id as usize - 1) {
                Some(seen) => seen.count += 1,
                None => occurrences.push(Occurrences { count: 1, first: (file_index, reader.number(index)) }),
            }
        }
    }
    let (name, cases) = (reader.name().to_owned(), reader.cases());
    Ok(TestCases { name, cases, distinct: reader.distinct.cases, occurrences })
}

/// Counts the set's cases by feature. `examples` pairs each case with its count in the set. The cases with
/// a count of 0 must come first, the simplest first, since the first one illustrates a gap.
fn cover<'a>(
    problem: &Problem,
    pool: &CasePool,
    examples: impl Iterator<Item = (&'a SolvedCase, u64)>,
) -> Vec<Coverage> {
    let features = Features::new(problem, pool);
    let mut found: BTreeMap<Feature, (u64, &Case)> = BTreeMap::new();
    for (example, count) in examples {
        for feature in features.of(example) {
            found.entry(feature).or_insert((0, &example.case)).0 += count;
        }
    }
    let describe = |(feature, (count, simplest))| {
        let (topic, name) = features.describe(&feature);
        Coverage { topic, name, count, example: (count == 0).then(|| problem.format.draw(simplest)) }
    };
    found.into_iter().map(describe).collect()
}

fn cover_limits(problem: &Problem, files: &[TestCases]) -> Vec<Coverage> {
    let cover = |end: &str, limit: u64| Coverage {
        topic: Topic::Limit,
        name: format!("{end} cases in a file ({})", grouped(limit)),
        count: files.iter().filter(|file| file.cases == limit).count() as u64,
        example: None,
    };
    match (*problem.format.cases.start(), problem.format.max_cases()) {
        (least, None) => vec![cover("fewest", least)],
        (least, Some(most)) if least < most => vec![cover("fewest", least), cover("most", most)],
        _ => Vec::new(),
    }
}
