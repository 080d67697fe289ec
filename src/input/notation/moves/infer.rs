//! Finds the [`Notation`] of a sample of moves, from how they are spelled.

use std::collections::BTreeSet;

use super::letters::lettered_columns;
use super::lexer::tokens_of;
use super::notation::{Notation, Numbers};
use super::parser::{MoveParser, before_decimal_comma, digit_string};
use super::replay::Replay;
use super::tokens::{C, Item, MoveTokens};
use crate::game::{Game, Illegal, Player};

impl Notation {
    /// The notation of some lists of moves. Each row has one field with all its moves, or a field for each.
    pub fn of_lists(rows: &[Vec<impl AsRef<[u8]>>], columns: usize, game: Game, base: u8) -> Notation {
        let rows = Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.iter().map(AsRef::as_ref))));
        let tokens = |value: &&[u8]| tokens_of(value).unwrap_or_default();
        let all = Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.iter().map(tokens))));
        let firsts = Vec::from_iter(all.iter().filter_map(|row| row.first()));
        // `[4, 0]` by itself is two moves.
        let shows_pairs = |it: &&MoveTokens| {
            let is_one_move = columns > 1 || it.depth > 1 || it.sides.len() == 1;
            it.pairs(game.size()) > usize::from(!is_one_move)
        };
        let digits = |row: &Vec<&[u8]>| {
            let text = digit_string(row.first()?, base.into());
            text.iter().map(|&byte| char::from(byte).to_digit(10).map(i64::from)).collect::<Option<Vec<_>>>()
        };
        let shows_digits = |row: &Vec<&[u8]>| digits(row).is_some_and(|digits| digits.len() > 1);
        // `['pass', 4, 0]` starts with a bad move.
        let shows_names =
            |it: &&MoveTokens| it.names.len() > usize::from(it.depth == 1 && it.items.len() > 1);

        let mut numbers = if are_letters(&rows.concat(), game) {
            Numbers::Letters
        } else if columns > 1 && have_decimal_commas(&rows.concat(), columns, game) {
            Numbers::DecimalCommas
        } else if are_many(&firsts, shows_pairs) {
            Numbers::RowsAndColumns
        } else if columns == 1 && game.move_count() <= 10 && are_many(&rows, shows_digits) {
            Numbers::Digits
        } else if are_digit_pairs(all.iter().flatten(), game) {
            Numbers::DigitPairs
        } else {
            Numbers::Cells
        };
        let lists = match numbers {
            Numbers::Digits => Vec::from_iter(rows.iter().filter_map(digits)),
            Numbers::DecimalCommas => {
                all.iter().map(|row| row.iter().filter_map(|it| it.numbers().next()).collect()).collect()
            }
            _ => all.iter().map(|row| row.iter().flat_map(MoveTokens::numbers).collect()).collect(),
        };
        // `(1, 4)` and `C4` name a row, unless some disc can't land there and every move has the other form.
        let other_form = match numbers {
            Numbers::RowsAndColumns => sides_and_columns(&lists),
            _ => numbers_after_c(all.iter().flatten()).map(|_| Numbers::ColumnsAfterC),
        };
        if let Some(other_form) = other_form
            && game.has_gravity()
            && rows.iter().any(|row| misses_a_row(row, numbers, game, base))
        {
            numbers = other_form;
        }
        Notation {
            padding: if base == 1 && end_in_zeros(&lists, numbers, game) { &[-1, 0] } else { &[-1] },
            has_names: columns == 1 && are_many(&firsts, shows_names),
            ..Notation::plain(numbers)
        }
    }

    /// The notation of values that each hold the move of one row, or its equally good moves.
    pub fn of_moves(values: &[impl AsRef<[u8]>], game: Game) -> Notation {
        let (size, values) = (game.size(), Vec::from_iter(values.iter().map(AsRef::as_ref)));
        let all = Vec::from_iter(values.iter().copied().filter_map(tokens_of));
        let longest_side = size.rows().max(size.columns()) as i64;
        let (mut lists, mut places, mut paired) = (0, 0, 0);
        for tokens in &all {
            let count = tokens.numbers().count();
            lists += usize::from(count > 0);
            places += usize::from(count == 2 && tokens.numbers().all(|number| number <= longest_side));
            paired += usize::from(tokens.pairs(size) > 0);
        }
        // Under gravity any two columns look like a row and a column, so nearly all of several values must.
        let are_places = if game.has_gravity() { 10 * places > 9 * lists.max(4) } else { 2 * places > lists };
        // `C1`, `C2` and so on are squares of column c, unless they have more numbers than the grid has rows.
        let are_no_rows = |numbers: BTreeSet<i64>| numbers.len() > size.rows();

        Notation::plain(if are_letters(&values, game) {
            Numbers::Letters
        } else if have_decimal_commas(&values, 1, game) {
            Numbers::DecimalCommas
        } else if game.has_gravity() && numbers_after_c(&all).is_some_and(are_no_rows) {
            Numbers::ColumnsAfterC
        } else if are_places || 10 * paired > 9 * lists {
            Numbers::RowsAndColumns
        } else if are_digit_pairs(&all, game) {
            Numbers::DigitPairs
        } else {
            Numbers::Cells
        })
    }
}

/// Whether a sixth of some values pass a test, which is more than stray damage explains.
fn are_many<T>(values: &[T], test: impl Fn(&T) -> bool) -> bool {
    let passing = values.iter().filter(|value| test(value)).count();
    passing > 0 && 6 * passing >= values.len()
}

