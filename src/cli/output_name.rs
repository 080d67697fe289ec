//! Refuses an output name such as `out.xlsx`, whose extension names a format that would not be written.

use std::path::Path;

use anyhow::ensure;

use crate::output::inner_extension;

/// Compressions and archives. None can be written but as a last `.gz` or `.zst`.
const PACKED: &str =
    "7z br bz bz2 bzip2 gz gzip lz lz4 lzma lzo rar snappy sz tar tbz2 tgz txz xz z zip zst zstd";

/// Formats that programs know by the name alone, and would fail to open with other text inside.
const FORMATS: &str = "arff arrow avro csv db doc docx dta duckdb feather h5 hdf5 htm html ipc jpeg jpg json jsonl \
    markdown mat md msgpack ndjson npy npz ods orc parq parquet pdf pickle pkl png pq pt rds safetensors sav \
    sqlite sqlite3 svg tab tfrecord toml tsv xls xlsb xlsm xlsx xml yaml yml";

/// `has_format` tells whether a flag or the name itself has chosen a format that can be written.
pub fn check(path: &Path, has_format: bool) -> anyhow::Result<()> {
    let extension = inner_extension(path);
    let is_among = |list: &str| list.split(' ').any(|known| known == extension);
    ensure!(
        !is_among(PACKED),
        "inarow doesn't write .{extension} files; to compress, end the name in .gz or .zst"
    );
    ensure!(
        has_format || !is_among(FORMATS),
        "this can't be written as .{extension}; choose another extension"
    );
    Ok(())
}
