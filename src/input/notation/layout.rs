use crate::game::{Player, Size};
use crate::input::{BoardCode, CellOrder, Flags, Header, Marks, Notation, Spelling, TurnPlane};

/// Where a row keeps its board, and in what form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub columns: Vec<usize>,
    pub form: Form,
    pub order: CellOrder,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// One column holds the whole board, or each holds a row of it.
    Text(Spelling, Marks),
    /// A column a cell.
    Cells(Marks),
    /// For each cell in turn: a flag for x, one for o and, if there are three, one for empty.
    OneHot,
    /// Two columns: one with a flag for each cell that x has, and one for o.
    Sides(Spelling),
    /// The moves played, numbered from `base`.
    History { notation: Notation, base: u8 },
    /// No board, but one move. The earlier rows of its game make the board.
    Moves,
}

impl Form {
    /// Whether each cell has two or three flags.
    pub fn has_planes(&self) -> bool {
        matches!(self, Form::OneHot | Form::Text(Spelling::Flags(_), _))
    }
}

impl Layout {
    pub fn marks(&self) -> Option<&Marks> {
        match &self.form {
            Form::Text(_, marks) | Form::Cells(marks) => Some(marks),
            Form::OneHot | Form::Sides(_) | Form::History { .. } | Form::Moves => None,
        }
    }

    /// The plane of flags that gives the turn, if one is read.
    pub fn turn_plane(&self) -> Option<TurnPlane> {
        if let Form::Text(Spelling::Flags(planes), _) = self.form { planes.turn } else { None }
    }

    /// The side that plays red. That is x, unless the board's own mark for x is yellow.
    pub fn red_side(&self) -> Player {
        let is_yellow_x = self.marks().is_some_and(|marks| marks.x.colour() == Some("yellow"));
        if is_yellow_x { Player::O } else { Player::X }
    }

    /// The number of the first cell, if the board is given as moves.
    pub fn base(&self) -> Option<u8> {
        match self.form {
            Form::History { base, .. } => Some(base),
            _ => None,
        }
    }

    /// Whether it gives the cells, and not moves.
    pub fn has_cells(&self) -> bool {
        !matches!(self.form, Form::History { .. } | Form::Moves)
    }

    /// Whether its marks are x and o themselves, rather than numbers or colours.
    pub fn has_letters(&self) -> bool {
        self.marks().is_some_and(|marks| marks.x.side().is_some())
    }

    /// What the file calls x and o.
    pub fn side_names(&self) -> [String; 2] {
        let flags = ["the first flag", "the second flag"].map(String::from);
        self.marks().map_or(flags, |marks| [marks.x.to_string(), marks.o.to_string()])
    }

    /// This layout with x and o exchanged, unless the file spells out which is which.
    pub fn swapped(&self, size: Size) -> Option<Layout> {
        let mut layout = self.clone();
        match &mut layout.form {
            Form::Text(_, marks) | Form::Cells(marks) if !self.has_letters() => {
                std::mem::swap(&mut marks.x, &mut marks.o)
            }
            Form::Sides(Spelling::Number(BoardCode::Mask, _)) => return None,
            Form::Sides(_) => layout.columns.reverse(),
            Form::OneHot => {
                let per_cell = layout.columns.len() / size.cells();
                layout.columns.chunks_mut(per_cell).for_each(|flags| flags.swap(0, 1));
            }
            _ => return None,
        }
        Some(layout)
    }

    /// Whether a blank field is an empty cell.
    pub fn reads_blanks(&self) -> bool {
        matches!(&self.form, Form::Cells(marks) if marks.blank_is_empty())
    }

    /// The flags that ask for this layout.
    pub fn flags(&self, header: &Header) -> Flags {
        let flag = if self.base().is_some() || self.form == Form::Moves { "history" } else { "board" };
        let code = match self.form {
            Form::Text(Spelling::Number(code, _), _) | Form::Sides(Spelling::Number(code, _)) => Some(code),
            _ => None,
        };
        Flags::of(flag, header.describe(&self.columns))
            .with_some("code", code)
            .with_some("order", Some(self.order).filter(|&order| order != CellOrder::Rows))
            .with_some("marks", self.marks())
            .with_some("base", self.base())
    }
}
