//! Parquet through the command. Typed files from other writers are tested in `tests/python`.

#[cfg(feature = "parquet")]
mod round_trips;
#[cfg(feature = "parquet")]
mod stored_rules;
#[cfg(not(feature = "parquet"))]
mod without;

use std::path::Path;

use assert_cmd::Command;

/// The command, quiet and in `folder`.
fn inarow(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
    command.current_dir(folder).arg("--quiet").args(arguments.split(' '));
    command
}

#[cfg(feature = "parquet")]
fn output(folder: &Path, arguments: &str) -> Vec<u8> {
    inarow(folder, arguments).assert().success().get_output().stdout.clone()
}

/// The message of a command that fails, and leaves no new file.
fn refusal(folder: &Path, arguments: &str) -> String {
    let files = || folder.read_dir().unwrap().count();
    let before = files();
    let output = inarow(folder, arguments).assert().code(2).get_output().clone();
    assert_eq!(files(), before, "{arguments}");
    String::from_utf8(output.stderr).unwrap()
}
