//! Fields that don't list their cells one by one: a number whose digits are the cells, and lists of flags.

use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use crate::game::{Board, First, Game, Illegal, Player, Size, State};
use crate::input::RowKind;

/// How whole numbers stand for a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum BoardCode {
    /// One number, whose lowest digit in base 3 is cell 0.
    Base3,
    /// A number for each side, in which bit n is cell n.
    Bits,
    /// A number for each side, as solvers of Connect Four keep it: column by column, each from the bottom and with
    /// a spare bit on top.
    Bitboard,
    /// One number, whose decimal digits are the cells in order. Its leading zeros may be lost.
    Digits,
    /// Two numbers like those of `Bitboard`: the discs of the side to move, and all discs.
    Mask,
}

/// The digits of a whole number, which a table may write as `17.0` or `19,682`. One with an exponent may
/// have been rounded, so it has none.
pub(crate) fn digits_in(value: &[u8]) -> Option<Vec<u8>> {
    let value = value.trim_ascii();
    let mut groups = value.strip_suffix(b".0").unwrap_or(value).split(|&byte| byte == b',');
    let is_digits = |group: &&[u8]| !group.is_empty() && group.iter().all(u8::is_ascii_digit);
    let mut digits = groups.next().filter(is_digits)?.to_vec();
    for thousands in groups {
        digits.extend(Some(thousands).filter(|group| group.len() == 3 && is_digits(group))?);
    }
    Some(digits)
}

impl BoardCode {
    /// Whether a board takes two numbers.
    pub(crate) fn is_by_side(self) -> bool {
        matches!(self, BoardCode::Bits | BoardCode::Bitboard | BoardCode::Mask)
    }

    /// The digit of each cell, unless `value` is no number or has digits that no cell does.
    pub(crate) fn cells(self, size: Size, value: &[u8]) -> Option<Vec<u8>> {
        let (digits, cells) = (digits_in(value)?, size.cells());
        let base = match self {
            BoardCode::Base3 => 3,
            BoardCode::Bits | BoardCode::Bitboard | BoardCode::Mask => 2,
            BoardCode::Digits => {
                return Some([vec![b'0'; cells.checked_sub(digits.len())?], digits].concat());
            }
        };
        let mut number: u128 = str::from_utf8(&digits).ok()?.parse().ok()?;
        if matches!(self, BoardCode::Bitboard | BoardCode::Mask) {
            let bit = |(row, column)| column * (size.rows() + 1) + size.rows() - 1 - row;
            let bits = Vec::from_iter((0..cells).map(|cell| (number >> bit(size.locate(cell))) as u8 & 1));
            let has_all = bits.iter().map(|&bit| u32::from(bit)).sum::<u32>() == number.count_ones();
            return has_all.then(|| bits.iter().map(|bit| b'0' + bit).collect());
        }
        let lowest_first = Vec::from_iter((0..cells).map(|_| {
            let digit = (number % base) as u8;
            number /= base;
            b'0' + digit
        }));
        (number == 0).then_some(lowest_first)
    }
}

/// Where the axis of the planes is in an array of flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum PlaneAxis {
    /// The flags of a plane stand together, as in 2x6x7.
    First,
    /// The flags of a cell stand together, as in 6x7x2.
    Last,
}

/// A field with one or more flags for each cell: a plane of flags for x, one for o, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Planes {
    pub count: usize,
    /// Whether the flags of a cell stand together, as in an array of 3x3x2. Else those of a plane do.
    pub is_by_cell: bool,
    /// Whether the last plane is all set or all clear, and tells whose turn it is rather than where marks are.
    pub ends_in_turn: bool,
    /// How that plane is read, if it is.
    pub turn: Option<TurnPlane>,
}

/// How the last of some planes tells whose turn it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TurnPlane {
    /// The side to move where it is set.
    pub set_for: Player,
    /// Whether the boards are from the mover's side. The plane then calls the side that started x, whatever its marks.
    pub is_movers_view: bool,
}

impl TurnPlane {
    /// The side to move if x started, from the number of all marks.
    pub fn side_by_count(board: Board) -> Player {
        Player::BOTH[board.occupied().len() % 2]
    }

    /// The kind of a row, by what its last plane says of the turn.
    #[cold]
    pub fn row_kind(self, is_set: bool, board: Board, game: &Game) -> RowKind {
        let side = if is_set { self.set_for } else { !self.set_for };
        let is_in_play = || matches!(game.check(board, First::Either), Ok(State::InPlay(_)));
        match self.is_movers_view {
            false => RowKind::Turn(side),
            true if side != TurnPlane::side_by_count(board) && is_in_play() => {
                RowKind::Illegal(Illegal::WrongTurn)
            }
            true => RowKind::Board,
        }
    }
}

impl Planes {
    /// For each cell, the digit of the plane that has it, from 1. It is 0 if none has, and `?` if several have.
    pub(super) fn cells(self, flags: Vec<bool>) -> Option<Vec<u8>> {
        if !flags.len().is_multiple_of(self.count) {
            return None;
        }
        let cells = flags.len() / self.count;
        let digit = |cell| self.plane_of(cell, cells, |at| flags[at]).map_or(b'?', |plane| b'0' + plane);
        Some((0..cells).map(digit).collect())
    }

    /// That number for one of so many `cells`, from the `flag` at each place.
    #[inline]
    pub fn plane_of(self, cell: usize, cells: usize, flag: impl Fn(usize) -> bool) -> Option<u8> {
        let (cell_step, plane_step) = if self.is_by_cell { (self.count, 1) } else { (1, cells) };
        let is_set = |cell: usize, plane: usize| flag(cell * cell_step + plane * plane_step);
        let marked = self.count - usize::from(self.ends_in_turn);
        let set = (0..marked).fold(0u8, |set, plane| set | u8::from(is_set(cell, plane)) << plane);
        let is_torn = self.ends_in_turn && is_set(cell, marked) != is_set(0, marked);
        (set.count_ones() <= 1 && !is_torn).then_some((u8::BITS - set.leading_zeros()) as u8)
    }
}
