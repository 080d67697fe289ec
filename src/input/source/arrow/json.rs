//! The values that Arrow's JSON writer would change: it has null for infinity, and an error's text for a
//! time that it can't spell. It also refuses maps whose keys are no strings.

use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{Array, MapArray};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_json::writer::{Encoder, EncoderFactory, EncoderOptions, NullableEncoder, make_encoder};
use arrow_schema::{ArrowError, DataType, FieldRef};

/// JSON has no number for these.
pub fn not_finite(value: f64) -> &'static [u8] {
    match value {
        f64::INFINITY => b"\"Infinity\"",
        f64::NEG_INFINITY => b"\"-Infinity\"",
        _ => b"null",
    }
}

#[derive(Debug)]
pub struct ExactValues;

struct Floats<'a>(ArrayFormatter<'a>, Vec<f64>);

impl Encoder for Floats<'_> {
    fn encode(&mut self, row: usize, out: &mut Vec<u8>) {
        match self.1[row] {
            value if value.is_finite() => out.extend(self.0.value(row).to_string().bytes()),
            value => out.extend(not_finite(value)),
        }
    }
}

/// Each key is written as a string.
struct Maps<'a> {
    maps: &'a MapArray,
    keys: NullableEncoder<'a>,
    values: NullableEncoder<'a>,
}

impl Encoder for Maps<'_> {
    fn encode(&mut self, row: usize, out: &mut Vec<u8>) {
        let entries = self.maps.value_offsets()[row] as usize..self.maps.value_offsets()[row + 1] as usize;
        out.push(b'{');
        for entry in entries.clone() {
            if entry > entries.start {
                out.push(b',');
            }
            let start = out.len();
            self.keys.encode(entry, out);
            if out[start] != b'"' {
                let key = out.split_off(start);
                _ = serde_json::to_writer(&mut *out, &String::from_utf8_lossy(&key));
            }
            out.push(b':');
            if self.values.is_null(entry) { out.extend(b"null") } else { self.values.encode(entry, out) }
        }
        out.push(b'}');
    }
}

impl EncoderFactory for ExactValues {
    fn make_default_encoder<'a>(
        &self,
        field: &'a FieldRef,
        array: &'a dyn Array,
        options: &'a EncoderOptions,
    ) -> Result<Option<NullableEncoder<'a>>, ArrowError> {
        let formatter = || ArrayFormatter::try_new(array, &FormatOptions::default());
        if let Some(maps) = array.as_map_opt() {
            let keys = make_encoder(field, maps.keys(), options)?;
            let values = make_encoder(field, maps.values(), options)?;
            return Ok(Some(NullableEncoder::new(
                Box::new(Maps { maps, keys, values }),
                array.nulls().cloned(),
            )));
        } else if array.data_type().is_temporal() {
            let (formatter, mut text) = (formatter()?, String::new());
            (0..array.len()).try_for_each(|row| formatter.value(row).write(&mut text))?;
        } else if array.data_type().is_floating() {
            let values =
                arrow_cast::cast(array, &DataType::Float64)?.as_primitive::<Float64Type>().values().to_vec();
            if values.iter().any(|value| value.is_infinite()) {
                let floats = Box::new(Floats(formatter()?, values));
                return Ok(Some(NullableEncoder::new(floats, array.nulls().cloned())));
            }
        }
        Ok(None)
    }
}
