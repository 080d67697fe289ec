//! From records to boards, while gathering the evidence that they are read rightly.

use super::evaluator::Evaluation;
use crate::audit::MoveReader;
use crate::batch::plan::Plan;
use crate::batch::schedule::task::SourceInfo;
use crate::detect::{Review, SideColumn, SuspectColumn};
use crate::input::{Checker, Decoded, Decoder, Deriver, InputError, Keys, Records, Syntax};

pub struct BoardReader<'a> {
    plan: &'a Plan,
    pub keys: &'a Keys,
    deriver: Deriver,
    /// For the layout of the last records' source.
    decoder: Option<Decoder>,
    sides: Option<SideColumn>,
    /// The moves to grade, if they name their sides.
    tagged: Option<MoveReader>,
    suspects: Vec<SuspectColumn>,
    /// The boards of the last records.
    pub decoded: Decoded,
    pub review: Review,
}

impl<'a> BoardReader<'a> {
    pub fn new(plan: &'a Plan, keys: &'a Keys, deriver: Deriver, review: Review) -> BoardReader<'a> {
        let (sides, suspects) = (plan.sides.clone(), plan.suspects.clone());
        let tagged = plan.readers.moves.clone().filter(|moves| moves.has_sides);
        let (decoder, decoded) = Default::default();
        BoardReader { plan, keys, deriver, decoder, tagged, sides, suspects, decoded, review }
    }

    /// Lays the derived columns over `records`, and reads their boards.
    pub fn read(&mut self, records: &mut Records, source: &SourceInfo) -> Result<&mut Decoded, InputError> {
        self.deriver.apply(records);
        let Checker { game, turn, .. } = self.plan.checker;
        self.decoder.take_if(|decoder| *decoder.layout() != source.layout);
        let new = || {
            Decoder::new(&source.layout, &self.plan.header, game, turn.first.assumed())
                .listing(self.plan.games.each_move)
        };
        let decoder = self.decoder.get_or_insert_with(new);
        if let Syntax::Delimited(delimiter) = source.syntax {
            decoder.refuse_stray_quotes(records, delimiter, &mut self.deriver)?;
        }
        decoder.decode(records, &mut self.decoded);
        if let Some(sides) = &mut self.sides {
            sides.apply(records, &mut self.decoded);
        }
        if let Some(moves) = &mut self.tagged {
            moves.apply_sides(records, &mut self.decoded);
        }
        if let Some(start) = source.review_start {
            self.review.draw(records, &self.decoded, (source.syntax, start));
        }
        Ok(&mut self.decoded)
    }

    /// Asks if a column that is named like a side contradicts the verdicts.
    pub fn check_sides(&mut self, records: &Records, evaluation: Evaluation) -> Result<(), InputError> {
        for suspect in &mut self.suspects {
            let row = |record| evaluation.of(record).map(|entry| (record, entry.board, entry.verdict));
            suspect.note(records, (0..records.len()).filter_map(row));
            suspect.check(false)?;
        }
        Ok(())
    }
}
