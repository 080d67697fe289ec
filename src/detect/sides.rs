//! Columns that name a side: who is to move, who has just moved, or who started.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::evidence::most;
use super::names::Name;
use super::{Given, Reading};
use crate::game::{Board, First, Game, Player, State, Turn};
use crate::input::{Decoded, Flags, Form, Found, Memo, Question, Records, SideRole, Token, lexicon};
use crate::verdict::{Status, Unreadable, Verdict};

/// A column whose values stand for x and o.
#[derive(Clone)]
pub(crate) struct SideColumn {
    pub column: usize,
    pub role: SideRole,
    /// Whether it is known which value is which side.
    pub is_certain: bool,
    /// Whether its values are usual ways to write a side, rather than names or numbers of moves.
    holds_sides: bool,
    is_history: bool,
    /// The file's own values for x and o, which go before the usual ones.
    own: Vec<(Token, Player)>,
    memo: Memo<Option<Player>>,
}

/// The side that a value names, where `own` has the file's own values.
fn side(own: &[(Token, Player)], token: &Token) -> Option<Player> {
    let usual = || match token.as_str() {
        "1" => Some(Player::X),
        "2" | "-1" => Some(Player::O),
        _ => token.side_word().map(|word| word.side),
    };
    own.iter().find(|(value, _)| value == token).map(|&(_, side)| side).or_else(usual)
}

impl SideColumn {
    /// Works out which value is which side.
    pub(super) fn fit(reading: &Reading, column: usize, role: SideRole) -> SideColumn {
        let marks = reading.layout.marks().into_iter();
        let mut own = Vec::from_iter(
            marks.flat_map(|marks| [(marks.x.clone(), Player::X), (marks.o.clone(), Player::O)]),
        );
        let (is_history, has_moves_alone) = (reading.checker.is_history, reading.layout.form == Form::Moves);
        // Beside a move and no board, either is the side that makes the move.
        let role = if has_moves_alone && role == SideRole::Moved { SideRole::Turn } else { role };
        let value = |(row, board): (usize, &Option<Board>)| {
            let state = reading.game().check((*board)?, First::Either).ok()?;
            // Finished boards tend to carry a filler for the turn.
            let token = reading
                .sample
                .rows
                .field(row, column)
                .filter(|_| role != SideRole::Turn || state.position().is_some())?
                .token();
            (!token.is_blank() && (role != SideRole::Moved || *board != Some(Board::EMPTY)))
                .then_some((token, (*board)?))
        };
        let values = Vec::from_iter(reading.boards.iter().enumerate().filter_map(value));
        let are_mostly = |test: &dyn Fn(&Token) -> bool| {
            values.is_empty() || most(values.iter().filter(|(token, _)| test(token)).count(), values.len())
        };
        let holds_sides = are_mostly(&|token| {
            token.flag().is_some()
                || side(&own, token).is_some()
                || lexicon::is_either_side(token.as_str().as_bytes())
        });
        // Rarer values are damage, which must not change what the common ones mean.
        let mut counts: BTreeMap<&Token, usize> = BTreeMap::new();
        for (token, _) in values.iter().filter(|(token, _)| token.as_str().contains(char::is_alphanumeric)) {
            *counts.entry(token).or_default() += 1;
        }
        let mut common = Vec::from_iter(counts.keys().copied());
        common.sort_by_key(|token| std::cmp::Reverse(counts[token]));
        common.truncate(2);

        let (mut is_certain, are_flags) = (true, are_mostly(&|token| token.flag().is_some()));
        if let Some(named) = Name::new(&reading.sample.header.name(column)).side().filter(|_| are_flags) {
            let flags = [("1", named), ("true", named), ("0", !named), ("false", !named)];
            own = flags.map(|(flag, side)| (flag.into(), side)).into();
        } else if let [a, b] = common[..]
            && are_mostly(&|token| common.contains(&token))
        {
            let known = [a, b].map(|token| side(&own, token));
            let are_flags = a.flag().and(b.flag()).is_some();
            let are_colours = a.colour().and(b.colour()).is_some();
            if known == [None, None] || (are_flags && known.contains(&None)) || are_colours {
                // Of values such as 0 and 1, the boards on which a side is ahead tell which is which.
                let is_shown = i64::from(!is_history || role != SideRole::Starter);
                let for_x = |board: Board| {
                    is_shown * board.lead() as i64 * if role == SideRole::Turn { -1 } else { 1 }
                };
                let votes: i64 = values
                    .iter()
                    .filter(|(token, _)| common.contains(&token))
                    .map(|(token, board)| if token == a { for_x(*board) } else { -for_x(*board) })
                    .sum();
                let has_coloured_marks = reading.layout.marks().is_some_and(|it| it.x.colour().is_some());
                let votes =
                    match a.side_word() {
                        // Coloured marks tell which colour is x. Where nothing does, it is red.
                        Some(word)
                            if are_colours && (has_coloured_marks || has_moves_alone || votes == 0) =>
                        {
                            if word.side_given(reading.layout.red_side()) == Player::X { 1 } else { -1 }
                        }
                        // With no boards to tell, players are numbered from 0.
                        _ if has_moves_alone => i64::from(a.as_str() == "0"),
                        _ => votes,
                    };
                let first = if votes > 0 { Player::X } else { Player::O };
                (own, is_certain) = (vec![(a.clone(), first), (b.clone(), !first)], votes != 0);
            }
        }
        SideColumn { column, role, is_certain, holds_sides, is_history, own, memo: Memo::new(None) }
    }

