//! Works out how a file is to be read. A reading is a set of assumptions, and one rule settles them all:
//!
//! 1. What the user said holds. Then what the file declares, and then what is usual.
//! 2. Where only the spelling is open, the one reading that fits while its rivals clearly don't is taken.
//! 3. No reading is taken because it makes the data look better. If the findings of the usual one would
//!    vanish under other rules, that is a [`Question`](crate::input::Question).
//! 4. This holds for all rows, so what was assumed from the sample is [reviewed](review) after the last.

mod audits;
mod candidate;
mod coded;
mod evidence;
mod forms;
mod games;
mod gravity;
mod header;
mod histories;
mod labels;
mod layout;
mod lines;
mod moves;
mod names;
mod nested;
mod paths;
mod places;
mod review;
mod rules;
mod sample;
mod scores;
mod sides;
mod start;
mod symbols;
mod syntax;
mod turn_plane;
mod variants;

pub(crate) use audits::AuditReaders;
pub(crate) use games::GameColumns;
pub(crate) use review::Review;
pub(crate) use sample::Sample;
#[cfg(feature = "python")]
pub(crate) use sample::sample_rows;
pub(crate) use sides::{SideColumn, Watch};

use std::sync::OnceLock;

use self::candidate::Candidate;
use self::evidence::{HEAD_BYTES, most, nearly_all};
use self::start::TableFinder;
use crate::audit::Audits;
use crate::game::{Board, First, Game, Size, Turn};
use crate::input::{BoardList, ReadOptions, Syntax, Table};
use crate::input::{
    Checked, Checker, Decoded, Decoder, Flags, GameOptions, Head, Header, InputError, Layout,
};

/// What the user has said, which detection must respect.
#[derive(Clone, Copy)]
pub(crate) struct Given<'a> {
    pub read: &'a ReadOptions,
    pub game: &'a GameOptions,
    pub audits: &'a Audits,
    /// Whether the file is only compared with another, whose rules it takes.
    pub is_reference: bool,
}

impl Given<'_> {
    fn turn(&self) -> Turn {
        self.read.turn_under(self.game)
    }

    /// What the user has said that graded moves count from.
    fn stated_base(&self) -> Option<u8> {
        self.audits.grade_base.or(self.read.base)
    }

    fn states_turn(&self) -> bool {
        self.is_reference || self.game.first.is_some() || self.turn() != Turn::default()
    }

    /// The columns that are named for something else than the board. If the header has numbers for names,
    /// a number may mean either, and none is set aside.
    fn other_columns(&self, header: &Header) -> Vec<usize> {
        let has_numbers = (0..header.len()).any(|column| header.name(column).parse::<usize>().is_ok());
        let Audits { label, grade, game, ply, agents, .. } = self.audits;
        let audited = [label, grade, game, ply, agents].into_iter().flatten();
        let named =
            audited.chain(self.read.side_columns().map(|(_, columns)| columns)).filter(|_| !has_numbers);
        named.filter_map(|columns| header.resolve(columns).ok()).flatten().collect()
    }
}

