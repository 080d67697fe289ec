//! Reading files of games with gravity, and reporting on them.

use serde_json::{Value, json};

use crate::support::{asked, assert_boards, counts, inarow, stats, table};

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
    asked("--gravity --budget 1", &upside_down(3), "--order rows-up --size 6x7");
}

#[test]
fn orders_of_moves_tell_the_sides_where_counts_are_level() {
    // In most games either side might have started, but not where o always answers on top.
    let answered = |column| [column, column, 0, 0].into_iter().fold(Played::default(), |it, at| it.then(at));
    let games = Vec::from_iter(games([8; 40]).into_iter().chain((1..7).map(answered)));
    let coded = |symbols| lines(games.iter().map(|game| game.coded("columns-up", symbols).join(",")));
    asked("--gravity --budget 1", &coded(["2", "1", "0"]), "--marks 2,1,0");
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
    assert_eq!(audit("", &labelled(&|_, score| 100 * score)), json!(["mover", 0]));
    let for_x =
        labelled(&|row, score| if games[row].columns.len().is_multiple_of(2) { score } else { -score });
    assert_eq!(audit("", &for_x), json!(["outcome", 0]));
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
