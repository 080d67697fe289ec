//! What the labels mean, from how often each word stands beside each kind of position.

use std::collections::BTreeMap;

use super::evidence::{FEWEST_ROWS, Lead, MAX_OFFERS, many, most, nearly_all};
use crate::audit::{Audits, Claim, LabelCheck, LabelCounts, LabelMeans, LabelValues, Meaning, Standing};
use crate::game::Game;
use crate::input::{Flags, Marks, Question};

/// The labels of some rows, and what the user has said of them.
pub struct Labels<'a> {
    pub counts: &'a LabelCounts,
    pub game: Game,
    pub marks: Option<&'a Marks>,
    pub audits: &'a Audits,
}

impl Labels<'_> {
    fn rows(&self, test: impl Fn(&str, Standing) -> bool) -> usize {
        self.counts
            .iter()
            .filter(|((word, standing), _)| test(word, *standing))
            .map(|(_, &rows)| rows as usize)
            .sum()
    }

    fn is_right(&self, meaning: &Meaning, word: &str, standing: Standing) -> bool {
        meaning.check(&self.game, word, standing) == LabelCheck::Right
    }

    fn right(&self, meaning: &Meaning) -> usize {
        self.rows(|word, standing| self.is_right(meaning, word, standing))
    }

    /// Whether most of the labels that it understands are right.
    fn fits(&self, meaning: &Meaning) -> bool {
        most(self.right(meaning), self.rows(|word, _| meaning.values.claim(word).is_some()))
    }

    fn lead(&self, own: &Meaning, other: &Meaning) -> Lead {
        let both = |((word, standing), &rows): (&(String, Standing), &u64)| {
            (self.is_right(own, word, *standing), self.is_right(other, word, *standing), rows as usize)
        };
        Lead::counting(self.counts.iter().map(both))
    }

    /// Whether two meanings say the same of every row.
    pub fn agree(&self, own: &Meaning, other: &Meaning) -> bool {
        self.rows(|word, standing| {
            own.check(&self.game, word, standing) != other.check(&self.game, word, standing)
        }) == 0
    }

    /// The words, the commonest first.
    fn words(&self) -> Vec<String> {
        let mut rows: BTreeMap<&String, u64> = BTreeMap::new();
        self.counts.iter().for_each(|((word, _), count)| *rows.entry(word).or_default() += count);
        let mut words = Vec::from_iter(rows.keys().map(|&word| word.clone()));
        words.sort_by_key(|word| std::cmp::Reverse(rows[word]));
        words
    }

    /// `values` under each meaning that the user allows.
    fn meanings(&self, values: &LabelValues) -> Vec<Meaning> {
        let all = match self.audits.label_means {
            Some(means) => vec![means],
            // On finished boards the first two say the same.
            None if self.rows(|_, standing| standing.to_move.is_some()) == 0 => {
                vec![LabelMeans::Winner, LabelMeans::Outcome, LabelMeans::Mover]
            }
            None => vec![LabelMeans::Outcome, LabelMeans::Winner, LabelMeans::Mover],
        };
        let values = |means| {
            if means == LabelMeans::Winner {
                values.with_word_for_play(&self.words())
            } else {
                values.clone()
            }
        };
        all.into_iter().map(|means| Meaning { means, values: values(means) }).collect()
    }

    /// The reading of numbers by their sign, if many of those that are not 0 have no other meaning.
    fn as_scores(&self) -> Option<LabelValues> {
        let (values, words) = (&self.audits.label_values, self.words());
        let is_score = |word: &str| values.is_score(word, &words);
        let are_more_than_codes = words.iter().any(|word| is_score(word) && !Claim::is_code(word));
        let are_many = many(self.rows(|word, _| is_score(word)), self.rows(|word, _| word != "0"));
        (are_more_than_codes && are_many).then(|| values.by_sign())
    }

    /// The usual meanings that differ in which labels are right, those with the most first.
    pub fn usual(&self) -> Vec<Meaning> {
        let mut distinct: Vec<Meaning> = Vec::new();
        let completions = self.audits.label_values.completions(&self.words(), self.marks);
        for values in self.as_scores().into_iter().chain(completions) {
            for meaning in self.meanings(&values) {
                if distinct.iter().all(
                    |other| matches!(self.lead(other, &meaning), Lead { wins, losses } if wins + losses > 0),
                ) {
                    distinct.push(meaning);
                }
            }
        }
        distinct.sort_by_cached_key(|meaning| std::cmp::Reverse(self.right(meaning)));
        distinct
    }

    /// The usual meaning that fits while the others clearly don't.
    pub fn choose(&self) -> Result<Meaning, Question> {
        let mut usual = self.usual();
        // The meaning that stands where nothing speaks for another. On finished boards it is the winner too.
        let is_over = self.rows(|_, standing| standing.to_move.is_some()) == 0;
        let plain = if is_over { LabelMeans::Winner } else { LabelMeans::Outcome };
        // A draw stands for "no winner yet", so even random labels are often right as winners.
        // So are they for the mover once the game is over, as that side has never won.
        let lenient = if is_over { LabelMeans::Mover } else { LabelMeans::Winner };
        let is_idle = |it: &Meaning| it.means == lenient && !self.fits(it);
        let leads_all =
            |it: &Meaning| usual.iter().all(|other| other == it || self.lead(it, other).is_beyond_chance());
        if !usual.iter().all(is_idle) && !leads_all(&usual[0]) {
            usual.retain(|it| !is_idle(it));
        }
        let best = &usual[0];
        let plain = usual
            .iter()
            .find(|it| it.means == plain)
            .filter(|it| it.means != best.means && self.only_looks_better(best, it));
        if let Some(question) =
            self.other_codes(plain.unwrap_or(best), best).or_else(|| self.stray_word(best))
        {
            return Err(question);
        }
        if let Some(plain) = plain.filter(|_| self.rows(|_, _| true) == 1) {
            return Ok(plain.clone());
        }
        let is_ruled_out = |other: &&Meaning| match self.lead(best, other) {
            _ if Some(*other) == plain => false,
            lead if self.fits(best) => lead.is_clear() || (!self.fits(other) && lead.wins > 2 * lead.losses),
            lead => lead.is_beyond_chance(),
        };
        match &Vec::from_iter(usual.iter().filter(|other| !is_ruled_out(other)))[..] {
            [only] => Ok((*only).clone()),
            left => Err(self.ask("its labels may mean more than one thing", &self.codes(), left)),
        }
    }

    /// Whether `best` has nothing to show against `plain` but that a poor labeller is right more often under it.
    fn only_looks_better(&self, best: &Meaning, plain: &Meaning) -> bool {
        let is_ever_right = |word: &&String| {
            self.rows(|other, standing| other == *word && self.is_right(best, word, standing)) > 0
        };
        let words = self.words();
        let says_in_play = words.iter().any(|word| best.values.claim(word) == Some(Claim::InPlay));
        let is_constant = words.iter().filter(is_ever_right).count() == 1 && !says_in_play;
        // Winners that are named while a game is in play are errors, and no better than guesses at its outcome.
        let is_early = |word: &str, standing: Standing| {
            standing.to_move.is_some() && best.check(&self.game, word, standing) == LabelCheck::Wrong
        };
        let foreseen =
            self.rows(|word, standing| is_early(word, standing) && self.is_right(plain, word, standing));
        is_constant
            || (best.means == LabelMeans::Winner
                && foreseen >= FEWEST_ROWS
                && nearly_all(foreseen, self.rows(is_early)))
    }

    /// Asks if the findings of `usual` would vanish were codes such as 0 and 1 dealt out another way.
    fn other_codes(&self, usual: &Meaning, best: &Meaning) -> Option<Question> {
        use Claim::*;
        let codes = self.codes();
        if codes.iter().any(|code| self.audits.label_values.states(code)) {
            return None;
        }
        let pairs = [[Win, NoWin], [Loss, NoLoss], [Draw, NoDraw], [Win, Loss]]
            .into_iter()
            .flat_map(|[a, b]| [vec![a, b], vec![b, a]]);
        let triples = [[Win, Loss, Draw], [Loss, Draw, Win], [Draw, Win, Loss]]
            .into_iter()
            .flat_map(|[a, b, c]| [vec![a, b, c], vec![c, b, a]]);
        let deals = pairs.chain(triples).filter(|claims| claims.len() <= codes.len());
        let rivals = deals.flat_map(|claims| {
            self.meanings(&self.audits.label_values.with(codes.iter().map(String::as_str).zip(claims)))
        });
        let mut rivals = Vec::from_iter(rivals.map(|rival| (self.right(&rival), rival)));
        let most_right = rivals.iter().map(|(right, _)| *right).max()?;
        rivals.retain(|(right, _)| *right == most_right);
        rivals.dedup_by(|(_, next), (_, last)| next.values == last.values);
        let (rival, is_code) = (&rivals[0].1, |word: &str| codes.iter().any(|code| code == word));
        let findings = self.rows(|word, standing| is_code(word) && !self.is_right(usual, word, standing));
        let lead = self.lead(rival, usual);
        let explains =
            lead.is_beyond_chance() && (lead.clears(findings) || (self.fits(rival) && !self.fits(usual)));
        let offers =
            Vec::from_iter(rivals.iter().map(|(_, rival)| rival).take(MAX_OFFERS / 2).chain([usual, best]));
        let doubt = "its wrong labels would be right if its codes meant something else";
        (explains && most_right > self.right(best)).then(|| self.ask(doubt, &codes, &offers))
    }

    /// Beside -1 or 0.5, a 0 says more than "no win", and beside `ongoing` a draw is a full board. Asks if
    /// that makes as many labels wrong as have such a word, which may then be the damage.
    fn stray_word(&self, best: &Meaning) -> Option<Question> {
        let (words, claim) = (self.words(), |word: &str| best.values.claim(word));
        let zero = Vec::from_iter(
            words.iter().filter(|word| *word == "0" && claim("1") == Some(Claim::Win)).cloned(),
        );
        let in_play = Vec::from_iter(words.iter().filter(|word| claim(word) == Some(Claim::InPlay)).cloned());
        let narrowing: [(_, _, &[Claim]); 2] =
            [(zero, Claim::NoWin, &[Claim::Loss, Claim::Draw]), (in_play, Claim::Draw, &[Claim::InPlay])];
        narrowing.into_iter().find_map(|(changed, wider, causes)| {
            let values =
                changed.iter().fold(best.values.clone(), |values, word| values.overriding(word, wider));
            let rival = Meaning { values, ..*best };
            let stray =
                self.rows(|word, _| word != "0" && claim(word).is_some_and(|claim| causes.contains(&claim)));
            let mended = self.rows(|word, standing| {
                claim(word) != Some(Claim::InPlay)
                    && self.is_right(&rival, word, standing)
                    && !self.is_right(best, word, standing)
            });
            let is_open = !changed.iter().any(|word| self.audits.label_values.states(word));
            (is_open && mended >= stray.max(1)).then(|| {
                self.ask(
                    "a rare word among its labels changes what a common one means",
                    &changed,
                    &[best, &rival],
                )
            })
        })
    }

    /// Offers some meanings, each with what it says of some `words` spelled out.
    pub fn ask(&self, doubt: &str, words: &[String], meanings: &[&Meaning]) -> Question {
        let offer = |&meaning: &&Meaning| {
            let claims = words.iter().filter_map(|word| Some((word.as_str(), meaning.values.claim(word)?)));
            let values = Meaning { values: meaning.values.with(claims), ..*meaning }.own_values();
            let right = format!(
                "{}: {} of {} are right",
                meaning.means.description(),
                self.right(meaning),
                self.rows(|_, _| true)
            );
            (Flags::of("label_means", meaning.means).with_some("label_values", values), right)
        };
        Question::new(doubt, meanings.iter().take(MAX_OFFERS).map(offer))
    }

    /// The codes among the words, the commonest first.
    pub fn codes(&self) -> Vec<String> {
        self.words().into_iter().filter(|word| Claim::is_code(word)).collect()
    }
}
