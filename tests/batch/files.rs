//! Plain files, which all threads open and read at once, against the same bytes as streams.

use std::fs::{self, File};
use std::path::PathBuf;

use fastrand::Rng;
use inarow::batch::Run;
use inarow::input::Source;
use inarow::{Batch, Summary};

use crate::support::on_threads;

/// The output and the summary, or the error.
fn analyze(batch: &Batch, sources: Vec<Source>) -> Result<(Vec<u8>, Summary), String> {
    let mut output = Vec::new();
    let mut run = Run::default();
    (run.sources, run.output, run.full_statistics) = (sources, Some(&mut output as _), true);
    let summary = batch.run(run).map_err(|error| format!("{error:?}"))?;
    Ok((output, summary))
}

#[track_caller]
fn read_both_ways(paths: &[PathBuf], random: &mut Rng) -> Result<Summary, String> {
    let stream = |path: &PathBuf| Source::reader(path.display().to_string(), File::open(path).unwrap());
    let mut batch = Batch::default();
    let expected = on_threads(1, || analyze(&batch, paths.iter().map(stream).collect()));
    batch.chunk_bytes = Some(random.usize(200..40_000));
    let found = on_threads(random.usize(1..6), || analyze(&batch, paths.iter().map(Source::path).collect()));
    assert!(found == expected, "{:?} and {:?}", found.map(|it| it.1), expected.map(|it| it.1));
    found.map(|(_, summary)| summary)
}

fn board(random: &mut Rng) -> &'static str {
    match random.u16(..2000) {
        0 => "xxxx.....",
        1 => "xo?......",
        _ => random.choice(["xo.......", "x...o...x", "xxoox.o..", ".........", "....x...."]).unwrap(),
    }
}

#[test]
fn a_large_file_gives_the_rows_lines_and_faults_of_a_stream() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Rng::with_seed(0));
    let long = format!("\"{}\"", "words,\n".repeat(9000));
    let notes = ["plain", "5\" nail", "\"a,\nb\"", "\"\"\"\n\"\"\"", "\"\n\"", "\",\n,\""];
    // How it starts, a row, how it ends, and an end that is a fault.
    let forms = [
        ["id,board,note\n", "1,BOARD,NOTE\n", "1,.........,last", "1,.........,\"open\n"],
        ["\u{feff}# A title\r\nid,board,note\r\n", "1,BOARD,NOTE\r\n\r\n", "1,.........,\r\n", "\""],
        ["id;board\r", "1234567890;BOARD\r", "1;.........", "\""],
        [
            "",
            "{\"id\": 1, \"board\": \"BOARD\"}\n",
            "{\"board\": \".........\"}",
            "{\"new\": 1, \"status\": 2}",
        ],
        [
            "[",
            "{\"board\": \"BOARD\", \"a\": [{}, {\"b\": \"},{\"}]},\n",
            "{\"board\": \".........\"}]",
            "{}",
        ],
    ];
    for (form, is_faulty) in forms.into_iter().flat_map(|form| [(form, false), (form, true)]) {
        const ROWS: u64 = 20_000;
        let mut text = String::from(form[0]);
        for row in 1..ROWS {
            let note = if row % 9000 == 0 { &long } else { random.choice(notes).unwrap() };
            text += &form[1].replace("BOARD", board(&mut random)).replace("NOTE", note);
        }
        text += form[2 + usize::from(is_faulty)];
        let utf16 = "\u{feff}".encode_utf16().chain(text.trim_start_matches('\u{feff}').encode_utf16());
        for bytes in [Vec::from_iter(utf16.flat_map(u16::to_le_bytes)), text.into_bytes()] {
            let path = folder.path().join("rows");
            fs::write(&path, bytes).unwrap();
            let rows = read_both_ways(&[path], &mut random).map(|summary| summary.counts.rows);
            assert_eq!(rows.as_ref().ok(), (!is_faulty).then_some(&ROWS), "{form:?}: {rows:?}");
        }
    }
}

#[test]
fn many_files_come_in_their_order_and_the_first_fault_is_told() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Rng::with_seed(0));
    let mut rows = 0;
    let paths = Vec::from_iter((0..120).map(|number| {
        let count = [30, 0, 1, 0, 300, 25_000 * usize::from(number < 12)][number % 6];
        let lines = String::from_iter((0..count).map(|id| format!("{id},{}\n", board(&mut random))));
        let path = folder.path().join(format!("{number}.csv"));
        fs::write(&path, if number % 6 == 3 { String::new() } else { format!("id,board\n{lines}") }).unwrap();
        rows += count as u64;
        path
    }));
    assert_eq!(read_both_ways(&paths, &mut random).unwrap().counts.rows, rows);

    for number in [70, 71, 72] {
        fs::write(&paths[number], "id,board,extra\n1,xo.......,2\n").unwrap();
    }
    assert!(read_both_ways(&paths, &mut random).unwrap_err().contains("70.csv"));
}

#[test]
fn compressed_output_is_the_same_on_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    let mut chance = fastrand::Rng::with_seed(1);
    let notes =
        (0..3000).map(|_| format!("xo.......,{}\n", chance.u64(..).to_string().repeat(chance.usize(1..90))));
    std::fs::write(folder.path().join("in"), format!("board,note\n{}", String::from_iter(notes))).unwrap();
    for name in ["out.csv.zst", "out.csv.gz"] {
        let [one, two] = ["1", "2"].map(|threads| {
            let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_inarow"));
            command
                .current_dir(&folder)
                .args(["analyze", "in", "-j", threads, "-o", name])
                .assert()
                .success();
            std::fs::read(folder.path().join(name)).unwrap()
        });
        assert!(one == two, "{name}");
    }
}
