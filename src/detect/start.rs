//! From the start of a source to its table: the syntax, the header, and where the rows are.

use super::candidate::Candidate;
use super::evidence::{FEWEST_ROWS, GRID_WIDTHS, HEAD_BYTES, most, nearly_all};
use super::paths::{self, Settled};
use super::syntax::{self, JsonStart, TextKind};
use super::{Given, Sample, Start, header};
use crate::game::Size;
use crate::input::{Form, Head, Header, InputError, PrintedGrids, Spelling};

pub struct TableFinder<'a, F> {
    pub given: Given<'a>,
    /// The header of the batch's first source, if this is a later one.
    pub earlier: Option<&'a Header>,
    /// Gives the readings that are left standing in a table.
    pub find: F,
}

/// Whether the error says only that the board is not where it was looked for.
fn is_not_found(error: &InputError) -> bool {
    use InputError::{ColumnsDiffer, NoBoard, NoBoardIn, NoColumn, ShortHeader};
    matches!(error, NoBoard | NoBoardIn { .. } | NoColumn { .. } | ShortHeader { .. } | ColumnsDiffer { .. })
}

/// Whether the lines, each taken as a row, may be parts of printed grids. With its padding, one such as
/// ` X | O |   ` passes for a whole board whose empty cells are spaces, and so does a framed row of Connect Four.
fn may_be_grids(settled: &Result<Settled, InputError>, head: &Head) -> bool {
    let is_padded = |it: &Candidate| {
        matches!(it.layout.form, Form::Text(Spelling::CharactersAndSpaces | Spelling::Slots, _))
            || (it.game.has_gravity() && it.size() == Size::CLASSIC)
    };
    match settled {
        Ok((_, found)) => found.iter().any(is_padded) && head.chunk.text.bytes().contains(&b'|'),
        Err(error) => is_not_found(error),
    }
}

