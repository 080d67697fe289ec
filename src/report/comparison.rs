//! The sections that compare blunder rates, by group (such as agent) and by ply.

use super::group_list::GroupList;
use super::model::{Body, Chapter, RateRow, Section, TextTable};
use super::rate::Rate;
use super::replays;
use crate::stats::{Counts, Summary};
use crate::text::grouped;

pub const CHANCE: &str = "A chance is a playable move in a position where some move is a blunder.";

/// The chapters on how moves were played. Those with nothing to say have no sections.
pub fn chapters(summary: &Summary, groups: Option<&GroupList>) -> Vec<Chapter> {
    let chapter = |title: &str, sections| Chapter { title: title.into(), sections };
    let by_group = groups.map(|it| chapter(&format!("By {}", it.heading), it.with_note(of_groups(it))));
    let by_ply = (summary.rules.group_names() != ["ply"]).then(|| chapter("By ply", of_plies(summary)));
    by_group.into_iter().chain([chapter("Lost games", replays::of(summary))]).chain(by_ply).collect()
}

/// The groups, from the least blunder rate to the greatest unless they have an order of their own.
fn of_groups(groups: &GroupList) -> Vec<Section> {
    let mut wholes = groups.wholes();
    // The last line, "all others", is never ranked.
    let ranked = if groups.is_scale { 0 } else { groups.listed.len() };
    let share =
        |(_, counts): &(String, &Counts)| Rate::of_blunders(counts).map_or(f64::INFINITY, Rate::share);
    wholes[..ranked].sort_by(|one, other| share(one).total_cmp(&share(other)));
    let shares: Vec<f64> = wholes[..ranked].iter().map(share).filter(|share| share.is_finite()).collect();
    let rank = |own: &f64| 1 + shares.partition_point(|other| other < own);
    let ranks: Vec<usize> = if shares.len() > 1 { shares.iter().map(rank).collect() } else { Vec::new() };

    let mut sections = sections(&groups.heading, &wholes, &ranks);
    if let Some(rates) = sections.first_mut() {
        let order = if ranks.is_empty() { "" } else { " Where intervals overlap, the order may be luck." };
        rates.note = Some(format!("{CHANCE}{order}"));
    }
    sections
}

/// A move's ply is the number of marks after it, so a retry after an invalid move has the same ply.
fn of_plies(summary: &Summary) -> Vec<Section> {
    let ply = |marks: u8| u16::from(marks) + u16::from(!summary.rules.after_move);
    let plies = summary.by_marks.iter().map(|(&marks, counts)| (ply(marks).to_string(), counts));
    sections("ply", &plies.collect::<Vec<_>>(), &[])
}

/// A chart of blunder rates and a table of mistakes, with a line for each of `wholes` that has a move. The first
/// lines get the `ranks`.
fn sections(heading: &str, wholes: &[(String, &Counts)], ranks: &[usize]) -> Vec<Section> {
    let (mut rates, mut rows) = (Vec::new(), Vec::new());
    let has_games = wholes.iter().any(|(_, counts)| counts.play.is_some_and(|play| play.games.is_some()));
    for (index, (label, counts)) in wholes.iter().enumerate() {
        let (Some(play), Some(invalid)) = (counts.play, Rate::of_invalid_moves(counts)) else { continue };
        let (rank, rate) = (ranks.get(index).copied(), Rate::of_blunders(counts));
        rates.push(RateRow { rank, label: label.clone(), rate });
        let games = has_games.then(|| play.games.map(grouped).unwrap_or_default());
        let numbers = [invalid.whole].into_iter().chain(play.mistakes().into_values());
        let numbers = numbers.chain([play.missed_wins, play.missed_blocks, invalid.part]).map(grouped);
        rows.push([label.clone()].into_iter().chain(games).chain(numbers).collect());
    }
    if rows.is_empty() {
        return Vec::new();
    }
    let figures =
        ["moves", "win to draw", "win to loss", "draw to loss", "missed wins", "missed blocks", "invalid"];
    let header = [heading].into_iter().chain(has_games.then_some("games")).chain(figures).map(String::from);
    let table = TextTable { header: header.collect(), rows, first_number: 1 };
    vec![
        Section { title: "Blunder rate".into(), note: None, body: Body::Rates(heading.into(), rates) },
        Section { title: "Mistakes".into(), note: None, body: Body::Table(table) },
    ]
}
