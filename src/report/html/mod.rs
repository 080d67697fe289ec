//! The report as one web page that needs no network and no script. `maud` escapes all text.

mod board;
mod charts;
mod replay;
mod text;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use self::text::prose;
use super::model::{Body, Chapter, ExampleCard, Remark, Report, Section, TextTable};
use super::prose::bare;
use crate::game::Game;
use crate::text::counted;

/// How many examples of a finding are in view before the reader asks for more.
const OPEN_EXAMPLES: usize = 4;

pub fn render(report: &Report) -> String {
    let remarks = report.chapters.iter().flat_map(|chapter| &chapter.remarks);
    let illustrated = Vec::from_iter(remarks.filter(|remark| !remark.examples.is_empty()));
    let (figures, reading) = report.chapters.split_at(report.chapters.len().saturating_sub(1));
    let chapters = |chapters: &[Chapter]| {
        html! {
            @for chapter in chapters {
                section {
                    h2 { (prose(&chapter.title)) }
                    @if let Some(note) = chapter.note { p.aside { (note) } }
                    @if !chapter.remarks.is_empty() {
                        ol.findings { @for remark in &chapter.remarks { (finding(remark)) } }
                    }
                    .panels {
                        @for (index, section) in chapter.sections.iter().enumerate() {
                            (panel(report.game, index, section))
                        }
                    }
                }
            }
        }
    };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (bare(&report.title)) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                (charts::textures())
                header {
                    h1 { (prose(&report.title)) }
                    p { (report.subtitle) }
                    @if let Some(caution) = &report.caution { p.caution { (prose(caution)) } }
                }
                main {
                    (chapters(figures))
                    @if !illustrated.is_empty() {
                        section {
                            h2 { "Examples" }
                            @for remark in illustrated { (gallery(report.game, remark)) }
                        }
                    }
                    (chapters(reading))
                }
                footer { "Made by inarow " (env!("CARGO_PKG_VERSION")) ". Every count is exact." }
            }
        }
    };
    page.into_string() + "\n"
}

/// The id of a remark's examples.
fn anchor(remark: &Remark) -> String {
    remark.topic.to_lowercase().replace([' ', '\''], "-")
}

fn finding(remark: &Remark) -> Markup {
    let severity = remark.severity.to_string();
    html! {
        li class=(severity.to_lowercase()) {
            span.tag { (severity) }
            div {
                p {
                    (prose(&remark.sentence))
                    @if !remark.examples.is_empty() { " " a href={ "#" (anchor(remark)) } { "Examples" } }
                }
                @for detail in &remark.details { p.aside { (prose(detail)) } }
            }
        }
    }
}

/// `index` is its place in its chapter. Only one chapter has games, so it tells those apart.
fn panel(game: Game, index: usize, section: &Section) -> Markup {
    let size = game.size();
    let is_broad = match section.body {
        Body::Heat(..) => size.columns() > 5,
        Body::Shares(_) | Body::StackedShares(..) | Body::Facts(_) => false,
        _ => true,
    };
    html! {
        .panel.broad[is_broad] {
            h3 { (prose(&section.title)) }
            @if let Some(note) = &section.note { p.aside { (prose(note)) } }
            @match &section.body {
                Body::Shares(parts) => (charts::shares(parts)),
                Body::StackedShares(heading, wholes) => {
                    (charts::stacks(heading, wholes))
                    details { summary { "Counts" } (table(&section.body.table(size))) }
                }
                Body::Heat(grids, total) => .maps {
                    @for (name, cells) in grids {
                        figure {
                            (charts::heat_map(size, cells, *total))
                            @if grids.len() > 1 { figcaption.aside { (name) } }
                        }
                    }
                },
                Body::Rates(heading, wholes) => (charts::rates(heading, wholes)),
                Body::Table(figures) => (table(figures)),
                Body::RatesByPly(plies) => {
                    (charts::rates_by_ply(plies))
                    details { summary { "Counts" } (table(&section.body.table(size))) }
                }
                Body::Replays(games) => @for (number, replay) in games.iter().enumerate() {
                    (replay::viewer(game, replay, &format!("g{index}-{number}")))
                },
                Body::Facts(facts) | Body::Traits(facts) => dl.traits[matches!(section.body, Body::Traits(_))] {
                    @for (name, fact) in facts { dt { (prose(name)) } dd { (prose(fact)) } }
                },
            }
        }
    }
}

fn table(table: &TextTable) -> Markup {
    let is_text = |column: usize| column < table.first_number;
    html! {
        .scroll {
            table {
                thead { tr {
                    @for (column, name) in table.header.iter().enumerate() {
                        th.text[is_text(column)] scope="col" { (prose(name)) }
                    }
                } }
                tbody { @for row in &table.rows { tr {
                    @for (column, cell) in row.iter().enumerate() { td.text[is_text(column)] { (prose(cell)) } }
                } } }
            }
        }
    }
}

fn gallery(game: Game, remark: &Remark) -> Markup {
    let (open, folded) = remark.examples.split_at(remark.examples.len().min(OPEN_EXAMPLES));
    let cards = |examples: &[ExampleCard]| {
        html! {
            .cards.broad[game.size().columns() > 10] {
                @for example in examples {
                    figure {
                        (board::drawing(game, example))
                        figcaption { b { (prose(&example.place)) } " " (prose(&example.caption)) "." }
                    }
                }
            }
        }
    };
    html! {
        .panel.gallery id=(anchor(remark)) {
            h3 { (remark.topic) }
            p.aside { (prose(&remark.sentence)) }
            (board::key(game, &remark.examples))
            (cards(open))
            @if !folded.is_empty() {
                details { summary { (counted(folded.len() as u64, "more example")) } (cards(folded)) }
            }
        }
    }
}
