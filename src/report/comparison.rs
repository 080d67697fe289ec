//! The sections that compare how well moves were played: by group, such as agent, and by ply.

use super::group_list::GroupList;
use super::model::{Body, RateRow, Section, TextTable};
use super::standouts;
use crate::audit::Grade;
use crate::stats::{GameResults, Rate, Summary};
use crate::text::grouped;

pub const CHANCE: &str = "A chance is a playable move in a position where some move is a blunder.";
const ERROR_RATE: &str = "Blunders and invalid moves, out of the moves that could go wrong.";

/// Nothing, unless moves were graded.
pub fn of_groups(summary: &Summary, groups: &GroupList) -> Vec<Section> {
    let sections =
        [error_rates(groups), standouts::of(summary, groups), pairings(summary, groups), mistakes(groups)];
    groups.with_note(sections.into_iter().flatten().collect())
}

/// A move's ply is the number of marks after it, so a retry after an invalid move has the same ply.
pub fn of_plies(summary: &Summary) -> Option<Section> {
    let rows = Vec::from_iter(summary.by_marks.iter().filter_map(|(&marks, counts)| {
        let label = (u16::from(marks) + u16::from(!summary.rules.after_move)).to_string();
        Rate::of_invalid_moves(counts)?;
        Some(RateRow { rank: None, label, rate: Rate::of_errors(counts), results: None })
    }));
    let is_news = !rows.is_empty() && summary.rules.group_names() != ["ply"];
    is_news.then(|| Section::new("Error rate", Body::RatesByPly(rows)).noted(ERROR_RATE))
}

fn error_rates(groups: &GroupList) -> Option<Section> {
    let rows = Vec::from_iter(groups.lines().into_iter().filter_map(|(rank, label, counts)| {
        Rate::of_invalid_moves(counts)?;
        Some(RateRow { rank, label, rate: Rate::of_errors(counts), results: counts.play?.results })
    }));
    let order = if groups.is_ranked() { " Where intervals overlap, the order may be luck." } else { "" };
    let mut note = format!("{ERROR_RATE}{order}");
    if rows.iter().filter_map(|row| row.results).any(|results| results.unfinished > 0) {
        note += " An unfinished game has no end on the board, as after a disqualification.";
    }
    (!rows.is_empty())
        .then(|| Section::new("Error rate", Body::Rates(groups.heading.clone(), rows)).noted(note))
}

fn mistakes(groups: &GroupList) -> Option<Section> {
    let mut rows = Vec::new();
    for (label, counts) in groups.wholes() {
        let (Some(play), Some(invalid)) = (counts.play, Rate::of_invalid_moves(counts)) else { continue };
        let numbers = [invalid.whole, invalid.part, play.chances, counts.grades?[Grade::Blunder]].into_iter();
        let numbers =
            numbers.chain(play.mistakes().into_values()).chain([play.missed_wins, play.missed_blocks]);
        rows.push([label].into_iter().chain(numbers.map(grouped)).collect());
    }
    let totals = [&groups.heading, "moves", "invalid", "chances", "blunders"];
    let kinds = ["win to draw", "win to loss", "draw to loss", "missed wins", "missed blocks"];
    let table = TextTable {
        header: [totals, kinds].concat().into_iter().map(String::from).collect(),
        rows,
        first_number: 1,
    };
    (!table.rows.is_empty()).then(|| Section::new("Mistakes", Body::Table(table)).noted(CHANCE))
}

/// A cross table. Its columns go by letters, since names are too wide and ranks may be shared.
fn pairings(summary: &Summary, groups: &GroupList) -> Option<Section> {
    let pairings = summary.groups.as_ref()?.pairings.as_ref().filter(|_| groups.is_ranked())?;
    if pairings.iter().all(|(x, opponents)| opponents.keys().all(|o| o == x)) {
        return None;
    }
    let as_x = |x: &str, o: &str| pairings.get(x).and_then(|row| row.get(o)).copied().unwrap_or_default();
    let score = |own: &str, other: &str| {
        let mut results = as_x(own, other);
        results.add(&as_x(other, own).for_other_side());
        let GameResults { wins, draws, losses, unfinished } = results;
        let ended = [wins, draws, losses].map(grouped).join("–");
        match (results.total(), unfinished) {
            (0, _) => String::new(),
            (_, 0) => ended,
            _ => format!("{ended} ({})", grouped(unfinished)),
        }
    };
    let lettered = || ('A'..='Z').zip(&groups.listed);
    let rows = lettered().map(|(letter, own)| {
        let scores = lettered().map(|(_, other)| score(own.name, other.name));
        [format!("{letter}: {}", own.label())].into_iter().chain(scores).collect()
    });
    let header = [groups.heading.clone()].into_iter().chain(lettered().map(|(letter, _)| letter.into()));
    let table = TextTable { header: header.collect(), rows: rows.collect(), first_number: 1 };
    let note = "Wins–draws–losses of each row against each column, with unfinished games in brackets.";
    Some(Section::new("Each against each", Body::Table(table)).noted(note))
}
