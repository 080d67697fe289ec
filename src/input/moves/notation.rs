//! What the bare numbers among a file's moves stand for, and how its values show that.

use std::collections::BTreeSet;

use super::lexer::tokens_with;
use super::sides::{SideNumbers, SideWords};
use super::tokens::{C, Item, MoveTokens, Separator, whole};
use super::{Listed, MoveParser, land_all, lettered_columns};
use crate::game::{Game, Player, Size};

/// How a file writes moves. Squares such as `a1` and tags are read under any notation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Notation {
    pub numbers: Numbers,
    pub padding: Padding,
    /// Whether each move comes with the name of its agent.
    pub has_names: bool,
    pub sides: SideWords,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Numbers {
    /// `4 0 8`, which under gravity are columns.
    Cells,
    /// `408`
    Digits,
    /// `(1,1) (0,0)`
    RowsAndColumns,
    /// `11 00`
    DigitPairs,
    /// `ddec`: under gravity, letters may stand for the columns.
    Letters,
    /// `C4 C4 C5`, under gravity.
    ColumnsAfterC,
    /// `(1, 4) (2, 4)`, under gravity.
    SidesAndColumns(SideNumbers),
}

impl Numbers {
    pub(super) fn are_paired(self) -> bool {
        matches!(self, Numbers::RowsAndColumns | Numbers::SidesAndColumns(_))
    }
}

/// The numbers that may fill a list after its last move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Padding {
    None,
    MinusOne,
    /// 0 as well, where moves count from 1.
    Zero,
}

impl Padding {
    pub(super) fn covers(self, number: i64) -> bool {
        (number == -1 && self != Padding::None) || (number == 0 && self == Padding::Zero)
    }
}

/// The text of a string of digits. One that has passed through a float is sound if no digit was rounded and no
/// leading zero lost.
#[inline]
pub(super) fn digit_string(value: &[u8], base: i64) -> &[u8] {
    let text = value.trim_ascii();
    text.strip_suffix(b".0")
        .filter(|digits| base == 1 && digits.len() <= f64::DIGITS as usize)
        .unwrap_or(text)
}

/// Whether a sixth of some values pass a test, which is more than stray damage explains.
fn are_many<T>(values: &[T], test: impl Fn(&T) -> bool) -> bool {
    let passing = values.iter().filter(|value| test(value)).count();
    passing > 0 && 6 * passing >= values.len()
}

fn numbers(tokens: &MoveTokens) -> impl Iterator<Item = i64> + '_ {
    tokens
        .items
        .iter()
        .filter_map(|item| if let Item::Number(number, _) = item { whole(*number) } else { None })
}

/// How many pairs its numbers are grouped in: 0 unless all are.
fn pairs(tokens: &MoveTokens, size: Size) -> usize {
    let separator = |item: &Item| if let Item::Number(_, separator) = item { Some(*separator) } else { None };
    let separators = Vec::from_iter(tokens.items.iter().filter_map(separator));
    let are_bound_by =
        |bond: Separator| separators.chunk_by(|_, &separator| separator == bond).all(|run| run.len() == 2);
    // Dashes also part whole moves, as in `4-0 8-2`.
    let are_small = || numbers(tokens).all(|number| number <= size.rows().max(size.columns()) as i64);
    let are_paired = are_bound_by(Separator::Comma)
        || (are_bound_by(Separator::Dash) && are_small())
        || (are_bound_by(Separator::Space) && tokens.depth > 1);
    usize::from(are_paired) * separators.len() / 2
}

/// Whether numbers are each a row and a column: many are past the last cell, but their digits fit the grid.
fn are_digit_pairs(all: &[MoveTokens], game: Game) -> bool {
    let size = game.size();
    let numbers = Vec::from_iter(all.iter().flat_map(numbers).filter(|&number| number >= 0));
    let is_large = |number: &i64| *number > size.cells() as i64;
    let misfits =
        numbers.iter().filter(|&it| it / 10 > size.rows() as i64 || it % 10 > size.columns() as i64);
    !game.has_gravity()
        && are_many(&numbers, is_large)
        && BTreeSet::from_iter(numbers.iter().copied().filter(is_large)).len() > 1
        && 10 * misfits.count() <= numbers.len()
}

/// Whether there is gravity, and more values are letters of columns than others have a digit.
fn are_letters<'a>(values: impl Iterator<Item = &'a [u8]> + Clone, game: Game) -> bool {
    let has_column = |columns: Vec<u8>| columns.iter().any(|&column| column < Listed::OFF_BOARD);
    let is_lettered = |value: &&[u8]| lettered_columns(value, game.size()).is_some_and(has_column);
    let numbered = values.clone().filter(|value| value.iter().any(u8::is_ascii_digit) && !is_lettered(value));
    game.has_gravity() && values.filter(is_lettered).count() > numbered.count()
}

