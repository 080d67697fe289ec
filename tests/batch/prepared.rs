//! A batch that is prepared once: it reads every input as its example, and refuses or reports what differs.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use inarow::batch::{Monitor, PreparedBatch, Run};
use inarow::game::Selection;
use inarow::input::Source;
use inarow::{Batch, Error, Game, Status};

use crate::support::{fixture, table};

/// Some legal boards, drawn at random.
fn boards(count: usize, seed: u64) -> Vec<String> {
    let game = Game::default();
    let all = Vec::from_iter(Selection::legal(game).enumerate().unwrap());
    let mut random = fastrand::Rng::with_seed(seed);
    (0..count).map(|_| random.choice(&all).unwrap().spell(game.size())).collect()
}

fn numbered(boards: impl IntoIterator<Item = String>) -> String {
    table("id,board", boards.into_iter().enumerate().map(|(id, board)| format!("{id},{board}")))
}

fn swapped(board: String) -> String {
    board.replace('x', "#").replace('o', "x").replace('#', "o")
}

fn prepared_on(example: &str) -> PreparedBatch {
    Batch::default().prepare(example.as_bytes()).unwrap()
}

fn rows_of(prepared: &PreparedBatch, input: &str) -> Result<String, Error> {
    let mut output = Vec::new();
    prepared.analyze(input.as_bytes(), &mut output)?;
    Ok(String::from_utf8(output).unwrap())
}

#[test]
fn inputs_like_the_example_get_what_a_plain_batch_gives() {
    let prepared = prepared_on(&numbered(boards(500, 0)));
    assert_eq!(prepared.reading().to_string(), "--board board --marks x,o,. --header");
    for rows in [5, 30, 1000, 30_000] {
        let plain = numbered(boards(rows, rows as u64));
        for input in [format!("{plain}7,o.oxxx.o.\n8,xo?\n"), plain] {
            let (mut ours, mut wanted) = (Vec::new(), Vec::new());
            let summary = prepared.analyze(input.as_bytes(), &mut ours).unwrap();
            assert_eq!(summary, Batch::default().analyze(input.as_bytes(), &mut wanted).unwrap());
            assert!(ours == wanted, "{rows} rows");
            let statistics = Batch::default().stats(input.as_bytes()).unwrap();
            assert_eq!(prepared.stats(input.as_bytes()).unwrap(), statistics);
        }
    }
}

#[test]
fn the_table_that_the_example_needed_is_kept() {
    struct Built(AtomicBool);
    impl Monitor for Built {
        fn table(&self, _: u64, _: u64) {
            self.0.store(true, Relaxed);
        }
    }
    let builds_table = |run: &dyn Fn(Run) -> Result<inarow::Summary, Error>| {
        let built = Built(AtomicBool::new(false));
        let mut job = Run::new([Source::reader("input", LABELLED.as_bytes())]);
        job.monitor = Some(&built);
        run(job).unwrap();
        built.0.into_inner()
    };
    const LABELLED: &str = "board,label\nxo.......,x\nx...o....,draw\n";
    let mut batch = Batch::default();
    batch.audits.label = Some("label".into());
    let prepared = batch.prepare(LABELLED.as_bytes()).unwrap();
    assert!(builds_table(&|run| batch.run(run)));
    assert!(!builds_table(&|run| prepared.run(run)));
}

#[test]
fn every_layout_is_read_again_from_a_stream_and_from_a_file() {
    for file in fs::read_dir(fixture("layouts")).unwrap() {
        let path = file.unwrap().path();
        let (input, mut wanted) = (fs::read(&path).unwrap(), Vec::new());
        Batch::default().analyze(&input[..], &mut wanted).unwrap();
        let prepared = Batch::default().prepare(&input[..]).unwrap();
        let (mut streamed, mut full) = (Vec::new(), Vec::new());
        prepared.analyze(&input[..], &mut streamed).unwrap_or_else(|error| panic!("{path:?}: {error}"));
        let mut run = Run::new([Source::path(&path)]);
        run.output = Some(&mut full);
        prepared.run(run).unwrap_or_else(|error| panic!("{path:?}: {error}"));
        assert!(streamed == wanted && full == wanted, "{path:?}");
    }
}

