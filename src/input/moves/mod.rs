//! The one parser of moves, for the lists of `--history` and the single moves of `--grade`.

mod landing;
mod letters;
mod lexer;
mod notation;
mod sides;
#[cfg(test)]
mod tests;
mod tokens;

pub(crate) use landing::{land_all, landing};
pub(crate) use letters::lettered_columns;
pub(crate) use notation::{Notation, Numbers, are_weights};

use std::ops::Range;

use self::lexer::{tokenize, tokens_of};
use self::tokens::{C, Item, MoveTokens, whole};
use crate::game::{Game, Player, Size};

/// One move of a list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Listed {
    /// A cell, or one of the constants. Under gravity a column is its top cell, and has yet to [land](landing()).
    pub cell: u8,
    /// The side that is said to make it.
    pub side: Option<Player>,
}

impl Listed {
    /// Every cell of any board is below this.
    pub const OFF_BOARD: u8 = Size::MAX_CELLS as u8;
    /// What fills a list after its last move.
    pub const PADDING: u8 = Listed::OFF_BOARD + 1;
    /// For callers that must keep a place for a field that is no move.
    pub const UNREADABLE: u8 = Listed::OFF_BOARD + 2;

    #[inline]
    pub fn on(cell: u8) -> Listed {
        Listed { cell, side: None }
    }
}

#[derive(Clone)]
pub(crate) struct MoveParser {
    /// Whether a word or a gap among the moves is listed as [`Listed::UNREADABLE`].
    pub keeps_bad_moves: bool,
    game: Game,
    notation: Notation,
    base: i64,
    /// What each number below 100 stands for by itself.
    cells: [u8; 100],
    tokens: MoveTokens,
}

impl MoveParser {
    pub fn new(game: Game, notation: Notation, base: u8) -> MoveParser {
        let tokens = MoveTokens::default();
        let mut parser =
            MoveParser { keeps_bad_moves: false, game, notation, base: base.into(), cells: [0; _], tokens };
        parser.cells = std::array::from_fn(|number| parser.cell(number as i64));
        parser
    }

    /// Fills `moves` with those of a field. `None` if it holds anything else.
    #[inline]
    pub fn parse(&mut self, value: &[u8], moves: &mut Vec<Listed>) -> Option<()> {
        moves.clear();
        self.tokens.names.clear();
        if self.notation.numbers == Numbers::Digits {
            let digits = notation::digit_string(value, self.base);
            moves.extend(digits.iter().map(|digit| Listed::on(self.cells[usize::from(digit & 15)])));
            return digits.iter().all(u8::is_ascii_digit).then_some(());
        }
        if self.notation.numbers == Numbers::Letters {
            let columns = lettered_columns(value, self.game.size())?;
            moves.extend(columns.into_iter().map(Listed::on));
            return Some(());
        }
        if !self.notation.numbers.are_paired() && self.parse_plain(value, moves) {
            return Some(());
        }
        self.parse_any(value, moves, false)
            .or_else(|| self.keeps_bad_moves.then(|| self.parse_any(value, moves, true))?)
    }

    /// Where the name of each move's agent is in the last value, if it has names.
    pub fn names(&self) -> &[Range<usize>] {
        &self.tokens.names
    }

    /// The usual case, such as `4 0 8` or `[4, 0, 8]`, in one pass. Returns false if the value is another.
    #[inline]
    fn parse_plain(&self, value: &[u8], moves: &mut Vec<Listed>) -> bool {
        let (mut number, mut digits) = (0, 0);
        for &byte in if let [b'[', list @ .., b']'] = value { list } else { value } {
            match byte {
                b'0'..=b'9' if digits < 2 => {
                    (number, digits) = (10 * number + usize::from(byte - b'0'), digits + 1)
                }
                b' ' | b',' | b';' | b'|' | b'-' if digits > 0 => {
                    moves.push(Listed::on(self.cells[number]));
                    (number, digits) = (0, 0);
                }
                b' ' => {}
                _ => return false,
            }
        }
        moves.extend((digits > 0).then(|| Listed::on(self.cells[number])));
        true
    }

