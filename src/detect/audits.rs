//! Settles how labels and moves are read, and asks if their findings would vanish under other rules.

use std::cmp::Reverse;

use super::evidence::{Lead, SEARCHED_ROWS};
use super::labels::Labels;
use super::sample::spread;
use super::{Given, Reading, moves, scores};
use crate::audit::{Choices, Grade, LabelCheck, LabelCounts, LabelReader, Meaning, MoveReader, Standing};
use crate::game::{Game, Player, Position, Turn};
use crate::input::{Checked, Checker, Flags, Form, InputError, Offer, Question};
use crate::solve::{Detail, Solution, Solver};
use crate::verdict::Verdict;

/// Solves some positions of a solver's game.
pub type Solve<'a> = &'a dyn Fn(&Solver, &[Position], Detail) -> Vec<Solution>;

/// What reads the columns that are audited.
#[derive(Clone, Default)]
pub(crate) struct AuditReaders {
    pub labels: Option<LabelReader>,
    pub moves: Option<MoveReader>,
    /// The labels of the sample, and of how many of its rows.
    pub(super) sampled: (LabelCounts, usize),
}

/// Some rows of the sample, solved.
type Solved = Vec<(usize, Checked, Verdict)>;

impl AuditReaders {
    /// `solver` is there whenever anything is audited.
    pub fn fit(
        reading: &Reading,
        given: Given,
        solver: Option<&Solver>,
        solve: Solve,
    ) -> Result<AuditReaders, InputError> {
        let (header, board) = (&reading.sample.header, &reading.layout.columns);
        let label =
            given.audits.label.as_ref().map(|label| header.resolve_one(label, board, "label")).transpose()?;
        let has_moves_alone = reading.layout.form == Form::Moves;
        let board = if has_moves_alone { &[] } else { &board[..] };
        let grade =
            given.audits.grade.as_ref().map(|columns| header.resolve_beside(columns, board)).transpose()?;
        let mut moves = grade.map(|columns| moves::fit(reading, columns, given)).transpose()?;
        // A turn that the user has stated holds, whatever the moves say.
        let is_turn_open = reading.sides.is_none() && given.game.to_move.is_none() && !given.read.no_turn;
        if let Some(moves) = moves.as_mut().filter(|_| is_turn_open && !has_moves_alone) {
            let rows = &reading.sample.rows;
            moves.has_sides = (0..rows.len()).any(|row| moves.read(rows, row).side().is_some());
        }
        let Some(solver) = solver.filter(|solver| label.is_some() || (moves.is_some() && !solver.searches()))
        else {
            return Ok(AuditReaders { moves, ..AuditReaders::default() });
        };

        let scores = match label {
            Some(column) => scores::kind(reading, column, given, (solver, solve))?
                .map(|means| LabelReader::new(column, reading.game(), Meaning::score(means))),
            None => None,
        };
        if scores.is_some() && solver.searches() {
            return Ok(AuditReaders { labels: scores, moves, ..AuditReaders::default() });
        }
        let label = label.filter(|_| scores.is_none());
        let trial = Trial {
            reading,
            given,
            label,
            moves: moves.as_ref().filter(|moves| !moves.is_after && !solver.searches()),
            solve,
        };
        // The sample doesn't show boards that are made from moves, so their labels are settled at the end.
        let is_shown = !has_moves_alone && !given.audits.each_move;
        let solved = if is_shown { trial.solved(reading.checker, solver) } else { Vec::new() };
        let counts = trial.label_counts(&solved);
        let labels = trial.labels(&counts, reading.game());
        // Later rows may settle what the first leave open, and cost little unless they are searched.
        let may_wait = !reading.sample.is_spread && !solver.searches();
        let meaning = labels
            .choose()
            .or_else(|question| if may_wait { Ok(labels.usual().remove(0)) } else { Err(question) });
        if let Some(mut question) = (!solver.searches()).then(|| trial.other_rules(&solved, solver)).flatten()
        {
            // The last offer keeps the usual rules. If it leaves the labels open, it is made for each meaning.
            if let Some((labels, usual)) =
                meaning.err().and_then(|labels| Some((labels, question.offers.pop()?)))
            {
                let under_usual =
                    |offer: Offer| Offer { flags: usual.flags.clone().and(offer.flags), ..offer };
                question.offers.extend(labels.offers.into_iter().map(under_usual));
            }
            return Err(question.into());
        }
        let labels = label
            .map(|column| meaning.map(|meaning| LabelReader::new(column, reading.game(), meaning)))
            .transpose()?;
        Ok(AuditReaders { labels: labels.or(scores), moves, sampled: (counts, solved.len()) })
    }

    /// Whether the labels are exact scores, which take the plies of each position.
    pub fn has_scores(&self) -> bool {
        self.labels.as_ref().is_some_and(|labels| labels.meaning.means.is_score())
    }
}

/// The share of some rows that is worth a search. Of those with each side to move, it has the ones with the
/// most marks, which are the quickest to solve.
fn quickest(mut rows: Vec<(usize, Checked)>) -> Vec<(usize, Checked)> {
    let mover = |(_, checked): &(usize, Checked)| checked.position().map(|position| position.to_move());
    let marks = |row: &(usize, Checked)| mover(row).map(|_| row.1.board.occupied().len());
    let step = rows.len().div_ceil(SEARCHED_ROWS).max(1);
    rows.sort_by_key(|row| (mover(row), Reverse(marks(row))));
    // Rows with equally many marks may be sorted by their labels, so they are taken from all along.
    let mut kept = Vec::new();
    for side in rows.chunk_by(|a, b| mover(a) == mover(b)) {
        let wanted = side.len().div_ceil(step);
        let deep = side.partition_point(|row| marks(row) >= marks(&side[wanted - 1]));
        kept.extend(spread(0..deep, wanted).map(|at| side[at]));
    }
    kept
}

