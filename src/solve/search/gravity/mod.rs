//! What is known without search when marks fall.
//!
//! All the moves of a node are looked at together, in the lanes of one vector. So each gets a
//! [follow-up](follow_up) proof attempt, a look in the table and a weight for about the cost of one.

mod book;
mod children;
mod follow_up;
mod grid;
mod order;

use std::ops::ControlFlow::{self, Break, Continue};

use fearless_simd::{prelude::*, u64x8};

use super::lines::OrderedMoves;
use super::node::Node;
use super::proofs::Proofs;
use super::prover::Branching;
use super::transposition::Key;
use crate::game::{Cells, Game, Symmetries};
use children::{Children, LANES};
use follow_up::FollowUp;
use grid::{Grid, Side};

/// Up to so many marks, a position shares its key with its mirror image. Later the two rarely meet.
const MIRRORED_MARKS: usize = 11;

/// The shortcuts for one game with gravity.
pub(super) struct Gravity {
    grid: Grid,
    /// The cells of each column, a vector at a time.
    columns: Vec<[u64; LANES]>,
    has_book: bool,
}

impl Gravity {
    /// `None` if every empty cell is playable, as it is without gravity or on a single row.
    pub fn new(game: &Game, use_book: bool) -> Option<Gravity> {
        let size = game.size();
        let group = |first| std::array::from_fn(|lane| size.column(first + lane).0);
        (game.has_gravity() && size.rows() > 1).then(|| Gravity {
            grid: Grid::new(game),
            columns: (0..size.columns()).step_by(LANES).map(group).collect(),
            has_book: use_book && *game == Game::connect_four(),
        })
    }

    /// Whether the attacker wins, if that is plain or known, or else the moves to try.
    #[inline(always)]
    pub fn expand<S: Simd>(
        &self,
        simd: S,
        symmetries: &Symmetries,
        proofs: Proofs,
        node: Node,
    ) -> ControlFlow<bool, Branching> {
        match self.grid.as_connect_four() {
            Some(grid) => self.expand_on(simd, &grid, &self.columns[..1], symmetries, proofs, node),
            None => self.expand_on(simd, &self.grid, &self.columns, symmetries, proofs, node),
        }
    }

    #[inline(always)]
    fn expand_on<S: Simd>(
        &self,
        simd: S,
        grid: &Grid,
        columns: &[[u64; LANES]],
        symmetries: &Symmetries,
        proofs: Proofs,
        node: Node,
    ) -> ControlFlow<bool, Branching> {
        let node = node.trimmed(false);
        let (is_attacker, empty, empty_count) = (node.attacker_to_move, node.empty.0, node.empty.len());
        let [mover, waiter] = node.marks_by_turn();
        let sides @ [mover, waiter] = [Side::new(grid, mover.0, empty), Side::new(grid, waiter.0, empty)];
        let moves = sensible_moves(grid, node, sides)?;

        let marks = (grid.rows * grid.columns) as usize - empty_count;
        if self.has_book && marks == book::PLIES {
            book::answer(node)?;
        }
        let key = |useful: [u64; 2], attacker_to_move, marks| {
            let key = Key::new(useful, attacker_to_move);
            if marks <= MIRRORED_MARKS { key.least_image(symmetries) } else { key }
        };
        let own_key = key([mover.useful(empty), waiter.useful(empty)], is_attacker, marks);
        if let Some(wins) = proofs.table(node.plies).get(own_key, node.plies) {
            return Break(wins);
        }

        let child_proofs = proofs.table(node.plies - 1);
        let (mut ordered, is_even) = (OrderedMoves::new(Cells::NONE), empty_count % 2 == 1);
        for &columns in columns {
            let children = Children::new(grid, u64x8::load_array(simd, columns) & moves, sides, empty);
            if (children.exist() & children.replies.simd_eq(0)).any_true() {
                return Break(is_attacker);
            }
            if node.plies == 3 {
                continue;
            }
            let useful = [children.waiter.useful(children.empty), children.mover.useful(children.empty)];
            let child_key = |lane: usize| key([useful[0][lane], useful[1][lane]], !is_attacker, marks + 1);
            let lanes = Cells(children.exist().to_bitmask()).iter().map(|lane| lane % LANES);
            for lane in lanes.clone() {
                child_proofs.prefetch(child_key(lane));
            }
            let follow_up = FollowUp::new(grid, &children, is_even);
            // An attacker wins on a ply of its own, so one more than the plies is still in time.
            let to_spare = (empty_count - usize::from(node.plies)).saturating_sub(1) as u64;
            let succeeds = match is_attacker {
                true => follow_up.wins & follow_up.unreached.simd_ge(to_spare),
                false => follow_up.holds | children.waiter.cover.simd_eq(0),
            };
            if (children.exist() & succeeds).any_true() {
                return Break(is_attacker);
            }

            let weights = order::weights(grid, &children, &follow_up, is_even, is_attacker);
            for lane in lanes {
                let known = child_proofs.get(child_key(lane), node.plies - 1);
                if known == Some(is_attacker) {
                    return Break(is_attacker);
                }
                let cell = children.moved[lane].trailing_zeros() as usize % 64;
                ordered.weights[cell] = weights[lane];
                ordered.cells.0 |= u64::from(known.is_none()) << cell;
            }
        }
        if ordered.cells.is_empty() {
            return Break(!is_attacker);
        }
        Continue(Branching { node, key: own_key, moves: ordered })
    }
}

/// The moves that don't let the other side win at once, unless the next two plies settle the node.
#[inline(always)]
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
