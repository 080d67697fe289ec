//! Comparing agents: groups of several columns, rates, and the table as CSV.

use super::*;

/// x can win at 2, draw by the block at 5, or lose.
const RACE: &str = "xx.oo....";

fn table(desk: &Desk, arguments: &str) -> Vec<std::collections::HashMap<String, String>> {
    let text = desk.run(&format!("stats --format csv {arguments}")).stdout;
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn group_names(summary: &Value) -> Vec<&String> {
    summary["groups"]["values"].as_object().unwrap().keys().collect()
}

#[test]
fn each_blunder_has_its_kind() {
    let rows = [(RACE, "2"), (RACE, "5"), (RACE, "8"), (RACE, "5 8"), ("x........", "1"), (RACE, "0")];
    let desk = Desk::of(&file("move", rows));
    let flags = "--grade move --base 0 --columns grade,mistake";
    assert_eq!(desk.last_column(flags), "- win_to_draw win_to_loss win_to_loss draw_to_loss -");
    let mut play = desk.stats("a.csv --grade move --base 0")["play"].take();
    // Four blunders and an invalid move, out of five chances and that move.
    assert_eq!(play["error_rate"], 5.0 / 6.0);
    play.as_object_mut().unwrap().retain(|key, _| !key.starts_with("error_rate"));
    assert_eq!(
        counts(&play),
        "chances=5 draw_to_loss=1 missed_blocks=2 missed_wins=3 win_to_draw=1 win_to_loss=2"
    );
    assert_has(&desk.refusal("analyze a.csv --columns mistake"), "needs --grade");
    assert_has(&desk.refusal("stats a.csv --group-by mistake"), "needs --grade");
}

#[test]
fn positions_with_no_way_to_go_wrong_leave_the_rate_alone() {
    let rows =
        [(RACE, "2,a"), (RACE, "8,a"), (RACE, "2,b"), (RACE, "8,b"), (".........", "4,b"), (RACE, "0,b")];
    let desk = Desk::of(&file("move,who", rows.into_iter().chain([(".........", "0,c")])));
    let arguments = "a.csv --grade move --base 0 --group-by who";
    let columns = ["who", "moves", "chances", "blunder_rate", "blunder_rate_low", "invalid_rate"];
    let lines = table(&desk, arguments).into_iter().map(|line| columns.map(|name| &*line[name]).join(" "));
    assert_eq!(
        lines.collect::<Vec<_>>(),
        ["a 2 2 0.500000 0.094531 0.000000", "b 4 2 0.500000 0.094531 0.250000", "c 1 0   0.000000"]
    );
    let markdown = desk.run(&format!("stats {arguments} --format markdown")).stdout;
    let ranking =
        "| 1 | `a` | 50.0% | 9.5–90.5% | 1 | 2 |\n| 2 | `b` | 66.7% | 20.8–93.9% | 2 | 3 |\n|  | `c` |  |";
    assert_has(&markdown, ranking);
    assert_eq!(table(&desk, "a.csv --grade move --base 0")[0]["blunders"], "2");
}

#[test]
fn groups_are_ranked_unless_they_are_numbers() {
    let desk = Desk::of(&file("move,who,step", [(RACE, "8,a,9"), (RACE, "2,b,10")]));
    let report = |column| {
        desk.run(&format!("stats a.csv --grade move --base 0 --format markdown --group-by {column}")).stdout
    };
    assert_has(&report("who"), "| 1 | `b` | 0% | 0.0–79.3% | 0 | 1 |\n| 2 | `a` |");
    assert_has(&report("step"), "| `9` | 100% | 20.7–100.0% | 1 | 1 |\n| `10` |");
}

#[test]
fn several_columns_make_a_group_and_added_ones_may_be_among_them() {
    let rows = [("x........", r#""a,b",c"#), ("x........", r#"a,"b,c""#), (RACE, r#" a ,"""""#), ("?", "a,")];
    let desk = Desk::of(&file("one,status", rows));
    let summary = desk.stats("a.csv --board board --group-by one,status,to_move");
    assert_eq!(group_names(&summary), [r#""a,b",c,o"#, r#"a,"""",x"#, r#"a,"b,c",o"#, "a,,"]);
    assert_eq!(summary["format"], 3);
    let lines = table(&desk, "a.csv --board board --group-by one:status,inarow_status");
    let lines =
        lines.iter().map(|line| ["one", "status", "inarow_status"].map(|name| &*line[name]).join("|"));
    assert_eq!(
        lines.collect::<Vec<_>>(),
        ["a||unreadable", "a|\"|in_play", "a|b,c|in_play", "a,b|c|in_play"]
    );

    let summary = desk.stats("a.csv --board board --group-by best_moves");
    assert_eq!((group_names(&summary).len(), &summary["groups"]["values"]["4"]["rows"]), (3, &2.into()));
    assert_has(&desk.refusal("stats a.csv --board board --group-by one,nothing"), "no column `nothing`");
}

#[test]
fn no_name_in_the_table_is_a_formula() {
    let names = ["=1+1", "+a", "-a", "@a", "\t=b", "a;=1", "-1.5", "a=b", "\x1b[31m"];
    let desk = Desk::of(&file("=who", names.map(|name| (RACE, format!("\"{name}\"")))));
    let mut written: Vec<_> =
        table(&desk, "a.csv --group-by 2").iter().map(|line| line["'=who"].clone()).collect();
    written.sort();
    assert_eq!(written, ["'+a", "'-a", "'=1+1", "'=b", "'@a", "-1.5", "\\u{1b}[31m", "a;'=1", "a=b"]);
}

#[test]
fn a_lost_game_is_drawn_with_its_turning_point_and_names_stay_text() {
    // The first game is drawn. In the second o loses, x lets it off, and o loses again at ply 4.
    let desk = Desk::of("one,two,moves\na,b,4 0 1 7 3 5 2 6 8\n<i>*a*,\x1b[31mb|,0 1 2 3 4 6 8\n");
    let report = |format| {
        desk.run(&format!(
            "stats a.csv --history moves --base 0 --each-move --agents one,two --format {format}"
        ))
        .stdout
    };
    assert_has(
        &report("text"),
        "\\u{1b}[31mb|\n    Line 3: lost as o to <i>*a*  xox/o../...  Could draw at ply 4, and lost at ply 7",
    );
    assert_has(
        &report("text"),
        "Line 3, `x../.../...`: o could draw. Played row 1, column 2; best is row 2, column 2",
    );
    assert_has(&report("markdown"), "| Line 3: lost as o to `<i>*a*` |");
    let page = report("html");
    let game = page.split("<details class=\"replay\">").nth(1).unwrap().split("</details>").next().unwrap();
    let steps: Vec<_> = game.split("class=\"step").skip(1).collect();
    let plies_with =
        |text: &str| Vec::from_iter((1..=steps.len()).filter(|ply| steps[ply - 1].contains(text)));
    assert_eq!(
        [plies_with("turning point"), plies_with(" checked"), plies_with("a blunder")],
        [&[4][..], &[4], &[2, 3, 4]]
    );
    assert_eq!([plies_with(": x wins"), plies_with(": draw")], [&[2, 4, 5, 6, 7][..], &[1, 3]]);
    assert_has(steps[3], "translate(10 30)\"><rect class=\"played\"");
    assert!(!page.contains("<i>") && !page.contains('\x1b'));

    desk.write("s.json", report("json").replace("\"turning_point\": 3", "\"turning_point\": 7"));
    assert_has(&desk.refusal("stats --merge s.json"), "don't add up");
}

#[test]
fn agents_make_the_groups_unless_others_are_named() {
    let desk = Desk::of("one,two,agent,moves\na,b,?,4 4 0\nb,a,?,4\n");
    let arguments = "a.csv --history moves --base 0 --each-move --agents one,two";
    assert_eq!(group_names(&desk.stats(arguments)), ["a", "b"]);
    let by_ply = desk.stats(&format!("{arguments} --group-by inarow_agent,ply"));
    assert_eq!(group_names(&by_ply), ["a,1", "b,1", "b,2", "b,3"]);

    desk.write("lists.json", by_ply.to_string());
    desk.write("boards.json", desk.stats("a.csv --history moves --base 0").to_string());
    assert_has(&desk.refusal("stats --merge lists.json boards.json"), "--each-move is not set here");
}
