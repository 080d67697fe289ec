//! Random games in each shape of log, on any threads, chunks and files, against a plain replay.

use fastrand::Rng;
use inarow::batch::Run;
use inarow::input::Source;
use inarow::output::Keep;
use inarow::{Batch, Board, Column, First, Game, Player, Solver, Status};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{on_threads, table};

const COLUMNS: [Column; 7] = [
    Column::Game,
    Column::Ply,
    Column::Board,
    Column::Move,
    Column::Agent,
    Column::Grade,
    Column::FirstBlunder,
];
const AGENTS: [&str; 3] = ["ann", "bob", "\"c, d\""];

/// One move, and all that is to be said of it.
struct Step {
    cell: usize,
    board: String,
    grade: &'static str,
    /// The added columns.
    added: String,
}

/// A game that now and then plays a taken cell, leaves the board or stops early.
fn play(random: &mut Rng, solver: &Solver, number: usize, agents: [&str; 2]) -> Vec<Step> {
    let (mut board, mut blundered, mut steps) = (Board::EMPTY, [false; 2], Vec::new());
    loop {
        let verdict = solver.verdict(board, First::X);
        if verdict.status != Status::InPlay || (steps.len() > 1 && random.usize(..12) == 0) {
            return steps;
        }
        let open = Vec::from_iter(solver.game().moves(board).iter());
        let cell = if random.usize(..8) == 0 { random.usize(..10) } else { random.choice(open).unwrap() };
        let grade = match cell {
            9 => "off_board",
            _ if board.at(cell).is_some() => "occupied",
            _ if verdict.best_moves.contains(cell) => "best",
            _ if verdict.safe_moves.contains(cell) => "slow",
            _ => "blunder",
        };
        let (mover, spelled) = (verdict.to_move.unwrap(), board.spell(solver.game().size()));
        let side = usize::from(mover == Player::O);
        let is_first = grade == "blunder" && !std::mem::replace(&mut blundered[side], true);
        let (ply, named) = (steps.len() + 1, if cell < 9 { (cell + 1).to_string() } else { String::new() });
        let added = format!("{number},{ply},{spelled},{named},{},{grade},{is_first}", agents[side]);
        steps.push(Step { cell, board: spelled, grade, added });
        if cell < 9 && board.at(cell).is_none() {
            board = board.with(cell, Some(mover));
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Lists,
    ByGame,
    ByPly,
    WithBoards,
}

fn check(seed: u64, shape: Shape, chunk_bytes: usize, threads: usize, only_findings: bool) {
    let (mut random, solver) = (Rng::with_seed(seed), Solver::new(Game::default()));
    let (mut lines, mut expected) = (Vec::new(), Vec::new());
    for number in 1..=random.usize(3..40) {
        let agents = [(); 2].map(|()| random.choice(AGENTS).unwrap());
        let steps = play(&mut random, &solver, number, agents);
        let list = Vec::from_iter(steps.iter().map(|step| step.cell.to_string())).join(" ");
        for (ply, step) in steps.iter().enumerate() {
            let own = match shape {
                Shape::Lists => list.clone(),
                Shape::WithBoards => format!("{},{}", step.cell, step.board),
                _ => step.cell.to_string(),
            };
            let ply = if shape == Shape::Lists { 0 } else { ply };
            // Ids come again, but never in neighbouring games.
            let line = format!("g{},{ply},{},{own}", number, agents.join(","));
            if !only_findings || !["best", "slow"].contains(&step.grade) {
                expected.push(format!("{line},{}", step.added));
            }
            if shape != Shape::Lists || std::ptr::eq(step, &steps[0]) {
                lines.push(line + ["\n", "\n\n", "\n# a note\n"][random.usize(..20).saturating_sub(17)]);
            }
        }
    }
    let header = format!("id,n,a,b,played{}\n", if shape == Shape::WithBoards { ",state" } else { "" });
    let (early, late) = lines.split_at(random.usize(lines.len() / 2..=lines.len()));
    let files = [early, late].map(|lines| header.clone() + &lines.concat());

    let mut batch = Batch::default();
    (batch.read.base, batch.read.header, batch.chunk_bytes) = (Some(0), Some(true), Some(chunk_bytes));
    (batch.write.columns, batch.write.number_from) = (Some(COLUMNS.into()), 1);
    batch.write.keep.extend(only_findings.then_some(Keep::Findings));
    batch.audits.agents = Some("a,b".into());
    batch.audits.grade = (shape != Shape::Lists).then(|| "played".into());
    match shape {
        Shape::Lists => (batch.audits.each_move, batch.read.history) = (true, Some("played".into())),
        Shape::ByPly => batch.audits.ply = Some("n".into()),
        Shape::ByGame | Shape::WithBoards => batch.audits.game = Some("id".into()),
    }
    let mut output = Vec::new();
    let outcome = on_threads(threads, || {
        let mut run = Run::new(files.iter().map(|file| Source::reader("log", file.as_bytes())));
        run.output = Some(&mut output);
        batch.run(run)
    });
    outcome.unwrap();
    assert_eq!(Vec::from_iter(String::from_utf8(output).unwrap().lines().skip(1)), expected);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 120,
        rng_seed: RngSeed::Fixed(13),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_shape_gives_the_rows_of_a_plain_replay(
        seed: u64,
        shape in prop::sample::select(&[Shape::Lists, Shape::ByGame, Shape::ByPly, Shape::WithBoards][..]),
        chunk_bytes in 1..400usize,
        threads in 1..5usize,
        only_findings: bool,
    ) {
        check(seed, shape, chunk_bytes, threads, only_findings);
    }
}

/// The side to move on each row of some files that have the columns `id` and `board`.
fn movers(files: &[String], chunk_bytes: usize, threads: usize) -> String {
    let mut batch = Batch::default();
    (batch.game.first, batch.audits.game) = (Some(First::Either), Some("id".into()));
    (batch.read.marks, batch.write.columns) = ("x,o,.".parse().ok(), Some(vec![Column::ToMove]));
    batch.chunk_bytes = Some(chunk_bytes);
    let (folder, mut output) = (tempfile::tempdir().unwrap(), Vec::new());
    // Files and streams are cut in different ways.
    let path = folder.path().join("log.csv");
    std::fs::write(&path, &files[0]).unwrap();
    on_threads(threads, || {
        let streams = files[1..].iter().map(|file| Source::reader("log", file.as_bytes()));
        let mut run = Run::new([Source::path(&path)].into_iter().chain(streams));
        run.output = Some(&mut output);
        batch.run(run).unwrap()
    });
    String::from_utf8(output).unwrap().lines().skip(1).flat_map(|line| line.chars().last()).collect()
}

#[test]
fn the_starter_of_a_game_is_found_wherever_chunks_and_files_end() {
    // Boards, and who moves on them. In the last game no side is ever ahead, so x is assumed.
    let games = [
        (&[".........", ".........", "....o....", "x...o...."][..], "ooxo"),
        (&[".........", "x........", "xo......."], "xox"),
        (&["xo.......", "xoo......"], "ox"),
        (&[".........", "xo......."], "xx"),
    ];
    let mut random = Rng::with_seed(1);
    for _ in 0..40 {
        let played = Vec::from_iter((0..30).map(|_| games[random.usize(..games.len())]));
        let rows = played
            .iter()
            .zip(0..)
            .flat_map(|((boards, _), id)| boards.iter().map(move |board| format!("{id},{board}")));
        let rows = Vec::from_iter(rows);
        let (early, late) = rows.split_at(random.usize(10..rows.len()));
        let files = [early, late].map(|rows| table("id,board", rows.to_vec()));
        let expected = String::from_iter(played.iter().map(|(_, movers)| *movers));
        assert_eq!(movers(&files, random.usize(1..100), random.usize(1..5)), expected);
    }
    let long = table("id,board", ["1,xo......."; 300].into_iter().chain(["1,xoo......"]).map(String::from));
    for chunk_bytes in [50, 1 << 20] {
        assert_eq!(movers(std::slice::from_ref(&long), chunk_bytes, 2), "o".repeat(300) + "x");
    }
}
