//! Rows that lie inside JSON records. Each is written out as a record of its own, so that all later steps
//! see plain JSON Lines.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;

use super::reader::{JsonReader, RecordKind};
use super::walk::{Child, children, is_container, is_object, range_in};
use crate::input::Step;
use crate::input::{Chunk, InputError, LineError, MAX_ROWS_BYTES, RowPath, Syntax};

/// The prefix for an outer key whose name comes again further in, as in `outer_key`. It repeats as the name does.
pub const OUTER: &str = "outer_";

/// The rows in a chunk.
pub struct InnerRows {
    /// One on each line. The lines are numbered from 0.
    pub lines: Chunk,
    /// Where each stands in the chunk.
    pub places: Vec<Range<usize>>,
    pub empty_lines: u64,
}

impl InnerRows {
    pub fn of(chunk: &Chunk, syntax: Syntax, path: &RowPath) -> Result<InnerRows, InputError> {
        let lines = Chunk { line_break: b'\n', ..Chunk::default() };
        let (text, steps) = (chunk.text.bytes(), path.steps());
        let rows = InnerRows { lines, places: Vec::new(), empty_lines: 0 };
        let mut walker = PathWalker { text, rows, members: Vec::new(), level: 0 };
        let mut reader = JsonReader::new(chunk, syntax);
        reader.takes_any_item = true;
        while let Some((place, record)) = reader.next()? {
            let value = &text[place.clone()];
            let walked = match (reader.array.index(), &steps[..]) {
                _ if record == RecordKind::Broken => {
                    walker.rows.lines.text.push(value);
                    walker.end_row(value)
                }
                // An array at the top is never held whole, so its step is taken here.
                (Some(index), [Step::Each, rest @ ..]) => {
                    walker.enter(index, Child { name: None, value }, rest)
                }
                (Some(index), [Step::Key(_, Some(wanted)), rest @ ..]) if index == *wanted => {
                    walker.descend(value, rest)
                }
                (Some(_), [Step::Key(_, Some(_)), ..]) => Ok(()),
                _ => walker.descend(value, &steps),
            };
            walked.map_err(|error| error.at(chunk.line_at(place.start)))?;
        }
        Ok(InnerRows { empty_lines: reader.empty_lines, ..walker.rows })
    }

    /// Moves an error from its line in `lines` to the line of that row in `chunk`.
    pub fn locate(&self, chunk: &Chunk, error: InputError) -> InputError {
        match error {
            InputError::At { line, fault } => fault.at(chunk.line_at(self.places[line as usize].start)),
            error => error,
        }
    }
}

/// A JSON value as it is written, or the index of an item, which is written nowhere.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Value<'a> {
    Written(&'a [u8]),
    Index(usize),
}

impl<'a> Value<'a> {
    fn key_of(index: usize, child: Child<'a>) -> Value<'a> {
        child.name.map_or(Value::Index(index), Value::Written)
    }
}

/// A member of the row that is being made.
struct Member<'a> {
    /// In its quotes.
    name: &'a [u8],
    value: Value<'a>,
    /// Members that come from one object share a level. Those further in have a higher one.
    level: usize,
}

struct PathWalker<'a> {
    text: &'a [u8],
    rows: InnerRows,
    /// What the objects around the current value give to each row in it.
    members: Vec<Member<'a>>,
    level: usize,
}

