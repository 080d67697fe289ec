//! When things go wrong, the message is clear and nothing is lost.

use std::fs;
use std::io::Write;
use std::path::Path;

use tempfile::TempDir;

use crate::support::{inarow, inarow_in};

fn rows(count: usize) -> String {
    format!("id,board\n{}", String::from_iter((0..count).map(|id| format!("{id},xo.......\n"))))
}

fn folder_with(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("out.csv"), "old").unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

#[track_caller]
fn assert_untouched(folder: &Path, other_files: usize) {
    assert_eq!(fs::read_to_string(folder.join("out.csv")).unwrap(), "old");
    assert_eq!(folder.read_dir().unwrap().count(), other_files + 1, "a temporary file is left");
}

#[track_caller]
fn assert_refuses(input: impl AsRef<[u8]>, cause: &str) {
    let folder = folder_with(&[("in", input.as_ref())]);
    inarow_in(folder.path(), "analyze in -o out.csv", "").assert_refused(cause);
    assert_untouched(folder.path(), 1);
}

#[test]
fn a_cut_archive() {
    let text = rows(100_000);
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(text.as_bytes()).unwrap();
    for (archive, codec) in
        [(gzip.finish().unwrap(), "gzip"), (zstd::encode_all(text.as_bytes(), 1).unwrap(), "zstd")]
    {
        for kept in [20, archive.len() / 2, archive.len() - 1] {
            assert_refuses(&archive[..kept], &format!("in: its {codec} data is cut short"));
        }
    }
}

#[test]
fn padding_and_long_windows_are_no_damage() {
    let text = rows(1000);
    let expected = inarow("analyze", &*text);
    let (first, second) = text.as_bytes().split_at(500);
    let padded = [first, second].map(|part| {
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        gzip.write_all(part).unwrap();
        [gzip.finish().unwrap(), vec![0; 50_000]].concat()
    });
    assert_eq!(inarow("analyze", padded.concat()).stdout, expected.stdout);
    assert_refuses([&padded.concat()[..], b"more rows, but not gzip"].concat(), "its gzip data is cut short");

    // A frame that asks for a window of 2 GiB, as `zstd --long=31` does, and holds one raw block.
    let block = (text.len() as u32) << 3 | 1;
    let long = [&[0x28, 0xb5, 0x2f, 0xfd, 0, (31 - 10) << 3], &block.to_le_bytes()[..3], text.as_bytes()];
    assert_eq!(inarow("analyze", long.concat()).stdout, expected.stdout);
}

#[test]
fn files_that_are_no_tables_of_boards() {
    assert_refuses("", "in: it has no rows");
    assert_refuses("\n \n", "in: it has no rows");
    assert_refuses("id,board\n", "in: it has no rows");
    assert_refuses("a,b\n1,2\n", "in: no board found");
    assert_refuses(Vec::from_iter((0..=255).cycle().take(5000)), "a binary file");
    assert_refuses(b"PK\x03\x04\x14\0\0\0\x08\0", "save it as CSV");
    inarow("analyze missing.csv", "").assert_refused("missing.csv: No such file");
    inarow("analyze layouts", "").assert_refused("is a folder");
    inarow("analyze positions.csv -o missing/out.csv", "").assert_refused("can't write missing/out.csv");
}

#[test]
fn input_past_a_limit() {
    let long = "a".repeat((16 << 20) + 10);
    for before in [0, 2, 50_000] {
        let line = before + 2;
        assert_refuses(
            rows(before) + "\"1,xo.......\n2,xo.......\n",
            &format!("line {line}: a quote is not closed"),
        );
        assert_refuses(rows(before) + "1,\"" + &long, &format!("line {line}: a quote is not closed"));
        assert_refuses(
            rows(before) + &long + ",xo.......\n",
            &format!("line {line}: a record is longer than the limit"),
        );
    }
    assert_refuses("1,".repeat(20_000) + "xo.......\n", "line 1: more columns than the limit");
    let deep = format!("{{\"b\":\"xo.......\"}}\n{{\"a\":{}{}}}", "[".repeat(200), "]".repeat(200));
    assert_refuses(deep, "line 2: JSON is nested deeper");
}

