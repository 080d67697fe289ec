//! Random logs of games, sound and damaged, through a file, a pipe and many files.

use std::collections::BTreeSet;

use fastrand::Rng;
use inarow::batch::Run;
use inarow::input::Source;
use inarow::stats::Finding;
use inarow::{Batch, Board, Column, First, Game, Summary};

use crate::support::{asked, counts, inarow, on_threads, table};

#[derive(Clone, PartialEq)]
struct Row {
    id: usize,
    ply: usize,
    board: String,
    played: usize,
}

impl Row {
    fn line(&self, has_boards: bool) -> String {
        let Row { id, ply, board, played } = self;
        if has_boards { format!("{id},{ply},{played},{board}") } else { format!("{id},{ply},{played}") }
    }
}

/// Random moves to the end of a game or, one time in four, to a resignation.
fn play(random: &mut Rng, game: Game, id: usize, first_ply: usize) -> Vec<Row> {
    let (mut board, mut rows) = (Board::EMPTY, Vec::new());
    let longest = if random.usize(..4) == 0 { 5 } else { usize::MAX };
    while let Some(position) =
        game.check(board, First::X).unwrap().position().filter(|_| rows.len() < longest)
    {
        let cell = random.choice(Vec::from_iter(game.moves(board).iter())).unwrap();
        let ply = first_ply + rows.len();
        rows.push(Row { id, ply, board: board.spell(game.size()), played: game.move_number(cell) });
        board = board.with(cell, Some(position.to_move()));
    }
    rows
}

/// Loses, repeats, swaps or replaces a row. A lost last row would only leave an unfinished game.
fn damage(random: &mut Rng, game: Game, rows: &mut Vec<Row>, has_boards: bool) {
    let at = random.usize(..rows.len() - 1);
    match random.usize(..4) {
        0 => _ = rows.remove(at),
        1 => rows.insert(at + 1, rows[at + random.usize(..2)].clone()),
        2 => rows.swap(at, at + 1),
        _ => {
            let at = at.clamp(1, 3);
            let other = play(random, game, rows[0].id, rows[0].ply).swap_remove(at);
            if has_boards && other.board != rows[at].board {
                rows[at] = other;
            } else {
                rows.insert(at + 1, other);
            }
        }
    }
}

/// The rows as so many workers would write them, each of which plays one game after another.
fn interleave(random: &mut Rng, mut games: Vec<Vec<Row>>, workers: usize) -> Vec<Row> {
    let mut rows = Vec::new();
    while !games.is_empty() {
        let worker = random.usize(..workers.min(games.len()));
        let count = random.usize(1..6).min(games[worker].len());
        rows.extend(games[worker].drain(..count));
        games.retain(|game| !game.is_empty());
    }
    rows
}

fn batch_for(game: Game, has_boards: bool, has_plies: bool) -> Batch {
    let mut batch = Batch::default();
    (batch.game.gravity, batch.game.size) = (game.has_gravity(), Some(game.size()));
    (batch.read.base, batch.read.header, batch.limits.budget) = (Some(0), Some(true), Some(1));
    (batch.audits.game, batch.audits.grade) = (Some("id".into()), Some("played".into()));
    (batch.audits.ply, batch.audits.examples) = (has_plies.then(|| "n".into()), Some(100));
    batch.write.columns = Some(vec![Column::Reason, Column::Board, Column::Game, Column::FirstBlunder]);
    if has_boards {
        (batch.read.board, batch.audits.after_move) = (Some("state".into()), Some(false));
    }
    batch
}

