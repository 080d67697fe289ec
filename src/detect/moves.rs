//! How the moves to grade are written, and what they count from.

use std::borrow::Cow;
use std::cmp::Reverse;

use foldhash::HashSet;

use super::evidence::{FEWEST_ROWS, Fit, Lead, RowFit, many, most, unrefuted};
use super::names::{Axis, Name};
use super::reading::{Reading, SampledMoves};
use super::user_options::UserOptions;
use crate::audit::{MoveForm, MoveReader, take_back};
use crate::game::{Board, First, Player, State, Turn};
use crate::input::{Flags, Form, InputError, MoveKind, Question, Spelling, Weights, digits_in};

/// For each of `columns`, whether its name says that it holds the row or the column of a move.
pub fn axes(reading: &Reading, columns: &[usize]) -> Vec<Option<Axis>> {
    columns.iter().map(|&column| Name::new(&reading.sample.header.name(column)).axis()).collect()
}

/// The rows of the sample that have a move to grade, with their boards. On a finished board the move tends to be a filler, such as -1.
fn graded_rows(reading: &Reading, is_after: bool) -> impl Iterator<Item = (usize, Board)> {
    let game = reading.game();
    reading.boards.iter().enumerate().filter_map(move |(row, &board)| {
        let board = board?;
        let has_line = Player::BOTH.iter().any(|&side| game.has_line(board.marks(side)));
        let is_over = has_line || game.moves(board).is_empty();
        (reading.fit.0[row] == RowFit::Sound && (is_after || !is_over)).then_some((row, board))
    })
}

/// The values of `column` on the [`graded_rows`]. Finished boards are included if none is in play.
fn values(reading: &Reading, column: usize, is_after: bool) -> Vec<Cow<'_, [u8]>> {
    let takes_finished = is_after || graded_rows(reading, false).next().is_none();
    let value = |(row, _)| Some(reading.sample.rows.field(row, column)?.value());
    graded_rows(reading, takes_finished).filter_map(value).collect()
}

/// Detects moves written as one-bit masks beside bitboards, such as 256 for cell 8. All must be powers of
/// two, and one must be too large for the number of a move.
fn one_bit_form(reading: &Reading, values: &[Cow<[u8]>]) -> Option<MoveForm> {
    let Form::Sides(Spelling::Number(code, _)) = reading.layout.form else { return None };
    let number = |value: &Cow<[u8]>| str::from_utf8(&digits_in(value)?).ok()?.parse::<u128>().ok();
    let numbers = Vec::from_iter(values.iter().filter_map(number).filter(|&number| number > 0));
    let are_bits = numbers.iter().all(|number| number.is_power_of_two())
        && numbers.iter().any(|&number| number > reading.game().move_count() as u128);
    are_bits.then_some(MoveForm::Bit(code, reading.layout.order))
}

/// A reader for the moves in `columns`. Whether they count from 0 or 1 is not yet set.
pub fn reader(
    reading: &Reading,
    mut columns: Vec<usize>,
    given: UserOptions,
) -> Result<MoveReader, InputError> {
    let (rows, game) = (&reading.sample.rows, reading.game());
    let is_after = given.audits.after_move == Some(true);
    if axes(reading, &columns) == [Some(Axis::Column), Some(Axis::Row)] {
        columns.reverse();
    }
    let form = match columns[..] {
        [column] => {
            let (values, red) = (values(reading, column, is_after), reading.layout.red_side());
            let is_extracted = reading.sample.extracts.iter().any(|(own, _)| *own == column);
            one_bit_form(reading, &values)
                .unwrap_or_else(|| MoveForm::of_values(&values, game, red, is_extracted))
        }
        [_, _] => MoveForm::TwoColumns,
        _ if columns.len() == game.move_count() => {
            let values =
                |row| columns.iter().filter_map(move |&column| Some(rows.field(row, column)?.value()));
            let joined = (0..rows.len()).map(|row| Vec::from_iter(values(row)).join(&b' '));
            MoveForm::WeightColumns(Weights::of(&Vec::from_iter(joined)))
        }
        _ => {
            let needs = match game.has_gravity() {
                true => "one column, two for a row and a column, or one for each column of the grid",
                false => "one column, two for a row and a column, or one for each cell",
            };
            return Err(InputError::ColumnCount { flag: "grade", needs, found: columns.len() });
        }
    };
    Ok(MoveReader::new(columns, game, form, None, is_after))
}

/// Tries each move of the sample on its board. A move that is off the board counts as unreadable.
pub fn tried(reading: &Reading, mut reader: MoveReader) -> SampledMoves {
    let (game, mut fit) = (&reading.game(), vec![RowFit::Unreadable; reading.boards.len()]);
    // The sample has the boards of lists of moves as if x had started.
    let first = if reading.checker.is_history { First::X } else { reading.checker.turn.first };
    let was_in_play = |(before, side)| {
        matches!(game.check(before, Turn { first, to_move: Some(side) }), Ok(State::InPlay(_)))
    };
    let mut off_board = Vec::new();
    for (row, board) in graded_rows(reading, reader.is_after) {
        let (played, playable) = (reader.read(&reading.sample.rows, row), game.moves(board));
        let can_be_played = || match reader.is_after {
            true => take_back(board, played.landed_last(game, board)).is_ok_and(was_in_play),
            false => playable.covers(played.landed(game, playable).cells),
        };
        match played.kind() {
            MoveKind::OnBoard => fit[row] = RowFit::sound_if(can_be_played()),
            MoveKind::OffBoard => off_board.push(row),
            MoveKind::Unreadable | MoveKind::Absent => {}
        }
    }
    SampledMoves { reader, fit: Fit(fit), off_board }
}

