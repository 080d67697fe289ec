//! The phases of detection, in their order.

use std::sync::Arc;

use super::doubts::{self, Stage};
use super::evidence::most;
use super::reading::Reading;
use super::sample::Sample;
use super::table::{Search, Start};
use super::user_options::UserOptions;
use super::{presets, propose, sides};
use crate::input::{BoardList, Form, InputError, Syntax, Token};

impl Reading {
    /// The reading of the first source of a batch.
    pub fn find(start: Start, given: UserOptions) -> Result<Reading, InputError> {
        if let Start::Boards(list) = start {
            let (sample, game) = (Arc::new(Sample::of_boards(list)), given.game.game(list.size)?);
            return Ok(Reading::new(&sample, BoardList::layout(), game, given.turn()));
        }
        let readings = Search { given, first: None }.table(start)?;
        if let Some(path) = &given.read.rows
            && readings[0].sample.path.is_none()
            && !given.is_reference
        {
            let hint = "it is neither JSON, a workbook nor a NumPy file".into();
            return Err(InputError::NoRows { path: path.to_string(), hint });
        }
        presets::settle(readings, given)
    }

    /// Settles on one of the `readings` of a sample, and raises each doubt about its boards and turns.
    pub(super) fn among(readings: Vec<Reading>, given: UserOptions) -> Result<Reading, InputError> {
        let game = readings[0].sample.game_options(given);
        let given = UserOptions { game: &game, ..given };
        for reading in &readings {
            doubts::settle(reading, given, Stage::Layouts, None)?;
        }
        let mut reading = doubts::only(readings)?;
        if is_followed_by_a_symbol(&reading) {
            Arc::make_mut(&mut reading.sample).header.needs_all_fields = true;
        }
        if propose::has_other_view(&reading, given) {
            return Err(InputError::OtherView);
        }
        propose::check_first_moves(&reading, given)?;
        reading.layout = propose::with_turn_plane(&reading, given);
        doubts::settle(&reading, given, Stage::Boards, None)?;

        reading.sides = sides::stated(&reading, given)?;
        reading.suspects = sides::suspects(&reading, given);
        reading.suspects.iter().try_for_each(|suspect| suspect.check(false))?;
        doubts::settle(&reading, given, Stage::Turns, None)?;
        Ok(reading)
    }
}

/// Whether the field after the cells, such as a label of 1 or 0, mostly looks like a cell. A row that has lost
/// a cell would then pass for a board, so short rows must be unreadable.
fn is_followed_by_a_symbol(reading: &Reading) -> bool {
    let Sample { syntax, header, rows, .. } = &*reading.sample;
    let (Form::Cells(marks), Syntax::Delimited(_)) = (&reading.layout.form, syntax) else { return false };
    let (next, last) = (reading.layout.columns.iter().max().map_or(0, |last| last + 1), header.len() - 1);
    let is_symbol = |token: Token| !token.is_blank() && marks.symbol(&token).fits != 0;
    let has_symbol = |&row: &usize| {
        rows.field(row, last).is_some() && rows.field(row, next).is_some_and(|field| is_symbol(field.token()))
    };
    next <= last && most((0..rows.len()).filter(has_symbol).count(), reading.rows)
}