/// Checks that a file, a pipe and many files give the same. Returns the rows and the summary.
fn read_every_way(random: &mut Rng, mut batch: Batch, rows: &[Row]) -> (String, Summary) {
    let has_boards = batch.read.board.is_some();
    let header = if has_boards { "id,n,played,state" } else { "id,n,played" };
    let text = |rows: &[Row]| table(header, rows.iter().map(|row| row.line(has_boards)));
    let (folder, whole) = (tempfile::tempdir().unwrap(), text(rows));
    let path = folder.path().join("log.csv");
    std::fs::write(&path, &whole).unwrap();
    let parts = Vec::from_iter(rows.chunks(random.usize(15..40)).map(text));
    let ways = [
        Vec::from_iter(parts.iter().map(|part| Source::reader("part", part.as_bytes()))),
        vec![Source::reader("pipe", whole.as_bytes())],
        vec![Source::path(&path)],
    ];
    let [files, pipe, file] = ways.map(|sources| {
        batch.chunk_bytes = Some(random.usize(1..2000));
        let mut output = Vec::new();
        let summary = on_threads(random.usize(1..4), || {
            let mut run = Run::new(sources);
            run.output = Some(&mut output);
            batch.run(run).unwrap()
        });
        (String::from_utf8(output).unwrap(), summary)
    });
    for other in [files, pipe] {
        assert_eq!((&other.0, &other.1.counts), (&file.0, &file.1.counts));
    }
    file
}

#[test]
fn exactly_the_damaged_games_are_broken() {
    for seed in 0..32 {
        let random = &mut Rng::with_seed(seed);
        let game = if seed % 8 < 2 { Game::connect_four() } else { Game::default() };
        let (has_boards, first_ply) = (seed % 2 == 0, random.usize(..2));
        let count = if game.has_gravity() { 8 } else { 24 };
        let sound = Vec::from_iter((0..count).map(|id| play(random, game, id, first_ply)));
        let (mut games, mut damaged) = (sound.clone(), BTreeSet::new());
        for (id, rows) in games.iter_mut().enumerate() {
            if random.usize(..3) == 0 {
                damage(random, game, rows, has_boards);
                damaged.insert(id);
            }
        }
        let workers = random.usize(1..5);
        let rows = interleave(random, games, workers);
        let (output, summary) = read_every_way(random, batch_for(game, has_boards, true), &rows);

        let examples = summary.examples.get(&Finding::BrokenGame).into_iter().flatten();
        let found = BTreeSet::from_iter(examples.map(|example| rows[example.line as usize - 2].id));
        assert_eq!(found, damaged, "seed {seed}\n{output}");
        assert_eq!(summary.counts.play.unwrap().broken_games, Some(damaged.len() as u64), "seed {seed}");
        for (row, line) in rows.iter().zip(output.lines().skip(1)) {
            let added = Vec::from_iter(line.split(',').skip(3 + usize::from(has_boards)));
            // No move is graded on a board that it wasn't made on.
            assert!(
                added[1] == row.board || (damaged.contains(&row.id) && added[4].is_empty()),
                "{seed}: {line}"
            );
        }
    }
}

#[test]
fn retries_one_side_and_clocks_are_sound() {
    for seed in 0..30 {
        let (random, game) = (&mut Rng::with_seed(seed), Game::default());
        let (kind, has_boards) = (seed % 6, seed % 6 == 2 || seed % 12 < 6);
        let mut games = Vec::from_iter((0..20).map(|id| play(random, game, id, 1)));
        for rows in &mut games {
            let (side, mut time) = (random.usize(..2), 0);
            match kind {
                // A retry keeps its number, or gets the next.
                0 | 1 => {
                    let at = random.usize(1..rows.len());
                    let failed = Row { played: rows[0].played, ..rows[at].clone() };
                    rows.splice(at..at, vec![failed; random.usize(..3)]);
                    rows.iter_mut().zip(1..).filter(|_| kind == 1).for_each(|(row, ply)| row.ply = ply);
                }
                2 => rows.retain(|row| row.ply % 2 == side),
                // Whole seconds, milliseconds, and a number for each pair of moves.
                3 | 4 => rows.iter_mut().for_each(|row| {
                    row.ply = time;
                    time += if kind == 3 { random.usize(..4) } else { random.usize(1..900) };
                }),
                _ => rows.iter_mut().for_each(|row| row.ply = row.ply.div_ceil(2)),
            }
        }
        let rows = interleave(random, games, if has_boards { 3 } else { 1 });
        let (output, summary) = read_every_way(random, batch_for(game, has_boards, true), &rows);
        let play = summary.counts.play.unwrap();
        assert_eq!((play.games, play.broken_games), (Some(20), Some(0)), "seed {seed}\n{output}");
        assert_eq!(summary.counts.legal(), rows.len() as u64, "seed {seed}");
    }
}

