//! Long work shows a sign of life on a terminal.

#[path = "../common/terminal.rs"]
mod terminal;

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use inarow::batch::{Monitor, Run};
use inarow::input::Source;
use inarow::output::Unique;
use inarow::{Batch, Column, Error};

use crate::support::{fixture, inarow, inarow_in, on_threads};

fn shown(arguments: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
    command.current_dir(fixture("")).args(arguments.split(' '));
    terminal::shown_by(command)
}

#[test]
fn drawing_a_sample_has_a_bar() {
    let arguments = "enumerate --size 5x5 -k 4 --stones 6 --sample 3000 --columns status -o /dev/null";
    assert!(shown(arguments).contains("Drawing the sample"));
    assert_eq!(shown(&format!("{arguments} -q")), "");
}

#[test]
fn rows_on_the_terminal_scroll_by_above_a_bar() {
    const CLEAR_LINE: &str = "\x1b[2K";
    let shown = shown("analyze positions.csv");
    let rows = inarow("analyze positions.csv", "").stdout;
    assert!(shown.find("/s ").unwrap() < shown.find("id,board,status").unwrap(), "{shown:?}");
    // What stays of a line is what was written after it was last cleared.
    let lines: Vec<_> = shown.lines().filter_map(|line| line.rsplit(CLEAR_LINE).next()).collect();
    assert!(rows.lines().all(|row| lines.contains(&row)), "{shown:?}");
}

/// Notes each report, and cancels the run once so many rows are done.
struct Reports {
    heard: Mutex<Vec<(u64, Option<u64>)>>,
    cancel_at: u64,
    cancel: Arc<AtomicBool>,
}

impl Monitor for Reports {
    fn rows(&self, done: u64, expected: Option<u64>) {
        self.heard.lock().unwrap().push((done, expected));
        self.cancel.fetch_or(done >= self.cancel_at, Relaxed);
    }
}

#[test]
fn a_searched_file_reports_as_it_goes_and_can_be_cancelled() {
    // A third of the rows need no search, and the others come twice.
    let sample = |flags| inarow(&format!("enumerate --gravity --stones 30 --no-columns {flags}"), "").stdout;
    let (open, won) = (sample("--sample 20 --keep in_play"), sample("--sample 20 --keep o_won"));
    let input = [&open[..], &won["board\n".len()..], &open["board\n".len()..]].concat();
    for column in [Column::Score, Column::MoveScores] {
        let mut batch = Batch::default();
        (batch.game.gravity, batch.game.line, batch.write.columns) = (true, Some(4), Some(vec![column]));
        let run_until = |cancel_at| {
            let reports = Reports { heard: Mutex::default(), cancel_at, cancel: Arc::default() };
            let (mut output, mut run) = (Vec::new(), Run::new([Source::reader("boards", input.as_bytes())]));
            run.output = Some(&mut output);
            run.monitor = Some(&reports);
            run.cancel = Arc::clone(&reports.cancel);
            let result = batch.run(run);
            (result, output, reports.heard.into_inner().unwrap())
        };
        let (result, _, heard) = run_until(u64::MAX);
        assert_eq!(result.unwrap().counts.rows, 60);
        assert!(heard.is_sorted() && heard.last() == Some(&(60, Some(60))), "{heard:?}");
        assert!(heard.windows(2).all(|pair| pair[1].0 - pair[0].0 <= 16), "{heard:?}");

        let (result, output, _) = run_until(40);
        assert!(matches!(result, Err(Error::Cancelled)) && output.lines().count() <= 41);
    }
}

/// Flags under which the search of a nearly empty 8x8 board never ends.
const ENDLESS: &str = "analyze --size 8x8 -k 5 --marks x,o,. --budget 1000000000000000 --columns plies";

#[test]
fn the_header_and_the_first_rows_come_while_a_later_one_is_searched() {
    let [easy, hard] = ["xxxx....oooo", "x"].map(|cells| format!("{cells:.<64}"));
    for easy_rows in [0, 3] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
        command.args(ENDLESS.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        write!(child.stdin.take().unwrap(), "board\n{}{hard}\n", format!("{easy}\n").repeat(easy_rows))
            .unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let lines = Vec::from_iter(lines.take(1 + easy_rows).map(Result::unwrap));
        child.kill().and_then(|()| child.wait()).unwrap();
        assert_eq!(lines, [vec!["board,plies".into()], vec![format!("{easy},1"); easy_rows]].concat());
    }
}

