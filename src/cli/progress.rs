//! Shows how a batch goes.

use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::Duration;

use super::Console;
use super::console::warn;
use super::stage::{ROWS, Stage};
use crate::batch::Monitor;
use crate::input::Flags;
use crate::output::Column;
use crate::sync::lock;
use crate::text::{counted, printable};

pub struct Progress {
    console: Console,
    pub tells_reading: bool,
    pub has_report: bool,
    shown: Arc<Mutex<OnScreen>>,
}

#[derive(Default)]
struct OnScreen {
    stage: Option<Stage>,
    /// What to say, once, if the rows take long.
    advice: Option<String>,
}

impl Progress {
    pub fn new(console: Console) -> Progress {
        let shown = Arc::default();
        if !console.is_quiet() {
            let shown = Arc::downgrade(&shown);
            // If the system has no thread to spare, the job can do without this one.
            _ = thread::Builder::new().spawn(move || tick_each_second(console, &shown));
        }
        Progress { console, tells_reading: false, has_report: false, shown }
    }

    /// Takes the bar off the screen while `print` runs.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match &lock(&self.shown).stage {
            Some(stage) => stage.bar.suspend(print),
            None => print(),
        }
    }

    fn show(&self, name: &'static str, done: u64, total: Option<u64>) {
        if self.console.is_quiet() {
            return;
        }
        let stage = &mut lock(&self.shown).stage;
        stage.take_if(|stage| stage.name != name || stage.bar.length().is_some() != total.is_some());
        let Stage { bar, .. } = stage.get_or_insert_with(|| Stage::start(self.console, name, total));
        if let Some(total) = total {
            bar.set_length(total.max(done));
        }
        bar.set_position(done);
    }
}

/// Prints the lines that are due. It has a thread of its own, since a long search makes no calls. Ends with the [`Progress`].
fn tick_each_second(console: Console, shown: &Weak<Mutex<OnScreen>>) {
    loop {
        thread::sleep(Duration::from_secs(1));
        let Some(shown) = shown.upgrade() else { return };
        let OnScreen { stage: Some(stage), advice } = &mut *lock(&shown) else { continue };
        let elapsed = stage.bar.elapsed();
        let lines = [advice.take_if(|_| stage.is_long(elapsed)), stage.tick(elapsed)];
        lines.into_iter().flatten().for_each(|line| stage.bar.suspend(|| console.note(line)));
    }
}

impl Monitor for Progress {
    fn reading(&self, source: &str, flags: &Flags) {
        if self.tells_reading {
            self.suspend(|| self.console.note(format_args!("Reading {} as {flags}", printable(source))));
        }
    }

    fn sample(&self, done: u64, total: u64) {
        self.show("Drawing the sample", done, Some(total));
    }

    fn games(&self, done: u64, total: u64) {
        self.show("Playing the games", done, Some(total));
    }

    fn balance(&self, done: u64, total: u64) {
        self.show("Choosing the boards", done, Some(total));
    }

    fn warning(&self, message: &str) {
        self.suspend(|| warn(message));
    }

    fn serial(&self, time: Duration) {
        self.suspend(|| self.console.timings(time));
    }

    fn searched(&self, nodes: u64) {
        lock(&self.shown).stage.take();
        if nodes > 0 {
            self.console.note(format_args!("Searched {}", counted(nodes, "node")));
        }
    }

    fn table(&self, done: u64, total: u64) {
        self.show("Solving the game", done, Some(total));
    }

    fn cheaper_columns(&self, columns: &[Column]) {
        let columns = Vec::from_iter(columns.iter().map(Column::to_string)).join(",");
        let instead = if self.has_report { "analyze with no report, and " } else { "" };
        let advice = format!("This may take long. For less search, try {instead}--columns {columns}");
        lock(&self.shown).advice = Some(advice);
    }

    fn rows(&self, done: u64, expected: Option<u64>) {
        self.show(ROWS, done, expected);
    }
}
