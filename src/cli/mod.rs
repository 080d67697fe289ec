//! The command line: arguments, progress and exit codes.

mod batch_args;
mod console;
mod enumerate;
mod exit;
mod flags;
mod gzip;
mod help;
mod job;
mod judge;
mod output;
mod output_name;
mod pace;
mod paths;
mod progress;
mod show;
mod signals;
mod stage;
mod stats;

use std::ffi::OsString;
use std::io::Write;

use clap::{CommandFactory, Parser, Subcommand};

use batch_args::{InputArgs, OutputArgs};
use console::Console;
use exit::Exit;
use job::Job;
#[cfg(feature = "python")]
pub(crate) use judge::PYTHON_MODULE;

/// Exact, parallel analysis of tic-tac-toe and k-in-a-row positions.
#[derive(Parser)]
#[command(name = "inarow", bin_name = "inarow", version, args_override_self = true)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Worker threads [default: one per core]
    #[arg(short = 'j', long, global = true, value_name = "N", display_order = 900)]
    #[arg(value_parser = clap::value_parser!(u16).range(0..=1024))]
    threads: Option<u16>,
    /// Print no progress, notes or summary on stderr
    #[arg(short, long, global = true, display_order = 901)]
    quiet: bool,
    /// Print how long a batch took, and for how much of that more threads could not have helped
    #[arg(long, global = true, display_order = 902)]
    timings: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Write the rows of files back with legality, the result of perfect play and the best moves
    Analyze {
        #[command(flatten)]
        output: OutputArgs,
        #[command(flatten)]
        input: InputArgs,
    },
    /// Count what is in files, and audit their labels and moves
    Stats(stats::Stats),
    /// List the positions of a game, or a sample of them, with their answers
    Enumerate(enumerate::Enumerate),
    /// Draw one position, with the value of each move, a best line and how it was reached; or review one game
    Show(show::Show),
    /// Solve, validate, strengthen and generate test files for programming judges
    #[command(subcommand)]
    Judge(judge::Judge),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the command that `arguments` name, the program's own name first, and returns its exit code.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments: Vec<OsString> = arguments.into_iter().collect();
    if let Err(mistake) = help::refuse_first_mistakes(&arguments) {
        return Exit::of(Err(mistake)).0;
    }
    let parsed =
        Arguments::try_parse_from(&arguments).or_else(|usage| match judge::respell_call(&arguments) {
            Some(respelled) if usage.use_stderr() => Arguments::try_parse_from(respelled),
            _ => Err(usage),
        });
    match parsed {
        Ok(arguments) => Exit::of(dispatch(arguments)).0,
        Err(mut usage) => {
            if !usage.use_stderr() && arguments.iter().any(|word| word == "-h") {
                let short = help::shortened(Arguments::command()).try_get_matches_from(&arguments);
                usage = short.err().unwrap_or(usage);
            }
            _ = usage.print();
            if usage.use_stderr() { judge::usage_exit(&arguments).0 } else { Exit::DONE.0 }
        }
    }
}

fn dispatch(Arguments { command, threads, quiet, timings }: Arguments) -> anyhow::Result<Exit> {
    if let Some(threads) = threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
    }
    let console = Console::new(quiet, timings);
    match command {
        Command::Analyze { output, input } => Job::reading(&input, console).writing(&output).run(),
        Command::Stats(stats) => stats.run(console),
        Command::Enumerate(enumerate) => enumerate.run(console),
        Command::Show(show) => show.run(console),
        Command::Judge(judge) => judge.run(console),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "inarow", &mut script);
            std::io::stdout().write_all(&script)?;
            Ok(Exit::DONE)
        }
    }
}
