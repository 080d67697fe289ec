//! Published counts and values. A-numbers are sequences of the OEIS.

use std::collections::HashMap;

use inarow::game::{Selection, Total};
use inarow::{Board, Detail, First, Game, Illegal, Outcome, Player, Position, Solution, Solver, State};

use crate::plain::{fillings, game, limits, with_search, with_table};

fn classes(game: Game) -> Vec<Board> {
    Selection { classes: true, ..Selection::legal(game) }.enumerate().unwrap().collect()
}

fn by_marks<'a>(game: Game, boards: impl IntoIterator<Item = &'a Board>) -> Vec<u64> {
    let mut counts = vec![0; game.size().cells() + 1];
    boards.into_iter().for_each(|board| counts[board.occupied().len()] += 1);
    counts
}

fn outcome(solver: &Solver, board: Board) -> Outcome {
    match solver.game().check(board, First::X).unwrap() {
        State::InPlay(position) => solver.solve(position, Detail::OUTCOME).outcome,
        State::Won(winner) => Outcome::win_for(winner),
        State::Drawn => Outcome::Draw,
    }
}

/// How many of `boards` x wins, o wins, and are drawn.
fn by_outcome(solver: &Solver, boards: &[Board]) -> [usize; 3] {
    let count = |wanted| boards.iter().filter(|&&board| outcome(solver, board) == wanted).count();
    [Outcome::X, Outcome::O, Outcome::Draw].map(count)
}

fn finished(game: Game, boards: &[Board]) -> Vec<Board> {
    boards
        .iter()
        .copied()
        .filter(|&board| game.check(board, First::X).unwrap().position().is_none())
        .collect()
}

#[test]
fn positions_and_classes_of_3x3() {
    let (game, solver) = (Game::default(), Solver::new(Game::default()));
    let positions: Vec<Board> = Selection::legal(game).enumerate().unwrap().collect();
    assert_eq!(by_marks(game, &positions), [1, 9, 72, 252, 756, 1260, 1520, 1140, 390, 78]);
    assert_eq!(by_outcome(&solver, &positions), [2936, 1474, 1068]);
    // David Aha's Tic-Tac-Toe Endgame data.
    assert_eq!(by_outcome(&solver, &finished(game, &positions)), [626, 316, 16]);
    // A008907; A317573 and A317574; A048245.
    assert_eq!(by_marks(game, &classes(game)), [1, 3, 12, 38, 108, 174, 204, 153, 57, 15]);
    assert_eq!(by_outcome(&solver, &classes(game)), [412, 202, 151]);
    assert_eq!(finished(game, &classes(game)).len(), 138);
}

#[test]
fn games_of_3x3() {
    fn play_out(game: &Game, position: Position, ends: &mut HashMap<State, u32>) {
        for cell in game.moves(position.board()).iter() {
            match game.play(position, cell) {
                State::InPlay(next) => play_out(game, next, ends),
                end => *ends.entry(end).or_default() += 1,
            }
        }
    }
    let (game, mut ends) = (Game::default(), HashMap::new());
    play_out(&game, game.start(Player::X), &mut ends);
    // A061526 to A061529.
    let counts = [State::Won(Player::X), State::Won(Player::O), State::Drawn].map(|end| ends[&end]);
    assert_eq!(counts, [131_184, 77_904, 46_080]);
}

#[test]
fn illegal_fillings_of_3x3() {
    let game = Game::default();
    let count = |reason| fillings(game).filter(|&board| game.check(board, First::X) == Err(reason)).count();
    let reasons = [Illegal::TooManyX, Illegal::TooManyO, Illegal::BothWon, Illegal::PlayedAfterWin];
    assert_eq!(reasons.map(count), [5365, 8272, 156, 412]);
    assert_eq!(fillings(game).filter(|&board| game.check(board, First::Either).is_ok()).count(), 8533);
    let has_two_lines = |&board: &Board| game.lines_in(board.marks(Player::X)).count() == 2;
    assert_eq!(Selection::legal(game).enumerate().unwrap().filter(has_two_lines).count(), 22);
}

#[test]
fn classes_of_4x4() {
    let game = game("4x4", 4);
    let (solver, classes) = (Solver::new(game), classes(game));
    let won_by = |side| by_marks(game, classes.iter().filter(|&&board| outcome(&solver, board) == side));
    // A317575, A317573, A317574 and A317576.
    assert_eq!(
        by_marks(game, &classes),
        [
            1, 3, 33, 219, 1413, 5514, 20122, 50215, 112379, 179510, 245690, 245690, 193318, 110452, 41870,
            10489, 1059
        ]
    );
    assert_eq!(
        won_by(Outcome::X),
        [0, 0, 0, 0, 0, 0, 1100, 280, 26771, 11535, 91567, 36362, 78138, 26146, 12900, 3774, 0]
    );
    assert_eq!(
        won_by(Outcome::O),
        [0, 0, 0, 0, 0, 0, 0, 2476, 642, 31841, 11251, 66364, 21718, 29258, 8496, 1335, 371]
    );
    assert_eq!(finished(game, &classes).len(), 82_763);
}

#[test]
fn positions_of_4x4() {
    let game = game("4x4", 4);
    let positions = Selection::legal(game).enumerate().unwrap();
    assert_eq!(positions.total(), Total::Exactly(9_722_011));
    let in_play = positions.filter(|&board| matches!(game.check(board, First::X), Ok(State::InPlay(_))));
    assert_eq!(in_play.count(), 9_062_619);
}

fn opening(solver: &Solver) -> Solution {
    solver.solve(solver.game().start(Player::X), Detail::FULL)
}

#[test]
fn empty_boards_by_table_and_by_search() {
    let values = [
        (game("3x4", 3), Outcome::X, Some(7)),
        (game("4x4", 3), Outcome::X, Some(5)),
        (game("4x4", 4), Outcome::Draw, Some(16)),
        (game("4x5", 4), Outcome::Draw, Some(20)),
        (game("3x3", 3).with_misere(true), Outcome::Draw, Some(9)),
        (game("3x4", 3).with_misere(true), Outcome::O, None),
    ];
    for (game, outcome, plies) in values {
        let solution = opening(&with_table(game));
        assert_eq!((solution.outcome, plies.and(solution.plies)), (outcome, plies), "{game}");
        assert_eq!(opening(&with_search(game)), solution, "{game}");
    }
    assert_eq!(opening(&Solver::new(Game::default().with_misere(true))).safe_moves.to_string(), "4");
}

#[test]
fn empty_boards_beyond_the_table() {
    for (size, line, outcome) in
        [("5x5", 4, Outcome::Draw), ("5x6", 4, Outcome::X), ("6x6", 5, Outcome::Draw)]
    {
        assert_eq!(opening(&Solver::new(game(size, line))).outcome, outcome, "{size}");
    }
}

#[test]
fn the_empty_5x5_misere_board_is_a_draw_within_three_million_nodes() {
    let game = game("5x5", 4).with_misere(true);
    let solver = Solver::with_limits(game, limits(None, Some(3_000_000)));
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let solution = one_thread.install(|| solver.solve(game.start(Player::X), Detail::OUTCOME));
    assert_eq!(solution.outcome, Outcome::Draw);
}

#[test]
fn only_a_diagonal_neighbour_answers_the_centre_of_5x5() {
    let game = game("5x5", 4);
    let position = game.play(game.start(Player::X), 12).position().unwrap();
    assert_eq!(Solver::new(game).solve(position, Detail::FULL).safe_moves.to_string(), "6 8 16 18");
}
