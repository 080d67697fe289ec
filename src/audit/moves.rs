//! How a file writes its moves.

use super::Grade;
use crate::game::{Board, Cells, Game, Player, Size};
use crate::input::{Decoded, Found, are_weights, landing, weights};
use crate::input::{Flags, Listed, Memo, MoveParser, Notation, Numbers, Question, Records, Token};

/// The cells that a row plays, or why it names none.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Move {
    pub cells: Cells,
    /// Its [`Fault`] in two bits, and above them its side counted from 1. With only two fields, a move
    /// stays in registers.
    note: u8,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fault {
    None,
    OffBoard,
    Unreadable,
    /// The row is a game without moves.
    Absent,
}

impl Move {
    const OFF_BOARD: Move = Move { cells: Cells::NONE, note: Fault::OffBoard as u8 };
    const UNREADABLE: Move = Move { cells: Cells::NONE, note: Fault::Unreadable as u8 };
    pub const ABSENT: Move = Move { cells: Cells::NONE, note: Fault::Absent as u8 };
    pub const SLOTS: usize = 16;

    /// On a small grid: a number below [`Move::SLOTS`] for its cell or its fault. `None` if it has several cells.
    #[inline]
    pub fn slot(self) -> Option<usize> {
        let cell = (self.cells.0.trailing_zeros() as usize).min(Size::SMALL_CELLS);
        (self.cells.0 & self.cells.0.wrapping_sub(1) == 0).then_some(cell + self.fault() as usize)
    }

    pub fn is_readable(self) -> bool {
        self.fault() != Fault::Unreadable
    }

    #[inline]
    pub(super) fn fault(self) -> Fault {
        match self.note & 3 {
            0 => Fault::None,
            1 => Fault::OffBoard,
            2 => Fault::Unreadable,
            _ => Fault::Absent,
        }
    }

    /// The side that is said to make it.
    #[inline]
    pub fn side(self) -> Option<Player> {
        (self.note >= 4).then_some(if self.note >= 8 { Player::O } else { Player::X })
    }

    #[inline]
    pub fn made_by(self, side: Option<Player>) -> Move {
        Move { note: self.note & 3 | side.map_or(0, |side| 4 << side as u8), ..self }
    }

    /// Under gravity, the move with each of its columns as the one of `places` that is in it.
    #[inline(always)]
    pub fn landed(self, game: &Game, places: Cells) -> Move {
        if !game.has_gravity() {
            return self;
        }
        Move { cells: self.cells.iter().map(|cell| landing(cell, places, game.size())).collect(), ..self }
    }

    /// The same for a move that `board` already holds.
    #[inline]
    pub fn landed_last(self, game: &Game, board: Board) -> Move {
        self.landed(game, game.size().tops(board.occupied()))
    }

    #[inline]
    fn on(cells: Cells) -> Move {
        Move { cells, note: Fault::None as u8 }
    }

    /// The cells with the greatest weight. If all have 0, nothing was chosen, unless that is the score of a draw.
    #[inline]
    fn likeliest(kind: Weights, weights: impl Iterator<Item = Option<f64>>) -> Move {
        let (mut cells, mut most, mut is_set) = (0, f64::NEG_INFINITY, kind == Weights::Scores);
        for (cell, weight) in weights.enumerate() {
            let Some(weight) = weight.filter(|&weight| kind.admit(weight)) else { return Move::UNREADABLE };
            cells = if weight > most { 0 } else { cells } | u64::from(weight >= most) << cell;
            most = if weight > most { weight } else { most };
            is_set |= weight != 0.0;
        }
        if is_set && most > f64::NEG_INFINITY { Move::on(Cells(cells)) } else { Move::UNREADABLE }
    }

    /// All the moves of one field.
    fn of_all(moves: &[Listed]) -> Move {
        let played = moves.iter().filter(|it| it.cell != Listed::PADDING).map(|&it| Move::from(it));
        let both = |all: Move, next: Move| match (all.fault(), next.fault()) {
            (Fault::None, Fault::None) => Move { cells: all.cells | next.cells, ..all },
            _ => Move::OFF_BOARD,
        };
        played.reduce(both).unwrap_or(Move::UNREADABLE)
    }
}

