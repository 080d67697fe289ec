//! Finding the board without being told where it is.

use std::fs;

use inarow::{Batch, Status};

use crate::support::{assert_boards, boards_read, fixture, inarow};

fn plain_boards() -> Vec<String> {
    fs::read_to_string(fixture("layouts/plain.txt")).unwrap().lines().map(String::from).collect()
}

#[track_caller]
fn assert_reads(input: &str, expected: &[&str]) {
    assert_eq!(boards_read(&Batch::default(), input.as_bytes()).unwrap().0, expected, "{input}");
}

#[test]
fn every_fixture_holds_the_same_boards() {
    let paths: Vec<_> = fixture("layouts").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(paths.len() > 25);
    for path in paths {
        let read = boards_read(&Batch::default(), &fs::read(&path).unwrap());
        assert_eq!(
            read.map(|(boards, _)| boards).map_err(|error| error.to_string()),
            Ok(plain_boards()),
            "{path:?}"
        );
    }
}

#[test]
fn the_printed_flags_ask_for_the_same_reading() {
    for entry in fixture("layouts").read_dir().unwrap() {
        let command = format!("analyze layouts/{}", entry.unwrap().file_name().display());
        let found = inarow(&command, "");
        let flags = found.stderr.lines().next().unwrap().split_once(" as ").unwrap().1.replace('\'', "");
        assert_eq!(inarow(&format!("{command} {flags}"), "").output(0), found.output(0), "{command} {flags}");
    }
}

#[test]
fn one_row_is_enough() {
    for input in [
        "xo..x...o",
        "X,O,b,b,X,b,b,b,O",
        "1;2;0;0;1;0;0;0;2",
        "board\nxo./.x./..o",
        "1 -1 0 0 1 0 0 0 -1",
        "moves\n0 1 4 8",
    ] {
        assert_reads(input, &["xo..x...o"]);
    }
    assert_reads(".........", &["........."]);
    assert_reads("0,0,0,0,0,0,0,0,0", &["........."]);
    assert_reads("X0..X...0", &["xo..x...o"]);
    assert_reads("❌⭕⬜⬜❌⬜⬜⬜⭕", &["xo..x...o"]);
}

#[test]
fn a_damaged_first_row_is_not_taken_for_a_title() {
    assert_reads(
        "x,q,b,b,b,b,b,b,b\nx,o,b,b,b,b,b,b,b\nb,o,x,b,b,b,b,b,b\n",
        &["", "xo.......", ".ox......"],
    );
    assert_reads("x,o,b\nx,o,b,b,b,b,b,b,b\nb,o,x,b,b,b,b,b,b\n", &["", "xo.......", ".ox......"]);
    assert_reads("xo.q.....\nxo.......\n.ox......\n", &["", "xo.......", ".ox......"]);
    assert_reads(
        "board,r\nxo.......,-1\n.ox......,0\nx........,9223372036854775807\n",
        &["xo.......", ".ox......", "x........"],
    );
    assert_reads("1,oops\n2,xo.......\n3,.ox......\n", &["", "xo.......", ".ox......"]);
}

#[test]
fn a_symbol_first_seen_after_the_sample_is_never_an_empty_cell() {
    for (usual, late, read) in [
        ("x,o,b,b,b,b,b,b,b", "X,O,B,b,b,b,b,b,b", "xo......."),
        ("x,o,b,b,b,b,b,b,b", "x,o,?,b,b,b,b,b,b", ""),
        ("x,o,b,b,b,b,b,b,b", "x,o,,b,b,b,b,b,b", ""),
        ("xo.......", "xo-......", ""),
        ("1,-1,0,0,0,0,0,0,0", "1.0,-1.0,+0,0,0,0,0,0,0", "xo......."),
        ("1,-1,0,0,0,0,0,0,0", "1,-1,2,0,0,0,0,0,0", ""),
    ] {
        let input = format!("{usual}\n").repeat(40_000) + late;
        assert_eq!(
            boards_read(&Batch::default(), input.as_bytes()).unwrap().0.last().unwrap(),
            read,
            "{late}"
        );
    }
}

#[test]
fn a_tie_stops_and_offers_each_reading() {
    let ran = inarow("analyze", "before,after\nx........,xo.......\n....x....,o...x....\n");
    ran.assert_refused("\n  --board after --marks x,o,. ");
    assert_eq!(ran.stdout, "");
    inarow("analyze", "moves\n1 2 3\n5 4\n").assert_refused("--base 1");
    inarow("analyze", "AB.......\nB...A....\n").assert_refused("--marks b,a,.");
}

