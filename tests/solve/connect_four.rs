//! The search under gravity and its opening book, against published results.

use std::collections::HashSet;

use inarow::solve::Limits;
use inarow::{Detail, Game, Outcome, Player, Position, Solution, Solver, State};

use crate::plain::{game, limits, random_position};

fn without_book(game: Game) -> Solver {
    let mut limits = Limits::default();
    limits.no_book = true;
    Solver::with_limits(game, limits)
}

fn solve_all(solver: &Solver, positions: &[Position], detail: Detail) -> Vec<Solution> {
    let mut solutions = Vec::new();
    solver.solve_all(positions, detail, &mut solutions, &|| {});
    solutions
}

fn with_plies() -> Detail {
    let mut detail = Detail::OUTCOME;
    detail.plies = true;
    detail
}

/// From John Tromp's and Christophe Steininger's tables.
#[test]
fn small_boards_have_their_published_results() {
    use Outcome::{Draw, O};
    let results = [
        ("4x4", Draw),
        ("4x5", Draw),
        ("4x6", O),
        ("4x7", Draw),
        ("4x8", O),
        ("5x4", Draw),
        ("5x5", Draw),
        ("5x6", Draw),
        ("6x4", Draw),
        ("6x5", Draw),
        ("7x4", Draw),
        ("8x4", Draw),
    ];
    for (size, outcome) in results {
        let game = game(size, 4).with_gravity(true);
        assert_eq!(
            Solver::with_limits(game, limits(None, Some(u64::MAX)))
                .solve(game.start(Player::X), Detail::OUTCOME)
                .outcome,
            outcome,
            "{size}"
        );
    }
    let game = game("4x6", 4).with_gravity(true);
    assert_eq!(Solver::new(game).solve(game.start(Player::X), with_plies()).plies, Some(24));
}

/// From Markus Böck's strong solution: the positions of each ply that x wins, draws and loses.
#[test]
fn the_book_gives_the_published_counts_of_outcomes() {
    let published = [
        [1, 0, 0],
        [1, 2, 4],
        [27, 12, 10],
        [35, 58, 145],
        [690, 200, 230],
        [1_080, 697, 2_486],
        [10_889, 1_943, 3_590],
        [17_507, 5_944, 31_408],
        [124_624, 14_676, 44_975],
    ];
    let game = Game::connect_four();
    let solver = Solver::new(game);
    let (mut positions, mut won) = (vec![game.start(Player::X)], HashSet::new());
    for (ply, expected) in published.into_iter().enumerate() {
        let solutions = solve_all(&solver, &positions, Detail::OUTCOME);
        let count = |outcome| solutions.iter().filter(|solution| solution.outcome == outcome).count();
        let mut counts = [Outcome::X, Outcome::Draw, Outcome::O].map(count);
        counts[if ply % 2 == 1 { 0 } else { 2 }] += std::mem::take(&mut won).len();
        assert_eq!(counts, expected, "ply {ply}");

        let mut next = HashSet::new();
        for position in positions.into_iter().filter(|_| ply < 8) {
            for cell in game.moves(position.board()).iter() {
                match game.play(position, cell) {
                    State::InPlay(child) => next.insert(child),
                    _ => won.insert(position.board().with(cell, Some(position.to_move()))),
                };
            }
        }
        positions = Vec::from_iter(next);
    }
    assert_eq!(solver.nodes(), 0, "the book was not used");
}

#[test]
fn a_sample_of_the_book_is_solved_again() {
    let (game, mut rng) = (Game::connect_four(), fastrand::Rng::with_seed(1));
    let positions = Vec::from_iter((0..150).map(|i| random_position(game, 10 + i % 3, true, &mut rng)));
    let (looked_up, searched) = (Solver::new(game), without_book(game));
    assert_eq!(
        solve_all(&looked_up, &positions, with_plies()),
        solve_all(&searched, &positions, with_plies())
    );
    assert!(searched.nodes() > 100_000);
}

#[test]
fn the_book_lacks_no_opening() {
    let (game, mut rng) = (Game::connect_four(), fastrand::Rng::with_seed(2));
    let solver = Solver::with_limits(game, limits(None, Some(1)));
    for plies in 0..=12 {
        let positions = Vec::from_iter((0..1000).map(|_| random_position(game, plies, true, &mut rng)));
        let solutions = solve_all(&solver, &positions, with_plies());
        assert!(solutions.iter().all(|solution| solution.plies.is_some()), "ply {plies}");
    }
    assert_eq!(solver.nodes(), 0);
}

/// As BitBully scores them.
#[test]
fn the_first_moves_have_their_known_results() {
    use Outcome::{Draw, O, X};
    let game = Game::connect_four();
    let values = Solver::new(game).move_values(game.start(Player::X));
    let results = Vec::from_iter(values.iter().map(|value| (value.outcome, value.plies.unwrap())));
    assert_eq!(results, [(O, 40), (O, 42), (Draw, 42), (X, 41), (Draw, 42), (O, 42), (O, 40)]);
}

#[test]
fn only_the_centre_wins_from_the_start() {
    let game = Game::connect_four();
    let mut detail = Detail::OUTCOME;
    detail.safe_moves = true;
    let solution = Solver::new(game).solve(game.start(Player::O), detail);
    assert_eq!(
        (solution.outcome, game.move_numbers(solution.safe_moves).to_string()),
        (Outcome::O, "3".into())
    );
}

#[test]
fn misere_under_gravity_is_never_guessed() {
    let game = game("4x4", 4).with_gravity(true).with_misere(true);
    assert_eq!(Solver::new(game).solve(game.start(Player::X), Detail::FULL), Solution::UNKNOWN);
}
