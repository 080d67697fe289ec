//! Works out how a file is to be read: propose readings, score each on a sample, take the clear winner.

mod arff;
mod candidates;
mod frame;
mod names;
mod score;
mod shape;
mod sniff;
mod symbols;
mod top;

pub(crate) use frame::Frame;
#[cfg(feature = "python")]
pub(crate) use frame::sample_rows;
pub(crate) use names::Name;

use self::candidates::Candidate;
use self::score::Scored;
use super::{Decoded, Decoder, Found};
use super::{
    GameOptions, Head, InputError, Layout, MAX_RECORD_BYTES, ReadOptions, Syntax, Table, shell_word,
};
use crate::game::{Game, Player, Size};
use crate::text::excerpt;

/// How much of a file is looked at first. More is read only if that shows no board.
const HEAD_BYTES: usize = 256 << 10;

/// How to get boards from one file.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub frame: Frame,
    pub layout: Layout,
    pub game: Game,
}

/// As much of a source as is looked at to find its layout.
pub(crate) enum Outset<'a, 'source> {
    Text(&'a mut Head<'source>),
    Table(&'a dyn Table),
}

impl Outset<'_, '_> {
    /// What `attempt` makes of the ways to split it.
    fn try_frames<T>(
        &mut self,
        read: &ReadOptions,
        earlier: Option<&Frame>,
        attempt: impl Fn(Vec<Frame>) -> Result<T, InputError>,
    ) -> Result<T, InputError> {
        match self {
            Outset::Text(head) => with_growing_head(head, |head| attempt(Frame::all(head, read, earlier)?)),
            Outset::Table(table) => attempt(vec![Frame::of_typed(*table)?]),
        }
    }
}

/// What the user has said, which detection must respect.
#[derive(Clone, Copy)]
struct Given<'a> {
    read: &'a ReadOptions,
    game: &'a GameOptions,
}

impl Reading {
    /// The reading of the file that starts with `outset`.
    pub fn find(mut outset: Outset, read: &ReadOptions, game: &GameOptions) -> Result<Reading, InputError> {
        outset
            .try_frames(read, None, |frames| Reading::among(frames, read, game))?
            .with_all_boards(outset, read)
    }

    /// Titles are told from data by their looks. Now that the layout is known, any of them that
    /// holds a board is data after all.
    fn with_all_boards(mut self, outset: Outset, read: &ReadOptions) -> Result<Reading, InputError> {
        let (Outset::Text(head), Syntax::Delimited(delimiter)) = (outset, self.frame.syntax) else {
            return Ok(self);
        };
        let mut above = Decoded::default();
        Decoder::new(&self.layout, &self.frame.header, self.game, Player::X)
            .decode(&self.frame.above, &mut above);
        let mut rows = above.found.iter().zip(&above.boards);
        // A title that is a mere number reads as a move or two.
        let least_marks = if self.layout.base().is_some() { 5 } else { 1 };
        let first =
            rows.position(|(&found, board)| found == Found::Board && board.occupied().len() >= least_marks);
        if first.is_some() {
            let frame = Frame::delimited(head, delimiter, read.header, first)?;
            self.frame =
                frame.filter(|frame| frame.header.len() == self.frame.header.len()).unwrap_or(self.frame);
        }
        Ok(self)
    }

    /// The best reading of any of `frames`, which are different ways to split the same rows.
    pub fn among(
        mut frames: Vec<Frame>,
        read: &ReadOptions,
        game: &GameOptions,
    ) -> Result<Reading, InputError> {
        let given = Given { read, game };
        let mut rankings = Vec::new();
        let mut complaints = Vec::new();
        for (index, frame) in frames.iter().enumerate() {
            match score::rank(frame, given) {
                Ok(ranking) => rankings.push((ranking[0].merit() - frame.cost(), index, ranking)),
                Err(complaint) => complaints.push((frame.header.len(), complaint)),
            }
        }
        // The first of equals wins.
        let Some((_, index, ranking)) = rankings.into_iter().rev().max_by(|a, b| a.0.total_cmp(&b.0)) else {
            let widest = complaints.into_iter().rev().max_by_key(|(width, _)| *width);
            return Err(widest.map_or(InputError::NoBoard, |(_, complaint)| complaint));
        };
        let frame = frames.swap_remove(index);
        let reading = |scored: &Scored| Reading {
            frame: frame.clone(),
            layout: scored.layout().clone(),
            game: scored.game,
        };
        let mut rivals = score::rivals(&ranking);
        // Flags can't choose between readings that they don't tell apart.
        rivals.dedup_by_key(|scored| scored.layout().flags(&frame.header));
        match rivals[..] {
            [winner] if winner.may_be_from_movers_side(given) => {
                let flags = reading(winner).flags();
                let from_movers_side = flags.replace("--marks -1,1,0", "--marks 1,-1,0 --to-move x");
                Err(InputError::Ambiguous(vec![flags, from_movers_side]))
            }
            [winner] => Ok(Reading { layout: winner.layout().clone(), game: winner.game, frame }),
            ref tied => {
                Err(InputError::Ambiguous(tied.iter().map(|scored| reading(scored).flags()).collect()))
            }
        }
    }

