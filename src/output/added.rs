//! The added columns, as text.

use std::ops::Range;

use super::{Column, Keep};
use crate::audit::{Grade, LabelCheck};
use crate::buffer::Buffer;
use crate::game::{Board, Cells, Size, Symmetries};
use crate::input::Header;
use crate::stats::Seen;
use crate::verdict::{Status, Verdict};

/// The columns that a batch adds.
#[derive(Clone)]
pub(crate) struct Added {
    pub columns: Vec<Column>,
    /// Their names, none of which the input uses.
    pub names: Vec<String>,
    pub size: Size,
    symmetries: Option<Symmetries>,
}

/// All that is known about one row.
#[derive(Clone, Copy)]
pub(crate) struct Answer<'a> {
    pub board: Board,
    pub verdict: &'a Verdict,
    pub label: Option<LabelCheck>,
    pub grade: Option<Grade>,
}

/// A board's answer, without what belongs to a row.
impl<'a> From<&'a Seen> for Answer<'a> {
    #[inline]
    fn from(seen: &'a Seen) -> Answer<'a> {
        Answer { board: seen.board, verdict: &seen.verdict, label: None, grade: None }
    }
}

impl Answer<'_> {
    /// Whether the row is of any of these kinds, or none is asked for.
    #[inline]
    pub fn is_among(&self, kinds: &[Keep]) -> bool {
        kinds.is_empty() || kinds.iter().any(|kind| kind.admits(self.verdict.status, self.label, self.grade))
    }
}

/// What one added column holds on one row.
pub(crate) enum Value {
    Null,
    Word(&'static str),
    Number(u8),
    Flag(bool),
    Cells(Cells),
    Board(Board),
}

impl Added {
    pub fn new(columns: Vec<Column>, header: &Header, size: Size) -> Added {
        let mut taken: Vec<String> = (0..header.len()).map(|column| header.name(column)).collect();
        for column in &columns {
            let mut name = column.to_string();
            while taken.contains(&name) {
                name.insert_str(0, "inarow_");
            }
            taken.push(name);
        }
        let symmetries = columns.contains(&Column::Canonical).then(|| Symmetries::new(size));
        Added { columns, names: taken.split_off(header.len()), size, symmetries }
    }

    #[inline(always)]
    pub fn value(&self, column: Column, answer: Answer) -> Value {
        let Answer { board, verdict, label, grade } = answer;
        let board = (verdict.status != Status::Unreadable).then_some(board);
        let cells = |cells: Cells| (!cells.is_empty()).then_some(Value::Cells(cells));
        let value = match column {
            Column::Status => Some(Value::Word(verdict.status.into())),
            Column::Reason => verdict.reason.map(|reason| Value::Word(reason.code())),
            Column::ToMove => verdict.to_move.map(|player| Value::Word(player.into())),
            Column::Outcome => verdict.outcome.map(|outcome| Value::Word(outcome.into())),
            Column::Plies => verdict.plies.map(Value::Number),
            Column::WinIn => verdict.win_in.map(Value::Number),
            Column::BestMoves => cells(verdict.best_moves),
            Column::SafeMoves => cells(verdict.safe_moves),
            Column::Board => board.map(Value::Board),
            Column::Canonical => {
                board.zip(self.symmetries.as_ref()).map(|(board, all)| Value::Board(all.canonical(board)))
            }
            Column::LabelOk => label
                .filter(|&label| label != LabelCheck::Unreadable)
                .map(|label| Value::Flag(label == LabelCheck::Right)),
            Column::Grade => grade.map(|grade| Value::Word(grade.into())),
        };
        value.unwrap_or(Value::Null)
    }

    /// Writes some of the columns: each value after a delimiter or, without one, as a member of a JSON object.
    #[inline(always)]
    pub fn write(&self, out: &mut Buffer, delimiter: Option<u8>, columns: Range<usize>, answer: Answer) {
        let (is_json, cells) = (delimiter.is_none(), self.size.cells());
        let in_json = |out: &mut Buffer, byte: u8| is_json.then(|| out.push(&[byte]));
        for (&column, name) in self.columns[columns.clone()].iter().zip(&self.names[columns]) {
            match delimiter {
                Some(delimiter) => out.push(&[delimiter]),
                None => [b",\"", name.as_bytes(), b"\":"].into_iter().for_each(|part| out.push(part)),
            }
            match self.value(column, answer) {
                Value::Null if is_json => out.push(b"null"),
                Value::Null => {}
                Value::Flag(flag) => out.push(if flag { b"true" } else { b"false" }),
                Value::Number(number) => {
                    out.push(&[b'0' + number / 10, b'0' + number % 10][usize::from(number < 10)..])
                }
                Value::Cells(set) => {
                    in_json(out, b'[');
                    write_cells(out, set, &LISTS[usize::from(is_json)][..cells.div_ceil(4)]);
                    in_json(out, b']');
                }
                Value::Word(word) => {
                    in_json(out, b'"');
                    out.push(word.as_bytes());
                    in_json(out, b'"');
                }
                Value::Board(board) => {
                    in_json(out, b'"');
                    out.room(cells)
                        .iter_mut()
                        .zip(board.symbols(self.size))
                        .for_each(|(byte, symbol)| *byte = symbol);
                    out.advance(cells);
                    in_json(out, b'"');
                }
            }
        }
    }
}

/// Up to four cell numbers, each followed by a separator. The last byte is their length.
type List = [u8; 16];

/// With spaces and with commas: for each four cells of a board, the list of each set of them.
static LISTS: [[[List; 16]; 16]; 2] = {
    let mut lists = [[[[0; 16]; 16]; 16]; 2];
    let mut index = 0;
    while index < 2 * 16 * 16 * 4 {
        let (commas, quartet, set, bit) = (index >> 10, index >> 6 & 15, index >> 2 & 15, index & 3);
        let (list, cell) = (&mut lists[commas][quartet][set], (4 * quartet + bit) as u8);
        if set >> bit & 1 == 1 {
            let units = list[15] as usize + (cell >= 10) as usize;
            list[list[15] as usize] = b'0' + cell / 10;
            (list[units], list[units + 1], list[15]) = (b'0' + cell % 10, b" ,"[commas], units as u8 + 2);
        }
        index += 1;
    }
    lists
};

/// Writes a set that is not empty, with no branch on which cells it has.
#[inline(always)]
fn write_cells(out: &mut Buffer, cells: Cells, lists: &[[List; 16]]) {
    let (room, mut len) = (out.room(3 * Size::MAX_CELLS), 0);
    for (quartet, lists) in lists.iter().enumerate() {
        let list = &lists[(cells.0 >> (4 * quartet)) as usize % 16];
        room[len..len + 16].copy_from_slice(list);
        len += usize::from(list[15]);
    }
    out.advance(len - 1);
}
