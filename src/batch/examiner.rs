//! From records to answers and tallies: one worker's part of a batch, whatever the format.

use std::sync::atomic::Ordering::Relaxed;

use super::ledger::Ledger;
use super::plan::Plan;
use crate::audit::{Grade, LabelCheck, LabelReader, MoveReader, Results};
use crate::game::Cells;
use crate::input::{Decoded, Decoder, Found, InputError, Layout, Records, SideColumn, Skipped, shell_word};
use crate::output::Answers;
use crate::stats::{Example, Finding, Seen, Shard, Tally};
use crate::text::excerpt;
use crate::verdict::{Reason, Unreadable};

pub struct Examiner<'a> {
    plan: &'a Plan,
    decoder: Option<Decoder>,
    decoded: Decoded,
    ledger: Ledger,
    tally: Tally<'a>,
    sides: Option<SideColumn>,
    watched: Vec<SideColumn>,
    labels: Option<LabelReader>,
    moves: Option<MoveReader>,
    /// For each row of the batch.
    audits: Vec<(Option<LabelCheck>, Option<Grade>)>,
    /// For each entry of the ledger: what all its labels admit, and its first input and line.
    agreements: Vec<(Results, (usize, u64))>,
}

impl<'a> Examiner<'a> {
    pub fn new(plan: &'a Plan) -> Examiner<'a> {
        Examiner {
            plan,
            decoder: None,
            decoded: Decoded::default(),
            ledger: Ledger::new(plan),
            tally: Tally::new(&plan.scope),
            sides: plan.sides.clone(),
            watched: plan.watched.iter().map(|(sides, _)| sides.clone()).collect(),
            labels: plan.labels.clone(),
            moves: plan.moves.clone(),
            audits: Vec::new(),
            agreements: Vec::new(),
        }
    }

    /// Judges and counts some records of the source numbered `input`. Returns how many are rows.
    pub fn examine(
        &mut self,
        records: &Records,
        input: usize,
        layout: &Layout,
        solved: &(dyn Fn() + Sync),
    ) -> Result<u64, InputError> {
        let plan = self.plan;
        let decoder = self.decoder.take().filter(|decoder| decoder.layout() == layout);
        let decoder = decoder
            .unwrap_or_else(|| Decoder::new(layout, &plan.header, plan.game, plan.turn.first.assumed()));
        self.decoder.insert(decoder).decode(records, &mut self.decoded);
        self.read_sides(records);
        self.ledger.enter(plan, &self.decoded, solved);
        self.watch_sides(records)?;

        let Ledger { seen, new_rows, .. } = &self.ledger;
        for (seen, &row) in seen[seen.len() - new_rows.len()..].iter().zip(new_rows) {
            seen.iter().for_each(|seen| self.tally.meet(seen, || (input, records.line(row))));
        }
        if self.labels.is_some() {
            let place = |row: usize| (input, if plan.scope.tracks_positions { records.line(row) } else { 0 });
            self.agreements.extend(new_rows.iter().map(|&row| (Results::ANY, place(row))));
        }
        let skipped = if self.decoded.is_mixed { self.note_faults(records, input) } else { 0 };
        self.tally.summary.skipped.empty += records.empty_lines();
        if self.labels.is_some() || self.moves.is_some() || self.tally.groups.is_some() {
            self.audit(records, input);
        }
        if !self.ledger.ids_last() {
            self.count();
        }
        Ok(records.len() as u64 - skipped)
    }

    /// The answers for the records that were examined last.
    pub fn answers(&self) -> Answers<'_> {
        Answers {
            ids: &self.ledger.ids,
            seen: &self.ledger.seen,
            ids_last: self.ledger.ids_last(),
            audits: &self.audits,
        }
    }

    pub fn finish(mut self) -> Shard {
        if self.ledger.ids_last() {
            self.count();
        }
        self.tally.settle()
    }

    fn read_sides(&mut self, records: &Records) {
        let Some(sides) = &mut self.sides else { return };
        self.decoded.is_mixed = true;
        for (row, found) in
            self.decoded.found.iter_mut().enumerate().filter(|(_, found)| **found == Found::Board)
        {
            *found = sides.read(records, row).map_or(Found::BadTurn, Found::Turn);
        }
    }

    /// A column that always matches the assumed side adds nothing, and one that never does names
    /// the last mover. Any other knows something that the marks don't tell.
    fn watch_sides(&mut self, records: &Records) -> Result<(), InputError> {
        for (sides, (_, relations)) in self.watched.iter_mut().zip(&self.plan.watched) {
            let mut met = 0;
            for (row, &id) in self.ledger.ids.iter().enumerate() {
                let assumed = self.ledger.seen[id as usize].as_ref().and_then(|seen| seen.verdict.to_move);
                met |= assumed
                    .zip(sides.read(records, row))
                    .map_or(0, |(assumed, named)| 1 << u8::from(assumed == named));
            }
            if relations.fetch_or(met, Relaxed) | met == 0b11 {
                return Err(InputError::UnusedTurn(shell_word(self.plan.header.describe(&[sides.column]))));
            }
        }
        Ok(())
    }

