//! Duplicates, conflicts, coverage and overlap.

use super::*;

/// The sizes that keep their positions in different ways, with flags that make them quick to solve.
const GAMES: [(usize, &str); 3] = [(3, ""), (4, "--size 3x4 -k 3"), (7, "--size 3x7 -k 3")];

/// Rows of three cells, padded on the right.
fn widened(board: &str, columns: usize) -> String {
    (0..3).map(|row| format!("{:.<columns$}", &board[3 * row..3 * row + 3])).collect()
}

fn boards(boards: &[&str], columns: usize) -> String {
    file("note", boards.iter().map(|board| (widened(board, columns), "ok")))
}

#[test]
fn duplicates_are_counted_exactly_and_up_to_symmetry() {
    for (columns, game) in GAMES {
        let rows = ["xo.......", "xo.......", "......xo.", "x........", "xxx......", "xxx......"];
        let summary = Desk::of(&boards(&rows, columns)).stats(&format!("a.csv {game}"));
        assert_eq!(counts(&summary["distinct"]), "boards=3 classes=2", "{game}");
        assert_eq!(counts(&summary["duplicates"]), "exact=1 symmetric=2", "{game}");
    }
}

#[test]
fn one_board_with_either_side_to_move_is_two_positions() {
    let desk = Desk::of(&file("side,label", [("xx.oo....", "x,x"), ("xx.oo....", "o,o")]));
    let summary = desk.stats("a.csv --turn side --label label");
    assert_eq!(counts(&summary["distinct"]), "boards=1 classes=1");
    assert_eq!((counts(&summary["duplicates"]), &summary["conflicting_labels"]), (String::new(), &0.into()));
    assert_eq!(desk.last_column("--turn side --unique position --columns to_move"), "x o");
}

#[test]
fn labels_conflict_when_no_result_fits_them_all() {
    for (columns, game) in GAMES {
        let rows = [
            ("xxxoo....", "x"),
            ("xxxoo....", "win"),
            ("ooo.xx..x", "o"),
            ("ooo.xx..x", "negative"),
            ("ooo.xx..x", "?"),
            // Wrong, but in agreement.
            ("xxx...oo.", "o"),
            ("xxx...oo.", "negative"),
            // One of them right, and neither.
            ("oo.xxx...", "x"),
            ("oo.xxx...", "draw"),
            ("oo....xxx", "o"),
            ("oo....xxx", "draw"),
        ];
        let desk = Desk::of(&file("label", rows.map(|(board, label)| (widened(board, columns), label))));
        let summary = desk.stats(&format!("a.csv --label label {game}"));
        assert_eq!(summary["conflicting_labels"], 2, "{game}");
        assert_eq!(example_lines(&summary, "conflicting_labels"), [10, 11], "{game}");
    }
}

#[test]
fn the_whole_game_has_full_coverage() {
    let desk = Desk::with(&[]);
    desk.run("enumerate -o all.csv --columns status");
    let summary = desk.stats("all.csv");
    assert_eq!(
        (counts(&summary["distinct"]), &summary["game_boards"]),
        ("boards=5478 classes=765".into(), &5478.into())
    );
    assert_has(&desk.run("stats all.csv").stdout, "100% of the game's 5,478 boards");
    assert_has(&desk.run("stats all.csv --first either").stdout, "64.2% of the game's 8,533 boards");
}

#[test]
fn overlap_counts_legal_rows_exactly_and_up_to_symmetry() {
    for (columns, game) in GAMES {
        let test = boards(&["xo.......", "xo.......", "......xo.", "x........", "xxx......"], columns);
        let train = boards(&["xo.......", "....x....", "xxx......"], columns);
        let desk = Desk::with(&[("test.csv", &test), ("train.csv", &train)]);
        let summary = desk.stats(&format!("test.csv --against train.csv {game}"));
        assert_eq!(counts(&summary["overlap"]), "exact=2 symmetric=3", "{game}");
        assert_eq!(example_lines(&summary, "overlap"), [2, 4]);
    }
}

#[test]
fn the_other_file_may_have_another_layout_and_its_bad_rows_are_told() {
    let train = "{\"cells\":[1,-1,0,0,0,0,0,0,0]}\n".repeat(9) + "{\"cells\":[1]}\n";
    let desk = Desk::with(&[("test.csv", &boards(&[".ox......"], 3)), ("train.jsonl", &train)]);
    let line = "test.csv --board board --against train.jsonl";
    assert_eq!(counts(&desk.stats(line)["overlap"]), "symmetric=1");
    let ended = desk.run(&format!("stats {line}"));
    assert_eq!(ended.code, 1);
    assert_has(&ended.stderr, "train.jsonl: 1 unreadable row not compared");
}
