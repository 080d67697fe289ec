//! From records to answers and tallies: one worker's part of a batch, whatever the format.

use std::sync::atomic::Ordering::Relaxed;

use super::auditor::{Auditor, Row};
use super::ledger::Ledger;
use super::plan::Plan;
use crate::input::{Decoded, Decoder, Found, InputError, Layout, Records, SideColumn, Skipped, shell_word};
use crate::output::Answers;
use crate::stats::{Finding, Shard, Tally};
use crate::verdict::{Reason, Unreadable};

pub struct Examiner<'a> {
    plan: &'a Plan,
    decoder: Option<Decoder>,
    decoded: Decoded,
    ledger: Ledger,
    tally: Tally<'a>,
    sides: Option<SideColumn>,
    watched: Vec<SideColumn>,
    auditor: Auditor<'a>,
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
            auditor: Auditor::new(plan),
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
            seen.iter().for_each(|seen| self.tally.meet(seen, || records.place(input, row)));
        }
        let skipped = if self.decoded.is_mixed { self.note_faults(records, input) } else { 0 };
        self.tally.summary.skipped.empty += records.empty_lines();
        self.auditor.audit(records, input, &self.ledger, &mut self.tally)?;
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
            audits: &self.auditor.audits,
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
                met |= Plan::relation(assumed, sides.read(records, row));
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
                    let example =
                        Row { plan: self.plan, records, input, row, seen }.example(column.as_slice());
                    self.tally.examples.offer(Finding::Unreadable, records.place(input, row), || example);
                }
                _ => {}
            }
        }
        skipped_here
    }

    /// Moves the ledger's counts into the tally.
    fn count(&mut self) {
        for (seen, &rows) in self.ledger.seen.iter().zip(&self.ledger.counts) {
            seen.iter().for_each(|seen| self.tally.count(seen, rows));
        }
        self.auditor.count(&self.ledger, &mut self.tally);
    }
}