/// The audits, run on the sample.
struct Trial<'a> {
    reading: &'a Reading,
    given: Given<'a>,
    label: Option<usize>,
    moves: Option<&'a MoveReader>,
    solve: Solve<'a>,
}

impl<'a> Trial<'a> {
    fn solved(&self, checker: Checker, solver: &Solver) -> Solved {
        let checked = self.reading.check(&self.reading.sample, checker);
        let checked = if solver.searches() { quickest(checked) } else { checked };
        let mut rows =
            Vec::from_iter(checked.into_iter().map(|(row, it)| (row, it, Verdict::unsolved(it.state))));
        let positions = Vec::from_iter(rows.iter().filter_map(|(_, checked, _)| checked.position()));
        let solutions = (self.solve)(
            solver,
            &positions,
            if self.moves.is_some() { Detail::FULL } else { Detail::OUTCOME },
        );
        let in_play = rows.iter_mut().filter(|(_, checked, _)| checked.position().is_some());
        in_play.zip(&solutions).for_each(|((_, _, verdict), solution)| verdict.add_solution(solution));
        rows
    }

    fn label_of(&self, row: usize, verdict: &Verdict) -> Option<(String, Standing)> {
        let word =
            self.given.audits.label_values.word(&self.reading.sample.rows.field(row, self.label?)?.value());
        Some((word, Standing::of(verdict)?))
    }

    fn label_counts(&self, solved: &Solved) -> LabelCounts {
        let mut counts = LabelCounts::new();
        for key in solved.iter().filter_map(|(row, _, verdict)| self.label_of(*row, verdict)) {
            if self.given.audits.label_values.may_understand(&key.0) {
                *counts.entry(key).or_default() += 1;
            }
        }
        counts
    }

    fn labels<'c>(&self, counts: &'c LabelCounts, game: Game) -> Labels<'c>
    where
        'a: 'c,
    {
        Labels { counts, game, marks: self.reading.layout.marks(), audits: self.given.audits }
    }

    /// For each row, whether other rules might clear it: it is illegal, or its label or move is a poor one.
    fn findings(&self, solved: &Solved, game: Game) -> Vec<bool> {
        let counts = self.label_counts(solved);
        let (meaning, mut moves) = (self.labels(&counts, game).usual().remove(0), self.moves.cloned());
        let finding = |&(row, checked, verdict): &(usize, Checked, Verdict)| {
            let label =
                self.label_of(row, &verdict).map(|(word, standing)| meaning.check(&game, &word, standing));
            let played = moves.as_mut().map(|moves| moves.read(&self.reading.sample.rows, row));
            let grade =
                played.and_then(|played| Choices::new(&game, checked.board, &verdict).judge(&game, played).0);
            checked.state.is_err()
                || label == Some(LabelCheck::Wrong)
                || matches!(grade, Some(Grade::Blunder | Grade::Slow))
        };
        solved.iter().map(finding).collect()
    }

    /// Asks if nearly all findings would vanish with o always to move, in misère or with a shorter line.
    fn other_rules(&self, solved: &Solved, solver: &Solver) -> Option<Question> {
        let (usual, game) = (self.reading.checker, self.reading.game());
        let findings = self.findings(solved, game);
        let audited = findings
            .iter()
            .zip(solved)
            .filter(|(is_finding, (_, it, _))| **is_finding && it.state.is_ok())
            .count();
        if !(Lead { wins: audited, losses: 0 }).clears(audited) {
            return None;
        }
        let (mut rivals, mut as_usual) = (Vec::new(), Flags::default());
        if !self.given.states_turn() {
            rivals.push((
                Checker { turn: Turn::of(Player::O), ..usual },
                Flags::of("to_move", "o"),
                "o is always the side to move".to_owned(),
            ));
            as_usual = as_usual.with("first", "x");
        }
        // Only the tables of small games are built in no time.
        if self.given.game.line.is_none()
            && !game.is_misere()
            && !game.has_gravity()
            && game.size().cells() <= 16
        {
            let misere = (game.with_misere(true), Flags::default().switch("misere", true));
            let shorter = Game::new(game.size(), game.line() - 1).ok().filter(|it| it.line() >= 3);
            let games = [misere].into_iter().chain(shorter.map(|it| (it, Flags::of("line", it.line()))));
            rivals.extend(games.map(|(game, flags)| (Checker { game, ..usual }, flags, game.to_string())));
            as_usual = as_usual.with("line", game.line());
        }
        rivals.retain(|(checker, ..)| {
            let other = (checker.game != game).then(|| Solver::new(checker.game));
            let theirs =
                self.findings(&self.solved(*checker, other.as_ref().unwrap_or(solver)), checker.game);
            Lead::of(findings.iter().zip(&theirs)).clears(audited)
        });
        let offers = rivals.iter().map(|(_, flags, meaning)| (flags.clone(), meaning.clone()));
        let offers = offers.chain([(as_usual, "the usual rules hold, and the findings stand".into())]);
        (!rivals.is_empty()).then(|| {
            Question::new(
                "nearly all its wrong labels and poor moves would be right under other rules",
                offers,
            )
        })
    }
}
