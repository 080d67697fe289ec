//! Kinds of file that are easily misread, each with the right answer.

use std::fs;

use serde_json::Value;

use crate::support::{Ran, asked, counts, inarow, inarow_in, stats, table};

/// Rows from inarow's own list of the positions in play with so many marks, as `board,best,outcome`.
fn positions(stones: &[usize], flags: &str) -> Vec<[String; 3]> {
    let list = |stones| {
        inarow(&format!("enumerate --stones {stones} --sample 9 --columns best_moves,outcome{flags}"), "")
            .stdout
    };
    let lines = Vec::from_iter(
        stones.iter().flat_map(|&stones| list(stones).lines().skip(1).map(String::from).collect::<Vec<_>>()),
    );
    let row = |line: &String| {
        let [board, best, outcome] = line.split(',').collect::<Vec<_>>()[..] else { panic!("{line}") };
        Some([board, best.split(' ').next().filter(|cell| !cell.is_empty())?, outcome].map(String::from))
    };
    lines.iter().filter_map(row).collect()
}

fn coded(board: &str, [x, o, empty]: [&str; 3]) -> String {
    Vec::from_iter(board.chars().map(|cell| [x, o, empty]["xo.".find(cell).unwrap()])).join(",")
}

#[test]
fn a_common_code_with_no_meaning_is_a_question() {
    let listed = inarow("enumerate --stones 4 --columns outcome", "").stdout;
    let rows = Vec::from_iter(listed.lines().skip(1).map(|line| line.split_once(',').unwrap()));
    let with = |outcome: &'static str| rows.iter().filter(move |row| row.1 == outcome).take(30);
    for ([x, o, draw], answer) in [
        (["1", "0", "2"], "0=loss,1=win,2=draw"),
        (["1", "2", "3"], "1=win,2=loss,3=draw"),
        (["1", "-1", "2"], "-1=loss,1=win,2=draw"),
    ] {
        // Three draws are labelled as wins for o.
        let draws = with("draw").enumerate().map(|(at, row)| (row.0, if at < 3 { o } else { draw }));
        let all = with("x").map(|row| (row.0, x)).chain(with("o").map(|row| (row.0, o))).chain(draws);
        let input = table("board,label", all.map(|(board, label)| format!("{board},{label}")));
        let flags = asked("--label label", &input, &format!("--label-means outcome --label-values {answer}"));
        let ran = inarow(&format!("analyze {flags}"), input);
        assert!(ran.stderr.contains("Labels: 87 right, 3 wrong\n"), "{ran:#?}");
    }
}

#[test]
fn a_rare_code_for_draws_does_not_make_zero_lenient() {
    let listed = inarow("enumerate --stones 4 --columns outcome", "").stdout;
    let with = |outcome: &'static str| listed.lines().filter_map(move |line| line.strip_suffix(outcome));
    let rows =
        [(",x", 40, 1), (",o", 30, 0), (",draw", 6, 2), (",draw", 3, 0)].map(|(outcome, count, code)| {
            Vec::from_iter(with(outcome).skip(count).take(count).map(|board| format!("{board},{code}")))
        });
    let input = table("board,label", rows.concat());
    let flags = asked("--label label", &input, "--label-means outcome --label-values 0=loss,1=win,2=draw");
    assert_eq!(counts(&flags, &input, ["labels/wrong"]), [3]);
}

#[test]
fn failed_rows_at_the_top_are_rows() {
    for failed in ["9,", "9,timeout", "# 9 again,xq"] {
        let input = format!("game,board\n{}1,xo.......\n", format!("{failed}\n").repeat(50));
        assert_eq!(
            counts("", &input, ["rows", "status/unreadable", "skipped/notes"]),
            [51, 50, 0],
            "{failed}"
        );
    }
    let unnamed = "the model,its reply\nalpha,oops\nbeta,....x....\n";
    assert!(inarow("analyze", unnamed).output(1).starts_with("the model,its reply,status"));
    for first in ["x..oq....", "x.", "?????????", "timeout"] {
        assert_eq!(
            counts("", &format!("{first}\nxo.......\nx........\n"), ["rows", "status/unreadable"]),
            [3, 1],
            "{first}"
        );
    }
    let repeated = "lost\nxo.......\nlost\nx........\n";
    assert_eq!(counts(&asked("", repeated, "--no-header"), repeated, ["status/unreadable"]), [2]);
    let phrase = "I would rather not play\nxo.......\nx........\n";
    assert_eq!(counts(&asked("", phrase, "--no-header"), phrase, ["status/unreadable"]), [1]);
    assert_eq!(counts("", "id,what the model replied\n1,xo.......\n", ["rows", "status/in_play"]), [1, 1]);
}

#[test]
fn empty_boards_at_the_top_are_rows() {
    let input = format!("a,b,c,d,e,f,g,h,i\n{}X,,,,O,,,,\n", ",,,,,,,,\n".repeat(50));
    assert_eq!(counts("", &input, ["status/in_play"]), [51]);
    assert_eq!(
        counts("--no-header --board 2:10 --marks x,o,", "0,,,,,,,,,\n1,x,,,,,,,,\n", ["status/in_play"]),
        [2]
    );
}

#[test]
fn quotes_of_python_arff_and_comments() {
    let bytes = coded("xxxoo....", ["b'x'", "b'o'", "b'b'"]) + "\n" + &coded("xxxoo....", ["x", "o", "b"]);
    assert_eq!(counts("", &bytes, ["status/x_won"]), [2]);
    let arff = "@relation r\n@attribute board string\n@attribute why string\n$ odd line\n@data\n\
        'xo.......', 'it\\'s \"won\", surely'\n% it's over\nxxxoo...., plain\n";
    let expected = "board,why,outcome\n\"xo.......\",\"it's \"\"won\"\", surely\",x\nxxxoo...., plain,x\n";
    assert_eq!(inarow("analyze --columns outcome", arff).output(0), expected);
    assert_eq!(counts("", "# tiles,\"wide\nn,board\n1,xo.......\n", ["rows", "skipped/notes"]), [1, 1]);
}

