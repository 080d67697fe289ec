//! A file as a table: its syntax, its header, where its rows start, and some of them.

use std::ops::Range;

use super::evidence::{GLANCE_ROWS, PROBES, SAMPLE_ROWS};
use super::nested;
use super::user_options::UserOptions;
use crate::game::Size;
use crate::input::{
    BoardList, Chunk, Deriver, Extract, GameOptions, Head, Header, InputError, LineError, MAX_COLUMNS,
    Records, RowPath, Syntax, Table, split_delimited,
};

#[derive(Clone, Debug)]
pub(crate) struct Sample {
    pub syntax: Syntax,
    pub header: Header,
    /// Where the rows are in the source, if it has other values or tables too.
    pub path: Option<RowPath>,
    /// What the user should know of how the source was read.
    pub warning: Option<String>,
    /// The patterns through which columns are read, each with its column.
    pub extracts: Vec<(usize, Extract)>,
    pub rows: Records,
    /// The grid and the line that a Kaggle episode of ConnectX states.
    pub declared: Option<(Size, usize)>,
    /// Whether the rows are drawn from the whole source, and not only from its start.
    pub is_spread: bool,
    /// The text above the first row.
    pub preamble: Vec<u8>,
    /// How many lines of the `preamble` are titles or comments. `empty_lines` counts its empty ones.
    pub notes: u64,
    pub empty_lines: u64,
    /// The mean length of a row.
    pub row_bytes: f64,
}

/// Up to `count` of `rows`, in order. The steps vary, since a fixed step might hit only x's moves, say.
pub(super) fn spread(rows: Range<usize>, count: usize) -> impl Iterator<Item = usize> + Clone {
    let count = count.min(rows.len());
    let mut random = fastrand::Rng::with_seed(0);
    let start = move |part: usize| rows.start + part * rows.len() / count;
    (0..count).map(move |part| if part == 0 { start(0) } else { random.usize(start(part)..start(part + 1)) })
}

/// The indices of the rows to sample, out of `rows`.
pub(crate) fn sample_rows(rows: usize) -> impl Iterator<Item = usize> {
    spread(0..rows, SAMPLE_ROWS)
}

impl Sample {
    pub(super) fn of_table(table: &dyn Table) -> Result<Sample, InputError> {
        match table.header() {
            header if header.len() > MAX_COLUMNS => Err(LineError::ManyColumns.at(1)),
            header if header.len() == 0 => Err(InputError::Empty),
            header => {
                let (all, mut rows) = (table.sample()?, Records::with_width(header.len()));
                rows.append(&all, sample_rows(all.len()));
                Ok(Sample { path: table.path(), ..Sample::of_rows(table.syntax(), header, rows) })
            }
        }
    }

    pub(super) fn of_boards(list: &BoardList) -> Sample {
        let mut rows = Records::default();
        rows.set_boards(list.size, 0, sample_rows(list.first().len()).map(|row| list.first()[row]).collect());
        // These boards aren't parsed, so no later row can change how they are read.
        Sample { is_spread: true, ..Sample::of_rows(Syntax::Delimited(b','), BoardList::header(), rows) }
    }

    pub(super) fn of_rows(syntax: Syntax, header: Header, rows: Records) -> Sample {
        let preamble = Vec::new();
        Sample {
            syntax,
            header,
            path: None,
            warning: None,
            extracts: Vec::new(),
            rows,
            declared: None,
            is_spread: false,
            preamble,
            notes: 0,
            empty_lines: 0,
            row_bytes: 1.0,
        }
    }

    /// Draws from the rows `data` of `first`, which is the start of the file, and from lines further on in a plain
    /// file. `split` makes rows of those lines.
    pub(super) fn of_text(
        head: &Head,
        (syntax, header): (Syntax, Header),
        (first, data): (&Records, Range<usize>),
        split: impl FnOnce(Chunk) -> Option<Records>,
    ) -> Sample {
        // If records span several lines, a line from the middle of the file may be only part of one.
        let spans_lines =
            |row| first.is_text() && first.all_fields(row).any(|field| field.raw().contains(&b'\n'));
        let are_lines = syntax != Syntax::JsonValues && !spread(data.clone(), GLANCE_ROWS).any(spans_lines);
        let probes = are_lines.then(|| head.probe(PROBES, SAMPLE_ROWS)).flatten();
        let later = probes.and_then(|(lines, count)| Some((split(lines)?, count as usize)));
        let later_rows = later.as_ref().map_or(0, |&(_, count)| count);
        let share = (SAMPLE_ROWS * data.len()).div_ceil((data.len() + later_rows).max(1));

        let mut rows = Records::with_width(header.len());
        rows.append(first, spread(data.clone(), if later.is_some() { share } else { SAMPLE_ROWS }));
        if let Some((later, _)) = &later {
            rows.append(later, spread(0..later.len(), SAMPLE_ROWS - share));
        }
        let row_bytes =
            if data.is_empty() { 1 } else { first.extent(data.end - 1).end - first.extent(data.start).start };
        Sample {
            path: head.path.clone(),
            is_spread: head.complete || later.is_some(),
            row_bytes: row_bytes.max(1) as f64 / data.len().max(1) as f64,
            ..Sample::of_rows(syntax, header, rows)
        }
    }

