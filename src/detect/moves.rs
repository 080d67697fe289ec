//! How the moves to grade are written: their form, what they count from, and whether the board holds them.

use std::borrow::Cow;

use super::evidence::{FEWEST_ROWS, Fared, Fit, Lead, nearly_all, unrefuted};
use super::names::{Axis, Name};
use super::{Given, Reading};
use crate::audit::{MoveForm, MoveReader, take_back};
use crate::game::{Game, Size};
use crate::input::{
    CellOrder, Checked, Flags, Form, Found, InputError, Question, Spelling, Weights, digits_in,
};

/// The rows of the sample whose boards are legal, each by its number.
fn legal_rows(reading: &Reading) -> Vec<(usize, Checked)> {
    Vec::from_iter(reading.checked().into_iter().filter(|(_, it)| it.state.is_ok()))
}

fn axes(reading: &Reading, columns: &[usize]) -> Vec<Option<Axis>> {
    columns.iter().map(|&column| Name::new(&reading.sample.header.name(column)).axis()).collect()
}

/// Beside bitboards, the form of moves that are all a single bit, if some is too large for the number of a move.
fn one_bit_form(reading: &Reading, values: &[Cow<[u8]>]) -> Option<MoveForm> {
    let Form::Sides(Spelling::Number(code, _)) = reading.layout.form else { return None };
    let number = |value: &Cow<[u8]>| str::from_utf8(&digits_in(value)?).ok()?.parse::<u128>().ok();
    let numbers = Vec::from_iter(values.iter().filter_map(number).filter(|&number| number > 0));
    let are_bits = numbers.iter().all(|number| number.is_power_of_two())
        && numbers.iter().any(|&number| number > reading.game().move_count() as u128);
    are_bits.then_some(MoveForm::Bit(code, reading.layout.order))
}

/// The form of the moves in `columns`. It puts a column for the row before one for the column.
fn form_of(
    reading: &Reading,
    legal: &[(usize, Checked)],
    columns: &mut [usize],
    is_after: bool,
) -> Result<MoveForm, InputError> {
    let (rows, game) = (&reading.sample.rows, reading.game());
    if axes(reading, columns) == [Some(Axis::Column), Some(Axis::Row)] {
        columns.reverse();
    }
    Ok(match *columns {
        [column] => {
            // Finished boards tend to carry a filler.
            let has_any = legal.iter().any(|(_, it)| it.position().is_some());
            let telling = legal.iter().filter(|(_, it)| is_after || !has_any || it.position().is_some());
            let values: Vec<Cow<[u8]>> =
                telling.filter_map(|&(row, _)| Some(rows.field(row, column)?.value())).collect();
            let is_extracted = reading.sample.extracts.iter().any(|(own, _)| *own == column);
            one_bit_form(reading, &values).unwrap_or_else(|| {
                MoveForm::of_values(&values, game, reading.layout.red_side(), is_extracted)
            })
        }
        [_, _] => MoveForm::TwoColumns,
        _ if columns.len() == game.move_count() => {
            let values =
                |row| columns.iter().filter_map(move |&column| Some(rows.field(row, column)?.value()));
            let joined = (0..rows.len()).map(|row| Vec::from_iter(values(row)).join(&b' '));
            MoveForm::WeightColumns(Weights::of(&Vec::from_iter(joined)))
        }
        _ => {
            let needs = match game.has_gravity() {
                true => "one column, two for a row and a column, or one for each column of the grid",
                false => "one column, two for a row and a column, or one for each cell",
            };
            return Err(InputError::ColumnCount { flag: "grade", needs, found: columns.len() });
        }
    })
}

/// Whether the move of each of the `legal` rows can be played, as `reader` reads it.
fn playable(reading: &Reading, legal: &[(usize, Checked)], reader: &mut MoveReader) -> Fit {
    let (game, is_after) = (&reading.game(), reader.is_after);
    let fared = |&(row, Checked { board, state, .. }): &(usize, Checked)| {
        let (played, moves) = (reader.read(&reading.sample.rows, row), game.moves(board));
        let was_in_play = |(before, side)| {
            reading.checker.check(before, Found::Turn(side)).is_some_and(|it| it.position().is_some())
        };
        match is_after {
            _ if played.cells.is_empty() => Fared::Unreadable,
            false if state.ok().and_then(|state| state.position()).is_none() => Fared::Unreadable,
            false if moves.covers(played.landed(game, moves).cells) => Fared::Sound,
            true if take_back(board, played.landed_last(game, board)).is_ok_and(was_in_play) => Fared::Sound,
            _ => Fared::Faulty,
        }
    };
    Fit(legal.iter().map(fared).collect())
}

