use std::borrow::Cow;

use foldhash::HashMap;

use crate::input::{LineError, RowPath};
use crate::text::excerpt;

/// The columns of a batch, as keys of JSON records.
#[derive(Debug, Default)]
pub struct Keys {
    columns: HashMap<Vec<u8>, usize>,
    /// The columns that answers depend on.
    pub read: Vec<usize>,
    /// The columns whose values are needed.
    pub wanted: Vec<bool>,
    /// New keys that are an error in a later record, since the output would lose or double them.
    /// With `None`, every new key is.
    pub barred: Option<Vec<String>>,
    /// Where the rows are in each record, unless they are the records themselves.
    pub(super) path: Option<RowPath>,
}

impl Keys {
    /// Wants every value, and lets later records bring any key.
    pub fn new(names: Vec<String>, path: Option<RowPath>) -> Keys {
        let wanted = vec![true; names.len()];
        let columns = names.into_iter().map(String::into_bytes).zip(0..).collect();
        Keys { columns, read: Vec::new(), wanted, barred: Some(Vec::new()), path }
    }

    pub fn len(&self) -> usize {
        self.wanted.len()
    }

    /// For each wanted column, puts its index among a record's `keys` in `members`. Returns whether a key that is
    /// read comes twice. That happens where two records have run together, and the first would go unseen.
    pub(super) fn find_members(
        &self,
        keys: &[Cow<[u8]>],
        members: &mut [Option<usize>],
    ) -> Result<bool, LineError> {
        members.fill(None);
        let (mut repeats_read, mut other_repeat) = (false, None);
        for (member, key) in keys.iter().enumerate() {
            if let Some(column) = self.column(key)?.filter(|&column| self.wanted[column])
                && members[column].replace(member).is_some()
            {
                repeats_read |= self.read.contains(&column);
                other_repeat = Some(key);
            }
        }
        match other_repeat {
            Some(key) if !repeats_read && self.barred.is_none() => Err(LineError::RepeatedKey(excerpt(key))),
            _ => Ok(repeats_read),
        }
    }

    fn column(&self, key: &[u8]) -> Result<Option<usize>, LineError> {
        let is_listed = |barred: &Vec<String>| barred.iter().any(|name| name.as_bytes() == key);
        match self.columns.get(key) {
            None if self.barred.as_ref().is_none_or(is_listed) => Err(LineError::LateKey(excerpt(key))),
            column => Ok(column.copied()),
        }
    }
}
