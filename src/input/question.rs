//! Options as data, and the question that offers a choice among them.

use std::fmt;

use crate::text::{OptionStyle, printable};

/// Some options, named like the fields of a [`Batch`](crate::Batch). They print as the command's flags.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flags(Vec<(&'static str, FlagValue)>);

/// What an option is set to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FlagValue {
    /// The value that follows the flag.
    Text(String),
    /// On or off, for a flag that takes no value.
    Switch(bool),
}

impl Flags {
    pub(crate) fn of(name: &'static str, value: impl ToString) -> Flags {
        Flags::default().with(name, value)
    }

    pub(crate) fn with(self, name: &'static str, value: impl ToString) -> Flags {
        self.and(Flags(vec![(name, FlagValue::Text(value.to_string()))]))
    }

    pub(crate) fn with_some(self, name: &'static str, value: Option<impl ToString>) -> Flags {
        value.into_iter().fold(self, |flags, value| flags.with(name, value))
    }

    /// For an option that may be repeated.
    pub(crate) fn with_each(self, name: &'static str, values: &[impl ToString]) -> Flags {
        self.and(Flags(values.iter().map(|value| (name, FlagValue::Text(value.to_string()))).collect()))
    }

    pub(crate) fn switch(self, name: &'static str, is_on: bool) -> Flags {
        self.and(Flags(vec![(name, FlagValue::Switch(is_on))]))
    }

    /// These and `more`, whose values win.
    pub(crate) fn and(mut self, more: Flags) -> Flags {
        self.0.retain(|(name, _)| more.iter().all(|(other, _)| other != *name));
        self.0.extend(more.0);
        self
    }

    /// Each of `all`, cut down to those options among `names` on which they don't all agree.
    pub(crate) fn differences(all: &[Flags], names: &[&str]) -> Vec<Flags> {
        let differing = |own: &Flags| {
            let named = names.iter().filter_map(|name| own.0.iter().find(|flag| flag.0 == *name));
            Flags(named.filter(|flag| !all.iter().all(|other| other.0.contains(flag))).cloned().collect())
        };
        all.iter().map(differing).collect()
    }

    /// Each option with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &FlagValue)> {
        self.0.iter().map(|(name, value)| (*name, value))
    }

    /// The options as they would be typed.
    pub(crate) fn render(&self, style: OptionStyle) -> String {
        match style {
            OptionStyle::Flag => Vec::from_iter(self.iter().map(as_flag)).join(" "),
            OptionStyle::Keyword { takes_number } => {
                Vec::from_iter(self.iter().map(|(name, value)| as_keyword(name, value, takes_number(name))))
                    .join(", ")
            }
        }
    }
}

impl fmt::Display for Flags {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(OptionStyle::Flag))
    }
}

fn as_flag((name, value): (&str, &FlagValue)) -> String {
    match (name, value) {
        ("line", FlagValue::Text(text)) => format!("-k {text}"),
        ("delimiter", FlagValue::Text(text)) => format!("-d {}", shell_word(text)),
        ("after_move", FlagValue::Switch(false)) => "--before-move".into(),
        (_, FlagValue::Text(text)) => format!("{} {}", OptionStyle::Flag.name(name), shell_word(text)),
        (_, FlagValue::Switch(true)) => OptionStyle::Flag.name(name),
        (_, FlagValue::Switch(false)) => format!("--no-{name}"),
    }
}

fn as_keyword(name: &str, value: &FlagValue, is_number: bool) -> String {
    match value {
        FlagValue::Text(text) if is_number => format!("{name}={text}"),
        FlagValue::Text(text) => {
            format!("{name}='{}'", printable(&text.replace('\\', r"\\").replace('\'', r"\'")))
        }
        FlagValue::Switch(is_on) => format!("{name}={}", if *is_on { "True" } else { "False" }),
    }
}

/// `text` as one word of a shell command, which a user can paste without it being run.
fn shell_word(text: &str) -> String {
    let text = printable(text);
    if !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "-_.,:=+/@".contains(c)) {
        text
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// The rows can be read in ways that give different answers, and only their owner knows which is meant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct Question {
    /// What is in doubt.
    pub doubt: String,
    /// The ways to settle it.
    pub offers: Vec<Offer>,
}

/// One answer to a [`Question`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Offer {
    /// The options to add.
    pub flags: Flags,
    /// What they mean, in words.
    pub meaning: String,
}

impl Question {
    pub(crate) fn new(
        doubt: impl Into<String>,
        offers: impl IntoIterator<Item = (Flags, String)>,
    ) -> Question {
        let mut distinct: Vec<Offer> = Vec::new();
        for (flags, meaning) in offers {
            if distinct.iter().all(|offer| offer.flags != flags) {
                distinct.push(Offer { flags, meaning: printable(&meaning) });
            }
        }
        Question { doubt: printable(&doubt.into()), offers: distinct }
    }

    /// The question, then each offer on a line of its own with its options written by `spell`.
    pub fn render(&self, spell: impl Fn(&Flags) -> String) -> String {
        let spelled = Vec::from_iter(self.offers.iter().map(|offer| spell(&offer.flags)));
        let width = spelled.iter().map(|flags| flags.chars().count()).max().unwrap_or(0);
        let offers = spelled.iter().zip(&self.offers);
        let lines = offers.map(|(flags, offer)| format!("\n  {flags:width$}   # {}", offer.meaning));
        format!("{}. Which is it?{}", self.doubt, String::from_iter(lines))
    }
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(Flags::to_string))
    }
}
