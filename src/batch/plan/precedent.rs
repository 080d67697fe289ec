//! What a prepared batch has learned from its example, and how it holds each input to that.
//!
//! The example says where the boards are, and what the symbols and labels mean. The rest each input must show
//! for itself, as in a plain batch and with the same questions. It is refused if it then reads otherwise.
//!
//! That is most of the work on a small input. So 3x3 boards first get a *quick* run, which takes the example's
//! reading as it is. Its result stands only if the counts over all its rows are like the example's.

use std::sync::Arc;
use std::{fmt, io};

use super::Goal;
use crate::batch::{Batch, Error, Run};
use crate::detect::{Reading, Sample, Start, UserOptions};
use crate::game::Size;
use crate::input::{FlagValue, Flags, Head, InputError, Layout, ReadOptions, Syntax};
use crate::options;
use crate::stats::{Rules, Summary};
use crate::verdict::Status;

/// The longest text that gets a quick run.
pub(crate) const SMALL_BYTES: usize = 256 << 10;
/// A count is like the example's if it is within so many standard deviations of what that predicts.
const MAX_DEVIATIONS: f64 = 4.0;
/// So few games may not show what their moves count from.
pub(crate) const FEW_GAMES: usize = 10;
/// The options that an input takes from the example. A stated grid, order or base would overrule what the
/// input shows, and silence the questions about it.
const INHERITED: [&str; 9] =
    ["rows", "header", "extract", "board", "history", "code", "marks", "label_means", "label_values"];

pub struct Precedent {
    /// The options under which the example was read.
    batch: Batch,
    reading: Arc<Reading>,
    summary: Summary,
}

impl fmt::Debug for Precedent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Precedent").field(&self.flags()).finish()
    }
}

impl Precedent {
    /// Reads all of the example, so that any question about it is asked now.
    pub fn of(batch: &Batch, mut run: Run) -> Result<Precedent, Error> {
        let batch = batch.under_stored_rules(&mut run)?;
        let started = batch.start(run, Goal::Counts)?;
        let reading = Arc::clone(&started.feed.reading);
        let summary = started.run(())?.finish();
        Ok(Precedent { batch, reading, summary })
    }

    pub fn flags(&self) -> Flags {
        self.reading.flags_for(&self.reading.sample, &self.reading.layout)
    }

    /// Gives `batch` the inherited options that it doesn't state.
    fn pass_on(&self, batch: &mut Batch) {
        let (mut flags, stated) = (self.flags(), batch.clone());
        if batch.audits.label == self.batch.audits.label {
            flags = flags.and(label_flags(&self.summary.rules));
        }
        for (name, value) in flags.iter() {
            if INHERITED.contains(&name) && options::get(&stated.groups(), name).is_empty() {
                let text = match value {
                    FlagValue::Text(text) => text.clone(),
                    FlagValue::Switch(is_on) => is_on.to_string(),
                };
                options::set(&mut batch.groups_mut(), name, &text).expect("a reading's flags can be given");
            }
        }
    }

    /// The table and the reading of an input's first source. Fails unless it is read as the example was.
    pub(crate) fn read(
        &self,
        mut start: Start,
        batch: &Batch,
        goal: Goal,
    ) -> Result<(Sample, Arc<Reading>), InputError> {
        if batch.is_quick
            && let Start::Text(head) = &mut start
            && self.has_same_header(head)?
        {
            return Ok(((*self.reading.sample).clone(), Arc::clone(&self.reading)));
        }
        let (sample, layout) = self.reading.follow(reborrow(&mut start), self.batch.given(goal))?;
        if layout != self.reading.layout {
            self.require_alike(&self.reading, &layout)?;
        } else if batch.is_quick || sample.rows.len() == 0 {
            return Ok((sample, Arc::clone(&self.reading)));
        }
        let given = batch.given(goal);
        let own = match Reading::find(reborrow(&mut start), given) {
            Ok(own) => own,
            Err(error) => self.read_few_games(start, given).ok_or(error)?,
        };
        self.require_alike(&own, &own.layout)?;
        Ok(((*own.sample).clone(), Arc::new(own)))
    }

    /// The reading under the example's base, if the input has too few games to show its own.
    fn read_few_games(&self, start: Start, given: UserOptions) -> Option<Reading> {
        let base = given.read.base.unwrap_or(self.reading.layout.base()?);
        let read = ReadOptions { base: Some(base), ..given.read.clone() };
        let own = Reading::find(start, UserOptions { read: &read, ..given }).ok()?;
        (own.sample.rows.len() <= FEW_GAMES).then_some(own)
    }

