//! A game to step through with no script. Each move is a radio button, and a layer over the first board. The style
//! sheet hides the layers after the chosen move.

use maud::{Markup, html};

use super::board;
use super::text::prose;
use crate::audit::Grade;
use crate::game::Game;
use crate::report::model::{Replay, Step};
use crate::report::prose::signed;

/// `id` is its own on the page.
pub fn viewer(game: Game, replay: &Replay, id: &str) -> Markup {
    let Replay { steps, turning_point, .. } = replay;
    let chosen = turning_point.unwrap_or(steps.len().saturating_sub(1));
    html! {
        details.replay open[!replay.is_folded] {
            summary {
                span { b { (prose(&replay.title)) } " " (prose(&replay.story)) "." }
                (graph(replay))
            }
            .viewer style={ "--moves:" (steps.len()) } {
                (board::start(game, replay.start))
                (graph(replay))
                @for (index, step) in steps.iter().enumerate() {
                    .step.blunder[step.grade == Some(Grade::Blunder)] {
                        input type="radio" name=(id) id={ (id) "-" (index) } checked[index == chosen]
                            aria-label={ "Ply " (step.card.place) };
                        label for={ (id) "-" (index) } {}
                        (board::layer(game, &step.card))
                        p {
                            label for=[index.checked_sub(1).map(|back| format!("{id}-{back}"))] { "‹" }
                            label for=[(index + 1 < steps.len()).then(|| format!("{id}-{}", index + 1))] { "›" }
                            span { (caption(step, Some(index) == *turning_point)) }
                        }
                    }
                }
                p.aside {
                    "The score after each move: up if x wins with perfect play, down if o does, and further the \
                     sooner. A blunder is marked ?, and a better move ★. Click a move, then step with the arrow keys."
                    @if steps.iter().any(|step| step.score.is_none()) { " Where the line has a gap, the score is unknown." }
                }
            }
        }
    }
}

fn caption(step: &Step, is_turning_point: bool) -> Markup {
    html! {
        b { "Ply " (step.card.place) @if is_turning_point { ", the turning point" } ":" } " " (step.card.caption) "."
        @if let Some(score) = step.score { " Score " (signed(score)) ": " (step.outlook()) "." }
    }
}

/// A bar for the score after each move: up for x, and down for o.
fn graph(Replay { steps, turning_point, .. }: &Replay) -> Markup {
    let scores = || steps.iter().map(|step| i32::from(step.score.unwrap_or(0)));
    let most = scores().map(i32::abs).max().unwrap_or(0);
    let bars = |sign: i32| -> String {
        let won = scores().enumerate().filter(|(_, score)| score.signum() == sign);
        // Even the slowest win must not look like a draw.
        won.map(|(index, score)| format!("M{index}.5 0v{}", -sign * 15 - 65 * score / most)).collect()
    };
    html! {
        svg.graph viewBox={ "0 -100 " (steps.len()) " 200" } preserveAspectRatio="none" aria-hidden="true" {
            @if let Some(index) = turning_point { rect x=(index) y="-100" width="1" height="200" {} }
            path.x d=(bars(1)) {}
            path.o d=(bars(-1)) {}
            // An unknown score is a gap, or else it would look like a draw.
            path.level d={
                @for (index, step) in steps.iter().enumerate() { @if step.score.is_some() { "M" (index) " 0h1" } }
            } {}
        }
    }
}