    #[inline]
    fn read(&mut self, records: &Records, row: usize) -> Option<Player> {
        self.memo.get(records.field(row, self.column)?, |value| side(&self.own, &Token::new(value)))
    }

    /// Adds to each row that holds a board what the column says of it.
    pub fn apply(&mut self, records: &Records, decoded: &mut Decoded) {
        decoded.is_mixed = true;
        let rows = decoded.found.iter_mut().zip(&decoded.boards).enumerate();
        for (row, (found, &board)) in rows.filter(|(_, (found, _))| **found == Found::Board) {
            *found = match (self.role, self.read(records, row)) {
                (SideRole::Turn, Some(side)) => Found::Turn(side),
                (SideRole::Starter, Some(side)) => Found::Starter(side),
                // Who made the last of some moves tells who made the first, even once the game is over.
                (SideRole::Moved, Some(side)) if self.is_history => {
                    Found::Starter(if board.lead() == 0 { !side } else { side })
                }
                (SideRole::Moved, Some(side)) => Found::Turn(!side),
                (SideRole::Moved, None) if board == Board::EMPTY => Found::Board,
                (SideRole::Moved | SideRole::Starter, None) if self.is_history => {
                    Found::Unreadable(Unreadable::BadTurn)
                }
                (_, None) => Found::BadTurn,
            };
            if matches!(found, Found::BadTurn | Found::Unreadable(_)) {
                decoded.faulty_columns.push((row, self.column));
            }
        }
    }
}

/// What some row of a watched column has shown, as bits.
const DIFFERS_AS_TURN: u8 = 1;
const DIFFERS_AS_MOVED: u8 = 2;
/// The counts don't even allow that meaning.
const NO_TURN: u8 = 4;
const NO_MOVED: u8 = 8;
const O_STARTED: u8 = 16;

/// A column that is named like a side and that nobody asked to read. It is held against what is
/// assumed on every row. Its clones share what they have seen.
#[derive(Clone)]
pub(crate) struct Watch {
    sides: SideColumn,
    name: String,
    roles: &'static [SideRole],
    game: Game,
    seen: Arc<AtomicU8>,
}

