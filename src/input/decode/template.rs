//! The quick way to read a board whose cells are single bytes at fixed places, as in `xo..x...o`,
//! `x,o,b,…`, `"X","O",…` or `[1, 0, 2, …]`: a few vector compares a row.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x32, u8x64};

use crate::game::{Board, Cells, Player, Size};
use crate::input::layout::Form;
use crate::input::records::BUILT_SEPARATOR;
use crate::input::spelling::{Spelling, is_punctuation};
use crate::input::{Layout, Records, Token};

pub struct Template {
    columns: Range<usize>,
    size: Size,
    /// The text of the row that it was learned from, and its length.
    model: [u8; 64],
    len: usize,
    /// The bytes of the model that are no cells, and which every row must share.
    fixed: u64,
    /// Where each cell is.
    places: [u8; 64],
    /// The bytes for x, o and empty.
    symbols: [u8; 3],
}

impl Template {
    /// Generalises from a row that was read the plain way as `board`. Since only punctuation stands
    /// between the cells, any row that differs only in its symbols would be read alike.
    pub fn learn(
        layout: &Layout,
        size: Size,
        records: &Records,
        row: usize,
        board: Board,
    ) -> Option<Template> {
        let marks = layout.marks()?;
        let columns = layout.columns[0]..layout.columns[0] + layout.columns.len();
        if !layout.columns.iter().copied().eq(columns.clone()) {
            return None;
        }
        let text = records.span(row, columns.clone())?.raw();
        let space_is_cell =
            matches!(layout.form, Form::Cells(_) | Form::Text(Spelling::CharactersAndSpaces, _));
        // In the case that this row has them.
        let spelling = |token: &Token| match *token.as_str().as_bytes() {
            [] if space_is_cell => text.contains(&b' ').then_some(b' '),
            [byte] if !is_punctuation(byte) => {
                text.iter().copied().find(|other| other.eq_ignore_ascii_case(&byte))
            }
            _ => None,
        };
        let symbols = [spelling(&marks.x)?, spelling(&marks.o)?, marks.empty.iter().find_map(spelling)?];

        let (mut model, mut places, mut fixed, mut read) = ([0; 64], [0; 64], 0, Vec::new());
        model.get_mut(..text.len())?.copy_from_slice(text);
        for (at, byte) in text.iter().enumerate() {
            if let Some(symbol) = symbols.iter().position(|symbol| symbol == byte) {
                places[read.len()] = at as u8;
                read.push(Player::BOTH.get(symbol).copied());
            } else if is_punctuation(*byte) || *byte == BUILT_SEPARATOR {
                fixed |= 1 << at;
            } else {
                return None;
            }
        }
        // With spaces as cells, each field must be one, and none of them padding.
        let is_one_each = !matches!(layout.form, Form::Cells(_))
            || symbols[2] != b' '
            || columns
                .clone()
                .all(|column| records.field(row, column).is_some_and(|field| field.value().len() == 1));
        let agrees = read.len() == size.cells() && Board::from_iter(read) == board;
        (agrees && is_one_each).then_some(Template {
            columns,
            size,
            model,
            len: text.len(),
            fixed,
            places,
            symbols,
        })
    }

    /// Fills in the board of each row that fits, and lists the other rows.
    pub fn read(&self, records: &Records, boards: &mut [Board], unmatched: &mut Vec<usize>) {
        dispatch!(Level::new(), simd => match self.len {
            ..=16 => self.read_with::<_, u8x16<_>>(simd, records, boards, unmatched),
            17..=32 => self.read_with::<_, u8x32<_>>(simd, records, boards, unmatched),
            _ => self.read_with::<_, u8x64<_>>(simd, records, boards, unmatched),
        });
    }

    #[inline(always)]
    fn read_with<S: Simd, V>(
        &self,
        simd: S,
        records: &Records,
        boards: &mut [Board],
        unmatched: &mut Vec<usize>,
    ) where
        V: SimdInt<S, Element = u8, ByteVector = V>,
    {
        let (model, places) =
            (V::from_slice(simd, &self.model[..V::LEN]), V::from_slice(simd, &self.places[..V::LEN]));
        let [x, o, empty] = self.symbols;
        let (text, all, fixed, model_len) =
            (records.chunk.text.padded(), self.size.all().0, self.fixed, self.len);
        for (row, ((start, len), board)) in records.spans(self.columns.clone()).zip(boards).enumerate() {
            let bytes = V::from_slice(simd, &text[start..start + V::LEN]);
            let cells = bytes.swizzle_dyn(places);
            let (is_x, is_o) = (cells.simd_eq(x), cells.simd_eq(o));
            let is_known = (is_x | is_o | cells.simd_eq(empty)).to_bitmask();
            let differs = (all & !is_known) | (fixed & !bytes.simd_eq(model).to_bitmask());
            *board = Board::new(Cells(is_x.to_bitmask() & all), Cells(is_o.to_bitmask() & all));
            if differs != 0 || len != model_len {
                unmatched.push(row);
            }
        }
    }
}
