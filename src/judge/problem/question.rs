use serde::Deserialize;

use super::output::AnswerKind;

/// What a problem asks about each board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ProblemQuestion {
    /// Whose turn it is, or how the game ended.
    Status,
    /// Who wins with perfect play.
    Outcome,
    /// The same, told from the mover's side.
    MoverOutcome,
    /// The same, as the side that started or the other.
    StarterOutcome,
    /// Whether the mover forces a win within so many of its own moves.
    WinWithin,
    /// How many games from here end each way.
    CountGames,
    /// The first cell, in row order, that forces a win.
    WinningMove,
}

impl ProblemQuestion {
    /// The answers that it can have on a legal board.
    pub fn answers(self) -> &'static [AnswerKind] {
        use AnswerKind::*;
        match self {
            ProblemQuestion::Status => &[XToMove, OToMove, XWon, OWon, Drawn],
            ProblemQuestion::Outcome => &[X, O, Draw],
            ProblemQuestion::MoverOutcome => &[Win, Loss, Draw],
            ProblemQuestion::StarterOutcome => &[First, Second, Draw],
            ProblemQuestion::WinWithin => &[Yes, No],
            ProblemQuestion::CountGames => &[Games],
            ProblemQuestion::WinningMove => &[Move, None],
        }
    }

    /// Whether it takes a search for perfect play, if a win may take so many `moves`.
    pub fn needs_solver(self, moves: Option<u8>) -> bool {
        !matches!(self, ProblemQuestion::Status | ProblemQuestion::CountGames) && moves != Some(1)
    }
}
