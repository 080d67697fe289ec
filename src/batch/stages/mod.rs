//! The steps that a worker takes a chunk through. `worker` lists them in order.

pub(super) mod auditor;
pub(super) mod board_reader;
pub(super) mod counter;
pub(super) mod evaluator;
pub(super) mod filter;
pub(super) mod grader;
pub(super) mod group_keys;
pub(super) mod move_scores;
pub(super) mod played_moves;
pub(super) mod shown_rows;
pub(super) mod solve_many;
pub(super) mod take_back;
pub(super) mod worker;
