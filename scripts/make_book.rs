//! Makes the opening book of Connect Four with inarow's own search:
//!
//!     cargo run --release --example make_book -- FILE
//!
//! It saves as it goes, and goes on with what FILE lacks. Only the last ply is searched; the earlier
//! ones follow from it by minimax. The built-in book is `src/solve/search/gravity/book/scores.bin`.

#[path = "../src/solve/search/gravity/book/index.rs"]
mod index;

use std::collections::HashSet;
use std::error::Error;
use std::fs;
use std::io::{self, ErrorKind};

use inarow::solve::Limits;
use inarow::{Board, Detail, Game, Outcome, Player, Position, Solver, State};

const POSITIONS_PER_SAVE: usize = 4000;
/// Openings share many proofs, even far apart in the run, so the table is large.
const TABLE_BYTES: u64 = 9 << 30;

/// The positions of each ply of the book, one of each mirror pair. Those with the same opening stay
/// together, so that the solver meets again what it has just proved.
fn positions_by_ply(game: &Game) -> Vec<Vec<Position>> {
    let (symmetries, mut plies) = (game.symmetries(), vec![vec![game.start(Player::X)]]);
    let children = |&position: &Position| {
        game.moves(position.board()).iter().filter_map(move |cell| game.play(position, cell).position())
    };
    for ply in 0..index::PLIES {
        let (all, mut seen) = (plies[ply].iter().flat_map(children), HashSet::new());
        let distinct = all.filter(|child| seen.insert(symmetries.canonical(child.board()))).collect();
        plies.push(distinct);
    }
    plies
}

fn look_up(book: &[u8], board: Board) -> Option<i8> {
    index::get(book, board.marks(Player::X).0, board.marks(Player::O).0)
}

/// Stores the score of a board and of its mirror image.
fn store(book: &mut Vec<u8>, images: impl Iterator<Item = Board>, score: i8) {
    for image in images {
        index::set(book, image.marks(Player::X).0, image.marks(Player::O).0, score);
    }
}

/// The score of a win that comes so many `plies` after `position`.
fn win_score(game: &Game, position: Position, plies: u8) -> i8 {
    1 + (game.empty_cells(position.board()).len() as i8 - plies as i8) / 2
}

/// The score of a position, from those of the later ones in the book.
fn minimax(game: &Game, book: &[u8], position: Position) -> i8 {
    let score = |cell| match game.play(position, cell) {
        State::InPlay(next) => -look_up(book, next.board()).unwrap_or_else(|| minimax(game, book, next)),
        _ => win_score(game, position, 1),
    };
    game.moves(position.board()).iter().map(score).max().expect("a position has a move")
}

/// A rename leaves the old book whole if the script is stopped.
fn save(book: &[u8], path: &str) -> io::Result<()> {
    let draft = format!("{path}.part");
    fs::write(&draft, book)?;
    fs::rename(draft, path)
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("name the file to write")?;
    let mut book = match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        bytes => bytes?,
    };
    let (game, mut limits, mut detail) = (Game::connect_four(), Limits::default(), Detail::OUTCOME);
    (limits.no_book, limits.memory, detail.plies) = (true, Some(TABLE_BYTES), true);
    let (solver, symmetries) = (Solver::with_limits(game, limits), game.symmetries());

    let mut plies = positions_by_ply(&game);
    let mut lacking = plies.remove(index::PLIES);
    lacking.retain(|position| look_up(&book, position.board()).is_none());
    let mut left = lacking.len();
    for part in lacking.chunks(POSITIONS_PER_SAVE) {
        let mut solutions = Vec::new();
        solver.solve_all(part, detail, &mut solutions, &|| {});
        for (&position, solution) in part.iter().zip(solutions) {
            let size = win_score(&game, position, solution.plies.ok_or("a search gave up")?);
            let score = match solution.outcome {
                Outcome::X => size,
                Outcome::O => -size,
                _ => 0,
            };
            store(&mut book, symmetries.images(position.board()), score);
        }
        save(&book, &path)?;
        left -= part.len();
        eprintln!("{left} positions left, {} nodes so far", solver.nodes());
    }

    for &position in plies.iter().step_by(2).rev().flatten() {
        let score = minimax(&game, &book, position);
        store(&mut book, symmetries.images(position.board()), score);
    }
    Ok(save(&book, &path)?)
}
