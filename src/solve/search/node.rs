//! The question that the search asks at each step.

use crate::game::{Cells, Game, Player, Position};

/// A question of the search: can the attacker force a win within so many plies?
///
/// A cell in none of the three sets is blocked for both sides. Cells that no longer matter are
/// made so, which lets positions that differ only in them share an answer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub attacker: Cells,
    pub defender: Cells,
    pub empty: Cells,
    pub attacker_to_move: bool,
    /// The moves, by both sides, that the attacker has to win in. At most the number of empty cells.
    pub plies: u8,
}

impl Node {
    /// Asks whether `attacker` wins `position` at all.
    pub fn new(game: &Game, position: Position, attacker: Player) -> Node {
        let (board, empty) = (position.board(), game.empty_cells(position.board()));
        Node {
            attacker: board.marks(attacker),
            defender: board.marks(!attacker),
            empty,
            attacker_to_move: position.to_move() == attacker,
            plies: empty.len() as u8,
        }
    }

    /// This node with at most `plies` to win in.
    #[inline(always)]
    pub fn within(self, plies: u8) -> Node {
        Node { plies: self.plies.min(plies), ..self }
    }

    /// The node after a move on `cell`, which must not end the game.
    #[inline(always)]
    pub fn after(self, cell: usize) -> Node {
        let mark = |moves: bool| Cells(u64::from(moves) << cell);
        Node {
            attacker: self.attacker | mark(self.attacker_to_move),
            defender: self.defender | mark(!self.attacker_to_move),
            empty: self.empty - Cells::only(cell),
            attacker_to_move: !self.attacker_to_move,
            plies: self.plies - 1,
        }
    }

    /// How many marks both sides have.
    #[inline(always)]
    pub fn marks(self) -> usize {
        (self.attacker | self.defender).len()
    }

    /// The marks of the side to move, and of the other.
    #[inline(always)]
    pub fn marks_by_turn(self) -> [Cells; 2] {
        if self.attacker_to_move { [self.attacker, self.defender] } else { [self.defender, self.attacker] }
    }

    /// How many moves the attacker and the defender have within the plies.
    #[inline(always)]
    pub fn turns(self) -> (usize, usize) {
        let attacker = (self.plies + u8::from(self.attacker_to_move)) / 2;
        (attacker.into(), (self.plies - attacker).into())
    }

    /// This node without its last ply, if the attacker can't win on that ply: it is the defender's or, in
    /// misère, the attacker's own.
    #[inline(always)]
    pub fn trimmed(self, misere: bool) -> Node {
        let attacker_is_last = (self.plies % 2 == 1) == self.attacker_to_move;
        self.within(self.plies.saturating_sub(u8::from(attacker_is_last == misere)))
    }
}

/// What a look at a node, without search, finds.
pub(super) enum StaticCheck {
    /// Whether the attacker wins.
    Settled(bool),
    /// Only one move needs trying.
    Forced(usize),
    /// An equivalent node, and the moves that are not plainly bad.
    Open(Node, Cells),
}
