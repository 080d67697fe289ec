use std::fmt::Display;
use std::io::Write;
use std::time::{Duration, Instant};

use clap::builder::styling::AnsiColor;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Everything that goes to stderr while a command runs.
#[derive(Clone, Copy, Default)]
pub struct Console {
    quiet: bool,
    /// When the command began, if it is to tell its timings.
    started: Option<Instant>,
}

impl Console {
    pub fn new(quiet: bool, timings: bool) -> Console {
        Console { quiet, started: timings.then(Instant::now) }
    }

    pub fn is_quiet(self) -> bool {
        self.quiet
    }

    pub fn timings(self, serial: Duration) {
        if let Some(started) = self.started {
            let [all, serial] = [started.elapsed(), serial].map(|time| time.as_secs_f64() * 1e3);
            say(format!(
                "Took {all:.2} ms. For {serial:.2} ms, a step on the rows was open to only one thread\n"
            ));
        }
    }

    /// Says something that `--quiet` hides.
    pub fn note(self, message: impl Display) {
        if !self.quiet {
            say(format!("{message}\n"));
        }
    }

    /// A bar that shows on a terminal only, and goes away when dropped. `template` is indicatif's.
    pub fn bar(self, length: Option<u64>, template: &str) -> ProgressBar {
        let target = if self.quiet { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::with_draw_target(length, target).with_style(style.progress_chars("━╸ "));
        if !bar.is_hidden() {
            // One step, such as a search, may take minutes.
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        bar
    }
}

/// Says something that explains a wrong-looking result or an exit code, even under `--quiet`.
pub fn warn(message: impl Display) {
    let yellow = AnsiColor::Yellow.on_default().bold();
    say(format!("{yellow}warning:{yellow:#} {message}\n"));
}

/// One write a message. A closed stderr is no reason to stop a job.
fn say(message: String) {
    _ = anstream::stderr().write_all(message.as_bytes());
}
