//! `solve` against direct searches of what the statements say, which share no code with it.

use std::collections::{BTreeSet, HashMap};

use crate::feed;

type Grid = [u8; 9];

const EMPTY: Grid = [b'.'; 9];
const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

fn other(mark: u8) -> u8 {
    b'x' + b'o' - mark
}

fn winner(grid: Grid) -> Option<u8> {
    [b'x', b'o']
        .into_iter()
        .find(|&mark| LINES.iter().any(|line| line.iter().all(|&cell| grid[cell] == mark)))
}

/// The grids one move on. There are none once the game is over.
fn moves(grid: Grid, mover: u8) -> Vec<Grid> {
    let open = (0..9).filter(|&cell| grid[cell] == b'.' && winner(grid).is_none());
    open.map(|cell| std::array::from_fn(|i| if i == cell { mover } else { grid[i] })).collect()
}

/// Every grid that play reaches, with the side whose turn it is.
fn reached(first: u8) -> BTreeSet<(Grid, u8)> {
    let (mut seen, mut open) = (BTreeSet::new(), vec![(EMPTY, first)]);
    while let Some((grid, mover)) = open.pop() {
        if seen.insert((grid, mover)) {
            open.extend(moves(grid, mover).into_iter().map(|next| (next, other(mover))));
        }
    }
    seen
}

fn fillings() -> impl Iterator<Item = Grid> {
    (0..19_683).map(|number| std::array::from_fn(|cell| b".xo"[number / 3usize.pow(cell as u32) % 3]))
}

fn best_play(grid: Grid, mover: u8) -> Option<u8> {
    let mut results = Vec::new();
    for next in moves(grid, mover) {
        results.push(best_play(next, other(mover)));
        if results.contains(&Some(mover)) {
            return Some(mover);
        }
    }
    if results.is_empty() { winner(grid) } else { (!results.contains(&None)).then_some(other(mover)) }
}

/// Kim has a move that wins, or one after which the game goes on and every reply leaves him such a move.
fn kim_wins(grid: Grid, kim: u8, steps: u32) -> bool {
    let forces = |next: Grid| {
        let replies = moves(next, other(kim));
        !replies.is_empty() && replies.iter().all(|&reply| kim_wins(reply, kim, steps - 1))
    };
    winner(grid) == Some(kim)
        || (steps > 0 && moves(grid, kim).into_iter().any(|next| winner(next) == Some(kim) || forces(next)))
}

fn games(grid: Grid, mover: u8) -> [u64; 2] {
    let here = [b'x', b'o'].map(|mark| u64::from(winner(grid) == Some(mark)));
    moves(grid, mover)
        .into_iter()
        .map(|next| games(next, other(mover)))
        .fold(here, |a, b| [a[0] + b[0], a[1] + b[1]])
}

/// `grid` in the symbols `marks`, with `separator` after each row.
fn spell(grid: Grid, marks: &str, separator: &str) -> String {
    let symbol = |mark: &u8| marks.as_bytes()[b"xo.".iter().position(|own| own == mark).unwrap()] as char;
    grid.chunks(3).map(|row| row.iter().map(symbol).collect::<String>() + separator).collect()
}

fn assert_solves(problem: &str, frame: impl Fn(usize, String) -> String, cases: Vec<(String, String)>) {
    let input = frame(cases.len(), cases.iter().map(|(case, _)| case.as_str()).collect());
    let solved = feed(&format!("solve {problem}"), input);
    assert_eq!((solved.code, solved.stdout.lines().count()), (0, cases.len()), "{}", solved.stderr);
    for ((case, expected), given) in cases.iter().zip(solved.stdout.lines()) {
        assert_eq!(given, expected, "{problem}:\n{case}");
    }
}

fn counted(count: usize, cases: String) -> String {
    format!("{count}\n{cases}")
}

fn kim_case((grid, kim): (Grid, u8)) -> (String, String) {
    let rows =
        grid.chunks(3).map(|row| format!("{} {} {}\n", row[0] as char, row[1] as char, row[2] as char));
    let answer = if kim_wins(grid, kim, 2) { "Kim win!" } else { "Cannot win!" };
    (rows.collect::<String>() + &format!("{}\n", kim as char), answer.to_owned())
}

#[test]
fn algospot_on_every_allowed_case() {
    let case = |(grid, mover)| {
        (
            spell(grid, "xo.", "\n"),
            best_play(grid, mover).map_or("TIE".to_owned(), |mark| (mark as char).to_string()),
        )
    };
    let cases: Vec<_> = reached(b'x').into_iter().map(case).collect();
    assert_eq!(cases.len(), 5478);
    assert_solves("algospot-tictactoe", counted, cases);
}

#[test]
fn fzu_on_every_allowed_case() {
    let in_play = |&(grid, mover): &(Grid, u8)| !moves(grid, mover).is_empty();
    let cases: Vec<_> =
        reached(b'x').into_iter().chain(reached(b'o')).filter(in_play).map(kim_case).collect();
    assert_eq!(cases.len(), 9040);
    assert_solves("fzu-2283", counted, cases);
}

