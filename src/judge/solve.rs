use std::io::Write;

use super::error::{Error, Fault};
use super::oracle::Oracle;
use super::problem::Problem;
use super::read::{Input, Mode};
use super::sheet::{Page, Sheet};

/// What [`solve`] met.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Solved {
    /// The cases answered.
    pub cases: u64,
    /// How many of them break a promise, and were answered as they stand.
    pub breaches: u64,
    /// The first ten of those.
    pub first_breaches: Vec<Fault>,
}

/// Writes the answers to `input` as an accepted solution does.
///
/// White space, line ends, a byte order mark and the number of cases are forgiven. At a case that
/// can't be read or has no answer it fails, having written the answers before it.
pub fn solve(problem: &Problem, input: Input, output: &mut dyn Write) -> Result<Solved, Error> {
    solve_with(&Oracle::for_one_input(problem), input, output)
}

pub(super) fn solve_with(oracle: &Oracle, input: Input, output: &mut dyn Write) -> Result<Solved, Error> {
    let mut sheet = Sheet::new(oracle, input, Mode::Forgiving);
    let (mut solved, mut answers) = (Solved::default(), Page::default());
    while sheet.advance()? {
        let unanswerable = sheet.unanswerable();
        let answered = unanswerable.as_ref().map_or(sheet.reader.batch().len(), |&(index, _)| index);
        sheet.render(answered, &mut answers);
        output.write_all(answers.text()).map_err(Error::at("the output"))?;
        if let Some((_, error)) = unanswerable {
            return Err(error);
        }
        solved.note_breaches(&sheet);
    }
    output.flush().map_err(Error::at("the output"))?;
    Ok(Solved { cases: sheet.reader.cases(), ..solved })
}

impl Solved {
    fn note_breaches(&mut self, sheet: &Sheet) {
        const MAX_KEPT: usize = 10;
        for index in sheet.breaking_cases() {
            self.breaches += 1;
            if self.first_breaches.len() < MAX_KEPT {
                self.first_breaches.push(sheet.breach(index));
            }
        }
    }
}
