//! The Arrow types that a Parquet file declares in its footer. Polars puts integers of 128 bits among them,
//! which Arrow doesn't have, and for which the library refuses the whole schema.

use std::sync::Arc;

use arrow_ipc::{Field as StoredField, Int};
use arrow_schema::{DataType, FieldRef, Schema};
use base64::prelude::{BASE64_STANDARD, Engine};
use parquet::arrow::encode_arrow_schema;

#[derive(Clone, Debug)]
pub struct DeclaredSchema {
    /// Integers of 128 bits have 64 here.
    pub schema: Schema,
    /// Their places among all its integers.
    wide: Vec<usize>,
}

impl DeclaredSchema {
    pub fn decode(text: &str) -> Option<DeclaredSchema> {
        let (mut bytes, mut wide) = (BASE64_STANDARD.decode(text).ok()?, Vec::new());
        for (place, at) in integer_widths(&bytes)?.into_iter().enumerate() {
            if bytes[at] == 128 {
                bytes[at] = 64;
                wide.push(place);
            }
        }
        Some(DeclaredSchema { schema: arrow_ipc::convert::try_schema_from_ipc_buffer(&bytes).ok()?, wide })
    }

    pub fn has_wide_integers(&self) -> bool {
        !self.wide.is_empty()
    }

    /// As a footer has it. Fields may have been appended.
    pub fn encode(&self) -> String {
        let mut bytes =
            BASE64_STANDARD.decode(encode_arrow_schema(&self.schema)).expect("it was just encoded");
        let widths = integer_widths(&bytes).unwrap_or_default();
        self.wide.iter().filter_map(|&place| widths.get(place)).for_each(|&at| bytes[at] = 128);
        BASE64_STANDARD.encode(bytes)
    }

    /// The schema that the library has `found`, with the declared time zones put back. The library loses a zone
    /// when times are stored in another unit than declared, as seconds always are.
    pub fn with_zones(&self, found: &Schema) -> Schema {
        let fields = found.fields().iter().map(|field| match self.schema.fields().find(field.name()) {
            Some((_, declared)) => with_zones(field, declared),
            None => Arc::clone(field),
        });
        Schema::new_with_metadata(Vec::from_iter(fields), found.metadata().clone())
    }

    pub fn is_like(&self, other: &DeclaredSchema) -> bool {
        self.schema.fields() == other.schema.fields() && self.wide == other.wide
    }
}

fn with_zones(found: &FieldRef, declared: &FieldRef) -> FieldRef {
    use DataType::{FixedSizeList, LargeList, List, Map, Struct, Timestamp};
    let zoned = match (found.data_type(), declared.data_type()) {
        (Timestamp(unit, Some(_)), Timestamp(_, zone @ Some(_))) => Timestamp(*unit, zone.clone()),
        (List(own), List(other)) => List(with_zones(own, other)),
        (LargeList(own), LargeList(other)) => LargeList(with_zones(own, other)),
        (FixedSizeList(own, len), FixedSizeList(other, _)) => FixedSizeList(with_zones(own, other), *len),
        (Map(own, is_sorted), Map(other, _)) => Map(with_zones(own, other), *is_sorted),
        (Struct(own), Struct(other)) if own.len() == other.len() => {
            Struct(own.iter().zip(other).map(|(own, other)| with_zones(own, other)).collect())
        }
        _ => return Arc::clone(found),
    };
    Arc::new(found.as_ref().clone().with_data_type(zoned))
}

/// Where an encoded schema has the number of bits of each of its integers, at any depth.
fn integer_widths(bytes: &[u8]) -> Option<Vec<usize>> {
    fn visit(field: StoredField, start: usize, widths: &mut Vec<usize>) {
        let width = |integer: Int| {
            start + integer._tab.loc() + usize::from(integer._tab.vtable().get(Int::VT_BITWIDTH))
        };
        widths.extend(field.type_as_int().filter(|integer| integer.bitWidth() > 0).map(width));
        field.children().into_iter().flatten().for_each(|child| visit(child, start, widths));
    }
    // A marker and the length come first.
    let (start, mut widths) = (if bytes.starts_with(&[0xff; 4]) { 8 } else { 4 }, Vec::new());
    let fields = arrow_ipc::root_as_message(bytes.get(start..)?).ok()?.header_as_schema()?.fields()?;
    fields.iter().for_each(|field| visit(field, start, &mut widths));
    Some(widths)
}
