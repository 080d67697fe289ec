//! Reads the tasks in order, ahead of the workers, where a row can't be judged without later ones.
//!
//! The first rows of a log show what its plies mean. And where either side may start, a board with level counts
//! doesn't show whose turn it is, but a later board of its game may.

use std::collections::VecDeque;

use super::ledger::Ledger;
use super::log_rows::{LogRow, LogRows};
use super::open_game::LogRules;
use crate::audit::{Facts, PerGame, RowFacts};
use crate::batch::Error;
use crate::batch::plan::Plan;
use crate::batch::schedule::task::{Task, TaskRows};
use crate::batch::schedule::tickets::Ticket;
use crate::batch::stages::board_reader::BoardReader;
use crate::detect::{Numbering, PlySteps};
use crate::game::{First, Player};
use crate::input::{Chunk, Cut, Decoded, InputError, Move, Records, RowKind, TableSlice};

/// What the plies mean is settled after so many steps from one row of a game to the next, or so many rows.
const ENOUGH_STEPS: usize = 1000;
const ENOUGH_ROWS: usize = 100_000;
/// A board tells who started for so many earlier rows of the log, among which those of many games may be mixed.
const ROWS_AHEAD: usize = 16_384;

/// For each record of a task, who started its game, if that is shown.
pub type Starters = Vec<Option<Player>>;

pub struct Scout<'a> {
    plan: &'a Plan,
    reader: BoardReader<'a>,
    log: LogRows<'a>,
    ledger: Ledger,
    facts: Facts,
    /// The tasks that are read and not yet handed on, with their numbers of records.
    tasks: VecDeque<(Task, usize)>,
    /// For each of their records: its game, and who started that.
    rows: Vec<(RowFacts, Option<Player>)>,
    /// `None` unless only the boards of a game can tell who started it.
    starters: Option<PerGame<Option<Player>>>,
    head: Head,
    /// What ended the reading ahead. It comes after the tasks before it, which may have errors of their own.
    error: Option<Error>,
}

/// What the first rows show of the plies.
#[derive(Default)]
struct Head {
    steps: PlySteps,
    rows: usize,
    later_rows: usize,
    highest_ply: i64,
    /// Each game's last ply, its move, and whether that failed.
    last: foldhash::HashMap<u64, (i64, Move, bool)>,
}

impl Head {
    fn note(&mut self, rules: &LogRules, row: LogRow, facts: RowFacts) {
        self.rows += 1;
        let Some(ply) = row.ply else { return };
        self.highest_ply = self.highest_ply.max(ply);
        let has_failed = rules.has_failed(&row, facts.is_unchanged);
        match self.last.get(&facts.game) {
            None => self.steps.note_start(ply),
            // A copy of a row shows nothing.
            Some(&(last, played, false)) if (last, played) == (ply, row.played) && rules.has_moves => return,
            Some(&(last, _, had_failed)) => {
                self.steps.note_step(last, ply, had_failed || (rules.is_after && has_failed));
                self.later_rows += 1;
            }
        }
        self.last.insert(facts.game, (ply, row.played, has_failed));
    }
}

