//! `play` and the lost games equal a plain replay, however a log is laid out and shared out.

use std::collections::{BTreeMap, BTreeSet};

use inarow::report::ReportFormat;
use inarow::stats::{Counts, LostGame};
use inarow::{Batch, Board, Detail, Game, Outcome, Player, Position, Solver, State, Summary};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::sharing_out::on_threads;

/// The counts that are not 0, by their keys in JSON.
type Figures = BTreeMap<String, u64>;

struct Move {
    position: Position,
    cell: usize,
    /// The keys of `play` that it adds one to.
    keys: Vec<&'static str>,
    /// `None` if it can't be played.
    after: Option<State>,
}

struct Match {
    agents: [String; 2],
    moves: Vec<Move>,
}

/// Tries every move, and asks the solver only for the outcome after each.
fn keys_of(solver: &Solver, position: Position, cell: usize) -> Vec<&'static str> {
    let (game, mover) = (solver.game(), position.to_move());
    let cells = |position: Position| game.moves(position.board()).iter();
    let worth = |cell| match game.play(position, cell) {
        State::InPlay(next) => match solver.solve(next, Detail::OUTCOME).outcome {
            Outcome::Draw => 0,
            outcome => {
                if outcome == Outcome::win_for(mover) {
                    1
                } else {
                    -1
                }
            }
        },
        State::Won(winner) => {
            if winner == mover {
                1
            } else {
                -1
            }
        }
        State::Drawn => 0,
    };
    let wins = |position: Position, cell| game.play(position, cell) == State::Won(position.to_move());
    let lets_win = |cell| {
        game.play(position, cell).position().is_some_and(|next| cells(next).any(|reply| wins(next, reply)))
    };
    let best = cells(position).map(worth).max().unwrap();
    let tests = [
        ("chances", cells(position).any(|other| worth(other) < best)),
        ("win_to_draw", (best, worth(cell)) == (1, 0)),
        ("win_to_loss", (best, worth(cell)) == (1, -1)),
        ("draw_to_loss", (best, worth(cell)) == (0, -1)),
        ("missed_wins", !wins(position, cell) && cells(position).any(|other| wins(position, other))),
        ("missed_blocks", lets_win(cell) && !cells(position).all(lets_win)),
    ];
    tests.into_iter().filter(|&(_, holds)| holds).map(|(key, _)| key).collect()
}

/// Random moves, of which a few are on taken cells. A few games stop early.
fn random_match(solver: &Solver, rng: &mut fastrand::Rng) -> Match {
    let (game, mut moves) = (solver.game(), Vec::new());
    let mut next = Some(game.start(Player::X));
    while let Some(position) = next.filter(|_| moves.len() < 2 || rng.u8(..30) > 0) {
        let free = game.moves(position.board());
        let cells = if rng.u8(..8) == 0 { game.size().all() } else { free };
        let cell = cells.iter().nth(rng.usize(..cells.len())).unwrap();
        let after = free.contains(cell).then(|| game.play(position, cell));
        let keys = after.map_or(Vec::new(), |_| keys_of(solver, position, cell));
        moves.push(Move { position, cell, keys, after });
        next = after.map_or(next, State::position);
    }
    Match { agents: [(); 2].map(|()| format!("agent {}", rng.u8(..5))), moves }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Lists,
    Moves,
    Boards,
}

fn log(game: Game, matches: &[Match], shape: Shape) -> String {
    let rows = matches.iter().enumerate().map(|(id, Match { agents: [x, o], moves })| {
        let row = |Move { position, cell, .. }: &Move| match shape {
            Shape::Lists => format!("{cell} "),
            Shape::Moves => format!("g{id},{x},{o},{cell}\n"),
            Shape::Boards => format!("g{id},{x},{o},{cell},{}\n", position.board().spell(game.size())),
        };
        let rows: String = moves.iter().map(row).collect();
        if shape == Shape::Lists { format!("g{id},{x},{o},{}\n", rows.trim_end()) } else { rows }
    });
    format!(
        "id,one,two,cell{}\n{}",
        if shape == Shape::Boards { ",board" } else { "" },
        rows.collect::<String>()
    )
}

