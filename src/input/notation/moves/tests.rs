use proptest::prelude::*;

use super::*;
use crate::game::Game;

/// The moves of a list in the notation that it shows, as `4 x0`, with `-` for padding and `!` for off the board.
fn read(text: &str, base: u8) -> Option<String> {
    let notation = Notation::of_lists(&[vec![text]], 1, Game::default(), base);
    let mut moves = Vec::new();
    MoveParser::new(Game::default(), notation, base).parse(text.as_bytes(), &mut moves)?;
    let spell = |played: Move| match played.kind() {
        MoveKind::OnBoard => format!("{}{}", played.side().map_or("", Into::into), played.cells),
        MoveKind::Absent => "-".to_owned(),
        _ => "!".to_owned(),
    };
    Some(Vec::from_iter(moves.into_iter().map(spell)).join(" "))
}

#[test]
fn every_notation_gives_the_same_moves() {
    let from_zero = [
        "4 0 5",
        "405",
        "4-0-5",
        "4 -> 0 -> 5",
        "['4', '0', '5']",
        "[4. 0. 5.]",
        "4.0e+00 0.0e+00 5.0e+00",
        "1. 4 2. 0 3. 5",
        "1. 4 0 2. 5",
        "1) 4 2) 0 3) 5",
        r#"{"0": 4, "1": 0, "2": 5}"#,
        "1. 1,1 2. 0,0 3. 1,2",
        "[np.int64(4), np.int64(0), np.int64(5)]",
        "array([4, 0, 5], dtype=int8)",
        "[(np.int64(1), np.int64(1)), (0, 0), (1, 2)]",
        "[[1 1] [0 0] [1 2]]",
        "1,1 0,0 1,2",
        "1-1 0-0 1-2",
        "4-0 5",
        "11 00 12",
        "[('model', (1, 1)), ('gpt-4', (0, 0)), ('model', (1, 2))]",
        "[{'move': 4, 'why': 'a, \\'b}'}, {'move': 0, 'p': [1, 2]}, {'move': 5}]",
    ];
    from_zero.iter().for_each(|text| assert_eq!(read(text, 0).as_deref(), Some("4 0 5"), "{text}"));
    let from_one = [
        "b2 a1 c2",
        "b2a1c2",
        "1. B2 A1 2. C2",
        "['b2', 'a1', 'c2']",
        "<C2R2><C1R1><C3R2>",
        "r2 c2, r1 c1, r2 c3",
        "[{'row': 2, 'column': 2}, {'col': 1, 'row': 1}, {'column': 3, 'row': 2}]",
    ];
    from_one.iter().for_each(|text| assert_eq!(read(text, 1).as_deref(), Some("4 0 5"), "{text}"));
    let tagged = [
        "O4 X0",
        "o4x0",
        "O:4, X:0",
        "Y4 R0",
        "P2: 4, P1: 0",
        "Player 2: 4, Player 1: 0",
        "noughts 4, crosses 0",
        "⭕4 ❌0",
        "[('red', 'O', 4), ('yellow', 'X', 0)]",
        "[{'player': 'p1', 'mark': 'O', 'cell': 4}, {'player': 'p2', 'mark': 'X', 'cell': 0}]",
        "o(1,1) x(0,0)",
        "[('O', (1, 1)), ('X', (0, 0))]",
        "[(4, 'O'), (0, 'X')]",
        r#"[{"row": 1, "col": 1, "player": "O"}, {"row": 0, "col": 0, "player": "X"}]"#,
    ];
    tagged.iter().for_each(|text| assert_eq!(read(text, 0).as_deref(), Some("o4 x0"), "{text}"));
}

#[test]
fn padding_is_no_move() {
    assert_eq!(read("2,8,0,0,0", 1).unwrap(), "1 7 - - -");
    assert_eq!(read("[2, 8, -1, None]", 1).unwrap(), "1 7 - -");
    for padding in ["?", "-", ".", "_", "N/A", "<NA>", "nan"] {
        assert_eq!(read(&format!("2,8,{padding},{padding}"), 1).unwrap(), "1 7 - -");
        assert_eq!(read(&format!("['2', '{padding}', '8']"), 1).unwrap(), "1 - 7");
    }
    assert_eq!(read("2 8 0", 1).unwrap(), "1 7 !");
    assert_eq!(read("2 0 8 0 0", 1).unwrap(), "1 ! 7 ! !");
}

#[test]
fn what_is_no_move_is_not_read_as_one() {
    let texts = [
        "NA",
        "null",
        "nan",
        "n/a",
        "True",
        "4.5",
        "timeout 4",
        "error: 4",
        "X4 0",
        "x",
        "row 1",
        "x1 y2",
        "4 0 ...",
        "1. 4 3. 0",
        "1: 4, 1: 0",
        "{'x': 1, 'y': 2}",
        "['pass', 4, 0]",
    ];
    texts.iter().for_each(|text| assert_eq!(read(text, 0), None, "{text}"));
}

#[track_caller]
fn assert_read(cases: &[(&str, Option<&str>)]) {
    cases.iter().for_each(|&(text, moves)| assert_eq!(read(text, 0).as_deref(), moves, "{text}"));
}

