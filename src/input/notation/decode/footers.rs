//! Totals and remarks among the rows. Where blanks are the empty board, each would pass for one.

use crate::input::{Field, Records};

/// What spreadsheets, pandas and R call a row that sums up the others.
const TOTALS: [&str; 12] = [
    "total", "totals", "subtotal", "sum", "summary", "all", "overall", "mean", "average", "avg", "median",
    "count",
];

/// Whether the `board`'s columns are blank, and the row is named as a total or holds only a remark.
#[inline]
pub fn is_footer(records: &Records, row: usize, board: &[usize]) -> bool {
    board.iter().all(|&column| records.field(row, column).is_none_or(Field::is_blank))
        && has_footer_text(records.stored(), row, board.len())
}

#[inline(never)]
fn has_footer_text(records: &Records, row: usize, board_columns: usize) -> bool {
    let mut filled = records.all_fields(row).filter(|field| !field.is_blank());
    let Some(first) = filled.next().map(Field::token) else { return false };
    let words = Vec::from_iter(first.as_str().split_whitespace().map(|word| word.trim_end_matches(':')));
    // `Total`, `Total games`, `Grand total` and, from Excel's subtotals, `ann Total`.
    let is_total = match words[..] {
        [word] => TOTALS.contains(&word),
        _ => words.contains(&"total"),
    };
    // Beside the board alone, a few words may well be the name of an agent or of an opening.
    let is_no_name =
        records.width() > board_columns + 1 || first.as_str().contains(": ") || words.first() == Some(&"#");
    // A date and a time are none.
    let is_phrase =
        words.len() > 1 && words.iter().any(|word| word.len() > 3 && word.chars().all(char::is_alphabetic));
    is_total || (is_phrase && is_no_name && filled.next().is_none())
}
