//! Reading, annotating and writing files, through the library and the command.

mod commands;
mod faults;
mod layouts;
mod oracle;
mod random_layouts;
mod rows;
mod serial;
mod support;
