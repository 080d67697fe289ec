use crate::game::{Cells, Size};

/// The way in which a line runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display)]
pub(crate) enum Direction {
    #[strum(to_string = "row")]
    Row,
    #[strum(to_string = "column")]
    Column,
    #[strum(to_string = "\\ diagonal")]
    Diagonal,
    #[strum(to_string = "/ diagonal")]
    Antidiagonal,
}

impl Direction {
    pub fn of(line: Cells, size: Size) -> Direction {
        let mut cells = line.iter().map(|cell| size.locate(cell));
        match cells.next().zip(cells.next()).expect("a line has two cells or more") {
            ((row, _), (next_row, _)) if row == next_row => Direction::Row,
            ((_, column), (_, next_column)) if column == next_column => Direction::Column,
            ((_, column), (_, next_column)) if column < next_column => Direction::Diagonal,
            _ => Direction::Antidiagonal,
        }
    }
}
