//! The closer look at one position, in the library and as `inarow show`.

use assert_cmd::cargo::cargo_bin_cmd;
use inarow::solve::MoveValue;
use inarow::{Game, Solver, State};

use crate::plain::{Minimax, game, random_position, with_search};

#[test]
fn move_values_and_best_lines_are_those_of_minimax() {
    let mut rng = fastrand::Rng::with_seed(6);
    for game in [Game::default(), game("3x4", 3), game("2x5", 3).with_misere(true)] {
        let (solvers, mut minimax) = ([Solver::new(game), with_search(game)], Minimax::new(game));
        for solver in solvers.iter().cycle().take(100) {
            let start = random_position(game, rng.usize(2..9), rng.bool(), &mut rng);
            let value = |cell| {
                let (outcome, plies) = minimax.value_of_move(start.board(), start.to_move(), cell);
                MoveValue { cell, outcome, plies: Some(plies) }
            };
            let expected: Vec<_> = game.moves(start.board()).iter().map(value).collect();
            assert_eq!(solver.move_values(start), expected);

            let mut state = State::InPlay(start);
            for cell in solver.best_line(start) {
                let position = state.position().unwrap();
                assert!(minimax.solve(position.board(), position.to_move()).best_moves.contains(cell));
                state = game.play(position, cell);
            }
            assert_eq!(state.position(), None);
        }
    }
}

/// The output of `inarow show` if it ends with `code`: stdout for 0, else stderr.
fn show(arguments: &[&str], code: i32) -> String {
    let output =
        cargo_bin_cmd!("inarow").arg("show").args(arguments).assert().code(code).get_output().clone();
    String::from_utf8(if code == 0 { output.stdout } else { output.stderr }).unwrap()
}

#[test]
fn a_position_in_play_is_drawn_and_explained() {
    let expected = "\
3x3, 3 in a row

  board    cells    for x: Win, Draw, Loss in plies
  x o .    0 1 2     x  o  D
  . . .    3 4 5    W5 W5  D
  . . .    6 7 8    W5  D  D

Status      x to move
Outcome     x wins in 5 plies
Moves       3 4 6: x wins in 5 plies
            2 5 7 8: draw
Best line   x4 o8 x6 o2 x3
Reached by  x0 o1
";
    for spelling in ["xo.......", "XO./.../...", "x o .\r\n. . .\r\n. . .\r\n", "xo_/___/___/", "xo- --- ---"]
    {
        assert_eq!(show(&[spelling], 0), expected);
    }
}

#[test]
fn finished_and_illegal_boards_say_how_they_came_about_or_why_not() {
    let cases: [(&[&str], &str); 9] = [
        (&["xoxoxoxox"], "x has won\nReached by  x0 o1 x2 o3 x6 o5 x8 o7 x4\n"),
        (&["xxxoo....", "--misere"], "o has won, as x made a line"),
        (&["xoxxoooxx"], "drawn: the board is full"),
        (
            &["o.oxxx.o."],
            "play went on after a line was made (x has 3 marks and o has 3); it is legal with --first o",
        ),
        (&["xxx/ooo/..."], "both sides have a line (the lines are 0 1 2, 3 4 5)"),
        (&["xxx./oo.o/xxx./oo..", "-k3"], "illegal (separate_lines)"),
        (&["xx.......", "--to-move", "x"], "illegal (too_many_x)\nOutcome     x wins in 1 ply"),
        (&["xo.......", "--to-move", "o"], "Reached by  o1 x0"),
        (&["..../..../...."], "3x4, 3 in a row"),
    ];
    for (arguments, expected) in cases {
        let shown = show(arguments, 0);
        assert!(shown.contains(expected), "{shown}");
    }
}

#[test]
fn a_search_past_its_budget_is_unknown() {
    let shown = show(&[&".".repeat(64), "-k5", "--budget", "1000"], 0);
    assert!(shown.contains("Outcome     unknown") && !shown.contains("draw"), "{shown}");
}

#[test]
fn a_text_that_is_no_board_names_the_cause() {
    let cases: [(&[&str], &str); 7] = [
        (&["xo."], "3 cells make no square"),
        (&["xo./.."], "rows of [3, 2] cells"),
        (&["xo  x   o"], "write . for an empty cell"),
        (&["xo\u{1b}......"], "\"xo\\u{1b}......\": '\\u{1b}' is not x, o or ."),
        (&["xo../..../....", "--size", "4x3"], "its rows make 3x4, but the size given is 4x3"),
        (&["xo.......", "--size", "4x4"], "9 cells, but a 4x4 board has 16"),
        (&["xo.......", "-k", "4"], "4 in a row makes no game on 3x3"),
    ];
    for (arguments, expected) in cases {
        let error = show(arguments, 2);
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_game_is_reviewed_move_by_move() {
    let table = "
  The turning point is ply 5, the last blunder.
    ply  side  move  grade    best moves         then    score for x
    1    x     4     best     0 1 2 3 4 5 6 7 8  draw              0
    2    o     1     blunder  0 2 6 8            x wins           +2
    3    x     0     best     0 2 3 5 6 8        x wins           +2
    4    o     2     slow     8                  x wins           +3
    5    x     7     blunder  8                  draw              0
";
    for moves in ["4 1 0 2 7", "41027", "x4 o1 x0 o2 x7"] {
        let shown = show(&["--each-move", moves], 0);
        assert!(shown.contains(table), "{shown}");
    }
    let cases: [(&[&str], i32, &str); 7] = [
        (&["b2 a1"], 0, "2    o     1     best   1 3 7 9"),
        (&["4 1", "--first", "o"], 0, "2    x     1     blunder  0 2 6 8            o wins           -2"),
        (&["1 2 1 2 1 2 1", "--gravity", "--size", "4x4"], 0, "x has won · 7 moves"),
        (&["0 1", "--size", "8x8", "-k5", "--budget", "100"], 0, "the search gave up on some moves"),
        (&["4 4"], 2, "move 2 is on a taken cell"),
        (&["4 9"], 2, "move 2 is no cell from 0 to 8"),
        (&["4 1", "-o", "game.csv"], 2, "written as HTML"),
    ];
    for (arguments, code, expected) in cases {
        let shown = show(&[&["--each-move"], arguments].concat(), code);
        assert!(shown.contains(expected), "{shown}");
    }
}

#[test]
fn a_review_is_also_a_page() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.html");
    assert_eq!(show(&["--each-move", "4 1 0", "-o", path.to_str().unwrap()], 0), "");
    let page = std::fs::read_to_string(path).unwrap();
    assert!(page.contains("Ply 2, the turning point:</b> o plays 1, a blunder; best is 0 or 2 or 6 or 8."));
    assert_eq!((page.matches("type=\"radio\"").count(), page.contains("<script")), (3, false));
}