    /// The reading of a later file of the same batch, which must have the same columns.
    pub fn follow(
        &self,
        mut outset: Outset,
        read: &ReadOptions,
        game: &GameOptions,
    ) -> Result<Reading, InputError> {
        let game = GameOptions { size: Some(self.game.size()), ..*game };
        let candidate = Candidate::new(self.layout.clone(), self.game.size());
        let as_before =
            |frame: &Frame| Scored::new(candidate.clone(), self.game, frame, Given { read, game: &game });
        if let Outset::Text(head) = &mut outset {
            head.extend(HEAD_BYTES)?;
            // Shards mostly start alike, and there may be thousands.
            if let Some(frame) =
                self.frame.repeated_in(head).filter(|frame| as_before(frame).is_beyond_doubt())
            {
                return Ok(Reading { frame, layout: candidate.layout, game: self.game });
            }
        }
        let frame = outset.try_frames(read, Some(&self.frame), |mut frames| {
            let fitting = frames.iter().position(|frame| frame.has_columns_of(&self.frame));
            fitting.map(|index| frames.swap_remove(index)).ok_or_else(|| {
                let widest = frames.iter().max_by_key(|frame| frame.header.len());
                widest.map_or(InputError::NoBoard, |frame| InputError::ColumnsDiffer {
                    found: frame.header.to_string(),
                    expected: self.frame.header.to_string(),
                })
            })
        })?;

        // A small file shows too little to overturn what the first one showed, but its symbols may differ.
        let before = as_before(&frame);
        let mut layout = self.layout.clone();
        if !before.is_beyond_doubt() {
            let mut read = read.clone();
            let flag = if self.layout.base().is_some() { &mut read.history } else { &mut read.board };
            *flag = Some(frame.header.describe(&self.layout.columns));
            let ranking = score::rank(&frame, Given { read: &read, game: &game }).unwrap_or_default();
            if let Some(better) = ranking.first().filter(|best| best.clearly_beats(&before)) {
                layout = better.layout().clone();
            }
        }
        Reading { frame, layout, game: self.game }.with_all_boards(outset, read)
    }

    /// The flags that this reading amounts to.
    pub fn flags(&self) -> String {
        let mut flags = self.layout.flags(&self.frame.header);
        if self.game.size() != Size::CLASSIC {
            flags += &format!(" --size {}", self.game.size());
        }
        if let Syntax::Delimited(delimiter) = self.frame.syntax {
            flags += &match delimiter {
                b',' => String::new(),
                b'\t' => " -d tab".into(),
                b' ' => " -d space".into(),
                b'\n' => " -d none".into(),
                other => format!(" -d {}", shell_word(char::from(other))),
            };
            flags += if self.frame.header.is_given { " --header" } else { " --no-header" };
        }
        flags
    }
}

/// Long records or a long preamble can hide the board from the first look.
fn with_growing_head<T>(
    head: &mut Head,
    attempt: impl Fn(&Head) -> Result<T, InputError>,
) -> Result<T, InputError> {
    let mut bytes = HEAD_BYTES;
    loop {
        head.extend(bytes)?;
        let result = attempt(head);
        let may_be_later =
            matches!(result, Err(InputError::NoBoard | InputError::NoBoardIn { .. } | InputError::Empty));
        let saw_many_rows = || {
            !matches!(result, Err(InputError::Empty)) && head.chunk.line_at(head.chunk.text.len()) > 100_000
        };
        if !may_be_later || head.complete || bytes > MAX_RECORD_BYTES || saw_many_rows() {
            return match result {
                Err(vague) if may_be_later => Err(sniff::cut_fault(head).unwrap_or(vague)),
                result => result,
            };
        }
        bytes = (bytes * 8).min(MAX_RECORD_BYTES) + HEAD_BYTES;
    }
}

/// The complaint when the columns that the user named hold no board.
fn no_board_in(frame: &Frame, flag: &str, columns: &[usize]) -> InputError {
    let first =
        columns.iter().filter(|_| frame.sample.len() > 0).filter_map(|&column| frame.sample.field(0, column));
    let first: Vec<Vec<u8>> = first.map(|field| field.value().into()).collect();
    let flags = format!("{flag} {}", shell_word(frame.header.describe(columns)));
    InputError::NoBoardIn { flags, first: excerpt(&first.join(&b',')) }
}
