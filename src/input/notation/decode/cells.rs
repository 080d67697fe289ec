//! Boards that are written cell by cell.

use std::sync::LazyLock;

use crate::game::{Board, Cells, Player, Size};
use crate::input::Form;
use crate::input::Spelling;
use crate::input::notation::boards::Symbol;
use crate::input::notation::row_kind::Flaw;
use crate::input::records::Row;
use crate::input::{BoardCode, Layout, Marks, Memo, Token};
use crate::verdict::Unreadable;

/// The marks met so far, and the cells whose symbols were known.
#[derive(Clone, Copy, Default)]
struct Marked {
    x: u64,
    o: u64,
    known: u64,
}

impl Marked {
    #[inline]
    fn add(&mut self, cell: usize, symbol: Symbol) {
        self.x |= u64::from(symbol.is_x) << cell;
        self.o |= u64::from(symbol.is_o) << cell;
        self.known |= symbol.fits & 1 << cell;
    }

    #[inline]
    fn board(self) -> Board {
        Board::new(Cells(self.x), Cells(self.o))
    }
}

pub struct CellReader {
    size: Size,
    /// Who started, which tells whose discs a bitboard of the side to move has.
    first: Player,
    symbols: Memo<Symbol>,
    /// For each column of text, since a cell's own number depends on where it stands.
    texts: Vec<Memo<Result<Board, Unreadable>>>,
    /// The cells met inside texts. There are few, and nearly all are one byte.
    bytes: Box<[Option<Symbol>; 256]>,
    words: Vec<(Vec<u8>, Symbol)>,
}

impl CellReader {
    pub fn new(size: Size, first: Player) -> CellReader {
        let symbols = Memo::new(Symbol::UNKNOWN);
        CellReader {
            size,
            first,
            symbols,
            texts: Vec::new(),
            bytes: Box::new([None; 256]),
            words: Vec::new(),
        }
    }

    #[inline]
    pub fn read(&mut self, layout: &Layout, row: Row) -> Result<Board, Flaw> {
        match &layout.form {
            Form::Cells(marks) => self.read_cells(&layout.columns, marks, row),
            Form::Text(spelling, marks) => self.read_texts(&layout.columns, *spelling, marks, row),
            Form::Sides(spelling) => self.read_sides(&layout.columns, *spelling, row),
            _ => self.read_flags(&layout.columns, row),
        }
    }

    #[inline]
    fn read_cells(&mut self, columns: &[usize], marks: &Marks, row: Row) -> Result<Board, Flaw> {
        let mut marked = Marked::default();
        for (cell, &column) in columns.iter().enumerate() {
            let field = row.field(column).ok_or((Unreadable::MissingField, column))?;
            marked.add(cell, self.symbols.get(field, |value| marks.symbol(&Token::new(value))));
        }
        match (self.size.all() - Cells(marked.known)).first() {
            Some(cell) => Err((Unreadable::BadSymbol, columns[cell])),
            None => Ok(marked.board()),
        }
    }

    #[inline]
    fn read_flags(&mut self, columns: &[usize], row: Row) -> Result<Board, Flaw> {
        let per_cell = columns.len() / self.size.cells();
        let mut plane = |index: usize| {
            let mut marked = Marked::default();
            for (cell, &column) in columns[index..].iter().step_by(per_cell).enumerate() {
                let field = row.field(column).ok_or((Unreadable::MissingField, column))?;
                marked.add(cell, self.symbols.get(field, flag_symbol));
            }
            let unknown = (self.size.all() - Cells(marked.known)).first();
            unknown.map_or(Ok(Cells(marked.x)), |cell| {
                Err((Unreadable::BadSymbol, columns[cell * per_cell + index]))
            })
        };
        let (x, o, empty) = (plane(0)?, plane(1)?, if per_cell == 3 { plane(2)? } else { Cells::NONE });
        match contradictions(self.size, per_cell, [x, o, empty]).first() {
            Some(cell) => Err((Unreadable::BadFlags, columns[cell * per_cell])),
            None => Ok(Board::new(x, o)),
        }
    }

