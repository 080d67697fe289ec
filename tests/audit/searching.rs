//! A search works out only what each row needs, and says the same as if it had worked out everything.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use inarow::batch::{Monitor, Run};
use inarow::input::Source;
use inarow::output::Keep;
use inarow::{Batch, Column, Detail, Game, Outcome, Player, Position, Solver, Status, Summary};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

use super::sharing_out::on_threads;
use super::{Desk, assert_has};

/// The number of a game, one of its positions, and the cell that was played there.
type Row = (usize, Position, usize);

/// Random games, without their first plies.
fn random_rows(game: Game, games: usize, skipped: usize, seed: u64) -> Vec<Row> {
    let (mut rng, mut rows) = (fastrand::Rng::with_seed(seed), Vec::new());
    for number in 0..games {
        let mut next = Some(game.start(Player::X));
        while let Some(position) = next {
            let cell = rng.choice(Vec::from_iter(game.moves(position.board()).iter())).unwrap();
            rows.push((number, position, cell));
            next = game.play(position, cell).position();
        }
    }
    rows.retain(|(_, position, _)| position.board().occupied().len() >= skipped);
    rows
}

fn table(game: Game, rows: &[Row], after_move: bool) -> String {
    let line = |&(number, position, cell): &Row| {
        let board = position.board().with(cell, after_move.then_some(position.to_move()));
        let played = if game.has_gravity() { game.size().locate(cell).1 } else { cell };
        format!("{number},{},{played}\n", board.spell(game.size()))
    };
    format!("id,board,played\n{}", rows.iter().map(line).collect::<String>())
}

fn batch(game: Game, columns: &[Column], is_graded: bool) -> Batch {
    let mut batch = Batch::default();
    (batch.game.size, batch.game.line) = (Some(game.size()), Some(game.line()));
    (batch.game.misere, batch.game.gravity) = (game.is_misere(), game.has_gravity());
    (batch.read.board, batch.read.marks) = (Some("board".into()), "x,o,.".parse().ok());
    (batch.read.no_gravity, batch.write.columns) = (!game.has_gravity(), Some(columns.to_vec()));
    if is_graded {
        (batch.audits.grade, batch.audits.game) = (Some("played".into()), Some("id".into()));
        (batch.read.base, batch.audits.after_move) = (Some(0), Some(false));
    }
    batch
}

#[derive(Default)]
struct Nodes(AtomicU64);

impl Monitor for Nodes {
    fn searched(&self, nodes: u64) {
        self.0.store(nodes, Relaxed);
    }
}

/// The rows that are written, the summary, and the nodes.
fn run(batch: &Batch, input: &str) -> (String, Summary, u64) {
    let (mut output, nodes) = (Vec::new(), Nodes::default());
    let mut run = Run::new([Source::reader("input", input.as_bytes())]);
    run.output = Some(&mut output);
    run.monitor = Some(&nodes);
    let summary = batch.run(run).unwrap();
    (String::from_utf8(output).unwrap(), summary, nodes.0.into_inner())
}

fn small_connect_four() -> Game {
    Game::new("5x6".parse().unwrap(), 4).unwrap().with_gravity(true)
}

