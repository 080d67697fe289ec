//! Under gravity, columns that are written as letters: `ddec`, `D E`, `['d', 'e']` or `1. d d 2. e`.

use super::Listed;
use crate::game::Size;

/// The columns that `value` lists, from 0. A letter past the last is [`Listed::OFF_BOARD`] if it stands
/// alone, and otherwise part of a word, which makes the value no list.
pub(crate) fn lettered_columns(value: &[u8], size: Size) -> Option<Vec<u8>> {
    let (mut columns, mut round) = (Vec::new(), 1);
    let is_sign = |byte: &u8| b",;|-".contains(byte);
    let items = Vec::from_iter(value.split(is_sign));
    for (index, item) in items.iter().enumerate() {
        let before = columns.len();
        for word in item.split(|byte| b" \t[]()'\"".contains(byte)) {
            if word.ends_with(b".") && word == format!("{round}.").as_bytes() {
                round += 1;
                continue;
            }
            for letter in word {
                let column = letter.is_ascii_alphabetic().then(|| letter.to_ascii_lowercase() - b'a')?;
                let is_on_board = usize::from(column) < size.columns();
                (is_on_board || word.len() == 1).then_some(())?;
                columns.push(if is_on_board { column } else { Listed::OFF_BOARD });
            }
        }
        // A gap keeps its place.
        columns.extend((columns.len() == before && index + 1 < items.len()).then_some(Listed::PADDING));
    }
    let is_cut = value.contains(&b'[') != value.contains(&b']');
    (!is_cut).then_some(columns)
}
