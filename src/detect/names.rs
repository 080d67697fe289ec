//! What the names of columns declare.

use crate::game::{Player, Size};
use crate::input::{Header, SideRole, Token};

const ROW_WORDS: [&str; 3] = ["top upper", "middle mid center centre", "bottom lower"];
const COLUMN_WORDS: [&str; 3] = ["left", "middle mid center centre", "right"];
const COMPASS: [&str; 9] = ["nw", "n", "ne", "w", "c", "e", "sw", "s", "se"];
const BOARD_WORDS: &str = "board state position cell cells square squares grid obs observation";
const HISTORY_WORDS: &str = "moves history sequence plays actions";
const MOVE_WORDS: &str = "move m ply turn step action";
/// Words that don't change what a name means: `current_board` is as good as `board`.
const FILLERS: &str = "game current the of list all played str string text order record";
/// Words that mark a column as data about the board, or as another board: `winner`, `next_state`.
const REMARKS: &str = "best canonical class expected final id inarow index label move moves next outcome player \
    plies policy prev previous result reward safe score side target turn value win winner wins";

fn is_in(words: &str, word: &str) -> bool {
    words.as_bytes().split(|&byte| byte == b' ').any(|other| other == word.as_bytes())
}

/// A column's name, taken apart.
#[derive(Clone, Debug, Default)]
pub struct Name {
    /// In lower case, parted at punctuation, capitals and digits.
    words: Vec<String>,
    /// What the names of a board's cells have in common. `#` stands for the place, so `cell_3` has `#` and `cell`.
    pub stem: Vec<String>,
    /// The numbers that give the column's place among the cells: one, or two for a row and a column.
    place: Vec<usize>,
    /// Whether the name says which of two numbers is the row.
    tells_row: bool,
    /// For a flag that pandas names after a cell and its value, such as `c0_-1`: 0 for x, 1 for o, 2 for empty.
    dummy: Option<usize>,
}

impl Name {
    /// The names in `header`. If the file has no header, they are all empty.
    pub fn all(header: &Header) -> Vec<Name> {
        let name = |column| if header.is_given { Name::new(&header.name(column)) } else { Name::default() };
        let mut names = Vec::from_iter((0..header.len()).map(name));
        let is_point = |name: &Name| COMPASS.iter().position(|point| name.words == [*point]);
        if names.iter().filter_map(is_point).count() >= COMPASS.len() - 1 {
            for name in &mut names {
                if let Some(cell) = is_point(name) {
                    *name = Name::new(&format!("{} {}", ROW_WORDS[cell / 3], COLUMN_WORDS[cell % 3]));
                }
            }
        }
        // In `c0` to `c8` the letter is only a stem. In `a1` to `c3` it gives the row or the column.
        for letter in ('a'..='i').map(String::from) {
            let is_own = |name: &&mut Name| name.stem == ["#"] && name.words[0] == letter;
            let series = Vec::from_iter(names.iter_mut().filter(is_own).filter(|name| name.place.len() == 2));
            if series.len() >= Size::CLASSIC.cells() {
                for name in series {
                    name.stem.push(letter.clone());
                    name.place.remove(0);
                }
            }
        }
        names
    }

    pub fn new(name: &str) -> Name {
        let letters: Vec<char> = name.chars().take(80).collect();
        let same_word = |a: &char, b: &char| {
            (a.is_numeric() && b.is_numeric())
                || (a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase()))
        };
        let words = letters.chunk_by(same_word).filter(|word| word[0].is_alphanumeric());
        let words: Vec<String> = words.map(|word| String::from_iter(word).to_lowercase()).collect();

        let rank = |lists: [&str; 3], word: &str| lists.iter().position(|list| is_in(list, word));
        let is_place_word = |word: &str| rank(ROW_WORDS, word).or(rank(COLUMN_WORDS, word)).is_some();
        let side =
            |lists| words.iter().filter_map(|word| rank(lists, word)).find(|&rank| rank != 1).unwrap_or(1);
        let initials = |word: &str| match *word.as_bytes() {
            [row, column @ (b'l' | b'm' | b'c' | b'r')] => {
                Some(vec!["tmb".find(char::from(row))?, "lmr".find(char::from(column)).unwrap_or(1)])
            }
            _ => None,
        };
        let in_words = match words.iter().any(|word| is_place_word(word)) {
            true => Some(vec![side(ROW_WORDS), side(COLUMN_WORDS)]),
            false => words.iter().find_map(|word| initials(word)),
        };
        let mut numbers: Vec<usize> = words.iter().filter_map(|word| word.parse().ok()).collect();
        // `a` to `i`, or a square as in chess.
        let is_coordinate =
            matches!(name.trim().to_lowercase().as_bytes(), [b'a'..=b'i'] | [b'a'..=b'i', b'0'..=b'9']);
        let axes = Vec::from_iter(words.iter().filter_map(|word| Name::axis_of(word)));
        if is_coordinate {
            numbers.insert(0, words[0].as_bytes()[0].into());
        } else if axes == [Axis::Column, Axis::Row] {
            numbers.reverse();
        }

