//! Perfect play.

mod solution;
mod solver;

pub use solution::{Detail, Solution};
pub use solver::{Limits, Solver, Workload};
