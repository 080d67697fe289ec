//! The words of labels.

use std::fmt;
use std::str::FromStr;

use strum::{Display, EnumString};

use crate::game::Player;
use crate::input::Token;

/// What a label claims. `Win`, `Loss` and `NoWin` take a side's point of view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Claim {
    X,
    O,
    /// A draw, or no winner yet.
    Draw,
    InPlay,
    Win,
    Loss,
    NoWin,
}

/// A set of ways that a game can stand or end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Results(u8);

impl Results {
    pub const ANY: Results = Results(0b1111);
    pub const DRAW: Results = Results(0b0100);
    pub const IN_PLAY: Results = Results(0b1000);

    #[inline]
    pub fn win_for(winner: Player) -> Results {
        Results(1 << winner as u8)
    }

    #[inline]
    pub fn common_with(self, other: Results) -> Results {
        Results(self.0 & other.0)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl Claim {
    /// The results under which the claim is true, seen from `side`.
    pub fn admits(self, side: Player) -> Results {
        match self {
            Claim::X => Results::win_for(Player::X),
            Claim::O => Results::win_for(Player::O),
            Claim::Draw => Results(Results::DRAW.0 | Results::IN_PLAY.0),
            Claim::InPlay => Results::IN_PLAY,
            Claim::Win => Results::win_for(side),
            Claim::Loss => Results::win_for(!side),
            Claim::NoWin => Results(Results::ANY.0 & !Results::win_for(side).0),
        }
    }

    fn usual(word: &str) -> Option<Claim> {
        let joined = word.replace([' ', '_'], "-");
        let words = joined.trim_start_matches("player-");
        Some(match words {
            "x" | "x-won" | "x-wins" | "x-win" | "xwin" | "xwins" | "win-x" => Claim::X,
            "o" | "o-won" | "o-wins" | "o-win" | "owin" | "owins" | "win-o" => Claim::O,
            "0" | "d" | "drawn" | "tie" | "tied" | "none" | "nobody" | "neither" | "no-winner" => Claim::Draw,
            "ongoing" | "unfinished" | "in-progress" | "playing" => Claim::InPlay,
            "1" | "w" | "won" | "wins" | "positive" | "true" | "yes" => Claim::Win,
            "-1" | "l" | "lose" | "loses" | "lost" => Claim::Loss,
            "negative" | "false" | "no" => Claim::NoWin,
            _ => return words.parse().ok(),
        })
    }
}

/// A file's own words for its labels, written `WORD=MEANING,...`: `p1=x,p2=o,cat=draw`.
///
/// A meaning is `x`, `o`, `draw`, `in-play`, `win`, `loss` or `no-win`, or any usual word for one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LabelValues(Vec<(String, Option<Claim>)>);

/// Why a text is not a list of [`LabelValues`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not WORD=MEANING, with a meaning among x, o, draw, in-play, win, loss and no-win")]
pub struct ParseLabelValuesError(String);

/// As a [`Token`], except that `none` is a word here.
pub(super) fn word(value: &[u8]) -> String {
    if value.trim_ascii().eq_ignore_ascii_case(b"none") {
        "none".into()
    } else {
        Token::new(value).to_string()
    }
}

impl LabelValues {
    pub(super) fn claim(&self, word: &str) -> Option<Claim> {
        self.0.iter().find(|(own, _)| own == word).map_or_else(|| Claim::usual(word), |&(_, claim)| claim)
    }

    /// Gives `word` a meaning, or none at all, unless the user has.
    pub(super) fn suggest(&mut self, word: &str, claim: Option<Claim>) {
        if self.0.iter().all(|(own, _)| own != word) {
            self.0.push((word.into(), claim));
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl FromStr for LabelValues {
    type Err = ParseLabelValuesError;

    fn from_str(text: &str) -> Result<LabelValues, ParseLabelValuesError> {
        let pair = |item: &str| {
            let (own, meaning) = item.rsplit_once('=')?;
            Some((word(own.as_bytes()), Some(Claim::usual(&word(meaning.as_bytes()))?)))
        };
        let pairs = text.split(',').map(|item| pair(item).ok_or_else(|| ParseLabelValuesError(item.into())));
        pairs.collect::<Result<_, _>>().map(LabelValues)
    }
}

impl fmt::Display for LabelValues {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let pairs = self.0.iter().filter_map(|(word, claim)| Some(format!("{word}={}", (*claim)?)));
        f.write_str(&pairs.collect::<Vec<_>>().join(","))
    }
}