fn batch(game: Game, shape: Shape, by_side: bool) -> Batch {
    let mut batch = Batch::default();
    let Batch { game: rules, read, audits, .. } = &mut batch;
    (rules.size, rules.line, rules.misere) = (Some(game.size()), Some(game.line()), game.is_misere());
    (read.header, read.base, audits.agents) = (Some(true), Some(0), Some("one,two".into()));
    audits.examples = Some(2);
    audits.group_by = by_side.then(|| "agent,to_move".into());
    match shape {
        Shape::Boards => {
            (read.board, read.marks, audits.after_move) =
                (Some("board".into()), "x,o,.".parse().ok(), Some(false))
        }
        _ => read.history = Some("cell".into()),
    }
    match shape {
        Shape::Lists => audits.each_move = true,
        _ => (audits.grade, audits.game) = (Some("cell".into()), Some("id".into())),
    }
    batch
}

fn result(played: &Match, side: Player) -> &'static str {
    match played.moves.last().unwrap().after {
        Some(State::Won(winner)) if winner == side => "wins",
        Some(State::Won(_)) => "losses",
        Some(State::Drawn) => "draws",
        _ => "unfinished",
    }
}

/// The figures of each group that `name` puts a move in. `side` tells whose result a mover gets.
fn replay<K: Ord + Clone>(
    matches: &[Match],
    name: impl Fn(&Match, Position) -> K,
    side: fn(Player) -> Player,
) -> BTreeMap<K, Figures> {
    let mut groups = BTreeMap::<K, Figures>::new();
    for played in matches {
        let (mut met, mut sides) = (BTreeSet::new(), BTreeSet::new());
        for Move { position, keys, .. } in &played.moves {
            let name = name(played, *position);
            let game = met.insert(name.clone()).then_some(&"games");
            let side = side(position.to_move());
            let result = sides.insert((name.clone(), side)).then(|| result(played, side));
            let figures = groups.entry(name).or_default();
            keys.iter()
                .chain(game)
                .chain(&result)
                .for_each(|&key| *figures.entry(key.into()).or_default() += 1);
        }
    }
    groups
}

fn positive(counts: impl serde::Serialize) -> Figures {
    let all: Figures = serde_json::from_value(serde_json::to_value(counts).unwrap()).unwrap();
    all.into_iter().filter(|&(_, count)| count > 0).collect()
}

fn figures(counts: &Counts) -> Figures {
    positive(counts.play)
}

struct Loss {
    moves: Vec<u8>,
    turning_point: usize,
    board: String,
    /// The plies in which the loser could have won there, and the moves that were left.
    interest: (u8, usize),
}

/// The games that each group lost by a blunder.
fn all_losses(solver: &Solver, matches: &[Match], by_side: bool) -> BTreeMap<String, Vec<Loss>> {
    let mut losses = BTreeMap::<_, Vec<_>>::new();
    for Match { agents, moves } in matches {
        let Some(State::Won(winner)) = moves.last().unwrap().after else { continue };
        let made: Vec<_> = moves.iter().filter(|it| it.after.is_some()).collect();
        let loses = |it: &&Move| {
            it.position.to_move() != winner && it.keys.iter().any(|key| key.ends_with("to_loss"))
        };
        let Some(turning_point) = made.iter().rposition(loses) else { continue };
        let (position, agent) = (made[turning_point].position, &agents[!winner as usize]);
        let solution = solver.solve(position, Detail::FULL);
        let plies = if solution.outcome == Outcome::Draw { u8::MAX } else { solution.plies.unwrap() };
        losses.entry(if by_side { format!("{agent},{}", !winner) } else { agent.clone() }).or_default().push(
            Loss {
                moves: made.iter().map(|it| it.cell as u8).collect(),
                turning_point,
                board: position.board().spell(solver.game().size()),
                interest: (plies, made.len() - turning_point),
            },
        );
    }
    losses
}