const COLUMNS: [Column; 5] =
    [Column::Value, Column::WinIn, Column::BestMoves, Column::SafeMoves, Column::Mistake];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn rows_and_summaries_are_those_of_the_table(
        (seed, misere, after_move, has_gaps) in any::<(u64, bool, bool, bool)>(),
        columns in subsequence(&COLUMNS[..], 0..3),
        keep in subsequence(&[Keep::Findings, Keep::Clean, Keep::Status(Status::XWon)][..], 0..2),
        chunk_bytes in select(&[100, 10_000][..]),
    ) {
        let game = Game::new("3x4".parse().unwrap(), 3).unwrap().with_misere(misere);
        let rows = Vec::from_iter(random_rows(game, 12, 2, seed).into_iter().step_by(1 + usize::from(has_gaps)));
        let mut input = table(game, &rows, after_move);
        if !after_move {
            input += "a,xo...x......,0\nb,xo...x......,12\nc,xo...x......,9 10\nd,xxxoo.......,5\n";
        }
        let mut batch = batch(game, &columns, true);
        (batch.audits.after_move, batch.write.keep, batch.chunk_bytes) = (Some(after_move), keep, Some(chunk_bytes));
        let (plain_rows, plain_summary, _) = run(&batch, &input);
        // No table fits in this.
        batch.limits.memory = Some(32 << 10);
        let (rows, summary, nodes) = run(&batch, &input);
        prop_assert!(nodes > 0);
        prop_assert_eq!(rows, plain_rows);
        prop_assert_eq!(summary, plain_summary);
    }

    #[test]
    fn grades_and_chances_under_gravity_are_those_of_full_solutions(
        seed in any::<u64>(),
        columns in subsequence(&COLUMNS[..], 1..3),
    ) {
        let game = small_connect_four();
        let (rows, solver) = (random_rows(game, 12, 14, seed), Solver::new(game));
        let (output, summary, _) = run(&batch(game, &columns, true), &table(game, &rows, false));
        let mut chances = 0;
        for (line, &(_, position, cell)) in output.lines().skip(1).zip(&rows) {
            let full = solver.solve(position, Detail::FULL);
            let sets = usize::from(full.safe_moves.contains(cell)) + usize::from(full.best_moves.contains(cell));
            prop_assert!(line.ends_with([",blunder", ",slow", ",best"][sets]), "{line}");
            chances += u64::from(full.safe_moves != game.moves(position.board()));
        }
        prop_assert_eq!(summary.counts.play.unwrap().chances, chances);
    }
}

#[test]
fn rows_that_are_not_kept_cost_only_their_outcomes() {
    let game = small_connect_four();
    let input = table(game, &random_rows(game, 40, 12, 1), false);
    let nodes = |batch: &Batch| on_threads(1, || run(batch, &input).2);
    let mut best = batch(game, &[Column::BestMoves], false);
    let [for_outcomes, for_best] = [&batch(game, &[Column::Outcome], false), &best].map(nodes);
    best.write.keep = vec![Keep::Status(Status::Illegal)];
    assert!(nodes(&best) == for_outcomes && 2 * for_outcomes < for_best, "{for_outcomes} {for_best}");
}

#[test]
fn grades_cost_little_more_than_scores() {
    let game = Game::new("5x5".parse().unwrap(), 4).unwrap();
    let desk = Desk::of(&table(game, &random_rows(game, 30, 9, 1), false));
    let nodes = |flags: &str| -> u64 {
        let stderr = desk.run(&format!("analyze a.csv -j 1 -k 4 --no-gravity {flags}")).stderr;
        let nodes = stderr.split("Searched ").nth(1).and_then(|rest| rest.split(' ').next());
        nodes.unwrap_or_else(|| panic!("{stderr}")).replace(',', "").parse().unwrap()
    };
    let for_grades = nodes("--grade played --base 0 --columns mistake");
    let (for_scores, for_all) = (nodes("--columns score"), nodes("--columns best_moves,safe_moves"));
    assert!(for_grades - for_scores < (for_all - for_scores) / 2, "{for_scores} {for_grades} {for_all}");
}

#[test]
fn a_move_that_the_search_gives_up_on_makes_its_row_unknown() {
    // x could win at once, which takes no search. After its move, only a long one tells who wins.
    let board = format!("{:.<64}", "xxxx....o......o........o......o");
    let game = Game::new("8x8".parse().unwrap(), 5).unwrap();
    let input = format!("id,board,played\n1,{board},63\n");
    let mut batch = batch(game, &[Column::Outcome], true);
    batch.limits.budget = Some(200);
    let (output, summary, _) = run(&batch, &input);
    batch.audits = Default::default();
    assert_has(&run(&batch, &input).0, ",63,x\n");
    assert_has(&output, ",63,unknown,\n");
    assert_eq!(summary.counts.outcome.unwrap()[Outcome::Unknown], 1);
    assert!(summary.fails_strict());
}
