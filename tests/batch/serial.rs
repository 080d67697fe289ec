//! The parallel, vectorised path against a plain serial reading by the `csv` crate.

use fastrand::Rng;
use inarow::{Batch, First, Game, Solver};

use crate::oracle::{check_against_csv, check_chunks_agree};
use crate::support::{fixture, on_threads};

fn random_board(random: &mut Rng) -> String {
    (0..9).map(|_| random.choice(['x', 'o', '.']).unwrap()).collect()
}

fn text_of<T: ToString>(value: Option<T>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// The obvious program.
fn annotate_serially(input: &[u8]) -> Vec<u8> {
    let (solver, mut writer) = (Solver::new(Game::default()), csv::Writer::from_writer(Vec::new()));
    let mut reader = csv::Reader::from_reader(input);
    let added = ["status", "reason", "to_move", "outcome", "plies", "win_in", "best_moves"];
    writer.write_record(reader.headers().unwrap().iter().chain(added)).unwrap();
    for record in reader.records().map(Result::unwrap) {
        let verdict = solver.verdict(solver.game().parse(&record[1]).unwrap(), First::X);
        let added = [
            verdict.status.to_string(),
            text_of(verdict.reason.map(|reason| reason.code())),
            text_of(verdict.to_move),
            text_of(verdict.outcome),
            text_of(verdict.plies),
            text_of(verdict.win_in),
            verdict.best_moves.to_string(),
        ];
        writer.write_record(record.iter().chain(added.iter().map(String::as_str))).unwrap();
    }
    writer.into_inner().unwrap()
}

#[test]
fn any_threads_and_chunks_give_the_bytes_of_a_serial_reading() {
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let terminator = random.choice([csv::Terminator::CRLF, csv::Terminator::Any(b'\n')]).unwrap();
        let mut writer = csv::WriterBuilder::new().terminator(terminator).from_writer(Vec::new());
        writer.write_record(["id", "board", "note"]).unwrap();
        let pieces = &["a", "é", " ", "a long run of plain words", ",", "\"", "\n", "\r\n", "\"\n\""]
            [..random.usize(4..=9)];
        for id in 0..random.usize(1..400) {
            let note: String = (0..random.usize(..8)).map(|_| *random.choice(pieces).unwrap()).collect();
            writer.write_record([id.to_string(), random_board(&mut random), note]).unwrap();
        }
        let mut input = writer.into_inner().unwrap();
        if random.bool() {
            input.pop();
        }

        let mut batch = Batch::default();
        batch.chunk_bytes = Some(1 + random.usize(..2 << (seed % 12)));
        let mut output = Vec::new();
        on_threads(random.usize(1..=5), || batch.analyze(&input[..], &mut output)).unwrap();
        assert!(output == annotate_serially(&input), "seed {seed}");
    }
}

#[test]
fn a_file_longer_than_the_first_look_gives_them_too() {
    let mut random = Rng::with_seed(1);
    let rows = (0..40_000).map(|id| format!("{id},{},\"a\nb\"\r\n", random_board(&mut random)));
    let input = format!("id,board,note\r\n{}", String::from_iter(rows));
    let mut output = Vec::new();
    on_threads(3, || Batch::default().analyze(input.as_bytes(), &mut output)).unwrap();
    assert!(output == annotate_serially(input.as_bytes()));
}

#[test]
fn malformed_csv_means_what_the_csv_crate_says() {
    let pieces = [
        "\"",
        "\"",
        "\"\"",
        ",",
        ",",
        "\n",
        "\r",
        "\r\n",
        "a",
        " ",
        "#",
        "xo.......",
        "7,xxx.oo...,",
        "\u{feff}",
    ];
    for seed in 0..3000 {
        let mut random = Rng::with_seed(seed);
        let body: String = (0..random.usize(..[12, 30, 120][seed as usize % 3]))
            .map(|_| random.choice(pieces).unwrap())
            .collect();
        check_against_csv(body.as_bytes(), random.usize(1..300));
    }
}

#[test]
fn rows_of_one_length_mean_what_the_csv_crate_says() {
    for seed in 0..600 {
        let mut random = Rng::with_seed(seed);
        let note =
            random.choice(["", "n", "\"a,b\"", "1,2"]).unwrap().to_owned() + &"_".repeat(random.usize(..90));
        let end = random.choice(["\n", "\r\n"]).unwrap();
        let rows =
            (0..random.usize(1..30)).map(|id| format!("{id:02},{},{note}{end}", random_board(&mut random)));
        let mut body = String::from_iter(rows).into_bytes();
        // This keeps the numbers of bytes, of fields and of lines.
        let at = random.usize(..body.len());
        let other = (at + random.usize(..14)) % body.len();
        body.swap(at, other);
        check_against_csv(&body, random.usize(50..2000));
    }
}

#[test]
fn a_stated_size_keeps_a_name_from_spanning_other_cells() {
    check_against_csv(format!("{}\n", ["0"; 18].join(",")).repeat(12).as_bytes(), 100);
}

#[test]
fn prose_with_commas_on_several_lines_may_stand_beside_a_nested_board() {
    let row = concat!(r#""{""board"":""xo.......""}","#, "\"Well\nyes, I do\nno, I don't\"\n");
    let mut batch = Batch::default();
    batch.read.board = Some("state.board".into());
    let summary = batch.analyze(format!("state,reply\n{}", row.repeat(3)).as_bytes(), Vec::new()).unwrap();
    assert_eq!(summary.counts.status[inarow::Status::InPlay], 3);
}

#[test]
fn one_field_of_many_quotes_does_not_decide_the_spelling() {
    check_against_csv(format!("2,'a{},2\n", "\"".repeat(100)).as_bytes(), 100);
}

#[test]
fn a_second_table_does_not_hide_the_rows_above_it() {
    for table in [
        "id,board\n".to_owned() + &"7,x...o....\n".repeat(11),
        "board,id\n".to_owned() + &"x...o....,7\n".repeat(11),
        "c0,c1,c2,c3,c4,c5,c6,c7,c8\n".to_owned() + &"x,b,b,b,o,b,b,b,b\n".repeat(11),
    ] {
        check_against_csv(table.as_bytes(), 100);
    }
}

#[test]
fn rows_with_surplus_fields_do_not_widen_a_header_that_fits_the_first_row() {
    check_against_csv("2,x,o,.,.,.,.,.,.,.,2\n".repeat(5).as_bytes(), 100);
}

#[test]
fn damaged_files_of_every_layout_read_alike_in_any_chunks() {
    let mut paths: Vec<_> =
        fixture("layouts").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    for (seed, path) in (0..1500).zip(paths.iter().cycle()) {
        let (mut random, mut bytes) = (Rng::with_seed(seed), std::fs::read(path).unwrap());
        for _ in 0..random.usize(1..8) {
            let (at, other) = (random.usize(..bytes.len()), bytes[random.usize(..bytes.len())]);
            match random.u8(..4) {
                0 => _ = bytes.remove(at),
                1 => bytes[at] = other,
                2 => bytes.insert(at, other),
                _ => bytes.insert(at, random.choice(*b"\"\n\r,; -9{[\xff").unwrap()),
            }
        }
        check_chunks_agree(&bytes, random.usize(1..200));
    }
}
