//! How good a row's move is.

use enum_map::Enum;
use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr};

use crate::game::{Board, Cells, Game, Outcome, Size};
use crate::input::{InputError, Memo, Reading, Records, Token, whole_numbers};
use crate::verdict::{Status, Verdict};

/// How good a move is. Of several moves on one row, the worst counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum, Display, IntoStaticStr, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Grade {
    /// It keeps the outcome and the plies.
    Best,
    /// It keeps the outcome, but wins later or loses sooner than it could.
    Slow,
    /// It gives away a win or a draw.
    Blunder,
    /// Its cell is taken.
    Occupied,
    /// The board has no such cell.
    OffBoard,
    /// The game had ended.
    GameOver,
    /// It is blank, or no move.
    Unreadable,
}

/// The cells played, or the grade of what is no cell at all.
type Move = Result<Cells, Grade>;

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

#[derive(Clone)]
pub(crate) struct MoveReader {
    pub columns: Vec<usize>,
    game: Game,
    form: Form,
    base: u8,
    moves: Memo<Move>,
    numbers: Memo<Option<i64>>,
}

fn numbers_in(value: &[u8]) -> Option<Vec<i64>> {
    let mut numbers = Vec::new();
    whole_numbers(value, |number| numbers.push(number)).map(|()| numbers)
}

impl MoveReader {
    /// Works out how the moves are written, given the boards of the sample that are in play, by row.
    pub fn fit(
        reading: &Reading,
        columns: Vec<usize>,
        base: Option<u8>,
        in_play: &[(usize, Board)],
    ) -> Result<MoveReader, InputError> {
        let (sample, game) = (&reading.frame.sample, reading.game);
        let cells = game.size().cells();
        let form = match columns[..] {
            [column] => {
                let values: Vec<_> = in_play
                    .iter()
                    .filter_map(|&(row, _)| sample.field(row, column))
                    .map(|field| field.value())
                    .collect();
                let lists: Vec<_> = values
                    .iter()
                    .filter_map(|value| Some((numbers_in(value)?, value)))
                    .filter(|(list, _)| !list.is_empty())
                    .collect();
                let mostly = |test: &dyn Fn(&[i64], &[u8]) -> bool| {
                    lists.iter().filter(|(list, text)| test(list, text)).count() * 10
                        >= lists.len().max(1) * 9
                };
                if mostly(&|list, _| {
                    list.len() == cells && list.iter().all(|number| (0..=1).contains(number))
                }) {
                    Form::FlagList
                } else if mostly(&|list, text| {
                    list.len() == 2
                        && (text.contains(&b',')
                            || list
                                .iter()
                                .all(|&n| n <= game.size().rows().max(game.size().columns()) as i64))
                }) {
                    Form::Pair
                } else {
                    Form::Cells
                }
            }
            [_, _] => Form::TwoColumns,
            _ if columns.len() == cells => Form::FlagColumns,
            _ => {
                let needs = "one column, two for a row and a column, or one for each cell";
                return Err(InputError::ColumnCount { flag: "--grade", needs, found: columns.len() });
            }
        };
        let with_base = |base| MoveReader {
            columns: columns.clone(),
            game,
            form,
            base,
            moves: Memo::new(Ok(Cells::NONE)),
            numbers: Memo::new(None),
        };
        if base.is_some() || matches!(form, Form::FlagList | Form::FlagColumns) {
            return Ok(with_base(base.unwrap_or(0)));
        }

        // Count the moves that are playable under one base alone.
        let mut readers = [0, 1].map(with_base);
        let (mut only, mut any) = ([0f64; 2], false);
        for &(row, board) in in_play {
            let moves = readers.each_mut().map(|reader| reader.read(sample, row));
            let playable = moves.map(|cells| cells.is_ok_and(|cells| game.moves(board).covers(cells)));
            any |= moves[0] != Err(Grade::Unreadable);
            only[usize::from(playable[1])] += f64::from(playable[0] != playable[1]);
        }
        if any && (only[0] - only[1]).abs() <= 2.0 * only[0].min(only[1]).sqrt() {
            return Err(InputError::Ambiguous(vec!["--base 0".into(), "--base 1".into()]));
        }
        Ok(with_base(u8::from(only[1] > only[0])))
    }

    /// The number of the first cell, if moves are numbers.
    pub fn base(&self) -> Option<u8> {
        (!matches!(self.form, Form::FlagList | Form::FlagColumns)).then_some(self.base)
    }

    /// The grade of a row's move, if it can be judged, and the cells played.
    #[inline]
    pub fn grade(
        &mut self,
        records: &Records,
        row: usize,
        board: Board,
        verdict: &Verdict,
    ) -> (Option<Grade>, Cells) {
        if verdict.status != Status::InPlay {
            return (verdict.status.is_legal().then_some(Grade::GameOver), Cells::NONE);
        }
        let cells = match self.read(records, row) {
            Ok(cells) => cells,
            Err(grade) => return (Some(grade), Cells::NONE),
        };
        // Each set lies within the one before, so the number that hold the move picks its grade.
        let holding = [self.game.moves(board), verdict.safe_moves, verdict.best_moves]
            .map(|set| usize::from(set.covers(cells)));
        let grade =
            [Grade::Occupied, Grade::Blunder, Grade::Slow, Grade::Best][holding.iter().sum::<usize>()];
        ((verdict.outcome != Some(Outcome::Unknown) || grade == Grade::Occupied).then_some(grade), cells)
    }

    #[inline]
    fn read(&mut self, records: &Records, row: usize) -> Move {
        let (size, base, form) = (self.game.size(), i64::from(self.base), self.form);
        let field = |index: usize| records.field(row, self.columns[index]).ok_or(Grade::Unreadable);
        let mut number = |index: usize| {
            let understand = |value: &[u8]| {
                let token = Token::new(value);
                token.whole_number().or(token.flag().map(i64::from))
            };
            self.numbers.get(field(index)?, understand).ok_or(Grade::Unreadable)
        };
        match form {
            Form::TwoColumns => pair(size, number(0)? - base, number(1)? - base),
            Form::FlagColumns => flagged((0..size.cells()).map(number)),
            _ => {
                self.moves.get(field(0)?, |value| match (form, &numbers_in(value).unwrap_or_default()[..]) {
                    (Form::Pair, &[row, column]) => pair(size, row - base, column - base),
                    (Form::FlagList, flags) if flags.len() == size.cells() => {
                        flagged(flags.iter().map(|&flag| Ok(flag)))
                    }
                    (Form::Cells, cells @ [_, ..]) => {
                        let cell = |number: &i64| {
                            usize::try_from(number - base).ok().filter(|&cell| cell < size.cells())
                        };
                        cells.iter().map(|number| cell(number).ok_or(Grade::OffBoard)).collect()
                    }
                    _ => Err(Grade::Unreadable),
                })
            }
        }
    }
}

#[inline]
fn pair(size: Size, row: i64, column: i64) -> Move {
    let place = usize::try_from(row).ok().zip(usize::try_from(column).ok());
    place.and_then(|(row, column)| size.cell(row, column)).map(Cells::only).ok_or(Grade::OffBoard)
}

#[inline]
fn flagged(flags: impl Iterator<Item = Result<i64, Grade>>) -> Move {
    let mut cells = 0;
    for (cell, flag) in flags.enumerate() {
        match flag? {
            flag @ (0 | 1) => cells |= (flag as u64) << cell,
            _ => return Err(Grade::Unreadable),
        }
    }
    if cells == 0 { Err(Grade::Unreadable) } else { Ok(Cells(cells)) }
}
