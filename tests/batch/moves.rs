//! Moves that are easy to misread.

use crate::support::{asked, counts, stats, table};

/// Boards on which x wins at once, each with that cell.
const WINS: [(&str, usize); 6] = [
    ("xx.oo....", 2),
    ("oo.xx....", 5),
    ("oo....xx.", 8),
    (".xx.oo...", 0),
    ("xo.xo....", 6),
    ("ox.ox....", 7),
];

#[test]
fn masked_logits_are_the_lowest() {
    for mask in ["-Infinity", "-inf", "-Inf"] {
        let row = |(board, win): (&str, usize)| {
            let logit = |(cell, mark)| match mark {
                '.' if cell == win => "-0.5",
                '.' => "-2.5",
                _ => mask,
            };
            format!("{board},\"[{}]\"", Vec::from_iter(board.char_indices().map(logit)).join(", "))
        };
        assert_eq!(counts("--grade logits", &table("board,logits", WINS.map(row)), ["grades/best"]), [6]);
    }
}

#[test]
fn beside_bitboards_a_move_may_be_one_bit() {
    let bits = |board: &str, side| board.match_indices(side).map(|(cell, _)| 1 << cell).sum::<u32>();
    for spell in [|cell| 1 << cell, |cell| cell] as [fn(usize) -> usize; 2] {
        let row = |(board, win)| format!("{},{},{}", bits(board, 'x'), bits(board, 'o'), spell(win));
        let input = table("x,o,move", WINS.map(row));
        assert_eq!(counts("--board x,o --code bits --grade move", &input, ["grades/best"]), [6]);
    }
}

#[test]
fn different_matches_in_a_reply_are_no_move() {
    let input = "board,reply\nxx.oo....,Not 9 but 3\nxx.oo....,3. So I play 3\nxx.oo....,9\n";
    let keys = ["grades/unreadable", "grades/best", "grades/blunder"];
    assert_eq!(counts(r"--grade reply --base 1 --extract reply=(\d)", input, keys), [1, 1, 1]);
}

#[test]
fn a_counter_is_no_list_of_moves() {
    let rounds = || (0..120).map(|row| format!("{},ann", row % 30));
    stats("", &table("sequence,name", rounds())).assert_refused("no board found");
    let games = ["40812", "0413", "841620", "2460"].map(|game| format!("{game},ann"));
    assert_eq!(counts("", &table("sequence,name", games), ["rows", "status/unreadable"]), [4, 0]);
}

#[test]
fn lists_of_one_length_are_not_split_at_their_spaces() {
    let games = "6 5 8 3 7 9 1 4 2\n9 5 8 7 3 6 4 2 1\n5 3 1 9 6 4 2 8 7\n";
    assert_eq!(counts("--history 1 --each-move", games, ["rows", "grades/best"]), [27, 27]);
}

#[test]
fn a_log_of_a_larger_grid_is_not_graded_on_the_usual_one() {
    let log = table("n,move", (0..30).map(|row| format!("{},{}", row % 5, row * 7 % 16)));
    stats("--grade move --ply n", &log).assert_refused("64 cells");
    assert_eq!(counts("--grade move --ply n --size 3x3 --base 0", &log, ["grades/off_board"]), [13]);
}

#[test]
fn an_id_of_several_games_is_a_question() {
    let row = |row: usize| format!("{},{},{}", row / 20, row % 5, [0, 3, 1, 4, 2][row % 5]);
    let log = table("match,n,move", (0..40).map(row));
    let flags = asked("--grade move --base 0 --game match", &log, "--ply n");
    assert_eq!(counts(&flags, &log, ["play/games", "grades/game_over"]), [8, 0]);
}

#[test]
fn moves_that_mostly_miss_stop_the_job_though_nothing_explains_them() {
    let board = |x: usize| String::from_iter((0..16).map(|cell| if cell == x { 'x' } else { '.' }));
    let input = table("board,move", (0..16).map(|cell| format!("{},{}", board(cell), 100 + cell)));
    let flags = asked("--grade move --base 0", &input, "--before-move --base 0");
    assert_eq!(counts(&flags, &input, ["grades/off_board"]), [16]);
}

#[test]
fn squares_count_from_one_beside_lists_that_count_from_zero() {
    let input = "moves,move\n0 3 1 4,c1\n0 1 3 4,a3\n";
    assert_eq!(counts("--grade move", input, ["grades/best"]), [2]);
}

#[test]
fn graded_moves_may_show_the_base_of_the_lists() {
    let input = "moves,move\n1 3 2 4,0\n2 1 4 3,6\n";
    assert_eq!(counts("--grade move", input, ["grades/best"]), [2]);
}
