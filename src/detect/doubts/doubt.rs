//! What a doubt is, and how the rows decide whether it becomes a question.

use foldhash::HashSet;

use super::trial::Trial;
use crate::detect::evidence::{FEWEST_CLEARED, Fit, Lead, MAX_OFFERS, RowFit, many, most, nearly_all};
use crate::detect::reading::Reading;
use crate::detect::user_options::UserOptions;
use crate::game::Board;
use crate::input::{Flags, Question};

/// One assumption that may be wrong.
pub struct Doubt {
    pub stage: Stage,
    /// What was seen, in the user's words. `{x}` and `{o}` stand for the file's symbols, and `{k}` for the line.
    pub seen: &'static str,
    /// False if the user has settled it, or it doesn't apply.
    pub is_open: fn(&Reading, UserOptions) -> bool,
    /// Makes the rivals: other readings that the file's author could have meant.
    pub rivals: fn(&Reading, UserOptions) -> Vec<Reading>,
    pub policy: Policy,
    /// The options that an offer may set. It sets only those in which the offered readings differ.
    pub options: &'static [&'static str],
    /// Makes the explanation beside an offer, from the offered reading and the usual one.
    pub meaning: fn(&Reading, &Reading) -> String,
}

/// When a doubt is raised.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// On each layout that fits, before one is chosen. `Boards` comes once one is.
    Layouts,
    Boards,
    /// After looking for columns that name a side, since such a column may explain the turns better.
    Turns,
    /// Once the form of the moves to grade is known.
    Moves,
    /// Once the sample can be solved.
    Audits,
}

/// When a rival is worth a question. A winning rival is only ever offered, never adopted without asking.
#[derive(Clone, Copy)]
#[expect(clippy::enum_variant_names, reason = "an entry of the table should say that it asks")]
pub enum Policy {
    /// Many positions fail the test under the usual reading, and nearly all of them pass under the rival.
    AskIfCleared(Test),
    /// The rival clears nearly all findings, even if they are only a few. Or most positions pass under it,
    /// and it does better on many.
    AskIfBetter(Test),
    /// Nearly all positions pass under the rival, counted out of at least this many. They may pass under the
    /// usual reading too.
    AskIfSound(Test, usize),
    /// The rival fits nearly all positions that could contradict it, though the usual reading may fit too.
    AskIfFits {
        /// Whether a board fits the rival (the first reading), or `None` if it can't tell.
        fits: fn(&Reading, &Reading, Board) -> Option<bool>,
        /// The fewest boards for the share to count. With fewer, it is taken out of this number.
        fewest: fn(&Reading) -> usize,
    },
}

/// What counts as a finding against a reading.
#[derive(Clone, Copy)]
pub enum Test {
    Unreadable,
    /// An unreadable board, or one that is illegal whoever started.
    Illegal,
    /// An unreadable board, or one that is illegal given the reading's starter and side to move.
    OutOfTurn,
    /// A move to grade that can't be played.
    Unplayable,
    /// An illegal board, a wrong label or a poor move.
    Audit,
}

impl Test {
    fn fit(self, reading: &Reading, trial: Option<&Trial>) -> Fit {
        match (self, trial) {
            (Test::Unreadable, _) => Fit(reading
                .boards
                .iter()
                .map(|board| board.map_or(RowFit::Unreadable, |_| RowFit::Sound))
                .collect()),
            (Test::Unplayable, _) => reading.moves.as_ref().map_or(Fit(Vec::new()), |it| it.fit.clone()),
            (Test::Illegal, _) => reading.fit.clone(),
            (Test::Audit, Some(trial)) => trial.fit(reading),
            (Test::OutOfTurn | Test::Audit, _) => reading.fit_under(reading.checker.turn),
        }
    }
}

/// How a rival does against the usual reading. A position counts once, however many rows repeat it.
struct Contest {
    lead: Lead,
    /// The positions that either reading can read.
    positions: usize,
    /// How many of the `positions` fail under the usual reading. `sound` counts those that pass under the
    /// rival.
    findings: usize,
    sound: usize,
}