#[test]
fn boards_alone_show_breaks_and_interleaving() {
    let (random, game) = (&mut Rng::with_seed(1), Game::default());
    let mut games = Vec::from_iter((0..12).map(|id| play(random, game, id, 1)));
    games[3].remove(2);
    games[5].swap(2, 3);
    let copy = games[7][1].clone();
    games[7].insert(1, copy);
    let rows = interleave(random, games, 4);
    let play = read_every_way(random, batch_for(game, true, false), &rows).1.counts.play.unwrap();
    assert_eq!((play.games, play.broken_games), (Some(12), Some(3)));
}

#[test]
fn a_final_row_may_come_after_rows_of_other_games() {
    let boards = [".........", "x........", "x..o.....", "xx.o.....", "xx.oo....", "xxxoo...."];
    let steps = (1..).zip(["0", "3", "1", "4", "2", ""]).zip(boards);
    let rows = steps.flat_map(|((n, cell), board)| [1, 2].map(|id| format!("{id},{n},{cell},{board}")));
    let log = table("id,n,move,board", rows);
    for flags in ["--board board", "--board board --ply n", "--history move --ply n"] {
        let flags = format!("--game id --grade move --base 0 {flags}");
        assert_eq!(counts(&flags, &log, ["play/games", "play/broken_games"]), [2, 0], "{flags}");
    }
}

#[test]
fn a_game_ends_on_the_board_even_if_the_search_gives_up() {
    let log = table("id,move", [0, 1, 0, 1, 0, 1, 0].map(|column| format!("1,{column}")));
    let flags = "--gravity --no-book --budget 1 --game id --grade move --base 0";
    assert_eq!(counts(flags, &log, ["play/wins", "play/unfinished"]), [1, 0]);
}

#[test]
fn a_break_says_what_was_expected() {
    let flags = "analyze --gravity --size 4x4 --grade move --base 0 --game id --ply n --columns board";
    let ran = inarow(flags, "id,n,move\n1,1,0\n1,2,1\n1,2,1\n1,3,1\n2,1,0\n2,2,0\n2,4,0\n");
    assert!(ran.output(1).contains("1,2,1,,\n1,3,1,............xo..,"), "{ran:#?}");
    assert!(ran.stderr.contains(":4: broken game: expected the next move, but found the last row again"));
    assert!(ran.stderr.contains(":8: broken game: expected ply 3, but found ply 4"), "{ran:#?}");
    let seconds = "id,n,move\n1,0,4\n1,1,0\n1,2,8\n1,4,2\n";
    let broken =
        |flags: &str| counts(&format!("--grade move --game id {flags}"), seconds, ["play/broken_games"]);
    assert_eq!([broken("--ply n"), broken("--ply n --clock")], [[1], [0]]);
}

#[test]
fn boards_after_their_move_or_from_the_movers_side_follow_too() {
    let broken = |flags: &str, rows: &str| {
        let flags = format!("--board board --grade move --base 0 --game id {flags}");
        counts(&flags, &format!("id,board,move\n{rows}"), ["play/broken_games"])
    };
    assert_eq!(broken("--after-move", "1,....x....,4\n1,o...x....,0\n1,o...x...x,8\n"), [0]);
    assert_eq!(broken("--after-move", "1,....x....,4\n1,o...x....,0\n1,.o..x...x,8\n"), [1]);
    assert_eq!(broken("--to-move x", "1,.........,4\n1,....o....,0\n1,o...x....,8\n"), [0]);
    assert_eq!(broken("--to-move x", "1,.........,4\n1,...o.....,0\n1,o..x.....,8\n"), [1]);
}

