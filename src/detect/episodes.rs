//! The rules that Kaggle episodes of ConnectX state.

use super::nested::MAX_MEMBERS;
use super::user_options::UserOptions;
use crate::game::Size;
use crate::input::json::walk::children;
use crate::input::{Chunk, InputError, Syntax, json};

/// The grid, and the length of a line.
pub type EpisodeRules = (Size, usize);

/// The different rules that the records of `chunk` state, in their order.
pub fn rules_in(chunk: &Chunk, syntax: Syntax) -> Vec<EpisodeRules> {
    let mut found = Vec::new();
    if may_state_rules(chunk.text.bytes()) {
        for (record, _) in json::first_records(chunk, syntax, usize::MAX) {
            if let Some(rules) = rules_of(record)
                && !found.contains(&rules)
            {
                found.push(rules);
            }
        }
    }
    found
}

/// A quick test for the key `"inarow"`, which spares other JSON a second parse.
pub fn may_state_rules(text: &[u8]) -> bool {
    memchr::memmem::find(text, br#""inarow""#).is_some()
}

fn rules_of(record: &[u8]) -> Option<EpisodeRules> {
    let configuration = children(record).take(MAX_MEMBERS).find(|it| it.is_named("configuration"))?.value;
    let number =
        |key| serde_json::from_slice(children(configuration).find(|it| it.is_named(key))?.value).ok();
    Some((Size::new(number("rows")?, number("columns")?).ok()?, number("inarow")?))
}

/// Fails if one of `all` differs from `first` in a rule that the user has not given.
pub fn check_alike(first: EpisodeRules, all: &[EpisodeRules], given: UserOptions) -> Result<(), InputError> {
    let applied =
        |(size, line): EpisodeRules| (given.game.size.unwrap_or(size), given.game.line.unwrap_or(line));
    let Some(&other) = all.iter().find(|&&it| applied(it) != applied(first)) else { return Ok(()) };
    let [first, other] = [first, other].map(|(size, line)| format!("{line} in a row on {size}"));
    Err(InputError::MixedRules { first, other })
}
