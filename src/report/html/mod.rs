//! The report as one web page that needs no network and no script. `maud` escapes all text.

mod board;
mod charts;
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
    let illustrated = || report.findings.iter().enumerate().filter(|(_, remark)| !remark.examples.is_empty());
    let (figures, reading) = report.chapters.split_at(report.chapters.len().saturating_sub(1));
    let chapters = |chapters: &[Chapter]| {
        html! {
            @for chapter in chapters {
                section {
                    h2 { (prose(&chapter.title)) }
                    .panels { @for section in &chapter.sections { (panel(report.game, section)) } }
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
                }
                main {
                    section {
                        h2 { (Report::FINDINGS) }
                        ol.findings {
                            @for (index, remark) in report.findings.iter().enumerate() { (finding(index, remark)) }
                        }
                    }
                    (chapters(figures))
                    @if illustrated().next().is_some() {
                        section {
                            h2 { "Examples" }
                            @for (index, remark) in illustrated() { (gallery(report.game, index, remark)) }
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

fn finding(index: usize, remark: &Remark) -> Markup {
    let severity = remark.severity.to_string();
    html! {
        li class=(severity.to_lowercase()) {
            span.tag { (severity) }
            div {
                p {
                    (prose(&remark.sentence))
                    @if !remark.examples.is_empty() { " " a href={ "#examples-" (index) } { "Examples" } }
                }
                @for detail in &remark.details { p.aside { (prose(detail)) } }
            }
        }
    }
}

fn panel(game: Game, section: &Section) -> Markup {
    let size = game.size();
    let is_broad = match section.body {
        Body::Heat(..) => size.columns() > 5,
        Body::Rates(..) | Body::Table(_) | Body::Replay(_) => true,
        _ => false,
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
                Body::Replay(steps) => {
                    (board::key(game, steps))
                    ol.replay.broad[size.columns() > 4] {
                        @for step in steps {
                            li.turn[!step.played.is_empty()] {
                                (board::drawing(game, step)) (step.place) br; (step.caption)
                            }
                        }
                    }
                }
                Body::Facts(facts) => dl {
                    @for (name, fact) in facts { dt { (prose(name)) } dd { (prose(fact)) } }
                },
            }
        }
    }
}

fn table(table: &TextTable) -> Markup {
    html! {
        .scroll {
            table {
                thead { tr { @for name in &table.header { th scope="col" { (prose(name)) } } } }
                tbody { @for row in &table.rows { tr { @for cell in row { td { (prose(cell)) } } } } }
            }
        }
    }
}

fn gallery(game: Game, index: usize, remark: &Remark) -> Markup {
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
        .panel.gallery id={ "examples-" (index) } {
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
