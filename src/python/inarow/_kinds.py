"""Telling what kind of data a caller has given. No library is imported that the caller hasn't."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Mapping, Sized
from typing import Any

import pyarrow as pa

from . import _engine
from ._frames import ArrowFrame, BatchFrame, Frame
from ._object_columns import PlainFrame


def is_from(data: object, module: str, *classes: str) -> bool:
    return module in sys.modules and any(
        isinstance(data, getattr(sys.modules[module], name)) for name in classes
    )


def is_dask(data: object) -> bool:
    return is_from(data, "dask.dataframe", "DataFrame", "Series")


def is_lazy(data: object) -> bool:
    return is_from(data, "polars", "LazyFrame")


def without_series(data: Any) -> Any:  # noqa: ANN401
    """A series as a frame of one column, and anything else as it is."""
    if any(is_from(data, module, "Series") for module in ("pandas", "polars", "dask.dataframe")):
        return data.to_frame("board" if data.name in (None, "") else data.name)
    return data


def paths_in(data: Any) -> list[str] | None:  # noqa: ANN401
    """The files that `data` names. Strings in a list are boards, unless the first is a file."""
    if isinstance(data, str | os.PathLike):
        return [os.fsdecode(data)]
    first = data[0] if isinstance(data, list | tuple) and data else None
    if isinstance(first, os.PathLike) or (isinstance(first, str) and os.path.isfile(first)):
        return [os.fsdecode(path) for path in data]
    return None


def frame_of(data: Any) -> Frame:  # noqa: ANN401
    """Brings a lazy frame into memory."""
    data = without_series(data.compute() if is_dask(data) else data.collect() if is_lazy(data) else data)
    if is_from(data, "pandas", "DataFrame"):
        from ._pandas import PandasFrame

        return PandasFrame(data)
    if is_from(data, "polars", "DataFrame"):
        from ._polars import PolarsFrame

        return PolarsFrame(data)
    if is_from(data, "numpy", "ndarray"):
        from ._numpy import NumpyFrame

        return NumpyFrame(data)
    if isinstance(data, pa.RecordBatch):
        return BatchFrame(data)
    if isinstance(data, pa.Array | pa.ChunkedArray):
        return ArrowFrame(pa.table({"board": data}))
    if hasattr(data, "__arrow_c_stream__"):
        return ArrowFrame(data if isinstance(data, pa.Table) else pa.table(data))
    return PlainFrame(_columns(data))


def _columns(data: object) -> dict[str, Any]:
    if isinstance(data, Mapping):
        if any(isinstance(column, str) or not isinstance(column, Iterable) for column in data.values()):
            raise _engine.Error("a dict must hold columns; put a single row in a list")
        return {
            str(name): column if isinstance(column, Sized) else list(column) for name, column in data.items()
        }
    if not isinstance(data, Iterable) or isinstance(data, bytes) or hasattr(data, "read"):
        raise TypeError(f"expected a frame, an array or list of boards, or a path, not {type(data).__name__}")
    rows = data if isinstance(data, list) else list(data)
    if rows and isinstance(rows[0], Mapping):
        keys = {key: None for row in rows for key in row}
        return _columns({key: [row.get(key) for row in rows] for key in keys})
    return {"board": rows}
