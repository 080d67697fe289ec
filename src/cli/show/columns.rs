//! A position of a game with gravity, typed as the columns that were played.

use anyhow::{Context, bail};

use crate::game::{Board, Game, Player, Turn};
use crate::input::{Listed, MoveParser, Notation, landing};

pub struct Drops {
    pub first: Player,
    pub cells: Vec<usize>,
    pub board: Board,
}

impl Drops {
    /// Plays a list of moves. `turn` tells who makes the first.
    pub fn read(text: &str, game: Game, base: u8, turn: Turn) -> anyhow::Result<Drops> {
        let (notation, mut moves) = (Notation::of_lists(&[vec![text]], 1, game, base), Vec::new());
        MoveParser::new(game, notation, base)
            .parse(text.as_bytes(), &mut moves)
            .context("it is no list of moves")?;
        let by_turn = turn.to_move.map(|side| if moves.len() % 2 == 0 { side } else { !side });
        let first = moves.first().and_then(|listed| listed.side).or(by_turn).unwrap_or(turn.first.assumed());

        let (mut board, mut mover, mut cells) = (Board::EMPTY, first, Vec::new());
        for (&Listed { cell, side }, ply) in moves.iter().zip(1..) {
            if cell >= Listed::OFF_BOARD {
                bail!(
                    "move {ply} is no column from {base} to {}; a wider grid needs --size",
                    game.size().columns() - 1 + usize::from(base)
                );
            }
            let cell = landing(cell.into(), game.moves(board), game.size());
            match () {
                _ if game.has_line(board.marks(!mover)) => bail!("move {ply} comes after {} has won", !mover),
                _ if side == Some(!mover) => bail!("move {ply} is out of turn"),
                _ if !game.moves(board).contains(cell) => {
                    bail!("move {ply} is in a full column, or names the wrong row")
                }
                _ => cells.push(cell),
            }
            (board, mover) = (board.with(cell, Some(mover)), !mover);
        }
        Ok(Drops { first, cells, board })
    }
}
