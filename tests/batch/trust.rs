//! What must hold of every reading: no row is lost, and none is misread in silence.

use inarow::batch::Run;
use inarow::input::{FlagValue, Flags, InputError, Source};
use inarow::output::Format;
use inarow::stats::Counts;
use inarow::{Batch, Column, Error, Summary};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::support::boards_read;
use crate::tables::{Shape, Table, UNUSUAL, USUAL, tables};

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` try more, or others.
fn seeded(cases: u32) -> ProptestConfig {
    let config = ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..Default::default()
    };
    proptest::test_runner::contextualize_config(config)
}

fn any_symbols() -> Vec<[&'static str; 3]> {
    [&USUAL[..], &UNUSUAL].concat()
}

fn offers(error: &Error) -> Option<Vec<Flags>> {
    let Error::Input { cause: InputError::Question(question), .. } = error else { return None };
    Some(question.offers.iter().map(|offer| offer.flags.clone()).collect())
}

/// The result, or `None` for a question. Anything else fails the test.
#[track_caller]
fn unless_asked<T>(result: Result<T, Error>) -> Option<T> {
    result.map_err(|error| assert!(offers(&error).is_some(), "refused: {error}")).ok()
}

fn with_flags(batch: &Batch, flags: &Flags) -> Batch {
    let mut batch = batch.clone();
    for flag in flags.iter() {
        match flag {
            ("board", FlagValue::Text(text)) => batch.read.board = text.parse().ok(),
            ("history", FlagValue::Text(text)) => batch.read.history = text.parse().ok(),
            ("marks", FlagValue::Text(text)) => batch.read.marks = text.parse().ok(),
            ("preset", FlagValue::Text(text)) => batch.read.preset = text.parse().ok(),
            ("planes", FlagValue::Text(text)) => batch.read.planes = text.parse().ok(),
            ("base", FlagValue::Text(text)) => batch.read.base = text.parse().ok(),
            ("size", FlagValue::Text(text)) => batch.game.size = text.parse().ok(),
            ("line", FlagValue::Text(text)) => batch.game.line = text.parse().ok(),
            ("first", FlagValue::Text(text)) => batch.game.first = text.parse().ok(),
            ("to_move", FlagValue::Text(text)) => batch.game.to_move = text.parse().ok(),
            ("header", FlagValue::Switch(is_on)) => batch.read.header = Some(*is_on),
            other => panic!("nothing here calls for {other:?}"),
        }
    }
    batch
}

/// The boards that each way through the questions leads to.
fn every_answer(batch: &Batch, file: &[u8], questions: usize) -> Vec<Vec<String>> {
    match boards_read(batch, file) {
        Ok((boards, _)) => vec![boards],
        Err(error) => {
            let offers = offers(&error)
                .filter(|_| questions > 0)
                .unwrap_or_else(|| panic!("{error}\nunder {batch:?}"));
            offers
                .iter()
                .flat_map(|flags| every_answer(&with_flags(batch, flags), file, questions - 1))
                .collect()
        }
    }
}

/// A batch that audits all that the table has.
fn auditing(table: &Table) -> Batch {
    let mut batch = Batch::default();
    batch.audits.label = table.column("label").map(|name| name.as_str().into());
    let is_history = matches!(table.shape, Shape::Moves(..) | Shape::MoveColumns(_));
    batch.audits.grade = table.column("best").filter(|_| !is_history).map(|name| name.as_str().into());
    batch.write.format = Some(Format::Tsv);
    batch
}

/// The lines of the output as fields, the header first.
fn analyze(batch: &Batch, file: &[u8]) -> Result<(Vec<Vec<String>>, Summary), Error> {
    let mut output = Vec::new();
    let summary = batch.analyze(file, &mut output)?;
    let reader =
        csv::ReaderBuilder::new().delimiter(b'\t').has_headers(false).flexible(true).from_reader(&output[..]);
    Ok((reader.into_deserialize().map(Result::unwrap).collect(), summary))
}

/// What a failed program or a slip of the hand makes of a value.
#[derive(Clone, Copy, Debug)]
enum Damage {
    Replaced(&'static str),
    CutShort,
    Mistyped,
}

fn damages(most: usize) -> impl Strategy<Value = Vec<(Index, Index, Damage)>> {
    let replaced = select(vec!["?", "timeout", "no reply", "# 1 final"]).prop_map(Damage::Replaced);
    let damage = prop_oneof![replaced, Just(Damage::CutShort), Just(Damage::Mistyped)];
    prop::collection::vec((any::<Index>(), any::<Index>(), damage), 1..most)
}

impl Damage {
    fn apply(self, value: &mut String) {
        match self {
            Damage::Replaced(text) => *value = text.into(),
            Damage::CutShort => *value = format!("{}q", &value[..value.len() / 2]),
            Damage::Mistyped => value.insert(value.len() / 2, 'z'),
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_line_under_the_header_is_a_row_or_counted_as_none(
        table in tables(12..40, USUAL.into()),
        failed_first in 0..30usize,
        damages in damages(4),
        others in prop::collection::vec((any::<Index>(), 0..3usize), 0..4),
    ) {
        let table = Table { has_header: true, delimiter: table.delimiter.or(Some(b',')), ..table };
        let (mut rows, names) = (table.rows(), table.names());
        for (row, column, damage) in damages {
            damage.apply(&mut row.get_mut(&mut rows)[column.index(names.len())]);
        }
        let mut failed = table.rows().swap_remove(0);
        failed[table.board_columns()].fill("timeout".into());
        rows.splice(0..0, vec![failed; failed_first]);
        let mut lines = Vec::from_iter(rows.iter().map(|row| table.line(row)));
        for (place, kind) in &others {
            lines.insert(place.index(lines.len()), [b"\n".to_vec(), b"# second half\n".to_vec(), table.line(&names)][*kind].clone());
        }

        let file = [table.top(), lines.concat()].concat();
        let Some((written, summary)) = unless_asked(analyze(&auditing(&Table { extras: vec![], ..table.clone() }), &file)) else { return Ok(()) };
        // In a table of one column, nothing tells these from a comment.
        rows.retain(|row| row.len() > 1 || !row[0].starts_with("# 1 f"));
        prop_assert_eq!(written.len(), 1 + rows.len());
        for (line, row) in written.iter().zip([&names].into_iter().chain(&rows)) {
            prop_assert_eq!(&line[..names.len()], &row[..]);
        }
        let skipped = summary.skipped.notes + summary.skipped.empty + summary.skipped.headers;
        prop_assert_eq!(skipped as usize, lines.len() - rows.len() + table.preamble.matches('\n').count());
        let report = summary.render(inarow::report::ReportFormat::Markdown);
        let findings = report.split("\n## ").nth(1).unwrap();
        prop_assert_eq!(findings.contains("skipped"), skipped > 0, "{}", findings);
    }

    #[test]
    fn damage_changes_nothing_that_is_said_of_other_rows(
        table in tables(40..80, any_symbols()),
        damages in damages(12),
        swaps in prop::collection::vec((any::<Index>(), any::<Index>(), any::<Index>()), 0..8),
    ) {
        let (batch, mut rows) = (auditing(&table), table.rows());
        let Some((sound, _)) = unless_asked(analyze(&batch, &table.file(&rows))) else { return Ok(()) };
        let (names, board) = (table.names(), table.board_columns());
        let audited = Vec::from_iter((0..names.len()).filter(|at| board.contains(at) || ["label", "best"].contains(&&*names[*at])));
        // A value from another row is a slip that can still be read.
        for (row, other, column) in swaps {
            row.get_mut(&mut rows)[*column.get(&audited)] = other.get(&table.rows())[*column.get(&audited)].clone();
        }
        let mut unreadable = Vec::new();
        for (row, column, damage) in damages.into_iter().filter(|it| !matches!(it.2, Damage::Replaced("# 1 final"))) {
            let (row, column) = (row.index(rows.len()), *column.get(&audited));
            damage.apply(&mut rows[row][column]);
            let is_padding = rows[row][column] == "?" && matches!(table.shape, Shape::MoveColumns(_));
            unreadable.retain(|&other| other != row || !is_padding);
            unreadable.extend((board.contains(&column) && !is_padding).then_some(row));
        }

        let Some((damaged, _)) = unless_asked(analyze(&batch, &table.file(&rows))) else { return Ok(()) };
        prop_assert_eq!(damaged.len(), sound.len());
        for (row, (before, after)) in table.rows().iter().zip(&rows).enumerate() {
            if before == after {
                prop_assert_eq!(&damaged[row + 1], &sound[row + 1]);
            } else if unreadable.contains(&row) {
                prop_assert_eq!(&damaged[row + 1][names.len()], "unreadable");
            }
        }
    }

    #[test]
    fn its_own_output_gives_the_same_answers(
        table in tables(12..40, any_symbols()),
        damages in damages(3),
        short in any::<Index>(),
        added in prop::sample::subsequence(vec![Column::SafeMoves, Column::Board, Column::Canonical], 0..=3),
        format in select(vec![None, Some(Format::Jsonl)]),
    ) {
        let mut rows = table.rows();
        for (row, column, damage) in damages {
            damage.apply(&mut row.get_mut(&mut rows)[table.board_columns().start + column.index(table.board_columns().len())]);
        }
        short.get_mut(&mut rows).truncate(table.names().len().div_ceil(2));
        let (mut batch, mut output) = (Batch::default(), Vec::new());
        (batch.write.columns, batch.write.format) = (Some([&Column::DEFAULT[..], &added].concat()), format);
        let Some(first) = unless_asked(batch.analyze(&table.file(&rows)[..], &mut output)) else { return Ok(()) };
        if let Some(second) = unless_asked(batch.analyze(&output[..], Vec::new())) {
            prop_assert_eq!((second.counts.status, second.counts.outcome), (first.counts.status, first.counts.outcome));
        }
    }

    #[test]
    fn each_offer_runs_and_one_is_right(table in tables(1..60, any_symbols())) {
        // Only many boards can show an unusual coding.
        let table = if table.games.len() < 40 && UNUSUAL.contains(&table.symbols) { Table { symbols: USUAL[0], ..table } } else { table };
        // Lone numbers are no games.
        prop_assume!(table.games.concat().len() > 2 * table.games.len());
        let answers = every_answer(&Batch::default(), &table.file(&table.rows()), 3);
        prop_assert!(answers.contains(&table.boards()), "{:?}", answers);
    }

    #[test]
    fn the_usual_coding_needs_no_flags_however_many_findings_it_has(
        table in tables(40..80, USUAL.into()),
        fillings in prop::collection::vec(prop::array::uniform9(0..3usize), 0..80),
    ) {
        let table = Table { has_header: true, ..table };
        prop_assume!(matches!(table.shape, Shape::Cells(_) | Shape::List) && table.symbols[1] != "0");
        let (mut rows, mut boards) = (table.rows(), table.boards());
        for ((row, board), filling) in rows.iter_mut().zip(&mut boards).zip(fillings) {
            let cells = Vec::from(filling.map(|index| table.symbols[index].to_owned()));
            row.splice(table.board_columns(), if table.shape == Shape::List { vec![format!("[{}]", cells.join(", "))] } else { cells });
            *board = filling.map(|index| ["x", "o", "."][index]).concat();
        }
        prop_assert_eq!(boards_read(&Batch::default(), &table.file(&rows)).unwrap().0, boards);
    }

    #[test]
    fn a_table_without_boards_is_refused(
        kinds in prop::collection::vec(0..6u32, 1..14),
        seeds in prop::collection::vec(any::<u64>(), 12..60),
        has_header in any::<bool>(),
    ) {
        let names = ["age", "city", "height", "member", "visits", "when"];
        let header = Vec::from_iter(kinds.iter().zip('a'..).map(|(&kind, letter)| format!("{}_{letter}z", names[kind as usize])));
        let rows = seeds.iter().map(|&seed| {
            let mut random = fastrand::Rng::with_seed(seed);
            let value = |&kind: &u32| match kind {
                0 => random.u8(18..90).to_string(),
                1 => random.choice(["Oslo", "Lima", "San Marino"]).unwrap().into(),
                2 => format!("{:.2}", random.f32() + 1.0),
                3 => random.u8(..2).to_string(),
                4 => random.u8(..5).to_string(),
                _ => format!("2024-0{}-1{}", random.u8(1..10), random.u8(..10)),
            };
            kinds.iter().map(value).collect::<Vec<_>>().join(",")
        });
        let file = Vec::from_iter(has_header.then(|| header.join(",")).into_iter().chain(rows)).join("\n");
        let result = Batch::default().stats(file.as_bytes()).map(|summary| summary.inputs);
        prop_assert!(matches!(result, Err(Error::Input { cause: InputError::NoBoard, .. })), "{:?}", result);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_order_of_the_rows_gives_the_same_counts(
        table in tables(3..25, any_symbols()),
        repeats in prop::collection::vec(select(vec![1, 1, 40, 9000]), 25),
        cut in any::<Index>(),
    ) {
        // Long runs of one row, which the start of a file tells nothing beyond.
        let runs = table.rows().into_iter().zip(repeats).map(|(row, count)| (table.line(&row), count));
        let runs = Vec::from_iter(runs);
        let sorted = Vec::from_iter(runs.iter().flat_map(|(line, count)| std::iter::repeat_n(&line[..], *count)));
        let (mut shuffled, reversed) = (sorted.clone(), Vec::from_iter(sorted.iter().copied().rev()));
        fastrand::Rng::with_seed(0).shuffle(&mut shuffled);
        let file = |lines: &[&[u8]]| [table.top(), lines.concat()].concat();
        let piped = |lines: &[&[u8]]| Source::reader("pipe", std::io::Cursor::new(file(lines)));
        let saved = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&saved, file(&sorted)).unwrap();
        let (front, back) = sorted.split_at(1 + cut.index(sorted.len() - 1));

        let ways = [vec![piped(&sorted)], vec![piped(&reversed)], vec![piped(&shuffled)], vec![Source::path(saved.path())], vec![piped(front), piped(back)]];
        let count = |sources| {
            let mut run = Run::default();
            (run.sources, run.full_statistics) = (sources, true);
            auditing(&table).run(run).map(|summary| (summary.counts, summary.inputs[0].reading.clone()))
        };
        // A few distinct rows may be too few to show a board at all, or show another reading in each part.
        let is_unsure = |error: &Error| matches!(error, Error::Input { cause: InputError::NoBoard | InputError::WrittenOtherwise { .. }, .. });
        let results = ways.into_iter().map(count).filter(|result| !result.as_ref().is_err_and(is_unsure));
        let counted: Vec<(Counts, String)> = results.filter_map(unless_asked).collect();
        prop_assert!(counted.iter().all(|(counts, _)| *counts == counted[0].0), "{:#?}", counted);
    }
}
