use serde_json::{Value, json};

use crate::Desk;

/// The values of `key` in the entries of `list` whose `field` is `value`.
pub fn select(list: &Value, field: &str, value: Value, key: &str) -> Vec<String> {
    let entries = list.as_array().unwrap().iter().filter(|entry| entry[field] == value);
    entries.map(|entry| entry[key].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_set_of_all_but_the_double_lines_shows_just_that_gap() {
    let desk = Desk::new();
    desk.judge("generate uva-10363 --exhaustive -o all");
    let (input, answers) = (desk.read("all/01.in"), desk.read("all/01.ans"));
    let is_double = |grid: &str| {
        let lines = [(0, 1), (4, 1), (8, 1), (0, 4), (1, 4), (2, 4), (0, 5), (2, 3)];
        lines.iter().filter(|(start, step)| (0..3).all(|i| grid.as_bytes()[start + i * step] == b'X')).count()
            > 1
    };
    let cases = input.split_once('\n').unwrap().1.split("\n\n").zip(answers.lines());
    let kept: Vec<&str> =
        cases.filter(|&(grid, legal)| legal == "no" || !is_double(grid)).map(|case| case.0).collect();
    assert_eq!(kept.len(), 19_683 - 22);
    desk.write("weak.in", format!("{}\n\n{}", kept.len(), kept.join("\n\n")));

    let report = desk.json("strength uva-10363 weak.in");
    assert_eq!(
        select(&report["coverage"], "count", json!(0), "name"),
        ["double line", "fewest cases in a file (1)"]
    );
    assert_eq!(select(&report["mistakes"], "fate", json!("survives"), "mistake"), ["rejects_double_line"]);
    let text = desk.judge("strength uva-10363 weak.in");
    assert_eq!(text.code, 1);
    assert!(
        text.stdout.contains("SURVIVES  rejects a double line; here it gives \"no\" for \"yes\":\n"),
        "{text:?}"
    );
}

#[test]
fn a_survivors_board_catches_it_once_it_is_added() {
    let desk = Desk::with(&[("t/0.in", "1\n. . .\n. . .\n. . .\nx\n")]);
    let before = desk.json("strength fzu-2283 t");
    let survivors = select(&before["mistakes"], "fate", json!("survives"), "mistake");
    assert_eq!(survivors.len(), 7);
    for (i, wrong) in before["mistakes"].as_array().unwrap().iter().enumerate() {
        let rows = wrong["witness"]["board"].as_array().unwrap().iter().map(|row| row.as_str().unwrap());
        let case = rows.collect::<Vec<_>>().join("\n").replace(" to move", "");
        desk.write(&format!("t/{}.in", i + 1), format!("1\n{case}\n"));
    }
    assert_eq!(
        select(&desk.json("strength fzu-2283 t")["mistakes"], "fate", json!("caught"), "mistake"),
        survivors
    );
    assert_eq!(desk.judge("strength fzu-2283 t").code, 0);
}

#[test]
fn cases_are_counted_unless_they_break_a_promise() {
    let desk = Desk::with(&[("a.in", "3\nxxx\noo.\n...\nxxx\noo.\n...\nooo\n...\n...\n")]);
    let report = desk.json("strength algospot-tictactoe a.in");
    assert_eq!(json!([report["cases"], report["distinct"], report["ignored"]]), json!([3, 1, 1]));
    assert_eq!(select(&report["coverage"], "count", json!(2), "name"), ["x", "x has won", "row 1"]);
}
