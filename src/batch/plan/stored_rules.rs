//! The rules that Parquet files and Arrow tables record, and under which they are read again. They are a JSON
//! object of options, named as in Python. What the user says goes before them.

use std::io;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::start::{StartedRun, check_options};
use crate::batch::{Batch, Error, Run};
use crate::input::{CellOrder, Columns, Form, Header, ReadOptions, SideRole, Table, open_folders};
use crate::options::{self, Kind, Spec, Stored};
use crate::output::Column;
use crate::sync::for_each_file;
use crate::text::excerpt;

/// The key in a table's metadata.
pub const KEY: &str = "inarow";

type Options = Map<String, Value>;

/// The stored options that name a column of sides.
const SIDE_COLUMNS: [&str; 3] = ["turn", "moved", "starter"];
/// Those that name the columns of the board.
const BOARDS: [&str; 2] = ["board", "history"];
/// Those that say how cells are written, and so don't go with a history.
const OF_CELLS: [&str; 3] = ["order", "code", "planes"];

impl Batch {
    fn stored_specs(&self) -> impl Iterator<Item = &'static Spec> {
        self.groups().into_iter().flat_map(|group| group.specs()).filter(|spec| spec.stored.is_some())
    }

    /// The names of the options in one part of the stored rules.
    fn stored_names(&self, part: Stored) -> Vec<&'static str> {
        self.stored_specs().filter(|spec| spec.stored == Some(part)).map(|spec| spec.name).collect()
    }

    /// The options that it states, of those that are stored.
    fn stated(&self) -> Options {
        let mut stated = Options::new();
        for spec in self.stored_specs() {
            let texts = options::get(&self.groups(), spec.name);
            let is_turned_off = || !options::get(&self.groups(), &format!("no_{}", spec.name)).is_empty();
            let value = match (spec.kind, &texts[..]) {
                (Kind::Switch, []) if is_turned_off() => false.into(),
                (_, []) => continue,
                (Kind::Repeated, _) => texts.into(),
                (kind, [text, ..]) if kind == Kind::Switch || spec.is_number() => {
                    text.parse().expect("numbers and switches print as JSON")
                }
                (_, [text, ..]) => text.as_str().into(),
            };
            stated.insert(spec.name.into(), value);
        }
        stated
    }

    /// `None` if no such option is stored, or it takes no such value.
    fn set_stored(&mut self, name: &str, value: &Value) -> Option<()> {
        let values = match self.stored_specs().find(|spec| spec.name == name)?.kind {
            Kind::Repeated => &value.as_array()?[..],
            _ => std::slice::from_ref(value),
        };
        values.iter().try_for_each(|value| {
            let text = value.as_str().map_or_else(|| value.to_string(), String::from);
            options::set(&mut self.groups_mut(), name, &text).ok()
        })
    }
}

impl StartedRun<'_> {
    /// What the output is to record: the game, whose turn it is, the order of the cells, and what had to be
    /// said of the layout.
    pub(crate) fn rules_to_store(&self) -> String {
        let (mut batch, plan, reading) = (self.batch.clone(), &self.plan, &self.feed.reading);
        let (Batch { game, read, .. }, rules) = (&mut batch, &plan.scope.rules);
        (game.size, game.line) = (Some(rules.game.size()), Some(rules.game.line()));
        // A list of moves may name another starter than the one assumed, and its boards then have that one.
        game.first = if plan.games.each_move { game.first } else { Some(rules.first) };
        game.gravity = rules.game.has_gravity();
        (read.no_misere, read.no_gravity) = (true, true);

        if plan.checker.is_history {
            (read.order, read.code) = (None, None);
        } else {
            // `base` is that of the graded column, and the next run may grade another.
            read.base = None;
            // The order is recorded even if it was detected: the rows that are kept may be too few to detect it again.
            read.order = read.order.or(Some(reading.layout.order).filter(|&order| order != CellOrder::Rows));
        }

        // Its columns are recorded as x, o and empty, cell by cell.
        if reading.layout.form == Form::OneHot {
            (read.marks, read.planes) = (None, None);
        }

        // By name, since columns may be dropped or moved later.
        let named = |columns: &[usize]| Some(plan.header.describe(columns));
        if let Some(sides) = &plan.sides {
            *match sides.role {
                SideRole::Turn => &mut read.turn,
                SideRole::Moved => &mut read.moved,
                SideRole::Starter => &mut read.starter,
            } = named(&[sides.column]);
        }
        let (said, layout) = (self.batch.stated(), self.batch.stored_names(Stored::Layout));
        if plan.games.each_move || plan.games.makes_boards {
            let board = plan.added.columns.iter().position(|&column| column == Column::Board);
            let board = board.map(|place| plan.added.names[place].as_str().into());
            let ReadOptions { turn, moved, starter, no_misere, no_gravity, .. } = read.clone();
            *read = ReadOptions { board, turn, moved, starter, no_misere, no_gravity, ..Default::default() };
        } else if read.order.is_some() || layout.iter().any(|&name| said.contains_key(name)) {
            *(if plan.checker.is_history { &mut read.history } else { &mut read.board }) =
                named(&reading.layout.columns);
        }
        Value::Object(batch.stated()).to_string()
    }
}

/// The options that the sources of a run record, and the batch as the user gave it.
#[derive(Debug)]
pub(crate) struct StoredRules {
    said: Batch,
    options: Options,
}

fn unknown(rules: &str) -> io::Error {
    io::Error::other(format!("it records rules that inarow doesn't know: {}", excerpt(rules.as_bytes())))
}

