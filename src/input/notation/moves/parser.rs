//! The one parser of moves, for the lists of `--history` and the single moves of `--grade`.

use std::ops::Range;

use super::letters::lettered_columns;
use super::lexer::tokenize;
use super::notation::{Notation, Numbers};
use super::played::Move;
use super::tokens::{C, Item, MoveTokens, whole};
use crate::game::{Game, Player};

#[derive(Clone)]
pub(crate) struct MoveParser {
    /// Whether a word or a gap among the moves is listed as [`Move::UNREADABLE`], and spoils no list.
    pub keeps_bad_moves: bool,
    game: Game,
    notation: Notation,
    base: i64,
    /// What each number below 100 stands for by itself.
    numbered: [Move; 100],
    tokens: MoveTokens,
}

/// The digits of `4453` or `4453.0`. The second has been a float, so it is trusted only if it is too short to have
/// been rounded, and if moves count from 1, so that no leading zero was lost.
#[inline]
pub(super) fn digit_string(value: &[u8], base: i64) -> &[u8] {
    let text = value.trim_ascii();
    match text.strip_suffix(b".0") {
        Some(digits) if base == 1 && digits.len() <= f64::DIGITS as usize => digits,
        _ => text,
    }
}

/// The `4` of `4,0`.
pub(super) fn before_decimal_comma(value: &[u8]) -> Option<&[u8]> {
    value.trim_ascii().strip_suffix(b",0").filter(|number| !number.contains(&b','))
}

impl MoveParser {
    pub fn new(game: Game, notation: Notation, base: u8) -> MoveParser {
        let (numbered, tokens) = ([Move::ABSENT; _], MoveTokens::default());
        let mut parser =
            MoveParser { keeps_bad_moves: false, game, notation, base: base.into(), numbered, tokens };
        parser.numbered = std::array::from_fn(|number| parser.of_number(number as i64));
        parser
    }

    /// Fills `moves` with those of a field. `None` if it holds anything else.
    #[inline]
    pub fn parse(&mut self, value: &[u8], moves: &mut Vec<Move>) -> Option<()> {
        moves.clear();
        self.tokens.names.clear();
        let value = match self.notation.numbers {
            Numbers::DecimalCommas => before_decimal_comma(value).unwrap_or(value),
            _ => value,
        };
        if self.notation.numbers == Numbers::Digits {
            let digits = digit_string(value, self.base);
            moves.extend(digits.iter().map(|digit| self.numbered[usize::from(digit & 15)]));
            return digits.iter().all(u8::is_ascii_digit).then_some(());
        }
        if self.notation.numbers == Numbers::Letters {
            return lettered_columns(value, self.game.size()).map(|columns| *moves = columns);
        }
        if !self.notation.numbers.are_paired() && self.parse_plain(value, moves) {
            return Some(());
        }
        match self.parse_any(value, moves, false) {
            None if self.keeps_bad_moves => self.parse_any(value, moves, true),
            parsed => parsed,
        }
    }

    /// Where the name of each move's agent is in the last value, if it has names.
    pub fn names(&self) -> &[Range<usize>] {
        &self.tokens.names
    }

    /// The usual case, such as `4 0 8` or `[4, 0, 8]`, in one pass. Returns false if the value is another.
    #[inline]
    fn parse_plain(&self, value: &[u8], moves: &mut Vec<Move>) -> bool {
        let (mut number, mut digits) = (0, 0);
        for &byte in if let [b'[', list @ .., b']'] = value { list } else { value } {
            match byte {
                b'0'..=b'9' if digits < 2 => {
                    (number, digits) = (10 * number + usize::from(byte - b'0'), digits + 1)
                }
                b' ' | b',' | b';' | b'|' | b'-' if digits > 0 => {
                    moves.push(self.numbered[number]);
                    (number, digits) = (0, 0);
                }
                b' ' => {}
                _ => return false,
            }
        }
        if digits > 0 {
            moves.push(self.numbered[number]);
        }
        true
    }

