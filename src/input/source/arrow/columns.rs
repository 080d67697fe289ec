//! The columns of a Parquet file as its users know them. The library gives mere bytes for integers of 128 bits
//! and for UUIDs, and knows nothing of the columns that folders and a pandas index stand for.

use std::io;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{
    ArrayRef, Decimal256Array, Int64Array, RecordBatch, StringArray, StructArray, UInt32Array,
};
use arrow_buffer::i256;
use arrow_schema::{DataType, Field, Fields, Schema, SchemaRef};
use parquet::basic::LogicalType;
use parquet::schema::types::TypePtr;

use super::{DeclaredSchema, RangeIndex};
use crate::input::Needs;

/// The columns that the folders of a file stand for, each with its one value.
pub type Partition = Vec<(String, ArrayRef)>;

/// Holds any integer of 128 bits.
const WIDE: DataType = DataType::Decimal256(39, 0);

#[derive(Debug)]
pub struct FileColumns {
    pub schema: SchemaRef,
    kinds: Vec<ColumnKind>,
}

#[derive(Debug)]
enum ColumnKind {
    Plain,
    Uuid,
    /// Integers of 128 bits.
    Wide {
        is_signed: bool,
    },
    /// Lists or structs of those.
    NestedWide,
    /// The one value of all rows.
    Partition(ArrayRef),
    /// A range index with a name. Its user knows it as a column, and pandas stores any other index as one.
    Index(RangeIndex),
}

/// Whether the 16 bytes that the library finds are declared as an integer.
fn is_wide(found: &DataType, declared: &DataType) -> bool {
    *found == DataType::FixedSizeBinary(16) && declared.is_integer()
}

fn leaf_types(field: &Field) -> Vec<DataType> {
    let mut types = Vec::new();
    Fields::from(vec![field.clone()]).filter_leaves(|_, leaf| {
        types.push(leaf.data_type().clone());
        true
    });
    types
}

impl ColumnKind {
    fn of(found: &Field, stored: &TypePtr, declared: Option<&Field>) -> ColumnKind {
        let holds_wide =
            |declared| leaf_types(found).iter().zip(leaf_types(declared)).any(|(a, b)| is_wide(a, &b));
        match declared {
            Some(declared) if is_wide(found.data_type(), declared.data_type()) => {
                ColumnKind::Wide { is_signed: declared.data_type().is_signed_integer() }
            }
            Some(declared) if holds_wide(declared) => ColumnKind::NestedWide,
            _ if *found.data_type() == DataType::FixedSizeBinary(16)
                && stored.get_basic_info().logical_type_ref() == Some(&LogicalType::Uuid) =>
            {
                ColumnKind::Uuid
            }
            _ => ColumnKind::Plain,
        }
    }
}

impl FileColumns {
    /// `found` is what the library makes of the `stored` columns. A column of the file hides a folder's.
    pub fn new(
        found: &Schema,
        stored: &[TypePtr],
        declared: Option<&DeclaredSchema>,
        partition: &Partition,
        index: Option<RangeIndex>,
    ) -> FileColumns {
        let declared = declared.filter(|it| it.has_wide_integers());
        let own = found.fields().iter().zip(stored).map(|(field, stored)| {
            let declared = declared.and_then(|it| it.schema.field_with_name(field.name()).ok());
            let (kind, mut field) = (ColumnKind::of(field, stored, declared), Field::clone(field));
            match kind {
                ColumnKind::Wide { .. } => field.set_data_type(WIDE),
                ColumnKind::Uuid => _ = field.metadata_mut().insert("ARROW:extension:name", "arrow.uuid"),
                _ => {}
            }
            (field, kind)
        });
        let of_folders = partition.iter().filter(|(name, _)| found.column_with_name(name).is_none()).map(
            |(name, value)| {
                (Field::new(name, value.data_type().clone(), true), ColumnKind::Partition(Arc::clone(value)))
            },
        );
        let (mut fields, mut kinds): (Vec<_>, Vec<_>) = own.chain(of_folders).unzip();
        if let Some(index) = index
            && let Some(name) = index.name.as_str().filter(|name| fields.iter().all(|it| it.name() != name))
        {
            fields.push(Field::new(name, DataType::Int64, true));
            kinds.push(ColumnKind::Index(index));
        }
        FileColumns { schema: Arc::new(Schema::new_with_metadata(fields, found.metadata().clone())), kinds }
    }

