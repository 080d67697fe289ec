//! Random cases, for problems that allow too many to list.

use fastrand::Rng;
use foldhash::HashSet;

use crate::game::{Board, Cells, Game, Player};
use crate::judge::problem::{Case, MoveFormat, MoveList, Problem};

/// The most empty cells on a board on which a wrong solution's search is simulated.
pub(crate) const MAX_SEARCHED_CELLS: usize = 16;
/// The size of a sample.
const SAMPLE: usize = 10_000;

/// What a case may state as the side to move.
pub(crate) fn movers(problem: &Problem) -> &'static [Option<Player>] {
    if problem.format.states_mover() { &[Some(Player::X), Some(Player::O)] } else { &[None] }
}

/// Distinct allowed cases.
pub(crate) fn sample(problem: &Problem, seed: u64) -> Vec<Case> {
    const TRIES_EACH: usize = 50;
    let (mut rng, mut seen) = (Rng::with_seed(seed), HashSet::default());
    let mut lines: Vec<Cells> = problem.game.lines().collect();
    let draws = (0..SAMPLE * TRIES_EACH).map(|_| {
        if let Some(format) = problem.format.moves() {
            return problem.case_of(random_moves(problem, format, &mut rng));
        }
        let game = problem.format.size_line().and_then(|line| rng.choice(0..line.games.len() as u16));
        let case = Case { game, ..Case::default() };
        if game.is_some() {
            lines = problem.game_of(&case).lines().collect();
        }
        let board = random_board(problem, problem.game_of(&case), &lines, &mut rng);
        Case { board, mover: rng.choice(movers(problem)).copied().flatten(), ..case }
    });
    draws.filter(|case| problem.allows(case) && seen.insert(case.clone())).take(SAMPLE).collect()
}

/// A random board, with nearly even counts unless they don't matter. Lines, whole or begun, are
/// planted first, since chance alone seldom makes the threats and double lines that tell solutions apart.
fn random_board(problem: &Problem, game: &Game, lines: &[Cells], rng: &mut Rng) -> Board {
    let cells = game.size().cells();
    let mut board = Board::EMPTY;
    for _ in 0..rng.usize(..=3) {
        let player = Player::BOTH[rng.usize(..2)];
        let mut cells: Vec<usize> = lines[rng.usize(..lines.len())].iter().collect();
        rng.shuffle(&mut cells);
        board = cells[rng.usize(..=2)..].iter().fold(board, |board, &cell| board.with(cell, Some(player)));
    }

    let allowed = &problem.marks;
    let most = cells.div_ceil(2).min(*allowed.end());
    let searchable = if problem.needs_solver() { cells.saturating_sub(MAX_SEARCHED_CELLS) } else { 0 };
    let each = rng.usize(searchable.div_ceil(2).max(*allowed.start()).min(most)..=most);
    let mut empty: Vec<usize> = game.moves(board).iter().collect();
    rng.shuffle(&mut empty);
    let mut players = Player::BOTH;
    rng.shuffle(&mut players);
    let lead =
        if problem.ignores_legality { rng.usize(..=cells) } else { [0, 0, 0, 1, 1, 1, 1, 2][rng.usize(..8)] };
    for (player, ahead) in players.into_iter().zip([0, lead]) {
        let lacking = (each + ahead).saturating_sub(board.marks(player).len());
        let cells = empty.split_off(empty.len().saturating_sub(lacking));
        board = cells.into_iter().fold(board, |board, cell| board.with(cell, Some(player)));
    }
    board
}

/// The moves of a random game: up to its end, up to any point, or on until the board is full. Now
/// and then one is on a random cell, which may be taken.
fn random_moves(problem: &Problem, format: &MoveFormat, rng: &mut Rng) -> MoveList {
    let mut cells: Vec<usize> = format.size.all().iter().collect();
    rng.shuffle(&mut cells);
    if rng.u8(..8) == 0 {
        let stray = rng.usize(..cells.len());
        cells[stray] = rng.usize(..cells.len());
    }
    let length = match rng.u8(..3) {
        0 => problem.case_of(format.list(&cells)).board.occupied().len(),
        1 => rng.usize(1..=cells.len()),
        _ => cells.len(),
    };
    format.list(&cells[..length])
}
