//! The depth-first proof search, which spreads over threads where a subtree turns out to be large.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::budget::{NodeBudget, Stopped};
use super::lines::{LinesBySide, LiveLines, OrderedMoves};
use super::node::{Node, StaticCheck};
use super::proofs::Proofs;
use super::transposition::Key;
use super::{Search, SearchLimits, misere, normal};
use crate::game::Cells;

/// Nodes between two looks at the budget and the cancel flag.
const NODES_PER_REPORT: u64 = 256;
/// A node's remaining moves are offered to other threads once it has cost this many nodes.
const NODES_BEFORE_SHARING: u64 = 1000;

/// One thread's part in a search.
pub(super) struct Prover<'a> {
    search: &'a Search,
    limits: SearchLimits<'a>,
    budget: &'a NodeBudget<'a>,
    pub level: Level,
    pub proofs: Proofs<'a>,
    sides: LinesBySide,
    pub nodes: u64,
    reported: u64,
    next_report: u64,
}

/// A node that no shortcut settles, with the moves that must be searched.
struct Branching {
    node: Node,
    key: Key,
    moves: OrderedMoves,
}

impl<'a> Prover<'a> {
    pub fn new(search: &'a Search, limits: SearchLimits<'a>, budget: &'a NodeBudget<'a>) -> Prover<'a> {
        let sides =
            LinesBySide { attacker: LiveLines::new(&search.lines), defender: LiveLines::new(&search.lines) };
        Prover {
            search,
            limits,
            budget,
            level: Level::new(),
            proofs: search.proofs.for_this_thread(),
            sides,
            nodes: 0,
            reported: 0,
            next_report: 0,
        }
    }

    /// Whether the attacker wins, or `None` if a search of `nodes` nodes doesn't tell.
    pub fn attempt(&mut self, node: Node, nodes: u64) -> Result<Option<bool>, Stopped> {
        let budget = NodeBudget::new(nodes, Some(self.budget));
        let wins = Prover::new(self.search, self.limits, &budget).wins(node);
        wins.map(Some).or_else(|Stopped| self.report().map(|()| None))
    }

    /// Whether the attacker wins.
    pub fn wins(&mut self, node: Node) -> Result<bool, Stopped> {
        if let Some(gravity) = &self.search.gravity {
            return gravity.wins(self, node);
        }
        let start = self.visit()?;
        let Branching { node, key, mut moves } = match dispatch!(self.level, _ => self.expand(node)) {
            Break(wins) => return Ok(wins),
            Continue(branching) => branching,
        };
        let (wanted, mut found) = (node.attacker_to_move, false);
        while !found && let Some(cell) = moves.next() {
            found = self.wins(node.after(cell))? == wanted;
            if !found && self.should_share(start, moves.cells) {
                found = self.share(node, moves.by_ref().collect())?;
            }
        }
        self.remember(node, key, found == wanted, start);
        Ok(found == wanted)
    }

    /// Counts a node, and gives the count so far.
    #[inline(always)]
    pub fn visit(&mut self) -> Result<u64, Stopped> {
        if self.nodes >= self.next_report {
            self.report()?;
        }
        self.nodes += 1;
        Ok(self.nodes)
    }

    /// Stores the answer for `node`. `start` is the node count when its search began, which gives its cost.
    #[inline(always)]
    pub fn remember(&self, node: Node, key: Key, wins: bool, start: u64) {
        self.proofs.table(node.plies).put(key, node.plies, wins, self.nodes - start);
    }

    /// Whether to [share](Prover::share) a node's `untried` moves with other threads. `start` is the node
    /// count when its search began.
    #[inline(always)]
    pub fn should_share(&self, start: u64, untried: Cells) -> bool {
        self.nodes - start > NODES_BEFORE_SHARING && self.limits.parallel && untried.len() > 1
    }

    /// Follows forced moves until the answer is plain or known, or there is a choice.
    #[inline(always)]
    fn expand(&mut self, node: Node) -> ControlFlow<bool, Branching> {
        let Search { game, lines, symmetries, .. } = self.search;
        let (is_misere, sides) = (game.is_misere(), &mut self.sides);
        let mut node = node.trimmed(is_misere);
        let (node, cells) = loop {
            match if is_misere {
                misere::examine(node, game.size(), lines, sides)
            } else {
                normal::examine(node, lines, sides)
            } {
                StaticCheck::Settled(wins) => return Break(wins),
                StaticCheck::Forced(cell) => node = node.after(cell),
                StaticCheck::Open(node, cells) => break (node, cells),
            }
            self.nodes += 1;
        };
        let open = [(node.attacker | node.empty).0, (node.defender | node.empty).0];
        let key = Key::new(open, node.attacker_to_move).least_image(symmetries);
        if let Some(wins) = self.proofs.table(node.plies).get(key, node.plies) {
            return Break(wins);
        }
        let moves =
            if is_misere { misere::moves(node, cells, sides) } else { normal::moves(node, cells, sides) };
        Continue(Branching { node, key, moves })
    }

    /// Whether one of `moves` succeeds for the side to move. Idle threads take some of them, and the
    /// first to succeed stops the others.
    #[inline(never)]
    pub fn share(&mut self, node: Node, moves: Vec<usize>) -> Result<bool, Stopped> {
        self.report()?;
        let (search, limits) = (self.search, self.limits);
        let budget = NodeBudget::new(u64::MAX, Some(self.budget));
        let try_move = |cell| {
            let mut prover = Prover::new(search, limits, &budget);
            let succeeds = prover.wins(node.after(cell)).map(|wins| wins == node.attacker_to_move);
            if let Ok(true) = succeeds {
                budget.stop();
            }
            (succeeds, prover.nodes)
        };
        let tried: Vec<_> = moves.into_par_iter().with_max_len(1).map(try_move).collect();
        let nodes: u64 = tried.iter().map(|(_, nodes)| nodes).sum();
        (self.nodes, self.reported) = (self.nodes + nodes, self.reported + nodes);
        if tried.iter().any(|(succeeds, _)| matches!(succeeds, Ok(true))) {
            return Ok(true);
        }
        tried.into_iter().try_fold(false, |_, (succeeds, _)| succeeds)
    }

    /// Accounts for the nodes since the last report, and tells whether to go on.
    #[cold]
    fn report(&mut self) -> Result<(), Stopped> {
        let nodes = self.nodes - std::mem::replace(&mut self.reported, self.nodes);
        if nodes > 0 {
            let all = self.search.nodes.fetch_add(nodes, Relaxed);
            self.proofs.grow_for(all, self.nodes);
        }
        let left = self.budget.spend(nodes);
        self.next_report = self.nodes + left.min(NODES_PER_REPORT);
        if left == 0 || self.limits.cancel.load(Relaxed) { Err(Stopped) } else { Ok(()) }
    }
}

impl Drop for Prover<'_> {
    fn drop(&mut self) {
        _ = self.report();
    }
}
