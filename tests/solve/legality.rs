//! Legal means reachable: the direct check equals a forward search.

use std::collections::HashSet;

use inarow::{Board, Detail, Game, Illegal, Player, Solver, State, Turn};

use crate::plain::{Minimax, fillings, game, has_line, reachable, turns, with_search};

/// Compares every filling under every turn, and returns the reasons that came up.
pub fn compare_with_forward_search(game: Game, turns: &[Turn]) -> HashSet<Illegal> {
    let reached = Player::BOTH.map(|first| (first, reachable(game, first)));
    let mut reasons = HashSet::new();
    for board in fillings(game) {
        let maker = Player::BOTH.into_iter().find(|&player| has_line(game, board, player));
        let is_over = maker.is_some() || board.occupied() == game.size().all();
        for &turn in turns {
            let movers = reached.iter().filter(|(first, _)| turn.first.allows(*first));
            let mut movers = movers.filter_map(|(_, reached)| reached.get(&board).copied());
            let mover = movers.find(|&mover| is_over || turn.to_move.is_none_or(|stated| stated == mover));
            match game.check(board, turn) {
                Ok(State::InPlay(position)) => assert!(!is_over && mover == Some(position.to_move())),
                Ok(State::Won(winner)) => assert!(mover.is_some() && maker == Some(winner)),
                Ok(State::Drawn) => assert!(mover.is_some() && is_over && maker.is_none()),
                Err(reason) => {
                    assert_eq!(mover, None, "{} is reachable under {turn:?}", board.spell(game.size()));
                    reasons.insert(reason);
                }
            }
            assert_move_order_reaches(game, board, turn);
        }
    }
    reasons
}

fn assert_move_order_reaches(game: Game, board: Board, turn: Turn) {
    let replayed = game.move_order(board, turn).map(|(first, moves)| {
        assert!(turn.first.allows(first));
        let (mut state, mut played) = (State::InPlay(game.start(first)), Board::EMPTY);
        for cell in moves {
            let position = state.position().expect("the game is not over yet");
            (state, played) = (game.play(position, cell), played.with(cell, Some(position.to_move())));
        }
        assert_eq!(played, board);
        state
    });
    assert_eq!(replayed, game.check(board, turn));
}

#[test]
fn legality_equals_a_forward_search_on_3x3() {
    let reasons = compare_with_forward_search(Game::default(), &turns().collect::<Vec<_>>());
    assert!(reasons.contains(&Illegal::WrongTurn) && !reasons.contains(&Illegal::SeparateLines));
}

#[test]
fn legality_equals_a_forward_search_where_lines_can_be_separate() {
    let either = [Turn::default(), Turn::of(Player::O)];
    for game in [game("3x4", 3), game("2x5", 2), game("1x11", 3)] {
        assert!(compare_with_forward_search(game, &either).contains(&Illegal::SeparateLines), "{game}");
    }
}

#[test]
fn every_3x3_board_with_either_side_to_move_is_solved_as_by_minimax() {
    for game in [Game::default(), Game::default().with_misere(true)] {
        let (solvers, mut minimax) = ([Solver::new(game), with_search(game)], Minimax::new(game));
        let states = fillings(game).flat_map(|board| Player::BOTH.map(|mover| game.state(board, mover)));
        let positions: Vec<_> = states.filter_map(|state| state.ok()?.position()).collect();
        let is_open = |&board: &Board| {
            board.occupied().len() < 9 && !Player::BOTH.into_iter().any(|side| has_line(game, board, side))
        };
        assert_eq!(positions.len(), 2 * fillings(game).filter(is_open).count());
        let expected: Vec<_> = positions.iter().map(|at| minimax.solve(at.board(), at.to_move())).collect();
        for solver in solvers {
            let mut solutions = Vec::new();
            solver.solve_all(&positions, Detail::FULL, &mut solutions, &|| {});
            assert!(solutions == expected, "{solver:?}");
        }
    }
}
