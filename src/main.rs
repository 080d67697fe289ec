//! The `inarow` command.

fn main() -> std::process::ExitCode {
    inarow::cli::run(std::env::args_os()).into()
}