        let tells_place = |word: &&String| {
            is_coordinate || is_place_word(word) || initials(word).is_some() || word.parse::<usize>().is_ok()
        };
        let mut stem: Vec<String> = words.iter().filter(|word| !tells_place(word)).cloned().collect();
        if stem.len() < words.len() {
            stem.insert(0, "#".into());
        }
        let value = name.trim().trim_end_matches(".0").rsplit_once('_').map(|(_, value)| value);
        Name {
            dummy: ["1", "-1", "0"].iter().position(|&code| Some(code) == value),
            tells_row: in_words.is_some() || axes.len() == 2,
            place: in_words.unwrap_or(numbers),
            words,
            stem,
        }
    }

    fn axis_of(word: &str) -> Option<Axis> {
        [("r row", Axis::Row), ("c col column", Axis::Column)]
            .into_iter()
            .find(|(words, _)| is_in(words, word))
            .map(|it| it.1)
    }

    /// Whether it names the row or the column of a move.
    pub fn axis(&self) -> Option<Axis> {
        self.words.iter().find_map(|word| Name::axis_of(word))
    }

    fn has_any(&self, words: &str) -> bool {
        self.words.iter().any(|word| is_in(words, word))
    }

    /// Whether the name has one of `words`, and otherwise only numbers, [`FILLERS`] and words of `also`.
    fn has_only(&self, words: &str, also: &str) -> bool {
        let is_allowed = |word: &String| [words, also, FILLERS, "#"].iter().any(|list| is_in(list, word));
        self.has_any(words) && self.stem.iter().all(is_allowed)
    }

    /// Whether it is one of a series, such as `c3` or `top_left`.
    pub fn is_serial(&self) -> bool {
        self.stem.first().is_some_and(|word| word == "#")
    }

    /// Whether it names some board, as `board_after` does.
    pub fn is_board(&self) -> bool {
        self.has_any(BOARD_WORDS)
    }

    /// Whether it names the board and says no more, as `board` and `game_state` do.
    pub fn is_only_board(&self) -> bool {
        self.has_only(BOARD_WORDS, "")
    }

    /// Whether it names a label, a move or the like, and so hardly the board or a cell.
    pub fn is_remark(&self) -> bool {
        self.has_any(REMARKS)
    }

    /// Whether it names the moves of a game or, in a series, one of them. `sequence` alone is more often a counter.
    pub fn is_history(&self) -> bool {
        let is_list = self.has_only(HISTORY_WORDS, MOVE_WORDS) && self.words != ["sequence"];
        is_list || (self.is_serial() && self.has_only(MOVE_WORDS, ""))
    }

    /// Whether it can only be about moves, as `moves` is and `sequence` is not.
    pub fn speaks_of_moves(&self) -> bool {
        self.is_history() && self.has_any("moves move history plays actions action")
    }

    /// The side that the name mentions, as `x_to_move` does.
    pub fn side(&self) -> Option<Player> {
        self.words.iter().find_map(|word| Token::from(word.as_str()).side())
    }

    /// What a column of this name may hold, the likeliest first: the side to move, the last mover or the
    /// starter.
    pub fn side_roles(&self) -> &'static [SideRole] {
        let words = self.words.iter().filter(|word| !is_in("is x o s", word)).cloned();
        let name = ["inarow", "whose", "who"]
            .iter()
            .fold(String::from_iter(words), |name, word| name.replace(word, ""));
        let rest = ["player", "side", "mark"].iter().fold(name.clone(), |name, word| name.replace(word, ""));
        match &*rest {
            "" if self.side().is_some() => &[],
            "" if !name.is_empty() => &[SideRole::Turn, SideRole::Moved],
            "move" if rest != name => &[SideRole::Turn, SideRole::Moved],
            "mover" | "current" => &[SideRole::Turn, SideRole::Moved],
            "turn" | "currentturn" | "next" | "nextturn" | "active" | "stm" => &[SideRole::Turn],
            "moved" | "justmoved" | "lastmover" => &[SideRole::Moved],
            "last" | "previous" | "prev" if rest != name => &[SideRole::Moved],
            "first" | "firstmover" | "starter" | "starting" | "started" | "starts" => &[SideRole::Starter],
            "start" if rest != name => &[SideRole::Starter],
            _ if rest.ends_with("tomove") || rest.ends_with("toplay") => &[SideRole::Turn],
            _ => &[],
        }
    }

    /// For a flag such as `c0_x`: its side (0 for x, 1 for o, 2 for empty), and the stem without that word.
    pub fn flag(&self) -> Option<(usize, Vec<String>)> {
        let side_of =
            |word: &String| ["x", "o", "b e empty blank"].iter().position(|words| is_in(words, word));
        let Some(at) =
            self.stem.iter().rposition(|word| side_of(word).is_some()).filter(|_| self.is_serial())
        else {
            return Some((self.dummy?, self.stem.clone()));
        };
        let mut stem = self.stem.clone();
        Some((side_of(&stem.remove(at))?, stem))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    Row,
    Column,
}

/// `columns` in the order of the cells that their names give, and the grid if the names show one.
pub fn in_cell_order(columns: &[usize], names: &[Name]) -> (Vec<usize>, Option<Size>) {
    let place = |column: usize| &names[column].place;
    let mut sorted = columns.to_vec();
    sorted.sort_by_key(|&column| place(column));
    if sorted
        .windows(2)
        .any(|pair| place(pair[0]) == place(pair[1]) || place(pair[0]).len() != place(pair[1]).len())
    {
        return (columns.to_vec(), None);
    }
    let grid = |order: &[usize], axis: usize| {
        let rows = Vec::from_iter(order.chunk_by(|&a, &b| place(a).get(axis) == place(b).get(axis)));
        let is_grid = rows.len() > 1 && rows.iter().all(|row| row.len() == rows[0].len() && row.len() > 1);
        Size::new(rows.len(), rows[0].len()).ok().filter(|_| is_grid)
    };
    // Of names such as `a3, b3, c3, a2, …` either part may be the row, so the file's order tells.
    match grid(columns, 0).or(grid(columns, 1)).filter(|_| !names[columns[0]].tells_row) {
        Some(size) => (columns.to_vec(), Some(size)),
        None => (sorted.clone(), grid(&sorted, 0)),
    }
}
