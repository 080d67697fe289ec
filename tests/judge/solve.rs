use crate::feed;

const KIM: &str = "2\nx x .\n. . .\no o .\nx\n. . .\n. . .\n. . .\no\n";

#[test]
fn forgives_how_a_file_was_saved_or_typed() {
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let texts = [
        KIM.replace('\n', "\r\n"),
        KIM.replace('\n', "\r"),
        KIM.replace('\n', " \t\n\n  "),
        KIM.replace('\n', " "),
        KIM.replace(' ', "\n"),
        KIM.replace(' ', "\u{a0}"),
        KIM.replace(' ', ""),
        KIM.replace(". . .", "…"),
        KIM.trim_end().to_owned(),
        format!("\u{feff}{KIM}"),
        format!("00{KIM}"),
    ];
    for text in texts.map(String::into_bytes).into_iter().chain([utf16(KIM)]) {
        let solved = feed("solve fzu-2283", &text);
        assert_eq!(
            (solved.code, &*solved.stdout, &*solved.stderr),
            (0, "Kim win!\nCannot win!\n", ""),
            "{text:?}"
        );
    }
}

#[test]
fn bad_input_gets_its_line_column_and_cause() {
    for (problem, input, message) in [
        ("algospot-tictactoe", "", "1:1: the file is empty; it must start with the number of cases"),
        ("algospot-tictactoe", "2\n...\n...\n...\n", "5:1: the count is 2, but the file ends after 1 case"),
        ("algospot-tictactoe", "1\n...\n...\n...\nx..\n", "5:1: the count is 1, but more follows: \"x..\""),
        (
            "algospot-tictactoe",
            "999999999999\n",
            "2:1: the count is 999999999999, but the file ends after 0 cases",
        ),
        ("algospot-tictactoe", "99999999999999999999\n", "1:1: no file can hold 99999999999999999999 cases"),
        ("algospot-tictactoe", "-1\n", "1:1: expected the number of cases, found \"-1\""),
        ("algospot-tictactoe", "...\n...\n...\n", "1:1: the number of cases is missing before \"...\""),
        ("algospot-tictactoe", "1\n...\n..", "3:3: case 1: the file ends inside this case"),
        ("algospot-tictactoe", "1\n...\n.X.\n...\n", "3:2: case 1: 'X' is not one of the marks x o ."),
        ("algospot-tictactoe", "1\n..х\n", "2:3: case 1: 'х' (U+0445) is not one of the marks x o ."),
        ("algospot-tictactoe", "1\n.\x1b.\n", "2:2: case 1: '\\u{1b}' is not one of the marks x o ."),
        ("algospot-tictactoe", "1\n..\n....\n...\n", "2:3: case 1: 2 cells where the format has 3 to a line"),
        ("algospot-tictactoe", "1\n....\n..\n...\n", "2:4: case 1: 4 cells where the format has 3 to a line"),
        ("fzu-2283", "1\n. . .\n. .\n. . .\nx\n", "3:4: case 1: 2 cells where the format has 3 to a line"),
        (
            "fzu-2283",
            "1\n. . .\n. . .\n. . .\n.\n",
            "5:1: case 1: expected the side to move, x or o, found \".\"",
        ),
        ("poj-3075", "XXXOO....\n", "2:1: the file ends without its last line, \"end\""),
        ("poj-3075", "end\nXXXOO....\n", "2:1: \"end\" ends the file, but more follows: \"XXXOO....\""),
        ("poj-1568", "", "1:1: the file is empty"),
        ("poj-1568", "....\n", "1:1: case 1: expected \"?\", found \"....\""),
        ("codeforces-3c", "XO.\n...\n...\n", "1:2: case 1: 'O' is not one of the marks X 0 ."),
    ] {
        let solved = feed(&format!("solve {problem}"), input);
        assert_eq!((solved.code, solved.stderr), (2, format!("error: stdin:{message}\n")));
    }
}

#[test]
fn a_broken_promise_is_answered_with_a_warning() {
    let solved = feed("solve algospot-tictactoe", "2\n...\n...\n...\no.o\nxxx\n.o.\n");
    assert_eq!((solved.code, &*solved.stdout), (0, "TIE\nx\n"));
    let cause = "the board is illegal: play went on after a line was made (3 x, 3 o); answered as it stands";
    assert_eq!(
        solved.stderr,
        format!("warning: stdin:5:1: case 2: {cause}\n    o . o\n    x x x\n    . o .\n")
    );

    let many = feed("solve algospot-tictactoe", format!("25\n{}", "o.o\nxxx\n.o.\n".repeat(25)));
    assert!(many.stderr.ends_with("warning: 15 more cases broke a promise too\n"), "{many:?}");
}

#[test]
fn a_board_with_no_answer_is_an_error() {
    for (board, cause) in
        [("xxx\nooo\n...\n", "both sides have a line"), ("xx.\n...\n...\n", "x has too many marks")]
    {
        let solved = feed("solve algospot-tictactoe", format!("3\n...\n...\n...\n{board}...\n...\n...\n"));
        assert_eq!((solved.code, &*solved.stdout), (2, "TIE\n"));
        assert!(
            solved.stderr.starts_with(&format!("error: stdin:5:1: case 2: the board is illegal: {cause}"))
        );
        assert!(solved.stderr.contains("so it has no answer"));
    }
}
