use super::checker::AnswerChecker;
use super::key::AnswerKey;
use super::reference::ReferenceSolver;
use super::tolerance::Tolerance;
use crate::judge::error::{Error, FaultKind, FileFault, Location};
use crate::judge::problem::Problem;
use crate::judge::read::{Input, Strictness};

/// The verdict on a contestant's output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Judgement {
    /// Every answer is right. It holds the number of cases.
    Accepted(u64),
    /// The first case that has a wrong answer.
    WrongAnswer(FileFault),
    /// The output ends early, goes on too long, or holds something that is no answer.
    WrongFormat(FileFault),
}

/// Judges `output`, token by token, against perfect play on `input`.
///
/// It fails if the judge's own files are at fault: the input, or the `answers` if given.
pub fn check(
    problem: &Problem,
    input: Input,
    output: Input,
    answers: Option<Input>,
    tolerance: Tolerance,
) -> Result<Judgement, Error> {
    let reference = ReferenceSolver::for_one_input(problem);
    let answers = match answers {
        Some(answers) if tolerance.minds_spacing => answers,
        _ => return check_with(&reference, input, output, answers, tolerance),
    };
    let ((name, output), (answers_name, answers)) = (output.into_parts()?, answers.into_parts()?);
    let files = (Input::new(&name, &output[..]), Input::new(answers_name, &answers[..]));
    let judgement = check_with(&reference, input, files.0, Some(files.1), tolerance)?;
    if let Judgement::Accepted(_) = judgement
        && let Some(offset) = tolerance.first_other_spacing(&output, &answers)
    {
        let cause = "the white space is not as in the answer file".to_owned();
        let fault = FileFault::new(&name, Location::after(&output[..offset]), FaultKind::Format, cause);
        return Ok(Judgement::WrongFormat(fault));
    }
    Ok(judgement)
}

pub(crate) fn check_with(
    reference: &ReferenceSolver,
    input: Input,
    output: Input,
    answers: Option<Input>,
    tolerance: Tolerance,
) -> Result<Judgement, Error> {
    let mut key = AnswerKey::new(reference, input, Strictness::Forgiving);
    let mut output = AnswerChecker::new(output, tolerance, None, 1);
    let mut answers = answers.map(|answers| AnswerChecker::new(answers, tolerance, None, 1));
    while key.advance()? {
        if let Some((_, error)) = key.unanswerable() {
            return Err(error);
        }
        output.compare(&key);
        if let Some(answers) = &mut answers {
            answers.compare(&key);
        }
    }
    let cases = key.reader.cases();
    if let Some(mut answers) = answers {
        answers.finish(cases)?;
        answers.faults.pop().map_or(Ok(()), Err)?;
    }
    output.finish(cases)?;
    Ok(match output.faults.pop() {
        None => Judgement::Accepted(cases),
        Some(fault) if fault.kind == FaultKind::Answer => Judgement::WrongAnswer(fault),
        Some(fault) => Judgement::WrongFormat(fault),
    })
}
