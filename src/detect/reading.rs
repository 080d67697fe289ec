//! A reading: all that is assumed to get checked boards from rows.

use std::sync::{Arc, OnceLock};

use super::candidate::Candidate;
use super::evidence::Fit;
use super::sample::Sample;
use super::side_column::SideColumn;
use super::suspect_column::SuspectColumn;
use crate::audit::MoveReader;
use crate::game::{Board, First, Game, Size, Turn};
use crate::input::{Checked, Checker, Decoded, Decoder, Flags, Layout, ReadOptions, Syntax};

/// How to get checked boards from the rows of a batch. It is cheap to clone, so a rival is a changed copy.
#[derive(Clone)]
pub(crate) struct Reading {
    pub sample: Arc<Sample>,
    pub layout: Layout,
    pub checker: Checker,
    /// The column of sides that the user named.
    pub sides: Option<SideColumn>,
    /// The columns that are only named like one.
    pub suspects: Vec<SuspectColumn>,
    /// The board of each row of the sample.
    pub(super) boards: Vec<Option<Board>>,
    /// Which of those are legal for some starter.
    pub(super) fit: Fit,
    /// Its moves to grade, while the doubts about those are raised.
    pub(super) moves: Option<SampledMoves>,
    /// The base of its graded moves, if that is beyond doubt. It is worked out when a later file needs it.
    pub(super) sure_base: OnceLock<Option<u8>>,
}

/// The moves to grade, tried on the boards of the sample.
#[derive(Clone)]
pub(super) struct SampledMoves {
    pub reader: MoveReader,
    /// Which rows have a move that can be played.
    pub fit: Fit,
    /// The rows whose move names no cell of the grid.
    pub off_board: Vec<usize>,
}

impl Reading {
    pub(super) fn new(candidate: Candidate, sample: &Arc<Sample>, turn: Turn) -> Reading {
        let Candidate { layout, game, boards, fit, .. } = candidate;
        Reading {
            sample: Arc::clone(sample),
            checker: Checker { game, turn, is_history: layout.base().is_some() },
            layout,
            sides: None,
            suspects: Vec::new(),
            boards,
            fit,
            moves: None,
            sure_base: OnceLock::new(),
        }
    }

    /// The same rows, read with another layout or as another game.
    pub(super) fn with(&self, layout: Layout, game: Game) -> Reading {
        let other = Reading::new(Candidate::new(layout, game, &self.sample), &self.sample, self.checker.turn);
        Reading { sides: self.sides.clone(), ..other }
    }

    pub(super) fn with_game(&self, game: Game) -> Reading {
        self.with(self.layout.clone(), game)
    }

    /// The same boards under other rules. Lists of moves are not played again.
    pub(super) fn under(&self, game: Game) -> Reading {
        Reading { checker: Checker { game, ..self.checker }, ..self.clone() }
    }

    pub(super) fn with_turn(&self, turn: impl Into<Turn>) -> Reading {
        Reading { checker: Checker { turn: turn.into(), ..self.checker }, ..self.clone() }
    }

    pub fn game(&self) -> Game {
        self.checker.game
    }

    /// Whether `board` is legal in its game, for some starter.
    pub(super) fn allows(&self, board: Board) -> bool {
        self.game().check(board, First::Either).is_ok()
    }

    /// The different boards of the sample.
    pub(super) fn positions(&self) -> Vec<Board> {
        let mut boards = Vec::from_iter(self.boards.iter().flatten().copied());
        boards.sort_unstable();
        boards.dedup();
        boards
    }

    /// The rows of the sample, each with its number.
    pub fn checked(&self) -> Vec<(usize, Checked)> {
        self.check(&self.sample)
    }

    pub(super) fn check(&self, sample: &Sample) -> Vec<(usize, Checked)> {
        let mut decoded = Decoded::default();
        Decoder::new(&self.layout, &sample.header, self.game(), self.checker.turn.first.assumed())
            .decode(&sample.rows, &mut decoded);
        if let Some(mut sides) = self.sides.clone() {
            sides.apply(&sample.rows, &mut decoded);
        }
        let rows = decoded.boards.into_iter().zip(decoded.found).enumerate();
        rows.filter_map(|(row, (board, found))| Some((row, self.checker.check(board, found)?))).collect()
    }

    /// The option that states the base of some moves to grade.
    pub(super) fn base_flag(&self, moves: &MoveReader) -> Flags {
        Flags::default().with_some(if self.checker.is_history { "grade_base" } else { "base" }, moves.base())
    }

    /// Every option that it amounts to, the defaults too. Offers are made from the differences between these.
    pub(super) fn all_flags(&self) -> Flags {
        let Checker { game, turn, .. } = self.checker;
        let mut flags = (self.layout.flags(&self.sample.header))
            .with("order", self.layout.order)
            .with("size", game.size())
            .with("line", game.line())
            .switch("misere", game.is_misere())
            .switch("gravity", game.has_gravity());
        if let Some(SampledMoves { reader, .. }) = &self.moves {
            flags = flags.with("grade", self.sample.header.describe(&reader.columns));
            flags = flags.switch("after_move", reader.is_after);
        }
        match turn.to_move {
            Some(side) => flags.with("to_move", side),
            None => flags.with("first", turn.first),
        }
    }

    /// The flags for a source that is read under these rules.
    pub fn flags_for(&self, sample: &Sample, layout: &Layout) -> Flags {
        let Checker { game, turn, .. } = self.checker;
        let is_classic = game.size() == Size::CLASSIC;
        let mut extracts = Vec::from_iter(sample.extracts.iter().map(|(_, extract)| extract));
        extracts.dedup();
        let mut flags = Flags::default()
            .with_some("rows", sample.path.as_ref())
            .with_each("extract", &extracts)
            .and(layout.flags(&sample.header))
            .with_some("size", Some(game.size()).filter(|_| !is_classic))
            .with_some("line", Some(game.line()).filter(|&line| !is_classic || line != 3));
        if game.is_misere() {
            flags = flags.switch("misere", true);
        }
        if game.has_gravity() {
            flags = flags.switch("gravity", true);
        }
        let implied = if turn.to_move.is_some() || self.sides.is_some() { First::Either } else { First::X };
        flags = flags
            .with_some("first", Some(turn.first).filter(|&first| first != implied))
            .with_some("to_move", turn.to_move);
        if let Some(sides) = &self.sides {
            flags = flags.with(sides.role.into(), sample.header.describe(&[sides.column]));
        }
        let Syntax::Delimited(delimiter) = sample.syntax else { return flags };
        let delimiter = (delimiter != b',').then(|| ReadOptions::spell_delimiter(delimiter));
        flags.with_some("delimiter", delimiter).switch("header", sample.header.is_given)
    }
}
