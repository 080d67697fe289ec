//! What a comment is.

const SIGNS: [&[u8]; 4] = [b"#", b"%", b"//", FENCE];
/// What stands around a table that was copied from Markdown.
const FENCE: &[u8] = b"```";

/// What is known of the rows around a line. A line is a comment only if it can't be one of them.
#[derive(Clone, Copy)]
pub(crate) enum LineContext {
    /// They are JSON, or not yet split into fields, so the sign alone decides.
    Unsplit,
    /// It has so many `fields`, and they have `width`.
    AmongRows { fields: usize, width: usize },
    /// The same above the first row, where `# a,b` is a comment even if it has as many fields as a row.
    AboveRows { fields: usize, width: usize },
}

/// Whether a spreadsheet has left `#REF!`, `#NAME?` or the like in place of a value.
pub(crate) fn is_formula_error(field: &[u8]) -> bool {
    let is_code = |code: &[u8]| code.iter().all(|byte| !byte.is_ascii_lowercase() && !b" #".contains(byte));
    match field.trim_ascii_end() {
        [b'#', code @ .., b'!' | b'?'] => is_code(code),
        other => other == b"#N/A",
    }
}

/// Whether the line that starts with `first_field` is a comment.
pub(crate) fn is_comment(first_field: &[u8], context: LineContext) -> bool {
    let Some(remark) = SIGNS.iter().find_map(|sign| first_field.strip_prefix(*sign)) else { return false };
    let (fields, width) = match context {
        _ if is_formula_error(first_field) => return false,
        LineContext::Unsplit => return true,
        LineContext::AboveRows { width: 2.., .. } if remark.starts_with(b" ") => return true,
        LineContext::AmongRows { fields, width } | LineContext::AboveRows { fields, width } => {
            (fields, width)
        }
    };
    // `#` may also be an empty cell, as in `#x##o####`, or start an id, as in `#7`.
    let is_word = |run: &[u8]| run.iter().all(|byte| byte.is_ascii_alphabetic() && !b"xoXO".contains(byte));
    let has_word = remark.windows(2).any(is_word);
    match (fields, width) {
        (1, _) => {
            has_word
                || remark.is_empty()
                || first_field.starts_with(FENCE)
                || (width > 1 && remark[0] == b' ')
        }
        _ if fields == width => false,
        _ => remark.first().is_none_or(u8::is_ascii_whitespace),
    }
}
