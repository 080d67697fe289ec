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
            Solver::new(game).solve(game.start(Player::X), Detail::OUTCOME).outcome,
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
    assert!(solver.nodes() < 3_000_000, "{} nodes, so the book was not used", solver.nodes());
}

#[test]
fn a_sample_of_the_book_is_solved_again() {
    let (game, mut rng) = (Game::connect_four(), fastrand::Rng::with_seed(1));
    let positions = Vec::from_iter((0..40).map(|_| random_position(game, 8, true, &mut rng)));
    let solvers = [Solver::new(game), without_book(game)];
    let [looked_up, searched] =
        solvers.each_ref().map(|solver| solve_all(solver, &positions, Detail::OUTCOME));
    assert_eq!(looked_up, searched);
    assert!(solvers[0].nodes() <= 80 && solvers[1].nodes() > 10_000);
}

/// The book knows who wins but not how soon.
#[test]
fn the_book_changes_no_distance() {
    let (game, mut rng) = (Game::connect_four(), fastrand::Rng::with_seed(2));
    let positions = Vec::from_iter((0..400).map(|_| random_position(game, rng.usize(6..=8), true, &mut rng)));
    let [with, without] = [false, true].map(|no_book| {
        let mut limits = limits(None, Some(4000));
        limits.no_book = no_book;
        solve_all(&Solver::with_limits(game, limits), &positions, with_plies())
    });
    let known = with.iter().zip(&without).filter(|(with, without)| with.plies.and(without.plies).is_some());
    known.clone().for_each(|(with, without)| assert_eq!(with, without));
    assert!(known.filter(|(with, _)| with.plies > Some(3)).count() >= 5);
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
