//! Finds the columns that name a side, and which of their values is which side.

mod column;
mod suspect;

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

pub(crate) use self::column::SideColumn;
use self::column::side;
pub(crate) use self::suspect::SuspectColumn;
use super::evidence::most;
use super::names::Name;
use super::reading::Reading;
use super::user_options::UserOptions;
use crate::game::{Board, First, Player};
use crate::input::{Form, InputError, Memo, SideRole, Token, lexicon};
use crate::verdict::Verdict;

/// The values of a column on the rows of the sample where they must name a side, each with its board.
struct Values(Vec<(Token, Board)>);

impl Values {
    fn of(reading: &Reading, column: usize, role: SideRole) -> Values {
        let value = |(row, &board): (usize, &Option<Board>)| {
            let (board, token) = (board?, reading.sample.rows.field(row, column)?.token());
            let state = reading.game().check(board, First::Either).ok()?;
            let is_filler = match role {
                SideRole::Turn => state.position().is_none(),
                SideRole::Moved => board == Board::EMPTY,
                SideRole::Starter => false,
            };
            (!is_filler && !token.is_blank()).then_some((token, board))
        };
        Values(reading.boards.iter().enumerate().filter_map(value).collect())
    }

    fn are_mostly(&self, test: impl Fn(&Token) -> bool) -> bool {
        self.0.is_empty() || most(self.0.iter().filter(|(token, _)| test(token)).count(), self.0.len())
    }

    /// The two commonest values, if most rows have one of them. Rarer ones are damage, and are ignored.
    fn common_pair(&self) -> Option<[&Token; 2]> {
        let mut counts: BTreeMap<&Token, usize> = BTreeMap::new();
        for (token, _) in self.0.iter().filter(|(token, _)| token.as_str().contains(char::is_alphanumeric)) {
            *counts.entry(token).or_default() += 1;
        }
        let mut common = Vec::from_iter(counts.keys().copied());
        common.sort_by_key(|token| Reverse(counts[token]));
        let pair: [&Token; 2] = *common.first_chunk()?;
        self.are_mostly(|token| pair.contains(&token)).then_some(pair)
    }

    /// The side that the value `a` stands for, as opposed to `b`, judged by who has more marks beside each.
    fn side_by_counts(&self, [a, b]: [&Token; 2], role: SideRole) -> Option<Player> {
        let lead =
            |value: &Token| self.0.iter().filter(|it| it.0 == *value).map(|it| it.1.lead()).sum::<isize>();
        let ahead = match lead(a).cmp(&lead(b)) {
            Ordering::Greater => Player::X,
            Ordering::Less => Player::O,
            Ordering::Equal => return None,
        };
        Some(if role == SideRole::Turn { !ahead } else { ahead })
    }
}

fn marks(reading: &Reading) -> Vec<(Token, Player)> {
    let marks = reading.layout.marks().into_iter();
    marks.flat_map(|marks| [(marks.x.clone(), Player::X), (marks.o.clone(), Player::O)]).collect()
}

/// The column of sides that the user has named.
pub fn stated(reading: &Reading, given: UserOptions) -> Result<Option<SideColumn>, InputError> {
    let Some((role, columns)) = given.read.side_columns().next() else { return Ok(None) };
    let header = &reading.sample.header;
    let sides = fit(reading, header.resolve_one(columns, &reading.layout.columns, role.into())?, role);
    if !sides.is_certain {
        return Err(InputError::UnknownSides(header.describe(&[sides.column]).to_string()));
    }
    Ok(Some(sides))
}

