use std::path::{Path, PathBuf};

use inarow::output::Format;
use inarow::{Batch, Column, Error, Summary};
use serde_json::Value;

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
}

/// What a run of the command left.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Runs the command in `folder`. The arguments are parted by spaces.
pub fn inarow_in(folder: &Path, arguments: &str, stdin: impl Into<Vec<u8>>) -> Ran {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_inarow"));
    let output = command.current_dir(folder).args(arguments.split(' ')).write_stdin(stdin).output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ran { code: output.status.code().unwrap(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

pub fn inarow(arguments: &str, stdin: impl Into<Vec<u8>>) -> Ran {
    inarow_in(&fixture(""), arguments, stdin)
}

impl Ran {
    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert!(
            self.code == 2 && self.stderr.contains(cause),
            "expected a refusal with {cause:?}, got {self:#?}"
        );
    }

    /// The output, if the exit code is `code`.
    #[track_caller]
    pub fn output(&self, code: i32) -> &str {
        assert_eq!(self.code, code, "{self:#?}");
        &self.stdout
    }
}

/// The board that is read from each row, or "" for an unreadable one.
pub fn boards_read(batch: &Batch, input: &[u8]) -> Result<(Vec<String>, Summary), Error> {
    let mut batch = batch.clone();
    (batch.write.columns, batch.write.format) = (Some(vec![Column::Board]), Some(Format::Tsv));
    let mut output = Vec::new();
    let summary = batch.analyze(input, &mut output)?;
    let mut reader = csv::ReaderBuilder::new().delimiter(b'\t').flexible(true).from_reader(&output[..]);
    let column = reader.byte_headers().unwrap().len() - 1;
    let boards =
        reader.byte_records().map(|record| String::from_utf8(record.unwrap()[column].into()).unwrap());
    Ok((boards.collect(), summary))
}

/// Checks the boards that the command reads with `flags`, and that the flags which it prints read the same.
#[track_caller]
pub fn assert_boards(flags: &str, input: impl AsRef<[u8]>, expected: &[&str]) -> Ran {
    let run = |flags: &str| {
        let ran =
            inarow(format!("analyze --format jsonl --columns board {flags}").trim_end(), input.as_ref());
        assert!(ran.code < 2, "{ran:#?}");
        let last_value =
            |line: &str| line.rsplit(':').next().unwrap().replace("null", "").replace(['"', '}'], "");
        assert_eq!(Vec::from_iter(ran.stdout.lines().map(last_value)), expected, "{ran:#?}");
        ran
    };
    let ran = run(flags);
    run(&ran.stderr.lines().next().unwrap().split_once(" as ").unwrap().1.replace('\'', ""));
    ran
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

pub fn table(header: &str, rows: impl IntoIterator<Item = String>) -> String {
    rows.into_iter().fold(format!("{header}\n"), |text, row| text + &row + "\n")
}

pub fn stats(flags: &str, input: &str) -> Ran {
    inarow(format!("stats --format json {flags}").trim(), input)
}

/// The counts at some keys of the summary, such as `status/x_won`.
#[track_caller]
pub fn counts<const N: usize>(flags: &str, input: &str, keys: [&str; N]) -> [u64; N] {
    let ran = stats(flags, input);
    let summary: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:#?}"));
    keys.map(|key| summary.pointer(&format!("/{key}")).and_then(Value::as_u64).unwrap())
}

/// Checks that `input` is a question, that every offer runs, and that `answer` is one of them. Gives the flags with it.
#[track_caller]
pub fn asked(flags: &str, input: &str, answer: &str) -> String {
    let ran = stats(flags, input);
    let offers =
        ran.stderr.lines().filter_map(|line| Some(line.strip_prefix("  ")?.split_once("  # ")?.0.trim()));
    let offers = Vec::from_iter(offers);
    assert!(ran.code == 2 && offers.contains(&answer), "{ran:#?}");
    for offer in offers {
        assert!(stats(format!("{flags} {offer}").trim(), input).code < 2, "{offer} of {ran:#?}");
    }
    format!("{flags} {answer}").trim().into()
}
