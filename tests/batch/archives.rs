//! Workbooks and NumPy files.

use std::io::{Cursor, Write};

use crate::support::{assert_boards, inarow, inarow_in};

const TWO: [&str; 2] = ["xo.......", "xo..x...."];
const CELLS: [i8; 18] = [1, -1, 0, 0, 0, 0, 0, 0, 0, 1, -1, 0, 0, 1, 0, 0, 0, 0];

fn zipped(members: impl IntoIterator<Item = (impl ToString, impl AsRef<[u8]>)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(name.to_string(), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Each sheet has a name, and CSV without quotes.
fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    let (mut members, mut names, mut links) = (Vec::new(), String::new(), String::new());
    let link = |id: usize, kind: &str, target: &str| {
        let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        format!(r#"<Relationship Id="r{id}" Type="{kinds}/{kind}" Target="{target}"/>"#)
    };
    for (id, (name, csv)) in sheets.iter().enumerate() {
        let row = |(row, line): (usize, &str)| {
            let cell = |(column, value): (char, &str)| match value.parse::<f64>() {
                Ok(_) => format!(r#"<c r="{column}{row}"><v>{value}</v></c>"#),
                Err(_) if value == "=none" => format!(r#"<c r="{column}{row}"><f>A1</f><v/></c>"#),
                Err(_) if value == "=blank" => {
                    format!(r#"<c r="{column}{row}" t="str"><f>A1</f><v></v></c>"#)
                }
                Err(_) => format!(r#"<c r="{column}{row}" t="inlineStr"><is><t>{value}</t></is></c>"#),
            };
            let cells = ('A'..).zip(line.split(',')).filter(|(_, value)| !value.is_empty());
            format!(r#"<row r="{row}">{}</row>"#, String::from_iter(cells.map(cell)))
        };
        let rows = String::from_iter((1..).zip(csv.lines()).map(row));
        members.push((
            format!("xl/worksheets/{id}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
        names += &format!(r#"<sheet name="{name}" sheetId="{id}" r:id="r{id}"/>"#);
        links += &link(id, "worksheet", &format!("worksheets/{id}.xml"));
    }
    let root = link(0, "officeDocument", "xl/workbook.xml");
    members.push(("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>")));
    members.push(("xl/workbook.xml".into(), format!("<workbook><sheets>{names}</sheets></workbook>")));
    members.push(("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")));
    zipped(members)
}

fn array(kind: &str, shape: &str, is_fortran: bool, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), &Vec::from_iter(data)]
        .concat()
}

fn cells(shape: &str) -> Vec<u8> {
    array("|i1", shape, false, CELLS.map(i8::cast_unsigned))
}

#[test]
fn the_sheet_with_boards_is_found() {
    let boards = "id,board,note\n1,xo.......\n\n2.5,xo..x....,good";
    let book = workbook(&[("About", "Some games\nby me"), ("Blank", ""), ("Games", boards)]);
    assert_boards("", &book, &TWO);
    assert_eq!(
        inarow("analyze --no-columns", book.clone()).output(0),
        "id,board,note\n1,xo.......,\n2.5,xo..x....,good\n"
    );
    inarow("analyze --rows Other", book).assert_refused("its sheets are About, Blank, Games");
    assert_boards("", workbook(&[("S", "x,o,,,,,,,,1\nx,o,,,x,,,,,2")]), &TWO);
}

#[test]
fn two_sheets_with_boards_are_a_question() {
    let book = workbook(&[("A", "board\nxo......."), ("B", "board\nxo..x....")]);
    inarow("analyze", book.clone()).assert_refused("\n  --rows B ");
    assert_boards("--rows B", book, &TWO[1..]);
    let broken = workbook(&[("A", "id,board\n1,xo......."), ("B", "id,board\n2,what")]);
    inarow("analyze", broken).assert_refused("\n  --rows B ");
    let unlike = workbook(&[("A", "id,board\n1,xo......."), ("B", "board,note\nwhat,new")]);
    inarow("analyze", unlike).assert_refused("\n  --rows B ");
    assert_boards("", workbook(&[("A", "id,board\n1,xo......."), ("Template", "id,board")]), &TWO[..1]);
}

#[test]
fn a_formula_without_a_result_is_no_blank() {
    let statuses = |sheet: &str| {
        let ran = inarow("analyze --columns status", workbook(&[("S", sheet)]));
        Vec::from_iter(ran.output(1).lines().skip(1).map(|line| line.ends_with(",unreadable")))
    };
    assert_eq!(statuses("id,moves\n1,4 0\n2,=none\n3,=blank\n4,0 4"), [false, true, false, false]);
    let cells = "a,b,c,d,e,f,g,h,i\nx,o\nx,o,=none\nx,o,=blank\nx,o,x\nx,,o";
    assert_eq!(statuses(cells), [false, true, false, false, false]);
    let ran = inarow("analyze", workbook(&[("S", "board,note\nxo.......,=none")]));
    assert!(ran.stderr.contains("#N/A stands for 1 formula with no stored result"), "{ran:#?}");
}

#[test]
fn arrays_of_any_shape_type_and_order() {
    let floats = CELLS.iter().flat_map(|&cell| f32::from(cell).to_be_bytes());
    let by_column = (0..18).map(|at| CELLS[at % 2 * 9 + at / 2].cast_unsigned());
    let flags = CELLS.iter().flat_map(|&cell| [cell == 1, cell == -1].map(u8::from));
    let letters = Vec::from_iter(TWO.concat().chars().flat_map(|letter| u32::from(letter).to_le_bytes()));
    for file in [
        cells("2, 9"),
        cells("2, 3, 3"),
        array(">f4", "2, 9", false, floats),
        array("|i1", "2, 9", true, by_column),
        array("|b1", "2, 3, 3, 2", false, flags),
        array("<U9", "2,", false, letters),
    ] {
        assert_boards("", file, &TWO);
    }
}

#[test]
fn arrays_of_one_length_stand_side_by_side() {
    let file = zipped([
        ("boards.npy", cells("2, 3, 3")),
        ("y.npy", array("|u1", "2,", false, [5, 6])),
        ("seed.npy", array("|u1", "", false, [7])),
    ]);
    assert_eq!(
        inarow("analyze --no-columns --format tsv", file.clone()).output(0),
        "boards\ty\n[[1,-1,0],[0,0,0],[0,0,0]]\t5\n[[1,-1,0],[0,1,0],[0,0,0]]\t6\n"
    );
    assert_boards("--rows boards", &file, &TWO);
    inarow("analyze --rows boards,seed", file).assert_refused("differ in length");
}

#[test]
fn an_array_is_named_by_its_own_name() {
    let policy = (0..18).map(|at| u8::from(at == 4 || at == 9 + 2));
    let file = zipped([
        ("boards (x,o).npy", cells("2, 9")),
        ("y.npy", array("|i1", "2, 1", false, [1, 0])),
        ("pi.npy", array("|u1", "2, 9", false, policy)),
    ]);
    let run = |arguments: &[&str]| {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_inarow"));
        let command = command.args(["analyze", "--board", "boards (x,o)"]).args(arguments);
        let output = command.write_stdin(file.clone()).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let audited = run(&["--label", "y", "--grade", "pi", "--columns", "label_ok,move"]);
    let added = |line: &str| Vec::from_iter(line.split(',').skip(19)).join(",");
    assert_eq!(
        Vec::from_iter(audited.lines().skip(1).take(2).map(added)),
        ["true,4,best", "true,2,slow"],
        "{audited}"
    );
    let chosen = run(&["--rows", "y,boards (x,o)", "--no-columns"]);
    assert!(chosen.starts_with("y_0,\"boards (x,o)_0\",") && !chosen.contains("pi_0"), "{chosen}");
    assert!(run(&["--label", "pi"]).contains("one column"));
}

/// None of these files has the values that its header promises, so the refusal comes before they are read.
#[test]
fn the_limits_on_arrays_are_applied_to_their_headers() {
    for (shape, limit) in [
        ("1, 100000000", "more columns than the limit of 16384"),
        ("1, 10000, 10000", "limit of 16 MiB"),
        ("1000000000, 9", "limit of 1024 MiB"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        inarow_in(folder.path(), "analyze -o out.csv", zipped([("a.npy", cells(shape))]))
            .assert_refused(limit);
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn pickles_and_damaged_files_are_refused() {
    inarow("analyze", array("|O", "1,", false, *b"\x80\x04N.")).assert_refused("pickled");
    inarow("analyze", cells("3, 9")).assert_refused("cut short");
    inarow("analyze", cells("2, 9").repeat(2)).assert_refused("more bytes after it");
    inarow("analyze", cells(&"{".repeat(30))).assert_refused("nested too deeply");
    inarow("analyze", zipped([("a.csv", "board\n")])).assert_refused("unpack it");
}

#[test]
fn a_blank_row_in_a_sheet_of_one_column_is_no_game() {
    assert_boards("", workbook(&[("games", "moves\n4 0\n\n0 4\n")]), &["o...x....", "x...o...."]);
}

/// A workbook with the XML of one sheet, and some more of its main part and of its shared strings.
fn raw_workbook(sheet: &str, settings: &str, strings: &str) -> Vec<u8> {
    let link = |kind: &str, target: &str| {
        let link = format!(r#"<Relationship Id="s" Type="a/relationships/{kind}" Target="{target}"/>"#);
        format!("<Relationships>{link}</Relationships>")
    };
    zipped([
        ("xl/sharedStrings.xml", format!("<sst>{strings}</sst>")),
        ("xl/s.xml", format!("<worksheet>{sheet}</worksheet>")),
        ("xl/workbook.xml", format!(r#"<workbook><sheet name="S" r:id="s"/>{settings}</workbook>"#)),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "s.xml")),
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
    ])
}

/// The XML of rows, each with cells between commas. A cell is text, unless it is XML already.
fn rows(lines: &[&str]) -> String {
    let cell = |value: &str| match value.starts_with('<') {
        true => value.to_owned(),
        false => format!(r#"<c t="inlineStr"><is><t>{value}</t></is></c>"#),
    };
    let rows =
        lines.iter().map(|line| format!("<row>{}</row>", String::from_iter(line.split(',').map(cell))));
    format!("<sheetData>{}</sheetData>", String::from_iter(rows))
}

fn copied(book: Vec<u8>) -> String {
    inarow("analyze --no-columns", book).output(0).to_string()
}

#[test]
fn a_merged_range_has_its_value_in_every_cell_unless_it_is_a_title() {
    let cells =
        rows(&["Some games", "", "board,first,second", "xo.......,a", "xo..x....,hidden", "x........,b,c"]);
    let merges = r#"<mergeCells><mergeCell ref="B4:C5"/><mergeCell ref="A1:C1"/></mergeCells>"#;
    let written = copied(raw_workbook(&(cells + merges), "", ""));
    assert!(
        written.ends_with("board,first,second\nxo.......,a,a\nxo..x....,a,a\nx........,b,c\n"),
        "{written}"
    );
    assert!(written.matches("Some games").count() <= 1);
}

#[test]
fn a_zero_is_no_result_where_formulas_await_computing() {
    let sheet = rows(&[
        "board,n",
        "xo.......,<c><f>2-1</f><v>0</v></c>",
        "xo.......,<c><f>2-1</f><v>1</v></c>",
        r#"xo.......,<c><f t="array" ref="B4:B5">C1:C2</f><v>0</v></c>"#,
        "xo.......,<c><v>0</v></c>",
        "xo.......,<c><v>0</v></c>",
    ]);
    let values = |settings| copied(raw_workbook(&sheet, settings, "")).replace("\nxo.......,", " ");
    assert_eq!(values(r#"<calcPr fullCalcOnLoad="1"/>"#), "board,n #N/A 1 #N/A #N/A 0\n");
    assert_eq!(values("<calcPr/>"), "board,n 0 1 0 0 0\n");
}

#[test]
fn strings_keep_their_spaces_runs_and_escapes() {
    let strings = "<si><t>         </t></si>\
        <si><r><t>a_x0009_</t></r> <r><t>_x005F_x0041_&amp;&#233;_xD83D__xDD34_</t></r><rPh><t>no</t></rPh></si>";
    let sheet = rows(&["board,note", r#"<c t="s"><v>0</v></c>,<c t="s"><v>1</v></c>"#, "XO  X    ,b"]);
    let written = copied(raw_workbook(&sheet, "", strings));
    assert_eq!(written, "board,note\n         ,a\t_x0041_&é🔴\nXO  X    ,b\n");
}

#[test]
fn spaces_are_kept_wherever_the_pieces_of_a_part_end() {
    let mut chance = fastrand::Rng::with_seed(1);
    let lines = Vec::from_iter((0..30_000).map(|_| format!("         ,{}a", " ".repeat(chance.usize(..9)))));
    let lines = Vec::from_iter(["board,note"].into_iter().chain(lines.iter().map(String::as_str)));
    let ran = inarow("analyze --no-columns --board board", raw_workbook(&rows(&lines), "", ""));
    assert!(ran.output(0).lines().eq(lines));
}

#[test]
fn a_game_that_a_spreadsheet_has_rounded_is_unreadable() {
    // With its zeros, the second would be a sound game.
    let book = workbook(&[("S", "moves\n445362113653621\n4.45362113653621E+16\n1E+15")]);
    let written =
        inarow("analyze --gravity --history moves --base 0 --columns reason", book).output(1).to_string();
    assert_eq!(written, "moves,reason\n445362113653621,\n4.45362113653621e+16,bad_move\n1e+15,bad_move\n");
}

#[test]
fn a_stray_cell_far_off_adds_two_columns() {
    let sheet = rows(&[r#"id,board,<c r="XFD1" t="str"><v>stray</v></c>"#, "1,xo.......", "2,xo..x...."]);
    assert_eq!(copied(raw_workbook(&sheet, "", "")), "id,board,,stray\n1,xo.......,,\n2,xo..x....,,\n");
}

#[test]
fn the_limits_of_a_workbook_apply_before_its_text_is_copied() {
    let refused = |sheet: &str, cause| {
        let long = format!("<si><t>{}</t></si>", "a".repeat(1 << 20));
        inarow("analyze", raw_workbook(sheet, "", &long)).assert_refused(cause);
    };
    let shared = r#"<c t="s"><v>0</v></c>"#;
    refused(&rows(&[&shared.repeat(16_000)]), "line 1: a record is longer than the limit of 16 MiB");
    refused(&rows(&[shared; 16_000]), "past the limit of 1024 MiB");
    refused(
        &(rows(&[shared]) + r#"<mergeCells><mergeCell ref="A1:A9999"/></mergeCells>"#),
        "past the limit of 1024 MiB",
    );
    refused(&rows(&[&"a".repeat(17 << 20)]), "one of its cells is past the limit of 16 MiB");
    refused(&rows(&[&"<c><v>1</v></c>".repeat(16_385)]), "more columns than the limit");

    // The first entry of the zip file's directory states the size of the shared strings, truly or not.
    for (size, cause) in
        [(900_000_000u32, "xl/sharedStrings.xml is past the limit of 512 MiB"), (20, "damaged")]
    {
        let mut book = raw_workbook(&rows(&TWO), "", &"<si/>".repeat(100));
        let entry = book.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
        book[entry + 24..][..4].copy_from_slice(&size.to_le_bytes());
        inarow("analyze", book).assert_refused(cause);
    }
}

#[test]
fn a_damaged_sheet_is_not_passed_over() {
    let book = workbook(&[("A", "board\nxo......."), ("B", "board\n&what;")]);
    inarow("analyze", book.clone()).assert_refused("damaged");
    assert_boards("--rows A", book, &TWO[..1]);
}

#[test]
fn the_reading_of_a_workbook_can_be_cancelled() {
    // Read to its end, it would be refused as damaged.
    let book = raw_workbook("<sheetData><row>", "", "");
    let mut run = inarow::batch::Run::default();
    run.sources.push(inarow::input::Source::reader("book", &book[..]));
    run.cancel.store(true, std::sync::atomic::Ordering::Relaxed);
    assert!(matches!(inarow::Batch::default().run(run), Err(inarow::batch::Error::Cancelled)));
}
