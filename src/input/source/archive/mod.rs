//! Workbooks and NumPy files, which may hold several tables.

mod numpy;
mod tables;
mod workbook;

use std::fs::File;

pub(crate) use self::numpy::NumpyFile;
pub(crate) use self::workbook::Workbook;
use crate::input::{InputError, Opened};

/// An `.xlsx` or an `.npz` file.
pub(super) fn open_zip(file: File) -> Result<Opened<'static>, InputError> {
    let other = || {
        InputError::Binary("a zip archive or a spreadsheet other than .xlsx; unpack it, or save it as CSV")
    };
    let zip = zip::ZipArchive::new(file).map_err(|_| other())?;
    if zip.index_for_name(workbook::MAIN_PART).is_some() {
        return Ok(Opened::Workbook(zip.into_inner()));
    }
    NumpyFile::npz(zip)?.map(Opened::Numpy).ok_or_else(other)
}
