//! The columns and flags that make training sets.

use std::collections::{HashMap, HashSet};

use inarow::{Board, First, Game, Player, State};
use serde_json::{Value, json};

use crate::support::{inarow, inarow_in};

/// The rows that a command writes.
#[track_caller]
fn rows(arguments: &str) -> Vec<Value> {
    let ran = inarow(&format!("{arguments} --format jsonl"), "");
    ran.output(0).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn board(game: Game, row: &Value) -> Board {
    game.parse(row["board"].as_str().unwrap()).unwrap()
}

fn counts(rows: &[Value], column: &str) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    rows.iter().for_each(|row| *counts.entry(row[column].to_string().replace('"', "")).or_default() += 1);
    counts
}

/// Pons's score for `mover`, by negamax on the score itself.
fn score(game: Game, board: Board, mover: Player, known: &mut HashMap<Board, i64>) -> i64 {
    let empty = game.empty_cells(board).len() as i64;
    if game.has_line(board.marks(!mover)) {
        return (1 + empty / 2) * if game.is_misere() { 1 } else { -1 };
    }
    if let Some(&score) = known.get(&board) {
        return score;
    }
    let scores =
        game.moves(board).iter().map(|cell| -score(game, board.with(cell, Some(mover)), !mover, known));
    let best = scores.max().unwrap_or(0);
    known.insert(board, best);
    best
}