/// The rows on which one base does better than the `other`. Under gravity only moves off the board count: an agent
/// that keeps playing a full column would look better under the wrong base.
fn base_lead(own: &Fit, other: &Fit, game: Game) -> Lead {
    let telling = |&row: &Fared| if game.has_gravity() { row.min(Fared::Faulty) } else { row };
    Lead::of(own.0.iter().map(telling).zip(other.0.iter().map(telling)))
}

fn rules_out_base(own: &Fit, other: &Fit, game: Game) -> bool {
    if !game.has_gravity() {
        return own.rules_out_base(other);
    }
    let lead = base_lead(own, other, game);
    lead.is_beyond_chance() || (lead.is_clear() && !other.lead_over(own).is_clear())
}

/// The base of the moves to grade, if the sample leaves no doubt of it.
pub fn sure_base(reading: &Reading, given: Given) -> Option<u8> {
    let mut columns = reading.sample.header.resolve(given.audits.grade.as_ref()?).ok()?;
    let (legal, is_after) = (legal_rows(reading), given.audits.after_move == Some(true));
    let form = form_of(reading, &legal, &mut columns, is_after).ok()?;
    let fits = [0, 1].map(|base| {
        let mut reader = MoveReader::new(columns.clone(), reading.game(), form, Some(base), is_after);
        playable(reading, &legal, &mut reader)
    });
    let is_sure = |own: &Fit, other: &Fit| {
        rules_out_base(own, other, reading.game()) && base_lead(own, other, reading.game()).is_beyond_chance()
    };
    (0..2).find(|&base| is_sure(&fits[usize::from(base)], &fits[usize::from(1 - base)]))
}

/// Asks if the moves to grade count from another number than the lists of moves that make the boards.
fn check_base_of_lists(reading: &Reading, given: Given) -> Result<(), Question> {
    let Some(listed) = reading.layout.base().filter(|_| given.stated_base().is_none()) else { return Ok(()) };
    let Some(own) = sure_base(reading, given).filter(|&own| own != listed) else { return Ok(()) };
    let offer = |base: u8| (Flags::of("grade_base", base), format!("the moves to grade count from {base}"));
    let doubt = format!("its lists of moves count from {listed}, but the moves to grade seem not to");
    Err(Question::new(doubt, [own, listed].map(offer)))
}