fn losses(summary: &Summary) -> Vec<(String, Vec<u8>, usize)> {
    let loss = |game: &LostGame| (game.losing_agent.clone().unwrap(), game.moves.clone(), game.turning_point);
    summary.lost_games.iter().map(loss).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 120,
        rng_seed: RngSeed::Fixed(13),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn play_equals_a_plain_replay_and_shards_merge_to_the_whole(
        // Boards are cached on the first grid, and not on the second.
        (size, misere) in (select(&["3x3", "3x3", "3x4"][..]), proptest::bool::weighted(0.2)),
        (shape, by_side) in (select(&[Shape::Lists, Shape::Moves, Shape::Boards][..]), any::<bool>()),
        (seed, games, cut) in (any::<u64>(), 2..30usize, any::<Index>()),
        (threads, chunk_bytes) in (1..5usize, prop_oneof![1..60usize, 60..2000usize]),
    ) {
        let game = Game::new(size.parse().unwrap(), 3).unwrap().with_misere(misere);
        let (solver, mut rng) = (Solver::new(game), fastrand::Rng::with_seed(seed));
        let matches: Vec<_> = (0..games).map(|_| random_match(&solver, &mut rng)).collect();
        let mut batch = batch(game, shape, by_side);
        let stats = |batch: &Batch, matches| batch.stats(log(game, matches, shape).as_bytes()).unwrap();
        let whole = stats(&batch, &matches);

        prop_assert_eq!(&figures(&whole.counts), &replay(&matches, |_, _| (), |_| Player::X)[&()]);
        let groups = whole.groups.as_ref().unwrap().values.iter().map(|(name, counts)| (name.clone(), figures(counts)));
        prop_assert_eq!(BTreeMap::from_iter(groups), replay(&matches, |played, position| {
            let (side, agent) = (position.to_move(), &played.agents[position.to_move() as usize]);
            if by_side { format!("{agent},{side}") } else { agent.clone() }
        }, |side| side));
        for (marks, mut plain) in replay(&matches, |_, position| position.board().occupied().len() as u8, |side| side) {
            plain.retain(|key, _| !["games", "wins", "draws", "losses", "unfinished"].contains(&&**key));
            prop_assert_eq!(figures(&whole.by_marks[&marks]), plain);
        }
        if !by_side {
            let mut plain = BTreeMap::<_, Figures>::new();
            for played in matches.iter().filter(|it| it.moves.iter().any(|it| it.position.to_move() == Player::O)) {
                *plain.entry(played.agents.clone()).or_default().entry(result(played, Player::X).into()).or_default() += 1;
            }
            let pairings = whole.groups.as_ref().unwrap().pairings.iter().flatten();
            let pairings = pairings.flat_map(|(x, row)| row.iter().map(|(o, it)| ([x.clone(), o.clone()], positive(it))));
            prop_assert_eq!(BTreeMap::from_iter(pairings), plain);
        }
        let all = all_losses(&solver, &matches, by_side);
        for (group, lost) in &all {
            let kept = whole.lost_games.iter().filter(|it| it.group.as_ref() == Some(group));
            let kept = kept.map(|game| lost.iter().find(|it| (&it.moves, it.turning_point) == (&game.moves, game.turning_point)));
            let mut different = Vec::from_iter(BTreeSet::from_iter(lost.iter().map(|it| (it.interest, it.board.clone()))));
            let mut boards = BTreeSet::new();
            different.retain(|(_, board)| boards.insert(board.clone()));
            different.truncate(2);
            prop_assert_eq!(Vec::from_iter(kept.map(|it| it.unwrap().interest)), Vec::from_iter(different.iter().map(|it| it.0)));
        }
        prop_assert!(whole.lost_games.iter().all(|lost| all.contains_key(lost.group.as_ref().unwrap())));
        prop_assert!(whole.lost_games.iter().all(|lost| game.parse(&lost.board) == Ok(Board::EMPTY)));

        batch.chunk_bytes = Some(chunk_bytes);
        prop_assert_eq!(&on_threads(threads, || stats(&batch, &matches)), &whole);

        let (first, second) = matches.split_at(1 + cut.index(games - 1));
        let [mut merged, second] = [first, second]
            .map(|shard| Summary::from_json(stats(&batch, shard).render(ReportFormat::Json).as_bytes()).unwrap());
        merged.merge(&second).unwrap();
        prop_assert_eq!(losses(&merged), losses(&whole));
        prop_assert_eq!((merged.counts, merged.by_marks, merged.groups), (whole.counts, whole.by_marks, whole.groups));
    }
}
