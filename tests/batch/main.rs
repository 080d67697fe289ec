//! Reading, annotating and writing files, through the library and the command.

mod archives;
mod coded;
mod commands;
mod connect_four;
mod damaged_logs;
mod faults;
mod files;
mod games;
mod layouts;
mod misreadings;
mod moves;
mod nested;
mod oracle;
mod prepared;
#[cfg(unix)]
mod progress;
mod replays;
mod rows;
mod serial;
mod support;
mod tables;
mod training;
mod trust;
