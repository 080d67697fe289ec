//! Grades moves and finds what each gave away. In a small game, it works out each move of a board once.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::evaluator::Evaluation;
use super::played_moves::PlayedMoves;
use crate::audit::{Audit, Choices, Grade, MoveFlags};
use crate::batch::plan::Plan;
use crate::batch::schedule::progress::RowProgress;
use crate::game::{Cells, Game, Outcome, Position, Size};
use crate::input::Move;
use crate::solve::{Detail, Solution};
use crate::verdict::BoardVerdict;

pub struct Grader<'a> {
    plan: &'a Plan,
    progress: &'a RowProgress<'a>,
    /// For each entry of a small game and each [`slot`], the result of that move once it has been played.
    known: Vec<[Option<Graded>; SLOTS]>,
    /// Those of the last rows whose moves got no grade, since a search gave up.
    pub unsettled: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Graded {
    grade: Option<Grade>,
    flags: MoveFlags,
    is_played: bool,
}

impl<'a> Grader<'a> {
    pub fn new(plan: &'a Plan, progress: &'a RowProgress<'a>) -> Grader<'a> {
        Grader { plan, progress, known: Vec::new(), unsettled: Vec::new() }
    }

    /// Fills in each row's grade, its flags, and the cells that it plays. `boards` are those on which
    /// the moves were made, and a search may reuse the solutions in `also_solved`.
    #[inline(never)]
    pub fn grade(
        &mut self,
        boards: Evaluation,
        also_solved: &[Option<BoardVerdict>],
        moves: &[Move],
        audits: &mut [Audit],
        played: &mut [Cells],
    ) {
        if self.plan.demand.grades_by_search
            && let Some(solving) = self.plan.solving()
        {
            let solved = boards.entries.iter().chain(also_solved).flatten();
            return self.grade_by_search(&PlayedMoves::new(solving, solved), boards, moves, audits, played);
        }
        let Grader { plan, known, .. } = self;
        let game = &plan.checker.game;
        let solve = |position| {
            plan.solving().map_or(Outcome::Unknown, |it| it.solve(position, Detail::OUTCOME).outcome)
        };
        // Under gravity, a move's cells depend on its board.
        let is_small = game.size().cells() <= Size::SMALL_CELLS && !game.has_gravity();
        if is_small {
            boards.update(known, |_| [None; _]);
        }
        let known = &mut known[..];
        for (((&id, &read), audit), played) in boards.ids.iter().zip(moves).zip(audits).zip(played) {
            let work_out = || work_out(game, boards.entries[id as usize].as_ref(), read, solve);
            let result;
            (result, *played) = match known.get_mut(id as usize) {
                Some(slots) if !read.has_several_cells() => {
                    let result = *slots[slot(read)].get_or_insert_with(|| work_out().0);
                    (result, Cells(read.cells.0 * u64::from(result.is_played)))
                }
                _ => work_out(),
            };
            (audit.1, audit.2) = (result.grade, result.flags);
        }
    }

    /// The same for boards that may lack their best and safe moves. Rows that are alike share a search.
    fn grade_by_search(
        &mut self,
        search: &PlayedMoves,
        boards: Evaluation,
        moves: &[Move],
        audits: &mut [Audit],
        played: &mut [Cells],
    ) {
        let (game, progress, is_a_pass) =
            (&self.plan.checker.game, self.progress, self.plan.is_grading_a_pass());
        let key = |row: usize| (boards.of(row).map(|entry| (entry.board, entry.verdict)), moves[row]);
        let mut seen = HashSet::default();
        let distinct = Vec::from_iter((0..moves.len()).filter(|&row| seen.insert(key(row))));
        let grade = |&row: &usize| {
            let result = search_out(game, boards.of(row), moves[row], search);
            if is_a_pass {
                progress.searched(moves.len() as f64 / distinct.len() as f64);
            }
            (key(row), result)
        };
        let results: HashMap<_, _> = distinct.par_iter().with_max_len(1).map(grade).collect();
        self.unsettled.clear();
        for (row, (audit, played)) in audits.iter_mut().zip(played).enumerate() {
            let result;
            (result, *played) = results[&key(row)];
            (audit.1, audit.2) = (result.grade, result.flags);
            if result.is_played && result.grade.is_none() {
                self.unsettled.push(row);
            }
        }
    }
}

const SLOTS: usize = 16;

/// On a small grid: a number below [`SLOTS`] for the cell of a move or, if it has none, for its kind.
#[inline]
fn slot(played: Move) -> usize {
    (played.cells.0.trailing_zeros() as usize).min(Size::SMALL_CELLS) + played.kind() as usize
}

/// Like [`work_out`], but first searches whether the move is best or safe, and whether it was a chance.
fn search_out(
    game: &Game,
    entry: Option<&BoardVerdict>,
    read: Move,
    search: &PlayedMoves,
) -> (Graded, Cells) {
    let mut entry = entry.copied().unwrap_or(BoardVerdict::NO_ROW);
    let playable = game.moves(entry.board);
    let cells = read.landed(game, playable).cells;
    if !cells.is_empty()
        && playable.covers(cells)
        && let Some(position) = entry.position(game)
    {
        match search.judged(position, entry.verdict, cells) {
            Some(verdict) => entry.verdict = verdict,
            None => entry.verdict.add_solution(&Solution::UNKNOWN),
        }
    }
    work_out(game, Some(&entry), read, |position| search.outcome(position))
}

/// `solve` gives the outcome after a blunder.
#[inline(never)]
fn work_out(
    game: &Game,
    entry: Option<&BoardVerdict>,
    read: Move,
    solve: impl Fn(Position) -> Outcome,
) -> (Graded, Cells) {
    let entry = entry.unwrap_or(&BoardVerdict::NO_ROW);
    let (grade, played) = Choices::new(game, entry.board, &entry.verdict).judge(game, read);
    let is_played = !played.is_empty();
    let is_playable = is_played && grade.is_some_and(Grade::is_playable);
    let flags = if is_playable { MoveFlags::of(game, entry, played, solve) } else { MoveFlags::default() };
    (Graded { grade, flags, is_played }, played)
}