impl<'a> Scout<'a> {
    pub fn new(plan: &'a Plan, new_reader: impl Fn() -> BoardReader<'a>) -> Option<Scout<'a>> {
        let is_open = plan.checker.turn == First::Either.into() && plan.sides.is_none();
        let seeks_starters = is_open && !plan.checker.is_history && !plan.games.makes_boards;
        (plan.games.span_rows() && (seeks_starters || plan.games.numbering.get().is_none())).then(|| Scout {
            plan,
            reader: new_reader(),
            log: LogRows::new(plan),
            // Any question is left to the workers.
            ledger: Ledger::new(plan, plan.games.interleaved.or(Some(true))),
            facts: Facts::default(),
            tasks: VecDeque::new(),
            rows: Vec::new(),
            starters: seeks_starters.then(PerGame::default),
            head: Head::default(),
            error: None,
        })
    }

    /// Whether the workers can read the remaining tasks themselves.
    pub fn is_done(&self) -> bool {
        self.tasks.is_empty() && self.error.is_none() && self.starters.is_none() && !self.is_in_head()
    }

    fn is_in_head(&self) -> bool {
        self.plan.games.numbering.get().is_none()
    }

    fn leave_head(&mut self) -> Result<(), InputError> {
        let (head, rules) = (std::mem::take(&mut self.head), &self.ledger.rules);
        let numbering = self.plan.games.numbering.get_or_init(|| head.steps.numbering(!rules.makes_boards));
        // The counts of mixed games look like a clock, and without ids or boards no later check would show that.
        // With its retries, a count may reach about twice the cells.
        let may_be_counts =
            head.later_rows > 0 && head.highest_ply <= 2 * rules.checker.game.size().cells() as i64;
        if may_be_counts
            && matches!(numbering, Numbering::Order { .. })
            && rules.makes_boards
            && !rules.has_ids
        {
            return Err(InputError::MixedPlies);
        }
        Ok(())
    }

    /// The next of the tasks that `fetch` gives, once no later row can change what is known of it.
    pub fn next<'t>(
        &mut self,
        mut fetch: impl FnMut(&mut Chunk) -> Result<Option<(Task, Option<Ticket<'t, Cut>>)>, Error>,
    ) -> Result<Option<(Task, Starters)>, Error> {
        let ahead = if self.starters.is_some() { ROWS_AHEAD } else { 0 };
        while self.error.is_none()
            && (self.is_in_head()
                || self.tasks.front().is_none_or(|(_, rows)| rows + ahead > self.rows.len()))
        {
            let mut records = Records::default();
            let Some(fetched) = fetch(&mut records.chunk).transpose() else { break };
            let read = fetched.and_then(|(task, cut)| {
                let source = task.source.clone();
                self.read(task, cut, records).map_err(Error::in_source(&source.name))
            });
            self.error = read.err();
        }
        if let (Err(error), Some((task, _))) = (self.leave_head(), self.tasks.front()) {
            return Err(Error::in_source(&task.source.name)(error));
        }
        match self.tasks.pop_front() {
            Some((task, rows)) => Ok(Some((task, self.rows.drain(..rows).map(|(_, it)| it).collect()))),
            None => self.error.take().map_or(Ok(None), Err),
        }
    }

    fn read(
        &mut self,
        mut task: Task,
        cut: Option<Ticket<Cut>>,
        mut records: Records,
    ) -> Result<(), InputError> {
        let mut all = VecDeque::new();
        if let Some(mut slice) = task.take_rows(cut, &mut records.chunk)? {
            while slice.next(&mut records)? {
                all.push_back(std::mem::take(&mut records));
            }
        } else {
            task.source.syntax.split(&mut records, self.reader.keys)?;
            all.push_back(records);
        }
        let before = self.rows.len();
        all.iter_mut().try_for_each(|records| self.follow(records, &task))?;
        self.tasks
            .push_back((Task { rows: TaskRows::Slice(Box::new(all)), ..task }, self.rows.len() - before));
        Ok(())
    }

    fn follow(&mut self, records: &mut Records, Task { source, .. }: &Task) -> Result<(), InputError> {
        self.reader.read(records, source)?;
        self.log.read(records)?;
        records.drop_derived();
        let Decoded { boards, found, .. } = &self.reader.decoded;
        let mut made = Decoded { boards: boards.clone(), found: found.clone(), ..Decoded::default() };
        self.facts.rows.resize(records.len(), RowFacts::default());
        _ = self.ledger.follow((&self.log, source.index), &mut made, &mut self.facts);
        for row in 0..records.len() {
            self.rows.push((self.facts.rows[row], None));
            if !matches!(made.found[row], RowKind::Skipped(_)) {
                self.note_starter(row);
                if self.is_in_head() {
                    self.note_ply(row, &made)?;
                }
            }
        }
        if let Some(starters) = &mut self.starters {
            let Facts { rows, spans, .. } = &self.facts;
            let whole = spans.whole.iter().map(|game| rows[game.start].game);
            whole.chain(spans.closed.iter().copied()).for_each(|game| _ = starters.remove(&game));
        }
        Ok(())
    }

    fn note_ply(&mut self, index: usize, made: &Decoded) -> Result<(), InputError> {
        let rows = if self.plan.games.makes_boards { made } else { &self.reader.decoded };
        let (row, facts) =
            (self.log.row(index, rows.boards[index], rows.found[index]), self.facts.rows[index]);
        self.head.note(&self.ledger.rules, row, facts);
        if self.head.later_rows == ENOUGH_STEPS || self.head.rows == ENOUGH_ROWS {
            self.leave_head()?;
        }
        Ok(())
    }

    fn note_starter(&mut self, row: usize) {
        let (Some(starters), decoded) = (&mut self.starters, &self.reader.decoded) else { return };
        let shown = match (decoded.found[row], decoded.boards[row].lead()) {
            (RowKind::Board, 1) => Some(Player::X),
            (RowKind::Board, -1) => Some(Player::O),
            _ => None,
        };
        let RowFacts { game, ply, .. } = self.facts.rows[row];
        let starter = starters.entry(game).or_default();
        let untold = if starter.is_none() && shown.is_some() { ply as usize } else { 1 };
        *starter = starter.or(shown);
        let latest = self.rows.iter_mut().rev().take(ROWS_AHEAD + 1);
        latest.filter(|(facts, _)| facts.game == game).take(untold).for_each(|(_, it)| *it = *starter);
    }
}

/// Records that are read already.
impl TableSlice for VecDeque<Records> {
    fn rows(&self) -> u64 {
        self.iter().map(|records| records.len() as u64).sum()
    }

    fn next(&mut self, records: &mut Records) -> Result<bool, InputError> {
        Ok(self.pop_front().map(|next| *records = next).is_some())
    }
}
