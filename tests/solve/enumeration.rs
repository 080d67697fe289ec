//! Lists, totals and samples, against filtering every filling.

use std::collections::{HashMap, HashSet};

use inarow::game::{Selection, SelectionError, Total};
use inarow::{Board, First, Game, Symmetries, Turn};

use crate::plain::{fillings, game, turns};

fn belongs(selection: Selection, symmetries: &Symmetries, board: Board) -> bool {
    selection.stones.is_none_or(|fewest| board.occupied().len() >= fewest)
        && selection.max_stones.or(selection.stones).is_none_or(|most| board.occupied().len() <= most)
        && (selection.all || selection.game.check(board, selection.turn).is_ok())
        && (!selection.classes || symmetries.canonical(board) == board)
}

#[test]
fn lists_and_totals_equal_a_filter_of_all_fillings() {
    let mut rng = fastrand::Rng::with_seed(4);
    let games =
        [game("3x3", 3), game("3x3", 2), game("2x5", 2), game("1x9", 3), game("4x2", 3), game("2x1", 2)];
    for game in [games, games.map(|game| game.with_gravity(true))].concat() {
        let (symmetries, fillings): (_, Vec<_>) = (game.symmetries(), fillings(game).collect());
        for turn in turns() {
            for (all, classes) in [(false, false), (false, true), (true, rng.bool())] {
                let stones = rng.bool().then(|| rng.usize(..=game.size().cells()));
                let max_stones = rng.bool().then(|| rng.usize(stones.unwrap_or(0)..=game.size().cells()));
                let selection = Selection { game, turn, all, classes, stones, max_stones };
                let mut expected = fillings.clone();
                expected.retain(|&board| belongs(selection, &symmetries, board));

                let list = selection.enumerate().unwrap();
                assert_eq!(list.total(), Total::Exactly(expected.len() as u64), "{selection:?}");
                let mut listed: Vec<Board> = list.collect();
                assert!(listed.is_sorted_by_key(|board| board.occupied().len()));
                let mut drawn = selection.sample(expected.len() as u64, 1).unwrap();
                [&mut expected, &mut listed, &mut drawn].into_iter().for_each(|boards| boards.sort());
                assert!(listed == expected && drawn == expected, "{selection:?}");

                let (wanted, existing) = (expected.len() as u64 + 1, Total::Exactly(expected.len() as u64));
                assert_eq!(selection.sample(wanted, 1), Err(SelectionError::TooFew { wanted, existing }));
            }
        }
    }
}

#[test]
fn the_order_and_the_samples_are_fixed() {
    let legal = Selection::legal(Game::default());
    let spell =
        |boards: Vec<Board>| boards.iter().map(|board| board.spell(legal.game.size())).collect::<Vec<_>>();
    let start = spell(legal.enumerate().unwrap().take(12).collect());
    assert_eq!(
        [&start[0], &start[1], &start[2], &start[10], &start[11]].map(String::as_str).join(" "),
        "......... x........ .x....... xo....... x.o......"
    );
    assert_eq!(spell(legal.sample(3, 1).unwrap()), ["o.xxo.o.x", "x.xoox.o.", "o.oxx.o.x"]);
    assert_ne!(legal.sample(3, 1), legal.sample(3, 2));
}

#[test]
fn large_lists_stream_and_say_what_they_know() {
    let legal = Selection::legal(game("5x5", 4));
    let list = legal.enumerate().unwrap();
    assert_eq!(list.total().to_string(), "at most 161,995,031,226");
    assert_eq!(list.take(100_000).count(), 100_000);
    assert_eq!(Selection { all: true, ..legal }.enumerate().unwrap().total(), Total::Exactly(3u64.pow(25)));
    let openings = Selection { stones: Some(3), ..Selection::legal(game("8x8", 5)) }.enumerate().unwrap();
    assert_eq!((openings.total(), openings.count()), (Total::Exactly(64 * 63 * 62 / 2), 64 * 63 * 62 / 2));
}

#[test]
fn senseless_and_hopeless_requests_are_refused() {
    let huge = Selection::legal(game("8x8", 5));
    assert!(huge.enumerate().unwrap_err().to_string().contains("the limit is 1e12"));
    assert_eq!(huge.sample(u64::MAX, 0), Err(SelectionError::TooManyToSample));
    let overfull = Selection { stones: Some(65), ..huge };
    assert_eq!(overfull.sample(1, 0).unwrap_err().to_string(), "8x8 holds at most 64 marks, not 65");
}

#[test]
fn samples_are_distinct_and_legal_even_where_that_is_rare() {
    let cases =
        [("4x4", 4, None), ("8x8", 5, None), ("7x7", 4, Some(30)), ("8x8", 3, Some(50)), ("8x8", 2, None)];
    for (index, (size, line, stones)) in cases.into_iter().enumerate() {
        let turn = Turn::from([First::X, First::O, First::Either][index % 3]);
        let selection =
            Selection { turn, stones, classes: index % 2 == 0, ..Selection::legal(game(size, line)) };
        let (sample, symmetries) =
            (selection.sample(100, 5).unwrap(), Symmetries::new(selection.game.size()));
        assert_eq!(sample.iter().collect::<HashSet<_>>().len(), 100);
        assert!(sample.iter().all(|&board| belongs(selection, &symmetries, board)), "{selection:?}");
    }
}

#[test]
fn a_sample_of_boards_that_do_not_exist_ends_with_an_error() {
    let crowded =
        |size, stones| Selection { stones: Some(stones), ..Selection::legal(game(size, 2)) }.sample(5, 0);
    assert_eq!(crowded("5x5", 24), Err(SelectionError::TooFew { wanted: 5, existing: Total::Exactly(0) }));
    assert_eq!(crowded("8x8", 34), Err(SelectionError::TooRare { wanted: 5, found: 0 }));
}

#[test]
fn each_board_is_drawn_about_as_often() {
    for game in [game("2x3", 2), game("3x3", 3).with_gravity(true)] {
        assert_draws_are_even(Selection::legal(game));
    }
}

fn assert_draws_are_even(selection: Selection) {
    let boards = selection.enumerate().unwrap().count();
    // A small sample is guessed, and a large one is picked from the list.
    for size in [10, 100] {
        let mut counts: HashMap<Board, usize> = HashMap::new();
        for seed in 0..(200 * boards / size) as u64 {
            let sample = selection.sample(size as u64, seed).unwrap();
            sample.into_iter().for_each(|board| *counts.entry(board).or_default() += 1);
        }
        assert_eq!(counts.len(), boards);
        assert!(counts.values().all(|count| (140..260).contains(count)), "{counts:?}");
    }
}
