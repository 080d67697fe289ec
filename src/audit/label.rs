//! Whether a row's label agrees with its board.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use enum_map::Enum;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::label_values::{Claim, word};
use super::{Audits, LabelValues, Results};
use crate::game::{Game, Outcome, Player};
use crate::input::{InputError, Memo, Reading, Records};
use crate::verdict::{Status, Verdict};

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
}

/// How the label of a legal row fared.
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

/// Labels that start as only 1 and 0 are read as "a win" or not. A file may yet go on to have a word
/// for a loss, and then 0 was a draw. That changes a count only if some 0 stands on a lost board.
const SAYS_LOSS: u8 = 1;
const ZERO_ON_LOSS: u8 = 2;

/// What a board's label has to say, in a form that is checked without a branch.
#[derive(Clone, Copy)]
pub(crate) struct Expected {
    truth: Results,
    point_of_view: Player,
    /// The check for a label that admits the truth, one that doesn't, and one with no meaning.
    checks: [Option<LabelCheck>; 3],
    signs: u8,
}

#[derive(Clone, Copy)]
struct Label {
    /// From x's side and from o's.
    admits: [Results; 2],
    is_unreadable: bool,
    sign: u8,
}

const UNREADABLE: Label = Label { admits: [Results::ANY; 2], is_unreadable: true, sign: 0 };

#[derive(Clone)]
pub(crate) struct LabelReader {
    pub column: usize,
    pub means: LabelMeans,
    game: Game,
    values: LabelValues,
    memo: Memo<Label>,
    /// The signs that this worker has met and, if the meaning of 0 is a guess, those that any has.
    signs: u8,
    all_signs: Option<Arc<AtomicU8>>,
}

impl LabelReader {
    /// Works out what the labels mean: whatever makes the most of them right. `verdicts` gives those
    /// of some rows of the sample, and is called only if there is a choice.
    pub fn fit(
        reading: &Reading,
        column: usize,
        audits: &Audits,
        verdicts: impl FnOnce() -> Vec<(usize, Verdict)>,
    ) -> LabelReader {
        let sample = &reading.frame.sample;
        let mut fields: Vec<_> = sample.column(column).flatten().map(|field| field.value()).collect();
        fields.sort_unstable();
        fields.dedup();
        let words: Vec<String> = fields.iter().map(|field| word(field)).collect();
        let own = &audits.label_values;
        let vocabularies = own.completions(&words, reading.layout.marks());

        let has_choice = audits.label_means.is_none() || vocabularies.len() > 1;
        let verdicts = if has_choice { verdicts() } else { Vec::new() };
        // On finished boards the first two say the same.
        let meanings = match audits.label_means {
            Some(means) => vec![means],
            None if verdicts.iter().any(|(_, verdict)| verdict.status == Status::InPlay) => {
                vec![LabelMeans::Outcome, LabelMeans::Winner, LabelMeans::Mover]
            }
            None => LabelMeans::VARIANTS.into(),
        };
        let reader = |values: &LabelValues, means| {
            let values =
                if means == LabelMeans::Winner { values.with_word_for_play(&words) } else { values.clone() };
            let is_guess = values.claim("0") == Some(Claim::NoWin) && own.claim("0") != Some(Claim::NoWin);
            let (memo, all_signs) = (Memo::new(UNREADABLE), is_guess.then(Arc::default));
            LabelReader { column, means, game: reading.game, values, memo, signs: 0, all_signs }
        };
        let misses = |&(values, means): &(&LabelValues, LabelMeans)| {
            let mut reader = reader(values, means);
            let checks = verdicts.iter().map(|(row, verdict)| {
                let expected = reader.expected(verdict);
                reader.check(sample, *row, &expected).0
            });
            checks.filter(|&check| check != Some(LabelCheck::Right)).count()
        };
        let choices =
            vocabularies.iter().flat_map(|values| meanings.iter().map(move |&means| (values, means)));
        let (values, means) = choices.min_by_key(misses).expect("the usual words are always a choice");
        reader(values, means)
    }

    /// The words that don't have their usual meanings.
    pub fn own_values(&self) -> Option<String> {
        (!self.values.is_empty()).then(|| self.values.to_string())
    }

    #[inline]
    pub fn expected(&self, verdict: &Verdict) -> Expected {
        // After a line, it would be the turn of the side that didn't make it.
        let point_of_view = match (self.means, verdict.status) {
            (LabelMeans::Mover, Status::XWon) => !self.game.winner_when_line_by(Player::X),
            (LabelMeans::Mover, Status::OWon) => !self.game.winner_when_line_by(Player::O),
            (LabelMeans::Mover, _) => verdict.to_move.unwrap_or(Player::X),
            _ => Player::X,
        };
        let truth = match verdict.outcome {
            _ if self.means == LabelMeans::Winner && verdict.status == Status::InPlay => Results::IN_PLAY,
            Some(Outcome::X) => Results::win_for(Player::X),
            Some(Outcome::O) => Results::win_for(Player::O),
            Some(Outcome::Draw) => Results::DRAW,
            Some(Outcome::Unknown) | None => Results::ANY,
        };
        let checks = match (verdict.status.is_legal(), truth) {
            (false, _) => [None; 3],
            (true, Results::ANY) => [None, None, Some(LabelCheck::Unreadable)],
            (true, _) => [LabelCheck::Right, LabelCheck::Wrong, LabelCheck::Unreadable].map(Some),
        };
        let signs = SAYS_LOSS | (ZERO_ON_LOSS * u8::from(truth == Results::win_for(!point_of_view)));
        Expected { truth, point_of_view, checks, signs }
    }

    /// How the label of a row fares, if it can be judged, and what it admits.
    #[inline(always)]
    pub fn check(
        &mut self,
        records: &Records,
        row: usize,
        expected: &Expected,
    ) -> (Option<LabelCheck>, Results) {
        let field = records.field(row, self.column);
        let label =
            field.map_or(UNREADABLE, |field| self.memo.get(field, |value| understand(&self.values, value)));
        self.signs |= label.sign & expected.signs;
        let admitted = if expected.point_of_view == Player::X { label.admits[0] } else { label.admits[1] };
        let is_wrong = admitted.common_with(expected.truth).is_empty();
        (expected.checks[usize::from(is_wrong) + 2 * usize::from(label.is_unreadable)], admitted)
    }

    /// Fails once the rows so far show that the guess about 0 matters and may be wrong.
    pub fn confirm(&self) -> Result<(), InputError> {
        match &self.all_signs {
            Some(all) if all.fetch_or(self.signs, Relaxed) | self.signs == SAYS_LOSS | ZERO_ON_LOSS => {
                let flags = [Claim::Draw, Claim::NoWin].map(|claim| format!("--label-values 0={claim}"));
                Err(InputError::Ambiguous(flags.into()))
            }
            _ => Ok(()),
        }
    }
}

fn understand(values: &LabelValues, value: &[u8]) -> Label {
    let word = word(value);
    let Some(claim) = values.claim(&word) else { return UNREADABLE };
    let sign = match claim {
        Claim::Loss => SAYS_LOSS,
        _ if word == "0" => ZERO_ON_LOSS,
        _ => 0,
    };
    Label { admits: Player::BOTH.map(|side| values.admits(claim, side)), is_unreadable: false, sign }
}
