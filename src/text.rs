//! Small helpers for messages and reports.

/// `text` with control and direction characters spelled out, so that a terminal shows it as it is.
pub(crate) fn printable(text: &str) -> String {
    let is_active =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if is_active(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// The start of a user's value, safe to put in a message.
pub(crate) fn excerpt(value: &[u8]) -> String {
    const MAX_BYTES: usize = 60;
    let start = printable(&String::from_utf8_lossy(&value[..value.len().min(MAX_BYTES)]));
    if value.len() > MAX_BYTES { start + "…" } else { start }
}

/// A number with commas between the thousands.
pub(crate) fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

/// A number and a regular noun: `1 row`, `1,000 rows`.
pub(crate) fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// How a message names an option.
#[derive(Clone, Copy)]
pub(crate) enum OptionStyle {
    /// As the command does: `--to-move`.
    Flag,
    /// As Python does: `to_move=`. The value of an option that `takes_number` has no quotes.
    #[cfg_attr(not(feature = "python"), allow(dead_code))]
    Keyword { takes_number: fn(&str) -> bool },
}

impl OptionStyle {
    pub fn name(self, option: &str) -> String {
        match self {
            OptionStyle::Flag => format!("--{}", option.replace('_', "-")),
            OptionStyle::Keyword { .. } => format!("{option}="),
        }
    }

    /// Replaces each `{option}` in `template` with that option's name in this style.
    pub fn fill(self, template: &'static str) -> String {
        let parts = template.split(['{', '}']).enumerate();
        parts.map(|(at, part)| if at % 2 == 1 { self.name(part) } else { part.into() }).collect()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn thousands_are_set_apart() {
        let shown = [0, 999, 1000, 20_050, 1_000_007].map(super::grouped);
        assert_eq!(shown, ["0", "999", "1,000", "20,050", "1,000,007"]);
    }
}
