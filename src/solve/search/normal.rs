//! What is known without search when a line wins. It all rests on an extra mark never hurting.

use super::lines::{COMPLETE, LinesBySide, LiveLines, OrderedMoves};
use super::node::{Node, StaticCheck};
use super::pairing;
use crate::game::Cells;

/// How many of the heaviest cells are tried as the one block that makes a pairing possible.
const BLOCKS_TRIED: usize = 8;

/// Settles `node` by threats, potential or pairing, or else reduces it to what matters.
#[inline(always)]
pub(super) fn examine(node: Node, lines: &[Cells], sides: &mut LinesBySide) -> StaticCheck {
    let LinesBySide { attacker, defender } = sides;
    let (attacker_turns, defender_turns) = node.turns();
    attacker.find(lines, node.attacker, node.empty, attacker_turns);
    if attacker.gaps().is_empty() {
        return StaticCheck::Settled(false);
    }
    defender.find(lines, node.defender, node.empty, defender_turns);

    let (mover, waiter) =
        if node.attacker_to_move { (&*attacker, &*defender) } else { (&*defender, &*attacker) };
    if !mover.threats.is_empty() {
        return StaticCheck::Settled(node.attacker_to_move);
    }
    match waiter.threats.first() {
        Some(_) if waiter.threats.len() > 1 => return StaticCheck::Settled(!node.attacker_to_move),
        Some(block) => return StaticCheck::Forced(block),
        None => {}
    }
    // From here on a line takes two moves, and the other side's answer in between.
    if node.plies >= 3 && forks(mover).next().is_some() {
        return StaticCheck::Settled(node.attacker_to_move);
    }
    if attacker_turns <= 2 && node.attacker_to_move || attacker_turns <= 1 {
        return StaticCheck::Settled(false);
    }

    drop_lines_with_own_pair(attacker, node.empty, defender.cover);
    // The Erdős–Selfridge theorem. The potential is the sum of the lines' weights, and a mark of the
    // attacker's at most doubles it. By always blocking the heaviest cell, the defender keeps it
    // from growing over a round of moves. So if it is below that of one complete line, none comes.
    if attacker.potential() << u8::from(node.attacker_to_move) < COMPLETE {
        return StaticCheck::Settled(false);
    }
    if node.attacker_to_move && pairing::find(attacker.gaps(), Cells::NONE).is_some() {
        return StaticCheck::Settled(false);
    }

    let empty = node.empty & (attacker.cover | defender.cover);
    let mut moves = empty;
    if !node.attacker_to_move {
        // The defender must stop every fork, or gain time with a threat of its own.
        for (fork, threats) in forks(attacker) {
            let stops = Cells::only(fork) | if threats.len() == 2 { threats } else { Cells::NONE };
            moves = moves & (stops | defender.threat_makers);
        }
    }
    let (attacker, defender) = (node.attacker & attacker.cover, node.defender & defender.cover);
    let reduced = Node { attacker, defender, empty, ..node };
    StaticCheck::Open(reduced.within(empty.len() as u8).trimmed(false), moves)
}

/// The moves that make two threats or more, each with its threats.
#[inline(always)]
fn forks(side: &LiveLines) -> impl Iterator<Item = (usize, Cells)> {
    let crossings =
        if side.threat_makers.len() < 3 { Cells::NONE } else { side.crossings(|gap| gap.len() == 2) };
    crossings.iter().map(|cell| (cell, side.threats_after(cell))).filter(|(_, threats)| threats.len() > 1)
}

/// Drops each line with two cells that are on no other line, nor among `shared`. The defender
/// answers one with the other, at no cost to the rest of the game.
#[inline(always)]
fn drop_lines_with_own_pair(attacker: &mut LiveLines, empty: Cells, shared: Cells) {
    loop {
        let shared = shared | attacker.crossings(|_| true);
        let is_needed = |gap: Cells| (gap - shared).len() < 2;
        if attacker.gaps().iter().all(|&gap| is_needed(gap)) {
            return;
        }
        attacker.retain(empty, is_needed);
    }
}

/// Orders the `cells` that [`examine`] left open, and drops those that need no trying.
#[inline(always)]
pub(super) fn moves(
    node: Node,
    cells: Cells,
    LinesBySide { attacker, defender }: &LinesBySide,
) -> OrderedMoves {
    let (mut moves, mut dominators) = (OrderedMoves::new(cells), [node.empty; 64]);
    attacker.weigh(1, &mut moves.weights, &mut dominators);
    let potential = attacker.potential();
    if node.attacker_to_move {
        moves.cells = unrefuted(&moves, attacker, potential);
    } else {
        for block in moves.clone().take(BLOCKS_TRIED).map(Cells::only) {
            if pairing::find(attacker.gaps(), block).is_some() {
                moves.cells = block;
                break;
            }
        }
    }
    if moves.cells.len() <= 1 {
        return moves;
    }

    // Move ordering, with factors found by trial. The attacker weighs mostly its own lines. The
    // defender prefers to block while the attacker's potential is low, and else to make threats.
    let is_thin = 2 * potential < 5 * COMPLETE;
    let factor = if node.attacker_to_move {
        32
    } else if is_thin {
        7
    } else {
        2
    };
    moves.weights.iter_mut().for_each(|weight| *weight *= factor);
    defender.weigh(4, &mut moves.weights, &mut dominators);
    if !node.attacker_to_move {
        defender.threat_makers.iter().for_each(|cell| moves.weights[cell] += 3 * COMPLETE);
    }

    // A dominator is on every line that the cell is on, so it is at least as good a move. Of
    // cells that dominate each other, the last one stays.
    let mut standing = node.empty;
    for cell in moves.cells.iter() {
        let is_outdone = !((dominators[cell] & standing) - Cells::only(cell)).is_empty();
        standing.0 ^= u64::from(is_outdone) << cell;
    }
    moves.cells = moves.cells & standing;
    moves
}

/// The attacks that still need trying. An attack is refuted if, after it and one block, the
/// potential is too low or the defender has a pairing.
#[inline(always)]
fn unrefuted(attacks: &OrderedMoves, attacker: &LiveLines, potential: i32) -> Cells {
    let (mut left, weights) = (attacks.cells, &attacks.weights);
    for block in attacks.clone().take(BLOCKS_TRIED) {
        let (potential, block) = (potential - weights[block], Cells::only(block));
        let strong = left.iter().map(|cell| u64::from(2 * (potential + weights[cell]) >= COMPLETE) << cell);
        left = left & (Cells(strong.sum()) | block);
        if let Some(paired) = pairing::find(attacker.gaps(), block) {
            left = left & (paired | block);
        }
        if left.is_empty() {
            break;
        }
    }
    left
}
