//! The phases of detection, in their order.

use std::sync::Arc;

use super::candidate::Candidate;
use super::doubts::{self, Stage};
use super::given::UserOptions;
use super::histories;
use super::propose;
use super::reading::Reading;
use super::sample::Sample;
use super::sides;
use super::table::{Search, Start};
use crate::input::{BoardList, InputError};

impl Reading {
    /// The reading of the first source of a batch.
    pub fn find(start: Start, given: UserOptions) -> Result<Reading, InputError> {
        if let Start::Boards(list) = start {
            let sample = Arc::new(Sample::of_boards(list));
            let candidate = Candidate::new(BoardList::layout(), given.game.game(list.size)?, &sample);
            return Ok(Reading::new(candidate, &sample, given.turn()));
        }
        let (sample, candidates) = Search { given, first: None }.table(start)?;
        if let Some(path) = &given.read.rows
            && sample.path.is_none()
            && !given.is_reference
        {
            let hint = "it is neither JSON, a workbook nor a NumPy file".into();
            return Err(InputError::NoRows { path: path.to_string(), hint });
        }
        Reading::among(candidates, sample, given)
    }

    /// The one reading that the `candidates` and the doubts leave.
    pub(super) fn among(
        candidates: Vec<Candidate>,
        mut sample: Sample,
        given: UserOptions,
    ) -> Result<Reading, InputError> {
        sample.header.needs_all_fields = candidates[0].is_followed_by_a_symbol(&sample);
        let (game, sample) = (sample.game_options(given), Arc::new(sample));
        let given = UserOptions { game: &game, ..given };
        for candidate in &candidates {
            doubts::settle(
                &Reading::new(candidate.clone(), &sample, given.turn()),
                given,
                Stage::Layouts,
                None,
            )?;
        }
        let candidate = doubts::only(candidates, &sample)?;
        if propose::has_other_view(&candidate, given) {
            return Err(InputError::OtherView);
        }
        histories::check_first_moves(&candidate, &sample, given)?;
        let layout = propose::with_turn_plane(&candidate, &sample, given);
        let mut reading = Reading { layout, ..Reading::new(candidate, &sample, given.turn()) };
        doubts::settle(&reading, given, Stage::Boards, None)?;

        if let Some((role, columns)) = given.read.side_columns().next() {
            let column = sample.header.resolve_one(columns, &reading.layout.columns, role.into())?;
            let sides = sides::fit(&reading, column, role);
            if !sides.is_certain {
                return Err(InputError::UnknownSides(sample.header.describe(&[column]).to_string()));
            }
            reading.sides = Some(sides);
        }
        reading.suspects = sides::suspects(&reading, given);
        reading.suspects.iter().try_for_each(|suspect| suspect.check(false))?;
        doubts::settle(&reading, given, Stage::Turns, None)?;
        Ok(reading)
    }
}
