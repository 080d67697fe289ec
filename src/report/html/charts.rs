//! Charts. Bars are measured in percentages and their text is not scaled, so they fit any width.

use maud::{Markup, html};
use strum::VariantArray;

use super::text::prose;
use crate::game::Size;
use crate::report::model::{Part, RateRow, Tone, total};
use crate::report::prose::{agree, fraction, percent};
use crate::stats::GameResults;
use crate::text::{counted, grouped};

/// The least share of a bar that has room for its percentage.
const LABELLED_SHARE: f64 = 0.17;

/// A pattern for each tone, on a tile of 8 by 8.
pub fn textures() -> Markup {
    let strokes = |tone| match tone {
        Tone::Blue | Tone::Grey => None,
        Tone::Sky => Some("M1 2h2M5 6h2"),
        Tone::Amber => Some("M-2 6l4 4M-1-1l10 10M6-2l4 4"),
        Tone::Red => Some("M-2 2l4-4M-1 9l10-10M6 10l4-4"),
        Tone::Purple => Some("M2 0v8M6 0v8"),
        Tone::Slate => Some("M0 2h8M0 6h8"),
        Tone::Green => Some("M4 2v4"),
        Tone::Sand => Some("M0 0l8 8M0 8l8-8"),
    };
    html! {
        svg.textures aria-hidden="true" {
            @for &tone in Tone::VARIANTS {
                pattern id=(tone) class=(tone) width="8" height="8" patternUnits="userSpaceOnUse" {
                    rect width="8" height="8" {}
                    @if let Some(strokes) = strokes(tone) { path d=(strokes) {} }
                }
            }
        }
    }
}

fn length(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}

/// A stretch of a bar, wide enough to be seen even for one row in a million.
fn stretch(part: &Part, from: f64, share: f64) -> Markup {
    html! {
        rect x=(length(from)) width=(length(share.max(0.002))) height="100%" fill={ "url(#" (part.tone) ")" } {
            title { (part.name) ": " (counted(part.rows, "row")) }
        }
    }
}

/// A bar for each part of a whole.
pub fn shares(parts: &[Part]) -> Markup {
    let whole = total(parts);
    html! {
        .bars.shares {
            @for part in parts {
                span { (part.name) }
                svg.track aria-hidden="true" { (stretch(part, 0.0, fraction(part.rows, whole))) }
                span.number { (grouped(part.rows)) }
                span.number.aside { (percent(part.rows, whole, 1)) }
            }
        }
    }
}

/// A bar for each whole, with its parts end to end.
pub fn stacks(heading: &str, wholes: &[(String, Vec<Part>)]) -> Markup {
    html! {
        ul.key {
            @for part in wholes.iter().take(1).flat_map(|(_, parts)| parts) {
                li { svg aria-hidden="true" { rect width="100%" height="100%" fill={ "url(#" (part.tone) ")" } {} } (part.name) }
            }
        }
        .bars.stacks {
            span.aside { (heading) } span {} span.number.aside { "rows" }
            @for (label, parts) in wholes {
                span { (prose(label)) }
                (stack(parts))
                span.number { (grouped(total(parts))) }
            }
        }
    }
}

fn stack(parts: &[Part]) -> Markup {
    let whole = total(parts);
    let placed = parts.iter().filter(|part| part.rows > 0).scan(0, |before, part| {
        let from = fraction(std::mem::replace(before, *before + part.rows), whole);
        Some((part, from, fraction(part.rows, whole)))
    });
    let spoken: Vec<_> =
        placed.clone().map(|(part, ..)| format!("{} {}", part.name, percent(part.rows, whole, 0))).collect();
    html! {
        svg.track role="img" aria-label=(spoken.join(", ")) {
            @for (part, from, share) in placed {
                (stretch(part, from, share))
                @if share >= LABELLED_SHARE {
                    text class=(part.tone) x=(length(from + share / 2.0)) y="50%" { (percent(part.rows, whole, 0)) }
                }
            }
        }
    }
}

