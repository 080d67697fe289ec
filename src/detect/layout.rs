//! Chooses among the places that may hold the board: what the user said, then what the names declare,
//! then what is left standing. Legality never chooses between two columns.

use super::candidate::{Candidate, distinct};
use super::evidence::{FEWEST_ROWS, GLANCE_ROWS, MAX_OFFERS, many, most, nearly_all, unrefuted};
use super::forms::Finder;
use super::names::Name;
use super::places::Candidates;
use super::{Given, Sample};
use crate::game::Size;
use crate::input::{Flags, Form, InputError, Question};
use crate::text::excerpt;

/// The readings of the sample that are left standing. Never empty.
pub fn find(sample: &Sample, given: Given) -> Result<Vec<Candidate>, InputError> {
    super::games::or_moves_alone(sample, given, || find_boards(sample, given))
}

fn find_boards(sample: &Sample, given: Given) -> Result<Vec<Candidate>, InputError> {
    let finder = Finder { sample, names: Name::all(&sample.header), given, misfit: None.into() };
    let (flag, columns, place) = match (&given.read.board, &given.read.history) {
        (Some(columns), _) => {
            let columns = sample.header.resolve(columns)?;
            // The user has said where the board is, so a reading stands however few rows it reads.
            let reading_any = |place: Candidates| place.into_iter().filter(Candidate::reads_any).collect();
            ("board", columns.clone(), finder.stated_board(&columns).map(reading_any))
        }
        (None, Some(columns)) => {
            let columns = sample.header.resolve(columns)?;
            ("history", columns.clone(), Ok(finder.stated_history(&columns)))
        }
        (None, None) => return finder.unaided(),
    };
    match (place, finder.misfit.take()) {
        (Ok(place), _) if !place.is_empty() => Ok(place),
        (_, Some(misfit)) => Err(misfit.into()),
        (Err(error), None) => Err(error),
        (Ok(_), None) => {
            let first = columns
                .iter()
                .filter(|_| sample.rows.len() > 0)
                .filter_map(|&column| sample.rows.field(0, column));
            let first = excerpt(&Vec::from_iter(first.map(|field| field.value())).join(&b','));
            Err(InputError::NoBoardIn { flags: Flags::of(flag, sample.header.describe(&columns)), first })
        }
    }
}

/// The one reading, or the question that several make.
pub fn only(mut candidates: Vec<Candidate>, sample: &Sample) -> Result<Candidate, Question> {
    let first = &candidates[0];
    // Nine columns among many alike are the board if they alone are legal on row after row.
    let is_proven =
        first.size() == Size::CLASSIC && nearly_all(first.fit.sound(), first.rows.max(GLANCE_ROWS));
    let doubt = if candidates.iter().any(|other| !other.overlaps(first)) {
        "it has boards in more than one place"
    } else if candidates.iter().any(|other| (other.is_guess && !is_proven) || other.size() != first.size()) {
        "its cells may make more than one grid"
    } else if candidates.len() > 1 {
        "it can be read in more than one way"
    } else {
        return Ok(candidates.remove(0));
    };
    let offer = |it: &Candidate| (it.flags(&sample.header), it.meaning(&sample.header));
    Err(Question::new(doubt, candidates.iter().take(MAX_OFFERS).map(offer)))
}

fn keep(places: Vec<Candidates>, test: impl Fn(&Candidate) -> bool) -> Vec<Candidates> {
    let kept = places.into_iter().map(|place| Vec::from_iter(place.into_iter().filter(&test)));
    kept.filter(|place| !place.is_empty()).collect()
}

fn moves_in(candidate: &Candidate) -> usize {
    candidate.boards.iter().flatten().map(|board| board.occupied().len()).sum()
}

