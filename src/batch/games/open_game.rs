//! One game of a log, and the checks that each of its rows follows from those before it.

use super::breaks::Break;
use super::log_rows::{LogRow, LogRows};
use super::made_boards::{LoggedGame, Referee};
use crate::audit::{MoveForm, RowFacts};
use crate::batch::plan::Plan;
use crate::detect::Numbering;
use crate::game::{Board, Cells, First, Illegal, Player};
use crate::input::{Checker, Move, RowKind};
use crate::verdict::Unreadable;

const BROKEN: RowKind = RowKind::Unreadable(Unreadable::BrokenGame);

/// What holds for all games of a log.
pub struct LogRules {
    pub checker: Checker,
    referee: Referee,
    pub numbering: Numbering,
    pub has_ids: bool,
    pub has_plies: bool,
    pub makes_boards: bool,
    pub has_moves: bool,
    /// Whether a replay of the moves gives the rows' boards.
    pub can_replay: bool,
    /// Whether each board already holds its row's move.
    pub is_after: bool,
    is_movers_view: bool,
    /// Whether the moves are weights, of which the greatest need not be the one that was played.
    has_weights: bool,
}

impl LogRules {
    pub fn new(plan: &Plan) -> LogRules {
        let (checker, moves) = (plan.checker, plan.readers.moves.as_ref());
        LogRules {
            checker,
            referee: Referee::new(checker.game, checker.turn.first.assumed()),
            numbering: Numbering::CLOCK,
            has_ids: !plan.games.game.is_empty(),
            has_plies: plan.games.ply.is_some(),
            makes_boards: plan.games.makes_boards,
            has_moves: moves.is_some(),
            can_replay: moves.is_some_and(|moves| !moves.is_after) && checker.turn.to_move.is_none(),
            is_after: moves.is_some_and(|moves| moves.is_after),
            is_movers_view: plan.games.is_movers_view,
            has_weights: moves
                .is_some_and(|it| matches!(it.form, MoveForm::WeightList(_) | MoveForm::WeightColumns(_))),
        }
    }

    /// The cells that a move may mark on `board`. None if it can't be played.
    fn landing(&self, board: Board, played: Move) -> Cells {
        let playable = self.checker.game.moves(board);
        played.landed(&self.checker.game, playable).cells & playable
    }

    /// Whether a row's move leaves its board as it is. `is_unchanged` is as in [`RowFacts`].
    pub fn has_failed(&self, row: &LogRow, is_unchanged: bool) -> bool {
        self.has_moves
            && if self.is_after { is_unchanged } else { self.landing(row.board, row.played).is_empty() }
    }

    fn is_finished(&self, board: Board) -> bool {
        let game = &self.checker.game;
        game.moves(board).is_empty() || Player::BOTH.iter().any(|&side| game.has_line(board.marks(side)))
    }

    /// Whether a row is plainly the first of a game.
    pub fn is_opening(&self, row: &LogRow) -> bool {
        match (self.numbering, row.ply) {
            (Numbering::Count { first, .. }, Some(ply)) => ply <= first,
            // In a log of o's moves, x has moved already.
            _ => !self.makes_boards && row.board.occupied().len() <= 1 + usize::from(self.is_after),
        }
    }

    /// Who is to move on a row's own board, if that is known.
    fn mover(&self, row: &LogRow) -> Option<Player> {
        let turn = self.checker.turn;
        turn.to_move.or(match (row.found, row.board.lead()) {
            _ if self.checker.is_history && row.found != RowKind::Board => None,
            (RowKind::Turn(side), _) | (RowKind::Starter(side), 0) => Some(side),
            (_, 0) => (turn.first != First::Either).then(|| turn.first.assumed()),
            (_, lead) => Some(if lead > 0 { Player::O } else { Player::X }),
        })
    }
}

fn has_board(row: &LogRow) -> bool {
    !matches!(row.found, RowKind::Unreadable(_) | RowKind::Illegal(_))
}

#[derive(Clone, Copy)]
pub struct OpenGame {
    pub number: u64,
    pub rows: u32,
    pub is_broken: bool,
    /// Where boards are stated, it is known only while all rows have been plain.
    replay: LoggedGame,
    /// Its last row, with the last ply that any had.
    last: LogRow,
    first_ply: i64,
    /// The last number that was due, when a higher one came.
    skipped_ply: Option<i64>,
    /// Whether the last move left the board as it was.
    pub has_failed: bool,
    /// The moves from one of its stated boards to the next: 2 if only one side is logged. 0 until that is known.
    pace: u8,
    /// The number of marks on its first stated board.
    first_marks: Option<u8>,
}