#[test]
fn a_stray_quote_swallows_no_rows() {
    assert_refuses("board,n\nxo.......,\"a\nx........,b\nx...o....,\"c\"\n", "line 2: a quote is not closed");
    assert_refuses("board\tn\nxo.......\t\"Hm\nx........\tsay \"8\" ok\n", "line 2: a quote is not closed");
    inarow("analyze", "board,n\nxo.......,\"a\" b\nx........,5\" tall\nx........,\"c\n\"\"d\"\"\" \n")
        .output(0);
}

#[test]
fn a_long_record_within_the_limit_is_read() {
    let note = "a,\n".repeat(1 << 20);
    let ran = inarow("analyze --columns outcome", format!("note,board\n\"{note}\",xo.......\n"));
    assert!(ran.output(0) == format!("note,board,outcome\n\"{note}\",xo.......,x\n"));
}

#[test]
fn a_damaged_json_array() {
    assert_refuses("[{\"b\":\"xo.......\"},\n{\"b\":\"xo", "line 2: bad JSON: the file is cut short");
    assert_refuses("[{\"b\":\"xo.......\"}\n", "bad JSON: the file is cut short");
    assert_refuses("[{\"b\":\"xo.......\"},\n7]", "line 2: bad JSON: expected a record");
    assert_refuses("[{\"b\":\"xo.......\"},\n{\n\"b\" 1}]", "line 3: bad JSON");
}

#[test]
fn a_missing_sign_in_a_json_array_is_named_on_its_line() {
    let record = "{\n\"b\": \"xo.......\",\n\"n\": [1]\n}";
    let damage = [
        ("\n}", "\n", 4, "key must be a string"),
        (".\"", ".", 1, "control character"),
        ("]", "", 3, "expected"),
    ];
    // Few records, many, and so many that one seems to pass the size limit.
    for (before, after) in [(1, 3), (20_000, 20_000), (1, 600_000), (20_000, 600_000)] {
        for (sign, rest, offset, cause) in damage {
            let records = [
                vec![record; before].join(",\n"),
                record.replace(sign, rest),
                vec![record; after].join(",\n"),
            ];
            let line = 2 + 4 * before + offset;
            assert_refuses(
                format!("[\n{}\n]\n", records.join(",\n")),
                &format!("line {line}: bad JSON: {cause}"),
            );
        }
    }
}

#[test]
fn a_json_error_is_found_whatever_the_line_ends_and_later_bytes() {
    assert_refuses("[{\"b\":\"xo.......\"},\r{\r\"b\":\r\"x\" 1}\r]\r", "line 4: bad JSON: expected");
    assert_refuses(b"[{\"b\":\"xo.......\",\n{\"b\":\"\xe9\"}\n]\n", "line 2: bad JSON: key must be");
}

#[test]
fn files_whose_columns_differ() {
    let folder = folder_with(&[("a", b"id,board\n1,xo.......\n"), ("b", b"board,id\nxo.......,1\n")]);
    inarow_in(folder.path(), "analyze a b -o out.csv", "")
        .assert_refused("b: its columns (board, id) differ from the first file's (id, board)");
    assert_untouched(folder.path(), 2);
}

#[test]
fn output_onto_the_input() {
    let titled = b"My boards\nid,board\n1,xo.......\n";
    let folder = folder_with(&[("plain.csv", rows(50_000).as_bytes()), ("titled.csv", titled)]);
    let run = |arguments| inarow_in(folder.path(), arguments, "");
    let expected = run("analyze plain.csv");
    run("stats plain.csv -o plain.csv").assert_refused("would overwrite the input");
    run("analyze plain.csv --stats ./plain.csv").assert_refused("would overwrite the input");
    run("analyze titled.csv --against plain.csv -o plain.csv").assert_refused("would overwrite the input");
    run("analyze plain.csv -o new.csv --stats ./new.csv").assert_refused("the same place");
    run("analyze plain.csv -o plain.csv").output(0);
    assert!(fs::read_to_string(folder.path().join("plain.csv")).unwrap() == expected.output(0));
    run("analyze titled.csv -o ./titled.csv").assert_refused("would drop its titles");
    assert_eq!(fs::read(folder.path().join("titled.csv")).unwrap(), titled);
    assert_untouched(folder.path(), 2);
}

