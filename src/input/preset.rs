//! How libraries for training agents write their observations and actions.

use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::{CellOrder, GameOptions, Marks, PlaneAxis, ReadOptions};
use crate::game::{First, Player};

/// The layout of a library's observations. Their actions count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Preset {
    /// OpenSpiel's `observation_tensor`.
    OpenSpiel,
    /// The `observation` that PettingZoo gives the agent that is to move.
    PettingZoo,
    /// The `observation` of a state in Pgx.
    Pgx,
    /// The `board` of an observation in Kaggle's environments.
    Kaggle,
    /// 1 for the side to move, -1 for the other and 0 for an empty cell.
    AlphaZero,
}

/// The options that a preset stands for.
pub(crate) struct Convention {
    pub marks: Marks,
    pub planes: Option<PlaneAxis>,
    pub order: CellOrder,
    /// Whether x is always the side to move. Otherwise it is the side that started.
    pub is_movers_view: bool,
}

impl Preset {
    pub(crate) fn convention(self, gravity: bool) -> Convention {
        let (marks, planes, order, is_movers_view) = match self {
            Preset::OpenSpiel if gravity => ("1,2,3", Some(PlaneAxis::First), CellOrder::RowsUp, false),
            Preset::OpenSpiel => ("3,2,1", Some(PlaneAxis::First), CellOrder::Rows, false),
            Preset::PettingZoo | Preset::Pgx => ("1,2,0", Some(PlaneAxis::Last), CellOrder::Rows, true),
            Preset::Kaggle => ("1,2,0", None, CellOrder::Rows, false),
            Preset::AlphaZero => ("1,-1,0", None, CellOrder::Rows, true),
        };
        Convention { marks: marks.parse().expect("these are marks"), planes, order, is_movers_view }
    }
}

impl ReadOptions {
    /// Sets the options of the preset that the user has left open. Of lists of moves, it gives only the base.
    pub(crate) fn apply_preset(&mut self, game: &mut GameOptions, each_move: bool) {
        let Some(convention) = self.preset.map(|preset| preset.convention(game.gravity)) else { return };
        self.base.get_or_insert(0);
        if self.history.is_some() || each_move {
            return;
        }
        self.marks.get_or_insert(convention.marks);
        self.planes = self.planes.or(convention.planes);
        self.order.get_or_insert(convention.order);
        if game.first.is_none() && game.to_move.is_none() && self.side_columns().next().is_none() {
            match convention.is_movers_view {
                true => game.to_move = Some(Player::X),
                false => game.first = Some(First::X),
            }
        }
    }
}
