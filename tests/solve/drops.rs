//! The rules under gravity, against a forward search and against published counts.

use std::collections::{HashMap, HashSet};

use inarow::game::{Selection, Total};
use inarow::{Board, First, Game, Illegal, Player, State, Turn};

use crate::legality::compare_with_forward_search;
use crate::plain::{game, turns};

fn falling(size: &str, line: usize) -> Game {
    game(size, line).with_gravity(true)
}

/// The board with these columns, each written from the floor up.
fn stacked(game: Game, columns: &[impl AsRef<str>]) -> Board {
    let (size, mut board) = (game.size(), Board::EMPTY);
    for (column, marks) in columns.iter().enumerate() {
        for (height, mark) in marks.as_ref().chars().enumerate() {
            let cell = size.cell(size.rows() - 1 - height, column).unwrap();
            board = board.with(cell, mark.to_string().parse().ok());
        }
    }
    board
}

#[test]
fn legality_equals_a_forward_search_on_every_filling() {
    let (turns, mut reasons) = (Vec::from_iter(turns()), HashSet::new());
    for (size, line) in [("3x3", 3), ("3x3", 2), ("2x4", 3), ("4x2", 3), ("1x7", 2), ("7x1", 3)] {
        reasons.extend(compare_with_forward_search(falling(size, line), &turns));
    }
    assert!(
        [Illegal::Floating, Illegal::NoMoveOrder, Illegal::WrongTurn].iter().all(|it| reasons.contains(it))
    );
}

#[test]
fn whole_games_have_their_published_numbers_of_positions() {
    let by_ply =
        [1, 4, 16, 52, 160, 436, 1128, 2512, 5084, 9276, 14788, 21720, 26698, 28922, 24912, 18076, 7244];
    let game = falling("4x4", 4);
    let (mut counts, mut states) = ([0; 17], [0; 4]);
    let listed = Vec::from_iter(Selection::legal(game).enumerate().unwrap());
    for &board in &listed {
        counts[board.occupied().len()] += 1;
        states[match game.check(board, First::X).unwrap() {
            State::InPlay(_) => 0,
            State::Won(winner) => 1 + winner as usize,
            State::Drawn => 3,
        }] += 1;
    }
    assert_eq!((counts, states), (by_ply, [134_289, 13_006, 8_398, 5_336]));
    assert!(
        HashSet::from_iter(listed)
            == crate::plain::reachable(game, Player::X).into_keys().collect::<HashSet<_>>()
    );

    for (size, boards) in [("3x4", 12_031), ("4x3", 6_000), ("8x2", 13_343), ("5x4", 1_706_255)] {
        assert_eq!(Selection::legal(falling(size, 4)).enumerate().unwrap().count(), boards);
    }
}

#[test]
fn connect_four_has_its_published_numbers_of_openings() {
    let game = Game::connect_four();
    let positions = [1, 7, 49, 238, 1120, 4263, 16422, 54859, 184_275];
    let up_to_mirror = [1, 4, 25, 121, 568, 2144, 8231, 27473, 92244];
    for (stones, (boards, classes)) in positions.into_iter().zip(up_to_mirror).enumerate() {
        let all = Selection { stones: Some(stones), ..Selection::legal(game) };
        let totals = [all, Selection { classes: true, ..all }].map(|it| it.enumerate().unwrap().total());
        assert_eq!(totals, [boards, classes].map(Total::Exactly));
    }
    // The positions of the UCI data set: in play, and neither side has a four to play.
    let is_unforced = |&board: &Board| {
        let wins = |side| {
            game.moves(board).iter().any(|cell| game.has_line(board.with(cell, Some(side)).marks(side)))
        };
        !wins(Player::X) && !wins(Player::O)
    };
    let eight = Selection { stones: Some(8), classes: true, ..Selection::legal(game) };
    assert_eq!(eight.enumerate().unwrap().filter(is_unforced).count(), 67_557);
}

#[test]
fn boards_that_no_game_reaches_get_their_reasons() {
    let game = Game::connect_four();
    for (rows, reason) in [
        ("...x.../.......", Illegal::Floating),
        ("...x.../...o...", Illegal::NoMoveOrder),
        ("...o.../...o.../...x.../...x...", Illegal::NoMoveOrder),
        ("..x.x../..o.o..", Illegal::NoMoveOrder),
        ("o....../x....../x....../xo...../xo.....", Illegal::NoMoveOrder),
        ("...x.../...x.../..xx.../oooo...", Illegal::NoMoveOrder),
        ("..xx.../.xox.../.oox.../.oox...", Illegal::NoMoveOrder),
        ("x....../xo...../xo...../xoo....", Illegal::PlayedAfterWin),
        ("...x.../...x.../.......", Illegal::TooManyX),
    ] {
        let board = game.parse(&format!("{:.>42}", rows.replace('/', ""))).unwrap();
        assert_eq!(game.check(board, First::X), Err(reason), "{rows}");
    }
}