#[test]
fn one_name_may_stand_over_all_cells() {
    let input = table(
        "state,won",
        [coded("xxxoo....", ["X", "O", " "]) + ",X", coded("xoxxoooxx", ["X", "O", " "]) + ",Draw"],
    );
    assert_eq!(counts("--label won", &input, ["rows", "labels/right"]), [2, 2]);
}

#[test]
fn a_refusal_names_the_real_cause() {
    inarow("analyze", "id,board\n1,xo.......,a\n2,x........,b\n")
        .assert_refused("3 fields, but its header names 2");
    inarow("analyze --board reply", "n;reply\n1;no, not that, ever\n2;no, nor this, ever\n")
        .assert_refused("no board found in --board reply");
    inarow("analyze --label board", "board\nxo.......\n").assert_refused("column board holds the board");
    for input in ["WinsInMoves1,WinsInMoves2\n3,0\n0,4\n", "1;1;0;0;0;0;0;0;;0.5\n1;0;0;0;0;0;0;0;;0.5\n"] {
        inarow("analyze", input).assert_refused("no board found");
    }
}

#[test]
fn a_column_of_sides_is_read_or_asked_about() {
    let stated = "board,to_move\nxx.oo....,o\n";
    assert_eq!(counts(&asked("", stated, "--turn to_move"), stated, ["outcome/o"]), [1]);
    let moved = "board,player\nx........,x\nxo.......,o\no........,o\nox.......,x\n";
    assert_eq!(
        counts(&asked("", moved, "--moved player"), moved, ["outcome/x", "outcome/o", "status/in_play"]),
        [1, 1, 4]
    );
    let late = format!("moves,starter\n{}0 3 1 4 2,o\n", "0 3 1 4 2,x\n".repeat(30_000));
    assert_eq!(
        counts(&asked("", &late, "--starter starter"), &late, ["status/x_won", "status/o_won", "format"]),
        [30_000, 1, 3]
    );
    assert_eq!(
        counts("--starter s", "board,s\nxx.oo....,o\nx........,o\n", ["outcome/o", "status/illegal"]),
        [1, 1]
    );
    assert_eq!(
        counts(
            "--moved last",
            "moves,last\n0 3 1 4 2,o\n0 3 1 4 2,?\n",
            ["status/o_won", "status/unreadable"]
        ),
        [1, 1]
    );
}

#[test]
fn legality_never_chooses_between_two_columns() {
    let rows = "xxxx.....,xo.......\n".repeat(20);
    assert_eq!(counts("", &format!("board,truth\n{rows}"), ["status/illegal"]), [20]);
    asked("", &format!("said,truth\n{rows}"), "--board said --marks x,o,.");
    asked("", "board,truth\nnone,xo.......\n", "--board truth --marks x,o,.");
    assert_eq!(counts("", "game,moves\n000000000,0 3 1 4 2\n000000001,4 0 8\n", ["status/x_won"]), [1]);
    inarow("analyze", "moves\n\"[('X', 0), ('O', 1), ('X', 2), ('O', 4), ('X', 3), ('O', 5), ('X', 7), ('O', 6), ('X', 8)]\"\n").output(0);
}

#[test]
fn names_and_nesting_give_the_places() {
    let scrambled = "col2_row0,col0_row0,col1_row1,col1_row0,col0_row1,col2_row1,col0_row2,col1_row2,col2_row2\nx,x,o,.,o,.,.,.,.\n";
    assert!(inarow("analyze --columns board", scrambled).output(0).ends_with(",x.xoo....\n"));
    let nested = inarow("analyze", "{\"board\": [[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, 0]]}\n");
    assert!(nested.stderr.contains("--size 3x4 -k 3"), "{nested:#?}");
    assert_eq!(counts("--grade col,row --base 0", "board,col,row\nxx.oo....,2,0\n", ["grades/best"]), [1]);
    let numbered = table("0,1,2,3,4,5,6,7,8,9", [coded("xx.oo....", ["1", "-1", "0"]) + ",2"]);
    assert_eq!(counts("--grade 9 --base 0", &numbered, ["grades/best"]), [1]);
}

#[test]
fn who_starts_is_asked_and_not_guessed() {
    let boards = positions(&[1, 2, 3, 4, 5], " --first o");
    let (rows, numeric) =
        (boards.len() as u64, table("", boards.iter().map(|[board, ..]| coded(board, ["1", "-1", "0"]))));
    assert_eq!(
        counts(&asked("", &numeric, "--marks 1,-1,0 --first o"), &numeric, ["status/in_play"]),
        [rows]
    );
    asked("", &numeric, "--marks -1,1,0 --first x");
    asked("", &numeric, "--marks 1,-1,0 --to-move x");
    let mixed = table("board", boards.into_iter().chain(positions(&[1, 3], "")).map(|[board, ..]| board));
    assert_eq!(counts(&asked("", &mixed, "--first either"), &mixed, ["status/illegal"]), [0]);
    let ran = inarow("analyze two-is-x.psv --first x", "");
    assert!(ran.code == 0 && ran.stderr.contains("--marks 2,1,0"), "{ran:#?}");
}

#[test]
fn findings_that_other_rules_explain_are_a_question() {
    for (flags, answer) in [(" --to-move o", "--to-move o"), (" --misere", "--misere")] {
        let rows = positions(&[2, 4, 4, 6], flags).into_iter().map(|row| row.join(","));
        let input = table("board,move,label", rows);
        let flags = asked("--grade move --base 0 --label label --label-means outcome", &input, answer);
        assert_eq!(counts(&flags, &input, ["grades/blunder", "labels/wrong"]), [0, 0]);
    }
}

