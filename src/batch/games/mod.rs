//! Between decoding and evaluating: which game each row belongs to, and the boards that moves make.
//!
//! A game may begin in one task and end in another. Each task therefore takes a ticket, with which it
//! learns how the open game stands and leaves how its own last game does. All else runs in parallel.

pub(super) mod boundaries;
pub(super) mod counter;
pub(super) mod made_boards;
pub(super) mod record;
pub(super) mod starters;

use self::boundaries::{Boundaries, LastRow};
use self::counter::CountedGame;
use self::made_boards::{LoggedGame, Referee};
use self::starters::Starters;
use crate::audit::{Audit, Facts, Grade, MoveReader, RowFacts, TurnFacts};
use crate::batch::plan::Plan;
use crate::batch::schedule::tickets::{Ticket, TicketLock};
use crate::batch::stages::auditor::Judged;
use crate::game::{Board, Cells, Player};
use crate::input::{Decoded, InputError, Move, Records, RowKind};
use crate::output::Column;
use crate::sync::Stopwatch;
use crate::verdict::{BoardVerdict, Unreadable};

/// The last game of the rows so far.
#[derive(Clone, Copy)]
struct OpenGame {
    number: u64,
    plies: u32,
    /// The highest number that its next row can have under `--ply`, unless a row is lost.
    next_ply: i64,
    replay: LoggedGame,
    /// The board of its last row, where rows have their own.
    board: Board,
}

/// What passes from task to task.
pub struct GameHandover {
    games: Option<TicketLock<(OpenGame, LastRow)>>,
    /// Whether each side has blundered in the open game. That is known only after the evaluation.
    blunders: Option<TicketLock<[bool; 2]>>,
    counted: Option<TicketLock<CountedGame>>,
}

/// One task's tickets. The next task waits until they are dropped.
pub struct GameTickets<'a> {
    games: Option<Ticket<'a, (OpenGame, LastRow)>>,
    blunders: Option<Ticket<'a, [bool; 2]>>,
    counted: Option<Ticket<'a, CountedGame>>,
    /// Whether the records at hand are the task's last, so that each ticket can be dropped as soon as it is used.
    pub is_ending: bool,
    /// Who started the game of each of the task's remaining records, where the [scout](self::starters) could
    /// tell.
    starters: std::vec::IntoIter<Option<Player>>,
}

impl GameHandover {
    pub fn new(plan: &Plan, serial: &Stopwatch) -> GameHandover {
        let open =
            OpenGame { number: 0, plies: 0, next_ply: 0, replay: LoggedGame::EMPTY, board: Board::EMPTY };
        let span_rows = plan.games.span_rows();
        GameHandover {
            games: plan.games.are_known().then(|| TicketLock::new((open, LastRow::default()), serial)),
            blunders: (span_rows && plan.uses(Column::FirstBlunder))
                .then(|| TicketLock::new([false; 2], serial)),
            counted: span_rows.then(|| TicketLock::new(CountedGame::default(), serial)),
        }
    }

    /// The tickets of the next task.
    pub fn tickets(&self, starters: Starters) -> GameTickets<'_> {
        GameTickets {
            games: self.games.as_ref().map(TicketLock::ticket),
            blunders: self.blunders.as_ref().map(TicketLock::ticket),
            counted: self.counted.as_ref().map(TicketLock::ticket),
            is_ending: false,
            starters: starters.into_iter(),
        }
    }
}

impl GameTickets<'_> {
    /// Uses what has been counted of the open game, if games span rows.
    pub fn count_on(&mut self, step: impl FnOnce(&mut CountedGame)) {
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
    boundaries: Boundaries<'a>,
    /// Where rows have a move and no board.
    reader: Option<MoveReader>,
    /// Where boards are made from moves: each row's move.
    moves: Vec<Move>,
    /// Under `--each-move`: the record that each row repeats, and the rows' boards as they are made.
    sources: Vec<u32>,
    made: Decoded,
    turns: Vec<TurnFacts>,
}

