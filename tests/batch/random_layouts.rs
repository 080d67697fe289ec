//! Random boards, written in random layouts, come back as the same boards or not at all.

use fastrand::Rng;
use inarow::{Batch, Game, Player, State};

use crate::support::boards_read;

/// The moves of a game that stops anywhere.
fn random_game(game: Game, random: &mut Rng) -> Vec<usize> {
    let (mut state, mut moves) = (State::InPlay(game.start(Player::X)), Vec::new());
    for _ in 0..random.usize(1..=game.size().cells()) {
        let Some(position) = state.position() else { break };
        moves.push(random.choice(game.moves(position.board()).iter().collect::<Vec<_>>()).unwrap());
        state = game.play(position, moves[moves.len() - 1]);
    }
    moves
}

/// A table of text, with a name for each column.
type Table = (Vec<String>, Vec<Vec<String>>);

fn numbered(stem: &str, count: usize) -> Vec<String> {
    (0..count).map(|number| format!("{stem}{number}")).collect()
}

fn random_table(random: &mut Rng, boards: &[String], games: Option<&[Vec<usize>]>, side: usize) -> Table {
    let mut symbols = vec![
        ["x", "o", "."],
        ["X", "O", "_"],
        ["x", "o", "b"],
        ["X", "O", " "],
        ["x", "O", ""],
        ["X", "0", "-"],
    ];
    symbols.extend([
        ["1", "-1", "0"],
        ["1", "2", "0"],
        ["+1", "-1", "0"],
        ["1.0", "-1.0", "0.0"],
        ["X", "O", "None"],
    ]);
    // Only the legality of many boards can show an unusual coding.
    if games.is_some() && boards.len() >= 40 {
        symbols.extend([
            ["2", "1", "0"],
            ["1", "0", "-1"],
            ["-1", "1", "0"],
            ["0", "1", "2"],
            ["A", "B", "."],
        ]);
    }
    let symbols = random.choice(symbols).unwrap();
    let cells = |board: &String| {
        Vec::from_iter(board.chars().map(|cell| symbols["xo.".find(cell).unwrap()].to_owned()))
    };
    let in_one_field = |write: &dyn Fn(Vec<String>) -> String| {
        (vec!["board".to_owned()], boards.iter().map(|board| vec![write(cells(board))]).collect())
    };
    let by_rows = |cells: Vec<String>, within: &str, between: &str| {
        cells.chunks(side).map(|row| row.join(within)).collect::<Vec<_>>().join(between)
    };
    let are_characters = symbols.iter().all(|symbol| symbol.len() == 1);
    match (random.u8(..9), games.filter(|_| side == 3)) {
        (0, _) if are_characters => in_one_field(&|cells| cells.concat()),
        (1, _) if are_characters => {
            let between = random.choice(["/", "|", "\n", "\\n"]).unwrap();
            in_one_field(&|cells| by_rows(cells, "", between))
        }
        (2, _) => in_one_field(&|cells| format!("[{}]", cells.join(", "))),
        (3, _) => in_one_field(&|cells| format!("[['{}']]", by_rows(cells, "', '", "'], ['"))),
        (4, _) => {
            let sides = &['x', 'o', '.'][..random.usize(2..=3)];
            let names = (0..side * side)
                .flat_map(|cell| sides.iter().map(move |mark| format!("c{cell}_{mark}").replace('.', "b")));
            let flags = |board: &String| {
                board
                    .chars()
                    .flat_map(|cell| sides.iter().map(move |&mark| u8::from(cell == mark).to_string()))
                    .collect()
            };
            (names.collect(), boards.iter().map(flags).collect())
        }
        (5, Some(games)) => {
            let base = random.usize(..2);
            let moves =
                games.iter().map(|game| Vec::from_iter(game.iter().map(|cell| (cell + base).to_string())));
            match random.choice([" ", "-", ",", "", "columns"]).unwrap() {
                "columns" => (
                    numbered("move", 9),
                    moves
                        .map(|moves| {
                            moves.into_iter().chain(std::iter::repeat(String::new())).take(9).collect()
                        })
                        .collect(),
                ),
                between => (vec!["moves".into()], moves.map(|moves| vec![moves.join(between)]).collect()),
            }
        }
        _ => (
            numbered(random.choice(["c", "pos_", "V", ""]).unwrap(), side * side),
            boards.iter().map(cells).collect(),
        ),
    }
}