fn games() -> [(Game, &'static str); 6] {
    let game = |size: &str, line| Game::new(size.parse().unwrap(), line).unwrap();
    [
        (Game::default(), "--size 3x3"),
        (Game::default().with_misere(true), "--misere"),
        (game("3x4", 3), "--size 3x4 --sample 2000"),
        // Too little memory for a table.
        (game("3x4", 3), "--size 3x4 --sample 60 --memory 16KiB"),
        (game("3x4", 3).with_gravity(true), "--gravity --size 3x4 -k 3"),
        (game("4x4", 4).with_gravity(true), "--gravity --size 4x4 --sample 300"),
    ]
}

#[test]
fn values_scores_and_cells_equal_those_of_a_plain_minimax() {
    for (game, flags) in games() {
        let mut known = HashMap::new();
        for row in rows(&format!("enumerate {flags} --columns value,score,move_scores,cells,best_moves")) {
            let board = board(game, &row);
            let mover = Player::BOTH[board.occupied().len() % 2];
            let expected = score(game, board, mover, &mut known);
            assert_eq!(
                (&row["value"], &row["score"]),
                (&json!(expected.signum()), &json!(expected)),
                "{row}"
            );

            let sign = |cell| board.at(cell).map_or(0, |side| if side == Player::X { 1 } else { -1 });
            assert_eq!(row["cells"], json!(Vec::from_iter((0..game.size().cells()).map(sign))));
            if !matches!(game.check(board, First::X), Ok(State::InPlay(_))) {
                assert_eq!(row["move_scores"], Value::Null);
                continue;
            }
            let mut kept = |cell| -score(game, board.with(cell, Some(mover)), !mover, &mut known);
            let cells = (0..game.move_count()).map(|number| game.move_cell(board, number));
            let scores = Vec::from_iter(cells.map(|cell| cell.map(&mut kept)));
            let best = Vec::from_iter((0..scores.len()).filter(|&number| scores[number] == Some(expected)));
            assert_eq!(
                (&row["move_scores"], &row["best_moves"]),
                (&json!(scores), &json!(best)),
                "{flags} {row}"
            );
        }
    }
}

#[test]
fn under_gravity_a_mover_is_assumed_only_where_the_drops_leave_it_open() {
    let input = "board\n....x..o.\n....o..x.\n......xo.\n";
    let ran = inarow("stats --gravity --size 3x3 --first either --format json", input);
    assert_eq!(serde_json::from_str::<Value>(ran.output(0)).unwrap()["assumed_mover"], 1);
}

#[test]
fn lists_in_csv_have_spaces_and_a_mark_for_null() {
    let input = "board\nxx.oo....\nxxxoo....\nxxxxx....\nxx?\nxx.oo....\n";
    let expected = "board,value,score,move_scores,cells\n\
        xx.oo....,1,3,_ _ 3 _ _ 0 -2 -2 -2,1 1 0 -1 -1 0 0 0 0\n\
        xxxoo....,-1,-3,,1 1 1 -1 -1 0 0 0 0\n\
        xxxxx....,,,,1 1 1 1 1 0 0 0 0\n\
        xx?,,,,\n";
    let arguments = "analyze --board board --marks x,o,. --columns value,score,move_scores,cells";
    assert_eq!(inarow(&format!("{arguments} --unique position"), input).output(1), expected);
    assert!(inarow(arguments, input).output(1).starts_with(expected));
}

#[test]
fn a_board_with_an_unsolved_move_gets_no_scores() {
    let board = format!("{:.<49}", "xxx....ooo");
    let ran = inarow("analyze -k 4 --budget 10 --columns score,move_scores", format!("board\n{board}\n"));
    assert!(ran.output(0).ends_with(",22,\n"), "{ran:?}");
}

#[test]
fn a_split_has_its_shares_and_no_overlap() {
    let folder = tempfile::tempdir().unwrap();
    for (flags, sample) in [("--size 4x4 -k 4", "--stones 3-4"), ("--gravity -k 4", "--stones 5-6")] {
        // Two files, made apart.
        let all = [5000, 6000].map(|n| {
            rows(&format!("enumerate {flags} {sample} --sample {n} --split 70,20,10 --seed 3 --no-columns"))
        });
        let (all, shares) = (all.concat(), [("train", 0.7), ("valid", 0.2), ("test", 0.1)]);
        let parts = counts(&all, "split");
        for (part, share) in shares {
            assert!((parts[part] as f64 / 11_000.0 - share).abs() < 0.03, "{parts:?}");
            let own = all.iter().filter(|row| row["split"] == part).map(|row| format!("{row}\n"));
            std::fs::write(folder.path().join(part), own.collect::<String>()).unwrap();
        }
        for pair in ["train --against valid", "train --against test", "test --against valid"] {
            let ran = inarow_in(folder.path(), &format!("stats {flags} {pair} --format json --budget 1"), "");
            let summary: Value = serde_json::from_str(ran.output(0)).unwrap();
            assert_eq!(
                (&summary["overlap"]["exact"], &summary["overlap"]["symmetric"]),
                (&json!(0), &json!(0))
            );
        }
    }
}

#[test]
fn a_split_depends_on_the_seed_alone() {
    let parts = |flags: &str| {
        let rows = rows(&format!("enumerate --stones 2 --classes --no-columns --split {flags}"));
        String::from_iter(rows.iter().map(|row| &row["split"].as_str().unwrap()[1..2]))
    };
    // These may never change: users' files that were split at different times must agree.
    assert_eq!([parts("50,50"), parts("1,1,1 --seed 7")], ["ererreeereee", "rrrarrrrarrr"]);
    assert_eq!(parts("0.5,0.5"), parts("50,50"));
    assert_eq!(parts("0,1"), "e".repeat(12));
}

#[test]
fn played_games_follow_from_their_moves_and_err_as_often_as_asked() {
    for (game, flags) in [games()[0], games()[1], games()[4]] {
        let (mut known, mut blunders) = (HashMap::new(), Vec::new());
        for mistakes in ["0", "0.3", "1"] {
            let rows = rows(&format!("enumerate {flags} --games 1100 --mistakes {mistakes}"));
            let played = Vec::from_iter(rows.chunk_by(|a, b| a["game"] == b["game"]));
            assert_eq!(played.len(), 1100);
            blunders.push(0);
            for (rows, number) in played.into_iter().zip(1..) {
                let mut state = State::InPlay(game.start(Player::X));
                for (row, ply) in rows.iter().zip(1..) {
                    let position = state.position().unwrap();
                    let (before, mover) = (position.board(), position.to_move());
                    assert_eq!(
                        (board(game, row), &row["game"], &row["ply"]),
                        (before, &json!(number), &json!(ply))
                    );
                    let cell = game.move_cell(before, row["move"].as_u64().unwrap() as usize).unwrap();
                    let kept = -score(game, before.with(cell, Some(mover)), !mover, &mut known);
                    *blunders.last_mut().unwrap() +=
                        usize::from(kept != score(game, before, mover, &mut known));
                    state = game.play(position, cell);
                }
                assert_eq!(state.position(), None);
            }
        }
        assert!(blunders[0] == 0 && 0 < blunders[1] && 2 * blunders[1] < blunders[2], "{blunders:?}");
    }
}

#[test]
fn games_are_the_same_whatever_is_listed_of_them() {
    let arguments = "enumerate --size 4x4 --mistakes 0.5 --seed 2 --columns game,ply,move";
    let all = rows(&format!("{arguments} --games 1500"));
    let is_listed =
        |row: &&Value| row["game"].as_u64() <= Some(40) && (4..=7).contains(&row["ply"].as_u64().unwrap());
    let some = rows(&format!("{arguments} --games 40 --stones 3-6 -j 1"));
    assert_eq!(some, Vec::from_iter(all.iter().filter(is_listed).cloned()));
    let balanced = rows(&format!("{arguments} --games 1500 --balance"));
    let mut rest = all.iter();
    assert!(!balanced.is_empty() && balanced.iter().all(|row| rest.any(|other| other == row)));
}

#[test]
fn a_sample_is_drawn_among_the_boards_that_are_kept() {
    for flags in ["--size 3x3", "--size 4x4 -k 3", "--gravity --stones 30-34"] {
        let rows = rows(&format!("enumerate {flags} --sample 200 --keep o_won --columns status"));
        assert_eq!(counts(&rows, "status"), HashMap::from([("o_won".into(), 200)]));
    }
    assert_eq!(rows("enumerate --keep drawn").len(), 16);
    assert_eq!(rows("enumerate --stones 1-2").len(), 9 + 72);
    inarow("enumerate --keep drawn --sample 17", "").assert_refused("the selection has 16");
}

#[test]
fn a_sample_is_not_looked_for_where_no_board_is_kept() {
    let drawn = "enumerate --gravity --keep drawn --sample 3 --no-columns";
    assert_eq!(rows(drawn), rows(&format!("{drawn} --stones 42")));
    for flags in ["--keep illegal", "--keep drawn --stones 30-41"] {
        inarow(&format!("enumerate --gravity --sample 3 {flags}"), "").assert_refused("the selection has 0");
    }
    assert_eq!(rows("enumerate --all --keep illegal --stones 2 --sample 3").len(), 3);
    inarow("enumerate --keep x_won --sample 50000", "").assert_refused("the selection has at most 5,478");
}

#[test]
fn a_balanced_sample_comes_in_random_order() {
    let rows = rows("enumerate --gravity --size 4x5 --stones 10-14 --sample 600 --balance --columns value");
    for part in rows.chunks(100) {
        let counts = counts(part, "value");
        assert!(counts.len() == 3 && counts.values().all(|&rows| rows > 15), "{counts:?}");
    }
}

#[test]
fn a_balanced_set_has_as_many_rows_for_each_value() {
    let rarest =
        counts(&rows("enumerate --keep in_play --columns value"), "value").into_values().min().unwrap();
    for (flags, values, each) in [
        ("--keep in_play", 3, Some(rarest)),
        ("--sample 301", 3, Some(100)),
        ("--size 4x4 -k 3 --sample 300 --stones 10-13 --keep in_play", 3, Some(100)),
        ("--gravity --size 4x4 --sample 90", 3, Some(30)),
        ("--games 200", 3, None),
        // No side is lost so early.
        ("--stones 2 --sample 20", 2, Some(10)),
    ] {
        let rows = rows(&format!("enumerate --balance --columns value {flags}"));
        let counts = Vec::from_iter(counts(&rows, "value").into_values());
        assert_eq!(counts, vec![each.unwrap_or(counts[0]); values], "{flags}");
        let boards = HashSet::<&Value>::from_iter(rows.iter().map(|row| &row["board"]));
        assert!(boards.len() == rows.len() || flags.contains("--games"));
    }
}

#[test]
fn a_value_that_a_balanced_set_lacks_is_a_warning() {
    for flags in
        ["--stones 2 --sample 20", "--stones 2", "--games 50 --stones 2", "--keep chances --sample 20"]
    {
        let ran = inarow(&format!("enumerate -q --balance {flags}"), "");
        assert!(ran.code == 0 && ran.stderr.contains("warning: the balanced set has no value -1"), "{ran:?}");
    }
    assert_eq!(inarow("enumerate -q --balance --sample 30", "").stderr, "");
}

#[test]
fn chances_are_the_positions_in_which_some_move_changes_the_value() {
    let boards = |arguments: &str| Vec::from_iter(rows(arguments).iter().map(|row| row["board"].clone()));
    for (game, flags) in [games()[0], games()[1], (games()[4].0, "--gravity --size 3x4 -k 3 --stones 5-7")] {
        let mut known = HashMap::new();
        let mut is_chance = |text: &Value| {
            let board = game.parse(text.as_str().unwrap()).unwrap();
            let Some(mover) = game.check(board, First::X).unwrap().position().map(|it| it.to_move()) else {
                return false;
            };
            let after = |cell| score(game, board.with(cell, Some(mover)), !mover, &mut known).signum();
            HashSet::<i64>::from_iter(game.moves(board).iter().map(after)).len() > 1
        };
        let listed = format!("enumerate --no-columns {flags}");
        for listing in [listed.clone(), format!("{listed} --games 60")] {
            let expected = Vec::from_iter(boards(&listing).into_iter().filter(&mut is_chance));
            assert_eq!(boards(&format!("{listing} --keep chances")), expected, "{listing}");
        }
        let sample = boards(&format!("{listed} --keep chances --sample 90"));
        assert!(HashSet::<&Value>::from_iter(&sample).len() == 90 && sample.iter().all(is_chance));
    }
}

#[test]
fn a_sample_per_ply_has_as_many_boards_of_each_as_exist() {
    for flags in ["", " --keep in_play", " --keep chances", " --classes --stones 1-5", " --keep drawn"] {
        let listed = format!("enumerate --columns ply{flags}");
        let mut expected = counts(&rows(&listed), "ply");
        expected.values_mut().for_each(|boards| *boards = 40.min(*boards));
        let sample = rows(&format!("{listed} --sample 40 --per-ply"));
        assert_eq!(counts(&sample, "ply"), expected, "{flags}");
        assert_eq!(HashSet::<&Value>::from_iter(&sample).len(), sample.len());
    }
    let wide = rows("enumerate --gravity --stones 16-36 --sample 3 --per-ply --keep in_play --columns ply");
    assert_eq!(Vec::from_iter(counts(&wide, "ply").into_values()), [3; 21]);
    let balanced = rows("enumerate --stones 4-6 --sample 30 --per-ply --balance --columns ply,value");
    for ply in 5..=7 {
        let own = Vec::from_iter(balanced.iter().filter(|row| row["ply"] == ply).cloned());
        assert_eq!(Vec::from_iter(counts(&own, "value").into_values()), [10; 3]);
    }
}

#[test]
fn the_chances_of_good_play_are_seldom_won_at_once() {
    let set =
        rows("enumerate --gravity --size 4x5 --games 60 --mistakes 0.2 --keep chances --columns win_in");
    let won_at_once = set.iter().filter(|row| row["win_in"] == 1).count();
    assert!(set.len() > 200 && won_at_once * 5 < set.len(), "{won_at_once} of {}", set.len());
}

#[test]
fn a_game_goes_to_one_part_less_the_classes_of_earlier_parts() {
    let listed = "enumerate --gravity --games 300 --columns game,ply,canonical";
    let (all, split) = (rows(listed), rows(&format!("{listed} --split 60,20,20")));
    let place = |row: &Value| ["train", "valid", "test"].iter().position(|part| row["split"] == *part);
    let part_of_game = HashMap::<_, _>::from_iter(split.iter().map(|row| (&row["game"], place(row))));
    assert!(split.iter().all(|row| part_of_game[&row["game"]] == place(row)));
    assert!((150..210).contains(&part_of_game.values().filter(|&&part| part == Some(0)).count()));

    let mut first = HashMap::new();
    for row in &all {
        let part = part_of_game[&row["game"]];
        first.entry(&row["canonical"]).and_modify(|first| *first = part.min(*first)).or_insert(part);
    }
    let expected = all.iter().filter(|row| first[&row["canonical"]] == part_of_game[&row["game"]]);
    let key = |row: &Value| (row["game"].as_u64(), row["ply"].as_u64());
    assert!(split.len() < all.len() && split.iter().map(key).eq(expected.map(key)));
}

#[test]
fn senseless_requests_are_refused() {
    for (flags, cause) in [
        ("--split 80", "two or three shares"),
        ("--split 0,0", "two or three shares"),
        ("--split 1,nan", "two or three shares"),
        ("--columns split", "the column split needs --split"),
        ("--stones 5-3", "the fewest and the most"),
        ("--stones 5-10", "at most 9 marks"),
        ("--mistakes 0.5", "--mistakes needs --games"),
        ("--per-ply", "--per-ply needs --sample"),
        ("--keep chances --sample 4000", "found only"),
        ("--size 5x5 --balance", "don't fit the memory limit"),
        ("--gravity --size 5x6 --balance", "don't fit the memory limit"),
        ("--size 5x5 --balance --sample 60000000", "a sample has at most"),
        ("--games 5 --mistakes 2", "a chance from 0 to 1"),
        ("--games 5 --sample 5", "--games takes no"),
        ("--games 5 --to-move o", "the moves tell the turn"),
        ("--games 5000 --memory 100KiB", "don't fit the memory limit"),
        ("--games 1 --mistakes 0 --size 7x7 -k 5 --budget 10", "ran out of nodes"),
        ("--balance --sample 2", "--balance needs a --sample of 3 or more"),
        ("--balance --sample 5000", "boards of value 0, but found only"),
        ("--gravity --misere --stones 1", "misère can't be solved under gravity"),
    ] {
        inarow(&format!("enumerate {flags}"), "").assert_refused(cause);
    }
}
