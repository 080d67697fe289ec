use super::spelling::Spelling;
use super::{Header, Marks};

/// Where a row keeps its board, and in what form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub columns: Vec<usize>,
    pub form: Form,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// One column holds the whole board, or each holds a row of it.
    Text(Spelling, Marks),
    /// A column a cell.
    Cells(Marks),
    /// For each cell in turn: a flag for x, one for o and, if there are three, one for empty.
    OneHot,
    /// The moves played, numbered from `base`.
    History { notation: Notation, base: u8 },
}

/// How a field writes moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    /// `4 0 8`
    Cells,
    /// `408`
    Digits,
    /// `(1,1) (0,0)`
    RowsAndColumns,
}

impl Layout {
    pub fn marks(&self) -> Option<&Marks> {
        match &self.form {
            Form::Text(_, marks) | Form::Cells(marks) => Some(marks),
            Form::OneHot | Form::History { .. } => None,
        }
    }

    /// The number of the first cell, if the board is given as moves.
    pub fn base(&self) -> Option<u8> {
        match self.form {
            Form::History { base, .. } => Some(base),
            _ => None,
        }
    }

    /// Whether a blank field is an empty cell.
    pub fn reads_blanks(&self) -> bool {
        matches!(&self.form, Form::Cells(marks) if marks.blank_is_empty())
    }

    /// The flags that ask for this layout.
    pub fn flags(&self, header: &Header) -> String {
        let columns = shell_word(header.describe(&self.columns));
        match (self.base(), self.marks()) {
            (Some(base), _) => format!("--history {columns} --base {base}"),
            (_, Some(marks)) => format!("--board {columns} --marks {}", shell_word(marks)),
            _ => format!("--board {columns}"),
        }
    }
}

/// `text` as one word of a shell command, which a user can paste without it being run.
pub(crate) fn shell_word(text: impl ToString) -> String {
    let text = crate::text::printable(&text.to_string());
    if !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "-_.,:=+/@".contains(c)) {
        text
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
