use std::fs;

use tempfile::TempDir;

use crate::{inarow, output, refusal};

/// The same rows as `boards.csv` and `boards.parquet`: 4x4 boards, enough for several row groups.
fn boards() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in ["boards.csv", "boards.parquet"] {
        output(folder.path(), &format!("enumerate --size 4x4 --stones 7 --columns to_move -o {name}"));
    }
    folder
}

#[test]
fn parquet_gives_what_csv_gives() {
    let folder = boards();
    let folder = folder.path();
    for flags in ["--columns status,win_in", "--keep in_play --unique class --columns canonical,outcome"] {
        let expected = output(folder, &format!("analyze boards.csv {flags}"));
        assert!(expected.len() > 100_000);
        assert!(
            output(folder, &format!("analyze boards.parquet {flags} --format csv")) == expected,
            "{flags}"
        );

        // Written and read again, with one more column to take off.
        for input in ["boards.csv", "boards.parquet"] {
            output(folder, &format!("analyze {input} {flags} -o out.parquet"));
            let again = output(folder, "analyze out.parquet --board board --columns reason --format csv");
            let again = String::from_utf8(again).unwrap();
            let lines = again.lines().map(|line| line.rsplit_once(',').unwrap().0);
            assert!(lines.eq(str::from_utf8(&expected).unwrap().lines()), "{input} {flags}");
        }
    }
}

#[test]
fn the_bytes_are_the_same_for_any_number_of_threads() {
    let folder = boards();
    for flags in ["boards.parquet", "boards.csv --format parquet", "boards.parquet --unique class"] {
        let with =
            |threads| output(folder.path(), &format!("analyze {flags} --columns outcome -j {threads}"));
        let single = with(1);
        assert!(single.starts_with(b"PAR1") && single == with(3), "{flags}");
    }
}

#[test]
fn parquet_may_come_through_a_pipe_or_compressed_again() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    output(folder, "enumerate -o all.parquet");
    output(folder, "enumerate -o all.parquet.gz");
    let expected = output(folder, "analyze all.parquet --format jsonl");
    assert_eq!(expected.iter().filter(|&&byte| byte == b'\n').count(), 5478);
    assert!(output(folder, "analyze all.parquet.gz --format jsonl") == expected);
    let bytes = fs::read(folder.join("all.parquet")).unwrap();
    inarow(folder, "analyze --format jsonl").write_stdin(bytes).assert().success().stdout(expected);
}

#[test]
fn what_cannot_be_kept_is_refused_and_nothing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let whole = output(folder, "enumerate --format parquet");
    let cases: [(&[u8], _); 4] = [
        (&whole[..whole.len() / 2], "cut short"),
        (
            b"id,board\n1,xo.......\n2,x........\n3,x...o....,more\n4,....x....\n",
            "line 4: Parquet and frames",
        ),
        (b"{\"board\":\"xo.......\"}\n{\"board\":\"x........\"}\nnot JSON\n", "line 3: Parquet and frames"),
        (b"name,board\nAnn,xo.......\nRen\xe9,x........\n", "line 3: bytes that are not UTF-8"),
    ];
    for (content, cause) in cases {
        fs::write(folder.join("input"), content).unwrap();
        let message = refusal(folder, "analyze input -o out.parquet");
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_game_not_yet_begun_stays_one_and_a_total_does_not_become_one() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("games.csv"), "id,moves,secs\n1,0 4,2\n2,,0\n3,4 0 8,3\nTotal,,5\n").unwrap();
    inarow(folder, "analyze games.csv --no-columns -o games.parquet").assert().code(1);
    let expected =
        "id,moves,secs,status\n1,0 4,2,in_play\n2,,0,in_play\n3,4 0 8,3,in_play\nTotal,,5,unreadable\n";
    for name in ["games.csv", "games.parquet"] {
        inarow(folder, &format!("analyze {name} --columns status --format csv")).assert().stdout(expected);
    }
}
