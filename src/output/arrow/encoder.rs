//! Arrays as column chunks. Categories, small numbers and lists of those, which is nearly all that inarow
//! adds, get [pages of its own](super::pages). The library encodes the rest.

use std::io;
use std::ops::RangeInclusive;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int8Type;
use arrow_array::{Array, ArrayRef, Int8Array, downcast_dictionary_array};
use arrow_buffer::ArrowNativeType;
use arrow_schema::{DataType, Field, SchemaRef};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{ArrowRowGroupWriterFactory, compute_leaves};
use parquet::basic::{Compression, Type as Physical};
use parquet::errors::Result;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::statistics::Statistics;
use parquet::schema::types::{ColumnDescPtr, SchemaDescriptor, TypePtr};

use super::file::EncodedColumn;
use super::pages::DictionaryChunk;

/// The most rows in a page.
const PAGE_ROWS: usize = 1 << 15;

pub struct Encoder {
    pub schema: SchemaRef,
    stored: SchemaDescriptor,
    factory: ArrowRowGroupWriterFactory,
}

impl Encoder {
    pub fn new(schema: SchemaRef) -> Result<Encoder> {
        let properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(Default::default()))
            .set_write_batch_size(4096)
            .set_offset_index_disabled(true)
            .set_statistics_enabled(EnabledStatistics::Chunk);
        // A dictionary of many numbers, such as ids, costs time and saves no space.
        let numbers = schema.fields().iter().filter(|field| field.data_type().is_primitive());
        let properties = numbers.fold(properties, |properties, field| {
            properties.set_column_dictionary_page_size_limit(field.name().as_str().into(), 16 << 10)
        });
        let writer = ArrowWriter::try_new(io::sink(), Arc::clone(&schema), Some(properties.build()))?;
        let (writer, factory) = writer.into_serialized_writer()?;
        Ok(Encoder { schema, stored: writer.schema_descr().clone(), factory })
    }

    /// How the columns are stored.
    pub fn columns(&self) -> &[TypePtr] {
        self.stored.root_schema().get_fields()
    }

    /// Encodes `batches` of the columns as one row group.
    pub fn encode(&self, batches: &[&[ArrayRef]]) -> Result<Vec<EncodedColumn>> {
        // The row group's number matters only to encryption.
        let mut writers = self.factory.create_column_writers(0)?.into_iter().enumerate().peekable();
        let mut encoded = Vec::new();
        for (place, field) in self.schema.fields().iter().enumerate() {
            let arrays = Vec::from_iter(batches.iter().map(|batch| &batch[place]));
            let is_own = |(leaf, _): &(usize, _)| self.stored.get_column_root_idx(*leaf) == place;
            let mut leaves = Vec::from_iter(std::iter::from_fn(|| writers.next_if(is_own)));
            if let [(leaf, _)] = leaves[..]
                && let Some(column) = with_own_pages(field, self.stored.column(leaf), &arrays)
            {
                encoded.push(column?);
                continue;
            }
            for array in arrays {
                for (values, (_, writer)) in compute_leaves(field, array)?.iter().zip(&mut leaves) {
                    writer.write(values)?;
                }
            }
            for (_, writer) in leaves {
                encoded.push(EncodedColumn::Arrays(writer.close()?.into()));
            }
        }
        Ok(encoded)
    }
}

/// A column in inarow's own pages, or `None` if it has a type that they don't hold.
fn with_own_pages(
    field: &Field,
    column: ColumnDescPtr,
    arrays: &[&ArrayRef],
) -> Option<Result<EncodedColumn>> {
    let pages = arrays.iter().flat_map(|array| {
        (0..array.len()).step_by(PAGE_ROWS).map(|at| array.slice(at, PAGE_ROWS.min(array.len() - at)))
    });
    let (pages, is_text) = (Vec::from_iter(pages), column.physical_type() == Physical::BYTE_ARRAY);
    let encode = match field.data_type() {
        DataType::Dictionary(..) if is_text => categories,
        DataType::Int8 => numbers,
        DataType::List(item)
            if *item.data_type() == DataType::Int8 && column.max_def_level() == i16::from(ITEM) =>
        {
            lists
        }
        _ => return None,
    };
    let mut chunk = DictionaryChunk::new(column);
    let rows = pages.iter().map(|page| page.len()).sum();
    Some(encode(&mut chunk, &pages).and_then(|statistics| chunk.finish(rows, statistics)))
}

fn categories(chunk: &mut DictionaryChunk, pages: &[ArrayRef]) -> Result<Option<Statistics>> {
    let (mut known, mut places, mut nulls) = (None, Vec::new(), 0);
    for page in pages {
        let values = page.as_any_dictionary().values();
        if known.replace(values).is_none_or(|known| !known.to_data().ptr_eq(&values.to_data())) {
            let values = arrow_cast::cast(values, &DataType::LargeBinary)?;
            let values = values.as_binary::<i64>().iter();
            places = values.map(|value| value.map_or(0, |value| chunk.place_of(value))).collect();
        }
        let (place, is_valid) = (|key: usize| places.get(key).copied().unwrap_or(0), validity(page));
        let places = downcast_dictionary_array!(
            page => valid_values(page.keys().values(), &is_valid, |key| place(key.as_usize())),
            _ => unreachable!("it is of categories")
        );
        nulls += (page.len() - places.len()) as u64;
        chunk.push_page(&[], &is_valid, &places);
    }
    Ok(Some(Statistics::byte_array(None, None, None, Some(nulls), false)))
}