impl OpenGame {
    #[inline(always)]
    pub fn new(number: u64) -> OpenGame {
        OpenGame {
            number,
            rows: 0,
            is_broken: false,
            replay: LoggedGame::EMPTY,
            last: LogRow { board: Board::EMPTY, found: BROKEN, played: Move::ABSENT, ply: None },
            first_ply: 0,
            skipped_ply: None,
            has_failed: false,
            pace: 0,
            first_marks: None,
        }
    }

    #[inline]
    fn is_replayed(&self, rules: &LogRules) -> bool {
        rules.makes_boards || self.replay.is_known()
    }

    /// Of a game that is over: whether its last row has the finished board or, without boards, has no move.
    #[inline]
    pub fn has_final_row(&self, rules: &LogRules) -> bool {
        if self.is_replayed(rules) {
            !self.last.played.is_readable()
        } else {
            rules.is_finished(self.last.board)
        }
    }

    /// Whether it has ended on the board.
    #[inline]
    pub fn is_over(&self, rules: &LogRules) -> bool {
        if self.is_replayed(rules) {
            return self.replay.is_over(&rules.referee);
        }
        let LogRow { board, played, .. } = self.last;
        let cells = rules.landing(board, played);
        let ends_it = !rules.is_after
            && cells.len() == 1
            && cells.first().is_some_and(|cell| rules.is_finished(board.with(cell, rules.mover(&self.last))));
        ends_it || rules.is_finished(board)
    }

    /// Whether the sides have changed places on a row whose board is from the mover's side. They do with each move.
    /// Unless a preset says that all boards are so, the log may hold one side's moves, so its first row is as it stands.
    pub fn is_swapped(&mut self, rules: &LogRules, row: &LogRow) -> bool {
        let marks = row.board.occupied().len() as u8;
        if !has_board(row) {
            return false;
        }
        let first = if rules.is_movers_view { 0 } else { *self.first_marks.get_or_insert(marks) };
        marks.abs_diff(first) % 2 == 1
    }

    /// Whether the ply of a row shows that it starts another game, and is not just out of order in this one.
    #[inline]
    pub fn is_left_by(&self, rules: &LogRules, row: &LogRow) -> bool {
        let (Some(last), Some(ply)) = (self.last.ply, row.ply) else { return false };
        if ply > last {
            return false;
        }
        let is_late = self.skipped_ply == Some(ply);
        match rules.numbering {
            Numbering::Count { first, .. } if rules.has_ids => ply < last && ply <= first && !is_late,
            Numbering::Count { first, .. } if ply == last => {
                ply <= first && row.played != self.last.played && !self.may_tie(rules)
            }
            Numbering::Count { .. } => {
                !(is_late && ply + 1 == last && (self.rows == 1 || ply > self.first_ply))
            }
            Numbering::Order { .. } if rules.has_ids => {
                ply < last && (self.is_over(rules) || (ply <= self.first_ply && self.rows > 1))
            }
            Numbering::Order { .. } => ply < last,
        }
    }

    /// Whether a row with its id, which comes after other games, is one of its own. `None` if nothing tells.
    pub fn is_resumed_by(&self, rules: &LogRules, row: &LogRow) -> Option<bool> {
        if self.is_left_by(rules, row) {
            Some(false)
        } else if row.ply.is_some() && matches!(rules.numbering, Numbering::Count { .. }) {
            Some(true)
        } else if !rules.makes_boards {
            Some(self.is_repeated_by(row) || self.check_board(rules, row).is_ok() || !rules.is_opening(row))
        } else if self.is_over(rules) {
            Some(!row.played.is_readable())
        } else {
            None
        }
    }

    /// Adds a row. Where boards are made, `row` gets its own; if the log supports none, it becomes unreadable.
    /// `fault` is one that is known already.
    #[inline(always)]
    pub fn add(
        &mut self,
        rules: &LogRules,
        row: &mut LogRow,
        mut fault: Option<Break>,
        facts: &mut RowFacts,
    ) -> Option<Break> {
        self.rows = self.rows.saturating_add(1);
        *facts = RowFacts { game: self.number, ply: self.rows, ..RowFacts::default() };
        if rules.has_plies {
            fault = fault.or(self.check_ply(rules, row));
        }
        if rules.makes_boards {
            self.play(rules, row, fault, facts)
        } else {
            self.compare(rules, row, fault, facts)
        }
    }

