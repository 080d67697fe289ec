//! Boards that are written as the moves played.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::{Flaw, Found};
use crate::buffer::Buffer;
use crate::game::{Board, Cells, Game, Illegal, Player};
use crate::input::{
    Header, Listed, MAX_GAME_MOVES, Memo, MoveParser, Notation, Records, Token, is_json_null, land_all,
    lexicon,
};
use crate::verdict::Unreadable;

/// The lists of moves of some rows, end to end.
#[derive(Debug, Default)]
pub(crate) struct MoveLists {
    pub moves: Vec<Listed>,
    /// Where the list of each row starts.
    starts: Vec<u32>,
    /// If the moves name their agents: all names, and where that of each move is among them.
    pub name_text: Buffer,
    pub names: Vec<Range<u32>>,
}

impl MoveLists {
    pub fn clear(&mut self) {
        self.moves.clear();
        self.starts.clear();
        self.name_text.clear();
        self.names.clear();
    }

    /// Where the moves are of a row that could be read.
    #[inline]
    pub fn of(&self, row: usize) -> Range<usize> {
        self.starts[row] as usize..self.starts.get(row + 1).map_or(self.moves.len(), |&end| end as usize)
    }
}

pub struct HistoryReader {
    /// Whether the moves are only listed, and left for the caller to play.
    pub only_lists: bool,
    game: Game,
    level: Level,
    first: Player,
    has_names: bool,
    parser: MoveParser,
    single_moves: Memo<Listed>,
    moves: Vec<Listed>,
}

impl HistoryReader {
    pub fn new(game: Game, first: Player, notation: Notation, base: u8) -> HistoryReader {
        HistoryReader {
            only_lists: false,
            game,
            level: Level::new(),
            first,
            has_names: notation.has_names,
            parser: MoveParser::new(game, notation, base),
            single_moves: Memo::new(Listed::on(0)),
            moves: Vec::new(),
        }
    }

    #[inline]
    pub fn read(
        &mut self,
        (header, columns): (&Header, &[usize]),
        records: &Records,
        row: usize,
    ) -> Result<(Board, Found), Flaw> {
        let first = records.field(row, columns[0]).ok_or((Unreadable::MissingField, columns[0]))?;
        let HistoryReader { parser, single_moves, moves, .. } = self;
        parser.keeps_bad_moves = self.only_lists;
        if let [column] = *columns {
            // JSON's null is a blank field, as is the empty string that a game without moves may be.
            let is_null = first.len == 0 && is_json_null(records, header, row, column);
            parser.parse(&first.value(), moves).filter(|()| !is_null).ok_or((Unreadable::BadMove, column))?;
        } else {
            // A row may simply stop after its last move.
            moves.clear();
            moves.extend(columns.iter().map(|&column| match records.field(row, column) {
                Some(field) => single_moves.get(field, |value| parse_single_move(parser, value)),
                None => Listed::on(Listed::PADDING),
            }));
        }

        let have_landed =
            !self.game.has_gravity() || self.only_lists || land_all(&mut self.moves, &self.game);

        let is_move = |cell: u8| cell < Listed::OFF_BOARD;
        let (mut marks, mut played, mut last, mut is_sound) = ([0u64; 2], 0, 0, true);
        for (ply, &Listed { cell, .. }) in self.moves.iter().enumerate() {
            // No branch on the padding, whose length can't be predicted.
            let is_move = is_move(cell);
            let bit = u64::from(is_move) << (cell % 64);
            is_sound &= cell == Listed::PADDING || (is_move && played == ply);
            marks[ply % 2] |= bit;
            last = if is_move { bit } else { last };
            played += usize::from(is_move);
        }
        // A bad move spoils a list only if that is to make one board.
        if !is_sound && self.only_lists && self.moves.iter().any(|listed| listed.cell < Listed::PADDING) {
            played = self
                .moves
                .iter()
                .rposition(|listed| listed.cell != Listed::PADDING)
                .map_or(0, |last| last + 1);
            let gaps = self.moves[..played].iter_mut().filter(|listed| listed.cell == Listed::PADDING);
            gaps.for_each(|listed| listed.cell = Listed::OFF_BOARD);
            is_sound = true;
        }
        if !is_sound || (self.only_lists && played > MAX_GAME_MOVES) {
            let bad = self.moves.iter().position(|listed| !is_move(listed.cell)).unwrap_or(0);
            return Err((Unreadable::BadMove, columns[bad.min(columns.len() - 1)]));
        }
        if played == 0 && records.is_text() && records.is_blank_line(row) {
            return Err((Unreadable::MissingField, columns[0]));
        }
        self.moves.truncate(played);
        // A bad move may lack its tag, and leaves the turn as it was.
        let opening = self.moves.iter().find(|listed| listed.side.is_some() || is_move(listed.cell));
        let starter = opening.and_then(|listed| listed.side);
        if self.only_lists {
            return Ok((Board::EMPTY, starter.map_or(Found::Board, Found::Starter)));
        }
        let (game, [one, other]) = (&self.game, marks.map(|marks| Cells(marks & !last)));
        // Counting bits and looking in four directions take a fraction of the instructions on a modern processor.
        let is_clean = have_landed
            && dispatch!(self.level, _simd => (marks[0] | marks[1]).count_ones() as usize == played
                && !(game.has_line(one) | game.has_line(other)));
        if !is_clean || starter.is_some() {
            return Ok(self.replay(starter));
        }
        let board = Board::new(Cells(marks[0]), Cells(marks[1]));
        Ok((if self.first == Player::X { board } else { board.swapped() }, Found::Board))
    }

