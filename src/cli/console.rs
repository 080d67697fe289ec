use std::fmt::Display;
use std::io::Write;

use clap::builder::styling::AnsiColor;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Everything that goes to stderr while a command runs.
#[derive(Clone, Copy)]
pub struct Console {
    quiet: bool,
}

impl Console {
    pub fn new(quiet: bool) -> Console {
        Console { quiet }
    }

    /// Says something that `--quiet` hides.
    pub fn note(self, message: impl Display) {
        if !self.quiet {
            say(format!("{message}\n"));
        }
    }

    /// Says something that explains a wrong-looking result or an exit code, even under `--quiet`.
    pub fn warn(self, message: impl Display) {
        let yellow = AnsiColor::Yellow.on_default().bold();
        say(format!("{yellow}warning:{yellow:#} {message}\n"));
    }

    /// A bar that shows on a terminal only, and goes away when dropped. `template` is indicatif's.
    pub fn bar(self, length: Option<u64>, template: &str) -> ProgressBar {
        let target = if self.quiet { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        ProgressBar::with_draw_target(length, target).with_style(style.progress_chars("━╸ "))
    }
}

/// One write a message. A closed stderr is no reason to stop a job.
fn say(message: String) {
    _ = anstream::stderr().write_all(message.as_bytes());
}
