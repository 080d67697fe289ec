//! The start of a file, split at one delimiter: which lines are titles, which may be the header, and
//! which are like the rows below them.

use crate::detect::evidence::{GLANCE_ROWS, many, most};
use crate::detect::names::Name;
use crate::detect::sample::{Sample, spread};
use crate::game::Size;
use crate::input::{
    Chunk, GameOptions, Head, Header, InputError, LineError, MAX_COLUMNS, Records, Syntax, Token,
};
use crate::input::{LineContext, is_comment, split_delimited};

/// How far down a header is looked for, not counting comments.
const PREAMBLE_LINES: usize = 100;

pub struct Lines<'a> {
    head: &'a Head<'a>,
    delimiter: u8,
    game: GameOptions,
    all: Records,
    /// Some lines that are neither blank nor comments. Most are rows.
    body: Vec<Line>,
    /// The [`shape`] of each value of each line in `body`.
    shapes: Vec<Vec<Vec<u8>>>,
    /// How many fields most lines have.
    pub width: usize,
}

#[derive(Clone)]
pub struct Line {
    pub index: usize,
    pub values: Vec<Vec<u8>>,
}

impl Line {
    fn filled(&self) -> impl Iterator<Item = (usize, &[u8])> + Clone {
        self.values.iter().map(|value| value.trim_ascii()).enumerate().filter(|(_, value)| !value.is_empty())
    }

    pub fn is_blank(&self) -> bool {
        self.filled().next().is_none()
    }

    fn is_note(&self, width: usize) -> bool {
        is_comment(&self.values[0], LineContext::AboveRows { fields: self.values.len(), width })
    }

    /// Whether it has enough different numbers to name the cells of a board.
    pub fn has_distinct_numbers(&self) -> bool {
        let numbers = self.filled().filter_map(|(_, value)| Token::new(value).whole_number());
        std::collections::BTreeSet::from_iter(numbers).len() >= Size::CLASSIC.cells()
    }

    /// Whether the line's numbers count up, as in the `0,1,2` that pandas writes for unnamed columns.
    pub fn is_counting(&self) -> bool {
        let numbers = Vec::from_iter(self.filled().filter_map(|(_, value)| Token::new(value).whole_number()));
        let from = |first: i64| numbers.iter().copied().eq(first..first + numbers.len() as i64);
        match numbers.len() {
            0 => false,
            count @ 1..=2 => from(0) && count == self.filled().count(),
            _ => from(0) || from(1),
        }
    }
}

/// A value in lower case with each run of digits as `0`, so that `G12` and `g345` look alike.
fn shape(value: &[u8]) -> Vec<u8> {
    let runs =
        value[..value.len().min(64)].trim_ascii().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    runs.map(|run| if run[0].is_ascii_digit() { b'0' } else { run[0].to_ascii_lowercase() }).collect()
}

fn split(mut chunk: Chunk, delimiter: u8) -> Records {
    // An unclosed quote is ignored here. It is reported when the rows are read.
    let cut = Syntax::Delimited(delimiter).cut(&chunk.text, false).unwrap_or(0);
    chunk.text.truncate(cut);
    // Any width serves until the columns are known, since no field is lost. The right one is quickest.
    let last_line =
        chunk.text.bytes().trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let width = 1 + bytecount::count(last_line, delimiter);
    let mut records = Records::of(chunk);
    split_delimited(&mut records, delimiter, if width <= 32 { width } else { 1 });
    records
}

impl<'a> Lines<'a> {
    /// The lines from offset `start` on.
    pub fn new(head: &'a Head, start: usize, delimiter: u8, game: GameOptions) -> Lines<'a> {
        let mut chunk = head.chunk.after(start);
        chunk.text.push(if head.complete { b"\n" } else { b"" });
        let mut lines = Lines {
            head,
            delimiter,
            game,
            all: split(chunk, delimiter),
            body: Vec::new(),
            shapes: Vec::new(),
            width: 1,
        };
        let is_content = |line: &Line| !line.is_blank() && !line.is_note(usize::MAX);
        let first = lines.iter().find(is_content).map_or(0, |line| line.index);
        let body = spread(first..lines.all.len(), 2 * GLANCE_ROWS).map(|index| lines.line(index));
        let body = Vec::from_iter(body.filter(|line| !line.is_blank()));
        // Failed rows and titles tend to have one field, so wider lines count for more.
        let weight =
            |width: usize| body.iter().filter(|line| line.values.len() == width).count() * width.min(3);
        lines.width = body
            .iter()
            .map(|line| line.values.len())
            .max_by_key(|&width| (weight(width), width))
            .unwrap_or(1);
        lines.shapes =
            body.iter().map(|line| line.values.iter().map(|value| shape(value)).collect()).collect();
        lines.body = body;
        lines
    }

    fn line(&self, index: usize) -> Line {
        let values = self.all.all_fields(index).take(MAX_COLUMNS + 1).map(|field| field.value().into());
        Line { index, values: values.collect() }
    }

    pub fn iter(&self) -> impl Iterator<Item = Line> + '_ {
        (0..self.all.len()).map(|index| self.line(index))
    }

