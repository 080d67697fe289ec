//! Simulates wrong solutions. They get the rules wrong, so they need a search of their own.

use foldhash::HashMap;

use super::faulty_rules::FaultyRules;
use super::mistake::Mistake;
use super::pool::SolvedCase;
use super::random_cases::MAX_SEARCHED_CELLS;
use crate::game::{Board, Illegal, Outcome, Player, State};
use crate::judge::answer::{GameCounter, ReferenceSolver};
use crate::judge::problem::{AnswerKind, Case, CaseAnswer, Problem, ProblemQuestion};
use crate::solve::Solution;

/// A solution that makes one mistake, and no other.
pub(crate) struct WrongSolver<'a> {
    reference: &'a ReferenceSolver<'a>,
    rules: FaultyRules<'a>,
    games: GameCounter,
    proved: HashMap<ForcedWin, bool>,
}

/// The claim that `attacker` forces a win, within so many of its own `moves` if there is a limit.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ForcedWin {
    board: Board,
    mover: Player,
    attacker: Player,
    moves: Option<u8>,
}

impl<'a> WrongSolver<'a> {
    pub fn new(reference: &'a ReferenceSolver<'a>, mistake: Mistake) -> WrongSolver<'a> {
        let rules = FaultyRules::new(&reference.problem.game, mistake);
        WrongSolver { reference, rules, games: GameCounter::default(), proved: HashMap::default() }
    }

    /// The first of `examples` that it gets wrong, and its answer.
    pub fn first_wrong<'e>(
        &mut self,
        examples: impl IntoIterator<Item = &'e SolvedCase>,
    ) -> Option<(&'e SolvedCase, CaseAnswer)> {
        examples.into_iter().find_map(|example| Some((example, self.wrong_answer(example)?)))
    }

    /// Its answer to `example`, if that prints differently from the right one.
    fn wrong_answer(&mut self, example: &SolvedCase) -> Option<CaseAnswer> {
        if !self.may_go_wrong(example) {
            return None;
        }
        let answer = self.answer(&example.case)?;
        (!self.reference.problem.output.agree(answer, example.answer)).then_some(answer)
    }

    /// False where the mistake can't change the answer, or where the search would take too long.
    fn may_go_wrong(&self, SolvedCase { case, answer }: &SolvedCase) -> bool {
        let Problem { game, .. } = self.reference.problem;
        if !self.reference.problem.needs_solver() {
            return true;
        }
        let empty = game.moves(case.board).len();
        let position = match self.reference.problem.as_it_stands(case) {
            _ if empty > MAX_SEARCHED_CELLS => return false,
            Ok((State::InPlay(position), _)) if answer.kind != AnswerKind::Illegal => position,
            _ => return true,
        };
        let mover = position.to_move();
        match self.rules.mistake {
            Mistake::AlwaysX => mover != Player::X,
            Mistake::QuickestWin => answer.kind == AnswerKind::Move,
            // It only misses the wins that are made on the last cell.
            Mistake::FullBoardDraw => {
                let winner = game.winner_when_line_by(if empty % 2 == 1 { mover } else { !mover });
                let Solution { outcome, plies, .. } = self.reference.solve(position);
                let may_take_all = plies == Some(empty as u8) || answer.kind == AnswerKind::Move;
                outcome == Outcome::win_for(winner) && may_take_all
            }
            mistake => !mistake.is_about_legality(),
        }
    }

    /// `None` if nothing tells whose turn it is.
    fn answer(&mut self, case: &Case) -> Option<CaseAnswer> {
        let problem = self.reference.problem;
        if case.game.is_some() {
            self.rules = FaultyRules::new(problem.game_of(case), self.rules.mistake);
            self.proved.clear();
        }
        let (board, mover, ending) = match self.understand(case) {
            Ok(understood) => understood,
            Err(reason) => return Some(problem.output.illegal(reason)),
        };
        let case = &Case { board, game: case.game, ..Case::default() };
        let mover = if self.rules.mistake == Mistake::AlwaysX { Player::X } else { mover? };
        Some(match ending.or((self.rules.mistake == Mistake::UnfinishedDraw).then_some(Outcome::Draw)) {
            Some(outcome) => problem.answer_ending(case, mover, outcome, 0),
            None => self.answer_in_play(case, mover),
        })
    }

    /// What it makes of `case`: the board, the mover, and the outcome if it thinks the game is over.
    fn understand(&self, case: &Case) -> Result<(Board, Option<Player>, Option<Outcome>), Illegal> {
        let problem = self.reference.problem;
        if let Some(moves) = &case.moves {
            let (board, maker) = self.rules.replay(problem, moves)?;
            let last = maker.or(moves.turns(problem.turn.first.assumed()).last().map(|(_, player)| player));
            return Ok((board, last.map(|last| !last), self.rules.ending_given(board, maker)));
        }
        if problem.asks_legality()
            && let Some(reason) = self.rules.illegality(problem, case)
        {
            return Err(reason);
        }
        Ok((case.board, problem.mover(case), self.rules.ending(case.board)))
    }

    fn answer_in_play(&mut self, case: &Case, mover: Player) -> CaseAnswer {
        let (problem, game, board) = (self.reference.problem, self.rules.game, case.board);
        let claim = ForcedWin { board, mover, attacker: mover, moves: problem.moves };
        let mut cells = game.moves(board).iter();
        match problem.question {
            ProblemQuestion::Status => problem.answer_to_move(board, mover),
            ProblemQuestion::Outcome | ProblemQuestion::MoverOutcome | ProblemQuestion::StarterOutcome => {
                let win = [mover, !mover]
                    .map(|attacker| ForcedWin { attacker, ..claim })
                    .into_iter()
                    .find(|&win| self.holds(win));
                let plies = if problem.asks_length { win.and_then(|win| self.plies_to(win)) } else { None };
                let outcome = win.map_or(Outcome::Draw, |win| Outcome::win_for(win.attacker));
                problem.answer_ending(case, mover, outcome, plies.unwrap_or(cells.count() as u8))
            }
            ProblemQuestion::WinWithin => CaseAnswer::yes_if(self.holds(claim)),
            ProblemQuestion::CountGames => {
                self.games.count(game, board, mover, &|board| self.rules.ending(board))
            }
            ProblemQuestion::WinningMove => {
                let cell = match game.state(board, mover) {
                    Ok(State::InPlay(position)) if self.rules.mistake == Mistake::QuickestWin => {
                        let solution = self.reference.solve(position);
                        solution.win_in(mover).and(solution.best_moves.first())
                    }
                    _ => cells.find(|&cell| self.holds_after(claim, cell)),
                };
                problem.answer_move(case, cell)
            }
        }
    }

    /// The fewest plies in which `win` can be forced.
    fn plies_to(&mut self, win: ForcedWin) -> Option<u8> {
        let is_first = u8::from(win.mover == win.attacker);
        let most = self.rules.game.moves(win.board).len() as u8;
        let own = (is_first..=most).find(|&own| self.holds(ForcedWin { moves: Some(own), ..win }))?;
        // In misère the loser has the last move.
        Some(2 * own + u8::from(self.rules.game.is_misere()) - is_first)
    }

    /// Whether `claim` holds on a board in play.
    fn holds(&mut self, claim: ForcedWin) -> bool {
        if let Some(&holds) = self.proved.get(&claim) {
            return holds;
        }
        let Some(cells) = self.rules.moves_to_try(claim.board, claim.attacker) else { return false };
        let one_is_enough = claim.mover == claim.attacker || self.rules.mistake == Mistake::Cooperation;
        let mut results = cells.into_iter().map(|cell| self.holds_after(claim, cell));
        let holds = if one_is_enough { results.any(|holds| holds) } else { results.all(|holds| holds) };
        self.proved.insert(claim, holds);
        holds
    }

    fn holds_after(&mut self, claim: ForcedWin, cell: usize) -> bool {
        let ForcedWin { mover, attacker, .. } = claim;
        let board = claim.board.with(cell, Some(mover));
        let moves = claim.moves.map(|moves| moves - u8::from(mover == attacker));
        let is_noticed =
            mover == attacker || !matches!(self.rules.mistake, Mistake::ForkOnly | Mistake::Cooperation);
        let maker = (is_noticed && self.rules.lines_of(board, mover).next().is_some()).then_some(mover);
        match self.rules.ending_given(board, maker) {
            Some(Outcome::Draw) => {
                self.rules.mistake == Mistake::LastCell && mover == attacker && moves != Some(0)
            }
            Some(outcome) => outcome == Outcome::win_for(attacker),
            None => {
                // With its moves used up, the attacker can only win by a reply that loses a misère game.
                (moves != Some(0) || (mover == attacker && self.rules.game.is_misere()))
                    && self.holds(ForcedWin { board, mover: !mover, attacker, moves })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::strength::CasePool;

    /// The allowed cases of a built-in problem on which `mistake` shows, the simplest first.
    fn wrong_answers(name: &str, mistake: Mistake) -> Vec<String> {
        let problem = Problem::load(name.as_ref()).unwrap();
        let reference = ReferenceSolver::new(&problem);
        let mut wrong_solver = WrongSolver::new(&reference, mistake);
        let examples = CasePool::new(&reference, 1).unwrap().examples.into_iter();
        let wrong_answers = examples.filter(|example| wrong_solver.wrong_answer(example).is_some());
        wrong_answers.map(|example| example.case.board.spell(problem.game.size())).collect()
    }

    #[test]
    fn mistakes_have_the_sizes_of_the_published_solutions() {
        use Mistake::*;
        let legality = [CountsOnly, WinnerNotLast, FirstLine, EmptyLine, RejectsDoubleLine, SeparateLines];
        assert_eq!(
            legality.map(|mistake| wrong_answers("uva-10363", mistake).len()),
            [568, 412, 78, 80, 22, 0]
        );
        let win_in_two = [LastCell, ForkOnly, Cooperation].map(|mistake| wrong_answers("fzu-2283", mistake));
        assert_eq!(win_in_two.each_ref().map(Vec::len), [160, 680, 2672]);
        assert_eq!(win_in_two.each_ref().map(|boards| &boards[0]), [".oooxxxxo", ".....oxxo", ".......ox"]);
    }

    #[test]
    fn no_wrong_answer_is_lost_by_skipping_a_search() {
        for problem in problems("answers.illegal = '?'") {
            let reference = ReferenceSolver::new(&problem);
            let examples = CasePool::new(&reference, 1).unwrap().examples;
            for mistake in Mistake::all_for(&problem) {
                let mut wrong_solver = WrongSolver::new(&reference, mistake);
                for example in examples.iter().step_by(5) {
                    if !wrong_solver.may_go_wrong(example) {
                        assert_eq!(
                            wrong_solver.answer(&example.case),
                            Some(example.answer),
                            "{mistake}: {example:?}"
                        );
                    }
                }
            }
        }
    }

    /// A mistake about legality changes nothing in play, so its search must agree with the solver.
    #[test]
    fn the_search_is_right_where_the_mistake_does_not_matter() {
        for problem in problems("") {
            let reference = ReferenceSolver::new(&problem);
            let mut wrong_solver = WrongSolver::new(&reference, Mistake::CountsOnly);
            for SolvedCase { case, answer } in
                CasePool::new(&reference, 1).unwrap().examples.into_iter().step_by(7)
            {
                assert_eq!(wrong_solver.answer(&case), Some(answer), "{problem:?}\n{case:?}");
            }
        }
    }

    /// Each question that looks ahead, on several games.
    fn problems(last_line: &str) -> Vec<Problem> {
        let questions = [
            "question = 'outcome'\nanswers.x = 'x'\nanswers.o = 'o'\nanswers.draw = 'd'",
            "version = 2\nquestion = 'starter_outcome'\nanswers.first = '{score}'\nanswers.second = '{plies}'\nanswers.draw = '{marks}'",
            "question = 'win_within'\nmoves = 1\nanswers.yes = 'y'\nanswers.no = 'n'",
            "question = 'winning_move'\nmoves = 1\nanswers.move = '{cell}'\nanswers.none = '-'",
            "question = 'win_within'\nmoves = 3\nanswers.yes = 'y'\nanswers.no = 'n'",
            "question = 'winning_move'\nanswers.move = '{cell}'\nanswers.none = '-'",
        ];
        let texts = ["", "misere = true", "size = '3x4'"].into_iter().flat_map(|game| {
            questions.map(|question| format!("{game}\nmover_line = 'after'\n{question}\n{last_line}"))
        });
        texts.map(|text| Problem::parse("problem", &text).unwrap()).collect()
    }
}
