//! The words of labels.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use strum::{Display, EnumString};

use crate::game::Player;
use crate::input::{Marks, Token};

/// What a label claims. Wins and losses are from one side's point of view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Claim {
    X,
    O,
    /// A draw. It also covers a game in play, unless the file has a separate word for that.
    Draw,
    InPlay,
    Win,
    Loss,
    NoWin,
    NoLoss,
    NoDraw,
}

/// A set of ways that a game can stand or end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Results(pub u8);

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
    /// Whether a word is a mere code such as `0` or `true`, which a file may use for anything.
    pub fn is_code(word: &str) -> bool {
        // `win` and `loss` count as codes too, since they don't say whose win it is.
        matches!(word, "0" | "2" | "3")
            || matches!(Claim::usual(word), Some(Claim::Win | Claim::Loss | Claim::NoWin))
    }

    fn usual(word: &str) -> Option<Claim> {
        let joined = word.replace([' ', '_'], "-");
        let words = joined.trim_start_matches("player-");
        let name = ["wins", "win", "won"].iter().find_map(|verb| words.strip_suffix(verb));
        let name = name.or(words.strip_prefix("win-")).unwrap_or(words);
        if let Some(side) = Token::from(name.trim_end_matches('-')).side() {
            return Some(if side == Player::X { Claim::X } else { Claim::O });
        }
        Some(match words {
            "1-0" => Claim::X,
            "0-1" => Claim::O,
            "0" | "0.5" | "1/2-1/2" | "d" | "drawn" | "tie" | "tied" => Claim::Draw,
            "none" | "nobody" | "neither" | "no-winner" => Claim::Draw,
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
/// A meaning is `x`, `o`, `draw`, `in-play`, `win`, `loss`, `no-win`, `no-loss` or `no-draw`, or any usual word for one.
/// The words `>0` and `<0` stand for every number of that sign that is not listed itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LabelValues(BTreeMap<String, Claim>);

/// Why a text is not a list of [`LabelValues`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0:?} is not WORD=MEANING, with a meaning among x, o, draw, in-play, win, loss, no-win, no-loss and no-draw"
)]
pub struct ParseLabelValuesError(String);

/// Normalizes a label as [`Token`] does, but keeps `none`, which here means that nobody won.
fn label_word(value: &[u8]) -> String {
    if value.trim_ascii().eq_ignore_ascii_case(b"none") {
        "none".into()
    } else {
        Token::new(value).to_string()
    }
}

const POSITIVE: &str = ">0";
const NEGATIVE: &str = "<0";
/// The word under which all labels between 0 and 1, such as `0.73`, are counted.
const FRACTION: &str = "0..1";

fn sign_of(word: &str) -> Option<&'static str> {
    match (word, word.parse::<f64>()) {
        (POSITIVE | FRACTION, _) => Some(POSITIVE),
        (NEGATIVE, _) => Some(NEGATIVE),
        (_, Ok(number)) if number > 0.0 => Some(POSITIVE),
        (_, Ok(number)) if number < 0.0 => Some(NEGATIVE),
        _ => None,
    }
}

impl LabelValues {
    pub(crate) fn claim(&self, word: &str) -> Option<Claim> {
        let by_sign = || self.0.get(sign_of(word)?);
        self.0.get(word).or_else(by_sign).copied().or_else(|| Claim::usual(word))
    }

    /// The word under which a label is counted. Scores may take any number of values, so numbers with no
    /// meaning of their own become `>0`, `<0` or `0..1`.
    pub(crate) fn word(&self, value: &[u8]) -> String {
        let word = label_word(value);
        let is_own = word.len() == 1 || self.states(&word) || Claim::usual(&word).is_some();
        match sign_of(&word) {
            _ if is_own => word,
            Some(POSITIVE) if word.starts_with("0.") => FRACTION.into(),
            Some(sign) => sign.into(),
            None => word,
        }
    }

    /// Whether `word` can only be a score, in a file whose labels are `words`. Without negative labels, a
    /// fraction such as `0.3` may be a probability, whose sign says nothing.
    pub(crate) fn is_score(&self, word: &str, words: &[String]) -> bool {
        let has_negative = || words.iter().any(|word| sign_of(word) == Some(NEGATIVE));
        sign_of(word).is_some() && self.claim(word).is_none() && (word != FRACTION || has_negative())
    }

    /// These meanings, with any unlisted positive number as a win and any negative one as a loss.
    pub(crate) fn by_sign(&self) -> LabelValues {
        self.with([(POSITIVE, Claim::Win), (NEGATIVE, Claim::Loss)])
    }

    /// The results under which `claim` is true, seen from `side`.
    pub(super) fn admits(&self, claim: Claim, side: Player) -> Results {
        match claim {
            Claim::X => Results::win_for(Player::X),
            Claim::O => Results::win_for(Player::O),
            Claim::Draw if self.names_in_play() => Results::DRAW,
            Claim::Draw => Results(Results::DRAW.0 | Results::IN_PLAY.0),
            Claim::InPlay => Results::IN_PLAY,
            Claim::Win => Results::win_for(side),
            Claim::Loss => Results::win_for(!side),
            Claim::NoWin => Results(Results::ANY.0 & !Results::win_for(side).0),
            Claim::NoLoss => Results(Results::ANY.0 & !Results::win_for(!side).0),
            Claim::NoDraw if self.names_in_play() => {
                Results(Results::ANY.0 & !Results::DRAW.0 & !Results::IN_PLAY.0)
            }
            Claim::NoDraw => Results(Results::ANY.0 & !Results::DRAW.0),
        }
    }

