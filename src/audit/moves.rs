//! Reads the moves to grade.

use super::Grade;
use crate::game::{Board, Cells, Game, Player};
use crate::input::{
    BoardCode, CellOrder, Decoded, Flags, Memo, Move, MoveKind, MoveParser, Notation, Numbers, Question,
    Records, RowKind, Token, Weights, are_weights, weights,
};

/// The board before a move that `board` already holds, and the side that made it; or else the move's grade.
#[inline]
pub(crate) fn take_back(board: Board, played: Move) -> Result<(Board, Player), Grade> {
    match played.cells.first() {
        Some(cell) if !played.has_several_cells() => {
            Ok((board.with(cell, None), board.at(cell).ok_or(Grade::Unreadable)?))
        }
        _ if played.kind() == MoveKind::OffBoard => Err(Grade::OffBoard),
        _ => Err(Grade::Unreadable),
    }
}

/// How a file writes its moves.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MoveForm {
    /// One field with a move, or a list of them.
    Field(Notation),
    /// The matches of `--extract` in one field, which must all be the same move.
    Matches(Notation),
    /// A bitboard of one bit, whose bits are laid out like those of the board.
    Bit(BoardCode, CellOrder),
    /// One field with a flag or a probability for each cell or, under gravity, each column of the grid.
    WeightList(Weights),
    /// A field for each cell or, under gravity, each column of the grid, with a flag or a probability.
    WeightColumns(Weights),
    /// A column for the row and one for the column.
    TwoColumns,
}

impl MoveForm {
    /// The form of most values of one column. `red` is the side that plays red.
    pub fn of_values(values: &[impl AsRef<[u8]>], game: Game, red: Player, is_extracted: bool) -> MoveForm {
        let lists = values.iter().filter(|value| weights(value.as_ref()).is_some_and(|it| !it.is_empty()));
        let weighted = values.iter().filter(|value| are_weights(value.as_ref(), game));
        if 2 * weighted.count() > lists.count() {
            MoveForm::WeightList(Weights::of(values))
        } else if is_extracted {
            let matches = Vec::from_iter(values.iter().flat_map(|value| matches_in(value.as_ref())));
            MoveForm::Matches(Notation { red, ..Notation::of_moves(&matches, game) })
        } else {
            MoveForm::Field(Notation { red, ..Notation::of_moves(values, game) })
        }
    }

    /// Whether moves of this form are numbers, which may count from 0 or from 1.
    pub fn has_base(self) -> bool {
        self.numbers().is_some_and(|numbers| numbers != Numbers::Letters)
    }

    fn numbers(self) -> Option<Numbers> {
        self.notation().map(|notation| notation.numbers)
    }

    fn notation(self) -> Option<Notation> {
        match self {
            MoveForm::Field(notation) | MoveForm::Matches(notation) => Some(notation),
            MoveForm::TwoColumns => Some(Notation::plain(Numbers::RowsAndColumns)),
            MoveForm::Bit(..) | MoveForm::WeightList(_) | MoveForm::WeightColumns(_) => None,
        }
    }
}

#[derive(Clone)]
pub(crate) struct MoveReader {
    pub columns: Vec<usize>,
    game: Game,
    pub form: MoveForm,
    /// What moves count from. `None` if they are flags, or if the start of the file has no move that tells.
    base: Option<u8>,
    /// Whether each board already holds its move.
    pub is_after: bool,
    /// Whether the moves say which side makes them, as `x(0,1)` does.
    pub has_sides: bool,
    parser: MoveParser,
    moves: Memo<Move>,
    numbers: Memo<Option<f64>>,
}

impl MoveReader {
    pub fn new(
        columns: Vec<usize>,
        game: Game,
        form: MoveForm,
        base: Option<u8>,
        is_after: bool,
    ) -> MoveReader {
        MoveReader {
            columns,
            game,
            form,
            base,
            is_after,
            has_sides: false,
            parser: MoveParser::new(
                game,
                form.notation().unwrap_or(Notation::plain(Numbers::Cells)),
                base.unwrap_or(0),
            ),
            moves: Memo::new(Move::UNREADABLE),
            numbers: Memo::new(None),
        }
    }

    pub fn with_base(&self, base: Option<u8>) -> MoveReader {
        MoveReader::new(self.columns.clone(), self.game, self.form, base, self.is_after)
    }

    /// The number of the first cell, if moves are numbers and it is known.
    pub fn base(&self) -> Option<u8> {
        self.base
    }

    /// Whether moves are numbers, but what they count from is not known.
    pub fn lacks_base(&self) -> bool {
        self.base.is_none() && self.form.has_base()
    }

    pub fn ask_for_base() -> Question {
        let offers =
            [0, 1].map(|base| (Flags::of("base", base), format!("the first cell, row or column is {base}")));
        Question::new("its moves may count from 0 or from 1", offers)
    }

    #[inline(always)]
    pub fn read(&mut self, records: &Records, row: usize) -> Move {
        let MoveReader { columns, game, form, parser, moves, .. } = self;
        let [column] = columns[..] else { return self.read_columns(records, row) };
        let Some(field) = records.field(row, column) else { return Move::UNREADABLE };
        moves.get(field, |value| read_field(*form, parser, *game, value).unwrap_or(Move::UNREADABLE))
    }

