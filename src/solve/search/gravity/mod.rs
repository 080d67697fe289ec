//! The search when marks fall.
//!
//! All the moves of a node are looked at together, in the lanes of one vector. So each gets a
//! [follow-up](follow_up) proof attempt, a look in the table and a weight for about the cost of one.

mod book;
mod children;
mod follow_up;
mod grid;
mod history;
mod moves;
mod order;

use std::ops::ControlFlow::{self, Break, Continue};

use fearless_simd::{dispatch, prelude::*};

use super::budget::Stopped;
use super::node::Node;
use super::prover::Prover;
use super::transposition::Key;
use crate::game::{Cells, Game, Symmetries};
use children::LANES;
use grid::{Grid, Side};
pub(super) use history::History;
use moves::{ANY_GRID, CONNECT_FOUR, Moves};

/// Up to this many marks, a position shares its key with its mirror image. Later a search rarely meets both.
const MIRRORED_MARKS: usize = 16;

/// The search of one game with gravity.
pub(super) struct Gravity {
    grid: Grid,
    /// The cells of each column, a vector at a time.
    columns: Vec<[u64; LANES]>,
    mirror: Symmetries,
    has_book: bool,
}

/// A node that the next two plies don't settle, with what was worked out on the way to it.
struct OpenNode {
    node: Node,
    key: Key,
    /// The cells of the lines that are open to the side to move.
    cover: u64,
    /// The empty cells that complete a line for the side that has just moved.
    threats: u64,
    /// The moves that don't lose at once.
    moves: u64,
    last_move: u8,
}

impl Gravity {
    /// `None` if every empty cell is playable, as it is without gravity or on a single row.
    pub fn new(game: &Game, use_book: bool) -> Option<Gravity> {
        let size = game.size();
        let group = |first| std::array::from_fn(|lane| size.column(first + lane).0);
        (game.has_gravity() && size.rows() > 1).then(|| Gravity {
            grid: Grid::new(game),
            columns: (0..size.columns()).step_by(LANES).map(group).collect(),
            mirror: game.symmetries(),
            has_book: use_book && *game == Game::connect_four(),
        })
    }

    /// Whether the attacker wins.
    pub fn wins(&self, prover: &mut Prover, node: Node) -> Result<bool, Stopped> {
        let (node, empty) = (node.trimmed(false), node.empty.0);
        let [mover, waiter] = node.marks_by_turn().map(|marks| Side::new(&self.grid, marks.0, empty));
        let moves = match sensible_moves(&self.grid, node, [mover, waiter]) {
            Break(wins) => return Ok(wins),
            Continue(moves) => moves,
        };
        let mut key = Key::new([mover.useful(empty), waiter.useful(empty)], node.attacker_to_move);
        if node.marks() <= MIRRORED_MARKS {
            key = key.least_image(&self.mirror);
        }
        if let Some(wins) = prover.proofs.table(node.plies).get(key, node.plies) {
            return Ok(wins);
        }
        let open = OpenNode { node, key, cover: mover.cover, threats: waiter.threats, moves, last_move: 0 };
        dispatch!(prover.level, simd => match self.grid.is_connect_four() {
            true => self.search::<_, CONNECT_FOUR>(simd, prover, &open),
            false => self.search::<_, ANY_GRID>(simd, prover, &open),
        })
    }

    /// Whether the attacker wins, on a grid of at most `WIDTH` columns.
    #[inline(always)]
    fn search<S: Simd, const WIDTH: usize>(
        &self,
        simd: S,
        prover: &mut Prover,
        open: &OpenNode,
    ) -> Result<bool, Stopped> {
        simd.vectorize(
            #[inline(always)]
            move || {
                let (node, mut moves) = (open.node, Moves::<WIDTH>::NONE);
                let is_opening = node.marks() <= book::PLIES && self.has_book;
                if is_opening && let Some(wins) = book::wins(node) {
                    return Ok(wins);
                }
                // Nodes within the book's depth aren't counted, so that no budget makes an opening unknown.
                let start = if is_opening { prover.nodes } else { prover.visit()? };
                if let Break(wins) = moves.find(simd, self, prover.proofs, open) {
                    return Ok(wins);
                }
                let (wanted, mut found) = (node.attacker_to_move, false);
                while !found && let Some(child) = moves.take_best(open) {
                    found = self.search::<S, WIDTH>(simd, prover, &child)? == wanted;
                    if found && Cells(open.moves).len() > 1 {
                        let columns = if WIDTH == CONNECT_FOUR { WIDTH } else { self.grid.columns as usize };
                        let successes = prover.proofs.history().after(open.last_move, wanted);
                        successes.note(&moves.cells[..columns], child.last_move);
                    } else if !found && prover.should_share(start, moves.untried) {
                        let rest = std::iter::from_fn(|| moves.take_best(open));
                        found = prover.share(node, rest.map(|child| child.last_move.into()).collect())?;
                    }
                }
                prover.remember(node, open.key, found == wanted, start);
                Ok(found == wanted)
            },
        )
    }
}

/// The moves that don't let the other side win at once, unless the next two plies settle the node.
fn sensible_moves(grid: &Grid, node: Node, [mover, waiter]: [Side<u64>; 2]) -> ControlFlow<bool, u64> {
    let (is_attacker, playable) = (node.attacker_to_move, grid.playable(node.empty.0));
    let blocks = playable & waiter.threats;
    let moves = if blocks == 0 { playable } else { blocks } & !grid.down(waiter.threats);
    if playable & mover.threats != 0 {
        Break(is_attacker && node.plies > 0)
    } else if node.plies < 2 || if is_attacker { mover.cover } else { waiter.cover } == 0 {
        Break(false)
    } else if moves == 0 || blocks.count_ones() > 1 {
        Break(!is_attacker)
    } else if node.plies == 2 {
        Break(false)
    } else {
        Continue(moves)
    }
}
