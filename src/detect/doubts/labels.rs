//! What the labels mean, from how often each word stands beside each kind of position.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::audit::{Audits, Claim, LabelCheck, LabelCounts, LabelMeans, LabelValues, Meaning, Standing};
use crate::detect::evidence::{FEWEST_ROWS, Lead, MAX_OFFERS, many, most, nearly_all};
use crate::detect::reading::Reading;
use crate::game::Game;
use crate::input::{Flags, Marks, Question};

/// Unusual meanings of common label words, as `--label-values` takes them. Each is offered only if the file
/// has all its words, and is never adopted without asking.
const OTHER_VALUES: &[&str] = &[
    // A flag for one result.
    "1=draw,0=no-draw",
    "1=loss,0=no-loss",
    "0=win,1=no-win",
    "true=draw,false=no-draw",
    "true=loss,false=no-loss",
    // Seen from the other side.
    "1=loss,-1=win",
    "win=loss,loss=win",
    // Numbered classes.
    "0=loss,1=draw,2=win",
    "0=win,1=loss,2=draw",
    "0=win,1=draw,2=loss",
    "1=win,0=loss,2=draw",
    "1=win,-1=loss,2=draw",
    "1=win,2=loss,0=draw",
    "1=win,2=loss,3=draw",
    "1=win,2=loss,3=draw,0=in-play",
    "1=loss,2=draw,3=win",
    // A win for whichever side has one.
    "win=no-draw",
    // A stray `-1`, `0.5` or `ongoing`, or the lack of any `1`, would otherwise change what `0` or `draw` means.
    "0=no-win",
    "ongoing=draw",
];

/// The labels of some rows, and what the user has said of them.
pub struct Labels<'a> {
    counts: &'a LabelCounts,
    game: Game,
    marks: Option<&'a Marks>,
    audits: &'a Audits,
    /// The words, the commonest first.
    words: Vec<String>,
}

