//! Some rows of a column of categories. Readers take the categories and their order from the chunk's
//! dictionary, so that is kept whole.

use std::sync::Arc;

use parquet::column::page::Page;
use parquet::data_type::ByteArrayType;
use parquet::errors::Result;

use super::column::Selection;
use crate::output::arrow::file::EncodedColumn;
use crate::output::arrow::pages::DictionaryChunk;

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
