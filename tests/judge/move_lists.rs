//! Problems whose cases are lists of moves, against direct replays that share no code with `solve`.

use serde_json::json;

use crate::problem_kinds::assert_works;
use crate::strength::select;
use crate::{Desk, feed};

/// Whether the mark at a cell is on a run of `length` or more.
fn ends_game<const COLUMNS: usize>(grid: &[[u8; COLUMNS]], row: usize, column: usize, length: usize) -> bool {
    let at = |r: isize, c: isize| grid.get(r as usize).and_then(|cells| cells.get(c as usize)).copied();
    let run = |down: isize, right: isize| {
        (1..)
            .take_while(|i| {
                at(row as isize + i * down, column as isize + i * right) == Some(grid[row][column])
            })
            .count()
    };
    [(0, 1), (1, 0), (1, 1), (1, -1)]
        .into_iter()
        .any(|(down, right)| 1 + run(down, right) + run(-down, -right) >= length)
}

#[test]
fn leetcode_1275_on_every_allowed_case() {
    fn play(grid: [[u8; 3]; 3], list: &str, plies: u8, cases: &mut Vec<(String, &str)>) {
        for (row, column) in (0..9).map(|cell| (cell / 3, cell % 3)).filter(|&(r, c)| grid[r][c] == 0) {
            let (mut grid, list) = (grid, format!("{list},[{row},{column}]"));
            grid[row][column] = 1 + plies % 2;
            let answer = match plies {
                _ if ends_game(&grid, row, column, 3) => ["A", "B"][usize::from(plies % 2)],
                8 => "Draw",
                _ => "Pending",
            };
            cases.push((format!("[{}]\n", &list[1..]), answer));
            if answer == "Pending" {
                play(grid, &list, plies + 1, cases);
            }
        }
    }
    let mut cases = Vec::new();
    play([[0; 3]; 3], "", 0, &mut cases);
    assert_eq!(cases.len(), 549_945);

    let desk = Desk::new();
    desk.write("many.toml", desk.judge("list leetcode-1275").stdout.replace("single", "end_of_file"));
    let solved =
        desk.feed("solve many.toml", cases.iter().map(|(list, _)| list.as_str()).collect::<String>());
    assert_eq!(solved.stderr, "");
    assert!(solved.stdout.lines().eq(cases.iter().map(|&(_, answer)| answer)));
}

#[test]
fn dwite_connect_four_on_random_games() {
    let winner = |columns: &[usize]| {
        let (mut grid, mut heights) = ([[0; 7]; 6], [0; 7]);
        let last = columns.iter().enumerate().position(|(ply, &column)| {
            grid[heights[column]][column] = 1 + ply as u8 % 2;
            heights[column] += 1;
            ends_game(&grid, heights[column] - 1, column, 4)
        })?;
        Some(format!("{}-{}\n", ["RED", "BLUE"][last % 2], last + 1))
    };
    let (mut rng, mut input, mut answers) = (fastrand::Rng::with_seed(4), String::new(), String::new());
    let mut columns: Vec<usize> = (0..42).map(|cell| cell % 7).collect();
    for _ in 0..20_000 {
        rng.shuffle(&mut columns);
        if let Some(answer) = winner(&columns) {
            input.extend(columns.iter().map(|column| (column + 1).to_string()).chain(["\n".to_owned()]));
            answers += &answer;
        }
    }
    let solved = feed("solve dwite-connect4", input);
    assert!(solved.stderr.is_empty() && solved.stdout == answers, "{}", solved.stderr);
}

#[test]
fn gravity_means_connect_four_unless_the_file_says_more() {
    let problem = "gravity = true\nframing = 'end_of_file'\neach_move = '{column}'\nquestion = 'status'\n\
                   [answers]\nlegal = 'on'\nx_won = 'x'\nillegal = 'no'\n";
    let desk = Desk::with(&[("p.toml", problem), ("a.in", "6 0 6 0 6 0 6\n6 0 6 0 6\n")]);
    assert_eq!(desk.judge("solve p.toml a.in").stdout, "x\non\n");
}

#[test]
fn a_bad_list_gets_its_column_and_cause() {
    for (problem, input, fault) in [
        (
            "leetcode-1275",
            "[[0,0],[3,1]]\n",
            "1:8: case 1: expected a move from [0,0] to [2,2], found \"[3,1]]\"",
        ),
        ("leetcode-1275", "[[0,0]\n", "1:7: case 1: expected \"]\", found the end of the line"),
        ("leetcode-1275", "[[0,0][1,1]]\n", "1:7: case 1: expected \",\", found \"[1,1]]\""),
        ("leetcode-1275", "[[0, 0]]\n", "1:1: this must be written \"[[0,0]]\""),
        ("leetcode-1275", "[[0,0],[0,0]]\n", "1:1: case 1: the board is illegal: a move is on a taken cell"),
        (
            "leetcode-1275",
            "[[0,0],[1,0],[0,1],[1,1],[0,2],[2,2]]\n",
            "1:1: case 1: the board is illegal: play went on",
        ),
        ("dwite-connect4", "128\n", "1:3: case 1: expected a move from 1 to 7, found \"8\""),
        ("dwite-connect4", "1212121\n", "1:1: case 1: a cell is never marked"),
        ("dwite-connect4", &"1234567".repeat(7), "1:43: case 1: more moves than the 42 cells of the board"),
    ] {
        let validated = feed(&format!("validate {problem}"), input);
        assert!(
            validated.code == 1 && validated.stdout.starts_with(&format!("stdin:{fault}")),
            "{validated:?}"
        );
    }
    assert_eq!(feed("solve leetcode-1275", " [ [0, 0] ,\t[1,1]] ").stdout, "Pending\n");
    assert!(feed("solve dwite-connect4", "1111111").stderr.contains("so it has no answer"));
    assert_eq!(feed("solve dwite-connect4", "1212121111").stdout, "RED-7\n");
}

#[test]
fn the_usual_wrong_replays_are_caught_by_the_games_that_show_them() {
    let caught = |game: &str| {
        let rest = "1234567".chars().flat_map(|column| vec![column; 6 - game.matches(column).count()]);
        let desk = Desk::with(&[("a.in", &format!("{game}{}\n", rest.collect::<String>()))]);
        select(&desk.json("strength dwite-connect4 a.in")["mistakes"], "fate", json!("caught"), "mistake")
    };
    assert_eq!(caught("1212121"), ["plays_on"]);
    assert_eq!(caught("1122443"), ["plays_on", "misses_middle"]);
    assert_eq!(caught("112244553"), ["plays_on", "misses_middle", "misses_long_line"]);
    // Red has the last two cells of the second row, and the first two of the bottom row.
    assert!(caught("162763734353").contains(&"wraps_around".to_owned()));
}

#[test]
fn lists_may_be_illegal_or_lead_to_any_question() {
    assert_works(
        "each_move = '{cell}'\nbase = 1\nquestion = 'outcome'\n\
         answers = { x = 'x', o = 'o', draw = '=', cell_taken = 'taken', illegal = 'late' }",
        "4\n1 2\n5\n1 1\n1 4 2 5 3 6\n",
        "x\n=\ntaken\nlate\n",
    );
    assert_works(
        "each_move = '{row} {column}'\nquestion = 'win_within'\nmoves = 2\nanswers = { yes = 'y', no = 'n' }",
        "2\n0 0 1 0 0 1 1 1\n0 0 1 0 0 1 1 1 0 2 0 2\n",
        "y\nn\n",
    );
}
