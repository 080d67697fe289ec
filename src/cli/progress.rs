//! Shows how a batch goes.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressState};

use super::Console;
use crate::batch::Monitor;
use crate::input::Flags;
use crate::sync::lock;
use crate::text::{counted, grouped, printable};

const SAMPLE: &str = "{spinner} Drawing the sample {wide_bar:.cyan/dim} {percent:>3}%  {elapsed}";
const GAMES: &str = "{spinner} Playing the games {wide_bar:.cyan/dim} {percent:>3}%  {elapsed}";
const BALANCE: &str = "{spinner} Balancing the values {wide_bar:.cyan/dim} {percent:>3}%  {eta} left";
const TABLE: &str = "Solving the game {wide_bar:.cyan/dim} {percent:>3}%  {eta} left";
const ROWS: &str = "{spinner} {wide_bar:.cyan/dim} {human_pos} rows  {rate}/s  {eta} left";
const ROWS_OF_UNKNOWN: &str = "{spinner} {human_pos} rows  {rate}/s  {elapsed}";

pub struct Progress {
    console: Console,
    tells_reading: bool,
    has_bars: bool,
    /// The bar on show, and its template.
    bar: Mutex<Option<(&'static str, ProgressBar)>>,
}

impl Progress {
    pub fn new(console: Console, tells_reading: bool) -> Progress {
        Progress { console, tells_reading, has_bars: io::stderr().is_terminal(), bar: Mutex::default() }
    }

    /// For rows that go to the bar's own terminal: they scroll by above it.
    pub fn above<W: Write>(&self, rows: W) -> AboveBar<'_, W> {
        AboveBar { progress: self, rows }
    }

    /// Takes the bar off the screen while `print` runs.
    fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match &*lock(&self.bar) {
            Some((_, bar)) => bar.suspend(print),
            None => print(),
        }
    }

    fn show(&self, template: &'static str, done: u64, total: Option<u64>) {
        if !self.has_bars {
            return;
        }
        let mut shown = lock(&self.bar);
        shown.take_if(|(other, _)| *other != template);
        let (_, bar) = shown.get_or_insert_with(|| {
            let bar = self.console.bar(total, template);
            let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| match state.per_sec() {
                rate @ ..10.0 => _ = write!(out, "{rate:.1}"),
                rate => _ = out.write_str(&grouped(rate as u64)),
            };
            bar.set_style(bar.style().with_key("rate", rate));
            // A search may take long over one row.
            bar.enable_steady_tick(Duration::from_millis(100));
            (template, bar)
        });
        if let Some(total) = total {
            bar.set_length(total.max(done));
        }
        bar.set_position(done);
    }
}

impl Monitor for Progress {
    fn reading(&self, source: &str, flags: &Flags) {
        if self.tells_reading {
            self.suspend(|| self.console.note(format_args!("Reading {} as {flags}", printable(source))));
        }
    }

    fn sample(&self, done: u64, total: u64) {
        self.show(SAMPLE, done, Some(total));
    }

    fn games(&self, done: u64, total: u64) {
        self.show(GAMES, done, Some(total));
    }

    fn balance(&self, done: u64, total: u64) {
        self.show(BALANCE, done, Some(total));
    }

    fn serial(&self, time: Duration) {
        self.suspend(|| self.console.timings(time));
    }

    fn searched(&self, nodes: u64) {
        lock(&self.bar).take();
        if nodes > 0 {
            self.console.note(format_args!("Searched {}", counted(nodes, "node")));
        }
    }

    fn table(&self, done: u64, total: u64) {
        self.show(TABLE, done, Some(total));
    }

    fn rows(&self, done: u64, expected: Option<u64>) {
        self.show(if expected.is_some() { ROWS } else { ROWS_OF_UNKNOWN }, done, expected);
    }
}

pub struct AboveBar<'a, W> {
    progress: &'a Progress,
    rows: W,
}

impl<W: Write> Write for AboveBar<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.progress.suspend(|| self.rows.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.progress.suspend(|| self.rows.flush())
    }
}
