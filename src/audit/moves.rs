//! How a file writes its moves.

use crate::game::{Board, Cells, Size};
use crate::input::{InputError, Memo, Reading, Records, Token, whole_numbers};

/// The cells that a row plays, or why it names none.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Move {
    pub cells: Cells,
    pub(super) fault: Fault,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fault {
    None,
    OffBoard,
    Unreadable,
}

impl Move {
    const OFF_BOARD: Move = Move { cells: Cells::NONE, fault: Fault::OffBoard };
    const UNREADABLE: Move = Move { cells: Cells::NONE, fault: Fault::Unreadable };

    pub fn is_readable(self) -> bool {
        self.fault != Fault::Unreadable
    }

    #[inline]
    fn on(cells: Cells) -> Move {
        Move { cells, fault: Fault::None }
    }

    /// At a row and a column, both from 0.
    #[inline]
    fn at(size: Size, row: i64, column: i64) -> Move {
        let place = usize::try_from(row).ok().zip(usize::try_from(column).ok());
        let cell = place.and_then(|(row, column)| size.cell(row, column));
        cell.map_or(Move::OFF_BOARD, |cell| Move::on(Cells::only(cell)))
    }

    #[inline]
    fn flagged(flags: impl Iterator<Item = Option<i64>>) -> Move {
        let mut cells = 0;
        for (cell, flag) in flags.enumerate() {
            let Some(flag @ (0 | 1)) = flag else { return Move::UNREADABLE };
            cells |= (flag as u64) << cell;
        }
        if cells == 0 { Move::UNREADABLE } else { Move::on(Cells(cells)) }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// One field with a cell, or a list of them.
    Cells,
    /// One field with a row and a column.
    Pair,
    /// One field with a flag for each cell.
    FlagList,
    /// A column for the row and one for the column.
    TwoColumns,
    /// A column for each cell.
    FlagColumns,
}

impl Form {
    /// The form of most values of one column.
    fn of_values(values: impl Iterator<Item = impl AsRef<[u8]>>, size: Size) -> Form {
        let (mut lists, mut flags, mut places, mut with_comma) = (0, 0, 0, 0);
        let side = size.rows().max(size.columns()) as i64;
        for value in values {
            let numbers = numbers_in(value.as_ref());
            lists += usize::from(!numbers.is_empty());
            flags += usize::from(
                numbers.len() == size.cells() && numbers.iter().all(|flag| matches!(flag, 0 | 1)),
            );
            places += usize::from(numbers.len() == 2 && numbers.iter().all(|&number| number <= side));
            with_comma += usize::from(numbers.len() == 2 && value.as_ref().contains(&b','));
        }
        if 2 * flags > lists {
            Form::FlagList
        } else if 2 * places > lists || 10 * with_comma > 9 * lists {
            Form::Pair
        } else {
            Form::Cells
        }
    }

    fn has_numbers(self) -> bool {
        !matches!(self, Form::FlagList | Form::FlagColumns)
    }

