//! Whole games, and the ways to write moves and scores, through the command.

use crate::support::inarow;

/// The last `count` fields of each row that `analyze` writes.
#[track_caller]
fn added(flags: &str, input: &str, count: usize) -> Vec<String> {
    let ran = inarow(&format!("analyze --format tsv {flags}"), input);
    assert!(ran.code < 2, "{ran:#?}");
    let last = |line: &str| {
        let fields = Vec::from_iter(line.split('\t'));
        fields[fields.len() - count..].join(",")
    };
    ran.stdout.lines().skip(1).map(last).collect()
}

#[test]
fn each_move_is_a_row_and_no_game_is_lost() {
    let input = "id,moves\n1,4 0\n2,\n3,NA\n4,4 0 8,surplus\n";
    let ran =
        inarow("analyze --each-move --history moves --base 0 --columns game,ply,board,move,reason", input);
    let expected = "id,moves,game,ply,board,move,reason,grade\n1,4 0,1,1,.........,4,,best\n\
        1,4 0,1,2,....x....,0,,best\n2,,2,,.........,,,\n3,NA,3,,,,bad_move,\n4,4 0 8,4,,,,surplus_fields,,surplus\n";
    assert_eq!(ran.output(1), expected);
    assert!(ran.stderr.contains(":4") || ran.stderr.contains("line 4"), "{ran:#?}");
    let endless = format!("id,moves\n1,4 0\n2,{}\n", "4 ".repeat(257));
    assert_eq!(
        added("--each-move --history moves --base 0 --columns reason", &endless, 2)[2..],
        ["bad_move,"]
    );
}

#[test]
fn a_bad_move_is_a_row_that_leaves_the_board_and_the_turn() {
    let after = |first: &str, list: &str, columns: &str| {
        let flags = format!("--each-move --history moves --base 0 --columns {columns}");
        added(&flags, &format!("id,moves\n1,\"{first}\"\n2,\"{list}\"\n"), 3).split_off(1)
    };
    let rows = |list: &str| after("4", list, "board,to_move");
    let expected = [".........,x,best", "....x....,o,unreadable", "....x....,o,best"];
    for list in ["4 invalid 0", "[4,null,0,null]", "4,,0,,", "X4 ? O0"] {
        assert_eq!(rows(list), expected, "{list}");
    }
    assert_eq!(rows("4 -1 0 -1 -1"), [expected[0], "....x....,o,off_board", expected[2]]);
    assert_eq!(rows("4 timeout"), expected[..2]);
    assert_eq!(rows("['pass', 4, 0]")[..2], [".........,x,unreadable", expected[0]]);
    let named = |list: &str| after("[('a', 4)]", list, "ply");
    assert_eq!(
        named("[('a', 4), ('o1', 'no idea'), ('o1', 0)]"),
        ["1,a,best", "2,o1,unreadable", "3,o1,best"]
    );
    assert_eq!(named("[('a', 4), None, ('b', 0)]"), ["1,a,best", "2,,unreadable", "3,b,best"]);
    for prose in ["timeout", "error 4", "4 illegal move 0"] {
        assert_eq!(after("4", prose, "ply,reason"), [",bad_move,"], "{prose}");
    }
    let whole =
        added("--history moves --base 0 --columns reason", "id;moves\n1;4,0\n2;4,,8\n3;4 invalid 8\n", 1);
    assert_eq!(whole, ["", "bad_move", "bad_move"]);
}

#[test]
fn steps_with_their_own_boards_are_rows() {
    let game = r#"{"steps":[{"board":"x...o....","move":1},{"board":"xx..o....","move":2}]}"#;
    crate::support::assert_boards("", format!("{game}\n{game}\n"), &["x...o....", "xx..o...."].repeat(2));
}

