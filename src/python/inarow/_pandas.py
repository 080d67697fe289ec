"""pandas frames."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from ._frames import Frame, to_arrow
from ._job import Job
from ._numpy import bits_of, matrix_of

_NULLABLE = {
    pa.int32(): pd.Int32Dtype(),
    pa.int64(): pd.Int64Dtype(),
    pa.bool_(): pd.BooleanDtype(),
    pa.string(): pd.StringDtype("pyarrow"),
}


class PandasFrame(Frame):
    moves_as_bits = True

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame

    def __len__(self) -> int:
        return len(self.frame)

    def labels(self) -> Sequence[Hashable]:
        return list(self.frame.columns)

    def column(self, place: int) -> pa.Array | pa.ChunkedArray:
        return to_arrow(self.frame.iloc[:, place])

    def take(self, rows: list[int]) -> PandasFrame:
        return PandasFrame(self.frame.iloc[rows])

    def extend(self, added: pa.Table, kept: pa.ChunkedArray | None) -> pd.DataFrame:
        frame = (self.frame if kept is None else self.frame.take(kept.to_numpy().astype(np.intp))).copy(
            deep=False
        )
        first = int(added.schema.metadata[b"number_from"])
        for name, column in zip(added.column_names, added.columns, strict=True):
            array = self.array_of(column, first)
            label = (name, *[""] * (levels - 1)) if (levels := frame.columns.nlevels) > 1 else name
            # With the very same index, the values go in by position.
            values = pd.Series(array, frame.index, array.dtype, copy=False)
            frame.insert(len(frame.columns), label, values, allow_duplicates=True)
        return frame

    def array_of(self, column: pa.ChunkedArray, first: int) -> Any:  # noqa: ANN401
        return _array(column, first)


class _ListType(pd.ArrowDtype):
    """Arrow's lists, under a name that pandas can read back. It records that name in Parquet, and fails on their own."""

    def __str__(self) -> str:
        return "object"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, pd.ArrowDtype) and bool(other.pyarrow_dtype == self.pyarrow_dtype)

    def __hash__(self) -> int:
        return hash(pd.ArrowDtype(self.pyarrow_dtype))


class _Lists(pd.arrays.ArrowExtensionArray):
    @property
    def dtype(self) -> pd.ArrowDtype:
        own = cast(pd.ArrowDtype, super().dtype)
        return _ListType(own.pyarrow_dtype) if pa.types.is_list(own.pyarrow_dtype) else own


class Partition(PandasFrame):
    """One of Dask's, which can't write a column of tuples. So it gets Arrow's lists."""

    moves_as_bits = False

    def array_of(self, column: pa.ChunkedArray, first: int) -> Any:  # noqa: ANN401
        if pa.types.is_list(column.type):
            return _Lists(column)
        return _array(column, first)


def analyze_partition(partition: pd.DataFrame, job: Job) -> Any:  # noqa: ANN401
    return job.analyze(Partition(partition))


def _array(column: pa.ChunkedArray, first: int) -> Any:  # noqa: ANN401
    if pa.types.is_list(column.type):
        return _tuples_of_lists(column.combine_chunks())
    if pa.types.is_fixed_size_binary(column.type):
        return _tuples(np.concatenate([bits_of(chunk) for chunk in column.chunks]), first)
    if pa.types.is_dictionary(column.type):
        codes = np.concatenate([_codes(chunk.indices) for chunk in column.chunks])
        return pd.Categorical.from_codes(
            codes, pd.Index(column.chunk(0).dictionary.to_pylist()), validate=False
        )
    if column.type == pa.int8():
        is_null = np.concatenate([_is_null(chunk) for chunk in column.chunks])
        return pd.arrays.IntegerArray(np.concatenate([_bytes(chunk) for chunk in column.chunks]), is_null)
    return column.to_pandas(types_mapper=_NULLABLE.get).array


def _codes(indices: pa.Array) -> NDArray[np.int8]:
    """pandas has -1 for a null, where the engine has 0."""
    return _bytes(indices) - _is_null(indices).view(np.int8) if indices.null_count else _bytes(indices)


# These two are many times quicker than PyArrow's own conversions.
def _bytes(numbers: pa.Array) -> NDArray[np.int8]:
    return np.frombuffer(numbers.buffers()[1] or b"", np.int8, len(numbers), numbers.offset)


def _is_null(values: pa.Array) -> NDArray[np.bool_]:
    if not values.null_count:
        return np.zeros(len(values), bool)
    bits = np.unpackbits(~np.frombuffer(values.buffers()[0], np.uint8), bitorder="little")
    return bits[values.offset : values.offset + len(values)].view(bool)


def _tuples(moves: NDArray[Any], first: int) -> NDArray[np.object_]:
    """Rows with the same cells share one tuple, in which the `first` cell has that number.

    pandas has a type for Arrow's lists too, but can't read it back from its own Parquet files.
    """
    if (sets := int(moves.max(initial=0)) + 1) < len(moves) // 100:
        # Making them all costs less than finding out which are used.
        codes, used = moves, np.arange(sets)
    else:
        codes, used = pd.factorize(moves)
    tuples: NDArray[np.object_] = np.full(len(used), None)
    for place, bits in enumerate(used.tolist()):
        tuples[place] = tuple(first + cell for cell in range(bits.bit_length()) if bits >> cell & 1) or None
    # `take` would first copy the codes as 64-bit numbers.
    rows: NDArray[np.object_] = tuples[codes]
    return rows


def _tuples_of_lists(lists: pa.Array) -> NDArray[np.object_]:
    """The same for lists of one length. Arrow finds the equal ones, as strings of bytes."""
    null, width = np.iinfo(np.int8).min, max(1, np.diff(lists.offsets).max(initial=0))
    matrix = matrix_of(lists, width).filled(null)
    as_bytes = pa.Array.from_buffers(pa.binary(width), len(lists), [None, pa.py_buffer(matrix)])
    encoded = as_bytes.dictionary_encode()
    tuples: NDArray[np.object_] = np.full(len(encoded.dictionary), None)
    for place, row in enumerate(encoded.dictionary.to_pylist()):
        items = tuple(None if item == null else item for item in memoryview(row).cast("b"))
        tuples[place] = None if items.count(None) == width else items
    return tuples.take(np.array(encoded.indices))