/// As much of a source as is looked at to find its reading.
pub(crate) enum Start<'a, 'source> {
    Text(&'a mut Head<'source>),
    Table(&'a dyn Table),
    Boards(&'a BoardList),
}

/// How to get checked boards from the rows of a batch.
#[derive(Clone)]
pub(crate) struct Reading {
    pub sample: Sample,
    pub layout: Layout,
    pub checker: Checker,
    /// The column of sides that was named, and those that only look like one.
    pub sides: Option<SideColumn>,
    pub watched: Vec<Watch>,
    /// The board of each row of the sample.
    boards: Vec<Option<Board>>,
    /// How many of those are legal for some starter.
    sound: usize,
    /// The base of its graded moves, if that is beyond doubt. Only later sources ask for it.
    sure_base: OnceLock<Option<u8>>,
}

impl Reading {
    /// The reading of the first source of a batch.
    pub fn find(start: Start, given: Given) -> Result<Reading, InputError> {
        if let Start::Boards(list) = start {
            let sample = Sample::of_boards(list);
            let candidate = Candidate::new(BoardList::layout(), given.game.game(list.size)?, &sample);
            return Ok(Reading::as_stated(&candidate, sample, given));
        }
        let (sample, candidates) = TableFinder {
            given,
            earlier: None,
            find: |sample: &Sample| variants::find_unless_wider(sample, given),
        }
        .settle(start)?;
        if let Some(path) = given.read.rows.as_ref().filter(|_| sample.path.is_none() && !given.is_reference)
        {
            let hint = "it is neither JSON, a workbook nor a NumPy file".into();
            return Err(InputError::NoRows { path: path.to_string(), hint });
        }
        gravity::check_unstated(&candidates, &sample, given)?;
        variants::check_grid(&candidates, &sample, given)?;
        Reading::of(layout::only(candidates, &sample)?, sample, given)
    }

    /// A layout under the rules that the user gave, with no questions asked.
    fn as_stated(candidate: &Candidate, sample: Sample, given: Given) -> Reading {
        let (layout, boards) = (candidate.layout.clone(), candidate.boards.clone());
        let checker =
            Checker { game: candidate.game, turn: given.turn(), is_history: layout.base().is_some() };
        Reading {
            sample,
            layout,
            checker,
            sides: None,
            watched: Vec::new(),
            boards,
            sound: candidate.fit.sound(),
            sure_base: OnceLock::new(),
        }
    }

    /// Settles the rules for a layout.
    fn of(candidate: Candidate, mut sample: Sample, given: Given) -> Result<Reading, InputError> {
        sample.header.needs_all_fields = candidate.is_followed_by_a_symbol(&sample);
        rules::check_empty_cells(&candidate, &sample, given)?;
        gravity::check_order(&candidate)?;
        rules::check_line(&candidate, &sample, given)?;
        variants::check_line(&candidate, &sample, given)?;
        if rules::has_other_view(&candidate, given) {
            return Err(InputError::OtherView);
        }
        rules::check_starter(&candidate, &sample, given)?;

        let layout = turn_plane::read_as_turn(&candidate, &sample, given);
        let mut reading = Reading { layout, ..Reading::as_stated(&candidate, sample, given) };
        if let Some((role, columns)) = given.read.side_columns().next() {
            let header = &reading.sample.header;
            let column = header.resolve_one(columns, &reading.layout.columns, role.into())?;
            let sides = Some(SideColumn::fit(&reading, column, role)).filter(|sides| sides.is_certain);
            reading.sides =
                Some(sides.ok_or_else(|| InputError::UnknownSides(header.describe(&[column]).to_string()))?);
        }
        reading.watched = Watch::all(&reading, given);
        reading.watched.iter().try_for_each(|watch| watch.check(false))?;
        rules::check_either_starter(&candidate, &reading.sample, given)?;
        Ok(reading)
    }

    pub fn game(&self) -> Game {
        self.checker.game
    }

    /// The rows of the sample, each by its number and checked.
    pub fn checked(&self) -> Vec<(usize, Checked)> {
        self.check(&self.sample, self.checker)
    }

    fn check(&self, sample: &Sample, checker: Checker) -> Vec<(usize, Checked)> {
        let mut decoded = Decoded::default();
        Decoder::new(&self.layout, &sample.header, checker.game, checker.turn.first.assumed())
            .decode(&sample.rows, &mut decoded);
        if let Some(mut sides) = self.sides.clone() {
            sides.apply(&sample.rows, &mut decoded);
        }
        let rows = decoded.boards.into_iter().zip(decoded.found).enumerate();
        rows.filter_map(|(row, (board, found))| Some((row, checker.check(board, found)?))).collect()
    }

    /// The table and the layout of a later source of the batch, which must have the same columns.
    pub fn follow(&self, start: Start, given: Given) -> Result<(Sample, Layout), InputError> {
        let (sample, layout) = self.follow_boards(start, given)?;
        if self.may_differ_in_base(given)
            && let Some(first) = *self.sure_base.get_or_init(|| moves::sure_base(self, given))
        {
            let later = Reading { sample: sample.clone(), layout: layout.clone(), ..self.clone() };
            if let Some(found) = moves::sure_base(&later, given).filter(|&found| found != first) {
                let [found, first] = [found, first].map(|base| Flags::of("base", base).to_string());
                return Err(InputError::WrittenOtherwise { found, first });
            }
        }
        Ok((sample, layout))
    }

    fn may_differ_in_base(&self, given: Given) -> bool {
        given.audits.grade.is_some() && given.stated_base().or(self.layout.base()).is_none()
    }

    fn follow_boards(&self, mut start: Start, given: Given) -> Result<(Sample, Layout), InputError> {
        let as_before = |sample: &Sample| Candidate::new(self.layout.clone(), self.game(), sample);
        if let Start::Text(head) = &mut start {
            head.extend(HEAD_BYTES)?;
            // Shards mostly start alike, and there may be thousands.
            // One that has far fewer legal boards than the first gets a closer look.
            let is_alike = |it: &Sample| {
                let (fit, rows) = (as_before(it).fit, it.rows.len());
                fit.readable() == rows && most(fit.sound() * self.boards.len(), self.sound * rows)
            };
            // Where only the first and the last column tell the base, a glance is not enough.
            let is_enough = !(self.game().has_gravity() && self.may_differ_in_base(given));
            if let Some(sample) = self.sample.repeated_in(head).filter(|it| is_enough && is_alike(it)) {
                return Ok((sample, self.layout.clone()));
            }
        }
        let expected = &self.sample.header;
        let find = |sample: &Sample| {
            if !sample.header.is_like(expected) {
                return Err(InputError::ColumnsDiffer {
                    found: sample.header.to_string(),
                    expected: expected.to_string(),
                });
            }
            let before = as_before(sample);
            if nearly_all(before.fit.sound(), before.rows) {
                return Ok(vec![before]);
            }
            // Its symbols may be others, but never because that makes more boards legal.
            let mut read = ReadOptions { board: None, history: None, ..given.read.clone() };
            let flag = if self.checker.is_history { &mut read.history } else { &mut read.board };
            *flag = Some(sample.header.describe(&self.layout.columns));
            let game = GameOptions { size: Some(self.game().size()), ..*given.game };
            let own = layout::find(sample, Given { read: &read, game: &game, ..given }).unwrap_or_default();
            let is_spelling = |it: &Candidate| {
                it.is_usual
                    && nearly_all(it.fit.readable(), it.rows)
                    && it.layout.base() == self.layout.base()
            };
            let is_unreadable = !most(before.fit.readable(), before.rows);
            if let Some(own) = own.iter().find(|it| is_unreadable && is_spelling(it)) {
                return Ok(vec![own.clone()]);
            }
            let [first, flags] = [&self.layout, own.first().map_or(&self.layout, |it| &it.layout)]
                .map(|layout| layout.flags(&sample.header));
            match &own[..] {
                [own, ..] if flags != first && own.fit.explains(&before.fit) => {
                    Err(InputError::WrittenOtherwise { found: flags.to_string(), first: first.to_string() })
                }
                _ => Ok(vec![before]),
            }
        };
        // The rows of all files are split in one way.
        let read = ReadOptions { rows: self.sample.path.clone(), ..given.read.clone() };
        let (sample, mut found) =
            TableFinder { given: Given { read: &read, ..given }, earlier: Some(expected), find }
                .settle(start)?;
        Ok((sample, found.remove(0).layout))
    }

    /// The flags for a source that is read under these rules.
    pub fn flags_for(&self, sample: &Sample, layout: &Layout) -> Flags {
        let Checker { game, turn, .. } = self.checker;
        let is_classic = game.size() == Size::CLASSIC;
        let mut extracts = Vec::from_iter(sample.extracts.iter().map(|(_, extract)| extract));
        extracts.dedup();
        let mut flags = Flags::default()
            .with_some("rows", sample.path.as_ref())
            .with_each("extract", &extracts)
            .and(layout.flags(&sample.header))
            .with_some("size", Some(game.size()).filter(|_| !is_classic))
            .with_some("line", Some(game.line()).filter(|&line| !is_classic || line != 3));
        if game.is_misere() {
            flags = flags.switch("misere", true);
        }
        if game.has_gravity() {
            flags = flags.switch("gravity", true);
        }
        let implied = if turn.to_move.is_some() || self.sides.is_some() { First::Either } else { First::X };
        flags = flags
            .with_some("first", Some(turn.first).filter(|&first| first != implied))
            .with_some("to_move", turn.to_move);
        if let Some(sides) = &self.sides {
            flags = flags.with(sides.role.into(), sample.header.describe(&[sides.column]));
        }
        let Syntax::Delimited(delimiter) = sample.syntax else { return flags };
        let delimiter = (delimiter != b',').then(|| ReadOptions::spell_delimiter(delimiter));
        flags.with_some("delimiter", delimiter).switch("header", sample.header.is_given)
    }
}
