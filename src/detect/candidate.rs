//! A layout, tried on the sample.

use super::evidence::{Fit, MAX_OFFERS, RowFit, most};
use super::sample::Sample;
use crate::game::{Board, First, Game, Player, Size, Turn};
use crate::input::{Decoded, Decoder, Flags, Form, Header, Layout, Question, RowKind, Syntax, Token};

/// The layouts of one set of columns that fit.
pub type Candidates = Vec<Candidate>;

#[derive(Clone)]
pub struct Candidate {
    pub layout: Layout,
    pub game: Game,
    /// One for each row of the sample.
    pub boards: Vec<Option<Board>>,
    /// How many of those are rows, and not blank lines or comments.
    pub rows: usize,
    /// A board is sound here if it is legal for some starter. Who started is a question of its own.
    pub fit: Fit,
    /// Whether its symbols have their usual meanings.
    pub is_usual: bool,
    /// Whether its cells make no square, and nothing says which grid they make. That is always a question.
    pub is_grid_guessed: bool,
}

impl Candidate {
    pub fn new(layout: Layout, game: Game, sample: &Sample) -> Candidate {
        let mut decoded = Decoded::default();
        Decoder::new(&layout, &sample.header, game, Player::X).decode(&sample.rows, &mut decoded);
        let rows = || decoded.boards.iter().copied().zip(decoded.found.iter().copied());
        let fared = |(board, found)| match found {
            RowKind::Board | RowKind::Turn(_) | RowKind::Starter(_)
                if game.check(board, First::Either).is_ok() =>
            {
                RowFit::Sound
            }
            RowKind::Board | RowKind::Turn(_) | RowKind::Starter(_) | RowKind::Illegal(_) => RowFit::Faulty,
            _ => RowFit::Unreadable,
        };
        Candidate {
            boards: rows().map(|row| (fared(row) != RowFit::Unreadable).then_some(row.0)).collect(),
            rows: rows().filter(|(_, found)| !matches!(found, RowKind::Skipped(_))).count(),
            fit: Fit(rows().map(fared).collect()),
            layout,
            game,
            is_usual: true,
            is_grid_guessed: false,
        }
    }

    pub fn size(&self) -> Size {
        self.game.size()
    }

    /// Whether it reads some row, or there is none.
    pub fn reads_any(&self) -> bool {
        self.fit.readable() > 0 || self.rows == 0
    }

    pub fn fit_under(&self, turn: Turn) -> Fit {
        Fit::of(&self.boards, self.game, turn)
    }

    pub fn reads_most(&self) -> bool {
        most(self.fit.readable(), self.rows)
    }

    /// How many marks all its boards have.
    pub fn marks(&self) -> usize {
        self.boards.iter().flatten().map(|board| board.occupied().len()).sum()
    }

    /// Whether some board has marks of both sides, as no column of zeros or of flags does.
    pub fn is_two_sided(&self) -> bool {
        self.boards
            .iter()
            .flatten()
            .any(|board| Player::BOTH.iter().all(|&side| !board.marks(side).is_empty()))
    }

    /// Whether most rows are whole, and have one of the cells' symbols in the field after the board.
    pub fn is_followed_by_a_symbol(&self, sample: &Sample) -> bool {
        let (Form::Cells(marks), Syntax::Delimited(_)) = (&self.layout.form, sample.syntax) else {
            return false;
        };
        let next = self.layout.columns.iter().max().map_or(0, |last| last + 1);
        let (rows, last) = (&sample.rows, sample.header.len() - 1);
        let is_so = |&row: &usize| {
            let is_symbol = |token: Token| !token.is_blank() && marks.symbol(&token).fits != 0;
            next <= last
                && rows
                    .field(row, last)
                    .and(rows.field(row, next))
                    .is_some_and(|field| is_symbol(field.token()))
        };
        most((0..rows.len()).filter(is_so).count(), self.rows)
    }

    pub fn overlaps(&self, other: &Candidate) -> bool {
        self.layout.columns.iter().any(|column| other.layout.columns.contains(column))
    }

    pub fn agrees_with(&self, other: &Candidate) -> bool {
        (self.game, &self.boards) == (other.game, &other.boards)
    }

    /// The same with x and o exchanged, unless the file spells them out.
    pub fn swapped(&self) -> Option<Candidate> {
        let layout = self.layout.swapped(self.size())?;
        let boards = self.boards.iter().map(|board| board.map(Board::swapped)).collect();
        Some(Candidate { layout, boards, ..self.clone() })
    }

    pub fn flags(&self, header: &Header) -> Flags {
        self.layout.flags(header).with_some("size", Some(self.size()).filter(|&size| size != Size::CLASSIC))
    }

    /// Offers each of some candidates.
    pub fn ask(seen: &str, candidates: &[Candidate], header: &Header) -> Question {
        Question::new(
            seen,
            candidates.iter().take(MAX_OFFERS).map(|it| (it.flags(header), it.meaning(header))),
        )
    }

    /// What its flags say, in words.
    pub fn meaning(&self, header: &Header) -> String {
        let columns = header.describe(&self.layout.columns);
        let place =
            format!("{} {}", if self.layout.columns.len() == 1 { "column" } else { "columns" }, columns);
        match &self.layout.form {
            Form::History { base, .. } => format!("moves in {place}, counted from {base}"),
            Form::Sides(_) => format!("{} boards in {place}, where x has the first", self.size()),
            Form::Moves => format!("a move on each row, in {place}"),
            Form::OneHot => format!(
                "{} boards as flags, with x at the first cell in column {}",
                self.size(),
                header.describe(&self.layout.columns[..1])
            ),
            Form::Text(_, marks) | Form::Cells(marks) if !self.layout.has_letters() => {
                format!("{} boards in {place}, where {} is x and {} is o", self.size(), marks.x, marks.o)
            }
            _ => format!("{} boards in {place}", self.size()),
        }
    }
}

/// The first of each set of candidates that read the same boards.
pub fn distinct(candidates: impl IntoIterator<Item = Candidate>) -> Vec<Candidate> {
    let mut kept: Vec<Candidate> = Vec::new();
    for candidate in candidates {
        if !kept.iter().any(|earlier| earlier.agrees_with(&candidate)) {
            kept.push(candidate);
        }
    }
    kept
}
