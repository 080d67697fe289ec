//! Which groups a report shows, in what order and by what names.

use std::cmp::{Ordering, Reverse};

use super::model::Section;
use super::prose::value;
use crate::stats::{Counts, Summary, split_values};
use crate::text::{excerpt, grouped};

/// The most groups, or inputs, that are listed in full.
pub const MAX_LISTED: usize = 50;
/// How many are listed when there are more than that.
pub const LISTED_OF_MANY: usize = 15;

pub struct Group<'a> {
    /// One for each column.
    pub values: Vec<String>,
    pub counts: &'a Counts,
}

impl Group<'_> {
    pub fn label(&self) -> String {
        label(&self.values)
    }
}

fn label(values: &[String]) -> String {
    values.iter().map(|text| value(&excerpt(text.as_bytes()))).collect::<Vec<_>>().join(", ")
}

/// Every group that has counts of its own, with numbers in their order.
pub fn all(summary: &Summary) -> Vec<Group<'_>> {
    let columns = summary.rules.group_names().len();
    let groups = summary.groups.iter().flat_map(|groups| &groups.values);
    let mut all: Vec<_> =
        groups.map(|(name, counts)| Group { values: split_values(name, columns), counts }).collect();
    let number = |text: &str| text.parse().unwrap_or(f64::INFINITY);
    let compare =
        |(one, other): (&String, &String)| number(one).total_cmp(&number(other)).then(one.cmp(other));
    all.sort_by(|one, other| {
        one.values.iter().zip(&other.values).map(compare).fold(Ordering::Equal, Ordering::then)
    });
    all
}

/// The groups that a report for people lists: all of them, or else the largest.
pub struct GroupList<'a> {
    /// The names of the columns.
    pub heading: String,
    pub listed: Vec<Group<'a>>,
    /// The rows of no listed group.
    pub others: Counts,
    /// Says what was left off, if any group was.
    pub note: Option<String>,
    /// Whether the groups are steps of a scale, such as plies, which are better left in order than ranked.
    pub is_scale: bool,
}

impl GroupList<'_> {
    pub fn of(summary: &Summary) -> Option<GroupList<'_>> {
        let (mut listed, names) = (all(summary), summary.rules.group_names());
        let (mut others, mut note) = (summary.groups.as_ref()?.others.clone(), None);
        if listed.len() > MAX_LISTED {
            let all = grouped(listed.len() as u64);
            note = Some(format!(
                "The {LISTED_OF_MANY} largest of the {all} groups in the CSV and JSON reports."
            ));
            listed.sort_by_key(|group| Reverse(group.counts.rows));
            listed.drain(LISTED_OF_MANY..).for_each(|group| others.add(group.counts));
        }
        let is_number = |text: &String| text.is_empty() || text.parse::<f64>().is_ok();
        let is_scale = names.iter().enumerate().any(|(column, name)| {
            !name.ends_with("agent") && listed.iter().all(|group| is_number(&group.values[column]))
        });
        Some(GroupList { heading: label(names), listed, others, note, is_scale })
    }

    /// Adds the note on unlisted groups to the first section.
    pub fn with_note(&self, mut sections: Vec<Section>) -> Vec<Section> {
        if let (Some(first), Some(note)) = (sections.first_mut(), &self.note) {
            first.note = Some(first.note.as_ref().map_or(note.clone(), |own| format!("{own} {note}")));
        }
        sections
    }

    /// Each listed group with its label, and then all other rows.
    pub fn wholes(&self) -> Vec<(String, &Counts)> {
        let listed = self.listed.iter().map(|group| (group.label(), group.counts));
        listed.chain([("all others".into(), &self.others)]).collect()
    }
}
