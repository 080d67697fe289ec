//! Reading files of games with gravity, and reporting on them.

use serde_json::{Value, json};

use crate::support::{asked, assert_boards, counts, inarow, inarow_in, stats, table};

/// A game on 6x7, played the plain way.
#[derive(Clone, Default)]
struct Played {
    columns: Vec<usize>,
    /// The marks of each column, from the bottom.
    stacks: [Vec<char>; 7],
}

impl Played {
    fn then(&self, column: usize) -> Played {
        let mut next = self.clone();
        next.stacks[column].push(['x', 'o'][self.columns.len() % 2]);
        next.columns.push(column);
        next
    }

    fn at(&self, height: usize, column: usize) -> char {
        self.stacks[column].get(height).copied().unwrap_or('.')
    }

    fn cells(&self, order: &str) -> Vec<char> {
        let cell = |index: usize| match order {
            "rows" => self.at(5 - index / 7, index % 7),
            "rows-up" => self.at(index / 7, index % 7),
            "columns" => self.at(5 - index % 6, index / 6),
            _ => self.at(index % 6, index / 6),
        };
        (0..42).map(cell).collect()
    }

    fn board(&self) -> String {
        String::from_iter(self.cells("rows"))
    }

    fn coded(&self, order: &str, symbols: [&str; 3]) -> Vec<String> {
        self.cells(order).into_iter().map(|cell| symbols["xo.".find(cell).unwrap()].into()).collect()
    }

    fn digits(&self) -> String {
        self.columns.iter().map(|column| (column + 1).to_string()).collect()
    }

    /// The columns that neither are full nor end the game.
    fn quiet_moves(&self) -> Vec<usize> {
        let game = inarow::Game::connect_four();
        let is_quiet = |next: Played| {
            let board = game.parse(&next.board()).unwrap();
            !inarow::Player::BOTH.iter().any(|&side| game.has_line(board.marks(side)))
        };
        (0..7).filter(|&column| self.stacks[column].len() < 6 && is_quiet(self.then(column))).collect()
    }
}

/// Seeded games in play, with as many moves as each of `plies`.
fn games(plies: impl IntoIterator<Item = usize>) -> Vec<Played> {
    let mut rng = fastrand::Rng::with_seed(14);
    let mut attempt = |plies| {
        (0..plies).try_fold(Played::default(), |game, _| Some(game.then(rng.choice(game.quiet_moves())?)))
    };
    plies
        .into_iter()
        .map(|plies| std::iter::repeat_with(|| attempt(plies)).flatten().next().unwrap())
        .collect()
}

fn endgames() -> Vec<Played> {
    games((0..60).map(|index| 29 + index % 6))
}

#[track_caller]
fn assert_games(flags: &str, input: &str, games: &[Played]) {
    let boards = Vec::from_iter(games.iter().map(Played::board));
    assert_boards(&format!("--gravity{flags}"), input, &Vec::from_iter(boards.iter().map(String::as_str)));
}

fn lines(rows: impl IntoIterator<Item = String>) -> String {
    rows.into_iter().map(|row| row + "\n").collect()
}

/// The last column that `analyze` adds.
#[track_caller]
fn added(flags: &str, input: &str) -> Vec<String> {
    let ran = inarow(&format!("analyze --gravity --format tsv {flags}"), input);
    assert!(ran.code < 2, "{ran:#?}");
    ran.stdout.lines().skip(1).map(|line| line.rsplit('\t').next().unwrap().into()).collect()
}

#[test]
fn resting_marks_give_the_order_of_the_cells() {
    let games = games(6..26);
    for order in ["rows", "rows-up", "columns", "columns-up"] {
        assert_games(
            "",
            &lines(games.iter().map(|game| game.coded(order, ["x", "o", "b"]).join(","))),
            &games,
        );
        let nested = |game: &Played| {
            let cells = game.coded(order, ["1", "2", "0"]);
            let lists =
                cells.chunks(if order.starts_with("rows") { 7 } else { 6 }).map(|list| list.join(","));
            format!("{{\"board\":[[{}]]}}", Vec::from_iter(lists).join("],["))
        };
        assert_games("", &lines(games.iter().map(nested)), &games);
    }
    let names = Vec::from_iter(('a'..='g').flat_map(|file| (1..=6).map(move |rank| format!("{file}{rank}"))));
    let named =
        table(&names.join(","), games.iter().map(|game| game.coded("columns-up", ["R", "Y", "e"]).join(",")));
    assert_games("", &named, &games);
    assert_games(" --order columns-up", &named, &games);
}

#[test]
fn a_few_boards_are_not_turned_over_in_silence() {
    let upside_down = |count: usize| {
        table("board", games(8..8 + count).iter().map(|game| String::from_iter(game.cells("rows-up"))))
    };
    assert_eq!(counts("--gravity", &upside_down(1), ["reasons/floating"]), [1]);
    asked("--gravity --budget 1", &upside_down(3), "--order rows-up");
}

