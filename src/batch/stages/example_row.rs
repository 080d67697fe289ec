//! A row that shows a finding, as an example for the report.

use crate::batch::plan::Plan;
use crate::input::Records;
use crate::stats::Example;
use crate::text::excerpt;
use crate::verdict::BoardVerdict;

#[derive(Clone, Copy)]
pub struct ExampleRow<'a> {
    pub plan: &'a Plan,
    pub records: &'a Records,
    /// The number of its source.
    pub input: usize,
    pub row: usize,
}

impl ExampleRow<'_> {
    /// An example that shows the board of `entry`, and what some columns of the row hold.
    #[cold]
    pub fn example(self, entry: &BoardVerdict, columns: &[usize]) -> Example {
        let ExampleRow { plan, records, input, row } = self;
        let values: Vec<_> = columns
            .iter()
            .filter_map(|&column| records.field(row, column))
            .map(|field| field.value())
            .collect();
        let column = match *columns {
            [] => None,
            [column] => Some(plan.header.name(column)),
            _ => Some(plan.header.describe(columns).to_string()),
        };
        Example {
            column: column.map(|name| excerpt(name.as_bytes())),
            value: (!values.is_empty()).then(|| excerpt(&values.join(&b","[..]))),
            ..plan.scope.example(entry.board, entry.verdict, records.place(input, row))
        }
    }
}
