//! Which symbols may stand for x, o and an empty cell.

use foldhash::HashMap;

use crate::detect::reading::Reading;
use crate::game::Player;
use crate::input::{Form, Marks, Token};

/// What stands for an empty cell beside x and o, the likeliest first.
const EMPTIES: [&str; 14] = [".", "_", "-", "b", "e", "", "0", "*", "#", "n", "·", "⬜", "blank", "empty"];
/// If the sample has only full boards, this many of the first [`EMPTIES`] are all taken as empty cells.
const EXPECTED_EMPTIES: usize = 4;

/// Counts the values in the cells of a sample.
#[derive(Default)]
pub struct Census(HashMap<Vec<u8>, usize>);

/// The ways to assign a file's symbols to x, o and empty: the usual one, if it applies, and the others.
#[derive(Default)]
pub struct Codings {
    pub usual: Option<Marks>,
    pub others: Vec<Marks>,
}

fn is_usual_empty(token: &Token) -> bool {
    EMPTIES.contains(&token.as_str())
}

/// The commonest usual symbol for an empty cell that the rows have and `layout` lacks.
pub fn other_empty(Reading { layout, sample, .. }: &Reading) -> Option<Token> {
    let (marks, mut census) = (layout.marks()?, Census::default());
    for field in layout.columns.iter().flat_map(|&column| sample.rows.column(column).flatten()) {
        match layout.form {
            Form::Text(spelling, _) => spelling.for_each_cell(&field.value(), |cell| census.add(cell)),
            _ => census.add(&field.value()),
        }
    }
    census.symbols().into_iter().find(|token| is_usual_empty(token) && marks.symbol(token).fits == 0)
}

impl Census {
    pub fn add(&mut self, text: &[u8]) {
        const MAX_SPELLINGS: usize = 256;
        const MAX_SYMBOL_BYTES: usize = 32;
        if let Some(count) = self.0.get_mut(text) {
            *count += 1;
        } else if self.0.len() < MAX_SPELLINGS && text.len() <= MAX_SYMBOL_BYTES {
            self.0.insert(text.to_vec(), 1);
        }
    }

    /// The symbols, the commonest first.
    fn symbols(&self) -> Vec<Token> {
        let mut counts: HashMap<Token, usize> = HashMap::default();
        for (text, count) in &self.0 {
            *counts.entry(Token::new(text)).or_default() += count;
        }
        let mut symbols = Vec::from_iter(counts.keys().cloned());
        symbols.sort_by_cached_key(|token| {
            (std::cmp::Reverse(counts[token]), !is_usual_empty(token), token.clone())
        });
        symbols
    }

    /// The ways to assign the counted symbols to x, o and empty, on a board of `cells` cells.
    pub fn codings(&self, cells: usize) -> Codings {
        let symbols = self.symbols();
        // Beside numbers, a rare letter is damage, unless each empty cell shows a number of its own.
        let looked_at = if symbols.len() > cells / 2 + 2 { usize::MAX } else { 3 };
        match &symbols[..] {
            [] => Codings::default(),
            [only] if is_usual_empty(only) && !only.is_number() => with_letters(&symbols, cells),
            _ if symbols.iter().take(looked_at).any(|token| token.side().is_some()) => {
                with_letters(&symbols, cells)
            }
            _ => without_letters(&symbols),
        }
    }
}

/// The codings of symbols that include a letter for x or o. Those are fixed, so only the empty cell is open.
fn with_letters(symbols: &[Token], cells: usize) -> Codings {
    let seen = |side| symbols.iter().find(|token| token.side() == Some(side)).cloned();
    let (x, o) = (seen(Player::X).unwrap_or("x".into()), seen(Player::O));
    let others = Vec::from_iter(symbols.iter().filter(|token| token.side().is_none()));
    let marks = |o: Token| {
        let mut others = others.iter().copied().filter(|token| **token != o);
        let mut marks = Marks::new(&x, &o, &".".into());
        marks.empty = match others.clone().find(|token| is_usual_empty(token)) {
            Some(usual) => vec![usual.clone()],
            None => EMPTIES[..EXPECTED_EMPTIES].iter().copied().map(Token::from).collect(),
        };
        let odd = others.next().filter(|token| !is_usual_empty(token) && token.as_str() != "\u{fffd}");
        (odd.map(|odd| Marks::new(&x, &o, odd)), marks)
    };
    let letter_o = o.clone().unwrap_or("o".into());
    let (odd, usual) = marks(letter_o.clone());
    let mut codings = Codings { usual: Some(usual), others: Vec::from_iter(odd) };
    if o.is_none() && symbols.contains(&"0".into()) {
        // A `0` may be meant as the letter o.
        codings.others.push(marks("0".into()).1);
    }
    if others.iter().any(|token| token.whole_number() > Some(0)) {
        let numbered = |first: u8| Some((first, first + cells as u8 - 1));
        codings.others.extend([0, 1].map(|first| Marks {
            x: x.clone(),
            o: letter_o.clone(),
            empty: vec![],
            numbered: numbered(first),
        }));
    }
    codings
}

/// Usually 1 is x and 0 is empty. Otherwise any of the three commonest symbols may be the empty cell.
/// Which of the other two is x is not settled here.
fn without_letters(symbols: &[Token]) -> Codings {
    let among = |words: &[&str], first: usize| {
        symbols.iter().take(first).find(|token| words.contains(&token.as_str()))
    };
    let may_mark = |token: &&Token| {
        let is_symbol = token.as_str().chars().all(|c| c.is_alphabetic() || !c.is_ascii())
            && token.as_str() != "\u{fffd}";
        token.whole_number().is_some() || (is_symbol && !token.is_blank())
    };
    let (one, zero) = (Token::from("1"), Token::from("0"));
    let o = among(&["-1", "2"], usize::MAX).cloned().unwrap_or("-1".into());
    let empty = among(&["0"], 3).or(among(&EMPTIES, 3)).unwrap_or(&zero);
    let usual = among(&["1", "-1", "2", "0"], 2).map(|_| Marks::new(&one, &o, empty));

    // Fills in symbols that the sample lacks, as when all its boards are full, or all empty.
    let mut three = Vec::from_iter(symbols.iter().take(3).cloned());
    let unseen = if three.iter().all(Token::is_number) { &["1", "0", "-1", "2"][..] } else { &["."] };
    three.extend(unseen.iter().map(|&word| Token::from(word)).filter(|token| !symbols.contains(token)));
    let [a, b, c, ..] = &three[..] else { return Codings { usual, others: Vec::new() } };
    let orders = [[a, b, c], [a, c, b], [b, c, a]].into_iter().filter(|[x, o, _]| may_mark(x) && may_mark(o));
    let others =
        orders.map(|[x, o, empty]| if *o == one { Marks::new(o, x, empty) } else { Marks::new(x, o, empty) });
    Codings { others: others.filter(|marks| Some(marks) != usual.as_ref()).collect(), usual }
}
