//! Rows with their answers, as record batches.

use std::io;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{Field, Schema, SchemaRef};

use super::added::{ColumnBuilder, MoveForm};
use super::inputs;
use super::metadata::updated_metadata;
use super::row_columns::RowColumnBuilder;
use super::store::Store;
use crate::input::{InputError, Records, Syntax};
use crate::output::{AddedColumns, Column, Rows, Writer};

/// The rows of one task.
#[derive(Default)]
pub struct ArrowChunk {
    pub batches: Vec<RecordBatch>,
    /// The index in the input of each row; see [`ArrayWriter::tells_kept`].
    pub kept: Vec<usize>,
}

#[derive(Clone)]
pub struct ArrayWriter {
    /// The input's columns, if they are written, and then the added ones.
    pub schema: SchemaRef,
    /// Whether to fill in [`ArrowChunk::kept`], for a caller who picks from the input's columns itself.
    pub tells_kept: bool,
    /// The input's column with lists of moves, if it has one.
    pub history: Option<usize>,
    pub(super) store: Store,
    added: AddedColumns,
    columns: Vec<Builder>,
    /// The input's columns for each set of records since the last chunk.
    inputs: Vec<Vec<ArrayRef>>,
}

#[derive(Clone)]
enum Builder {
    OfAnswer(ColumnBuilder),
    OfRow(RowColumnBuilder),
}

impl Builder {
    fn finish(&mut self, store: &mut Store) -> ArrayRef {
        match self {
            Builder::OfAnswer(builder) => builder.finish(store),
            Builder::OfRow(builder) => builder.finish(),
        }
    }
}

impl ArrayWriter {
    /// Writes the added columns after those of `input`, which may have none.
    pub fn new(input: Schema, added: &AddedColumns, moves: MoveForm) -> ArrayWriter {
        let builder = |&column: &Column| match column.is_of_row() {
            true => Builder::OfRow(RowColumnBuilder::new(column)),
            false => Builder::OfAnswer(ColumnBuilder::new(column, &added.game, moves)),
        };
        let mut columns = Vec::from_iter(added.columns.iter().map(builder));
        let (added_fields, mut store) = (columns.iter_mut().zip(&added.names), Store::default());
        let added_fields = added_fields.map(|(column, name)| {
            Arc::new(Field::new(name, column.finish(&mut store).data_type().clone(), true))
        });
        let fields = Vec::from_iter(input.fields().iter().cloned().chain(added_fields));
        let metadata = updated_metadata(&input.metadata, input.fields(), &fields[input.fields().len()..]);
        let schema = Arc::new(Schema::new_with_metadata(fields, metadata));
        ArrayWriter {
            schema,
            tells_kept: false,
            history: None,
            store,
            added: added.clone(),
            columns,
            inputs: Vec::new(),
        }
    }

    /// The added columns of the rows since the last call.
    pub fn finish_added(&mut self) -> Vec<ArrayRef> {
        self.columns.iter_mut().map(|column| column.finish(&mut self.store)).collect()
    }

    /// How many of the input's columns are written.
    pub fn input_width(&self) -> usize {
        self.schema.fields().len() - self.columns.len()
    }
}

impl Writer for ArrayWriter {
    type Product = ArrowChunk;

    fn write(
        &mut self,
        records: &mut Records,
        _: Syntax,
        rows: Rows,
        chunk: &mut ArrowChunk,
    ) -> Result<(), InputError> {
        if self.input_width() > 0 {
            let fields = &self.schema.fields()[..self.input_width()];
            self.inputs.push(inputs::arrays(records, rows, fields, self.history)?);
        }
        for column in &mut self.columns {
            match column {
                Builder::OfAnswer(builder) => builder.push(&self.added, rows),
                Builder::OfRow(builder) => builder.push(&self.added, records, rows)?,
            }
        }
        if self.tells_kept {
            rows.extend_places(records, &mut chunk.kept);
        }
        Ok(())
    }

    fn seal(&mut self, chunk: &mut ArrowChunk) -> io::Result<()> {
        let added = self.finish_added();
        let mut start = 0;
        for arrays in &mut self.inputs {
            let rows = arrays[0].len();
            arrays.extend(added.iter().map(|array| array.slice(start, rows)));
            start += rows;
        }
        if self.input_width() == 0 {
            self.inputs.push(added);
        }
        let batches =
            self.inputs.drain(..).map(|arrays| RecordBatch::try_new(Arc::clone(&self.schema), arrays));
        chunk.batches = batches.collect::<Result<_, _>>().map_err(io::Error::other)?;
        Ok(())
    }
}
