use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::input::InputError;
use crate::text::excerpt;

/// Some columns of a file: names or numbers from 1, comma-separated, with `A:B` for a range.
/// `A` also stands for the neighbours `A_0`, `A_1` and so on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns(String);

impl From<&str> for Columns {
    fn from(text: &str) -> Columns {
        Columns(text.to_owned())
    }
}

impl FromStr for Columns {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Columns, Infallible> {
        Ok(text.into())
    }
}

impl fmt::Display for Columns {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A key or index inside the JSON values that a column holds, as a column of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NestedKey {
    /// Its path, such as `state.board`.
    pub name: Vec<u8>,
    pub column: usize,
    /// The keys and indexes that lead to it from that column.
    pub keys: Vec<String>,
    /// Whether its path goes through an item of a list of objects, as `steps.0.board` does. Such items are likely rows.
    pub is_in_series: bool,
}

/// The names of a file's columns. It is cheap to clone, as a reading is tried on each of thousands of columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    /// As the file has them, or `column1` and so on.
    pub values: Arc<[Vec<u8>]>,
    /// Whether they come from the file.
    pub is_given: bool,
    /// Further columns, which can be read like the others but are not written.
    pub nested: Arc<[NestedKey]>,
    /// Whether a short row is unreadable: had it lost a cell, the next column would pass for one.
    pub needs_all_fields: bool,
    /// The column named `reason` or `inarow_reason`, as in inarow's own output.
    pub reason_column: Option<usize>,
}

impl Header {
    pub fn given(values: impl IntoIterator<Item = impl Into<Vec<u8>>>) -> Header {
        let values: Arc<[Vec<u8>]> = values.into_iter().map(Into::into).collect();
        let is_reason = |name: &Vec<u8>| {
            String::from_utf8_lossy(name.trim_ascii()).trim_start_matches("inarow_") == "reason"
        };
        let reason_column = values.iter().position(is_reason);
        Header { values, is_given: true, nested: Arc::default(), needs_all_fields: false, reason_column }
    }

    pub fn numbered(width: usize) -> Header {
        Header { is_given: false, ..Header::given((1..=width).map(|number| format!("column{number}"))) }
    }

    pub fn len(&self) -> usize {
        self.values.len() + self.nested.len()
    }

    pub fn nested_key(&self, column: usize) -> Option<&NestedKey> {
        self.nested.get(column.checked_sub(self.values.len())?)
    }

    /// The column of the file that holds the values of `column`.
    pub fn stored_column(&self, column: usize) -> usize {
        self.nested_key(column).map_or(column, |nested| nested.column)
    }

    fn value(&self, column: usize) -> &[u8] {
        self.nested_key(column).map_or_else(|| &self.values[column], |nested| &nested.name)
    }

    /// A column's name without its padding.
    pub fn name(&self, column: usize) -> String {
        String::from_utf8_lossy(self.value(column).trim_ascii()).into()
    }

    /// The names as keys of JSON records.
    pub fn keys(&self) -> Vec<String> {
        self.values.iter().map(|name| String::from_utf8_lossy(name).into()).collect()
    }

    /// The same, where a name that is used again gets its column's number.
    pub fn distinct_keys(&self) -> Vec<String> {
        let (mut keys, mut used) = (self.keys(), foldhash::HashSet::default());
        for (number, key) in (1..).zip(&mut keys) {
            while !used.insert(key.clone()) {
                *key += &format!("_{number}");
            }
        }
        keys
    }

    /// Whether `values` are these names, give or take padding, case and a BOM.
    pub fn matches(&self, mut values: impl Iterator<Item = impl AsRef<[u8]>>) -> bool {
        let mut names = self.values.iter();
        let is_name = |value: &[u8], name: &Vec<u8>| bare(value).eq_ignore_ascii_case(bare(name));
        values.all(|value| names.next().is_some_and(|name| is_name(value.as_ref(), name)))
            && names.next().is_none()
    }

    /// Whether two files have the same columns, as far as their headers tell.
    pub fn is_like(&self, other: &Header) -> bool {
        if self.is_given && other.is_given {
            self.matches(other.values.iter())
        } else {
            self.values.len() == other.values.len()
        }
    }

    /// The indexes of `columns`. Numbers are read as positions and, if that fails, as names.
    pub fn resolve(&self, columns: &Columns) -> Result<Vec<usize>, InputError> {
        self.resolve_with(columns, true).or_else(|error| self.resolve_with(columns, false).map_err(|_| error))
    }

