//! Takes the text of some moves apart into [`MoveTokens`].

use std::ops::Range;

use super::tokens::{Item, MoveKey, MoveTokens, Separator, whole};
use crate::input::lexicon::{self, Naming, SideWord, is_among};

/// Keys whose value may be the move. Of several in one object, the earliest group wins: `move` and `index` may also count the moves.
const MOVE_KEYS: [&[&str]; 3] =
    [&["action", "cell", "square", "position", "pos"], &["move", "moves"], &["index"]];
const BOARD_KEYS: [&str; 2] = ["board", "state"];
/// Keys whose value may be the side. Of several with a number, the last here wins.
const SIDE_KEYS: [&str; 6] = ["color", "colour", "player", "side", "mark", "symbol"];
/// The starts of the names that Python prints around a number or a list, as in `np.int64(4)`.
const WRAPPERS: [&str; 8] = ["np.", "numpy.", "torch.", "array", "tensor", "int", "uint", "float"];

/// The tokens of a text, or `None` if it holds anything but moves.
pub fn tokens_of(text: &[u8]) -> Option<MoveTokens> {
    let mut tokens = MoveTokens::default();
    tokenize(text, false, &mut tokens).map(|()| tokens)
}

/// Fills `out` with the tokens of a text, or gives `None` if it holds anything but moves. If
/// `allows_bad`, a word may stand in the place of a move.
pub fn tokenize(text: &[u8], allows_bad: bool, out: &mut MoveTokens) -> Option<()> {
    out.clear();
    let mut lexer = Lexer { text, allows_bad, ..Lexer::default() };
    while lexer.at < text.len() {
        lexer.step(out)?;
    }
    out.is_cut |= lexer.open > 0;
    lexer.end_lone_column(out);
    out.close_object(0, false)?;
    out.drop_ordinals(lexer.needs_ordinals)?;
    out.settle_sides(text)?;
    // A missing value is no game, though a list of them is one without moves.
    let is_missing = out.depth == 0 && out.items == [Item::Missing];
    let is_cut = lexer.axis.is_some() || lexer.place != [None; 2];
    let is_prose = lexer.has_words && out.items.is_empty();
    (!(is_missing || is_cut || is_prose)).then_some(())
}

#[derive(Default)]
struct Lexer<'a> {
    text: &'a [u8],
    at: usize,
    separator: Separator,
    /// A bit for each open bracket, the innermost lowest, that is set if it belongs to a wrapper.
    wrappers: u64,
    open: u32,
    /// The quote that ends the string which is being read as moves.
    closing_quote: Option<usize>,
    /// Whether the next number is the row (0) or the column (1), and which of them are known.
    axis: Option<usize>,
    place: [Option<i64>; 2],
    has_words: bool,
    /// Whether a key has given the side since the last bracket opened.
    has_side: bool,
    /// Whether some number can only count the moves, as in `1)` and `1: `. In contrast, `1.` may be a float.
    needs_ordinals: bool,
    /// How the last side outside quotes was named.
    naming: Option<Naming>,
    allows_bad: bool,
    last_bad_word: Range<usize>,
}

fn axis_of(word: &[u8]) -> Option<usize> {
    [&["r", "row"][..], &["c", "col", "column"]].iter().position(|words| is_among(word, words))
}

/// Whether the value of a key such as `state` is more than a null or a word such as `running`.
fn may_be_board(value: &[u8]) -> bool {
    let is_word = value.first().is_some_and(u8::is_ascii_alphabetic)
        && value.iter().all(|byte| byte.is_ascii_alphabetic() || b" _-".contains(byte))
        && value.iter().any(|byte| !b"xobe _-".contains(&byte.to_ascii_lowercase()));
    !is_word
}

/// Whether a string such as `o1`, which starts a tuple, names an agent. It does unless the `rest` of the tuple has
/// only quoted moves and sides, as in `('b1', 'X')` and `('X4', 'O0')`.
fn is_name_by_place(string: &[u8], rest: &[u8]) -> bool {
    let tuple = rest.split(|byte| b")]".contains(byte)).next().unwrap_or_default();
    let is_move_or_side = |(at, text): (usize, &[u8])| match at % 2 {
        0 => !text.iter().any(u8::is_ascii_alphanumeric),
        _ => SideWord::parse(text).is_some() || tokens_of(text).is_some(),
    };
    matches!(string, [letter, b'0'..=b'9', ..] if letter.is_ascii_alphabetic())
        && !tuple.split(|byte| b"'\"".contains(byte)).enumerate().all(is_move_or_side)
}

