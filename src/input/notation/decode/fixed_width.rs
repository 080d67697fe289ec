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
    len: usize,
    /// Where each cell is, and then each other byte. With flags: each flag for x, each for o, and any for empty.
    places: [u8; 64],
    /// The bytes at those places on a board full of x, one full of o, and an empty one. Each byte of a row must
    /// be as in one of them. A flag that is set is read as x, and one that isn't as empty.
    models: [[u8; 64]; 3],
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

        if !(1..=64).contains(&text.len()) {
            return None;
        }
        let (mut places, mut punctuation, mut read) = ([0; 64], Vec::new(), Vec::new());
        let per_cell = flags_per_cell.max(1);
        for (at, byte) in text.iter().enumerate() {
            if let Some(symbol) = symbols.iter().position(|symbol| symbol == byte) {
                *places.get_mut(read.len() % per_cell * size.cells() + read.len() / per_cell)? = at as u8;
                read.push(Player::BOTH.get(symbol).copied());
            } else if is_punctuation(*byte) {
                punctuation.push(at as u8);
            } else {
                return None;
            }
        }
        places[read.len()..text.len()].copy_from_slice(&punctuation);
        let agrees =
            read.len() == per_cell * size.cells() && (flags_per_cell > 0 || Board::from_iter(read) == board);
        let bytes = places.map(|at| text[usize::from(at)]);
        let model = |symbol| bytes.map(|byte| if symbols.contains(&byte) { symbol } else { byte });
        agrees.then(|| FixedWidthTemplate {
            size,
            len: text.len(),
            places,
            models: symbols.map(model),
            flags_per_cell,
        })
    }

    /// `spans` are the places of the rows' boards in `text`.
    pub fn read(
        &self,
        text: &[u8],
        spans: impl Iterator<Item = (usize, usize)> + Clone,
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
        spans: impl Iterator<Item = (usize, usize)> + Clone,
        boards: &mut [Board],
        unmatched: &mut Vec<usize>,
    ) {
        // Nearly always every row fits, and asking that once for all saves a quarter of the time.
        let (mut all_known, mut all_sound) = (V::Mask::splat(simd, true), true);
        let vectors = [
            V::from_slice(simd, &self.places[..V::LEN]),
            V::from_slice(simd, &self.models[0][..V::LEN]),
            V::from_slice(simd, &self.models[1][..V::LEN]),
            V::from_slice(simd, &self.models[2][..V::LEN]),
        ];
        for (span, board) in spans.clone().zip(boards) {
            let (read, known, is_sound) = self.read_row::<S, V, FLAGS>(simd, vectors, text, span);
            (*board, all_known, all_sound) = (read, all_known & known, all_sound & is_sound);
        }
        if !(all_sound && all_known.all_true()) {
            for (row, span) in spans.enumerate() {
                let (_, known, is_sound) = self.read_row::<S, V, FLAGS>(simd, vectors, text, span);
                if !(is_sound && known.all_true()) {
                    unmatched.push(row);
                }
            }
        }
    }

    /// A row's board, the bytes of it that are as in a model, and whether its length and its flags are right.
    #[inline(always)]
    fn read_row<S: Simd, V: SimdInt<S, Element = u8, ByteVector = V>, const FLAGS: bool>(
        &self,
        simd: S,
        [places, x, o, empty]: [V; 4],
        text: &[u8],
        (start, len): (usize, usize),
    ) -> (Board, V::Mask, bool) {
        let FixedWidthTemplate { size, flags_per_cell, .. } = *self;
        let bytes = V::from_slice(simd, &text[start..start + V::LEN]).swizzle_dyn(places);
        let (is_x, is_o, all) = (bytes.simd_eq(x), bytes.simd_eq(o), size.all());
        let known = is_x | is_o | bytes.simd_eq(empty);
        if FLAGS {
            let flags = is_x.to_bitmask() & u64::MAX >> (64 - size.cells() * flags_per_cell);
            let [x, o, empty] = [0, 1, 2].map(|plane| Cells(flags >> (plane * size.cells())) & all);
            let agree = super::cells::contradictions(size, flags_per_cell, [x, o, empty]).is_empty();
            return (Board::new(x, o), known, agree & (len == self.len));
        }
        (Board::new(Cells(is_x.to_bitmask()) & all, Cells(is_o.to_bitmask()) & all), known, len == self.len)
    }
}
