//! The metadata of a table that gains columns. Readers trust what it says of the schema over the schema itself.

use arrow_schema::{FieldRef, Metadata};

use crate::input::PandasMetadata;

const SPARK_SCHEMA: &str = "org.apache.spark.sql.parquet.row.metadata";

/// What `key` is to hold once columns are `added` to those called `own`, or `None` if it must go.
pub fn updated_value(key: &str, value: &str, own: &[&str], added: &[FieldRef]) -> Option<String> {
    if added.is_empty() {
        return Some(value.into());
    }
    if key == PandasMetadata::KEY
        && let Some(mut pandas) = PandasMetadata::decode(value)
    {
        pandas.add_columns(added);
        return Some(pandas.encode());
    }
    // Such as `parquet.avro.schema`, `iceberg.schema` and `parquet.proto.descriptor`, each in a language of its own.
    let is_named_so = key.split(['.', ':']).any(|word| word == "schema" || word == "descriptor");
    let is_schema = key == SPARK_SCHEMA || (is_named_so && own.iter().any(|name| value.contains(name)));
    (!is_schema).then(|| value.into())
}

pub fn updated_metadata(metadata: &Metadata, own: &[FieldRef], added: &[FieldRef]) -> Metadata {
    let own = Vec::from_iter(own.iter().map(|field| field.name().as_str()));
    metadata.iter().filter_map(|(key, value)| Some((key, updated_value(key, value, &own, added)?))).collect()
}