    /// Reads a field that holds a whole move.
    fn read(self, value: &[u8], size: Size, base: i64) -> Move {
        match (self, &numbers_in(value)[..]) {
            (Form::Pair, &[row, column]) => {
                Move::at(size, row.saturating_sub(base), column.saturating_sub(base))
            }
            (Form::FlagList, flags) if flags.len() == size.cells() => {
                Move::flagged(flags.iter().copied().map(Some))
            }
            (Form::Cells, numbers @ [_, ..]) => {
                let cell = |number: &i64| usize::try_from(number.saturating_sub(base)).ok();
                let cells = numbers.iter().map(|number| cell(number).filter(|&cell| cell < size.cells()));
                cells.collect::<Option<_>>().map_or(Move::OFF_BOARD, Move::on)
            }
            _ => Move::UNREADABLE,
        }
    }
}

/// None, if the value holds anything but whole numbers.
fn numbers_in(value: &[u8]) -> Vec<i64> {
    let mut numbers = Vec::new();
    whole_numbers(value, |number| numbers.push(number)).map_or(Vec::new(), |()| numbers)
}

#[derive(Clone)]
pub(crate) struct MoveReader {
    pub columns: Vec<usize>,
    size: Size,
    form: Form,
    /// `None` for flags, and where the start of the file has no move to tell it by.
    base: Option<u8>,
    moves: Memo<Move>,
    numbers: Memo<Option<i64>>,
}

impl MoveReader {
    /// Works out how the moves are written, given the boards of the sample that are in play, by row.
    pub fn fit(
        reading: &Reading,
        columns: Vec<usize>,
        base: Option<u8>,
        in_play: &[(usize, Board)],
    ) -> Result<MoveReader, InputError> {
        let (sample, game, size) = (&reading.frame.sample, reading.game, reading.game.size());
        let form = match columns[..] {
            [column] if in_play.is_empty() => {
                Form::of_values(sample.column(column).flatten().map(|field| field.value()), size)
            }
            // Finished boards tend to carry a filler.
            [column] => {
                let fields = in_play.iter().filter_map(|&(row, _)| sample.field(row, column));
                Form::of_values(fields.map(|field| field.value()), size)
            }
            [_, _] => Form::TwoColumns,
            _ if columns.len() == size.cells() => Form::FlagColumns,
            _ => {
                let needs = "one column, two for a row and a column, or one for each cell";
                return Err(InputError::ColumnCount { flag: "--grade", needs, found: columns.len() });
            }
        };
        let with_base = |base| {
            let (moves, numbers) = (Memo::new(Move::UNREADABLE), Memo::new(None));
            MoveReader { columns: columns.clone(), size, form, base, moves, numbers }
        };
        if base.is_some() || !form.has_numbers() {
            return Ok(with_base(base.filter(|_| form.has_numbers())));
        }

        // Count the moves that are playable under one base alone.
        let mut readers = [Some(0), Some(1)].map(with_base);
        let (mut only, mut any) = ([0f64; 2], false);
        for &(row, board) in in_play {
            let moves = readers.each_mut().map(|reader| reader.read(sample, row));
            let playable = moves.map(|it| it.fault == Fault::None && game.moves(board).covers(it.cells));
            any |= moves[0].is_readable();
            only[usize::from(playable[1])] += f64::from(playable[0] != playable[1]);
        }
        if any && (only[0] - only[1]).abs() <= 2.0 * only[0].min(only[1]).sqrt() {
            return Err(MoveReader::ask_for_base());
        }
        Ok(with_base(any.then_some(u8::from(only[1] > only[0]))))
    }

    /// The number of the first cell, if moves are numbers and it is known.
    pub fn base(&self) -> Option<u8> {
        self.base
    }

    /// Whether moves are numbers, but what they count from is not known.
    pub fn lacks_base(&self) -> bool {
        self.base.is_none() && self.form.has_numbers()
    }

    pub fn ask_for_base() -> InputError {
        InputError::Ambiguous(vec!["--base 0".into(), "--base 1".into()])
    }

    #[inline(always)]
    pub fn read(&mut self, records: &Records, row: usize) -> Move {
        let (size, base, form) = (self.size, i64::from(self.base.unwrap_or(0)), self.form);
        let mut number = |column: usize| {
            self.numbers.get(records.field(row, column)?, |value| {
                let token = Token::new(value);
                let flag = token.flag().filter(|_| form == Form::FlagColumns).map(i64::from);
                flag.or(token.whole_number().map(|number| number.saturating_sub(base)))
            })
        };
        match form {
            Form::TwoColumns => match (number(self.columns[0]), number(self.columns[1])) {
                (Some(row), Some(column)) => Move::at(size, row, column),
                _ => Move::UNREADABLE,
            },
            Form::FlagColumns => Move::flagged(self.columns.iter().map(|&column| number(column))),
            _ => match records.field(row, self.columns[0]) {
                Some(field) => self.moves.get(field, |value| form.read(value, size, base)),
                None => Move::UNREADABLE,
            },
        }
    }

    /// The first few of `cells` as the file would number them, or from 0 if it has flags.
    pub fn spell(&self, cells: Cells) -> Option<String> {
        const SHOWN: usize = 4;
        let base = usize::from(self.base.unwrap_or(0));
        let spell = |cell| match (self.form, self.size.locate(cell)) {
            (Form::Pair | Form::TwoColumns, (row, column)) => format!("{},{}", row + base, column + base),
            _ => (cell + base).to_string(),
        };
        (!cells.is_empty()).then(|| cells.iter().take(SHOWN).map(spell).collect::<Vec<_>>().join(" "))
    }
}
