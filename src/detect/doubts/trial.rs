//! The audits, run on the sample.

use std::cmp::Reverse;

use super::labels::Labels;
use crate::audit::{Audits, Choices, Grade, LabelCheck, LabelCounts, MoveReader, Standing};
use crate::detect::evidence::{Fit, RowFit, SEARCHED_ROWS};
use crate::detect::reading::Reading;
use crate::detect::sample::spread;
use crate::game::Position;
use crate::input::Checked;
use crate::solve::{Detail, Solution, Solver};
use crate::verdict::Verdict;

/// Solves some positions of a solver's game.
pub type Solve<'a> = &'a dyn Fn(&Solver, &[Position], Detail) -> Vec<Solution>;

/// Rows of the sample: the number of each, its checked board, and its verdict.
type SolvedRows = Vec<(usize, Checked, Verdict)>;

/// The columns that are audited, and the means to solve their boards.
pub struct Trial<'a> {
    pub audits: &'a Audits,
    pub label: Option<usize>,
    pub moves: Option<&'a MoveReader>,
    pub solver: &'a Solver,
    pub solve: Solve<'a>,
}

/// Picks about [`SEARCHED_ROWS`] rows to search. For each side to move it prefers those with the most marks,
/// which are the quickest.
fn quickest(mut rows: Vec<(usize, Checked)>) -> Vec<(usize, Checked)> {
    let mover = |(_, checked): &(usize, Checked)| checked.position().map(|position| position.to_move());
    let marks = |row: &(usize, Checked)| mover(row).map(|_| row.1.board.occupied().len());
    let step = rows.len().div_ceil(SEARCHED_ROWS).max(1);
    rows.sort_by_key(|row| (mover(row), Reverse(marks(row))));
    // Rows with equally many marks may be sorted by label, so the picks are spread among them.
    let mut kept = Vec::new();
    for side in rows.chunk_by(|a, b| mover(a) == mover(b)) {
        let wanted = side.len().div_ceil(step);
        let deep = side.partition_point(|row| marks(row) >= marks(&side[wanted - 1]));
        kept.extend(spread(0..deep, wanted).map(|at| side[at]));
    }
    kept
}

impl Trial<'_> {
    pub fn solved(&self, reading: &Reading) -> SolvedRows {
        let own = (reading.game() != *self.solver.game()).then(|| Solver::new(reading.game()));
        let solver = own.as_ref().unwrap_or(self.solver);
        let checked = if solver.searches() { quickest(reading.checked()) } else { reading.checked() };
        let mut rows =
            Vec::from_iter(checked.into_iter().map(|(row, it)| (row, it, Verdict::unsolved(it.state))));
        let positions = Vec::from_iter(rows.iter().filter_map(|(_, checked, _)| checked.position()));
        let detail = if self.moves.is_some() { Detail::FULL } else { Detail::OUTCOME };
        let in_play = rows.iter_mut().filter(|(_, checked, _)| checked.position().is_some());
        for ((_, _, verdict), solution) in in_play.zip((self.solve)(solver, &positions, detail)) {
            verdict.add_solution(&solution);
        }
        rows
    }

    fn label_of(&self, reading: &Reading, row: usize, verdict: &Verdict) -> Option<(String, Standing)> {
        let word = self.audits.label_values.word(&reading.sample.rows.field(row, self.label?)?.value());
        Some((word, Standing::of(verdict)?))
    }

    pub fn label_counts(&self, reading: &Reading, solved: &SolvedRows) -> LabelCounts {
        let mut counts = LabelCounts::new();
        for key in solved.iter().filter_map(|(row, _, verdict)| self.label_of(reading, *row, verdict)) {
            if self.audits.label_values.may_understand(&key.0) {
                *counts.entry(key).or_default() += 1;
            }
        }
        counts
    }

    /// How each row fares in the audits under `reading`: faulty if its label is wrong or its move is poor. An
    /// illegal board counts as unreadable here.
    pub fn fit(&self, reading: &Reading) -> Fit {
        let (solved, game) = (self.solved(reading), reading.game());
        let counts = self.label_counts(reading, &solved);
        let meaning = Labels::new(&counts, reading, self.audits).usual().remove(0);
        let (mut moves, mut fit) = (self.moves.cloned(), vec![RowFit::Unreadable; reading.boards.len()]);
        for (row, checked, verdict) in solved.into_iter().filter(|(_, checked, _)| checked.state.is_ok()) {
            let label =
                self.label_of(reading, row, &verdict).map(|(word, it)| meaning.check(&game, &word, it));
            let played = moves.as_mut().map(|moves| moves.read(&reading.sample.rows, row));
            let grade = played.and_then(|it| Choices::new(&game, checked.board, &verdict).judge(&game, it).0);
            let is_finding =
                label == Some(LabelCheck::Wrong) || matches!(grade, Some(Grade::Blunder | Grade::Slow));
            fit[row] = RowFit::sound_if(!is_finding);
        }
        Fit(fit)
    }
}
