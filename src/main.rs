//! The `inarow` command.

fn main() {}
