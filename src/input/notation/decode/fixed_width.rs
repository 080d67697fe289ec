//! Cells that are single bytes at fixed places, as in `xo..x...o`, `x,o,b,…` or `"1","0",…`: a few
//! vector compares a row.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x32, u8x64};

use crate::game::{Board, Cells, Player, Size};
use crate::input::Form;
use crate::input::{Layout, Token};
use crate::input::{Spelling, is_punctuation};

pub struct FixedWidthTemplate {
    size: Size,
    /// The text of the row that it was learned from, and its length.
    model: [u8; 64],
    len: usize,
    /// A bit for each byte of `model` that is not a cell. Every row must have the same bytes there.
    fixed: u64,
    /// Where each cell is. With flags: each flag for x, then each for o, then any for empty.
    places: [u8; 64],
    /// The bytes for x, o and empty. A flag that is set is read as x, and one that isn't as empty.
    symbols: [u8; 3],
    flags_per_cell: usize,
}

impl FixedWidthTemplate {
    pub fn learn(
        layout: &Layout,
        size: Size,
        text: &[u8],
        fields_are_bytes: bool,
        board: Board,
    ) -> Option<FixedWidthTemplate> {
        let space_is_cell = match layout.form {
            // Not if it may be padding.
            Form::Cells(_) => fields_are_bytes,
            _ => matches!(layout.form, Form::Text(Spelling::CharactersAndSpaces, _)),
        };
        // In the case that this row has them.
        let spelling = |token: &Token| match *token.as_str().as_bytes() {
            [] if space_is_cell => text.contains(&b' ').then_some(b' '),
            [byte] if !is_punctuation(byte) => {
                text.iter().copied().find(|other| other.eq_ignore_ascii_case(&byte))
            }
            _ => None,
        };
        let (symbols, flags_per_cell) = match layout.marks() {
            Some(marks) => {
                ([spelling(&marks.x)?, spelling(&marks.o)?, marks.empty.iter().find_map(spelling)?], 0)
            }
            None if layout.form == Form::OneHot => (*b"110", layout.columns.len() / size.cells()),
            None => return None,
        };

        let (mut model, mut places, mut fixed, mut read) = ([0; 64], [0; 64], 0, Vec::new());
        model.get_mut(..text.len())?.copy_from_slice(text);
        let per_cell = flags_per_cell.max(1);
        for (at, byte) in text.iter().enumerate() {
            if let Some(symbol) = symbols.iter().position(|symbol| symbol == byte) {
                *places.get_mut(read.len() % per_cell * size.cells() + read.len() / per_cell)? = at as u8;
                read.push(Player::BOTH.get(symbol).copied());
            } else if is_punctuation(*byte) {
                fixed |= 1 << at;
            } else {
                return None;
            }
        }
        let agrees =
            read.len() == per_cell * size.cells() && (flags_per_cell > 0 || Board::from_iter(read) == board);
        agrees.then_some(FixedWidthTemplate {
            size,
            model,
            len: text.len(),
            fixed,
            places,
            symbols,
            flags_per_cell,
        })
    }

    /// `spans` are the places of the rows' boards in `text`.
    pub fn read(
        &self,
        text: &[u8],
        spans: impl Iterator<Item = (usize, usize)>,
        boards: &mut [Board],
        unmatched: &mut Vec<usize>,
    ) {
        dispatch!(Level::new(), simd => match (self.len, self.flags_per_cell) {
            (_, 1..) => self.read_with::<_, u8x64<_>, true>(simd, text, spans, boards, unmatched),
            (..=16, _) => self.read_with::<_, u8x16<_>, false>(simd, text, spans, boards, unmatched),
            (17..=32, _) => self.read_with::<_, u8x32<_>, false>(simd, text, spans, boards, unmatched),
            _ => self.read_with::<_, u8x64<_>, false>(simd, text, spans, boards, unmatched),
        });
    }

    #[inline(always)]
    fn read_with<S: Simd, V: SimdInt<S, Element = u8, ByteVector = V>, const FLAGS: bool>(
        &self,
        simd: S,
        text: &[u8],
        spans: impl Iterator<Item = (usize, usize)>,
        boards: &mut [Board],
        unmatched: &mut Vec<usize>,
    ) {
        let (model, places) =
            (V::from_slice(simd, &self.model[..V::LEN]), V::from_slice(simd, &self.places[..V::LEN]));
        let FixedWidthTemplate {
            size, len: model_len, fixed, symbols: [x, o, empty], flags_per_cell, ..
        } = *self;
        let (all, used) = (size.all(), u64::MAX >> (64 - size.cells() * flags_per_cell.max(1)));
        for (row, ((start, len), board)) in spans.zip(boards).enumerate() {
            let bytes = V::from_slice(simd, &text[start..start + V::LEN]);
            let cells = bytes.swizzle_dyn(places);
            let (is_x, is_o) = (cells.simd_eq(x), cells.simd_eq(o));
            let is_known = (is_x | is_o | cells.simd_eq(empty)).to_bitmask();
            let mut differs = (used & !is_known) | (fixed & !bytes.simd_eq(model).to_bitmask());
            if FLAGS {
                let [x, o, empty] =
                    [0, 1, 2].map(|plane| Cells((is_x.to_bitmask() & used) >> (plane * size.cells())) & all);
                differs |= super::cells::contradictions(size, flags_per_cell, [x, o, empty]).0;
                *board = Board::new(x, o);
            } else {
                *board = Board::new(Cells(is_x.to_bitmask()) & all, Cells(is_o.to_bitmask()) & all);
            }
            if differs != 0 || len != model_len {
                unmatched.push(row);
            }
        }
    }
}
