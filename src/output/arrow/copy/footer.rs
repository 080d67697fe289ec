//! What a Parquet file says of its columns, for Arrow and for pandas, and the same with columns added.

use std::sync::Arc;

use arrow_schema::{DataType, Field, Fields, Schema, SchemaRef};
use parquet::arrow::ARROW_SCHEMA_META_KEY;
use parquet::basic::{LogicalType, Type as Physical};
use parquet::file::metadata::KeyValue;
use parquet::schema::types::{ColumnDescPtr, TypePtr};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::input::{DeclaredSchema, ParquetFile, Table};

const PANDAS_KEY: &str = "pandas";

pub struct Footer {
    pub(super) columns: Vec<TypePtr>,
    /// The Arrow types as the file's writer stated them, if it did.
    arrow: Option<DeclaredSchema>,
    /// The columns that its folders stand for.
    partition: Vec<Arc<Field>>,
    rows: u64,
    metadata: Vec<KeyValue>,
    /// A column that would change if it were written from Arrow arrays.
    delicate: Option<String>,
}

/// An index of which pandas stores only the rule.
#[derive(Deserialize)]
pub struct RangeIndex {
    name: Value,
    start: i64,
    stop: i64,
    step: i64,
}

impl RangeIndex {
    /// The one that only counts the rows.
    pub const PLAIN: RangeIndex = RangeIndex { name: Value::Null, start: 0, stop: i64::MAX, step: 1 };

    /// Whether it says more than the number of the row. Each file of a partitioned frame has the index of
    /// the whole, which pandas ignores as it has another length.
    fn tells(&self, rows: u64) -> bool {
        let [start, stop, step] = [self.start, self.stop, self.step].map(i128::from);
        let len = (stop - start + step - step.signum()).checked_div(step);
        len == Some(rows.into()) && (!self.name.is_null() || (start, step) != (0, 1))
    }

    pub fn at(&self, row: usize) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(row as i64))
    }
}

fn value_of<'a>(metadata: &'a [KeyValue], key: &str) -> Option<&'a str> {
    metadata.iter().find(|pair| pair.key == key)?.value.as_deref()
}

/// pandas would turn each name into a number or a tuple, which the added names are not.
fn name_columns_as_text(pandas: &mut Value) {
    let levels = &pandas["column_indexes"];
    if !levels[1].is_null()
        || !matches!(levels[0]["pandas_type"].as_str(), Some("unicode" | "string" | "object"))
    {
        pandas["column_indexes"] = json!([]);
    }
}

impl Footer {
    pub fn of(file: &ParquetFile) -> Footer {
        let about = file.metadata().file_metadata();
        let metadata = about.key_value_metadata().cloned().unwrap_or_default();
        let is_delicate = |leaf: &&ColumnDescPtr| {
            leaf.physical_type() == Physical::INT96
                || matches!(leaf.logical_type_ref(), Some(LogicalType::Uuid | LogicalType::Json))
        };
        let leaves = about.schema_descr().columns().iter().filter(is_delicate).map(|leaf| leaf.name());
        let (fields, arrow) = (file.arrow_schema().fields(), file.declared.as_deref().cloned());
        let is_delicate = |field: &&Arc<Field>| {
            let is_changed = |_, leaf: &Arc<Field>| match leaf.data_type() {
                DataType::Dictionary(..) => leaf.dict_is_ordered() == Some(true) || leaf != *field,
                DataType::FixedSizeBinary(16) => {
                    arrow.as_ref().is_some_and(DeclaredSchema::has_wide_integers)
                }
                other => *other == DataType::Date64,
            };
            !Fields::from([Arc::clone(field)]).filter_leaves(is_changed).is_empty()
        };
        let delicate = leaves.chain(fields.iter().filter(is_delicate).map(|field| &**field.name())).next();
        let (delicate, columns) = (delicate.map(String::from), about.schema().get_fields().into());
        Footer { columns, arrow, partition: file.partition_fields(), rows: file.rows(), metadata, delicate }
    }

    /// Whether the columns of the two files are stored alike and mean the same.
    pub fn is_like(&self, other: &Footer) -> bool {
        let are_declared_alike = match (&self.arrow, &other.arrow) {
            (Some(own), Some(other)) => own.is_like(other),
            (own, other) => own.is_none() && other.is_none(),
        };
        are_declared_alike && self.columns == other.columns && self.partition == other.partition
    }

    fn pandas(&self) -> Option<Value> {
        serde_json::from_str(value_of(&self.metadata, PANDAS_KEY)?).ok().filter(Value::is_object)
    }

    /// Its range index, if that says more than the number of the row.
    pub fn range_index(&self) -> Option<RangeIndex> {
        RangeIndex::deserialize(&self.pandas()?["index_columns"][0]).ok().filter(|it| it.tells(self.rows))
    }

    /// Lets pandas open a table in memory that has the file's metadata, and added columns.
    #[cfg(feature = "python")]
    pub fn mend(&self, schema: &mut Schema) {
        if let Some(mut pandas) = self.pandas() {
            name_columns_as_text(&mut pandas);
            schema.metadata.insert(PANDAS_KEY, pandas.to_string());
        }
    }

    /// What only a copy keeps as it is, in words.
    pub fn needs_copying(&self) -> Option<String> {
        let column =
            self.delicate.as_ref().map(|name| format!("column `{}`", crate::text::excerpt(name.as_bytes())));
        column.or(self.range_index().map(|_| "pandas index".into()))
    }

    /// The columns to add, and the metadata for all. If `writes_index`, the range index becomes one more
    /// column, as it must when rows are left out or repeated, or come from several files.
    pub(super) fn extended(&self, added: &Schema, writes_index: bool) -> (SchemaRef, Vec<KeyValue>) {
        let (mut fields, mut pandas) = ([&self.partition[..], added.fields()].concat(), self.pandas());
        if writes_index {
            const STORED_AS: &str = "__index_level_0__";
            let name = self.range_index().map_or(Value::Null, |index| index.name);
            let taken = self.columns.iter().map(|it| it.name()).chain(fields.iter().map(|it| &**it.name()));
            let taken = Vec::from_iter(taken);
            let field = name.as_str().filter(|name| !taken.contains(name)).unwrap_or(STORED_AS);
            fields.push(Arc::new(Field::new(field, DataType::Int64, true)));
            if let Some(pandas) = &mut pandas {
                pandas["index_columns"] = json!([field]);
                let about = json!({
                    "name": name, "field_name": field, "pandas_type": "int64", "numpy_type": "int64", "metadata": null
                });
                pandas["columns"].as_array_mut().into_iter().for_each(|columns| columns.push(about.clone()));
            }
        }
        if let Some(pandas) = pandas.as_mut().filter(|_| !added.fields().is_empty()) {
            name_columns_as_text(pandas);
        }

        let mut changed = added.metadata().clone();
        changed.extend(pandas.map(|pandas| (PANDAS_KEY.to_owned(), pandas.to_string())));
        if let Some(mut arrow) = self.arrow.clone() {
            arrow.schema.fields = Fields::from([&arrow.schema.fields[..], &fields].concat());
            arrow.schema.metadata.extend(changed.clone());
            changed.insert(ARROW_SCHEMA_META_KEY, arrow.encode());
        }
        let mut metadata = self.metadata.clone();
        metadata.retain(|pair| pair.key != ARROW_SCHEMA_META_KEY && !changed.contains_key(&pair.key));
        metadata.extend(changed.into_iter().map(|(key, value)| KeyValue::new(key, value)));
        (Arc::new(Schema::new(fields)), metadata)
    }
}