#[test]
fn orders_of_moves_tell_the_sides_where_counts_are_level() {
    // In most games either side might have started, but not where o always answers on top.
    let answered = |column| [column, column, 0, 0].into_iter().fold(Played::default(), |it, at| it.then(at));
    let games = Vec::from_iter(games([8; 40]).into_iter().chain((1..7).map(answered)));
    let coded = |symbols| lines(games.iter().map(|game| game.coded("columns-up", symbols).join(",")));
    asked("--gravity --budget 1", &coded(["2", "1", "0"]), "--marks 2,1,0 --first x");
    assert_games("", &coded(["a", "z", "."]), &games);
    assert_games("", &coded(["z", "a", "."]), &games);
}

#[test]
fn boards_from_the_movers_side_are_a_question() {
    let symbols = |game: &Played| {
        if game.columns.len().is_multiple_of(2) { ["1", "-1", "0"] } else { ["-1", "1", "0"] }
    };
    let input = lines(
        games((0..40).map(|index| 4 + index % 12))
            .iter()
            .map(|game| game.coded("rows", symbols(game)).join(",")),
    );
    let flags = asked("--gravity --budget 1", &input, "--marks 1,-1,0 --to-move x");
    assert_eq!(counts(&flags, &input, ["status/in_play"]), [40]);
}

#[test]
fn gravity_that_is_not_stated_is_a_question() {
    let games = games(8..20);
    let cells = lines(games.iter().map(|game| game.coded("columns-up", ["x", "o", "b"]).join(",")));
    stats("", &cells).assert_refused("--gravity   ");
    stats("", &table("board", [games[0].board()])).assert_refused("--gravity   ");
    asked("--budget 1 --base 1", &table("moves", games.iter().map(Played::digits)), "--gravity");
    stats("", &lines(games.iter().map(Played::digits))).assert_refused("For Connect Four, give --gravity");
}

#[test]
fn every_notation_of_columns_gives_the_same_boards() {
    let games = games(3..23);
    type Spell = fn(usize, usize) -> String;
    let notations: [(Spell, &str); 10] = [
        (|column, _| format!("{}", column + 1), ""),
        (|column, _| format!("{column}"), ""),
        (|column, _| format!("{column}"), ", "),
        (|column, _| format!("{}", column + 1), "-"),
        (|column, _| format!("{}", char::from(b'a' + column as u8)), ""),
        (|column, _| format!("'{}'", char::from(b'A' + column as u8)), ", "),
        (|column, height| format!("{}{}", char::from(b'a' + column as u8), height + 1), " "),
        (|column, height| format!("({}, {column})", 5 - height), " "),
        (|column, _| format!("{{'column': {column}}}"), ", "),
        (|column, _| format!("col {}", column + 1), " "),
    ];
    for (spell, joint) in notations {
        let list = |game: &Played| {
            let height =
                |ply: usize| game.columns[..ply].iter().filter(|&&it| it == game.columns[ply]).count();
            Vec::from_iter((0..game.columns.len()).map(|ply| spell(game.columns[ply], height(ply))))
                .join(joint)
        };
        assert_games("", &table("moves", games.iter().map(|game| format!("\"{}\"", list(game)))), &games);
        if !joint.contains(',') && joint != " " {
            assert_games("", &lines(games.iter().map(list)), &games);
        }
    }
    let ragged = |game: &Played| Vec::from_iter(game.digits().chars().map(String::from)).join(",");
    assert_games("", &lines(games.iter().map(ragged)), &games);
}

#[test]
fn digits_that_passed_through_a_number_are_read_only_if_none_is_lost() {
    let (short, long) = (games(8..16), games(17..30));
    assert_games("", &table("moves", short.iter().map(|game| game.digits() + ".0")), &short);
    let rounded = |game: &Played| format!("{:0<1$}", &game.digits()[..15], game.columns.len());
    let input = table("moves", short.iter().map(Played::digits).chain(long.iter().map(rounded)));
    assert_eq!(
        counts("--gravity --base 1 --budget 1", &input, ["status/in_play", "reasons/bad_move"]),
        [8, 13]
    );
}

#[test]
fn a_list_that_breaks_a_rule_says_which() {
    let input = "moves\n4 4 4 4 4 4 4\n1 2 1 2 1 2 1 3\n4 8\n1 2 1 2 1 2 1\nd1 d3\nd1 d6\n";
    let reasons = added("--history moves --base 1 --columns reason", input);
    assert_eq!(reasons, ["column_full", "played_after_win", "bad_move", "", "floating", "cell_taken"]);
}

