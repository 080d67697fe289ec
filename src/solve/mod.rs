//! Perfect play: a complete table where one fits and pays, and an exact search elsewhere.
//!
//! A [`Solver`] hides which of the two answers. `lazy_table` alone makes that choice.

mod cache;
mod lazy_table;
mod limits;
mod move_values;
mod search;
mod solution;
mod solver;
mod table;
mod verdicts;

pub use cache::SolverCache;
pub use limits::Limits;
pub use move_values::MoveValue;
pub use solution::{Detail, Solution};
pub use solver::Solver;

pub(crate) use lazy_table::Workload;