    /// Keeps the first unreadable rows, and counts the lines that are no rows. Returns how many those are.
    fn note_faults(&mut self, records: &Records, input: usize) -> u64 {
        let mut skipped_here = 0;
        for (row, &found) in self.decoded.found.iter().enumerate() {
            let skipped = &mut self.tally.summary.skipped;
            match found {
                Found::Skipped(kind) => {
                    skipped_here += 1;
                    *match kind {
                        Skipped::Empty => &mut skipped.empty,
                        Skipped::Comment => &mut skipped.notes,
                        Skipped::Header => &mut skipped.headers,
                    } += 1;
                }
                Found::Unreadable(_) | Found::BadTurn if self.tally.examples.wants(Finding::Unreadable) => {
                    let Some(seen) = &self.ledger.seen[self.ledger.ids[row] as usize] else { continue };
                    let column = match seen.verdict.reason {
                        Some(Reason::Unreadable(Unreadable::BadTurn)) => {
                            self.sides.as_ref().map(|sides| sides.column)
                        }
                        Some(Reason::Unreadable(Unreadable::SurplusFields | Unreadable::BadJson)) => None,
                        Some(Reason::Unreadable(_)) => {
                            self.decoder.as_mut().and_then(|decoder| decoder.faulty_column(records, row))
                        }
                        _ => continue,
                    };
                    let example = example(self.plan, seen, records, (input, row), column.as_slice());
                    self.tally
                        .examples
                        .offer(Finding::Unreadable, (input, records.line(row), row), || example);
                }
                _ => {}
            }
        }
        skipped_here
    }

    fn audit(&mut self, records: &Records, input: usize) {
        let Examiner { plan, ledger, tally, labels, moves, audits, agreements, .. } = self;
        audits.clear();
        audits.resize(records.len(), (None, None));
        for (row, (&id, audit)) in ledger.ids.iter().zip(audits).enumerate() {
            let Some(seen) = &ledger.seen[id as usize] else { continue };
            // Examples of what can't be understood should differ in that, and others in their boards.
            let mut offer = |finding: Option<Finding>, columns: &[usize], played: Cells| {
                if let Some(finding) = finding.filter(|&finding| tally.examples.wants(finding)) {
                    let is_unreadable = matches!(finding, Finding::UnreadableLabel | Finding::UnreadableMove);
                    let key = if is_unreadable {
                        Err(records.field(row, columns[0]).map(|field| field.raw()))
                    } else {
                        Ok(seen.board)
                    };
                    tally.examples.offer(finding, key, || Example {
                        played,
                        ..example(plan, seen, records, (input, row), columns)
                    });
                }
            };
            let mut played = Cells::NONE;
            if let Some(labels) = labels {
                let (admitted, agreed);
                (audit.0, admitted) = labels.check(records, row, &seen.verdict);
                agreed = &mut agreements[id as usize].0;
                *agreed = agreed.common_with(admitted);
                offer(audit.0.and_then(Finding::of_label), &[labels.column], played);
            }
            if let Some(moves) = moves {
                (audit.1, played) = moves.grade(records, row, seen.board, &seen.verdict);
                offer(audit.1.and_then(Finding::of_grade), &moves.columns, played);
            }
            tally.count_audit(seen.board, audit.0, audit.1, played);
            if let Some(groups) = &mut tally.groups {
                let group = groups.of(records, row);
                group.add_verdict(&seen.verdict, 1);
                group.add_audit(audit.0, audit.1);
            }
        }
    }

    /// Moves the ledger's counts into the tally.
    fn count(&mut self) {
        for (seen, &rows) in self.ledger.seen.iter().zip(&self.ledger.counts) {
            seen.iter().for_each(|seen| self.tally.count(seen, rows));
        }
        for (seen, (admitted, place)) in self.ledger.seen.iter().zip(self.agreements.drain(..)) {
            seen.iter().for_each(|seen| self.tally.count_labels(seen, admitted, place));
        }
    }
}

/// An example that is about what some columns of a row hold.
#[cold]
fn example(
    plan: &Plan,
    seen: &Seen,
    records: &Records,
    (input, row): (usize, usize),
    columns: &[usize],
) -> Example {
    let values: Vec<_> =
        columns.iter().filter_map(|&column| records.field(row, column)).map(|field| field.value()).collect();
    let column = match *columns {
        [] => None,
        [column] => Some(plan.header.name(column)),
        _ => Some(plan.header.describe(columns).to_string()),
    };
    Example {
        column: column.map(|name| excerpt(name.as_bytes())),
        value: (!values.is_empty()).then(|| excerpt(&values.join(&b","[..]))),
        ..plan.scope.example(seen.board, seen.verdict, (input, records.line(row)))
    }
}
