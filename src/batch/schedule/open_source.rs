//! One source, opened and handed out task by task.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::task::{SourceInfo, Task, TaskOptions, TaskRows};
use crate::detect::{Name, Sample, Start};
use crate::input::{
    BoardList, Chunk, Flags, Head, InputError, Opened, Question, ReadOptions, Request, Source, Table,
    TableSlice, TableSlices, TextRecords, Workbook,
};
use crate::text::counted;

pub enum OpenSource<'a> {
    Text(TextRecords<'a>),
    Boards(BoardList),
    Table {
        table: Arc<dyn Table>,
        bytes_per_row: f64,
        slices: Option<TableSlices>,
        rest: Option<Box<dyn TableSlice>>,
    },
}

impl OpenSource<'_> {
    /// Its length in bytes of text or in rows of a table. Call it after the last task.
    pub fn length(&self) -> u64 {
        match self {
            OpenSource::Text(TextRecords::Stream(chunker)) => chunker.bytes_cut(),
            OpenSource::Text(TextRecords::File(blocks)) => blocks.bytes.end,
            OpenSource::Boards(list) => list.bytes(),
            OpenSource::Table { table, .. } => table.rows(),
        }
    }

    pub fn next(
        &mut self,
        source: &Arc<SourceInfo>,
        chunk: &mut Chunk,
        options: &TaskOptions,
    ) -> Result<Option<Task>, InputError> {
        let task = |stored_bytes, rows| Task { source: Arc::clone(source), stored_bytes, rows };
        match self {
            OpenSource::Text(TextRecords::Stream(chunker)) => {
                let has_more = chunker.next(chunk, options.chunk_bytes)?;
                Ok(has_more.then(|| task(chunker.stream.stored_bytes(chunk.text.len()), TaskRows::Chunk)))
            }
            OpenSource::Text(TextRecords::File(blocks)) => {
                Ok(blocks.next(options.chunk_bytes).map(|block| task(block.len(), TaskRows::Block(block))))
            }
            OpenSource::Boards(list) => {
                Ok(list.next(options.chunk_bytes).map(|it| task(0, TaskRows::Boards(it))))
            }
            OpenSource::Table { table, bytes_per_row, slices, rest } => {
                if slices.is_none() {
                    let request = Request {
                        layout: &source.layout,
                        size: options.size,
                        others: &options.others,
                        needs: options.needs,
                        takes_boards: !options.is_derived,
                    };
                    *slices = Some(table.slices(request)?);
                }
                let mut slice = rest.take().map(Ok).or_else(|| slices.as_mut()?.next()).transpose()?;
                *rest = slice.as_mut().and_then(|slice| slice.split_off(options.chunk_bytes));
                Ok(slice
                    .map(|slice| task((slice.rows() as f64 * *bytes_per_row) as u64, TaskRows::Slice(slice))))
            }
        }
    }
}

/// A source's table, what was found in it, and its rows.
pub type Opening<'a, T> = Result<(Sample, T, OpenSource<'a>), InputError>;

/// Opens a source, and has `find` work out its header and layout from its start.
pub fn open<'a, T>(
    source: Source<'a>,
    read: &ReadOptions,
    cancel: &AtomicBool,
    find: impl Fn(Start) -> Result<(Sample, T), InputError>,
) -> Opening<'a, T> {
    let bytes = source.bytes.unwrap_or(0);
    let head_of = |stream| Head::new(stream, read.max_record_bytes());
    let open_text = |mut head: Head<'a>| {
        let (sample, found) = find(Start::Text(&mut head))?;
        let records = head.into_records(sample.syntax, sample.preamble.len(), sample.row_bytes as usize);
        Ok((sample, found, OpenSource::Text(records)))
    };
    let open_table = |table: Arc<dyn Table>| {
        let (sample, found) = find(Start::Table(&*table))?;
        let bytes_per_row = bytes as f64 / table.rows().max(1) as f64;
        Ok((sample, found, OpenSource::Table { table, bytes_per_row, slices: None, rest: None }))
    };
    Ok(match source.open_rows()? {
        Opened::Text(stream) => open_text(head_of(stream))?,
        Opened::Workbook(file) => {
            let sheet =
                Workbook::open(file, cancel).and_then(|book| only_sheet(book, read, bytes, open_text));
            // The libraries report a reading that was stopped as damage.
            sheet.map_err(|error| if cancel.load(Relaxed) { InputError::Cancelled } else { error })?
        }
        Opened::Boards(list) => {
            let (sample, found) = find(Start::Boards(&list))?;
            (sample, found, OpenSource::Boards(list))
        }
        Opened::Numpy(file) => {
            let tables = file.tables(read.rows.as_ref())?;
            let names = Vec::from_iter(tables.iter().map(|it| it.path().map_or(String::new(), |it| it.0)));
            let mut tables = tables.into_iter();
            only_table(&names, |_, _| open_table(Arc::new(tables.next().expect("each name has a table"))))?
        }
        Opened::Table(table) => open_table(table)?,
    })
}