impl From<Listed> for Move {
    #[inline]
    fn from(Listed { cell, side }: Listed) -> Move {
        let played = match cell {
            ..Listed::OFF_BOARD => Move::on(Cells::only(cell.into())),
            Listed::UNREADABLE => Move::UNREADABLE,
            _ => Move::OFF_BOARD,
        };
        played.made_by(side)
    }
}

/// The board before a move that `board` already holds, and the side that made it; or else the move's grade.
#[inline]
pub(crate) fn take_back(board: Board, played: Move) -> Result<(Board, Player), Grade> {
    let cell = played.cells.first().filter(|_| played.cells.len() == 1);
    match cell.and_then(|cell| Some((board.with(cell, None), board.at(cell)?))) {
        Some(before) => Ok(before),
        None if played.fault() == Fault::OffBoard => Err(Grade::OffBoard),
        None => Err(Grade::Unreadable),
    }
}

/// How a file writes its moves.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MoveForm {
    /// One field with a move, or a list of them.
    Field(Notation),
    /// One field with a flag or a probability for each cell or, under gravity, each column of the grid.
    WeightList(Weights),
    /// A column for the row and one for the column.
    TwoColumns,
    /// The same in a field each.
    WeightColumns(Weights),
}

/// What a file has for each cell.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Weights {
    /// Mostly 0 and 1, among which a number outside that range is damage.
    Flags,
    /// Whole numbers, some of which are negative.
    Scores,
    /// Probabilities, counts or estimates.
    Any,
}

impl Weights {
    /// `rows` has the text of all the weights of each row.
    pub fn of(rows: &[impl AsRef<[u8]>]) -> Weights {
        let lists = Vec::from_iter(rows.iter().filter_map(|row| weights(row.as_ref())));
        let flags = lists.iter().filter(|list| list.iter().all(|&weight| weight == 0.0 || weight == 1.0));
        let given = || lists.iter().flatten().filter(|weight| weight.is_finite());
        match () {
            _ if 3 * flags.count() > 2 * lists.len() => Weights::Flags,
            _ if given().all(|it| it.fract() == 0.0) && given().any(|&it| it < 0.0) => Weights::Scores,
            _ => Weights::Any,
        }
    }

    #[inline]
    fn admit(self, weight: f64) -> bool {
        self != Weights::Flags || (0.0..=1.0).contains(&weight)
    }
}

impl MoveForm {
    /// The form of most values of one column.
    pub fn of_values(values: &[impl AsRef<[u8]>], game: Game) -> MoveForm {
        let lists = values.iter().filter(|value| weights(value.as_ref()).is_some_and(|it| !it.is_empty()));
        match values.iter().filter(|value| are_weights(value.as_ref(), game)).count() {
            weighted if 2 * weighted > lists.count() => MoveForm::WeightList(Weights::of(values)),
            _ => MoveForm::Field(Notation::of_moves(values, game)),
        }
    }

    pub fn has_numbers(self) -> bool {
        let has_weights = matches!(self, MoveForm::WeightList(_) | MoveForm::WeightColumns(_));
        !has_weights && self.notation().numbers != Numbers::Letters
    }

    fn notation(self) -> Notation {
        if let MoveForm::Field(notation) = self { notation } else { Notation::plain(Numbers::RowsAndColumns) }
    }
}