    /// If `allows_bad`, a word may stand in the place of a move.
    pub(super) fn parse_any(&mut self, value: &[u8], moves: &mut Vec<Move>, allows_bad: bool) -> Option<()> {
        tokenize(value, allows_bad, &mut self.tokens)?;
        moves.clear();
        self.read_items(moves)?;
        let MoveTokens { items, names, is_cut, .. } = &self.tokens;
        // A sentence with a number in it is no game, but a list in brackets may have nothing but failed tries.
        let is_list = value.trim_ascii().starts_with(b"[");
        let words = items.iter().filter(|&&item| item == Item::Bad).count();
        let readable = moves.iter().filter(|it| it.is_readable()).count();
        let is_prose = words > 0 && words >= readable && !moves[0].is_readable() && names.is_empty();
        // Among pairs, `(None, None)` may be one attempt or two.
        let is_unclear =
            self.notation.numbers.are_paired() && moves.windows(2).any(|two| two == [Move::UNREADABLE; 2]);
        if *is_cut || (is_prose && !is_list) || is_unclear {
            return None;
        }
        self.assign_tags(moves, readable)
    }

    /// Makes a move of each item, or of each pair of numbers.
    fn read_items(&self, moves: &mut Vec<Move>) -> Option<()> {
        let is_padding = |item: &&Item| match **item {
            Item::Number(number, _) => whole(number).is_some_and(|it| self.notation.padding.contains(&it)),
            _ => **item == Item::Missing,
        };
        let mut items = self.tokens.items.iter();
        let trailing = items.clone().rev().take_while(is_padding).count();
        while let Some(&item) = items.next() {
            moves.push(match item {
                Item::Number(first, _) if self.notation.numbers.are_paired() => {
                    let &Item::Number(second, _) = items.next()? else { return None };
                    self.of_pair([whole(first)?, whole(second)?])?
                }
                Item::Number(number, _) => self.of_number(whole(number)?),
                Item::Keyed(row, column) => self.at(row, column),
                Item::Column(column) if self.game.has_gravity() => self.at(self.base, column),
                Item::Lettered(column, C) if self.notation.numbers == Numbers::ColumnsAfterC => {
                    self.at(self.base, column)
                }
                Item::Lettered(row, column) => self.at(row, column + self.base),
                Item::Missing if !self.keeps_bad_moves || items.len() < trailing => Move::ABSENT,
                Item::Missing | Item::Bad => Move::UNREADABLE,
                Item::Flag(_) | Item::Column(_) => return None,
            });
        }
        Some(())
    }

    /// Gives the moves their sides and names. A tag may stand before its move or after it, so only their number
    /// tells which belongs to which: there must be one for each readable move, or for each attempt.
    fn assign_tags(&mut self, moves: &mut [Move], readable: usize) -> Option<()> {
        let MoveTokens { sides, names, .. } = &mut self.tokens;
        let attempts = moves.iter().rposition(|it| !it.is_absent()).map_or(0, |last| last + 1);
        let fits = |tags: usize| [0, readable, attempts, moves.len()].contains(&tags);
        if !fits(sides.len()) || !fits(names.len()) {
            return None;
        }
        if (1..attempts).contains(&names.len()) {
            let mut given = std::mem::take(names).into_iter();
            for played in &*moves {
                let name = if played.is_readable() { given.next() } else { None };
                names.push(name.unwrap_or(0..0));
            }
        }
        let tagged = moves.iter_mut().filter(|it| sides.len() >= attempts || it.is_readable());
        for (played, word) in tagged.zip(&*sides) {
            *played = played.made_by(Some(word.side_given(self.notation.red)));
        }
        Some(())
    }

    fn of_number(&self, number: i64) -> Move {
        if self.notation.padding.contains(&number) {
            return Move::ABSENT;
        }
        if self.notation.numbers == Numbers::DigitPairs {
            return self.at(number / 10, number % 10);
        }
        Move::at(self.index(number).filter(|&cell| cell < self.game.move_count()))
    }

    fn of_pair(&self, pair: [i64; 2]) -> Option<Move> {
        if pair[0] == pair[1] && self.notation.padding.contains(&pair[0]) {
            return Some(Move::ABSENT);
        }
        let Numbers::SidesAndColumns { at, sides } = self.notation.numbers else {
            return Some(self.at(pair[0], pair[1]));
        };
        let side = sides.iter().position(|&side| i64::from(side) == pair[at])?;
        Some(self.at(self.base, pair[1 - at]).made_by(Some(Player::BOTH[side])))
    }

    /// The move at a row and a column, as the file numbers them.
    #[inline]
    pub fn at(&self, row: i64, column: i64) -> Move {
        let place = self.index(row).zip(self.index(column));
        Move::at(place.and_then(|(row, column)| self.game.size().cell(row, column)))
    }

    #[inline]
    fn index(&self, number: i64) -> Option<usize> {
        usize::try_from(number.saturating_sub(self.base)).ok()
    }
}