#[test]
fn numbers_keep_the_usual_coding_among_illegal_boards() {
    let mut random = fastrand::Rng::with_seed(3);
    for rows in [1, 3, 10, 30, 1000] {
        let boards: Vec<String> = (0..rows)
            .map(|_| (0..9).map(|_| random.choice("xo.".chars().collect::<Vec<_>>()).unwrap()).collect())
            .collect();
        let input = boards.join("\n").replace('x', "1 ").replace('o', "2 ").replace('.', "0 ");
        assert_eq!(boards_read(&Batch::default(), input.as_bytes()).unwrap().0, boards);
    }
}

#[test]
fn its_own_output_is_read_again() {
    let first = inarow("enumerate --stones 3 --columns status,to_move,best_moves,canonical", "");
    let second = inarow("analyze --columns status", first.output(0));
    assert!(second.output(0).starts_with("board,status,to_move,best_moves,canonical,inarow_status\n"));
    assert!(second.stderr.contains("--board board "));
}

#[test]
fn comments_and_fences_are_no_rows() {
    assert_reads(
        "```csv\nid,board\n1,xo.......\n# second half\n2,x........\n```\n",
        &["xo.......", "x........"],
    );
    assert_reads("note,board\na,xo.......\n# of two,xo\n", &["xo.......", ""]);
    assert_reads("// exported\n\n{\"board\": \"xo.......\"}\n", &["xo......."]);
    assert_reads("# exported\n[{\"board\": \"xo.......\"}]\n", &["xo......."]);
}

#[test]
fn a_grid_that_is_not_square_is_never_cut_to_one() {
    assert!(inarow("analyze", "board\nxo....../........\n").stderr.contains("--size 2x8"));
    assert!(inarow("analyze", "board\nxo../..../....\n").stderr.contains("--size 3x4"));
    let names: Vec<_> = (1..=12).map(|cell| format!("pos_{cell}")).collect();
    let input = names.join(",") + &"\nb,b,b,x,o,b,b,b,x,b,b,b".repeat(30);
    inarow("analyze", &*input).assert_refused("--size");
    inarow("analyze --size 3x4", input).output(0);
}

#[test]
fn boards_from_the_movers_side_are_not_taken_for_another_coding() {
    let input =
        "-1,0,0,0,0,0,0,0,0\n1,-1,-1,0,0,0,0,0,0\n0,-1,0,0,0,0,0,0,0\n1,-1,0,0,0,0,0,0,0\n".repeat(20);
    inarow("analyze", input).assert_refused("--marks 1,-1,0 --to-move x");
}

#[test]
fn files_as_numpy_saves_them() {
    let ran = inarow("analyze --columns board", "# c0 c1 c2 c3 c4 c5 c6 c7 c8 y\n1 -1 0 0 0 0 0 0 0 5\n");
    assert_eq!(ran.output(0), "c0,c1,c2,c3,c4,c5,c6,c7,c8,y,board\n1,-1,0,0,0,0,0,0,0,5,xo.......\n");
    assert_reads("id,state\n1,\"array([ 1, -1,  0,  0,  0,  0,  0,  0,  0], dtype=int8)\"\n", &["xo......."]);
    assert_reads("NA,NA,NA,NA,NA,NA,NA,NA,NA\n1,-1,0,0,0,0,0,0,0\n", &["", "xo......."]);
    assert_reads("moves\n\"[(0,0),(1,1)]\"\n", &["x...o...."]);
    assert_reads("[[1,-1,0,0,0,0,0,0,0],[1,0,0,0,0,0,0,0,0]]", &["xo.......", "x........"]);
    inarow("analyze", "game,sequence\ng,0\ng,1\ng,2\n").assert_refused("no board found");
}

#[test]
fn skipped_lines_are_counted() {
    let (_, summary) =
        boards_read(&Batch::default(), &fs::read(fixture("layouts/spreadsheet.csv")).unwrap()).unwrap();
    assert_eq!((summary.skipped.notes, summary.skipped.empty, summary.skipped.headers), (1, 3, 1));
}

#[test]
fn a_blank_row_is_the_empty_board_only_where_blanks_are_cells() {
    assert_reads(",,,,,,,,\nx,,,,o,,,,\n\n,,,,,,,,\nx,,\n", &[".........", "x...o....", ".........", ""]);
    assert_reads(",,,,,,,,\nx,b,b,b,o,b,b,b,b\n,,,,,,,,\n", &["x...o...."]);
}

