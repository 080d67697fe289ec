use super::Token;
use super::spelling::is_punctuation;

/// Calls `visit` with each whole number in a list such as `4`, `0-4-8`, `[1.0, 2.0]` or `(0,1);(2,2)`.
/// Returns `None` if the list holds anything else.
#[inline]
pub(crate) fn whole_numbers(value: &[u8], mut visit: impl FnMut(i64)) -> Option<()> {
    let digit = |byte: &u8| i64::from(byte - b'0');
    for word in value.split(|&byte| is_punctuation(byte) || byte == b'>') {
        match word {
            [] | [b'-'] => {}
            [units @ b'0'..=b'9'] => visit(digit(units)),
            [tens @ b'0'..=b'9', units @ b'0'..=b'9'] => visit(10 * digit(tens) + digit(units)),
            _ => match Token::new(word) {
                token if token.is_blank() => {}
                token if token.is_number() => visit(token.whole_number()?),
                // A dash inside a word parts numbers.
                token => {
                    for part in token.as_str().split_terminator('-') {
                        visit(part.parse::<u32>().ok()?.into());
                    }
                }
            },
        }
    }
    Some(())
}