    /// Whether a text starts with the very bytes that stand above the example's rows, its header among them.
    fn has_same_header(&self, head: &mut Head) -> io::Result<bool> {
        let sample = &self.reading.sample;
        head.extend(SMALL_BYTES)?;
        let has_header = matches!(sample.syntax, Syntax::Delimited(_)) && sample.header.is_given;
        let preamble = &sample.preamble[..];
        Ok(has_header && preamble.ends_with(b"\n") && head.chunk.text.bytes().starts_with(preamble))
    }

    fn require_alike(&self, reading: &Reading, layout: &Layout) -> io::Result<()> {
        require_same(reading.flags_for(&self.reading.sample, layout), self.flags())
    }

    /// Fails if the example's column of labels is understood in another way than it was there.
    pub(crate) fn require_same_labels(&self, rules: &Rules) -> io::Result<()> {
        let example = &self.summary.rules;
        if rules.label != example.label {
            return Ok(());
        }
        require_same(label_flags(rules), label_flags(example))
    }

    /// Whether a quick run would miss nothing but what its counts show. They don't show another shape or line
    /// of a larger grid, moves that were lost, or what an audited column or a column of sides means.
    fn allows_quick_run(&self, batch: &Batch) -> bool {
        let Batch { game, read, audits, .. } = batch;
        let is_classic = self.reading.game().size() == Size::CLASSIC && self.reading.layout.has_cells();
        let has_audits = audits.label.is_some() || audits.grades_moves() || audits.joins_rows();
        let has_sides = self.reading.sides.is_some() || !self.reading.suspects.is_empty();
        (game, read) == (&self.batch.game, &self.batch.read) && is_classic && !has_audits && !has_sides
    }

    /// Whether every row is readable, and each kind of row is about as common as in the example. Other
    /// symbols, another starter or another game would make some kind more common, or less.
    fn is_like(&self, input: &Summary) -> bool {
        let example = &self.summary;
        let is_near = |seen: u64, in_example: u64| {
            let share = in_example as f64 / example.counts.rows as f64;
            let expected = share * input.counts.rows as f64;
            (seen as f64 - expected).abs() <= MAX_DEVIATIONS * (expected * (1.0 - share)).sqrt()
        };
        // An example may lack a rare kind of legal row, such as a drawn game, by chance.
        let in_example = |status: Status| example.counts.status[status].max(status.is_legal().into());
        let status = &input.counts.status;
        status[Status::Unreadable] == 0
            && status.iter().all(|(status, &rows)| is_near(rows, in_example(status)))
            && is_near(input.legal_with_other_starter, example.legal_with_other_starter)
    }
}

/// The same start, to look at without using it up.
fn reborrow<'a, 'b>(start: &'a mut Start<'_, 'b>) -> Start<'a, 'b> {
    match start {
        Start::Text(head) => Start::Text(head),
        Start::Table(table) => Start::Table(*table),
        Start::Boards(list) => Start::Boards(list),
    }
}

fn label_flags(rules: &Rules) -> Flags {
    Flags::default()
        .with_some("label_means", rules.label_means)
        .with_some("label_values", rules.label_values.as_ref())
}

fn require_same(found: Flags, expected: Flags) -> io::Result<()> {
    if found == expected {
        return Ok(());
    }
    Err(io::Error::other(format!("it reads as {found}, but the batch was prepared for {expected}")))
}

impl Batch {
    /// The batch under the rules that its sources record, and with what it inherits from its precedent.
    pub(crate) fn settled(&self, run: &mut Run) -> Result<Batch, Error> {
        let mut batch = self.under_stored_rules(run)?;
        if let Some(precedent) = &self.precedent {
            batch.is_quick &= precedent.allows_quick_run(&batch);
            if !batch.is_quick {
                precedent.pass_on(&mut batch);
            }
        }
        Ok(batch)
    }

    /// What `job` makes in a quick run, if the batch is prepared and the result can stand. If not, run the job again.
    pub(crate) fn quickly<T>(
        &self,
        job: impl FnOnce(&Batch) -> Result<(T, Summary), Error>,
    ) -> Option<(T, Summary)> {
        let precedent = self.precedent.as_ref().filter(|precedent| precedent.allows_quick_run(self))?;
        job(&Batch { is_quick: true, ..self.clone() }).ok().filter(|(_, summary)| precedent.is_like(summary))
    }
}
