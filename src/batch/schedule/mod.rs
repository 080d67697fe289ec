//! Hands the sources to the workers task by task, and delivers the results in order.

pub(super) mod feed;
pub(super) mod handover;
pub(super) mod later_sources;
pub(super) mod open_source;
pub(super) mod ordered;
pub(super) mod progress;
pub(super) mod run;
pub(super) mod task;
pub(super) mod task_size;
pub(super) mod tickets;
