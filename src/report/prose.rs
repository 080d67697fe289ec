//! The text of a report: our own words, with the user's values set apart among them.

use crate::text::{counted, grouped, printable};

/// Stands on either side of a value. No value holds it, since control characters are spelled out.
const FENCE: char = '\0';

/// Marks `text` as a value, for use in a `format!`. Everything from the user passes through here.
pub fn value(text: &str) -> String {
    if text.is_empty() { "(blank)".into() } else { format!("{FENCE}{}{FENCE}", printable(text)) }
}

/// `text` in some format, which has one way to write our `words` and another for each `value`.
pub fn render(text: &str, words: fn(&str) -> String, value: fn(&str) -> String) -> String {
    text.split(FENCE).zip([words, value].into_iter().cycle()).map(|(piece, write)| write(piece)).collect()
}

/// `text` with its values in backquotes.
pub fn quoted(text: &str) -> String {
    text.replace(FENCE, "`")
}

/// `text` with its values not set apart.
pub fn bare(text: &str) -> String {
    text.replace(FENCE, "")
}

/// A percentage with so many decimals. Only none is `0%`, and only all is `100%`.
pub fn percent(part: u64, whole: u64, decimals: usize) -> String {
    let (percent, step) = (100.0 * fraction(part, whole), 0.1f64.powi(decimals as i32));
    if part == 0 || part == whole {
        format!("{percent:.0}%")
    } else if percent < step / 2.0 {
        format!("<{step:.decimals$}%")
    } else if part < whole && percent >= 100.0 - step / 2.0 {
        format!(">{:.decimals$}%", 100.0 - step)
    } else {
        format!("{percent:.decimals$}%")
    }
}

/// `3 of 12 moves (25.0%)`
pub fn some_of(part: u64, whole: u64, noun: &str) -> String {
    format!("{} of {} ({})", grouped(part), counted(whole, noun), percent(part, whole, 1))
}

pub fn fraction(part: u64, whole: u64) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// The form of a word that goes with `number`.
pub fn agree<'a>(number: u64, one: &'a str, several: &'a str) -> &'a str {
    if number == 1 { one } else { several }
}

/// `+3`, `0` or `-3`.
pub fn signed(score: i8) -> String {
    if score > 0 { format!("+{score}") } else { score.to_string() }
}

/// A code such as `off_board`, as words.
pub fn spaced(code: &str) -> String {
    code.replace('_', " ")
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::percent;

    #[test]
    fn rounding_never_hides_a_row() {
        let shown = [0, 1, 5_000, 333_333, 999_999, 1_000_000].map(|part| percent(part, 1_000_000, 1));
        assert_eq!(shown, ["0%", "<0.1%", "0.5%", "33.3%", ">99.9%", "100%"]);
        assert_eq!([percent(0, 0, 0), percent(1, 999, 0), percent(998, 999, 0)], ["0%", "<1%", ">99%"]);
    }
}
