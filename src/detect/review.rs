//! Checks after the last row that what was assumed from the first sample holds for all rows.
//!
//! The workers draw a second sample as the rows pass, and detection runs again on that. Labels and
//! columns of sides are counted on every row, since one word can change what the others mean.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::audits::AuditReaders;
use super::doubts::{Labels, Solve};
use super::episodes::{self, EpisodeRules};
use super::evidence::{GLANCE_ROWS, SAMPLE_ROWS, many};
use super::propose::{self, MAX_TEXT_BYTES};
use super::reading::Reading;
use super::sample::{Sample, spread};
use super::user_options::UserOptions;
use crate::audit::{Audits, LabelCounts};
use crate::input::{Decoded, Flags, InputError, Question, Records, RowKind, Syntax};
use crate::solve::Solver;

/// The workers must draw an even sample without knowing how many rows will come, or what the others have drawn.
/// So rows are chosen by their byte offset in all sources together, where a row of a typed table counts as this
/// many bytes. Each stretch of this many bytes has one chosen offset. The further the input goes, the more
/// stretches are skipped (see [`spacing`]), and the sample is the rows that hold the remaining offsets.
const STRETCH: u64 = 8;

/// The values of a row in the columns that are read.
type Values = Vec<Option<Vec<u8>>>;

/// One worker's part of the second sample, which is drawn from all rows to confirm the reading. It doesn't
/// depend on how the rows were shared out among workers.
#[derive(Clone, Default)]
pub(crate) struct Review {
    columns: Vec<usize>,
    /// Whether the first sample is from all rows, and so can stand for the second.
    is_covered: bool,
    /// The rows drawn: the number of each one's stretch, its offset, and its values.
    drawn: Vec<(u64, u64, Values)>,
    /// The first unreadable rows, however rare: they may show a symbol that the first sample lacked.
    unreadable: Vec<(u64, Values)>,
    end: u64,
    /// The different rules that episodes have stated.
    rules: Vec<EpisodeRules>,
    pub label_counts: LabelCounts,
}

/// Around `stretch`, a row is drawn from one in this many stretches. It is a power of two, so every stretch
/// that a later, wider spacing needs has already been drawn, and the others can be dropped.
fn spacing(stretch: u64) -> u64 {
    (stretch / (2 * SAMPLE_ROWS as u64) + 1).next_power_of_two()
}

impl Review {
    pub fn new(mut columns: Vec<usize>, is_covered: bool) -> Review {
        columns.sort_unstable();
        columns.dedup();
        Review { columns, is_covered, ..Review::default() }
    }

    /// How many offsets a source takes up, given its bytes or, for a typed table, its rows.
    pub fn length(syntax: Syntax, bytes_or_rows: u64) -> u64 {
        if syntax.is_typed() { STRETCH * bytes_or_rows } else { bytes_or_rows }
    }

    /// Draws from some records of a source that starts at the offset `start`.
    pub fn draw(&mut self, records: &Records, decoded: &Decoded, (syntax, start): (Syntax, u64)) {
        self.note_rules(records, syntax);
        let extent = |row: usize| {
            let place = STRETCH * (records.chunk.first_line + row as u64).saturating_sub(1);
            let own = if syntax.is_typed() { place..place + STRETCH } else { records.extent(row) };
            start + own.start..start + own.end
        };
        let values = |row: usize| values(records, row, &self.columns);
        let is_unreadable =
            |&row: &usize| matches!(decoded.found[row], RowKind::Unreadable(_) | RowKind::BadTurn);
        if decoded.is_mixed {
            let rows =
                (0..records.len()).filter(is_unreadable).filter(|&row| records.surplus(row).next().is_none());
            let rows = Vec::from_iter(
                rows.take(GLANCE_ROWS - self.unreadable.len()).map(|row| (extent(row).start, values(row))),
            );
            self.unreadable.extend(rows);
        }
        let Some(last) = records.len().checked_sub(1).filter(|_| !self.is_covered) else { return };
        self.end = extent(last).end;
        let (mut stretch, mut row) = (extent(0).start / STRETCH, 0);
        loop {
            stretch = stretch.next_multiple_of(spacing(stretch));
            // The offset varies within each stretch, so as not to keep step with rows of one length.
            let point = STRETCH * stretch + (stretch.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 61);
            if point >= self.end {
                return;
            }
            row = first_where(row..last, |row| extent(row).end > point);
            if extent(row).contains(&point) && !matches!(decoded.found[row], RowKind::Skipped(_)) {
                self.drawn.push((stretch, extent(row).start, values(row)));
            }
            stretch += 1;
        }
    }

