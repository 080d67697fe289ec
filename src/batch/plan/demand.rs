//! What the solver is asked about which rows.
//!
//! A table tells everything at once. A search pays for each part of a solution, so each row gets only
//! the parts that its counts and its output need.

use crate::output::Column;
use crate::solve::Detail;

/// The columns that take the plies of a position, which are a longer search than its outcome.
const OF_PLIES: [Column; 3] = [Column::Plies, Column::WinIn, Column::Score];
/// The columns that take a search for each move.
const OF_EACH_MOVE: [Column; 3] = [Column::BestMoves, Column::SafeMoves, Column::MoveScores];

#[derive(Clone, Copy, Default)]
pub struct Demand {
    pub every_row: Detail,
    /// For the rows that `--keep` lets through, if they need more.
    pub kept_rows: Option<Detail>,
    /// For the few rows that the summary shows, if they need more.
    pub examples: Option<Detail>,
    /// Whether moves are graded by the positions that they lead to, with no list of the best and safe ones.
    pub grades_by_search: bool,
}

impl Demand {
    /// The same for all rows.
    pub fn uniform(detail: Detail) -> Demand {
        Demand { every_row: detail, ..Demand::default() }
    }

    /// The least that gives the `counted` columns of every row, and the `written` ones of those that are kept.
    pub fn least(counted: &[Column], written: &[Column], drops_rows: bool) -> Demand {
        let all = [counted, written].concat();
        let kept_rows = detail_by_search(&all);
        let every_row = if drops_rows { detail_by_search(counted) } else { kept_rows };
        let examples = Column::detail_for(&all);
        Demand {
            every_row,
            kept_rows: Some(kept_rows).filter(|&detail| detail != every_row),
            examples: examples.filter(|&detail| detail != every_row || all.contains(&Column::Grade)),
            grades_by_search: all.contains(&Column::Grade),
        }
    }
}

/// What a position itself must tell. For a grade, that is only its score.
fn detail_by_search(columns: &[Column]) -> Detail {
    let needed = columns.iter().map(|&column| match column {
        Column::Grade | Column::Mistake => Column::Score,
        other => other,
    });
    Column::detail_for(&Vec::from_iter(needed)).unwrap_or_default()
}

/// `columns` without those that make a search long, if there are any.
pub fn cheaper_columns(columns: &[Column]) -> Option<Vec<Column>> {
    let (mut cheap, is_graded) = (columns.to_vec(), columns.contains(&Column::Grade));
    cheap.retain(|column| !OF_EACH_MOVE.contains(column));
    // Grades need the plies anyway.
    if !is_graded {
        cheap.retain(|column| !OF_PLIES.contains(column));
    }
    if cheap.len() == columns.len() {
        return None;
    }
    if Column::detail_for(&cheap).is_none() {
        cheap.push(Column::Outcome);
    }
    Some(cheap)
}
