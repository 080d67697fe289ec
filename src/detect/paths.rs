//! Finds the rows inside JSON whose records hold no boards themselves.

use std::collections::VecDeque;

use super::Sample;
use super::candidate::Candidate;
use super::evidence::{MAX_MEMBERS, MAX_OFFERS, MAX_PATHS, most};
use crate::input::json::OUTER;
use crate::input::json::walk::{Child, children, is_container, is_object};
use crate::input::{Flags, InputError, Question, RowPath, Step};

/// A table, and the readings that are left standing in it.
pub type Settled = (Sample, Vec<Candidate>);

/// The paths that may lead to rows in some records, the shortest first. Each record comes with whether it
/// is an item of an array.
pub fn proposals(records: &[(&[u8], bool)], is_graded: bool) -> Vec<RowPath> {
    let root = |&(record, is_item): &(_, bool)| (String::from(if is_item { "*." } else { "" }), record);
    let mut queue = VecDeque::from_iter(records.iter().map(root));
    let are_no_objects = records.iter().any(|&(record, is_item)| is_item && !is_object(record));
    let mut paths = Vec::from_iter(are_no_objects.then(|| RowPath::from("*")));
    while let Some((prefix, value)) = queue.pop_front().filter(|_| paths.len() < MAX_PATHS) {
        let members = Vec::from_iter(children(value).take(MAX_MEMBERS + 1));
        let containers = Vec::from_iter(members.iter().filter(|it| is_container(it.value)));
        let is_collection = !is_object(value) || are_alike(&containers);
        let has_rows = match &members[..] {
            [] => false,
            _ if is_object(value) => is_collection || (containers.is_empty() && !prefix.contains('*')),
            // A list of numbers is a board or a game, and no list of them.
            [first, ..] => is_container(first.value) || first.value.starts_with(b"\""),
        };
        for (step, may_fit) in
            [(RowPath::COLUMNS, is_object(value) && are_columns(&containers)), ("*", has_rows)]
        {
            let path = RowPath(format!("{prefix}{step}"));
            paths.extend(Some(path).filter(|path| may_fit && !paths.contains(path)));
        }
        // Each step of a Kaggle episode has an object for each agent, and only the first holds the board.
        let is_step = prefix.ends_with(".*.")
            && !is_object(value)
            && members.first().is_some_and(|it| is_object(it.value));
        if is_step {
            let is_episode = children(members[0].value).any(|it| it.is_named("status"));
            // The first agent's `action` is no move in every other step.
            let steps = prefix.strip_suffix("*.").filter(|_| is_episode && is_graded);
            let path =
                RowPath(steps.map_or(format!("{prefix}0"), |steps| format!("{steps}{}", RowPath::TURNS)));
            paths.extend(Some(path).filter(|path| !paths.contains(path)));
            if is_episode {
                continue;
            }
        }
        if let Some(first) = containers.first().filter(|_| is_collection) {
            queue.push_back((format!("{prefix}*."), first.value));
        }
        if is_object(value) && members.len() <= MAX_MEMBERS {
            let named = containers.iter().filter(|it| !it.key().contains('.'));
            queue.extend(named.map(|it| (format!("{prefix}{}.", it.key()), it.value)));
        }
    }
    paths
}

/// Whether the members of an object are several things of one kind, as games under their ids are.
fn are_alike(containers: &[&Child]) -> bool {
    // The brackets on the way to the first plain value, and the first key in a list of records.
    let shape = |child: &Child| {
        let firsts = Vec::from_iter(std::iter::successors(Some(*child), |it| children(it.value).next()));
        let key = firsts.windows(2).skip(1).find(|pair| pair[0].name.is_none()).map(|pair| pair[1].key());
        (Vec::from_iter(firsts.iter().filter(|it| is_container(it.value)).map(|it| it.value[0])), key)
    };
    containers.len() > 1
        && most(containers.iter().filter(|it| shape(it) == shape(containers[0])).count(), containers.len())
}

