//! Test files for programming judges: solving, validating, strengthening and generating them.
//!
//! A [`Problem`] is data, read from TOML. Every job here works on any problem.
//!
//! ```
//! use inarow::judge::{self, Input, Problem};
//!
//! let problem = Problem::load("algospot-tictactoe".as_ref())?;
//! let mut answers = Vec::new();
//! judge::solve(&problem, Input::new("sample", &b"1\nxx.\noo.\n...\n"[..]), &mut answers)?;
//! assert_eq!(answers, b"x\n");
//! # Ok::<(), judge::Error>(())
//! ```

mod answer;
mod answer_checker;
mod answer_key;
mod case;
mod check;
mod coverage;
mod description;
mod direction;
mod error;
mod faulty_rules;
mod files;
mod format;
mod game_count;
mod generate;
mod line_ends;
mod mistake;
mod move_list;
mod new_folder;
mod number_pattern;
mod package;
mod pool;
mod problem;
mod question;
mod random_cases;
mod read;
mod reference;
mod size_line;
mod solve;
mod strength;
#[cfg(unix)]
mod stress;
mod tolerance;
mod validate;
mod wrong_solver;

pub use check::{Judgement, check};
pub use coverage::Topic;
pub use description::{BUILT_INS, built_in};
pub use error::{Error, FaultKind, FileFault, Location};
pub use files::{Naming, TestSet};
pub use generate::{Extent, Generated, generate};
pub use line_ends::LineEnds;
pub use mistake::Mistake;
pub(crate) use package::{Engine, Package, PackageFormat};
pub use problem::Problem;
pub use read::Input;
pub(crate) use read::case_offsets;
pub use solve::{SolveReport, solve};
pub use strength::{Coverage, Fate, Strength, Witness, WrongSolution, strength};
#[cfg(unix)]
pub(crate) use stress::{Failure, FailureKind, Program, ProgramRun, StressTest};
pub use tolerance::Tolerance;
pub(crate) use validate::validate_input;
pub use validate::{FileReport, Note, NoteKind, Validation, validate};