fn numbers(chunk: &mut DictionaryChunk, pages: &[ArrayRef]) -> Result<Option<Statistics>> {
    let is_valid = Vec::from_iter(pages.iter().map(|page| validity(page)));
    let values =
        pages.iter().zip(&is_valid).map(|(page, is_valid)| numbers_in(page.as_primitive(), is_valid));
    let values = Vec::from_iter(values);
    let range = fill_dictionary(chunk, &values);
    for (is_valid, values) in is_valid.iter().zip(values) {
        chunk.push_page(&[], is_valid, &places_in(&range, values));
    }
    let nulls = pages.iter().map(|page| page.null_count() as u64).sum();
    let [least, greatest] = [range.start(), range.end()].map(|&it| (!range.is_empty()).then_some(it.into()));
    Ok(Some(Statistics::int32(least, greatest, None, Some(nulls), false)))
}

/// The definition level of an item of a list. One less is a null item, then come an empty list and a null.
const ITEM: u8 = 3;

fn lists(chunk: &mut DictionaryChunk, pages: &[ArrayRef]) -> Result<Option<Statistics>> {
    let (mut levels, mut values) = (Vec::new(), Vec::new());
    for page in pages {
        let (lists, is_valid) = (page.as_list::<i32>(), validity(page));
        let offsets = lists.value_offsets();
        let (first, end) = (offsets[0] as usize, offsets[page.len()] as usize);
        let items = lists.values().as_primitive::<Int8Type>().slice(first, end - first);
        let mut has_item = validity(&items);

        // A list without items takes one level too.
        let most = items.len() + page.len();
        let (mut repetitions, mut definitions, mut at) = (vec![1; most], vec![ITEM; most], 0);
        let is_plain = items.null_count() == 0;
        for (ends, &is_valid) in offsets.windows(2).zip(&is_valid) {
            let own = ends[0] as usize - first..ends[1] as usize - first;
            let len = own.len() * usize::from(is_valid);
            (repetitions[at], definitions[at]) = (0, is_valid + 2 * u8::from(len > 0));
            if len != own.len() {
                // Arrow lets a null hide items.
                has_item[own].fill(0);
            } else if !is_plain {
                definitions[at..]
                    .iter_mut()
                    .zip(&has_item[own])
                    .for_each(|(level, has)| *level = ITEM - 1 + has);
            }
            at += len.max(1);
        }
        repetitions.truncate(at);
        definitions.truncate(at);
        levels.push((repetitions, definitions));
        values.push(numbers_in(&items, &has_item));
    }
    let range = fill_dictionary(chunk, &values);
    for ((repetitions, definitions), values) in levels.iter().zip(values) {
        chunk.push_page(repetitions, definitions, &places_in(&range, values));
    }
    Ok(None)
}

/// Makes a dictionary of all numbers from the least of `pages` to the greatest, so that none is looked up.
fn fill_dictionary(chunk: &mut DictionaryChunk, pages: &[Vec<i8>]) -> RangeInclusive<i8> {
    let widen = |(least, greatest): (i8, i8), &value: &i8| (least.min(value), greatest.max(value));
    let (least, greatest) = pages.iter().flatten().fold((i8::MAX, i8::MIN), widen);
    (least..=greatest.max(least)).for_each(|value| _ = chunk.place_of(&i32::from(value).to_le_bytes()));
    least..=greatest
}

fn places_in(range: &RangeInclusive<i8>, values: Vec<i8>) -> Vec<u8> {
    let least = *range.start();
    values.into_iter().map(|value| value.wrapping_sub(least) as u8).collect()
}

fn numbers_in(array: &Int8Array, is_valid: &[u8]) -> Vec<i8> {
    valid_values(array.values(), is_valid, |value| value)
}

/// A byte for each row: 0 if it is null, and else 1.
fn validity(array: &dyn Array) -> Vec<u8> {
    let Some(nulls) = array.logical_nulls() else { return vec![1; array.len()] };
    // Eight copies of a byte keep a different bit each, which the sum carries to the top.
    let spread = |&bits: &u8| {
        let apart = u64::from(bits).wrapping_mul(0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
        ((apart + 0x7f7f_7f7f_7f7f_7f7f) >> 7 & 0x0101_0101_0101_0101).to_le_bytes()
    };
    let mut bytes = Vec::from_iter(nulls.inner().sliced().iter().map(spread)).into_flattened();
    bytes.truncate(array.len());
    bytes
}

/// What `map` makes of the values that are valid. Nulls are unpredictable, so every value is written, and the
/// next over it if it doesn't count.
fn valid_values<T: Copy, U: Copy + Default>(values: &[T], is_valid: &[u8], map: impl Fn(T) -> U) -> Vec<U> {
    if !is_valid.contains(&0) {
        return values.iter().map(|&value| map(value)).collect();
    }
    let (mut kept, mut count) = (vec![U::default(); values.len()], 0);
    for (&value, &is_valid) in values.iter().zip(is_valid) {
        kept[count] = map(value);
        count += usize::from(is_valid);
    }
    kept.truncate(count);
    kept
}
