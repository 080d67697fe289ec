use std::sync::{Mutex, OnceLock};

use super::game_count::GameCounter;
use crate::game::{Game, Outcome, Player, Position, State};
use crate::judge::problem::{Case, CaseAnswer, Problem, ProblemQuestion, Unanswerable};
use crate::solve::{Detail, Solution, Solver};
use crate::sync::lock;

/// The judges' own solution: it gives the right answer to the cases of one problem.
#[derive(Debug)]
pub(crate) struct ReferenceSolver<'p> {
    pub problem: &'p Problem,
    solver: OnceLock<Solver>,
    games: Mutex<GameCounter>,
}

/// A case's answer if the rules alone give it, or else the position to solve.
enum AnswerOrPosition {
    Answer(CaseAnswer),
    Position(Position),
}

impl<'p> ReferenceSolver<'p> {
    /// For one thread. The solver is set up late, when the size of the input may be known.
    pub fn for_one_input(problem: &'p Problem) -> ReferenceSolver<'p> {
        ReferenceSolver { problem, solver: OnceLock::new(), games: Mutex::default() }
    }

    /// For threads to share. The solver is set up now, since building its table may need those threads.
    pub fn new(problem: &'p Problem) -> ReferenceSolver<'p> {
        let reference = ReferenceSolver::for_one_input(problem);
        if problem.question.needs_solver() {
            reference.solver();
        }
        reference
    }

    /// Tells it that the whole input has so many distinct `cases`. A few on 4x4 are searched in less
    /// time than its table takes to build.
    pub fn expect_only(&self, cases: usize) {
        if self.problem.question.needs_solver() {
            self.solver.get_or_init(|| Solver::for_only(self.problem.game, cases));
        }
    }

    fn solver(&self) -> &Solver {
        self.solver.get_or_init(|| Solver::new(self.problem.game))
    }

    /// The answers to `cases`, in order, whether or not they keep the problem's promises.
    pub fn answer_all(&self, cases: &[Case]) -> Vec<Result<CaseAnswer, Unanswerable>> {
        let first_looks: Vec<_> = cases.iter().map(|case| self.first_look(case)).collect();
        let open: Vec<Position> = first_looks
            .iter()
            .filter_map(|first_look| {
                if let Ok(AnswerOrPosition::Position(position)) = first_look { Some(*position) } else { None }
            })
            .collect();
        let mut solutions = Vec::new();
        if !open.is_empty() {
            let Problem { question, asks_length, .. } = *self.problem;
            let plies = asks_length || matches!(question, ProblemQuestion::WinWithin(_));
            let detail =
                Detail { plies, safe_moves: question == ProblemQuestion::WinningMove, ..Detail::OUTCOME };
            self.solver().solve_all(&open, detail, &mut solutions, &|| {});
        }
        let mut solutions = solutions.into_iter();
        let answer = |(case, first_look)| match first_look {
            Ok(AnswerOrPosition::Answer(answer)) => Ok(answer),
            Ok(AnswerOrPosition::Position(position)) => {
                self.answer_from(case, position, solutions.next().expect("each open case has a solution"))
            }
            Err(cause) => Err(cause),
        };
        cases.iter().zip(first_looks).map(answer).collect()
    }

    fn first_look(&self, case: &Case) -> Result<AnswerOrPosition, Unanswerable> {
        let problem = self.problem;
        if problem.asks_legality()
            && let Err(reason) = problem.legality(case)
        {
            return Ok(AnswerOrPosition::Answer(problem.output.illegal(reason)));
        }
        let (state, mover) = problem.as_it_stands(case)?;
        let winning_move = |position| win_in_one(problem.game_of(case), position);
        Ok(AnswerOrPosition::Answer(match (state, problem.question) {
            (State::Won(winner), _) => problem.answer_ending(case, mover, Outcome::win_for(winner), 0),
            (State::Drawn, _) => problem.answer_ending(case, mover, Outcome::Draw, 0),
            (State::InPlay(_), ProblemQuestion::Status) => problem.answer_to_move(case.board, mover),
            (State::InPlay(position), ProblemQuestion::CountGames) => self.count_games(position),
            (State::InPlay(position), ProblemQuestion::WinWithin(1)) => {
                CaseAnswer::yes_if(winning_move(position).is_some())
            }
            (State::InPlay(position), ProblemQuestion::WinningMoveInOne) => {
                problem.answer_move(case, winning_move(position))
            }
            (State::InPlay(position), _) => return Ok(AnswerOrPosition::Position(position)),
        }))
    }

    fn answer_from(
        &self,
        case: &Case,
        position: Position,
        solution: Solution,
    ) -> Result<CaseAnswer, Unanswerable> {
        let mover = position.to_move();
        Ok(match self.problem.question {
            _ if solution.outcome == Outcome::Unknown => return Err(Unanswerable::Unsolved),
            ProblemQuestion::WinWithin(moves) => {
                CaseAnswer::yes_if(solution.win_in(mover).is_some_and(|needed| needed <= moves))
            }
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
        let mut games = lock(&self.games);
        games.count(game, position.board(), position.to_move(), &ending)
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
