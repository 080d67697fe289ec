//! Where either side may start, a board with level counts doesn't show whose turn it is. Another board of its
//! game may, and that can be in a later task. So a scout reads the tasks in order, ahead of the workers.

use std::collections::VecDeque;

use super::boundaries::{Boundaries, LastRow};
use crate::audit::RowFacts;
use crate::batch::Error;
use crate::batch::plan::Plan;
use crate::batch::schedule::task::{Task, TaskRows};
use crate::batch::schedule::tickets::Ticket;
use crate::batch::stages::board_reader::BoardReader;
use crate::game::{First, Player};
use crate::input::{Chunk, Cut, InputError, MAX_GAME_MOVES, Records, RowKind, TableSlice};

/// For each record of a task, who started its game, if that is shown.
pub type Starters = Vec<Option<Player>>;

pub struct Scout<'a> {
    reader: BoardReader<'a>,
    boundaries: Boundaries<'a>,
    last: LastRow,
    /// The tasks that are read and not yet handed on, with their numbers of records.
    tasks: VecDeque<(Task, usize)>,
    /// The starters for all their records.
    starters: Starters,
    /// Who started the open game. Until that is shown, its last records are `waiting`.
    starter: Option<Player>,
    waiting: usize,
    /// What ended the reading ahead. It comes after the tasks before it, which may have errors of their own.
    error: Option<Error>,
}

impl<'a> Scout<'a> {
    /// `None` unless only the boards of a game can tell who started it.
    pub fn new(plan: &'a Plan, new_reader: impl Fn() -> BoardReader<'a>) -> Option<Scout<'a>> {
        let is_open = plan.checker.turn == First::Either.into() && plan.sides.is_none();
        let has_boards = !plan.checker.is_history && !plan.games.makes_boards;
        (is_open && has_boards && plan.games.span_rows()).then(|| Scout {
            reader: new_reader(),
            boundaries: Boundaries::new(&plan.games),
            last: LastRow::default(),
            tasks: VecDeque::new(),
            starters: Vec::new(),
            starter: None,
            waiting: 0,
            error: None,
        })
    }

    /// The next of the tasks that `fetch` gives, once none of its records is waiting.
    pub fn next<'t>(
        &mut self,
        mut fetch: impl FnMut(&mut Chunk) -> Result<Option<(Task, Option<Ticket<'t, Cut>>)>, Error>,
    ) -> Result<Option<(Task, Starters)>, Error> {
        while self.error.is_none()
            && self.tasks.front().is_none_or(|&(_, records)| records + self.waiting > self.starters.len())
        {
            let mut records = Records::default();
            let Some(fetched) = fetch(&mut records.chunk).transpose() else { break };
            let read = fetched.and_then(|(task, cut)| {
                let source = task.source.clone();
                self.read(task, cut, records).map_err(Error::in_source(&source.name))
            });
            self.error = read.err();
        }
        match self.tasks.pop_front() {
            Some((task, records)) => Ok(Some((task, self.starters.drain(..records).collect()))),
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
        let before = self.starters.len();
        all.iter_mut().try_for_each(|records| self.follow(records, &task))?;
        self.tasks
            .push_back((Task { rows: TaskRows::Slice(Box::new(all)), ..task }, self.starters.len() - before));
        Ok(())
    }

    fn follow(&mut self, records: &mut Records, Task { source, .. }: &Task) -> Result<(), InputError> {
        let decoded = self.reader.read(records, source)?;
        let mut facts = vec![RowFacts::default(); records.len()];
        let edges = self.boundaries.mark(records, &decoded.found, &mut facts);
        edges.join((records, source.index), &mut self.last, &mut facts);
        records.drop_derived();
        for ((board, &found), facts) in decoded.boards.iter().zip(&decoded.found).zip(facts) {
            if facts.starts_game {
                (self.starter, self.waiting) = (None, 0);
            }
            let shown = match (found, board.lead()) {
                (RowKind::Board, 1) => Some(Player::X),
                (RowKind::Board, -1) => Some(Player::O),
                _ => None,
            };
            self.starter = self.starter.or(shown);
            if self.starter.is_some() {
                let from = self.starters.len() - std::mem::take(&mut self.waiting);
                self.starters[from..].fill(self.starter);
            } else {
                // An endless game of level boards must not be held in memory.
                self.waiting = MAX_GAME_MOVES.min(self.waiting + 1);
            }
            self.starters.push(self.starter);
        }
        Ok(())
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
