//! The sheets of an `.xlsx` file. Each is written out as CSV, and then read like any other.

mod grid;
mod parts;
mod values;

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use calamine::{DataRef, Reader, Xlsx, XlsxCellReader, XlsxError};

use self::grid::Grid;
use self::parts::Survey;
use super::tables::{damaged, no_table};
use crate::input::{InputError, TextStream};

/// The part that makes a zip file a workbook.
pub(super) const MAIN_PART: &str = "xl/workbook.xml";

pub struct Workbook<'a> {
    book: Xlsx<BufReader<Stoppable<'a>>>,
    survey: Survey,
    cancel: &'a AtomicBool,
}

impl<'a> Workbook<'a> {
    /// Opening it and reading its sheets both fail once `cancel` is set.
    pub fn open(file: File, cancel: &'a AtomicBool) -> Result<Workbook<'a>, InputError> {
        let reader = |file| BufReader::new(Stoppable { file, cancel });
        let mut zip = zip::ZipArchive::new(reader(file)).map_err(damaged)?;
        let survey = Survey::of(&mut zip)?;
        let file = match survey.has_bare_spaces() {
            true => reader(survey.with_spaces_kept(&mut zip).map_err(io::Error::from)?),
            false => zip.into_inner(),
        };
        Ok(Workbook { book: Xlsx::new(file).map_err(damaged)?, survey, cancel })
    }

    pub fn sheet_names(&self) -> Vec<String> {
        self.book.sheet_names()
    }

    /// One sheet as text, and the number of its formulas without a result. `stored` is the length of the whole file.
    pub fn sheet(&mut self, name: &str, stored: u64) -> Result<(TextStream<'static>, u64), InputError> {
        if !self.sheet_names().iter().any(|own| own == name) {
            return Err(no_table(name, "sheets", self.sheet_names().iter()));
        }
        // The library parses the whole sheet once more to find them.
        let merges = match self.survey.merges {
            0 => Vec::new(),
            _ => self.book.merge_cells_by_sheet_name(name).map_err(damaged)?,
        };
        let mut cells = match self.book.worksheet_cells_reader(name) {
            // Such as a chart.
            Err(XlsxError::NotAWorksheet(_)) => return Err(InputError::Empty),
            cells => cells.map_err(damaged)?,
        };
        let (mut grid, mut uncomputed) = (Grid::new()?, 0);
        while let Some((place, value)) =
            next_cell(&mut cells, self.survey.awaits_computing).map_err(damaged)?
        {
            uncomputed += u64::from(value.is_none());
            grid.push(place, value.unwrap_or(DataRef::SharedString("#N/A")))?;
        }
        Ok((TextStream::converted(grid.into_csv(merges, self.cancel)?, stored)?, uncomputed))
    }
}

/// A row and a column, which count from 0.
type Place = (u32, u32);

/// For a formula that they don't compute, libraries store nothing or 0. Either would pass for a result, so it
/// gets no value.
fn next_cell<'a>(
    cells: &mut XlsxCellReader<'a, impl Read + Seek>,
    awaits_computing: bool,
) -> Result<Option<(Place, Option<DataRef<'a>>)>, XlsxError> {
    let cell = match awaits_computing {
        // Slower, but it tells the formula in each cell of an array formula's range.
        true => cells.next_cell_with_formula()?.map(|it| (it.pos, it.value, it.formula.is_some())),
        false => cells.next_cell_with_formula_metadata()?.map(|it| (it.pos, it.value, it.formula.is_some())),
    };
    let Some((place, value, has_formula)) = cell else { return Ok(None) };
    let is_placeholder = match &value {
        DataRef::Empty => true,
        DataRef::Float(number) => awaits_computing && *number == 0.0,
        DataRef::DateTime(time) => awaits_computing && time.as_f64() == 0.0,
        DataRef::String(text) => awaits_computing && text.is_empty(),
        _ => false,
    };
    Ok(Some((place, if has_formula && is_placeholder { None } else { Some(value) })))
}

/// A file whose reading fails on request, which is the only way to stop the library.
struct Stoppable<'a> {
    file: File,
    cancel: &'a AtomicBool,
}

impl Read for Stoppable<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        check_running(self.cancel)?;
        self.file.read(buffer)
    }
}

impl Seek for Stoppable<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

fn check_running(cancel: &AtomicBool) -> io::Result<()> {
    if cancel.load(Relaxed) { Err(io::Error::other("cancelled")) } else { Ok(()) }
}
