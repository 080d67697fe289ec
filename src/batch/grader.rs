//! Grades moves and finds what each gave away. In a small game, it works out each move of a board once.

use super::evaluator::Evaluation;
use super::plan::Plan;
use crate::audit::{Audit, Choices, Grade, Move, MoveFlags};
use crate::game::{Cells, Outcome, Size};
use crate::solve::Detail;
use crate::verdict::BoardVerdict;

pub struct Grader<'a> {
    plan: &'a Plan,
    /// For each entry of a small game and each [slot](Move::slot), a place in `graded`, or 0 if the move
    /// is new. At a byte a move, all of 3x3 stays in the processor's cache.
    known: Vec<[u8; Move::SLOTS]>,
    /// The few ways in which those moves have come out, after one that is not used.
    graded: Vec<Graded>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Graded {
    grade: Option<Grade>,
    flags: MoveFlags,
    is_played: bool,
}

impl<'a> Grader<'a> {
    pub fn new(plan: &'a Plan) -> Grader<'a> {
        Grader { plan, known: Vec::new(), graded: vec![Graded::default()] }
    }

    /// Fills in each row's grade, its flags, and the cells that it plays. `boards` are those on which
    /// the moves were made.
    #[inline(never)]
    pub fn grade(&mut self, boards: Evaluation, moves: &[Move], audits: &mut [Audit], played: &mut [Cells]) {
        let Grader { plan, known, graded } = self;
        let game = &plan.checker.game;
        // Under gravity, a move's cells depend on its board.
        let is_small = game.size().cells() <= Size::SMALL_CELLS && !game.has_gravity();
        if is_small {
            known.truncate(boards.first_new);
            known.resize(boards.entries.len(), [0; _]);
        }
        for (((&id, &read), audit), played) in boards.ids.iter().zip(moves).zip(audits).zip(played) {
            let work_out = || work_out(plan, &boards.entries[id as usize], read);
            let result;
            (result, *played) = match read.slot().filter(|_| is_small) {
                Some(slot) => {
                    let place = &mut known[id as usize][slot];
                    if *place == 0 {
                        *place = place_of(work_out().0, graded);
                    }
                    let result = graded[usize::from(*place)];
                    (result, Cells(read.cells.0 * u64::from(result.is_played)))
                }
                None => work_out(),
            };
            (audit.1, audit.2) = (result.grade, result.flags);
        }
    }
}

#[cold]
fn place_of(result: Graded, graded: &mut Vec<Graded>) -> u8 {
    let place = graded.iter().skip(1).position(|&other| other == result).map_or(graded.len(), |at| at + 1);
    graded.extend((place == graded.len()).then_some(result));
    u8::try_from(place).expect("only three grades come with flags")
}

#[inline(never)]
fn work_out(plan: &Plan, entry: &Option<BoardVerdict>, read: Move) -> (Graded, Cells) {
    let (game, entry) = (&plan.checker.game, entry.as_ref().unwrap_or(&BoardVerdict::NO_ROW));
    let (grade, played) = Choices::new(game, entry.board, &entry.verdict).judge(game, read);
    let solve = |position| match &plan.solving {
        Some((solver, _)) => solver.solve_until(position, Detail::OUTCOME, &plan.cancel).outcome,
        None => Outcome::Unknown,
    };
    let is_played = !played.is_empty();
    let is_playable = is_played && grade.is_some_and(Grade::is_playable);
    let flags = if is_playable { MoveFlags::of(game, entry, played, solve) } else { MoveFlags::default() };
    (Graded { grade, flags, is_played }, played)
}
