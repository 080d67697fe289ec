//! Under gravity, columns that are written as letters: `ddec`, `D E`, `['d', 'e']` or `1. d d 2. e`.

use super::played::Move;
use crate::game::Size;
use crate::input::lexicon;

/// The moves that `value` lists. A letter past the last column is off the board if it stands alone, and
/// otherwise part of a word, which makes the value no list.
pub(crate) fn lettered_columns(value: &[u8], size: Size) -> Option<Vec<Move>> {
    let (mut moves, mut round) = (Vec::new(), 1);
    let mut items = value.split(|byte| b",;|-".contains(byte)).peekable();
    while let Some(item) = items.next() {
        let before = moves.len();
        for word in item.split(|byte| b" \t[]()'\"".contains(byte)).filter(|word| !word.is_empty()) {
            if word.ends_with(b".") && word == format!("{round}.").as_bytes() {
                round += 1;
            } else if word.len() < value.len() && lexicon::is_padding(word) {
                moves.push(Move::ABSENT);
            } else {
                for letter in word {
                    let column = letter.is_ascii_alphabetic().then(|| letter.to_ascii_lowercase() - b'a')?;
                    let cell = size.cell(0, column.into());
                    if cell.is_none() && word.len() > 1 {
                        return None;
                    }
                    moves.push(Move::at(cell));
                }
            }
        }
        // A gap keeps its place.
        if moves.len() == before && items.peek().is_some() {
            moves.push(Move::ABSENT);
        }
    }
    let is_cut = value.contains(&b'[') != value.contains(&b']');
    (!is_cut).then_some(moves)
}