#[test]
fn json_keeps_its_objects_and_types() {
    let input = "{\"moves\":[[\"ann\",[1,1]],[\"b\\u00e9\",[0,1]]]}\n{\"moves\":null}\n";
    let ran = inarow("analyze --each-move --history moves --base 0 --columns ply,move,first_blunder", input);
    let rows = Vec::from_iter(ran.output(1).lines().map(|line| line.split_once(",\"ply\"").unwrap().1));
    assert_eq!(rows[0], r#":1,"move":4,"first_blunder":false,"agent":"ann","grade":"best"}"#);
    assert_eq!(rows[1], r#":2,"move":1,"first_blunder":true,"agent":"bé","grade":"blunder"}"#);
    assert_eq!(rows[2], r#":null,"move":null,"first_blunder":null,"agent":null,"grade":null}"#);
}

#[test]
fn tags_and_columns_tell_the_starter_and_a_wrong_turn() {
    let tagged = "moves\nO4 X0 O8\nX4 X0 O8\n";
    assert_eq!(added("--columns board,reason", tagged, 2), ["x...o...o,", "....x....,wrong_turn"]);
    let each = added("--each-move --columns board,to_move,reason", tagged, 4);
    assert_eq!(each[..3], [".........,o,,best", "....o....,x,,best", "x...o....,o,,best"]);
    assert_eq!(each[4..], ["....x....,,wrong_turn,", "....x....,,wrong_turn,"]);
    let stated = "moves,first\n4 0,o\n";
    assert_eq!(added("--each-move --starter first --columns board", stated, 2)[1], "....o....,best");
    let graded = "board,move\nx........,O4\nx........,X4\n";
    assert_eq!(added("--grade move --base 0 --columns reason", graded, 2), [",best", "wrong_turn,"]);
}

#[test]
fn a_column_of_movers_is_held_against_the_replay() {
    let (flags, input) = ("--game id --grade move --columns board", "id,player,move\n1,o,4\n1,x,0\n2,x,0\n");
    inarow(&format!("analyze {flags}"), input).assert_refused("--turn player");
    let rows = added(&format!("{flags} --turn player"), input, 2);
    assert_eq!(rows, [".........,best", "....o....,best", ".........,best"]);
}

#[test]
fn a_lost_row_spoils_only_the_rest_of_its_game() {
    let input = "id,move\n1,4\n1,pass\n1,0\n1,8,2\n1,1\n2,0\n";
    let rows = inarow("analyze --game id --grade move --columns board,reason", input);
    let expected = "id,move,board,reason,grade\n1,4,.........,,best\n1,pass,....x....,,unreadable\n\
        1,0,....x....,,best\n1,8,,surplus_fields,,2\n1,1,,bad_move,\n2,0,.........,,best\n";
    assert_eq!(rows.output(1), expected);
}

#[test]
fn a_gap_in_the_plies_is_a_lost_move() {
    let reasons = |plies: &[&[i64]]| {
        let rows = plies
            .iter()
            .flat_map(|game| game.iter().zip([4, 0, 8, 2]).map(|(ply, cell)| format!("{ply},{cell}")));
        added("--ply n --grade move --columns reason", &crate::support::table("n,move", rows), 2)
    };
    let (sound, lost) = (",best", "broken_game,");
    let rows = reasons(&[&[1, 2, 3], &[1, 2, 4, 5], &[2, 3], &[1, 2, 3]]);
    assert_eq!(rows[3..], [sound, sound, lost, lost, lost, lost, sound, sound, sound]);
    for strays in [&[&[0][..]][..], &[&[0], &[0]], &[&[-1]]] {
        let rows = reasons(&[&[&[1, 2, 3][..]; 5], &[&[1, 2, 4][..]][..], strays].concat());
        assert_eq!(rows[..18], [&[sound; 17][..], &[lost]].concat());
    }
    // These may be the rounds of games in a row, or the plies of mixed games.
    let rounds = "n,move\n1,4\n1,0\n2,8\n1,4\n1,0\n2,8\n";
    inarow("analyze --ply n --grade move", rounds).assert_refused("--clock");
    assert_eq!(added("--ply n --clock --grade move --columns reason", rounds, 2), [sound; 6]);
    assert_eq!(reasons(&[&[0, 7, 9], &[0, 1, 30], &[0, 12, 13]]), [sound; 9]);
}

#[test]
fn moves_make_the_board_on_request_even_beside_another() {
    let input = "id,move,final\n1,4,o...x....\n1,0,o...x....\n";
    let rows = added("--game id --grade move --history move --columns board", input, 2);
    assert_eq!(rows, [".........,best", "....x....,best"]);
}

#[test]
fn boards_that_hold_their_move_give_its_ply_and_agent() {
    let input = "a,b,board,move\nann,bob,....x....,4\nann,bob,o...x....,0\n";
    let rows = added("--grade move --after-move --agents a,b --columns ply,move", input, 4);
    assert_eq!(rows, ["1,4,ann,best", "2,0,bob,best"]);
}

#[test]
fn lists_that_were_misread_give_their_boards() {
    let cases = [
        ("moves\n1. 4 2. 0 3. 8\n", "o...x...x"),
        ("moves\n\"[np.int64(4), np.int64(0), np.int64(8)]\"\n", "o...x...x"),
        ("moves\n11 00 22\n", "o...x...x"),
        ("move1,move2,move3\n11,00,22\n", "o...x...x"),
        ("moves\n\"2,8,4,7,1,9,0,0,0\"\n", "xx.x..ooo"),
        ("moves\n\"2,8,4,7,1,9,-1,-1,-1\"\n", "xx.x..ooo"),
        ("Move 1,Move 2,Move 3,Move 4\n1-1,0-0,2-2,---\n", "o...x...x"),
        ("moves\n284719000\n", "xx.x..ooo"),
        ("m1,m2,m3,m4,m5,m6,m7,m8,m9\n2,8,4,7,1,9,0,0,0\n", "xx.x..ooo"),
        ("m1,m2,m3,m4,m5,m6,m7,m8,m9\n2,8,4,7,1,9,-1,-1,-1\n", "xx.x..ooo"),
    ];
    for (input, board) in cases {
        assert_eq!(added("--columns board", input, 1), [board], "{input}");
    }
    let missing = added("--columns status", "id,moves\n1,4 0 8\n2,NA\n3,null\n4,nan\n", 1);
    assert_eq!(missing, ["in_play", "unreadable", "unreadable", "unreadable"]);
}

#[test]
fn the_likeliest_moves_are_graded() {
    let policies = ["0 0 .6 0 0 .4 0 0 0", "0 0 .5 0 0 0 0 0 .5", "0 0 90 0 0 7 1 1 1", "0 0 0 0 0 0 0 0 0"];
    let rows = |separator| {
        String::from_iter(policies.map(|it| format!("xx.oo....,{}\n", it.replace(' ', separator))))
    };
    let expected = ["2,best", ",blunder", "2,best", ",unreadable"];
    assert_eq!(added("--grade p --columns move", &format!("board,p\n{}", rows(" ")), 2), expected);
    let columns = format!("board,p0,p1,p2,p3,p4,p5,p6,p7,p8\n{}", rows(","));
    assert_eq!(added("--grade p0:p8 --columns move", &columns, 2), expected);
}

#[test]
fn two_digits_may_be_a_row_and_a_column() {
    let input = "board,move\nxx.oo....,02\nxoo.x....,22\nxo.xo....,20\n";
    assert_eq!(added("--grade move --columns move", input, 2), ["2,best", "8,best", "6,best"]);
}

#[test]
fn scores_count_by_their_sign_but_chances_do_not() {
    let rows = |scores: &dyn Fn(usize) -> [String; 3]| {
        let three = |at| ["xx.oo....", "x.xoo.x..", "........."].into_iter().zip(scores(at));
        let lines = (0..300).flat_map(three).map(|(board, score)| format!("{board},{score}\n"));
        let mut labels = added(
            "--label s --label-means outcome --columns label_ok",
            &format!("board,s\n{}", String::from_iter(lines)),
            1,
        );
        labels.sort();
        labels.dedup();
        labels
    };
    assert_eq!(rows(&|at| [format!("{at}.25"), format!("-{at}.5"), "0".into()]), ["true"]);
    assert_eq!(rows(&|at| [format!("0.9{at}1"), format!("0.1{at}1"), "0.5".into()]), ["", "true"]);
}

#[test]
fn options_that_do_not_go_together_are_refused() {
    let input = "id,board,move\nfirst,x........,4\n";
    inarow("analyze --each-move --grade move", input).assert_refused("takes no --board, --grade");
    inarow("analyze --columns game", input).assert_refused("needs --each-move, --game or --ply");
    inarow("analyze --ply id", input).assert_refused("give it to --game");
    inarow("analyze --agents id", input).assert_refused("--agents needs two columns");
    inarow("analyze --grade move", "id,move\n1,4\n1,0\n").assert_refused("by --game or --ply");
    inarow("analyze --each-move", input).assert_refused("no board found");
}

#[test]
fn agents_without_moves_get_a_hint() {
    let input = "a,b,moves\nann,bob,0 3 1 4 2\nbob,ann,4 0 3 1 5\n";
    inarow("stats --base 0 --agents a,b", input).assert_refused("give --each-move");
}