impl StoredRules {
    /// The options that `table` records and the user has not overruled. Fails if an earlier file has others.
    fn agreeing(&self, table: &dyn Table) -> io::Result<Option<Options>> {
        let Some(text) = table.schema().metadata().get(KEY).cloned() else { return Ok(None) };
        let options = self
            .said
            .not_overruled(serde_json::from_str(&text).map_err(|_| unknown(&text))?, &table.header());
        for (name, value) in &options {
            if let Some(earlier) = self.options.get(name).filter(|&earlier| earlier != value) {
                let [value, earlier] = [value, earlier].map(|it| match it {
                    Value::Null => "nothing".into(),
                    _ => excerpt(it.to_string().as_bytes()),
                });
                return Err(io::Error::other(format!(
                    "it records {value} for `{name}`, and an earlier file {earlier}. Give each a run of its own, \
                     or state what holds for both"
                )));
            }
        }
        Ok(Some(options))
    }
}

impl Batch {
    /// Opens the folders among the sources, and returns the batch under the rules that the sources record.
    pub(crate) fn under_stored_rules(&self, run: &mut Run) -> Result<Batch, Error> {
        check_options(self, &[])?;
        run.sources = open_folders(std::mem::take(&mut run.sources))
            .map_err(|(name, cause)| Error::in_source(&name)(cause))?;
        if let Some(first) = run.sources.first_mut() {
            let name = first.name.clone();
            first.look_inside().map_err(Error::in_source(&name))?;
        }
        let mut stored = StoredRules { said: self.without_stored_layout(), options: Options::new() };
        let mut batch = None;
        let tables =
            for_each_file(run.sources.iter_mut().collect(), |source| source.is_table().then_some(source));
        for source in tables.into_iter().flatten() {
            let Some(table) = source.table().map_err(Error::in_source(&source.name))? else { continue };
            if let Some(options) = stored.agreeing(&*table).map_err(Error::in_source(&source.name))? {
                let batch = batch.get_or_insert_with(|| stored.said.clone());
                for (name, value) in options.iter().filter(|(_, value)| !value.is_null()) {
                    batch
                        .set_stored(name, value)
                        .ok_or_else(|| unknown(&format!("{name}: {value}")))
                        .map_err(Error::in_source(&source.name))?;
                }
                stored.options.extend(options);
            }
        }
        Ok(Batch { stored: Some(Arc::new(stored)), ..batch.unwrap_or_else(|| self.clone()) }.under_preset())
    }

    /// Fails unless the rules that `table` records are in force. Those of a later source that is
    /// compressed, or comes through a pipe, show only once the run has begun.
    pub(crate) fn check_stored_rules(&self, table: &dyn Table) -> io::Result<()> {
        let Some(stored) = &self.stored else { return Ok(()) };
        let is_new =
            |(name, value): (&String, &Value)| !value.is_null() && !stored.options.contains_key(name);
        match stored.agreeing(table)?.is_some_and(|options| options.iter().any(is_new)) {
            true => Err(io::Error::other("it records rules that the files before it don't. Name it first")),
            false => Ok(()),
        }
    }

    /// The batch without the layout that another file has recorded. That doesn't hold for a file which
    /// records its own.
    fn without_stored_layout(&self) -> Batch {
        let ReadOptions { board, history, marks, planes, base, order, code, extract, .. } =
            self.stored.as_ref().map_or(&self.read, |stored| &stored.said.read).clone();
        let read =
            ReadOptions { board, history, marks, planes, base, order, code, extract, ..self.read.clone() };
        Batch { read, stored: None, ..self.clone() }
    }

    /// Those of the `stored` options of a table that the user has not overruled.
    fn not_overruled(&self, mut stored: Options, header: &Header) -> Options {
        let said = self.clone().under_preset().stated();
        let (turn, layout) = (self.stored_names(Stored::Turn), self.stored_names(Stored::Layout));
        if said.get("size").is_some_and(|size| stored.get("size") != Some(size)) {
            return Options::new();
        }
        let columns = |options: &Options, names: &[&str]| {
            let named = names.iter().find_map(|&name| options.get(name)?.as_str())?;
            Some(header.resolve(&Columns::from(named)).ok())
        };
        let has_other_boards = columns(&stored, &BOARDS).is_some_and(|own| {
            own.is_none()
                || columns(&said, &BOARDS).is_some_and(|asked| asked != own)
                || self.audits.each_move && stored.contains_key("board")
        });
        let says_turn = self.read.no_turn || turn.iter().any(|&name| said.contains_key(name));
        let says_board = BOARDS.iter().any(|&name| said.contains_key(name));
        // Under `each_move`, the moves tell the turn.
        let tells_turn =
            |name: &&str| ["to_move", "turn", "moved"].contains(name) && stored.contains_key(*name);
        let is_turn_void = says_turn
            || columns(&stored, &SIDE_COLUMNS) == Some(None)
            || self.audits.each_move && turn.iter().any(tells_turn);
        // A file may record these beside a history, on which they had no effect.
        if stored.contains_key("history") || said.contains_key("history") {
            stored.retain(|name, _| !OF_CELLS.contains(&name.as_str()));
        }
        // Files must also agree in what they don't say of the turn and the spelling.
        for &name in turn.iter().chain(&layout).filter(|name| !BOARDS.contains(name)) {
            stored.entry(name).or_insert(Value::Null);
        }
        stored.retain(|name, _| {
            !(said.contains_key(name)
                || is_turn_void && turn.contains(&&**name)
                || has_other_boards && layout.contains(&&**name)
                || says_board && BOARDS.contains(&&**name))
        });
        stored
    }
}
