//! The commands as a user calls them.

use std::fs;

use serde_json::{Value, json};

#[cfg(unix)]
use crate::support::fixture;
use crate::support::{inarow, inarow_in};

fn stats(arguments: &str, stdin: &str) -> Value {
    serde_json::from_str(inarow(&format!("stats --format json{arguments}"), stdin).output(0)).unwrap()
}

/// Runs each `$ inarow …` of a page's console examples, and compares with the lines below it.
#[cfg(unix)]
#[test]
fn the_examples_in_the_docs_show_real_output() {
    let (root, mut examples) = (fixture(".."), 0);
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(fixture(""), folder.path().join("fixtures")).unwrap();
    for page in [
        "README.md",
        "docs/guide/check-a-dataset.md",
        "docs/guide/compare-agents.md",
        "docs/reference/training-sets.md",
    ] {
        let text = fs::read_to_string(root.join(page)).unwrap();
        let blocks = text.split("```console\n").skip(1).map(|block| block.split("```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("$ inarow ").skip(1)) {
            let (arguments, shown) = example.split_once('\n').unwrap();
            let ran = inarow_in(folder.path(), arguments, "");
            let mut real =
                ran.stdout.lines().chain(ran.stderr.lines()).map(str::trim_end).collect::<Vec<_>>();
            let shown: Vec<_> = shown.lines().filter(|line| !line.is_empty()).collect();
            real.retain(|line| !line.is_empty() && (!shown.contains(&"…") || shown.contains(line)));
            assert!(
                shown.iter().all(|line| *line == "…" || real.contains(line)),
                "{page}: {arguments}: {ran:#?}"
            );
            assert!(real.iter().all(|line| shown.contains(line)), "{page}: {arguments}: {ran:#?}");
            examples += 1;
        }
    }
    assert!(examples >= 3);
}

#[test]
fn enumerate_and_stats_give_the_published_counts() {
    let summary = stats("", inarow("enumerate --all", "").output(0));
    let status =
        json!({"in_play": 4520, "x_won": 626, "o_won": 316, "drawn": 16, "illegal": 14205, "unreadable": 0});
    assert_eq!(summary["status"], status);
    assert_eq!(summary["outcome"], json!({"x": 2936, "o": 1474, "draw": 1068, "unknown": 0}));
    assert_eq!(summary["distinct"], json!({"boards": 5478, "classes": 765}));
    let reasons = ["too_many_x", "too_many_o", "both_won", "played_after_win", "wrong_turn"]
        .map(|reason| &summary["reasons"][reason]);
    assert_eq!(reasons, [5365, 8272, 156, 412, 0]);
    let in_play = (0..=9).map(|marks| &summary["by_marks"][marks.to_string()]["status"]["in_play"]);
    assert_eq!(in_play.collect::<Vec<_>>(), [1, 9, 72, 252, 756, 1140, 1372, 696, 222, 0]);

    for (flags, rows) in [
        ("", 5478),
        (" --classes", 765),
        (" --stones 4", 756),
        (" --first either", 8533),
        (" --sample 70 --seed 5", 70),
    ] {
        let ran = inarow(&format!("enumerate{flags}"), "");
        assert!(ran.output(0).starts_with("board,status,"));
        assert_eq!(ran.stdout.lines().count(), rows + 1, "{flags}");
    }
}

#[test]
fn the_side_to_move_follows_the_flags() {
    let input = "xo.......\no........\nx........\n";
    for (flags, expected) in [
        ("--first x", [",x", "too_many_o,", ",o"]),
        ("--first o", [",o", ",x", "too_many_x,"]),
        ("--first either", [",x", ",x", ",o"]),
        ("--to-move o", [",o", "wrong_turn,", ",o"]),
        ("--to-move o --first x", ["wrong_turn,", "too_many_o,", ",o"]),
    ] {
        let ran = inarow(&format!("analyze --columns reason,to_move {flags}"), input);
        assert_eq!(
            ran.output(0).lines().skip(1).map(|line| &line[10..]).collect::<Vec<_>>(),
            expected,
            "{flags}"
        );
    }
    assert_eq!(stats(" --first either", input)["assumed_mover"], 1);
}

#[test]
fn other_games_take_the_same_road() {
    for (flags, board, expected) in [
        ("", "xxx.ooo.........", "x,1"),
        (" -k 3", "................", "x,5"),
        (" --size 3x4", "............", "x,7"),
        (" -k 4", ".........................", "draw,25"),
        (" --misere", "xxxoo....", "o,0"),
        (" -k 4", "xxx..ooo.................", "x,1"),
    ] {
        let ran = inarow(&format!("analyze --columns outcome,plies{flags}"), board);
        assert!(ran.output(0).ends_with(&format!("{board},{expected}\n")), "{ran:?}");
    }
    inarow("analyze -k 4", "xo.......").assert_refused("4 in a row");
}

#[test]
fn illegal_boards_fail_only_a_strict_run() {
    assert_eq!(inarow("analyze -q positions.csv", "").stderr, "");
    assert_eq!(
        ["analyze", "analyze --strict", "stats --strict"].map(|command| inarow(command, "xx.......").code),
        [0, 1, 1]
    );
    assert_eq!(inarow("analyze --no-such-flag", "").code, 2);
}

#[test]
fn several_files_go_under_one_header_and_each_keeps_its_symbols() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("a.csv", "id,board\n1,xo.......\n"),
        ("b.tsv", "id\tboard\n2\t120000000\n"),
        ("c.csv", "id,board\n"),
        ("d.csv", "4,x........"),
    ];
    files.into_iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let ran = inarow_in(
        folder.path(),
        "analyze a.csv b.tsv c.csv - d.csv --columns plies --stats s.json",
        "ID,board\n3,xoxoxoxox",
    );
    assert_eq!(ran.output(0), "id,board,plies\n1,xo.......,5\n2,120000000,5\n3,xoxoxoxox,0\n4,x........,8\n");
    let summary: Value = serde_json::from_slice(&fs::read(folder.path().join("s.json")).unwrap()).unwrap();
    assert_eq!(
        summary["inputs"].as_array().unwrap().iter().map(|input| &input["rows"]).collect::<Vec<_>>(),
        [1, 1, 0, 1, 1]
    );
}