#[test]
fn later_files_are_checked_before_any_search() {
    let folder = tempfile::tempdir().unwrap();
    for (name, header) in [("first.csv", "id,board"), ("other.csv", "key,board")] {
        std::fs::write(folder.path().join(name), format!("{header}\n1,{:.<64}\n", "x")).unwrap();
    }
    for later in ["other.csv", "missing.csv"] {
        let ran = inarow_in(folder.path(), &format!("{ENDLESS} first.csv first.csv {later}"), "");
        ran.assert_refused(later);
        assert_eq!(ran.stdout, "");
    }
}

struct Nodes(Mutex<u64>);

impl Monitor for Nodes {
    fn searched(&self, nodes: u64) {
        *self.0.lock().unwrap() = nodes;
    }
}

#[test]
fn moves_are_not_scored_for_rows_that_unique_drops() {
    let nodes = |boards: &[&str], column: Column| {
        let (mut batch, nodes) = (Batch::default(), Nodes(Mutex::new(0)));
        (batch.game.line, batch.read.header) = (Some(4), Some(false));
        (batch.write.columns, batch.write.unique) = (Some(vec![Column::Score, column]), Some(Unique::Class));
        on_threads(1, || {
            let (input, mut output) = (boards.join("\n"), Vec::new());
            let mut run = Run::new([Source::reader("boards", input.as_bytes())]);
            run.output = Some(&mut output);
            run.monitor = Some(&nodes);
            batch.run(run).unwrap();
        });
        nodes.0.into_inner().unwrap()
    };
    let for_moves = |boards| nodes(boards, Column::MoveScores) - nodes(boards, Column::Status);
    let [board, mirrored] = ["xoxo./oxox./...../xo.../ox...", ".oxox/.xoxo/...../...ox/...xo"];
    let (alone, both) = ([board], [board, mirrored]);
    assert!(for_moves(&alone) > 0);
    assert_eq!(for_moves(&both), for_moves(&alone));
}

struct Cheaper(Mutex<Vec<Column>>);

impl Monitor for Cheaper {
    fn cheaper_columns(&self, columns: &[Column]) {
        *self.0.lock().unwrap() = columns.to_vec();
    }
}

#[test]
fn a_search_names_the_columns_that_cost_less() {
    use Column::*;
    let cheaper = |gravity, each_move, columns: &[Column]| {
        let (mut batch, cheaper) = (Batch::default(), Cheaper(Mutex::default()));
        (batch.game.gravity, batch.game.size, batch.game.line) = (gravity, "4x4".parse().ok(), Some(3));
        (batch.read.history, batch.read.base) = (Some("moves".into()), Some(0));
        (batch.audits.each_move, batch.write.columns) = (each_move, Some(columns.to_vec()));
        let (mut output, mut run) = (Vec::new(), Run::new([Source::reader("games", &b"moves\n0 1 2\n"[..])]));
        run.output = Some(&mut output);
        run.monitor = Some(&cheaper);
        batch.run(run).unwrap();
        cheaper.0.into_inner().unwrap()
    };
    assert_eq!(cheaper(true, false, &Column::DEFAULT), [Status, Reason, ToMove, Outcome]);
    assert_eq!(cheaper(true, false, &[MoveScores]), [Outcome]);
    assert_eq!(cheaper(true, true, &[Score, BestMoves]), [Score, Grade]);
    assert_eq!(cheaper(true, false, &[Value]), []);
    // Without gravity this grid has a table, in which all columns cost the same.
    assert_eq!(cheaper(false, false, &Column::DEFAULT), []);
}

#[test]
fn a_short_job_has_no_lines_of_progress() {
    let ran = inarow("analyze positions.csv", "");
    assert!(ran.stderr.starts_with("Reading") && !ran.stderr.contains("Rows:"), "{ran:?}");
}
