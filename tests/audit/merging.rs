//! `stats --merge`

use inarow::stats::Groups;

use super::*;

/// Saves the summaries of two shards, each a file's text and its flags, and merges them.
fn merge(shards: [(&str, &str); 2]) -> Result<Value, String> {
    let desk =
        Desk::with(&[("one.csv", "xo.......\n"), ("same.csv", "b\nxo.......\n"), ("two.csv", "x........\n")]);
    for (name, (text, flags)) in ["a", "b"].into_iter().zip(shards) {
        desk.write(name, text);
        let ended = desk.run(&format!("stats {name} -o {name}.json {flags}"));
        assert_eq!(ended.code, 0, "{ended:?}");
    }
    let ended = desk.run("stats --merge a.json b.json --format json");
    if ended.code == 2 { Err(ended.stderr) } else { Ok(ended.stdout.parse().unwrap()) }
}

#[test]
fn a_file_cut_into_pieces_merges_into_its_own_summary() {
    let cut = GAMES.match_indices('\n').nth(200).unwrap().0 + 1;
    let by_number = "--label 6 --grade 4,5 --group-by 2";
    let merged = merge([(&GAMES[..cut], ALL_AUDITS), (&GAMES[cut..], by_number)]).unwrap();
    let whole = Desk::of(GAMES).stats(&format!("a.csv {ALL_AUDITS}"));
    for (key, value) in whole.as_object().unwrap() {
        match &**key {
            "distinct" | "duplicates" | "conflicting_labels" => assert_eq!(merged.get(key), None),
            "inputs" | "examples" => {}
            _ => assert_eq!(&merged[key], value, "{key}"),
        }
    }
}

#[test]
fn other_stated_rules_are_refused_by_their_flag() {
    let rows = "board,a,b\nxo.......,x,4\n";
    for (one, other, flag) in [
        ("", "--size 1x9 -k 3", "--size"),
        ("", "-k 2", "--line"),
        ("", "--misere", "--misere"),
        ("", "--first either", "--first"),
        ("--to-move x", "--to-move o", "--to-move"),
        ("--first either", "--turn a", "--turn"),
        ("--label a", "", "--label"),
        ("--label a", "--label b", "--label"),
        ("", "--grade b --base 0", "--grade"),
        ("--grade b --base 0", "--grade b --base 1", "--base"),
        ("--group-by a", "--group-by b", "--group-by"),
        ("--against one.csv", "--against two.csv", "--against"),
        ("--against one.csv", "", "--against"),
        ("--against a", "--against two.csv", "--against"),
    ] {
        assert_has(&merge([(rows, one), (rows, other)]).unwrap_err(), &format!("b.json: {flag} is "));
    }
}

#[test]
fn other_guesses_are_refused_until_the_flag_is_given() {
    let labelled = |rows: [(&str, &str); 2]| file("label", rows);
    let outcomes = labelled([("xo.......", "1"), ("xx.oo...x", "-1")]);
    let for_the_mover = labelled([("xx.oo...x", "1"), ("xo..x....", "-1")]);
    let no_losses = labelled([("xo.......", "1"), ("x........", "0")]);
    for (other, flag, setting) in
        [(&for_the_mover, "--label-means", "outcome"), (&no_losses, "--label-values", "0=draw")]
    {
        let refusal = merge([(&outcomes, "--label label"), (other, "--label label")]).unwrap_err();
        assert_has(&refusal, &format!("Count them all with the same {flag}"));
        let flags = format!("--label label {flag} {setting}");
        assert_eq!(merge([(&outcomes, "--label label"), (other, &flags)]).unwrap()["rows"], 4);
    }
}

#[test]
fn differences_that_change_no_count_are_no_obstacle() {
    let in_play = "board,label,move\nxxoox.o..,p1,9\n";
    let finished = "{\"cells\":[1,1,1,-1,-1,0,0,0,0],\"LABEL\":\"p1\",\"move\":null}\n";
    let merged = merge([
        (finished, "--label label --label-values p1=x,p2=o --grade move --against one.csv"),
        (in_play, "--label label --label-values P2=o,p1=x,tie=draw --grade move --against same.csv"),
    ]);
    let merged = merged.unwrap();
    assert_eq!((&merged["rules"]["label_means"], &merged["rules"]["base"]), (&"outcome".into(), &1.into()));
    assert_eq!([counts(&merged["labels"]), counts(&merged["grades"])], ["right=2", "best=1 game_over=1"]);
}

#[test]
fn a_file_to_compare_with_must_not_change_between_shards() {
    let desk = Desk::of("xo.......\n");
    for (name, other) in [("a", "x........\n"), ("b", "xo.......\n")] {
        desk.write("train.csv", other);
        desk.run(&format!("stats a.csv --against train.csv -o {name}.json"));
    }
    assert_has(&desk.refusal("stats --merge a.json b.json"), "--against train.csv held other positions");
}

