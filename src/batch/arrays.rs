//! Runs whose rows come out as Arrow arrays.

use std::io::Write;

use arrow_schema::Schema;

use super::Error;
use super::start::PreparedRun;
use super::stored_rules;
use crate::input::Table;
use crate::output::{ArrayWriter, CopySink, Footer, MoveForm, ParquetSink, input_schema};
use crate::stats::PartialSummary;

impl PreparedRun<'_> {
    fn array_writer(&self, with_inputs: bool, moves: MoveForm) -> ArrayWriter {
        let PreparedRun { feed, plan, .. } = self;
        let inputs = with_inputs.then(|| input_schema(feed.table(), &plan.header, feed.has_later_sources()));
        let mut inputs = inputs.unwrap_or_else(Schema::empty);
        inputs.metadata.insert(stored_rules::KEY, self.rules_to_store());
        ArrayWriter::new(inputs, &plan.added, moves)
    }

    /// The footer of each source from the open one on, if it is a Parquet file.
    fn footers(&self) -> impl Iterator<Item = (&str, Option<Footer>)> {
        let of = |table: &dyn Table| table.parquet_file().map(Footer::of);
        let later = self.feed.later_sources().iter();
        let later =
            later.map(move |source| (&*source.name, source.table().ok().flatten().and_then(|it| of(&*it))));
        [(&*self.feed.part.name, self.feed.table().and_then(of))].into_iter().chain(later)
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
        let (mut first, mut are_alike, mut has_index, mut delicate) = (None, true, false, None);
        for (name, footer) in self.footers() {
            let Some(footer) = footer else {
                are_alike = false;
                continue;
            };
            has_index |= footer.range_index().is_some();
            delicate = delicate.or(footer.needs_copying().map(|what| (name.to_owned(), what)));
            are_alike &= first.as_ref().is_none_or(|first| footer.is_like(first));
            first.get_or_insert(footer);
        }
        if let Some(first) = first.filter(|_| are_alike) {
            let writes_index = has_index && self.moves_rows(keeps_rows);
            let sink = CopySink::new(output, &first, self.array_writer(false, MoveForm::List), writes_index);
            return self.run(sink.map_err(Error::Output)?);
        }
        if let Some((name, what)) = delicate {
            let cause = format!(
                "its {what} would change, as the inputs don't all have the same types. Give each a run of its own"
            );
            return Err(Error::in_source(&name)(std::io::Error::other(cause)));
        }
        let sink = ParquetSink::new(output, self.array_writer(true, MoveForm::List));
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
    ) -> Result<(arrow_schema::SchemaRef, crate::output::Collected, crate::Summary), Error> {
        let batch = self.under_stored_rules(&mut run)?;
        let started = batch.start(run, super::plan::Goal::Rows)?;
        let (mut writer, mut collected) = (started.array_writer(with_inputs, moves), Default::default());
        writer.tells_kept = !with_inputs && !self.keeps_rows();
        for (number, (name, footer)) in started.footers().enumerate() {
            let Some(footer) = footer else { continue };
            if footer.range_index().is_some() && started.moves_rows(self.keeps_rows()) {
                let cause = "its pandas index would be lost. Read it with pandas, and give the frame";
                return Err(Error::in_source(name)(std::io::Error::other(cause)));
            }
            if number == 0 {
                footer.mend(std::sync::Arc::make_mut(&mut writer.schema));
            }
        }
        let schema = writer.schema.clone();
        let partial = started.run(crate::output::MemorySink::new(writer, &mut collected))?;
        Ok((schema, collected, partial.finish()))
    }
}
