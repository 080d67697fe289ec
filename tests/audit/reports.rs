//! Text, Markdown and HTML.

use inarow::Batch;
use inarow::report::ReportFormat;

use super::*;

const FOR_PEOPLE: [&str; 3] = ["text", "markdown", "html"];

fn report(desk: &Desk, format: &str, arguments: &str) -> String {
    desk.run(&format!("stats --format {format} {arguments}")).stdout
}

#[test]
fn every_format_opens_with_the_same_findings_worst_first() {
    let desk = Desk::of(GAMES);
    for format in FOR_PEOPLE {
        let report = report(&desk, format, &format!("a.csv {ALL_AUDITS}"));
        let places = [
            "69 of 267 chances (25.8%) end in blunders",
            "24 of 464 labels (5.2%) are wrong.",
            "12 of 464 moves (2.6%) are off the board.",
            "6 positions carry labels that contradict each other.",
            "4 of 468 rows (0.9%) have boards that no game reaches.",
            "3 of 464 moves (0.6%) are on taken cells.",
            "181 of 464 legal rows (39.0%) repeat an earlier position.",
            "8 of 464 moves (1.7%) win later or lose sooner than they could.",
            "the error rate runs from 0% for ",
            "Symmetry classes",
            "--board board --marks x,o,.",
        ]
        .map(|text| report.find(text).unwrap_or_else(|| panic!("no {text:?} in {report}")));
        assert!(places.is_sorted(), "{report}");
    }
}

#[test]
fn text_has_every_table() {
    let text = squeezed(&report(&Desk::of(GAMES), "text", &format!("a.csv {ALL_AUDITS}")));
    for part in [
        "Line 3, `.../.../..x`: o could draw. Played `1,3`; best is `2,2`",
        "Status in play 464 99.1% illegal 4 0.9%",
        "Why illegal too many x 4 100%",
        "Perfect play x wins 89 19.2% o wins 29 6.2% draws 346 74.6%",
        "Distinct boards 283 Symmetry classes 171 Coverage 5.2% of the game's 5,478 boards",
        "value rows best slow blunder occupied off board expert",
        "careful 131 119 0 12 0 0",
        "marks rows x wins o wins draws 0 61 0 0 61",
        "Moves row,col, counted from 1",
    ] {
        assert_has(&text, part);
    }
}

#[test]
fn a_clean_file_is_said_to_be_clean() {
    let desk = Desk::with(&[("a.csv", "board,label,move\nxxoox.o..,x,9\n"), ("b.csv", "xo.......\n")]);
    let text = report(&desk, "text", "a.csv --label label --grade move --against b.csv");
    assert_eq!(
        (text.matches("  OK  ").count(), text.contains("Problem") || text.contains("Warning")),
        (5, false)
    );
    assert!(!report(&desk, "html", "a.csv").contains("Examples"));
}

#[test]
fn skipped_lines_are_among_the_findings() {
    let desk = Desk::of("My boards\nid,board\n1,xo.......\n\n\nid,board\n2,x........\n");
    let kinds = "1 title or comment, 2 empty, 1 repeated header";
    for format in FOR_PEOPLE {
        let report = report(&desk, format, "a.csv");
        let findings = report.split("Every row holds a legal board").next().unwrap();
        assert_has(findings, &format!("4 lines were skipped: {kinds}."));
    }
    assert_has(&desk.run("analyze a.csv").stderr, &format!("Skipped lines: {kinds}"));
    assert!(!report(&Desk::of(GAMES), "text", "a.csv").contains("skipped"));
}

#[test]
fn numbers_agree_with_their_nouns() {
    let said = |rows: &[(&str, &str)]| {
        Desk::of(&file("move", rows.to_vec())).run("analyze a.csv --grade move --base 0").stderr
    };
    let rows = [("x........", "1"), ("xx.oo....", "8")];
    assert_has(&said(&rows), "Perfect play: 1 x win, 1 draw\nMoves: 2 blunders\n");
    assert_has(&said(&rows[..1]), "Moves: 1 blunder\n");
    assert_has(&said(&rows.repeat(2)), "Perfect play: 2 x wins, 2 draws\n");
}

#[test]
fn the_extension_picks_the_format_unless_one_is_stated() {
    let desk = Desk::of(GAMES);
    for (name, flags, start) in [
        ("r.md", "", "# Audit"),
        ("r.markdown", "", "# Audit"),
        ("r.html", "", "<!DOCTYPE html>"),
        ("r.HTM", "", "<!DOCTYPE html>"),
        ("r.json", "", "{"),
        ("r.csv", "", "rows,"),
        ("r.txt", "", "Audit"),
        ("r.html", "--format text", "Audit"),
    ] {
        desk.run(&format!("stats a.csv -o {name} {flags}"));
        assert!(desk.read(name).starts_with(start), "{name} {flags}");
    }
}