#[test]
fn one_object_is_one_move() {
    assert_read(&[
        ("[{'move': 1, 'position': 4}, {'move': 2, 'position': 0}]", Some("4 0")),
        ("[{'cell': [1, 1], 'move': 1}, {'cell': [0, 0], 'move': 2}]", Some("4 0")),
        ("[(move=1, position=4), (move=2, position=0)]", Some("4 0")),
        (r#"[{"index":0,"move":4}]"#, Some("4")),
        (r#"[{"index":0,"move":{"row":1,"col":2}}]"#, Some("5")),
        (r#"{"row":1,"col":1,"index":4}"#, Some("4")),
        (r#"{"row":1,"move":7,"col":2}"#, Some("5")),
        ("[{'cell': 4, 'action': 4}]", Some("4")),
        ("[{'cell': 4, 'action': 5}]", None),
        ("[{'position': [0, 1, 2], 'move': 5}]", None),
        ("[r1c1, r0c0]", Some("4 0")),
    ]);
}

#[test]
fn a_name_may_look_like_a_move() {
    assert_read(&[
        ("[('gpt-4o', 4), ('o1', 0)]", Some("4 0")),
        (r#"[["o3",4],["gpt",0]]"#, Some("4 0")),
        ("[('a1', 4), ('b2', 5)]", Some("4 5")),
        ("[('o1', (1, 1)), ('o3', (0, 0))]", Some("4 0")),
        ("[('o1', 'X', 4), ('o3', 'O', 0)]", Some("x4 o0")),
        ("[('a1', 'b1'), ('gpt', 'a0')]", None),
        ("[('a1', 'b1'), ('c2', 'a0')]", Some("3 4 8 0")),
        ("[('b1', 'X'), ('a0', 'O')]", Some("x4 o0")),
        ("[('X4', 'O0'), ('X8', 'O2')]", Some("x4 o0 x8 o2")),
        ("[['1', '1'], ['0', '0']]", Some("4 0")),
        ("('b1', 'a0')", Some("4 0")),
    ]);
}

#[test]
fn a_side_may_be_a_number() {
    assert_read(&[
        (r#"[{"player":2,"move":4},{"player":1,"move":1}]"#, Some("o4 x1")),
        (r#"[{"mark":-1,"move":4},{"mark":1,"move":1}]"#, Some("o4 x1")),
        (r#"[{"side":1,"move":4},{"side":0,"move":1}]"#, Some("o4 x1")),
        (r#"[{"player":1,"mark":"O","move":4}]"#, Some("o4")),
        (r#"[{"player":0,"move":4},{"player":2,"move":1}]"#, None),
        (r#"{"player":1,"move":4}"#, Some("4")),
    ]);
}

#[test]
fn moves_with_their_own_boards_are_no_history() {
    assert_read(&[
        (r#"[{"board":"x...o....","move":1},{"board":"xx..o....","move":2}]"#, None),
        (r#"[{"move":1,"state":[1,0,0,0,2,0,0,0,0]}]"#, None),
        (r#"[{"move":1,"state":"running"}]"#, Some("1")),
        (r#"{"board":"x...o....","move":1}"#, Some("1")),
    ]);
}

#[test]
fn a_gap_keeps_its_place() {
    assert_read(&[
        ("4,,8", Some("4 - 8")),
        ("4;;8", Some("4 - 8")),
        ("4||8", Some("4 - 8")),
        ("4/ /8", Some("4 - 8")),
        (";4;8", Some("- 4 8")),
        ("|4|8|", Some("4 8")),
        ("4 _ 8", Some("4 - 8")),
        ("[4, , 8]", Some("4 - 8")),
        ("['4', '', '8']", Some("4 - 8")),
        ("4 , 8,", Some("4 8")),
        ("X4 None O8", Some("x4 - o8")),
    ]);
}

#[test]
fn weights_may_be_masked() {
    let masked = f64::NEG_INFINITY;
    assert_eq!(weights(b"[0.   1e-2 -inf None 1.]").unwrap(), [0.0, 0.01, masked, masked, 1.0]);
    assert_eq!(weights(b"[-Infinity, -Inf, Infinity]").unwrap(), [masked, masked, f64::INFINITY]);
    assert_eq!(weights(b"[0. 0.5 1. 0.25]").unwrap(), [0.0, 0.5, 1.0, 0.25]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(13),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_quick_way_agrees_with_the_lexer(text in r"[0-9 ,;|\[\]-]{0,12}", base in 0..2u8) {
        let notation = Notation { padding: &[-1], ..Notation::plain(Numbers::Cells) };
        let mut parser = MoveParser::new(Game::default(), notation, base);
        let (mut quick, mut slow) = (Vec::new(), Vec::new());
        let read = (parser.parse(text.as_bytes(), &mut quick), parser.parse_any(text.as_bytes(), &mut slow, false));
        prop_assert_eq!((read.0, quick), (read.1, slow));
    }

    #[test]
    fn no_text_makes_it_panic(text in r#"([0-9xoacrei ,.:='"(){}\[\]\\+-]|np\.|row|→){0,16}"#) {
        read(&text, 0);
        let mut parser = MoveParser::new(Game::default(), Notation::plain(Numbers::Cells), 0);
        parser.keeps_bad_moves = true;
        parser.parse(text.as_bytes(), &mut Vec::new());
    }
}
