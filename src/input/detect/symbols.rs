//! Which symbols may stand for x, o and an empty cell.

use foldhash::HashMap;

use crate::input::{Marks, Token};

const X_WORDS: [&str; 6] = ["x", "×", "✕", "✗", "❌", "cross"];
const O_WORDS: [&str; 7] = ["o", "○", "◯", "⭕", "nought", "naught", "circle"];
/// These mean an empty cell wherever they stand beside x and o.
const PLAIN_EMPTIES: [&str; 3] = [".", "_", "-"];
/// These do if nothing else is commoner.
const USUAL_EMPTIES: [&str; 11] = ["b", "e", "", "0", "*", "#", "n", "·", "⬜", "blank", "empty"];
/// What it costs to read numbers against the usual coding.
const UNUSUAL: f64 = 0.25;

/// Counts the values in the cells of a sample.
#[derive(Default)]
pub struct Census {
    /// For each spelling: the rows that have it, and the last of them.
    spellings: HashMap<Vec<u8>, (usize, usize)>,
    rows: usize,
}

/// Some marks, and how far-fetched they are.
pub struct Coding {
    pub marks: Marks,
    pub cost: f64,
}

impl Census {
    pub fn next_row(&mut self) {
        self.rows += 1;
    }

    pub fn add(&mut self, text: &[u8]) {
        const MAX_SPELLINGS: usize = 256;
        const MAX_SYMBOL_BYTES: usize = 32;
        if let Some((rows, last)) = self.spellings.get_mut(text) {
            *rows += usize::from(std::mem::replace(last, self.rows) != self.rows);
        } else if self.spellings.len() < MAX_SPELLINGS && text.len() <= MAX_SYMBOL_BYTES {
            self.spellings.insert(text.to_vec(), (1, self.rows));
        }
    }

    /// Each token with the number of rows that have it, the commonest first.
    fn tokens(&self) -> Vec<(Token, usize)> {
        let mut tokens: HashMap<Token, usize> = HashMap::default();
        for (text, (rows, _)) in &self.spellings {
            *tokens.entry(Token::new(text)).or_default() += rows;
        }
        let mut tokens = Vec::from_iter(tokens);
        tokens.sort_by_cached_key(|(token, rows)| {
            (std::cmp::Reverse(*rows), !is_in(token, &PLAIN_EMPTIES), token.clone())
        });
        tokens
    }

    /// The codings worth scoring for a board of so many cells.
    pub fn codings(&self, cells: usize) -> Vec<Coding> {
        let tokens = self.tokens();
        let has_letters = tokens.iter().any(|(token, _)| is_letter(token));
        let only_empties =
            tokens.iter().all(|(token, _)| is_in(token, &PLAIN_EMPTIES) || is_in(token, &["b", "e", ""]));
        let mut codings = Vec::new();
        if has_letters || only_empties {
            codings.extend(
                self.with_letters(&tokens, cells).into_iter().map(|marks| Coding { marks, cost: 0.0 }),
            );
        }
        let commonest: Vec<Token> = tokens.iter().take(3).map(|(token, _)| token.clone()).collect();
        if commonest.iter().filter(|token| is_letter(token)).count() < 2 {
            codings.extend(without_letters(commonest));
        }
        codings
    }

    fn with_letters(&self, tokens: &[(Token, usize)], cells: usize) -> Vec<Marks> {
        let seen =
            |words: &[&str]| tokens.iter().map(|(token, _)| token).find(|token| is_in(token, words)).cloned();
        let (x, o) = (seen(&X_WORDS).unwrap_or("x".into()), seen(&O_WORDS));
        // A zero may be meant as the letter.
        let zero = seen(&["0"]).filter(|_| o.is_none());
        let mut all = Vec::new();
        for o in [Some(o.unwrap_or("o".into())), zero].into_iter().flatten() {
            let others: Vec<_> =
                tokens.iter().filter(|(token, _)| *token != o && !is_letter(token)).collect();
            let is_credible = |(token, rows): &&&(Token, usize)| {
                is_in(token, &USUAL_EMPTIES)
                    || is_in(token, &PLAIN_EMPTIES)
                    || (*rows >= 3 && rows * 4 >= self.rows && token.as_str() != "\u{fffd}")
            };
            let plain = others.iter().skip(1).filter(|(token, _)| is_in(token, &PLAIN_EMPTIES));
            let mut empty: Vec<Token> = others
                .first()
                .filter(is_credible)
                .into_iter()
                .chain(plain)
                .map(|(token, _)| token.clone())
                .collect();
            if empty.is_empty() {
                // No empty cell was seen, so any of the usual ones may come.
                empty = [".", "_", "-", "b"].map(Token::from).into();
            }
            all.push(Marks { x: x.clone(), o: o.clone(), empty, numbered: None });
            if o.as_str() != "0" && others.iter().any(|(token, _)| token.whole_number() > Some(0)) {
                let numbered = |first: u8| Marks {
                    x: x.clone(),
                    o: o.clone(),
                    empty: Vec::new(),
                    numbered: Some((first, first + cells as u8 - 1)),
                };
                all.extend([numbered(0), numbered(1)]);
            }
        }
        all
    }
}

fn is_in(token: &Token, words: &[&str]) -> bool {
    words.contains(&token.as_str())
}

fn is_letter(token: &Token) -> bool {
    is_in(token, &X_WORDS) || is_in(token, &O_WORDS)
}

/// The usual codings by numbers, and every way to give the commonest symbols a meaning.
fn without_letters(mut symbols: Vec<Token>) -> Vec<Coding> {
    let mut codings = Vec::new();
    for usual in [["1", "-1", "0"], ["1", "2", "0"]] {
        if symbols.iter().take(2).any(|common| is_in(common, &usual)) {
            let [x, o, empty] = usual.map(Token::from);
            codings.push(Coding { marks: Marks::new(&x, &o, &empty), cost: 0.0 });
        }
    }
    // Two symbols may be the marks on full boards.
    let shows_empty = symbols.len() == 3;
    if symbols.len() == 2 {
        symbols.push(
            if symbols.iter().all(Token::is_number) && !symbols.contains(&"0".into()) { "0" } else { "." }
                .into(),
        );
    }
    let [a, b, c] = &symbols[..] else { return codings };
    for [x, o, empty] in [[a, b, c], [a, c, b], [b, a, c], [b, c, a], [c, a, b], [c, b, a]] {
        let never_marks =
            |token: &Token| token.is_blank() || is_in(token, &PLAIN_EMPTIES) || token.as_str() == "\u{fffd}";
        let is_contrary =
            is_in(o, &X_WORDS) || is_in(x, &O_WORDS) || is_letter(empty) || never_marks(x) || never_marks(o);
        let marks = Marks::new(x, o, empty);
        if is_contrary || x == empty || o == empty || codings.iter().any(|coding| coding.marks == marks) {
            continue;
        }
        let empty_is_usual = is_in(empty, &PLAIN_EMPTIES) || is_in(empty, &USUAL_EMPTIES);
        let sides_are_usual = x.as_str() == "1" && is_in(o, &["-1", "2", "0"]);
        let cost = if empty_is_usual && sides_are_usual && shows_empty { 0.0 } else { UNUSUAL };
        codings.push(Coding { marks, cost });
    }
    codings
}
