//! The words that depend on whether a game has gravity.

use crate::game::{Cells, Game};

pub struct Terms {
    /// `cell` or `column`.
    pub place: &'static str,
    /// As in "even mirrored".
    pub transformed: &'static str,
    /// As in "up to mirroring".
    pub symmetry: &'static str,
    /// The singular and the plural, as in "a mirror image".
    pub images: [&'static str; 2],
    /// A heading for the moves that are graded `occupied`, and the verb for one of them and for several.
    pub occupied: (&'static str, [&'static str; 2]),
}

/// The first of some moves, in words that hold however the file numbers them.
pub fn located(game: Game, cells: Cells) -> Option<String> {
    let (row, column) = game.size().locate(cells.first()?);
    Some(match game.has_gravity() {
        true => format!("column {} from the left", column + 1),
        false => format!("row {}, column {}", row + 1, column + 1),
    })
}

impl Terms {
    pub fn of(game: Game) -> Terms {
        match game.has_gravity() {
            false => Terms {
                place: "cell",
                transformed: "rotated or reflected",
                symmetry: "rotation and reflection",
                images: ["a rotation or reflection", "rotations or reflections"],
                occupied: ("Moves on taken cells", ["is on a taken cell", "are on taken cells"]),
            },
            true => Terms {
                place: "column",
                transformed: "mirrored",
                symmetry: "mirroring",
                images: ["a mirror image", "mirror images"],
                occupied: (
                    "Moves that can't be dropped",
                    [
                        "is in a full column, or names the wrong row",
                        "are in full columns, or name the wrong row",
                    ],
                ),
            },
        }
    }
}
