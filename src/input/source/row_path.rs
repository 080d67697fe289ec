use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

/// Where the rows are in a JSON document or in each line of JSON Lines, such as `matches.*.steps.*`.
/// In a workbook it is the name of a sheet, and in a NumPy archive those of some arrays.
///
/// Keys and indexes are joined by dots, and `*` is each item of a list or value of an object. A last
/// step `@columns` reads an object that has a list or an object for each column, as pandas writes one,
/// and `@turns` the steps of a Kaggle episode.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowPath(pub(crate) String);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Step<'a> {
    /// A key, and the index that it is in a list.
    Key(&'a str, Option<usize>),
    Each,
    /// Ends a path without a `*`, so that `moves` means `moves.*`.
    EachIfList,
    Columns,
    Turns,
}

impl RowPath {
    pub(crate) const COLUMNS: &str = "@columns";
    pub(crate) const TURNS: &str = "@turns";

    pub(crate) fn steps(&self) -> Vec<Step<'_>> {
        let mut steps =
            Vec::from_iter(self.0.split('.').filter(|step| !step.is_empty()).map(|step| match step {
                "*" => Step::Each,
                RowPath::COLUMNS => Step::Columns,
                RowPath::TURNS => Step::Turns,
                key => Step::Key(key, key.parse().ok()),
            }));
        if steps.iter().all(|step| matches!(step, Step::Key(..))) {
            steps.push(Step::EachIfList);
        }
        steps
    }
}

impl From<&str> for RowPath {
    fn from(text: &str) -> RowPath {
        RowPath(text.to_owned())
    }
}

impl FromStr for RowPath {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<RowPath, Infallible> {
        Ok(text.into())
    }
}

impl fmt::Display for RowPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
