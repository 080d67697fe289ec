//! Feeds the splitter, the layout finder, the decoders and the readers of workbooks and NumPy files with bytes
//! that libFuzzer evolves.

#![no_main]

#[path = "../../tests/batch/oracle.rs"]
mod oracle;

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

/// Starts a member of a zip file, whose name follows on the same line. No change to a real zip file would get past its checksums.
const MEMBER: &[u8] = b"\n@@";

fn zipped(members: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let starts = Vec::from_iter(memchr::memmem::find_iter(members, MEMBER).chain([members.len()]));
    for ends in starts.windows(2) {
        let mut lines = members[ends[0] + MEMBER.len()..ends[1]].splitn(2, |&byte| byte == b'\n');
        let name = String::from_utf8_lossy(lines.next().unwrap_or_default());
        if zip.start_file(name, options).is_ok() {
            zip.write_all(lines.next().unwrap_or_default()).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

/// Whether a cell may be named that lies so far down that its sheet is rightly slow to read.
fn has_far_row(members: &[u8]) -> bool {
    members.windows(6).any(|it| it[..5].iter().all(u8::is_ascii_digit) && b"\"':".contains(&it[5]))
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let chunk_bytes = 1 + input.len() % 97;
    if input.starts_with(MEMBER) {
        if !has_far_row(input) {
            oracle::check_chunks_agree(&zipped(input), chunk_bytes);
        }
        return;
    }
    if !input.starts_with(b"\x93NUMPY") {
        oracle::check_against_csv(input, chunk_bytes);
    }
    oracle::check_chunks_agree(input, chunk_bytes);
});
