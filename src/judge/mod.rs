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

mod bent;
mod case;
mod check;
mod compare;
mod coverage;
mod description;
mod error;
mod files;
mod format;
mod games;
mod generate;
mod imitation;
mod mistake;
mod oracle;
mod pool;
mod problem;
mod question;
mod read;
mod sheet;
mod solve;
mod strength;
mod trial;
mod validate;

pub use case::Case;
pub use check::{Verdict, check};
pub use coverage::Topic;
pub use description::{BUILT_INS, built_in};
pub use error::{Error, Fault, FaultKind, Place};
pub use files::{Naming, TestFile, TestSet};
pub use generate::{Extent, Generated, generate};
pub use mistake::Mistake;
pub use problem::Problem;
pub use read::Input;
pub use solve::{Solved, solve};
pub use strength::{Coverage, Fate, Strength, Witness, WrongSolution, strength};
pub use trial::{Failure, Program, Run, Symptom, Trial};
pub use validate::{FileReport, Note, NoteKind, Validation, validate};
