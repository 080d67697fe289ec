//! The right answers to an input, and the jobs that use them: solving, checking and validating.

mod check;
mod checker;
mod game_count;
mod key;
mod reference;
mod solve;
mod tolerance;
mod validate;

pub(crate) use check::check_with;
pub use check::{Judgement, check};
pub(crate) use game_count::GameCounter;
pub(crate) use reference::ReferenceSolver;
pub(crate) use solve::solve_with;
pub use solve::{SolveReport, solve};
pub use tolerance::Tolerance;
pub(crate) use validate::validate_input;
pub use validate::{FileReport, Note, NoteKind, Validation, validate};
