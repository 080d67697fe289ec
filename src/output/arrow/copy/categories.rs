//! Some rows of a column of categories. Readers take the categories and their order from the chunk's
//! dictionary, so that is kept whole.

use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::Type as Physical;
use parquet::column::page::Page;
use parquet::data_type::ByteArrayType;
use parquet::errors::Result;

use super::selection::Selection;
use crate::input::ParquetFile;
use crate::output::arrow::file::EncodedColumn;
use crate::output::arrow::pages::DictionaryChunk;

/// The columns whose dictionary alone gives the order of their categories, each with its first dictionary.
/// Polars has the order in the field's metadata.
pub fn orders(file: &ParquetFile) -> Vec<(String, Bytes)> {
    let leaves = file.metadata().file_metadata().schema_descr();
    let order = |leaf: usize| {
        let field = file.arrow_schema().fields().get(leaves.get_column_root_idx(leaf))?;
        let is_ordered = field.dict_is_ordered() == Some(true)
            && field.metadata().is_empty()
            && leaves.column(leaf).physical_type() == Physical::BYTE_ARRAY;
        let groups = if is_ordered { file.metadata().num_row_groups() } else { 0 };
        let mut pages = (0..groups).filter_map(|group| file.pages(group, leaf).ok()?.get_next_page().ok()?);
        let page = pages.find(|page| page.is_dictionary_page() && page.num_values() > 0)?;
        Some((field.name().clone(), page.buffer().clone()))
    };
    (0..leaves.num_columns()).filter_map(order).collect()
}

pub fn encode(selection: Selection) -> Result<EncodedColumn> {
    let (mut chunk, rows) = (DictionaryChunk::new(Arc::clone(&selection.column)), selection.rows.len());
    let stored = (selection.pages)()?.get_next_page()?.filter(Page::is_dictionary_page);
    let mut rest = stored.as_ref().map_or(&[][..], |page| page.buffer());
    while let Some((value, more)) = rest
        .split_first_chunk()
        .and_then(|(len, rest)| rest.split_at_checked(u32::from_le_bytes(*len) as usize))
    {
        chunk.place_of(value);
        rest = more;
    }
    selection.for_each::<ByteArrayType>(|rows| {
        let places = Vec::from_iter(rows.values.iter().map(|value| chunk.place_of(value.data())));
        chunk.push_page(&rows.repetitions, &rows.definitions, &places);
        Ok(())
    })?;
    chunk.finish(rows, None)
}