#[derive(Clone)]
pub(crate) struct MoveReader {
    pub columns: Vec<usize>,
    game: Game,
    form: MoveForm,
    /// `None` for flags, and where the start of the file has no move to tell it by.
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
            parser: MoveParser::new(game, form.notation(), base.unwrap_or(0)),
            moves: Memo::new(Move::UNREADABLE),
            numbers: Memo::new(None),
        }
    }

    /// The number of the first cell, if moves are numbers and it is known.
    pub fn base(&self) -> Option<u8> {
        self.base
    }

    /// Whether moves are numbers, but what they count from is not known.
    pub fn lacks_base(&self) -> bool {
        self.base.is_none() && self.form.has_numbers()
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

    /// Replaces `moves` by that of each row.
    #[inline(never)]
    pub fn read_all(&mut self, records: &Records, moves: &mut Vec<Move>) {
        moves.clear();
        moves.extend((0..records.len()).map(|row| self.read(records, row)));
    }

    #[inline(never)]
    fn read_columns(&mut self, records: &Records, row: usize) -> Move {
        let MoveReader { columns, form, parser, numbers, .. } = self;
        let mut number = |column: usize| {
            numbers.get(records.field(row, column)?, |value| {
                let is_flag =
                    *form == MoveForm::TwoColumns && Token::new(value).as_str().parse::<bool>().is_ok();
                // As in a list, a missing weight is never the greatest.
                let token = Token::new(value);
                let plain =
                    if token.is_blank() { Some(f64::NEG_INFINITY) } else { token.as_str().parse().ok() };
                plain.or_else(|| weights(value).filter(|all| all.len() == 1 && !is_flag).map(|all| all[0]))
            })
        };
        match *form {
            MoveForm::WeightColumns(kind) => {
                Move::likeliest(kind, columns.iter().map(|&column| number(column)))
            }
            _ => {
                let mut whole =
                    |column| number(column).filter(|&it| it as i64 as f64 == it).map(|it| it as i64);
                let place = whole(columns[0]).zip(whole(columns[1]));
                place.map_or(Move::UNREADABLE, |(row, column)| Listed::on(parser.at(row, column)).into())
            }
        }
    }

    /// Adds to each row that holds a board the side that its move names.
    pub fn apply_sides(&mut self, records: &Records, decoded: &mut Decoded) {
        decoded.is_mixed = true;
        for (row, found) in decoded.found.iter_mut().enumerate().filter(|(_, found)| **found == Found::Board)
        {
            let to_move = self.read(records, row).side().map(|side| if self.is_after { !side } else { side });
            *found = to_move.map_or(Found::Board, Found::Turn);
        }
    }

    /// The first few of `cells` as the file would number them, or from 0 if it has flags.
    pub fn spell(&self, cells: Cells) -> Option<String> {
        const SHOWN: usize = 4;
        let base = usize::from(self.base.unwrap_or(0));
        let spell = |cell| match (self.form, self.game.size().locate(cell)) {
            (form, (_, column)) if form.notation().numbers == Numbers::Letters => {
                char::from(b'a' + column as u8).to_string()
            }
            (_, (_, column)) if self.game.has_gravity() => (column + base).to_string(),
            (form, (row, column)) if form.notation().numbers == Numbers::DigitPairs => {
                format!("{}{}", row + base, column + base)
            }
            (form, (row, column))
                if form.has_numbers() && form.notation().numbers == Numbers::RowsAndColumns =>
            {
                format!("{},{}", row + base, column + base)
            }
            _ => (cell + base).to_string(),
        };
        let cells = self.game.move_numbers(cells);
        (!cells.is_empty()).then(|| cells.iter().take(SHOWN).map(spell).collect::<Vec<_>>().join(" "))
    }
}

fn read_field(form: MoveForm, parser: &mut MoveParser, game: Game, value: &[u8]) -> Option<Move> {
    if let MoveForm::WeightList(kind) = form {
        let weights = weights(value).filter(|weights| weights.len() == game.move_count())?;
        return Some(Move::likeliest(kind, weights.into_iter().map(Some)));
    }
    let mut moves = Vec::new();
    parser.parse(value, &mut moves)?;
    // Where moves are pairs, `1 2 0 1` is more likely damage than two of them.
    let are_pairs = |notation: Notation| notation.numbers == Numbers::RowsAndColumns;
    let is_unpaired =
        moves.len() > 1 && are_pairs(form.notation()) && !are_pairs(Notation::of_moves(&[value], game));
    (!is_unpaired).then(|| Move::of_all(&moves))
}
