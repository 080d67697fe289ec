//! What a Parquet file says of its columns, for Arrow and for pandas, and the same with columns added.

use std::sync::Arc;

use arrow_schema::{DataType, Field, Fields, Schema, SchemaRef};
use bytes::Bytes;
use parquet::arrow::ARROW_SCHEMA_META_KEY;
use parquet::basic::{ConvertedType, LogicalType, Type as Physical};
use parquet::file::metadata::KeyValue;
use parquet::schema::types::{Type, TypePtr};
use serde_json::Value;

use super::categories;
use crate::input::{DeclaredSchema, PandasMetadata, ParquetFile, RangeIndex, Table};
use crate::output::arrow::metadata::{updated_metadata, updated_value};
use crate::text::excerpt;

pub struct Footer {
    pub(super) columns: Vec<TypePtr>,
    /// The Arrow types as the file's writer stated them, if it did.
    arrow: Option<DeclaredSchema>,
    pandas: Option<PandasMetadata>,
    /// Its pandas range index, unless that is just 0, 1, 2 and so on.
    pub range_index: Option<RangeIndex>,
    /// The column as which that index is read, if it has a name.
    index_column: Option<String>,
    /// The partition columns, which come from folder names such as `year=2020`.
    partition: Vec<Arc<Field>>,
    metadata: Vec<KeyValue>,
    /// A column that would change if it were written from Arrow arrays.
    copy_only: Option<String>,
    /// Each column of ordered categories, with its dictionary.
    orders: Vec<(String, Bytes)>,
}

/// Whether Arrow arrays keep all that a stored type says. Only declared Arrow types tell a time of day that is
/// in UTC from one that old writers merely marked so.
fn survives_arrays(stored: &Type, is_declared: bool) -> bool {
    use LogicalType as L;
    let about = stored.get_basic_info();
    let is_known = match about.logical_type_ref() {
        Some(L::Time(time)) => is_declared || !time.is_adjusted_to_u_t_c,
        Some(L::String | L::Map | L::List | L::Date | L::Unknown | L::Float16) => true,
        Some(L::Decimal { .. } | L::Timestamp { .. } | L::Integer { .. }) => true,
        Some(_) => false,
        None => {
            !matches!(about.converted_type(), ConvertedType::ENUM | ConvertedType::JSON | ConvertedType::BSON)
        }
    };
    is_known
        && match stored.is_group() {
            true => stored.get_fields().iter().all(|field| survives_arrays(field, is_declared)),
            false => stored.get_physical_type() != Physical::INT96,
        }
}

fn copy_only_column(file: &ParquetFile) -> Option<String> {
    let (stored, arrow) = (file.metadata().file_metadata().schema().get_fields(), file.declared.as_deref());
    let changes = |(stored, field): &(&TypePtr, &Arc<Field>)| {
        let is_changed = |_, leaf: &Arc<Field>| match leaf.data_type() {
            DataType::Dictionary(..) => leaf.dict_is_ordered() == Some(true) || leaf != *field,
            DataType::FixedSizeBinary(16) => arrow.is_some_and(DeclaredSchema::has_wide_integers),
            other => *other == DataType::Date64,
        };
        !survives_arrays(stored, arrow.is_some())
            || !Fields::from([Arc::clone(field)]).filter_leaves(is_changed).is_empty()
    };
    stored.iter().zip(file.arrow_schema().fields()).find(changes).map(|(_, field)| field.name().clone())
}

impl Footer {
    pub fn of(file: &ParquetFile) -> Footer {
        let about = file.metadata().file_metadata();
        let pandas = PandasMetadata::of(about);
        Footer {
            columns: about.schema().get_fields().into(),
            arrow: file.declared.as_deref().cloned(),
            range_index: pandas.as_ref().and_then(|it| it.range_index(file.rows())),
            index_column: file.columns.index_column().map(String::from),
            pandas,
            partition: file.columns.partition_fields(),
            metadata: about.key_value_metadata().cloned().unwrap_or_default(),
            copy_only: copy_only_column(file),
            orders: categories::orders(file),
        }
    }

    /// Whether the columns of the two files are stored alike and mean the same.
    pub fn is_like(&self, other: &Footer) -> bool {
        let are_declared_alike = match (&self.arrow, &other.arrow) {
            (Some(own), Some(other)) => own.is_like(other),
            (own, other) => own.is_none() && other.is_none(),
        };
        are_declared_alike && self.columns == other.columns && self.partition == other.partition
    }

