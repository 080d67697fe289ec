//! From records to boards, by a layout that is already known.

mod cells;
mod fixed_width;
mod footers;
mod history;
mod stray_quotes;
mod template;
mod variable_width;

use self::cells::CellReader;
use self::footers::is_footer;
use self::history::HistoryReader;
pub(crate) use self::history::MoveLists;
use self::template::RowTemplate;
use super::layout::Form;
use super::row_kind::{Flaw, RowKind, SkippedLine};
use crate::game::{Board, Game, Player};
use crate::input::{Field, Header, Layout, LineContext, Records, flags_in, is_comment};
use crate::verdict::Unreadable;

/// What a decoder made of some records: one item a row in both lists.
#[derive(Debug, Default)]
pub(crate) struct Decoded {
    pub boards: Vec<Board>,
    pub found: Vec<RowKind>,
    /// Whether any row is other than [`RowKind::Board`].
    pub is_mixed: bool,
    /// From a decoder that is [listing](Decoder::listing): the moves of each row.
    pub lists: MoveLists,
    /// The rows that one column makes unreadable, each with that column.
    pub faulty_columns: Vec<(usize, usize)>,
}

impl Decoded {
    pub fn faulty_column(&self, row: usize) -> Option<usize> {
        self.faulty_columns.iter().find(|&&(own, _)| own == row).map(|&(_, column)| column)
    }
}

pub(crate) struct Decoder {
    layout: Layout,
    game: Game,
    header: Header,
    /// In inarow's own output, the column that tells a short row from one that ends in blank cells or moves.
    reason_column: Option<usize>,
    /// The bytes that only a row starts with.
    row_starts: [bool; 256],
    reader: FormReader,
    template: Option<RowTemplate>,
    unmatched: Vec<usize>,
}

enum FormReader {
    Cells(CellReader),
    History(Box<HistoryReader>),
    Moves,
}

impl Decoder {
    /// `first` is the side that makes the first of a list of moves.
    pub fn new(layout: &Layout, header: &Header, game: Game, first: Player) -> Decoder {
        let reader = match layout.form {
            Form::History { notation, base } => {
                FormReader::History(Box::new(HistoryReader::new(game, first, notation, base)))
            }
            Form::Moves => FormReader::Moves,
            _ => FormReader::Cells(CellReader::new(game.size(), first)),
        };
        let (layout, header) = (layout.clone(), header.clone());
        let hides_short_rows = layout.reads_blanks() || layout.base().is_some() || header.needs_all_fields;
        let reason_column = if hides_short_rows { header.reason_column } else { None };
        let first_name = if header.is_given { header.values[0].trim_ascii().first() } else { None };
        let row_starts = std::array::from_fn(|byte| {
            let byte = byte as u8;
            (byte.is_ascii_alphanumeric() || b".-_[".contains(&byte))
                && first_name.is_none_or(|name| !name.eq_ignore_ascii_case(&byte))
        });
        Decoder {
            layout,
            game,
            header,
            reason_column,
            row_starts,
            reader,
            template: None,
            unmatched: Vec::new(),
        }
    }

