//! What a report says, before any format. Its strings are [`prose`](super::prose).

use std::iter::{once, repeat};

use super::prose::{percent, value};
use crate::audit::Grade;
use crate::game::{Board, Cells, Game, Player, Size};
use crate::stats::{GameResults, Rate};
use crate::text::grouped;

pub struct Report {
    pub game: Game,
    /// What was read.
    pub title: String,
    pub subtitle: String,
    /// What must be known before any figure is trusted.
    pub caution: Option<String>,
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
    /// How many of them are shown where they are only text.
    pub listed: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Severity {
    Problem,
    /// This and the next are the faults of players, in a log of games.
    Blunder,
    Invalid,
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
    pub note: Option<&'static str>,
    /// Worst first.
    pub remarks: Vec<Remark>,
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
    /// Some sentences about each of several groups.
    Traits(Vec<(String, String)>),
    /// The error rates of several wholes, under a heading for their labels.
    Rates(String, Vec<RateRow>),
    RatesByPly(Vec<RateRow>),
    Table(TextTable),
    /// Where games are only text, each is shown at its turning point.
    Replays(Vec<Replay>),
}

pub struct RateRow {
    pub rank: Option<usize>,
    pub label: String,
    /// `None` if no move could go wrong.
    pub rate: Option<Rate>,
    pub results: Option<GameResults>,
}

/// A game, move by move.
pub struct Replay {
    pub title: String,
    /// What decided it.
    pub story: String,
    pub start: Board,
    pub steps: Vec<Step>,
    /// The index of the last blunder.
    pub turning_point: Option<usize>,
    pub is_folded: bool,
}

pub struct Step {
    /// The board after the move. Its place is the ply.
    pub card: ExampleCard,
    pub grade: Option<Grade>,
    /// The score for x after the move.
    pub score: Option<i8>,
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

impl Chapter {
    pub fn new(title: impl Into<String>, sections: impl IntoIterator<Item = Section>) -> Chapter {
        Chapter {
            title: title.into(),
            note: None,
            remarks: Vec::new(),
            sections: sections.into_iter().collect(),
        }
    }
}

impl Section {
    pub fn new(title: impl Into<String>, body: Body) -> Section {
        Section { title: title.into(), note: None, body }
    }

    pub fn noted(self, note: impl Into<String>) -> Section {
        Section { note: Some(note.into()), ..self }
    }
}

impl Step {
    /// What perfect play makes of the game from here.
    pub fn outlook(&self) -> &'static str {
        match self.score {
            Some(1..) => "x wins",
            Some(0) => "draw",
            Some(_) => "o wins",
            None => "unknown",
        }
    }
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
            Body::Facts(facts) | Body::Traits(facts) => {
                (Vec::new(), facts.iter().map(|(name, fact)| vec![name.clone(), fact.clone()]).collect(), 2)
            }
            Body::Rates(heading, wholes) => return rate_table(heading, wholes),
            Body::RatesByPly(plies) => return rate_table("ply", plies),
            Body::Table(table) => return table.clone(),
            Body::Replays(games) => {
                let row = |game: &Replay| {
                    let board = game.turning_point.and_then(|turn| game.steps[turn].card.board_line(size));
                    vec![game.title.clone(), board.unwrap_or_default(), game.story.clone()]
                };
                (Vec::new(), games.iter().map(row).collect(), 3)
            }
        };
        TextTable { header, rows, first_number }
    }
}

fn rate_table(heading: &str, wholes: &[RateRow]) -> TextTable {
    let unranked = usize::from(wholes.iter().all(|whole| whole.rank.is_none()));
    let mut header = vec!["rank", heading, "error rate", "95% interval", "errors", "out of"];
    if wholes.iter().any(|whole| whole.results.is_some()) {
        header.extend(GameResults::default().named().map(|(name, _)| name));
    }
    let row = |RateRow { rank, label, rate, results }: &RateRow| {
        let mut cells = vec![rank.map(|rank| rank.to_string()).unwrap_or_default(), label.clone()];
        cells.extend(rate.map_or(["", "", "0", "0"].map(String::from), |rate| {
            [rate.percent(), rate.interval_in_percent(), grouped(rate.part), grouped(rate.whole)]
        }));
        cells.extend(results.iter().flat_map(|results| results.named()).map(|(_, games)| grouped(games)));
        cells.resize(header.len(), String::new());
        cells.split_off(unranked)
    };
    let rows = wholes.iter().map(row).collect();
    TextTable {
        header: header[unranked..].iter().map(|&name| name.into()).collect(),
        rows,
        first_number: 2 - unranked,
    }
}
