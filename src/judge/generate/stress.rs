use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::{cases_per_file, padded};
use crate::judge::answer::{Judgement, ReferenceSolver, Tolerance, check_with};
use crate::judge::error::{Error, FileFault};
use crate::judge::problem::{Case, Problem};
use crate::judge::read::Input;
use crate::judge::strength::CasePool;

/// The cases in a file, where the problem sets no limit.
const UNLIMITED_FILE: usize = 1000;

/// A solution under test.
pub trait Program: Sync {
    /// Runs it on `input`. More than `max_output` bytes count as endless output.
    fn run(&self, input: &[u8], max_output: usize) -> Result<ProgramRun, Error>;
}

/// How one run of a solution went.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProgramRun {
    /// What it printed, or how it failed before that could be checked.
    pub output: Result<Vec<u8>, FailureKind>,
    /// The end of what it wrote to stderr.
    pub stderr: Vec<u8>,
}

/// How a solution fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// It gave a wrong answer.
    WrongAnswer(FileFault),
    /// Its output ends early, goes on too long, or holds something that is no answer.
    WrongFormat(FileFault),
    /// It ended with an error, as described.
    Crash(String),
    /// It did not end in time.
    TimeOut,
    /// It printed far more than the answers take.
    EndlessOutput,
}

/// The simplest input found on which a solution fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// How it fails.
    pub kind: FailureKind,
    /// The cases of the input: one, if that is enough.
    pub cases: Vec<Case>,
    /// The end of what the solution wrote to stderr.
    pub stderr: Vec<u8>,
}

/// Every allowed case of a problem (above 3x3, a sample), in valid files, ready to try solutions on.
pub struct StressTest<'p> {
    reference: ReferenceSolver<'p>,
    cases: Vec<Case>,
    is_exhaustive: bool,
    per_file: usize,
}

impl<'p> StressTest<'p> {
    /// Gathers the cases. `seed` picks the sample, where there is one.
    pub fn new(problem: &'p Problem, seed: u64) -> Result<StressTest<'p>, Error> {
        let reference = ReferenceSolver::new(problem);
        let CasePool { examples, is_exhaustive } = CasePool::new(&reference, seed)?;
        let cases = examples.into_iter().map(|example| example.case).collect();
        Ok(StressTest { reference, cases, is_exhaustive, per_file: cases_per_file(problem, UNLIMITED_FILE) })
    }

    /// The number of cases.
    pub fn cases(&self) -> usize {
        self.cases.len()
    }

    /// The number of files that they make.
    pub fn files(&self) -> usize {
        self.cases.len().div_ceil(self.per_file)
    }

    /// Whether these are all the allowed cases.
    pub fn is_exhaustive(&self) -> bool {
        self.is_exhaustive
    }

    /// Runs `program` on the files in parallel, the simplest cases first, up to its first failure.
    /// `passed` is called for each file that it passes.
    pub fn run(&self, program: &dyn Program, passed: &(dyn Fn() + Sync)) -> Result<Option<Failure>, Error> {
        // Workers draw files in order, so that little is run beyond the first failure.
        let first_failed = AtomicUsize::new(usize::MAX);
        let files = self.cases.chunks(self.per_file).enumerate();
        let files = files.take_while(|&(i, _)| i < first_failed.load(Ordering::Relaxed)).par_bridge();
        let failures = files.filter_map(|(i, cases)| {
            let failure = self.attempt(program, cases).transpose();
            if failure.is_some() {
                _ = first_failed.fetch_min(i, Ordering::Relaxed)
            } else {
                passed()
            }
            Some((i, failure?))
        });
        let first = failures.min_by_key(|&(i, _)| i).map(|(_, failure)| failure).transpose()?;
        first.map(|failure| self.shrink(program, failure)).transpose()
    }

    /// Cuts the failing input down for as long as a part of it still fails.
    fn shrink(&self, program: &dyn Program, mut failure: Failure) -> Result<Failure, Error> {
        let least = (*self.reference.problem.format.cases.start() as usize).max(1);
        'narrow: while failure.cases.len() > least {
            let cases = &failure.cases;
            let (front, back) = cases.split_at(cases.len() / 2);
            let parts = match &failure.kind {
                FailureKind::WrongAnswer(FileFault { case: Some(number), .. }) => {
                    let (up_to, wrong) = (&cases[..*number as usize], *number as usize - 1);
                    [&up_to[wrong..], &up_to[wrong.saturating_sub(1)..], &up_to[up_to.len() / 2..], up_to]
                        .to_vec()
                }
                _ => vec![front, back],
            };
            for part in parts.into_iter().filter(|part| part.len() < cases.len()) {
                if let Some(smaller) = self.attempt(program, part)? {
                    failure = smaller;
                    continue 'narrow;
                }
            }
            break;
        }
        Ok(failure)
    }

    fn attempt(&self, program: &dyn Program, cases: &[Case]) -> Result<Option<Failure>, Error> {
        /// Room for output beside the answers, and for each answer.
        const SLACK: usize = 1 << 20;
        const BYTES_PER_CASE: usize = 256;

        let cases = padded(self.reference.problem, cases);
        let input = self.reference.problem.write(&cases);
        let ProgramRun { output, stderr } = program.run(&input, SLACK + BYTES_PER_CASE * cases.len())?;
        let kind = match output {
            Err(kind) => kind,
            Ok(output) => {
                match check_with(
                    &self.reference,
                    Input::new("input", &input[..]),
                    Input::new("output", &output[..]),
                    None,
                    Tolerance::default(),
                )? {
                    Judgement::Accepted(_) => return Ok(None),
                    Judgement::WrongAnswer(fault) => FailureKind::WrongAnswer(fault),
                    Judgement::WrongFormat(fault) => FailureKind::WrongFormat(fault),
                }
            }
        };
        Ok(Some(Failure { kind, cases, stderr }))
    }
}
