//! One [`Summary`], rendered for people and for programs.
//!
//! `compose` turns a summary into a `model::Report`, with the wording of `findings`, `chapters` and
//! `example_cards`. `terminal`, `markdown` and `html` only lay that out. `review` makes such a report of one game.

mod brief;
mod chapters;
mod comparison;
mod compose;
mod csv;
mod example_cards;
mod findings;
mod group_list;
mod html;
mod markdown;
mod model;
mod prose;
mod rate;
mod replays;
mod review;
mod row_kinds;
mod standouts;
mod terminal;
mod terms;

use std::path::Path;

use strum::{Display, EnumString, IntoStaticStr, VariantArray};

pub(crate) use brief::{brief, unreadable_rows};
pub(crate) use replays::PlayedMove;
pub(crate) use review::Review;

use self::model::Report;
use crate::stats::Summary;
use crate::text::printable;

/// A way to render a summary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum ReportFormat {
    /// For a terminal.
    Text,
    /// For programs, and for merging later.
    Json,
    /// For a README or a pull request.
    Markdown,
    /// One page with charts and example boards, which needs no network.
    Html,
    /// The table of groups, with rates and their intervals.
    Csv,
}

impl ReportFormat {
    /// The format that a file's name asks for.
    pub fn of_path(path: &Path) -> Option<ReportFormat> {
        match &*crate::output::inner_extension(path) {
            "json" => Some(ReportFormat::Json),
            "md" | "markdown" => Some(ReportFormat::Markdown),
            "html" | "htm" => Some(ReportFormat::Html),
            "csv" => Some(ReportFormat::Csv),
            _ => None,
        }
    }
}

impl Summary {
    /// The summary as a report, with no colour codes.
    ///
    /// ```
    /// use inarow::{Batch, report::ReportFormat};
    ///
    /// let summary = Batch::default().stats(&b"xo.......\nxo.......\n"[..])?;
    /// let report = summary.render(ReportFormat::Text);
    /// assert!(report.contains("1 of 2 legal rows (50.0%) repeats an earlier position."));
    /// # Ok::<(), inarow::Error>(())
    /// ```
    pub fn render(&self, format: ReportFormat) -> String {
        match format {
            ReportFormat::Text => terminal::render(&Report::of(self), false),
            ReportFormat::Json => json(self),
            ReportFormat::Markdown => markdown::render(&Report::of(self)),
            ReportFormat::Html => html::render(&Report::of(self)),
            ReportFormat::Csv => csv::render(self),
        }
    }

    /// As [`Summary::render`], but text has a terminal's colour codes.
    pub fn render_in_colour(&self, format: ReportFormat) -> String {
        match format {
            ReportFormat::Text => terminal::render(&Report::of(self), true),
            _ => self.render(format),
        }
    }
}

/// JSON allows some characters unescaped that a terminal would act on.
fn json(summary: &Summary) -> String {
    let json = serde_json::to_string_pretty(summary).expect("a summary has only string keys") + "\n";
    let mut safe = String::with_capacity(json.len());
    for c in json.chars() {
        if c > '~' && printable(c.encode_utf8(&mut [0; 4])).starts_with('\\') {
            safe += &format!("\\u{:04x}", c as u32);
        } else {
            safe.push(c);
        }
    }
    safe
}
