//! Cells whose symbols differ in length, as in `[1, -1, 0, …]` or `-1.0,0.0,…`: a walk along many
//! rows in step, with three word compares a cell and no branch.

use fearless_simd::{Level, dispatch};

use crate::game::{Board, Cells, Player, Size};
use crate::input::is_punctuation;
use crate::input::{Marks, Token};

/// How many rows are walked side by side.
const ROWS: usize = 64;

/// Up to eight bytes.
#[derive(Clone, Copy)]
struct Word {
    bytes: u64,
    mask: u64,
    len: u64,
}

impl Word {
    fn new(text: &[u8]) -> Option<Word> {
        let (mut bytes, mut mask) = ([0; 8], [0; 8]);
        bytes.get_mut(..text.len())?.copy_from_slice(text);
        mask[..text.len()].fill(0xff);
        Some(Word {
            bytes: u64::from_le_bytes(bytes),
            mask: u64::from_le_bytes(mask),
            len: text.len() as u64,
        })
    }

    /// All ones if `text` starts with this word, else 0.
    #[inline(always)]
    fn starts(&self, text: u64) -> u64 {
        u64::from(text & self.mask == self.bytes).wrapping_neg()
    }
}

pub struct VariableWidthTemplate {
    /// What stands before the first cell.
    opening: Word,
    /// For each cell: x, o and empty, each with the punctuation that follows that cell.
    cells: Vec<[Word; 3]>,
}

impl VariableWidthTemplate {
    pub fn learn(marks: &Marks, size: Size, text: &[u8], board: Board) -> Option<VariableWidthTemplate> {
        let mut parts = text.chunk_by(|&a, &b| is_punctuation(a) == is_punctuation(b)).peekable();
        let opening = Word::new(parts.next_if(|part| is_punctuation(part[0])).unwrap_or_default())?;
        let (mut spellings, mut joints) = ([None; 3], Vec::new());
        while let Some(spelled) = parts.next() {
            let (symbol, mark) = (marks.symbol(&Token::new(spelled)), board.at(joints.len()));
            if symbol.fits != u64::MAX
                || [symbol.is_x, symbol.is_o] != Player::BOTH.map(|it| mark == Some(it))
            {
                return None;
            }
            spellings[mark.map_or(2, |side| side as usize)] = Some(spelled);
            joints.push(parts.next().unwrap_or_default());
        }
        let [Some(x), Some(o), Some(empty)] = spellings else { return None };
        let cell = |joint: &&[u8]| {
            let [x, o, empty] = [x, o, empty].map(|symbol| Word::new(&[symbol, joint].concat()));
            Some([x?, o?, empty?])
        };
        let cells: Vec<_> = joints.iter().map(cell).collect::<Option<_>>()?;
        (cells.len() == size.cells()).then_some(VariableWidthTemplate { opening, cells })
    }

    /// `spans` are the places of the rows' boards in `text`.
    pub fn read(
        &self,
        text: &[u8],
        mut spans: impl Iterator<Item = (usize, usize)>,
        boards: &mut [Board],
        unmatched: &mut Vec<usize>,
    ) {
        for (first_row, boards) in (0..).step_by(ROWS).zip(boards.chunks_mut(ROWS)) {
            let (mut places, mut ends) = ([0; ROWS], [0; ROWS]);
            for ((at, end), (start, len)) in places.iter_mut().zip(&mut ends).zip(&mut spans) {
                (*at, *end) = (start as u64, start.wrapping_add(len) as u64);
            }
            let [xs, os, misfits] = dispatch!(Level::new(), _simd => self.walk(text, &mut places));
            for (row, board) in boards.iter_mut().enumerate() {
                *board = Board::new(Cells(xs[row]), Cells(os[row]));
                if misfits[row] != 0 || places[row] != ends[row] {
                    unmatched.push(first_row + row);
                }
            }
        }
    }

    /// Moves each of `places` past a board. Returns the cells with x, those with o, and whether any fit no symbol.
    #[inline(always)]
    fn walk(&self, text: &[u8], places: &mut [u64; ROWS]) -> [[u64; ROWS]; 3] {
        let [mut xs, mut os, mut misfits, mut words] = [[0; ROWS]; 4];
        let last = text.len().checked_sub(8).expect("text has slack");
        let mut step = |[x, o, empty]: [Word; 3], bit: u64| {
            for (word, &at) in words.iter_mut().zip(&*places) {
                *word = u64::from_le_bytes(*text[last.min(at as usize)..].first_chunk().unwrap_or(&[0; 8]));
            }
            for row in 0..ROWS {
                let is_x = x.starts(words[row]);
                let is_o = o.starts(words[row]) & !is_x;
                let is_empty = empty.starts(words[row]) & !(is_x | is_o);
                places[row] += (is_x & x.len) | (is_o & o.len) | (is_empty & empty.len);
                misfits[row] |= !(is_x | is_o | is_empty);
                xs[row] |= is_x & bit;
                os[row] |= is_o & bit;
            }
        };
        let steps = [([self.opening; 3], 0)]
            .into_iter()
            .chain(self.cells.iter().zip(0..).map(|(words, cell)| (*words, 1 << cell)));
        for (words, bit) in steps {
            step(words, bit);
        }
        [xs, os, misfits]
    }
}
