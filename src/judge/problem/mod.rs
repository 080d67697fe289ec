//! What a problem is: its game, how its cases are written, what it promises and what it asks.

mod case;
mod description;
mod format;
mod move_list;
mod output;
mod question;
mod size_line;
mod template;

pub(crate) use case::{BrokenPromise, Case, Promise, Unanswerable};
pub use description::{BUILT_INS, built_in};
pub(crate) use format::{CaseByte, CasePart, EmptyLine, Framing, GridLayout, InputFormat, MARKS};
pub(crate) use move_list::{MoveFormat, MoveList};
pub(crate) use output::{AnswerKind, CaseAnswer, OutputFormat, one_game};
pub(crate) use question::ProblemQuestion;
pub(crate) use size_line::SizeLine;
pub(crate) use template::{NumberTemplate, Placeholder, braced};

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use super::error::FileFault;
use crate::game::{Board, First, Game, Illegal, Outcome, Player, State, Turn};
use crate::input::{Move, Replay};

/// A judge's problem: the game, how its input is written, what it promises and what it asks.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(crate) title: String,
    /// The TOML that it was read from.
    pub(crate) toml: String,
    pub(crate) warnings: Vec<FileFault>,
    pub(crate) game: Game,
    /// The starter, and the side to move if it is the same in every case.
    pub(crate) turn: Turn,
    pub(crate) format: InputFormat,
    pub(crate) promises: Vec<Promise>,
    /// How many marks each side is promised to have.
    pub(crate) marks: RangeInclusive<usize>,
    pub(crate) question: ProblemQuestion,
    /// The most moves of its own that the mover has for a win.
    pub(crate) moves: Option<u8>,
    /// Whether the question is about the marks alone, however they came there.
    pub(crate) ignores_legality: bool,
    pub(crate) output: OutputFormat,
    /// Whether answers tell how long the game lasts, which takes more work.
    pub(crate) asks_length: bool,
    /// The number of the first row, column and cell in an answer.
    pub(crate) base: usize,
}

impl Problem {
    /// What the problem is, in a line.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The game that is played. If each case gives its own grid, this has the largest.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// What in the problem's file is allowed, but probably not meant.
    pub fn warnings(&self) -> &[FileFault] {
        &self.warnings
    }

    pub(crate) fn needs_solver(&self) -> bool {
        self.question.needs_solver(self.moves)
    }

    pub(crate) fn game_of(&self, case: &Case) -> &Game {
        self.format.own_game(case).unwrap_or(&self.game)
    }

    /// The case of `moves`, which are played until a line is made or a taken cell is next.
    pub(crate) fn case_of(&self, moves: MoveList) -> Case {
        let mut replay = Replay::new(self.turn.first.assumed());
        _ = moves.cells().try_for_each(|cell| replay.play(&self.game, Move::at(Some(cell))).map(drop));
        Case { board: replay.board, moves: Some(moves), ..Case::default() }
    }

    /// Whether a valid input may hold `case`.
    pub(crate) fn allows(&self, case: &Case) -> bool {
        self.broken_promise(case).is_none()
    }

    /// Whether real play reaches `case`, and how the game then stands.
    pub(crate) fn legality(&self, case: &Case) -> Result<State, Illegal> {
        let turn = Turn { to_move: case.mover.or(self.turn.to_move), ..self.turn };
        match self.game_of(case).check(case.board, turn)? {
            state if !case.has_unplayed_moves() => Ok(state),
            State::InPlay(_) => Err(Illegal::CellTaken),
            _ => Err(Illegal::PlayedAfterWin),
        }
    }

    /// Whether illegal boards have an answer of their own. If not, they are taken as they stand.
    pub(crate) fn asks_legality(&self) -> bool {
        self.output.by_kind[AnswerKind::Illegal].is_some()
    }

    /// Whose turn it is, or would be if the game went on.
    pub(crate) fn mover(&self, case: &Case) -> Option<Player> {
        let first = self.turn.first;
        let fits = |&player: &Player| first.may_be_next(case.board.lead(), player);
        let known =
            case.mover.or(self.turn.to_move).or([first.assumed(), !first.assumed()].into_iter().find(fits));
        // A problem that ignores legality prints the same for either mover, so x will do.
        known.or(self.ignores_legality.then_some(Player::X))
    }

    /// How the game stands, whether or not real play reaches it, and the mover. Moves after the
    /// end of a game don't count.
    pub(crate) fn as_it_stands(&self, case: &Case) -> Result<(State, Player), Unanswerable> {
        let mover = self.mover(case);
        match self.game_of(case).state(case.board, mover.unwrap_or(Player::X)) {
            Err(_) => Err(Unanswerable::BothWon),
            Ok(State::InPlay(_)) if case.has_unplayed_moves() => Err(Unanswerable::CellTaken),
            Ok(state) => Ok((state, mover.ok_or(Unanswerable::NoMover)?)),
        }
    }