    /// If `is_on`, lists of moves are handed on as they are written, in place of the boards that they make.
    pub fn listing(mut self, is_on: bool) -> Decoder {
        if let FormReader::History(reader) = &mut self.reader {
            reader.only_lists = is_on;
        }
        self
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn decode(&mut self, records: &Records, decoded: &mut Decoded) {
        decoded.boards.resize(records.len(), Board::EMPTY);
        if std::mem::take(&mut decoded.is_mixed) {
            decoded.found.clear();
        }
        decoded.found.resize(records.len(), RowKind::Board);
        decoded.faulty_columns.clear();
        if records.has_boards {
            decoded.boards.copy_from_slice(&records.boards);
            if let Some(turn) = self.layout.turn_plane() {
                for ((found, &board), &is_set) in
                    decoded.found.iter_mut().zip(&records.boards).zip(&records.turns)
                {
                    *found = turn.row_kind(is_set, board, &self.game);
                    decoded.is_mixed |= *found != RowKind::Board;
                }
            }
            return;
        }

        self.learn_template(records);
        let mut unmatched = std::mem::take(&mut self.unmatched);
        unmatched.clear();
        match &self.template {
            Some(template) => template.read(records, &mut decoded.boards, &mut unmatched),
            None if self.layout.form == Form::Moves => {
                decoded.boards.fill(Board::EMPTY);
                if records.is_text() {
                    let doubtful =
                        records.column(0).enumerate().filter(|&(_, first)| !self.starts_row(first));
                    doubtful.for_each(|(row, _)| unmatched.push(row));
                }
            }
            None => unmatched.extend(0..records.len()),
        }
        let flag = |decoded: &mut Decoded, row: usize, found| {
            if !matches!(found, RowKind::Illegal(_) | RowKind::Turn(_) | RowKind::Starter(_)) {
                decoded.boards[row] = Board::EMPTY;
            }
            (decoded.found[row], decoded.is_mixed) = (found, true);
        };
        decoded.lists.clear();
        for &row in &unmatched {
            match self.read(records, row) {
                Ok((board, found)) => {
                    decoded.boards[row] = board;
                    if found != RowKind::Board {
                        flag(decoded, row, found);
                    }
                    if let FormReader::History(reader) = &self.reader {
                        reader.hand_on((records, row, self.layout.columns[0]), &mut decoded.lists);
                    }
                }
                Err((cause, column)) => {
                    flag(decoded, row, self.without_board(records, row, cause));
                    decoded.faulty_columns.push((row, column));
                }
            }
        }
        self.unmatched = unmatched;
        self.layout.order.arrange(self.game.size(), &mut decoded.boards);

        if records.is_text() && (self.layout.reads_blanks() || self.layout.base().is_some()) {
            for row in 0..records.len() {
                if decoded.boards[row] == Board::EMPTY && is_footer(records, row, &self.layout.columns) {
                    flag(decoded, row, self.without_board(records, row, Unreadable::MissingField));
                }
            }
        }
        let records = records.stored();
        if records.is_text()
            && let Some(column) = self.reason_column
        {
            let was_short = |&row: &usize| {
                records.field(row, column).is_some_and(|field| field.raw() == b"missing_field")
            };
            for row in (0..records.len()).filter(was_short) {
                flag(decoded, row, RowKind::Unreadable(Unreadable::MissingField));
            }
        }
        if self.header.needs_all_fields && records.is_text() && !records.is_regular() {
            for row in
                (0..records.len()).filter(|&row| records.field(row, self.header.values.len() - 1).is_none())
            {
                if matches!(decoded.found[row], RowKind::Board | RowKind::Turn(_)) {
                    flag(decoded, row, RowKind::Unreadable(Unreadable::MissingField));
                }
            }
        }
        // If blank fields are empty cells, a surplus blank field may mean that the cells have shifted.
        let blanks_count = self.layout.reads_blanks();
        for row in records.rows_with_surplus() {
            if blanks_count || records.surplus(row).any(|field| !field.is_blank()) {
                let cause =
                    if records.json(row).is_some() { Unreadable::BadJson } else { Unreadable::SurplusFields };
                flag(decoded, row, self.without_board(records, row, cause));
            }
        }
        // No single column is to blame for the shape of a row.
        let is_misshapen =
            |found| matches!(found, RowKind::Unreadable(Unreadable::BadJson | Unreadable::SurplusFields));
        decoded.faulty_columns.retain(|&(row, _)| !is_misshapen(decoded.found[row]));
    }

    /// The plain way to read a row, which the template only speeds up.
    #[inline]
    fn read(&mut self, records: &Records, row: usize) -> Result<(Board, RowKind), Flaw> {
        match &mut self.reader {
            FormReader::Cells(reader) => {
                let board = reader.read(&self.layout, records.row(row))?;
                let Some(turn) = self.layout.turn_plane() else { return Ok((board, RowKind::Board)) };
                let field = records.field(row, self.layout.columns[0]);
                let is_set = field.and_then(|field| flags_in(&field.value())?.pop());
                Ok((board, turn.row_kind(is_set == Some(true), board, &self.game)))
            }
            FormReader::History(reader) => reader.read((&self.header, &self.layout.columns), records, row),
            // Even a row whose move is missing has a board, so only lines that are no rows stand out.
            FormReader::Moves => match self.without_board(records, row, Unreadable::BadMove) {
                skipped @ RowKind::Skipped(_) => Ok((Board::EMPTY, skipped)),
                _ => Ok((Board::EMPTY, RowKind::Board)),
            },
        }
    }

    /// Tries a few rows as a model. One must have all three symbols, which sorted files show only later.
    fn learn_template(&mut self, records: &Records) {
        const TRIES: usize = 8;
        let mut rows = (0..records.len()).step_by(records.len() / TRIES + 1);
        while let (None, Some(row)) = (&self.template, rows.next()) {
            if let Ok((board, _)) = self.read(records, row) {
                self.template = RowTemplate::learn(&self.layout, self.game.size(), records, row, board);
            }
        }
    }

    /// Most rows start with a byte that no comment, blank line or header does, which spares all other checks.
    #[inline]
    fn starts_row(&self, first: Option<Field>) -> bool {
        first.is_some_and(|field| match *field.raw() {
            [b'"', byte, ..] | [byte, ..] => self.row_starts[usize::from(byte)],
            [] => false,
        })
    }

    /// Tells a line that was never meant as data from an unreadable row.
    #[inline]
    fn without_board(&self, records: &Records, row: usize, cause: Unreadable) -> RowKind {
        let records = records.stored();
        if !records.is_text() {
            // A line that is no JSON record is held as one surplus field.
            let is_skipped = records.surplus(row).any(|line| is_comment(line.raw(), LineContext::Unsplit));
            return if is_skipped {
                RowKind::Skipped(SkippedLine::Comment)
            } else {
                RowKind::Unreadable(cause)
            };
        }
        if self.starts_row(records.field(row, 0)) {
            return RowKind::Unreadable(cause);
        }
        let fields = records.all_fields(row);
        let context =
            || LineContext::AmongRows { fields: fields.clone().count(), width: self.header.values.len() };
        if records.is_blank_line(row) {
            RowKind::Skipped(SkippedLine::Empty)
        } else if self.header.is_given && self.header.matches(fields.clone().map(|field| field.value())) {
            RowKind::Skipped(SkippedLine::Header)
        } else if fields.clone().next().is_some_and(|first| is_comment(&first.value(), context())) {
            RowKind::Skipped(SkippedLine::Comment)
        } else {
            RowKind::Unreadable(cause)
        }
    }
}
