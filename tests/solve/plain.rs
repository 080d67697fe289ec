//! Slow, obvious versions of what the library does fast.

use std::collections::HashMap;

use inarow::solve::Limits;
use inarow::{Board, Cells, Detail, First, Game, Outcome, Player, Position, Solution, Solver, State, Turn};

pub fn game(size: &str, line: usize) -> Game {
    Game::new(size.parse().unwrap(), line).unwrap()
}

pub fn limits(memory: Option<u64>, budget: Option<u64>) -> Limits {
    let mut limits = Limits::default();
    (limits.memory, limits.budget) = (memory, budget);
    limits
}

/// A solver that has built its table.
pub fn with_table(game: Game) -> Solver {
    let solver = Solver::new(game);
    assert!(solver.build_table() && !solver.searches());
    solver
}

/// A solver that searches: it gets less and less memory until no table fits. Those of more than
/// 16 cells, which a solver may build later, are all larger than the first try.
pub fn with_search(game: Game) -> Solver {
    let limits = (0..=22).rev().map(|log| limits(Some(1 << log), None));
    limits.map(|limits| Solver::with_limits(game, limits)).find(Solver::searches).unwrap()
}

/// Whether `player` has enough marks in a row, by walking from every cell in every direction.
pub fn has_line(game: Game, board: Board, player: Player) -> bool {
    let size = game.size();
    board.marks(player).iter().any(|start| {
        let (row, column) = size.locate(start);
        [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().any(|(down, right)| {
            (0..game.line()).all(|i| {
                let cell = size.cell(row + down * i, column.wrapping_add_signed(right * i as isize));
                cell.is_some_and(|cell| board.at(cell) == Some(player))
            })
        })
    })
}

/// The empty cells in which a mark stays.
pub fn playable(game: Game, board: Board) -> impl Iterator<Item = usize> {
    let is_free = move |cell| cell < game.size().cells() && board.at(cell).is_none();
    let falls = move |cell| game.has_gravity() && is_free(cell + game.size().columns());
    (0..64).filter(move |&cell| is_free(cell) && !falls(cell))
}

/// The solution that follows from the outcome and the plies of each move.
pub fn best_of(mover: Player, moves: &[(usize, (Outcome, u8))]) -> Solution {
    let merit = |&(outcome, plies): &(Outcome, u8)| match outcome {
        Outcome::Draw => 0,
        _ if outcome == Outcome::win_for(mover) => 100 - i32::from(plies),
        _ => i32::from(plies) - 100,
    };
    let best = moves.iter().map(|&(_, value)| value).max_by_key(merit).unwrap();
    Solution {
        outcome: best.0,
        plies: Some(best.1),
        best_moves: moves.iter().filter(|(_, value)| *value == best).map(|&(cell, _)| cell).collect(),
        safe_moves: moves.iter().filter(|(_, value)| value.0 == best.0).map(|&(cell, _)| cell).collect(),
    }
}

/// Minimax with nothing but a cache.
pub struct Minimax {
    game: Game,
    known: HashMap<(Board, Player), Solution>,
}

impl Minimax {
    pub fn new(game: Game) -> Minimax {
        Minimax { game, known: HashMap::new() }
    }

    pub fn solve(&mut self, board: Board, mover: Player) -> Solution {
        if let Some(&solution) = self.known.get(&(board, mover)) {
            return solution;
        }
        let moves: Vec<_> =
            playable(self.game, board).map(|cell| (cell, self.value_of_move(board, mover, cell))).collect();
        let solution = best_of(mover, &moves);
        self.known.insert((board, mover), solution);
        solution
    }

    /// The outcome after a move, and the plies with it.
    pub fn value_of_move(&mut self, board: Board, mover: Player, cell: usize) -> (Outcome, u8) {
        let next = board.with(cell, Some(mover));
        if has_line(self.game, next, mover) {
            (Outcome::win_for(if self.game.is_misere() { !mover } else { mover }), 1)
        } else if next.occupied() == self.game.size().all() {
            (Outcome::Draw, 1)
        } else {
            let solution = self.solve(next, !mover);
            (solution.outcome, solution.plies.unwrap() + 1)
        }
    }
}

/// A position with up to `marks` marks, from random moves that don't end the game. With `fair`
/// the sides take turns; without, the counts may be off.
pub fn random_position(game: Game, marks: usize, fair: bool, rng: &mut fastrand::Rng) -> Position {
    let mut position = game.start(Player::BOTH[rng.usize(..2)]);
    for _ in 0..marks {
        let moves = game.moves(position.board()).iter();
        let children: Vec<_> = moves.filter_map(|cell| game.play(position, cell).position()).collect();
        position = rng.choice(children).unwrap_or(position);
        if !fair && let Ok(State::InPlay(passed)) = game.state(position.board(), Player::BOTH[rng.usize(..2)])
        {
            position = passed;
        }
    }
    position
}

/// `solution` without the parts that `detail` doesn't ask for.
pub fn asked(solution: Solution, detail: Detail) -> Solution {
    Solution {
        outcome: solution.outcome,
        plies: solution.plies.filter(|_| detail.plies),
        best_moves: if detail.best_moves { solution.best_moves } else { Cells::NONE },
        safe_moves: if detail.safe_moves { solution.safe_moves } else { Cells::NONE },
    }
}

/// Every filling of the grid.
pub fn fillings(game: Game) -> impl Iterator<Item = Board> {
    let cells = game.size().cells() as u32;
    let mark =
        |code: u32, cell| [None, Some(Player::X), Some(Player::O)][(code / 3u32.pow(cell) % 3) as usize];
    (0..3u32.pow(cells)).map(move |code| (0..cells).map(|cell| mark(code, cell)).collect())
}

/// Every board that play from the empty one reaches, with the side whose turn would be next.
pub fn reachable(game: Game, first: Player) -> HashMap<Board, Player> {
    let (mut reached, mut pending) = (HashMap::new(), vec![(Board::EMPTY, first)]);
    while let Some((board, mover)) = pending.pop() {
        if reached.insert(board, mover).is_none() && !has_line(game, board, !mover) {
            pending.extend(playable(game, board).map(|cell| (board.with(cell, Some(mover)), !mover)));
        }
    }
    reached
}

/// Every way to say who started and who is to move.
pub fn turns() -> impl Iterator<Item = Turn> {
    let sides = [None, Some(Player::X), Some(Player::O)];
    [First::X, First::O, First::Either]
        .into_iter()
        .flat_map(move |first| sides.map(|to_move| Turn { first, to_move }))
}
