use std::fmt;

use super::lexicon::{self, Naming, SideWord};
use crate::game::Player;

/// A short value with its spelling evened out: no padding, quotes or capitals, `1` for `+1` and
/// `1.0`, and blank for the usual ways of writing null.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Token(String);

impl Token {
    pub fn new(value: &[u8]) -> Token {
        let text = String::from_utf8_lossy(value);
        // Python prints bytes as `b'x'`.
        let text = text.trim().strip_prefix("b'").filter(|rest| rest.ends_with('\'')).unwrap_or(&text);
        let text = text
            .trim_matches(|c: char| c.is_whitespace() || matches!(c, '\'' | '"' | '\u{feff}' | '\u{fe0f}'));
        let text = text.to_lowercase();
        if lexicon::is_null(text.as_bytes()) {
            return Token::default();
        }
        let is_canonical =
            text.len() == 1 || text.len() > 32 || !text.bytes().any(|byte| byte.is_ascii_digit());
        if is_canonical {
            return Token(text);
        }
        match text.replace(',', ".").replace('−', "-").parse::<f64>() {
            // Adding zero turns -0 into 0.
            Ok(number) if number.abs() < 1e15 => Token((number + 0.0).to_string()),
            _ => Token(text),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_blank(&self) -> bool {
        self.0.is_empty()
    }

    pub fn whole_number(&self) -> Option<i64> {
        self.0.parse().ok()
    }

    pub fn is_number(&self) -> bool {
        self.0.bytes().any(|byte| byte.is_ascii_digit()) && self.0.parse::<f64>().is_ok()
    }

    /// Whether it is a number after a word or a letter, as the moves `R4`, `Red: 4` and `d1` are.
    pub fn is_tagged_number(&self) -> bool {
        self.0.starts_with(char::is_alphabetic) && self.0.ends_with(char::is_numeric)
    }

    /// The side that it names in any way, as `x`, `crosses`, `red` and `P1` do.
    pub fn side_word(&self) -> Option<SideWord> {
        SideWord::parse(self.0.as_bytes())
    }

    /// The side that it names by its mark, as `x` and `crosses` do.
    pub fn side(&self) -> Option<Player> {
        self.side_word().filter(|word| word.naming == Naming::Mark).map(|word| word.side)
    }

    /// The colour of discs that it names.
    pub fn colour(&self) -> Option<&'static str> {
        let word = self.side_word().filter(|word| word.naming == Naming::Colour)?;
        Some(["red", "yellow"][word.side as usize])
    }

    /// Whether it is set, if it is a flag.
    pub fn flag(&self) -> Option<bool> {
        match &*self.0 {
            "1" | "true" => Some(true),
            "0" | "false" => Some(false),
            _ => None,
        }
    }
}

impl From<&str> for Token {
    fn from(text: &str) -> Token {
        Token::new(text.as_bytes())
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
