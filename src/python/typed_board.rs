//! One board as Python holds it: a list or an array of cells, flat or row by row.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use super::error::refusal;
use crate::input::{Marks, Token};

/// Tried in turn where no marks are given.
const USUAL_MARKS: [&str; 3] = ["x,o,.,_,-,0,", "1,-1,0,", "1,2,0,"];

/// The items of a list, a tuple or an array.
fn items<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Vec<Bound<'py, PyAny>>>> {
    let value = if value.hasattr("tolist")? { value.call_method0("tolist")? } else { value.clone() };
    let is_list = value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>();
    is_list.then(|| value.try_iter()?.collect()).transpose()
}

/// The board as a user would type it.
pub fn spell(board: &Bound<PyAny>, marks: Option<Marks>) -> PyResult<String> {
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
        Some(marks) => spell_in(marks),
        None => USUAL_MARKS.into_iter().flat_map(str::parse).find_map(spell_in),
    };
    spelled.ok_or_else(|| {
        refusal(
            "can't read the board: its cells must be x, o and ., or 1, -1 and 0, or 1, 2 and 0, or else those \
             of marks=. For several boards, call analyze",
        )
    })
}