#[test]
fn an_id_that_comes_again_is_a_question_unless_its_game_has_ended() {
    let (flags, keys) = ("--game id --grade move --base 0", ["play/games", "play/broken_games"]);
    let log = "id,move\n1,4\n2,0\n1,1\n2,1\n";
    assert_eq!(counts(&asked(flags, log, "--interleaved"), log, keys), [2, 0]);
    assert_eq!(counts(&format!("{flags} --no-interleaved"), log, keys), [4, 0]);
    let reused = ["1", "2", "1", "2"].map(|id| [0, 3, 1, 4, 2].map(|cell| format!("{id},{cell}")));
    assert_eq!(counts(flags, &table("id,move", reused.concat()), keys), [4, 0]);
    assert_eq!(counts(flags, "id,move\n1,4\n,0\n,8\n2,0\n,1\n", keys), [2, 2]);
}

#[test]
fn unfinished_games_are_kept_only_on_request_and_within_the_memory() {
    let games = (0..5000).flat_map(|id| [format!("{id},1,4"), format!("{id},2,0")]);
    let log = table("id,n,move", games.chain(["0,3,8".into()]));
    let flags = "--game id --ply n --grade move --base 0";
    inarow(&format!("stats {flags}"), &*log).assert_refused("--interleaved");
    let flags = format!("{flags} --interleaved");
    assert_eq!(counts(&flags, &log, ["play/games", "play/broken_games"]), [5000, 0]);
    inarow(&format!("stats {flags} --memory 1MiB"), log).assert_refused("raise --memory");
}

#[test]
fn plies_that_cannot_part_the_games_are_refused() {
    let flags = "stats --ply n --grade move --base 0";
    inarow(flags, "id,n,move\n1,1,4\n2,1,0\n1,2,0\n2,2,4\n").assert_refused("--game");
    inarow(flags, "n,move\n0.0,4\n1.5,0\n0.0,4\n").assert_refused("no whole number");
}

#[test]
fn a_forfeit_at_the_first_move_takes_in_no_later_game() {
    let (flags, log) =
        ("--game id --ply n --grade move --base 0", "id,n,move\n1,1,pass\n2,1,4\n1,1,0\n1,2,4\n");
    assert_eq!(counts(&asked(flags, log, "--no-interleaved"), log, ["play/games"]), [3]);
}

#[test]
fn any_number_of_games_in_step_get_their_final_rows() {
    let plies = ["0", "3", "1", "4", "2", ""].into_iter().zip(1..);
    let log =
        table("id,n,move", plies.flat_map(|(cell, n)| (0..1100).map(move |id| format!("{id},{n},{cell}"))));
    let keys = ["play/games", "play/broken_games"];
    assert_eq!(counts("--game id --ply n --grade move --base 0", &log, keys), [1100, 0]);
}

#[test]
fn lists_with_failed_tries_are_found_and_charged_to_their_agents() {
    let log = "{\"moves\":[4,\"pass\",0,8]}\n{\"moves\":[\"pass\",4,\"pass\"]}\n";
    assert_eq!(counts("--each-move", log, ["rows", "grades/unreadable", "status/unreadable"]), [7, 3, 0]);
}

#[test]
fn boards_from_the_movers_side_are_credited_to_their_own_agents() {
    // The second player completes the middle row.
    let (mut cells, mut rows) = ([0; 9], Vec::new());
    for cell in [0, 3, 1, 4, 8, 5] {
        rows.push(format!("1,ann,bob,{},{cell}", cells.map(|mark: i8| mark.to_string()).join(" ")));
        cells[cell] = 1;
        cells = cells.map(|mark| -mark);
    }
    let keys = [
        "play/losses",
        "groups/values/ann/play/losses",
        "groups/values/bob/play/wins",
        "groups/values/bob/rows",
    ];
    let flags = "--game id --grade move --agents a,b";
    for view in ["--preset alphazero", "--marks 1,-1,0 --to-move x --base 0"] {
        let log = table("id,a,b,board,move", rows.clone());
        assert_eq!(counts(&format!("{flags} {view}"), &log, keys), [1, 1, 1, 3], "{view}");
    }
    inarow(&format!("stats {flags} --preset pgx"), "id,a,b,move\n1,ann,bob,4\n").assert_refused("--history");
}
