//! Boards that are written as the moves played.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use crate::buffer::Buffer;
use crate::game::{Board, Cells, Game, Player};
use crate::input::notation::row_kind::{Flaw, RowKind};
use crate::input::{
    Header, MAX_GAME_MOVES, Memo, Move, MoveParser, Notation, Records, Replay, Token, is_json_null, lexicon,
};
use crate::verdict::Unreadable;

/// The lists of moves of some rows, end to end.
#[derive(Debug, Default)]
pub(crate) struct MoveLists {
    pub moves: Vec<Move>,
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
    first_column: Cells,
    first: Player,
    has_names: bool,
    parser: MoveParser,
    single_moves: Memo<Move>,
    moves: Vec<Move>,
}

impl HistoryReader {
    pub fn new(game: Game, first: Player, notation: Notation, base: u8) -> HistoryReader {
        HistoryReader {
            only_lists: false,
            game,
            level: Level::new(),
            first_column: game.size().column(0),
            first,
            has_names: notation.has_names,
            parser: MoveParser::new(game, notation, base),
            single_moves: Memo::new(Move::ABSENT),
            moves: Vec::new(),
        }
    }

    #[inline]
    pub fn read(
        &mut self,
        (header, columns): (&Header, &[usize]),
        records: &Records,
        row: usize,
    ) -> Result<(Board, RowKind), Flaw> {
        let first = records.field(row, columns[0]).ok_or((Unreadable::MissingField, columns[0]))?;
        let HistoryReader { parser, single_moves, moves, .. } = self;
        parser.keeps_bad_moves = self.only_lists;
        if let [column] = *columns {
            // JSON's null is a blank field, as is the empty string that a game without moves may be.
            let is_null = first.len == 0 && is_json_null(records, header, row, column);
            if is_null || parser.parse(&first.value(), moves).is_none() {
                return Err((Unreadable::BadMove, column));
            }
        } else {
            // A row may simply stop after its last move.
            moves.clear();
            moves.extend(columns.iter().map(|&column| match records.field(row, column) {
                Some(field) => single_moves.get(field, |value| parse_single_move(parser, value)),
                None => Move::ABSENT,
            }));
        }

        if !self.only_lists
            && let Some(board) = dispatch!(self.level, _simd => self.sound_board())
        {
            return Ok((board, RowKind::Board));
        }

        let attempts = self.moves.iter().rposition(|it| !it.is_absent()).map_or(0, |last| last + 1);
        self.moves.truncate(attempts);
        if attempts == 0 && records.is_text() && records.is_blank_line(row) {
            return Err((Unreadable::MissingField, columns[0]));
        }
        let first_bad = self.moves.iter().position(|it| !it.is_on_board());
        // A bad move spoils a list only if that is to make one board, or has no readable move.
        let is_spoilt =
            first_bad.is_some() && !(self.only_lists && self.moves.iter().any(|it| it.is_readable()));
        if is_spoilt || (self.only_lists && attempts > MAX_GAME_MOVES) {
            return Err((Unreadable::BadMove, columns[first_bad.unwrap_or(0).min(columns.len() - 1)]));
        }
        // A bad move may lack its side, and leaves the turn as it was.
        let opening = self.moves.iter().find(|it| it.side().is_some() || it.is_on_board());
        let starter = opening.and_then(|it| it.side());
        if !self.only_lists {
            return Ok(self.replay(starter));
        }
        if first_bad.is_some() {
            for gap in self.moves.iter_mut().filter(|it| it.is_absent()) {
                *gap = Move::OFF_BOARD.made_by(gap.side());
            }
        }
        Ok((Board::EMPTY, starter.map_or(RowKind::Board, RowKind::Starter)))
    }

    /// The board, if the moves make a legal game and name no sides or rows. This only speeds up [`HistoryReader::replay`]: it looks
    /// for lines once and not after each move, and has no branch on the padding, whose length can't be predicted.
    #[inline(always)]
    fn sound_board(&self) -> Option<Board> {
        let game = &self.game;
        let (mut marks, mut named, mut last) = ([0u64; 2], 0, 0);
        let (mut occupied, mut played, mut is_sound) = (0, 0, true);
        for (ply, listed) in self.moves.iter().enumerate() {
            let mut cell = listed.cells.0;
            if game.has_gravity() {
                // The top cell of a column, times the first column, is that whole column.
                let playable = game.moves(Board::new(Cells(occupied), Cells::NONE));
                named |= cell;
                cell = playable.0 & cell.wrapping_mul(self.first_column.0);
                occupied |= cell;
            }
            is_sound &= listed.is_absent() | ((cell != 0) & (played == ply));
            marks[ply % 2] |= cell;
            last = if cell != 0 { cell } else { last };
            played += usize::from(cell != 0);
        }
        let names_rows = named >> 1 >> (game.size().columns() - 1) != 0;
        let names_sides = self.moves.first()?.side().is_some();
        let repeats_cell = (marks[0] | marks[1]).count_ones() as usize != played;
        let ended_early = game.has_line(Cells(marks[0] & !last)) | game.has_line(Cells(marks[1] & !last));
        if !is_sound || played == 0 || names_rows || names_sides || repeats_cell || ended_early {
            return None;
        }
        let board = Board::new(Cells(marks[0]), Cells(marks[1]));
        Some(if self.first == Player::X { board } else { board.swapped() })
    }

    /// The board that the moves make, or else the first rule that one breaks and the board before it.
    fn replay(&self, starter: Option<Player>) -> (Board, RowKind) {
        let mut replay = Replay::new(starter.unwrap_or(self.first));
        for &played in &self.moves {
            if let Err(rule) = replay.play(&self.game, played) {
                return (replay.board, RowKind::Illegal(rule));
            }
        }
        // The checker takes a legal board as if the batch's starter had made the first move.
        let board = if starter == Some(!self.first) { replay.board.swapped() } else { replay.board };
        (board, starter.map_or(RowKind::Board, RowKind::Starter))
    }

    /// If moves are only listed, appends to `lists` those that were just read from `column` of `row`.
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

fn parse_single_move(parser: &mut MoveParser, value: &[u8]) -> Move {
    let mut moves = Vec::new();
    let is_padding = lexicon::is_padding(Token::new(value).as_str().as_bytes());
    // The commas of a list without quotes part it into fields, of which the first and last have a bracket.
    let value = value.trim_ascii();
    let value = value.strip_prefix(b"[").filter(|rest| !rest.contains(&b']')).unwrap_or(value);
    let value = value.strip_suffix(b"]").filter(|rest| !rest.contains(&b'[')).unwrap_or(value);
    match (is_padding || parser.parse(value, &mut moves).is_some(), &moves[..]) {
        (true, []) => Move::ABSENT,
        (true, &[played]) => played,
        _ => Move::UNREADABLE,
    }
}