/// How many different boards some rows have.
fn positions(reading: &Reading, rows: impl Iterator<Item = usize>) -> usize {
    HashSet::from_iter(rows.map(|row| reading.boards[row])).len()
}

/// Whether the moves' fit under one base, `own`, rules out the base whose fit is `other`.
fn rules_out_base(reading: &Reading, own: &Fit, other: &Fit) -> bool {
    if !reading.game().has_gravity() {
        return own.rules_out_base(other);
    }
    // An agent that keeps playing a full column would look better under the wrong base. So full columns tell
    // only if one base has none, and the other has them in several positions.
    let blocked = (0..other.0.len()).filter(|&row| other.0[row] == RowFit::Faulty);
    let lead = lead_on_board(own, other);
    lead.is_beyond_chance()
        || (lead.is_clear() && !other.lead_over(own).is_clear())
        || (own.faulty() == 0 && lead.losses == 0 && positions(reading, blocked) >= FEWEST_ROWS)
}

/// Compares the fits of two bases. A row counts for a base if its move is on the board only under that one.
fn lead_on_board(own: &Fit, other: &Fit) -> Lead {
    let is_on_board = |&row: &RowFit| row != RowFit::Unreadable;
    Lead::of(own.0.iter().map(is_on_board).zip(other.0.iter().map(is_on_board)))
}

/// The base of moves that are all squares such as `c1`: 0 if one has row 0, else 1. `None` for other moves.
fn base_of_squares(reading: &Reading, reader: &MoveReader) -> Option<u8> {
    let [column] = reader.columns[..] else { return None };
    let mut base = None;
    for value in values(reading, column, reader.is_after) {
        match value.trim_ascii() {
            [b'a'..=b'n', b'0'] => base = Some(0),
            [b'a'..=b'n', b'1'..=b'9'] => base = base.or(Some(1)),
            [] => {}
            _ => return None,
        }
    }
    base
}

/// The sample's moves under each base, 0 or 1, that is not ruled out. The most playable comes first.
pub fn with_each_base(reading: &Reading, reader: &MoveReader, given: UserOptions) -> Vec<SampledMoves> {
    if !reader.form.has_base() {
        return vec![tried(reading, reader.clone())];
    }
    let known = match reading.layout.base() {
        // If boards are lists of moves, `--base` describes those lists, and is only the default here.
        Some(listed) => given.audits.grade_base.or_else(|| base_of_squares(reading, reader)).or(Some(listed)),
        None => given.stated_base().or_else(|| base_of_squares(reading, reader)),
    };
    let bases = known.map_or(0..=1, |base| base..=base);
    let all = Vec::from_iter(bases.map(|base| tried(reading, reader.with_base(Some(base)))));
    let mut left = unrefuted(&all, |own, other| rules_out_base(reading, &own.fit, &other.fit));
    left.sort_by_key(|moves| Reverse(moves.fit.sound()));
    left
}

/// The base of the moves to grade, if the sample leaves no doubt of it.
pub fn sure_base(reading: &Reading, given: UserOptions) -> Option<u8> {
    let columns = reading.sample.header.resolve(given.audits.grade.as_ref()?).ok()?;
    let reader = reader(reading, columns, given).ok()?;
    let [own] = &with_each_base(reading, &reader, given)[..] else { return None };
    let base = own.reader.base()?;
    let other = tried(reading, reader.with_base(Some(1 - base)));
    own.fit.lead_over(&other.fit).is_beyond_chance().then_some(base)
}

/// Fails if a log of moves without boards is read on the default grid, and many of its moves are off it.
pub fn check_grid(reading: &Reading, left: &[SampledMoves], given: UserOptions) -> Result<(), InputError> {
    let are_off = |moves: &SampledMoves| {
        let off = moves.off_board.len();
        off >= FEWEST_ROWS && many(off, off + moves.fit.readable())
    };
    if reading.layout.form == Form::Moves && given.game.size.is_none() && left.iter().all(are_off) {
        return Err(InputError::OffUsualGrid(reading.size()));
    }
    Ok(())
}

/// The reader of the only entry in `left`. Asks if there are several, or if most moves can't be played.
pub fn only(
    reading: &Reading,
    mut left: Vec<SampledMoves>,
    given: UserOptions,
) -> Result<MoveReader, Question> {
    let SampledMoves { reader, fit, off_board } = &left[0];
    let rows = |row_fit: RowFit| (0..fit.0.len()).filter(move |&row| fit.0[row] == row_fit);
    let unplayable = positions(reading, rows(RowFit::Faulty).chain(off_board.iter().copied()));
    // A user who gave one of these options has already answered a question about these moves.
    let is_assumed =
        given.audits.after_move.is_none() && given.audits.grade_base.is_none() && given.read.order.is_none();
    if is_assumed
        && unplayable >= 2 * FEWEST_ROWS
        && most(unplayable, unplayable + positions(reading, rows(RowFit::Sound)))
    {
        let offer = |moves: &SampledMoves| {
            let flags = Flags::default().switch("after_move", false).and(reading.base_flag(&moves.reader));
            (flags, "the moves are as bad as they look, and the findings stand".into())
        };
        let seen = "most of its moves can't be played. They may number the cells in another way, or belong to other boards";
        return Err(Question::new(seen, left.iter().map(offer)));
    }
    if left.len() == 1 {
        Ok(left.remove(0).reader)
    } else if left.iter().all(|moves| moves.fit.readable() == 0) {
        // No row has a move yet, so the question waits for the first that does.
        Ok(reader.with_base(None))
    } else {
        Err(MoveReader::ask_for_base())
    }
}
