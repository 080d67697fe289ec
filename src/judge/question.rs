use std::fmt::Write;

use enum_map::{Enum, EnumMap};
use strum::{Display, EnumString};

use crate::game::{Outcome, Player};

/// What a problem asks about each board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Question {
    /// Whose turn it is, or how the game ended.
    Status,
    /// Who wins with perfect play.
    Outcome,
    /// The same, told from the mover's side.
    MoverOutcome,
    /// Whether the mover forces a win within so many of its own moves.
    WinWithin(u8),
    /// How many games from here end each way.
    CountGames,
    /// The first cell, in row order, that forces a win.
    WinningMove,
}

/// A key of the `[answers]` table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Enum, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Key {
    XToMove,
    OToMove,
    XWon,
    OWon,
    Drawn,
    InPlay,
    Finished,
    Legal,
    X,
    O,
    Win,
    Loss,
    Draw,
    Yes,
    No,
    Games,
    Move,
    None,
    Illegal,
}

/// An answer, before it is put in a problem's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Answer {
    pub key: Key,
    /// The values of the key's [`Key::blanks`].
    pub numbers: [u64; 3],
}

impl From<Key> for Answer {
    fn from(key: Key) -> Answer {
        Answer { key, numbers: [0; 3] }
    }
}

impl Answer {
    pub fn to_move(mover: Player) -> Answer {
        if mover == Player::X { Key::XToMove } else { Key::OToMove }.into()
    }

    pub fn yes_if(holds: bool) -> Answer {
        if holds { Key::Yes } else { Key::No }.into()
    }
}

impl Key {
    /// This key, then the ever wider ones that stand in for it where it has no words of its own.
    pub fn and_wider(self) -> impl Iterator<Item = Key> {
        std::iter::successors(Some(self), |key| match key {
            Key::XToMove | Key::OToMove => Some(Key::InPlay),
            Key::XWon | Key::OWon | Key::Drawn => Some(Key::Finished),
            Key::InPlay | Key::Finished => Some(Key::Legal),
            _ => None,
        })
    }

    /// The names that its words may hold in braces.
    pub fn blanks(self) -> &'static [&'static str] {
        match self {
            Key::Games => &["x", "o", "draw"],
            Key::Move => &["row", "column", "cell"],
            _ => &[],
        }
    }
}

impl Question {
    /// The answers that it can have on a legal board.
    pub fn keys(self) -> &'static [Key] {
        match self {
            Question::Status => &[Key::XToMove, Key::OToMove, Key::XWon, Key::OWon, Key::Drawn],
            Question::Outcome => &[Key::X, Key::O, Key::Draw],
            Question::MoverOutcome => &[Key::Win, Key::Loss, Key::Draw],
            Question::WinWithin(_) => &[Key::Yes, Key::No],
            Question::CountGames => &[Key::Games],
            Question::WinningMove => &[Key::Move, Key::None],
        }
    }

    /// Whether it is about what perfect play leads to.
    pub fn looks_ahead(self) -> bool {
        !matches!(self, Question::Status | Question::CountGames)
    }

    /// The answer for a game that ends in `outcome` and has nothing more to it.
    pub fn settled(self, outcome: Outcome, mover: Player) -> Answer {
        let by_winner = |first: Player, [won, lost, drawn]: [Key; 3]| match outcome {
            Outcome::Draw => drawn,
            _ if outcome == Outcome::win_for(first) => won,
            _ => lost,
        };
        match self {
            Question::Status => by_winner(Player::X, [Key::XWon, Key::OWon, Key::Drawn]).into(),
            Question::Outcome => by_winner(Player::X, [Key::X, Key::O, Key::Draw]).into(),
            Question::MoverOutcome => by_winner(mover, [Key::Win, Key::Loss, Key::Draw]).into(),
            Question::WinWithin(_) => Answer::yes_if(outcome == Outcome::win_for(mover)),
            Question::CountGames => Answer { key: Key::Games, numbers: one_game(outcome) },
            Question::WinningMove => Key::None.into(),
        }
    }
}

/// The numbers of [`Key::Games`] for a single game.
pub(super) fn one_game(outcome: Outcome) -> [u64; 3] {
    [Outcome::X, Outcome::O, Outcome::Draw].map(|end| u64::from(end == outcome))
}

/// A problem's words for each answer that it has.
#[derive(Clone, Debug, Default)]
pub(super) struct Words(pub EnumMap<Key, Option<String>>);

impl Words {
    pub fn has(&self, key: Key) -> bool {
        self.0[key].is_some()
    }

    /// The line of output for `answer`, without its end.
    pub fn say(&self, answer: Answer) -> String {
        let words = self.0[answer.key].as_deref().expect("a problem has words for each of its answers");
        let blanks = answer.key.blanks();
        if blanks.is_empty() {
            return words.to_owned();
        }
        let mut line = String::new();
        // Text and the names in braces alternate.
        for (i, piece) in words.split(['{', '}']).enumerate() {
            match blanks.iter().position(|&blank| i % 2 == 1 && blank == piece) {
                Some(blank) => _ = write!(line, "{}", answer.numbers[blank]),
                None => line += piece,
            }
        }
        line
    }

    /// Whether two answers read the same.
    pub fn agree(&self, a: Answer, b: Answer) -> bool {
        a == b || self.say(a) == self.say(b)
    }

    /// Whether `text` starts like the answer to some case, right or not.
    pub fn could_open(&self, text: &str) -> bool {
        let opens = |text: &str, words: &str| {
            let mut tokens = text.split_ascii_whitespace();
            words.split_ascii_whitespace().all(|word| tokens.next() == Some(word))
        };
        self.0.iter().any(|(key, words)| match words {
            Some(words) if key.blanks().is_empty() => opens(text, words),
            Some(_) => opens(&with_numbers_zeroed(text), &with_numbers_zeroed(&self.say(key.into()))),
            None => false,
        })
    }
}

fn with_numbers_zeroed(text: &str) -> String {
    let mut symbols: Vec<char> = text.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    symbols.dedup_by(|a, b| (*a, *b) == ('0', '0'));
    symbols.into_iter().collect()
}