#[test]
fn colour_reaches_only_a_terminal() {
    let desk = Desk::of(GAMES);
    let forced = desk.command().args(["stats", "a.csv"]).env("CLICOLOR_FORCE", "1").output().unwrap();
    assert!(forced.stdout.contains(&0x1b));
    desk.run("stats a.csv -o r.txt");
    let plain = Batch::default().stats(GAMES.as_bytes()).unwrap().render(ReportFormat::Text);
    assert!(!plain.contains('\x1b'));
    assert_eq!(desk.run("stats a.csv").stdout, desk.read("r.txt"));
    assert_eq!(plain.lines().count(), desk.read("r.txt").lines().count());
}

#[test]
fn the_page_needs_nothing_else_and_draws_its_examples() {
    let page = report(&Desk::of(GAMES), "html", &format!("a.csv {ALL_AUDITS}"));
    for outside in ["<script", "<link", "<img", "src=", "@import", "://"] {
        assert!(!page.contains(outside), "{outside}");
    }
    for (opening, closing) in [("url(#", ')'), ("href=\"#", '"')] {
        let ids: Vec<_> =
            page.split(opening).skip(1).map(|rest| rest.split(closing).next().unwrap()).collect();
        assert!(!ids.is_empty());
        ids.iter().for_each(|id| assert_has(&page, &format!("id=\"{id}\"")));
    }
    // On line 3, o took the top right corner, and only the centre draws.
    let figure = page.split("<figure>").find(|figure| figure.contains("<b>Line 3</b>")).unwrap();
    assert_has(figure, "translate(50 10)\"><rect class=\"played\"");
    assert_has(figure, "translate(30 30)\"><path class=\"better\"");
    assert_has(figure, "translate(50 50)\"><path class=\"x\"");
}

#[test]
fn any_grid_is_drawn() {
    for (size, view) in [("8x8", "160 160"), ("1x64", "1280 20"), ("64x1", "20 1280"), ("2x32", "640 40")] {
        let desk =
            Desk::of(&file("move", [(format!("{:.<62}xx", ""), "1"), (format!("{:.<63}x", ""), "63")]));
        let flags =
            format!("a.csv --board board --marks x,o,. --size {size} -k 2 --grade move --base 0 --budget 99");
        let page = report(&desk, "html", &flags);
        assert_has(&page, &format!("class=\"board\" viewBox=\"0 0 {view}\""));
        assert_has(&page, "class=\"line\"");
    }
}

#[cfg(unix)]
#[test]
fn names_and_values_stay_text() {
    let markup = "<b id='Z'>&amp;[a](b)*c*";
    for awkward in
        [markup.to_owned(), format!("`\\|{markup}"), format!("\x1b[31m\n# \u{9b}\u{202e}\x7f{markup}")]
    {
        let (name, other) = (format!("{awkward}.csv"), format!("{awkward}2.csv"));
        let rows = format!(
            "board,\"{awkward}\"\nxo.......,\"{awkward}\"\nx........,x\n\"{awkward}\",x\nx...o....,x\n"
        );
        let desk = Desk::with(&[(&name, &rows), (&other, &rows)]);
        let run = |format| {
            let flags = "--board 1 --header --label 2 --grade 2 --base 0 --group-by 2 --format".split(' ');
            let mut command = desk.command();
            command.arg("stats").args(flags).args([format, "--against", &other, &name, &other]);
            let output = command.env("CLICOLOR_FORCE", "1").output().unwrap();
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
        };
        for output in ["json", "csv", "text", "markdown", "html"].into_iter().flat_map(run) {
            let active = ["\x1b[31m\n", "\x1b[31m\\n", "\n# \u{9b}", "\u{9b}", "\u{202e}", "\x7f"];
            assert!(!active.iter().any(|code| output.contains(code)), "{output}");
        }
        let summary: Value = run("json")[0].parse().unwrap();
        assert_eq!(summary["groups"]["values"][&awkward]["rows"], 2);
        assert_has(&run("text")[0], markup);

        let [page, _] = run("html");
        assert!(!page.contains("<b id"));
        assert_has(&page, "&lt;b id='Z'&gt;&amp;amp;");

        let [markdown, _] = run("markdown");
        let outside_code: String = markdown.split('`').step_by(2).collect();
        assert!(
            !outside_code.contains("<b id") && !outside_code.contains("[a]") && !markdown.contains("\\|")
        );
        assert!(markdown.contains(markup) || markdown.contains("&#60;b id&#61;"));
    }
}
