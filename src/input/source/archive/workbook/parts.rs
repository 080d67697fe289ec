//! A quick look at the bytes of a workbook's parts, before the library parses them. It finds what is past a limit,
//! and the little that the library doesn't tell.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};

use memchr::memmem;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::MAIN_PART;
use crate::input::MAX_RECORD_BYTES;
use crate::input::source::archive::tables::damaged;
use crate::text::excerpt;

/// The most bytes in all parts together, unpacked.
const MAX_BYTES: u64 = 8 << 30;
/// The same for each part that the library holds in memory, by the end of its name.
const HELD_PARTS: [(&str, u64); 3] =
    [("sharedstrings.xml", 512 << 20), ("styles.xml", 32 << 20), ("workbook.xml", 32 << 20)];
const MAX_MERGES: usize = 1 << 22;

#[derive(Default)]
pub struct Survey {
    /// Whether the writer has left the formulas for a spreadsheet to compute.
    pub awaits_computing: bool,
    /// How many merged ranges all sheets have.
    pub merges: usize,
    /// For each part, whether it has any [`bare_spaces`].
    has_bare_spaces: Vec<bool>,
}

pub fn past_limit(what: &str, bytes: u64) -> io::Error {
    io::Error::other(format!("{what} is past the limit of {} MiB", bytes >> 20))
}

impl Survey {
    pub fn of(zip: &mut ZipArchive<impl Read + Seek>) -> io::Result<Survey> {
        check_sizes(zip)?;
        let mut survey = Survey::default();
        for index in 0..zip.len() {
            let part = zip.by_index(index).map_err(damaged)?;
            let (is_main, mut has_bare_spaces) = (part.name_raw() == MAIN_PART.as_bytes(), false);
            for_each_piece(part, |xml| {
                // The attribute's value is `1`, `true`, `0` or `false`, in either kind of quotes.
                let flag = b"fullCalcOnLoad=";
                if is_main && let Some(at) = memmem::find(xml, flag) {
                    survey.awaits_computing = matches!(xml.get(at + flag.len() + 1), Some(b'1' | b't'));
                }
                survey.merges += memmem::find_iter(xml, b"mergeCell ").count();
                if survey.merges > MAX_MERGES {
                    let cause = format!("it has more merged ranges than the limit of {MAX_MERGES}");
                    return Err(io::Error::other(cause));
                }
                has_bare_spaces = has_bare_spaces || bare_spaces(xml).next().is_some();
                Ok(())
            })?;
            survey.has_bare_spaces.push(has_bare_spaces);
        }
        Ok(survey)
    }

    pub fn has_bare_spaces(&self) -> bool {
        self.has_bare_spaces.contains(&true)
    }

    /// A copy of the workbook in which the library trims no text.
    pub fn with_spaces_kept(&self, zip: &mut ZipArchive<impl Read + Seek>) -> ZipResult<File> {
        let mut copy = ZipWriter::new(tempfile::tempfile()?);
        let options = SimpleFileOptions::default().compression_level(Some(1)).large_file(true);
        for (index, &has_bare_spaces) in self.has_bare_spaces.iter().enumerate() {
            if !has_bare_spaces {
                copy.raw_copy_file(zip.by_index_raw(index)?)?;
                continue;
            }
            let part = zip.by_index(index)?;
            copy.start_file(String::from_utf8_lossy(part.name_raw()), options)?;
            for_each_piece(part, |xml| {
                let (mut mended, mut copied) = (Vec::new(), 0);
                for end in bare_spaces(xml) {
                    mended.extend(&xml[copied..end]);
                    mended.extend(br#" xml:space="preserve""#);
                    copied = end;
                }
                mended.extend(&xml[copied..]);
                copy.write_all(&mended)
            })?;
        }
        copy.finish()
    }
}

/// The zip library fails on a part that is longer than stated, so the stated sizes can be trusted.
fn check_sizes(zip: &mut ZipArchive<impl Read + Seek>) -> io::Result<()> {
    let mut all = 0u64;
    for index in 0..zip.len() {
        let part = zip.by_index_raw(index).map_err(damaged)?;
        let name = part.name_raw().to_ascii_lowercase();
        let held = HELD_PARTS.iter().find(|(end, _)| name.ends_with(end.as_bytes()));
        if let Some(&(_, limit)) = held.filter(|(_, limit)| part.size() > *limit) {
            return Err(past_limit(&format!("unpacked, its part {}", excerpt(part.name_raw())), limit));
        }
        all = all.saturating_add(part.size());
    }
    if all > MAX_BYTES { Err(past_limit("unpacked, it", MAX_BYTES)) } else { Ok(()) }
}

/// Shows a part in pieces. Each but the last ends with a `<`, so no tag is parted from its text.
fn for_each_piece(part: impl Read, mut visit: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    let (mut part, mut piece) = (BufReader::new(part), Vec::new());
    let limit = MAX_RECORD_BYTES as u64;
    while part.by_ref().take(1 << 16).read_to_end(&mut piece).map_err(damaged)? > 0 {
        // The library would hold the whole text.
        if part.by_ref().take(limit).read_until(b'<', &mut piece).map_err(damaged)? as u64 == limit {
            return Err(past_limit("one of its cells", limit));
        }
        visit(&piece)?;
        piece.clear();
    }
    Ok(())
}

/// The place of the `>` in each `<t>` whose text has a space at an end. The library trims such a text, though
/// openpyxl writes a board of nothing but spaces in this way.
fn bare_spaces(xml: &[u8]) -> impl Iterator<Item = usize> {
    let tags = memmem::find_iter(xml, b"t>").filter(|&at| at == 0 || xml[at - 1] == b'<');
    tags.map(|at| at + 1).filter(|&end| {
        let text = xml[end + 1..].split(|&byte| byte == b'<').next().unwrap_or_default();
        text.trim_ascii().len() < text.len()
    })
}
