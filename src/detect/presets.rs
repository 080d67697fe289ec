//! The presets that fit a sample, as answers to a question.

use std::sync::Arc;

use strum::VariantArray;

use super::reading::Reading;
use super::sample::Sample;
use super::user_options::UserOptions;
use super::{moves, propose};
use crate::input::{Flags, Form, InputError, PlaneAxis, Preset, Question, ReadOptions};

/// A question that offers one of these is about what a preset settles.
const SETTLED: [&str; 4] = ["marks", "order", "first", "to_move"];

/// The reading under `preset`, if that contradicts nothing the user said, leaves no doubt and makes every row legal.
fn reading_under(preset: Preset, sample: &Arc<Sample>, given: UserOptions) -> Option<Reading> {
    let (mut game, mut read) = (*given.game, ReadOptions { preset: Some(preset), ..given.read.clone() });
    read.apply_preset(&mut game, given.audits.each_move);
    let own = preset.convention(game.gravity);
    let is_own = (&read.marks, read.planes, read.order) == (&Some(own.marks), own.planes, Some(own.order));
    if !is_own || own.is_movers_view != game.to_move.is_some() || given.read.preset.is_some() {
        return None;
    }
    let under = UserOptions { read: &read, game: &game, ..given };
    let reading = Reading::among(propose::find(sample, under).ok()?, under).ok()?;
    let is_legal = reading.fit_under(reading.checker.turn).sound() == reading.rows;
    (is_legal && moves::sure_base(&reading, given) != Some(1)).then_some(reading)
}

fn offer(preset: Preset, reading: &Reading) -> (Flags, String) {
    let [x, _] = reading.layout.side_names();
    let role = if reading.checker.turn.to_move.is_some() { "is always the side to move" } else { "starts" };
    (Flags::of("preset", preset), format!("as {preset} writes boards: {x} {role}, and moves count from 0"))
}

/// The options that ask for `reading` again. Its flags are listed as x, o and empty, cell by cell.
fn restated(flags: Flags, reading: &Reading) -> Flags {
    if reading.layout.form != Form::OneHot || flags.iter().all(|(name, _)| name != "board") {
        return flags;
    }
    flags.with("marks", "1,2,0").with("planes", PlaneAxis::Last)
}

/// The one of some `readings` that the doubts leave. A question offers the presets that fit, first.
pub fn settle(readings: Vec<Reading>, given: UserOptions) -> Result<Reading, InputError> {
    let first = readings[0].clone();
    let fitting = |&preset: &Preset| Some(offer(preset, &reading_under(preset, &first.sample, given)?));
    match Reading::among(readings, given) {
        // Nothing in its planes shows that OpenSpiel puts o before x, nor always that it starts from the bottom.
        Ok(usual) if usual.layout.form.has_planes() && given.read.marks.is_none() => {
            let rival = reading_under(Preset::OpenSpiel, &usual.sample, given);
            let Some(rival) = rival.filter(|rival| !rival.has_same_boards(&usual)) else { return Ok(usual) };
            let own = (restated(usual.layout_flags(), &usual), usual.meaning());
            let seen = "its planes can be read in more than one way";
            Err(Question::new(seen, [offer(Preset::OpenSpiel, &rival), own]).into())
        }
        Err(InputError::Question(Question { doubt, offers })) => {
            let is_settled = offers.iter().flat_map(|it| it.flags.iter()).any(|it| SETTLED.contains(&it.0));
            let is_numbered = given.read.marks.is_some() || given.read.planes.is_some();
            let presets = Preset::VARIANTS.iter().filter(|_| is_settled || first.layout.form.has_planes());
            let others = offers
                .into_iter()
                .map(|it| (if is_numbered { restated(it.flags, &first) } else { it.flags }, it.meaning));
            Err(Question::new(doubt, presets.filter_map(fitting).chain(others)).into())
        }
        found => found,
    }
}
