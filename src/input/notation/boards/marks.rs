use std::fmt;
use std::str::FromStr;

use crate::input::Token;

/// The symbols that a file uses, written `X,O,EMPTY`: `x,o,b` or `1,-1,0`.
///
/// More symbols for an empty cell may follow. A range such as `1-9` means that an empty cell shows
/// its own number. Case, padding and the spelling of numbers don't matter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marks {
    pub(crate) x: Token,
    pub(crate) o: Token,
    pub(crate) empty: Vec<Token>,
    /// The first and last numbers of the cells, if empty ones show them.
    pub(crate) numbered: Option<(u8, u8)>,
}

/// Why a text is not a list of [`Marks`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("give three different symbols, for x, o and an empty cell, such as 1,-1,0")]
pub struct ParseMarksError;

/// What a token means in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symbol {
    pub is_x: bool,
    pub is_o: bool,
    /// The cells in which it may stand, as bits.
    pub fits: u64,
}

impl Symbol {
    pub const UNKNOWN: Symbol = Symbol { is_x: false, is_o: false, fits: 0 };
}

impl Marks {
    pub(crate) fn new(x: &Token, o: &Token, empty: &Token) -> Marks {
        Marks { x: x.clone(), o: o.clone(), empty: vec![empty.clone()], numbered: None }
    }

    pub(crate) fn symbol(&self, token: &Token) -> Symbol {
        let (is_x, is_o) = (*token == self.x, *token == self.o);
        let own_cell = || {
            let cell = token.whole_number()? - i64::from(self.numbered?.0);
            1u64.checked_shl(cell.try_into().ok()?)
        };
        let fits =
            if is_x || is_o || self.empty.contains(token) { u64::MAX } else { own_cell().unwrap_or(0) };
        Symbol { is_x, is_o, fits }
    }

    /// The marks of x, o and an empty cell, if they are three small numbers.
    pub(crate) fn numbers(&self) -> Option<[i8; 3]> {
        let ([empty], None) = (&self.empty[..], self.numbered) else { return None };
        let number = |token: &Token| token.as_str().parse().ok();
        Some([number(&self.x)?, number(&self.o)?, number(empty)?])
    }

    /// If they number so many planes of flags: those of x, of o and, if there are three, of empty cells, from 0.
    pub(crate) fn planes(&self, count: usize) -> Option<Vec<usize>> {
        let [x, o, empty] = self.numbers()?.map(|number| number as u8 as usize);
        let fits = x.min(o) >= 1 && x.max(o).max(empty) <= count;
        fits.then(|| [x - 1, o - 1, 5 - x - o][..count].to_vec())
    }

    pub(crate) fn blank_is_empty(&self) -> bool {
        self.empty.iter().any(Token::is_blank)
    }
}

impl FromStr for Marks {
    type Err = ParseMarksError;

    fn from_str(text: &str) -> Result<Marks, ParseMarksError> {
        let tokens: Vec<Token> = text.split(',').map(Token::from).collect();
        let [x, o, _, ..] = &tokens[..] else { return Err(ParseMarksError) };
        let repeats = (1..tokens.len()).any(|i| tokens[..i].contains(&tokens[i]));
        if repeats || x.is_blank() || o.is_blank() {
            return Err(ParseMarksError);
        }
        let range = |token: &Token| {
            let (first, last) = token.as_str().split_once('-')?;
            Some((first.parse().ok()?, last.parse().ok()?))
        };
        let empty = tokens[2..].iter().filter(|token| range(token).is_none()).cloned().collect();
        Ok(Marks { x: x.clone(), o: o.clone(), empty, numbered: tokens[2..].iter().find_map(range) })
    }
}

impl fmt::Display for Marks {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{},{}", self.x, self.o)?;
        self.empty.iter().try_for_each(|token| write!(f, ",{token}"))?;
        self.numbered.map_or(Ok(()), |(first, last)| write!(f, ",{first}-{last}"))
    }
}
