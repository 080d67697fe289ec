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
mod error;
mod generate;
mod package;
mod problem;
mod read;
mod strength;

pub(crate) use answer::validate_input;
pub use answer::{FileReport, Judgement, Note, NoteKind, SolveReport, Tolerance, Validation};
pub use answer::{check, solve, validate};
pub use error::{Error, FaultKind, FileFault, Location};
#[cfg(unix)]
pub(crate) use generate::stress::{Failure, FailureKind, ProgramRun, StressTest};
pub use generate::{Extent, Generated, generate};
pub(crate) use package::{Engine, Package, PackageFormat};
pub use problem::{BUILT_INS, Problem, built_in};
pub(crate) use read::case_offsets;
pub use read::{Input, LineEnds, Naming, TestSet};
pub use strength::{Coverage, Fate, Mistake, Strength, Topic, Witness, WrongSolution, strength};