    /// The same for columns that may not be among those of the `board`. If positions fall there, numbers are names.
    pub fn resolve_beside(&self, columns: &Columns, board: &[usize]) -> Result<Vec<usize>, InputError> {
        let shared = |found: &[usize]| found.iter().copied().find(|column| board.contains(column));
        let found = self.resolve(columns)?;
        let Some(column) = shared(&found) else { return Ok(found) };
        let named = self.resolve_with(columns, false).ok().filter(|named| shared(named).is_none());
        named.ok_or_else(|| InputError::PartOfBoard(self.describe(&[column]).to_string()))
    }

    /// The one column that `flag` names, beside the `board`.
    pub fn resolve_one(
        &self,
        columns: &Columns,
        board: &[usize],
        flag: &'static str,
    ) -> Result<usize, InputError> {
        match self.resolve_beside(columns, board)?[..] {
            [column] => Ok(column),
            ref several => Err(InputError::ColumnCount { flag, needs: "one column", found: several.len() }),
        }
    }

    fn resolve_with(&self, Columns(text): &Columns, positions: bool) -> Result<Vec<usize>, InputError> {
        // A name may itself hold a comma or a colon.
        if let Ok(columns) = self.find_all(text, positions) {
            return Ok(columns);
        }
        let mut found = Vec::new();
        for item in text.split(',') {
            match (self.find_all(item, positions), item.split_once(':')) {
                (Err(_), Some((first, last))) => {
                    match (self.find(first, positions)?, self.find(last, positions)?) {
                        (first, last) if first <= last => found.extend(first..=last),
                        (first, last) => found.extend((last..=first).rev()),
                    }
                }
                (columns, _) => found.extend(columns?),
            }
        }
        Ok(found)
    }

    /// The column of that name or else `NAME_0`, `NAME_1` and so on, as the columns of a NumPy array are called.
    fn find_all(&self, name: &str, positions: bool) -> Result<Vec<usize>, InputError> {
        let part = |index: usize| format!("{}_{index}", name.trim());
        match (self.find(name, positions), self.find(&part(0), false)) {
            (Err(InputError::NoColumn { .. }), Ok(first)) => {
                let is_part = |&column: &usize| self.name(column).eq_ignore_ascii_case(&part(column - first));
                Ok((first..self.len()).take_while(is_part).collect())
            }
            (column, _) => Ok(vec![column?]),
        }
    }

    fn find(&self, name: &str, positions: bool) -> Result<usize, InputError> {
        let name = name.trim().as_bytes();
        let missing = || InputError::NoColumn { name: excerpt(name), known: self.to_string() };
        if positions && let Ok(Ok(number)) = str::from_utf8(name).map(str::parse) {
            return (1..=self.len()).contains(&number).then(|| number - 1).ok_or_else(missing);
        }
        for same in [<[u8]>::eq, <[u8]>::eq_ignore_ascii_case] {
            let mut named = (0..self.len()).filter(|&column| same(self.value(column).trim_ascii(), name));
            match (named.next(), named.next()) {
                (Some(column), None) => return Ok(column),
                (Some(_), Some(_)) => return Err(InputError::RepeatedColumn(excerpt(name))),
                (None, _) => {}
            }
        }
        Err(missing())
    }

    /// A short way to write `columns` that resolves to them again.
    pub fn describe(&self, columns: &[usize]) -> Columns {
        let write = |label: &dyn Fn(usize) -> String| {
            let runs = columns.chunk_by(|&column, &next| column + 1 == next).map(|run| match run {
                [first, _, .., last] => format!("{}:{}", label(*first), label(*last)),
                few => few.iter().map(|&column| label(column)).collect::<Vec<_>>().join(","),
            });
            Columns(runs.collect::<Vec<_>>().join(","))
        };
        let by_name = write(&|column| self.name(column));
        let is_plain = !by_name.0.is_empty()
            && !by_name.0.starts_with('-')
            && crate::text::printable(&by_name.0) == by_name.0;
        if self.is_given && is_plain && self.resolve(&by_name).is_ok_and(|found| found == columns) {
            return by_name;
        }
        write(&|column| (column + 1).to_string())
    }
}

/// A name without padding, or the BOM and quotes that it keeps when files are joined end to end.
fn bare(name: &[u8]) -> &[u8] {
    match name.strip_prefix("\u{feff}".as_bytes()).unwrap_or(name).trim_ascii() {
        [b'"', name @ .., b'"'] | name => name,
    }
}

/// The first few names, for messages.
impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const SHOWN: usize = 40;
        if !self.is_given {
            return write!(f, "1 to {}, with no header", self.len());
        }
        let names: Vec<String> =
            (0..self.len().min(SHOWN)).map(|column| excerpt(self.value(column))).collect();
        write!(f, "{}{}", names.join(", "), if self.len() > SHOWN { ", …" } else { "" })
    }
}
