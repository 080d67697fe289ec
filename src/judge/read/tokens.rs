use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::byte_values::{ByteValues, INVALID, byte_values, fits_a_code, sum};
use super::distinct::Code;
use crate::judge::error::Location;
use crate::judge::problem::{Case, CaseByte, InputFormat};

/// Reads cases whose tokens are right, whatever white space stands between them.
pub(super) struct TokenParser {
    tokens: Vec<CaseToken>,
}

/// A row of cells, one spaced cell, a word or the mover.
struct CaseToken {
    values: Vec<ByteValues>,
    starts_line: bool,
    starts_board: bool,
}

/// How far a text has been read.
#[derive(Clone, Copy)]
pub(super) struct ReadSoFar {
    pub offset: usize,
    pub location: Location,
}

impl TokenParser {
    /// `None` if cases have no codes, or if a space can be a cell.
    pub fn new(format: &InputFormat) -> Option<TokenParser> {
        (fits_a_code(format) && !format.has_space_mark()).then(|| {
            let bytes = format.case_bytes(&Case::default(), "\n");
            let lines = bytes.split(|&byte| byte == CaseByte::Byte(b'\n')).filter(|line| !line.is_empty());
            let tokens = lines.flat_map(|line| line.split(|&byte| byte == CaseByte::Byte(b' ')).enumerate());
            let token = |(index, bytes): (usize, &[CaseByte])| CaseToken {
                values: bytes.iter().map(|&byte| byte_values(format, byte)).collect(),
                starts_line: index == 0,
                starts_board: bytes[0] == CaseByte::Cell(0),
            };
            TokenParser { tokens: tokens.map(token).collect() }
        })
    }

    /// The case after `start` in `text`, where its board starts, and where it ends. `None` for
    /// anything unusual, which is left to the scanner.
    // Inlined so that it is compiled for the instructions that `simd` stands for.
    #[inline(always)]
    pub fn read(
        &self,
        simd: impl Simd,
        text: &[u8],
        start: ReadSoFar,
    ) -> Option<(Code, Location, ReadSoFar)> {
        let (mut at, mut code, mut board) = (start, 0, start.location);
        for token in &self.tokens {
            if token.starts_line {
                while at.skip_white_space(simd, text)? {}
            } else {
                while let b' ' | b'\t' = text.get(at.offset)? {
                    at.advance(1);
                }
            }
            if token.starts_board {
                board = at.location;
            }
            let (after, bytes) = text.get(at.offset..at.offset + token.values.len() + 1)?.split_last()?;
            code += sum(&token.values, bytes) + if after.is_ascii_whitespace() { 0 } else { INVALID };
            at.advance(bytes.len());
        }
        (code < INVALID).then_some((code, board, at))
    }
}

impl ReadSoFar {
    fn advance(&mut self, length: usize) {
        self.offset += length;
        self.location.column += length as u64;
    }

    /// Moves over the white space in the next 16 bytes, and tells whether more may follow. It takes
    /// them all at once, since a loop over white space of irregular length would be mispredicted.
    #[inline(always)]
    fn skip_white_space(&mut self, simd: impl Simd, text: &[u8]) -> Option<bool> {
        let bytes = u8x16::from_slice(simd, text.get(self.offset..self.offset + 16)?);
        // Bit n of each mask is byte n.
        let (lf, cr) = (bytes.simd_eq(b'\n').to_bitmask(), bytes.simd_eq(b'\r').to_bitmask());
        let blanks = (bytes.simd_eq(b' ') | bytes.simd_eq(b'\t')).to_bitmask();
        let length = (blanks | lf | (cr & lf >> 1)).trailing_ones();
        let passed_lfs = lf & ((1 << length) - 1);
        let (line_start, column) = (u64::BITS - passed_lfs.leading_zeros(), self.location.column);
        self.offset += length as usize;
        self.location.line += u64::from(passed_lfs.count_ones());
        self.location.column = u64::from(length - line_start) + if passed_lfs == 0 { column } else { 1 };
        Some(length >= 15)
    }
}
