//! One [`Summary`], rendered for people and for programs.

mod brief;

use std::path::Path;

use strum::{Display, EnumString, IntoStaticStr, VariantArray};

pub(crate) use brief::{brief, unreadable_rows};

use crate::stats::Summary;

/// A way to render a summary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum ReportFormat {
    /// For a terminal.
    Text,
    /// For programs, and for merging later.
    Json,
}

impl ReportFormat {
    /// The format that a file's name asks for.
    pub fn of_path(path: &Path) -> Option<ReportFormat> {
        match &*crate::output::inner_extension(path) {
            "json" => Some(ReportFormat::Json),
            _ => None,
        }
    }
}

impl Summary {
    /// The summary as a report.
    pub fn render(&self, format: ReportFormat) -> String {
        match format {
            ReportFormat::Text => brief(self) + "\n",
            ReportFormat::Json => {
                serde_json::to_string_pretty(self).expect("a summary has only string keys") + "\n"
            }
        }
    }
}
