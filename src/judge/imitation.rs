//! Wrong solutions, played out. They bend the rules, so the solver can't speak for them.

use foldhash::HashMap;

use super::bent::BentRules;
use super::case::Case;
use super::games::GameCounter;
use super::mistake::Mistake;
use super::oracle::Oracle;
use super::pool::{Example, MAX_SEARCHED_CELLS};
use super::problem::Problem;
use super::question::{Answer, Key, Question};
use crate::game::{Board, Outcome, Player, State};
use crate::solve::Solution;

/// A solution that makes one mistake, and no other.
pub(super) struct Imitation<'a> {
    oracle: &'a Oracle<'a>,
    rules: BentRules<'a>,
    games: GameCounter,
    proved: HashMap<Claim, bool>,
}

/// That `attacker` forces a win, within so many of its own `moves` if there is a limit.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Claim {
    board: Board,
    mover: Player,
    attacker: Player,
    moves: Option<u8>,
}

impl<'a> Imitation<'a> {
    pub fn new(oracle: &'a Oracle<'a>, mistake: Mistake) -> Imitation<'a> {
        let rules = BentRules::new(&oracle.problem.game, mistake);
        Imitation { oracle, rules, games: GameCounter::default(), proved: HashMap::default() }
    }

    /// The answer that it gives to `example`, if that reads otherwise than the right one.
    pub fn slip(&mut self, example: Example) -> Option<Answer> {
        let answer = self.is_worth_playing(example).then(|| self.answer(example.case))??;
        (!self.oracle.problem.words.agree(answer, example.answer)).then_some(answer)
    }

    /// Spares the search where it would be too deep, or where the mistake can have no bearing.
    fn is_worth_playing(&self, Example { case, answer }: Example) -> bool {
        let Problem { game, question, .. } = self.oracle.problem;
        let empty = game.moves(case.board).len();
        let position = match self.oracle.problem.as_it_stands(case) {
            _ if !question.looks_ahead() => return true,
            _ if empty > MAX_SEARCHED_CELLS => return false,
            Ok((State::InPlay(position), _)) if answer.key != Key::Illegal => position,
            _ => return true,
        };
        let mover = position.to_move();
        match self.rules.mistake {
            Mistake::AlwaysX => mover != Player::X,
            Mistake::QuickestWin => answer.key == Key::Move,
            // All that it loses are wins made on the last cell.
            Mistake::FullBoardDraw => {
                let winner = game.winner_when_line_by(if empty % 2 == 1 { mover } else { !mover });
                let Solution { outcome, plies, .. } = self.oracle.solve(position);
                let may_take_all = plies == Some(empty as u8) || answer.key == Key::Move;
                outcome == Outcome::win_for(winner) && may_take_all
            }
            mistake => !mistake.is_about_legality(),
        }
    }

    /// `None` if nothing tells whose turn it is.
    fn answer(&mut self, case: Case) -> Option<Answer> {
        let problem = self.oracle.problem;
        if problem.asks_legality() && !self.rules.is_legal(problem, case) {
            return Some(Key::Illegal.into());
        }
        let mover = if self.rules.mistake == Mistake::AlwaysX { Player::X } else { problem.mover(case)? };
        Some(match self.rules.ending(case.board) {
            Some(outcome) => problem.question.settled(outcome, mover),
            None => self.answer_in_play(case.board, mover),
        })
    }

    fn answer_in_play(&mut self, board: Board, mover: Player) -> Answer {
        let Problem { game, question, .. } = self.oracle.problem;
        let claim = Claim { board, mover, attacker: mover, moves: None };
        match *question {
            Question::Status => Answer::to_move(mover),
            Question::Outcome | Question::MoverOutcome => {
                let winner =
                    [mover, !mover].into_iter().find(|&attacker| self.holds(Claim { attacker, ..claim }));
                question.settled(winner.map_or(Outcome::Draw, Outcome::win_for), mover)
            }
            Question::WinWithin(moves) => Answer::yes_if(self.holds(Claim { moves: Some(moves), ..claim })),
            Question::CountGames => self.games.count(game, board, mover, &|board| self.rules.ending(board)),
            Question::WinningMove => self.oracle.problem.name_move(match game.state(board, mover) {
                Ok(State::InPlay(position)) if self.rules.mistake == Mistake::QuickestWin => {
                    let solution = self.oracle.solve(position);
                    solution.win_in(mover).and(solution.best_moves.first())
                }
                _ => game.moves(board).iter().find(|&cell| self.holds_after(claim, cell)),
            }),
        }
    }

    /// Whether `claim` holds on a board in play.
    fn holds(&mut self, claim: Claim) -> bool {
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

    fn holds_after(&mut self, claim: Claim, cell: usize) -> bool {
        let Claim { mover, attacker, .. } = claim;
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
                (moves != Some(0) || mover == attacker)
                    && self.holds(Claim { board, mover: !mover, attacker, moves })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::pool::Pool;

    /// The allowed cases of a built-in problem on which `mistake` shows, the simplest first.
    fn slips(name: &str, mistake: Mistake) -> Vec<String> {
        let problem = Problem::load(name.as_ref()).unwrap();
        let oracle = Oracle::new(&problem);
        let mut imitation = Imitation::new(&oracle, mistake);
        let examples = Pool::new(&oracle, 1).unwrap().examples.into_iter();
        let slips = examples.filter(|&example| imitation.slip(example).is_some());
        slips.map(|example| example.case.board.spell(problem.game.size())).collect()
    }

    #[test]
    fn mistakes_have_the_sizes_of_the_published_solutions() {
        use Mistake::*;
        let legality = [CountsOnly, WinnerNotLast, FirstLine, EmptyLine, RejectsDoubleLine, SeparateLines];
        assert_eq!(legality.map(|mistake| slips("uva-10363", mistake).len()), [568, 412, 78, 80, 22, 0]);
        let win_in_two = [LastCell, ForkOnly, Cooperation].map(|mistake| slips("fzu-2283", mistake));
        assert_eq!(win_in_two.each_ref().map(Vec::len), [160, 680, 2672]);
        assert_eq!(win_in_two.each_ref().map(|boards| &boards[0]), [".oooxxxxo", ".....oxxo", ".......ox"]);
    }

    #[test]
    fn no_slip_is_lost_by_sparing_a_search() {
        for problem in problems("answers.illegal = '?'") {
            let oracle = Oracle::new(&problem);
            let examples = Pool::new(&oracle, 1).unwrap().examples;
            for mistake in Mistake::all_for(&problem) {
                let mut imitation = Imitation::new(&oracle, mistake);
                for &example in examples.iter().step_by(5) {
                    if !imitation.is_worth_playing(example) {
                        assert_eq!(
                            imitation.answer(example.case),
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
    fn the_imitated_search_is_right_where_the_mistake_has_no_bearing() {
        for problem in problems("") {
            let oracle = Oracle::new(&problem);
            let mut imitation = Imitation::new(&oracle, Mistake::CountsOnly);
            for Example { case, answer } in Pool::new(&oracle, 1).unwrap().examples.into_iter().step_by(7) {
                assert_eq!(imitation.answer(case), Some(answer), "{problem:?}\n{case:?}");
            }
        }
    }

    /// Each question that takes a search, on several games.
    fn problems(last_line: &str) -> Vec<Problem> {
        let questions = [
            "question = 'outcome'\nanswers.x = 'x'\nanswers.o = 'o'\nanswers.draw = 'd'",
            "question = 'win_within'\nmoves = 3\nanswers.yes = 'y'\nanswers.no = 'n'",
            "question = 'winning_move'\nanswers.move = '{cell}'\nanswers.none = '-'",
        ];
        let texts = ["", "misere = true", "size = '3x4'"].into_iter().flat_map(|game| {
            questions.map(|question| format!("{game}\nmover_line = 'after'\n{question}\n{last_line}"))
        });
        texts.map(|text| Problem::parse("problem", &text).unwrap()).collect()
    }
}