#[test]
fn a_board_may_already_hold_its_move() {
    let after = |[mut board, best, _]: [String; 3]| {
        let (cell, mark) =
            (best.parse::<usize>().unwrap(), if board.matches('.').count() % 2 == 1 { "x" } else { "o" });
        board.replace_range(cell..=cell, mark);
        format!("{board},{cell}")
    };
    let rows = Vec::from_iter(positions(&[1, 2, 5, 6], "").into_iter().map(after));
    let (input, all) = (table("board,move", rows.clone()), rows.len() as u64);
    assert_eq!(
        counts(&asked("--grade move", &input, "--after-move --base 0"), &input, ["grades/best"]),
        [all]
    );
    let faults = "board,move\nxx.oo...x,8\nxx.oo...x,3\nxx.oo...x,2\nxx.oo...x,9\nxxxoo.o.x,8\n";
    let keys = ["grades/blunder", "grades/occupied", "grades/unreadable", "grades/off_board"];
    assert_eq!(counts("--grade move --base 0 --after-move", faults, keys), [1, 2, 1, 1]);
}

#[test]
fn labels_are_not_bent_to_fit() {
    let always_draw = "board,verdict\nxo.......,draw\nxx.oo....,draw\n";
    assert_eq!(
        counts(
            &asked("--label verdict", always_draw, "--label-means outcome"),
            always_draw,
            ["labels/wrong"]
        ),
        [2]
    );
    let rows = positions(&[2, 3, 4, 5], "");
    for (one, answer) in [("draw", "0=no-draw,1=draw"), ("o", "0=no-loss,1=loss")] {
        let input = table(
            "board,flag",
            rows.iter().map(|[board, _, outcome]| format!("{board},{}", u8::from(outcome == one))),
        );
        let flags = asked("--label flag", &input, &format!("--label-means outcome --label-values {answer}"));
        assert_eq!(counts(&flags, &input, ["labels/wrong"]), [0]);
    }
}

#[test]
fn later_rows_may_overturn_what_the_first_suggest() {
    let sorted = |header: &str, first: &str, later: &str| {
        table(header, vec![first; 40_000].into_iter().chain(vec![later; 20_000]).map(String::from))
    };
    let labels = sorted("board,value", "xo.......,1", "xx.oo...x,1\nx........,0");
    let flags = asked("--label value", &labels, "--label-means mover --label-values 0=no-win");
    assert_eq!(counts(&flags, &labels, ["labels/wrong"]), [0]);
    let symbols = sorted("", &coded(".........", ["1", "2", "0"]), &coded("xo.......", ["1", "2", "0"]));
    assert_eq!(
        counts(&asked("", &symbols, "--board 1:9 --marks 1,2,0 --size 3x3"), &symbols, ["outcome/x"]),
        [20_000]
    );

    // A plain file is sampled all along its length. One that is overturned all the same stays as it was.
    let folder = tempfile::tempdir().unwrap();
    let rare = format!("board,value\n{}x........,0.5\nx........,0\n", "xo.......,1\n".repeat(40_000));
    for (name, text, code) in [("labels", &labels, 0), ("rare", &rare, 2)] {
        fs::write(folder.path().join(name), text).unwrap();
        inarow_in(
            folder.path(),
            &format!("analyze {name} --label value --keep clean --no-columns -o {name}"),
            "",
        )
        .output(code);
        assert!(fs::read_to_string(folder.path().join(name)).unwrap() == *text);
    }
}

#[test]
fn a_shorter_line_or_another_grid_is_a_question() {
    let list = |flags: &str| inarow(&format!("enumerate {flags} --sample 30 --no-columns"), "").stdout;
    let three = list("--size 4x4 -k 3 --stones 9");
    assert_eq!(counts(&asked("", &three, "-k 3"), &three, ["rules/line", "status/illegal"]), [3, 0]);
    assert_eq!(counts("", &list("--size 4x4 --stones 11"), ["rules/line"]), [4]);
    asked("--budget 10", &list("--size 4x9 -k 4 --stones 24"), "--size 4x9 -k 4");
    asked("", &list("--size 3x4 --stones 4"), "--board board --marks x,o,. --size 3x4");
}

#[test]
fn a_second_symbol_for_an_empty_cell_is_a_question_if_it_is_common() {
    let input = "xo.......\n".repeat(10) + &"xo_______\n".repeat(5);
    assert_eq!(counts(&asked("", &input, "--marks x,o,.,_"), &input, ["status/in_play"]), [15]);
}

#[test]
fn files_without_rows_may_stand_among_others() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("a", ""), ("b", "id,board\n"), ("c", "id,board\n1,xo.......\n")] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let ran = inarow_in(folder.path(), "analyze a b c a --columns outcome", "");
    assert_eq!(ran.output(0), "id,board,outcome\n1,xo.......,x\n");
}

const CELLS: &str = "c0,c1,c2,c3,c4,c5,c6,c7,c8";

fn coded_rows(stones: &[usize], marks: [&str; 3]) -> Vec<String> {
    positions(stones, "").iter().map(|[board, ..]| coded(board, marks)).collect()
}

#[test]
fn a_padded_title_is_no_empty_board() {
    let input = "Results,,,,,,,,,\nid,a,b,c,d,e,f,g,h,i\n1,X,O,,,,,,,\n2,X,,,,O,,,,X\n";
    assert_eq!(counts("", input, ["rows", "status/in_play"]), [2, 2]);
}