    /// Plays the moves one by one, to find the first that breaks a rule and the board before it.
    fn replay(&self, starter: Option<Player>) -> (Board, Found) {
        let (mut board, mut mover) = (Board::EMPTY, starter.unwrap_or(self.first));
        for &Listed { cell, side } in &self.moves {
            if self.game.has_line(board.marks(!mover)) {
                return (board, Found::Illegal(Illegal::PlayedAfterWin));
            }
            if side == Some(!mover) {
                return (board, Found::Illegal(Illegal::WrongTurn));
            }
            if !self.game.moves(board).contains(cell.into()) {
                return (board, Found::Illegal(self.why_unplayable(board, cell.into())));
            }
            (board, mover) = (board.with(cell.into(), Some(mover)), !mover);
        }
        // The checker takes a legal board as if the batch's starter had made the first move.
        let board = if starter == Some(!self.first) { board.swapped() } else { board };
        (board, starter.map_or(Found::Board, Found::Starter))
    }

    fn why_unplayable(&self, board: Board, cell: usize) -> Illegal {
        let is_full = || self.game.move_cell(board, self.game.move_number(cell)).is_none();
        match board.at(cell) {
            _ if self.game.has_gravity() && is_full() => Illegal::ColumnFull,
            Some(_) => Illegal::CellTaken,
            None => Illegal::Floating,
        }
    }

    /// If moves are only listed, adds those that were last read, from `column` of `row`.
    #[inline]
    pub fn hand_on(&self, (records, row, column): (&Records, usize, usize), lists: &mut MoveLists) {
        if !self.only_lists {
            return;
        }
        lists.starts.resize(row + 1, lists.moves.len() as u32);
        lists.moves.extend_from_slice(&self.moves);
        if self.has_names {
            let value = records.field(row, column).map(|field| field.value()).unwrap_or_default();
            for name in self.parser.names() {
                let start = lists.name_text.len() as u32;
                // With its quotes, a name that has escapes may be a string of JSON.
                let (plain, quoted) = (&value[name.clone()], || &value[name.start - 1..=name.end]);
                let escaped = plain.contains(&b'\\').then(|| serde_json::from_slice::<String>(quoted()).ok());
                lists.name_text.push(escaped.flatten().as_ref().map_or(plain, String::as_bytes));
                lists.names.push(start..lists.name_text.len() as u32);
            }
            lists.names.resize(lists.moves.len(), 0..0);
        }
    }
}

fn parse_single_move(parser: &mut MoveParser, value: &[u8]) -> Listed {
    let mut moves = Vec::new();
    let is_padding = lexicon::is_padding(Token::new(value).as_str().as_bytes());
    // The commas of a list without quotes part it into fields, of which the first and last have a bracket.
    let value = value.trim_ascii();
    let value = value.strip_prefix(b"[").filter(|rest| !rest.contains(&b']')).unwrap_or(value);
    let value = value.strip_suffix(b"]").filter(|rest| !rest.contains(&b'[')).unwrap_or(value);
    match (is_padding || parser.parse(value, &mut moves).is_some(), &moves[..]) {
        (true, []) => Listed::on(Listed::PADDING),
        (true, &[listed]) => listed,
        _ => Listed::on(Listed::UNREADABLE),
    }
}
