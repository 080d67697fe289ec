//! Chooses where the rows of JSON are: in its records, or at some path inside them.

use super::json::{JsonStart, paths_in};
use super::search::{Search, is_not_found};
use crate::detect::episodes;
use crate::detect::evidence::{FEWEST_ROWS, MAX_OFFERS};
use crate::detect::reading::Reading;
use crate::input::json::OUTER;
use crate::input::json::walk::{children, is_object};
use crate::input::{Flags, InputError, Question, RowPath, Step};

/// A path, and the readings of the rows there.
type Table = (RowPath, Vec<Reading>);

/// Finds the rows of a JSON file. They are its records, unless a path is stated or only rows inside the
/// records hold boards.
pub fn table(search: &Search, json: &JsonStart) -> Result<Vec<Reading>, InputError> {
    if let [first, later @ ..] = &json.rules[..] {
        episodes::check_alike(*first, later, search.given)?;
    }
    let (read, records) = (search.given.read, json.first_records(FEWEST_ROWS));
    let plain = json.sample(read.rows.as_ref(), search.first_header()).and_then(|it| search.layouts(it));
    let is_document = matches!(records[..], [(_, false)]) && json.is_whole();
    let is_stated = read.board.is_some() || read.history.is_some();
    // pandas writes each column as an object of numbered values, which may pass for a board or a game.
    let is_row = plain.as_ref().is_ok_and(|found| {
        let sample = &found[0].sample;
        let column = sample.header.stored_column(found[0].layout.columns[0]);
        let is_column =
            |value: &[u8]| is_object(value) && children(value).all(|it| it.key().parse::<u64>().is_ok());
        !is_document || !sample.rows.column(column).flatten().any(|field| is_column(&field.value()))
    });
    let is_settled = match &plain {
        _ if read.rows.is_some() || search.first.is_some() => true,
        // A whole document is one row only if it plainly is a board. Otherwise it may be a table of many rows.
        Ok(found) if is_document && !is_stated => {
            let is_own = |it: &Reading| it.sample.header.nested_key(it.layout.columns[0]).is_none();
            let is_sure = |it: &Reading| it.is_usual && it.is_two_sided() && !it.is_grid_guessed;
            is_row && matches!(&found[..], [it] if it.layout.has_cells() && is_own(it) && is_sure(it))
        }
        Ok(_) => is_row,
        Err(error) => !is_document && !is_not_found(error),
    };
    if is_settled {
        return plain;
    }
    let mut inner = match inner_tables(search, json, &paths_in(&records, search.given.audits.grade.is_some()))
    {
        Ok(inner) => inner,
        Err(_) if plain.is_ok() => return plain,
        Err(error) => return Err(error),
    };
    if inner.len() > 1 {
        let offer = |(path, found): &Table| (Flags::of("rows", path), found[0].meaning());
        let offers = inner.iter().take(MAX_OFFERS).map(offer);
        return Err(Question::new("it has rows in more than one place", offers).into());
    }
    match inner.pop() {
        Some((_, table)) if table[0].sample.rows.len() > 1 || !is_row => Ok(table),
        _ => plain,
    }
}

/// The different tables with boards that `paths` lead to. If the first boards found fit no game, as when they
/// are too large, that is the error.
fn inner_tables(search: &Search, json: &JsonStart, paths: &[RowPath]) -> Result<Vec<Table>, InputError> {
    let mut found: Vec<Table> = Vec::new();
    // Some numbers may fit several layouts by chance, so such a table counts only if there is no other.
    let mut unclear = Vec::new();
    for path in paths {
        if found.iter().any(|(earlier, _)| covers(earlier, path)) {
            continue;
        }
        match json.sample(Some(path), None).and_then(|sample| search.layouts(sample)) {
            Ok(table) if !has_boards(&table[0]) => {}
            Ok(table) if table.len() > 1 || table[0].is_grid_guessed => unclear.push((path.clone(), table)),
            Ok(table) if found.iter().all(|(_, earlier)| !repeats(&table[0], &earlier[0])) => {
                found.retain(|(earlier, _)| !covers(path, earlier));
                found.push((path.clone(), table));
            }
            Err(error @ InputError::Game(_)) if found.is_empty() => return Err(error),
            _ => {}
        }
    }
    if found.is_empty() {
        found.extend(unclear.into_iter().rev().max_by_key(|(_, table)| table[0].sample.rows.len()));
    }
    Ok(found)
}

/// Whether most rows have a board of their own, rather than all the one board of the object that holds them.
fn has_boards(reading: &Reading) -> bool {
    let boards = Vec::from_iter(reading.boards.iter().flatten());
    // Columns copied from the enclosing objects come before the column `key`.
    let key = reading.sample.header.keys().iter().position(|name| name == "key");
    let is_from_outside = key > Some(reading.layout.columns[0]);
    reading.reads_most() && !(is_from_outside && boards.iter().all(|board| *board == boards[0]))
}

/// Whether `general` leads to all values that `special` does.
fn covers(general: &RowPath, special: &RowPath) -> bool {
    let (general, special) = (general.steps(), special.steps());
    let is_table = general.last() == Some(&Step::Columns) && general.len() <= special.len();
    let is_like = |(own, other): (&Step, &Step)| {
        own == other || matches!((own, other), (Step::Each, Step::Key(..)) | (Step::Columns, _))
    };
    (is_table || general.len() == special.len()) && general.iter().zip(&special).all(is_like)
}

/// Whether the boards of `inner` are those of `outer` again: the same ones, or handed down to rows inside its rows.
fn repeats(inner: &Reading, outer: &Reading) -> bool {
    let path = |it: &Reading| it.sample.path.clone().map(|path| path.0).unwrap_or_default();
    let name = |it: &Reading| it.sample.header.name(it.layout.columns[0]);
    let has_own = inner.sample.header.keys().contains(&format!("{OUTER}{}", name(outer)));
    inner.has_same_boards(outer)
        || (path(inner).starts_with(&path(outer)) && name(inner) == name(outer) && !has_own)
}
