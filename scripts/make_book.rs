//! Makes the opening book of Connect Four with inarow's own search:
//!
//!     cargo run --release --example make_book -- FILE
//!
//! It saves as it goes, and goes on with what FILE lacks. The built-in book is
//! `src/solve/search/gravity/book/outcomes.bin`.

#[path = "../src/solve/search/gravity/book/index.rs"]
mod index;

use std::cmp::Ordering;
use std::collections::HashSet;
use std::error::Error;
use std::fs;
use std::io::ErrorKind;

use inarow::solve::Limits;
use inarow::{Board, Detail, Game, Outcome, Player, Position, Solver};

const POSITIONS_PER_SAVE: usize = 1000;

/// The positions of the book, one of each mirror pair. Those with the same opening stay together,
/// so that the solver meets again what it has just proved.
fn positions(game: &Game) -> Vec<Position> {
    let (symmetries, mut seen) = (game.symmetries(), HashSet::new());
    let children = |position: Position| {
        game.moves(position.board()).iter().filter_map(move |cell| game.play(position, cell).position())
    };
    (0..index::PLIES).fold(vec![game.start(Player::X)], |parents, _| {
        let all = parents.into_iter().flat_map(children);
        all.filter(|child| seen.insert(symmetries.canonical(child.board()))).collect()
    })
}

fn marks(board: Board) -> [u64; 2] {
    Player::BOTH.map(|player| board.marks(player).0)
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("name the file to write")?;
    let mut book = match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => [0; index::BYTES],
        bytes => bytes?.try_into().map_err(|_| format!("{path} is not a book"))?,
    };
    let (game, mut limits) = (Game::connect_four(), Limits::default());
    limits.no_book = true;
    let (solver, symmetries) = (Solver::with_limits(game, limits), game.symmetries());

    let mut lacking = positions(&game);
    lacking.retain(|position| {
        let [x, o] = marks(position.board());
        index::get(&book, x, o).is_none()
    });
    let mut left = lacking.len();
    for part in lacking.chunks(POSITIONS_PER_SAVE) {
        let mut solutions = Vec::new();
        solver.solve_all(part, Detail::OUTCOME, &mut solutions, &|| {});
        for (position, solution) in part.iter().zip(solutions) {
            let value = match solution.outcome {
                Outcome::X => Ordering::Greater,
                Outcome::Draw => Ordering::Equal,
                Outcome::O => Ordering::Less,
                Outcome::Unknown => return Err("a search gave up".into()),
            };
            for [x, o] in symmetries.images(position.board()).map(marks) {
                index::set(&mut book, x, o, value);
            }
        }
        // A rename leaves the old book whole if the script is stopped.
        let draft = format!("{path}.part");
        fs::write(&draft, book)?;
        fs::rename(draft, &path)?;
        left -= part.len();
        eprintln!("{left} positions left, {} nodes so far", solver.nodes());
    }
    Ok(())
}
