"""What the engine needs of a frame in memory, whatever its kind."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from . import _engine

_RULES_KEY = b"inarow"
_LAYOUT = ("board", "history", "marks", "base", "order", "code", "extract")


@dataclass(frozen=True)
class Loan:
    """A frame as the engine sees it. Only the columns that it reads are ever converted."""

    name: str
    #: Some rows with every column, on which the layout is found.
    sample: pa.Table
    #: About how many rows there are, which decides whether a table is worth building.
    rows: int
    #: Gives all rows of the columns at some places.
    select: Callable[[list[int]], pa.Table]


class Frame(ABC):
    """The adapter for one kind of frame."""

    #: Whether moves are to come as a bit for each cell, in two bytes or eight, and not as lists.
    moves_as_bits = False

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def labels(self) -> Sequence[Hashable]:
        """What the columns are called."""

    @abstractmethod
    def column(self, place: int) -> pa.Array | pa.ChunkedArray: ...

    @abstractmethod
    def take(self, rows: list[int]) -> Frame:
        """Some rows, which ascend."""

    @abstractmethod
    def extend(self, added: pa.Table, kept: pa.ChunkedArray | None) -> object:
        """A frame of the caller's kind: the rows at the indices `kept`, with the `added` columns."""

    def implied(self, stated: Mapping[str, object]) -> dict[str, object]:
        """The keywords that follow from the frame's shape, beside those that are `stated`."""
        return {}

    def attach(self, keyword: str, value: object) -> object:
        """What a keyword that names columns is to say. An array of values may first become a column."""
        if getattr(value, "ndim", 0) > 1:
            raise _engine.Error(f"beside a frame, {keyword}= names columns; put these values in the frame")
        return value

    def select(self, places: Iterable[int]) -> pa.Table:
        labels, places = self.labels(), list(places)
        return pa.table(
            [self.column(place) for place in places], [name_of(labels[place]) for place in places]
        )

    def sample(self) -> pa.Table:
        return self.take(_engine.sample_rows(len(self))).select(range(len(self.labels())))


def name_of(label: Hashable) -> str:
    return "_".join(str(part) for part in label if part != "") if isinstance(label, tuple) else str(label)


def is_arrow(values: object) -> bool:
    """Whether a column has Arrow's types already. Python objects in pandas or Polars have none."""
    if hasattr(values, "iloc") or str(getattr(values, "dtype", "")) == "Object":
        return False
    return hasattr(values, "__arrow_c_stream__") or isinstance(values, pa.Array | pa.ChunkedArray)


def as_arrow(values: object) -> pa.Array | pa.ChunkedArray:
    return values if isinstance(values, pa.Array | pa.ChunkedArray) else pa.chunked_array(values)


def to_arrow(values: Any) -> pa.Array | pa.ChunkedArray:  # noqa: ANN401
    """Objects that have no one Arrow type, such as 0 among strings, become the text that JSON has for them."""
    try:
        return as_arrow(values) if is_arrow(values) else pa.array(values, from_pandas=True)
    except (pa.ArrowException, TypeError, ValueError, OverflowError):
        return pa.array([_spell(value) for value in values], pa.large_string())


def _spell(value: object) -> str:
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    try:
        return json.dumps(value, default=_object_columns, ensure_ascii=False).strip('"')
    except (TypeError, ValueError):
        return type(value).__name__


def _object_columns(value: Any) -> object:  # noqa: ANN401
    # No board has more than three flags for each of 64 cells.
    return value.tolist() if hasattr(value, "tolist") and getattr(value, "size", 0) <= 192 else str(value)


def _rules(table: pa.Table) -> dict[bytes, bytes]:
    """The metadata that records the rules."""
    return {key: value for key, value in (table.schema.metadata or {}).items() if key == _RULES_KEY}


def _metadata_with(table: pa.Table, added: pa.Table) -> dict[bytes, bytes]:
    """The metadata of `table`, with what it says of the schema brought up to date or left out."""
    metadata, names = {}, table.column_names
    for key, value in (table.schema.metadata or {}).items():
        text = value.decode(errors="replace")
        updated = _engine.updated_value(key.decode(errors="replace"), text, names, added.slice(0, 0))
        if updated is not None:
            metadata[key] = value if updated == text else updated.encode()
    return metadata


def rules_of(table: pa.Table) -> dict[str, Any]:
    """The rules that a table records. The engine reports those that can't be read."""
    try:
        return dict(json.loads(_rules(table)[_RULES_KEY]))
    except (KeyError, TypeError, ValueError):
        return {}


class ArrowFrame(Frame):
    def __init__(self, table: pa.Table) -> None:
        self.table = table

    def __len__(self) -> int:
        return len(self.table)

    def labels(self) -> Sequence[Hashable]:
        return list(self.table.column_names)

    def column(self, place: int) -> pa.ChunkedArray:
        return self.table.column(place)

    def take(self, rows: list[int]) -> Frame:
        return ArrowFrame(pa.table(_engine.take(self.table, rows)))

    def implied(self, stated: Mapping[str, object]) -> dict[str, object]:
        # Without rows, a size would be assumed, and set all stored rules aside.
        size = rules_of(self.table).get("size")
        return {"size": size} if size and len(self) == 0 else {}

    def sample(self) -> pa.Table:
        return super().sample().replace_schema_metadata(_rules(self.table))

    def extend(self, added: pa.Table, kept: pa.ChunkedArray | None) -> pa.Table:
        try:
            table = self.table if kept is None else self.table.take(kept)
        except pa.ArrowNotImplementedError:
            # PyArrow has no kernel for its view types.
            table = pa.table(_engine.take(self.table, kept.to_pylist() if kept else []))
        recorded = _rules(added)
        if len(self) == 0:
            # The layout was only assumed, and other rows may be appended under this metadata.
            rules = {name: value for name, value in rules_of(added).items() if name not in _LAYOUT}
            rules |= {name: value for name, value in rules_of(self.table).items() if name in _LAYOUT}
            recorded = {_RULES_KEY: json.dumps(rules).encode()}
        table = table.replace_schema_metadata(_metadata_with(table, added) | recorded)
        for field, column in zip(added.schema, added.columns, strict=True):
            table = table.append_column(field, column)
        return table


class BatchFrame(ArrowFrame):
    """A record batch, whose columns have one chunk each."""

    def __init__(self, batch: pa.RecordBatch) -> None:
        super().__init__(pa.Table.from_batches([batch]))

    def extend(self, added: pa.Table, kept: pa.ChunkedArray | None) -> pa.RecordBatch:
        table = super().extend(added, kept)
        arrays = [
            column.combine_chunks() if len(table) else pa.nulls(0, column.type) for column in table.columns
        ]
        return pa.record_batch(arrays, schema=table.schema)
