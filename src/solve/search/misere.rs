//! What is known without search when a line loses. An extra mark can hurt here, so threats,
//! potential and pairing prove nothing, and a cell on no line still counts as a spare move.

use super::lines::{Moves, Sides};
use super::node::{Finding, Node};
use crate::game::Cells;

/// Settles `node` by counting harmless moves, or else reduces it to what matters.
#[inline(always)]
pub(super) fn examine(node: Node, lines: &[Cells], sides: &mut Sides) -> Finding {
    let Sides { attacker, defender } = sides;
    let (attacker_turns, defender_turns) = node.turns();
    defender.find(lines, node.defender, node.empty, defender_turns);
    if defender.gaps().is_empty() {
        return Finding::Settled(false);
    }
    attacker.find(lines, node.attacker, node.empty, attacker_turns);

    let moves = node.empty - if node.attacker_to_move { attacker.threats } else { defender.threats };
    let Some(first) = moves.first() else { return Finding::Settled(!node.attacker_to_move) };
    if moves.len() == 1 {
        return Finding::Forced(first);
    }

    // With one cell of each line left alone, the rest are harmless to the defender. It gets its
    // share of those that the attacker dares to take, and all the others.
    let mut harmless = node.empty - defender.threats;
    for &gap in defender.gaps() {
        if harmless.covers(gap) {
            harmless = harmless - Cells(gap.0 & gap.0.wrapping_neg());
        }
    }
    let share = ((harmless - attacker.threats).len() + usize::from(!node.attacker_to_move)) / 2;
    if share + (harmless & attacker.threats).len() >= defender_turns {
        return Finding::Settled(false);
    }

    let (attacker, defender) = (node.attacker & attacker.cover, node.defender & defender.cover);
    Finding::Open(Node { attacker, defender, ..node }, moves)
}

/// Orders the `cells` that [`examine`] left open, and drops those that need no trying.
#[inline(always)]
pub(super) fn moves(node: Node, mut cells: Cells, sides: &Sides) -> Moves {
    let (mut weights, mut companions) = ([0; 64], [node.empty; 64]);
    sides.attacker.weigh(-1, &mut weights, &mut companions);
    sides.defender.weigh(-1, &mut weights, &mut companions);
    // A companion is on every line that the cell is on, so it is no better a move.
    for cell in cells.iter() {
        if cells.contains(cell) {
            cells = (cells - companions[cell]) | Cells::only(cell);
        }
    }
    Moves { cells, weights }
}