#[test]
fn the_drops_may_tell_who_started() {
    let game = Game::connect_four();
    let board = stacked(game, &["ox"]);
    assert_eq!(game.check(board, First::Either).unwrap().position().unwrap().to_move(), Player::O);
    assert_eq!(game.check(board, Turn::of(Player::X)), Err(Illegal::WrongTurn));
}

/// Whether the columns, each from the floor up, can be emptied from the top by turns.
fn peels(columns: &mut Vec<&str>, last: char, known: &mut HashMap<Vec<usize>, bool>) -> bool {
    let heights = Vec::from_iter(columns.iter().map(|column| column.len()));
    if let Some(&answer) = known.get(&heights) {
        return answer;
    }
    let answer = heights.iter().all(|&height| height == 0)
        || (0..columns.len()).any(|index| {
            let whole = columns[index];
            let Some(rest) = whole.strip_suffix(last) else { return false };
            columns[index] = rest;
            let answer = peels(columns, if last == 'x' { 'o' } else { 'x' }, known);
            columns[index] = whole;
            answer
        });
    known.insert(heights, answer);
    answer
}

#[test]
fn boards_that_need_much_backtracking_are_judged_as_by_a_plain_peel() {
    let (mut rng, mut answers) = (fastrand::Rng::with_seed(14), HashSet::new());
    for (size, line) in [("12x4", 12), ("16x4", 16), ("9x5", 9), ("21x3", 21)].repeat(150) {
        let game = falling(size, line);
        // No column is high enough for a line.
        let height = line - 1;
        let marks = height * game.size().columns() / 2 * 2;
        let mut symbols = "xo".repeat(marks / 2).into_bytes();
        (0..rng.usize(4..marks)).for_each(|_| symbols.swap(rng.usize(..marks), rng.usize(..marks)));
        let mut columns = Vec::from_iter(symbols.chunks(height).map(|it| str::from_utf8(it).unwrap()));
        let board = stacked(game, &columns);
        let order = game.move_order(board, First::X);
        assert_eq!(order.is_ok(), peels(&mut columns, 'o', &mut HashMap::new()), "{columns:?}");
        let drop = |board: Board, (cell, side): (usize, Player)| {
            assert!(game.moves(board).contains(cell));
            board.with(cell, Some(side))
        };
        if let Ok((_, moves)) = &order {
            assert_eq!(
                moves.iter().copied().zip(Player::BOTH.into_iter().cycle()).fold(Board::EMPTY, drop),
                board
            );
        }
        answers.insert(order.is_ok());
    }
    assert_eq!(answers.len(), 2);
}

/// A plain peel would try millions of heights on each of these.
#[test]
fn a_fault_at_the_floor_of_a_wide_board_is_found() {
    let four_high = ["oxox", "oxox", "oxxo", "oxox"].repeat(4);
    let eight_high =
        ["oxoxoxox", "oxoxoxxo", "oxoxxoxo", "oxxoxoxo", "oxoxxoox", "oxxooxox", "oxxoxoox", "oxxooxxo"];
    for (size, columns) in [("4x16", four_high), ("8x8", eight_high.into()), ("2x32", ["ox"].repeat(32))] {
        // Without its last column, no row is a line.
        let game = falling(size, columns.len());
        assert_eq!(
            game.check(stacked(game, &columns[..columns.len() - 1]), First::X),
            Err(Illegal::NoMoveOrder),
            "{size}"
        );
    }
}

#[test]
fn samples_are_distinct_and_legal_even_where_that_is_rare() {
    for (size, line, stones) in
        [("6x7", 4, None), ("6x7", 4, Some(42)), ("8x8", 4, Some(58)), ("32x2", 4, Some(50))]
    {
        let game = falling(size, line);
        let sample = Selection { stones, ..Selection::legal(game) }.sample(30, 5).unwrap();
        assert_eq!(sample.iter().collect::<HashSet<_>>().len(), 30);
        let has_marks = |board: Board| stones.is_none_or(|stones| board.occupied().len() == stones);
        assert!(sample.iter().all(|&board| game.check(board, First::X).is_ok() && has_marks(board)));
    }
}

#[test]
fn a_stored_game_names_gravity_only_if_it_has_it() {
    let stored = |game: Game| serde_json::to_string(&game).unwrap();
    assert_eq!(stored(Game::default()), r#"{"size":"3x3","line":3,"misere":false}"#);
    assert_eq!(serde_json::from_str::<Game>(&stored(Game::connect_four())).unwrap(), Game::connect_four());
    let misere = serde_json::from_str::<Game>(&stored(Game::connect_four().with_misere(true)));
    assert!(misere.unwrap_err().to_string().contains("misère can't be solved under gravity"));
}
