//! Boards that a program printed over several lines. They are read as CSV with a row for each.

use std::io::{self, BufRead, Read};
use std::ops::RangeInclusive;

use crate::game::Size;
use crate::input::{GameOptions, MAX_RECORD_BYTES, Spelling, is_punctuation, is_ruler};

/// The cells on a line of a printed grid. A longer line would be a board by itself.
const WIDTHS: RangeInclusive<usize> = 3..=8;

/// Text with grids among its lines.
#[derive(Clone, Copy)]
pub(crate) struct PrintedGrids {
    size: Size,
    /// Whether each row of a grid starts with its number.
    is_numbered: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum GridLine {
    Cells,
    /// Marks and empty cells, but too few or too many.
    Misfit,
    /// Such as `---+---+---`.
    Rule,
    Blank,
    Text,
}

impl GridLine {
    fn of(line: &[u8], width: usize) -> GridLine {
        let (line, bare) = (line.strip_suffix(b"\r").unwrap_or(line), line.trim_ascii());
        let is_stroke = |byte: &u8| b"-+=| ".contains(byte);
        let may_be_cell = |&byte: &u8| {
            is_punctuation(byte)
                || byte.is_ascii_digit()
                || !byte.is_ascii()
                || b"xoXOryRYbe._-*#".contains(&byte)
        };
        let frame = if matches!(bare, [b'|', .., b'|']) { 2 } else { 0 };
        let has_width = || {
            let is_wide = |spelling: Spelling, cells: usize| spelling.count(line) == cells;
            if bare.contains(&b'|') {
                let is_rule = bare.windows(2).any(|pair| pair == b"--");
                !is_rule && (is_wide(Spelling::Slots, width) || is_wide(Spelling::Slots, width + frame))
            } else {
                [Spelling::Characters, Spelling::Words, Spelling::Slots]
                    .into_iter()
                    .any(|it| is_wide(it, width))
            }
        };
        let has_any = |bytes: &[u8]| bare.iter().any(|byte| bytes.contains(byte));
        match bare {
            [] => GridLine::Blank,
            _ if width == Size::CONNECT_FOUR.columns() && is_ruler(bare) => GridLine::Rule,
            _ if line.iter().all(may_be_cell) && has_width() => GridLine::Cells,
            _ if bare.iter().all(is_stroke) => GridLine::Rule,
            _ if has_any(b"xoXO")
                && has_any(b"|._")
                && bare.iter().all(|byte| b"xoXO|._- ".contains(byte)) =>
            {
                GridLine::Misfit
            }
            _ => GridLine::Text,
        }
    }
}

/// What kind of line it is, and its cells. Where rows are numbered, blank lines between them count as rules.
fn parse(line: &[u8], width: usize, is_numbered: bool) -> (GridLine, &[u8]) {
    match line.trim_ascii_start() {
        _ if !is_numbered => (GridLine::of(line, width), line),
        [b'0'..=b'9', b' ' | b'|' | b':', cells @ ..] => (GridLine::of(cells, width), cells),
        _ if matches!(GridLine::of(line, width), GridLine::Blank | GridLine::Rule) => (GridLine::Rule, line),
        _ => (GridLine::Text, line),
    }
}

/// How many lines of cells stand together at each place in `text`, if grids are so wide.
fn heights(text: &[u8], width: usize, is_numbered: bool) -> Vec<usize> {
    let lines =
        text.split(|&byte| byte == b'\n').map(|line| (parse(line, width, is_numbered).0, line.trim_ascii()));
    let lines = Vec::from_iter(lines.filter(|&(kind, _)| kind != GridLine::Rule));
    let are_one_grid = |(kind, above): &(GridLine, &[u8]), (next, below): &(GridLine, &[u8])| {
        // NumPy closes a grid with `]]`.
        [*kind, *next] == [GridLine::Cells; 2]
            && !above.ends_with(b"]]")
            && (!is_numbered || above[0].abs_diff(below[0]) == 1)
    };
    let grids = lines.chunk_by(are_one_grid).filter(|lines| lines[0].0 == GridLine::Cells);
    grids.map(<[_]>::len).filter(|&height| !is_numbered || height >= *WIDTHS.start()).collect()
}

impl PrintedGrids {
    /// The kind of grid that takes in the most lines of `text`.
    pub fn find(text: &[u8], game: &GameOptions) -> Option<PrintedGrids> {
        let widths = WIDTHS.rev().filter(|&width| game.size.is_none_or(|size| size.columns() == width));
        let kinds = widths.flat_map(|width| [(width, false), (width, true)]);
        let tried = kinds.map(|(width, is_numbered)| (width, is_numbered, heights(text, width, is_numbered)));
        let (width, is_numbered, mut heights) =
            tried.max_by_key(|(.., heights)| heights.iter().sum::<usize>())?;
        heights.sort_unstable();
        let height = *heights.get(heights.len() / 2).filter(|&height| height >= WIDTHS.start())?;
        // Grids with nothing between them are taken to be the usual ones, or else square.
        let is_stacked = height > width && height.is_multiple_of(width) || height > *WIDTHS.end();
        let size = match game.size {
            Some(size) => size,
            None if is_stacked && game.usual_size().columns() == width => game.usual_size(),
            None => Size::new(if is_stacked { width } else { height }, width).ok()?,
        };
        Some(PrintedGrids { size, is_numbered })
    }

    /// Reads the next grid or other line, and returns as many lines of CSV, so that their numbers hold. A grid is
    /// one quoted field, and any other line a comment. A grid of another shape is a row too, and so a finding.
    pub fn next_as_csv(self, mut text: &mut dyn BufRead) -> io::Result<Vec<u8>> {
        let PrintedGrids { size, is_numbered } = self;
        let (mut grid, mut rows, mut line) = (Vec::new(), 0, Vec::new());
        let after: &[u8] = loop {
            line.clear();
            if rows == size.rows()
                || grid.len() > MAX_RECORD_BYTES
                || (&mut text).take(MAX_RECORD_BYTES as u64).read_until(b'\n', &mut line)? == 0
            {
                break b"";
            }
            line.retain(|byte| !b"\r\n".contains(byte));
            let (kind, mut cells) = parse(&line, size.columns(), is_numbered);
            match kind {
                GridLine::Cells | GridLine::Misfit => rows += 1,
                GridLine::Rule if rows > 0 => cells = b"",
                GridLine::Blank => break b"\n",
                GridLine::Rule | GridLine::Text => break b"# text\n",
            }
            grid.push(if grid.is_empty() { b'"' } else { b'\n' });
            grid.extend(
                cells.iter().flat_map(|&byte| std::iter::repeat_n(byte, 1 + usize::from(byte == b'"'))),
            );
        };
        Ok([&grid[..], if grid.is_empty() { b"" } else { b"\"\n" }, after].concat())
    }
}
