//! The line with which each case gives its own grid.

use super::template::{NumberTemplate, Placeholder};
use crate::game::Game;

/// How that line is written, and what it may say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SizeLine {
    pub template: NumberTemplate,
    /// The allowed games, from the smallest to the largest. There is at least one.
    pub games: Vec<Game>,
}

impl SizeLine {
    pub fn value(game: &Game, placeholder: Placeholder) -> usize {
        match placeholder {
            Placeholder::Line => game.line(),
            Placeholder::Columns => game.size().columns(),
            _ => game.size().rows(),
        }
    }

    pub fn write(&self, game: &Game) -> String {
        self.template.render(|placeholder| SizeLine::value(game, placeholder))
    }

    /// The index of the game that `line` gives, whatever its white space.
    pub fn read(&self, line: &[u8]) -> Option<u16> {
        let mut given = Vec::new();
        let rest = self.template.read(line, usize::MAX, |name, number| given.push((name, number)))?;
        let is_given =
            |game: &Game| given.iter().all(|&(name, number)| SizeLine::value(game, name) == number);
        if rest.is_empty() { self.games.iter().position(is_given).map(|index| index as u16) } else { None }
    }

    /// The smallest game and the largest.
    pub fn limits(&self) -> [&Game; 2] {
        [&self.games[0], &self.games[self.games.len() - 1]]
    }
}
