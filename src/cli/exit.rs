use std::io::{self, Write};

use clap::builder::styling::AnsiColor;

use crate::stats::Summary;
use crate::verdict::Status;

/// The code that the process ends with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit(pub u8);

impl Exit {
    pub const DONE: Exit = Exit(0);
    /// The job is done, but it met unreadable rows or failed a check.
    pub const FINDINGS: Exit = Exit(1);
    /// The job could not be done.
    pub const FAILED: Exit = Exit(2);

    pub fn for_summary(summary: &Summary, strict: bool) -> Exit {
        let has_unreadable = summary.counts.status[Status::Unreadable] + summary.unreadable_against > 0;
        if has_unreadable || (strict && summary.fails_strict()) { Exit::FINDINGS } else { Exit::DONE }
    }

    /// Reports a command's error, unless it is only that a reader such as `head` has closed the pipe.
    pub fn of(result: anyhow::Result<Exit>) -> Exit {
        result.unwrap_or_else(|error| {
            let mut io_errors = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
            if io_errors.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
                return Exit::DONE;
            }
            let red = AnsiColor::Red.on_default().bold();
            _ = writeln!(anstream::stderr(), "{red}error:{red:#} {error:#}");
            Exit::FAILED
        })
    }
}

/// For output whose loss must not change the exit code, when a reader such as `head` stops early.
pub fn ignore_closed_pipe(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}