    /// A key to sort the ways to split a file, best first: one whose header names a board, then one with
    /// steady columns, then the one with the fewest uneven lines.
    pub fn rank(&self) -> (bool, bool, usize) {
        let even = self.body.iter().filter(|line| line.values.len() == self.width).count();
        let has_columns = self.width > 1 && most(even, self.body.len());
        (self.named_header().is_none(), !has_columns, self.body.len() - even)
    }

    /// Whether most lines have a quote that doesn't enclose a field, as when another delimiter is meant.
    pub fn breaks_quotes(&self) -> bool {
        let is_broken = |raw: &[u8]| match raw.trim_ascii() {
            [b'"', inner @ .., b'"'] => {
                inner.chunk_by(|a, b| a == b).any(|run| run[0] == b'"' && run.len() % 2 == 1)
            }
            raw => raw.contains(&b'"'),
        };
        let has_broken = |line: &&Line| self.all.all_fields(line.index).any(|field| is_broken(field.raw()));
        most(self.body.iter().filter(has_broken).count(), self.body.len())
    }

    /// Whether this way to split is worth a try. Taking each line as one field needs a header or brackets
    /// that suggest it.
    pub fn may_be_whole(&self) -> bool {
        let is_list = |line: &&Line| line.values[0].iter().any(|byte| b"[(".contains(byte));
        self.delimiter != b'\n'
            || self.named_header().is_some()
            || many(self.body.iter().filter(is_list).count(), self.body.len())
    }

    /// Whether a value of `line` has the [`shape`] of one below it in its column.
    fn recurs(&self, line: &Line, (column, value): (usize, &[u8])) -> bool {
        let own = shape(value);
        self.body.iter().zip(&self.shapes).any(|(other, shapes)| {
            shapes.get(column) == Some(&own) && other.index > line.index && other.values != line.values
        })
    }

    /// Whether the first value of `line` has the [`shape`] of one below it in its column.
    pub fn starts_like_rows(&self, line: &Line) -> bool {
        line.filled().next().is_some_and(|value| self.recurs(line, value))
    }

    /// Whether `line` has a name such as `board`, or a series such as `c0, c1, …`.
    pub fn names_board(&self, line: &Line) -> bool {
        let is_short =
            |(_, value): &(usize, &[u8])| value.len() <= 32 && value.iter().any(u8::is_ascii_alphabetic);
        let names = line.filled().take(4 * Size::MAX_CELLS).filter(is_short);
        let names = names.map(|value| (value, Name::new(&String::from_utf8_lossy(value.1))));
        let names = names.filter(|(_, name)| name.is_only_board() || name.is_history() || name.is_serial());
        let (serial, single): (Vec<_>, Vec<_>) =
            names.filter(|&(value, _)| !self.recurs(line, value)).partition(|(_, name)| name.is_serial());
        let distinct = std::collections::BTreeSet::from_iter(serial.iter().map(|((_, value), _)| value));
        !single.is_empty() || distinct.len() > 4
    }

    /// Whether `line` resembles the rows below it. A match of single letters is weak, as `b` may be a name
    /// too.
    pub fn is_like_rows(&self, line: &Line) -> bool {
        let recurring = Vec::from_iter(line.filled().filter(|&value| self.recurs(line, value)));
        let is_telling =
            recurring.iter().any(|(_, value)| !matches!(value, [byte] if byte.is_ascii_alphabetic()));
        (is_telling || most(recurring.len(), line.filled().count()))
            && !line.is_counting()
            && !self.names_board(line)
    }

