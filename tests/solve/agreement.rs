//! The table, the search and a plain minimax give the same answers.

use inarow::{Detail, Game, Player, Position, Size, Solution, Solver};

use crate::plain::{Minimax, asked, best_of, game, random_position, reachable, with_search, with_table};

/// Every game, normal and misère, whose number of cells is in `cells`.
fn games(cells: std::ops::RangeInclusive<usize>) -> Vec<Game> {
    let sizes = (1..=64).flat_map(|rows| (1..=64).filter_map(move |columns| Size::new(rows, columns).ok()));
    let sizes = sizes.filter(|size| cells.contains(&size.cells()));
    let games = sizes.flat_map(|size| (2..=64).filter_map(move |line| Game::new(size, line).ok()));
    games.flat_map(|game| [game, game.with_misere(true)]).collect()
}

fn assert_solves(solver: &Solver, position: Position, detail: Detail, expected: Solution) {
    let (game, mover) = (solver.game(), position.to_move());
    let board = position.board().spell(game.size());
    let found = solver.solve(position, detail);
    assert_eq!(asked(found, detail), asked(expected, detail), "{game}: {board}, {mover} to move, {solver:?}");
}

fn random_detail(rng: &mut fastrand::Rng) -> Detail {
    let mut detail = Detail::OUTCOME;
    (detail.plies, detail.best_moves, detail.safe_moves) = (rng.bool(), rng.bool(), rng.bool());
    detail
}

#[test]
fn table_search_and_minimax_agree_on_every_small_game() {
    let mut rng = fastrand::Rng::with_seed(1);
    for game in games(2..=12) {
        let (solvers, mut minimax) = ([with_table(game), with_search(game)], Minimax::new(game));
        let cells = game.size().cells();
        for round in 0..20 {
            let position =
                random_position(game, rng.usize(cells.saturating_sub(7)..cells), round > 3, &mut rng);
            let expected = minimax.solve(position.board(), position.to_move());
            for solver in &solvers {
                assert_solves(solver, position, random_detail(&mut rng), expected);
                assert_solves(solver, position, Detail::FULL, expected);
            }
        }
    }
}

#[test]
fn search_and_minimax_agree_on_endgames_of_up_to_64_cells() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut games = games(21..=64);
    games.retain(|game| (4..=7).contains(&game.line()));
    rng.shuffle(&mut games);
    let mut compared = 0;
    for game in games.into_iter().take(150).chain([game("8x8", 5), game("8x8", 8), game("1x64", 64)]) {
        let solver = Solver::new(game);
        for _ in 0..3 {
            let position =
                random_position(game, game.size().cells() - rng.usize(4..=8), rng.bool(), &mut rng);
            if game.moves(position.board()).len() <= 9 {
                let expected = Minimax::new(game).solve(position.board(), position.to_move());
                assert_solves(&solver, position, Detail::FULL, expected);
                compared += 1;
            }
        }
    }
    assert!(compared > 400, "only {compared} positions were small enough");
}

fn falling_games(cells: std::ops::RangeInclusive<usize>) -> impl Iterator<Item = Game> {
    games(cells).into_iter().filter(|game| !game.is_misere()).map(|game| game.with_gravity(true))
}

#[test]
fn under_gravity_search_and_minimax_agree_on_whole_small_games() {
    let mut rng = fastrand::Rng::with_seed(4);
    let has_few_positions = |game: &Game| game.size().columns() <= 5;
    let larger = [game("4x4", 3), game("4x4", 4), game("5x3", 3)].map(|game| game.with_gravity(true));
    for game in falling_games(2..=12).filter(has_few_positions).chain(larger) {
        let (solver, mut minimax) = (Solver::new(game), Minimax::new(game));
        let mut boards = Vec::from_iter(reachable(game, Player::X));
        boards.sort_by_key(|(board, _)| Player::BOTH.map(|player| board.marks(player)));
        for (board, mover) in boards {
            if let Some(position) = game.state(board, mover).unwrap().position() {
                assert_solves(&solver, position, random_detail(&mut rng), minimax.solve(board, mover));
            }
        }
    }
}

/// Wide grids take several vectors, and odd numbers of rows or unfair turns change who gets which row.
#[test]
fn under_gravity_search_and_minimax_agree_on_endgames_of_up_to_64_cells() {
    let (mut rng, mut compared) = (fastrand::Rng::with_seed(5), 0);
    let games =
        falling_games(13..=64).filter(|game| (4..=6).contains(&game.line()) && game.size().rows() > 1);
    let extremes = [game("32x2", 32), game("2x32", 32), game("64x1", 3), game("1x64", 9), game("8x8", 8)];
    let extremes = extremes.map(|game| game.with_gravity(true));
    for game in games.chain(extremes).chain([Game::connect_four(); 60]) {
        let (solver, cells) = (Solver::new(game), game.size().cells());
        let most_empty = if game.size().columns() > 8 { 9 } else { 13 };
        for _ in 0..3 {
            let position =
                random_position(game, cells - rng.usize(6..=most_empty), rng.u8(..4) > 0, &mut rng);
            if game.empty_cells(position.board()).len() <= most_empty {
                let expected = Minimax::new(game).solve(position.board(), position.to_move());
                assert_solves(&solver, position, Detail::FULL, expected);
                compared += 1;
            }
        }
    }
    assert!(compared > 1000, "only {compared} positions were small enough");
}

