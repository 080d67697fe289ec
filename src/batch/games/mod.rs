//! Between decoding and evaluating: which game each row belongs to, and the boards that moves make.
//!
//! A game may go on in later tasks. Each task therefore takes a ticket, with which it follows its rows once all
//! earlier ones have been followed. Reading the rows and grading them run in parallel.

mod breaks;
pub(super) mod counter;
mod ledger;
mod log_rows;
pub(super) mod made_boards;
mod open_game;
pub(super) mod record;
pub(super) mod scout;

use std::ops::Range;

use self::counter::CountedGame;
use self::ledger::{Ledger, Unclear};
use self::log_rows::LogRows;
use self::made_boards::Referee;
use self::scout::Starters;
use crate::audit::{Audit, Facts, Grade, PerGame, RowFacts, TurnFacts};
use crate::batch::plan::Plan;
use crate::batch::schedule::tickets::{Ticket, TicketLock};
use crate::batch::stages::auditor::Judged;
use crate::game::{Board, Cells, Player};
use crate::input::{Decoded, InputError, Move, Records, RowKind};
use crate::output::Column;
use crate::sync::Stopwatch;
use crate::verdict::BoardVerdict;

/// What passes from task to task.
pub struct GameHandover {
    /// Under `--each-move`: the number of games so far.
    listed: Option<TicketLock<u64>>,
    ledger: Option<TicketLock<Ledger>>,
    /// A bit for each side that has blundered. That is known only after the evaluation.
    blunders: Option<TicketLock<PerGame<u8>>>,
    counted: Option<TicketLock<PerGame<CountedGame>>>,
}

/// One task's tickets. The next task waits until they are dropped.
pub struct GameTickets<'a> {
    listed: Option<Ticket<'a, u64>>,
    ledger: Option<Ticket<'a, Ledger>>,
    blunders: Option<Ticket<'a, PerGame<u8>>>,
    counted: Option<Ticket<'a, PerGame<CountedGame>>>,
    /// Whether the records at hand are the task's last, so that each ticket can be dropped as soon as it is used.
    pub is_ending: bool,
    /// Who started the game of each of the task's remaining records, where the [`scout`] could tell.
    starters: std::vec::IntoIter<Option<Player>>,
}

impl GameHandover {
    pub fn new(plan: &Plan, serial: &Stopwatch) -> GameHandover {
        let span_rows = plan.games.span_rows();
        GameHandover {
            listed: plan.games.each_move.then(|| TicketLock::new(0, serial)),
            ledger: span_rows.then(|| TicketLock::new(Ledger::new(plan, plan.games.interleaved), serial)),
            blunders: (span_rows && plan.uses(Column::FirstBlunder))
                .then(|| TicketLock::new(PerGame::default(), serial)),
            counted: span_rows.then(|| TicketLock::new(PerGame::default(), serial)),
        }
    }

    /// The tickets of the next task.
    pub fn tickets(&self, starters: Starters) -> GameTickets<'_> {
        GameTickets {
            listed: self.listed.as_ref().map(TicketLock::ticket),
            ledger: self.ledger.as_ref().map(TicketLock::ticket),
            blunders: self.blunders.as_ref().map(TicketLock::ticket),
            counted: self.counted.as_ref().map(TicketLock::ticket),
            is_ending: false,
            starters: starters.into_iter(),
        }
    }
}

impl GameTickets<'_> {
    /// Uses what has been counted of the games that come in pieces.
    pub fn count_on(&mut self, step: impl FnOnce(&mut PerGame<CountedGame>)) {
        use_ticket(&mut self.counted, self.is_ending, step);
    }
}

fn use_ticket<T, R>(
    ticket: &mut Option<Ticket<T>>,
    is_ending: bool,
    step: impl FnOnce(&mut T) -> R,
) -> Option<R> {
    let result = ticket.as_ref().map(|ticket| ticket.with(step));
    if is_ending {
        *ticket = None;
    }
    result
}

/// One worker's share of following the games.
pub struct Games<'a> {
    plan: &'a Plan,
    referee: Referee,
    log: LogRows<'a>,
    /// Under `--each-move`: the record that each row repeats, and the rows' boards as they are made.
    sources: Vec<u32>,
    made: Decoded,
    turns: Vec<TurnFacts>,
}