#[test]
fn the_example_settles_what_a_short_input_leaves_open() {
    let prepared = prepared_on("moves\n1 5 9\n9 2\n5 1 3 7\n4 5 6\n");
    let short = "moves\n5 1\n";
    assert!(Batch::default().stats(short.as_bytes()).is_err());
    assert!(rows_of(&prepared, short).unwrap().ends_with("5 1,in_play,,x,draw,7,,1 2 3 5 6 7 8\n"));
}

#[test]
fn an_input_that_differs_is_refused() {
    let prepared = prepared_on(&numbered(boards(500, 0)));
    for rows in [50, 1000, 30_000] {
        let own = || boards(rows, 1).into_iter();
        for (what, input) in [
            ("columns", table("board,id", own().map(|board| format!("{board},1")))),
            ("a column more", table("id,board,turn", own().map(|board| format!("1,{board},o")))),
            ("symbols", numbered(own().map(|it| it.replace('x', "1").replace('o', "2").replace('.', "0")))),
        ] {
            assert!(rows_of(&prepared, &input).is_err(), "other {what}, in {rows} rows");
        }
    }
    // None of that has stayed with it.
    assert_eq!(prepared.stats(numbered(boards(50, 3)).as_bytes()).unwrap().counts.status[Status::Illegal], 0);
}

#[test]
fn boards_of_another_starter_or_length_are_findings() {
    let prepared = prepared_on(&numbered(boards(500, 0)));
    let input = numbered(boards(1000, 1).into_iter().map(swapped));
    let mut stated = Batch::default();
    stated.game.first = Some(inarow::game::First::X);
    let summary = prepared.stats(input.as_bytes()).unwrap();
    assert_eq!(summary, stated.stats(input.as_bytes()).unwrap());
    assert!(summary.legal_with_other_starter > 300);

    let longer = numbered(boards(50, 1).into_iter().map(|board| board + "......."));
    assert_eq!(prepared.stats(longer.as_bytes()).unwrap().counts.status[Status::Unreadable], 50);
}

#[test]
fn moves_that_count_from_another_number_are_refused() {
    let games = |base: usize| {
        let mut random = fastrand::Rng::with_seed(base as u64);
        let game = |_| {
            let mut cells = Vec::from_iter((base..base + 9).map(|cell| cell.to_string()));
            random.shuffle(&mut cells);
            cells[..4].join(" ")
        };
        table("moves", (0..100).map(game))
    };
    assert!(rows_of(&prepared_on(&games(0)), &games(1)).is_err());
    assert!(rows_of(&prepared_on(&games(1)), &games(0)).is_err());
}

#[test]
fn a_column_of_turns_is_watched_in_each_input() {
    let with_turns = |seed, is_right: bool| {
        let row = |board: String| {
            let is_x = board.matches('x').count() == board.matches('o').count();
            format!("{board},{}", if is_x && is_right { "x" } else { "o" })
        };
        table("board,turn", boards(200, seed).into_iter().map(row))
    };
    let prepared = prepared_on(&with_turns(0, true));
    assert!(rows_of(&prepared, &with_turns(1, false)).is_err());
    assert_eq!(rows_of(&prepared, &with_turns(1, true)).unwrap().lines().count(), 201);
}

/// Why an input is refused, both with an output and without.
fn refusals(prepared: &PreparedBatch, input: &str) -> [String; 2] {
    let full = prepared.run(Run::new([Source::reader("input", input.as_bytes())]));
    [rows_of(prepared, input).unwrap_err().to_string(), full.unwrap_err().to_string()]
}