#[test]
fn a_document_is_not_replaced_by_the_rows_inside_it() {
    let document = br#"{"config": {"seed": 7}, "steps": [{"board": "x........"}, {"board": "xo......."}]}"#;
    let folder = folder_with(&[("log.json", document)]);
    for flags in ["", " --rows steps"] {
        let ran = inarow_in(folder.path(), &format!("analyze log.json -o log.json{flags}"), "");
        ran.assert_refused("would drop what stands around its rows");
        assert_eq!(fs::read(folder.path().join("log.json")).unwrap(), document);
    }
}

#[test]
fn a_name_that_promises_what_cannot_be_written() {
    let folder = folder_with(&[("in", rows(1).as_bytes())]);
    let run = |arguments: &str| inarow_in(folder.path(), arguments, "");
    for name in ["a.csv.xz", "a.csv.BZ2", "a.zip", "a.tar.gz", "a.csv.gz.gz"] {
        for command in ["analyze in --format csv -o", "analyze in --stats", "stats in -o", "enumerate -o"] {
            run(&format!("{command} {name}")).assert_refused("end the name in .gz or .zst");
        }
    }
    for arguments in ["analyze in -o a.xlsx", "enumerate -o a.npy.gz", "stats in -o a.pdf"] {
        run(arguments).assert_refused("choose another extension");
    }
    assert_untouched(folder.path(), 1);
    for arguments in ["analyze in -o a.data", "analyze in -o a.md --format tsv", "stats in -o a.txt.gz"] {
        run(arguments).output(0);
    }
}

