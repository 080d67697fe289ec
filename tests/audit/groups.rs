use inarow::stats::Groups;

use super::*;

#[test]
fn values_are_trimmed_and_otherwise_kept_apart() {
    let desk = Desk::with(&[]);
    let rows: [&[u8]; 8] = [b"a", b" a ", b"\"a\"", b"A", b"", b"caf\xe9", b"caf\xe8", b"a"];
    let rows = rows.map(|value| [b"xo.......,", value, b"\n"].concat()).concat();
    desk.write("a.csv", [&b"board,who\n"[..], &rows, b"xxxxx....,a\nnonsense,a\n"].concat());
    let groups = &desk.stats("a.csv --group-by who")["groups"]["values"];
    let names: Vec<_> = groups.as_object().unwrap().keys().collect();
    assert_eq!(names, ["", "A", "a", r"caf\xe8", r"caf\xe9"]);
    assert_eq!(counts(&groups["a"]["status"]), "illegal=1 in_play=4 unreadable=1");
    assert_eq!(counts(&groups["a"]["outcome"]), "x=4");
}

#[test]
fn values_that_differ_in_one_byte_or_in_length_are_kept_apart() {
    let values: Vec<_> = (0..40).flat_map(|len| ["a", "b"].map(|last| "a".repeat(len) + last)).collect();
    let rows = values.iter().chain(&values).map(|value| ("xo.......", value));
    let groups = &Desk::of(&file("who", rows)).stats("a.csv --group-by who")["groups"]["values"];
    values.iter().for_each(|value| assert_eq!(groups[value]["rows"], 2, "{value}"));
}

#[test]
fn past_the_cap_the_first_values_in_order_keep_exact_counts() {
    // Each value comes twice, far apart, and the least come last.
    let values = (0..3 * Groups::MAX).rev().map(|number| format!("{number:05}"));
    let long = "0".repeat(Groups::MAX_VALUE_BYTES + 1);
    let rows = values.clone().chain([long]).chain(values).map(|value| ("xo.......", value));
    let batch = sharing_out::batch(|batch| batch.audits.group_by = Some("who".into()));
    let text = file("who", rows);
    for threads in [1, 3] {
        let summary = sharing_out::on_threads(threads, || batch.stats(text.as_bytes()).unwrap());
        let groups = summary.groups.as_ref().unwrap();
        let kept = groups.values.iter().map(|(value, counts)| (value.clone(), counts.rows));
        assert!(kept.eq((0..Groups::MAX).map(|number| (format!("{number:05}"), 2))));
        assert_eq!(groups.others.rows as usize, 4 * Groups::MAX + 1);

        let report = summary.render(inarow::report::ReportFormat::Text);
        assert_has(&report, "`who` has values with no group of their own, on 40,001 rows.");
        assert_has(&report, "all others  59,971");
        assert!(report.lines().count() < 100);
    }
}

#[test]
fn analyze_needs_a_place_for_the_groups() {
    let desk = Desk::of(GAMES);
    assert_has(&desk.refusal("analyze a.csv --group-by player"), "--stats");
    desk.run(&format!("analyze a.csv {ALL_AUDITS} --stats s.json"));
    assert_eq!(desk.read("s.json").parse::<Value>().unwrap(), desk.stats(&format!("a.csv {ALL_AUDITS}")));
}