    fn parse_any(&mut self, value: &[u8], moves: &mut Vec<Listed>, allows_bad: bool) -> Option<()> {
        moves.clear();
        tokenize(value, self.notation.sides, allows_bad, &mut self.tokens)
            .filter(|()| !self.tokens.is_cut)?;
        let is_padding = |item: &Item| match *item {
            Item::Number(number, _) => whole(number).is_some_and(|it| self.notation.padding.covers(it)),
            _ => *item == Item::Missing,
        };
        let trailing = self.tokens.items.iter().rev().take_while(|item| is_padding(item)).count();
        let mut items = self.tokens.items.iter();
        while let Some(&item) = items.next() {
            moves.push(Listed::on(match item {
                Item::Number(row, _) if self.notation.numbers.are_paired() => {
                    let &Item::Number(column, _) = items.next()? else { return None };
                    match (whole(row)?, whole(column)?) {
                        (row, column) if row == column && self.notation.padding.covers(row) => {
                            Listed::PADDING
                        }
                        (first, second) if let Numbers::SidesAndColumns(numbers) = self.notation.numbers => {
                            let (side, column) = numbers.split([first, second])?;
                            self.tokens.sides.push(side);
                            self.at(self.base, column)
                        }
                        (row, column) => self.at(row, column),
                    }
                }
                Item::Number(number, _) => self.cell(whole(number)?),
                Item::Keyed(row, column) => self.at(row, column),
                Item::Column(column) if self.game.has_gravity() => self.at(self.base, column),
                Item::Lettered(column, C) if self.notation.numbers == Numbers::ColumnsAfterC => {
                    self.at(self.base, column)
                }
                Item::Lettered(row, column) => self.at(row, column + self.base),
                Item::Missing if !self.keeps_bad_moves || items.len() < trailing => Listed::PADDING,
                Item::Missing | Item::Bad => Listed::UNREADABLE,
                Item::Flag(_) | Item::Column(_) => return None,
            }));
        }
        let is_move = |listed: &Listed| listed.cell < Listed::PADDING;
        let played = moves.iter().filter(|listed| is_move(listed)).count();
        let MoveTokens { sides, names, items, .. } = &mut self.tokens;
        // A sentence with a number in it is no game.
        let words = items.iter().filter(|&&item| item == Item::Bad).count();
        let is_prose = words > 0 && words >= played && !is_move(&moves[0]) && names.is_empty();
        // Among pairs, `(None, None)` may be one attempt or two.
        let is_unclear = self.notation.numbers.are_paired()
            && moves.windows(2).any(|two| two.iter().all(|listed| listed.cell == Listed::UNREADABLE));
        // A tag may stand before its move or after it, so all moves must have one, or none.
        let tried =
            moves.iter().rposition(|listed| listed.cell != Listed::PADDING).map_or(0, |last| last + 1);
        let fits = |tags: usize| [0, played, tried, moves.len()].contains(&tags);
        if is_prose || is_unclear || !fits(sides.len()) || !fits(names.len()) {
            return None;
        }
        if (1..tried).contains(&names.len()) {
            let mut given = std::mem::take(names).into_iter();
            names
                .extend(moves.iter().map(|it| if is_move(it) { given.next() } else { None }.unwrap_or(0..0)));
        }
        let tagged = moves.iter_mut().filter(|listed| sides.len() >= tried || is_move(listed));
        tagged.zip(&*sides).for_each(|(listed, &side)| listed.side = Some(side));
        Some(())
    }

    /// What a number stands for by itself.
    fn cell(&self, number: i64) -> u8 {
        match usize::try_from(number.saturating_sub(self.base)) {
            _ if self.notation.padding.covers(number) => Listed::PADDING,
            _ if self.notation.numbers == Numbers::DigitPairs => self.at(number / 10, number % 10),
            Ok(cell) if cell < self.game.move_count() => cell as u8,
            _ => Listed::OFF_BOARD,
        }
    }

    /// The cell at a row and a column, as the file numbers them.
    #[inline]
    pub fn at(&self, row: i64, column: i64) -> u8 {
        let index = |number: i64| usize::try_from(number.saturating_sub(self.base)).ok();
        let cell = index(row).zip(index(column)).and_then(|(row, column)| self.game.size().cell(row, column));
        cell.map_or(Listed::OFF_BOARD, |cell| cell as u8)
    }
}

/// The numbers of a list of flags, probabilities or scores. One that is missing is never the greatest.
pub(crate) fn weights(value: &[u8]) -> Option<Vec<f64>> {
    let weight = |item| match item {
        Item::Number(number, _) => Some(number),
        Item::Flag(is_set) => Some(u8::from(is_set).into()),
        Item::Missing => Some(f64::NEG_INFINITY),
        Item::Keyed(..) | Item::Column(_) | Item::Lettered(..) | Item::Bad => None,
    };
    tokens_of(value)?.items.into_iter().map(weight).collect()
}