pub fn fit(reading: &Reading, mut columns: Vec<usize>, given: Given) -> Result<MoveReader, InputError> {
    let (header, game) = (&reading.sample.header, reading.game());
    let (legal, is_after) = (legal_rows(reading), given.audits.after_move == Some(true));
    let form = form_of(reading, &legal, &mut columns, is_after)?;

    if form.has_base() {
        check_base_of_lists(reading, given)?;
    }
    let stated_base = given.stated_base().or(reading.layout.base());
    let bases = match stated_base {
        _ if !form.has_base() => vec![None],
        Some(base) => vec![Some(base)],
        None => vec![Some(0), Some(1)],
    };
    // The bases that are left standing, each with how many of its moves can be played.
    let on_boards = |legal: &[(usize, Checked)], columns: &[usize], is_after: bool| {
        let attempt = |&base: &Option<u8>| {
            let mut reader = MoveReader::new(columns.to_vec(), game, form, base, is_after);
            (playable(reading, legal, &mut reader), reader)
        };
        let mut left = unrefuted(&Vec::from_iter(bases.iter().map(attempt)), |(own, _), (other, _)| {
            rules_out_base(own, other, game)
        });
        left.sort_by_key(|(fit, _)| std::cmp::Reverse(fit.sound()));
        left
    };
    let with_bases = |columns: &[usize], is_after: bool| on_boards(&legal, columns, is_after);
    let mut left = with_bases(&columns, is_after);
    let base_of = |reader: &MoveReader| Flags::default().with_some("base", reader.base());
    let counted = |reader: &MoveReader| {
        reader.base().map_or(String::new(), |base| format!(", and moves count from {base}"))
    };
    let ask = |doubt: &str, rivals: &[(Fit, MoveReader)], [rival, usual]: [(Flags, &str); 2]| {
        // With no stated base, a small lead is as good as that which chose the base.
        let is_better = |(fit, reader): &&(Fit, MoveReader)| {
            let lead = fit.lead_over(&left[0].0);
            // Under gravity nearly any move can be played, but by chance few are on the last mover's disc.
            let is_on_top = game.has_gravity()
                && reader.is_after != is_after
                && nearly_all(fit.sound(), fit.readable().max(2 * FEWEST_ROWS));
            is_on_top
                || (fit.fits()
                    && fit.sound() > left[0].0.sound()
                    && (lead.is_beyond_chance() || (lead.is_clear() && bases.len() > 1 && lead.wins > 1)))
        };
        let offer = |(flags, meaning): &(Flags, &str), reader: &MoveReader| {
            (flags.clone().and(base_of(reader)), format!("{meaning}{}", counted(reader)))
        };
        let better = Vec::from_iter(rivals.iter().filter(is_better).map(|(_, reader)| offer(&rival, reader)));
        let usual = bases
            .iter()
            .map(|&base| offer(&usual, &MoveReader::new(columns.clone(), game, form, base, is_after)));
        if better.is_empty() { Ok(()) } else { Err(Question::new(doubt, better.into_iter().chain(usual))) }
    };
    if given.audits.after_move.is_none() {
        let timing = |is_after| Flags::default().switch("after_move", is_after);
        let offers = [
            (timing(true), "each board already holds its move"),
            (timing(false), "each board is from before its move"),
        ];
        ask("its moves are on cells that the last mover has marked", &with_bases(&columns, true), offers)?;
    }
    if let (&[first, second], true) =
        (&columns[..], stated_base.is_none() && axes(reading, &columns).contains(&None))
    {
        let turned = Flags::of("grade", header.describe(&[second, first]));
        let offers = [(turned, "the column comes first"), (Flags::default(), "the row comes first")];
        ask(
            "its moves fit the boards better with row and column exchanged",
            &with_bases(&[second, first], is_after),
            offers,
        )?;
    }
    let has_cells = !reading.checker.is_history && reading.layout.form != Form::Moves;
    if given.read.order.is_none() && has_cells {
        let fit_in = |orders: &[CellOrder]| {
            let mut turned = legal.clone();
            for (_, checked) in &mut turned {
                orders
                    .iter()
                    .for_each(|order| order.arrange(game.size(), std::slice::from_mut(&mut checked.board)));
            }
            let (fit, reader) = on_boards(&turned, &columns, is_after).remove(0);
            (fit, base_of(&reader))
        };
        if !game.has_gravity() {
            check_numbering(&left[0].0, game.size(), |order| fit_in(&[order]))?;
        } else if reading.layout.order == CellOrder::RowsUp {
            check_mirror(&left[0].0, &fit_in(&[CellOrder::RowsUp, CellOrder::Reversed]).0)?;
        }
    }
    match &left[..] {
        [_] => Ok(left.remove(0).1),
        // No row has a move yet, so the question waits for the first that does.
        _ if left.iter().all(|(fit, _)| fit.readable() == 0) => {
            Ok(MoveReader::new(columns, game, form, None, is_after))
        }
        _ => Err(MoveReader::ask_for_base().into()),
    }
}

/// Asks if the moves number the cells as on a keypad, on a chessboard or column first. Reading the boards in
/// that order makes the two agree. `fit_in` also gives the base that suits an order.
fn check_numbering(
    usual: &Fit,
    size: Size,
    fit_in: impl Fn(CellOrder) -> (Fit, Flags),
) -> Result<(), Question> {
    let orders = [
        (CellOrder::RowsUp, "moves count rows from the bottom"),
        (CellOrder::Columns, "moves have the column first"),
        (CellOrder::ColumnsUp, "moves have the column first, and count rows from the bottom"),
    ];
    let explains = |&(order, _): &(CellOrder, &str)| {
        let lead = || fit_in(order).0.lead_over(usual);
        let may_turn = size.rows() == size.columns() || !order.is_by_columns();
        may_turn && usual.faulty() >= FEWEST_ROWS && lead().clears(usual.faulty())
    };
    let mut offers = Vec::from_iter(orders.into_iter().filter(explains));
    if offers.is_empty() {
        return Ok(());
    }
    offers.push((CellOrder::Rows, "moves count rows from the top, and those can't be played"));
    let offers = offers
        .into_iter()
        .map(|(order, meaning)| (Flags::of("order", order).and(fit_in(order).1), meaning.into()));
    Err(Question::new(
        "nearly all its moves on marked cells would be playable if cells were numbered otherwise",
        offers,
    ))
}

/// Under gravity, boards that are upside down may also be mirrored, which only their moves can show.
fn check_mirror(usual: &Fit, mirrored: &Fit) -> Result<(), Question> {
    if usual.faulty() < FEWEST_ROWS || !mirrored.lead_over(usual).clears(usual.faulty()) {
        return Ok(());
    }
    let offer =
        |order: CellOrder| (Flags::of("order", order), format!("the cells go {}", order.description()));
    let doubt = "nearly all its moves in full columns would be playable if the boards were mirrored";
    Err(Question::new(doubt, [CellOrder::Reversed, CellOrder::RowsUp].map(offer)))
}