#[test]
fn every_form_of_a_move_gets_the_grade_that_its_column_has() {
    let (games, mut rng) = (endgames(), fastrand::Rng::with_seed(1));
    let boards = table("board", games.iter().map(Played::board));
    let [best, safe] =
        ["best_moves", "safe_moves"].map(|column| added(&format!("--columns {column}"), &boards));
    let moves = Vec::from_iter(games.iter().map(|_| rng.usize(0..7)));
    let grade = |row: usize| match moves[row].to_string() {
        _ if games[row].stacks[moves[row]].len() == 6 => "occupied",
        column if best[row].contains(&column) => "best",
        column if safe[row].contains(&column) => "slow",
        _ => "blunder",
    };
    let expected = Vec::from_iter((0..games.len()).map(grade));
    assert!(["occupied", "best", "slow", "blunder"].iter().all(|grade| expected.contains(grade)));

    fn weights(column: usize, [other, own]: [&str; 2]) -> String {
        Vec::from_iter((0..7).map(|at| if at == column { own } else { other })).join(",")
    }
    type Spell = fn(usize, usize) -> String;
    let forms: [(&str, &str, Spell); 7] = [
        ("move", "move --base 0", |column, _| column.to_string()),
        ("move", "move --base 1", |column, _| format!("{{'column':{}}}", column + 1)),
        ("move", "move", |column, _| char::from(b'a' + column as u8).into()),
        ("move", "move", |column, _| format!("\"[{}]\"", weights(column, ["0.05", "0.7"]))),
        ("a,b,c,d,e,f,g", "a:g", |column, _| weights(column, ["0", "1"])),
        ("row,col", "row,col --base 0", |column, height| format!("{},{column}", 5 - height.min(5))),
        ("col,row", "col,row --base 1", |column, height| format!("{},{}", column + 1, height.min(5) + 1)),
    ];
    for (names, flags, spell) in forms {
        let row = |(game, &column): (&Played, &usize)| {
            format!("{},{}", game.board(), spell(column, game.stacks[column].len()))
        };
        let input = table(&format!("board,{names}"), games.iter().zip(&moves).map(row));
        assert_eq!(added(&format!("--columns grade --grade {flags}"), &input), expected, "{flags}");
    }
}

#[test]
fn an_agent_that_plays_full_columns_is_not_given_the_base_that_flatters_it() {
    let full = [3; 6].into_iter().fold(Played::default(), |it, column| it.then(column)).board();
    let moves = |last: usize| {
        table("board,move", (0..40).map(|row| format!("{full},{}", if row < last { 7 } else { 4 })))
    };
    let flags = "--gravity --budget 1 --grade move --before-move";
    assert_eq!(counts(flags, &moves(6), ["rules/base", "grades/occupied"]), [1, 34]);
    asked(flags, &moves(1), "--base 1");
    asked(flags, &moves(0), "--base 1");
}

#[test]
fn boards_that_hold_their_moves_are_a_question() {
    let games = endgames();
    let row = |game: &Played, board: String| format!("{board},{}", game.columns.last().unwrap());
    let before = |game: &Played| {
        game.columns[..game.columns.len() - 1].iter().fold(Played::default(), |it, &column| it.then(column))
    };
    let after = table("board,move", games.iter().map(|game| row(game, game.board())));
    asked("--gravity --grade move --base 0", &after, "--after-move --base 0");
    let before = table("board,move", games.iter().map(|game| row(game, before(game).board())));
    let flags = "--grade move --base 0 --columns grade";
    assert_eq!(added(&format!("{flags} --after-move"), &after), added(flags, &before));
}

#[test]
fn whole_games_go_on_after_a_move_in_a_full_column() {
    let columns = "--base 1 --budget 1 --columns";
    let rows = table("id,move", "444444451".chars().map(|column| format!("7,{column}")));
    for (flags, input) in [("--each-move", "moves\n444444451\n"), ("--game id --grade move", &rows)] {
        assert_eq!(added(&format!("{flags} {columns} grade"), input)[6], "occupied");
        assert_eq!(added(&format!("{flags} {columns} grade,move"), input).concat(), "333333340");
        let boards = added(&format!("{flags} {columns} grade,board"), input);
        assert_eq!(boards[8], "...o......x......o......x......o......xx..");
    }
}

#[test]
fn exact_scores_are_found_and_checked() {
    let games = endgames();
    let scores = added("--columns score", &table("board", games.iter().map(Played::board)));
    let labelled = |label: &dyn Fn(usize, i32) -> i32| {
        let row = |(row, game): (usize, &Played)| {
            format!("{} {}", game.digits(), label(row, scores[row].parse().unwrap()))
        };
        lines(games.iter().enumerate().map(row))
    };
    let audit = |flags: &str, input: &str| {
        let summary: Value =
            serde_json::from_str(&stats(&format!("--gravity --label 2{flags}"), input).stdout).unwrap();
        json!([summary["rules"]["label_means"], summary["labels"]["wrong"]])
    };
    assert_eq!(audit("", &labelled(&|_, score| score)), json!(["score", 0]));
    let one_slow = scores.iter().position(|score| score == "4").unwrap();
    let damaged = labelled(&|row, score| if row == one_slow { 3 } else { score });
    assert_eq!(audit("", &damaged), json!(["score", 1]));
    assert_eq!(audit(" --label-means mover", &damaged), json!(["mover", 0]));
    let scaled = labelled(&|_, score| 100 * score);
    assert_eq!(audit("", &scaled), json!(["mover", 0]));
    let report = inarow("stats --gravity --label 2", scaled).stdout;
    assert!(report.contains("Only the signs") && !report.contains("checked is right"), "{report}");
    let for_x =
        labelled(&|row, score| if games[row].columns.len().is_multiple_of(2) { score } else { -score });
    assert_eq!(audit("", &for_x), json!(["x_score", 0]));
    let of_o = |row: usize| games[row].columns.len() % 2 == 1;
    let slow = (0..games.len()).find(|&row| of_o(row) && scores[row] == "5").unwrap();
    let one_off = labelled(&|row, score| if of_o(row) { i32::from(row == slow) - score } else { score });
    assert_eq!(audit("", &one_off), json!(["x_score", 1]));
    assert!(inarow("stats --gravity --label 2", one_off).stdout.contains("for a score of -5"));
    let report = inarow("stats --gravity --label 2", damaged).stdout;
    assert!(report.contains("Labelled `3`, but with") && report.contains("for a score of 4"), "{report}");
}

