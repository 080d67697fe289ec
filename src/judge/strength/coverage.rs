//! What a case can exercise in a solution, apart from any known mistake.

use std::borrow::Cow;

use serde::Serialize;

use super::direction::Direction;
use super::pool::{CasePool, SolvedCase};
use crate::game::{Cells, Illegal, Player, State};
use crate::judge::problem::{AnswerKind, Case, CaseAnswer, Problem, SizeLine};

/// A group of things that a test set may cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Topic {
    /// Each answer.
    #[strum(to_string = "answers")]
    Answer,
    /// Each reason for which a board is illegal.
    #[strum(to_string = "illegal boards")]
    Illegality,
    /// Each way in which a legal game is over.
    #[strum(to_string = "finished games")]
    Ending,
    /// Each line, made on a legal board. Where all boards are in play: one move from made.
    #[strum(to_string = "winning lines")]
    Line,
    /// Each side to move.
    #[strum(to_string = "sides to move")]
    Mover,
    /// The fewest and the most marks on a board, and cases in a file.
    #[strum(to_string = "limits")]
    Limit,
}

/// One thing that a case may exercise.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Feature<'a> {
    Answer(Cow<'a, str>),
    Illegal(Illegal),
    Won(Player),
    Drawn,
    WonOnLastCell,
    DoubleLine,
    /// The line's place in the game's order.
    Line(usize),
    Direction(Direction),
    Mover(Player),
    FewestMarks,
    MostMarks,
    SmallestGrid,
    LargestGrid,
}

/// Finds the features of a problem's cases.
pub(crate) struct Features<'a> {
    problem: &'a Problem,
    lines: Vec<Cells>,
    /// The fewest and the most marks on an allowed board.
    marks: [usize; 2],
    has_finished_games: bool,
}

impl<'a> Features<'a> {
    pub fn new(problem: &'a Problem, pool: &CasePool) -> Features<'a> {
        let ends = [pool.examples.first(), pool.examples.last()];
        let marks = ends.map(|end| end.map_or(0, |example| example.case.board.occupied().len()));
        let is_won = |example: &SolvedCase| matches!(state(problem, &example.case), Ok(State::Won(_)));
        let has_finished_games = pool.examples.iter().any(is_won);
        Features { problem, lines: problem.game.lines().collect(), marks, has_finished_games }
    }

    pub fn of(&self, SolvedCase { case, answer }: &SolvedCase) -> Vec<Feature<'a>> {
        let (board, game) = (case.board, self.problem.game_of(case));
        let mut features = Vec::with_capacity(8);
        features.push(Feature::Answer(self.kind_of(*answer)));
        match state(self.problem, case) {
            Err(reason) => features.push(Feature::Illegal(reason)),
            Ok(State::Drawn) => features.push(Feature::Drawn),
            Ok(State::Won(winner)) => {
                let made =
                    self.lines_where(case, |line| board.marks(game.winner_when_line_by(winner)).covers(line));
                features.push(Feature::Won(winner));
                if game.moves(board).is_empty() {
                    features.push(Feature::WonOnLastCell);
                }
                if made.len() > 1 {
                    features.push(Feature::DoubleLine);
                }
                features.extend(made);
            }
            Ok(State::InPlay(position)) => {
                features.push(Feature::Mover(position.to_move()));
                if !self.has_finished_games {
                    let (own, empty) = (board.marks(position.to_move()), game.moves(board));
                    features.extend(
                        self.lines_where(case, |line| (line - own).len() == 1 && empty.covers(line - own)),
                    );
                }
            }
        }
        if board.occupied().len() <= self.marks[0] {
            features.push(Feature::FewestMarks);
        }
        if board.occupied().len() >= self.marks[1] {
            features.push(Feature::MostMarks);
        }
        if let Some([smallest, largest]) = self.problem.format.size_line().map(SizeLine::limits) {
            if game.size() == smallest.size() {
                features.push(Feature::SmallestGrid);
            }
            if game.size() == largest.size() {
                features.push(Feature::LargestGrid);
            }
        }
        // Several lines may run in one direction.
        features.dedup();
        features
    }

    /// The lines for which something `holds`. Over grids of many sizes, only their directions count.
    fn lines_where(&self, case: &Case, holds: impl Fn(Cells) -> bool) -> Vec<Feature<'a>> {
        if case.game.is_none() {
            return (0..self.lines.len()).filter(|&i| holds(self.lines[i])).map(Feature::Line).collect();
        }
        let game = self.problem.game_of(case);
        game.lines()
            .filter(|&line| holds(line))
            .map(|line| Feature::Direction(Direction::of(line, game.size())))
            .collect()
    }

    /// The name under which `answer` is covered: its words without their numbers, which take too many values.
    /// Only a winning cell on a fixed grid keeps its numbers.
    fn kind_of(&self, answer: CaseAnswer) -> Cow<'a, str> {
        match (answer.kind, answer.numbers) {
            (AnswerKind::Games, [0, 0, _]) => "neither side wins a game".into(),
            (AnswerKind::Games, [_, 0, _]) => "only x wins games".into(),
            (AnswerKind::Games, [0, _, _]) => "only o wins games".into(),
            (AnswerKind::Games, _) => "both sides win games".into(),
            (AnswerKind::Move, _) if self.problem.format.size_line().is_none() => {
                self.problem.output.render(answer, 1).into()
            }
            _ => self.problem.output.template(answer).text().into(),
        }
    }

    pub fn describe(&self, feature: &Feature) -> (Topic, String) {
        match feature {
            Feature::Answer(words) => (Topic::Answer, words.to_string()),
            Feature::Illegal(reason) => (Topic::Illegality, reason.to_string()),
            Feature::Won(winner) => (Topic::Ending, format!("{winner} has won")),
            Feature::Drawn => (Topic::Ending, "drawn".to_owned()),
            Feature::WonOnLastCell => (Topic::Ending, "won on the last cell".to_owned()),
            Feature::DoubleLine => (Topic::Ending, "double line".to_owned()),
            Feature::Line(i) => (Topic::Line, self.name_line(self.lines[*i])),
            Feature::Direction(direction) => (Topic::Line, format!("a {direction}")),
            Feature::SmallestGrid => (Topic::Limit, "the smallest grid".to_owned()),
            Feature::LargestGrid => (Topic::Limit, "the largest grid".to_owned()),
            Feature::Mover(mover) => (Topic::Mover, format!("{mover} to move")),
            Feature::FewestMarks => (Topic::Limit, format!("fewest marks ({})", self.marks[0])),
            Feature::MostMarks => (Topic::Limit, format!("most marks ({})", self.marks[1])),
        }
    }

    /// Rows and columns count from 1, as an editor's do.
    fn name_line(&self, line: Cells) -> String {
        let size = self.problem.game.size();
        let (row, column) = size.locate(line.first().expect("a line has cells"));
        let (row, column, direction) = (row + 1, column + 1, Direction::of(line, size));
        let (name, is_the_only_one) = match direction {
            Direction::Row => (format!("row {row}"), line.len() == size.columns()),
            Direction::Column => (format!("column {column}"), line.len() == size.rows()),
            _ => (direction.to_string(), line.len() == size.rows() && line.len() == size.columns()),
        };
        if is_the_only_one { name } else { format!("{name} from ({row},{column})") }
    }
}

/// How `case` stands, or why it is illegal if that matters to `problem`.
fn state(problem: &Problem, case: &Case) -> Result<State, Illegal> {
    if problem.ignores_legality
        && let Ok((state, _)) = problem.as_it_stands(case)
    {
        return Ok(state);
    }
    problem.legality(case)
}
