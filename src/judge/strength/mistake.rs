use serde::Serialize;
use strum::{Display, VariantArray};

use crate::judge::problem::{Problem, ProblemQuestion};

/// A way in which solutions go wrong. It prints as what such a solution does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, VariantArray, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mistake {
    /// Any board whose counts fit passes for legal.
    #[strum(to_string = "checks only the counts")]
    CountsOnly,
    /// A board on which play went on after a line passes for legal.
    #[strum(to_string = "doesn't check that the winner moved last")]
    WinnerNotLast,
    /// The other side's line is never seen.
    #[strum(to_string = "stops at the first line found")]
    FirstLine,
    /// As [`Mistake::FirstLine`], and a run of empty cells ends the search too.
    #[strum(to_string = "takes a run of empty cells for a line, and stops")]
    EmptyLine,
    /// Two lines made by one move pass for illegal.
    #[strum(to_string = "rejects a double line")]
    RejectsDoubleLine,
    /// Two lines that no one move made pass for legal.
    #[strum(to_string = "accepts lines that no one move made")]
    SeparateLines,
    /// Filling the last cell for a draw passes for a win.
    #[strum(to_string = "counts a side with no move left as beaten")]
    LastCell,
    /// The opponent's own lines are never seen.
    #[strum(to_string = "looks for a fork, but not whether the opponent wins first")]
    ForkOnly,
    /// It claims a win if any one reply loses, though all must, and it never sees a reply that wins.
    #[strum(to_string = "lets the opponent cooperate")]
    Cooperation,
    /// It gives another winning cell than the first in row order.
    #[strum(to_string = "names the quickest win, not the first winning cell")]
    QuickestWin,
    /// Lines that run down to the right don't count.
    #[strum(to_string = "misses the \\ diagonal")]
    MissesDiagonal,
    /// Lines that run down to the left don't count.
    #[strum(to_string = "misses the / diagonal")]
    MissesAntidiagonal,
    /// Neither the counts nor the stated side decide who moves.
    #[strum(to_string = "always takes x to move")]
    AlwaysX,
    /// It asks whether the board is full before it looks for a line.
    #[strum(to_string = "calls a full board with a line a draw")]
    FullBoardDraw,
    /// It replays a list to its end, and the last line that was made decides.
    #[strum(to_string = "plays on after a win")]
    PlaysOn,
    /// A move on a taken cell, or in a full column, passes for legal.
    #[strum(to_string = "lets a move replace a mark")]
    ReplacesMark,
    /// With the cells in one array, the end of a row and the start of the next make a line.
    #[strum(to_string = "lets a row run on into the next")]
    WrapsAround,
    /// It counts away from the new mark in each direction, and never adds two directions up.
    #[strum(to_string = "misses a line that is completed in its middle")]
    MissesMiddle,
    /// It asks whether a run has exactly the length of a line.
    #[strum(to_string = "misses a line that is longer than needed")]
    MissesLongLine,
    /// It takes the end of the list for the end of the game.
    #[strum(to_string = "calls an unfinished game a draw")]
    UnfinishedDraw,
}

impl Mistake {
    /// The mistakes that a solution can make, given what `problem` asks.
    pub(crate) fn all_for(problem: &Problem) -> Vec<Mistake> {
        use Mistake::*;
        let has_moves = problem.format.moves().is_some();
        let applies = |&mistake: &Mistake| match mistake {
            LastCell | ForkOnly | Cooperation => problem.question == ProblemQuestion::WinWithin,
            QuickestWin => problem.question == ProblemQuestion::WinningMove && problem.moves.is_none(),
            PlaysOn | WrapsAround | MissesMiddle | MissesLongLine => has_moves,
            ReplacesMark => has_moves && problem.asks_legality(),
            UnfinishedDraw => has_moves && problem.question == ProblemQuestion::Status,
            _ => !mistake.is_about_legality() || (problem.asks_legality() && !has_moves),
        };
        Mistake::VARIANTS.iter().copied().filter(applies).collect()
    }

    /// Whether it is about telling from a board alone if play reaches it.
    pub(crate) fn is_about_legality(self) -> bool {
        use Mistake::*;
        matches!(self, CountsOnly | WinnerNotLast | FirstLine | EmptyLine | RejectsDoubleLine | SeparateLines)
    }
}
