//! Whether a row's label agrees with its board.

use std::collections::BTreeMap;

use enum_map::Enum;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::{LabelValues, Results};
use crate::game::{Board, Game, Outcome, Player};
use crate::input::{Memo, Records, Token};
use crate::verdict::Verdict;

/// What a column of labels says about each board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[derive(Display, EnumString, IntoStaticStr, VariantArray, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum LabelMeans {
    /// Who has won already.
    Winner,
    /// The result of perfect play, from x's side.
    Outcome,
    /// The result of perfect play, from the side to move.
    Mover,
    /// The exact [score](Verdict::score) of perfect play, from the side to move.
    Score,
    /// The exact score of perfect play, from x's side.
    XScore,
}

impl LabelMeans {
    pub(crate) fn description(self) -> &'static str {
        match self {
            LabelMeans::Winner => "who has won already",
            LabelMeans::Outcome => "the result of perfect play, from x's side",
            LabelMeans::Mover => "the result of perfect play, from the side to move",
            LabelMeans::Score => "the exact score of perfect play, from the side to move",
            LabelMeans::XScore => "the exact score of perfect play, from x's side",
        }
    }

    pub(crate) fn is_score(self) -> bool {
        matches!(self, LabelMeans::Score | LabelMeans::XScore)
    }

    /// The exact score that a label must state. `None` if labels aren't scores, or the score is unknown.
    #[inline]
    pub(crate) fn score(self, game: &Game, board: Board, verdict: &Verdict) -> Option<i8> {
        let score = if self.is_score() { verdict.score(game, board)? } else { return None };
        let for_x = if verdict.outcome == Some(Outcome::O) { -score.abs() } else { score.abs() };
        Some(if self.is_for_mover() { score } else { for_x })
    }

    pub(crate) fn is_for_mover(self) -> bool {
        matches!(self, LabelMeans::Mover | LabelMeans::Score)
    }
}

/// Whether the label of a legal row is right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum, Display, IntoStaticStr, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum LabelCheck {
    /// It agrees with the board.
    Right,
    /// It doesn't.
    Wrong,
    /// It is blank, or a word with no known meaning.
    Unreadable,
}

/// All that decides whether a label is right for a legal, solved board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Standing {
    pub outcome: Outcome,
    /// `None` once the game is over.
    pub to_move: Option<Player>,
}

impl Standing {
    /// The number of standings. Tables have one more entry, at this index, for boards without a standing.
    const COUNT: usize = 9;

    #[inline]
    pub fn of(verdict: &Verdict) -> Option<Standing> {
        let outcome = verdict.outcome.filter(|&outcome| outcome != Outcome::Unknown)?;
        Some(Standing { outcome, to_move: verdict.to_move })
    }

    fn index(self) -> usize {
        3 * self.outcome.into_usize() + self.to_move.map_or(2, Player::into_usize)
    }

    fn at(index: usize) -> Standing {
        Standing { outcome: Outcome::from_usize(index / 3), to_move: Player::BOTH.get(index % 3).copied() }
    }
}

/// How many rows have each label word with each [`Standing`]. That is enough to count the right labels under
/// any [`Meaning`], without reading the rows again.
pub(crate) type LabelCounts = BTreeMap<(String, Standing), u64>;

/// What a column of labels says, and in which words.
#[derive(Clone, PartialEq)]
pub(crate) struct Meaning {
    pub means: LabelMeans,
    pub values: LabelValues,
}

impl Meaning {
    /// Exact scores, which are whole numbers and need no words.
    pub fn score(means: LabelMeans) -> Meaning {
        Meaning { means, values: LabelValues::default() }
    }

    /// The true result, which a right label must allow (`ANY` if unknown), and the side that a label such as
    /// `win` refers to.
    #[inline]
    fn truth(&self, game: &Game, Standing { outcome, to_move }: Standing) -> (Results, Player) {
        let winner = Player::BOTH.into_iter().find(|&side| Outcome::win_for(side) == outcome);
        // After a line, it would be the turn of the side that didn't make it.
        let mover = to_move.or(winner.map(|winner| !game.winner_when_line_by(winner)));
        let truth = match winner {
            _ if self.means == LabelMeans::Winner && to_move.is_some() => Results::IN_PLAY,
            Some(winner) => Results::win_for(winner),
            None if outcome == Outcome::Unknown => Results::ANY,
            None => Results::DRAW,
        };
        (truth, if self.means.is_for_mover() { mover.unwrap_or(Player::X) } else { Player::X })
    }

    /// Checks one word. [`LabelReader`] does the same quickly for rows, and also checks exact scores.
    pub fn check(&self, game: &Game, word: &str, standing: Standing) -> LabelCheck {
        let (truth, side) = self.truth(game, standing);
        match self.values.claim(word) {
            None => LabelCheck::Unreadable,
            Some(claim) if self.values.admits(claim, side).common_with(truth).is_empty() => LabelCheck::Wrong,
            Some(_) => LabelCheck::Right,
        }
    }

    /// The words with a meaning of the file's own, as `--label-values` takes them. `None` if there are none.
    pub fn own_values(&self) -> Option<String> {
        (!self.values.is_empty()).then(|| self.values.to_string())
    }
}

