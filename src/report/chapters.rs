//! The chapters of a report, in their order.

use super::group_list::{GroupList, LISTED_OF_MANY, MAX_LISTED};
use super::model::{Body, Chapter, Part, Section, Tone, total};
use super::prose::{percent, value};
use super::row_kinds::{Dimension, set_aside};
use super::terms::Terms;
use super::{comparison, findings, replays};
use crate::audit::LabelMeans;
use crate::game::First;
use crate::stats::{Counts, Matches, Rules, Summary};
use crate::text::{counted, grouped};
use crate::verdict::Status;

pub fn all(summary: &Summary) -> Vec<Chapter> {
    let groups = GroupList::of(summary);
    let mut chapters = match summary.rules.counts_games() {
        true => about_games(summary, groups.as_ref()),
        false => about_rows(summary, groups.as_ref()),
    };
    chapters.push(Chapter::new("How it was read", inputs(summary).into_iter().chain(rules(&summary.rules))));
    chapters.retain(|chapter| !chapter.sections.is_empty() || !chapter.remarks.is_empty());
    chapters
}

/// The players come first, and their faults are kept apart from those of the log.
fn about_games(summary: &Summary, groups: Option<&GroupList>) -> Vec<Chapter> {
    let mut checks = Vec::from_iter(shares("Labels", Dimension::Labels.parts(&summary.counts)));
    checks.extend(
        groups.iter().flat_map(|it| it.with_note(splits(&[Dimension::Labels], "value", &it.wholes()))),
    );
    checks.extend(overlap(summary));
    let mut chapters = Vec::from_iter(groups.map(|groups| by_group(summary, groups)));
    chapters.extend([
        Chapter { remarks: findings::of_play(summary), ..Chapter::new("The play", heat_maps(summary)) },
        replays::lost_games(summary, groups),
        Chapter::new("By ply", comparison::of_plies(summary)),
        Chapter { remarks: findings::of_log(summary), ..Chapter::new("The log", checks) },
    ]);
    chapters
}

fn about_rows(summary: &Summary, groups: Option<&GroupList>) -> Vec<Chapter> {
    use Dimension::*;
    let shares = |dimension: Dimension| shares(dimension.to_string(), dimension.parts(&summary.counts));
    let mut checks = vec![shares(Labels), shares(Moves), overlap(summary)];
    let mut boards = vec![shares(Status), shares(Outcome), shares(Illegal), shares(Unreadable)];
    boards.extend([variety(summary), win_depth(summary)]);
    if shares(Moves).is_some() { &mut checks } else { &mut boards }.push(heat_maps(summary));

    let mut chapters = vec![Chapter { remarks: findings::all(summary), ..Chapter::new("Findings", []) }];
    chapters.extend(groups.map(|groups| by_group(summary, groups)));
    chapters.push(Chapter::new("By ply", comparison::of_plies(summary)));
    chapters.push(Chapter::new("Checks", checks.into_iter().flatten()));
    if let Some(groups) = groups {
        let title = if summary.counts.play.is_some() { "Rows by" } else { "By" };
        let splits = splits(&[Moves, Labels, Outcome, Status], "value", &groups.wholes());
        chapters.push(Chapter::new(format!("{title} {}", groups.heading), groups.with_note(splits)));
    }
    chapters.push(Chapter::new("Boards", boards.into_iter().flatten()));
    let by_marks = Vec::from_iter(summary.by_marks.iter().map(|(marks, counts)| (marks.to_string(), counts)));
    let by_marks = splits(&[Outcome, Status, Illegal, Moves, Labels], "marks", &by_marks);
    chapters.push(Chapter::new("By number of marks", by_marks));
    chapters
}

fn by_group(summary: &Summary, groups: &GroupList) -> Chapter {
    let title = if groups.is_ranked() { "Ranking by" } else { "By" };
    Chapter::new(format!("{title} {}", groups.heading), comparison::of_groups(summary, groups))
}

fn shares(title: impl Into<String>, mut parts: Vec<Part>) -> Option<Section> {
    parts.retain(|part| part.rows > 0);
    (!parts.is_empty()).then(|| Section::new(title, Body::Shares(parts)))
}

fn facts<N: Into<String>>(
    title: &str,
    facts: impl IntoIterator<Item = (N, Option<String>)>,
) -> Option<Section> {
    let facts: Vec<_> = facts.into_iter().filter_map(|(name, fact)| Some((name.into(), fact?))).collect();
    (!facts.is_empty()).then(|| Section::new(title, Body::Facts(facts)))
}

fn noted(section: Option<Section>, note: impl Into<String>) -> Option<Section> {
    section.map(|section| section.noted(note))
}

/// For each dimension, a chart with a bar for each of `wholes` (such as groups), split by kind of row. Kinds and
/// bars with no rows are left out. So is a chart with only one kind, unless no chart would be left.
fn splits(dimensions: &[Dimension], heading: &'static str, wholes: &[(String, &Counts)]) -> Vec<Section> {
    let split = |dimension: &Dimension| {
        let wholes = wholes.iter().map(|(label, counts)| (label.clone(), dimension.parts(counts)));
        let mut wholes: Vec<_> = wholes.filter(|(_, parts)| total(parts) > 0).collect();
        let occurs = |kind: usize| wholes.iter().any(|(_, parts)| parts[kind].rows > 0);
        let occurs: Vec<bool> = (0..wholes.first()?.1.len()).map(occurs).collect();
        for (_, parts) in &mut wholes {
            let mut occurs = occurs.iter();
            parts.retain(|_| occurs.next() == Some(&true));
        }
        Some((
            wholes[0].1.len() > 1,
            Section::new(dimension.to_string(), Body::StackedShares(heading, wholes)),
        ))
    };
    let (varied, mut uniform): (Vec<_>, Vec<_>) =
        dimensions.iter().filter_map(split).partition(|&(is_varied, _)| is_varied);
    uniform.truncate(usize::from(varied.is_empty()));
    varied.into_iter().chain(uniform).map(|(_, section)| section).collect()
}

