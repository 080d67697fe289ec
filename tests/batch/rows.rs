//! What becomes of each row on its way to the output.

use crate::support::inarow;

#[test]
fn an_unreadable_row_is_kept_marked_and_reported_with_its_line() {
    let input = "id,board,note\n1,xo.......,\"two\nlines\"\n2,xo?......,a\n3\n4,xo.......\n5,xo.......,b,c\n6,xo,d\n7,xo.......,e,\n";
    let ran = inarow("analyze --columns status,reason", input);
    let expected = "id,board,note,status,reason\n1,xo.......,\"two\nlines\",in_play,\n2,xo?......,a,unreadable,bad_symbol\n\
        3,,,unreadable,missing_field\n4,xo.......,,in_play,\n5,xo.......,b,unreadable,surplus_fields,c\n\
        6,xo,d,unreadable,bad_length\n7,xo.......,e,in_play,,\n";
    assert_eq!(ran.output(1), expected);
    for place in [
        "stdin:4: unreadable row: an unknown symbol in board: `xo?......`",
        "stdin:5:",
        "stdin:7:",
        "stdin:8:",
    ] {
        assert!(ran.stderr.contains(place), "{ran:?}");
    }
}

#[test]
fn ten_unreadable_rows_are_listed_and_the_rest_counted() {
    let ran = inarow("analyze -q", "xo.......\nxo\n".repeat(30_000));
    let lines: Vec<_> = ran.stderr.lines().collect();
    assert_eq!((ran.code, lines.len()), (1, 11));
    assert!(lines[9].contains("stdin:20:") && lines[10].contains("29,990 more"), "{lines:?}");
}

#[test]
fn lines_are_counted_whatever_ends_them() {
    for end in ["\n", "\r\n", "\r"] {
        let ran =
            inarow("analyze", ["Title", "", "id,board", "1,xo.......", "", "2,xo", "3,x........"].join(end));
        assert!(ran.stderr.contains("stdin:6:"), "{end:?}: {ran:?}");
    }
}

#[test]
fn names_are_made_up_or_prefixed_as_needed() {
    assert!(
        inarow("analyze --columns status", "7,xo.......").output(0).starts_with("column1,column2,status\n")
    );
    let ran = inarow(
        "analyze --columns status,board,canonical,safe_moves",
        "board,status,inarow_status\nXO_______,a,b",
    );
    let expected = "board,status,inarow_status,inarow_inarow_status,inarow_board,canonical,safe_moves\n\
        XO_______,a,b,in_play,xo.......,.......ox,3 4 6\n";
    assert_eq!(ran.output(0), expected);
}

#[test]
fn the_output_has_the_format_of_the_input_unless_told_otherwise() {
    for (flags, input, expected) in [
        ("", "a;b\r\n1,5;xo.......\r\n", "a;b;outcome\n1,5;xo.......;x\n"),
        ("", "a  b\n 1,5   xo....... \n", "a,b,outcome\n\"1,5\",xo.......,x\n"),
        ("", "a b\n1 xo.......\n", "a,b,outcome\n1,xo.......,x\n"),
        (" --format csv", "a\tb\n\"q\"\"\"\txo.......\n", "a,b,outcome\n\"q\"\"\",xo.......,x\n"),
        (
            " --format jsonl",
            "a,a,b\n\"\t\",2,xo.......\n",
            "{\"a\":\"\\t\",\"a_2\":\"2\",\"b\":\"xo.......\",\"outcome\":\"x\"}\n",
        ),
        (
            "",
            "[\n {\"a\": 1.50,\n  \"b\": \"xo.......\"\n }\n]",
            "{\"a\": 1.50,\"b\": \"xo.......\",\"outcome\":\"x\"}\n",
        ),
        (
            " --format csv",
            "{\"a\":[1,2],\"b\":\"xo.......\"}\n{\"b\":\"x........\"}",
            "a,b,outcome\n\"[1,2]\",xo.......,x\n,x........,draw\n",
        ),
    ] {
        assert_eq!(inarow(&format!("analyze --columns outcome{flags}"), input).output(0), expected);
    }
}

#[test]
fn json_gets_typed_values_and_keeps_damaged_lines() {
    let ran =
        inarow("analyze --columns reason,win_in,best_moves", "{\"b\":\"xo.......\"}\n\n{}\n{\"b\":\"xo\n");
    let expected = r#"{"b":"xo.......","reason":null,"win_in":3,"best_moves":[3,4,6]}
{"reason":"missing_field","win_in":null,"best_moves":null}
{"inarow_surplus":["{\"b\":\"xo"],"reason":"bad_json","win_in":null,"best_moves":null}
"#;
    assert_eq!(ran.output(1), expected);
}

#[test]
fn a_key_that_comes_late_is_kept_or_refused_but_never_dropped() {
    let input = "{\"b\":\"xo.......\"}\n".repeat(20_000) + "{\"b\":\"xo.......\",\"late\":1}\n";
    assert!(
        inarow("analyze --columns outcome", &*input).output(0).ends_with("\"late\":1,\"outcome\":\"x\"}\n")
    );
    inarow("analyze --format csv", input).assert_refused("line 20001: the key `late`");
}

#[test]
fn cleaning_may_add_nothing() {
    let ran =
        inarow("analyze --no-columns --keep clean --label l", "b,l\nxo.......,x\nx........,x\nxx.......,x\n");
    assert_eq!(ran.output(0), "b,l\nxo.......,x\n");
}

#[test]
fn other_bytes_pass_through() {
    let mut output = Vec::new();
    inarow::Batch::default().analyze(&b"n\xe9,b\ncaf\xe9,xo.......\n"[..], &mut output).unwrap();
    assert!(
        output.starts_with(b"n\xe9,b,status")
            && output.ends_with(b"\ncaf\xe9,xo.......,in_play,,x,x,5,3,3 4 6\n")
    );
    inarow("analyze --format jsonl", &b"n,b\ncaf\xe9,xo.......\n"[..])
        .assert_refused("line 2: bytes that are not UTF-8");
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let ran = inarow("analyze", "id,\x1b[2Jboard\n1,xo.......\n2,\x1b]0;hi\n");
    assert!(ran.code == 1 && ran.stderr.contains(r"\u{1b}]0;hi") && !ran.stderr.contains('\x1b'), "{ran:?}");
}
