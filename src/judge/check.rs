use super::compare::Comparer;
use super::error::{Error, Fault, FaultKind};
use super::oracle::Oracle;
use super::problem::Problem;
use super::read::{Input, Mode};
use super::sheet::Sheet;

/// What a contestant's output deserves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Each of so many cases has its right answer.
    Accepted(u64),
    /// A case has another answer than its own. This is the first.
    WrongAnswer(Fault),
    /// The output ends early, goes on too long, or holds something that is no answer.
    WrongFormat(Fault),
}

/// Judges `output`, token by token, against perfect play on `input`.
///
/// It fails if the judge's own files are at fault: the input, or the `answers` if given.
pub fn check(
    problem: &Problem,
    input: Input,
    output: Input,
    answers: Option<Input>,
) -> Result<Verdict, Error> {
    check_with(&Oracle::for_one_input(problem), input, output, answers)
}

pub(super) fn check_with(
    oracle: &Oracle,
    input: Input,
    output: Input,
    answers: Option<Input>,
) -> Result<Verdict, Error> {
    let mut sheet = Sheet::new(oracle, input, Mode::Forgiving);
    let mut output = Comparer::new(output, 1);
    let mut answers = answers.map(|answers| Comparer::new(answers, 1));
    while sheet.advance()? {
        if let Some((_, error)) = sheet.unanswerable() {
            return Err(error);
        }
        output.compare(&sheet);
        answers.iter_mut().for_each(|answers| answers.compare(&sheet));
    }
    let cases = sheet.reader.cases();
    if let Some(mut answers) = answers {
        answers.finish(cases)?;
        answers.faults.pop().map_or(Ok(()), Err)?;
    }
    output.finish(cases)?;
    Ok(match output.faults.pop() {
        None => Verdict::Accepted(cases),
        Some(fault) if fault.kind == FaultKind::Answer => Verdict::WrongAnswer(fault),
        Some(fault) => Verdict::WrongFormat(fault),
    })
}
