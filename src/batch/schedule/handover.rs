//! What passes from one task to the next, and the tickets with which each task gets its turn at that.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::feed::Feed;
use super::later_sources::Upcoming;
use super::task::{Task, TaskOptions};
use super::tickets::{Ticket, TicketLock};
use crate::batch::Error;
use crate::batch::games::starters::Scout;
use crate::batch::games::{GameHandover, GameTickets};
use crate::batch::plan::Plan;
use crate::input::{Chunk, Cut};
use crate::stats::PositionSet;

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
    pub fn new(plan: &Plan, is_unique: bool) -> Handover {
        let no_positions = || TicketLock::new(PositionSet::new(plan.checker.game.size(), &plan.scope.memory));
        Handover {
            cut: TicketLock::new(Cut::default()),
            positions: is_unique.then(no_positions),
            games: GameHandover::new(),
        }
    }

    /// How long workers have taken over their turns.
    pub fn time_held(&self) -> Duration {
        self.cut.time_held() + self.games.time_held() + self.positions.iter().map(TicketLock::time_held).sum()
    }

    /// Gives out the tasks of `feed` in order, each time into a worker's chunk. Call this once.
    pub fn assignments<'t, 'a>(
        &'t self,
        plan: &Plan,
        (feed, options): (&'t mut Feed<'a>, TaskOptions),
        mut scout: Option<Scout<'t>>,
    ) -> impl FnMut(&mut Chunk) -> Result<Option<Assignment<'t, 'a>>, Error> + use<'t, 'a> {
        let (mut cuts, mut games) = (self.cut.tickets(), self.games.tickets(plan));
        let mut positions = self.positions.iter().flat_map(TicketLock::tickets);
        move |chunk| {
            let mut next_task = |chunk: &mut _| {
                let Some(task) = feed.next(chunk, &options)? else { return Ok(None) };
                let cut = if task.rows.needs_place() { cuts.next() } else { None };
                Ok(Some((task, cut)))
            };
            let next = match &mut scout {
                Some(scout) => scout.next(next_task)?.map(|(task, starters)| (task, None, starters)),
                None => next_task(chunk)?.map(|(task, cut)| (task, cut, Vec::new())),
            };
            Ok(next.map(|(task, cut, starters)| {
                let mut games = games.next().unwrap_or_default();
                games.starters = starters.into_iter();
                let tickets = Tickets { cut, positions: positions.next(), games };
                Assignment { task, tickets, upcoming: feed.later.look_ahead() }
            }))
        }
    }
}