#[test]
fn another_shape_of_as_many_cells_is_refused() {
    let drawn = |cells: usize, width: usize, is_nested: bool| {
        let board = |at: usize| {
            let mut marks = vec!["."; cells];
            (marks[at % cells], marks[(at + 1 + at / cells) % cells]) = ("x", "o");
            let rows = Vec::from_iter(marks.chunks(width));
            match is_nested {
                true => format!("{{\"board\": {rows:?}}}\n"),
                false => Vec::from_iter(rows.iter().map(|row| row.concat())).join("/") + "\n",
            }
        };
        String::from(if is_nested { "" } else { "board\n" }) + &String::from_iter((0..60).map(board))
    };
    for (cells, own, other, is_nested) in [(12, 4, 3, false), (12, 4, 3, true), (36, 9, 6, true)] {
        let mut batch = Batch::default();
        (batch.game.line, batch.write.columns) = (Some(3), Some(vec![inarow::output::Column::Status]));
        let example = drawn(cells, own, is_nested);
        let prepared = batch.prepare(example.as_bytes()).unwrap();
        assert_eq!(rows_of(&prepared, &example).unwrap().matches("in_play").count(), 60);
        for refusal in refusals(&prepared, &drawn(cells, other, is_nested)) {
            assert!(refusal.contains(&format!("--size {}x{other}", cells / other)), "{refusal}");
        }
    }
}

#[test]
fn what_the_example_has_settled_is_not_asked_again() {
    // Games of different moves, as strings of digits from 0.
    let games = |moves: usize, plies: usize, is_integer: bool| {
        let mut random = fastrand::Rng::with_seed(0);
        let game = |_| {
            let mut digits = Vec::from_iter((0..moves).map(|digit| digit.to_string()));
            random.shuffle(&mut digits);
            let game = digits[..plies].concat();
            if is_integer { game.trim_start_matches('0').into() } else { game }
        };
        table("moves", (0..300).map(game))
    };
    for (gravity, example, input, doubt) in [
        (false, games(9, 4, false), games(9, 4, true), "leading zeros"),
        (true, games(7, 6, false), games(6, 6, false), "never reach the last column"),
    ] {
        let mut batch = Batch::default();
        (batch.game.gravity, batch.write.columns) = (gravity, Some(vec![inarow::output::Column::Status]));
        let prepared = batch.prepare(example.as_bytes()).unwrap();
        assert_eq!(rows_of(&prepared, &example).unwrap().matches("in_play").count(), 300);
        let question = batch.analyze(input.as_bytes(), Vec::new()).unwrap_err().to_string();
        assert!(question.contains(doubt), "{question}");
        assert_eq!(rows_of(&prepared, &input).unwrap().matches("in_play").count(), 300);
    }
}

#[test]
fn labels_mean_what_they_did_in_the_example() {
    let answers = rows_of(&prepared_on("board\nxo.......\n"), &table("board", boards(400, 0))).unwrap();
    let rows = answers.lines().map(|line| Vec::from_iter(line.split(',')));
    let rows = Vec::from_iter(rows.filter(|row| row[1] == "in_play").map(|row| (row[0], row[3], row[4])));
    let labelled = |is_for_mover: bool| {
        let row = |&(board, mover, outcome): &(&str, &str, &str)| match outcome {
            "draw" => format!("{board},0"),
            _ if outcome == if is_for_mover { mover } else { "x" } => format!("{board},1"),
            _ => format!("{board},-1"),
        };
        table("board,label", rows.iter().map(row))
    };
    let mut batch = Batch::default();
    batch.audits.label = Some("label".into());
    let prepared = batch.prepare(labelled(false).as_bytes()).unwrap();
    let wrong = |input: String| rows_of(&prepared, &input).unwrap().matches(",false\n").count();
    let differing = rows.iter().filter(|&&(_, mover, outcome)| mover == "o" && outcome != "draw").count();
    assert_eq!((wrong(labelled(false)), wrong(labelled(true))), (0, differing));
}

#[test]
fn moves_to_grade_that_count_from_another_number_are_refused() {
    let graded = |base: usize| {
        let mut random = fastrand::Rng::with_seed(0);
        let row = |board: String| {
            let free = Vec::from_iter(board.match_indices('.').map(|(cell, _)| cell + base));
            Some(format!("{board},{}", random.choice(free)?))
        };
        table("board,move", boards(300, 0).into_iter().filter_map(row))
    };
    let mut batch = Batch::default();
    batch.audits.grade = Some("move".into());
    let prepared = batch.prepare(graded(0).as_bytes()).unwrap();
    assert!(rows_of(&prepared, &graded(0)).is_ok());
    for refusal in refusals(&prepared, &graded(1)) {
        assert!(refusal.contains("reads as `--base 1`"), "{refusal}");
    }
}