#[test]
fn labels_of_outcomes_take_no_exact_search() {
    let games = endgames();
    let outcomes = added("--columns outcome", &table("board", games.iter().map(Played::board)));
    let word = |outcome: &str| match outcome {
        "x" => "win",
        "o" => "loss",
        _ => "draw",
    };
    let input = table(
        "board,class",
        games.iter().zip(&outcomes).map(|(game, it)| format!("{},{}", game.board(), word(it))),
    );
    let summary: Value = serde_json::from_str(&stats("--gravity --label class", &input).stdout).unwrap();
    assert_eq!((&summary["labels"]["right"], summary.get("win_in")), (&json!(60), None));
}

#[test]
fn reports_count_by_column_and_by_mirror_image() {
    let game = &endgames()[0];
    let mirrored = game.columns.iter().fold(Played::default(), |it, column| it.then(6 - column));
    let full = (0..7).find(|&column| game.stacks[column].len() == 6).unwrap();
    let input = format!("board,move\n{},{full}\n{},{}\n", game.board(), mirrored.board(), 6 - full);
    let summary: Value =
        serde_json::from_str(&stats("--gravity --grade move --base 0", &input).stdout).unwrap();
    assert_eq!(summary["distinct"], json!({"boards": 2, "classes": 1}));
    let played =
        Vec::from_iter((0..7).map(|column| usize::from(column == full) + usize::from(column == 6 - full)));
    assert_eq!(summary["moves"]["played"], json!(played));
    let page = inarow("stats --gravity --grade move --base 0 --format html", input).stdout;
    for part in ["are in full columns", "is a mirror image", "each column is a best move", "class=\"x disc\""]
    {
        assert!(page.contains(part), "{part}");
    }
}

#[test]
fn show_takes_the_columns_that_were_played() {
    let show = |position: &str| inarow(&format!("show --gravity {position}"), "");
    let won = "\
6x7, 4 in a row, gravity

  board
  . . . . . . .
  . . . . . . .
  . . . x . . .
  . . . x o . .
  . . . x o . .
  . . . x o . .
  1 2 3 4 5 6 7

Status      x has won
Reached by  x4 o5 x4 o5 x4 o5 x4
";
    for position in ["4545454", "dededed", "4,5,4,5,4,5,4"] {
        assert_eq!(show(position).output(0), won);
    }
    assert!(show("0101010").output(0).ends_with("x0 o1 x0 o1 x0 o1 x0\n"));
    let game = &endgames()[0];
    let facts = |position: &str| String::from(show(position).output(0).split("Reached by").next().unwrap());
    assert_eq!(facts(&game.digits()), facts(&format!("{} --base 1", game.board())));
    show("4444444").assert_refused("move 7 is in a full column");
    show("45454545").assert_refused("move 8 comes after x has won");
    show("48").assert_refused("move 2 is no column from 1 to 7");
    inarow("show 4453", "").assert_refused("add --gravity");
}

#[test]
fn a_file_from_the_movers_side_is_compared_only_with_its_like() {
    let (mut games, folder) = (endgames(), tempfile::tempdir().unwrap());
    // The side to move never has a line, so a win for o tells exchanged sides from the mover's view.
    games.push([0, 1, 0, 1, 0, 1, 6, 1].into_iter().fold(Played::default(), |it, at| it.then(at)));
    let write = |name: &str, even, odd| {
        let row = |game: &Played| game.coded("rows", [even, odd][game.columns.len() % 2]).join(",");
        std::fs::write(folder.path().join(name), lines(games.iter().map(row))).unwrap();
    };
    write("plain", ["1", "2", "0"], ["1", "2", "0"]);
    write("swapped", ["2", "1", "0"], ["2", "1", "0"]);
    write("colours", ["R", "Y", "."], ["R", "Y", "."]);
    write("movers", ["1", "2", "0"], ["2", "1", "0"]);
    let compare = |files: &str| inarow_in(folder.path(), &format!("stats --gravity {files}"), "");
    for files in ["plain --against swapped", "plain --against colours", "movers --to-move x --against movers"]
    {
        assert!(compare(files).output(0).contains("61 rows match exactly"), "{files}");
    }
    compare("plain --against movers").assert_refused("can't be compared");
    for other in ["plain", "colours"] {
        compare(&format!("movers --to-move x --against {other}")).assert_refused("can't be compared");
    }
}

#[test]
fn drawn_grids_may_name_their_columns() {
    let games = games(6..26);
    let drawn = |game: &Played, [x, o]: [&str; 2]| {
        lines(game.coded("rows", [x, o, " "]).chunks(7).map(|row| format!("|{}|", row.join("|"))))
    };
    for ruler in [" 1 2 3 4 5 6 7", "|0|1|2|3|4|5|6|", "A B C D E F G", ""] {
        let above = |game| json!({"board": format!("{ruler}\n{}", drawn(game, ["X", "O"]))}).to_string();
        assert_games("", &lines(games.iter().map(above)), &games);
        for sides in [["X", "O"], ["R", "Y"]] {
            let printed = |game| format!("{}{ruler}\n", drawn(game, sides));
            assert_games("", &lines(games.iter().map(printed)), &games);
        }
    }
}

