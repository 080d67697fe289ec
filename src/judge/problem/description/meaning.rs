//! The keys that say what is played, promised and asked.

use std::ops::RangeInclusive;

use super::keys::{Description, DescriptionError, allow_if, is_set, require, value};
use crate::game::{First, Game, Size, Turn};
use crate::input::GameOptions;
use crate::judge::error::FileFault;
use crate::judge::problem::{AnswerKind, OutputFormat, Placeholder, Problem, ProblemQuestion, Promise};
use crate::text::printable;

impl Description {
    /// The problem, which keeps its `toml` and its `warnings`.
    pub(super) fn problem(&self, toml: &str, warnings: Vec<FileFault>) -> Result<Problem, DescriptionError> {
        let game = self.game()?;
        let format = self.format(game.size())?;
        let (promises, marks) = self.promises(game.size())?;
        let question = self.question(game.size())?;
        let output = self.output(question, &promises)?;
        Ok(Problem {
            title: printable(&self.title),
            toml: toml.to_owned(),
            warnings,
            game,
            turn: self.turn(question, &promises, &output)?,
            format,
            promises,
            marks,
            question,
            moves: value(&self.moves),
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

    fn turn(
        &self,
        question: ProblemQuestion,
        promises: &[Promise],
        output: &OutputFormat,
    ) -> Result<Turn, DescriptionError> {
        let turn = Turn { first: value(&self.first).unwrap_or_default(), to_move: value(&self.to_move) };
        let cause = "to_move and mover_line both name the side to move; keep one";
        allow_if(self.mover_line.is_none(), &self.to_move, cause)?;
        let is_given = turn.to_move.is_some() || self.mover_line.is_some() || self.each_move.is_some();
        let is_over = promises.iter().any(|promise| promise.ends_game());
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

    fn promises(&self, size: Size) -> Result<(Vec<Promise>, RangeInclusive<usize>), DescriptionError> {
        let made = value(&self.promise).unwrap_or_default();
        let is_both = made.contains(&Promise::InPlay) && made.iter().any(|promise| promise.ends_game());
        allow_if(!is_both, &self.promise, "no game is both in play and finished")?;
        let least = value(&self.min_marks).map_or(0, usize::from);
        let most = value(&self.max_marks).map_or(size.cells(), usize::from);
        let cause = format!("a {size} board has no room for {least} marks a side");
        allow_if(2 * least <= size.cells(), &self.min_marks, cause)?;
        allow_if(least <= most, &self.max_marks, "max_marks is below min_marks")?;
        Ok((made, least..=most))
    }

    fn question(&self, size: Size) -> Result<ProblemQuestion, DescriptionError> {
        let (question, moves) = (*self.question.get_ref(), value(&self.moves));
        allow_if(moves != Some(0), &self.moves, "a win takes at least 1 move")?;
        let has_limit = question == ProblemQuestion::WinWithin;
        let cause = "win_within needs a number of moves, such as moves = 2";
        require(!has_limit || moves.is_some(), &self.question, cause)?;
        let cause = "moves goes with question = \"win_within\", and moves = 1 with \"winning_move\"";
        allow_if(
            has_limit || (question, moves) == (ProblemQuestion::WinningMove, Some(1)),
            &self.moves,
            cause,
        )?;
        let cause = "base goes with question = \"winning_move\", or with each_move";
        allow_if(question == ProblemQuestion::WinningMove || self.each_move.is_some(), &self.base, cause)?;
        allow_if(value(&self.base) <= Some(1), &self.base, "base is 0 or 1")?;
        let cause = "under gravity the only question is \"status\"";
        allow_if(question == ProblemQuestion::Status || !is_set(&self.gravity), &self.gravity, cause)?;

        let max_cells = match question {
            ProblemQuestion::CountGames => 12,
            _ if question.needs_solver(moves) => 25,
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