    /// Adds the rows from `start` on for as long as each has the same id, the next ply, the board of the replay and a
    /// plain move that can be played. Returns where that ends. This only speeds up [`OpenGame::add`].
    #[inline(never)]
    pub fn play_plain_rows(
        &mut self,
        rules: &LogRules,
        (log, found): (&LogRows, &[RowKind]),
        start: usize,
        boards: &mut [Board],
        facts: &mut [RowFacts],
    ) -> usize {
        let mut due = match (self.last.ply, rules.numbering) {
            _ if !rules.has_plies => 0,
            (Some(last), _) if !self.has_failed => last.saturating_add(1),
            (None, Numbering::Count { first, .. }) => first,
            _ => return start,
        };
        let len = facts.len();
        let (ids, moves, found, boards) =
            (&log.ids[..len], &log.moves[..len], &found[..len], &mut boards[..len]);
        let mut replay = if self.rows == 0 { rules.referee.start(None) } else { self.replay };
        let (mut row, first_ply) = (start, self.last.ply.map_or(due, |_| self.first_ply));
        while row < len
            && ids[row] == ids[start]
            && matches!(found[row], RowKind::Board)
            && (!rules.has_plies || log.plies[row] == Some(due))
            && (rules.makes_boards || boards[row] == replay.board())
            && let Some((board, mover)) = replay.play_if_plain(&rules.referee, moves[row])
        {
            self.rows = self.rows.saturating_add(1);
            facts[row] =
                RowFacts { game: self.number, ply: self.rows, mover: Some(mover), ..RowFacts::default() };
            boards[row] = board;
            (row, due) = (row + 1, due.saturating_add(1));
        }
        if row > start {
            let board = if rules.makes_boards { Board::EMPTY } else { boards[row - 1] };
            (self.replay, self.last) = (replay, log.row(row - 1, board, RowKind::Board));
            (self.first_ply, self.has_failed, self.pace) = (first_ply, false, u8::from(self.rows > 1));
        }
        row
    }

    #[inline(always)]
    fn play(
        &mut self,
        rules: &LogRules,
        row: &mut LogRow,
        fault: Option<Break>,
        facts: &mut RowFacts,
    ) -> Option<Break> {
        let mut played = row.played;
        if let RowKind::Turn(side) = row.found {
            played = played.made_by(Some(side));
        }
        if self.rows == 1 {
            let starter = if let RowKind::Starter(side) = row.found { Some(side) } else { played.side() };
            self.replay = rules.referee.start(starter);
        }
        let cause = match row.found {
            RowKind::Unreadable(cause) => Some(cause),
            RowKind::BadTurn if played.is_readable() => Some(Unreadable::BadTurn),
            _ => None,
        };
        if let Some(cause) = cause {
            self.replay.lose_track(Unreadable::BadMove);
            row.found = RowKind::Unreadable(cause);
            return None;
        }
        let is_known = self.replay.is_known();
        if fault.is_some() && is_known {
            // A copy takes nothing from what is known of the game.
            if fault != Some(Break::Repeat) {
                self.replay.lose_track(Unreadable::BrokenGame);
            }
            row.found = BROKEN;
            return fault;
        }
        (row.board, row.found, facts.mover) = self.replay.play(&rules.referee, played);
        (self.last.played, self.has_failed) = (row.played, self.replay.board() == row.board);
        let is_out_of_turn = is_known && matches!(row.found, RowKind::Illegal(Illegal::WrongTurn));
        played.side().filter(|_| is_out_of_turn).map(|found| Break::Turn { found })
    }

    /// Holds a stated board against the last. After a break the game goes on from the row's own board.
    #[inline(never)]
    fn compare(
        &mut self,
        rules: &LogRules,
        row: &mut LogRow,
        mut fault: Option<Break>,
        facts: &mut RowFacts,
    ) -> Option<Break> {
        self.replay.lose_track(Unreadable::BadMove);
        match self.check_board(rules, row) {
            Ok(pace) if fault.is_none() => self.pace = pace,
            Ok(_) => {}
            Err(other) => (fault, self.pace) = (fault.or(Some(other)), 0),
        }
        facts.is_unchanged = row.board == self.last.board;
        self.has_failed = rules.has_plies && rules.has_failed(row, facts.is_unchanged);
        self.last = LogRow { ply: self.last.ply, ..*row };
        // A row that is unreadable or illegal by itself keeps that reason.
        if fault.is_some() && rules.checker.check(row.board, row.found).is_some_and(|it| it.state.is_ok()) {
            (row.board, row.found) = (Board::EMPTY, BROKEN);
        }
        fault
    }

