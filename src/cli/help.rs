//! Help for newcomers: a short `-h`, and hints after first mistakes.

use std::ffi::OsString;

use anyhow::ensure;
use clap::{Arg, Command};

/// What `-h` shows of a command that has many flags. `--help` has them all.
struct ShortHelp {
    command: &'static str,
    flags: &'static str,
    examples: &'static [&'static str],
}

const SHORT_HELP: &[ShortHelp] = &[
    ShortHelp {
        command: "analyze",
        flags: "output columns keep unique stats strict size line gravity board history label grade each-move",
        examples: &[
            "positions.csv -o answers.csv",
            "dataset.csv --label outcome --keep findings",
            "games.csv --gravity --each-move -o moves.csv",
        ],
    },
    ShortHelp {
        command: "stats",
        flags: "output strict size line gravity board history label grade each-move game agents group-by against",
        examples: &[
            "dataset.csv --label outcome -o report.html",
            "games.csv --gravity --each-move --agents red,yellow -o report.html",
        ],
    },
    ShortHelp {
        command: "enumerate",
        flags: "stones sample per-ply games balance output columns keep split seed size line gravity",
        examples: &["-o all.csv", "--gravity --stones 8-30 --sample 1000 --split 80,10,10 -o set.csv"],
    },
];

/// Words that people try first, and what to use instead.
const FIRST_MISTAKES: &[(&[&str], &str)] = &[
    (
        &["solve", "eval", "evaluate", "play"],
        "'inarow show BOARD' solves one position, and 'inarow analyze FILE' every row of a file",
    ),
    (&["check", "validate", "audit", "report"], "'inarow stats FILE' checks a file and reports on it"),
    (&["--connect4", "--connect-4", "--connect-four", "--c4"], "Connect Four is '--gravity'"),
];

/// `program` with the help that `-h` shows.
pub fn shortened(program: Command) -> Command {
    SHORT_HELP.iter().fold(program, |program, help| {
        let examples = help.examples.iter().map(|example| format!("  inarow {} {example}\n", help.command));
        let ending = format!("Examples:\n{}\nFor all flags, use --help.", String::from_iter(examples));
        program.mut_subcommand(help.command, |command| {
            command.mut_args(|flag| shortened_flag(flag, help.flags)).after_help(ending)
        })
    })
}

fn shortened_flag(flag: Arg, common: &str) -> Arg {
    let is_rare = flag.get_long().is_some_and(|name| !common.split(' ').any(|common| common == name));
    let help = flag.get_help().map(ToString::to_string).unwrap_or_default();
    let first_sentence = help.split(". ").next().unwrap_or_default().to_owned();
    let has_long_list = flag.get_id() == "columns";
    flag.hide(is_rare).help(first_sentence).hide_possible_values(has_long_list)
}

/// Refuses a usual first mistake with its hint. It comes before parsing, where `show` would take an unknown flag for
/// a board that starts with empty cells.
pub fn refuse_first_mistakes(arguments: &[OsString]) -> anyhow::Result<()> {
    for (place, word) in arguments.iter().enumerate() {
        let word = word.to_string_lossy();
        if let Some((_, hint)) = FIRST_MISTAKES.iter().find(|(words, _)| words.contains(&&*word)) {
            ensure!(place != 1 && !word.starts_with("--"), "there is no '{word}'; {hint}");
        }
    }
    Ok(())
}
