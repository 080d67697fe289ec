//! How a file writes its moves.

use crate::game::Player;

/// What must be known of a file to read its moves. Squares such as `a1`, keys and sides are read under any notation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Notation {
    pub numbers: Numbers,
    /// The numbers that may fill a list after its last move.
    pub padding: &'static [i64],
    /// Whether each move comes with the name of its agent.
    pub has_names: bool,
    /// The side that plays red.
    pub red: Player,
}

impl Notation {
    /// With no padding and no names.
    pub fn plain(numbers: Numbers) -> Notation {
        Notation { numbers, padding: &[], has_names: false, red: Player::X }
    }
}

/// What bare numbers stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Numbers {
    /// `4 0 8`, which under gravity are columns.
    Cells,
    /// `4,0`: a cell as a float with a decimal comma, as pandas writes a column that has a blank.
    DecimalCommas,
    /// `408`
    Digits,
    /// `(1,1) (0,0)`
    RowsAndColumns,
    /// `11 00`
    DigitPairs,
    /// `ddec`: under gravity, letters may stand for the columns.
    Letters,
    /// `C4 C4 C5`, under gravity.
    ColumnsAfterC,
    /// `(1, 4) (2, 4)`, under gravity. `sides` has the numbers of x and o, and `at` their place in a pair.
    SidesAndColumns { at: usize, sides: [i8; 2] },
}

impl Numbers {
    pub(super) fn are_paired(self) -> bool {
        matches!(self, Numbers::RowsAndColumns | Numbers::SidesAndColumns { .. })
    }
}