#[test]
fn lists_of_moves_are_replayed() {
    let ran =
        inarow("analyze --columns status,reason", "moves\n0 3 1 4 2\n0 3 1 4 2 5\n4 4\n0 9\n0 8\n0 8 4\n");
    let rows = "0 3 1 4 2,x_won,\n0 3 1 4 2 5,illegal,played_after_win\n4 4,illegal,cell_taken\n0 9,unreadable,bad_move\n";
    assert!(ran.output(1).contains(rows), "{ran:?}");
    assert!(
        inarow("analyze --first o --columns board", "moves\n0 4 8\n").output(0).ends_with(",o...x...o\n")
    );
    assert!(
        inarow("analyze --to-move x --columns board", "moves\n0 4 8\n").output(0).ends_with(",o...x...o\n")
    );
    assert_reads(
        "4,0\n0,4,8\n0,1,2,4\n8,0,4,2,1\n2,0\n",
        &["o...x....", "x...o...x", "xox.o....", "oxo.x...x", "o.x......"],
    );
}

#[test]
fn a_column_of_starters_beside_moves_is_not_ignored() {
    inarow("analyze", "first_player,moves\nO,0 3 1 4 2\nX,0 3 1 4 2\n")
        .assert_refused("--starter first_player");
    inarow("analyze", "first_player,moves\nX,0 3 1 4 2\n").output(0);
    assert!(inarow("analyze --first o", "first_player,moves\nO,0 3 1 4 2\n").output(0).contains("o_won"));
}

#[test]
fn the_other_starter_is_suggested() {
    let ran = inarow("analyze", "o........\noxo......\nox.......\n");
    assert!(ran.stderr.contains("--first o"), "{ran:?}");
}

#[test]
fn a_column_named_like_the_side_to_move_is_not_ignored() {
    inarow("analyze", "board,turn\nxo.......,x\nx........,o\n").output(0);
    inarow("analyze", "board,player\nxo.......,o\nx........,x\n").output(0);
    inarow("analyze", "board,turn\nxo.......,3\nx........,2\nxox.o....,5\n").output(0);
    let mixed = "board,turn\nxo.......,x\nxo.......,o\n";
    inarow("analyze", mixed).assert_refused("--turn turn");
    inarow("analyze", "board,turn\nxo.......,0\nxo.......,1\n").assert_refused("--turn turn");
    inarow("stats", "board,turn\n".to_owned() + &"xo.......,x\n".repeat(40_000) + "xo.......,o\n")
        .assert_refused("--turn turn");
    inarow("analyze --no-turn", mixed).output(0);
    assert!(
        inarow("analyze --turn turn --columns to_move", mixed).output(0).ends_with("x,x\nxo.......,o,o\n")
    );
}

#[test]
fn a_stated_side_counts_only_while_the_game_is_in_play() {
    let mut batch = Batch::default();
    batch.read.turn = Some("t".into());
    let summary = batch
        .stats(&b"board,t\nxxxoo....,?\nxxxoo....,x\nx........,x\nx........,?\nx........,o\n"[..])
        .unwrap();
    let counts = [Status::XWon, Status::Illegal, Status::Unreadable, Status::InPlay]
        .map(|status| summary.counts.status[status]);
    assert_eq!(counts, [2, 1, 1, 1]);
}

#[test]
fn files_without_boards_are_refused() {
    for input in [
        "name,age\nada,36\nalan,41\n",
        "id\n1\n2\n3\n4\n5\n6\n7\n8\n12\n123\n",
        "5.1,3.5,1.4,0.2,setosa\n4.9,3.0,1.4,0.2,setosa\n",
        "x,o,b,b,b,b,b,b\nx,o,x,b,b,b,b,b\n",
        "Just a line of prose.\n",
    ] {
        inarow("analyze", input).assert_refused("no board found");
    }
    inarow("analyze", "x.o.........\n").assert_refused("--size");
    inarow("analyze --board name", "name,board\nada,xo.......\n")
        .assert_refused("no board found in --board name");
    inarow("analyze --board nope", "name,board\nada,xo.......\n")
        .assert_refused("its columns are name, board");
}

#[test]
fn the_middle_of_a_very_wide_table_is_searched_by_name() {
    let table = |at: usize, name: &str| {
        let line = |own: &str, other: &str| {
            Vec::from_iter((0..600).map(|column| if column == at { own } else { other })).join(",") + "\n"
        };
        line(name, "note") + &line("xo.......", "17.5") + &line("xo..x....", "99.25")
    };
    for (flags, at, name) in [("", 599, "it"), ("", 300, "board"), ("--board it", 300, "it")] {
        assert_boards(flags, table(at, name), &["xo.......", "xo..x...."]);
    }
    inarow("analyze", table(300, "it")).assert_refused("no board found");
}
