//! One position, typed as the moves that were played.

use super::{Move, MoveParser, Notation, Replay};
use crate::game::{Board, First, Game, Illegal, Player, Turn};

pub(crate) struct TypedGame {
    pub first: Player,
    pub cells: Vec<usize>,
    pub board: Board,
}

impl TypedGame {
    /// Whether a text has symbols that only a board has.
    pub fn has_cells(text: &str) -> bool {
        text.contains(['x', 'X', 'o', 'O', '.', '_'])
    }

    /// What a string of columns counts from, unless that is stated.
    pub fn usual_base(text: &str) -> u8 {
        u8::from(!text.contains('0'))
    }

    /// Plays a list of moves in any notation.
    pub fn read(text: &str, game: Game, base: u8, turn: Turn) -> Result<TypedGame, String> {
        let (notation, mut moves) = (Notation::of_lists(&[vec![text]], 1, game, base), Vec::new());
        MoveParser::new(game, notation, base)
            .parse(text.as_bytes(), &mut moves)
            .ok_or("it is no list of moves")?;
        TypedGame::play(&moves, game, base, turn)
    }

    /// `turn` tells who makes the first move, and `base` how a message numbers them.
    pub fn play(moves: &[Move], game: Game, base: u8, turn: Turn) -> Result<TypedGame, String> {
        let by_turn = turn.to_move.map(|side| if moves.len().is_multiple_of(2) { side } else { !side });
        if by_turn.is_some_and(|side| turn.first != First::Either && side != turn.first.assumed()) {
            return Err("after these moves it is the other side's turn".into());
        }
        let first =
            moves.first().and_then(|played| played.side()).or(by_turn).unwrap_or(turn.first.assumed());

        let (mut replay, mut cells) = (Replay::new(first), Vec::new());
        for (&played, ply) in moves.iter().zip(1..) {
            if !played.is_on_board() {
                let place = if game.has_gravity() { "column" } else { "cell" };
                let last = game.move_count() - 1 + usize::from(base);
                return Err(format!(
                    "move {ply} is no {place} from {base} to {last} (see --size and --base)"
                ));
            }
            let cell = replay.play(&game, played).map_err(|reason| match reason {
                Illegal::PlayedAfterWin => format!("move {ply} comes after {} has won", !replay.mover),
                Illegal::WrongTurn => format!("move {ply} is out of turn"),
                _ if game.has_gravity() => format!("move {ply} is in a full column, or names the wrong row"),
                _ => format!("move {ply} is on a taken cell"),
            })?;
            cells.extend(cell.first());
        }
        Ok(TypedGame { first, cells, board: replay.board })
    }

    pub fn turn(&self) -> Turn {
        if self.first == Player::X { First::X } else { First::O }.into()
    }
}
