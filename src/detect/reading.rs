//! A reading: all that is assumed to get checked boards from rows, and how the sample fares under it.

use std::sync::{Arc, OnceLock};

use super::evidence::{Fit, RowFit, most};
use super::sample::Sample;
use super::sides::{SideColumn, SuspectColumn};
use crate::audit::MoveReader;
use crate::game::{Board, First, Game, Player, Size, Turn};
use crate::input::{Checked, Checker, Decoded, Decoder, Layout, RowKind};

/// How to get checked boards from the rows of a batch. It is cheap to clone, so a rival is a changed copy.
#[derive(Clone)]
pub(crate) struct Reading {
    pub sample: Arc<Sample>,
    pub layout: Layout,
    pub checker: Checker,
    /// The column that the user named as holding the side to move, the last mover or the starter.
    pub sides: Option<SideColumn>,
    /// Columns with names such as `turn`, which the user didn't ask to read. They are checked for conflicts.
    pub suspects: Vec<SuspectColumn>,
    /// The board of each row of the sample, or `None` where it is unreadable.
    pub(super) boards: Vec<Option<Board>>,
    /// How many entries of `boards` are real rows, and not blank lines or comments.
    pub(super) rows: usize,
    /// How each row fares. A board is sound here if it is legal for some starter: who started is settled
    /// apart.
    pub(super) fit: Fit,
    /// Whether its symbols have their usual meanings, such as 1 for x and 0 for empty.
    pub(super) is_usual: bool,
    /// Whether its cells make no square, and nothing says which grid they make. That is always a question.
    pub(super) is_grid_guessed: bool,
    /// The sample's moves to grade. Set only while the doubts about moves are raised.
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
    /// Tries a layout on the sample.
    pub(super) fn new(sample: &Arc<Sample>, layout: Layout, game: Game, turn: Turn) -> Reading {
        let mut decoded = Decoded::default();
        Decoder::new(&layout, &sample.header, game, Player::X).decode(&sample.rows, &mut decoded);
        let rows = || decoded.boards.iter().copied().zip(decoded.found.iter().copied());
        let fit = |(board, kind)| match kind {
            RowKind::Board | RowKind::Turn(_) | RowKind::Starter(_) => {
                RowFit::sound_if(game.check(board, First::Either).is_ok())
            }
            RowKind::Illegal(_) => RowFit::Faulty,
            _ => RowFit::Unreadable,
        };
        Reading {
            sample: Arc::clone(sample),
            checker: Checker { game, turn, is_history: layout.base().is_some() },
            layout,
            sides: None,
            suspects: Vec::new(),
            boards: rows().map(|row| (fit(row) != RowFit::Unreadable).then_some(row.0)).collect(),
            rows: rows().filter(|(_, kind)| !matches!(kind, RowKind::Skipped(_))).count(),
            fit: Fit(rows().map(fit).collect()),
            is_usual: true,
            is_grid_guessed: false,
            moves: None,
            sure_base: OnceLock::new(),
        }
    }

    /// This reading, tried on another sample.
    pub(super) fn on(&self, sample: Sample) -> Reading {
        Reading::new(&Arc::new(sample), self.layout.clone(), self.game(), self.checker.turn)
    }

    /// This reading's sample, read again with another layout or as another game.
    pub(super) fn with(&self, layout: Layout, game: Game) -> Reading {
        Reading { sides: self.sides.clone(), ..Reading::new(&self.sample, layout, game, self.checker.turn) }
    }

    pub(super) fn with_game(&self, game: Game) -> Reading {
        self.with(self.layout.clone(), game)
    }

    /// This reading with the rules of `game`. The boards and their fit are kept, not worked out again.
    pub(super) fn under(&self, game: Game) -> Reading {
        Reading { checker: Checker { game, ..self.checker }, ..self.clone() }
    }

    pub(super) fn with_turn(&self, turn: impl Into<Turn>) -> Reading {
        Reading { checker: Checker { turn: turn.into(), ..self.checker }, ..self.clone() }
    }

    /// This reading with x and o exchanged. `None` if the layout leaves no choice, as when the file's marks are
    /// the letters x and o.
    pub(super) fn swapped(&self) -> Option<Reading> {
        let layout = self.layout.swapped(self.size())?;
        let boards = self.boards.iter().map(|board| board.map(Board::swapped)).collect();
        Some(Reading { layout, boards, ..self.clone() })
    }

    pub fn game(&self) -> Game {
        self.checker.game
    }

    pub(super) fn size(&self) -> Size {
        self.game().size()
    }

    /// Whether `board` is legal in its game, for some starter.
    pub(super) fn allows(&self, board: Board) -> bool {
        self.game().check(board, First::Either).is_ok()
    }

    /// Which boards are legal if the turns go as `turn` says.
    pub(super) fn fit_under(&self, turn: Turn) -> Fit {
        let fit = |board: Board| RowFit::sound_if(self.game().check(board, turn).is_ok());
        Fit(self.boards.iter().map(|board| board.map_or(RowFit::Unreadable, fit)).collect())
    }

    /// Whether some row is readable, or the sample has no rows.
    pub(super) fn reads_any(&self) -> bool {
        self.fit.readable() > 0 || self.rows == 0
    }

    pub(super) fn reads_most(&self) -> bool {
        most(self.fit.readable(), self.rows)
    }

    /// The total number of marks on the sample's boards.
    pub(super) fn marks(&self) -> usize {
        self.boards.iter().flatten().map(|board| board.occupied().len()).sum()
    }

    /// Whether some board has marks of both sides. Columns of zeros or of flags never give that.
    pub(super) fn is_two_sided(&self) -> bool {
        let has_both = |board: &Board| Player::BOTH.iter().all(|&side| !board.marks(side).is_empty());
        self.boards.iter().flatten().any(has_both)
    }

    /// Whether x has a line on some board. Boards that are written from the mover's side never show that.
    pub(super) fn shows_line_of_x(&self) -> bool {
        self.boards.iter().flatten().any(|board| self.game().has_line(board.marks(Player::X)))
    }

    /// Whether the two readings take their boards from a common column.
    pub(super) fn overlaps(&self, other: &Reading) -> bool {
        self.layout.columns.iter().any(|column| other.layout.columns.contains(column))
    }

    pub(super) fn has_same_boards(&self, other: &Reading) -> bool {
        (self.game(), &self.boards) == (other.game(), &other.boards)
    }

    /// The different boards of the sample.
    pub(super) fn positions(&self) -> Vec<Board> {
        let mut boards = Vec::from_iter(self.boards.iter().flatten().copied());
        boards.sort_unstable();
        boards.dedup();
        boards
    }

    /// The checked board of each row of the sample, with the row's number.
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
}

/// The first of each set of readings that give the same boards.
pub(super) fn distinct(readings: impl IntoIterator<Item = Reading>) -> Vec<Reading> {
    let mut kept: Vec<Reading> = Vec::new();
    for reading in readings {
        if !kept.iter().any(|earlier| earlier.has_same_boards(&reading)) {
            kept.push(reading);
        }
    }
    kept
}