#[cfg(unix)]
mod unix {
    use std::io::Read;
    use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown};
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Child, Command, Stdio};

    use super::*;

    /// A shell in which `$0` is the command.
    fn shell(folder: &Path, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.current_dir(folder).args(["-c", script, env!("CARGO_BIN_EXE_inarow")]);
        command
    }

    #[test]
    fn a_full_disk() {
        let folder = folder_with(&[("in", rows(50_000).as_bytes())]);
        for name in ["out.csv", "out.csv.gz", "out.csv.zst"] {
            let output =
                shell(folder.path(), &format!("ulimit -f 4; exec $0 analyze in -o {name}")).output().unwrap();
            assert_eq!(output.status.code(), Some(2));
            assert!(String::from_utf8_lossy(&output.stderr).contains("can't write"));
            assert_untouched(folder.path(), 1);
        }
        if cfg!(target_os = "linux") {
            inarow("analyze positions.csv -o /dev/full", "").assert_refused("No space left");
        }
    }

    /// Starts a job with `action` for `signal`, and sends it that signal while it writes `out.csv`.
    fn signalled(folder: &Path, signal: libc::c_int, action: libc::sighandler_t) -> Child {
        let mut command = shell(folder, "ulimit -c 0; exec $0 analyze -q -o out.csv");
        // SAFETY: `signal` may be called between fork and exec.
        unsafe {
            command.pre_exec(move || {
                libc::signal(signal, action);
                Ok(())
            })
        };
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        // A pipe holds little, so once this is through, the output is being written.
        child.stdin.as_mut().unwrap().write_all(rows(100_000).as_bytes()).unwrap();
        assert_eq!(folder.read_dir().unwrap().count(), 2);
        assert!(shell(folder, &format!("kill -{signal} {}", child.id())).status().unwrap().success());
        child
    }

    #[test]
    fn a_fatal_signal_leaves_no_draft() {
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT, libc::SIGALRM, libc::SIGXCPU]
        {
            let folder = folder_with(&[]);
            let mut child = signalled(folder.path(), signal, libc::SIG_DFL);
            let _still_open = child.stdin.take();
            assert_eq!(child.wait().unwrap().signal(), Some(signal));
            assert_untouched(folder.path(), 0);
        }
    }

    #[test]
    fn an_ignored_signal_stays_ignored() {
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT] {
            let folder = folder_with(&[]);
            let mut child = signalled(folder.path(), signal, libc::SIG_IGN);
            child.stdin.as_mut().unwrap().write_all("7,x........\n".repeat(100_000).as_bytes()).unwrap();
            assert!(child.wait().unwrap().success());
            assert_eq!(fs::read_to_string(folder.path().join("out.csv")).unwrap().lines().count(), 200_001);
        }
    }

    #[test]
    fn a_closed_pipe_changes_no_verdict_and_loses_no_file() {
        let folder = folder_with(&[("in", (rows(200_000) + "7,xx.......\n").as_bytes())]);
        let code = |arguments: &str| {
            let (reader, writer) = std::io::pipe().unwrap();
            drop(reader);
            shell(folder.path(), &format!("exec $0 -q {arguments}")).stdout(writer).status().unwrap().code()
        };
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!(code("analyze in --stats s.json"), Some(0));
        assert!(read("s.json").contains("\"rows\": 200001"));
        assert_eq!(code("analyze in -o out.csv --stats -"), Some(0));
        assert_eq!(read("out.csv").lines().count(), 200_002);
        for command in
            ["analyze in", "analyze in -o /dev/stdout", "stats in", "stats --merge s.json", "enumerate --all"]
        {
            assert_eq!(code(&format!("{command} --strict")), Some(1), "{command}");
        }
        assert_eq!(code("enumerate --strict"), Some(0));
    }

    #[test]
    fn rows_are_never_appended_to_their_own_input() {
        let folder = folder_with(&[("in", rows(3).as_bytes())]);
        std::os::unix::fs::symlink("/dev/stdout", folder.path().join("link")).unwrap();
        for arguments in [
            "in -o /dev/stdout >> in",
            "in -o /dev/fd/3 3>> in",
            "in -o link >> in",
            "-o /dev/stdout < in >> in",
        ] {
            let output = shell(folder.path(), &format!("exec $0 analyze {arguments}")).output().unwrap();
            assert!(
                String::from_utf8_lossy(&output.stderr).contains("would overwrite the input"),
                "{arguments}"
            );
            assert_eq!(fs::read_to_string(folder.path().join("in")).unwrap(), rows(3));
        }
        assert!(shell(folder.path(), "exec $0 analyze -q in -o link >> out.csv").status().unwrap().success());
        assert!(fs::read_to_string(folder.path().join("out.csv")).unwrap().starts_with("oldid,board,"));
    }

    #[test]
    fn a_replaced_file_keeps_its_owner_and_group() {
        let folder = folder_with(&[("in.csv", rows(1).as_bytes())]);
        let path = folder.path().join("in.csv");
        // Only root may give a file away. Anyone else may move it to another of their own groups.
        if chown(&path, Some(4321), Some(8765)).is_err() {
            let groups = rustix::process::getgroups().unwrap();
            chown(&path, None, groups.last().map(|group| group.as_raw())).unwrap();
        }
        let owner = || path.metadata().map(|metadata| (metadata.uid(), metadata.gid())).unwrap();
        let before = owner();
        inarow_in(folder.path(), "analyze in.csv -o in.csv", "").output(0);
        assert_eq!(owner(), before);
    }

    #[test]
    fn a_closed_pipe_ends_quietly() {
        let folder = folder_with(&[("in", rows(200_000).as_bytes())]);
        let mut child = shell(folder.path(), "exec $0 analyze -q in")
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
    }

    #[test]
    fn pipes_links_and_permissions_stay_what_they_are() {
        let folder = folder_with(&[("in", rows(1).as_bytes())]);
        let script = "mkfifo pipe; cat pipe > piped & $0 analyze -q in -o pipe; wait; \
            chmod 600 out.csv; ln -s out.csv link; $0 analyze -q in -o link; ! $0 analyze in >> in 2>/dev/null";
        assert!(shell(folder.path(), script).status().unwrap().success());
        let (path, expected) = (|name| folder.path().join(name), inarow("analyze", rows(1)).stdout);
        assert_eq!(["piped", "out.csv"].map(|name| fs::read_to_string(path(name)).unwrap()), [&*expected; 2]);
        assert!(path("pipe").metadata().unwrap().file_type().is_fifo() && path("link").is_symlink());
        assert_eq!(path("out.csv").metadata().unwrap().permissions().mode() & 0o777, 0o600);
        assert_eq!(fs::read_to_string(path("in")).unwrap(), rows(1));
    }
}
