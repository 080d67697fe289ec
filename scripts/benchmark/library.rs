//! Times the Rust library beside the obvious program: the `csv` crate and a ready map of answers.

use std::collections::HashMap;
use std::hint::black_box;
use std::time::Instant;

use inarow::game::Selection;
use inarow::{Batch, First, Game, Solver};

type Answers = HashMap<Vec<u8>, csv::ByteRecord>;

fn join(input: &[u8], answers: &Answers, output: &mut Vec<u8>) {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(input);
    let (mut writer, mut record) = (csv::Writer::from_writer(output), csv::ByteRecord::new());
    while reader.read_byte_record(&mut record).unwrap() {
        writer.write_record(record.iter().chain(answers[&record[1]].iter().skip(1))).unwrap();
    }
}

/// Prints the median times of two jobs that take turns.
fn race(name: &str, rounds: usize, jobs: [&mut dyn FnMut(); 2]) {
    let mut seconds = [Vec::new(), Vec::new()];
    for side in (0..2).cycle().take(2 * rounds) {
        let start = Instant::now();
        jobs[side]();
        seconds[side].push(start.elapsed());
    }
    let [ours, theirs] = seconds.map(|mut times| *times.select_nth_unstable(rounds / 2).1);
    println!("| {name} | {ours:.1?} | {theirs:.1?} | {:.1}x |", theirs.div_duration_f64(ours));
}

fn main() {
    let game = Game::default();
    let all = Selection { all: true, ..Selection::legal(game) }.enumerate().unwrap();
    let boards: Vec<String> = all.map(|board| board.spell(game.size())).collect();
    let mut table = Vec::new();
    Batch::default().analyze(format!("board\n{}", boards.join("\n")).as_bytes(), &mut table).unwrap();
    let records = csv::ReaderBuilder::new().has_headers(false).from_reader(&table[..]).into_byte_records();
    let answers: Answers = records.map(Result::unwrap).map(|record| (record[0].to_vec(), record)).collect();

    println!("| Call | inarow | Peer | Speed-up |\n|---|---|---|---|");
    let mut random = fastrand::Rng::with_seed(1);
    let mut table_of = |rows: usize| {
        let lines = (0..rows).map(|id| format!("{id},{}\n", random.choice(&boards).unwrap()));
        format!("id,board\n{}", String::from_iter(lines))
    };
    for (rows, rounds) in [(1000, 201), (5_000_000, 5)] {
        let input = table_of(rows);
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        let mut analyze = || {
            ours.clear();
            Batch::default().analyze(input.as_bytes(), &mut ours).unwrap();
        };
        let mut obvious = || {
            theirs.clear();
            join(input.as_bytes(), &answers, &mut theirs);
        };
        race(&format!("`Batch::analyze`, {rows} rows"), rounds, [&mut analyze, &mut obvious]);
        assert!(ours == theirs, "the outputs differ");
    }

    // Each call has other rows, and none has those of the example.
    let prepared = Batch::default().prepare(table_of(1000).as_bytes()).unwrap();
    let inputs = Vec::from_iter((0..201).map(|_| table_of(1000)));
    let (mut ours, mut theirs) = ((inputs.iter(), Vec::new()), (inputs.iter(), Vec::new()));
    let mut analyze = || {
        ours.1.clear();
        prepared.analyze(ours.0.next().unwrap().as_bytes(), &mut ours.1).unwrap();
    };
    let mut obvious = || {
        theirs.1.clear();
        join(theirs.0.next().unwrap().as_bytes(), &answers, &mut theirs.1);
    };
    race("`PreparedBatch::analyze`, 1000 rows", inputs.len(), [&mut analyze, &mut obvious]);
    assert!(ours.1 == theirs.1, "the outputs differ");

    let solver = Solver::new(game);
    let parsed: Vec<_> = boards.iter().map(|board| game.parse(board).unwrap()).collect();
    let verdicts: HashMap<_, _> =
        parsed.iter().map(|&board| (board, solver.verdict(board, First::X))).collect();
    let asked: Vec<_> = (0..1_000_000).map(|_| *random.choice(&parsed).unwrap()).collect();
    let mut solve = || asked.iter().for_each(|&board| _ = black_box(solver.verdict(board, First::X)));
    let mut look_up = || asked.iter().for_each(|board| _ = black_box(verdicts[board]));
    race("`Solver::verdict`, a million calls", 5, [&mut solve, &mut look_up]);
}