    fn read_sides(&mut self, columns: &[usize], spelling: Spelling, row: Row) -> Result<Board, Flaw> {
        static FLAGS: LazyLock<Marks> = LazyLock::new(|| Marks::new(&"1".into(), &"-1".into(), &"0".into()));
        let mut side = |at: usize| Ok(self.read_texts(&columns[at..=at], spelling, &FLAGS, row)?.occupied());
        let (mut x, mut o) = (side(0)?, side(1)?);
        if matches!(spelling, Spelling::Number(BoardCode::Mask, _)) {
            let (own, all) = (x, o);
            if !all.covers(own) {
                return Err((Unreadable::BadFlags, columns[0]));
            }
            let mover = if all.len().is_multiple_of(2) { self.first } else { !self.first };
            (x, o) = if mover == Player::X { (own, all - own) } else { (all - own, own) };
        }
        if (x & o).is_empty() { Ok(Board::new(x, o)) } else { Err((Unreadable::BadFlags, columns[0])) }
    }

    #[inline]
    fn read_texts(
        &mut self,
        columns: &[usize],
        spelling: Spelling,
        marks: &Marks,
        row: Row,
    ) -> Result<Board, Flaw> {
        let CellReader { size, texts, bytes, words, .. } = self;
        texts.resize_with(columns.len(), || Memo::new(Ok(Board::EMPTY)));
        let per_column = size.cells() / columns.len();
        let mut board = Board::EMPTY;
        for (index, (&column, memo)) in columns.iter().zip(texts).enumerate() {
            let field = row.field(column).ok_or((Unreadable::MissingField, column))?;
            let part = memo.get(field, |value| {
                let cells = index * per_column..(index + 1) * per_column;
                let (mut marked, mut cell) = (Marked::default(), cells.start);
                spelling.for_each_cell(value, |text| {
                    marked.add(cell.min(63), symbol_in_text(text, marks, bytes, words));
                    cell += 1;
                });
                let is_whole = cell == cells.end && !spelling.is_ragged(value, *size);
                match (is_whole, Cells(marked.known).len() == per_column) {
                    (true, true) => Ok(marked.board()),
                    (true, false) => Err(Unreadable::BadSymbol),
                    (false, _) => Err(Unreadable::BadLength),
                }
            });
            let part = part.map_err(|cause| (cause, column))?;
            let both = |player| board.marks(player) | part.marks(player);
            board = Board::new(both(Player::X), both(Player::O));
        }
        Ok(board)
    }
}

/// The cells that have more than one flag set or, if there is a flag for empty, none.
#[inline]
pub fn contradictions(size: Size, flags_per_cell: usize, [x, o, empty]: [Cells; 3]) -> Cells {
    let unflagged = if flags_per_cell == 3 { size.all() - (x | o | empty) } else { Cells::NONE };
    (x & o) | (empty & (x | o)) | unflagged
}

/// A flag that is set is read like an x.
fn flag_symbol(value: &[u8]) -> Symbol {
    Token::new(value).flag().map_or(Symbol::UNKNOWN, |is_x| Symbol { is_x, is_o: false, fits: u64::MAX })
}

#[inline]
fn symbol_in_text(
    text: &[u8],
    marks: &Marks,
    bytes: &mut [Option<Symbol>; 256],
    words: &mut Vec<(Vec<u8>, Symbol)>,
) -> Symbol {
    const MAX_WORDS: usize = 16;
    let understand = || marks.symbol(&Token::new(text));
    if let [byte] = text {
        return *bytes[usize::from(*byte)].get_or_insert_with(understand);
    }
    words.iter().find(|(word, _)| word == text).map(|&(_, symbol)| symbol).unwrap_or_else(|| {
        let symbol = understand();
        if symbol.fits != 0 && words.len() < MAX_WORDS {
            words.push((text.to_vec(), symbol));
        }
        symbol
    })
}
