//! Tables to and from Python, by the Arrow PyCapsule interface. No data is copied.

use std::ffi::CStr;
use std::io;
use std::sync::Arc;

use arrow_array::ffi_stream::{FFI_ArrowArrayStream, RecordBatchStreamReader};
use arrow_array::{RecordBatch, RecordBatchIterator, UInt64Array};
use arrow_schema::SchemaRef;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use super::error::refusal;
use crate::input::{LentFrame, Source};

const NAME: &CStr = c"arrow_array_stream";

/// A table on its way to Python.
#[pyclass(frozen, module = "inarow._engine")]
pub struct Stream {
    pub schema: SchemaRef,
    pub batches: Vec<RecordBatch>,
}

#[pymethods]
impl Stream {
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        // The interface lets a producer keep its own schema.
        _ = requested_schema;
        let reader =
            RecordBatchIterator::new(self.batches.clone().into_iter().map(Ok), Arc::clone(&self.schema));
        PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(Box::new(reader)), NAME)
    }
}

fn import(table: &Bound<PyAny>) -> PyResult<Stream> {
    let capsule = table.call_method0("__arrow_c_stream__")?.cast_into::<PyCapsule>()?;
    let pointer = capsule.pointer_checked(Some(NAME))?;
    // SAFETY: a capsule of that name holds an `ArrowArrayStream`, which its consumer may move out.
    let reader = unsafe { RecordBatchStreamReader::from_raw(pointer.cast().as_ptr()) }.map_err(refusal)?;
    let schema = arrow_array::RecordBatchReader::schema(&reader);
    Ok(Stream { schema, batches: reader.collect::<Result<_, _>>().map_err(refusal)? })
}

/// Some rows of a table, which ascend. Unlike PyArrow's own `take`, it doesn't join all chunks first.
#[pyfunction]
pub fn take(table: &Bound<PyAny>, rows: Vec<u64>) -> PyResult<Stream> {
    let (Stream { schema, batches }, mut start) = (import(table)?, 0);
    let taken = batches.iter().filter_map(|batch| {
        let first = start;
        start += batch.num_rows() as u64;
        let own = &rows[rows.partition_point(|&row| row < first)..rows.partition_point(|&row| row < start)];
        let places = UInt64Array::from_iter_values(own.iter().map(|row| row - first));
        (!own.is_empty()).then(|| arrow_select::take::take_record_batch(batch, &places))
    });
    Ok(Stream { schema, batches: taken.collect::<Result<_, _>>().map_err(refusal)? })
}

/// What a key of a table's metadata is to hold once it has the `added` columns after its `own`, if anything.
#[pyfunction]
pub fn updated_value(
    key: &str,
    value: &str,
    own: Vec<String>,
    added: &Bound<PyAny>,
) -> PyResult<Option<String>> {
    let own = Vec::from_iter(own.iter().map(String::as_str));
    Ok(crate::output::updated_value(key, value, &own, import(added)?.schema.fields()))
}

/// A source for an `inarow._frames.Loan`.
pub fn borrow(loan: &Bound<PyAny>) -> PyResult<Source<'static>> {
    let Stream { schema, batches } = import(&loan.getattr("sample")?)?;
    let sample = arrow_select::concat::concat_batches(&schema, &batches).map_err(refusal)?;
    let select = loan.getattr("select")?.unbind();
    let select = move |columns: &[usize]| {
        let selected = Python::attach(|py| import(&select.bind(py).call1((columns,))?));
        selected.map(|stream| stream.batches).map_err(io::Error::other)
    };
    let frame = LentFrame { sample, rows: loan.getattr("rows")?.extract()?, select: Box::new(select) };
    Ok(Source::of_table(loan.getattr("name")?.extract()?, Arc::new(frame)))
}