/// Compares on `count` positions with at least `least_marks` marks, and on a batch of them.
fn assert_table_and_search_agree(game: Game, count: usize, least_marks: usize) {
    let mut rng = fastrand::Rng::with_seed(3);
    let (table, search) = (with_table(game), with_search(game));
    let mut draw = |_| random_position(game, rng.usize(least_marks..game.size().cells()), true, &mut rng);
    let positions: Vec<_> = (0..count).map(&mut draw).collect();
    let [looked_up, searched] = [&table, &search].map(|solver| {
        let mut solutions = Vec::new();
        solver.solve_all(&positions, Detail::FULL, &mut solutions, &|| {});
        assert_eq!(solutions.len(), count);
        solutions
    });
    for ((position, looked_up), searched) in positions.iter().zip(looked_up).zip(searched) {
        assert_eq!(looked_up, searched, "{game}: {}", position.board().spell(game.size()));
    }
    assert_eq!(table.nodes(), 0);
}

#[test]
fn table_and_search_agree_on_games_of_up_to_16_cells() {
    let is_wide = |game: &Game| game.size().rows() <= game.size().columns();
    for game in games(13..=16).into_iter().filter(|game| is_wide(game) && (3..=5).contains(&game.line())) {
        assert_table_and_search_agree(game, 150, if game.is_misere() { 3 } else { 0 });
    }
}

/// A table that has been asked much keeps the moves that it finds, and turns them for other images.
#[test]
fn a_long_batch_gets_the_same_answers_as_single_positions() {
    let mut rng = fastrand::Rng::with_seed(7);
    for game in [game("3x3", 3), game("1x9", 3), game("3x4", 3).with_misere(true), game("4x4", 4)] {
        let (solver, symmetries, mut positions) = (with_table(game), game.symmetries(), Vec::new());
        for round in 0..500 {
            let position = random_position(game, rng.usize(..game.size().cells()), round > 9, &mut rng);
            let images = symmetries.images(position.board());
            positions.extend(images.filter_map(|it| game.state(it, position.to_move()).unwrap().position()));
        }
        rng.shuffle(&mut positions);
        let empty_boards = vec![game.start(Player::X); 3usize.pow(game.size().cells() as u32) / 50];
        solver.solve_all(&empty_boards, Detail::FULL, &mut Vec::new(), &|| {});
        let mut solutions = Vec::new();
        for part in positions.chunks(150) {
            solver.solve_all(part, Detail::FULL, &mut solutions, &|| {});
        }
        assert_eq!(solutions.len(), positions.len());
        for (position, solution) in positions.into_iter().zip(solutions) {
            assert_solves(&solver, position, Detail::FULL, solution);
        }
    }
}

/// Where the marks nearly mirror each other, the defender may be safe by going on so, or not quite.
#[test]
fn table_and_search_agree_on_mirrored_misere_positions() {
    let mut rng = fastrand::Rng::with_seed(6);
    for game in games(6..=16).into_iter().filter(|game| game.is_misere() && game.line() <= 5) {
        let (table, search, cells) = (with_table(game), with_search(game), game.size().cells());
        for _ in 0..30 {
            let (mut position, mut last) = (game.start(Player::X), None);
            for _ in 0..rng.usize(cells.saturating_sub(12)..cells) {
                let moves = game.moves(position.board());
                let opposite = last.map(|cell| cells - 1 - cell).filter(|&cell| moves.contains(cell));
                let cell = opposite.or(rng.choice(Vec::from_iter(moves.iter()))).unwrap();
                position = game.play(position, cell).position().unwrap_or(position);
                last = (rng.u8(..8) > 0).then_some(cell);
            }
            assert_solves(&search, position, Detail::FULL, table.solve(position, Detail::FULL));
        }
    }
}

#[test]
fn table_and_search_agree_on_a_large_4x5_sample() {
    assert_table_and_search_agree(game("4x5", 4), 30_000, 0);
}

#[test]
fn table_and_search_agree_on_other_large_tables() {
    assert_table_and_search_agree(game("3x6", 3), 3000, 0);
    assert_table_and_search_agree(game("6x3", 4).with_misere(true), 1000, 5);
    assert_table_and_search_agree(game("4x5", 4).with_misere(true), 2000, 4);
    assert_table_and_search_agree(game("2x9", 3), 2000, 0);
    assert_table_and_search_agree(game("1x17", 3), 1000, 0);
}

/// Too deep for minimax, so each answer is held against those for the position's children, from
/// a solver that shares nothing with the first.
#[test]
fn answers_on_large_boards_follow_from_those_of_the_children() {
    let mut rng = fastrand::Rng::with_seed(8);
    for (game, marks) in
        [(game("5x5", 4), 5), (game("6x6", 4), 14), (game("7x7", 5), 16), (game("8x8", 6), 12)]
    {
        let (solver, other) = (Solver::new(game), Solver::new(game));
        for _ in 0..8 {
            let position = random_position(game, marks + rng.usize(..4), true, &mut rng);
            let values = other
                .move_values(position)
                .into_iter()
                .map(|value| (value.cell, (value.outcome, value.plies.unwrap())));
            assert_solves(
                &solver,
                position,
                Detail::FULL,
                best_of(position.to_move(), &values.collect::<Vec<_>>()),
            );
        }
    }
}
