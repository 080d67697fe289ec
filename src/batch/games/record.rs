//! One game's moves, noted row by row until it turns out to be lost.

use std::sync::Arc;

use crate::audit::{BlunderKind, Grade};
use crate::game::{Board, Cells, Game, Player, State};
use crate::input::RowLocation;
use crate::stats::{Interest, LostGame, Tally};
use crate::verdict::{BoardVerdict, Verdict};

/// What a row adds to its game. Its place and its agent take time to find, and few rows need them.
pub struct Step<'a> {
    pub place: &'a dyn Fn() -> RowLocation,
    /// The board on which the move was made.
    pub entry: &'a BoardVerdict,
    pub cells: Cells,
    pub grade: Grade,
    pub mistake: Option<BlunderKind>,
    pub agent: &'a dyn Fn() -> Option<String>,
    pub group: Option<&'a Arc<str>>,
}

/// Its index among the moves, its kind, the board before it, and its group.
type Blunder = (usize, Option<BlunderKind>, BoardVerdict, Option<Arc<str>>);

#[derive(Default)]
pub struct GameRecord {
    /// The place, the board and the mover of the first move.
    start: Option<(RowLocation, Board, Player)>,
    /// What the moves so far have made.
    state: Option<State>,
    /// The cell and the grade of each, and the score before it.
    moves: Vec<(u8, Grade, Option<i8>)>,
    agents: [Option<String>; 2],
    /// In a game that is won, it is the loser's.
    last_blunder: Option<Blunder>,
    /// Whether a move is unknown or doesn't follow from the last, so that the game can't be drawn.
    is_broken: bool,
}

impl GameRecord {
    /// Adds a row. Returns the game if this move ends it, a blunder lost it, and `tally` may keep it.
    pub fn add(&mut self, game: &Game, step: Step, tally: &Tally) -> Option<LostGame> {
        if self.is_broken || !step.grade.is_playable() {
            return None;
        }
        let BoardVerdict { board, verdict, .. } = *step.entry;
        let position = step.entry.position(game)?;
        let mover = position.to_move();
        self.is_broken =
            step.cells.len() != 1 || self.state.is_some_and(|state| state.position() != Some(position));
        if self.is_broken {
            return None;
        }
        let cell = step.cells.first()?;

        let (place, start, first) = *self.start.get_or_insert_with(|| ((step.place)(), board, mover));
        if step.grade == Grade::Blunder {
            self.last_blunder = Some((self.moves.len(), step.mistake, *step.entry, step.group.cloned()));
        }
        self.moves.push((cell as u8, step.grade, verdict.score_for_x(game, board)));
        self.agents[mover as usize] = self.agents[mover as usize].take().or_else(step.agent);
        let State::Won(winner) = *self.state.insert(game.play(position, cell)) else { return None };
        let (turning_point, mistake, before, group) = self.last_blunder.take()?;
        let interest =
            Interest::new(before.verdict.win_in, self.moves.len() - 1 - turning_point, before.board);
        if !tally.may_keep_lost_game(group.as_deref(), interest) {
            return None;
        }
        let end = Verdict::unsolved(Ok(State::Won(winner))).score_for_x(game, board.with(cell, Some(mover)));
        Some(LostGame {
            input: place.input,
            line: place.line,
            offset: place.offset,
            board: start.spell(game.size()),
            first,
            moves: self.moves.iter().map(|&(cell, ..)| cell).collect(),
            grades: self.moves.iter().map(|&(_, grade, _)| grade).collect(),
            scores: self.moves.iter().map(|&(.., score)| score).chain([end]).collect(),
            loser: !winner,
            losing_agent: self.agents[!winner as usize].take(),
            winning_agent: self.agents[winner as usize].take(),
            turning_point,
            group: group.as_deref().map(String::from),
            win_in: before.verdict.win_in,
            mistake,
            best_moves: before.verdict.best_moves,
        })
    }
}