    fn note_rules(&mut self, records: &Records, syntax: Syntax) {
        // Searching every plain record for rules would slow the reading, so the first row decides whether to
        // look.
        if let Some((source, first_row)) = records.json_source()
            && first_row.is_none_or(episodes::may_state_rules)
        {
            self.add_rules(episodes::rules_in(source, syntax));
        }
    }

    /// Adds to the rules seen. They stay sorted, so that an error doesn't depend on how rows were shared out.
    fn add_rules(&mut self, more: Vec<EpisodeRules>) {
        self.rules.extend(more);
        self.rules.sort_unstable_by_key(|&(size, line)| (size.rows(), size.columns(), line));
        self.rules.dedup();
    }

    pub fn add(&mut self, other: Review) {
        self.add_rules(other.rules);
        self.drawn.extend(other.drawn);
        self.unreadable.extend(other.unreadable);
        self.end = self.end.max(other.end);
        for (key, rows) in other.label_counts {
            *self.label_counts.entry(key).or_default() += rows;
        }
    }

    /// The second sample, or `None` if it would only repeat the first. For the share of rows that is
    /// `unseen`, it takes rows of the first sample.
    fn sample(&mut self, first: &Reading, rows: u64, unseen: f64) -> Option<Sample> {
        if self.is_covered && (self.unreadable.is_empty() || rows <= first.sample.rows.len() as u64) {
            return None;
        }
        let spacing = spacing(self.end / STRETCH);
        self.drawn.retain(|(stretch, ..)| stretch.is_multiple_of(spacing));
        self.drawn.sort_unstable();
        self.drawn.dedup_by_key(|(_, start, _)| *start);
        self.unreadable.sort_unstable();
        self.unreadable.retain(|(start, _)| self.drawn.iter().all(|(_, other, _)| other != start));

        let from_first = if self.is_covered { SAMPLE_ROWS } else { (SAMPLE_ROWS as f64 * unseen) as usize };
        let earlier = spread(0..first.sample.rows.len(), from_first);
        let earlier = Vec::from_iter(earlier.map(|row| values(&first.sample.rows, row, &self.columns)));
        let drawn = spread(0..self.drawn.len(), SAMPLE_ROWS - from_first).map(|at| &self.drawn[at].2);
        let width = first.sample.header.len();
        let mut rows = Records::with_width(width);
        for values in earlier
            .iter()
            .chain(drawn)
            .chain(self.unreadable.iter().take(GLANCE_ROWS).map(|(_, values)| values))
        {
            rows.push_row(
                (0..width).map(|column| values[self.columns.binary_search(&column).ok()?].as_ref()),
            );
        }
        let Sample { syntax, ref header, declared, .. } = *first.sample;
        Some(Sample { declared, ..Sample::of_rows(syntax, header.clone(), rows) })
    }

    /// Fails if the episodes have stated different rules.
    pub fn check_rules(&self, reading: &Reading, given: UserOptions) -> Result<(), InputError> {
        let first = reading.sample.declared.unwrap_or((reading.size(), reading.game().line()));
        episodes::check_alike(first, &self.rules, given)
    }