impl<'a> Games<'a> {
    pub fn new(plan: &'a Plan) -> Games<'a> {
        let (sources, made, turns) = Default::default();
        let referee = Referee::new(plan.checker.game, plan.checker.turn.first.assumed());
        Games { plan, referee, log: LogRows::new(plan), sources, made, turns }
    }

    /// The move of each row, if it has been read to make the boards.
    pub fn moves(&self) -> Option<&[Move]> {
        self.plan.games.makes_boards.then_some(&self.log.moves)
    }

    /// Gives each row its game and ply, and its board if that is made from moves.
    pub fn follow(
        &mut self,
        (records, source): (&mut Records, usize),
        decoded: &mut Decoded,
        tickets: &mut GameTickets,
        facts: &mut Facts,
    ) -> Result<(), InputError> {
        facts.agents = self.plan.games.agents;
        if self.plan.checker.turn.to_move.is_some() && !self.plan.games.makes_boards && self.plan.has_facts {
            let is_swapped =
                |board: &Board| self.plan.games.is_movers_view && board.occupied().len() % 2 == 1;
            facts.swapped = decoded.boards.iter().map(is_swapped).collect();
        }
        if self.plan.games.each_move {
            self.split_games(records, decoded, tickets, facts);
        } else if self.plan.games.span_rows() {
            self.join_rows((records, source), decoded, tickets, facts)?;
        } else if self.plan.has_facts {
            facts.rows.clear();
            facts.rows.resize(records.len(), RowFacts::default());
            if let Some(played) = &self.plan.played {
                for (facts, played) in facts.rows.iter_mut().zip(&played[records.boards_before()..]) {
                    (facts.game, facts.cell) = (played.game.into(), played.cell);
                }
            }
        }
        Ok(())
    }

    /// Makes a row of each move of each record. A record without moves stays one row.
    #[inline(never)]
    fn split_games(
        &mut self,
        records: &mut Records,
        decoded: &mut Decoded,
        tickets: &mut GameTickets,
        Facts { rows: facts, spans, name_text, names, .. }: &mut Facts,
    ) {
        let games = decoded.found.iter().filter(|found| !matches!(found, RowKind::Skipped(_))).count() as u64;
        let count_on = |listed: &mut u64| std::mem::replace(listed, *listed + games);
        let mut number = use_ticket(&mut tickets.listed, tickets.is_ending, count_on).unwrap_or(0);

        let Games { referee, log: LogRows { moves, .. }, sources, made, .. } = self;
        spans.clear();
        std::mem::swap(name_text, &mut decoded.lists.name_text);
        names.clear();
        let lists = &decoded.lists;
        let listed = |record: usize| match decoded.found[record] {
            RowKind::Board | RowKind::Starter(_) => lists.of(record),
            _ => 0..0,
        };
        let rows = (0..records.len()).map(|record| listed(record).len().max(1)).sum();
        let (boards, found) =
            (sized(&mut made.boards, rows, Board::EMPTY), sized(&mut made.found, rows, RowKind::Board));
        let (moves, sources) = (sized(moves, rows, Move::ABSENT), sized(sources, rows, 0));
        let (facts, mut row) = (sized(facts, rows, RowFacts::default()), 0);
        for (record, &own) in decoded.found.iter().enumerate() {
            let (is_row, listed) = (!matches!(own, RowKind::Skipped(_)), listed(record));
            if is_row {
                number += 1;
                spans.whole.push(row..row + listed.len().max(1));
            }
            if self.plan.games.has_names {
                names.extend_from_slice(lists.names.get(listed.clone()).unwrap_or_default());
                names.resize(row + listed.len().max(1), 0..0);
            }
            let game = RowFacts { game: number, ..RowFacts::default() };
            if listed.is_empty() {
                (boards[row], found[row], moves[row]) = (Board::EMPTY, own, Move::ABSENT);
                (sources[row], facts[row]) = (record as u32, game);
                row += 1;
            }
            let mut replay = referee.start(if let RowKind::Starter(side) = own { Some(side) } else { None });
            for (&played, ply) in lists.moves[listed].iter().zip(1..) {
                let mover;
                (boards[row], found[row], mover) = replay.play(referee, played);
                (moves[row], sources[row]) = (played, record as u32);
                facts[row] = RowFacts { ply, mover, ..game };
                row += 1;
            }
        }
        records.repeat(sources);
        std::mem::swap(&mut decoded.boards, &mut made.boards);
        std::mem::swap(&mut decoded.found, &mut made.found);
        decoded.is_mixed = is_mixed(&decoded.found);
    }

    /// Makes games of the rows of a log.
    fn join_rows(
        &mut self,
        (records, source): (&Records, usize),
        decoded: &mut Decoded,
        tickets: &mut GameTickets,
        facts: &mut Facts,
    ) -> Result<(), InputError> {
        self.log.read(records)?;
        for (found, starter) in decoded.found.iter_mut().zip(&mut tickets.starters) {
            if let (RowKind::Board, Some(side)) = (*found, starter) {
                *found = RowKind::Starter(side);
            }
        }
        facts.rows.resize(records.len(), RowFacts::default());
        let follow = |ledger: &mut Ledger| {
            ledger.rules.numbering = *self.plan.games.numbering.get().expect("the scout has settled it");
            ledger.follow((&self.log, source), decoded, facts)
        };
        if let Some(Err(Unclear(row))) = use_ticket(&mut tickets.ledger, tickets.is_ending, follow) {
            return Err(Unclear::question(records.line(row)).into());
        }
        decoded.is_mixed = is_mixed(&decoded.found);
        Ok(())
    }

    /// Adds the facts that depend on the verdicts and the grades.
    pub fn complete(&mut self, graded: Judged, tickets: &mut GameTickets, facts: &mut Facts) {
        if !self.plan.has_facts {
            return;
        }
        let Facts { rows: facts, spans, swapped, .. } = facts;
        let Judged { audits, played, .. } = graded;
        if self.plan.uses(Column::Move) && self.plan.played.is_none() {
            let cell = |Cells(cells)| {
                if cells.is_power_of_two() { cells.trailing_zeros() as u8 } else { RowFacts::NO_CELL }
            };
            match self.moves() {
                Some(moves) => {
                    facts.iter_mut().zip(moves).for_each(|(facts, played)| facts.cell = cell(played.cells))
                }
                None => facts.iter_mut().zip(played).for_each(|(facts, &played)| facts.cell = cell(played)),
            }
        }
        if !self.plan.games.makes_boards {
            // A move that can't be taken back has no board before it.
            let is_after = self.plan.readers.moves.as_ref().is_some_and(|moves| moves.is_after);
            let is_known = |it: &&BoardVerdict| !is_after || it.verdict.status.is_legal();
            graded.boards.update(&mut self.turns, |entry| TurnFacts::of(entry.filter(is_known)));
            let has_plies = self.plan.games.are_known();
            for (facts, &id) in facts.iter_mut().zip(graded.boards.ids) {
                let TurnFacts { mover, ply } = self.turns[id as usize];
                (facts.mover, facts.ply) = (mover, if has_plies { facts.ply } else { ply.into() });
            }
            for (facts, _) in facts.iter_mut().zip(&*swapped).filter(|(_, is_swapped)| **is_swapped) {
                facts.mover = facts.mover.map(|side| !side);
            }
        }
        if self.plan.uses(Column::FirstBlunder) {
            let mut mark = |sides: &mut u8, rows: Range<usize>| {
                mark_first_blunders(sides, &audits[rows.clone()], &mut facts[rows]);
            };
            use_ticket(&mut tickets.blunders, tickets.is_ending, |games| spans.carry_on(games, &mut mark));
            spans.whole.iter().for_each(|rows| mark(&mut 0, rows.clone()));
        }
    }
}

/// Gives a list a length, to be written over.
#[inline]
fn sized<T: Copy>(list: &mut Vec<T>, len: usize, filler: T) -> &mut [T] {
    list.resize(len, filler);
    &mut list[..len]
}

fn is_mixed(found: &[RowKind]) -> bool {
    found.iter().fold(false, |is_mixed, found| is_mixed | !matches!(found, RowKind::Board))
}

/// `sides` has a bit for each side that has blundered in the game of these rows.
#[inline]
fn mark_first_blunders(sides: &mut u8, audits: &[Audit], facts: &mut [RowFacts]) {
    for (facts, &(_, grade, _)) in facts.iter_mut().zip(audits) {
        let blunder = u8::from(grade == Some(Grade::Blunder)) << u8::from(facts.mover == Some(Player::O));
        facts.first_blunder = grade.map(|_| blunder & !*sides != 0);
        *sides |= blunder;
    }
}