impl<F: Fn(&Sample) -> Result<Vec<Candidate>, InputError>> TableFinder<'_, F> {
    pub fn settle(&self, start: Start) -> Result<Settled, InputError> {
        let head = match start {
            Start::Table(table) => return self.in_sample(Sample::of_table(table)?),
            Start::Boards(list) => return self.in_sample(Sample::of_boards(list)),
            Start::Text(head) => head,
        };
        // Long records, a long preamble or many failed rows can hide the board from the first look.
        let mut bytes = HEAD_BYTES;
        loop {
            head.extend(bytes)?;
            let mut settled = self.in_head(head);
            if bytes == HEAD_BYTES
                && may_be_grids(&settled, head)
                && let Some(grids) = self.printed_grids(head)
            {
                head.join_grids(grids);
                head.extend(bytes)?;
                settled = self.in_head(head);
            }
            match settled {
                Err(vague @ (InputError::NoBoard | InputError::NoBoardIn { .. } | InputError::Empty)) => {
                    if head.complete || bytes > head.max_record_bytes {
                        return Err(syntax::cut_fault(head).unwrap_or(vague));
                    }
                }
                Ok((sample, found)) => {
                    return Ok((Sample { path: sample.path.or(head.path.clone()), ..sample }, found));
                }
                error => return error,
            }
            bytes = (bytes * 8).min(head.max_record_bytes) + HEAD_BYTES;
        }
    }

    fn derived(&self, sample: Sample) -> Result<Sample, InputError> {
        sample.derived(&self.given.read.extract, self.earlier)
    }

    fn in_sample(&self, sample: Sample) -> Result<Settled, InputError> {
        let sample = self.derived(sample)?;
        (self.find)(&sample).map(|found| (sample, found))
    }

    fn in_head(&self, head: &Head) -> Result<Settled, InputError> {
        let read = self.given.read;
        let ways = match syntax::split(head, self.given)? {
            TextKind::Named(sample) => return self.in_sample(*sample),
            TextKind::Json(json) => return self.in_json(&json),
            TextKind::Delimited(ways) => ways,
        };
        // The header has names only for the columns of the file, so it is judged by those.
        let find = |sample: &Sample| {
            let (sample, mut found) = self.in_sample(sample.clone())?;
            let columns = found.iter_mut().flat_map(|candidate| &mut candidate.layout.columns);
            columns.for_each(|column| *column = sample.header.stored_column(*column));
            Ok(found)
        };
        let mut errors = Vec::new();
        for lines in ways {
            match header::settle(&lines, read.header, find) {
                Ok((sample, found)) => {
                    let sample = self.derived(sample)?;
                    let found = if sample.header.nested.is_empty() { found } else { (self.find)(&sample)? };
                    return Ok((sample, found));
                }
                Err(sure @ (InputError::Question(_) | InputError::WrittenOtherwise { .. })) => {
                    return Err(sure);
                }
                Err(error) => errors.push(error),
            }
        }
        // A column is missing only if no way to split the lines has it.
        let is_missing = |error: &InputError| matches!(error, InputError::NoColumn { .. });
        Err(errors.into_iter().min_by_key(is_missing).unwrap_or(InputError::NoBoard))
    }

    /// The records are the rows, unless a path is stated or only rows inside them hold boards.
    fn in_json(&self, json: &JsonStart) -> Result<Settled, InputError> {
        let (read, records) = (self.given.read, json.first_records(FEWEST_ROWS));
        let plain = json.sample(read.rows.as_ref(), self.earlier).and_then(|sample| self.in_sample(sample));
        let is_document = matches!(records[..], [(_, false)]) && json.is_whole();
        let is_settled = match &plain {
            _ if read.rows.is_some() || self.earlier.is_some() => true,
            // As one row, a table of many may seem to have a board somewhere among its values.
            Ok((sample, found)) if is_document && read.board.is_none() && read.history.is_none() => {
                let is_plain = |it: &Candidate| {
                    sample.header.nested_key(it.layout.columns[0]).is_none()
                        && !it.is_guess
                        && it.layout.base().is_none()
                };
                matches!(&found[..], [only] if only.is_usual && only.is_two_sided() && is_plain(only))
            }
            Ok(_) => true,
            Err(error) => !(is_document || is_not_found(error)),
        };
        if is_settled {
            return plain;
        }
        let split = |path: &_| json.sample(Some(path), None);
        let find = |sample| {
            let (sample, found) = self.in_sample(sample)?;
            super::layout::only(found.clone(), &sample)?;
            Ok((sample, found))
        };
        match paths::choose(&paths::proposals(&records, self.given.audits.grade.is_some()), split, find) {
            Some(Ok((sample, _))) if sample.rows.len() == 1 && plain.is_ok() => plain,
            inner => inner.unwrap_or(plain),
        }
    }

    /// The size of the grids that the text prints, if it reads as such.
    fn printed_grids(&self, head: &Head) -> Option<PrintedGrids> {
        let (text, stated) = (head.chunk.text.bytes(), self.given.game.size);
        let widths = GRID_WIDTHS.filter(|&width| stated.is_none_or(|size| size.columns() == width));
        let tried = widths.map(|width| (width, PrintedGrids::heights(text, width)));
        let (width, mut heights) = tried.rev().max_by_key(|(_, heights)| heights.iter().sum::<usize>())?;
        heights.sort_unstable();
        let height = Some(*heights.get(heights.len() / 2)?).filter(|height| height >= GRID_WIDTHS.start())?;
        // Grids with nothing between them are taken to be square.
        let is_stacked = height > width && height.is_multiple_of(width) || height > *GRID_WIDTHS.end();
        let grids = PrintedGrids(stated.or(Size::new(if is_stacked { width } else { height }, width).ok())?);

        let mut copy = head.copy();
        copy.join_grids(grids);
        copy.extend(HEAD_BYTES).ok()?;
        // Any table of small numbers can be cut into grids, so it takes letters or legal boards.
        let are_boards = |it: &Candidate| {
            let has_colours = it.layout.marks().is_some_and(|marks| marks.x.colour().is_some());
            let is_proved =
                (it.is_usual || has_colours) && it.is_two_sided() && nearly_all(it.fit.sound(), it.rows);
            most(it.fit.readable(), it.rows) && (it.has_letters() || is_proved || self.earlier.is_some())
        };
        self.in_head(&copy).is_ok_and(|(_, found)| found.iter().any(are_boards)).then_some(grids)
    }
}
