//! Runs whose rows come out as Arrow arrays.

use std::io::{self, Write};
use std::sync::Arc;

use arrow_schema::{DataType, Field, Schema};

use super::Error;
use super::plan::start::StartedRun;
use super::plan::stored_rules;
use crate::input::{Form, Layout, Table};
use crate::output::{ArrayWriter, CopySink, Footer, MoveForm, ParquetSink, input_schema};
use crate::stats::PartialSummary;

/// What the footers of the sources say.
#[derive(Default)]
struct Footers {
    /// The first Parquet file's footer, joined with those of the later ones.
    joined: Option<Footer>,
    /// Whether some source is not Parquet, or has other types than the first.
    differ: bool,
    has_index: bool,
    /// The first source with a range index that arrays don't hold.
    hidden_index: Option<String>,
    /// The first source with a column that would change as an Arrow array, and a description of that column.
    needs_copying: Option<(String, String)>,
}

fn refusal(source: &str, cause: impl Into<String>) -> Error {
    Error::in_source(source)(io::Error::other(cause.into()))
}

impl StartedRun<'_> {
    /// Writes the added columns after `inputs`.
    fn array_writer(&self, mut inputs: Schema, moves: MoveForm) -> ArrayWriter {
        inputs.metadata.insert(stored_rules::KEY, self.rules_to_store());
        let mut writer = ArrayWriter::new(inputs, &self.plan.added, moves);
        if let Layout { form: Form::History { .. }, columns, .. } = &self.feed.reading.layout
            && let [column] = columns[..]
        {
            writer.history = Some(column);
        }
        writer
    }

    /// The types of the first source. A column that has none there, as it is all null, takes a later one's.
    fn input_schema(&self, footers: &Footers) -> Schema {
        let StartedRun { feed, plan, .. } = self;
        let mut schema = input_schema(feed.table(), &plan.header, feed.has_later_sources());
        let mut later = feed.later.as_slice().iter().filter_map(|source| source.table().ok()?);
        while schema.fields().iter().any(|field| field.data_type().is_null())
            && let Some(later) = later.next().map(|table| table.schema())
        {
            let typed = |field: &Arc<Field>| match (field.data_type(), later.fields().find(field.name())) {
                (DataType::Null, Some((_, other))) => Field::clone(other).with_nullable(true),
                _ => Field::clone(field),
            };
            schema.fields = schema.fields().iter().map(typed).collect();
        }
        if let Some(footer) = &footers.joined
            && feed.table().is_some()
        {
            footer.describe_for_pandas(&mut schema);
        }
        schema
    }

    /// The footer of each source from the open one on, if it is a Parquet file.
    fn each_footer(&self) -> impl Iterator<Item = (&str, Option<Footer>)> {
        let of = |table: &dyn Table| table.parquet_file().map(Footer::of);
        let later = self.feed.later.as_slice().iter();
        let later =
            later.map(move |source| (&*source.name, source.table().ok().flatten().and_then(|it| of(&*it))));
        [(&*self.feed.source.name, self.feed.table().and_then(of))].into_iter().chain(later)
    }

    fn footers(&self) -> Result<Footers, Error> {
        let mut all = Footers::default();
        for (name, footer) in self.each_footer() {
            let Some(footer) = footer else {
                all.differ = true;
                continue;
            };
            all.has_index |= footer.range_index.is_some();
            all.hidden_index = all.hidden_index.or(footer.has_hidden_index().then(|| name.into()));
            all.needs_copying = all.needs_copying.or(footer.needs_copying().map(|what| (name.into(), what)));
            match &mut all.joined {
                Some(first) => {
                    all.differ |= !footer.is_like(first);
                    first
                        .join(&footer)
                        .map_err(|cause| refusal(name, cause + ". Give each a run of its own"))?;
                }
                None => all.joined = Some(footer),
            }
        }
        Ok(all)
    }

    /// Whether a row may get another number than it has in its source.
    fn moves_rows(&self, keeps_rows: bool) -> bool {
        !keeps_rows || self.feed.has_later_sources()
    }

    /// `keeps_rows` tells whether each row of the input is written once.
    pub fn write_parquet(
        self,
        output: &mut (dyn Write + Send),
        keeps_rows: bool,
    ) -> Result<PartialSummary, Error> {
        let footers = self.footers()?;
        if let Some(first) = &footers.joined
            && !footers.differ
        {
            if let Some(column) = first.column_of_unknown_type() {
                let cause = format!(
                    "its column `{column}` has a type that inarow can't write as Parquet; write CSV or JSON Lines"
                );
                return Err(refusal(&self.feed.source.name, cause));
            }
            let writes_index = footers.has_index && self.moves_rows(keeps_rows);
            let writer = self.array_writer(Schema::empty(), MoveForm::List);
            return self.run(CopySink::new(output, first, writer, writes_index).map_err(Error::Output)?);
        }
        if let Some((name, what)) = &footers.needs_copying {
            let cause = format!(
                "its {what} would change, as the inputs don't all have the same types. Give each a run of its own"
            );
            return Err(refusal(name, cause));
        }
        let sink = ParquetSink::new(output, self.array_writer(self.input_schema(&footers), MoveForm::List));
        self.run(sink.map_err(Error::Output)?)
    }
}

impl super::Batch {
    /// Whether each row of the input is written once.
    pub(super) fn keeps_rows(&self) -> bool {
        self.write.keep.is_empty() && self.write.unique.is_none() && !self.audits.each_move
    }

    /// Keeps the added columns in memory, perhaps after the input's own.
    #[cfg(feature = "python")]
    pub(crate) fn collect(
        &self,
        mut run: super::Run,
        with_inputs: bool,
        moves: MoveForm,
    ) -> Result<((arrow_schema::SchemaRef, crate::output::Collected), crate::Summary), Error> {
        let batch = self.under_stored_rules(&mut run)?;
        let started = batch.start(run, super::plan::Goal::Rows)?;
        let footers = started.footers()?;
        if let Some(name) = &footers.hidden_index
            && started.moves_rows(self.keeps_rows())
        {
            return Err(refusal(
                name,
                "its pandas index would be lost. Read it with pandas, and give the frame",
            ));
        }
        let inputs = if with_inputs { started.input_schema(&footers) } else { Schema::empty() };
        let (mut writer, mut collected) = (started.array_writer(inputs, moves), Default::default());
        writer.tells_kept = !with_inputs && !self.keeps_rows();
        let schema = writer.schema.clone();
        let partial = started.run(crate::output::MemorySink::new(writer, &mut collected))?;
        Ok(((schema, collected), partial.finish()))
    }
}
