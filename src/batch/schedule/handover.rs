//! What passes from one task to the next, and the tickets with which each task gets its turn at that.

use std::sync::{Arc, Mutex};

use super::feed::Feed;
use super::later_sources::Upcoming;
use super::task::{Task, TaskOptions};
use super::tickets::{Ticket, TicketLock};
use crate::batch::Error;
use crate::batch::games::scout::Scout;
use crate::batch::games::{GameHandover, GameTickets};
use crate::batch::plan::Plan;
use crate::input::{Chunk, Cut};
use crate::stats::PositionSet;
use crate::sync::Stopwatch;

pub struct Handover {
    cut: TicketLock<Cut>,
    positions: Option<TicketLock<PositionSet>>,
    games: GameHandover,
}

pub struct Tickets<'t> {
    /// Where the rows of the task before end, if that is [needed](super::task::TaskRows::needs_place).
    pub cut: Option<Ticket<'t, Cut>>,
    /// Under `--unique`: the positions of all earlier tasks' rows.
    pub positions: Option<Ticket<'t, PositionSet>>,
    pub games: GameTickets<'t>,
}

/// All that a worker is given at a time.
pub struct Assignment<'t, 'a> {
    pub task: Task,
    pub tickets: Tickets<'t>,
    /// A later source, to open once the task is done.
    pub upcoming: Option<Arc<Mutex<Upcoming<'a>>>>,
}

impl Handover {
    pub fn new(plan: &Plan, is_unique: bool, serial: &Stopwatch) -> Handover {
        let no_positions = || PositionSet::new(plan.checker.game.size(), &plan.scope.memory);
        Handover {
            cut: TicketLock::new(Cut::default(), serial),
            positions: is_unique.then(|| TicketLock::new(no_positions(), serial)),
            games: GameHandover::new(plan, serial),
        }
    }

    /// The next task of `feed`, with its tickets. Text from a stream goes into `chunk`.
    pub fn assign<'a>(
        &self,
        feed: &mut Feed<'a>,
        options: &TaskOptions,
        scout: Option<&mut Scout>,
        chunk: &mut Chunk,
    ) -> Result<Option<Assignment<'_, 'a>>, Error> {
        let mut next_task = |chunk: &mut _| {
            let Some(task) = feed.next(chunk, options)? else { return Ok(None) };
            let cut = task.rows.needs_place().then(|| self.cut.ticket());
            Ok(Some((task, cut)))
        };
        let next = match scout.filter(|scout| !scout.is_done()) {
            Some(scout) => scout.next(next_task)?.map(|(task, starters)| (task, None, starters)),
            None => next_task(chunk)?.map(|(task, cut)| (task, cut, Vec::new())),
        };
        let Some((task, cut, starters)) = next else { return Ok(None) };
        let positions = self.positions.as_ref().map(TicketLock::ticket);
        let tickets = Tickets { cut, positions, games: self.games.tickets(starters) };
        Ok(Some(Assignment { task, tickets, upcoming: feed.later.look_ahead() }))
    }
}
