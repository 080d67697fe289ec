//! Which game each row of a log belongs to. The rows come in order, so the result can't depend on how they are cut.
//!
//! When another id comes, a game that has ended is closed, and an unfinished one is set aside for its id.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::breaks::Break;
use super::log_rows::{GameId, LogRow, LogRows, NO_ID};
use super::open_game::{LogRules, OpenGame};
use crate::audit::{Facts, GameSpans};
use crate::batch::plan::Plan;
use crate::input::{Decoded, Flags, Question, RowKind};
use crate::memory::{MemoryBudget, hash_table_bytes};

/// Until a log proves to be interleaved, only so many unfinished games are kept, and of earlier ones only the ids.
const RECENT_GAMES: usize = 4096;
/// The same for games of one row. Those that are played in step all have their first before any has its second.
const GAMES_IN_STEP: usize = 16 * RECENT_GAMES;
/// Some logs follow a game's last move with a final row. So many games that have ended wait for one.
const WAITING_GAMES: u64 = 1024;
/// About what a game takes while it is set aside, with all that has been counted of it.
const GAME_BYTES: u64 = 1024;

pub struct Ledger {
    pub rules: LogRules,
    /// See [`Audits::interleaved`](crate::audit::Audits::interleaved).
    interleaved: Option<bool>,
    games: u64,
    current: (GameId, OpenGame),
    aside: HashMap<GameId, OpenGame>,
    /// The ids and numbers of the games that were set aside, oldest first. `None` once all are kept.
    recent: Option<VecDeque<(GameId, u64)>>,
    /// Hashes of the ids of the unfinished games that were not kept.
    dropped: HashSet<u64>,
    /// How many more games may wait for a final row, once the first has ended. All do, once such a row has come.
    waits_left: Option<u64>,
    /// The source of the last row.
    source: usize,
    /// Whether the current game started with that source's first row, and has had all its rows.
    fills_source: bool,
    memory: MemoryBudget,
    bytes_taken: u64,
}

/// The row whose id may be that of an earlier game, or of a new one.
pub struct Unclear(pub usize);

impl Unclear {
    pub fn question(line: u64) -> Question {
        let offers = [(true, "the game goes on"), (false, "the id is used again, for a new game")];
        Question::new(
            format!("line {line} has the id of an earlier game that has not ended"),
            offers.map(|(is_on, meaning)| (Flags::default().switch("interleaved", is_on), meaning.into())),
        )
    }
}

impl Ledger {
    pub fn new(plan: &Plan, interleaved: Option<bool>) -> Ledger {
        Ledger {
            rules: LogRules::new(plan),
            interleaved,
            games: 0,
            current: (NO_ID, OpenGame::new(0)),
            aside: HashMap::default(),
            recent: plan.games.interleaved.is_none().then(VecDeque::new),
            dropped: HashSet::default(),
            waits_left: None,
            source: usize::MAX,
            fills_source: false,
            memory: plan.scope.memory.clone(),
            bytes_taken: 0,
        }
    }

    /// Gives each of the next rows its game and its ply, and its board if that is made from moves.
    #[inline(never)]
    pub fn follow(
        &mut self,
        (log, source): (&LogRows, usize),
        Decoded { boards, found, .. }: &mut Decoded,
        Facts { rows: facts, spans, swapped, .. }: &mut Facts,
    ) -> Result<(), Unclear> {
        spans.clear();
        let (mut start, mut is_new_source) = (0, source != self.source);
        // Whether the current game has no rows before `start`.
        let mut is_new = false;
        let mut next = 0;
        while next < facts.len() {
            let index = next;
            next += 1;
            if matches!(found[index], RowKind::Skipped(_)) {
                facts[index] = Default::default();
                continue;
            }
            let (row, own) = (|| log.row(index, boards[index], found[index]), log.ids[index]);
            let id = if own == NO_ID { self.current.0 } else { own };
            let mut is_other = id != self.current.0;
            let starts_source = std::mem::take(&mut is_new_source);
            if starts_source {
                // Files that hold a game each may all give it the same id.
                is_other |= self.games == 0 || (self.fills_source && !self.rules.has_plies);
                (self.source, self.fills_source) = (source, false);
            }
            if is_other || self.current.1.is_left_by(&self.rules, &row()) {
                self.leave((start..index, is_new), is_other, spans);
                let may_be_known = self.aside.contains_key(&id) || !self.dropped.is_empty();
                is_new = !may_be_known || !self.resume(id, row(), spans).ok_or(Unclear(index))?;
                if is_new {
                    self.games += 1;
                    self.current = (id, OpenGame::new(self.games));
                }
                (start, self.fills_source) = (index, is_new && starts_source);
            }
            let game = &mut self.current.1;
            if self.rules.can_replay && own != NO_ID {
                let end = game.play_plain_rows(&self.rules, (log, &found[..]), index, boards, facts);
                if end > index {
                    next = end;
                    continue;
                }
            }
            let (mut row, fault) =
                (log.row(index, boards[index], found[index]), (own == NO_ID).then_some(Break::NoId));
            if let Some(is_swapped) = swapped.get_mut(index) {
                *is_swapped = game.is_swapped(&self.rules, &row);
            }
            if let Some(fault) = game.add(&self.rules, &mut row, fault, &mut facts[index])
                && !std::mem::replace(&mut game.is_broken, true)
            {
                spans.breaks.push((index, fault.describe(self.rules.checker.game.size())));
            }
            (boards[index], found[index]) = (row.board, row.found);
        }
        spans.pieces.push((self.current.1.number, start..facts.len()));
        let bytes = self.aside.len() as u64 * GAME_BYTES + hash_table_bytes::<u64>(self.dropped.len());
        self.memory.take(bytes.saturating_sub(self.bytes_taken));
        self.bytes_taken = self.bytes_taken.max(bytes);
        Ok(())
    }

