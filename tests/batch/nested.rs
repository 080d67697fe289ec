//! Boards inside JSON documents, nested keys and texts.

use inarow::Batch;
use inarow::output::Format;

use crate::support::{assert_boards, inarow, on_threads};

const TWO: [&str; 2] = ["xo.......", "x...o...x"];

#[test]
fn rows_under_a_key_bring_the_values_around_them() {
    let log = r#"{"model": "m", "kind": "outer", "tags": [1], "steps": [
        {"kind": "a", "board": "xo......."},
        {"kind": "b", "board": "x...o...x", "q": [1,
            2]}], "after": 7}"#;
    for flags in ["", "--rows steps.*", "--rows steps"] {
        assert_boards(flags, log, &TWO);
    }
    assert_eq!(
        inarow("analyze --no-columns --format csv", log).output(0),
        "model,outer_kind,after,key,kind,board,q\nm,outer,7,0,a,xo.......,\nm,outer,7,1,b,x...o...x,\"[1,2]\"\n"
    );
    inarow("analyze --rows moves.*", log).assert_refused("no rows at --rows 'moves.*': its paths include");
    inarow("analyze --rows steps", "board\nxo.......\n").assert_refused("neither JSON");
}

#[test]
fn objects_keyed_by_board_or_by_game() {
    let ran = assert_boards("", r#"{"XO       ": [3, 4], "X   O   X": [1]}"#, &TWO);
    assert!(ran.stdout.starts_with(r#"{"key":"XO       ","value":[3, 4],"#), "{ran:#?}");
    let games = r#"{"version": 2, "g1": {"steps": ["xo.......", "x...o...x"]}, "g2": {"steps": ["xo.......", "x...o...x"]}}"#;
    let ran = assert_boards("", games, &TWO.repeat(2));
    assert!(ran.stdout.starts_with(r#"{"version":2,"outer_key":"g1","key":0,"value":"#), "{ran:#?}");
}

#[test]
fn tables_as_pandas_writes_them() {
    let by_column = r#"{"board":{"5":"xo.......","7":"x...o...x"},"q":{"5":1,"7":null}}"#;
    let by_index = r#"{"5":{"board":"xo.......","q":1},"7":{"board":"x...o...x","q":null}}"#;
    for (flags, table) in [("", by_column), (" --board board", by_column), ("", by_index)] {
        let ran = inarow(&format!("analyze --no-columns --format csv{flags}"), table);
        assert_eq!(ran.output(0), "key,board,q\n5,xo.......,1\n7,x...o...x,\n");
    }
    assert_boards("", r#"{"board":["xo.......","x...o...x"],"q":[1,2]}"#, &TWO);
}

#[test]
fn one_position_may_be_repeated_on_every_row_of_a_document() {
    let document = r#"{"name": "n", "rows": [{"b": "xo......."}, {"b": "xo......."}]}"#;
    for table in [document, r#"{"board":{"0":"xo.......","1":"xo......."}}"#] {
        assert_boards("", table, &[TWO[0]; 2]);
    }
}

#[test]
fn the_shape_of_a_list_gives_the_grid_however_it_is_indented() {
    let cells = serde_json::json!([[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, 0]]);
    let planes = serde_json::json!([
        [[1, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]],
        [[0, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 0]]
    ]);
    for board in [cells, planes] {
        let ran =
            assert_boards("", format!("{:#}", serde_json::json!([{"board": board}])), &["x....o......"]);
        assert!(ran.stderr.contains("--size 3x4"), "{ran:#?}");
    }
}

#[test]
fn an_episode_states_its_rules() {
    let step = serde_json::json!([{"observation": {"board": vec![0; 20]}}, {"observation": {}}]);
    let episode =
        serde_json::json!({"configuration": {"rows": 4, "columns": 5, "inarow": 3}, "steps": [step, step]});
    let ran = inarow("stats --budget 1", episode.to_string());
    assert!(ran.code == 0 && ran.stderr.contains("--size 4x5 -k 3 --gravity"), "{ran:#?}");
}

#[test]
fn episodes_with_different_rules_are_refused_wherever_they_stand() {
    let episode = |line: usize| {
        let step = serde_json::json!([{"observation": {"board": vec![0; 20]}}, {"observation": {}}]);
        let rules = serde_json::json!({"rows": 4, "columns": 5, "inarow": line});
        serde_json::json!({"configuration": rules, "steps": [step, step]}).to_string()
    };
    // The longer file has the odd one far past the part that detection reads.
    for before in [1, 3000] {
        let episodes = [vec![episode(3); before], vec![episode(4), episode(3)]].concat();
        for file in [episodes.join("\n"), format!("[{}]", episodes.join(","))] {
            inarow("stats --budget 1", file.clone())
                .assert_refused("different rules: 3 in a row on 4x5, and 4 in a row on 4x5");
            assert_eq!(inarow("stats --budget 1 -k 3", file).code, 0);
        }
    }
}

#[test]
fn rows_in_two_places_are_a_question() {
    let log =
        r#"{"seen": ["xo.......", "x........"], "log": {"steps": [{"b": "xo......."}, {"b": "x...o...x"}]}}"#;
    let ran = inarow("analyze", log);
    ran.assert_refused("\n  --rows 'seen.*' ");
    ran.assert_refused("\n  --rows 'log.steps.*' ");
}

#[test]
fn a_record_without_the_path_is_a_finding_on_its_own_line() {
    let log = "{\"s\":[{\"b\":\"xo.......\"},{\"b\":\"x...o...x\"}]}\n\n{\"id\":3}\n{\"s\":[{\"b\":\n";
    assert_boards("--rows s.* --board b", log, &[TWO[0], TWO[1], "", ""]);
    let mut batch = Batch::default();
    (batch.read.rows, batch.read.board) = (Some("s.*".into()), Some("b".into()));
    let summary = batch.stats(log.as_bytes()).unwrap();
    let mut lines = Vec::from_iter(summary.examples.values().flatten().map(|example| example.line));
    lines.sort_unstable();
    assert_eq!((lines, summary.skipped.empty), (vec![3, 4], 1));
}

#[test]
fn an_array_is_streamed_and_its_items_counted_across_chunks() {
    let game = r#"{"steps": [{"s": {"b": "xo......."}}, {"s": {"b": "x...o...x"}}]}"#;
    let log = format!("[{}]", vec![game; 50].join(",\n"));
    let row =
        |at: usize| format!("{},{},\"{{\"\"b\"\": \"\"{}\"\"}}\",in_play\n", at / 2, at % 2, TWO[at % 2]);
    let expected = format!("outer_key,key,s,status\n{}", String::from_iter((0..100).map(row)));
    for (threads, chunk_bytes) in [(1, 1), (3, 200), (2, 1 << 20)] {
        let mut batch = Batch::default();
        batch.chunk_bytes = Some(chunk_bytes);
        (batch.write.format, batch.write.columns) = (Some(Format::Csv), Some(vec![inarow::Column::Status]));
        let mut output = Vec::new();
        on_threads(threads, || batch.analyze(log.as_bytes(), &mut output)).unwrap();
        assert_eq!(String::from_utf8(output).unwrap(), expected);
    }
}

#[test]
fn a_document_past_the_limit_is_refused() {
    let document =
        |mebibytes: usize| format!(r#"{{"pad": ["{}"], "s": ["xo......."]}}"#, "a".repeat(mebibytes << 20));
    inarow("analyze", document(17)).assert_refused("64 MiB for a JSON document with --rows");
    inarow("analyze --rows s", document(17)).output(0);
    inarow("analyze --rows s", document(65)).assert_refused("64 MiB for a JSON document");
}

#[test]
fn a_nested_key_is_read_but_not_written() {
    let log = "{\"s\":{\"g\":{\"b\":\"xx.oo....\"},\"m\":2}}\n{\"s\":null}\n";
    let ran = inarow("analyze --board s.g.b --grade s.m --base 0 --columns grade", log);
    assert_eq!(
        ran.output(1),
        "{\"s\":{\"g\":{\"b\":\"xx.oo....\"},\"m\":2},\"grade\":\"best\"}\n{\"s\":null,\"grade\":null}\n"
    );
    assert_boards("", "id,s\n1,\"{\"\"b\"\": \"\"xo.......\"\"}\"\n", &TWO[..1]);
    // A column of the file goes first.
    assert_boards("", "{\"b\":\"xo.......\",\"next\":{\"b\":\"xox......\"}}\n", &TWO[..1]);
}

#[test]
fn the_numbers_that_python_adds_to_json() {
    let lines = "{\"b\":\"xo.......\",\"q\":NaN}\n{\"b\":\"x...o...x\",\"q\":[-Infinity, Infinity]}\n";
    let ran =
        assert_boards("", format!("{lines}{{\"b\":\"xo.......\",\"q\":1NaN}}\n"), &[TWO[0], TWO[1], ""]);
    assert!(ran.stdout.contains("[-Infinity, Infinity]"));
    assert_boards("", format!("[{}]", lines.replacen('\n', ",", 1)), &TWO);
}

#[test]
fn comments_and_fences_in_json_lines_are_counted() {
    let log = "```json\n{\"b\":\"xo.......\"}\n# next\n// game\n{\"b\":\"x...o...x\"}\n```\n";
    assert_boards("", log, &TWO);
    assert_eq!(Batch::default().stats(log.as_bytes()).unwrap().skipped.notes, 4);
}

#[test]
fn extracting_reads_a_column_and_leaves_it_as_it_was() {
    let log = "prompt,reply\n\"<x><x><b>, <o><o><b>, <b><b><b>\",I take 2.\nno board,I take 1.\n";
    let flags = r"--extract prompt=<(\w)> --extract reply=\d --grade reply --base 0 --columns grade";
    let ran = inarow(&format!("analyze {flags}"), log);
    assert_eq!(
        ran.output(1),
        "prompt,reply,grade\n\"<x><x><b>, <o><o><b>, <b><b><b>\",I take 2.,best\nno board,I take 1.,\n"
    );
    // A second pattern reads what the first found.
    assert_boards(r"--extract p=\[(.*)\] --extract p=[xo.]", "p\nnow go [xo-...-....] ok.\n", &TWO[..1]);
    inarow("analyze", log).assert_refused("--extract");
    inarow("analyze --extract prompt=(", log).assert_refused("unclosed group");
    inarow("analyze --extract nothing=x", log).assert_refused("no column `nothing`");
}

#[test]
fn an_item_of_a_list_goes_by_its_index() {
    let ran = assert_boards("", r#"[["xo.......", 4], ["x...o...x", 1]]"#, &TWO);
    assert!(ran.stdout.starts_with(r#"{"key":0,"value":["xo.......", 4],"#), "{ran:#?}");
    let chat = "{\"m\":[{\"text\":\"Hi\"},{\"text\":\"Board:xo.......!\"}]}\n";
    assert_boards("--extract m.1.text=:(.{9})", chat, &TWO[..1]);
}

#[test]
fn a_pattern_is_searched_past_false_starts() {
    assert_boards(r"--extract p=<(.)>", "p\n<<x> <no> <o><.><.><.><.><.><.><.> <\n", &TWO[..1]);
    assert_boards(r"--extract p=^(x)o|x(o)|(\.)", "p\nxo xo .......\n", &TWO[..1]);
}

#[test]
fn each_move_of_games_inside_a_document() {
    let log = r#"{"games": [{"g": {"moves": [4, 0]}}, {"g": {"moves": [8]}}]}"#;
    let ran = inarow("analyze --rows games --history g.moves --base 0 --each-move --columns board", log);
    let first = r#"{"key":0,"g":{"moves": [4, 0]},"#;
    assert_eq!(Vec::from_iter(ran.stdout.lines().map(|line| line.starts_with(first))), [true, true, false]);
    assert!(ran.stdout.contains(r#""board":"....x....""#), "{ran:#?}");
}
