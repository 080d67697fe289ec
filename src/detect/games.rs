//! The columns that make games of rows, and files that have moves in place of boards.

use std::sync::{Arc, OnceLock};

use super::evidence::{FEWEST_ROWS, most};
use super::{Numbering, Reading, Sample, UserOptions};
use crate::audit::{Audits, MoveReader};
use crate::game::Player;
use crate::input::{CellOrder, Flags, Form, InputError, Layout, Question, Records, Replay};

/// How the rows of a batch make games.
#[derive(Clone)]
pub(crate) struct GameColumns {
    pub each_move: bool,
    /// Whether each row's board is what the earlier moves of its game made.
    pub makes_boards: bool,
    /// Whether a preset says that each board is from the side of who is to move.
    pub is_movers_view: bool,
    pub game: Vec<usize>,
    pub ply: Option<usize>,
    pub interleaved: Option<bool>,
    /// What the plies mean. Unless the user has said, it is set when the first rows have been read.
    pub numbering: OnceLock<Numbering>,
    pub agents: Option<[usize; 2]>,
    /// Whether the agents are named in the lists of moves, as in `('model', 4)`.
    pub has_names: bool,
}

impl GameColumns {
    pub fn resolve(reading: &Reading, given: UserOptions) -> Result<GameColumns, InputError> {
        let audits = given.audits;
        let Sample { header, rows, .. } = &*reading.sample;
        let beside = |columns| header.resolve_beside(columns, &reading.layout.columns);
        let game = audits.game.as_ref().map(beside).transpose()?.unwrap_or_default();
        let ply = audits.ply.as_ref().map(|ply| header.resolve_one(ply, &reading.layout.columns, "ply"));
        let ply = ply.transpose()?;
        let has_numbers = |&column: &usize| {
            rows.len() == 0 || rows.column(column).flatten().any(|it| it.token().whole_number().is_some())
        };
        if let Some(column) = ply.filter(|column| !has_numbers(column)) {
            return Err(InputError::NoPlies(header.describe(&[column]).to_string()));
        }
        let numbering = if audits.clock || ply.is_none() { Numbering::CLOCK.into() } else { OnceLock::new() };
        let pair = |columns: Vec<usize>| {
            let (needs, found) = ("two columns, one for x and one for o", columns.len());
            columns.try_into().map_err(|_| InputError::ColumnCount { flag: "agents", needs, found })
        };
        let agents = audits.agents.as_ref().map(|columns| pair(beside(columns)?)).transpose()?;
        if agents.is_some() && !audits.grades_moves() {
            let checked = reading.checked();
            let finished = checked.iter().filter(|(_, it)| it.state.is_ok() && it.position().is_none());
            if most(finished.count(), checked.len()) {
                return Err(InputError::NoMovers);
            }
        }
        let makes_boards = audits.each_move || reading.layout.form == Form::Moves;
        let is_named = matches!(reading.layout.form, Form::History { notation, .. } if notation.has_names);
        let has_names = audits.each_move && agents.is_none() && is_named;
        let Audits { each_move, interleaved, .. } = *audits;
        let is_movers_view = given.is_movers_view();
        Ok(GameColumns {
            each_move,
            makes_boards,
            is_movers_view,
            game,
            ply,
            interleaved,
            numbering,
            agents,
            has_names,
        })
    }

    /// Whether a game has a row for each move.
    pub fn span_rows(&self) -> bool {
        !self.game.is_empty() || self.ply.is_some()
    }

    pub fn has_agents(&self) -> bool {
        self.agents.is_some() || self.has_names
    }

    pub fn are_known(&self) -> bool {
        self.each_move || self.span_rows()
    }

    pub fn columns(&self) -> impl Iterator<Item = usize> + '_ {
        self.game.iter().copied().chain(self.ply).chain(self.agents.into_iter().flatten())
    }
}

/// Whether the numbers of a column mostly go up by one, and now and then start again.
fn is_counter(rows: &Records, column: usize) -> bool {
    let numbers = Vec::from_iter(rows.column(column).filter_map(|field| field?.token().whole_number()));
    let ones = numbers.windows(2).filter(|pair| pair[0].checked_add(1) == Some(pair[1])).count();
    most(ones, numbers.len()) && !numbers.is_sorted()
}

/// Asks if only ids part the games of a log, and most of its moves come after their game has ended.
pub fn check_ends(reading: &Reading, moves: &MoveReader, given: UserOptions) -> Result<(), InputError> {
    let (header, rows, game) = (&reading.sample.header, &reading.sample.rows, reading.game());
    let is_open =
        reading.layout.form == Form::Moves && given.audits.ply.is_none() && given.read.history.is_none();
    let Some(ids) = &given.audits.game else { return Ok(()) };
    if !is_open {
        return Ok(());
    }
    let ids = header.resolve(ids)?;
    let id = |row: usize| ids.iter().map(move |&column| rows.field(row, column).map(|field| field.raw()));
    let (mut moves, mut replay, mut late) = (moves.clone(), Replay::new(Player::X), 0);
    for row in 0..rows.len() {
        if row > 0 && !id(row).eq(id(row - 1)) {
            replay = Replay::new(Player::X);
        }
        late += usize::from(replay.is_over(&game));
        // A move that can't be played leaves the game as it was.
        _ = replay.play(&game, moves.read(rows, row).made_by(None));
    }
    if late < FEWEST_ROWS || 2 * late <= rows.len() {
        return Ok(());
    }
    let counters = (0..header.len()).filter(|it| !moves.columns.contains(it) && is_counter(rows, *it));
    let by_counter = counters.map(|column| {
        (Flags::of("ply", header.describe(&[column])), "a new game starts where this number falls".into())
    });
    let by_id =
        (Flags::of("history", header.describe(&reading.layout.columns)), "each id is one game".into());
    Err(Question::new("most of its moves come after their game has ended", by_counter.chain([by_id])).into())
}

/// The readings that `find` gives or, if rows make games and hold no board, that of their moves alone.
/// `--history` with the columns of `--grade` asks for the latter.
pub fn or_moves_alone(
    sample: &Arc<Sample>,
    given: UserOptions,
    find: impl FnOnce() -> Result<Vec<Reading>, InputError>,
) -> Result<Vec<Reading>, InputError> {
    let Audits { grade, after_move, .. } = given.audits;
    let may_lack_board = given.audits.joins_rows() && given.read.board.is_none() && !given.is_movers_view();
    let Some(grade) = grade.as_ref().filter(|_| may_lack_board && *after_move != Some(true)) else {
        return find();
    };
    let columns = sample.header.resolve(grade)?;
    let is_asked_for = |history| sample.header.resolve(history).is_ok_and(|history| history == columns);
    if !given.read.history.as_ref().is_some_and(is_asked_for) {
        let is_move = |it: &Reading| it.layout.columns.iter().any(|column| columns.contains(column));
        match find() {
            Err(InputError::NoBoard) => {}
            Ok(found) if given.read.history.is_none() && found.iter().all(is_move) => {}
            found => return found,
        }
    }
    let game = given.game.game(given.game.usual_size())?;
    Ok(vec![Reading::new(
        sample,
        Layout { columns, form: Form::Moves, order: CellOrder::Rows },
        game,
        given.turn(),
    )])
}