fn win_depth(summary: &Summary) -> Option<Section> {
    let part = |(&moves, &rows): (&u8, &u64)| Part {
        name: format!("in {}", counted(moves.into(), "move")),
        tone: Tone::Blue,
        rows,
    };
    let section = shares("Win depth", summary.win_in.iter().flatten().map(part).collect());
    noted(section, "Rows whose side to move can force a win.")
}

fn heat_maps(summary: &Summary) -> Option<Section> {
    let in_play = summary.counts.status[Status::InPlay];
    if in_play == 0 {
        return None;
    }
    let moves = summary.moves.clone()?;
    let (title, or_played) = match moves.played {
        Some(_) => ("Best moves and moves played", ", and on which it was played"),
        None => ("Best moves", ""),
    };
    let maps = [("best", moves.best)].into_iter().chain(moves.played.map(|played| ("played", played)));
    let place = Terms::of(summary.rules.game).place;
    let note = format!("Share of the rows in play on which each {place} is a best move{or_played}.");
    noted(Some(Section::new(title, Body::Heat(maps.collect(), in_play))), note)
}

fn overlap(summary: &Summary) -> Option<Section> {
    let Matches { exact, symmetric } = summary.overlap?;
    let parts = [
        ("exact match", Tone::Red, exact),
        (Terms::of(summary.rules.game).transformed, Tone::Amber, symmetric - exact),
        ("no match", Tone::Blue, summary.counts.legal() - symmetric),
    ];
    let parts = parts.map(|(name, tone, rows)| Part { name: name.into(), tone, rows });
    let other = value(summary.rules.against.as_deref()?);
    noted(shares("Overlap", parts.into()), format!("Legal rows, by whether their position is in {other}."))
}

fn variety(summary: &Summary) -> Option<Section> {
    let (distinct, duplicates, legal) = (summary.distinct, summary.duplicates, summary.counts.legal());
    if legal == 0 {
        return None;
    }
    let rows = |rows: u64| format!("{} ({})", counted(rows, "row"), percent(rows, legal, 1));
    let coverage = distinct.zip(summary.game_boards).map(|(distinct, all)| {
        format!("{} of the game's {}", percent(distinct.boards, all, 1), counted(all, "board"))
    });
    let list = [
        ("Distinct boards", distinct.map(|distinct| grouped(distinct.boards))),
        ("Symmetry classes", distinct.map(|distinct| grouped(distinct.classes))),
        ("Coverage", coverage),
        ("Exact duplicates", duplicates.map(|duplicates| rows(duplicates.exact))),
        ("Up to symmetry", duplicates.map(|duplicates| rows(duplicates.symmetric))),
        ("Conflicting labels", summary.conflicting_labels.map(|positions| counted(positions, "position"))),
    ];
    noted(facts("Variety", list), "Of the legal rows.")
}

fn inputs(summary: &Summary) -> Option<Section> {
    let shown = if summary.inputs.len() > MAX_LISTED { LISTED_OF_MANY } else { summary.inputs.len() };
    let (shown, rest) = summary.inputs.split_at(shown);
    let mut list = Vec::new();
    for input in shown {
        let fact = format!("{}, read as {}", counted(input.rows, "row"), value(&input.reading));
        list.push((value(&input.name), Some(fact)));
    }
    let rows = rest.iter().map(|input| input.rows).sum();
    list.push((counted(rest.len() as u64, "more input"), (!rest.is_empty()).then(|| counted(rows, "row"))));
    list.extend(set_aside(summary).map(|(name, fact)| (name.into(), fact)));
    facts("Inputs", list)
}

fn rules(rules: &Rules) -> Option<Section> {
    let column = |name: &Option<String>| name.as_deref().map(value);
    let first = match rules.first {
        First::Either => "either side".into(),
        side => side.to_string(),
    };
    let means = rules.label_means.map(LabelMeans::description);
    let base = rules.base.map_or(String::new(), |base| format!(", counted from {base}"));
    let held = if rules.after_move { ", already on the board" } else { "" };
    let turn = column(&rules.turn).map(|column| format!("as in {column}"));
    let games = [
        rules.each_move.then(|| "one for each list of moves".into()),
        column(&rules.game_by).map(|columns| format!("one for each run of {columns}")),
        column(&rules.ply).map(|column| format!("a new one where {column} falls")),
    ];
    let games = games.into_iter().flatten().reduce(|one, other| format!("{one}, and {other}"));
    facts(
        "Rules",
        [
            ("Game", Some(rules.game.to_string())),
            ("First move", column(&rules.starter).map(|column| format!("as in {column}")).or(Some(first))),
            ("To move", rules.to_move.map(|side| side.to_string()).or(turn)),
            ("Just moved", column(&rules.moved).map(|column| format!("as in {column}"))),
            ("Labels", column(&rules.label).zip(means).map(|(column, means)| format!("{column}: {means}"))),
            ("Label words", column(&rules.label_values)),
            ("Moves", column(&rules.grade).map(|columns| columns + &base + held)),
            ("Games", games),
            ("Agents", column(&rules.agents)),
            ("Groups", column(&rules.group_by)),
            ("Compared with", column(&rules.against)),
        ],
    )
}
