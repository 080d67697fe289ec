//! The text that follows a row's own fields: its added columns, and the end of the line.

use std::ops::Range;

use enum_map::Enum;

use crate::buffer::{Buffer, copy_padded};
use crate::game::{Cells, Outcome, Player, Size};
use crate::output::added::Value;
use crate::output::rendered::Span;
use crate::output::{AddedColumns, Answer, Column, NO_SCORE};
use crate::stats::bin;
use crate::verdict::{Reason, Status, Verdict};

/// The columns that hold no cell numbers or boards, and so take few values in any game.
const FEW_VALUED: [Column; 7] = [
    Column::Status,
    Column::Reason,
    Column::ToMove,
    Column::Outcome,
    Column::Plies,
    Column::WinIn,
    Column::Value,
];

/// All that those columns depend on, as one small number. A verdict has no plies if it has a reason.
#[inline(always)]
fn lead_index(&Verdict { status, reason, to_move, outcome, plies, .. }: &Verdict) -> usize {
    let detail = plies.map_or(bin(reason), |plies| Reason::LENGTH + 1 + usize::from(plies));
    let sides = bin(to_move) * (Outcome::LENGTH + 1) + bin(outcome);
    (detail * Status::LENGTH + status.into_usize()) * (Player::LENGTH + 1) * (Outcome::LENGTH + 1) + sides
}

#[derive(Clone)]
pub struct SuffixRenderer {
    writer: ColumnWriter,
    /// Which columns it writes. If they are the last, it ends the line too.
    columns: Range<usize>,
    /// How many of the first columns are [`FEW_VALUED`]. Their text, the *lead*, is cached. Beyond 3x3 each
    /// row has an answer of its own, and copying the lead saves a fifth of a 4x4 run.
    lead_columns: usize,
    lead_bytes: Buffer,
    /// By [`lead_index`].
    leads: Vec<Option<Span>>,
}

impl SuffixRenderer {
    pub fn new(added: AddedColumns, columns: Range<usize>, delimiter: Option<u8>) -> SuffixRenderer {
        let lead_columns =
            added.columns[columns.clone()].iter().take_while(|column| FEW_VALUED.contains(column)).count();
        let moves = MoveTexts::new(&added, delimiter.is_none());
        let writer = ColumnWriter { added, delimiter, moves };
        SuffixRenderer { writer, columns, lead_columns, lead_bytes: Buffer::default(), leads: Vec::new() }
    }

    #[inline(always)]
    pub fn render(&mut self, out: &mut Buffer, answer: &Answer) {
        let Span { start, len } = match self.leads.get(lead_index(answer.verdict)) {
            Some(&Some(lead)) => lead,
            _ => self.add_lead(*answer),
        };
        copy_padded::<32>(out.room(len as usize), self.lead_bytes.padded(), start as usize, len as usize);
        out.advance(len as usize);
        for index in self.columns.start + self.lead_columns..self.columns.end {
            self.writer.write(out, index, answer);
        }
        if self.columns.end < self.writer.added.columns.len() {
            return;
        }
        if self.writer.delimiter.is_none() {
            out.push(b"}");
        }
        out.push(b"\n");
    }

    #[cold]
    fn add_lead(&mut self, answer: Answer) -> Span {
        let (start, slot) = (self.lead_bytes.len(), lead_index(answer.verdict));
        for index in self.columns.clone().take(self.lead_columns) {
            self.writer.write(&mut self.lead_bytes, index, &answer);
        }
        self.leads.resize(self.leads.len().max(slot + 1), None);
        *self.leads[slot].insert(Span { start: start as u32, len: (self.lead_bytes.len() - start) as u32 })
    }
}

#[derive(Clone)]
struct ColumnWriter {
    added: AddedColumns,
    /// `None` for JSON.
    delimiter: Option<u8>,
    moves: MoveTexts,
}

impl ColumnWriter {
    /// Writes the value of one added column after a delimiter or, without one, as a member of a JSON object.
    #[inline(always)]
    fn write(&self, out: &mut Buffer, index: usize, answer: &Answer) {
        let ColumnWriter { added, delimiter, moves } = self;
        let (is_json, size) = (delimiter.is_none(), added.game.size());
        let in_json = |out: &mut Buffer, byte: u8| is_json.then(|| out.push(&[byte]));
        match *delimiter {
            Some(delimiter) => out.push(&[delimiter]),
            None => {
                [b",\"", added.names[index].as_bytes(), b"\":"].into_iter().for_each(|part| out.push(part))
            }
        }
        match added.value(added.columns[index], answer) {
            Value::Null if is_json => out.push(b"null"),
            Value::Null => {}
            Value::Flag(flag) => out.push(if flag { b"true" } else { b"false" }),
            Value::Number(number) => {
                let len = write_number(out.room(3), number);
                out.advance(len);
            }
            Value::Moves(numbers) => write_list(out, is_json, |room| moves.write(room, numbers)),
            Value::Signs(board) => {
                write_list(out, is_json, |room| write_items(room, board.signs(size), is_json))
            }
            Value::Scores(scores) => {
                write_list(out, is_json, |room| write_items(room, scores.iter().copied(), is_json))
            }
            Value::Word(word) => {
                in_json(out, b'"');
                out.push(word.as_bytes());
                in_json(out, b'"');
            }
            Value::Board(board) => {
                in_json(out, b'"');
                out.room(size.cells())
                    .iter_mut()
                    .zip(board.symbols(size))
                    .for_each(|(byte, symbol)| *byte = symbol);
                out.advance(size.cells());
                in_json(out, b'"');
            }
        }
    }
}

/// For each four numbers of moves and each set of them, the items of a list and their length. How
/// many moves a list has is unpredictable, and copying these takes no branch on it.
#[derive(Clone)]
struct MoveTexts(Vec<[([u8; 16], u8); 16]>);

impl MoveTexts {
    fn new(added: &AddedColumns, is_json: bool) -> MoveTexts {
        let text = |first: usize, set: usize| {
            let numbers =
                Cells((set as u64) << first).iter().map(|number| (number as u8 + added.number_from) as i8);
            let mut text = [0; 16];
            let len = write_items(&mut text, numbers, is_json);
            (text, len as u8)
        };
        let firsts = (0..added.game.move_count()).step_by(4);
        MoveTexts(firsts.map(|first| std::array::from_fn(|set| text(first, set))).collect())
    }

    /// Like [`write_items`].
    #[inline(always)]
    fn write(&self, room: &mut [u8], Cells(mut numbers): Cells) -> usize {
        let mut len = 0;
        for texts in &self.0 {
            let (text, text_len) = &texts[numbers as usize % texts.len()];
            room[len..len + text.len()].copy_from_slice(text);
            (len, numbers) = (len + usize::from(*text_len), numbers >> 4);
        }
        len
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

/// Writes each item with a separator after it, and returns their length. [`NO_SCORE`] is a null.
#[inline(always)]
fn write_items(room: &mut [u8], items: impl Iterator<Item = i8>, is_json: bool) -> usize {
    let (separator, null): (u8, &[u8]) = if is_json { (b',', b"null") } else { (b' ', b"_") };
    let mut len = 0;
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
    len
}

/// Writes a list that is not empty, whose `items` are written as by [`write_items`].
#[inline(always)]
fn write_list(out: &mut Buffer, is_json: bool, items: impl FnOnce(&mut [u8]) -> usize) {
    let (room, start) = (out.room(1 + "null,".len() * Size::MAX_CELLS), usize::from(is_json));
    room[0] = b'[';
    let len = start + items(&mut room[start..]);
    room[len - 1] = b']';
    out.advance(len - usize::from(!is_json));
}