#[test]
fn the_name_of_the_output_picks_its_format() {
    let folder = tempfile::tempdir().unwrap();
    for (name, start) in [
        ("a.tsv", &b"board\t"[..]),
        ("a.jsonl", b"{\"board\""),
        ("a.csv.gz", b"\x1f\x8b"),
        ("a.jsonl.zst", b"\x28\xb5"),
    ] {
        inarow_in(folder.path(), &format!("enumerate -o {name}"), "").output(0);
        assert!(fs::read(folder.path().join(name)).unwrap().starts_with(start), "{name}");
        assert!(
            inarow_in(folder.path(), &format!("analyze {name}"), "").stderr.contains("5,478 rows"),
            "{name}"
        );
    }
}

#[test]
fn a_json_file_is_one_array_unless_its_input_is_json_lines() {
    let folder = tempfile::tempdir().unwrap();
    let rewrite = |input: &str, flags: &str| {
        fs::write(folder.path().join("a.json"), input).unwrap();
        inarow_in(folder.path(), &format!("analyze a.json -o a.json --columns outcome{flags}"), "").output(0);
        fs::read_to_string(folder.path().join("a.json")).unwrap()
    };
    let (record, answered) = (r#"{"b":"xo......."}"#, r#"{"b":"xo.......","outcome":"x"}"#);
    let (array, lines) = (format!("[{record},\n{record}]"), format!("{record}\n{record}\n"));
    let (as_array, as_lines) =
        (format!("[\n{answered},\n{answered}\n]\n"), format!("{answered}\n").repeat(2));
    assert_eq!(rewrite(&array, ""), as_array);
    assert_eq!(rewrite("b\nxo.......\nxo.......\n", ""), as_array);
    assert_eq!(rewrite(&lines, " --format json"), as_array);
    assert_eq!(rewrite(&lines, ""), as_lines);
    assert_eq!(rewrite(&array, " --format jsonl"), as_lines);
    assert_eq!(rewrite(&array, " --keep illegal"), "[]\n");
    let all: Vec<Value> =
        serde_json::from_str(inarow("enumerate --all --format json", "").output(0)).unwrap();
    assert_eq!(all.len(), 19_683);
}

#[test]
fn completions_know_the_commands_and_their_values() {
    let ran = inarow("completions bash", "");
    assert!(["enumerate", "--group-by", "best_moves"].iter().all(|word| ran.output(0).contains(word)));
}

#[test]
fn short_help_fits_a_screen_and_long_help_has_every_flag() {
    for command in ["", "analyze ", "stats ", "enumerate ", "show ", "judge "] {
        let short = inarow(&format!("{command}-h"), "");
        assert!(short.output(0).lines().count() <= 40, "{short:#?}");
    }
    let (short, long) = (inarow("analyze -h", ""), inarow("analyze --help", ""));
    assert!(
        short.output(0).contains("--gravity") && short.output(0).contains("inarow analyze positions.csv")
    );
    assert!(!short.output(0).contains("--grade-base") && long.output(0).contains("--grade-base"));
}

#[test]
fn first_mistakes_get_a_hint() {
    for (arguments, hint) in [
        ("solve", "inarow show BOARD"),
        ("check data.csv", "inarow stats FILE"),
        ("analyze xo.......", "use inarow show"),
        ("analyze --gravity 4453", "use inarow show"),
        ("show --connect4 4453", "'--gravity'"),
        ("analyze -o x.html", "inarow stats -o x.html"),
    ] {
        inarow(arguments, "").assert_refused(hint);
    }
}
