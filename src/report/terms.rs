//! The words that depend on whether a game has gravity.

use crate::game::Game;

pub struct Terms {
    /// What a move is made on.
    pub place: &'static str,
    /// What the symmetries do to a board, what they are, and what they make of one board and of several.
    pub transformed: &'static str,
    pub symmetry: &'static str,
    pub images: [&'static str; 2],
    /// A heading for the moves that are graded `occupied`, and what one and several of them are.
    pub occupied: (&'static str, [&'static str; 2]),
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