impl<'a> Labels<'a> {
    pub fn new(counts: &'a LabelCounts, reading: &'a Reading, audits: &'a Audits) -> Labels<'a> {
        let mut rows: BTreeMap<&String, u64> = BTreeMap::new();
        counts.iter().for_each(|((word, _), count)| *rows.entry(word).or_default() += count);
        let mut words = Vec::from_iter(rows.keys().map(|&word| word.clone()));
        words.sort_by_key(|word| Reverse(rows[word]));
        Labels { counts, game: reading.game(), marks: reading.layout.marks(), audits, words }
    }

    fn rows(&self, test: impl Fn(&str, Standing) -> bool) -> usize {
        let passing = self.counts.iter().filter(|((word, standing), _)| test(word, *standing));
        passing.map(|(_, &rows)| rows as usize).sum()
    }

    fn is_right(&self, meaning: &Meaning, word: &str, standing: Standing) -> bool {
        meaning.check(&self.game, word, standing) == LabelCheck::Right
    }

    fn right(&self, meaning: &Meaning) -> usize {
        self.rows(|word, standing| self.is_right(meaning, word, standing))
    }

    /// Whether most labels are right under `meaning`, among those whose words it knows.
    fn fits(&self, meaning: &Meaning) -> bool {
        most(self.right(meaning), self.rows(|word, _| meaning.values.claim(word).is_some()))
    }

    fn lead(&self, own: &Meaning, other: &Meaning) -> Lead {
        let only = |a, b| self.rows(|word, it| self.is_right(a, word, it) && !self.is_right(b, word, it));
        Lead { wins: only(own, other), losses: only(other, own) }
    }

    /// Whether two meanings say the same of every row.
    pub fn agree(&self, own: &Meaning, other: &Meaning) -> bool {
        self.rows(|word, it| own.check(&self.game, word, it) != other.check(&self.game, word, it)) == 0
    }

    fn are_all_over(&self) -> bool {
        self.rows(|_, standing| standing.to_move.is_some()) == 0
    }

    /// `values` under each meaning that the user allows, the default first.
    fn meanings(&self, values: &LabelValues) -> Vec<Meaning> {
        let all = match self.audits.label_means {
            Some(means) => vec![means],
            None if self.are_all_over() => vec![LabelMeans::Winner, LabelMeans::Mover],
            None => vec![LabelMeans::Outcome, LabelMeans::Winner, LabelMeans::Mover],
        };
        let meaning = |means| match means {
            LabelMeans::Winner => Meaning { means, values: values.with_word_for_play(&self.words) },
            _ => Meaning { means, values: values.clone() },
        };
        all.into_iter().map(meaning).collect()
    }

    /// Meanings that read a label such as `-7` by its sign, if many nonzero labels have no other meaning.
    fn as_scores(&self) -> Option<LabelValues> {
        let is_score = |word: &str| self.audits.label_values.is_score(word, &self.words);
        let are_more_than_codes = self.words.iter().any(|word| is_score(word) && !Claim::is_code(word));
        let are_many = many(self.rows(|word, _| is_score(word)), self.rows(|word, _| word != "0"));
        (are_more_than_codes && are_many).then(|| self.audits.label_values.by_sign())
    }

    /// The usual meanings, the one with the most right labels first. Of those that make the same labels
    /// right, only one is kept.
    pub fn usual(&self) -> Vec<Meaning> {
        let mut distinct: Vec<Meaning> = Vec::new();
        let completions = self.audits.label_values.completions(&self.words, self.marks);
        for meaning in self.as_scores().into_iter().chain(completions).flat_map(|it| self.meanings(&it)) {
            if distinct.iter().all(|other| self.lead(other, &meaning) != Lead::default()) {
                distinct.push(meaning);
            }
        }
        distinct.sort_by_cached_key(|meaning| Reverse(self.right(meaning)));
        distinct
    }

    /// The one usual meaning that fits the labels, or a question if the rows don't single one out.
    pub fn choose(&self) -> Result<Meaning, Question> {
        let mut usual = self.usual();
        // Even random labels are often right under a lenient meaning. As a winner, `draw` is right for any game in
        // play. For the mover, `loss` is right for any game that is won.
        let (default, lenient) = match self.are_all_over() {
            true => (LabelMeans::Winner, LabelMeans::Mover),
            false => (LabelMeans::Outcome, LabelMeans::Winner),
        };
        let is_lucky = |it: &Meaning| it.means == lenient && !self.fits(it);
        let leads_all = usual[1..].iter().all(|other| self.lead(&usual[0], other).is_beyond_chance());
        if !leads_all && !usual.iter().all(is_lucky) {
            usual.retain(|it| !is_lucky(it));
        }
        let best = &usual[0];
        let is_default_sound = best.means == default && self.fits(best);
        let default = usual.iter().find(|it| it.means == default);
        let default = default.filter(|it| it.means != best.means && self.flatters(best, it));

        self.check_codes(best)?;
        let mut rivals = self.clearing_meanings(default.unwrap_or(best));
        rivals.retain(|rival| self.right(rival) > self.right(best));
        if !rivals.is_empty() {
            let seen = "nearly all its wrong labels would be right if its words meant something else";
            return Err(self.ask(seen, rivals.iter().chain(default).chain([best])));
        }
        if let Some(default) = default
            && self.rows(|_, _| true) == 1
        {
            return Ok(default.clone());
        }
        let is_ruled_out = |other: &&Meaning| match self.lead(best, other) {
            _ if Some(*other) == default => false,
            lead if is_default_sound && lead.wins > lead.losses => true,
            lead if self.fits(best) => lead.is_clear() || (!self.fits(other) && lead.wins > 2 * lead.losses),
            lead => lead.is_beyond_chance(),
        };
        match Vec::from_iter(usual.iter().filter(|other| !is_ruled_out(other)))[..] {
            [only] => Ok(only.clone()),
            ref left => Err(self.ask("its labels may mean more than one thing", left.iter().copied())),
        }
    }

    /// The entries of [`OTHER_VALUES`] that apply to this file, the one with the most right labels first.
    fn other_meanings(&self) -> Vec<Meaning> {
        let stated = &self.audits.label_values;
        // If the file has a word for a loss, its `win` can't mean "either side wins".
        let has_loss = self.words.iter().any(|word| stated.claim(word) == Some(Claim::Loss));
        let is_possible = |(word, claim): (&str, Claim)| {
            self.words.iter().any(|own| own == word)
                && !stated.states(word)
                && !(has_loss && claim == Claim::NoDraw)
        };
        let mut meanings = Vec::new();
        for text in OTHER_VALUES {
            let values: LabelValues = text.parse().expect("they are well formed");
            if values.claims().all(is_possible) {
                meanings.extend(self.meanings(&stated.with(values.claims())));
            }
        }
        meanings.sort_by_cached_key(|it| Reverse(self.right(it)));
        meanings
    }

    /// Asks about a code, such as `2`, that the `usual` meaning lacks, if it is common or another meaning explains it.
    /// The other codes may then mean something else too. Nothing is asked if the user has said what the words mean.
    fn check_codes(&self, usual: &Meaning) -> Result<(), Question> {
        let rows_with = |code: &str| self.rows(|word, _| word == code);
        let is_unknown = |code: &&String| {
            Claim::is_code(code) && usual.values.claim(code).is_none() && rows_with(code) >= FEWEST_ROWS
        };
        let (Some(code), true) = (self.words.iter().find(is_unknown), self.audits.label_values.is_empty())
        else {
            return Ok(());
        };
        let mut offers = self.other_meanings();
        offers.retain(|it| it.values.states(code));
        let explains = |it: &Meaning| {
            let right = self.rows(|word, standing| word == code && self.is_right(it, word, standing));
            self.fits(it) && most(right, rows_with(code))
        };
        if offers.iter().any(explains) {
            offers.retain(explains);
        } else if !many(rows_with(code), self.rows(|_, _| true)) {
            return Ok(());
        }
        offers.truncate(MAX_OFFERS - 1);
        // This offer lists its words, since only giving `--label-values` stops the question from recurring.
        let known = self.words.iter().filter_map(|word| Some((word.as_str(), usual.values.claim(word)?)));
        offers.push(Meaning { values: usual.values.with(known), ..*usual });
        Err(self
            .ask(&format!("some of its labels are {code}, which has no usual meaning here"), offers.iter()))
    }

    /// True if `best` may lead the `default` meaning only because the labels are poor. A labeller who always says
    /// `draw`, for one, is right about "who has won already" on every game in play. The signs are that only one
    /// word is ever right, or that nearly all errors of `best` are right forecasts for games in play.
    fn flatters(&self, best: &Meaning, default: &Meaning) -> bool {
        let is_ever_right =
            |word: &&String| self.rows(|other, it| other == *word && self.is_right(best, word, it)) > 0;
        let says_in_play = self.words.iter().any(|word| best.values.claim(word) == Some(Claim::InPlay));
        let is_constant = self.words.iter().filter(is_ever_right).count() == 1 && !says_in_play;
        let is_early = |word: &str, standing: Standing| {
            standing.to_move.is_some() && best.check(&self.game, word, standing) == LabelCheck::Wrong
        };
        let foreseen = self.rows(|word, it| is_early(word, it) && self.is_right(default, word, it));
        let are_outcomes = foreseen >= FEWEST_ROWS && nearly_all(foreseen, self.rows(is_early));
        is_constant || (best.means == LabelMeans::Winner && are_outcomes)
    }

    /// The other meanings under which the many wrong labels of `usual` would nearly all be right.
    fn clearing_meanings(&self, usual: &Meaning) -> Vec<Meaning> {
        let mut rivals = self.other_meanings();
        let rows = self.rows(|word, _| usual.values.claim(word).is_some());
        let findings = rows - self.right(usual);
        rivals.retain(|rival| {
            let lead = self.lead(rival, usual);
            let explains =
                lead.clears(findings) || (nearly_all(self.right(rival), rows) && !self.fits(usual));
            lead.is_beyond_chance() && many(lead.wins, rows) && explains && self.can_fail(rival)
        });
        rivals
    }

    /// False if `meaning` is too lenient to prove anything: on many rows, every word in the file would be
    /// right.
    fn can_fail(&self, meaning: &Meaning) -> bool {
        let passes_any = self.rows(|_, it| self.words.iter().all(|word| self.is_right(meaning, word, it)));
        self.words.len() == 1 || !many(passes_any, self.rows(|_, _| true))
    }

    /// A question that offers `meanings`. Each offer spells out the words on which they differ.
    pub fn ask<'m>(&self, seen: &str, meanings: impl Iterator<Item = &'m Meaning>) -> Question {
        let meanings = Vec::from_iter(meanings.take(MAX_OFFERS));
        let is_disputed = |word: &&String| {
            meanings.iter().any(|it| it.values.claim(word) != meanings[0].values.claim(word))
        };
        let offer = |&meaning: &&Meaning| {
            let disputed = self.words.iter().filter(is_disputed);
            let claims = disputed.filter_map(|word| Some((word.as_str(), meaning.values.claim(word)?)));
            let values = Meaning { values: meaning.values.with(claims), ..*meaning }.own_values();
            let (right, rows) = (self.right(meaning), self.rows(|_, _| true));
            let comment = format!("{}: {right} of {rows} are right", meaning.means.description());
            (Flags::of("label_means", meaning.means).with_some("label_values", values), comment)
        };
        Question::new(seen, meanings.iter().map(offer))
    }
}
