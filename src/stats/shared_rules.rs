//! Whether two summaries were counted under the same rules, and so can be merged.

use super::{MergeError, Rules, Summary};
use crate::audit::LabelValues;
use crate::text::{counted, printable};
use crate::verdict::Status;

/// The rules under which the rows of both summaries would be counted as they were.
pub(super) fn shared_rules(own: &Summary, other: &Summary) -> Result<Rules, MergeError> {
    let (ours, theirs) = (&own.rules, &other.rules);
    let mut shared = ours.clone();
    let same =
        |flag, setting: fn(&Rules) -> Option<String>| require_same(flag, setting(ours), setting(theirs));
    same("--size", |rules| Some(rules.game.size().to_string()))?;
    same("--line", |rules| Some(rules.game.line().to_string()))?;
    same("--misere", |rules| rules.game.is_misere().then(|| "on".into()))?;
    same("--gravity", |rules| rules.game.has_gravity().then(|| "on".into()))?;
    same("--after-move", |rules| rules.after_move.then(|| "on".into()))?;
    same("--each-move", |rules| rules.each_move.then(|| "on".into()))?;
    same("--to-move", |rules| rules.to_move.map(|side| side.to_string()))?;
    for (flag, own, other) in [
        ("--turn", &mut shared.turn, &theirs.turn),
        ("--moved", &mut shared.moved, &theirs.moved),
        ("--starter", &mut shared.starter, &theirs.starter),
        ("--label", &mut shared.label, &theirs.label),
        ("--grade", &mut shared.grade, &theirs.grade),
        ("--game", &mut shared.game_by, &theirs.game_by),
        ("--ply", &mut shared.ply, &theirs.ply),
        ("--agents", &mut shared.agents, &theirs.agents),
        ("--group-by", &mut shared.group_by, &theirs.group_by),
    ] {
        // A file that is cut into pieces keeps its header in the first alone.
        match (own.as_deref().map(is_nameless), other.as_deref().map(is_nameless)) {
            (Some(true), Some(false)) => own.clone_from(other),
            (Some(false), Some(true)) => {}
            _ => require_same(flag, own.clone(), other.clone())?,
        }
    }
    same("--group-by", |rules| Some(counted(rules.group_names().len() as u64, "column")))?;
    if shared.group_by != ours.group_by {
        shared.group_columns.clone_from(&theirs.group_columns);
    }
    same("--first", |rules| Some(rules.first.to_string()))?;

    // On a finished board, the winner is the outcome.
    let is_finished = |summary: &Summary| summary.counts.status[Status::InPlay] == 0;
    match [ours.label_means, theirs.label_means] {
        means
            if means.iter().flatten().any(|means| means.is_for_mover() || means.is_score())
                || !is_finished(own) && !is_finished(other) =>
        {
            same("--label-means", |rules| rules.label_means.map(|means| means.to_string()))?;
        }
        [_, means] if is_finished(own) => shared.label_means = means,
        _ => {}
    }
    same("--label-values", |rules| {
        let words = rules.label_values.as_deref()?;
        let unusual = words.parse().map_or(words.into(), |words: LabelValues| words.unusual().to_string());
        Some(unusual).filter(|words| !words.is_empty())
    })?;

    // A shard with no numbered move has no base.
    shared.base = ours.base.or(theirs.base);
    let bases = [shared.base, theirs.base.or(ours.base)].map(|base| base.map(|base| base.to_string()));
    require_same("--base", bases[0].clone(), bases[1].clone())?;

    if own.against_fingerprint != other.against_fingerprint {
        same("--against", |rules| rules.against.clone())?;
        return Err(MergeError::AgainstChanged(printable(ours.against.as_deref().unwrap_or_default())));
    }
    Ok(shared)
}

fn require_same(flag: &'static str, before: Option<String>, here: Option<String>) -> Result<(), MergeError> {
    if before.as_deref().map(str::to_lowercase) == here.as_deref().map(str::to_lowercase) {
        return Ok(());
    }
    let [before, here] = [before, here]
        .map(|setting| setting.map_or("not set".into(), |text| format!("`{}`", printable(&text))));
    Err(MergeError::RulesDiffer { flag, before, here })
}

/// Whether columns go by their numbers, as in a file with no header.
fn is_nameless(columns: &str) -> bool {
    columns.replace("column", "").bytes().all(|byte| matches!(byte, b'0'..=b'9' | b',' | b':'))
}
