//! Whether a row's label agrees with its board.

use enum_map::Enum;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::label_values::{Claim, word};
use super::{Audits, LabelValues, Results};
use crate::game::{Game, Outcome, Player};
use crate::input::{Memo, Reading, Records};
use crate::verdict::{Status, Verdict};

/// What a column of labels says about each board.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
    Serialize,
    Deserialize,
)]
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

#[derive(Clone)]
pub(crate) struct LabelReader {
    pub column: usize,
    pub means: LabelMeans,
    game: Game,
    values: LabelValues,
    /// What a label admits from x's side and from o's.
    memo: Memo<Option<[Results; 2]>>,
}

impl LabelReader {
    /// Works out what the labels mean. `verdicts` gives those of some rows of the sample, and is
    /// called only if they are needed.
    pub fn fit(
        reading: &Reading,
        column: usize,
        audits: &Audits,
        verdicts: impl FnOnce() -> Vec<(usize, Verdict)>,
    ) -> LabelReader {
        let sample = &reading.frame.sample;
        let words: Vec<String> = sample.column(column).flatten().map(|field| word(&field.value())).collect();
        let has = |wanted: &str| words.iter().any(|word| word == wanted);
        let mut values = audits.label_values.clone();
        if has("2") && !has("-1") {
            // The sides by number.
            let two_is_x = reading.layout.marks().is_some_and(|marks| marks.x.as_str() == "2");
            values.suggest("1", Some(if two_is_x { Claim::O } else { Claim::X }));
            values.suggest("2", Some(if two_is_x { Claim::X } else { Claim::O }));
        } else if has("0")
            && words.iter().all(|word| matches!(word.as_str(), "0" | "1") || values.claim(word).is_none())
        {
            values.suggest("0", Some(Claim::NoWin));
            // If a -1 comes after all, 0 meant less than was assumed. That must not pass unseen.
            if audits.label_values.is_empty() {
                values.suggest("-1", None);
            }
        }

        let means = audits.label_means.unwrap_or(LabelMeans::Outcome);
        let mut reader = LabelReader { column, means, game: reading.game, values, memo: Memo::new(None) };
        if audits.label_means.is_none() {
            let verdicts = verdicts();
            let mut rights = |&means: &LabelMeans| {
                reader.means = means;
                let checks = verdicts.iter().map(|(row, verdict)| reader.check(sample, *row, verdict).0);
                checks.filter(|&check| check == Some(LabelCheck::Right)).count()
            };
            // Of equals, the last wins.
            let in_play = verdicts.iter().any(|(_, verdict)| verdict.status == Status::InPlay);
            let mut all = [LabelMeans::Mover, LabelMeans::Winner, LabelMeans::Outcome];
            all.swap(1, if in_play { 1 } else { 2 });
            reader.means = all.into_iter().max_by_key(&mut rights).unwrap_or(means);
        }
        reader
    }

    /// The words that don't have their usual meanings.
    pub fn own_values(&self) -> Option<String> {
        (!self.values.is_empty()).then(|| self.values.to_string())
    }

    /// How the label of a row fares, if it can be judged, and what it admits.
    #[inline]
    pub fn check(
        &mut self,
        records: &Records,
        row: usize,
        verdict: &Verdict,
    ) -> (Option<LabelCheck>, Results) {
        if !verdict.status.is_legal() {
            return (None, Results::ANY);
        }
        let understand = |value: &[u8]| {
            self.values.claim(&word(value)).map(|claim| Player::BOTH.map(|side| claim.admits(side)))
        };
        let Some(admitted) =
            records.field(row, self.column).and_then(|field| self.memo.get(field, understand))
        else {
            return (Some(LabelCheck::Unreadable), Results::ANY);
        };
        let admitted = admitted[self.point_of_view(verdict) as usize];
        let truth = match verdict.outcome {
            _ if self.means == LabelMeans::Winner && verdict.status == Status::InPlay => Results::IN_PLAY,
            Some(Outcome::X) => Results::win_for(Player::X),
            Some(Outcome::O) => Results::win_for(Player::O),
            Some(Outcome::Draw) => Results::DRAW,
            Some(Outcome::Unknown) | None => return (None, admitted),
        };
        (
            Some(if admitted.common_with(truth).is_empty() { LabelCheck::Wrong } else { LabelCheck::Right }),
            admitted,
        )
    }

    #[inline]
    fn point_of_view(&self, verdict: &Verdict) -> Player {
        // After a line, it would be the turn of the side that didn't make it.
        match (self.means, verdict.status) {
            (LabelMeans::Mover, Status::XWon) => !self.game.winner_when_line_by(Player::X),
            (LabelMeans::Mover, Status::OWon) => !self.game.winner_when_line_by(Player::O),
            (LabelMeans::Mover, _) => verdict.to_move.unwrap_or(Player::X),
            _ => Player::X,
        }
    }
}