#[test]
fn columns_may_list_only_their_discs() {
    let games = games(0..30);
    assert_games("", &lines(games.iter().map(|game| json!({"board": game.stacks}).to_string())), &games);
    let mut overfull = games.clone();
    overfull[9].stacks[0] = Vec::from_iter("xoxoxox".chars());
    let input = lines(overfull.iter().map(|game| json!({"board": game.stacks}).to_string()));
    assert_eq!(counts("--gravity --budget 1", &input, ["status/in_play", "reasons/bad_length"]), [29, 1]);
}

#[test]
fn a_third_plane_may_hold_the_turn() {
    let games = games(4..24);
    let file = |turns: [&str; 2], wrong: &[usize], is_movers_view: bool| {
        lines(games.iter().map(|game| {
            let plies = game.columns.len();
            let turn = turns[(plies + usize::from(wrong.contains(&plies))) % 2];
            let mut planes = [["1", "0", "0"], ["0", "1", "0"], [turn; 3]];
            planes.swap(0, usize::from(is_movers_view) * plies % 2);
            format!("{{\"state\":[[{}]]}}", planes.map(|it| game.coded("rows", it).join(",")).join("],["))
        }))
    };
    let wrong_turns = |flags: &str, input: &str| {
        counts(&format!("--gravity --budget 1{flags}"), input, ["status/illegal"])[0]
    };
    assert_games("", &file(["1", "1"], &[], false), &games);
    for turns in [["1", "0"], ["0", "1"]] {
        assert_games("", &file(turns, &[], false), &games);
        assert_eq!(wrong_turns("", &file(turns, &[8, 11], false)), 2);
        assert_eq!(wrong_turns(" --no-turn", &file(turns, &[8, 11], false)), 0);
        assert_eq!(wrong_turns(" --to-move x", &file(turns, &[8, 11], true)), 2);
    }
}

#[test]
fn a_kaggle_episode_has_each_move_with_its_agent_in_the_next_step() {
    let columns = games([12]).remove(0).columns;
    let step = |ply: usize| {
        let game = columns[..ply].iter().fold(Played::default(), |it, &at| it.then(at));
        let board = Vec::from_iter(game.cells("rows").iter().map(|&cell| ".xo".find(cell)));
        let agent = |agent: usize| {
            let action = if ply > 0 && ply % 2 != agent { columns[ply - 1] } else { 0 };
            let status = if ply == 12 { "DONE" } else { ["ACTIVE", "INACTIVE"][(ply + agent) % 2] };
            let observation = if agent == 0 { json!({"board": board}) } else { json!({}) };
            json!({"action": action, "observation": observation, "status": status})
        };
        [0, 1].map(agent)
    };
    let steps = Vec::from_iter((0..=12).map(step));
    let episode = json!({"id": "e", "info": {"TeamNames": ["ann", "bob"]}, "steps": steps}).to_string();
    let teams = "--agents info.TeamNames.0,info.TeamNames.1 --columns grade,agent";
    let agents = added(&format!("--grade action --ply key --base 0 --budget 1 {teams}"), &episode);
    assert_eq!(agents, ["ann", "bob"].repeat(6));
    let list = table("moves", [digits(&columns, 0)]);
    for column in ["grade,move", "grade,board"] {
        let flags = format!("--base 0 --budget 1 --columns {column}");
        assert_eq!(
            added(&format!("--grade action --ply key {flags}"), &episode),
            added(&format!("--each-move {flags}"), &list)
        );
    }
}