    /// The lines above the first that is like the rows, without blanks and comments.
    fn top(&self) -> impl Iterator<Item = Line> + '_ {
        let lines = self.iter().filter(|line| !line.is_blank() && !line.is_note(self.width));
        lines.take(PREAMBLE_LINES).take_while(|line| !self.is_like_rows(line))
    }

    fn named_header(&self) -> Option<Line> {
        let is_named = |line: &Line| line.values.len() == self.width && self.names_board(line);
        // A first name such as `# of marks` makes the header look like the last of the comments.
        let in_comment = || {
            let last = self.iter().take(PREAMBLE_LINES).take_while(|line| line.is_note(self.width)).last()?;
            let is_header =
                self.width > 1 && self.names_in_comment(last.clone()).is_none() && is_named(&last);
            (is_header && self.top().next().is_none()).then_some(last)
        };
        self.top().find(is_named).or_else(in_comment)
    }

    fn has_gap_after(&self, line: &Line) -> bool {
        let next = line.index + 1;
        next < self.all.len()
            && (self.all.line(line.index) + 1 < self.all.line(next) || self.line(next).is_blank())
    }

    /// Whether `line` is a title: it fills too few of the columns, or is a phrase with a blank line below it.
    fn is_title(&self, line: &Line) -> bool {
        let used = self.body.iter().filter_map(|line| Some(line.filled().last()?.0 + 1)).max().unwrap_or(0);
        let (filled, starts_at_left) = (line.filled().count(), !line.values[0].trim_ascii().is_empty());
        let is_narrow = starts_at_left && 2 * filled <= used.min(self.width);
        let is_phrase =
            line.values.len() != self.width || (filled == 1 && line.values[0].trim_ascii().contains(&b' '));
        let has_words = line
            .values
            .iter()
            .any(|value| value.windows(2).any(|pair| pair.iter().all(u8::is_ascii_alphabetic)));
        match self.has_gap_after(line) {
            true => has_words && (is_narrow || is_phrase),
            false => has_words && is_narrow && !self.names_board(line) && self.spanned_cells(line).is_none(),
        }
    }

    /// The line that is the header if there is one: the first that is no title or comment. A later line that
    /// names a board is preferred, unless the first heads a table too.
    pub fn header_candidate(&self) -> Option<Line> {
        let is_skipped = |line: &Line| {
            line.is_blank() || line.is_note(self.width) || (self.is_title(line) && !self.is_like_rows(line))
        };
        let first = self.iter().find(|line| !is_skipped(line));
        match (first, self.named_header()) {
            (Some(first), Some(named)) if first.index < named.index && self.heads_table(&first) => {
                Some(first)
            }
            (first, named) => named.or(first),
        }
    }

    /// Whether `line` has a value for every column, or names a board and is no setting such as `board,3x3`.
    fn heads_table(&self, line: &Line) -> bool {
        let are_names = line.filled().all(|(_, value)| !value[0].is_ascii_digit());
        let filled = line.filled().count();
        filled >= 2 && (filled >= self.width || (are_names && self.names_board(line)))
    }

    /// Turns "no board" into a better error if the rows have more fields than `header`, which makes them unreadable.
    pub fn blame(&self, error: InputError, header: &Line) -> InputError {
        let (fields, names) = (self.width, header.values.len());
        let wider = self.body.iter().filter(|line| line.filled().any(|(column, _)| column >= names));
        let is_short = fields > names && 2 * wider.count() >= self.body.len();
        match error {
            InputError::NoBoard | InputError::NoBoardIn { .. } if is_short => {
                InputError::ShortHeader { fields, names }
            }
            error => error,
        }
    }

    /// Whether the line stands again further down.
    pub fn is_repeated(&self, line: &Line) -> bool {
        let values = |index| self.all.all_fields(index).map(|field| field.value());
        (line.index + 1..self.all.len()).any(|index| values(index).eq(line.values.iter().map(Vec::as_slice)))
    }

    /// How many columns one name in `line` stands for, if they make a square: 9 for `board,winner` over ten
    /// fields.
    fn spanned_cells(&self, line: &Line) -> Option<usize> {
        let cells = (self.width + 1).checked_sub(line.values.len())?;
        let is_table =
            self.delimiter != b' ' && line.filled().count() == line.values.len() && line.values.len() > 1;
        let fits = Size::square(cells).is_some() && self.game.size.is_none_or(|size| size.cells() == cells);
        // If the first row has a field for each name, it is the wider rows that are damaged.
        let next = line.index + 1;
        let suits_first_row = next < self.all.len() && self.all.all_fields(next).count() == line.values.len();
        (cells >= 9 && fits && !suits_first_row && (is_table || self.names_board(line))).then_some(cells)
    }

    /// The table whose header is `line`.
    pub fn under(&self, line: &Line) -> Result<Sample, InputError> {
        let mut names = line.values.clone();
        let name = |value: &Vec<u8>| Name::new(&String::from_utf8_lossy(value));
        let below = Vec::from_iter(self.body.iter().filter(|other| other.index > line.index));
        let firsts = std::collections::BTreeSet::from_iter(below.iter().map(|other| &other.values[0]));
        if let Some(cells) = self.spanned_cells(line) {
            let at = names.iter().position(|value| name(value).is_board()).unwrap_or(0);
            names.splice(
                at..=at,
                (1..=cells).map(|cell| [&line.values[at][..], format!("_{cell}").as_bytes()].concat()),
            );
        } else if matches!(self.delimiter, b' ' | b'\t')
            && (self.width, firsts.len()) == (names.len() + 1, below.len())
            && names.len() > 1
            && below.len() > 2
            && !name(&names[0]).is_remark()
        {
            // R writes a name before each row, but none for that column.
            names.insert(0, Vec::new());
        }
        let lines =
            1 + line.values.iter().flatten().filter(|&&byte| byte == self.head.chunk.line_break).count();
        self.sample(Header::given(names), line.index + 1, lines as u64)
    }

    /// The table without a header, whose rows start no later than line `latest`. Only a gap sets titles
    /// apart from its rows. If `may_be_named`, a comment above the rows may name the columns, as NumPy writes it.
    pub fn without_header(&self, latest: usize, may_be_named: bool) -> Result<Sample, InputError> {
        let mut first = 0;
        for line in self.iter().take(latest) {
            let is_note =
                line.is_note(self.width) && (line.values.len() != self.width || !self.is_like_rows(&line));
            let is_title = || self.is_title(&line) && !self.is_like_rows(&line);
            if is_note || (line.is_blank() && first > 0) || (is_title() && self.has_gap_after(&line)) {
                first = line.index + 1;
            } else if !line.is_blank() && !is_title() {
                break;
            }
        }
        let names =
            if may_be_named && first > 0 { self.names_in_comment(self.line(first - 1)) } else { None };
        match names {
            Some(names) => self.sample(Header::given(names), first, 1),
            None => self.sample(Header::numbered(self.longest_game().unwrap_or(self.width)), first, 0),
        }
    }

    fn names_in_comment(&self, Line { mut values, .. }: Line) -> Option<Vec<Vec<u8>>> {
        values[0] = values[0].strip_prefix(b"#")?.trim_ascii().into();
        values.retain(|name| !name.is_empty());
        let are_names = values.iter().all(|name| !name.trim_ascii().contains(&b' '));
        (values.len() == self.width && self.width > 1 && are_names).then_some(values)
    }

    /// The most fields on a line, if the lines are lists of moves with no padding.
    fn longest_game(&self) -> Option<usize> {
        let is_game = |Line { values, .. }: &&Line| {
            let is_move = |at: usize| match Token::new(&values[at]) {
                // Under gravity a game repeats its numbers, since they are columns.
                token if self.game.gravity => token.as_str().len() == 1 || token.is_tagged_number(),
                token => token.is_number() && !values[..at].contains(&values[at]),
            };
            values.len() <= Size::MAX_CELLS && (0..values.len()).all(is_move)
        };
        let uneven = self.body.iter().filter(|line| line.values.len() != self.width).count();
        // Under gravity a row of cells looks like a game, and may be uneven by damage.
        let is_ragged = if self.game.gravity { many(uneven, self.body.len()) } else { uneven > 0 };
        let lengths = (0..self.all.len()).map(|index| self.all.all_fields(index).count());
        let unseen = if self.head.complete { 0 } else { self.game.usual_size().cells() };
        (is_ragged && most(self.body.iter().filter(is_game).count(), self.body.len()))
            .then(|| lengths.fold(unseen, usize::max))
    }

    /// The table whose rows start at line `first`, below a header of `header_lines` lines.
    pub fn sample(&self, header: Header, first: usize, header_lines: u64) -> Result<Sample, InputError> {
        if header.len() > MAX_COLUMNS {
            return Err(LineError::ManyColumns.at(self.all.line(first.saturating_sub(1))));
        }
        let (chunk, data) = (&self.all.chunk, first..self.all.len());
        let offset = chunk.first_byte as usize
            + if data.is_empty() { chunk.text.len() } else { self.all.offset(first) };
        let table = (Syntax::Delimited(self.delimiter), header);
        let sample =
            Sample::of_text(self.head, table, (&self.all, data), |lines| Some(split(lines, self.delimiter)));
        Ok(sample.below(self.head, offset.min(self.head.chunk.text.len()), header_lines))
    }
}