#[test]
fn a_later_file_in_another_coding_is_refused_with_both_readings() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("a", table(CELLS, coded_rows(&[1, 2, 3], ["1", "2", "0"]))),
        ("b", table(CELLS, coded_rows(&[1, 2, 3], ["1", "0", "2"]))),
        ("c", table("moves", vec!["0 3 1 4 2\n4 0 8 2 1".into(); 5])),
        ("d", table("moves", vec!["1 4 2 5 9\n5 1 9 3 2".into(); 5])),
    ];
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    for (files, own) in [("a b", "--marks 1,0,2"), ("c d", "--base 1")] {
        let ran = inarow_in(folder.path(), &format!("stats {files}"), "");
        assert!(ran.code == 2 && ran.stderr.contains(own) && ran.stderr.contains("of its own"), "{ran:#?}");
    }
}

#[test]
fn two_stray_quotes_do_not_swallow_the_rows_between_them() {
    for [first, second] in [["\"he said", "bye\""], ["\"", "\""], ["\"he said\n\nshort", "bye\""]] {
        let ran =
            stats("", &format!("id,board,note\n1,xo.......,{first}\n2,x........,ok\n3,x...o....,{second}\n"));
        assert!(ran.code == 2 && ran.stderr.contains("line 2: a quote"), "{ran:#?}");
    }
    let reply = "id,board,note\n1,xo.......,\"I see\nx........, and so, you\"\n";
    for input in [reply, "note,board\n\"Well, I think\nso\",xo.......\n"] {
        assert_eq!(counts("", input, ["rows"]), [1]);
    }
}

#[test]
fn a_quoted_reply_may_have_lines_that_read_as_rows() {
    let lists = ["Free cells:\n1, 2, 3\nI play 2", "Free:\n1, 2, 3"];
    let prose = ["Hm\nwell, xo......., I think"];
    for (column, value, replies) in [("moves", "4 0", &lists[..]), ("board", "xo.......", &prose)] {
        for reply in replies {
            let input = format!("id,{column},reply\n1,{value},\"{reply}\"\n2,{value},ok\n");
            assert_eq!(counts("", &input, ["rows", "status/in_play"]), [2, 2], "{reply}");
        }
    }
    // Where the rows themselves are spaced so, such a line is one of them.
    let spaced = "board,note\nx........, ok\nxo.......,\"a\nxxxxxxxxx, b\nx........, 5\"\n";
    let short_end = "board,a,b\nx........,p,q\nxo.......,p,\"q\nxxxxxxxxx,p,q\nx........,5\"\n";
    for input in [spaced, short_end] {
        stats("", input).assert_refused("line 3: a quote");
    }
    stats("", "note, board\nok, x........\n\"a, xo.......\nb\", x........\n")
        .assert_refused("line 3: a quote");
}

#[test]
fn stray_quotes_do_not_swallow_games_that_are_illegal_or_name_their_sides() {
    for moves in ["4 4", "O4 X0"] {
        stats("", &format!("id,moves,note\n1,4 0 8,\"a\n2,{moves},b\"\n")).assert_refused("line 2: a quote");
    }
    let flags = "--game id --grade move --base 0";
    stats(flags, "id,move,reply\n1,4,\"a\n1,0,b\"\n").assert_refused("line 2: a quote");
    assert_eq!(counts(flags, "id,move,reply\n1,4,\"Hm\nWell, I think, the centre\"\n", ["rows"]), [1]);
}

#[test]
fn a_printed_grid_of_another_width_is_no_comment() {
    let grids = "x|o|.\n.|x|.\n.|.|.\n\n".repeat(3);
    for misfit in ["x|o\n.|x\n.|.", "x|o|.|.\n.|x|.|.\n.|.|.|.", "x|o|.|.\n.|x\n.|.|."] {
        let input = format!("{grids}{misfit}\n\n{grids}");
        assert_eq!(counts("", &input, ["status/in_play", "status/unreadable"]), [6, 1], "{misfit}");
    }
}

#[test]
fn stray_quotes_do_not_swallow_boards_in_derived_columns() {
    for (flags, field) in
        [("--extract state=is.(.{9})", "It is BOARD now"), ("--board state.0", "[[1,0,0,0,0,0,0,0,0],4]")]
    {
        let field = field.replace("BOARD", "x........");
        let file = |notes: [&str; 4]| table("state\tnote", notes.map(|note| format!("{field}\t{note}")));
        assert_eq!(counts(flags, &file(["a", "b", "c", "d"]), ["status/in_play"]), [4]);
        stats(flags, &file(["a", "\"b", "c", "d\""])).assert_refused("line 3: a quote");
    }
}

#[test]
fn a_quoted_blank_in_a_file_of_one_column_is_a_row() {
    let keys = ["rows", "status/unreadable", "skipped/empty"];
    for flags in ["", "--each-move"] {
        assert_eq!(counts(flags, "moves\n\"\"\n4 0\n\n\"\"\n", keys)[1..], [0, 1]);
    }
    crate::support::assert_boards("", "moves\n\"\"\n4 0\n", &[".........", "o...x...."]);
    assert_eq!(counts("", "board\nx........\n\"\"\n\nxo.......\n", keys), [3, 1, 1]);
}

#[test]
fn totals_and_remarks_are_no_empty_boards() {
    let keys = ["status/in_play", "status/unreadable"];
    let tables = [
        ("id,moves,secs\n1,4 0,3\n2,,0\n".to_owned(), ",,"),
        ("id,m1,m2,secs\n1,4,0,3\n2,,,0\n".to_owned(), ",,,"),
        (format!("id,{CELLS},secs\n1,x,o,,,,,,,,3\n2,,,,,,,,,,0\n"), ",,,,,,,,,,"),
    ];
    for (rows, blanks) in tables {
        let footers = [("Total", "3"), ("Grand Total:", "3"), ("mean", "1.5"), ("Exported on Monday", "")];
        for (name, last) in footers {
            let flags = if rows.contains("m1") { "--history m1:m2" } else { "" };
            assert_eq!(counts(flags, &format!("{rows}{name}{blanks}{last}\n"), keys), [2, 1], "{rows}{name}");
        }
    }
    assert_eq!(counts("--each-move", "id,moves\n1,4 0\nTotal,\n", keys), [2, 1]);
    for time in ["2024-01-01 10:07:00", "1/2/2024 10:07 AM", "Mon Jan 1 10:07:00 UTC 2024"] {
        assert_eq!(counts("", &format!("started,moves,winner\n{time},4 0,\n{time},,\n"), keys), [2, 0]);
    }
    assert_eq!(counts("", "opening,moves\nthe centre,4 0\nthe start,\n", keys), [2, 0]);
}

