//! From the start of a source to its table: the dialect, the layouts in its body rows, and then the header.

mod header;
mod json;
mod lines;
mod paths;
mod search;
mod syntax;

pub use self::search::Search;
use self::search::is_not_found;
use self::syntax::TextKind;
use super::evidence::{HEAD_BYTES, nearly_all};
use super::sample::Sample;
use crate::detect::reading::Reading;
use crate::game::Size;
use crate::input::{BoardList, Form, Head, InputError, PrintedGrids, Spelling, Syntax, Table};

/// As much of a source as is looked at to find its reading.
pub(crate) enum Start<'a, 'source> {
    Text(&'a mut Head<'source>),
    Table(&'a dyn Table),
    Boards(&'a BoardList),
}

/// Whether the lines that were taken for rows may be the lines of printed grids. ` X | O |   ` passes for a
/// board whose empty cells are spaces, and `0 0 1 2 0 0 0` for a game of Connect Four.
fn may_be_grids(found: &[Reading], head: &Head) -> bool {
    let sample = &found[0].sample;
    let is_one_line = |it: &Reading| match it.layout.form {
        Form::History { .. } => !sample.header.is_given,
        Form::Text(Spelling::CharactersAndSpaces | Spelling::Slots, _) => {
            head.chunk.text.bytes().contains(&b'|')
        }
        _ => it.game().has_gravity() && it.size() == Size::CLASSIC,
    };
    let has_whole_grids =
        || sample.glance().any(|row| sample.rows.all_fields(row).any(|it| it.raw().contains(&b'\n')));
    matches!(sample.syntax, Syntax::Delimited(_)) && found.iter().any(is_one_line) && !has_whole_grids()
}

impl Search<'_> {
    pub fn table(&self, start: Start) -> Result<Vec<Reading>, InputError> {
        let head = match start {
            Start::Table(table) => return self.layouts(Sample::of_table(table)?),
            Start::Boards(list) => return self.layouts(Sample::of_boards(list)),
            Start::Text(head) => head,
        };
        // Long records, a long preamble or many failed rows can hide the board from the first look.
        let mut bytes = HEAD_BYTES;
        loop {
            head.extend(bytes)?;
            let mut table = self.in_head(head);
            let is_open = match &table {
                Ok(table) => may_be_grids(table, head),
                Err(error) => is_not_found(error) || matches!(error, InputError::Question(_)),
            };
            if bytes == HEAD_BYTES
                && is_open
                && let Some(grids) = self.printed_grids(head)
            {
                head.join_grids(grids);
                head.extend(bytes)?;
                table = self.in_head(head);
            }
            match table {
                Err(vague @ (InputError::NoBoard | InputError::NoBoardIn { .. } | InputError::Empty)) => {
                    if head.complete || bytes > head.max_record_bytes {
                        return Err(syntax::cut_fault(head).unwrap_or(vague));
                    }
                }
                settled => return settled,
            }
            bytes = (bytes * 8).min(head.max_record_bytes) + HEAD_BYTES;
        }
    }

    fn in_head(&self, head: &Head) -> Result<Vec<Reading>, InputError> {
        let dialects = match syntax::split(head, self.given)? {
            TextKind::Named(sample) => return self.layouts(*sample),
            TextKind::Json(json) => return paths::table(self, &json),
            TextKind::Delimited(dialects) => dialects,
        };
        let mut errors = Vec::new();
        for lines in dialects {
            match header::table(self, &lines) {
                sure @ (Ok(_) | Err(InputError::Question(_) | InputError::WrittenOtherwise { .. })) => {
                    return sure;
                }
                Err(error) => errors.push(error),
            }
        }
        // A column is missing only if no way to split the lines has it.
        let is_missing = |error: &InputError| matches!(error, InputError::NoColumn { .. });
        Err(errors.into_iter().min_by_key(is_missing).unwrap_or(InputError::NoBoard))
    }

    /// The grids that the text prints, if it reads as such.
    fn printed_grids(&self, head: &Head) -> Option<PrintedGrids> {
        let grids = PrintedGrids::find(head.chunk.text.bytes(), self.given.game)?;
        let mut copy = head.copy();
        copy.join_grids(grids);
        copy.extend(HEAD_BYTES).ok()?;
        // Any table of small numbers can be cut into grids, so only letters or legal boards prove that it is.
        let are_boards = |it: &Reading| {
            let has_colours = it.layout.marks().is_some_and(|marks| marks.x.colour().is_some());
            let is_vouched_for =
                self.given.read.marks.is_some() || ((it.is_usual || has_colours) && it.is_two_sided());
            let is_proved = is_vouched_for && nearly_all(it.fit.sound(), it.rows);
            it.reads_most() && (it.layout.has_letters() || is_proved || self.first.is_some())
        };
        self.in_head(&copy).is_ok_and(|found| found.iter().any(are_boards)).then_some(grids)
    }
}