    /// Replaces the contents of `moves` with the move of each row.
    #[inline(never)]
    pub fn read_all(&mut self, records: &Records, moves: &mut Vec<Move>) {
        moves.resize(records.len(), Move::UNREADABLE);
        let others = match self.columns[..] {
            [column] => self.moves.recall(records.packed(column), moves),
            _ => Vec::from_iter(0..records.len()),
        };
        others.into_iter().for_each(|row| moves[row] = self.read(records, row));
    }

    #[inline(never)]
    fn read_columns(&mut self, records: &Records, row: usize) -> Move {
        let MoveReader { columns, form, parser, numbers, .. } = self;
        let mut number = |column: usize| {
            numbers.get(records.field(row, column)?, |value| {
                let token = Token::new(value);
                if token.is_blank() {
                    // As in a list, a missing weight is the lowest.
                    return Some(f64::NEG_INFINITY);
                }
                if let Ok(number) = token.as_str().parse() {
                    return Some(number);
                }
                let is_place_a_flag = *form == MoveForm::TwoColumns && token.flag().is_some();
                match weights(value)?[..] {
                    [number] if !is_place_a_flag => Some(number),
                    _ => None,
                }
            })
        };
        match *form {
            MoveForm::WeightColumns(kind) => kind.greatest(columns.iter().map(|&column| number(column))),
            _ => {
                let mut whole =
                    |column| number(column).filter(|&it| it as i64 as f64 == it).map(|it| it as i64);
                let place = whole(columns[0]).zip(whole(columns[1]));
                place.map_or(Move::UNREADABLE, |(row, column)| parser.at(row, column))
            }
        }
    }

    /// Sets each board's side to move from the side that its move names, as in `x(0,1)`.
    pub fn apply_sides(&mut self, records: &Records, decoded: &mut Decoded) {
        decoded.is_mixed = true;
        for (row, found) in
            decoded.found.iter_mut().enumerate().filter(|(_, found)| **found == RowKind::Board)
        {
            let to_move = self.read(records, row).side().map(|side| if self.is_after { !side } else { side });
            *found = to_move.map_or(RowKind::Board, RowKind::Turn);
        }
    }

    /// The first few of `cells` as the file would number them, or from 0 if it has flags.
    pub fn spell(&self, cells: Cells) -> Option<String> {
        const SHOWN: usize = 4;
        let base = usize::from(self.base.unwrap_or(0));
        let spell = |cell| {
            let (row, column) = self.game.size().locate(cell);
            match self.form.numbers() {
                Some(Numbers::Letters) => char::from(b'a' + column as u8).to_string(),
                _ if self.game.has_gravity() => (column + base).to_string(),
                Some(Numbers::DigitPairs) => format!("{}{}", row + base, column + base),
                Some(Numbers::RowsAndColumns) => format!("{},{}", row + base, column + base),
                _ => (cell + base).to_string(),
            }
        };
        let cells = self.game.move_numbers(cells);
        (!cells.is_empty()).then(|| cells.iter().take(SHOWN).map(spell).collect::<Vec<_>>().join(" "))
    }
}

fn matches_in(value: &[u8]) -> impl Iterator<Item = &[u8]> {
    value.split(|&byte| byte == b';')
}

fn read_field(form: MoveForm, parser: &mut MoveParser, game: Game, value: &[u8]) -> Option<Move> {
    match form {
        MoveForm::WeightList(kind) => {
            let weights = weights(value).filter(|weights| weights.len() == game.move_count())?;
            Some(kind.greatest(weights.into_iter().map(Some)))
        }
        MoveForm::Bit(code, order) => {
            let cells = code.cells(game.size(), value)?;
            let set = (0..cells.len()).filter(|&index| cells[index] == b'1');
            let cells = Cells::from_iter(set.map(|index| order.cell(index, game.size())));
            (!cells.is_empty()).then(|| Move::on(cells))
        }
        MoveForm::Matches(notation) => {
            let mut moves = matches_in(value).map(|text| read_listed(notation, parser, game, text));
            let first = moves.next()?;
            if moves.all(|other| other == first) { first } else { None }
        }
        _ => read_listed(form.notation()?, parser, game, value),
    }
}

/// Reads a text such as `4` or `0 2 6` as one `Move`, which has all the listed cells.
fn read_listed(notation: Notation, parser: &mut MoveParser, game: Game, text: &[u8]) -> Option<Move> {
    let mut moves = Vec::new();
    parser.parse(text, &mut moves)?;
    // Where a move is a row and a column, a bare `1 2 0 1` is more likely damage than two moves.
    let are_pairs = |notation: Notation| notation.numbers == Numbers::RowsAndColumns;
    if moves.len() > 1 && are_pairs(notation) && !are_pairs(Notation::of_moves(&[text], game)) {
        return None;
    }
    moves.into_iter().filter(|it| !it.is_absent()).reduce(|all, next| {
        let are_on_board = all.is_on_board() && next.is_on_board();
        if are_on_board { Move::on(all.cells | next.cells).made_by(all.side()) } else { Move::OFF_BOARD }
    })
}