#[test]
fn a_null_in_json_is_no_empty_game() {
    for (column, form) in [("moves", r#"{"moves":#,"note":""}"#), ("game.moves", r#"{"game":{"moves":#}}"#)] {
        let input = [r#""4 0""#, r#""""#, "null"].map(|moves| form.replace('#', moves)).join("\n");
        let flags = format!("--history {column}");
        assert_eq!(counts(&flags, &input, ["status/in_play", "status/unreadable"]), [2, 1]);
    }
}

#[test]
fn a_list_that_is_cut_short_is_no_shorter_game() {
    let keys = ["status/in_play", "status/unreadable"];
    for (flags, list) in
        [("--base 0", "[4, 0, 8]"), ("--base 0", "[(1, 1), (0, 0)]"), ("--gravity --budget 1", "['d', 'e']")]
    {
        let starts = (1..=list.len()).map(|end| &list[..end]);
        let parts = starts.chain((1..list.len()).map(|start| &list[start..]));
        let input = table("id\tmoves", parts.map(|part| format!("1\t{part}")));
        assert_eq!(counts(&format!("--history moves {flags}"), &input, keys), [1, 2 * list.len() as u64 - 2]);
    }
    assert_eq!(counts("", "id,m1,m2,m3\n1,[4, 0, 8]\n", keys), [1, 0]);
    let graded = "board\tmove\nx........\t[4]\nx........\t[4\n";
    assert_eq!(counts("--grade move --base 0", graded, ["grades/best", "grades/unreadable"]), [1, 1]);
}

#[test]
fn a_long_row_of_a_grid_does_not_make_up_for_a_short_one() {
    let boards = [
        ["xo./.../...", "xo../../..."],
        ["xo.\n...\n...", "xo.\n..\n...."],
        ["[[1, -1, 0], [0, 0, 0], [0, 0, 0]]", "[[1, -1], [0, 0, 0, 0], [0, 0, 0]]"],
    ];
    for [even, ragged] in boards {
        let input = table("id,board", [even, even, ragged].map(|board| format!("7,\"{board}\"")));
        assert_eq!(counts("", &input, ["status/in_play", "status/unreadable"]), [2, 1], "{ragged}");
    }
    assert_eq!(counts("", "id,board\n7,\"[1 -1 0 0\n 0 0 0 0\n 0]\"\n", ["status/in_play"]), [1]);
}

#[test]
fn the_error_of_a_formula_is_no_comment_and_no_header() {
    for error in ["#REF!", "#NAME?", "#DIV/0!", "#N/A"] {
        for input in
            [format!("{error}\nxo.......\nx........\n"), format!("board\nxo.......\n{error}\nx........\n")]
        {
            assert_eq!(counts("", &input, ["status/in_play", "status/unreadable"]), [2, 1], "{input}");
        }
    }
}

#[test]
fn quoted_fields_are_not_split_at_their_spaces() {
    let ran = stats("", &table("x_moves,o_moves", vec!["\"[0, 1, 2]\",\"[3, 4]\"".into(); 9]));
    assert!(ran.code == 2 && ran.stderr.contains("no board found"), "{ran:#?}");
}

#[test]
fn a_few_rows_that_are_all_illegal_in_the_usual_coding_are_a_question() {
    let input = table(CELLS, ["xo..x....", "x........", "........."].map(|it| coded(it, ["1", "0", "-1"])));
    let flags = asked("", &input, "--board c0:c8 --marks 1,0,-1");
    assert_eq!(counts(&flags, &input, ["status/in_play"]), [3]);
}

#[test]
fn a_short_row_does_not_take_its_label_for_a_cell() {
    let rows = coded_rows(&[2], ["1", "-1", "0"]).into_iter().map(|row| row + ",1");
    let input = table(&format!("{CELLS},y"), rows) + "1,-1,0,0,0,0,0,0,1\n";
    for input in [inarow("analyze", &*input).stdout, input] {
        assert_eq!(counts("", &input, ["status/in_play", "status/unreadable"]), [9, 1]);
    }
}

#[test]
fn flags_beside_nine_cells_make_no_larger_board() {
    let rows = coded_rows(&[2, 3, 4], ["1", "-1", "0"]);
    let more = |flags: &str| Vec::from_iter(rows.iter().map(|row| format!("{row},{flags}")));
    let named = table(&format!("{CELLS},f1,f2,f3,f4,f5,f6,f7"), more("1,0,0,1,0,0,1"));
    assert_eq!(counts("", &named, ["status/in_play"]), [27]);
    assert_eq!(counts("", &more("0,0,0,1,0,0,0,0,0").join("\n"), ["status/in_play"]), [27]);
}

#[test]
fn a_flag_that_is_named_for_a_side_tells_the_turn() {
    for (name, value) in [("x_to_move", "False"), ("is_x_turn", "0"), ("o_turn", "1")] {
        let input = format!("board,{name}\nxx.oo....,{value}\n");
        assert_eq!(counts(&asked("", &input, &format!("--turn {name}")), &input, ["outcome/o"]), [1]);
    }
}

#[test]
fn names_give_the_order_of_rows_and_cells() {
    let dummies = (0..9).flat_map(|cell| ["-1", "0", "1"].map(|value| format!("c{cell}_{value}")));
    let scalars = coded("xx.oo....", ["np.int64(1)", "np.int64(-1)", "np.int64(0)"]);
    for input in [
        "bottom,middle,top\n...,oo.,xx.\n".into(),
        "row3,row2,row1\n...,oo.,xx.\n".into(),
        "sw,s,se,w,c,e,nw,n,ne\n.,.,.,o,o,.,x,x,.\n".into(),
        table(&Vec::from_iter(dummies).join(","), [coded("xx.oo....", ["0,0,1", "1,0,0", "0,1,0"])]),
        format!("state\n\"[{scalars}]\"\n"),
    ] {
        assert!(inarow("analyze --columns best_moves", &*input).output(0).ends_with(",2\n"), "{input}");
    }
}

#[test]
fn wins_and_losses_from_the_other_side_are_offered() {
    let input = "board,r\n".to_owned() + &"xxxoo....,loss\nooox.x.x.,win\nxoxxoooxx,draw\n".repeat(6);
    let flags = asked("--label r", &input, "--label-means winner --label-values loss=win,win=loss");
    assert_eq!(counts(&flags, &input, ["labels/wrong"]), [0]);
}

#[test]
fn a_stray_line_above_json_lines_is_one_bad_row() {
    for top in ["INFO start", "rd\": \"xo.......\"}"] {
        let input = format!("{top}\n{}", "{\"id\": 1, \"board\": \"xo.......\"}\n".repeat(2));
        assert_eq!(counts("", &input, ["status/in_play", "status/unreadable"]), [2, 1]);
    }
}

#[test]
fn a_word_for_a_board_makes_no_header_of_a_row() {
    let rows = "1,xo.......,square\n2,x........,easy\n3,.........,easy\n";
    for (flags, header) in [("", "id,fen,tag\n"), ("--header", "id,fen,tag\n"), ("", "")] {
        assert_eq!(counts(flags, &format!("{header}{rows}"), ["rows", "status/in_play"]), [3, 3]);
    }
    assert_eq!(counts("", "no reply\nxo.......\nx........\n", ["rows"]), [3]);
    assert_eq!(stats("", "Title\t\t\nid\tboard\n").code, 2);
}

#[test]
fn a_stated_header_is_the_first_that_fits() {
    let input = format!("a,board,b\n1,xo.......,1\nboard\n{}", "x........\n".repeat(9));
    assert_eq!(counts("--header -d , --board 2", &input, ["status/in_play", "status/unreadable"]), [1, 10]);
}

#[test]
fn a_header_may_start_like_a_comment() {
    for (flags, name) in [("", "# of marks"), (" --header", "% wins")] {
        let input = format!("{name},board\n2,xo.......\n1,x........\n");
        let ran = inarow(&format!("analyze --no-columns{flags}"), &*input);
        assert_eq!(ran.output(0), input);
    }
}

#[test]
fn a_first_game_that_counts_up_is_a_question() {
    let input = "0,1,2,3,4,5,6,,\n0,3,1,4,2,,,,\n0,1,2,3,4,5,7,6,8\n0,4,1,5,2,,,,\n0,4,1,5,2,,,,\n";
    assert_eq!(counts(&asked("", input, "--no-header"), input, ["rows", "status/x_won"]), [5, 5]);
}

#[test]
fn a_damaged_side_changes_no_other_row() {
    let numbers =
        "board,turn\nxo.......,0\nx........,1\nxx.oo....,1\nxo..x....,1\no........,0\nx........,?\n";
    assert_eq!(counts("--turn turn", numbers, ["status/in_play", "status/unreadable"]), [5, 1]);
    for [x, o] in [["x", "o"], ["white", "black"]] {
        asked(
            "",
            &format!("board,turn\nxx.oo....,{o}\nx........,{o}\nxo.......,{x}\nx........,?\n"),
            "--turn turn",
        );
    }
}

#[test]
fn marks_that_all_rest_on_others_are_a_question_whatever_the_line() {
    let stack = |column: usize| {
        String::from_iter((0..42).map(|cell| {
            [(35, 'x'), (28, 'o')].iter().find(|it| it.0 + column == cell).map_or('.', |it| it.1)
        }))
    };
    asked("--size 6x7 -k 4 --budget 10", &table("board", (0..7).map(stack)), "--no-gravity");
}

#[test]
fn a_drawn_grid_is_not_offered_as_another() {
    let ran =
        stats("", "xo..../....../....../....../....../......\nx...../....../....../....../....../......\n");
    assert!(ran.stderr.contains("-k 4   # 6x6") && !ran.stderr.contains("4x9"), "{ran:#?}");
}

#[test]
fn moves_that_number_the_cells_otherwise_are_a_question() {
    let rows = positions(&[3, 4, 5, 6], "");
    let pairs: [String; 9] = std::array::from_fn(|cell| format!("\"({}, {})\"", cell % 3, cell / 3));
    let keypad = ["7", "8", "9", "4", "5", "6", "1", "2", "3"].map(String::from);
    for (moves, answer) in [(pairs, "--order columns --base 0"), (keypad, "--order rows-up --base 1")] {
        let lines =
            rows.iter().map(|[board, best, _]| format!("{board},{}", moves[best.parse::<usize>().unwrap()]));
        let input = table("board,move", lines);
        assert_eq!(
            counts(&asked("--grade move", &input, answer), &input, ["grades/best"]),
            [rows.len() as u64]
        );
    }
}

#[test]
fn a_move_that_left_the_board_as_it_was_is_a_refused_one() {
    let input =
        "game,a,b,board,move\n1,A,B,....x....,4\n1,A,B,....x....,4\n1,A,B,.o..x....,1\n1,A,B,.o..x....,9\n";
    let ran = inarow(
        "analyze --grade move --after-move --game game --base 0 --agents a,b --columns agent,grade",
        input,
    );
    let graded = Vec::from_iter(ran.stdout.lines().skip(1).map(|line| line.splitn(6, ',').last().unwrap()));
    assert_eq!(graded, ["A,best", "B,occupied", "B,blunder", "A,off_board"]);
}

/// The summary of some files.
fn stats_of_files(flags: &str, files: &[&str]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let names = Vec::from_iter((0..files.len()).map(|index| format!("{index}.csv")));
    names.iter().zip(files).for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    inarow_in(folder.path(), &format!("stats --format json {} {flags}", names.join(" ")), "")
}

#[test]
fn files_that_hold_a_game_each_may_give_it_the_same_id() {
    let games = |flags: &str, files: &[&str]| {
        let ran = stats_of_files(&format!("--game id --grade move --base 0{flags}"), files);
        let summary: Value = serde_json::from_str(&ran.stdout).unwrap();
        ["/play/games", "/grades/occupied"].map(|key| summary.pointer(key).unwrap().as_u64().unwrap())
    };
    assert_eq!(games("", &["id,move\n1,0\n1,3\n1,1\n1,4\n1,2\n"; 3]), [3, 0]);
    let unfinished = ["id,move\n1,4\n1,0\n"; 3];
    stats_of_files("--game id --grade move --base 0", &unfinished).assert_refused("--no-interleaved");
    assert_eq!(games(" --no-interleaved", &unfinished), [3, 0]);
    // A shard may end in the middle of a game.
    assert_eq!(games("", &["id,move\n1,4\n2,4\n", "id,move\n2,0\n", "id,move\n2,4\n"]), [2, 1]);
    assert_eq!(games("", &["id,move\n1,4\n2,4\n", "id,move\n2,0\n3,4\n", "id,move\n3,0\n"]), [3, 0]);
    assert_eq!(games(" --ply n", &["id,n,move\n1,1,4\n", "id,n,move\n1,2,4\n"]), [1, 1]);
    assert_eq!(games(" --ply n", &["id,n,move\n1,1,4\n1,2,0\n"; 2]), [2, 0]);
}

#[test]
fn a_game_with_no_steps_is_a_row() {
    let input = "{\"steps\":[{\"board\":\"x........\"}]}\n{\"steps\":[]}\n{\"steps\":{}}\n";
    assert_eq!(counts("--rows steps.*", input, ["rows", "status/unreadable"]), [3, 2]);
}

#[test]
fn the_other_boards_of_a_game_tell_who_started_it() {
    let input = "id,board\n1,.........\n1,....o....\n1,x...o....\n2,.........\n2,x........\n3,xo.......\n";
    let ran = inarow("analyze --first either --game id --columns to_move", input);
    assert_eq!(
        String::from_iter(ran.output(0).lines().skip(1).flat_map(|line| line.chars().last())),
        "oxoxox"
    );
    assert_eq!(counts("--first either --game id", input, ["assumed_mover"]), [1]);

    // Each of these boards is legal alone, but not after the other.
    let input = "id,board\n1,....x....\n1,o...x...o\n2,....o....\n2,x...o...x\n";
    let reasons = ["status/in_play", "reasons/too_many_o", "reasons/too_many_x"];
    assert_eq!(counts("--first either --game id", input, reasons), [2, 1, 1]);
    assert!(!inarow("analyze --first either --game id", input).stderr.contains("would be legal"));
}

#[test]
fn a_record_that_repeats_a_key_is_unreadable() {
    let sound = r#"{"id":1,"board":"x........"}"#;
    let joined = r#"{"id":2,"board":"xxx......","id":3,"board":"x........"}"#;
    let records = [sound, sound, joined, joined, sound];
    let array = format!("[{}]", records.join(",").replace(',', ",\n"));
    for (flags, input) in
        [("", records.join("\n")), ("--rows rows", format!("{{\"rows\":{array}}}")), ("", array)]
    {
        assert_eq!(counts(flags, &input, ["status/in_play", "reasons/bad_json"]), [3, 2], "{input}");
        for format in ["csv", "json"] {
            let written =
                inarow(format!("analyze --format {format} {flags}").trim(), &*input).output(1).to_owned();
            assert_eq!(written.matches("xxx......").count(), 2, "{written}");
        }
    }
    let two_ids = r#"{"id":1,"board":"x........","id":2}"#;
    assert_eq!(counts("", two_ids, ["status/in_play"]), [1]);
    inarow("analyze --format csv", two_ids).assert_refused("the key `id` comes twice");
    let games = format!(r#"{{"games":[{{"steps":[{sound}],"steps":[{sound},{sound}]}}]}}"#);
    assert_eq!(counts("--rows games.*.steps.*", &games, ["rows"]), [3]);
}

#[test]
fn two_matches_of_a_pattern_are_no_row_and_column() {
    let input = "board,reply\nxo.......,I play 1. Yes: play 1\nxo.......,I play 1. Or play 1\n";
    let flags = r"--extract reply=play.(\d) --grade reply --base 0";
    assert_eq!(counts(flags, input, ["grades/occupied"]), [2]);
    assert_eq!(counts(r"--extract reply=(\d).*(\d) --grade reply --base 0", input, ["grades/best"]), [2]);
}

#[test]
fn stated_games_are_read_even_if_each_has_a_bad_move() {
    let input = "log\n5 1 pass 9\n9 12 5\n1 9 oops 3\n";
    assert_eq!(counts("--history log", input, ["rows", "status/unreadable"]), [3, 3]);
    let keys = ["rows", "grades/unreadable", "grades/off_board"];
    assert_eq!(counts("--history log --each-move", input, keys), [11, 2, 1]);
    asked("--history log --each-move", "log\n5 1 pass\n2 oops 3\n", "--history log --base 1");
    stats("--history log", "log\nthe first game\nthe second of 2\n").assert_refused("no board found");
}

#[test]
fn numbers_in_any_order_may_name_the_cells() {
    let rows = "1,0,0,0,-1,0,0,0,0\n0,0,0,0,1,0,0,0,0\n";
    for header in ["7,8,9,4,5,6,1,2,3", "11,12,13,21,22,23,31,32,33"] {
        assert_eq!(counts("", &format!("{header}\n{rows}"), ["rows", "status/in_play"]), [2, 2]);
        let letters = format!("{header}\nx,b,b,b,o,b,b,b,b\n");
        assert_eq!(counts("", &letters, ["rows", "status/in_play"]), [1, 1]);
    }
}

#[test]
fn a_games_winner_is_no_label_of_each_of_its_moves() {
    let input = "moves,winner\n0 3 1 4 2,x\n";
    stats("--each-move --label winner", input).assert_refused("in a run without --each-move");
    assert_eq!(counts("--label winner", input, ["labels/right"]), [1]);
}

#[test]
fn files_whose_moves_have_different_bases_are_refused() {
    let file = |base: usize| {
        let row =
            |[board, best, _]: [String; 3]| format!("{board},{}", best.parse::<usize>().unwrap() + base);
        table("board,move", positions(&[4, 5, 6], "").into_iter().map(row))
    };
    stats_of_files("--grade move", &[&file(0), &file(1)])
        .assert_refused("`--base 1`, but the first file as `--base 0`");
    assert_eq!(stats_of_files("--grade move", &[&file(1), &file(1)]).code, 0);
}

#[test]
fn repeats_of_one_position_are_no_evidence_for_other_rules() {
    let input = table("board,move", [5, 5, 5, 4, 7, 3, 3, 9, 9, 6].map(|cell| format!("xo.......,{cell}")));
    assert_eq!(counts("--grade move --base 1", &input, ["grades/best", "grades/blunder"]), [5, 5]);
}

#[test]
fn a_fifth_of_the_labels_may_be_wrong() {
    let mut rows = positions(&[2, 3, 4, 5, 6], "");
    rows.retain(|[.., outcome]| outcome != "draw");
    let label = |(at, [board, _, outcome]): (usize, &[String; 3])| {
        format!("{board},{}", if (outcome == "x") == (at % 5 > 0) { "win" } else { "loss" })
    };
    let input = table("board,result", rows.iter().enumerate().map(label));
    assert_eq!(counts("--label result", &input, ["labels/wrong"]), [rows.len().div_ceil(5) as u64]);
}

#[test]
fn a_grid_above_the_limit_is_refused_with_it() {
    let cells = format!("1,-1{}", ",0".repeat(79));
    let names = Vec::from_iter((0..81).map(|cell| format!("c{cell}"))).join(",");
    for input in [format!("board\nxo{}\n", ".".repeat(223)), table(&names, vec![cells.clone(); 30]), cells] {
        stats("", &input).assert_refused("64");
    }
}

#[test]
fn a_decimal_comma_makes_no_row_and_column() {
    let graded = "board;move\nxo.......;2,0\nxo.......;4,0\nxx.oo...x;\n";
    assert_eq!(counts("--grade move --base 0", graded, ["grades/blunder", "grades/best"]), [1, 1]);
    let games = "m1;m2;m3;m4;m5\n0,0;3,0;1,0;4,0;2,0\n4,0;8,0;;;\n";
    assert_eq!(counts("", games, ["status/x_won", "status/in_play"]), [1, 1]);
}

#[test]
fn decimal_commas_may_stand_beside_integers_and_in_padding() {
    for rows in [
        "0;3;1,0;4,0;2,0\n4;8;;;\n",
        "1,0;4,0;2,0;5,0;3,0\n5,0;9,0;0,0;0,0;0,0\n",
        "1;4;2,0;5,0;3,0\n5;9;0,0;0,0;0,0\n",
    ] {
        let games = format!("m1;m2;m3;m4;m5\n{rows}");
        assert_eq!(counts("", &games, ["status/x_won", "status/in_play"]), [1, 1], "{rows}");
    }
}

#[test]
fn labels_that_are_all_zero_are_draws() {
    let input = "board,label\nx........,0\nx...o....,0\nxx.oo...x,0\n";
    assert_eq!(counts("--label label --label-means outcome", input, ["labels/wrong"]), [1]);
}

#[test]
fn a_meaning_of_zero_is_offered_once() {
    let listed = inarow("enumerate --stones 4 --columns outcome", "").stdout;
    let with = |outcome: &'static str| listed.lines().filter_map(move |line| line.strip_suffix(outcome));
    let rows =
        [(",x", 30, 1), (",o", 30, 0), (",draw", 20, 0), (",draw", 1, -1)].map(|(outcome, count, code)| {
            Vec::from_iter(with(outcome).take(count).map(|it| format!("{it},{code}")))
        });
    let question = stats("--label label --label-means outcome", &table("board,label", rows.concat())).stderr;
    assert_eq!(question.matches("0=no-win").count(), 1, "{question}");
}

#[test]
fn a_few_games_that_were_rounded_are_not_padded() {
    let input =
        "moves\n".to_owned() + &"4453\n44531\n1234567\n".repeat(9) + &"2142721524325310000\n".repeat(5);
    assert_eq!(counts("--gravity --budget 1 --base 1", &(input + "4455\n"), ["status/in_play"]), [28]);
}

#[test]
fn the_zeros_of_a_blind_player_tell_the_base() {
    let mut random = fastrand::Rng::with_seed(3);
    let rows = positions(&[2, 3, 4, 5, 6], "").into_iter().cycle().take(150);
    let input = table("board,move", rows.map(|[board, ..]| format!("{board},{}", random.usize(0..9))));
    assert_eq!(counts("--grade move", &input, ["grades/off_board"]), [0]);
}
