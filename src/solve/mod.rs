//! Perfect play: a complete table where one fits and pays, and an exact search elsewhere.

mod pages;
mod reserve;
mod review;
mod search;
mod shelf;
mod solution;
mod solver;
mod table;

pub use review::MoveValue;
pub use shelf::Shelf;
pub use solution::{Detail, Solution};
pub use solver::{Limits, Solver, Workload};