/// What a board's label has to say, in a form that is checked without a branch.
#[derive(Clone, Copy)]
pub(crate) struct Expected {
    truth: Results,
    point_of_view: Player,
    /// The result to give if the label is true, if it is false, and if it is unreadable.
    checks: [Option<LabelCheck>; 3],
    standing: u8,
    /// The exact score, if labels state that and it is known.
    score: Option<i8>,
}

#[derive(Clone, Copy)]
struct Label {
    /// The results that the label allows, if it is read from x's side and if from o's.
    admits: [Results; 2],
    is_unreadable: bool,
    /// Its place in [`LabelReader::words`], or 0 if it is not counted.
    word: u8,
    /// 0 unless labels are exact scores.
    score: i8,
}

const UNREADABLE: Label = Label { admits: [Results::ANY; 2], is_unreadable: true, word: 0, score: 0 };

impl Label {
    fn of_score(score: i64) -> Label {
        let admits = Player::BOTH.map(|side| match score {
            0 => Results::DRAW,
            _ => Results::win_for(if score > 0 { side } else { !side }),
        });
        // Clamping can't make a wrong label right, since no game has a score near 99.
        Label { admits, is_unreadable: false, word: 0, score: score.clamp(-99, 99) as i8 }
    }
}

/// Checks and counts labels, for one worker.
#[derive(Clone)]
pub(crate) struct LabelReader {
    pub column: usize,
    pub meaning: Meaning,
    game: Game,
    memo: Memo<Label>,
    /// Those of the rows at hand.
    labels: Vec<Label>,
    words: Vec<(String, [u64; Standing::COUNT + 1])>,
}

impl LabelReader {
    pub fn new(column: usize, game: Game, meaning: Meaning) -> LabelReader {
        let (memo, words) = (Memo::new(UNREADABLE), vec![Default::default()]);
        LabelReader { column, meaning, game, memo, labels: Vec::new(), words }
    }

    #[inline]
    pub fn expected(&self, board: Board, verdict: &Verdict) -> Expected {
        use LabelCheck::*;
        let (outcome, to_move) = (verdict.outcome.unwrap_or(Outcome::Unknown), verdict.to_move);
        let (truth, point_of_view) = self.meaning.truth(&self.game, Standing { outcome, to_move });
        let score = self.meaning.means.score(&self.game, board, verdict);
        let checks = if truth == Results::ANY {
            [None, None, verdict.status.is_legal().then_some(Unreadable)]
        } else if self.meaning.means.is_score() && score.is_none() {
            // Where the search found only the outcome, a label can be wrong by its sign but not right.
            [None, Some(Wrong), Some(Unreadable)]
        } else {
            [Right, Wrong, Unreadable].map(Some)
        };
        let standing = Standing::of(verdict).map_or(Standing::COUNT, Standing::index) as u8;
        Expected { truth, point_of_view, checks, standing, score }
    }

    /// Reads the labels of `records`. The function that it returns tells, for a row, whether its label is right,
    /// if that can be judged, and the results that it admits.
    #[inline]
    pub fn read(
        &mut self,
        records: &Records,
    ) -> impl FnMut(usize, &Expected) -> (Option<LabelCheck>, Results) {
        let LabelReader { column, meaning, memo, labels, words, .. } = self;
        labels.resize(records.len(), UNREADABLE);
        for row in memo.recall(records.packed(*column), labels) {
            let field = records.field(row, *column);
            labels[row] =
                field.map_or(UNREADABLE, |field| memo.get(field, |value| understand(meaning, words, value)));
        }
        let (labels, words) = (&labels[..], &mut words[..]);
        move |row: usize, expected: &Expected| {
            let label = &labels[row];
            words[usize::from(label.word)].1[usize::from(expected.standing)] += 1;
            let admitted = label.admits[expected.point_of_view as usize];
            let is_wrong = admitted.common_with(expected.truth).is_empty()
                | expected.score.is_some_and(|score| score != label.score);
            (expected.checks[usize::from(is_wrong) + 2 * usize::from(label.is_unreadable)], admitted)
        }
    }

    /// How often each word was seen with each standing, in the rows checked so far.
    pub fn counts(&self) -> LabelCounts {
        let counted = self.words[1..].iter().flat_map(|(word, rows)| {
            (0..Standing::COUNT).map(move |index| ((word.clone(), Standing::at(index)), rows[index]))
        });
        counted.filter(|&(_, rows)| rows > 0).collect()
    }
}

fn understand(
    Meaning { means, values }: &Meaning,
    words: &mut Vec<(String, [u64; Standing::COUNT + 1])>,
    value: &[u8],
) -> Label {
    if means.is_score() {
        return Token::new(value).whole_number().map_or(UNREADABLE, Label::of_score);
    }
    let word = values.word(value);
    let mut place = words.iter().skip(1).position(|(other, _)| *other == word).map_or(0, |at| at + 1);
    if place == 0 && values.may_understand(&word) && words.len() <= usize::from(u8::MAX) {
        place = words.len();
        words.push((word.clone(), Default::default()));
    }
    let admits = values.claim(&word).map(|claim| Player::BOTH.map(|side| values.admits(claim, side)));
    Label {
        admits: admits.unwrap_or(UNREADABLE.admits),
        is_unreadable: admits.is_none(),
        word: place as u8,
        score: 0,
    }
}
