//! The numbers, squares and tags in the text of some moves. What a bare number stands for is left to
//! the file's [`Notation`](super::Notation).

use std::ops::Range;

use crate::game::{Player, Size};
use crate::input::lexicon::{Naming, SideWord};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Item {
    Number(f64, Separator),
    /// A row and a column that are told apart by their names, as in `<C1R2>`.
    Keyed(i64, i64),
    /// A column with no row, as in `{"column": 4}`.
    Column(i64),
    /// A square such as `a1`: its number, and its letter counted from 0.
    Lettered(i64, i64),
    Flag(bool),
    Missing,
    /// A word in the place of a move, where that is allowed.
    Bad,
}

/// The letter of an [`Item::Lettered`] that may also be short for "column".
pub const C: i64 = 2;

/// What stands between a number and the one before, the tightest bond first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Separator {
    #[default]
    Space,
    Dash,
    Comma,
    Break,
}

/// The tokens of one field.
#[derive(Clone, Default)]
pub struct MoveTokens {
    pub items: Vec<Item>,
    /// The tags, in order: sides, and where the names of agents are in the text.
    pub sides: Vec<SideWord>,
    pub names: Vec<Range<usize>>,
    /// The deepest nesting of brackets.
    pub depth: usize,
    /// Whether a bracket lacks its other half, as in a list that has lost its start or its end.
    pub is_cut: bool,
    /// The places of the items that may only count the moves: `1.`, `1)` or `1: `.
    pub ordinals: Vec<usize>,
    /// The keys of moves in the brackets that are open.
    pub keys: Vec<MoveKey>,
    /// Sides that are written as numbers, each after the place of its key in the lexer's `SIDE_KEYS`.
    pub side_numbers: Vec<(usize, i8)>,
}

#[derive(Clone)]
pub struct MoveKey {
    /// 0 for a row or a column, and then as in the lexer's `MOVE_KEYS`.
    pub rank: usize,
    pub name: &'static str,
    /// How many brackets are open around it, and how many items come before it.
    pub open: u32,
    pub start: usize,
}

impl MoveTokens {
    pub fn clear(&mut self) {
        self.items.clear();
        self.keys.clear();
        self.side_numbers.clear();
        self.sides.clear();
        self.names.clear();
        self.ordinals.clear();
        (self.depth, self.is_cut) = (0, false);
    }

    /// Its whole numbers.
    pub fn numbers(&self) -> impl Iterator<Item = i64> + '_ {
        self.items.iter().filter_map(|item| if let Item::Number(it, _) = item { whole(*it) } else { None })
    }

    /// How many pairs its numbers are grouped in: 0 unless all are.
    pub fn pairs(&self, size: Size) -> usize {
        let separator = |item: &Item| if let Item::Number(_, it) = item { Some(*it) } else { None };
        let separators = Vec::from_iter(self.items.iter().filter_map(separator));
        let are_bound_by = |bond| separators.chunk_by(|_, &it| it == bond).all(|run| run.len() == 2);
        // Dashes also part whole moves, as in `4-0 8-2`.
        let are_small = || self.numbers().all(|number| number <= size.rows().max(size.columns()) as i64);
        let are_paired = are_bound_by(Separator::Comma)
            || (are_bound_by(Separator::Dash) && are_small())
            || (are_bound_by(Separator::Space) && self.depth > 1);
        if are_paired { separators.len() / 2 } else { 0 }
    }

    /// An object is one move. Of `{"move": 1, "cell": 4}`, which ends here, this keeps only the 4, by the order of `MOVE_KEYS`.
    pub fn close_object(&mut self, open: u32, is_braced: bool) -> Option<()> {
        let from = self.keys.partition_point(|key| key.open < open);
        let keys = &self.keys[from..];
        // `[r1c1, r0c0]` and `move=4 move=0` are lists.
        let is_list = keys.iter().all(|key| key.name == keys[0].name && (key.rank == 0 || !is_braced));
        if keys.len() > 1 && !is_list {
            let (start, rank) = (keys[0].start, keys.iter().map(|key| key.rank).min()?);
            let ends = keys[1..].iter().map(|key| key.start).chain([self.items.len()]);
            let surest = keys.iter().zip(ends).filter(|(key, end)| key.rank == rank && key.start < *end);
            let mut values = surest.map(|(key, end)| key.start..end);
            let kept = values.next().filter(|kept| kept.len() <= 2)?;
            let agree = values.all(|other| self.items[other] == self.items[kept.clone()]);
            (agree && self.ordinals.last().is_none_or(|&at| at < start)).then_some(())?;
            self.items.truncate(kept.end);
            self.items.drain(start..kept.start);
        }
        self.keys.truncate(from);
        Some(())
    }

    /// Keeps only the sides that are named in the surest way, as the `X` of `('red', 'X', 4)`. Without words for
    /// them, it takes those that are bare numbers, as in `{"player": 2}`.
    pub fn settle_sides(&mut self, text: &[u8]) -> Option<()> {
        let MoveTokens { side_numbers: numbers, sides, .. } = self;
        if let Some(surest) = sides.iter().map(|word| word.naming).max() {
            sides.retain(|word| word.naming == surest);
            return Some(());
        }
        let surest = numbers.iter().map(|&(key, _)| key).max().unwrap_or(0);
        numbers.retain(|&(key, _)| key == surest);
        // Outside a list, nothing shows whether 1 goes with 0 or with 2.
        if matches!(numbers[..], [(_, 1)]) && !text.trim_ascii_start().starts_with(b"[") {
            return Some(());
        }
        let has_zero = numbers.iter().any(|&(_, number)| number == 0);
        for &(_, number) in &*numbers {
            let side = match (number, has_zero) {
                (0, _) | (1, false) => Player::X,
                (1, true) | (_, false) => Player::O,
                _ => return None,
            };
            sides.push(SideWord { side, naming: Naming::Number });
        }
        Some(())
    }

    /// Drops the numbering of `1. 4 2. 0`. NumPy's `[1. 2. 0.]` has a dot on every number, and stays.
    pub fn drop_ordinals(&mut self, are_needed: bool) -> Option<()> {
        let MoveTokens { items, ordinals, .. } = self;
        if ordinals.is_empty() || (ordinals.len() == items.len() && !are_needed) {
            return Some(());
        }
        let number = |at: usize| if let Item::Number(number, _) = items[at] { number } else { f64::NAN };
        let ends = ordinals[1..].iter().copied().chain([items.len()]);
        let counts_up = ordinals
            .iter()
            .zip(ends)
            .enumerate()
            .all(|(count, (&at, end))| number(at) == number(0) + count as f64 && end > at + 1);
        if !(ordinals[0] == 0 && number(0) <= 1.0 && counts_up) {
            // Dots that only mark floats, among fractions or missing values.
            let is_float = |(at, item): (usize, &Item)| {
                ordinals.binary_search(&at).is_ok()
                    || !matches!(item, Item::Number(it, _) if it.fract() == 0.0)
            };
            return (!are_needed && items.iter().enumerate().all(is_float)).then_some(());
        }
        if !are_needed && items.iter().any(|item| matches!(item, Item::Number(it, _) if it.fract() != 0.0)) {
            return Some(());
        }
        let mut places = 0..;
        items.retain(|_| places.next().is_some_and(|at| ordinals.binary_search(&at).is_err()));
        Some(())
    }
}

pub fn whole(number: f64) -> Option<i64> {
    (number.fract() == 0.0).then_some(number as i64)
}
