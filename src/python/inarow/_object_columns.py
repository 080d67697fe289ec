"""Columns of Python objects, which come back in a PyArrow table with the values that they had."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from datetime import time
from decimal import Decimal
from itertools import accumulate
from types import NoneType
from typing import Any

import pyarrow as pa

from . import _engine
from ._frames import ArrowFrame, Frame, as_arrow, is_arrow, to_arrow


class PlainFrame(Frame):
    def __init__(self, columns: Mapping[str, Any]) -> None:
        if len({len(column) for column in columns.values()}) > 1:
            raise _engine.Error("the columns of a dict must be of one length")
        self.columns = columns
        self.readable = ArrowFrame(pa.table({name: to_arrow(column) for name, column in columns.items()}))

    def __len__(self) -> int:
        return len(self.readable)

    def labels(self) -> Sequence[Hashable]:
        return list(self.columns)

    def column(self, place: int) -> pa.ChunkedArray:
        return self.readable.column(place)

    def take(self, rows: list[int]) -> Frame:
        return self.readable.take(rows)

    def extend(self, added: pa.Table, kept: pa.ChunkedArray | None) -> pa.Table:
        arrays = {}
        for (name, column), read in zip(self.columns.items(), self.readable.table.columns, strict=True):
            # Strings were read as they are, unless something among them became a null.
            is_exact = read.type == pa.string() and read.null_count == 0
            try:
                arrays[name] = read if is_exact else _exact(column)
            except _NO_TYPE as cause:
                raise _engine.Error(
                    f"column {name} has a value that a PyArrow table can't hold ({cause}); give a pandas frame"
                ) from None
        return ArrowFrame(pa.table(arrays)).extend(added, kept)


_NO_TYPE = (pa.ArrowException, TypeError, ValueError, OverflowError)


def _exact(values: Any) -> pa.Array | pa.ChunkedArray:  # noqa: ANN401
    """PyArrow would refuse values of several types, or turn them into one: 1 beside 0.5 into 1.0, say."""
    if is_arrow(values):
        return as_arrow(values)
    if getattr(values, "dtype", object) != object and getattr(values, "ndim", 1) == 1:
        return pa.array(values)
    # The passes below take ten times as long as PyArrow does.
    if set(map(type, values)) - {NoneType} in ({str}, {int}, {float}, {bool}):
        with suppress(OverflowError, pa.ArrowInvalid):
            return pa.array(values if isinstance(values, list) else list(values))
    # PyArrow takes no array of several dimensions.
    values = [list(value) if getattr(value, "ndim", 0) > 1 else value for value in values]
    kinds = list(dict.fromkeys(_kind(value) for value in values if value is not None))
    if len(kinds) > 1:
        return _union(values, kinds)
    is_null = pa.array([value is None for value in values], pa.bool_())
    if kinds == [list] or kinds == [tuple]:
        offsets = pa.array([0, *accumulate(len(value or ()) for value in values)], pa.int32())
        items = _exact([item for value in values for item in value or ()])
        return pa.ListArray.from_arrays(offsets, items, mask=is_null)
    if kinds == [dict] and (keys := list({key: None for value in values for key in value or ()})):
        fields = [_exact([value.get(key) if value else None for value in values]) for key in keys]
        return pa.StructArray.from_arrays(fields, keys, mask=is_null)
    if any(isinstance(value, time) and value.tzinfo for value in values):
        raise ValueError("a time of day with a zone")
    if any(getattr(value, "nanosecond", 0) or getattr(value, "nanoseconds", 0) for value in values):
        # Of pandas' times and durations, PyArrow would keep only the microseconds.
        kind = pa.array(values).type
        is_time = pa.types.is_timestamp(kind)
        return pa.array(values, pa.timestamp("ns", kind.tz) if is_time else pa.duration("ns"))
    try:
        return pa.array(values)
    except (OverflowError, pa.ArrowInvalid):
        if kinds != [int]:
            raise
        return pa.array([value if value is None else Decimal(value) for value in values])


def _kind(value: object) -> object:
    """Times are alike only in one zone."""
    zone = getattr(value, "tzinfo", None)
    return type(value) if zone is None else (type(value), str(zone))


def _union(values: list[Any], kinds: list[object]) -> pa.Array:
    groups: list[list[Any]] = [[] for _ in kinds]
    codes, offsets = [], []
    for value in values:
        codes.append(0 if value is None else kinds.index(_kind(value)))
        offsets.append(len(groups[codes[-1]]))
        groups[codes[-1]].append(value)
    members = [_exact(group) for group in groups]
    return pa.UnionArray.from_dense(pa.array(codes, pa.int8()), pa.array(offsets, pa.int32()), members)
