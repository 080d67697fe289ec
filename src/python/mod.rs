//! `inarow._engine`, the compiled half of the Python package. The other half, in `inarow/`, knows
//! the kinds of frame.

mod arrays;
mod batch;
#[cfg(unix)]
mod ctrl_c;
mod error;
mod keywords;
mod oracle;
mod position;
mod stream;
mod typed_board;
mod work;

use std::ffi::OsString;
use std::sync::LazyLock;

use pyo3::prelude::*;

use crate::solve::SolverCache;

/// The solvers of this process.
static SOLVERS: LazyLock<SolverCache> = LazyLock::new(SolverCache::default);

/// Frees the tables of the games solved so far. They are built again when next needed.
#[pyfunction]
fn clear_tables() {
    SOLVERS.clear();
}

/// Runs the command and returns its exit code.
#[pyfunction(pass_module)]
fn command(module: &Bound<PyModule>, arguments: Vec<OsString>) -> PyResult<u8> {
    _ = crate::cli::PYTHON_MODULE.set(module.filename()?.extract()?);
    Ok(module.py().detach(|| crate::cli::run(arguments)))
}

/// The rows on which the layout of a frame of so many is found.
#[pyfunction]
fn sample_rows(rows: usize) -> Vec<usize> {
    crate::detect::sample_rows(rows).collect()
}

#[pymodule]
mod _engine {
    #[pymodule_export]
    use super::batch::{analyze, count, enumerate, join, prepare, render, stats, summarize};
    #[pymodule_export]
    use super::error::Error;
    #[pymodule_export]
    use super::keywords::keywords_of;
    #[pymodule_export]
    use super::oracle::Oracle;
    #[pymodule_export]
    use super::position::{Verdict, solve};
    #[pymodule_export]
    use super::stream::{take, updated_value};
    #[pymodule_export]
    use super::{clear_tables, command, sample_rows};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