    /// This sample with its nested keys, or those of an `earlier` source, as columns, and with `extracts`
    /// applied.
    pub(super) fn derived(
        mut self,
        extracts: &[Extract],
        earlier: Option<&Header>,
    ) -> Result<Sample, InputError> {
        self.header.nested = match earlier {
            Some(earlier) if !earlier.is_like(&self.header) => return Ok(self),
            Some(earlier) => earlier.nested.clone(),
            None => nested::keys_in(&self.header, &self.rows).into(),
        };
        for extract in extracts {
            let columns = earlier.unwrap_or(&self.header).resolve(&extract.column)?;
            self.extracts.extend(columns.into_iter().map(|column| (column, extract.clone())));
        }
        self.deriver(0..self.header.len()).apply(&mut self.rows);
        Ok(self)
    }

    /// The rules that the user gave and, where those are silent, the ones that the file states.
    pub(super) fn game_options(&self, given: UserOptions) -> GameOptions {
        let (mut game, Some((size, line))) = (*given.game, self.declared) else { return *given.game };
        game.size.get_or_insert(size);
        game.line.get_or_insert(line);
        game.gravity |= !given.read.no_gravity;
        game
    }

    /// A [`Deriver`] for the nested and extracted columns among those that are `read`.
    pub fn deriver(&self, read: impl Iterator<Item = usize>) -> Deriver {
        Deriver::new(&self.header, &self.extracts, read)
    }

    /// Records that the rows start at byte `offset`, below a header of `header_lines` lines.
    pub(super) fn below(self, head: &Head, offset: usize, header_lines: u64) -> Sample {
        let preamble = head.chunk.text.bytes()[..offset].to_vec();
        let is_text = |byte: &u8| !byte.is_ascii_whitespace() && Syntax::Delimited(*byte) != self.syntax;
        let lines = preamble.split(|&byte| byte == head.chunk.line_break);
        let filled = lines.filter(|line| line.iter().any(is_text)).count() as u64;
        let empty_lines = head.chunk.breaks_in(0..offset).saturating_sub(filled);
        Sample { notes: filled.saturating_sub(header_lines), empty_lines, preamble, ..self }
    }

    /// A sample of another file's first few rows, if the text above them is the same as here and no row lacks
    /// a field.
    pub(super) fn repeated_in(&self, head: &Head) -> Option<Sample> {
        let Syntax::Delimited(delimiter) = self.syntax else { return None };
        let is_plain = self.header.nested.is_empty() && self.extracts.is_empty();
        let rest = head.chunk.text.bytes().strip_prefix(&self.preamble[..]).filter(|_| is_plain)?;
        let mut rows = Records::default();
        rows.chunk.text.push(&rest[..rest.len().min(GLANCE_ROWS * self.row_bytes as usize)]);
        let cut = self.syntax.cut(&rows.chunk.text, false).ok()?;
        rows.chunk.text.truncate(cut);
        split_delimited(&mut rows, delimiter, self.header.len());
        let (header, preamble) = (self.header.clone(), self.preamble.clone());
        (rows.is_regular() && rows.len() > 0).then(|| Sample {
            header,
            rows,
            preamble,
            path: head.path.clone(),
            warning: None,
            extracts: Vec::new(),
            ..*self
        })
    }

    /// The rows that give a first idea of what a column holds.
    pub(super) fn glance(&self) -> impl Iterator<Item = usize> + Clone {
        spread(0..self.rows.len(), GLANCE_ROWS).filter(|&row| self.is_filled(row))
    }

    /// Whether `row` has a value that isn't blank or null. A blank row may be an empty board, but is no
    /// evidence of a layout.
    pub(super) fn is_filled(&self, row: usize) -> bool {
        self.rows.all_fields(row).any(|field| field.len > 8 || !field.token().is_blank())
    }
}
