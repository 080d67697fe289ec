//! Solvers that outlive one job.

use std::sync::{Arc, Mutex};

use super::{Limits, Solver, Workload};
use crate::game::Game;
use crate::sync::lock;

/// The most games whose solvers are kept. Each may hold as much memory as its limits allow.
const MAX_GAMES: usize = 8;

/// Keeps the solvers of the last eight games, so that many jobs share one table.
///
/// Give it to each job as [`Run::solvers`](crate::batch::Run::solvers). Jobs may run at the same
/// time, also inside a rayon `par_iter`.
#[derive(Debug, Default)]
pub struct SolverCache {
    /// Ordered from the least recently used to the most.
    solvers: Mutex<Vec<Arc<Solver>>>,
}

impl SolverCache {
    /// The solver of `game`, with its table built if `workload` repays that. During a build, `progress` is
    /// called with (done, total).
    pub(crate) fn prepare(
        &self,
        game: Game,
        workload: Workload,
        limits: Limits,
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Arc<Solver> {
        let solver = self.get(game, limits);
        solver.prepare(workload, progress);
        solver
    }

    /// The solver of `game`, with or without its table. This never builds one or waits for one.
    pub(crate) fn get(&self, game: Game, limits: Limits) -> Arc<Solver> {
        let mut solvers = lock(&self.solvers);
        match solvers.iter().rposition(|solver| (*solver.game(), solver.limits) == (game, limits)) {
            Some(index) => solvers[index..].rotate_left(1),
            None => solvers.push(Arc::new(Solver::unprepared(game, limits))),
        }
        if solvers.len() > MAX_GAMES {
            solvers.remove(0);
        }
        Arc::clone(&solvers[solvers.len() - 1])
    }

    /// Frees every solver that is not in use.
    pub fn clear(&self) {
        lock(&self.solvers).clear();
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;

    fn prepare(cache: &SolverCache, positions: u64) -> Arc<Solver> {
        let game = Game::new("3x6".parse().unwrap(), 3).unwrap();
        cache.prepare(game, Workload { positions, ..Workload::OCCASIONAL }, Limits::default(), &|_, _| {})
    }

    #[test]
    fn a_solver_is_kept_and_gains_its_table_when_that_pays() {
        let cache = SolverCache::default();
        let few = prepare(&cache, 1);
        assert!(few.searches() && Arc::ptr_eq(&few, &prepare(&cache, 2)));
        assert!(!prepare(&cache, 1 << 30).searches() && !prepare(&cache, 1).searches());
        cache.clear();
        assert!(prepare(&cache, 1).searches());
    }

    /// A worker that built the table on the callers' pool would take up another caller's job while
    /// it waited for its helpers, and then wait for itself.
    #[test]
    fn the_jobs_of_a_par_iter_share_one_table() {
        let (cache, pool) =
            (SolverCache::default(), rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap());
        let game = Game::new("3x6".parse().unwrap(), 3).unwrap();
        let job = |_| {
            let is_off_the_pool = |_, _| assert_eq!(pool.current_thread_index(), None);
            let workload = Workload { positions: 1 << 30, ..Workload::OCCASIONAL };
            cache.prepare(game, workload, Limits::default(), &is_off_the_pool)
        };
        let solvers: Vec<_> = pool.install(|| (0..64).into_par_iter().with_max_len(1).map(job).collect());
        assert!(solvers.iter().all(|solver| !solver.searches() && Arc::ptr_eq(solver, &solvers[0])));
    }
}