/// Whether the values of so many `columns` are like `4,0`, and can't be a row and a column: some number is past the
/// last row or, under gravity, every move would be in one column. Of several columns, some may hold plain integers,
/// since pandas makes floats only of those with a blank.
fn have_decimal_commas(values: &[&[u8]], columns: usize, game: Game) -> bool {
    let number = |value: &&[u8]| {
        let digits = before_decimal_comma(value).or((columns > 1).then_some(value.trim_ascii()))?;
        str::from_utf8(digits).ok()?.parse::<i64>().ok()
    };
    let with_digits = values.iter().filter(|value| value.iter().any(u8::is_ascii_digit));
    let Some(numbers) = with_digits.map(number).collect::<Option<Vec<_>>>() else { return false };
    values.iter().any(|value| before_decimal_comma(value).is_some())
        && numbers.iter().any(|&number| game.has_gravity() || number > game.size().rows() as i64)
}

/// Whether numbers are each a row and a column: many are past the last cell, but their digits fit the grid.
fn are_digit_pairs<'a>(all: impl IntoIterator<Item = &'a MoveTokens>, game: Game) -> bool {
    let size = game.size();
    let numbers = Vec::from_iter(all.into_iter().flat_map(MoveTokens::numbers).filter(|&it| it >= 0));
    let is_large = |number: &i64| *number > size.cells() as i64;
    let misfits =
        numbers.iter().filter(|&it| it / 10 > size.rows() as i64 || it % 10 > size.columns() as i64);
    !game.has_gravity()
        && are_many(&numbers, is_large)
        && BTreeSet::from_iter(numbers.iter().copied().filter(is_large)).len() > 1
        && 10 * misfits.count() <= numbers.len()
}

/// Whether there is gravity, and more values are letters of columns than others have a digit.
fn are_letters(values: &[&[u8]], game: Game) -> bool {
    let is_lettered = |value: &&&[u8]| {
        lettered_columns(value, game.size()).is_some_and(|moves| moves.iter().any(|it| it.is_on_board()))
    };
    let numbered = values.iter().filter(|value| value.iter().any(u8::is_ascii_digit) && !is_lettered(value));
    game.has_gravity() && values.iter().filter(is_lettered).count() > numbered.count()
}

/// The different numbers of the squares, if there are squares and all have the letter C.
fn numbers_after_c<'a>(all: impl IntoIterator<Item = &'a MoveTokens>) -> Option<BTreeSet<i64>> {
    let mut numbers = BTreeSet::new();
    for item in all.into_iter().flat_map(|tokens| &tokens.items) {
        match *item {
            Item::Lettered(number, C) => numbers.insert(number),
            Item::Lettered(..) => return None,
            _ => continue,
        };
    }
    (!numbers.is_empty()).then_some(numbers)
}

/// The reading of pairs such as `(1, 4) (2, 4)` as a side and a column, if the same place in every pair has a side.
fn sides_and_columns(lists: &[Vec<i64>]) -> Option<Numbers> {
    let pairs = || lists.iter().flat_map(|list| list.chunks_exact(2)).filter(|pair| *pair != [-1, -1]);
    (0..2).find_map(|at| {
        let seen = BTreeSet::from_iter(pairs().map(|pair| pair[at]));
        let are_seen = |sides: &[i8; 2]| seen == BTreeSet::from(sides.map(i64::from));
        let sides = [[1, 2], [0, 1], [1, -1]].into_iter().find(are_seen)?;
        Some(Numbers::SidesAndColumns { at, sides })
    })
}

/// Whether some move of a list is off the board, or names a row on which its disc doesn't land.
fn misses_a_row(fields: &[&[u8]], numbers: Numbers, game: Game, base: u8) -> bool {
    let mut parser = MoveParser::new(game, Notation { padding: &[-1], ..Notation::plain(numbers) }, base);
    let (mut replay, mut moves) = (Replay::new(Player::X), Vec::new());
    fields.iter().any(|field| {
        parser.parse(field, &mut moves);
        moves.iter().filter(|it| it.is_readable()).any(|played| {
            matches!(replay.play(&game, played.made_by(None)), Err(Illegal::CellTaken | Illegal::Floating))
        })
    })
}

/// Whether lists that count from 1 are padded with zeros: many end in several, or in one that can't be cell 0, and
/// hardly any has a zero elsewhere.
fn end_in_zeros(lists: &[Vec<i64>], numbers: Numbers, game: Game) -> bool {
    // A spreadsheet rounds a long string of digits to zeros, but doesn't bring all to one length.
    let has_long = lists.iter().any(|list| list.len() > f64::DIGITS as usize);
    if numbers == Numbers::Digits && has_long && are_many(lists, |list| list.len() != lists[0].len()) {
        return false;
    }
    let (cells, last_move) = (game.size().cells(), game.move_count() as i64);
    let per_move = if numbers.are_paired() { 2 } else { 1 };
    let trailing = |list: &Vec<i64>| list.iter().rev().take_while(|&&number| number == 0).count();
    let shows_padding = |list: &Vec<i64>| {
        trailing(list) >= 2 * per_move
            || (trailing(list) == 1 && list.len() == cells && list.contains(&last_move))
    };
    let inside = lists.iter().filter(|list| list[..list.len() - trailing(list)].contains(&0));
    are_many(lists, shows_padding) && 20 * inside.count() <= lists.len()
}