/// The number of each square, if there is gravity and nearly all are in column c.
fn numbers_after_c<'a>(all: impl IntoIterator<Item = &'a MoveTokens>, game: Game) -> Vec<i64> {
    let items = Vec::from_iter(all.into_iter().flat_map(|it| &it.items).filter(|&&it| it != Item::Missing));
    let after_c = |item: &&Item| if let Item::Lettered(number, C) = **item { Some(number) } else { None };
    let numbers = Vec::from_iter(items.iter().filter_map(after_c));
    if game.has_gravity() && 10 * numbers.len() > 9 * items.len() { numbers } else { Vec::new() }
}

/// Whether many lists can't be played if they name the row of each disc.
fn miss_their_rows(rows: &[Vec<impl AsRef<[u8]>>], notation: Notation, game: Game, base: u8) -> bool {
    are_many(rows, |row| {
        let (mut parser, mut moves, mut all) =
            (MoveParser::new(game, notation, base), Vec::new(), Vec::new());
        for value in row {
            parser.parse(value.as_ref(), &mut moves);
            all.append(&mut moves);
        }
        all.iter().any(|it| it.cell == Listed::OFF_BOARD) || !land_all(&mut all, &game)
    })
}

/// The words by which lists name the sides. Of colours, x is red unless yellow clearly is the one that starts.
fn side_words(rows: &[Vec<impl AsRef<[u8]>>], game: Game) -> SideWords {
    let shown = |words: SideWords| {
        // `r4` alone may be a row, so only lists with both sides tell.
        let starter = |row: &Vec<_>| {
            let tokens = row.iter().filter_map(|value| tokens_with(AsRef::<[u8]>::as_ref(value), words));
            let sides = Vec::from_iter(tokens.flat_map(|tokens| tokens.sides));
            Player::BOTH.iter().all(|side| sides.contains(side)).then(|| sides[0])
        };
        let starters = Vec::from_iter(rows.iter().filter_map(starter));
        let by_o = starters.iter().filter(|&&side| side == Player::O).count();
        let is_swapped = words == SideWords::COLOURS && 4 * by_o > 3 * starters.len();
        (starters.len(), if is_swapped { words.swapped() } else { words })
    };
    SideWords::all(game).map(shown).max_by_key(|&(lists, _)| lists).unwrap_or_default().1
}

/// Whether lists of numbers end in zeros that can't be moves, and hardly have any elsewhere.
fn end_in_zeros(lists: &[Vec<i64>], per_move: usize, game: Game) -> bool {
    let (cells, last_move) = (game.size().cells(), game.move_count() as i64);
    let trailing = |list: &Vec<i64>| list.iter().rev().take_while(|&&number| number == 0).count();
    let shows_padding = |list: &Vec<i64>| {
        trailing(list) >= 2 * per_move
            || (trailing(list) == 1 && list.len() == cells && list.contains(&last_move))
    };
    let inside = lists.iter().filter(|list| list[..list.len() - trailing(list)].contains(&0));
    are_many(lists, shows_padding) && 20 * inside.count() <= lists.len()
}

/// Whether a value has a flag, a probability or a score for each move, and so is no list of moves.
pub(crate) fn are_weights(value: &[u8], game: Game) -> bool {
    super::weights(value).is_some_and(|weights| {
        let is_like_move =
            |(at, weight): (usize, &f64)| weight.fract() == 0.0 && !weights[..at].contains(weight);
        weights.len() == game.move_count() && !weights.iter().enumerate().all(is_like_move)
    })
}

/// What the numbers stand for in values that each hold the move of one row.
fn numbers_of_moves(values: &[impl AsRef<[u8]>], game: Game, sides: SideWords) -> Numbers {
    let size = game.size();
    let all = Vec::from_iter(values.iter().filter_map(|value| tokens_with(value.as_ref(), sides)));
    let side = size.rows().max(size.columns()) as i64;
    let (mut lists, mut places, mut paired) = (0, 0, 0);
    for tokens in &all {
        let count = numbers(tokens).count();
        lists += usize::from(count > 0);
        places += usize::from(count == 2 && numbers(tokens).all(|number| number <= side));
        paired += usize::from(pairs(tokens, size) > 0);
    }
    // Under gravity any two columns look like a row and a column, so nearly all of several values must.
    let are_places = if game.has_gravity() { 10 * places > 9 * lists.max(4) } else { 2 * places > lists };
    match () {
        _ if are_letters(values.iter().map(AsRef::as_ref), game) => Numbers::Letters,
        // An agent may always play in column c, but not on more rows than there are.
        _ if BTreeSet::from_iter(numbers_after_c(&all, game)).len() > size.rows() => Numbers::ColumnsAfterC,
        _ if are_places || 10 * paired > 9 * lists => Numbers::RowsAndColumns,
        _ if are_digit_pairs(&all, game) => Numbers::DigitPairs,
        _ => Numbers::Cells,
    }
}

