//! The start of a JSON file: its records as a table, and the paths that may lead to rows inside them.

use std::collections::VecDeque;

use crate::detect::episodes::{self, EpisodeRules};
use crate::detect::evidence::{MAX_OFFERS, most};
use crate::detect::nested::MAX_MEMBERS;
use crate::detect::sample::Sample;
use crate::input::json::walk::{Child, children, is_container, is_object};
use crate::input::{Chunk, Head, Header, InputError, Keys, Records, RowPath, Syntax, json};
use crate::text::excerpt;

/// The most paths that are tried.
const MAX_PATHS: usize = 32;

/// The whole records at the start of a JSON file.
pub struct JsonStart<'a> {
    head: &'a Head<'a>,
    syntax: Syntax,
    chunk: Chunk,
    /// The different grids and line lengths that the records state, if they are Kaggle episodes.
    pub rules: Vec<EpisodeRules>,
}

impl<'a> JsonStart<'a> {
    pub fn new(head: &'a Head, start: usize, syntax: Syntax) -> Result<JsonStart<'a>, InputError> {
        let mut chunk = head.chunk.after(start);
        let cut = syntax.cut(&chunk.text, head.complete);
        chunk.text.truncate(cut.map_err(|(at, fault)| fault.at(head.chunk.line_at(start + at)))?);
        Ok(JsonStart { head, syntax, rules: episodes::rules_in(&chunk, syntax), chunk })
    }

    /// Whether the whole file has been read.
    pub fn is_whole(&self) -> bool {
        self.head.complete
    }

    /// Up to `count` records, each with whether it is an item of an array.
    pub fn first_records(&self, count: usize) -> Vec<(&[u8], bool)> {
        json::first_records(&self.chunk, self.syntax, count)
    }

    /// The table of the records, or of the rows at `path` in them. A later file gets the `earlier` one's keys.
    pub fn sample(&self, path: Option<&RowPath>, earlier: Option<&Header>) -> Result<Sample, InputError> {
        let JsonStart { head, mut syntax, ref chunk, .. } = *self;
        let is_no_record = |(record, _): &(&[u8], bool)| !is_object(record);
        if path.is_none() && self.first_records(1).iter().any(is_no_record) {
            return Err(InputError::NoBoard);
        }
        if path.is_some() && self.is_whole() && !chunk.text.bytes().trim_ascii().contains(&b'\n') {
            // A document on one line is no JSON Lines, which decides the format of the output.
            syntax = Syntax::JsonValues;
        }
        let names = json::keys_in(chunk, syntax, path)?;
        if let Some(path) = path
            && path.0.contains('*')
            && !names.iter().any(|name| name == "key")
            && self.is_whole()
            && earlier.is_none()
            && let records @ [_] = &self.first_records(1)[..]
        {
            let known =
                paths_in(records, false).into_iter().take(MAX_OFFERS).map(|it| excerpt(it.0.as_bytes()));
            let hint = format!("its paths include {}", Vec::from_iter(known).join(", "));
            return Err(InputError::NoRows { path: path.to_string(), hint });
        }
        // Keys have no order, and a record may leave some out.
        let known = earlier.map(Header::keys).filter(|known| names.iter().all(|name| known.contains(name)));
        let names = known.unwrap_or(names);
        if names.is_empty() {
            return Err(InputError::Empty);
        }
        let keys = Keys::new(names.clone(), path.cloned());
        let split = |chunk: Chunk| {
            let mut records = Records::of(chunk);
            syntax.split(&mut records, &keys).map(|()| records)
        };
        let first = split(chunk.clone())?;
        let sample =
            Sample::of_text(head, (syntax, Header::given(names)), (&first, 0..first.len()), |lines| {
                split(lines).ok()
            });
        let declared = self.rules.first().copied();
        Ok(Sample { path: path.cloned(), declared, ..sample.below(head, chunk.first_byte as usize, 0) })
    }
}

/// The paths that may lead to rows in some records, the shortest first. Each record comes with whether it
/// is an item of an array.
pub fn paths_in(records: &[(&[u8], bool)], is_graded: bool) -> Vec<RowPath> {
    let root = |&(record, is_item): &(_, bool)| (String::from(if is_item { "*." } else { "" }), record);
    let mut queue = VecDeque::from_iter(records.iter().map(root));
    let are_no_objects = records.iter().any(|&(record, is_item)| is_item && !is_object(record));
    let mut paths = Vec::from_iter(are_no_objects.then(|| RowPath::from("*")));
    while paths.len() < MAX_PATHS
        && let Some((prefix, value)) = queue.pop_front()
    {
        let members = Vec::from_iter(children(value).take(MAX_MEMBERS + 1));
        let containers = Vec::from_iter(members.iter().filter(|it| is_container(it.value)));
        let is_collection = !is_object(value) || are_alike(&containers);
        let has_rows = match &members[..] {
            [] => false,
            _ if is_object(value) => is_collection || (containers.is_empty() && !prefix.contains('*')),
            // A list of numbers is one board or game, not a list of rows.
            [first, ..] => is_container(first.value) || first.value.starts_with(b"\""),
        };
        for (step, may_fit) in
            [(RowPath::COLUMNS, is_object(value) && are_columns(&containers)), ("*", has_rows)]
        {
            let path = RowPath(format!("{prefix}{step}"));
            if may_fit && !paths.contains(&path) {
                paths.push(path);
            }
        }
        // Each step of a Kaggle episode has an object for each agent, and only the first holds the board.
        let is_step = prefix.ends_with(".*.")
            && !is_object(value)
            && members.first().is_some_and(|it| is_object(it.value));
        if is_step {
            let is_episode = children(members[0].value).any(|it| it.is_named("observation"));
            // The first agent moves only in every other step, so grading needs the rows of both agents in
            // turn.
            let path = match prefix.strip_suffix("*.") {
                Some(steps) if is_episode && is_graded => RowPath(format!("{steps}{}", RowPath::TURNS)),
                _ => RowPath(format!("{prefix}0")),
            };
            if !paths.contains(&path) {
                paths.push(path);
            }
            if is_episode {
                continue;
            }
        }
        if is_collection && let Some(first) = containers.first() {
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
    // A member's shape: the brackets on the way to its first plain value, and the first key in a list of
    // records.
    let shape = |child: &Child| {
        let firsts = Vec::from_iter(std::iter::successors(Some(*child), |it| children(it.value).next()));
        let key = firsts.windows(2).skip(1).find(|pair| pair[0].name.is_none()).map(|pair| pair[1].key());
        (Vec::from_iter(firsts.iter().filter(|it| is_container(it.value)).map(|it| it.value[0])), key)
    };
    containers.len() > 1
        && most(containers.iter().filter(|it| shape(it) == shape(containers[0])).count(), containers.len())
}

/// Whether `containers` look like the columns of a table: all equally long, and not holding objects.
fn are_columns(containers: &[&Child]) -> bool {
    let Some(first) = containers.first() else { return false };
    let rows = children(first.value).count();
    let is_column = |it: &&Child| {
        children(it.value).count() == rows
            && children(it.value).next().is_some_and(|cell| !is_object(cell.value))
    };
    // A single list is a list of rows, not a table of one column.
    containers.iter().all(is_column) && (containers.len() > 1 || is_object(first.value))
}