#[test]
fn groups_past_the_cap_merge_exactly() {
    let batch = sharing_out::batch(|batch| batch.audits.group_by = Some("who".into()));
    let stats = |numbers: &[usize]| {
        batch
            .stats(file("who", numbers.iter().map(|number| ("xo.......", number.to_string()))).as_bytes())
            .unwrap()
    };
    let mut rng = fastrand::Rng::with_seed(1);
    let numbers: Vec<_> = (0..5 * Groups::MAX).map(|_| rng.usize(..3 * Groups::MAX)).collect();
    let (few, many) = numbers.split_at(Groups::MAX / 2);
    let mut merged = stats(few);
    merged.merge(&stats(many)).unwrap();
    assert!(merged.groups == stats(&numbers).groups);
}

/// Written by the first release. Never regenerate it.
const VERSION_1: &str = include_str!("../../fixtures/audit/summary-v1.json");

#[test]
fn a_summary_of_format_1_opens_and_merges_with_a_new_one() {
    let desk = Desk::with(&[("old.json", VERSION_1), ("a.csv", GAMES), ("other.csv", "xo.......\n")]);
    let (old, opened) = (VERSION_1.parse::<Value>().unwrap(), desk.stats("--merge old.json"));
    for key in ["rows", "status", "outcome", "labels", "grades", "overlap", "distinct", "moves", "examples"] {
        assert_eq!(opened[key], old[key], "{key}");
    }
    assert_eq!([&old["format"], &opened["format"], &desk.stats("a.csv")["format"]], [1, 3, 3]);
    desk.run(&format!("stats a.csv {ALL_AUDITS} --against other.csv -o new.json"));
    assert_has(&desk.run("stats --merge old.json").stdout, "This is no fair rate");
    for order in ["old.json new.json", "new.json old.json"] {
        desk.run(&format!("stats --merge {order} -o both.json"));
        // The old one never counted it, so no part of the whole may claim to know it.
        assert!(desk.read("new.json").contains("\"play\"") && !desk.read("both.json").contains("\"play\""));
        assert_eq!(desk.stats("--merge both.json")["rows"], 468 + 4);
    }
}

/// Written by the last release of format 2, from the first six games of `matches.csv`. Never regenerate it.
const VERSION_2: &str = include_str!("../../fixtures/audit/summary-v2.json");

#[test]
fn a_summary_of_format_2_opens_and_merges_without_the_results_that_it_lacks() {
    let games = Vec::from_iter(include_str!("../../fixtures/audit/matches.csv").lines().take(7)).join("\n");
    let desk = Desk::with(&[("old.json", VERSION_2), ("a.csv", &games)]);
    let new = desk.stats("a.csv --each-move --agents x_agent,o_agent --history moves --base 0");
    // That release refuses a later format. It must, for it knows nothing of broken games.
    assert!(new["format"].as_u64() > VERSION_2.parse::<Value>().unwrap()["format"].as_u64());
    desk.write("new.json", new.to_string());
    for order in ["old.json", "old.json new.json", "new.json old.json"] {
        let (merged, copies) = (desk.stats(&format!("--merge {order}")), order.split(' ').count() as u64);
        assert_eq!(merged["play"]["games"], 6 * copies);
        for play in ["/play", "/groups/values/random/play"] {
            let [own, new] = [&merged, &new].map(|summary| summary.pointer(play).unwrap());
            assert_eq!(
                (&own["error_rate"], own.get("wins"), own.get("broken_games")),
                (&new["error_rate"], None, None)
            );
        }
        assert!(merged["groups"].get("pairings").is_none());
        let page = desk.run(&format!("stats --merge {order} --format html")).stdout;
        assert_has(&page, ": lost as o to <code>perfect</code>");
        assert!(!page.contains("No game is broken"));
    }
}

#[test]
fn what_is_no_sound_summary_is_refused() {
    let edit = |mut summary: Value, place: &str, value: Value| {
        *summary.pointer_mut(place).unwrap() = value;
        summary.to_string()
    };
    let edited = |place, value| edit(VERSION_1.parse().unwrap(), place, value);
    let recent = Desk::of(GAMES).stats(&format!("a.csv {ALL_AUDITS}"));
    let edited_play = |place, count: u64| edit(recent.clone(), place, count.into());
    for (text, complaint) in [
        (GAMES.to_owned(), "not a summary"),
        (VERSION_1[..500].to_owned(), "not a summary"),
        (edited("/format", 4.into()), "has format 4"),
        (edited_play("/play/chances", 68), "don't add up"),
        (edited_play("/play/chances", 450), "don't add up"),
        (edited_play("/by_marks/4/play/win_to_draw", 69), "don't add up"),
        (edited_play("/groups/values/expert/play/missed_wins", 1), "don't add up"),
        (edited("/rows", 5.into()), "don't add up"),
        (edited("/labels/wrong", u64::MAX.into()), "don't add up"),
        (edited("/overlap/exact", 3.into()), "don't add up"),
        (edited("/moves/best", vec![1].into()), "don't add up"),
        (edited("/groups/others/grades", Value::Null), "don't add up"),
        (edited("/examples/blunder/0/input", 1.into()), "don't add up"),
    ] {
        assert_has(&Desk::with(&[("s.json", &text)]).refusal("stats --merge s.json"), complaint);
    }
}
