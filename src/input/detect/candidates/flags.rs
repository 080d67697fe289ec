//! One-hot layouts.

use std::collections::BTreeMap;

use super::{Candidate, NAMED, Proposer};
use crate::game::Size;
use crate::input::Layout;
use crate::input::detect::names::in_cell_order;
use crate::input::layout::Form;

impl Proposer<'_> {
    /// One-hot columns whose names tell the side, such as `c0_x`.
    pub(super) fn named_flags(&self) -> Vec<Candidate> {
        let mut series: BTreeMap<Vec<String>, [Vec<usize>; 3]> = BTreeMap::new();
        for (column, name) in self.names.iter().enumerate() {
            if let Some((side, stem)) = name.flag() {
                series.entry(stem).or_default()[side].push(column);
            }
        }
        let candidate = |planes: &[Vec<usize>; 3]| {
            let size = self.size(planes[0].len()).filter(|size| planes[1].len() == size.cells())?;
            let planes: Vec<_> = planes
                .iter()
                .filter(|plane| plane.len() == size.cells())
                .map(|plane| in_cell_order(plane, &self.names))
                .collect();
            let columns =
                (0..size.cells()).flat_map(|cell| planes.iter().map(move |plane| plane[cell])).collect();
            Some(Candidate::new(Layout { columns, form: Form::OneHot }, size).costing(-2.0 * NAMED))
        };
        series.values().filter_map(candidate).collect()
    }
}

/// One-hot columns may go cell by cell or side by side, with the sides in any order.
pub(super) fn flag_orders(columns: &[usize], size: Size) -> Vec<Candidate> {
    let (cells, per_cell) = (size.cells(), columns.len() / size.cells());
    let orders: &[&[usize]] = match per_cell {
        2 => &[&[0, 1], &[1, 0]],
        _ => &[&[0, 1, 2], &[1, 2, 0], &[0, 2, 1], &[1, 0, 2], &[2, 1, 0], &[2, 0, 1]],
    };
    let mut candidates = Vec::new();
    for (cell_step, side_step) in [(per_cell, 1), (1, cells)] {
        for (rank, order) in orders.iter().enumerate() {
            let columns = (0..cells)
                .flat_map(|cell| order.iter().map(move |side| columns[cell * cell_step + side * side_step]))
                .collect();
            let candidate = Candidate::new(Layout { columns, form: Form::OneHot }, size);
            // As with numbers: x comes first unless the data clearly shows otherwise.
            candidates.push(if rank == 0 { candidate } else { candidate.costing(0.25).doubted_if(true) });
        }
    }
    candidates
}
