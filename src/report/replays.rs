//! Games to browse, move by move.

use super::example_cards::place;
use super::group_list::GroupList;
use super::model::{Body, Chapter, ExampleCard, Replay, Section, Step};
use super::prose::value;
use super::terms::located;
use crate::audit::{BlunderKind, Grade};
use crate::game::{Board, Cells, Player};
use crate::stats::{LostGame, Summary};
use crate::text::{counted, excerpt};

/// A move of a game, with what is known of it.
#[derive(Clone, Copy)]
pub(crate) struct PlayedMove {
    pub mover: Player,
    pub cell: usize,
    pub grade: Option<Grade>,
    pub best: Cells,
    /// The score for x after it.
    pub score: Option<i8>,
}

/// The lost games of each listed group.
pub fn lost_games(summary: &Summary, groups: Option<&GroupList>) -> Chapter {
    let listed = groups.iter().flat_map(|groups| &groups.listed);
    let mut owners = Vec::from_iter(listed.map(|group| (Some(group.name), group.label())));
    // Without groups, or in a summary of format 1 or 2, a game may belong to none of them.
    let is_group = |name: &str| summary.groups.iter().any(|groups| groups.values.contains_key(name));
    for owner in summary.lost_games.iter().map(LostGame::owner).filter(|owner| !owner.is_some_and(is_group)) {
        owners
            .push((owner, owner.map_or("Lost by a blunder".into(), |name| value(&excerpt(name.as_bytes())))));
    }
    owners.dedup();

    let section = |(owner, title): (Option<&str>, String)| {
        let games = summary.lost_games.iter().filter(|lost| lost.owner() == owner);
        let games = Vec::from_iter(games.filter_map(|lost| replay(summary, lost)));
        (!games.is_empty()).then(|| Section::new(title, Body::Replays(games)))
    };
    let note =
        "Those whose loser came nearest to a win, each with a different turning point: its last blunder.";
    Chapter { note: Some(note), ..Chapter::new("Lost games", owners.into_iter().filter_map(section)) }
}

fn replay(summary: &Summary, lost: &LostGame) -> Option<Replay> {
    let (game, turning_point) = (summary.rules.game, lost.turning_point);
    let played = |(index, &cell): (usize, &u8)| PlayedMove {
        mover: if index % 2 == 0 { lost.first } else { !lost.first },
        cell: cell.into(),
        grade: lost.grades.get(index).copied().or((index == turning_point).then_some(Grade::Blunder)),
        best: if index == turning_point { lost.best_moves } else { Cells::NONE },
        score: lost.scores.get(index + 1).copied().flatten(),
    };
    let moves = Vec::from_iter(lost.moves.iter().enumerate().map(played));
    let start = game.parse(&lost.board).ok()?;
    let steps = steps(start, &moves, |cells| located(game, cells).unwrap_or_default());

    // The section's title names the loser already, unless groups are not agents.
    let owner = lost.owner().map(|name| excerpt(name.as_bytes()));
    let loser = lost.losing_agent.as_ref().filter(|&agent| Some(agent) != owner.as_ref());
    let loser = loser.map(|agent| value(agent) + " ").unwrap_or_default();
    let winner = lost.winning_agent.as_ref().map(|agent| format!(" to {}", value(agent))).unwrap_or_default();
    let prospect = match (lost.win_in, lost.mistake) {
        (Some(moves), _) => format!("win in {}", counted(moves.into(), "move")),
        (None, Some(BlunderKind::DrawToLoss)) => "draw".into(),
        (None, _) => "win".into(),
    };
    let (turn, end) = (&steps.get(turning_point)?.card.place, &steps.last()?.card.place);
    Some(Replay {
        title: format!("{}: {loser}lost as {}{winner}", place(summary, lost.input, lost.line), lost.loser),
        story: format!("Could {prospect} at ply {turn}, and lost at ply {end}"),
        start,
        steps,
        turning_point: Some(turning_point),
        is_folded: true,
    })
}

/// Each move with the board after it. `spell` names some moves.
pub fn steps(mut board: Board, moves: &[PlayedMove], spell: impl Fn(Cells) -> String) -> Vec<Step> {
    let step = |&PlayedMove { mover, cell, grade, best, score }: &PlayedMove| {
        board = board.with(cell, Some(mover));
        let (cell, better) = (Cells::only(cell), if grade == Some(Grade::Best) { Cells::NONE } else { best });
        let judged = match grade {
            Some(Grade::Best) => ", a best move",
            Some(Grade::Slow) => ", a slow move",
            Some(Grade::Blunder) => ", a blunder",
            _ => "",
        };
        let advice = if better.is_empty() { String::new() } else { format!("; best is {}", spell(better)) };
        let card = ExampleCard {
            place: board.occupied().len().to_string(),
            caption: format!("{mover} plays {}{judged}{advice}", spell(cell)),
            board: Some(board),
            to_move: None,
            latest: cell,
            played: if grade == Some(Grade::Blunder) { cell } else { Cells::NONE },
            better,
        };
        Step { card, grade, score }
    };
    moves.iter().map(step).collect()
}
