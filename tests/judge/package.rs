//! Packages, used as judging systems use them. scripts/check-kattis-package runs the real tools.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;

use assert_cmd::Command;

use crate::Desk;
use crate::ended::Ended;

/// Runs a script of the package, from a folder that is not its own.
fn run(desk: &Desk, script: &str, arguments: &str, stdin: &str) -> Ended {
    let mut command = Command::new(desk.path().join(script));
    Ended::of(command.current_dir(desk.path()).args(arguments.split_whitespace()).write_stdin(stdin))
}

#[test]
fn the_validator_works_when_moved_and_only_build_and_run_are_executable() {
    for (flag, statement) in [("--seed=2", "statement"), ("--legacy", "problem_statement")] {
        let desk = Desk::with(&[]);
        assert_eq!(desk.judge(&format!("package fzu-2283 -o kim {flag}")).code, 0);
        let metadata = desk.read("kim/problem.yaml");
        assert_eq!(metadata.contains("problem_format_version: 2025-09\n"), flag != "--legacy");
        assert!(!metadata.contains("validation"));
        let entries = fs::read_dir(desk.path().join("kim")).unwrap().map(|it| it.unwrap().file_name());
        let expected = ["data", "input_validators", "problem.yaml", statement, "submissions"];
        assert_eq!(BTreeSet::from_iter(entries), BTreeSet::from(expected.map(Into::into)));
        assert!(desk.path().join("kim/submissions/accepted").is_dir());
        assert_eq!(
            ["validate", "strength"].map(|job| desk.judge(&format!("{job} fzu-2283 kim")).code),
            [0, 0]
        );

        let path = desk.path().join("the validator");
        fs::rename(desk.path().join("kim/input_validators/inarow"), &path).unwrap();
        fs::set_permissions(path.join("inarow"), fs::Permissions::from_mode(0o644)).unwrap();
        assert_eq!(run(&desk, "the validator/build", "", "").code, 0);
        let validate = |input: &str| run(&desk, "the validator/run", "--max_t 10 -h", input).code;
        assert_eq!(
            [validate(&desk.read("kim/data/sample/01.in")), validate("1\nx x .\n. . .\n. . .\nx\n")],
            [42, 43]
        );
    }
}

/// Packages `problem` as `p`, and gives its statement without the markup of typed text.
fn statement(desk: &Desk, problem: &str) -> String {
    assert_eq!(desk.judge(&format!("package {problem} -o p --program none")).code, 0);
    desk.read("p/statement/problem.en.tex").replace(r"\texttt", "").replace(['{', '}', '\\'], "")
}

#[test]
fn a_statement_says_what_its_problem_means() {
    let own = "version = 2\nfirst = 'either'\nto_move = 'o'\nmax_marks = 2\nquestion = 'mover_outcome'\n\
        answers = { win = '{score}', loss = '{score}', draw = 'd', illegal = 'no', too_many_x = 'x' }";
    for (problem, says, omits) in [
        (
            "kattis-tictactoecounting",
            "Here o is the number of games that go on from the case and are won by o",
            "drawn",
        ),
        ("dwite-connect4", "marks is the number of moves by both players, up to and including", "all cells"),
        ("timus-1195", "Each player has exactly 3 marks", "over already"),
        ("uva-10363", "print no.\nOtherwise print yes.", "yes if"),
        ("uva-10363", "1 to 1,000 cases", "at least"),
        ("poj-3075", "invalid if the game is not over\n  item valid if the game is over\n", "has won"),
        ("fzu-2283", "Kim win! if the player to move can force a win within 2 moves", "fewer marks"),
        ("own.toml", "score if the player to move wins, or if the player to move loses", "0 to 2"),
        ("own.toml", "x if x has too many marks\n  item no for any other reason", "second answer"),
        ("own.toml", "the turn of o.\nEach player has at most 2 marks", "at least"),
        ("dwite-connect4", "exactly 42 moves", "1 to 42"),
        ("leetcode-1275", "The line starts with [. The line ends with ].", "do not count"),
        ("poj-1568", "Each player has at least 2 marks", "16 marks"),
        ("poj-1568", "1 to 1,000 cases", "at least 1 case"),
    ] {
        let statement = statement(&Desk::with(&[("none", ""), ("own.toml", own)]), problem);
        assert!(statement.contains(says) && !statement.contains(omits), "{statement}");
    }
}

#[test]
fn a_package_states_and_enforces_a_limit_on_cases() {
    let desk = Desk::with(&[("none", ""), ("many.in", &("X........\n".repeat(1001) + "end\n"))]);
    assert!(statement(&desk, "poj-3075").contains("1 to 1,000 cases"));
    let validate = |path| desk.judge(&format!("validate p/input_validators/inarow/problem.toml {path}")).code;
    assert_eq!([validate("p"), validate("many.in")], [0, 1]);
}

#[test]
fn a_sample_repeats_no_case() {
    let desk = Desk::with(&[("none", "")]);
    statement(&desk, "dwite-connect4");
    assert_eq!(BTreeSet::from_iter(desk.read("p/data/sample/01.in").lines()).len(), 5);
}

#[test]
fn a_program_that_does_not_run_fails_the_build() {
    let desk = Desk::with(&[("other", "#!/no/such/loader\n")]);
    assert_eq!(desk.judge("package fzu-2283 -o kim --program other").code, 0);
    let built = run(&desk, "kim/input_validators/inarow/build", "", "");
    assert!(built.code == 1 && built.stderr.contains("--program"), "{built:?}");
}

#[test]
fn a_problems_words_stay_text() {
    let problem = r#"title = 'A: "b" #1 \input{c} 100%'
        question = 'status'
        answers = { legal = '$(a)--&', illegal = '~^_' }"#;
    let desk = Desk::with(&[("p.toml", problem)]);
    desk.judge("package p.toml -o p --legacy --program p.toml");
    assert!(desk.read("p/problem.yaml").starts_with(r#"name: "A: \"b\" #1 \\input{c} 100%""#));
    let statement = desk.read("p/problem_statement/problem.en.tex");
    assert!(
        statement.starts_with(r#"\problemname{A: "b" \#1 \textbackslash{}input\{c\} 100\%}"#),
        "{statement}"
    );
    assert!(
        statement.contains(r"{\$(a)-{}-{}\&}")
            && statement.contains(r"{\textasciitilde{}\textasciicircum{}\_}")
    );
}

#[test]
fn a_package_that_fails_leaves_nothing() {
    let desk = Desk::with(&[(
        "p.toml",
        "promise = ['won']\nmax_marks = 1\nquestion = 'status'\nanswers = { legal = 'y', illegal = 'n' }",
    )]);
    for arguments in ["p.toml --program p.toml", "fzu-2283 --program missing"] {
        assert_eq!(desk.judge(&format!("package {arguments} -o kim")).code, 2);
        assert!(!desk.path().join("kim").exists());
    }
}
