//! One board as Python holds it: a string, a list or an array of cells, or the moves that were played.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString, PyTuple};

use super::error::refusal;
use crate::game::{Board, Game, Size, Turn};
use crate::input::{GameOptions, Marks, Move, ReadOptions, Token, TypedGame};
use crate::text::excerpt;

/// Tried in turn where no marks are given.
const USUAL_MARKS: [&str; 3] = ["x,o,.,_,-,0,", "1,-1,0,", "1,2,0,"];

/// The items of a list, a tuple or an array.
fn items<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Vec<Bound<'py, PyAny>>>> {
    let value = if value.hasattr("tolist")? { value.call_method0("tolist")? } else { value.clone() };
    let is_list = value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>();
    is_list.then(|| value.try_iter()?.collect()).transpose()
}

/// The board as a user would type it.
fn spell(board: &Bound<PyAny>, marks: Option<&Marks>) -> PyResult<String> {
    let tokens = |cells: &[Bound<PyAny>]| -> PyResult<Vec<Token>> {
        cells.iter().map(|cell| Ok(Token::from(&*cell.str()?.to_cow()?))).collect()
    };
    let rows: Vec<Vec<Token>> = if let Ok(text) = board.extract::<&str>() {
        text.split('/').map(|row| row.split_inclusive(|_| true).map(Token::from).collect()).collect()
    } else {
        let wrong_type = || PyTypeError::new_err("a board is a string, or a list or an array of cells");
        let outer = items(board)?.ok_or_else(wrong_type)?;
        let rows = outer.iter().map(items).collect::<PyResult<Option<Vec<_>>>>()?;
        rows.unwrap_or(vec![outer]).iter().map(|row| tokens(row)).collect::<PyResult<_>>()?
    };

    let spell_in = |marks: Marks| {
        let letter = |token| match marks.symbol(token) {
            symbol if symbol.is_x => Some('x'),
            symbol if symbol.is_o => Some('o'),
            symbol => (symbol.fits != 0).then_some('.'),
        };
        let rows = rows.iter().map(|row| row.iter().map(letter).collect::<Option<String>>());
        Some(rows.collect::<Option<Vec<_>>>()?.join("/"))
    };
    let spelled = match marks {
        Some(marks) => spell_in(marks.clone()),
        None => USUAL_MARKS.into_iter().flat_map(str::parse).find_map(spell_in),
    };
    spelled.ok_or_else(|| {
        refusal(
            "can't read the board: its cells must be x, o and ., or 1, -1 and 0, or 1, 2 and 0, or else those \
             of marks=. For several boards, call analyze",
        )
    })
}

type Typed = (Game, Board, Turn);

fn as_cells(value: &Bound<PyAny>, options: &GameOptions, marks: Option<&Marks>) -> PyResult<Typed> {
    let text = match value.cast::<PyString>() {
        Ok(text) if marks.is_none() => text.to_cow()?,
        _ => spell(value, marks)?.into(),
    };
    let unreadable = |cause| refusal(format!("can't read the board `{}`: {cause}", excerpt(text.as_bytes())));
    let (size, board) = options.read_board(&text).map_err(unreadable)?;
    Ok((options.game(size).map_err(refusal)?, board, options.turn()))
}

/// `None` unless it is a list of whole numbers or, under gravity, a string without cells.
fn as_moves(value: &Bound<PyAny>, options: &GameOptions, base: Option<u8>) -> Option<PyResult<Typed>> {
    let (game, turn) = (options.game(options.usual_size()).ok()?, options.turn());
    let played = match value.extract::<&str>() {
        Ok(text) if !options.gravity || TypedGame::has_cells(text) => return None,
        Ok(text) => TypedGame::read(text, game, base.unwrap_or(TypedGame::usual_base(text)), turn),
        Err(_) if value.is_instance_of::<PyBytes>() => return None,
        Err(_) => {
            let (numbers, base) = (value.extract::<Vec<usize>>().ok()?, base.unwrap_or(0));
            let place = |number: &usize| number.checked_sub(base.into()).filter(|&it| it < game.move_count());
            TypedGame::play(&Vec::from_iter(numbers.iter().map(place).map(Move::at)), game, base, turn)
        }
    };
    let unplayable = |cause: String| {
        let cause = cause.replace("--size", "size=").replace("--base", "base=");
        refusal(format!("can't read the board as cells, nor as moves: {cause}"))
    };
    Some(played.map(|it| (game, it.board, it.turn())).map_err(unplayable))
}

/// Reads cells or moves. `marks` says that they are cells, and `base` that they are moves.
pub fn read(value: &Bound<PyAny>, options: &GameOptions, read: &ReadOptions) -> PyResult<Typed> {
    match (&read.marks, read.base) {
        (Some(_), Some(_)) => return Err(refusal("marks= is for cells and base= for moves; give only one")),
        (Some(marks), None) => return as_cells(value, options, Some(marks)),
        (None, Some(base)) => {
            let no_moves = || refusal("base= is for a list of moves, or under gravity a string of columns");
            return as_moves(value, options, Some(base)).ok_or_else(no_moves)?;
        }
        (None, None) => {}
    }
    let cells = as_cells(value, options, None);
    let size = cells.as_ref().ok().map(|(game, ..)| game.size());
    if size == Some(options.usual_size()) {
        return cells;
    }
    if size.is_some_and(|size| size.columns() == 2) && value.extract::<Vec<[usize; 2]>>().is_ok() {
        return Err(refusal(
            "pairs may be moves or the rows of a grid; give moves as numbers, or size= for a grid",
        ));
    }
    match (size, as_moves(value, options, None)) {
        (Some(size), Some(Ok(_))) if size.cells() >= Size::CLASSIC.cells() => Err(refusal(format!(
            "the list may be moves or the cells of {size}; give base=0 for moves, or size= for cells"
        ))),
        (_, Some(Ok(moves))) => Ok(moves),
        (None, Some(unplayable)) => unplayable,
        _ => cells,
    }
}