    fn is_repeated_by(&self, row: &LogRow) -> bool {
        row.played == self.last.played && row.board == self.last.board
    }

    /// Whether the next row may have the ply of the last.
    fn may_tie(&self, rules: &LogRules) -> bool {
        match rules.numbering {
            Numbering::Count { counts_retries, .. } => self.has_failed && counts_retries != Some(true),
            Numbering::Order { has_ties } => self.has_failed || has_ties,
        }
    }

    #[inline(always)]
    fn check_ply(&mut self, rules: &LogRules, row: &LogRow) -> Option<Break> {
        let (last, Some(found)) = (self.last.ply, row.ply) else {
            // A row without a number takes the one that is due.
            if let Numbering::Count { first, .. } = rules.numbering {
                self.last.ply = Some(self.last.ply.map_or(first, |last| last.saturating_add(1)));
            }
            return None;
        };
        self.last.ply = Some(found);
        let expected = match (last, rules.numbering) {
            (None, numbering) => {
                self.first_ply = found;
                let Numbering::Count { first, .. } = numbering else { return None };
                first.min(found)
            }
            (Some(last), _) if found == last => {
                // These rows add no move to the board.
                let is_unchanged = row.board == self.last.board;
                let is_extra = if rules.is_after { is_unchanged } else { self.is_over(rules) };
                let is_copy = self.is_repeated_by(row);
                match rules.numbering {
                    _ if self.may_tie(rules) || (is_extra && !is_copy) => return None,
                    // Without its move, a retry looks like a copy.
                    _ if is_copy && !rules.has_moves => return None,
                    _ if is_copy => return Some(Break::Repeat),
                    Numbering::Order { .. } => return None,
                    Numbering::Count { .. } => last.saturating_add(1),
                }
            }
            (Some(last), Numbering::Order { .. }) => {
                return (found < last).then_some(Break::Order { last, found });
            }
            (Some(last), Numbering::Count { counts_retries, .. }) => {
                // A first row without a move may only be there to show the empty board.
                let is_retry = self.has_failed && (self.rows > 2 || self.last.played.is_readable());
                let is_kept = is_retry && counts_retries == Some(false) && !rules.is_after;
                last.saturating_add(i64::from(!is_kept))
            }
        };
        if found > expected {
            self.skipped_ply = Some(expected);
        }
        (found != expected).then_some(Break::Ply { expected, found })
    }

    /// Returns the game's pace, once the row is added.
    fn check_board(&self, rules: &LogRules, row: &LogRow) -> Result<u8, Break> {
        let (before, found) = (self.last.board, row.board);
        if !has_board(&self.last) || !has_board(row) {
            return Ok(self.pace);
        }
        // Where the same side is to move on every board, the sides change places with each move.
        let is_relative = rules.checker.turn.to_move.is_some();
        let keeps = |board: Board| Player::BOTH.iter().all(|&it| board.marks(it).covers(before.marks(it)));
        if !(keeps(found) || (is_relative && keeps(found.swapped()))) {
            return Err(Break::Board { before, found });
        }
        if !rules.has_moves {
            return Ok(self.pace);
        }
        let added = found.occupied() - before.occupied();
        let played = if rules.is_after { row.played } else { self.last.played };
        if added.is_empty() {
            return match rules.landing(before, played).is_empty() || rules.is_finished(before) {
                true => Ok(self.pace),
                false if self.is_repeated_by(row) => Err(Break::Repeat),
                false => Err(Break::Board { before, found }),
            };
        }
        let marked = match rules.mover(&self.last) {
            _ if rules.is_after => played.landed_last(&rules.checker.game, found).cells,
            Some(side) if !is_relative => rules.landing(before, played) & found.marks(side),
            _ => rules.landing(before, played),
        };
        if (marked & added).is_empty() && played.is_readable() && !rules.has_weights {
            return Err(Break::Board { before, found });
        }
        match (added.len() as u8, self.pace) {
            (pace @ (1 | 2), 0) => Ok(pace),
            (pace, expected) if pace == expected => Ok(pace),
            // The other side has no move after the last.
            (1, _) if rules.is_finished(found) => Ok(self.pace),
            (_, expected) => Err(Break::Pace { expected: expected.max(1), before, found }),
        }
    }
}
