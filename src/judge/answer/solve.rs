use std::io::Write;

use super::key::AnswerKey;
use super::reference::ReferenceSolver;
use crate::judge::error::{Error, FileFault};
use crate::judge::problem::Problem;
use crate::judge::read::{Input, Strictness};

/// What [`solve`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SolveReport {
    /// The cases answered.
    pub cases: u64,
    /// How many of them break a promise, and were answered as they stand.
    pub broken_promises: u64,
    /// The first ten of those.
    pub first_broken_promises: Vec<FileFault>,
}

/// Writes the answers to `input` as an accepted solution does.
///
/// White space, line ends, a byte order mark and the number of cases are forgiven. At a case that
/// can't be read or has no answer it fails, having written the answers before it.
pub fn solve(problem: &Problem, input: Input, output: &mut dyn Write) -> Result<SolveReport, Error> {
    solve_with(&ReferenceSolver::for_one_input(problem), input, output)
}

pub(crate) fn solve_with(
    reference: &ReferenceSolver,
    input: Input,
    output: &mut dyn Write,
) -> Result<SolveReport, Error> {
    const MAX_KEPT: usize = 10;
    let mut key = AnswerKey::new(reference, input, Strictness::Forgiving);
    let (mut solved, mut answers) = (SolveReport::default(), Vec::new());
    while key.advance()? {
        let unanswerable = key.unanswerable();
        let answered = unanswerable.as_ref().map_or(key.reader.batch.len(), |&(index, _)| index);
        output.write_all(key.render(answered, &mut answers)).map_err(Error::at("the output"))?;
        if let Some((_, error)) = unanswerable {
            return Err(error);
        }
        for index in key.breaking_cases() {
            solved.broken_promises += 1;
            if solved.first_broken_promises.len() < MAX_KEPT {
                solved.first_broken_promises.push(key.broken_promise(index));
            }
        }
    }
    output.flush().map_err(Error::at("the output"))?;
    Ok(SolveReport { cases: key.reader.cases(), ..solved })
}
