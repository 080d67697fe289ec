//! What is known without search when a line wins. It all rests on an extra mark never hurting.

use super::lines::{COMPLETE, LiveLines, Moves, Sides};
use super::node::{Finding, Node};
use super::pairing;
use crate::game::Cells;

/// Settles `node` by threats, potential or pairing, or else reduces it to what matters.
#[inline(always)]
pub(super) fn examine(node: Node, lines: &[Cells], sides: &mut Sides) -> Finding {
    let Sides { attacker, defender } = sides;
    let (attacker_turns, defender_turns) = node.turns();
    attacker.find(lines, node.attacker, node.empty, attacker_turns);
    if attacker.gaps().is_empty() {
        return Finding::Settled(false);
    }
    defender.find(if node.one_sided { &[] } else { lines }, node.defender, node.empty, defender_turns);

    let (mover, waiter) =
        if node.attacker_to_move { (&*attacker, &*defender) } else { (&*defender, &*attacker) };
    if !mover.threats.is_empty() {
        return Finding::Settled(node.attacker_to_move);
    }
    match waiter.threats.first() {
        Some(_) if waiter.threats.len() > 1 => return Finding::Settled(!node.attacker_to_move),
        Some(block) => return Finding::Forced(block),
        None => {}
    }
    // From here on a line takes two moves, and the other side's answer in between.
    if node.plies >= 3 && forks(mover).next().is_some() {
        return Finding::Settled(node.attacker_to_move);
    }
    if attacker_turns <= 2 && node.attacker_to_move || attacker_turns <= 1 {
        return Finding::Settled(false);
    }

    let one_sided = defender.gaps().is_empty();
    drop_lines_with_own_pair(attacker, node.empty, defender.cover);
    // Erdős and Selfridge: the defender can keep the potential from growing over a round of moves.
    if attacker.potential() << u8::from(node.attacker_to_move) < COMPLETE {
        return Finding::Settled(false);
    }
    if node.attacker_to_move && pairing::find(attacker.gaps(), Cells::NONE).is_some() {
        return Finding::Settled(false);
    }

    let empty = node.empty & (attacker.cover | defender.cover);
    let mut moves = empty;
    if !node.attacker_to_move {
        // Only stopping every fork will do, or a threat that gains time.
        for (fork, threats) in forks(attacker) {
            let stops = Cells::only(fork) | if threats.len() == 2 { threats } else { Cells::NONE };
            moves = moves & (stops | defender.threat_makers);
        }
    }
    let (attacker, defender) = (node.attacker & attacker.cover, node.defender & defender.cover);
    let reduced = Node { attacker, defender, empty, one_sided, ..node };
    Finding::Open(reduced.within(empty.len() as u8).trimmed(false), moves)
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
pub(super) fn moves(node: Node, mut cells: Cells, sides: &Sides) -> Moves {
    let (mut weights, mut companions) = ([0; 64], [node.empty; 64]);
    sides.attacker.weigh(1, &mut weights, &mut companions);
    if node.attacker_to_move {
        cells = without_answered(cells, &sides.attacker, &weights);
    }
    if !cells.is_empty() {
        weights.iter_mut().for_each(|weight| *weight *= if node.attacker_to_move { 8 } else { 4 });
        sides.defender.weigh(4, &mut weights, &mut companions);
    }
    // A companion is on every line that the cell is on, so it is at least as good a move. Of
    // cells that are each other's companions, the last one stays.
    let mut standing = node.empty;
    for cell in cells.iter() {
        if !((companions[cell] & standing) - Cells::only(cell)).is_empty() {
            standing = standing - Cells::only(cell);
        }
    }
    Moves { cells: cells & standing, weights }
}

/// Drops the attacks after which one good reply leaves a low potential or a pairing.
#[inline(always)]
fn without_answered(mut attacks: Cells, attacker: &LiveLines, weights: &[i32; 64]) -> Cells {
    let potential = attacker.potential();
    for reply in (Moves { cells: attacks & attacker.cover, weights: *weights }).take(8) {
        let (left, reply) = (potential - weights[reply], Cells::only(reply));
        let strong = attacks.iter().map(|cell| u64::from(2 * (left + weights[cell]) >= COMPLETE) << cell);
        attacks = attacks & (Cells(strong.sum()) | reply);
        match pairing::find(attacker.gaps(), reply) {
            Some(paired) => attacks = attacks & (paired | reply),
            None => {}
        }
        if attacks.is_empty() {
            break;
        }
    }
    attacks
}