#[test]
fn a_kaggle_episode_has_its_boards_with_the_first_agent() {
    let columns = games([12]).remove(0).columns;
    let games = Vec::from_iter(
        (0..=12).map(|ply| columns[..ply].iter().fold(Played::default(), |it, &at| it.then(at))),
    );
    let step = |game: &Played| {
        let board = game.coded("rows", ["1", "2", "0"]).join(",");
        format!(r#"[{{"action":0,"observation":{{"board":[{board}]}}}},{{"action":0,"observation":{{}}}}]"#)
    };
    let steps = Vec::from_iter(games.iter().map(step)).join(",");
    assert_games("", &format!(r#"{{"name":"connectx","steps":[{steps}]}}"#), &games);
}

/// Seeded games to the end under some rules: their last boards in play, and their columns from 0.
fn random_games(rules: &str) -> Vec<(String, Vec<usize>)> {
    let listed = inarow(&format!("enumerate --gravity {rules} --games 70 --columns ply,move"), "");
    let mut games: Vec<(String, Vec<usize>)> = Vec::new();
    for line in listed.output(0).lines().skip(1) {
        let [board, ply, column] = Vec::from_iter(line.split(','))[..] else { panic!("{line}") };
        games.extend((ply == "1").then(Default::default));
        let game = games.last_mut().unwrap();
        game.0 = board.into();
        game.1.push(column.parse().unwrap());
    }
    games
}

fn digits(columns: &[usize], base: usize) -> String {
    columns.iter().map(|column| (column + base).to_string()).collect()
}

#[test]
fn other_grids_and_lines_are_a_question() {
    let moves = |rules| table("moves", random_games(rules).iter().map(|(_, columns)| digits(columns, 1)));
    for (rules, answer) in [("-k 3", "-k 3"), ("-k 5", "-k 5"), ("--size 4x5", "--size 4x5")] {
        let flags = asked("--gravity --base 1 --budget 1", &moves(rules), answer);
        assert_eq!(counts(&flags, &moves(rules), ["status/in_play", "status/illegal"]), [0, 0]);
    }
    let boards = table("board", random_games("--size 7x6").into_iter().map(|(board, _)| board));
    asked("--gravity --budget 1", &boards, "--size 7x6");
    assert_eq!(counts("--gravity", &moves("-k 4"), ["status/in_play", "status/illegal"]), [0, 0]);
}

#[test]
fn games_that_lost_their_leading_zeros_are_a_question() {
    let games = Vec::from_iter(random_games("-k 4").iter().map(|(_, columns)| digits(columns, 0)));
    assert_eq!(counts("--gravity", &table("moves", games.clone()), ["status/illegal"]), [0]);
    let damaged = table("moves", games.iter().map(|game| game.trim_start_matches('0').into()));
    asked("--gravity --budget 1", &damaged, "--base 0");
}

#[test]
fn short_games_with_a_field_for_each_move_are_no_small_boards() {
    let header = Vec::from_iter((1..=42).map(|ply| format!("m{ply}"))).join(",");
    let padded = |(_, columns): &(String, Vec<usize>)| {
        Vec::from_iter((0..42).map(|ply| columns.get(ply).map_or("-1".into(), usize::to_string))).join(",")
    };
    let input = table(&header, random_games("-k 4").iter().map(padded));
    assert_eq!(
        counts("--gravity", &input, ["status/x_won", "status/o_won", "status/drawn"]).iter().sum::<u64>(),
        70
    );
}

#[test]
fn colours_name_the_sides_in_labels_and_turns() {
    let games = random_games("-k 4");
    let colour = |ply: usize| ["Yellow", "Red"][ply % 2];
    let won = games.iter().map(|(_, columns)| columns).filter(|columns| columns.len() < 42);
    let row = |(row, columns): (usize, &Vec<usize>)| {
        format!("{},{}", digits(columns, 1), colour(columns.len() - usize::from(row > 0)))
    };
    let input = table("moves,winner", won.enumerate().map(row));
    assert_eq!(counts("--gravity --label winner", &input, ["labels/wrong", "labels/unreadable"]), [1, 0]);

    let moves = [3, 3, 0, 6, 2].iter().enumerate().map(|(ply, column)| format!("1,{},{column}", colour(ply)));
    let flags = "--size 4x7 --budget 1 --grade column --game id --turn player --columns to_move,status";
    let ran = inarow(&format!("analyze --gravity {flags}"), table("id,player,column", moves));
    assert!(
        ran.output(0).contains("1,Yellow,3,o,in_play") && ran.stdout.contains("1,Red,6,x,in_play"),
        "{ran:#?}"
    );
}

#[test]
fn a_move_to_grade_may_name_its_colour() {
    let games = games(3..23);
    let keys = ["status/illegal", "grades/unreadable", "grades/off_board"];
    let flags = "--gravity --budget 1 --grade move --base 1";
    let file = |form: &str, sides: [&str; 2], marks: [&str; 3], out_of_turn: usize| {
        let row = |(row, game): (usize, &Played)| {
            let side = sides[(game.columns.len() + usize::from(row < out_of_turn)) % 2];
            let played = form.replace('S', side).replace('#', &(row % 7 + 1).to_string());
            format!("{},\"{played}\"", game.coded("rows", marks).concat())
        };
        table("board,move", games.iter().enumerate().map(row))
    };
    let forms = [
        ("S#", ["R", "Y"]),
        ("S#", ["r", "y"]),
        ("S: #", ["P1", "P2"]),
        ("('S', #)", ["Red", "Yellow"]),
        ("{'player': 'S', 'column': #}", ["red", "yellow"]),
    ];
    for (form, sides) in forms {
        assert_eq!(counts(flags, &file(form, sides, ["x", "o", "."], 2), keys), [2, 0, 0], "{form}");
    }
    // Only the discs can make yellow x.
    assert_eq!(counts(flags, &file("S#", ["Y", "R"], ["Y", "R", "."], 2), keys), [2, 0, 0]);
    assert_eq!(
        counts(&format!("{flags} --no-turn"), &file("S#", ["Y", "R"], ["x", "o", "."], 0), keys),
        [0; 3]
    );
    // Coloured discs leave no doubt, however many moves contradict them.
    assert_eq!(counts(flags, &file("S#", ["R", "Y"], ["R", "Y", "."], 19), keys), [19, 0, 0]);
    assert_eq!(counts(flags, &file("r1c#", ["", ""], ["x", "o", "."], 0), keys), [0, 0, 0]);
    let ran = inarow(&format!("analyze {flags} --game id --columns to_move,move"), "id,move\n1,Y4\n1,R5\n");
    assert!(ran.output(0).contains("1,Y4,o,3,") && ran.stdout.contains("1,R5,x,4,"), "{ran:#?}");
}

#[test]
fn scores_of_moves_may_be_blank_or_all_draws() {
    let boards = inarow(
        "enumerate --gravity --size 4x5 --stones 8-13 --keep in_play --sample 300 --columns move_scores",
        "",
    );
    let listed = boards.output(0);
    assert!(listed.contains(",0 0 0 0 0\n") && listed.contains('_'));
    assert_eq!(counts("--gravity --size 4x5 --grade move_scores", listed, ["grades/best"]), [300]);
    let fields =
        table("board,a,b,c,d,e", listed.lines().skip(1).map(|row| row.replace(' ', ",").replace('_', "")));
    assert_eq!(counts("--gravity --size 4x5 --grade a:e", &fields, ["grades/best"]), [300]);
}

/// The endgames as `position` writes them, each with a playable column from 0.
fn with_moves(position: impl Fn(&Played) -> String) -> String {
    let row = |(row, game): (usize, &Played)| {
        let mut columns = (0..7).cycle().skip(row);
        format!("{},{}", position(game), columns.find(|&column| game.stacks[column].len() < 6).unwrap())
    };
    table("position,move", endgames().iter().enumerate().map(row))
}

#[test]
fn moves_may_count_from_another_number_than_their_positions() {
    let input = with_moves(Played::digits);
    let flags = asked("--gravity --grade move", &input, "--grade-base 0");
    assert_eq!(counts(&flags, &input, ["grades/off_board", "grades/occupied", "status/in_play"]), [0, 0, 60]);
    assert!(stats(&flags, &input).stderr.contains("--grade-base 0"));
}

#[test]
fn moves_show_that_boards_are_turned_and_not_only_flipped() {
    let input = with_moves(|game| game.board().chars().rev().collect());
    let flags = asked("--gravity --grade move", &input, "--order reversed --base 0");
    assert_eq!(counts(&flags, &input, ["grades/occupied"]), [0]);
    let flipped = with_moves(|game| String::from_iter(game.cells("rows-up")));
    assert_eq!(counts("--gravity --grade move", &flipped, ["grades/occupied"]), [0]);
}

#[test]
fn bitboards_have_a_spare_bit_above_each_column() {
    let games = games(2..34);
    let bits = |game: &Played, side| {
        (0..49).filter(|bit| game.at(bit % 7, bit / 7) == side).map(|bit| 1u64 << bit).sum::<u64>()
    };
    let input = table("x,o", games.iter().map(|game| format!("{},{}", bits(game, 'x'), bits(game, 'o'))));
    assert_games(" --code bitboard", &input, &games);
    assert_eq!(
        counts("--gravity --budget 1 --code bitboard", &(input + "65,2\n"), ["status/unreadable"]),
        [1]
    );
}

#[test]
fn a_mask_has_all_discs_and_its_neighbour_those_of_the_mover() {
    let games = games(2..34);
    let row = |game: &Played| {
        let bits = |side| {
            (0..49).filter(|bit| game.at(bit % 7, bit / 7) == side).map(|bit| 1u64 << bit).sum::<u64>()
        };
        format!("{},{}", bits(['x', 'o'][game.columns.len() % 2]), bits('x') + bits('o'))
    };
    let input = table("position,mask", games.iter().map(row));
    assert_games(" --code mask", &input, &games);
    let flags = "--gravity --budget 1 --board position,mask --code mask";
    assert_eq!(counts(flags, &(input + "2,1\n"), ["status/unreadable"]), [1]);
}

#[test]
fn rounds_of_lettered_columns_may_be_numbered() {
    let games = games(3..30);
    let round = |(at, pair): (usize, &[usize])| {
        pair.iter().fold(format!("{}.", at + 1), |text, &column| text + " " + &"abcdefg"[column..=column])
    };
    let list = |game: &Played| Vec::from_iter(game.columns.chunks(2).enumerate().map(round)).join(" ");
    let input = table("moves", games.iter().map(list));
    assert_games("", &input, &games);
    assert_eq!(counts("--gravity --budget 1", &(input + "1. d d 3. e\n"), ["status/unreadable"]), [1]);
}

#[test]
fn lists_may_name_the_side_of_each_move() {
    let games = games(3..23);
    let forms = [
        ("S#", ["R", "Y"], " "),
        ("S#", ["r", "y"], ""),
        ("S#", ["X", "O"], " "),
        ("#S", ["R", "Y"], ","),
        ("S: #", ["Red", "Yellow"], ", "),
        ("S: col #", ["P1", "P2"], "; "),
        ("'S#'", ["R", "Y"], ", "),
        ("('S', #)", ["R", "Y"], ", "),
        ("(#, 'S')", ["red", "yellow"], ", "),
        ("{'player': 'S', 'column': #}", ["red", "yellow"], ", "),
        ("{'color': 'S', 'mark': 'S', 'col': #}", ["R", "Y"], ", "),
        ("S: #", ["Player 1", "Player 2"], ", "),
        ("S:#", ["1", "2"], " "),
        ("(S, #)", ["1", "2"], ", "),
        ("(S, #)", ["0", "1"], ", "),
        ("[#, S]", ["1", "-1"], ", "),
    ];
    for ((form, sides, joint), base) in forms.into_iter().flat_map(|form| [(form, 0), (form, 1)]) {
        let file = |out_of_turn: usize| {
            let list = |game: &Played| {
                let spell = |(ply, column): (usize, &usize)| {
                    let side = sides[(ply + usize::from(ply == out_of_turn)) % 2];
                    form.replace('S', side).replace('#', &(column + base).to_string())
                };
                let moves = Vec::from_iter(game.columns.iter().enumerate().map(spell)).join(joint);
                if form.starts_with(['S', '#']) { format!("\"{moves}\"") } else { format!("\"[{moves}]\"") }
            };
            table("moves", games.iter().map(list))
        };
        assert_games("", &file(99), &games);
        if form.starts_with('S') {
            assert_games("", &file(99)["moves\n".len()..].replace('"', ""), &games);
        }
        for flags in ["--gravity --budget 1", "--gravity --budget 1 --each-move"] {
            assert_eq!(counts(flags, &file(21), ["reasons/wrong_turn"]), [1], "{form}");
        }
    }
    asked(
        "--gravity --budget 1",
        "moves\n\"[(1, 3), (2, 3), (1, 4), (2, 2)]\"\n",
        "--history moves --base 1 --size 6x7",
    );
}

#[test]
fn c_is_short_for_column_unless_the_discs_land_on_those_squares() {
    let games = games(3..23);
    for prefix in ["C", "col"] {
        let list =
            |game: &Played| Vec::from_iter(game.digits().chars().map(|it| format!("{prefix}{it}"))).join(" ");
        assert_games("", &table("moves", games.iter().map(list)), &games);
    }
    assert_games(" --base 1", "moves\nc1 c2 c3\n", &[Played::default().then(2).then(2).then(2)]);
    let boards = table("board,move", (1..=7).map(|column| format!("{},C{column}", games[0].board())));
    assert_eq!(added("--grade move --budget 1 --columns grade,move", &boards).concat(), "0123456");
}

#[test]
fn lists_on_a_wider_grid_ask_for_its_size() {
    for (size, base) in [("6x8", 1), ("6x8", 0), ("7x9", 1)] {
        let games =
            Vec::from_iter(random_games(&format!("--size {size}")).iter().map(|(_, it)| digits(it, base)));
        let input = table("moves", games.clone());
        let flags = asked(
            &format!("--gravity --history moves --base {base} --budget 1"),
            &input,
            &format!("--size {size}"),
        );
        assert_eq!(counts(&flags, &input, ["status/unreadable", "status/illegal"]), [0, 0]);
        stats("--gravity", &lines(games)).assert_refused("--size");
    }
}

#[test]
fn a_wider_grid_is_offered_first_though_the_base_is_open() {
    for (size, base, fewest_moves) in
        [("6x8", 0, 0), ("6x8", 1, 0), ("7x9", 0, 0), ("7x9", 1, 0), ("7x9", 1, 20)]
    {
        // Of long games, none fits on the usual grid.
        let games = random_games(&format!("--size {size}"));
        let games = games.iter().filter(|(_, it)| it.len() >= fewest_moves);
        let input = table("moves", games.map(|(_, it)| digits(it, base)));
        let ran = stats("--gravity --budget 1", &input);
        ran.assert_refused("games don't fit on the usual grid");
        let first = ran.stderr.lines().nth(1).unwrap().split_once('#').unwrap().0.trim();
        assert!(first.contains(&format!("--size {size}")), "{ran:#?}");
        let flags = format!("--gravity --budget 1 {first}");
        assert_eq!(counts(&flags, &input, ["status/unreadable", "status/illegal"]), [0, 0]);
    }
}

#[test]
fn ragged_rows_of_moves_are_read_to_their_ends() {
    for longest in [0, 1, 2, 3, 50] {
        let games = games((0..100).map(|row| if row == longest { 33 } else { 8 + row % 9 }));
        for tags in [["", ""], ["R", "Y"], ["Red: ", "Yellow: "], ["C", "C"]] {
            let spell = |(ply, column): (usize, char)| format!("{}{column}", tags[ply % 2]);
            let row = |game: &Played| Vec::from_iter(game.digits().chars().enumerate().map(spell)).join(",");
            assert_games("", &lines(games.iter().map(row)), &games);
        }
    }
}

#[test]
fn full_boards_do_not_count_against_stacks() {
    let full =
        "[[1,1,2,2,1,2],[2,2,1,2,1,1],[2,1,1,2,2,1],[2,2,1,1,1,2],[1,1,2,1,1,2],[1,1,2,1,2,2],[2,1,2,2,2,1]]";
    let begun = "[[1,2],[],[],[1],[],[],[]]";
    let input = [full, begun, full, begun].map(|state| format!("{{\"state\":{state}}}\n")).concat();
    let keys = ["rows", "status/unreadable", "status/in_play"];
    assert_eq!(crate::support::counts("--gravity", &input, keys), [4, 0, 2]);
}
