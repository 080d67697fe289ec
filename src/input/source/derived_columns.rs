//! Columns whose values are computed from stored ones: nested keys, and what `--extract` matches.

use std::borrow::Cow;

use super::extract::Extractor;
use super::json::walk::{children, is_object, text_of};
use super::records::Origin;
use crate::input::{Extract, Header, Records};

/// How to get the values of one column.
#[derive(Clone)]
struct DerivedColumn {
    stored: usize,
    keys: Vec<String>,
    extracts: Vec<Extractor>,
}

/// Replaces records by their derived values, and keeps the stored ones inside for the writer.
#[derive(Clone, Default)]
pub(crate) struct Deriver {
    /// `None` for a column that is not read. Empty if no column is derived.
    columns: Vec<Option<DerivedColumn>>,
}

impl Deriver {
    /// For the columns that are `read`. Each of `extracts` comes with its column.
    pub fn new(header: &Header, extracts: &[(usize, Extract)], read: impl Iterator<Item = usize>) -> Deriver {
        let mut columns = vec![None; header.len()];
        for column in read {
            let keys = header.nested_key(column).map_or(Vec::new(), |nested| nested.keys.clone());
            let extracts =
                extracts.iter().filter(|(own, _)| *own == column).map(|(_, it)| Extractor::new(it)).collect();
            columns[column] = Some(DerivedColumn { stored: header.stored_column(column), keys, extracts });
        }
        let is_needed = columns.iter().flatten().any(|it| !it.keys.is_empty() || !it.extracts.is_empty());
        if is_needed { Deriver { columns } } else { Deriver::default() }
    }

    pub fn is_needed(&self) -> bool {
        !self.columns.is_empty()
    }

    /// [`Records::drop_derived`] undoes this.
    pub fn apply(&mut self, records: &mut Records) {
        if !self.is_needed() {
            return;
        }
        let stored = std::mem::replace(records, Records::with_width(self.columns.len()));
        for row in 0..stored.len() {
            records.push_row(self.columns.iter_mut().map(|column| column.as_mut()?.value(&stored, row)));
        }
        (records.empty_lines, records.chunk.first_line) = (stored.empty_lines, stored.chunk.first_line);
        records.origin = Origin::Derived(Box::new(stored));
    }
}

impl DerivedColumn {
    #[inline]
    fn value<'a>(&mut self, records: &'a Records, row: usize) -> Option<Cow<'a, [u8]>> {
        let value = match records.field(row, self.stored)?.value() {
            value if self.keys.is_empty() => value,
            Cow::Borrowed(object) => text_of(under_keys(object, &self.keys)?),
            Cow::Owned(object) => text_of(under_keys(&object, &self.keys)?).into_owned().into(),
        };
        self.extracts.iter_mut().try_fold(value, |value, extract| extract.apply(&value).map(Cow::Owned))
    }
}

#[inline]
fn under_keys<'a>(object: &'a [u8], keys: &[String]) -> Option<&'a [u8]> {
    let member = |value, key: &String| match key.parse() {
        Ok(index) if !is_object(value) => Some(children(value).nth(index)?.value),
        _ => Some(children(value).find(|child| child.is_named(key))?.value),
    };
    keys.iter().try_fold(object, member)
}

/// Whether a field is JSON's null. It is read as a blank, and so only the stored row tells it from an empty string.
pub(crate) fn is_json_null(records: &Records, header: &Header, row: usize, column: usize) -> bool {
    let is_null = |object: &[u8], keys: &[String]| under_keys(object, keys) == Some(b"null");
    let records = records.stored();
    match header.nested_key(column) {
        Some(nested) => {
            records.field(row, nested.column).is_some_and(|it| is_null(&it.value(), &nested.keys))
        }
        None => records
            .json(row)
            .is_some_and(|object| is_null(object, &[String::from_utf8_lossy(&header.values[column]).into()])),
    }
}