impl Watch {
    /// The columns to watch, each having seen the sample.
    pub(super) fn all(reading: &Reading, given: Given) -> Vec<Watch> {
        if given.read.no_turn
            || (given.states_turn() && given.turn() != First::Either.into()) && !given.is_reference
            || reading.sides.is_some()
        {
            return Vec::new();
        }
        let (header, checked) = (&reading.sample.header, reading.checked());
        let checked = if reading.layout.form == Form::Moves { Vec::new() } else { checked };
        let plies = given.audits.ply.as_ref().and_then(|ply| header.resolve(ply).ok()).unwrap_or_default();
        let watch = |(column, name): (usize, &Name)| {
            let roles = super::games::side_roles(name.side_roles(), reading, given);
            let is_free = !reading.layout.columns.contains(&column) && !plies.contains(&column);
            let sides = SideColumn::fit(reading, column, *roles.first().filter(|_| is_free)?);
            let name = header.describe(&[column]).to_string();
            let mut watch = Watch { sides, name, roles, game: reading.game(), seen: Arc::default() };
            watch.note(
                &reading.sample.rows,
                checked.iter().map(|(row, it)| (*row, it.board, Verdict::unsolved(it.state))),
            );
            watch.sides.holds_sides.then_some(watch)
        };
        Name::all(header).iter().enumerate().filter_map(watch).collect()
    }

    pub fn column(&self) -> usize {
        self.sides.column
    }

    /// Looks at some rows of `records`, each with its board and what is assumed of it.
    pub fn note(&mut self, records: &Records, rows: impl Iterator<Item = (usize, Board, Verdict)>) {
        // inarow's own column, which may show that a board was analysed under another starter.
        let is_own = self.name.ends_with("to_move");
        let mut seen = 0;
        for (row, board, verdict) in rows {
            let Some(side) = self.sides.read(records, row) else { continue };
            let is_shown = board.lead() != 0 && !self.sides.is_history;
            seen |= match verdict.to_move {
                _ if self.sides.role == SideRole::Starter => {
                    O_STARTED * u8::from(side == Player::O && verdict.status != Status::Unreadable)
                }
                Some(assumed) if assumed != side => DIFFERS_AS_TURN | (NO_TURN * u8::from(is_shown)),
                Some(_) if board != Board::EMPTY => DIFFERS_AS_MOVED | (NO_MOVED * u8::from(is_shown)),
                None if is_own && verdict.status == Status::Illegal => {
                    DIFFERS_AS_TURN
                        * u8::from(matches!(self.game.check(board, Turn::of(side)), Ok(State::InPlay(_))))
                }
                _ => 0,
            };
        }
        self.seen.fetch_or(seen, Relaxed);
    }

    /// Asks if the column says something else than is assumed. One such as `player` may name either
    /// side, so until `is_last` a row may still show that it names who has just moved.
    pub fn check(&self, is_last: bool) -> Result<(), Question> {
        let (seen, name) = (self.seen.load(Relaxed), &self.name);
        let has = |bit: u8| seen & bit != 0;
        let differs = match self.roles {
            [SideRole::Starter] => has(O_STARTED),
            [SideRole::Moved] => has(DIFFERS_AS_MOVED),
            [SideRole::Turn] => has(DIFFERS_AS_TURN),
            _ => has(DIFFERS_AS_TURN) && (has(DIFFERS_AS_MOVED) || (is_last && !has(NO_TURN))),
        };
        if !differs {
            return Ok(());
        }
        let is_starter = self.sides.role == SideRole::Starter;
        let roles = [
            (SideRole::Turn, "it names the side to move", !is_starter && (!has(NO_TURN) || has(NO_MOVED))),
            (SideRole::Moved, "it names who has just moved", !is_starter && (!has(NO_MOVED) || has(NO_TURN))),
            (SideRole::Starter, "it names who started", false),
        ];
        let readable = roles
            .into_iter()
            .filter(|&(role, _, fits)| self.sides.is_certain && (fits || self.roles == [role]));
        let mut offers = Vec::from_iter(
            readable.map(|(role, meaning, _)| (Flags::of(role.into(), name), meaning.to_owned())),
        );
        offers.push((Flags::default().switch("no_turn", true), "it says nothing about the turn".into()));
        let mut doubt = match is_starter {
            true => format!("column {name} says that o started some games"),
            false => format!(
                "column {name} is named like a side, and disagrees with whose turn it is if x started"
            ),
        };
        if !self.sides.is_certain {
            doubt += &format!(
                ", but {} couldn't tell which of its values is x; write them as x and o",
                Flags::of(self.sides.role.into(), name)
            );
        }
        Err(Question::new(doubt, offers))
    }
}