    /// The columns at some places, which ascend, from a batch of those that the file stores.
    pub fn complete(
        &self,
        batch: RecordBatch,
        first_row: usize,
        columns: &[usize],
        needs: Needs,
    ) -> io::Result<RecordBatch> {
        if columns.iter().all(|&column| matches!(self.kinds[column], ColumnKind::Plain)) {
            return Ok(batch);
        }
        let column = |(place, &column): (usize, &usize)| {
            let (name, bytes) =
                (self.schema.field(column).name(), || batch.column(place).as_fixed_size_binary().iter());
            let array: ArrayRef = match &self.kinds[column] {
                ColumnKind::Partition(value) => repeated(value, batch.num_rows()),
                ColumnKind::Index(index) => {
                    let rows = first_row..first_row + batch.num_rows();
                    Arc::new(Int64Array::from_iter_values(rows.map(|row| index.at(row))))
                }
                ColumnKind::Wide { is_signed } => {
                    let numbers = bytes().map(|bytes| wide_integer(bytes?, *is_signed));
                    Arc::new(Decimal256Array::from_iter(numbers).with_data_type(WIDE))
                }
                ColumnKind::Uuid if needs != Needs::Arrays => {
                    Arc::new(StringArray::from_iter(bytes().map(|it| it.map(uuid))))
                }
                ColumnKind::NestedWide if needs != Needs::Nothing => {
                    return Err(only_in_parquet(name, "integers"));
                }
                _ => Arc::clone(batch.column(place)),
            };
            let metadata = self.schema.field(column).metadata().clone();
            Ok((Arc::new(Field::new(name, array.data_type().clone(), true).with_metadata(metadata)), array))
        };
        let columns = columns.iter().enumerate().map(column).collect::<io::Result<Vec<_>>>()?;
        Ok(StructArray::from(columns).into())
    }

    fn of_folders(&self) -> impl Iterator<Item = (&Arc<Field>, &ArrayRef)> {
        let all = self.schema.fields().iter().zip(&self.kinds);
        all.filter_map(
            |(field, kind)| if let ColumnKind::Partition(value) = kind { Some((field, value)) } else { None },
        )
    }

    /// The columns that its folders stand for.
    pub fn partition_fields(&self) -> Vec<Arc<Field>> {
        self.of_folders().map(|(field, _)| Arc::clone(field)).collect()
    }

    /// The name of the column that its range index stands for.
    pub fn index_column(&self) -> Option<&str> {
        let FileColumns { schema, kinds } = self;
        matches!(kinds.last()?, ColumnKind::Index(_)).then(|| schema.field(kinds.len() - 1).name().as_str())
    }

    /// The partition columns, for so many rows.
    pub fn partition_arrays(&self, rows: usize) -> Vec<ArrayRef> {
        self.of_folders().map(|(_, value)| repeated(value, rows)).collect()
    }
}

/// The error for a column with `values` that no Arrow array can hold.
pub fn only_in_parquet(name: &str, values: &str) -> io::Error {
    let name = crate::text::excerpt(name.as_bytes());
    io::Error::other(format!(
        "its column `{name}` has {values} that only Parquet output can hold, from files of the same types"
    ))
}

fn repeated(value: &ArrayRef, rows: usize) -> ArrayRef {
    arrow_select::take::take(value, &UInt32Array::from_value(0, rows), None).expect("it has one short value")
}

fn wide_integer(bytes: &[u8], is_signed: bool) -> Option<i256> {
    let bits = u128::from_le_bytes(bytes.try_into().ok()?);
    Some(if is_signed { i256::from_i128(bits as i128) } else { i256::from_parts(bits, 0) })
}

fn uuid(bytes: &[u8]) -> String {
    let mut text = String::from_iter(bytes.iter().map(|byte| format!("{byte:02x}")));
    [8, 13, 18, 23].into_iter().for_each(|at| text.insert(at, '-'));
    text
}
