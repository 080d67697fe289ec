//! The values of Arrow arrays, as the reader of typed boards takes them.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, FixedSizeListArray, GenericListArray, OffsetSizeTrait, RecordBatch};
use arrow_array::{UInt64Array, downcast_primitive_array};
use arrow_schema::{DataType, Field};

use super::texts::{Style, TextColumn};
use crate::input::Token;
use crate::input::source::typed::{Coding, Items, offsets};

/// A dictionary with more words is not one of cells.
const MAX_WORDS: usize = 16;

/// The values in some `rows` of `array`.
pub fn items(array: &dyn Array, rows: Range<usize>) -> Option<Items<'_>> {
    let single = |bytes, coding, width| Some(Items { bytes, coding, width, stride: 1, list: None });
    match array.data_type() {
        _ if array.null_count() > 0 => None,
        DataType::FixedSizeList(_, len) => {
            let len = *len as usize;
            listed(array.as_fixed_size_list().values(), rows.start * len..rows.end * len, len)
        }
        DataType::List(_) => even_lists(array.as_list::<i32>(), rows),
        DataType::LargeList(_) => even_lists(array.as_list::<i64>(), rows),
        DataType::Boolean => {
            let flags = array.as_boolean().values().slice(rows.start, rows.len());
            single(flags.iter().map(u8::from).collect(), Coding::boolean(), 1)
        }
        DataType::Dictionary(..) if array.as_any_dictionary().values().len() <= MAX_WORDS => {
            let (dictionary, mut words) = (array.as_any_dictionary(), TextColumn::default());
            words.spell(dictionary.values(), Style::Field).ok()?;
            let words = (0..dictionary.values().len()).map(|key| words.value(key).map(Token::new));
            Some(Items {
                coding: Coding::Words(words.collect::<Option<_>>()?),
                ..items(dictionary.keys(), rows)?
            })
        }
        kind => {
            let coding = match kind {
                _ if kind.is_signed_integer() => Coding::Signed,
                _ if kind.is_unsigned_integer() => Coding::Unsigned,
                _ if kind.is_floating() => Coding::Float,
                _ => return None,
            };
            let bytes: &[u8] = downcast_primitive_array!(array => array.values().inner(), _ => return None);
            let width = kind.primitive_width()?;
            single(Cow::Borrowed(&bytes[rows.start * width..rows.end * width]), coding, width)
        }
    }
}

fn even_lists<O: OffsetSizeTrait>(array: &GenericListArray<O>, rows: Range<usize>) -> Option<Items<'_>> {
    let starts = &array.value_offsets()[rows.start..=rows.end];
    let len = *starts.get(1)? - starts[0];
    if !starts.iter().zip(&starts[1..]).fold(true, |all, (&start, &end)| all & (end - start == len)) {
        return None;
    }
    listed(array.values(), starts[0].as_usize()..starts[rows.len()].as_usize(), len.as_usize())
}

/// Lists of `len` of `values` each.
fn listed(values: &dyn Array, range: Range<usize>, len: usize) -> Option<Items<'_>> {
    let inner = items(values, range)?;
    Some(Items { stride: len * inner.stride, list: Some(len * inner.stride), ..inner })
}

/// The same with each tensor as nested lists, whose shape then gives the grid.
pub fn with_shapes(batch: &RecordBatch) -> RecordBatch {
    let fields = batch.schema_ref().fields();
    if fields.iter().all(|field| field.extension_type_name() != Some(TENSOR)) {
        return batch.clone();
    }
    let columns = fields.iter().zip(batch.columns());
    let columns =
        columns.map(|(field, array)| (field.name(), nested(field, array).unwrap_or(Arc::clone(array))));
    RecordBatch::try_from_iter(columns).expect("each column keeps its rows")
}

const TENSOR: &str = "arrow.fixed_shape_tensor";

/// What the metadata of a tensor says. Its axis `i` is stored as axis `permutation[i]` of `shape`.
#[derive(serde::Deserialize)]
struct Tensor {
    shape: Vec<usize>,
    permutation: Option<Vec<usize>>,
}

/// `None` for anything but a sound tensor.
fn nested(field: &Field, array: &dyn Array) -> Option<ArrayRef> {
    let lists = array.as_fixed_size_list_opt().filter(|_| field.extension_type_name() == Some(TENSOR))?;
    let Tensor { shape, permutation } = serde_json::from_str(field.extension_type_metadata()?).ok()?;
    let (axes, len) = (permutation.unwrap_or((0..shape.len()).collect()), lists.value_length() as usize);
    let is_permutation = axes.len() == shape.len() && (0..shape.len()).all(|axis| axes.contains(&axis));
    if !is_permutation || len == 0 || shape.iter().try_fold(1, |all: usize, &it| all.checked_mul(it))? != len
    {
        return None;
    }
    let mut values = Arc::clone(lists.values());
    if !axes.is_sorted() {
        let strided = axes.iter().map(|&axis| (shape[axis], shape[axis + 1..].iter().product()));
        let places = offsets([(lists.len(), len)].into_iter().chain(strided));
        let places = UInt64Array::from_iter_values(places.into_iter().map(|place| place as u64));
        values = arrow_select::take::take(&values, &places, None).ok()?;
    }
    for (depth, &axis) in axes.iter().enumerate().rev() {
        let item = Arc::new(Field::new_list_field(values.data_type().clone(), true));
        let nulls = if depth == 0 { lists.nulls().cloned() } else { None };
        values = Arc::new(FixedSizeListArray::try_new(item, shape[axis] as i32, values, nulls).ok()?);
    }
    Some(values)
}
