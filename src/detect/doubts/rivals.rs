//! The rivals of a reading: the same rows under one other assumption.

use crate::detect::evidence::{many, most};
use crate::detect::propose;
use crate::detect::reading::Reading;
use crate::detect::user_options::UserOptions;
use crate::game::{Board, Cells, First, Game, Player, Size, Turn};
use crate::input::{CellOrder, Form, GameOptions, Layout, ReadOptions};

/// The user's game on a grid of `size`, with gravity.
fn on_grid(given: UserOptions, size: Size) -> Option<Game> {
    GameOptions { size: Some(size), gravity: true, ..*given.game }.game(size).ok()
}

/// The rivals with gravity, one for each order of the cells that the user has left open.
pub fn under_gravity(usual: &Reading, given: UserOptions) -> Vec<Reading> {
    let size = usual.size();
    if given.read.order.is_some() || !usual.layout.has_cells() {
        return Vec::from_iter(on_grid(given, size).map(|game| usual.under(game)));
    }
    let arranged =
        |(size, order)| Some(usual.with(Layout { order, ..usual.layout.clone() }, on_grid(given, size)?));
    propose::arrangements(size, given).into_iter().filter_map(arranged).collect()
}

/// Whether no mark of `board` floats. `None` if that proves nothing: all marks are in the bottom row, or the
/// board is nearly full.
pub fn marks_rest(rival: &Reading, _: &Reading, board: Board) -> Option<bool> {
    let (size, marks) = (rival.size(), board.occupied());
    let above_bottom = size.cells() - size.columns();
    (marks.first()? < above_bottom && marks.len() < above_bottom).then(|| size.all_rest(marks))
}

/// The other orders of the cells, and 7x6 in place of 6x7.
pub fn other_arrangements(usual: &Reading, given: UserOptions) -> Vec<Reading> {
    if usual.layout.order != given.read.order.unwrap_or(CellOrder::Rows) {
        return Vec::new();
    }
    let mut rivals = under_gravity(usual, given);
    if given.game.size.is_none() && usual.size() == Size::CONNECT_FOUR {
        let turned = on_grid(given, Size::CONNECT_FOUR.transposed());
        rivals.extend(turned.map(|game| usual.with_game(game)));
    }
    rivals
}

/// Reads the lists of moves again under the options `game`, finding their notation and base anew.
fn as_moves_of(usual: &Reading, given: UserOptions, game: GameOptions) -> Vec<Reading> {
    let history = Some(usual.sample.header.describe(&usual.layout.columns));
    let read = ReadOptions { history, ..given.read.clone() };
    propose::find(&usual.sample, UserOptions { read: &read, game: &game, ..given }).unwrap_or_default()
}

pub fn moves_as_columns(usual: &Reading, given: UserOptions) -> Vec<Reading> {
    as_moves_of(usual, given, GameOptions { gravity: true, ..*given.game })
}

/// The grid on which most lists of moves are legal, and of several such the smallest.
pub fn larger_grids(usual: &Reading, given: UserOptions) -> Vec<Reading> {
    if !many(usual.boards.len() - usual.fit.sound(), usual.boards.len()) {
        return Vec::new();
    }
    let all = propose::gravity_grids()
        .flat_map(|size| as_moves_of(usual, given, GameOptions { size: Some(size), ..*given.game }));
    Vec::from_iter(all.min_by_key(|it| (std::cmp::Reverse(it.fit.sound()), it.size().cells())))
}

/// A narrower grid, if most games play in each of its columns and none plays further right.
pub fn narrower_grid(usual: &Reading, given: UserOptions) -> Vec<Reading> {
    let (size, boards) = (usual.size(), usual.positions());
    let marks = boards.iter().fold(Cells::NONE, |marks, board| marks | board.occupied());
    let is_played = |column: usize, marks: Cells| !(marks & size.column(column)).is_empty();
    let is_common = |&column: &usize| {
        most(boards.iter().filter(|board| is_played(column, board.occupied())).count(), boards.len())
    };
    let width = (0..size.columns()).take_while(is_common).count();
    if !(usual.game().line()..size.columns()).contains(&width)
        || (width..size.columns()).any(|column| is_played(column, marks))
    {
        return Vec::new();
    }
    // Where many games overflow a column, the grid is higher too.
    let overflow = usize::from(many(usual.fit.faulty(), usual.fit.readable()));
    let height = size.rows() - marks.first().map_or(0, |top| size.locate(top).0) + overflow;
    let game = Size::new(height, width).ok().and_then(|size| on_grid(given, size));
    Vec::from_iter(game.map(|game| usual.with_game(game)))
}