impl<'a> Games<'a> {
    pub fn new(plan: &'a Plan) -> Games<'a> {
        let reader = if plan.games.makes_boards { plan.readers.moves.clone() } else { None };
        let boundaries = Boundaries::new(&plan.games);
        let (moves, sources, made, turns) = Default::default();
        let referee = Referee::new(plan.checker.game, plan.checker.turn.first.assumed());
        Games { plan, referee, boundaries, reader, moves, sources, made, turns }
    }

    /// The move of each row, if it has been read to make the boards.
    pub fn moves(&self) -> Option<&[Move]> {
        self.plan.games.makes_boards.then_some(&self.moves)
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
        if self.plan.games.each_move {
            self.split_games(records, decoded, tickets, facts);
        } else if self.plan.has_facts {
            facts.rows.clear();
            facts.rows.resize(records.len(), RowFacts::default());
            if let Some(played) = &self.plan.played {
                for (facts, played) in facts.rows.iter_mut().zip(&played[records.boards_before()..]) {
                    (facts.game, facts.cell) = (played.game.into(), played.cell);
                }
            }
            if self.plan.games.span_rows() {
                self.join_rows((records, source), decoded, tickets, &mut facts.rows)?;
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
        Facts { rows: facts, name_text, names, .. }: &mut Facts,
    ) {
        let games = decoded.found.iter().filter(|found| !matches!(found, RowKind::Skipped(_))).count() as u64;
        let count_on = |(open, _): &mut (OpenGame, _)| {
            open.number += games;
            open.number - games
        };
        let mut number = use_ticket(&mut tickets.games, tickets.is_ending, count_on).unwrap_or(0);

        let Games { referee, moves, sources, made, .. } = self;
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
            number += u64::from(is_row);
            if self.plan.games.has_names {
                names.extend_from_slice(lists.names.get(listed.clone()).unwrap_or_default());
                names.resize(row + listed.len().max(1), 0..0);
            }
            let game = RowFacts { game: number, starts_game: is_row, ..RowFacts::default() };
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
                facts[row] = RowFacts { ply, mover, starts_game: ply == 1, ..game };
                row += 1;
            }
        }
        records.repeat(sources);
        std::mem::swap(&mut decoded.boards, &mut made.boards);
        std::mem::swap(&mut decoded.found, &mut made.found);
        decoded.is_mixed = is_mixed(&decoded.found);
    }

    /// Makes games of runs of rows.
    #[inline(never)]
    fn join_rows(
        &mut self,
        (records, source): (&Records, usize),
        decoded: &mut Decoded,
        tickets: &mut GameTickets,
        facts: &mut [RowFacts],
    ) -> Result<(), InputError> {
        self.moves.clear();
        if let Some(reader) = &mut self.reader {
            self.moves.extend((0..records.len()).map(|row| reader.read(records, row)));
            if reader.lacks_base() && self.moves.iter().any(|played| played.is_readable()) {
                return Err(MoveReader::ask_for_base().into());
            }
        }
        let edges = self.boundaries.mark(records, &decoded.found, facts);
        let carry_on = |(open, last): &mut (OpenGame, LastRow)| {
            edges.join((records, source), last, facts);
            let (before, from) = (*open, last_start(facts));
            open.number += facts[..from].iter().filter(|row| row.starts_game).count() as u64;
            for (row, mut facts) in facts.iter().copied().enumerate().skip(from) {
                self.step(open, row, (decoded.boards[row], decoded.found[row]), &mut facts);
            }
            before
        };
        let Some(mut open) = use_ticket(&mut tickets.games, tickets.is_ending, carry_on) else {
            return Ok(());
        };
        let fewest_moves = 2 * self.plan.checker.game.line() - 1;
        self.boundaries.refuse_scattered_games(records, facts, fewest_moves, open.number == 0)?;
        let rows = facts.iter_mut().zip(decoded.boards.iter_mut().zip(&mut decoded.found));
        for (row, (facts, (board, found))) in rows.enumerate() {
            if let Some(made) = self.step(&mut open, row, (*board, *found), facts) {
                (*board, *found) = made;
            }
        }
        let rows = decoded.found.iter_mut().zip(&mut tickets.starters);
        for (found, starter) in rows.filter(|(found, _)| **found == RowKind::Board) {
            *found = starter.map_or(RowKind::Board, RowKind::Starter);
        }
        decoded.is_mixed = is_mixed(&decoded.found);
        Ok(())
    }

    /// Adds a row to the open game, or starts the next with it. Returns its board, if that is made here.
    #[inline(always)]
    fn step(
        &self,
        open: &mut OpenGame,
        row: usize,
        (board, found): (Board, RowKind),
        facts: &mut RowFacts,
    ) -> Option<(Board, RowKind)> {
        if matches!(found, RowKind::Skipped(_)) {
            return None;
        }
        open.number += u64::from(facts.starts_game);
        open.plies = if facts.starts_game { 1 } else { open.plies.saturating_add(1) };
        (facts.game, facts.ply) = (open.number, open.plies);

        let Some(mut played) = self.moves.get(row).copied() else {
            facts.is_unchanged = board == if facts.starts_game { Board::EMPTY } else { open.board };
            open.board = board;
            return None;
        };
        if let RowKind::Turn(side) = found {
            played = played.made_by(Some(side));
        }
        if facts.starts_game {
            let starter = if let RowKind::Starter(side) = found { Some(side) } else { played.side() };
            open.replay = self.referee.start(starter);
        }
        if let Some(first) = self.plan.games.first_ply {
            let expected = if facts.starts_game { first } else { open.next_ply };
            let ply = self.boundaries.stated_plies[row].unwrap_or(expected);
            open.next_ply = ply.saturating_add(1);
            if ply > expected {
                open.replay.lose_track();
            }
        }
        let cause = match found {
            RowKind::Unreadable(cause) => cause,
            RowKind::BadTurn if played.is_readable() => Unreadable::BadTurn,
            _ => {
                let (board, found, mover) = open.replay.play(&self.referee, played);
                facts.mover = mover;
                return Some((board, found));
            }
        };
        open.replay.lose_track();
        Some((Board::EMPTY, RowKind::Unreadable(cause)))
    }

    /// Adds the facts that depend on the verdicts and the grades.
    pub fn complete(&mut self, graded: Judged, tickets: &mut GameTickets, facts: &mut [RowFacts]) {
        if !self.plan.has_facts {
            return;
        }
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
        }
        if self.plan.uses(Column::FirstBlunder) {
            let carry_on = |blundered: &mut [bool; 2]| {
                let (before, from) = (*blundered, last_start(facts));
                mark_first_blunders(blundered, &audits[from..], &mut facts[from..]);
                before
            };
            let mut blundered =
                use_ticket(&mut tickets.blunders, tickets.is_ending, carry_on).unwrap_or_default();
            mark_first_blunders(&mut blundered, audits, facts);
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

/// The row on which the last game starts, or 0 if it started earlier.
fn last_start(facts: &[RowFacts]) -> usize {
    facts.iter().rposition(|row| row.starts_game).unwrap_or(0)
}

fn mark_first_blunders(blundered: &mut [bool; 2], audits: &[Audit], facts: &mut [RowFacts]) {
    // A bit for each side, so that neither the start of a game nor a blunder is a branch.
    let mut sides = u8::from(blundered[0]) | u8::from(blundered[1]) << 1;
    for (facts, &(_, grade, _)) in facts.iter_mut().zip(audits) {
        sides *= u8::from(!facts.starts_game);
        let blunder = u8::from(grade == Some(Grade::Blunder)) << u8::from(facts.mover == Some(Player::O));
        facts.first_blunder = grade.map(|_| blunder & !sides != 0);
        sides |= blunder;
    }
    *blundered = [sides & 1 != 0, sides & 2 != 0];
}
