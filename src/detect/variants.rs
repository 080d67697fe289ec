//! Under gravity, the signs that a game is not played on the usual grid, or to the usual line.

use super::candidate::Candidate;
use super::evidence::{FEWEST_ROWS, many, most, nearly_all};
use super::{Given, Sample, layout};
use crate::game::{Board, Cells, First, Game, Player, Size};
use crate::input::{Flags, GameOptions, InputError, Question};

/// The different boards of the sample.
fn distinct_boards(candidate: &Candidate) -> Vec<Board> {
    let mut boards = Vec::from_iter(candidate.boards.iter().flatten().copied());
    boards.sort_unstable_by_key(|board| Player::BOTH.map(|side| board.marks(side).0));
    boards.dedup();
    boards
}

/// Asks if nothing but the default gave the grid, and the boards point to another.
pub fn check_grid(candidates: &[Candidate], sample: &Sample, given: Given) -> Result<(), Question> {
    if !given.game.gravity || given.game.size.is_some() {
        return Ok(());
    }
    let rival = candidates.iter().find_map(|it| match it.layout.base() {
        Some(_) => Some((it, narrower_grid(it)?, "its games never reach the last column")),
        None => Some((it, turned_grid(it, sample, given)?, "its marks float unless the grid is another")),
    });
    let Some((usual, rival, doubt)) = rival else { return Ok(()) };
    let offer = |size: Size| {
        let flags = Flags::of("size", size).with_some("base", usual.layout.base());
        (flags, format!("the grid has {} rows and {} columns", size.rows(), size.columns()))
    };
    Err(Question::new(doubt, [rival, usual.size()].map(offer)))
}

/// The readings of the sample. Asks if many lists of moves are readable only on a wider grid than the default.
pub fn find_unless_wider(sample: &Sample, given: Given) -> Result<Vec<Candidate>, InputError> {
    const WIDER: [(usize, usize); 6] = [(6, 8), (7, 8), (8, 8), (6, 9), (7, 9), (6, 10)];
    let found = layout::find(sample, given);
    // One such row among others may be damage.
    let is_unread =
        |it: &Candidate| many(it.rows - it.fit.readable(), it.rows.max(2 * FEWEST_ROWS)) || !it.reads_any();
    let is_open = match &found {
        Ok(found) => found.iter().all(is_unread),
        Err(error) => matches!(error, InputError::NoBoard | InputError::NoBoardIn { .. }),
    };
    if !(is_open && given.game.gravity && given.game.size.is_none()) {
        return found;
    }
    let on_grid = |(rows, columns)| {
        let game = GameOptions { size: Size::new(rows, columns).ok(), ..*given.game };
        layout::find(sample, Given { game: &game, ..given }).unwrap_or_default()
    };
    let are_games = |it: &Candidate| it.layout.base().is_some() && !is_unread(it) && it.fit.fits();
    let wider = WIDER.into_iter().flat_map(on_grid).filter(are_games);
    let Some(wider) = wider.min_by_key(|it| it.rows - it.fit.sound()) else { return found };
    let offer = |it: &Candidate, meaning: &str| {
        (Flags::of("size", it.size()).with_some("base", it.layout.base()), meaning.into())
    };
    let usual = found.iter().flatten().map(|it| offer(it, "those moves are off the board"));
    let offers =
        [offer(&wider, "the smallest grid that fits; give another if it is larger")].into_iter().chain(usual);
    Err(Question::new("its moves go past the 7 columns of the usual grid", offers).into())
}

/// The grid that lists of moves fill, if many play in each of its columns and none in the others.
fn narrower_grid(candidate: &Candidate) -> Option<Size> {
    let (size, boards) = (candidate.size(), distinct_boards(candidate));
    let is_in = |column: usize, board: &Board| !(board.occupied() & size.column(column)).is_empty();
    let games_in = |column: usize| boards.iter().filter(|board| is_in(column, board)).count();
    let width = (0..size.columns()).take_while(|&column| most(games_in(column), boards.len())).count();
    let is_narrower = (candidate.game.line()..size.columns()).contains(&width)
        && (width..size.columns()).all(|column| games_in(column) == 0)
        && boards.len() >= 2 * FEWEST_ROWS;
    let marks = boards.iter().fold(Cells::NONE, |marks, board| marks | board.occupied());
    // Where many games overflow a column, the grid is higher too.
    let overflow = usize::from(many(candidate.fit.faulty(), candidate.rows));
    Size::new(size.rows() - size.locate(marks.first()?).0 + overflow, width).ok().filter(|_| is_narrower)
}

/// 7x6, if 42 cells rest in that while they don't in 6x7.
fn turned_grid(candidate: &Candidate, sample: &Sample, given: Given) -> Option<Size> {
    let is_open = candidate.size() == Size::CONNECT_FOUR && !candidate.fit.fits();
    let size =
        Some(candidate.size().transposed()).filter(|_| is_open && candidate.arrangements.is_empty())?;
    let turned = Candidate::new(candidate.layout.clone(), given.game.game(size).ok()?, sample);
    turned.fit.explains(&candidate.fit).then_some(size)
}

/// Asks if games go on to a longer line than the default, or all end with a shorter one.
pub fn check_line(candidate: &Candidate, sample: &Sample, given: Given) -> Result<(), Question> {
    if !given.game.gravity || given.game.line.is_some() {
        return Ok(());
    }
    let usual = candidate.game;
    let with_line = |line| GameOptions { line: Some(line), ..*given.game }.game(usual.size()).ok();
    let goes_on = |game: &Game| {
        many(candidate.fit.faulty(), candidate.rows) && {
            let lead = Candidate::new(candidate.layout.clone(), *game, sample).fit.lead_over(&candidate.fit);
            lead.is_beyond_chance() && lead.clears(candidate.fit.faulty())
        }
    };
    let ends_early = |game: &Game| {
        let mut won = distinct_boards(candidate);
        won.retain(|board| Player::BOTH.iter().any(|&side| game.has_line(board.marks(side))));
        // Only a game with moves to spare could have gone on after the line.
        won.retain(|board| board.occupied().len() > 2 * usual.line());
        let ended = won.iter().filter(|&&board| game.check(board, First::Either).is_ok());
        game.line() >= 3 && nearly_all(ended.count(), won.len().max(2 * FEWEST_ROWS))
    };
    let (rival, doubt) = match with_line(usual.line() + 1).filter(goes_on) {
        Some(longer) => (Some(longer), "its games go on after"),
        None => (with_line(usual.line() - 1).filter(ends_early), "its games stop at a shorter line than"),
    };
    let Some(rival) = rival else { return Ok(()) };
    let offer = |game: Game| (Flags::of("line", game.line()), game.to_string());
    Err(Question::new(format!("{doubt} {} in a row", usual.line()), [rival, usual].map(offer)))
}