/// Whether they have as many values each, and those are no records.
fn are_columns(containers: &[&Child]) -> bool {
    let Some(first) = containers.first() else { return false };
    let rows = children(first.value).count();
    let is_column = |it: &&Child| {
        children(it.value).count() == rows
            && children(it.value).next().is_some_and(|cell| !is_object(cell.value))
    };
    // One list is plainly a list of rows.
    containers.iter().all(is_column) && (containers.len() > 1 || is_object(first.value))
}

/// The one path under which `find` sees boards, or the question that several make. `None` if none does.
pub fn choose(
    paths: &[RowPath],
    split: impl Fn(&RowPath) -> Result<Sample, InputError>,
    find: impl Fn(Sample) -> Result<Settled, InputError>,
) -> Option<Result<Settled, InputError>> {
    let (mut found, mut questions): (Vec<(&RowPath, Settled)>, _) = (Vec::new(), Vec::new());
    for path in paths {
        if found.iter().any(|(earlier, _)| covers(earlier, path)) {
            continue;
        }
        let Ok(sample) = split(path) else { continue };
        let rows = sample.rows.len();
        match find(sample) {
            Ok(settled)
                if has_boards(&settled) && found.iter().all(|(_, earlier)| !repeats(&settled, earlier)) =>
            {
                found.retain(|(earlier, _)| !covers(path, earlier));
                found.push((path, settled));
            }
            Err(InputError::Question(question)) => questions.push((rows, path, question)),
            _ => {}
        }
    }
    if found.len() > 1 {
        let offer = |(path, (sample, candidates)): &(&RowPath, Settled)| {
            (Flags::of("rows", path), candidates[0].meaning(&sample.header))
        };
        let offers = found.iter().take(MAX_OFFERS).map(offer);
        return Some(Err(Question::new("it has rows in more than one place", offers).into()));
    }
    let asked = || {
        let (_, path, mut question) = questions.into_iter().rev().max_by_key(|(rows, ..)| *rows)?;
        question
            .offers
            .iter_mut()
            .for_each(|offer| offer.flags = Flags::of("rows", path).and(offer.flags.clone()));
        Some(Err(question.into()))
    };
    found.pop().map(|(_, settled)| Ok(settled)).or_else(asked)
}

/// Whether most rows have a board, and not the same one from an object around them all.
fn has_boards((_, candidates): &Settled) -> bool {
    let (candidate, boards) = (&candidates[0], Vec::from_iter(candidates[0].boards.iter().flatten()));
    most(boards.len(), candidate.rows)
        && (boards.len() == 1 || boards.iter().any(|board| *board != boards[0]))
}

/// Whether `general` leads to all values that `special` does.
fn covers(general: &RowPath, special: &RowPath) -> bool {
    let (general, special) = (general.steps(), special.steps());
    let is_table = general.last() == Some(&Step::Columns) && general.len() <= special.len();
    let is_like = |(own, other): (&Step, &Step)| {
        own == other || matches!((own, other), (Step::Each, Step::Key(..)) | (Step::Columns, _))
    };
    (is_table || general.len() == special.len()) && general.iter().zip(&special).all(is_like)
}

/// Whether the boards of `inner` are those of `outer` again: the same ones, or handed down to rows inside its rows.
fn repeats(inner: &Settled, outer: &Settled) -> bool {
    let path = |(sample, _): &Settled| sample.path.clone().map(|path| path.0).unwrap_or_default();
    let name = |(sample, candidates): &Settled| sample.header.name(candidates[0].layout.columns[0]);
    let has_own = inner.0.header.keys().contains(&format!("{OUTER}{}", name(outer)));
    inner.1[0].agrees_with(&outer.1[0])
        || (path(inner).starts_with(&path(outer)) && name(inner) == name(outer) && !has_own)
}