    /// Asks if all rows together call for another reading than the first sample did. A part of a frame
    /// has seen only `rows` of the `expected`.
    pub fn confirm(
        mut self,
        (reading, readers): (&Reading, &AuditReaders),
        given: UserOptions,
        (rows, expected): (u64, u64),
        solver: Option<&Solver>,
        solve: Solve,
    ) -> Result<(), InputError> {
        let unseen =
            if rows == 0 { 1.0 } else { expected.saturating_sub(rows) as f64 / expected.max(rows) as f64 };
        if let Some(sample) = self.sample(reading, rows, unseen) {
            confirm_reading(sample, (reading, readers), given, solver, solve)?;
        }
        let Some(reader) = readers.labels.as_ref().filter(|_| !readers.has_scores()) else { return Ok(()) };
        let (sampled, sampled_rows) = &readers.sampled;
        let weight =
            if rows == 0 { 1 } else { expected.saturating_sub(rows).div_ceil(1.max(*sampled_rows as u64)) };
        for (key, rows) in sampled.iter().filter(|_| weight > 0) {
            *self.label_counts.entry(key.clone()).or_default() += rows * weight;
        }
        let labels = Labels::new(&self.label_counts, reading, given.audits);
        match labels.choose()? {
            meaning if labels.agree(&meaning, &reader.meaning) => Ok(()),
            meaning => {
                let doubt = "its later labels mean something else than the first seemed to";
                Err(labels.ask(doubt, [&meaning, &reader.meaning].into_iter()).into())
            }
        }
    }
}

/// Binary search for the first of `rows` that passes `test`, or else the end. All later rows must pass too.
fn first_where(mut rows: Range<usize>, test: impl Fn(usize) -> bool) -> usize {
    while !rows.is_empty() {
        let middle = rows.start.midpoint(rows.end);
        rows = if test(middle) { rows.start..middle } else { middle + 1..rows.end };
    }
    rows.start
}

fn values(records: &Records, row: usize, columns: &[usize]) -> Values {
    let value = |&column: &usize| match &records.typed {
        Some(typed) => typed.text(row, column).map(Cow::Owned),
        None => records.field(row, column).map(|field| field.value()),
    };
    columns.iter().map(|column| Some(value(column)?.iter().take(MAX_TEXT_BYTES).copied().collect())).collect()
}

fn confirm_reading(
    sample: Sample,
    (first, readers): (&Reading, &AuditReaders),
    given: UserOptions,
    solver: Option<&Solver>,
    solve: Solve,
) -> Result<(), InputError> {
    // If too few rows are readable to find a layout, there is nothing to compare. They are reported as
    // unreadable.
    let Ok(readings) = propose::find(&Arc::new(sample), given) else { return Ok(()) };
    let second = Reading::among(readings, given)?;
    // Some differences, such as how a list is punctuated, have no flag to offer. They are an error only if
    // they affect many rows, or the sides.
    let ask = |what, [later, earlier]: [Flags; 2], meaning: String, differing: usize| {
        let doubt = format!("its later rows write their {what} in another way than the first seemed to");
        match later == earlier {
            _ if differing == 0 => Ok(()),
            true if what != "sides" && !many(differing, second.sample.rows.len()) => Ok(()),
            true => Err(InputError::MixedForms(what)),
            false => {
                Err(Question::new(doubt, [(later, meaning), (earlier, "as the first rows suggest".into())])
                    .into())
            }
        }
    };
    let checked = second.checked();
    let differing = checked.iter().zip(first.check(&second.sample)).filter(|(own, other)| **own != *other);
    let flags = [&second, first].map(|it| it.layout_flags().with("size", it.size()));
    let is_same_layout = (&second.layout, second.game()) == (&first.layout, first.game());
    ask(if is_same_layout { "sides" } else { "boards" }, flags, second.meaning(), differing.count())?;

    // The meaning of labels is confirmed separately, on every row. Here they only serve to try other rules.
    let label = given.audits.label.clone().filter(|_| solver.is_some_and(|solver| !solver.searches()));
    let audits = Audits { label, ..given.audits.clone() };
    let later = AuditReaders::fit(&second, UserOptions { audits: &audits, ..given }, solver, solve)?;
    let (Some(mut later), Some(mut earlier)) =
        (later.moves.filter(|it| !it.lacks_base()), readers.moves.clone())
    else {
        return Ok(());
    };
    let (rows, is_after) = (&second.sample.rows, earlier.is_after);
    let flags = [&later, &earlier].map(|reader| Flags::default().with_some("base", reader.base()));
    let graded = checked.iter().filter(|(_, it)| it.position().is_some() || (is_after && it.state.is_ok()));
    let differing = graded.filter(|&&(row, _)| later.read(rows, row) != earlier.read(rows, row));
    ask("moves", flags, "as all rows together suggest".into(), differing.count())
}