impl<'a> Lexer<'a> {
    fn peek(&self, ahead: usize) -> u8 {
        self.text.get(self.at + ahead).copied().unwrap_or(0)
    }

    fn take_while(&mut self, test: impl Fn(&u8) -> bool) -> &'a [u8] {
        let rest = &self.text[self.at..];
        let taken = &rest[..rest.iter().take_while(|byte| test(byte)).count()];
        self.at += taken.len();
        taken
    }

    fn skip(&mut self, bytes: usize, separator: Separator) {
        (self.at, self.separator) = (self.at + bytes, self.separator.max(separator));
    }

    fn step(&mut self, out: &mut MoveTokens) -> Option<()> {
        let starts_number = |byte: u8| byte.is_ascii_digit() || b".iI".contains(&byte);
        let follows_word = self.at > 0 && self.text[self.at - 1].is_ascii_alphanumeric();
        match self.peek(0) {
            b'0'..=b'9' => return self.number(out),
            b' ' | b'\t' | b'\r' | b'\n' => self.skip(1, Separator::Space),
            // `1:4 2:3` are pairs.
            b':' if follows_word && self.peek(1).is_ascii_digit() => self.skip(1, Separator::Dash),
            sign @ (b',' | b';' | b'|' | b'/' | b':') => {
                if self.follows_gap(sign) {
                    out.items.push(Item::Missing);
                }
                self.skip(1, if sign == b',' { Separator::Comma } else { Separator::Break });
            }
            b'(' | b'[' | b'{' => {
                self.open_bracket(false)?;
                out.depth = out.depth.max((self.open - self.wrappers.count_ones()) as usize);
            }
            bracket @ (b')' | b']' | b'}') => {
                if bracket == b'}' {
                    self.end_lone_column(out);
                }
                out.is_cut |= self.open == 0 && bracket != b')';
                if self.open > 0 {
                    out.close_object(self.open, bracket == b'}')?;
                }
                self.skip(1, if self.wrappers & 1 == 1 { Separator::Space } else { Separator::Break });
                (self.wrappers, self.open) = (self.wrappers >> 1, self.open.saturating_sub(1));
            }
            b'\'' | b'"' => return self.quote(out),
            // Within a word, a dash parts numbers.
            b'-' | b'+' if starts_number(self.peek(1)) && !follows_word => return self.number(out),
            b'.' if self.peek(1).is_ascii_digit() && !follows_word => return self.number(out),
            b'?' | b'_' | b'.' | b'-' | b'<' | b'n' | b'N' if let Some(len) = self.padding() => {
                out.items.push(Item::Missing);
                self.skip(len, Separator::Break);
            }
            b'-' => self.skip(1, Separator::Dash),
            b'=' | b'\\' | b'<' | b'>' => self.skip(1, Separator::Break),
            crate::input::records::BUILT_SEPARATOR => self.skip(1, Separator::Break),
            b'a'..=b'z' | b'A'..=b'Z' => return self.word(out),
            b'?' => return self.bad_word(self.at, out),
            _ if self.text[self.at..].starts_with("→".as_bytes()) => self.skip("→".len(), Separator::Break),
            // The first byte of a character such as 🔴 gives its length.
            byte => {
                let len = byte.leading_ones() as usize;
                return self.side(self.side_ahead(len)?, len, out);
            }
        }
        Some(())
    }

    /// The length of the padding that stands here by itself, such as `?` or `N/A`.
    fn padding(&self) -> Option<usize> {
        let (before, rest) = self.text.split_at(self.at);
        // `...` is no padding, but shows that moves were cut off.
        let is_joined =
            |byte: Option<&u8>| byte.is_some_and(|it| it.is_ascii_alphanumeric() || *it == rest[0]);
        // A dash parts moves, unless another sign has done that.
        let parts_moves =
            rest[0] == b'-' && !before.trim_ascii_end().last().is_some_and(|byte| b",;|[".contains(byte));
        if is_joined(before.last()) || parts_moves {
            return None;
        }
        (1..=rest.len().min(4)).find(|&len| !is_joined(rest.get(len)) && lexicon::is_padding(&rest[..len]))
    }

    /// The side that the next `len` bytes name.
    fn side_ahead(&self, len: usize) -> Option<SideWord> {
        SideWord::parse(self.text.get(self.at..self.at + len)?)
    }

    /// Takes a word for a side. All must be of one kind, so that `x1 y2` is not x against yellow.
    fn side(&mut self, word: SideWord, len: usize, out: &mut MoveTokens) -> Option<()> {
        out.sides.push(word);
        self.skip(len, Separator::Break);
        self.has_words = true;
        (*self.naming.get_or_insert(word.naming) == word.naming).then_some(())
    }

    /// Whether a move is missing before the `sign` that parts moves, as in `4;;8` or `;4`.
    fn follows_gap(&self, sign: u8) -> bool {
        let is_frame = sign == b'|' && self.text.trim_ascii_end().ends_with(b"|");
        match self.text[..self.at].trim_ascii_end().last() {
            None | Some(b'[') => !is_frame,
            Some(&before) => before == sign,
        }
    }

    /// Makes an item of a column that came without a row, as in `{"column": 4}`.
    fn end_lone_column(&mut self, out: &mut MoveTokens) {
        if let ([None, Some(column)], None) = (self.place, self.axis) {
            self.place = [None; 2];
            out.items.push(Item::Column(column));
        }
    }

    fn open_bracket(&mut self, is_wrapper: bool) -> Option<()> {
        self.skip(1, if is_wrapper { Separator::Space } else { Separator::Break });
        (self.wrappers, self.open) = (self.wrappers << 1 | u64::from(is_wrapper), self.open + 1);
        self.has_side = false;
        (self.open < u64::BITS).then_some(())
    }

    fn number(&mut self, out: &mut MoveTokens) -> Option<()> {
        let start = self.at;
        self.at += usize::from(b"+-".contains(&self.peek(0)));
        if self.take_while(u8::is_ascii_digit).is_empty() {
            // `-inf` or `-Infinity`, as on a cell that is masked.
            self.take_while(u8::is_ascii_alphabetic);
        }
        let mut is_ordinal = false;
        if self.peek(0) == b'.' {
            self.at += 1;
            is_ordinal = self.take_while(u8::is_ascii_digit).is_empty();
        }
        // After a plain `1` or `1.`, an exponent without its sign might be the square `e2`. In `-1e9` it can't be.
        let is_float = !is_ordinal && !self.text[start..self.at].iter().all(u8::is_ascii_digit);
        let has_exponent = b"+-".contains(&self.peek(1)) || (is_float && self.peek(1).is_ascii_digit());
        if b"eE".contains(&self.peek(0)) && has_exponent {
            self.at += 2;
            is_ordinal &= self.take_while(u8::is_ascii_digit).is_empty();
        }
        let number = match &self.text[start..self.at] {
            &[digit @ b'0'..=b'9'] => f64::from(digit - b'0'),
            text => str::from_utf8(text).ok()?.parse().ok()?,
        };
        if let Some(axis) = self.axis.take() {
            self.place[axis].replace(whole(number)?).is_none().then_some(())?;
            if let [Some(row), Some(column)] = self.place {
                self.place = [None; 2];
                out.items.push(Item::Keyed(row, column));
            }
            return Some(());
        }
        let is_key = self.closing_quote == Some(self.at) && self.peek(1) == b':';
        if is_key || matches!((self.peek(0), self.peek(1), self.open), (b')', _, 0) | (b':', b' ', _)) {
            (is_ordinal, self.needs_ordinals) = (true, true);
        }
        if is_ordinal {
            out.ordinals.push(out.items.len());
        }
        out.items.push(Item::Number(number, self.separator));
        self.separator = if is_ordinal && self.open == 0 { Separator::Break } else { Separator::Space };
        Some(())
    }

    /// A string is a key, a side, padding, the name of an agent, or else read like any other text.
    fn quote(&mut self, out: &mut MoveTokens) -> Option<()> {
        let (start, quote) = (self.at + 1, self.peek(0));
        self.at = start;
        if self.closing_quote.is_some() {
            self.closing_quote.take_if(|at| *at == start - 1);
            return Some(());
        }
        let Some(end) = memchr::memchr(quote, &self.text[start..]).map(|len| start + len) else {
            return Some(());
        };
        let (before, inside) = (self.text[..start - 1].trim_ascii_end().last(), &self.text[start..end]);
        let after = self.text[end + 1..].trim_ascii_start().first();
        if after == Some(&b':') && !inside.iter().all(u8::is_ascii_digit) {
            self.at = end + 1;
            return self.key(inside, out);
        }
        let is_first = matches!((before, after), (Some(b'(' | b'['), Some(b',')));
        let starts_tuple = is_first && (self.open > 1 || before == Some(&b'('));
        let is_word = || !lexicon::is_null(inside) && tokens_of(inside).is_none();
        let may_be_name = starts_tuple || (is_first && !self.allows_bad);
        if let Some(word) = SideWord::parse(inside) {
            out.sides.push(word);
            self.separator = Separator::Break;
            // `Red` and `P1` also serve as the name of their agent.
            if starts_tuple && word.naming != Naming::Mark {
                out.names.push(start..end);
            }
        } else if self.open > 0 && !starts_tuple && lexicon::is_padding(inside) {
            out.items.push(Item::Missing);
        } else if (may_be_name && is_word())
            || (starts_tuple && is_name_by_place(inside, &self.text[end + 1..]))
        {
            out.names.push(start..end);
        } else if self.allows_bad && is_word() {
            out.items.push(Item::Bad);
        } else {
            self.closing_quote = Some(end);
            return Some(());
        }
        (self.at, self.has_words) = (end + 1, true);
        Some(())
    }

    /// Takes a word that stands by itself in the place of a move.
    fn bad_word(&mut self, start: usize, out: &mut MoveTokens) -> Option<()> {
        self.allows_bad.then_some(())?;
        self.at = start;
        let word = self.take_while(|byte| byte.is_ascii_alphanumeric() || b"_?".contains(byte));
        let last = std::mem::replace(&mut self.last_bad_word, start..self.at);
        // `illegal move` is not two attempts.
        let is_phrase = !last.is_empty()
            && self.text[last.end..start].trim_ascii().is_empty()
            && self.text[last] != *word;
        let is_apart = start == 0 || !self.text[start - 1].is_ascii_alphanumeric();
        out.items.push(Item::Bad);
        self.separator = Separator::Break;
        (is_apart && !is_phrase && b"\0 \t,;|)]}'\"".contains(&self.peek(0))).then_some(())
    }

    /// Takes the sign after a key, and the value too if that says nothing of the move.
    fn key(&mut self, key: &[u8], out: &mut MoveTokens) -> Option<()> {
        self.take_while(|byte| b" :=".contains(byte));
        (self.separator, self.has_words) = (Separator::Break, true);
        if axis_of(key) == Some(1) {
            self.end_lone_column(out);
        }
        let (open, start) = (self.open, out.items.len());
        if let Some(axis) = axis_of(key) {
            out.keys.push(MoveKey { rank: 0, name: "", open, start });
            return self.axis.replace(axis).is_none().then_some(());
        }
        for (names, rank) in MOVE_KEYS.into_iter().zip(1..) {
            if let Some(name) = names.iter().find(|name| is_among(key, &[name])) {
                out.keys.push(MoveKey { rank, name, open, start });
                return self.axis.is_none().then_some(());
            }
        }
        if open == 0 {
            return None;
        }
        let value = self.value()?;
        let bare = if let [b'\'' | b'"', bare @ .., _] = value { bare } else { value };
        // A list of objects that each have a board is a list of positions, and may be no game.
        if open > 1 && is_among(key, &BOARD_KEYS) && may_be_board(bare) {
            return None;
        }
        if let Some(place) = SIDE_KEYS.iter().position(|name| is_among(key, &[name])) {
            if let Some(word) = SideWord::parse(bare) {
                // `{"player": "red", "symbol": "R"}` names one side.
                if !self.has_side || out.sides.last() != Some(&word) {
                    out.sides.push(word);
                }
                self.has_side = true;
            }
            let number = str::from_utf8(bare).ok().and_then(|text| whole(text.parse().ok()?));
            out.side_numbers.extend(number.filter(|it| (-1..=2).contains(it)).map(|it| (place, it as i8)));
        }
        Some(())
    }

    /// Takes all up to the comma or bracket that ends a value.
    fn value(&mut self) -> Option<&'a [u8]> {
        let (start, mut depth, mut quote) = (self.at, 0, None);
        loop {
            match (*self.text.get(self.at)?, quote) {
                (b'\\', Some(_)) => self.at += 1,
                (byte, Some(open)) if byte == open => quote = None,
                (_, Some(_)) => {}
                (byte @ (b'\'' | b'"'), None) => quote = Some(byte),
                (b',' | b')' | b']' | b'}', None) if depth == 0 => break,
                (b'(' | b'[' | b'{', None) => depth += 1,
                (b')' | b']' | b'}', None) => depth -= 1,
                _ => {}
            }
            self.at += 1;
        }
        Some(self.text[start..self.at].trim_ascii())
    }

    fn word(&mut self, out: &mut MoveTokens) -> Option<()> {
        let start = self.at;
        // The limit keeps a long run such as `x4o0x8…` from being scanned again at each move.
        let rest = &self.text[start..self.text.len().min(start + 32)];
        let name =
            &rest[..rest.iter().take_while(|it| it.is_ascii_alphanumeric() || b"._".contains(it)).count()];
        let sign = self.peek(name.len());
        if sign == b'(' && WRAPPERS.iter().any(|wrapper| name.starts_with(wrapper.as_bytes())) {
            self.at += name.len();
            return self.open_bracket(true);
        }
        let letters = name.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let has_digit = self.peek(letters).is_ascii_digit();
        if sign != b'=' && !self.is_row_key() {
            // `Player 1`, `P1` and `Red4`; then `Xa1`, where a square follows at once.
            let lengths = [name.len() + 2, name.len(), letters, usize::from(letters == 2 && has_digit)];
            if let Some((word, len)) = lengths.into_iter().find_map(|len| Some((self.side_ahead(len)?, len)))
            {
                return self.side(word, len, out);
            }
        }
        if b"=:".contains(&sign) && !name.iter().any(u8::is_ascii_digit) {
            self.at += name.len();
            return self.key(name, out);
        }
        let word = self.take_while(u8::is_ascii_alphabetic);
        (self.separator, self.has_words) = (Separator::Break, true);
        match word {
            &[letter @ (b'a'..=b'n' | b'A'..=b'N')] if has_digit && !self.is_column_key(letter) => {
                let row = str::from_utf8(self.take_while(u8::is_ascii_digit)).ok()?.parse().ok()?;
                out.items.push(Item::Lettered(row, (letter.to_ascii_lowercase() - b'a').into()));
            }
            _ if axis_of(word).is_some() => return self.key(word, out),
            _ if lexicon::is_null(word) => out.items.push(Item::Missing),
            _ if is_among(word, &["true", "false"]) => out.items.push(Item::Flag(word.len() == 4)),
            _ if is_among(word, &["inf", "infinity"]) => {
                out.items.push(Item::Number(f64::INFINITY, self.separator))
            }
            _ => return self.bad_word(start, out),
        }
        Some(())
    }

    /// Whether `r2` stands here and goes with a column, as in `r2c1` and `c1, r2`, and so is not red's move.
    fn is_row_key(&self) -> bool {
        let [b'r' | b'R', rest @ ..] = &self.text[self.at..] else { return false };
        let has_number = rest.iter().find(|byte| !b" :=-".contains(byte)).is_some_and(u8::is_ascii_digit);
        let next_letter = || rest.iter().find(|byte| byte.is_ascii_alphabetic());
        has_number && (self.place[1].is_some() || matches!(next_letter(), Some(b'c' | b'C')))
    }

    /// Whether `c1` goes with a row, as in `r2c1` and `c1, r2`, and so is no square.
    fn is_column_key(&self, letter: u8) -> bool {
        let mut next = self.text[self.at..].iter().filter(|byte| byte.is_ascii_alphabetic());
        letter.eq_ignore_ascii_case(&b'c')
            && (self.place[0].is_some() || next.next().is_some_and(|next| next.eq_ignore_ascii_case(&b'r')))
    }
}