    /// Joins the footer of a `later` file to this one, or says why the two can't share an output.
    pub fn join(&mut self, later: &Footer) -> Result<(), String> {
        if self.index_name() != later.index_name() {
            return Err("its pandas index has another name than the first file's".into());
        }
        for (name, order) in &later.orders {
            match self.orders.iter().find(|(own, _)| own == name) {
                Some((_, own)) if own != order => {
                    let name = excerpt(name.as_bytes());
                    return Err(format!(
                        "its column `{name}` has other ordered categories than an earlier file's"
                    ));
                }
                Some(_) => {}
                None => self.orders.push((name.clone(), order.clone())),
            }
        }
        if let Some((own, later)) = self.pandas.as_mut().zip(later.pandas.as_ref()) {
            own.take_nullable_types(later);
        }
        Ok(())
    }

    fn index_name(&self) -> &Value {
        self.range_index.as_ref().map_or(&Value::Null, |index| &index.name)
    }

    /// Whether it has a range index that arrays of its columns don't hold.
    pub fn has_hidden_index(&self) -> bool {
        self.range_index.is_some() && self.index_column.is_none()
    }

    /// Lets pandas open a table of the file's columns as arrays, and added ones.
    pub fn describe_for_pandas(&self, schema: &mut Schema) {
        if let Some(mut pandas) = self.pandas.clone() {
            pandas.add_columns(&self.partition);
            if let Some(column) = &self.index_column {
                pandas.store_index(self.index_name(), column);
            }
            schema.metadata.insert(PandasMetadata::KEY, pandas.encode());
        }
    }

    /// A column of a type that the library reads as plain values, but can't name in a file.
    pub fn column_of_unknown_type(&self) -> Option<String> {
        fn is_unknown(stored: &TypePtr) -> bool {
            matches!(stored.get_basic_info().logical_type_ref(), Some(LogicalType::_Unknown { .. }))
                || (stored.is_group() && stored.get_fields().iter().any(is_unknown))
        }
        self.columns.iter().find(|it| is_unknown(it)).map(|column| excerpt(column.name().as_bytes()))
    }

    /// Describes a column that would change if it were written from Arrow arrays, if there is one.
    pub fn needs_copying(&self) -> Option<String> {
        let column = self.copy_only.as_ref().map(|name| format!("column `{}`", excerpt(name.as_bytes())));
        column.or(self.has_hidden_index().then(|| "pandas index".into()))
    }

    /// The columns to add, and the metadata for all. If `writes_index`, the range index becomes one more
    /// column, as it must when rows are left out or repeated, or come from several files.
    pub(super) fn extended(&self, added: &Schema, writes_index: bool) -> (SchemaRef, Vec<KeyValue>) {
        let (mut fields, mut pandas) = ([&self.partition[..], added.fields()].concat(), self.pandas.clone());
        if let Some(pandas) = &mut pandas
            && !fields.is_empty()
        {
            pandas.add_columns(&fields);
        }
        if writes_index {
            let field = self.index_column.as_deref().unwrap_or("__index_level_0__");
            fields.push(Arc::new(Field::new(field, DataType::Int64, true)));
            if let Some(pandas) = &mut pandas {
                pandas.store_index(self.index_name(), field);
            }
        }

        let mut changed = added.metadata().clone();
        changed.extend(pandas.map(|pandas| (PandasMetadata::KEY.to_owned(), pandas.encode())));
        if let Some(mut arrow) = self.arrow.clone() {
            arrow.schema.metadata = updated_metadata(&arrow.schema.metadata, &arrow.schema.fields, &fields);
            arrow.schema.fields = Fields::from([&arrow.schema.fields[..], &fields].concat());
            arrow.schema.metadata.extend(changed.clone());
            changed.insert(ARROW_SCHEMA_META_KEY, arrow.encode());
        }
        let (mut metadata, own) =
            (self.metadata.clone(), Vec::from_iter(self.columns.iter().map(|it| it.name())));
        metadata.retain(|KeyValue { key, value }| {
            let stays = updated_value(key, value.as_deref().unwrap_or_default(), &own, &fields).is_some();
            stays && key != ARROW_SCHEMA_META_KEY && !changed.contains_key(key)
        });
        metadata.extend(changed.into_iter().map(|(key, value)| KeyValue::new(key, value)));
        (Arc::new(Schema::new(fields)), metadata)
    }
}
