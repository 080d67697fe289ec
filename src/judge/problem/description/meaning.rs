//! The keys that say what is played, promised and asked.

use foldhash::HashMap;

use super::keys::{Description, DescriptionError, QuestionName, allow_if, is_set, value};
use crate::game::{First, Game, Size, Turn};
use crate::input::GameOptions;
use crate::judge::problem::{
    AnswerKind, InputFormat, OutputFormat, Placeholder, Problem, ProblemQuestion, Promise, Promises, Shape,
};
use crate::text::printable;

impl Description {
    /// Adds to `warnings` what is allowed, but probably not meant.
    pub(super) fn problem(&self, warnings: &mut Vec<DescriptionError>) -> Result<Problem, DescriptionError> {
        let game = self.game()?;
        let format = self.format(game.size())?;
        let promises = self.promises(game.size())?;
        let question = self.question(game.size())?;
        let output = self.output(question, &promises, warnings)?;
        Ok(Problem {
            title: printable(&self.title),
            toml: String::new(),
            warnings: Vec::new(),
            game,
            games: self.games(&format),
            turn: self.turn(question, &promises, &output)?,
            format,
            promises,
            question,
            ignores_legality: is_set(&self.as_it_stands),
            asks_length: [Placeholder::Marks, Placeholder::Plies, Placeholder::Score]
                .into_iter()
                .any(|name| output.has(name)),
            output,
            base: value(&self.base).map_or(0, usize::from),
        })
    }

    fn game(&self) -> Result<Game, DescriptionError> {
        let (size, line, gravity) = (value(&self.size), value(&self.line), is_set(&self.gravity));
        let options = GameOptions { size, line, gravity, ..GameOptions::default() };
        let game = options.game(options.usual_size()).map_err(|error| match (&self.line, &self.size) {
            (Some(line), _) => DescriptionError::at(line, error),
            (None, size) => DescriptionError::at(size.as_ref().expect("the defaults make a game"), error),
        })?;
        // The marks fall as a list of moves is read, so the rules need no gravity.
        Ok(game.with_gravity(false).with_misere(self.misere))
    }

    fn games(&self, format: &InputFormat) -> HashMap<Shape, Game> {
        let game =
            |shape: Shape| Game::new(shape.size, shape.line.into()).expect("shapes are taken from games");
        let shapes = format.size_line().into_iter().flat_map(|line| &line.shapes);
        shapes.map(|&shape| (shape, game(shape).with_misere(self.misere))).collect()
    }

    fn turn(
        &self,
        question: ProblemQuestion,
        promises: &Promises,
        output: &OutputFormat,
    ) -> Result<Turn, DescriptionError> {
        let turn = Turn { first: value(&self.first).unwrap_or_default(), to_move: value(&self.to_move) };
        let cause = "to_move and mover_line both name the side to move; keep one";
        allow_if(self.mover_line.is_none(), &self.to_move, cause)?;
        let is_given = turn.to_move.is_some() || self.mover_line.is_some() || self.each_move.is_some();
        let is_over = promises.made.iter().any(|promise| promise.ends_game());
        let differs = output.by_kind[AnswerKind::XToMove] != output.by_kind[AnswerKind::OToMove];
        let is_unknown = !is_given && (question != ProblemQuestion::Status || (differs && !is_over));
        let cause =
            "if either side may start, the counts don't tell whose turn it is; add mover_line or to_move";
        allow_if(!(is_unknown && turn.first == First::Either), &self.first, cause)?;
        let cause =
            "with any counts, nothing tells whose turn it is; use the answer in_play, or add mover_line";
        allow_if(!(is_unknown && is_set(&self.as_it_stands)), &self.as_it_stands, cause)?;
        Ok(turn)
    }

    fn promises(&self, size: Size) -> Result<Promises, DescriptionError> {
        let made = value(&self.promise).unwrap_or_default();
        let is_both = made.contains(&Promise::InPlay) && made.iter().any(|promise| promise.ends_game());
        allow_if(!is_both, &self.promise, "no game is both in play and finished")?;
        let least = value(&self.min_marks).map_or(0, usize::from);
        let most = value(&self.max_marks).map_or(size.cells(), usize::from);
        let cause = format!("a {size} board has no room for {least} marks a side");
        allow_if(2 * least <= size.cells(), &self.min_marks, cause)?;
        allow_if(least <= most, &self.max_marks, "max_marks is below min_marks")?;
        Ok(Promises { made, marks: least..=most })
    }

    fn question(&self, size: Size) -> Result<ProblemQuestion, DescriptionError> {
        let (name, moves) = (*self.question.get_ref(), value(&self.moves));
        allow_if(moves != Some(0), &self.moves, "a win takes at least 1 move")?;
        let question = match (name, moves) {
            (QuestionName::Status, _) => ProblemQuestion::Status,
            (QuestionName::Outcome, _) => ProblemQuestion::Outcome,
            (QuestionName::MoverOutcome, _) => ProblemQuestion::MoverOutcome,
            (QuestionName::StarterOutcome, _) => ProblemQuestion::StarterOutcome,
            (QuestionName::CountGames, _) => ProblemQuestion::CountGames,
            (QuestionName::WinningMove, Some(1)) => ProblemQuestion::WinningMoveInOne,
            (QuestionName::WinningMove, _) => ProblemQuestion::WinningMove,
            (QuestionName::WinWithin, Some(moves)) => ProblemQuestion::WinWithin(moves),
            (QuestionName::WinWithin, None) => {
                return Err(DescriptionError::at(
                    &self.question,
                    "win_within needs a number of moves, such as moves = 2",
                ));
            }
        };
        let cause = "moves goes with question = \"win_within\", and moves = 1 with \"winning_move\"";
        allow_if(
            matches!(question, ProblemQuestion::WinWithin(_) | ProblemQuestion::WinningMoveInOne),
            &self.moves,
            cause,
        )?;
        let cause = "base goes with question = \"winning_move\", or with each_move";
        allow_if(name == QuestionName::WinningMove || self.each_move.is_some(), &self.base, cause)?;
        allow_if(value(&self.base) <= Some(1), &self.base, "base is 0 or 1")?;
        let cause = "under gravity the only question is \"status\"";
        allow_if(question == ProblemQuestion::Status || !is_set(&self.gravity), &self.gravity, cause)?;

        let max_cells = match question {
            ProblemQuestion::CountGames => 12,
            _ if question.needs_solver() => 25,
            _ => Size::MAX_CELLS,
        };
        let cause = "size_line goes with question = \"status\", or with moves = 1";
        allow_if(max_cells == Size::MAX_CELLS, &self.size_line, cause)?;
        let cause =
            format!("this question takes boards of up to {max_cells} cells, and {size} has {}", size.cells());
        allow_if(size.cells() <= max_cells, &self.size, cause)?;
        Ok(question)
    }
}
