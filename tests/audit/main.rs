//! Audits and reports, as a user meets them.

mod any_mix;
mod cleaning;
mod comparing;
#[path = "../common/ended.rs"]
mod ended;
mod game_reports;
mod groups;
mod labels;
mod memory;
mod merging;
mod moves;
mod play;
mod repeats;
mod reports;
mod searching;
mod sharing_out;

use serde_json::Value;
use tempfile::TempDir;

use crate::ended::Ended;

/// Seeded games with moves and labels; `make_games.py` beside it gives their counts.
const GAMES: &str = include_str!("../../fixtures/audit/games.csv");
const ALL_AUDITS: &str = "--label outcome --grade row,col --group-by player";

/// A scratch folder in which commands run.
struct Desk(TempDir);

impl Desk {
    fn with(files: &[(&str, &str)]) -> Desk {
        let desk = Desk(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| desk.write(name, text));
        desk
    }

    /// With one file, `a.csv`.
    fn of(text: &str) -> Desk {
        Desk::with(&[("a.csv", text)])
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self) -> assert_cmd::Command {
        let mut command = assert_cmd::cargo::cargo_bin_cmd!("inarow");
        command.current_dir(self.0.path()).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    fn run(&self, line: &str) -> Ended {
        Ended::of(self.command().args(line.split_whitespace()))
    }

    fn stats(&self, arguments: &str) -> Value {
        let ended = self.run(&format!("stats --format json {arguments}"));
        serde_json::from_str(&ended.stdout).unwrap_or_else(|_| panic!("{ended:?}"))
    }

    /// The last column that `analyze a.csv` writes, with `-` for a blank.
    fn last_column(&self, flags: &str) -> String {
        let ended = self.run(&format!("analyze a.csv {flags}"));
        assert!(ended.code < 2, "{ended:?}");
        let values = ended.stdout.lines().skip(1).map(|line| line.rsplit(',').next().unwrap());
        values.map(|value| if value.is_empty() { "-" } else { value }).collect::<Vec<_>>().join(" ")
    }

    /// The message of a command that must stop.
    fn refusal(&self, line: &str) -> String {
        let ended = self.run(line);
        assert_eq!(ended.code, 2, "{ended:?}");
        ended.stderr
    }
}

/// A file with the columns `board` and `columns`.
fn file(columns: &str, rows: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> String {
    let rows = rows.into_iter().map(|(board, rest)| format!("{},{}\n", board.as_ref(), rest.as_ref()));
    format!("board,{columns}\n{}", rows.collect::<String>())
}

/// The counts of a JSON object that are not 0, as `name=count` in the order of the names.
fn counts(object: &Value) -> String {
    let counts = object.as_object().unwrap().iter().filter(|(_, count)| **count != 0);
    let mut counts: Vec<_> = counts.map(|(name, count)| format!("{name}={count}")).collect();
    counts.sort();
    counts.join(" ")
}

/// The lines of the examples of a finding.
fn example_lines(summary: &Value, finding: &str) -> Vec<u64> {
    let examples = summary["examples"][finding].as_array().into_iter().flatten();
    examples.map(|example| example["line"].as_u64().unwrap()).collect()
}

/// With each run of white space as one space.
fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
