//! What pandas records of a frame in a Parquet file's footer.

use arrow_schema::{DataType, FieldRef};
use parquet::file::metadata::FileMetaData;
use serde::Deserialize;
use serde_json::{Value, json};

/// A JSON object.
#[derive(Clone)]
pub struct PandasMetadata(Value);

/// An index of which pandas stores only the rule.
#[derive(Debug, Deserialize)]
pub struct RangeIndex {
    pub name: Value,
    start: i64,
    stop: i64,
    step: i64,
}

impl RangeIndex {
    /// The one that only counts the rows.
    pub const PLAIN: RangeIndex = RangeIndex { name: Value::Null, start: 0, stop: i64::MAX, step: 1 };

    pub fn at(&self, row: usize) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(row as i64))
    }
}

impl PandasMetadata {
    pub const KEY: &str = "pandas";

    pub fn of(file: &FileMetaData) -> Option<PandasMetadata> {
        let pair = file.key_value_metadata()?.iter().find(|pair| pair.key == Self::KEY)?;
        PandasMetadata::decode(pair.value.as_deref()?)
    }

    pub fn decode(json: &str) -> Option<PandasMetadata> {
        serde_json::from_str(json).ok().filter(Value::is_object).map(PandasMetadata)
    }

    /// The range index, if it says more than the number of each of the file's `rows`. Each file of a
    /// partitioned frame has the index of the whole, which pandas ignores as it has another length.
    pub fn range_index(&self, rows: u64) -> Option<RangeIndex> {
        let index = RangeIndex::deserialize(&self.0["index_columns"][0]).ok()?;
        let [start, stop, step] = [index.start, index.stop, index.step].map(i128::from);
        let len = (stop - start + step - step.signum()).checked_div(step);
        (len == Some(rows.into()) && (!index.name.is_null() || (start, step) != (0, 1))).then_some(index)
    }

    /// Says that the index called `name` is in the column `field`.
    pub fn store_index(&mut self, name: &Value, field: &str) {
        self.0["index_columns"] = json!([field]);
        if let Some(columns) = self.0["columns"].as_array_mut() {
            columns.push(json!({
                "name": name, "field_name": field, "pandas_type": "int64", "numpy_type": "int64", "metadata": null
            }));
        }
    }

    /// Describes more columns, in types that can hold nulls.
    pub fn add_columns(&mut self, added: &[FieldRef]) {
        self.name_columns_as_text();
        let Some(columns) = self.0["columns"].as_array_mut() else { return };
        for field in added {
            let (pandas_type, numpy_type) = match field.data_type() {
                DataType::Boolean => ("bool", "boolean"),
                DataType::Int8 => ("int8", "Int8"),
                DataType::Int32 => ("int32", "Int32"),
                DataType::Int64 => ("int64", "Int64"),
                DataType::Date32 => ("date", "datetime64[ns]"),
                DataType::Utf8 => ("unicode", "object"),
                _ => ("object", "object"),
            };
            let name = field.name().as_str();
            columns.retain(|column| column["field_name"] != name);
            columns.push(json!({
                "name": name, "field_name": name, "pandas_type": pandas_type, "numpy_type": numpy_type, "metadata": null
            }));
        }
    }

    /// pandas would turn each name into a number or a tuple, which the added names are not.
    fn name_columns_as_text(&mut self) {
        let levels = &self.0["column_indexes"];
        if !levels[1].is_null()
            || !matches!(levels[0]["pandas_type"].as_str(), Some("unicode" | "string" | "object"))
        {
            self.0["column_indexes"] = json!([]);
        }
    }

    /// Takes the type that a `later` file has for a column, where only that can hold nulls. With a null among
    /// them, pandas would read the first file's `int64` as floats.
    pub fn take_nullable_types(&mut self, later: &PandasMetadata) {
        let later = later.0["columns"].as_array().map_or(&[][..], Vec::as_slice);
        for own in self.0["columns"].as_array_mut().into_iter().flatten() {
            let Some(other) = later.iter().find(|it| it["field_name"] == own["field_name"]) else { continue };
            let Some((plain, kind)) = own["numpy_type"].as_str().zip(other["numpy_type"].as_str()) else {
                continue;
            };
            let nullable = match plain {
                "bool" => "boolean".into(),
                _ if plain.starts_with("int") => plain.replace("int", "Int"),
                _ if plain.starts_with("uint") => plain.replace("uint", "UInt"),
                _ => continue,
            };
            let is_nullable =
                kind.starts_with(['I', 'U']) || kind == "boolean" || kind.ends_with("[pyarrow]");
            if is_nullable && own["pandas_type"] != "categorical" {
                own["numpy_type"] = Value::String(nullable);
            }
        }
    }

    pub fn encode(&self) -> String {
        self.0.to_string()
    }
}
