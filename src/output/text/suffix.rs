//! The text that follows a row's own fields: its added columns, and the end of the line.

use std::ops::Range;

use foldhash::HashMap;

use crate::buffer::Buffer;
use crate::game::Size;
use crate::output::added::Value;
use crate::output::{AddedColumns, Answer, Column, NO_SCORE};
use crate::stats::bin;
use crate::verdict::Verdict;

/// The columns that say nothing of cells, and so take few values in any game.
const FEW_VALUED: [Column; 7] = [
    Column::Status,
    Column::Reason,
    Column::ToMove,
    Column::Outcome,
    Column::Plies,
    Column::WinIn,
    Column::Value,
];

/// All that those columns depend on, as one number, which is quicker to hash than its parts.
#[inline]
fn lead_key(&Verdict { status, reason, to_move, outcome, plies, .. }: &Verdict) -> u64 {
    let parts = [status as usize, bin(reason), bin(to_move), bin(outcome), plies.unwrap_or(u8::MAX).into()];
    parts.into_iter().fold(0, |key, part| key << 8 | part as u64)
}

#[derive(Clone)]
pub struct SuffixRenderer {
    added: AddedColumns,
    /// Which of them it writes. If they are the last, it ends the line too.
    columns: Range<usize>,
    /// `None` for JSON.
    delimiter: Option<u8>,
    /// How many of the first columns are [`FEW_VALUED`]. Beyond 3x3 each row has an answer of its
    /// own, and copying these columns' text in place of writing it saves a fifth of a 4x4 run.
    lead_columns: usize,
    leads: HashMap<u64, Buffer>,
}

impl SuffixRenderer {
    pub fn new(added: AddedColumns, columns: Range<usize>, delimiter: Option<u8>) -> SuffixRenderer {
        let lead_columns =
            added.columns[columns.clone()].iter().take_while(|column| FEW_VALUED.contains(column)).count();
        SuffixRenderer { added, columns, delimiter, lead_columns, leads: HashMap::default() }
    }

    #[inline]
    pub fn render(&mut self, out: &mut Buffer, answer: &Answer) {
        let SuffixRenderer { added, columns, delimiter, lead_columns, leads } = self;
        let after_lead = columns.start + *lead_columns;
        let lead = leads.entry(lead_key(answer.verdict)).or_insert_with(|| {
            let mut lead = Buffer::default();
            write_columns(&mut lead, added, *delimiter, columns.start..after_lead, answer);
            lead
        });
        out.push_padded(lead.padded(), lead.len());
        write_columns(out, added, *delimiter, after_lead..columns.end, answer);
        if columns.end < added.columns.len() {
            return;
        }
        if delimiter.is_none() {
            out.push(b"}");
        }
        out.push(b"\n");
    }
}

/// Writes each value after a delimiter or, without one, as a member of a JSON object.
#[inline(always)]
fn write_columns(
    out: &mut Buffer,
    added: &AddedColumns,
    delimiter: Option<u8>,
    columns: Range<usize>,
    answer: &Answer,
) {
    let (is_json, cells) = (delimiter.is_none(), added.game.size().cells());
    let in_json = |out: &mut Buffer, byte: u8| is_json.then(|| out.push(&[byte]));
    for (&column, name) in added.columns[columns.clone()].iter().zip(&added.names[columns]) {
        match delimiter {
            Some(delimiter) => out.push(&[delimiter]),
            None => [b",\"", name.as_bytes(), b"\":"].into_iter().for_each(|part| out.push(part)),
        }
        match added.value(column, answer) {
            Value::Null if is_json => out.push(b"null"),
            Value::Null => {}
            Value::Flag(flag) => out.push(if flag { b"true" } else { b"false" }),
            Value::Number(number) => {
                let len = write_number(out.room(3), number);
                out.advance(len);
            }
            Value::Moves(moves) => {
                write_list(out, moves.iter().map(|number| (number as u8 + added.number_from) as i8), is_json)
            }
            Value::Signs(board) => write_list(out, board.signs(added.game.size()), is_json),
            Value::Scores(scores) => write_list(out, scores.iter().copied(), is_json),
            Value::Word(word) => {
                in_json(out, b'"');
                out.push(word.as_bytes());
                in_json(out, b'"');
            }
            Value::Board(board) => {
                in_json(out, b'"');
                out.room(cells)
                    .iter_mut()
                    .zip(board.symbols(added.game.size()))
                    .for_each(|(byte, symbol)| *byte = symbol);
                out.advance(cells);
                in_json(out, b'"');
            }
        }
    }
}

/// Writes a number of up to two digits, and returns its length.
#[inline(always)]
fn write_number(room: &mut [u8], number: i8) -> usize {
    let (sign, size) = (usize::from(number < 0), number.unsigned_abs());
    let last = sign + usize::from(size >= 10);
    (room[0], room[sign], room[last]) = (b'-', b'0' + size / 10, b'0' + size % 10);
    last + 1
}

/// Writes a list that is not empty, in which [`NO_SCORE`] is a null.
#[inline(always)]
fn write_list(out: &mut Buffer, items: impl Iterator<Item = i8>, is_json: bool) {
    let (separator, null): (u8, &[u8]) = if is_json { (b',', b"null") } else { (b' ', b"_") };
    let (room, mut len) = (out.room(1 + "null,".len() * Size::MAX_CELLS), usize::from(is_json));
    room[0] = b'[';
    for item in items {
        len += if item == NO_SCORE {
            room[len..][..null.len()].copy_from_slice(null);
            null.len()
        } else {
            write_number(&mut room[len..], item)
        };
        room[len] = separator;
        len += 1;
    }
    room[len - 1] = b']';
    out.advance(len - usize::from(!is_json));
}