/// Opens the sheet that was named, or else the only one with boards. `bytes` is the length of the file.
fn only_sheet<'a, T>(
    mut book: Workbook,
    read: &ReadOptions,
    bytes: u64,
    open_text: impl Fn(Head<'a>) -> Opening<'a, T>,
) -> Opening<'a, T> {
    let names = read.rows.as_ref().map_or_else(|| book.sheet_names(), |path| vec![path.to_string()]);
    // A sheet that is damaged or past a limit may hold boards too, so it can't be passed over.
    let mut fault = None;
    let only = only_table(&names, |name, header| {
        let (stream, uncomputed) = match book.sheet(name, bytes) {
            Ok(sheet) => sheet,
            Err(InputError::Empty) => return Err(InputError::Empty),
            Err(error) => {
                fault.get_or_insert(error);
                return Err(InputError::Empty);
            }
        };
        let mut head = Head::new(stream, read.max_record_bytes());
        head.path = (read.rows.is_some() || names.len() > 1).then(|| name.into());
        head.extend(4096)?;
        let lines = head.chunk.text.bytes().split(|&byte| byte == b'\n');
        let mut lines = lines.filter(|line| !line.trim_ascii().is_empty());
        if let (Some(first), Some(_)) = (lines.next(), lines.next()) {
            *header = Some(first.to_vec());
        }
        let (mut sample, found, rows) = open_text(head)?;
        if uncomputed > 0 {
            sample.warning = Some(format!(
                "#N/A stands for {} with no stored result; have a spreadsheet compute and save the file",
                counted(uncomputed, "formula")
            ));
        }
        Ok((sample, found, rows))
    });
    fault.map_or(only, Err)
}

/// Opens the only sheet, or set of arrays, that holds boards. If several do, that is a question.
/// `open` also gives a table's first line, if other lines follow it.
fn only_table<'a, T>(
    names: &[String],
    mut open: impl FnMut(&str, &mut Option<Vec<u8>>) -> Opening<'a, T>,
) -> Opening<'a, T> {
    let tables = names.iter().map(|name| {
        let mut header = None;
        (name, open(name, &mut header), header)
    });
    let (mut found, mut failed): (Vec<_>, Vec<_>) = tables
        .filter(|(_, it, _)| !matches!(it, Err(InputError::Empty)))
        .partition(|(_, it, _)| matches!(it, Ok(_) | Err(InputError::Question(_))));
    // A sheet whose header names a board, or is that of one with boards, counts even if none of its rows can be read.
    let headers = Vec::from_iter(found.iter().filter_map(|(.., header)| header.clone()));
    let is_of_boards = |header: &Vec<u8>| {
        let names_board = |name: &str| Name::new(name).is_only_board();
        headers.contains(header) || String::from_utf8_lossy(header).split(',').any(names_board)
    };
    found.extend(failed.extract_if(.., |(.., header)| header.as_ref().is_some_and(is_of_boards)));
    if found.len() > 1 {
        let offers = found.iter().map(|(name, ..)| (Flags::of("rows", name), format!("the rows of {name}")));
        return Err(Question::new("it has more than one table of boards", offers).into());
    }
    found.into_iter().chain(failed).next().map_or(Err(InputError::Empty), |(_, only, _)| only)
}
