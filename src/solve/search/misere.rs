//! What is known without search when a line loses. An extra mark can hurt here, so the game is a race:
//! whoever runs out of safe moves first loses. A move is safe if it completes no line.

use super::lines::{COMPLETE, LinesBySide, LiveLines, OrderedMoves};
use super::node::{Node, StaticCheck};
use super::pairing;
use crate::game::{Cells, Size};

/// Settles `node` by counting safe moves or by mirroring, or else reduces it to what matters.
#[inline(always)]
pub(super) fn examine(node: Node, size: Size, lines: &[Cells], sides: &mut LinesBySide) -> StaticCheck {
    let LinesBySide { attacker, defender } = sides;
    let (attacker_turns, defender_turns) = node.turns();
    defender.find(lines, node.defender, node.empty, defender_turns);
    if defender.gaps().is_empty() {
        return StaticCheck::Settled(false);
    }
    attacker.find(lines, node.attacker, node.empty, attacker_turns);

    let moves = node.empty - if node.attacker_to_move { attacker.threats } else { defender.threats };
    let Some(first) = moves.first() else { return StaticCheck::Settled(!node.attacker_to_move) };
    if moves.len() == 1 {
        return StaticCheck::Forced(first);
    }
    drop_lines_through_threats(attacker, node.empty);
    drop_lines_through_threats(defender, node.empty);
    // A cell on no live line is a free move, so no other move can be better.
    if let Some(spare) = (node.empty - attacker.cover - defender.cover).first() {
        return StaticCheck::Forced(spare);
    }

    // A side wins the race if it gets half of the cells that anyone can take, or more if it is to move.
    let contested = (node.empty - (attacker.threats & defender.threats)).len();
    let majority = |is_to_move: bool| (contested + usize::from(is_to_move)).div_ceil(2);
    let (defender_to_move, empty) = (!node.attacker_to_move, node.empty);
    let to_survive = majority(defender_to_move).min(defender_turns);
    if has_safe_moves(to_survive, defender, attacker, empty, defender_to_move)
        || can_mirror(node, size, attacker, defender)
    {
        return StaticCheck::Settled(false);
    }
    // To win in time, the attacker must also leave the defender fewer cells than it has turns.
    let to_win = majority(node.attacker_to_move).max((contested + 1).saturating_sub(defender_turns));
    if has_safe_moves(to_win, attacker, defender, empty, node.attacker_to_move) {
        return StaticCheck::Settled(true);
    }

    let (attacker, defender) = (node.attacker & attacker.cover, node.defender & defender.cover);
    StaticCheck::Open(Node { attacker, defender, ..node }, moves)
}

/// Drops each longer line through one of the side's threats: filling that cell would already have lost.
#[inline(always)]
fn drop_lines_through_threats(side: &mut LiveLines, empty: Cells) {
    let threats = side.threats;
    if !threats.is_empty() {
        side.retain(empty, |gap| (gap.len() == 1) | (gap & threats).is_empty());
    }
}

/// Whether a side is sure of `count` safe moves, whatever the other does.
///
/// It shuns some cells, and [pairs](pairing) others so that each of its lines without a shunned cell
/// holds a pair. It then gets one cell of each pair, all the other side's threats that are left, and
/// every second cell of the rest.
#[inline(always)]
fn has_safe_moves(count: usize, own: &LiveLines, other: &LiveLines, empty: Cells, is_to_move: bool) -> bool {
    let half_moves = |usable: Cells, paired: Cells| {
        usable.len() + ((usable - paired) & other.threats).len() + usize::from(is_to_move)
    };
    let mut usable = empty - own.threats;
    while let Some(spare) = half_moves(usable, Cells::NONE).checked_sub(2 * count) {
        if pairing::find(own.gaps(), empty - usable).is_some_and(|it| half_moves(usable, it) >= 2 * count) {
            return true;
        }
        if spare == 0 {
            break;
        }
        usable = usable - Cells::only(busiest_cell(own.gaps(), usable));
    }
    false
}

/// A cell on many of the lines that lie in `usable`. There must be such a line.
#[inline(always)]
fn busiest_cell(gaps: &[Cells], usable: Cells) -> usize {
    let [mut once, mut twice, mut thrice] = [Cells::NONE; 3];
    for &gap in gaps {
        let gap = if usable.covers(gap) { gap } else { Cells::NONE };
        [once, twice, thrice] = [once | gap, twice | once & gap, thrice | twice & gap];
    }
    thrice.first().or(twice.first()).or(once.first()).expect("without a line, no pair is needed")
}

/// Whether the defender is safe if it answers each move with the cell opposite, across the centre.
/// Each of its lines must then hold two opposite cells, or come after a line of the attacker's.
#[inline(always)]
fn can_mirror(node: Node, size: Size, attacker: &LiveLines, defender: &LiveLines) -> bool {
    let opposite = |cells: Cells| Cells(cells.0.reverse_bits() >> (64 - size.cells()));
    let centre = Cells((size.cells() as u64 % 2) << (size.cells() / 2));
    // If the defender is to move, it starts with the one cell that has no opposite.
    let unmatched = node.empty - (opposite(node.empty) - centre);
    let is_safe = |gap: Cells| {
        let image = opposite(gap);
        !(gap & image).is_empty() || attacker.gaps().iter().any(|&earlier| image.covers(earlier))
    };
    unmatched.len() == usize::from(!node.attacker_to_move)
        && defender.gaps().iter().all(|&gap| is_safe(gap - unmatched))
}

/// Orders the `cells` that [`examine`] left open, and drops those that need no trying.
#[inline(always)]
pub(super) fn moves(node: Node, mut cells: Cells, sides: &LinesBySide) -> OrderedMoves {
    let LinesBySide { attacker, defender } = sides;
    let (mover, waiter) = if node.attacker_to_move { (attacker, defender) } else { (defender, attacker) };
    // Move ordering, with factors found by trial. The waiter's threats can be had later, so they come last.
    let (mut weights, mut dominators) = ([0; 64], [node.empty; 64]);
    mover.weigh(if node.attacker_to_move { -2 } else { -3 }, &mut weights, &mut dominators);
    waiter.weigh(-2, &mut weights, &mut dominators);
    waiter.threats.iter().for_each(|cell| weights[cell] -= 2 * COMPLETE);
    // A cell's dominators are on every line that the cell is on. Lines lose, so they are no better moves.
    for cell in cells.iter() {
        if cells.contains(cell) {
            cells = (cells - dominators[cell]) | Cells::only(cell);
        }
    }
    OrderedMoves { cells, weights }
}
