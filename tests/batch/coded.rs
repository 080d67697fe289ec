//! Boards as numbers, as flags, in other orders, and as printed grids.

use inarow::Batch;

use crate::support::{assert_boards, inarow};

const TWO: [&str; 2] = ["xo.......", "xo..x...."];

#[test]
fn numbers_in_base_3() {
    // 1 + 2 * 3, then that and 81; the last has ten digits.
    assert_boards("--code base3 --board n", "n\n7\n88.0\n19683\n", &[TWO[0], TWO[1], ""]);
    assert_boards("--code base3 --marks 2,1,0", "n\n5\n167\n", &TWO);
    inarow("analyze", "n\n7\n88\n").assert_refused("--code");
}

#[test]
fn a_bitboard_for_each_side() {
    assert_boards("--code bits --board a,b", "a,b\n1,2\n17,2\n3,2\n512,0\n", &[TWO[0], TWO[1], "", ""]);
    assert_boards("--code bits", "a,b\n1,2\n17,2\n", &TWO);
    inarow("analyze --code bits --board a", "a,b\n1,2\n").assert_refused("two columns with this --code");
}

#[test]
fn digits_that_lost_their_leading_zeros() {
    assert_boards(
        "",
        "state\n120000000\n\"12,000,000\"\n1\n0\n",
        &[TWO[0], ".xo......", "........x", "........."],
    );
    // A leading zero shows that none was lost.
    assert_boards("", "state\n120000000\n012000000\n12\n1\n", &[TWO[0], ".xo......", "", ""]);
}

#[test]
fn each_order_of_the_cells() {
    let orders = [
        ("rows", "xo.x......o."),
        ("rows-up", "..o.....xo.x"),
        ("columns", "x..o....ox.."),
        ("columns-up", "..x..oo....x"),
        ("reversed", ".o......x.ox"),
    ];
    for (order, cells) in orders {
        assert_boards(&format!("--size 3x4 --order {order}"), format!("board\n{cells}\n"), &["xo.x......o."]);
    }
    assert_boards("--order columns", "board\nx../o../..o/x..\n", &["xo.x......o."]);
}

#[test]
fn a_column_of_flags_for_each_side() {
    assert_boards("", "100000000\t010000000\n100010000\t010000000\n", &TWO);
    let lists = "{\"o\":[0,1,0,0,0,0,0,0,0],\"x\":[true,false,false,false,false,false,false,false,false]}\n";
    assert_boards("--board x,o", lists, &TWO[..1]);
}

#[test]
fn planes_of_flags_in_one_field() {
    let by_cell = |board: &str, planes: &str| {
        Vec::from_iter(
            board.chars().map(|cell| Vec::from_iter(planes.chars().map(|plane| u8::from(plane == cell)))),
        )
    };
    let boards = ["xo.......", "xo..x....", "xo..x...o", "xoo.x...x", "....x....", "o...x...x", "ox..x..ox"];
    let spellings: [&dyn Fn(&str) -> String; 4] = [
        &|board| format!("{:?}", Vec::from_iter(by_cell(board, "xo").chunks(3))),
        &|board| format!("{:?}", by_cell(board, "xo").concat()),
        &|board| format!("{:?}", ["x", "o"].map(|plane| by_cell(board, plane).concat())),
        &|board| format!("{:?}", Vec::from_iter(by_cell(board, "xo.").chunks(3))),
    ];
    for spell in spellings {
        assert_boards(
            "",
            String::from_iter(boards.map(|board| format!("{{\"obs\":{}}}\n", spell(board)))),
            &boards,
        );
    }
}

#[test]
fn grids_printed_over_several_lines() {
    for text in [
        "Game 1\nX|O|.\n.|.|.\n.|.|.\n\nX|O|.\n.|X|.\n.|.|.\n",
        "XO.\r\n...\r\n...\r\nXO.\r\n.X.\r\n...",
        " X | O |  \n---+---+---\n   |   |  \n---+---+---\n   |   |  \nx moves\n X | O |  \n---+---+---\n   | X |  \n---+---+---\n   |   |  \n",
        " X | O |   \n   |   |   \n   |   |   \n\n X | O |   \n   | X |   \n   |   |   \n",
        "+--+\n| X | O |   |\n|   |   |   |\n|   |   |   |\n+--+\n| X | O |   |\n|   | X |   |\n|   |   |   |\n",
        "[[ 1 -1  0]\n [ 0  0  0]\n [ 0  0  0]]\n[[ 1 -1  0]\n [ 0  1  0]\n [ 0  0  0]]\n",
        "  0 1 2\n\n2 X O _\n\n1 _ _ _\n\n0 _ _ _\n\n  0 1 2\n\n2 X O _\n\n1 _ X _\n\n0 _ _ _\n",
    ] {
        assert_boards("", text, &TWO);
    }
    let summary =
        Batch::default().stats(&b"Log\nXO.\n...\n...\n\nXO.\n...\n\nx moves\nXO.\n.X.\n...\n"[..]).unwrap();
    assert_eq!((summary.counts.rows, summary.skipped.notes, summary.skipped.empty), (3, 2, 2));
    assert_eq!(Vec::from_iter(summary.examples.values().flatten().map(|example| example.line)), [6]);
    inarow("analyze", "1,1,1\n1,1,2\n1,1,0\n".repeat(9)).assert_refused("no board found");
}