fn add_other_columns(random: &mut Rng, (names, rows): &mut Table) {
    let others: [(&str, &[&str]); 5] = [
        ("id", &[]),
        ("label", &["positive", "negative"]),
        ("value", &["1", "0", "-1"]),
        ("winner", &["x", "o"]),
        ("note", &["", "a, b", "said \"so\"", "two\nlines"]),
    ];
    for (name, values) in others {
        if random.u8(..4) == 0 {
            let at = if random.bool() { 0 } else { names.len() };
            names.insert(at, name.into());
            for (id, row) in rows.iter_mut().enumerate() {
                row.insert(at, random.choice(values).map_or((id + 1).to_string(), |value| value.to_string()));
            }
        }
    }
}

fn random_file(random: &mut Rng, (names, rows): Table) -> Vec<u8> {
    if random.u8(..6) == 0 {
        let member = |(name, value): (&String, &String)| {
            format!("{name:?}:{}", serde_json::Value::from(value.as_str()))
        };
        let records = rows
            .iter()
            .map(|row| format!("{{{}}}", names.iter().zip(row).map(member).collect::<Vec<_>>().join(",")));
        let records: Vec<String> = records.collect();
        return if random.bool() { records.join("\n") } else { format!("[{}]", records.join(",")) }.into();
    }
    let mut writer = csv::WriterBuilder::new()
        .delimiter(random.choice(*b",,;\t|").unwrap())
        .terminator(random.choice([csv::Terminator::CRLF, csv::Terminator::Any(b'\n')]).unwrap())
        .quote_style(random.choice([csv::QuoteStyle::Necessary, csv::QuoteStyle::Always]).unwrap())
        .from_writer(
            random
                .choice(["", "", "\u{feff}", "# made up\n", "Some positions\n\n"])
                .unwrap()
                .as_bytes()
                .to_vec(),
        );
    random.bool().then_some(names).into_iter().chain(rows).for_each(|row| writer.write_record(row).unwrap());
    writer.into_inner().unwrap()
}

#[test]
fn boards_come_back_or_the_file_is_refused() {
    let seeds = std::env::var("INAROW_SEEDS").map_or(1500, |seeds| seeds.parse().unwrap());
    let (mut refused, mut misread) = (0, Vec::new());
    for seed in 0..seeds {
        let mut random = Rng::with_seed(seed);
        let side = if random.u8(..6) == 0 { 4 } else { 3 };
        let game = Game::on(inarow::Size::new(side, side).unwrap()).unwrap();
        let games: Vec<_> =
            (0..random.choice([4, 10, 40, 120]).unwrap()).map(|_| random_game(game, &mut random)).collect();
        let are_all_legal = random.u8(..4) > 0;
        let spell = |moves: &Vec<usize>| {
            let mut cells = vec!['.'; side * side];
            moves.iter().enumerate().for_each(|(ply, &cell)| cells[cell] = ['x', 'o'][ply % 2]);
            if !are_all_legal && random.bool() {
                cells.fill_with(|| random.choice(['x', 'o', '.']).unwrap());
            }
            String::from_iter(cells)
        };
        let boards: Vec<String> = games.iter().map(spell).collect();

        let mut table = random_table(&mut random, &boards, are_all_legal.then_some(&games), side);
        add_other_columns(&mut random, &mut table);
        let file = random_file(&mut random, table);
        match boards_read(&Batch::default(), &file) {
            Ok((read, _)) if read == boards => {}
            Ok((read, summary)) => {
                let start = String::from_utf8_lossy(&file[..file.len().min(240)]);
                let (reading, rows) = (&summary.inputs[0].reading, boards.len());
                misread.push(format!("seed {seed}: {} of {rows} rows as {reading}\n{start}", read.len()));
            }
            Err(_) => refused += 1,
        }
    }
    assert!(
        misread.is_empty(),
        "{} misread:\n{}",
        misread.len(),
        misread[..misread.len().min(20)].join("\n\n")
    );
    assert!(refused * 10 < seeds, "{refused} of {seeds} refused");
}