    /// The first promise that `case` breaks.
    pub(crate) fn broken_promise(&self, case: &Case) -> Option<BrokenPromise> {
        let (Problem { promises, marks, .. }, game) = (self, self.game_of(case));
        if promises.contains(&Promise::Legal)
            && let Err(reason) = self.legality(case)
        {
            return Some(BrokenPromise::Illegal(reason));
        }
        for player in Player::BOTH {
            let count = case.board.marks(player).len();
            if count < *marks.start() {
                return Some(BrokenPromise::TooFewMarks(player, *marks.start() as u8));
            } else if count > *marks.end() {
                return Some(BrokenPromise::TooManyMarks(player, *marks.end() as u8));
            }
        }
        let state = || game.state(case.board, Player::X);
        let is_full = || {
            case.board.occupied() | case.moves.iter().flat_map(MoveList::cells).collect() == game.size().all()
        };
        let broken = promises.iter().find_map(|promise| match promise {
            Promise::InPlay if !matches!(state(), Ok(State::InPlay(_))) => Some(BrokenPromise::Finished),
            Promise::Finished if matches!(state(), Ok(State::InPlay(_))) => Some(BrokenPromise::InPlay),
            Promise::Won if !matches!(state(), Ok(State::Won(_))) => Some(BrokenPromise::NoWinner),
            Promise::Full if !is_full() => Some(BrokenPromise::NotFull),
            _ => None,
        });
        if broken.is_some() || self.asks_legality() {
            broken
        } else {
            self.as_it_stands(case).err().map(BrokenPromise::from)
        }
    }

    /// The answer to [`ProblemQuestion::Status`] for a game in play.
    pub(crate) fn answer_to_move(&self, board: Board, mover: Player) -> CaseAnswer {
        let kind = if mover == Player::X { AnswerKind::XToMove } else { AnswerKind::OToMove };
        self.with_length(kind, [board.occupied().len() as i32, 0, 0])
    }

    /// The answer for a game that goes from the board of `case` to `outcome` in so many `plies`.
    pub(crate) fn answer_ending(
        &self,
        case: &Case,
        mover: Player,
        outcome: Outcome,
        plies: u8,
    ) -> CaseAnswer {
        use AnswerKind::*;
        let (side, [won, lost, drawn]) = match self.question {
            ProblemQuestion::WinWithin => return CaseAnswer::yes_if(outcome == Outcome::win_for(mover)),
            ProblemQuestion::CountGames => return CaseAnswer::new(Games, one_game(outcome)),
            ProblemQuestion::WinningMove => return None.into(),
            ProblemQuestion::Status => (Player::X, [XWon, OWon, Drawn]),
            ProblemQuestion::Outcome => (Player::X, [X, O, Draw]),
            ProblemQuestion::MoverOutcome => (mover, [Win, Loss, Draw]),
            ProblemQuestion::StarterOutcome => (self.starter(case, mover), [First, Second, Draw]),
        };
        let (kind, sign) = match outcome {
            Outcome::Draw => (drawn, 0),
            _ if outcome == Outcome::win_for(side) => (won, 1),
            _ => (lost, -1),
        };
        let marks = case.board.occupied().len() as i32 + i32::from(plies);
        let empty = self.game_of(case).size().cells() as i32 - marks;
        self.with_length(kind, [marks, plies.into(), sign * (empty + 1)])
    }

    /// Numbers that are never printed are left out, so that equal answers compare equal.
    fn with_length(&self, kind: AnswerKind, numbers: [i32; 3]) -> CaseAnswer {
        if self.asks_length { CaseAnswer::new(kind, numbers) } else { kind.into() }
    }

    fn starter(&self, case: &Case, mover: Player) -> Player {
        // With equal counts the starter is the side to move, or else the side that has no line.
        let last =
            Player::BOTH.into_iter().find(|&player| self.game_of(case).has_line(case.board.marks(player)));
        match case.board.lead().cmp(&0) {
            _ if self.turn.first != First::Either => self.turn.first.assumed(),
            Ordering::Greater => Player::X,
            Ordering::Less => Player::O,
            Ordering::Equal => last.map_or(mover, |last| !last),
        }
    }

    /// The answer that names `cell` as the winning move, or says that there is none.
    pub(crate) fn answer_move(&self, case: &Case, cell: Option<usize>) -> CaseAnswer {
        cell.map_or(AnswerKind::None.into(), |cell| {
            let (row, column) = self.game_of(case).size().locate(cell);
            CaseAnswer::new(AnswerKind::Move, [row, column, cell].map(|n| (n + self.base) as i32))
        })
    }
}