/// Works out which value of `column` is which side.
fn fit(reading: &Reading, column: usize, role: SideRole) -> SideColumn {
    let (is_history, has_moves_alone) = (reading.checker.is_history, reading.layout.form == Form::Moves);
    // On a row with a move and no board, "to move" and "has moved" both name the side that makes the move.
    let role = if has_moves_alone && role == SideRole::Moved { SideRole::Turn } else { role };
    let (values, mut own, mut is_certain) = (Values::of(reading, column, role), marks(reading), true);

    if let Some(named) = Name::new(&reading.sample.header.name(column)).side()
        && values.are_mostly(|token| token.flag().is_some())
    {
        // A column such as `x_to_move`.
        let flags = [("1", named), ("true", named), ("0", !named), ("false", !named)];
        own = flags.map(|(flag, side)| (flag.into(), side)).into();
    } else if let Some([a, b]) = values.common_pair() {
        // A list of moves gives the same numbers of marks whoever started, so they can't tell the starter.
        let by_counts = || match (is_history, role) {
            (true, SideRole::Starter) => None,
            _ => values.side_by_counts([a, b], role),
        };
        let known = [a, b].map(|token| side(&own, token));
        let are_flags = a.flag().and(b.flag()).is_some();
        let of_a = if a.colour().and(b.colour()).is_some() {
            let by_colour = a.side_word().map(|word| word.side_given(reading.layout.red_side()));
            let has_coloured_marks = own.iter().any(|(mark, _)| mark.colour().is_some());
            if has_coloured_marks { by_colour } else { by_counts().or(by_colour) }
        } else if known != [None, None] && !(are_flags && known.contains(&None)) {
            return SideColumn { column, role, is_certain, is_history, own, memo: Memo::new(None) };
        } else if has_moves_alone {
            // With no boards to tell, players are numbered from 0.
            Player::BOTH.into_iter().zip([a, b]).find(|(_, it)| it.as_str() == "0").map(|(side, _)| side)
        } else {
            by_counts()
        };
        let side = of_a.unwrap_or(Player::O);
        (own, is_certain) = (vec![(a.clone(), side), (b.clone(), !side)], of_a.is_some());
    }
    SideColumn { column, role, is_certain, is_history, own, memo: Memo::new(None) }
}

/// Of the roles that a column's name suggests, those that it can have beside boards made from moves.
fn roles(name: &Name, reading: &Reading, given: UserOptions) -> &'static [SideRole] {
    match name.side_roles() {
        roles @ ([] | [SideRole::Starter]) => roles,
        _ if given.audits.each_move => &[],
        _ if reading.layout.form == Form::Moves => &[SideRole::Turn],
        roles => roles,
    }
}

/// The columns with names such as `turn` that hold sides, though the user didn't ask to read them. Each has
/// already been compared with the sample.
pub fn suspects(reading: &Reading, given: UserOptions) -> Vec<SuspectColumn> {
    let is_stated = given.states_turn() && given.turn() != First::Either.into() && !given.is_reference;
    if given.read.no_turn || is_stated || reading.sides.is_some() {
        return Vec::new();
    }
    let (header, marks, mut suspects) = (&reading.sample.header, marks(reading), Vec::new());
    let plies = given.audits.ply.as_ref().and_then(|ply| header.resolve(ply).ok()).unwrap_or_default();
    let is_side = |token: &Token| {
        token.flag().is_some()
            || side(&marks, token).is_some()
            || lexicon::is_either_side(token.as_str().as_bytes())
    };
    for (column, name) in Name::all(header).iter().enumerate() {
        let roles @ &[role, ..] = roles(name, reading, given) else { continue };
        let is_taken = reading.layout.columns.contains(&column) || plies.contains(&column);
        if is_taken || !Values::of(reading, column, role).are_mostly(is_side) {
            continue;
        }
        let name = header.describe(&[column]).to_string();
        let mut suspect = SuspectColumn::new(fit(reading, column, role), name, roles);
        if reading.layout.form != Form::Moves {
            let rows =
                reading.checked().into_iter().map(|(row, it)| (row, it.board, Verdict::unsolved(it.state)));
            suspect.note(&reading.sample.rows, rows);
        }
        suspects.push(suspect);
    }
    suspects
}
