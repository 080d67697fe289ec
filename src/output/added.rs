//! The added columns, as text.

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

    /// Writes what ends a row: each value after a delimiter or, without one, as a member of a JSON object.
    #[inline]
    pub fn write(&self, out: &mut Buffer, delimiter: Option<u8>, answer: Answer) {
        let is_json = delimiter.is_none();
        let quote = |out: &mut Buffer| is_json.then(|| out.push(b"\""));
        for (&column, name) in self.columns.iter().zip(&self.names) {
            match delimiter {
                Some(delimiter) => out.push(&[delimiter]),
                None => [b",\"", name.as_bytes(), b"\":"].into_iter().for_each(|part| out.push(part)),
            }
            match self.value(column, answer) {
                Value::Null if is_json => out.push(b"null"),
                Value::Null => {}
                Value::Flag(flag) => out.push(if flag { b"true" } else { b"false" }),
                Value::Number(number) => write_numbers(out, Cells::only(0), number, b' '),
                Value::Cells(cells) if is_json => {
                    out.push(b"[");
                    write_numbers(out, cells, 0, b',');
                    out.push(b"]");
                }
                Value::Cells(cells) => write_numbers(out, cells, 0, b' '),
                Value::Word(word) => {
                    quote(out);
                    out.push(word.as_bytes());
                    quote(out);
                }
                Value::Board(board) => {
                    quote(out);
                    let cells = self.size.cells();
                    out.room(cells)
                        .iter_mut()
                        .zip(board.symbols(self.size))
                        .for_each(|(byte, symbol)| *byte = symbol);
                    out.advance(cells);
                    quote(out);
                }
            }
        }
        out.push(if is_json { b"}\n" } else { b"\n" });
    }
}

/// Writes each of `numbers`, plus `offset`. All are below 100.
#[inline(always)]
fn write_numbers(out: &mut Buffer, numbers: Cells, offset: u8, separator: u8) {
    let (room, mut len) = (out.room(3 * 64), 0);
    for number in numbers.iter().map(|number| number as u8 + offset) {
        let digits = [b'0' + number / 10, b'0' + number % 10, separator, 0];
        let skipped = usize::from(number < 10);
        room[len..len + 4].copy_from_slice(&(u32::from_le_bytes(digits) >> (8 * skipped)).to_le_bytes());
        len += 3 - skipped;
    }
    out.advance(len - 1);
}
