use rayon::prelude::*;

use super::{UNLIMITED_FILE, cases_per_file, padded};
use crate::judge::answer::{Judgement, ReferenceSolver, Tolerance, check_with};
use crate::judge::error::{Error, FaultKind, FileFault};
use crate::judge::problem::{Case, Problem};
use crate::judge::read::Input;
use crate::judge::strength::CasePool;

/// Runs a solution on an input. More than so many bytes of output count as endless.
type Program<'a> = &'a (dyn Fn(&[u8], usize) -> Result<ProgramRun, Error> + Sync);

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
    /// Its output holds a wrong answer, or is not in the format.
    Rejected(FileFault),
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
    pub cases: Vec<Case>,
    /// Whether these are all the allowed cases.
    pub is_exhaustive: bool,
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

    /// The number of files that they make.
    pub fn files(&self) -> usize {
        self.cases.len().div_ceil(self.per_file)
    }

    /// Runs `program` on the files in parallel, the simplest cases first, up to its first failure.
    pub fn run(&self, program: Program) -> Result<Option<Failure>, Error> {
        // The blocks start small, so that little is run beyond an early failure.
        let files = self.cases.par_chunks(self.per_file).with_max_len(1).by_exponential_blocks();
        let first = files.find_map_first(|cases| self.attempt(program, cases).transpose());
        first.map(|failure| self.shrink(program, failure?)).transpose()
    }

    /// Cuts the failing input down for as long as a part of it still fails.
    fn shrink(&self, program: Program, mut failure: Failure) -> Result<Failure, Error> {
        let least = (*self.reference.problem.format.cases.start() as usize).max(1);
        'narrow: while failure.cases.len() > least {
            let cases = &failure.cases;
            let (front, back) = cases.split_at(cases.len() / 2);
            let parts = match &failure.kind {
                FailureKind::Rejected(FileFault { kind: FaultKind::Answer, case: Some(number), .. }) => {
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

    fn attempt(&self, program: Program, cases: &[Case]) -> Result<Option<Failure>, Error> {
        /// Room for output beside the answers, and for each answer.
        const SLACK: usize = 1 << 20;
        const BYTES_PER_CASE: usize = 256;

        let cases = padded(self.reference.problem, cases);
        let input = self.reference.problem.format.write(&cases);
        let ProgramRun { output, stderr } = program(&input, SLACK + BYTES_PER_CASE * cases.len())?;
        let kind = match output {
            Err(kind) => kind,
            Ok(output) => {
                let (input, output) = (Input::new("input", &input[..]), Input::new("output", &output[..]));
                match check_with(&self.reference, input, output, None, Tolerance::default())? {
                    Judgement::Accepted(_) => return Ok(None),
                    Judgement::WrongAnswer(fault) | Judgement::WrongFormat(fault) => {
                        FailureKind::Rejected(fault)
                    }
                }
            }
        };
        Ok(Some(Failure { kind, cases, stderr }))
    }
}
