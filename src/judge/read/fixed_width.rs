use super::byte_values::{ByteValues, INVALID, byte_values, fits_a_code, sum};
use super::distinct::{CaseId, DistinctCases};
use crate::judge::problem::{Case, CaseByte, InputFormat};

/// Reads cases that are written exactly as the format says, some ten times as fast as the scanner.
pub(super) struct FixedWidthParser {
    /// For each byte of a case.
    values: Vec<ByteValues>,
}

impl FixedWidthParser {
    /// The parser of every case but a file's first. `None` if cases have no codes.
    pub fn new(format: &InputFormat, line_end: &str) -> Option<FixedWidthParser> {
        fits_a_code(format).then(|| {
            let above = line_end.repeat(format.empty_line.above(1) as usize);
            let bytes =
                above.bytes().map(CaseByte::Byte).chain(format.case_bytes(&Case::default(), line_end));
            FixedWidthParser { values: bytes.map(|byte| byte_values(format, byte)).collect() }
        })
    }

    /// The bytes in a case.
    pub fn width(&self) -> usize {
        self.values.len()
    }

    /// Appends to `ids` the cases at the start of `text` that fit, up to `most`. Returns how many did.
    pub fn read(
        &self,
        text: &[u8],
        most: usize,
        distinct: &mut DistinctCases,
        ids: &mut Vec<CaseId>,
    ) -> usize {
        let codes = text.chunks_exact(self.width()).take(most).map(|bytes| sum(&self.values, bytes));
        let before = ids.len();
        ids.extend(codes.take_while(|&code| code < INVALID).map(|code| distinct.id_of_code(code)));
        ids.len() - before
    }
}
