use std::iter::zip;
use std::sync::{Mutex, OnceLock};

use super::game_count::GameCounter;
use crate::game::{Game, Outcome, Player, Position, State};
use crate::judge::problem::{Case, CaseAnswer, Problem, ProblemQuestion, Unanswerable};
use crate::solve::{Detail, Limits, Solution, Solver};
use crate::sync::lock;

/// Every case needs its answer, and a problem that takes a search has a small grid.
const NO_BUDGET: Limits = Limits { memory: None, budget: Some(u64::MAX), no_book: false };

/// The judges' own solution: it gives the right answer to the cases of one problem.
#[derive(Debug)]
pub(crate) struct ReferenceSolver<'p> {
    pub problem: &'p Problem,
    solver: OnceLock<Solver>,
    games: Mutex<GameCounter>,
}

impl<'p> ReferenceSolver<'p> {
    /// For one thread. The solver is set up late, when the size of the input may be known.
    pub fn for_one_input(problem: &'p Problem) -> ReferenceSolver<'p> {
        ReferenceSolver { problem, solver: OnceLock::new(), games: Mutex::default() }
    }

    /// For threads to share. The solver is set up now, since building its table may need those threads.
    pub fn new(problem: &'p Problem) -> ReferenceSolver<'p> {
        let reference = ReferenceSolver::for_one_input(problem);
        if problem.needs_solver() {
            reference.solver();
        }
        reference
    }

    /// Tells it that the whole input has so many distinct `cases`. A few on 4x4 are searched in less
    /// time than its table takes to build.
    pub fn expect_only(&self, cases: usize) {
        if self.problem.needs_solver() {
            self.solver.get_or_init(|| Solver::for_only(self.problem.game, NO_BUDGET, cases));
        }
    }

    fn solver(&self) -> &Solver {
        self.solver.get_or_init(|| Solver::with_limits(self.problem.game, NO_BUDGET))
    }

    /// The answers to `cases`, in order, whether or not they keep the problem's promises.
    pub fn answer_all(&self, cases: &[Case]) -> Vec<Result<CaseAnswer, Unanswerable>> {
        let (mut open, mut solutions) = (Vec::new(), Vec::new());
        let mut answers: Vec<_> = cases.iter().map(|case| self.answer_by_rules(case, &mut open)).collect();
        if !open.is_empty() {
            let Problem { question, asks_length, .. } = *self.problem;
            let plies = asks_length || question == ProblemQuestion::WinWithin;
            let detail =
                Detail { plies, safe_moves: question == ProblemQuestion::WinningMove, ..Detail::OUTCOME };
            self.solver().solve_all(&open, detail, &mut solutions, &|| {});
        }
        let unsolved = zip(cases, &mut answers).filter(|(_, answer)| **answer == Err(Unanswerable::Unsolved));
        for ((case, answer), (position, solution)) in unsolved.zip(zip(open, solutions)) {
            *answer = self.answer_from(case, position.to_move(), solution);
        }
        answers
    }

    /// The answer, if it takes no search. Otherwise the case is unsolved, and its position joins `open`.
    fn answer_by_rules(&self, case: &Case, open: &mut Vec<Position>) -> Result<CaseAnswer, Unanswerable> {
        let problem = self.problem;
        if problem.asks_legality()
            && let Err(reason) = problem.legality(case)
        {
            return Ok(problem.output.illegal(reason));
        }
        let (state, mover) = problem.as_it_stands(case)?;
        let position = match state {
            State::Won(winner) => return Ok(problem.answer_ending(case, mover, Outcome::win_for(winner), 0)),
            State::Drawn => return Ok(problem.answer_ending(case, mover, Outcome::Draw, 0)),
            State::InPlay(position) => position,
        };
        if problem.needs_solver() {
            open.push(position);
            return Err(Unanswerable::Unsolved);
        }
        Ok(match problem.question {
            ProblemQuestion::Status => problem.answer_to_move(case.board, mover),
            ProblemQuestion::CountGames => self.count_games(position),
            ProblemQuestion::WinningMove => {
                problem.answer_move(case, win_in_one(problem.game_of(case), position))
            }
            _ => CaseAnswer::yes_if(win_in_one(problem.game_of(case), position).is_some()),
        })
    }

    fn answer_from(
        &self,
        case: &Case,
        mover: Player,
        solution: Solution,
    ) -> Result<CaseAnswer, Unanswerable> {
        Ok(match self.problem.question {
            _ if solution.outcome == Outcome::Unknown => return Err(Unanswerable::Unsolved),
            ProblemQuestion::WinWithin => CaseAnswer::yes_if(
                solution.win_in(mover).is_some_and(|needed| Some(needed) <= self.problem.moves),
            ),
            ProblemQuestion::WinningMove if solution.outcome == Outcome::win_for(mover) => {
                self.problem.answer_move(case, solution.safe_moves.first())
            }
            _ => self.problem.answer_ending(case, mover, solution.outcome, solution.plies.unwrap_or(0)),
        })
    }

    fn count_games(&self, position: Position) -> CaseAnswer {
        let game = &self.problem.game;
        let ending = |board| match game.state(board, Player::X) {
            Ok(State::InPlay(_)) => None,
            Ok(State::Won(winner)) => Some(Outcome::win_for(winner)),
            Ok(State::Drawn) => Some(Outcome::Draw),
            Err(_) => unreachable!("play stops at the first line"),
        };
        lock(&self.games).count(game, position.board(), position.to_move(), &ending)
    }

    /// The outcome, the plies and the best moves.
    pub fn solve(&self, position: Position) -> Solution {
        self.solver().solve(position, Detail { safe_moves: false, ..Detail::FULL })
    }
}

/// The first move that wins with no further move of the mover's. In misère that is one after which
/// every reply makes a line.
fn win_in_one(game: &Game, position: Position) -> Option<usize> {
    let won = State::Won(position.to_move());
    game.moves(position.board()).iter().find(|&cell| match game.play(position, cell) {
        State::InPlay(next) => game.moves(next.board()).iter().all(|reply| game.play(next, reply) == won),
        end => end == won,
    })
}
