//! Example rows, each with a caption that says what to see in it.

use super::model::ExampleCard;
use super::prose::{capitalised, value};
use super::terms::{Terms, located};
use crate::audit::LabelMeans;
use crate::game::{Cells, Outcome};
use crate::stats::{Example, Finding, Rules, Summary};
use crate::text::counted;
use crate::verdict::{Status, Verdict};

/// The examples of some findings, taking from each in turn so that the first few show every kind.
pub fn of(summary: &Summary, is_wanted: impl Fn(Finding) -> bool) -> Vec<ExampleCard> {
    let kinds = summary.examples.iter().filter(|&(&finding, _)| is_wanted(finding));
    let mut all: Vec<_> = kinds
        .flat_map(|(&finding, examples)| examples.iter().enumerate().map(move |ranked| (finding, ranked)))
        .collect();
    all.sort_by_key(|&(_, (rank, _))| rank);
    all.into_iter().map(|(finding, (_, example))| card(summary, finding, example)).collect()
}

fn card(summary: &Summary, finding: Finding, example: &Example) -> ExampleCard {
    let Example { verdict, line, .. } = example;
    // A move from a list is named by its row and column, since lists have many notations.
    let is_listed = summary.rules.each_move && finding.is_about_move();
    let located = |cells| located(summary.rules.game, cells);
    let no_place = format!("no {}", Terms::of(summary.rules.game).place);
    let (held, best) = if is_listed {
        (located(example.played).unwrap_or(no_place), Vec::from_iter(located(verdict.best_moves)))
    } else {
        let best = example.better.iter().flat_map(|moves| moves.split(' ')).map(value);
        (value(example.value.as_deref().unwrap_or_default()), best.collect())
    };
    let Rules { game, label_means, .. } = summary.rules;
    let board = example.board.as_ref().and_then(|board| game.parse(board).ok());
    let score = board.and_then(|board| label_means?.score(&game, board, verdict));
    let standing = match score {
        Some(score) if !finding.is_about_move() => {
            format!("{}, for a score of {score}", standing(verdict, false))
        }
        _ => standing(verdict, label_means == Some(LabelMeans::Winner)),
    };
    let best = if best.is_empty() { String::new() } else { format!("; best is {}", best.join(" or ")) };
    let caption = match finding {
        Finding::Unreadable => capitalised(&why_unreadable(example, value)),
        Finding::BrokenGame => capitalised(example.expected.as_deref().unwrap_or_default()),
        Finding::Illegal(reason) => format!("Illegal: {reason}"),
        Finding::WrongLabel => format!("Labelled {held}, but {standing}"),
        Finding::UnreadableLabel => format!("Labelled {held}; {standing}"),
        Finding::ConflictingLabels => format!("Another row labels it differently; {standing}"),
        Finding::Slow | Finding::Blunder => format!("{}. Played {held}{best}", prospect(verdict)),
        Finding::Occupied | Finding::OffBoard | Finding::UnreadableMove => format!("Played {held}{best}"),
        Finding::GameOver if is_listed => format!("The list goes on, but {standing}"),
        Finding::GameOver => format!("The move is {held}, but {standing}"),
        Finding::Unknown | Finding::Overlap => {
            verdict.to_move.map_or(standing, |side| format!("{side} to move"))
        }
    };
    ExampleCard {
        place: place(summary, example.input, *line),
        caption,
        board,
        to_move: verdict.to_move,
        latest: Cells::NONE,
        played: example.played,
        better: if example.better.is_some() || is_listed { verdict.best_moves } else { Cells::NONE },
    }
}

pub fn place(summary: &Summary, input: usize, line: u64) -> String {
    match &summary.inputs[..] {
        [_] => format!("Line {line}"),
        inputs => format!("{} line {line}", value(&inputs[input].name)),
    }
}

/// The cause, and where in the row it lies. `quote` sets the row's own text apart.
pub fn why_unreadable(example: &Example, quote: fn(&str) -> String) -> String {
    let cause = example.verdict.reason.map(|reason| reason.to_string()).unwrap_or_default();
    let column = example.column.as_deref().map(|column| format!(" in {}", value(column))).unwrap_or_default();
    let held = example.value.as_deref().map(|held| format!(": {}", quote(held))).unwrap_or_default();
    format!("{cause}{column}{held}")
}

/// What a right label would say.
fn standing(verdict: &Verdict, only_so_far: bool) -> String {
    match (verdict.status, verdict.outcome, verdict.to_move) {
        (Status::Drawn, ..) => "the game is drawn".into(),
        (Status::XWon | Status::OWon, Some(winner), _) => format!("{winner} has won"),
        _ if only_so_far => "nobody has won yet".into(),
        (_, Some(Outcome::Draw), Some(side)) => format!("with {side} to move, perfect play draws"),
        (_, Some(winner @ (Outcome::X | Outcome::O)), Some(side)) => {
            format!("with {side} to move, {winner} can force a win")
        }
        _ => "the outcome is unknown".into(),
    }
}

/// What the side to move could have had.
fn prospect(verdict: &Verdict) -> String {
    let side = verdict.to_move.map(|side| side.to_string()).unwrap_or_default();
    match (verdict.outcome, verdict.win_in) {
        (_, Some(moves)) => format!("{side} could win in {}", counted(moves.into(), "move")),
        (Some(Outcome::Draw), _) => format!("{side} could draw"),
        (outcome, _) if outcome == verdict.to_move.map(Outcome::win_for) => format!("{side} could win"),
        _ => format!("{side} could hold out longer"),
    }
}
