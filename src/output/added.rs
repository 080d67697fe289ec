//! The added columns: their names, and the value of each for an answer.

use std::sync::Arc;

use super::{Answer, ClassParts, Column, NO_SCORE, Split, WriteOptions};
use crate::audit::{Facts, LabelCheck, RowFacts};
use crate::game::{Board, Cells, Game, Symmetries};
use crate::input::{Field, Header, Records};
use crate::verdict::Status;

/// The columns that a batch adds.
#[derive(Clone)]
pub(crate) struct AddedColumns {
    pub columns: Vec<Column>,
    /// Their names, none of which the input uses.
    pub names: Vec<String>,
    pub game: Game,
    /// What is added to the number of each move.
    pub number_from: u8,
    split: Option<Split>,
    class_parts: Option<Arc<ClassParts>>,
    seed: u64,
    symmetries: Option<Symmetries>,
}

/// What one added column holds on one row.
pub(crate) enum Value<'a> {
    Null,
    Word(&'static str),
    Number(i8),
    Flag(bool),
    /// The [numbers](Game::move_number) of some moves, from 0.
    Moves(Cells),
    Board(Board),
    /// A board, as its [`Board::signs`].
    Signs(Board),
    /// With [`NO_SCORE`] for a null.
    Scores(&'a [i8]),
}

/// The same for a column that [is of the row](Column::is_of_row).
#[derive(Clone, Copy)]
pub(crate) enum RowValue<'a> {
    Null,
    Number(u64),
    Flag(bool),
    /// Not blank. Its padding is no part of it.
    Name(Field<'a>),
}

impl AddedColumns {
    pub fn new(columns: Vec<Column>, header: &Header, game: Game, options: &WriteOptions) -> AddedColumns {
        let mut taken: Vec<String> = (0..header.len()).map(|column| header.name(column)).collect();
        for column in &columns {
            let mut name = column.to_string();
            while taken.contains(&name) {
                name.insert_str(0, "inarow_");
            }
            taken.push(name);
        }
        let symmetries = columns
            .iter()
            .any(|it| matches!(it, Column::Canonical | Column::Split))
            .then(|| game.symmetries());
        AddedColumns {
            columns,
            names: taken.split_off(header.len()),
            game,
            number_from: options.number_from,
            split: options.split,
            class_parts: options.class_parts.clone(),
            seed: options.seed,
            symmetries,
        }
    }

    #[inline(always)]
    pub fn value<'a>(&self, column: Column, answer: &Answer<'a>) -> Value<'a> {
        let Answer { board, verdict, label, grade, mistake, move_scores } = *answer;
        let board = (verdict.status != Status::Unreadable).then_some(board);
        let moves = |cells: Cells| (!cells.is_empty()).then(|| Value::Moves(self.game.move_numbers(cells)));
        let value = match column {
            Column::Status => Some(Value::Word(verdict.status.into())),
            Column::Reason => verdict.reason.map(|reason| Value::Word(reason.code())),
            Column::ToMove => verdict.to_move.map(|player| Value::Word(player.into())),
            Column::Outcome => verdict.outcome.map(|outcome| Value::Word(outcome.into())),
            Column::Plies => verdict.plies.map(|plies| Value::Number(plies as i8)),
            Column::WinIn => verdict.win_in.map(|moves| Value::Number(moves as i8)),
            Column::BestMoves => moves(verdict.best_moves),
            Column::SafeMoves => moves(verdict.safe_moves),
            Column::Value => verdict.value(&self.game).map(Value::Number),
            Column::Score => board.and_then(|board| verdict.score(&self.game, board)).map(Value::Number),
            Column::MoveScores => {
                move_scores.iter().any(|&score| score != NO_SCORE).then_some(Value::Scores(move_scores))
            }
            Column::Cells => board.map(Value::Signs),
            Column::Split => board.and_then(|board| {
                let symmetries = self.symmetries.as_ref()?;
                let part = match &self.class_parts {
                    Some(parts) => parts[&symmetries.canonical(board)],
                    None => self.split?.part(board, symmetries, self.seed),
                };
                Some(Value::Word(part.into()))
            }),
            Column::Board => board.map(Value::Board),
            Column::Canonical => {
                board.zip(self.symmetries.as_ref()).map(|(board, all)| Value::Board(all.canonical(board)))
            }
            Column::LabelOk => label
                .filter(|&label| label != LabelCheck::Unreadable)
                .map(|label| Value::Flag(label == LabelCheck::Right)),
            Column::Grade => grade.map(|grade| Value::Word(grade.into())),
            Column::Mistake => mistake.map(|mistake| Value::Word(mistake.into())),
            Column::Game
            | Column::Ply
            | Column::Move
            | Column::Agent
            | Column::Opponent
            | Column::FirstBlunder => None,
        };
        value.unwrap_or(Value::Null)
    }

    #[inline(always)]
    pub fn row_value<'a>(
        &self,
        column: Column,
        records: &'a Records,
        facts: &'a Facts,
        row: usize,
    ) -> RowValue<'a> {
        let RowFacts { game, ply, cell, first_blunder, .. } = facts.rows[row];
        let value = match column {
            Column::Game => (game > 0).then_some(RowValue::Number(game)),
            Column::Ply => (ply > 0).then_some(RowValue::Number(ply.into())),
            Column::Move => (cell != RowFacts::NO_CELL).then(|| {
                RowValue::Number(self.game.move_number(cell.into()) as u64 + u64::from(self.number_from))
            }),
            Column::Agent => facts.agent(records, row).filter(|name| !name.is_blank()).map(RowValue::Name),
            Column::Opponent => {
                facts.opponent(records, row).filter(|name| !name.is_blank()).map(RowValue::Name)
            }
            Column::FirstBlunder => first_blunder.map(RowValue::Flag),
            _ => None,
        };
        value.unwrap_or(RowValue::Null)
    }
}
