//! Layouts that list moves.

use std::ops::Range;

use super::{Candidate, Proposer};
use crate::game::Size;
use crate::input::detect::names::in_cell_order;
use crate::input::layout::{Form, Notation};
use crate::input::{Layout, Token};

impl Proposer<'_> {
    /// The ways to read some columns as moves.
    pub fn histories_in(&self, columns: &[usize]) -> Vec<Candidate> {
        let size = self.given.game.size.unwrap_or(Size::CLASSIC);
        let notation = self.notation(columns, size);
        let bases = self.given.read.base.map_or(0..=1, |base| base..=base);
        let forms = bases.map(|base| Form::History { notation, base });
        forms.map(|form| Candidate::new(Layout { columns: columns.to_vec(), form }, size)).collect()
    }

    /// How most fields of the first column write their moves.
    fn notation(&self, columns: &[usize], size: Size) -> Notation {
        let values: Vec<_> = self.sample.column(columns[0]).flatten().map(|field| field.value()).collect();
        let is_common = |test: &dyn Fn(&[u8]) -> bool| {
            values.iter().filter(|value| test(value.trim_ascii())).count() * 4 > values.len()
        };
        let has_pairs = |text: &[u8]| {
            let numbers = text
                .split(|byte| !byte.is_ascii_digit() && *byte != b'.')
                .filter(|number| !number.is_empty())
                .count();
            // A comma within each move, and something else between them.
            let groups = text.split(|byte| b"()[];|".contains(byte)).flat_map(|group| {
                match group.windows(2).any(|pair| pair == b", ") {
                    true => vec![group],
                    false => group.split(|&byte| byte == b' ').collect(),
                }
            });
            let pairs = groups
                .filter(|group| {
                    matches!(group.trim_ascii(), [b'0'..=b'9', b',', .., b'0'..=b'9'])
                        && group.trim_ascii().len() <= 4
                })
                .count();
            numbers == 2 * pairs
                && (pairs > 1 || (pairs == 1 && (columns.len() > 1 || text.starts_with(b"[("))))
        };
        if is_common(&has_pairs) {
            Notation::RowsAndColumns
        } else if columns.len() == 1
            && size.cells() <= 10
            && is_common(&|text| text.len() > 1 && text.iter().all(u8::is_ascii_digit))
        {
            Notation::Digits
        } else {
            Notation::Cells
        }
    }

    /// Every layout that lists moves.
    pub fn histories(&self) -> Vec<Candidate> {
        let is_named = |columns: &Vec<usize>| columns.iter().all(|&column| self.names[column].is_history());
        let singles = (0..self.names.len()).map(|column| vec![column]);
        let named: Vec<_> = self.series().into_values().filter(|columns| columns.len() > 1).collect();
        let named: Vec<_> = named
            .into_iter()
            .chain(singles.clone().filter(|one| !self.names[one[0]].is_serial()))
            .filter(is_named)
            .collect();
        if !named.is_empty() {
            return named
                .iter()
                .flat_map(|columns| self.histories_in(&in_cell_order(columns, &self.names)))
                .collect();
        }
        let are_moves = |tokens: &[Token]| {
            let is_move = |token: &&Token| {
                token.whole_number().map_or(token.as_str().len() <= 1, |number| (-1..=64).contains(&number))
            };
            tokens.iter().filter(is_move).count() * 10 >= tokens.len() * 9
        };
        // An id before the moves or a result after them may look like one more.
        let trimmed = |run: Range<usize>| {
            [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(front, back)| run.start + front..run.end - back)
        };
        let stretches = self
            .runs(are_moves)
            .flat_map(trimmed)
            .filter(|run| (3..=Size::MAX_CELLS).contains(&run.len()))
            .map(Vec::from_iter);
        let unnamed = singles
            .chain(stretches)
            .filter(|columns| !columns.iter().any(|&column| self.names[column].is_remark()));
        let longest = unnamed.clone().map(|columns| columns.len()).max().unwrap_or(0);
        let histories = unnamed.flat_map(|columns| self.histories_in(&columns));
        // Any part of a game is playable, so leaving a column out must be earned.
        let left_out = |history: &Candidate| (longest - history.layout.columns.len()).min(2) as f64;
        histories
            .map(|history| Candidate { cost: 0.1 * left_out(&history), is_doubtful: true, ..history })
            .collect()
    }
}