impl<'a> PathWalker<'a> {
    /// Writes the rows that `steps` lead to from `value`.
    fn descend(&mut self, value: &'a [u8], steps: &[Step]) -> Result<(), LineError> {
        self.within(|walker| match steps {
            [Step::Key(key, index), rest @ ..] => {
                // A key may be repeated, where two records have run together.
                let (mut found, mut earlier) = (None, Vec::new());
                for (at, child) in children(value).enumerate() {
                    if child.is_named(key) || (child.name.is_none() && Some(at) == *index) {
                        earlier.extend(found.replace(child.value));
                    } else {
                        walker.add_if_plain(child);
                    }
                    if rest == [Step::Turns] && child.is_named("info") {
                        walker.add_teams(child.value);
                    }
                }
                earlier.into_iter().try_for_each(|found| walker.descend(found, rest))?;
                match found {
                    Some(found) => walker.descend(found, rest),
                    // A record that lacks the key is still a row, and so a finding.
                    None => walker.write_row(value),
                }
            }
            [Step::Each, rest @ ..] if is_container(value) => {
                // Where the path goes on, a plain value such as a version number is no row.
                let has_plain_values = is_object(value) && !rest.is_empty();
                if has_plain_values {
                    children(value).for_each(|child| walker.add_if_plain(child));
                }
                let rows =
                    children(value).enumerate().filter(|(_, it)| !has_plain_values || is_container(it.value));
                let mut rows = rows.peekable();
                if rows.peek().is_none() {
                    // Like a record that lacks the key, a game with no steps must leave a trace.
                    return walker.write_row(value);
                }
                rows.try_for_each(|(index, child)| walker.enter(index, child, rest))
            }
            [Step::EachIfList] if value.starts_with(b"[") => walker.descend(value, &[Step::Each]),
            [Step::Columns, ..] if is_object(value) => walker.transpose(value),
            [Step::Turns, ..] => walker.take_turns(value),
            _ if is_object(value) => {
                children(value).for_each(|child| walker.add(child));
                walker.write_row(value)
            }
            _ => {
                walker.add(Child { name: Some(br#""value""#), value });
                walker.write_row(value)
            }
        })
    }

    /// Goes into a child that a `*` stands for.
    fn enter(&mut self, index: usize, child: Child<'a>, rest: &[Step]) -> Result<(), LineError> {
        self.with_key(Value::key_of(index, child), |walker| walker.descend(child.value, rest))
    }

    /// Writes the rows of an object whose members are columns.
    fn transpose(&mut self, table: &'a [u8]) -> Result<(), LineError> {
        let (mut rows, mut row_of_key) = (Vec::new(), HashMap::default());
        for column in children(table) {
            self.add_if_plain(column);
            for (index, cell) in children(column.value).enumerate() {
                let key = Value::key_of(index, cell);
                let row = *row_of_key.entry(key).or_insert_with(|| {
                    rows.push((key, Vec::new()));
                    rows.len() - 1
                });
                rows[row].1.push(Child { name: column.name, value: cell.value });
            }
        }
        rows.into_iter().try_for_each(|(key, cells)| {
            self.with_key(key, |walker| {
                walker.within(|walker| {
                    cells.iter().for_each(|&cell| walker.add(cell));
                    walker.write_row(cells[0].value)
                })
            })
        })
    }

    /// Writes a row for each turn of a Kaggle episode. A step has an object for each agent, and the first of
    /// those has the board. What the active agent did there is in the next step, beside a filler for the other.
    fn take_turns(&mut self, episode: &'a [u8]) -> Result<(), LineError> {
        let member = |object: &'a [u8], name: &str| children(object).find(|it| it.is_named(name));
        let is_active =
            |agent: Child<'a>| member(agent.value, "status").is_some_and(|it| it.value == br#""ACTIVE""#);
        let steps = Vec::from_iter(children(episode).map(|step| step.value));
        if steps.len() < 2 {
            return self.write_row(episode);
        }
        steps.windows(2).enumerate().try_for_each(|(index, pair)| {
            let board = children(pair[0])
                .next()
                .and_then(|it| member(member(it.value, "observation")?.value, "board"));
            let mover = children(pair[0]).position(is_active).and_then(|at| children(pair[1]).nth(at));
            self.with_key(Value::Index(index), |walker| {
                let action = mover.and_then(|mover| member(mover.value, "action"));
                board.into_iter().chain(action).for_each(|child| walker.add(child));
                walker.write_row(mover.map_or(pair[1], |mover| mover.value))
            })
        })
    }

    /// Adds who plays x and who plays o in a Kaggle episode, under the names that nested keys would have.
    fn add_teams(&mut self, info: &'a [u8]) {
        let teams = children(info).filter(|it| it.is_named("TeamNames")).flat_map(|it| children(it.value));
        for (name, team) in [br#""info.TeamNames.0""#, br#""info.TeamNames.1""#].into_iter().zip(teams) {
            self.add_if_plain(Child { name: Some(name), value: team.value });
        }
    }

    /// Runs `walk` one level further in. The members that it adds are dropped afterwards.
    fn within(&mut self, walk: impl FnOnce(&mut Self) -> Result<(), LineError>) -> Result<(), LineError> {
        let members = self.members.len();
        self.level += 1;
        walk(self)?;
        self.level -= 1;
        self.members.truncate(members);
        Ok(())
    }

    fn with_key(
        &mut self,
        key: Value<'a>,
        walk: impl FnOnce(&mut Self) -> Result<(), LineError>,
    ) -> Result<(), LineError> {
        self.within(|walker| {
            walker.members.push(Member { name: br#""key""#, value: key, level: walker.level });
            walk(walker)
        })
    }

    fn add(&mut self, Child { name, value }: Child<'a>) {
        let level = self.level;
        self.members.extend(name.map(|name| Member { name, value: Value::Written(value), level }));
    }

    fn add_if_plain(&mut self, child: Child<'a>) {
        if !is_container(child.value) {
            self.add(child);
        }
    }

    /// Writes the members gathered so far as the row that stands at `place`.
    fn write_row(&mut self, place: &[u8]) -> Result<(), LineError> {
        let out = &mut self.rows.lines.text;
        out.push(b"{");
        for (at, member) in self.members.iter().enumerate() {
            out.push(&b",\""[usize::from(at == 0)..]);
            let further_in = self.members.iter().rev().take_while(|other| other.level > member.level);
            further_in.filter(|other| other.name == member.name).for_each(|_| out.push(OUTER.as_bytes()));
            out.push(&member.name[1..]);
            out.push(b":");
            match member.value {
                Value::Index(index) => out.push(itoa::Buffer::new().format(index).as_bytes()),
                Value::Written(value) => out.push(&on_one_line(value)),
            }
        }
        out.push(b"}");
        self.end_row(place)
    }

    fn end_row(&mut self, place: &[u8]) -> Result<(), LineError> {
        self.rows.lines.text.push(b"\n");
        self.rows.places.push(range_in(self.text, place));
        if self.rows.lines.text.len() > MAX_ROWS_BYTES { Err(LineError::ManyRows) } else { Ok(()) }
    }
}

/// A JSON value without its line ends and indentation. A string can't hold a line end, so any is only layout.
#[inline]
pub fn on_one_line(value: &[u8]) -> Cow<'_, [u8]> {
    if !is_container(value) || memchr::memchr2(b'\n', b'\r', value).is_none() {
        return value.into();
    }
    value.split(|byte| b"\r\n".contains(byte)).flat_map(<[u8]>::trim_ascii_start).copied().collect()
}