impl Notation {
    /// The notation of some lists of moves. Each row has one field with all its moves, or a field for each.
    pub fn of_lists(rows: &[Vec<impl AsRef<[u8]>>], columns: usize, game: Game, base: u8) -> Notation {
        let (size, sides) = (game.size(), side_words(rows, game));
        let tokens = |value: &_| tokens_with(AsRef::<[u8]>::as_ref(value), sides).unwrap_or_default();
        let all = Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.iter().map(tokens))));
        let firsts = Vec::from_iter(all.iter().filter_map(|row| row.first()));
        // `[4, 0]` by itself is two moves.
        let shows_pairs = |it: &&MoveTokens| {
            let is_one_move = columns > 1 || it.depth > 1 || it.sides.len() == 1;
            pairs(it, size) > usize::from(!is_one_move)
        };
        let digits = |row: &Vec<_>| {
            let text = digit_string(AsRef::<[u8]>::as_ref(row.first()?), base.into());
            text.iter().map(|&byte| char::from(byte).to_digit(10).map(i64::from)).collect::<Option<Vec<_>>>()
        };
        let shows_digits = |row: &Vec<_>| digits(row).is_some_and(|digits| digits.len() > 1);
        // `['pass', 4, 0]` starts with a bad move.
        let shows_names =
            |it: &&MoveTokens| it.names.len() > usize::from(it.depth == 1 && it.items.len() > 1);
        let kind = match () {
            _ if are_letters(rows.iter().flatten().map(AsRef::as_ref), game) => Numbers::Letters,
            _ if are_many(&firsts, shows_pairs) => Numbers::RowsAndColumns,
            _ if columns == 1 && game.move_count() <= 10 && are_many(rows, shows_digits) => Numbers::Digits,
            _ if are_digit_pairs(&all.concat(), game) => Numbers::DigitPairs,
            _ => Numbers::Cells,
        };
        let lists = match kind {
            Numbers::Digits => Vec::from_iter(rows.iter().filter_map(digits)),
            _ => Vec::from_iter(all.iter().map(|row| Vec::from_iter(row.iter().flat_map(numbers)))),
        };
        // What looks like a row is taken for something else only if the discs don't land there.
        let rival = match kind {
            Numbers::RowsAndColumns if game.has_gravity() => {
                SideNumbers::of(&lists).map(Numbers::SidesAndColumns)
            }
            _ => (numbers_after_c(all.iter().flatten(), game).len() > 2).then_some(Numbers::ColumnsAfterC),
        };
        let usual = Notation { sides, padding: Padding::MinusOne, ..Notation::plain(kind) };
        let kind = rival.filter(|_| miss_their_rows(rows, usual, game, base)).unwrap_or(kind);
        let per_move = 1 + usize::from(kind.are_paired());
        // A spreadsheet rounds a long string of digits to zeros, but doesn't bring all to one length.
        let is_rounded = |list: &Vec<i64>| list.len() > f64::DIGITS as usize && list.len() != lists[0].len();
        let has_zeros = base == 1
            && !(kind == Numbers::Digits && are_many(&lists, is_rounded))
            && end_in_zeros(&lists, per_move, game);
        Notation {
            padding: if has_zeros { Padding::Zero } else { Padding::MinusOne },
            has_names: columns == 1 && are_many(&firsts, shows_names),
            numbers: kind,
            sides,
        }
    }

    /// The notation of values that each hold the move of one row, or its equally good moves.
    pub fn of_moves(values: &[impl AsRef<[u8]>], game: Game) -> Notation {
        // `R4` is red's move, but `r2c1` is a row and a column.
        let values_read = |&notation: &Notation| {
            let (mut parser, mut moves) = (MoveParser::new(game, notation, 0), Vec::new());
            let has_side = |value: &_| {
                parser.parse(AsRef::<[u8]>::as_ref(value), &mut moves)?;
                Some(moves.first()?.side.is_some())
            };
            let read = Vec::from_iter(values.iter().filter_map(has_side));
            (read.len(), read.iter().filter(|&&has_side| has_side).count())
        };
        let all = SideWords::all(game)
            .map(|sides| Notation { sides, ..Notation::plain(numbers_of_moves(values, game, sides)) });
        all.max_by_key(values_read).expect("there are words for the sides")
    }

    /// With no padding and no names.
    pub fn plain(numbers: Numbers) -> Notation {
        Notation { numbers, padding: Padding::None, has_names: false, sides: SideWords::LETTERS }
    }
}
