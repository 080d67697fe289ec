//! Finds the keys inside the JSON values that columns hold.

use super::evidence::HEAD_BYTES;
use crate::input::json::walk::{Child, children, is_object};
use crate::input::{Header, MAX_NESTING, NestedKey, Records};

/// The most nested keys that become columns.
const MAX_NESTED_KEYS: usize = 512;
/// An object with more members than this is taken for a table, so its keys don't become columns.
pub const MAX_MEMBERS: usize = 64;
/// The most items of a list that become columns. A longer list may be the cells of a board.
const MAX_ITEMS: usize = 8;

/// The nested keys of the sample's rows, each as a column, in the order in which they come.
pub fn keys_in(header: &Header, rows: &Records) -> Vec<NestedKey> {
    let mut found = Vec::new();
    for row in 0..rows.len() {
        for (column, field) in rows.fields(row).enumerate() {
            // Each key is found by a walk from the start of its field, which must not be a whole document.
            if let Some(field) = field
                && field.len <= HEAD_BYTES
                && matches!(field.raw(), [b'{' | b'[', ..] | [b'"', b'{' | b'[', ..])
            {
                let name = header.name(column).into();
                let parent = NestedKey { name, column, keys: Vec::new(), is_in_series: false };
                add_members(&field.value(), &parent, &mut found);
            }
        }
    }
    // A nested key is dropped if a real column has the same name.
    found.retain(|key| !header.values.contains(&key.name));
    found
}

fn add_members(value: &[u8], parent: &NestedKey, found: &mut Vec<NestedKey>) {
    let most = if is_object(value) { MAX_MEMBERS } else { MAX_ITEMS };
    let members = Vec::from_iter(children(value).take(most + 1));
    let is_series = !is_object(value) && members.iter().all(|member| is_object(member.value));
    let kind = |member: &Child| b"{[\"".iter().position(|&first| first == member.value[0]);
    let has_columns = match is_object(value) {
        // Python prints a dict with other quotes, and that is no JSON.
        true => members.iter().all(|member| member.name.is_some_and(|name| name.starts_with(b"\""))),
        // A list of values of one kind, such as a board's rows, stays one column. `[[0, 1, 0], 4]` gives two.
        false => is_series || members.iter().any(|member| kind(member) != kind(&members[0])),
    };
    if !has_columns || (members.len() > most && !is_series) || parent.keys.len() == MAX_NESTING {
        return;
    }
    for (index, member) in members.into_iter().take(most).enumerate() {
        let key = if is_object(value) { member.key() } else { index.to_string() };
        let mut nested = parent.clone();
        nested.name.extend(format!(".{key}").bytes());
        nested.keys.push(key);
        nested.is_in_series |= is_series;
        if found.iter().all(|other| other.name != nested.name) {
            if found.len() == MAX_NESTED_KEYS {
                return;
            }
            found.push(nested.clone());
        }
        add_members(member.value, &nested, found);
    }
}
