use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::case::{Case, Unanswerable};
use super::games::GameCounter;
use super::problem::Problem;
use super::question::{Answer, Key, Question};
use crate::game::{Outcome, Player, Position, Size, State};
use crate::solve::{Detail, Solution, Solver};

/// Gives the right answer to the cases of one problem. Threads share it by reference.
#[derive(Debug)]
pub(super) struct Oracle<'p> {
    pub problem: &'p Problem,
    /// `None` for the questions that need no perfect play.
    solver: Option<Solver>,
    games: Mutex<GameCounter>,
}

impl<'p> Oracle<'p> {
    pub fn new(problem: &'p Problem) -> Oracle<'p> {
        let needs_solver = problem.question.looks_ahead();
        Oracle { problem, solver: needs_solver.then(|| Solver::new(problem.game)), games: Mutex::default() }
    }

    /// The answers to `cases`, in order, whether or not they keep the problem's promises.
    pub fn answer_all(&self, cases: &[Case]) -> Vec<Result<Answer, Unanswerable>> {
        let is_worth_threads = self.problem.game.size().cells() > Size::CLASSIC.cells() && cases.len() > 16;
        if is_worth_threads {
            cases.par_iter().map(|&case| self.answer(case)).collect()
        } else {
            cases.iter().map(|&case| self.answer(case)).collect()
        }
    }

    fn answer(&self, case: Case) -> Result<Answer, Unanswerable> {
        let problem = self.problem;
        if problem.asks_legality() && problem.legality(case).is_err() {
            return Ok(Key::Illegal.into());
        }
        match problem.as_it_stands(case)? {
            (State::InPlay(position), _) => self.answer_in_play(position),
            (State::Won(winner), mover) => Ok(problem.question.settled(Outcome::win_for(winner), mover)),
            (State::Drawn, mover) => Ok(problem.question.settled(Outcome::Draw, mover)),
        }
    }

    fn answer_in_play(&self, position: Position) -> Result<Answer, Unanswerable> {
        let (Problem { game, question, .. }, mover) = (self.problem, position.to_move());
        let solve = |detail| match self.solve(position, detail) {
            solution if solution.outcome == Outcome::Unknown => Err(Unanswerable::Unsolved),
            solution => Ok(solution),
        };
        Ok(match *question {
            Question::Status => Answer::to_move(mover),
            Question::Outcome | Question::MoverOutcome => {
                question.settled(solve(Detail::OUTCOME)?.outcome, mover)
            }
            Question::WinWithin(moves) => {
                let needed = solve(Detail { plies: true, ..Detail::OUTCOME })?.win_in(mover);
                Answer::yes_if(needed.is_some_and(|needed| needed <= moves))
            }
            Question::WinningMove if solve(Detail::OUTCOME)?.outcome == Outcome::win_for(mover) => self
                .problem
                .name_move(solve(Detail { safe_moves: true, ..Detail::OUTCOME })?.safe_moves.first()),
            Question::WinningMove => self.problem.name_move(None),
            Question::CountGames => {
                let ending = |board| match game.state(board, Player::X) {
                    Ok(State::InPlay(_)) => None,
                    Ok(State::Won(winner)) => Some(Outcome::win_for(winner)),
                    Ok(State::Drawn) => Some(Outcome::Draw),
                    Err(_) => unreachable!("play stops at the first line"),
                };
                let mut games = self.games.lock().unwrap_or_else(PoisonError::into_inner);
                games.count(game, position.board(), mover, &ending)
            }
        })
    }

    fn solve(&self, position: Position, detail: Detail) -> Solution {
        self.solver.as_ref().expect("the question is about perfect play").solve(position, detail)
    }

    /// The first of the quickest winning moves, where the mover wins.
    pub fn quickest_win(&self, position: Position) -> Option<usize> {
        self.solve(position, Detail::FULL).best_moves.first()
    }
}
