//! What the names of columns suggest.

use crate::input::Header;

const ROW_WORDS: [&[&str]; 3] =
    [&["top", "upper"], &["middle", "mid", "center", "centre"], &["bottom", "lower"]];
const COLUMN_WORDS: [&[&str]; 3] = [&["left"], &["middle", "mid", "center", "centre"], &["right"]];
const BOARD_WORDS: [&str; 6] = ["board", "state", "position", "cell", "square", "grid"];
/// Words for what is said about a board.
const REMARKS: [&str; 24] = [
    "best",
    "canonical",
    "class",
    "id",
    "inarow",
    "index",
    "label",
    "move",
    "moves",
    "next",
    "outcome",
    "player",
    "plies",
    "result",
    "reward",
    "safe",
    "score",
    "side",
    "target",
    "turn",
    "value",
    "win",
    "winner",
    "wins",
];

/// A column's name, taken apart.
#[derive(Clone, Debug, Default)]
pub struct Name {
    /// In lower case, parted at punctuation, capitals and digits.
    words: Vec<String>,
    /// What the names of a board's cells have in common: the words that don't tell a place.
    pub stem: Vec<String>,
    /// Its rank among the cells, if the name gives it.
    pub place: Option<usize>,
}

impl Name {
    /// The names in `header`; all alike and silent if the file has none.
    pub fn all(header: &Header) -> Vec<Name> {
        (0..header.len())
            .map(|column| if header.is_given { Name::new(&header.name(column)) } else { Name::default() })
            .collect()
    }

    pub fn new(name: &str) -> Name {
        let letters: Vec<char> = name.chars().take(80).collect();
        let same_word = |a: &char, b: &char| {
            (a.is_numeric() && b.is_numeric())
                || (a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase()))
        };
        let words = letters.chunk_by(same_word).filter(|word| word[0].is_alphanumeric());
        let words: Vec<String> = words.map(|word| String::from_iter(word).to_lowercase()).collect();

        let rank =
            |lists: &[&[&str]; 3], word: &String| lists.iter().position(|list| list.contains(&word.as_str()));
        let is_place_word = |word: &String| rank(&ROW_WORDS, word).or(rank(&COLUMN_WORDS, word)).is_some();
        let initials = |word: &String| match word.as_bytes() {
            [row @ (b't' | b'm' | b'b'), column @ (b'l' | b'm' | b'c' | b'r')] => {
                Some(3 * "tmb".find(char::from(*row))? + "lmr".find(char::from(*column)).unwrap_or(1))
            }
            _ => None,
        };
        let numbers: Vec<usize> = words.iter().filter_map(|word| word.parse().ok()).collect();
        let side =
            |lists| words.iter().filter_map(|word| rank(lists, word)).find(|&rank| rank != 1).unwrap_or(1);
        let place = match numbers[..] {
            _ if words.iter().any(is_place_word) => Some(3 * side(&ROW_WORDS) + side(&COLUMN_WORDS)),
            [number] => Some(number),
            _ => words.iter().find_map(initials),
        };
        let is_coordinate = matches!(
            name.trim().to_lowercase().as_bytes(),
            [b'a'..=b'h'] | [b'a'..=b'i', b'0'..=b'9'] | [b'i']
        );
        let tells_place = |word: &&String| {
            is_coordinate || is_place_word(word) || initials(word).is_some() || word.parse::<usize>().is_ok()
        };
        let mut stem: Vec<String> = words.iter().filter(|word| !tells_place(word)).cloned().collect();
        if stem.len() < words.len() {
            stem.insert(0, "#".into());
        }
        Name { words, stem, place }
    }

    fn has_any(&self, words: &[&str]) -> bool {
        self.words.iter().any(|word| words.contains(&word.as_str()))
    }

    /// Whether it is one of a series, such as `c3` or `top_left`.
    pub fn is_serial(&self) -> bool {
        self.stem.first().is_some_and(|word| word == "#")
    }

    /// Whether it may well name a board, a cell or some moves, and hardly is a sentence.
    pub fn is_board(&self) -> bool {
        self.words.len() <= 2 && (self.has_any(&BOARD_WORDS) || self.is_history())
    }

    /// Whether it names a label, a move or the like, and so hardly a board or a cell.
    pub fn is_remark(&self) -> bool {
        self.has_any(&REMARKS) && !self.has_any(&BOARD_WORDS)
    }

    /// Whether it names the moves of a game.
    pub fn is_history(&self) -> bool {
        let is_one_of_them = self.is_serial() && self.has_any(&["move", "m", "ply", "turn", "step"]);
        let are_options =
            self.has_any(&["best", "safe", "legal", "valid", "optimal", "available", "possible", "total"]);
        !are_options
            && (is_one_of_them || self.has_any(&["moves", "history", "sequence", "plays", "actions"]))
    }

    /// Whether it names the side to move.
    pub fn is_turn(&self) -> bool {
        let joined = self.words.concat();
        let without_extras = ["current", "next", "active", "whose", "inarow"]
            .iter()
            .fold(joined, |name, word| name.replace(word, ""));
        let names = [
            "turn",
            "player",
            "side",
            "mover",
            "tomove",
            "toplay",
            "stm",
            "playerturn",
            "turnplayer",
            "moveplayer",
        ];
        let names_side = names.contains(&without_extras.as_str());
        names_side
            || without_extras.ends_with("tomove")
            || without_extras.ends_with("toplay")
            || self.words == ["next"]
    }

    /// Whether it names the side that made the first move.
    pub fn is_starter(&self) -> bool {
        let names =
            ["first", "firstplayer", "firstmover", "starter", "startplayer", "startingplayer", "whostarted"];
        names.contains(&self.words.concat().as_str())
    }

    /// For a flag such as `c0_x`: 0 for x, 1 for o or 2 for empty, and the stem without that word.
    pub fn flag(&self) -> Option<(usize, Vec<String>)> {
        let sides: [&[&str]; 3] = [&["x"], &["o"], &["b", "e", "empty", "blank"]];
        let side_of = |word: &String| sides.iter().position(|words| words.contains(&word.as_str()));
        let at = self.stem.iter().rposition(|word| side_of(word).is_some()).filter(|_| self.is_serial())?;
        let mut stem = self.stem.clone();
        Some((side_of(&stem.remove(at))?, stem))
    }
}

/// `columns` in the order of the cells that their names give, as after sorting by name, where
/// `bottom` comes first or `c10` before `c2`. Unchanged unless the names number the cells exactly.
pub fn in_cell_order(columns: &[usize], names: &[Name]) -> Vec<usize> {
    let mut sorted = columns.to_vec();
    sorted.sort_by_key(|&column| names[column].place);
    let is_next = |pair: &[usize]| {
        names[pair[0]].place.is_some_and(|place| Some(place.wrapping_add(1)) == names[pair[1]].place)
    };
    if sorted.windows(2).all(is_next) { sorted } else { columns.to_vec() }
}
