//! A game, typed as the moves that were played.

use anyhow::{Context, bail};

use crate::game::{Board, First, Game, Illegal, Player, Turn};
use crate::input::{MoveParser, Notation, Replay};

pub struct TypedMoves {
    pub first: Player,
    pub cells: Vec<usize>,
    pub board: Board,
}

impl TypedMoves {
    /// Plays a list of moves. `turn` tells who makes the first.
    pub fn read(text: &str, game: Game, base: u8, turn: Turn) -> anyhow::Result<TypedMoves> {
        let (notation, mut moves) = (Notation::of_lists(&[vec![text]], 1, game, base), Vec::new());
        MoveParser::new(game, notation, base)
            .parse(text.as_bytes(), &mut moves)
            .context("it is no list of moves")?;
        let by_turn = turn.to_move.map(|side| if moves.len() % 2 == 0 { side } else { !side });
        let first =
            moves.first().and_then(|played| played.side()).or(by_turn).unwrap_or(turn.first.assumed());

        let (mut replay, mut cells) = (Replay::new(first), Vec::new());
        for (&played, ply) in moves.iter().zip(1..) {
            if !played.is_on_board() {
                let (place, last) = (
                    if game.has_gravity() { "column" } else { "cell" },
                    game.move_count() - 1 + usize::from(base),
                );
                bail!("move {ply} is no {place} from {base} to {last}; see --size and --base");
            }
            match replay.play(&game, played) {
                Ok(cell) => cells.extend(cell.first()),
                Err(Illegal::PlayedAfterWin) => bail!("move {ply} comes after {} has won", !replay.mover),
                Err(Illegal::WrongTurn) => bail!("move {ply} is out of turn"),
                Err(_) if game.has_gravity() => {
                    bail!("move {ply} is in a full column, or names the wrong row")
                }
                Err(_) => bail!("move {ply} is on a taken cell"),
            }
        }
        Ok(TypedMoves { first, cells, board: replay.board })
    }

    pub fn turn(&self) -> Turn {
        if self.first == Player::X { First::X } else { First::O }.into()
    }
}
