//! The options that detection must respect.

use crate::audit::Audits;
use crate::game::Turn;
use crate::input::{GameOptions, Header, ReadOptions};

/// What the user has said.
#[derive(Clone, Copy)]
pub(crate) struct UserOptions<'a> {
    pub read: &'a ReadOptions,
    pub game: &'a GameOptions,
    pub audits: &'a Audits,
    /// Whether the file is only compared with another, whose rules it takes.
    pub is_reference: bool,
}

impl UserOptions<'_> {
    /// Whether a preset says that each board is from the side of who is to move.
    pub fn is_movers_view(&self) -> bool {
        let preset = self.read.preset.filter(|_| self.game.to_move.is_some());
        preset.is_some_and(|preset| preset.convention(self.game.gravity).is_movers_view)
    }

    pub(super) fn turn(&self) -> Turn {
        self.read.turn_under(self.game)
    }

    /// What the user has said that graded moves count from.
    pub(super) fn stated_base(&self) -> Option<u8> {
        self.audits.grade_base.or(self.read.base)
    }

    pub(super) fn states_turn(&self) -> bool {
        self.is_reference || self.game.first.is_some() || self.turn() != Turn::default()
    }

    pub(super) fn leaves_gravity_open(&self) -> bool {
        !self.game.gravity && !self.read.no_gravity
    }

    /// The columns that options such as `--label` name, and which are not the board. Empty if the header
    /// has numbers for names, since `--grade 9` may then be a name or a position, and only the board's place
    /// tells.
    pub(super) fn other_columns(&self, header: &Header) -> Vec<usize> {
        let has_numbers = (0..header.len()).any(|column| header.name(column).parse::<usize>().is_ok());
        let Audits { label, grade, game, ply, agents, .. } = self.audits;
        let audited = [label, grade, game, ply, agents].into_iter().flatten();
        let named =
            audited.chain(self.read.side_columns().map(|(_, columns)| columns)).filter(|_| !has_numbers);
        named.filter_map(|columns| header.resolve(columns).ok()).flatten().collect()
    }
}
