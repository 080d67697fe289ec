//! What a report says, before any format. Its strings are [`prose`](super::prose).

use std::iter::{once, repeat};

use super::prose::{percent, value};
use super::rate::Rate;
use crate::game::{Board, Cells, Game, Player, Size};
use crate::text::grouped;

pub struct Report {
    pub game: Game,
    /// What was read.
    pub title: String,
    pub subtitle: String,
    /// Worst first.
    pub findings: Vec<Remark>,
    pub chapters: Vec<Chapter>,
}

/// One item in the list of findings: a problem, a note, or a check that found nothing.
pub struct Remark {
    pub severity: Severity,
    /// How many rows it is about.
    pub rows: u64,
    pub sentence: String,
    pub details: Vec<String>,
    /// What its examples show, in a few words.
    pub topic: &'static str,
    pub examples: Vec<ExampleCard>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Severity {
    Problem,
    Warning,
    Note,
    #[strum(to_string = "OK")]
    Fine,
}

/// An example row.
pub struct ExampleCard {
    pub place: String,
    pub caption: String,
    pub board: Option<Board>,
    pub to_move: Option<Player>,
    /// The mark that was made last.
    pub latest: Cells,
    pub played: Cells,
    pub better: Cells,
}

pub struct Chapter {
    pub title: String,
    pub sections: Vec<Section>,
}

pub struct Section {
    pub title: String,
    pub note: Option<String>,
    pub body: Body,
}

pub enum Body {
    /// The parts of one whole.
    Shares(Vec<Part>),
    /// The same parts of several wholes, each with a label, under a heading for the labels.
    StackedShares(&'static str, Vec<(String, Vec<Part>)>),
    /// Grids, each with a name and a number for each cell or, under gravity, each column, out of one total.
    Heat(Vec<(&'static str, Vec<u64>)>, u64),
    Facts(Vec<(String, String)>),
    /// The blunder rates of several wholes, under a heading for their labels.
    Rates(String, Vec<RateRow>),
    Table(TextTable),
    /// The board after each move of a game. Where they are only text, those with a caption are shown.
    Replay(Vec<ExampleCard>),
}

pub struct RateRow {
    pub rank: Option<usize>,
    pub label: String,
    /// `None` if there was no chance to blunder.
    pub rate: Option<Rate>,
}

/// The rows of one kind.
pub struct Part {
    pub name: String,
    pub tone: Tone,
    pub rows: u64,
}

/// How a kind of row is painted. Each has a texture of its own, so colour is never needed.
#[derive(Clone, Copy, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Tone {
    Blue,
    Sky,
    Amber,
    Grey,
    Red,
    Purple,
    Slate,
    Green,
    Sand,
}

/// Rows of cells under a header, if it has one.
#[derive(Clone)]
pub struct TextTable {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// The columns from this one on hold numbers.
    pub first_number: usize,
}

impl Report {
    pub const FINDINGS: &str = "Findings";
    /// How many examples of a finding are shown where they are only text.
    pub const LISTED_EXAMPLES: usize = 3;
}

impl ExampleCard {
    /// The board, with its rows parted by slashes.
    fn board_line(&self, size: Size) -> Option<String> {
        self.board.map(|board| value(&board.draw(size).join("/").replace(' ', "")))
    }

    /// The example on one line.
    pub fn line(&self, size: Size) -> String {
        let board = self.board_line(size).map_or(String::new(), |board| format!(", {board}"));
        format!("{}{board}: {}", self.place, self.caption)
    }
}

pub fn total(parts: &[Part]) -> u64 {
    parts.iter().map(|part| part.rows).sum()
}

impl Body {
    pub fn table(&self, size: Size) -> TextTable {
        let (header, rows, first_number) = match self {
            Body::Shares(parts) => {
                let share = |part: &Part| percent(part.rows, total(parts), 1);
                let rows = parts.iter().map(|part| vec![part.name.clone(), grouped(part.rows), share(part)]);
                (["", "rows", "share"].map(String::from).into(), rows.collect(), 1)
            }
            Body::StackedShares(heading, wholes) => {
                let names = wholes.iter().take(1).flat_map(|(_, parts)| parts).map(|part| part.name.clone());
                let rows = wholes.iter().map(|(label, parts)| {
                    let numbers = once(total(parts)).chain(parts.iter().map(|part| part.rows));
                    once(label.clone()).chain(numbers.map(grouped)).collect()
                });
                ([*heading, "rows"].map(String::from).into_iter().chain(names).collect(), rows.collect(), 1)
            }
            Body::Heat(grids, total) => {
                let rows = grids.iter().flat_map(|(name, cells)| {
                    cells.chunks(size.columns()).zip(once(*name).chain(repeat(""))).map(|(cells, name)| {
                        once(name.into()).chain(cells.iter().map(|&rows| percent(rows, *total, 0))).collect()
                    })
                });
                (Vec::new(), rows.collect(), 1)
            }
            Body::Facts(facts) => {
                (Vec::new(), facts.iter().map(|(name, fact)| vec![name.clone(), fact.clone()]).collect(), 2)
            }
            Body::Rates(heading, wholes) => return rate_table(heading, wholes),
            Body::Table(table) => return table.clone(),
            Body::Replay(steps) => {
                let row = |step: &ExampleCard| {
                    vec![step.place.clone(), step.board_line(size).unwrap_or_default(), step.caption.clone()]
                };
                (Vec::new(), steps.iter().filter(|step| !step.caption.is_empty()).map(row).collect(), 3)
            }
        };
        TextTable { header, rows, first_number }
    }
}

fn rate_table(heading: &str, wholes: &[RateRow]) -> TextTable {
    let unranked = usize::from(wholes.iter().all(|whole| whole.rank.is_none()));
    let header = ["rank", heading, "chances", "blunders", "rate", "95% interval"].map(String::from);
    let row = |RateRow { rank, label, rate }: &RateRow| {
        let figures = rate.map_or(["0", "0", "", ""].map(String::from), |rate| {
            [grouped(rate.whole), grouped(rate.part), rate.percent(), rate.interval_in_percent()]
        });
        let names = [rank.map(|rank| rank.to_string()).unwrap_or_default(), label.clone()];
        names.into_iter().chain(figures).skip(unranked).collect()
    };
    let rows = wholes.iter().map(row).collect();
    TextTable { header: header[unranked..].into(), rows, first_number: 2 - unranked }
}
