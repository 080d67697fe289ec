//! The rules of a summary.

use serde::{Deserialize, Serialize};

use crate::audit::LabelMeans;
use crate::game::{First, Game, Player};

/// What the answers depend on, besides the boards.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rules {
    /// The game.
    #[serde(flatten)]
    pub game: Game,
    /// Who started.
    pub first: First,
    /// The side to move on every board, if stated.
    pub to_move: Option<Player>,
    /// The column that states the side to move.
    pub turn: Option<String>,
    /// The column that states who has just moved.
    pub moved: Option<String>,
    /// The column that states who started.
    pub starter: Option<String>,
    /// The column of labels.
    pub label: Option<String>,
    /// What the labels were taken to say.
    pub label_means: Option<LabelMeans>,
    /// The words that were given other than their usual meanings.
    pub label_values: Option<String>,
    /// The columns of the graded moves.
    pub grade: Option<String>,
    /// The number of their first cell.
    pub base: Option<u8>,
    /// Whether each board already held its move.
    #[serde(default)]
    pub after_move: bool,
    /// Whether each move of a list of moves was a row.
    #[serde(default)]
    pub each_move: bool,
    /// The columns whose values told one game from the next.
    pub game_by: Option<String>,
    /// The column whose numbers fell where a game started.
    pub ply: Option<String>,
    /// The columns that name who plays x and who plays o.
    pub agents: Option<String>,
    /// The columns by which rows were grouped.
    pub group_by: Option<String>,
    /// The name of each, if there are several.
    #[serde(default)]
    pub group_columns: Vec<String>,
    /// The file that was looked in for the same positions.
    pub against: Option<String>,
}

impl Rules {
    /// Whether moves are graded, and their rows make games.
    pub(crate) fn counts_games(&self) -> bool {
        self.grade.is_some() && (self.each_move || self.game_by.is_some() || self.ply.is_some())
    }

    /// The names of the columns by which rows were grouped, however many.
    pub(crate) fn group_names(&self) -> &[String] {
        if self.group_columns.is_empty() { self.group_by.as_slice() } else { &self.group_columns }
    }
}