    /// Closes the current game, whose last `rows` these were, or sets it aside if it `may_go_on`.
    #[inline(always)]
    fn leave(&mut self, (rows, is_new): (Range<usize>, bool), may_go_on: bool, spans: &mut GameSpans) {
        let has_ended = self.has_ended();
        let (id, game) = &self.current;
        let is_closed = has_ended || !may_go_on || self.interleaved == Some(false) || game.rows == 0;
        if is_closed && is_new {
            return spans.whole.push(rows);
        }
        spans.pieces.push((game.number, rows));
        if is_closed {
            spans.closed.push(game.number);
        } else {
            self.set_aside(*id, *game, spans);
        }
    }

    /// Whether no more rows of the current game are to be expected.
    #[inline(always)]
    fn has_ended(&mut self) -> bool {
        let game = &self.current.1;
        // The rows of a broken game may come in any order.
        if game.is_broken || !game.is_over(&self.rules) {
            return false;
        }
        if game.has_final_row(&self.rules) {
            self.waits_left = Some(u64::MAX);
            return true;
        }
        // Games that are played in step may all end before the first final row comes.
        let waits_left = self.waits_left.get_or_insert(WAITING_GAMES + self.aside.len() as u64);
        *waits_left = waits_left.saturating_sub(1);
        *waits_left == 0
    }

    #[inline(never)]
    fn set_aside(&mut self, id: GameId, game: OpenGame, spans: &mut GameSpans) {
        self.aside.insert(id, game);
        let Some(recent) = &mut self.recent else { return };
        recent.push_back((id, game.number));
        let most = if game.rows == 1 { GAMES_IN_STEP } else { RECENT_GAMES };
        for (id, number) in recent.drain(..recent.len().saturating_sub(most)) {
            if let Entry::Occupied(entry) = self.aside.entry(id)
                && entry.get().number == number
            {
                if !entry.remove().is_over(&self.rules) {
                    self.dropped.insert(short_hash(id));
                }
                spans.closed.push(number);
            }
        }
    }

    /// Whether the row goes on with a game that was set aside, which then is the current one. `None` if that is
    /// unclear.
    #[inline(never)]
    fn resume(&mut self, id: GameId, row: LogRow, spans: &mut GameSpans) -> Option<bool> {
        let Some(game) = self.aside.remove(&id) else {
            let was_dropped = self.dropped.remove(&short_hash(id));
            return (!was_dropped || self.rules.is_opening(&row) || self.interleaved.is_some())
                .then_some(false);
        };
        // A first move may be a retry, or start the next game after a forfeit. Only interleaved games tell which.
        let may_start =
            self.recent.is_some() && game.has_failed && self.rules.has_plies && self.rules.is_opening(&row);
        let is_resumed = match game.is_resumed_by(&self.rules, &row) {
            Some(true) if may_start => return None,
            is_resumed => is_resumed.or(self.interleaved)?,
        };
        if is_resumed {
            (self.current, self.recent) = ((id, game), None);
        } else {
            spans.closed.push(game.number);
        }
        Some(is_resumed)
    }
}

fn short_hash(id: GameId) -> u64 {
    foldhash::quality::FixedState::default().hash_one(id)
}