    fn names_in_play(&self) -> bool {
        self.0.values().any(|&claim| claim == Claim::InPlay)
    }

    /// These meanings plus `more`. Where both list a word, `self` wins.
    pub(crate) fn with<'a>(&self, more: impl IntoIterator<Item = (&'a str, Claim)>) -> LabelValues {
        let more = more.into_iter().map(|(word, claim)| (word.to_owned(), claim));
        LabelValues(more.chain(self.0.clone()).collect())
    }

    pub(crate) fn claims(&self) -> impl Iterator<Item = (&str, Claim)> {
        self.0.iter().map(|(word, &claim)| (word.as_str(), claim))
    }

    pub(crate) fn states(&self, word: &str) -> bool {
        self.0.contains_key(word)
    }

    /// Whether a word has a meaning, or might be given one as a code, a colour or a board's mark.
    pub(crate) fn may_understand(&self, word: &str) -> bool {
        self.claim(word).is_some()
            || word.chars().count() == 1
            || sign_of(word).is_some()
            || Token::from(word).colour().is_some()
    }

    /// These meanings, plus each of a file's `words` that means "in play", such as `ongoing`. Once one is
    /// listed, `draw` no longer covers games in play.
    pub(crate) fn with_word_for_play(&self, words: &[String]) -> LabelValues {
        let in_play = words.iter().filter(|word| self.claim(word) == Some(Claim::InPlay));
        self.with(in_play.map(|word| (&**word, Claim::InPlay)))
    }

    /// These meanings, completed in each plausible way for a file with these label `words` and board `marks`,
    /// the likeliest first. For example, `0` is a loss beside `0.5` and `1`.
    pub(crate) fn completions(&self, words: &[String], marks: Option<&Marks>) -> Vec<LabelValues> {
        let has = |wanted: &str| words.iter().any(|word| word == wanted);
        let is_yes_or_no =
            |word: &String| word == "0" || matches!(self.claim(word), None | Some(Claim::Win | Claim::NoWin));
        let zero = if self.claim("1") != Some(Claim::Win) {
            None
        } else if has("0.5") && !has("-1") {
            Some(Claim::Loss)
        } else {
            (has("1") && words.iter().all(is_yes_or_no)).then_some(Claim::NoWin)
        };
        let mut all = vec![self.with(zero.map(|claim| ("0", claim)))];

        // The sides may go by their marks on the board, or by number. A `0.5` shows that the numbers are points.
        if let Some(Marks { x, o, empty, .. }) = marks
            && (has(x.as_str()) || has(o.as_str()))
            && !has("0.5")
        {
            let nobody = empty.iter().map(Token::as_str).filter(|&mark| !mark.is_empty() && has(mark));
            let sides = [(x.as_str(), Claim::X), (o.as_str(), Claim::O)];
            let named = sides.into_iter().chain(nobody.map(|mark| (mark, Claim::Draw)));
            all.push(self.with(named.filter(|&(mark, claim)| Claim::usual(mark) != Some(claim))));
        }
        if has("2") && !has("-1") {
            all.push(self.with([("1", Claim::X), ("2", Claim::O)]));
        }
        // The board's marks tell which colour is x. Failing that, either may be.
        let colour = |word: &str| Token::from(word).colour();
        let coloured =
            Vec::from_iter(words.iter().filter(|word| colour(word).is_some() && !self.states(word)));
        if !coloured.is_empty() {
            let shown = marks.and_then(|marks| marks.x.colour());
            let with_x = |x: &str| {
                let side = |word: &str| if colour(word) == Some(x) { Claim::X } else { Claim::O };
                self.with(coloured.iter().map(|word| (word.as_str(), side(word))))
            };
            all.extend(shown.map_or(vec!["red", "yellow"], |x| vec![x]).into_iter().map(with_x));
        }
        all.dedup();
        all
    }

    /// Drops the words that have their usual meaning. One for "in play" stays, as it narrows what `draw`
    /// means.
    pub(crate) fn unusual(mut self) -> LabelValues {
        self.0.retain(|word, &mut claim| claim == Claim::InPlay || Claim::usual(word) != Some(claim));
        self
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl FromStr for LabelValues {
    type Err = ParseLabelValuesError;

    fn from_str(text: &str) -> Result<LabelValues, ParseLabelValuesError> {
        let pair = |item: &str| {
            let (own, meaning) = item.rsplit_once('=')?;
            Some((label_word(own.as_bytes()), Claim::usual(&label_word(meaning.as_bytes()))?))
        };
        let pairs = text.split(',').map(|item| pair(item).ok_or_else(|| ParseLabelValuesError(item.into())));
        pairs.collect::<Result<_, _>>().map(LabelValues)
    }
}

impl fmt::Display for LabelValues {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let pairs = self.0.iter().map(|(word, claim)| format!("{word}={claim}"));
        f.write_str(&pairs.collect::<Vec<_>>().join(","))
    }
}
