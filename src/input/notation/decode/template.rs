//! The quick ways to read boards. Each is learned from one row that was read the plain way. Only
//! punctuation may stand between that row's cells, so any row that differs from it only in its
//! symbols would be read alike. All other rows are left to the plain way.

use std::ops::Range;

use super::fixed_width::FixedWidthTemplate;
use super::variable_width::VariableWidthTemplate;
use crate::game::{Board, Size};
use crate::input::{Form, Layout, Records};

pub struct RowTemplate {
    columns: Range<usize>,
    kind: Kind,
}

enum Kind {
    FixedWidth(Box<FixedWidthTemplate>),
    VariableWidth(VariableWidthTemplate),
}

impl RowTemplate {
    pub fn learn(
        layout: &Layout,
        size: Size,
        records: &Records,
        row: usize,
        board: Board,
    ) -> Option<RowTemplate> {
        let columns = layout.columns[0]..layout.columns[0] + layout.columns.len();
        let is_coded = matches!(layout.form, Form::Text(spelling, _) if spelling.is_coded());
        if is_coded || !layout.columns.iter().copied().eq(columns.clone()) {
            return None;
        }
        let text = records.span(row, columns.clone())?.raw();
        let are_single_bytes = columns
            .clone()
            .all(|column| records.field(row, column).is_some_and(|field| field.value().len() == 1));
        let fixed = FixedWidthTemplate::learn(layout, size, text, are_single_bytes, board)
            .map(|fixed| Kind::FixedWidth(Box::new(fixed)));
        let kind = fixed.or_else(|| {
            VariableWidthTemplate::learn(layout.marks()?, size, text, board).map(Kind::VariableWidth)
        })?;
        Some(RowTemplate { columns, kind })
    }

    /// Fills in the board of each row that fits, and lists the other rows.
    pub fn read(&self, records: &Records, boards: &mut [Board], unmatched: &mut Vec<usize>) {
        let (text, spans) = (records.chunk.text.padded(), records.spans(self.columns.clone()));
        match &self.kind {
            Kind::FixedWidth(fixed) => fixed.read(text, spans, boards, unmatched),
            Kind::VariableWidth(variable) => variable.read(text, spans, boards, unmatched),
        }
    }
}
