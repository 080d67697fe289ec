//! What is settled once, from the first source's sample, before any worker starts.

pub(super) mod against;
pub(super) mod demand;
pub(super) mod planner;
pub(super) mod precedent;
pub(super) mod start;
#[cfg(feature = "parquet")]
pub(super) mod stored_rules;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use self::demand::Demand;
use crate::audit::Audits;
use crate::batch::Batch;
use crate::batch::options::PlayedMove;
use crate::batch::stages::group_keys::GroupKeys;
use crate::batch::stages::solve_many::Solving;
use crate::detect::{AuditReaders, GameColumns, SideColumn, SuspectColumn, UserOptions};
use crate::game::{Position, Selection, Total};
use crate::input::{Checker, Flags, Header};
use crate::output::{AddedColumns, Column};
use crate::solve::{Detail, Solution, Solver};
use crate::stats::{Positions, Summary, TallyScope};

/// What a run is to make.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// The rows with their answers, and the counts.
    Rows,
    Counts,
    /// Only the legal positions, and nothing about them.
    Positions,
}

pub struct Plan {
    pub checker: Checker,
    pub header: Header,
    /// `None` if the rules alone answer all that is asked.
    pub solver: Option<Arc<Solver>>,
    pub demand: Demand,
    pub cancel: Arc<AtomicBool>,
    pub added: AddedColumns,
    pub scope: TallyScope,
    pub groups: Option<GroupKeys>,
    pub sides: Option<SideColumn>,
    pub suspects: Vec<SuspectColumn>,
    pub readers: AuditReaders,
    pub games: GameColumns,
    /// See [`Batch::played`].
    pub played: Option<Arc<[PlayedMove]>>,
    /// Whether the workers gather each row's [`Facts`](crate::audit::Facts).
    pub has_facts: bool,
    pub unreadable_against: u64,
}

impl Batch {
    pub(crate) fn given(&self, goal: Goal) -> UserOptions<'_> {
        UserOptions {
            read: &self.read,
            game: &self.game,
            audits: &self.audits,
            is_reference: goal == Goal::Positions,
        }
    }
}

/// Solves positions of a sample, until `cancel` is set.
pub fn solve_until(cancel: &AtomicBool) -> impl Fn(&Solver, &[Position], Detail) -> Vec<Solution> {
    |solver, positions, detail| {
        let mut solutions = Vec::new();
        solver.solve_all_until(positions, detail, &mut solutions, &|| {}, cancel);
        solutions
    }
}

impl Plan {
    /// Whether an added column is written, or makes groups.
    pub fn uses(&self, column: Column) -> bool {
        self.added.columns.contains(&column)
            || self.groups.iter().any(|keys| keys.added_columns().contains(&column))
    }

    pub fn solving(&self) -> Option<Solving<'_>> {
        Some(Solving { solver: self.solver.as_ref()?, detail: self.demand.every_row, cancel: &self.cancel })
    }

    /// How many times each row goes to the solver: for its board, and for each of the later steps.
    pub fn solving_passes(&self) -> u8 {
        let later_steps = [
            self.scope.rules.after_move,
            self.is_grading_a_pass(),
            self.demand.kept_rows.is_some(),
            self.uses(Column::MoveScores),
        ];
        1 + later_steps.into_iter().map(u8::from).sum::<u8>()
    }

    /// Whether grading takes about as much search as the rows' own boards. It takes little if the position
    /// after each move is a row's, or if the best moves are known.
    pub fn is_grading_a_pass(&self) -> bool {
        let has_next_positions = self.games.are_known() || self.scope.rules.after_move;
        self.demand.grades_by_search && !has_next_positions && !self.demand.every_row.best_moves
    }

    /// Whether the solver spreads its own work over the threads.
    pub fn searches(&self) -> bool {
        self.solver.as_ref().is_some_and(|solver| solver.searches())
    }

    /// The flags for what was worked out about the audits.
    pub fn audit_flags(&self, audits: &Audits) -> Flags {
        let rules = &self.scope.rules;
        let has_own_base = self.checker.is_history || audits.grade_base.is_some();
        let flags = Flags::default()
            .with_some("label_means", rules.label_means)
            .with_some("label_values", rules.label_values.as_ref())
            .with_some("base", if has_own_base { None } else { rules.base })
            .with_some("grade_base", audits.grade_base);
        if rules.after_move { flags.switch("after_move", true) } else { flags }
    }

    /// The columns whose values the workers read, besides those of the board.
    pub fn columns_read(&self) -> impl Iterator<Item = usize> + '_ {
        let AuditReaders { labels, moves, .. } = &self.readers;
        let sides = self
            .sides
            .iter()
            .map(|sides| sides.column)
            .chain(self.suspects.iter().map(SuspectColumn::column));
        let moves = moves.iter().flat_map(|moves| moves.columns.iter().copied());
        let groups = self.groups.iter().flat_map(GroupKeys::input_columns);
        sides
            .chain(labels.as_ref().map(|labels| labels.column))
            .chain(moves)
            .chain(self.games.columns())
            .chain(groups)
    }

    /// Adds to a summary the figures that don't depend on its rows.
    pub fn complete(&self, summary: &mut Summary) {
        summary.unreadable_against = self.unreadable_against;
        summary.against_fingerprint = self.scope.against.as_ref().map(Positions::fingerprint);
        // Counting a larger game would take longer than many a batch.
        const MAX_CELLS: usize = 20;
        let Checker { game, turn, .. } = self.checker;
        if self.scope.tracks_positions && game.size().cells() <= MAX_CELLS {
            let all = Selection { turn, ..Selection::legal(game) }.enumerate();
            if let Ok(Total::Exactly(boards)) = all.map(|all| all.total()) {
                summary.game_boards = Some(boards);
            }
        }
    }
}
