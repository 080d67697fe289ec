/// How a file parts its records and fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    /// CSV as the `csv` crate reads it. A space stands for any run of spaces, and a newline makes
    /// each line one field.
    Delimited(u8),
    /// A JSON object on each line.
    JsonLines,
    /// JSON objects in an array, or one after another, laid out in any way.
    JsonValues,
    /// No text: the columns are already apart.
    Table,
}
