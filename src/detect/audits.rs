//! Settles how labels and moves are read.

use super::doubts::{self, Labels, Solve, Stage, Trial, score_kind};
use super::reading::Reading;
use super::user_options::UserOptions;
use super::{games, moves};
use crate::audit::{LabelCounts, LabelReader, Meaning, MoveReader};
use crate::input::{Form, InputError};
use crate::solve::Solver;

/// The readers of the columns that `--label` and `--grade` name.
#[derive(Clone, Default)]
pub(crate) struct AuditReaders {
    pub labels: Option<LabelReader>,
    pub moves: Option<MoveReader>,
    /// The counts of the sample's labels, and the number of rows that they were taken from.
    pub(super) sampled: (LabelCounts, usize),
}

impl AuditReaders {
    /// Works out from the sample how to read the labels and moves. `solver` is `None` only if nothing is
    /// audited.
    pub fn fit(
        reading: &Reading,
        given: UserOptions,
        solver: Option<&Solver>,
        solve: Solve,
    ) -> Result<AuditReaders, InputError> {
        let (header, board, audits) = (&reading.sample.header, &reading.layout.columns, given.audits);
        let label =
            audits.label.as_ref().map(|label| header.resolve_one(label, board, "label")).transpose()?;
        let has_moves_alone = reading.layout.form == Form::Moves;
        let board = if has_moves_alone { &[] } else { &board[..] };
        let grade = audits.grade.as_ref().map(|columns| header.resolve_beside(columns, board)).transpose()?;
        let mut moves = grade.map(|columns| move_reader(reading, columns, given)).transpose()?;
        // A turn that the user has stated holds, whatever the moves say.
        let is_turn_open = reading.sides.is_none() && given.game.to_move.is_none() && !given.read.no_turn;
        if let Some(moves) = &mut moves
            && is_turn_open
            && !has_moves_alone
        {
            let rows = &reading.sample.rows;
            moves.has_sides = (0..rows.len()).any(|row| moves.read(rows, row).side().is_some());
        }
        let mut readers = AuditReaders { moves, ..AuditReaders::default() };
        let Some(solver) = solver else { return Ok(readers) };

        if let Some(column) = label
            && let Some(means) = score_kind(reading, column, given, (solver, solve))?
        {
            readers.labels = Some(LabelReader::new(column, reading.game(), Meaning::score(means)));
        }
        let label = label.filter(|_| readers.labels.is_none());
        let moves = readers.moves.as_ref().filter(|moves| !moves.is_after && !solver.searches());
        let trial = Trial { audits, label, moves, solver, solve };
        // The sample lacks the boards that replaying games will make, so their labels are settled after the
        // last row.
        let shows_boards = !has_moves_alone && !audits.each_move;
        if shows_boards && !solver.searches() && (label.is_some() || moves.is_some()) {
            doubts::settle(reading, given, Stage::Audits, Some(&trial))?;
        }
        let Some(column) = label else { return Ok(readers) };

        let solved = if shows_boards { trial.solved(reading) } else { Vec::new() };
        let counts = trial.label_counts(reading, &solved);
        let labels = Labels::new(&counts, reading, audits);
        let meaning = match labels.choose() {
            // If the sample is only the start of the file, later rows may settle the meaning. Waiting for
            // them costs little unless they must be searched.
            Err(_) if !reading.sample.is_spread && !solver.searches() => labels.usual().remove(0),
            chosen => chosen?,
        };
        readers.labels = Some(LabelReader::new(column, reading.game(), meaning));
        readers.sampled = (counts, solved.len());
        Ok(readers)
    }

    /// Whether the labels are exact scores. Checking those needs the plies of each position.
    pub fn has_scores(&self) -> bool {
        self.labels.as_ref().is_some_and(|labels| labels.meaning.means.is_score())
    }
}

/// Settles how the moves in `columns` are read.
fn move_reader(reading: &Reading, columns: Vec<usize>, given: UserOptions) -> Result<MoveReader, InputError> {
    let left = moves::with_each_base(reading, &moves::reader(reading, columns, given)?, given);
    moves::check_grid(reading, &left, given)?;
    let usual = Reading { moves: Some(left[0].clone()), ..reading.clone() };
    doubts::settle(&usual, given, Stage::Moves, None)?;
    let reader = moves::only(reading, left, given)?;
    games::check_ends(reading, &reader, given)?;
    Ok(reader)
}
