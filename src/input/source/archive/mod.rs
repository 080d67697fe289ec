//! Workbooks and NumPy files. Each of their tables is written out as CSV, and then read like any other.

mod numpy;
mod tables;
mod workbook;

use std::fs::File;
use std::io::Read;

use self::numpy::Arrays;
pub(crate) use self::tables::Archive;
use self::tables::damaged;
use self::workbook::Workbook;
use crate::input::InputError;

/// An `.xlsx` or an `.npz` file.
pub(super) fn open_zip(file: File) -> Result<Box<dyn Archive>, InputError> {
    let other = || {
        InputError::Binary("a zip archive or a spreadsheet other than .xlsx; unpack it, or save it as CSV")
    };
    let mut zip = zip::ZipArchive::new(file).map_err(|_| other())?;
    if zip.index_for_name("xl/workbook.xml").is_some() {
        return Ok(Box::new(Workbook::open(zip.into_inner())?));
    }
    let mut arrays = Arrays::default();
    for index in 0..zip.len() {
        let member = zip.by_index(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(member.name_raw()).into_owned();
        arrays.add(name.strip_suffix(".npy").ok_or_else(other)?, member)?;
    }
    Ok(Box::new(arrays))
}

/// An `.npy` file.
pub(super) fn open_array(file: impl Read) -> Result<Box<dyn Archive>, InputError> {
    let mut arrays = Arrays::default();
    arrays.add("array", file)?;
    Ok(Box::new(arrays))
}
