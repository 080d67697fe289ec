//! Files that record how their boards are written.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, StringArray};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use serde_json::Value;
use tempfile::TempDir;

use crate::{inarow, output, refusal};

/// The same 3x4 boards in two orders of their cells, each as CSV and as Parquet.
fn two_orders() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let rows = output(folder.path(), "enumerate --size 3x4 --stones 5 --sample 50 --no-columns");
    let rows = String::from_utf8(rows).unwrap();
    let by_columns =
        |board: &str| String::from_iter((0..12).map(|at| &board[at % 3 * 4 + at / 3..][..1])) + "\n";
    let columns = format!("board\n{}", String::from_iter(rows.lines().skip(1).map(by_columns)));
    for (name, text, flags) in [("rows", rows, ""), ("columns", columns, " --order columns")] {
        fs::write(folder.path().join(format!("{name}.csv")), text).unwrap();
        output(folder.path(), &format!("analyze {name}.csv --size 3x4{flags} -o {name}.parquet"));
    }
    folder
}

fn stats(folder: &Path, arguments: &str) -> Value {
    let ran = inarow(folder, &format!("stats {arguments} --format json")).output().unwrap();
    serde_json::from_slice(&ran.stdout).unwrap()
}

#[test]
fn a_file_to_compare_with_is_read_by_its_own_layout_if_it_records_one() {
    let folder = two_orders();
    for files in [
        "columns.parquet --against rows.parquet",
        "rows.parquet --against columns.parquet",
        "columns.parquet --against columns.csv",
    ] {
        assert_eq!(stats(folder.path(), files)["overlap"]["exact"], 50, "{files}");
    }
}

#[test]
fn files_with_different_layouts_are_not_read_as_one() {
    let folder = two_orders();
    for files in ["rows.parquet columns.parquet", "columns.parquet rows.parquet"] {
        assert!(refusal(folder.path(), &format!("stats {files}")).contains("for `order`"), "{files}");
    }
}

#[test]
fn the_rules_of_a_later_file_count_even_if_it_comes_through_a_pipe() {
    let folder = two_orders();
    let (folder, piped) = (folder.path(), folder.path().join("columns.parquet"));
    let after = |first| inarow(folder, &format!("stats {first} -")).pipe_stdin(&piped).unwrap().assert();
    after("columns.parquet").success();
    for (first, cause) in [("rows.parquet", "for `order`"), ("rows.csv --size 3x4", "Name it first")] {
        let message = after(first).code(2).get_output().stderr.clone();
        assert!(String::from_utf8(message).unwrap().contains(cause), "{first}");
    }
}

#[test]
fn an_order_that_was_found_holds_for_the_rows_that_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let rows =
        String::from_utf8(output(folder, "enumerate --gravity --stones 6 --sample 50 --no-columns")).unwrap();
    let won = format!("{:.>42}", "ooo....xxxx...");
    let upside_down = rows
        .lines()
        .skip(1)
        .chain([&*won])
        .map(|board| String::from_iter(board.chars().rev()) + "\n")
        .collect::<String>();
    fs::write(folder.join("in.csv"), format!("board\n{upside_down}")).unwrap();
    output(folder, "analyze in.csv --gravity --columns status --keep x_won -o won.parquet");
    assert_eq!(stats(folder, "won.parquet")["status"]["x_won"], 1);
}

const GAMES: [&str; 3] = ["1 5 0 6", "7 6 8 1", "7 4"];

#[test]
fn no_order_is_recorded_for_lists_of_moves() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("in.csv"), format!("moves\n{}\n", GAMES.join("\n"))).unwrap();
    output(folder, "analyze in.csv --order rows-up -o out.parquet");
    let file = ParquetRecordBatchReaderBuilder::try_new(fs::File::open(folder.join("out.parquet")).unwrap());
    let rules: Value = serde_json::from_str(&file.unwrap().schema().metadata()["inarow"]).unwrap();
    assert_eq!((&rules["size"], &rules["order"]), (&"3x3".into(), &Value::Null));
    assert_eq!(stats(folder, "out.parquet")["status"]["in_play"], 3);
}

#[test]
fn an_order_or_a_code_that_is_recorded_beside_a_history_is_ignored() {
    let folder = tempfile::tempdir().unwrap();
    for option in [r#""order":"rows-up""#, r#""code":"base3""#] {
        let rules = format!(r#"{{"size":"3x3","history":"moves",{option}}}"#);
        let moves: ArrayRef = Arc::new(StringArray::from(GAMES.to_vec()));
        let rows = RecordBatch::try_from_iter([("moves", moves)]).unwrap();
        let schema = (*rows.schema()).clone().with_metadata(HashMap::from([("inarow".to_string(), rules)]));
        let file = fs::File::create(folder.path().join("in.parquet")).unwrap();
        let mut writer = ArrowWriter::try_new(file, Arc::new(schema), None).unwrap();
        writer.write(&rows).unwrap();
        writer.close().unwrap();
        for arguments in ["in.parquet", "in.parquet --history moves"] {
            assert_eq!(stats(folder.path(), arguments)["status"]["in_play"], 3, "{option}");
        }
    }
}
