//! How much text a task takes while rows are searched, so that they appear soon after they are solved.

use crate::solve::Solver;

/// About a second of search. Much smaller tasks would leave threads idle, and search repeated positions again.
const NODES_PER_THREAD: u64 = 8_000_000;

pub struct TaskSize<'a> {
    solver: &'a Solver,
    /// The solver's nodes when the last task began.
    nodes: u64,
    bytes: usize,
    row_bytes: usize,
    most_bytes: usize,
}

impl<'a> TaskSize<'a> {
    pub fn new(solver: &'a Solver, row_bytes: usize, most_bytes: usize) -> TaskSize<'a> {
        TaskSize { solver, nodes: solver.nodes(), bytes: 0, row_bytes: row_bytes.max(1), most_bytes }
    }

    /// The bytes of the next task: a row at first, and then up to twice the last, by how much search that took.
    pub fn next(&mut self) -> usize {
        let before = std::mem::replace(&mut self.nodes, self.solver.nodes());
        let wanted = NODES_PER_THREAD * rayon::current_num_threads() as u64;
        let growth = (wanted as f64 / (self.nodes - before) as f64).min(2.0);
        self.bytes = ((self.bytes as f64 * growth) as usize).max(self.row_bytes).min(self.most_bytes);
        self.bytes
    }
}
