//! The suffix of each row, in pieces: cached text for its answer, and the columns of the row itself.

use super::record::Piece;
use super::row_columns::RowColumn;
use super::suffix::SuffixRenderer;
use crate::game::Size;
use crate::input::{InputError, Records};
use crate::output::rendered::{RenderedAnswers, Span};
use crate::output::{AddedColumns, Rows};

#[derive(Clone)]
enum Part {
    /// Neighbouring columns that depend on the answer alone.
    Cached(Box<(SuffixRenderer, RenderedAnswers)>),
    Row(RowColumn),
}

#[derive(Clone)]
pub struct Suffixes {
    added: AddedColumns,
    /// Each with the spans of the rows at hand. The last is cached, and ends the line.
    parts: Vec<(Part, Vec<Span>)>,
}

impl Suffixes {
    pub fn new(added: &AddedColumns, delimiter: Option<u8>, has_few_rows: bool) -> Suffixes {
        let answers_repeat = added.game.size().cells() <= Size::SMALL_CELLS && !has_few_rows;
        let cached = |columns| {
            let answers =
                if answers_repeat { RenderedAnswers::sharing_bytes() } else { RenderedAnswers::default() };
            Part::Cached(Box::new((SuffixRenderer::new(added.clone(), columns, delimiter), answers)))
        };
        let (mut parts, mut start) = (Vec::new(), 0);
        for (at, &column) in added.columns.iter().enumerate().filter(|(_, column)| column.is_of_row()) {
            if start < at {
                parts.push(cached(start..at));
            }
            parts.push(Part::Row(RowColumn::new(column, &added.names[at], delimiter)));
            start = at + 1;
        }
        parts.push(cached(start..added.columns.len()));
        Suffixes { added: added.clone(), parts: parts.into_iter().map(|part| (part, Vec::new())).collect() }
    }

    /// The pieces in order. There is at least one.
    pub fn of(&mut self, records: &Records, rows: Rows) -> Result<Vec<Piece<'_>>, InputError> {
        let mut pieces = Vec::with_capacity(self.parts.len());
        for (part, spans) in &mut self.parts {
            pieces.push(match part {
                Part::Cached(cached) => {
                    let (renderer, answers) = &mut **cached;
                    answers.update(rows.answers, |out, answer| renderer.render(out, answer));
                    // In a loop of their own, the look-ups wait for the cache together.
                    let known = answers.spans();
                    spans.clear();
                    spans.extend(rows.answer_ids.iter().map(|&id| known[id as usize]));
                    Piece { bytes: answers.bytes(), most_bytes: spans.len() * answers.longest(), spans }
                }
                Part::Row(column) => {
                    spans.resize(rows.answer_ids.len(), Span { start: 0, len: 0 });
                    column.render(&self.added, (records, rows), spans)?;
                    let most_bytes = spans.iter().map(|span| span.len as usize).sum();
                    Piece { bytes: column.bytes(), spans, most_bytes }
                }
            });
        }
        Ok(pieces)
    }
}