#[test]
fn fzu_on_every_board_that_has_an_answer() {
    let without = |grid: Grid, mark| grid.map(|own| if own == mark { b'.' } else { own });
    let has_answer = |&grid: &Grid| winner(without(grid, b'x')).and(winner(without(grid, b'o'))).is_none();
    let cases = fillings().filter(has_answer).flat_map(|grid| [(grid, b'x'), (grid, b'o')]);
    assert_solves("fzu-2283", counted, cases.map(kim_case).collect());
}

#[test]
fn the_problems_without_promises_on_every_filling() {
    let legal: HashMap<Grid, u8> = reached(b'x').into_iter().collect();
    let cases = |marks, row_end, case_end: &str, answer: &dyn Fn(Grid, Option<u8>) -> String| {
        let case = |grid| (spell(grid, marks, row_end) + case_end, answer(grid, legal.get(&grid).copied()));
        fillings().map(case).collect()
    };
    let by_stage = |[finished, in_play, illegal]: [&'static str; 3]| {
        move |grid, mover: Option<u8>| {
            mover
                .map_or(illegal, |mover| if moves(grid, mover).is_empty() { finished } else { in_play })
                .to_owned()
        }
    };
    let game_counts = |grid, mover: Option<u8>| {
        mover.map(|mover| games(grid, mover)).map_or("-1 -1".to_owned(), |[x, o]| format!("{x} {o}"))
    };
    assert_solves("uva-10363", counted, cases("XO.", "\n", "\n", &by_stage(["yes", "yes", "no"])));
    assert_solves(
        "poj-3075",
        |_, cases| cases + "end\n",
        cases("XO.", "", "\n", &by_stage(["valid", "invalid", "invalid"])),
    );
    assert_solves("codechef-tctctoe", counted, cases("XO_", "\n", "", &by_stage(["1", "2", "3"])));
    assert_solves("kattis-tictactoecounting", counted, cases("XO.", "", "\n", &game_counts));
}

#[test]
fn the_problems_with_one_case_a_file() {
    for (problem, input, answer) in [
        ("codeforces-3c", "...\n...\n...\n", "first"),
        ("codeforces-3c", "...\n.X.\n...\n", "second"),
        ("codeforces-3c", "X0X\n0X0\nX0X\n", "the first player won"),
        ("codeforces-3c", "000\nXX.\nX..\n", "the second player won"),
        ("codeforces-3c", "X0X\nX00\n0XX\n", "draw"),
        ("codeforces-3c", "0.0\nXXX\n.0.\n", "illegal"),
        ("timus-1195", "XX#\nOO#\nXO#\n", "Crosses win"),
        ("timus-1195", "OO#\nOXX\n#X#\n", "Ouths win"),
        ("timus-1195", "XOX\n#O#\nOX#\n", "Draw"),
    ] {
        assert_solves(problem, |_, case| case, vec![(input.to_owned(), answer.to_owned())]);
    }
}

#[test]
fn poj_1568_on_random_boards_whose_counts_may_be_off() {
    fn has_four(grid: &[u8], mark: u8) -> bool {
        let mut lines = (0..4).flat_map(|i| [(4 * i, 1), (i, 4)]).chain([(0, 5), (3, 3)]);
        lines.any(|(start, step)| (0..4).all(|i| grid[start + i * step] == mark))
    }
    fn x_wins_after(mut grid: [u8; 16], cell: usize, mover: u8) -> bool {
        grid[cell] = mover;
        let mut open = (0..16).filter(|&cell| grid[cell] == b'.').peekable();
        match mover {
            _ if has_four(&grid, mover) => mover == b'x',
            b'x' => open.peek().is_some() && open.all(|cell| x_wins_after(grid, cell, b'o')),
            _ => open.any(|cell| x_wins_after(grid, cell, b'x')),
        }
    }
    let mut rng = fastrand::Rng::with_seed(1568);
    let grids = std::iter::repeat_with(|| std::array::from_fn(|_| b"xxoo..."[rng.usize(..7)]));
    let is_usable = |grid: &[u8; 16]| {
        grid.iter().filter(|&&mark| mark == b'.').count() <= 8
            && !has_four(grid, b'x')
            && !has_four(grid, b'o')
    };
    let case = |grid: [u8; 16]| {
        let first = (0..16).find(|&cell| grid[cell] == b'.' && x_wins_after(grid, cell, b'x'));
        let rows: String = grid.chunks(4).map(|row| format!("{}\n", str::from_utf8(row).unwrap())).collect();
        (
            format!("?\n{rows}"),
            first.map_or("#####".to_owned(), |cell| format!("({},{})", cell / 4, cell % 4)),
        )
    };
    assert_solves(
        "poj-1568",
        |_, cases| cases + "$\n",
        grids.filter(is_usable).take(1000).map(case).collect(),
    );
}
