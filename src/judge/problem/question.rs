use super::output::AnswerKind;

/// What a problem asks about each board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    WinWithin(u8),
    /// How many games from here end each way.
    CountGames,
    /// The first cell, in row order, that forces a win.
    WinningMove,
    /// The first cell, in row order, that wins with no further move of the mover's.
    WinningMoveInOne,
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
            ProblemQuestion::WinWithin(_) => &[Yes, No],
            ProblemQuestion::CountGames => &[Games],
            ProblemQuestion::WinningMove | ProblemQuestion::WinningMoveInOne => &[Move, None],
        }
    }

    /// Whether it takes a search for perfect play.
    pub fn needs_solver(self) -> bool {
        use ProblemQuestion::*;
        !matches!(self, Status | CountGames | WinWithin(1) | WinningMoveInOne)
    }
}
