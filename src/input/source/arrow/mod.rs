//! Arrow arrays as records: from Parquet files, and from frames that another library holds.

mod cells;
mod columns;
mod declared;
mod folder;
#[cfg(feature = "python")]
mod frame;
mod json;
mod mended;
mod numbers;
mod pandas;
mod parquet;
mod records;
mod texts;
mod times;

pub(crate) use self::parquet::{ParquetFile, damaged as damaged_parquet};
pub(crate) use columns::Partition;
pub(crate) use declared::DeclaredSchema;
pub(crate) use folder::open_folders;
#[cfg(feature = "python")]
pub(crate) use frame::LentFrame;
pub(crate) use pandas::{PandasMetadata, RangeIndex};

fn header_of(schema: &arrow_schema::Schema) -> super::Header {
    super::Header::given(schema.fields().iter().map(|field| field.name().as_str()))
}
