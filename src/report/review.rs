//! The review of one game, move by move.

use super::model::{Body, Chapter, Replay, Report, Section, Step, TextTable};
use super::prose::{signed, value};
use super::replays::{self, PlayedMove};
use super::{html, terminal};
use crate::audit::Grade;
use crate::game::{Board, Cells, Game};
use crate::text::counted;

/// A game that was played from the empty board.
pub(crate) struct Review<'a> {
    pub game: Game,
    /// The moves as they were typed.
    pub name: &'a str,
    pub moves: &'a [PlayedMove],
    /// How the game stands after them.
    pub status: String,
    /// The number of the first cell or column.
    pub base: usize,
}

impl Review<'_> {
    /// With a terminal's colour codes.
    pub fn text(&self) -> String {
        let replay = self.replay();
        terminal::render(&self.report(vec![self.table(&replay.steps).noted(replay.story + ".")]), true)
    }

    pub fn page(&self) -> String {
        let replay = self.replay();
        let table = self.table(&replay.steps);
        html::render(&self.report(vec![Section::new("The game", Body::Replays(vec![replay])), table]))
    }

    fn report(&self, sections: Vec<Section>) -> Report {
        let Review { game, status, .. } = self;
        Report {
            game: *game,
            title: format!("Review of {}", value(self.name)),
            subtitle: format!("{status} · {} · {game}", counted(self.moves.len() as u64, "move")),
            caution: None,
            chapters: vec![Chapter::new("Move by move", sections)],
        }
    }

    fn numbers(&self, cells: Cells) -> Vec<String> {
        let mut numbers = Vec::from_iter(cells.iter().map(|cell| self.game.move_number(cell) + self.base));
        numbers.sort();
        numbers.iter().map(usize::to_string).collect()
    }

    fn replay(&self) -> Replay {
        let is_blunder = |played: &PlayedMove| played.grade == Some(Grade::Blunder);
        let turning_point = self.moves.iter().rposition(is_blunder);
        let mut story = match turning_point {
            Some(index) => format!("The turning point is ply {}, the last blunder", index + 1),
            None => "No blunder was found".into(),
        };
        if self.moves.iter().any(|played| played.grade.is_none()) {
            story += &format!(", but the search gave up on some moves (see {})", value("--budget"));
        }
        let steps = replays::steps(Board::EMPTY, self.moves, |cells| self.numbers(cells).join(" or "));
        Replay {
            title: self.status.clone(),
            story,
            start: Board::EMPTY,
            steps,
            turning_point,
            is_folded: false,
        }
    }

    fn table(&self, steps: &[Step]) -> Section {
        let row = |(played, step): (&PlayedMove, &Step)| {
            vec![
                step.card.place.clone(),
                played.mover.to_string(),
                self.numbers(Cells::only(played.cell)).concat(),
                played.grade.map_or("unknown".into(), |grade| grade.to_string()),
                self.numbers(played.best).join(" "),
                step.outlook().into(),
                played.score.map(signed).unwrap_or_default(),
            ]
        };
        let header = ["ply", "side", "move", "grade", "best moves", "then", "score for x"].map(String::from);
        let rows = self.moves.iter().zip(steps).map(row).collect();
        Section::new("Moves", Body::Table(TextTable { header: header.into(), rows, first_number: 6 }))
    }
}
