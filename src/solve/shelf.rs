use std::sync::{Arc, Mutex};

use super::{Limits, Solver, Workload};
use crate::game::Game;
use crate::sync::lock;

/// The most games whose solvers are kept. Each may hold as much memory as its limits allow.
const MAX_GAMES: usize = 8;

type Slot = Arc<Mutex<Option<Arc<Solver>>>>;

/// Keeps the solvers of the games asked for last, so that many jobs share one table.
#[derive(Debug, Default)]
pub struct Shelf {
    /// The last used comes last.
    slots: Mutex<Vec<((Game, Limits), Slot)>>,
}

impl Shelf {
    /// Like [`Solver::prepare`], but gives the solver of an earlier call if that serves as well.
    /// A caller waits while another prepares the same game, so the two must not share a rayon pool.
    pub fn prepare(
        &self,
        game: Game,
        workload: Workload,
        limits: Limits,
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Arc<Solver> {
        let slot = self.slot((game, limits));
        let mut kept = lock(&slot);
        kept.iter_mut().filter_map(Arc::get_mut).for_each(Solver::adopt_reserve);
        kept.take_if(|solver| solver.lacks_table_for(workload));
        Arc::clone(kept.get_or_insert_with(|| Arc::new(Solver::prepare(game, workload, limits, progress))))
    }

    /// The solver of an earlier call, if it can be had without waiting.
    pub fn ready(&self, game: Game, limits: Limits) -> Option<Arc<Solver>> {
        let slots = lock(&self.slots);
        let (_, slot) = slots.iter().rfind(|(key, _)| *key == (game, limits))?;
        slot.try_lock().ok()?.clone()
    }

    /// Frees every solver that is not in use.
    pub fn clear(&self) {
        lock(&self.slots).clear();
    }

    fn slot(&self, key: (Game, Limits)) -> Slot {
        let mut slots = lock(&self.slots);
        let known = slots.iter().position(|(other, _)| *other == key);
        let slot = known.map(|index| slots.remove(index).1).unwrap_or_default();
        if slots.len() == MAX_GAMES {
            slots.remove(0);
        }
        slots.push((key, Arc::clone(&slot)));
        slot
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::Detail;

    #[test]
    fn a_solver_is_kept_until_a_table_pays() {
        let (shelf, game) = (Shelf::default(), Game::new("3x6".parse().unwrap(), 3).unwrap());
        let prepare = |positions| {
            let workload = Workload { sample: &[], positions, detail: Detail::FULL };
            shelf.prepare(game, workload, Limits::default(), &|_, _| {})
        };
        let few = prepare(1);
        assert!(few.searches() && Arc::ptr_eq(&few, &prepare(2)));
        let many = prepare(1 << 30);
        assert!(!many.searches() && Arc::ptr_eq(&many, &prepare(1)));
        shelf.clear();
        assert!(prepare(1).searches());
    }
}
