//! Reports of whole games: the ranking, and whose faults are whose.

use super::*;

const LISTS: &str = "a.csv --history moves --base 0 --each-move --agents one,two";
/// x wins after a blunder by o.
const X_WINS: &str = "0 1 4 8 6 3 2";
const DRAWN: &str = "4 0 1 7 3 5 2 6 8";

fn games(games: impl IntoIterator<Item = String>) -> Desk {
    Desk::of(&format!("one,two,moves\n{}\n", Vec::from_iter(games).join("\n")))
}

/// `stuck` never blunders, but tries a taken cell again and again, and never finishes a game.
fn tournament() -> Desk {
    let round =
        [format!("strong,weak,{X_WINS}"), format!("weak,strong,{DRAWN}"), "strong,stuck,4 0 1 4 4 4".into()];
    games(round.into_iter().cycle().take(30))
}

#[test]
fn invalid_moves_count_against_an_agent_and_results_stand_beside_its_rank() {
    let desk = tournament();
    let text = squeezed(&desk.run(&format!("stats {LISTS}")).stdout);
    let places = [
        "30 games: 10 won by x, 10 drawn, 10 unfinished",
        "errors out of wins draws losses unfinished 1 strong 0%",
        "10 10 0 10 2 weak",
        "0 10 10 0 3 stuck 75.0% 59.8–85.8% 30 40 0 0 0 10",
        "More invalid moves: 30 of 40 moves (75.0%), against 0%.",
        "A: strong 10–10–0 0–0–0 (10) B: weak 0–10–10 C: stuck 0–0–0 (10)",
        "The play Blunder 10 of",
        "Invalid 30 of 220 moves (13.6%) are on taken cells.",
        "weak Line 2: lost as o to strong",
        "The log Note",
    ]
    .map(|part| text.find(part).unwrap_or_else(|| panic!("no {part:?} in {text}")));
    assert!(places.is_sorted(), "{text}");
    assert!(!["Problem", "has faults", "Symmetry classes"].iter().any(|word| text.contains(word)), "{text}");

    let said = desk.run(&format!("analyze {LISTS}")).stderr;
    assert_has(&said, "Blunder rate: 10.0% of 100 chances\nError rate: 30.8%, with the invalid moves\n");

    let play = &desk.stats(LISTS)["groups"]["values"]["stuck"]["play"];
    assert_eq!([&play["error_rate"], &play["unfinished"]], [&Value::from(0.75), &10.into()]);
    let table = desk.run(&format!("stats {LISTS} --format csv")).stdout;
    assert_has(&table, ",error_rate,error_rate_low,error_rate_high,wins,draws,losses,unfinished\n");
    assert_has(&table, &format!(",0.750000,{:.6},", play["error_rate_low"].as_f64().unwrap()));
}

#[test]
fn faults_of_the_log_are_told_at_the_top_and_listed_apart() {
    let desk = tournament();
    let mut summary = desk.stats(LISTS);
    summary["play"]["broken_games"] = 1.into();
    desk.write("s.json", summary.to_string());
    for format in ["text", "markdown", "html"] {
        let report = desk.run(&format!("stats --merge s.json --format {format}")).stdout;
        let sentence = "1 of 30 games (3.3%) is broken: its rows don't follow from each other.";
        let (top, rest) = report.split_once("Ranking by").unwrap();
        let (play, log) = rest.split_once("The log").unwrap();
        assert!(top.contains(sentence) && !play.contains("broken") && log.contains(sentence), "{report}");
    }
}

#[test]
fn of_many_agents_the_best_and_the_worst_have_their_true_ranks() {
    // Each tries a taken cell as often as its number says, so the worst have the most rows. Two share the top.
    let desk = games((0..60usize).map(|it| format!("host,bot{it},4 0 1 7 3{}", " 4".repeat(it))));
    let text = desk.run(&format!("stats {LISTS}")).stdout;
    assert_has(&text, "The 10 best and the 10 worst of the 61 groups");
    let lines = text.lines().skip_while(|line| !line.contains("rank  agent")).skip(1);
    let lines = lines.take_while(|line| !line.is_empty());
    let shown = Vec::from_iter(lines.map(|line| Vec::from_iter(line.split_whitespace().take(2)).join(" ")));
    let ranked = |it: usize| format!("{} bot{it}", it + 2);
    let mut expected = vec!["1 bot0".to_owned(), "1 host".into()];
    expected.extend((1..9).map(ranked).chain(["all others".into()]).chain((50..60).map(ranked)));
    assert_eq!(shown, expected);
    assert!(!text.contains("Each against each"));
}

#[test]
fn examples_sets_how_many_rows_and_lost_games_are_shown() {
    let desk = Desk::of(include_str!("../../fixtures/audit/matches.csv"));
    for (flag, lost, blunders) in
        [("", 9, 3), ("--examples 0", 0, 0), ("--examples 1", 3, 1), ("--examples 5", 15, 5)]
    {
        let text = desk.run(&format!("stats a.csv --each-move --agents x_agent,o_agent {flag}")).stdout;
        let listed = text.split("Blunder  ").nth(1).unwrap().split("Note").next().unwrap();
        assert_eq!(
            [text.matches(": lost as ").count(), listed.matches("Line ").count()],
            [lost, blunders],
            "{text}"
        );
    }
}

#[test]
fn the_opponent_is_a_column_and_a_group() {
    let desk = games(["a,b,4 0 1".into(), "c,a,4".into()]);
    let rows = desk.run(&format!("analyze {LISTS} --columns opponent")).stdout;
    let opponents = Vec::from_iter(rows.lines().map(|row| row.split(',').nth(3).unwrap()));
    assert_eq!(opponents, ["opponent", "b", "a", "b", "a"]);
    let by_opponent = tournament().run(&format!("stats {LISTS} --group-by opponent")).stdout;
    assert!(by_opponent.contains("By opponent") && !by_opponent.contains("rank"), "{by_opponent}");
    let summary = desk.stats(&format!("{LISTS} --group-by agent,opponent"));
    assert_eq!(
        Vec::from_iter(summary["groups"]["values"].as_object().unwrap().keys()),
        ["a,b", "b,a", "c,a"]
    );
    assert_has(&desk.refusal("analyze a.csv --history moves --base 0 --columns opponent"), "needs --agents");
}
