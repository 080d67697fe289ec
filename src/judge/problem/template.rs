//! Text with numbers in it, such as `({row},{column})`: written in answers, and read in inputs.

use std::fmt;

use enum_map::Enum;
use strum::{Display, EnumString};

/// A name in braces. docs/reference/problem-files.md says what each stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Placeholder {
    Case,
    X,
    O,
    Draw,
    Row,
    Column,
    Cell,
    Plies,
    Marks,
    Score,
    Size,
    Rows,
    Columns,
    Line,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum TemplatePiece {
    Symbol(char),
    Number(Placeholder),
}

/// Text with placeholders.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct NumberTemplate {
    pieces: Vec<TemplatePiece>,
    text: String,
}

impl NumberTemplate {
    /// `text` as it is, braces and all.
    pub fn literal(text: &str) -> NumberTemplate {
        NumberTemplate { pieces: text.chars().map(TemplatePiece::Symbol).collect(), text: text.to_owned() }
    }

    /// `text` with any of the `allowed` placeholders, and `{{` and `}}` for braces.
    pub fn parse(mut text: &str, allowed: &[Placeholder]) -> Result<NumberTemplate, String> {
        let mut pieces = Vec::new();
        while let Some(symbol) = text.chars().next() {
            let (piece, length) = if text.starts_with("{{") || text.starts_with("}}") {
                (TemplatePiece::Symbol(symbol), 2)
            } else if symbol == '{'
                && let Some((name, _)) = text[1..].split_once('}')
            {
                let unknown =
                    || format!("unknown placeholder {{{name}}}; here there can be {}", braced(allowed));
                let placeholder =
                    name.parse().ok().filter(|found| allowed.contains(found)).ok_or_else(unknown)?;
                (TemplatePiece::Number(placeholder), name.len() + 2)
            } else if symbol == '{' || symbol == '}' {
                return Err(format!(
                    "this {symbol} is part of no placeholder; write {symbol}{symbol} for a brace"
                ));
            } else {
                (TemplatePiece::Symbol(symbol), symbol.len_utf8())
            };
            pieces.push(piece);
            text = &text[length..];
        }
        let template = NumberTemplate { pieces, text: String::new() };
        Ok(NumberTemplate { text: template.render(|placeholder| braced(&[placeholder])), ..template })
    }

    /// The text, with the names of its placeholders in braces.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn placeholders(&self) -> impl Iterator<Item = Placeholder> {
        self.pieces
            .iter()
            .filter_map(|piece| if let TemplatePiece::Number(name) = piece { Some(*name) } else { None })
    }

    pub fn has(&self, placeholder: Placeholder) -> bool {
        self.pieces.contains(&TemplatePiece::Number(placeholder))
    }

    /// The text, with the `value` of each placeholder.
    pub fn render<T: fmt::Display>(&self, value: impl Fn(Placeholder) -> T) -> String {
        let mut text = String::with_capacity(2 * self.pieces.len());
        for piece in &self.pieces {
            match *piece {
                TemplatePiece::Symbol(symbol) => text.push(symbol),
                TemplatePiece::Number(placeholder) => text += &value(placeholder).to_string(),
            }
        }
        text
    }

    /// Reads the template at the start of `text`, whatever the white space. Hands its numbers, of
    /// up to `max_digits` each, to `take`, and returns the text after it.
    #[inline]
    pub fn read<'t>(
        &self,
        mut text: &'t [u8],
        max_digits: usize,
        mut take: impl FnMut(Placeholder, usize),
    ) -> Option<&'t [u8]> {
        for piece in &self.pieces {
            text = text.trim_ascii_start();
            match *piece {
                TemplatePiece::Symbol(' ') => {}
                TemplatePiece::Symbol(symbol) => {
                    text = text.strip_prefix(symbol.encode_utf8(&mut [0; 4]).as_bytes())?
                }
                TemplatePiece::Number(placeholder) => {
                    let digits =
                        text.iter().take(max_digits).take_while(|byte| byte.is_ascii_digit()).count();
                    take(placeholder, str::from_utf8(&text[..digits]).ok()?.parse().ok()?);
                    text = &text[digits..];
                }
            }
        }
        Some(text.trim_ascii_start())
    }

    /// The text after the template, which has no placeholders.
    #[inline]
    pub fn skip<'t>(&self, text: &'t [u8]) -> Option<&'t [u8]> {
        self.read(text, 0, |_, _| {})
    }
}

/// `{x}, {o}`, for a message.
pub(crate) fn braced(placeholders: &[Placeholder]) -> String {
    placeholders.iter().map(|name| format!("{{{name}}}")).collect::<Vec<_>>().join(", ")
}