fn with_line(given: UserOptions, size: Size, line: usize) -> Option<Game> {
    GameOptions { size: Some(size), line: Some(line), ..*given.game }.game(size).ok()
}

pub fn longer_line(usual: &Reading, given: UserOptions) -> Vec<Reading> {
    let game = with_line(given, usual.size(), usual.game().line() + 1);
    Vec::from_iter(game.map(|game| usual.with_game(game)))
}

/// The rivals with each shorter line, down to three. If the grid was only inferred from the number of cells,
/// other grids are tried too, such as 4x9 for 6x6.
pub fn shorter_lines(usual: &Reading, given: UserOptions) -> Vec<Reading> {
    let (size, columns) = (usual.size(), &usual.layout.columns);
    let is_drawn = matches!(usual.layout.form, Form::Text(spelling, _) if columns.len() > 1
        || usual.sample.rows.column(columns[0]).flatten().any(|it| spelling.rows(&it.value()) == size.rows()));
    let is_open = given.game.size.is_none() && !is_drawn && size.rows() == size.columns();
    let sizes =
        if is_open && !usual.game().has_gravity() { propose::grids(size.cells()) } else { vec![size] };
    let mut rivals = Vec::new();
    for size in sizes {
        let longest = size.rows().min(size.columns()).min(usual.game().line() - 1);
        rivals.extend(
            (3..=longest).rev().filter_map(|line| with_line(given, size, line)).map(|game| usual.under(game)),
        );
    }
    rivals
}

/// Whether `board` is legal with the rival's shorter line. `None` if it can't tell, as when it has no such
/// line.
pub fn ends_at_its_line(rival: &Reading, usual: &Reading, board: Board) -> Option<bool> {
    let has_line = Player::BOTH.iter().any(|&side| rival.game().has_line(board.marks(side)));
    // Under gravity, a short game often stops just after three in a row by chance.
    let is_long = !usual.game().has_gravity() || board.occupied().len() > 2 * usual.game().line();
    (has_line && is_long && usual.allows(board)).then(|| rival.allows(board))
}

/// The rival that accepts a second symbol for an empty cell, such as `_` beside `.`, if the rows have one.
pub fn with_second_empty(usual: &Reading, _: UserOptions) -> Vec<Reading> {
    let mut layout = usual.layout.clone();
    let second = propose::other_empty(usual);
    let (Form::Text(_, marks) | Form::Cells(marks), Some(second)) = (&mut layout.form, second) else {
        return Vec::new();
    };
    marks.empty.push(second);
    vec![usual.with(layout, usual.game())]
}

/// The rivals for boards that look as if o had started: o did, or x and o are exchanged, or the boards are
/// written from the mover's side.
pub fn other_starter(usual: &Reading, _: UserOptions) -> Vec<Reading> {
    let o_starts = usual.with_turn(First::O);
    let count = |it: &Reading| {
        it.positions().iter().filter(|&&board| it.game().check(board, it.checker.turn).is_ok()).count()
    };
    // If no more boards are legal with o starting than with x, the starter varies. `either_starter` covers
    // that.
    if count(&o_starts) <= count(usual) {
        return Vec::new();
    }
    [Some(o_starts), usual.swapped(), from_movers_side(usual)].into_iter().flatten().collect()
}

pub fn either_starter(usual: &Reading, _: UserOptions) -> Vec<Reading> {
    [Some(usual.with_turn(First::Either)), from_movers_side(usual)].into_iter().flatten().collect()
}

/// The rival in which x is always to move. The mover can't have a line, so `None` if x has one on any board.
fn from_movers_side(usual: &Reading) -> Option<Reading> {
    (!usual.shows_line_of_x()).then(|| usual.with_turn(Turn::of(Player::X)))
}

/// The rivals that may explain wrong labels and poor moves: o always to move, misère, or a shorter line.
pub fn other_rules(usual: &Reading, given: UserOptions) -> Vec<Reading> {
    let (game, mut rivals) = (usual.game(), Vec::new());
    if !given.states_turn() {
        rivals.push(usual.with_turn(Turn::of(Player::O)));
    }
    // Each rival needs a table of its own, which is quick to build only in small games.
    if given.game.line.is_none() && !game.is_misere() && !game.has_gravity() && game.size().cells() <= 16 {
        if !given.read.no_misere {
            rivals.push(usual.under(game.with_misere(true)));
        }
        if game.line() > 3 {
            rivals.extend(with_line(given, game.size(), game.line() - 1).map(|game| usual.under(game)));
        }
    }
    rivals
}