impl Contest {
    fn new(usual: &Reading, own: &Fit, rival: &Fit) -> Contest {
        let mut seen = HashSet::default();
        let mut rows = Vec::new();
        for ((board, &own), &rival) in usual.boards.iter().zip(&own.0).zip(&rival.0) {
            let is_new = board.is_none_or(|board| seen.insert((board, own, rival)));
            if is_new && own.max(rival) != RowFit::Unreadable {
                rows.push((rival == RowFit::Sound, own == RowFit::Sound));
            }
        }
        Contest {
            lead: Lead::of(rows.iter().copied()),
            positions: rows.len(),
            findings: rows.iter().filter(|(_, own)| !own).count(),
            sound: rows.iter().filter(|(rival, _)| *rival).count(),
        }
    }

    fn is_won(&self, policy: Policy) -> bool {
        let clears = self.lead.clears(self.findings);
        let leads_on_many = many(self.lead.wins.saturating_sub(self.lead.losses), self.positions);
        match policy {
            // A poor player does better under some other rules by chance, so leading is not enough.
            Policy::AskIfBetter(Test::Audit) => clears,
            Policy::AskIfBetter(_) => {
                clears || (leads_on_many && self.lead.is_beyond_chance() && most(self.sound, self.positions))
            }
            Policy::AskIfSound(_, fewest) => nearly_all(self.sound, self.positions.max(fewest)),
            _ => clears && leads_on_many,
        }
    }
}

impl Doubt {
    /// The readings to offer: the likeliest rivals first, and `usual` last. Empty if no rival wins.
    fn offered(&self, usual: &Reading, given: UserOptions, trial: Option<&Trial>) -> Vec<Reading> {
        let mut offered = Vec::new();
        match self.policy {
            Policy::AskIfCleared(test) | Policy::AskIfBetter(test) | Policy::AskIfSound(test, _) => {
                let own = test.fit(usual, trial);
                // With so few findings no rival can win, so none needs to be tried.
                if own.0.len() - own.sound() < FEWEST_CLEARED
                    && !matches!(self.policy, Policy::AskIfSound(..))
                {
                    return offered;
                }
                let mut winners = Vec::new();
                for rival in (self.rivals)(usual, given) {
                    let contest = Contest::new(usual, &own, &test.fit(&rival, trial));
                    if contest.is_won(self.policy) {
                        winners.push((contest.sound, rival));
                    }
                }
                winners.sort_by_key(|&(sound, _)| std::cmp::Reverse(sound));
                offered.extend(winners.into_iter().map(|(_, rival)| rival));
            }
            Policy::AskIfFits { fits, fewest } => {
                for rival in (self.rivals)(usual, given) {
                    let told = Vec::from_iter(
                        rival.positions().into_iter().filter_map(|it| fits(&rival, usual, it)),
                    );
                    let fitting = told.iter().filter(|&&fits| fits).count();
                    if 10 * fitting >= 9 * told.len().max(fewest(&rival)) {
                        offered.push(rival);
                    }
                }
            }
        }
        if !offered.is_empty() {
            offered.truncate(MAX_OFFERS - 1);
            offered.push(usual.clone());
        }
        offered
    }

    /// Fails with a question if the rows favor a rival. The last offer keeps the usual reading.
    pub fn check(&self, usual: &Reading, given: UserOptions, trial: Option<&Trial>) -> Result<(), Question> {
        if !(self.is_open)(usual, given) {
            return Ok(());
        }
        let offered = self.offered(usual, given, trial);
        if offered.is_empty() {
            return Ok(());
        }
        let mut flags =
            Flags::differences(&Vec::from_iter(offered.iter().map(Reading::all_flags)), self.options);
        for (flags, reading) in flags.iter_mut().zip(&offered) {
            // Whether moves count from 0 or 1 depends on the answer. Including that flag spares a second
            // question.
            if let Some(moves) = &reading.moves {
                *flags = flags.clone().and(reading.base_flag(&moves.reader));
            }
        }
        let meanings = offered.iter().map(|reading| (self.meaning)(reading, usual));
        let [x, o] = usual.layout.side_names();
        let seen =
            self.seen.replace("{k}", &usual.game().line().to_string()).replace("{x}", &x).replace("{o}", &o);
        Err(Question::new(seen, flags.into_iter().zip(meanings)))
    }
}
