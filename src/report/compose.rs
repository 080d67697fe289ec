//! From a summary to what its report says.

use std::path::Path;

use super::model::{Report, Severity};
use super::prose::value;
use super::row_kinds::endings;
use super::{chapters, findings};
use crate::stats::Summary;
use crate::text::counted;

impl Report {
    pub fn of(summary: &Summary) -> Report {
        // The inputs are listed in full further down.
        let short =
            |name: &str| value(Path::new(name).file_name().and_then(|name| name.to_str()).unwrap_or(name));
        let title = match &summary.inputs[..] {
            [] => "no input".into(),
            [only] => short(&only.name),
            [first, rest @ ..] => {
                format!("{} and {}", short(&first.name), counted(rest.len() as u64, "more input"))
            }
        };
        let game = summary.rules.game;
        let games = summary.counts.play.and_then(|play| play.games);
        let endings = endings(&summary.counts).map(|endings| format!(": {endings}")).unwrap_or_default();
        let games = games.map(|games| format!("{}{endings} · ", counted(games, "game"))).unwrap_or_default();
        Report {
            game,
            title: format!("{} {title}", if summary.rules.counts_games() { "Games in" } else { "Audit of" }),
            subtitle: format!("{games}{} · {game}", counted(summary.counts.rows, "row")),
            caution: caution(summary),
            chapters: chapters::all(summary),
        }
    }
}

/// A report of games comes to the faults of the log last, so its top must own up to them.
fn caution(summary: &Summary) -> Option<String> {
    if !summary.rules.counts_games() {
        return None;
    }
    let worst = findings::of_log(summary).into_iter().find(|remark| remark.severity < Severity::Note)?;
    Some(format!("The log has faults, which may skew these figures. {} See “The log”.", worst.sentence))
}
