//! `--group-by`: from a row to the name of its group.

use std::io::Write;

use crate::audit::Facts;
use crate::game::Game;
use crate::input::{Columns, Field, Header, InputError, Records};
use crate::output::{AddedColumns, Answer, Column, RowValue, Value, WriteOptions};
use crate::stats::{GroupTable, join_values};

/// A column whose values part the rows.
#[derive(Clone, Copy)]
enum Key {
    Input(usize),
    Added(Column),
}

/// The columns whose values together name a row's group.
pub struct GroupKeys {
    keys: Vec<Key>,
    added: AddedColumns,
    pub names: Vec<String>,
}

impl GroupKeys {
    /// A name means a column of the input, or else one that can be added.
    pub fn resolve(
        columns: &Columns,
        header: &Header,
        game: Game,
        options: &WriteOptions,
    ) -> Result<GroupKeys, InputError> {
        let inputs = |columns: &Columns| {
            header.resolve(columns).map(|found| found.into_iter().map(Key::Input).collect::<Vec<_>>())
        };
        let item = |name: &str| {
            inputs(&name.into()).or_else(|error| match name.trim().trim_start_matches("inarow_").parse() {
                Ok(column) if matches!(error, InputError::NoColumn { .. }) => Ok(vec![Key::Added(column)]),
                _ => Err(error),
            })
        };
        let keys = inputs(columns).or_else(|_| {
            columns.to_string().split(',').map(item).collect::<Result<Vec<_>, _>>().map(|keys| keys.concat())
        })?;
        let added = keys.iter().filter_map(|&key| if let Key::Added(it) = key { Some(it) } else { None });
        let added = AddedColumns::new(added.collect(), header, game, options);
        let mut added_names = added.names.iter().cloned();
        let names = keys.iter().filter_map(|&key| match key {
            Key::Input(column) => Some(header.name(column)),
            Key::Added(_) => added_names.next(),
        });
        Ok(GroupKeys { names: names.collect(), keys, added })
    }

    /// All of the names in one.
    pub fn description(&self) -> String {
        let mut all = Vec::new();
        join_values(&mut all, self.names.len(), |index, out| out.extend(self.names[index].bytes()));
        String::from_utf8_lossy(&all).into()
    }

    pub fn input_columns(&self) -> impl Iterator<Item = usize> + '_ {
        self.keys.iter().filter_map(|&key| if let Key::Input(column) = key { Some(column) } else { None })
    }

    pub fn added_columns(&self) -> &[Column] {
        &self.added.columns
    }

    /// Fills in the index in `table` of each row's group. It leaves any value for a line that is no row.
    #[inline]
    pub fn find_groups<'a>(
        &self,
        (records, facts): (&Records, &Facts),
        is_row: impl Fn(usize) -> bool,
        answer: impl Fn(usize) -> Answer<'a>,
        table: &mut GroupTable,
        groups: &mut [usize],
    ) {
        let (field, rows) = (records.field_finder(), &facts.rows[..]);
        let others = match (&self.keys[..], facts.agents) {
            (&[Key::Input(column)], _) => table.recall(records.packed(column), groups),
            ([Key::Added(Column::Agent)], Some(columns)) => {
                let agents = rows.iter().enumerate();
                let packed = agents.map(move |(row, it)| field(row, columns[it.mover? as usize])?.packed());
                table.recall(packed, groups)
            }
            _ => Vec::from_iter(0..groups.len()),
        };
        let mut name = Vec::new();
        for row in others.into_iter().filter(|&row| is_row(row)) {
            groups[row] = match self.keys[..] {
                [Key::Input(column)] => table.index_of_field(records.field(row, column)),
                [Key::Added(Column::Agent)] => table.index_of_field(facts.agent(records, row)),
                _ => {
                    self.name((records, facts), row, || answer(row), &mut name);
                    table.index_of(&name)
                }
            };
        }
    }

    /// Writes the name of a row's group.
    #[inline]
    fn name<'a>(
        &self,
        (records, facts): (&Records, &Facts),
        row: usize,
        answer: impl Fn() -> Answer<'a>,
        name: &mut Vec<u8>,
    ) {
        name.clear();
        join_values(name, self.keys.len(), |index, out| match self.keys[index] {
            Key::Input(column) => {
                let value = records.field(row, column).map(Field::value).unwrap_or_default();
                out.extend_from_slice(value.trim_ascii());
            }
            Key::Added(column) if column.is_of_row() => {
                match self.added.row_value(column, records, facts, row) {
                    RowValue::Null => {}
                    RowValue::Number(number) => _ = write!(out, "{number}"),
                    RowValue::Flag(flag) => _ = write!(out, "{flag}"),
                    RowValue::Name(name) => out.extend_from_slice(name.value().trim_ascii()),
                }
            }
            Key::Added(column) => self.spell(self.added.value(column, &answer()), out),
        });
    }

    fn spell(&self, value: Value, out: &mut Vec<u8>) {
        match value {
            Value::Null => {}
            Value::Word(word) => out.extend_from_slice(word.as_bytes()),
            Value::Number(number) => _ = write!(out, "{number}"),
            Value::Flag(flag) => _ = write!(out, "{flag}"),
            Value::Moves(moves) => {
                spell_list(moves.iter().map(|number| (number as u8 + self.added.number_from) as i8), out)
            }
            Value::Signs(board) => spell_list(board.signs(self.added.game.size()), out),
            Value::Scores(_) => unreachable!("they make no groups"),
            Value::Board(board) => out.extend(board.symbols(self.added.game.size())),
        }
    }
}

fn spell_list(numbers: impl Iterator<Item = i8>, out: &mut Vec<u8>) {
    out.extend(Vec::from_iter(numbers.map(|number| number.to_string())).join(" ").bytes());
}