/// A dot for each rate, on a line that spans its interval, and then the results. The scale runs from none to all.
pub fn rates(heading: &str, wholes: &[RateRow]) -> Markup {
    let has_results = wholes.iter().any(|whole| whole.results.is_some());
    html! {
        table.rates {
            thead { tr {
                th.text { (prose(heading)) }
                th { span.axis { span { "0%" } span { "50%" } span { "100%" } } }
                th { "rate" } th { "95% interval" } th { "errors" }
                @if has_results { @for (name, _) in GameResults::default().named() { th { (name) } } }
            } }
            tbody { @for whole in wholes { (rate_row(whole, has_results)) } }
        }
    }
}

/// A narrow page has no header, and shows the unit of each figure instead.
fn rate_row(RateRow { rank, label, rate, results }: &RateRow, has_results: bool) -> Markup {
    html! {
        tr {
            td.text { @if let Some(rank) = rank { b.rank { (rank) } } (prose(label)) }
            td.plot {
                svg.range aria-hidden="true" {
                    @for x in ["0%", "25%", "50%", "75%", "100%"] { line.tick x1=(x) x2=(x) y2="100%" {} }
                    @if let Some(rate) = rate {
                        @let [low, high] = rate.interval();
                        line.interval x1=(length(low)) x2=(length(high)) y1="50%" y2="50%" {}
                        circle cx=(length(rate.share())) cy="50%" r="4.5" {}
                    }
                }
            }
            @if let Some(rate) = rate {
                td.rate { (rate.percent()) }
                td { (rate.interval_in_percent()) }
                td.errors { (grouped(rate.part)) " of " (grouped(rate.whole)) }
            } @else {
                td colspan="3" { "no chances" }
            }
            @if let Some(results) = results {
                @for ((units, games), unit) in results.named().into_iter().zip(["win", "draw", "loss", "unfinished"]) {
                    td data-unit=(agree(games, unit, units)) { (grouped(games)) }
                }
            } @else if has_results {
                td colspan="4" {}
            }
        }
    }
}

/// The same dots and lines standing up, with the plies from left to right.
pub fn rates_by_ply(plies: &[RateRow]) -> Markup {
    /// The most plies that have room for a label each, on a narrow page.
    const MAX_LABELS: usize = 16;
    let height = |share: f64| length(1.0 - share);
    html! {
        svg.range.curve aria-hidden="true" {
            @for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
                line.tick x2="100%" y1=(height(share)) y2=(height(share)) {}
                text x="-20" y=(height(share)) { (100.0 * share) "%" }
            }
            @for (index, RateRow { label, rate, .. }) in plies.iter().enumerate() {
                @let x = length((index as f64 + 0.5) / plies.len() as f64);
                @if index % plies.len().div_ceil(MAX_LABELS) == 0 { text x=(x) y="100%" dy="14" { (label) } }
                @if let Some(rate) = rate {
                    @let [low, high] = rate.interval();
                    line.interval x1=(x) x2=(x) y1=(height(low)) y2=(height(high)) {}
                    circle cx=(x) cy=(height(rate.share())) r="3.5" { title { "Ply " (label) ": " (rate.percent()) } }
                }
            }
        }
    }
}

/// The grid, or one row of it under gravity, with each cell the stronger the more rows it has.
pub fn heat_map(size: Size, cells: &[u64], total: u64) -> Markup {
    const CELL: usize = 44;
    let most = cells.iter().copied().max().unwrap_or(0);
    let (width, height) = (size.columns() * CELL, cells.len() / size.columns() * CELL);
    html! {
        .scroll {
            svg.heat viewBox={ "0 0 " (width) " " (height) } width=(width) {
                @for (cell, &rows) in cells.iter().enumerate() {
                    @let (row, column) = size.locate(cell);
                    rect x=(column * CELL + 1) y=(row * CELL + 1) width=(CELL - 2) height=(CELL - 2) rx="3"
                        fill-opacity=(format!("{:.2}", 0.04 + 0.96 * fraction(rows, most).powi(2))) {
                        title { (counted(rows, "row")) }
                    }
                    text x=(column * CELL + CELL / 2) y=(row * CELL + CELL / 2) { (percent(rows, total, 0)) }
                }
            }
        }
    }
}