impl Finder<'_> {
    fn unaided(&self) -> Result<Vec<Candidate>, InputError> {
        if self.sample.rows.len() == 0 {
            return Err(InputError::Empty);
        }
        let audited = self.given.other_columns(&self.sample.header);
        // A nested key holds the board only if no column of the file does. If the board is only found with
        // the audited columns, it is they that are named wrongly.
        let Sample { header, extracts, .. } = self.sample;
        let nested = (header.values.len()..header.len())
            .filter(|column| extracts.iter().all(|(own, _)| own != column));
        let is_in_series = |&column: &usize| header.nested_key(column).is_some_and(|key| key.is_in_series);
        let (series, nested): (Vec<_>, Vec<_>) = nested.partition(is_in_series);
        let mut barred =
            vec![[&audited[..], &nested, &series].concat(), [&audited[..], &series].concat(), series];
        barred.dedup();
        let places = barred.iter().find_map(|barred| self.best_places(barred));
        let mut places =
            places.ok_or_else(|| self.misfit.take().map_or(InputError::NoBoard, InputError::from))?;

        // Shifted windows of one run are ways to spell one board, so here legality does choose.
        places = unrefuted(&places, |own, other| {
            own[0].overlaps(&other[0]) && own[0].fit.rules_out(&other[0].fit)
        });
        let is_apart = |place: &Candidates| {
            places.iter().all(|other| other[0].is_guess || !other[0].overlaps(&place[0]))
        };
        if places.iter().any(|place| !place[0].is_guess && place[0].fit.fits()) {
            places = places.iter().filter(|place| !place[0].is_guess || is_apart(place)).cloned().collect();
        }
        places.sort_by_key(|place| place[0].layout.columns.iter().copied().min());
        let candidates = distinct(places.into_iter().flatten());
        let rank = |it: &Candidate| {
            let name = &self.names[it.layout.columns[0]];
            let is_series = name.is_serial()
                && !name.is_remark()
                && it.layout.columns.len() > 1
                && it.layout.base().is_none();
            (!name.is_added(), name.is_only_board() || is_series)
        };
        let best = candidates.iter().map(rank).max();
        let mut candidates = Vec::from_iter(candidates.into_iter().filter(|it| Some(rank(it)) == best));

        // A column named `board` that holds none is a finding, and no reason to audit another in silence.
        let is_passed_over = |column: usize| {
            self.sample.header.name(column).eq_ignore_ascii_case("board")
                && self.sample.rows.column(column).any(|field| field.is_some())
                && self.texts(&[column]).iter().all(|it| it.fit.readable() == 0)
        };
        if candidates[0].layout.columns.len() == 1
            && best < Some((true, true))
            && (0..self.names.len()).any(is_passed_over)
        {
            let offers = candidates
                .drain(..)
                .map(|it| (it.flags(&self.sample.header), it.meaning(&self.sample.header)));
            return Err(Question::new("its column `board` holds no board, but another does", offers).into());
        }
        Ok(candidates)
    }

    /// The places of the first kind that there is: boards, named moves, boards that lack a side, other moves.
    fn best_places(&self, audited: &[usize]) -> Option<Vec<Candidates>> {
        let is_free = |it: &Candidate| !it.layout.columns.iter().any(|column| audited.contains(column));
        let coded = || keep(self.coded_places(), is_free);
        if self.given.read.code.is_some() {
            return Some(coded()).filter(|places| !places.is_empty());
        }
        let mut boards = keep(self.plain_places(), |it| is_free(it) && self.may_be_boards(it));
        let taken = boards.iter().flat_map(|place| &place[0].layout.columns).chain(audited);
        let glance = self.glance(&Vec::from_iter(taken.copied()));
        boards.extend(keep(self.places_in_runs(&glance), |it| self.may_be_boards(it)));
        // Late in short games, a few columns of moves have as few symbols as cells do.
        let are_moves = |it: &Candidate| {
            it.is_guess && it.layout.columns.len() > 1 && self.names[it.layout.columns[0]].is_history()
        };
        boards.retain(|place| !self.given.audits.each_move && !are_moves(&place[0]));
        let (mut boards, one_sided): (Vec<_>, Vec<_>) =
            boards.into_iter().partition(|place| place[0].has_letters() || place[0].is_two_sided());
        if boards.is_empty() {
            boards = coded();
        }

        let is_own_output = (0..self.names.len()).any(|column| self.sample.header.name(column) == "status");
        let are_plain = boards.iter().any(|place| place[0].has_letters() || self.is_declared(&place[0]));
        if self.given.read.marks.is_none() && (!are_plain || is_own_output) {
            // That the rules don't suit moves on the default grid is no news about a file with boards.
            let misfit = self.misfit.take();
            // Any small number is a game of one move, and any blank is one of none.
            let moves = keep(self.named_histories(), |it| {
                let games = it.boards.iter().flatten().filter(|board| !board.occupied().is_empty()).count();
                is_free(it) && games > 0 && 2 * moves_in(it) >= 3 * games
            });
            // inarow's own `board` only repeats the moves, which say more.
            let is_repeated = |it: &Candidate| boards.iter().any(|place| place[0].agrees_with(it));
            let moves = keep(moves, |it| !are_plain || is_repeated(it));
            boards.extend(moves);
            self.misfit.set(misfit.or(self.misfit.take()));
        }
        let unnamed = || {
            let misfit = self.misfit.take();
            // Many a row of small numbers is playable, so it takes long games, and several. Under gravity
            // they are the usual way to write a position.
            let fewest_rows = if self.given.game.gravity { 1 } else { FEWEST_ROWS - 1 };
            let are_games = |it: &Candidate| {
                nearly_all(it.fit.sound(), it.rows) && moves_in(it) >= 3 * it.rows.max(fewest_rows)
            };
            let moves = keep(self.unnamed_histories(&glance), are_games);
            self.misfit.set(misfit);
            Some(moves).filter(|moves| !moves.is_empty() && self.given.read.marks.is_none())
        };
        // Among strings of columns, one may happen to be as long as a board.
        let is_stray = |place: &Candidates| !many(place[0].fit.readable(), place[0].rows);
        if self.given.game.gravity
            && boards.iter().chain(&one_sided).all(is_stray)
            && let Some(moves) = unnamed()
        {
            return Some(moves);
        }
        [boards, one_sided].into_iter().find(|places| !places.is_empty()).or_else(unnamed)
    }

    fn is_declared(&self, candidate: &Candidate) -> bool {
        let name = &self.names[candidate.layout.columns[0]];
        name.is_board() || (name.is_serial() && !name.is_remark() && candidate.layout.columns.len() > 1)
    }

    /// Whether these are boards at all, rather than ids, counts or flags that happen to be readable.
    fn may_be_boards(&self, candidate: &Candidate) -> bool {
        let (fit, name) = (&candidate.fit, &self.names[candidate.layout.columns[0]]);
        let is_text = matches!(candidate.layout.form, Form::Text(..)) && candidate.layout.columns.len() == 1;
        let has_mark = moves_in(candidate) > 0;
        let reads_enough = match candidate.has_letters() {
            _ if self.is_declared(candidate) => fit.readable() > 0,
            true if is_text && has_mark => fit.readable() > 0,
            false if is_text || !fit.fits() => most(fit.readable(), candidate.rows),
            _ => has_mark && many(fit.readable(), candidate.rows) || most(fit.readable(), candidate.rows),
        };
        // Numbers in the usual coding are boards however many are illegal, unless the names say otherwise.
        let has_silent_name =
            self.is_declared(candidate) || !self.sample.header.is_given || (is_text && !name.is_remark());
        let is_usual =
            candidate.is_usual && candidate.is_two_sided() && has_silent_name && !candidate.is_guess;
        let needs_no_proof = candidate.has_letters() || is_usual;
        let has_proof = fit.fits() && (candidate.is_two_sided() || has_silent_name);
        reads_enough && (needs_no_proof || has_proof)
    }
}
