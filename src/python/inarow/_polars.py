"""Polars frames, eager and lazy."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import cast

import polars as pl
import pyarrow as pa

from ._frames import Frame, to_arrow
from ._job import Job

# The rows at the start of a lazy frame from which its layout is found.
_HEAD_ROWS = 16_384


class PolarsFrame(Frame):
    def __init__(self, frame: pl.DataFrame) -> None:
        self.frame = frame

    def __len__(self) -> int:
        return len(self.frame)

    def labels(self) -> Sequence[Hashable]:
        return self.frame.columns

    def column(self, place: int) -> pa.Array | pa.ChunkedArray:
        series = self.frame.to_series(place)
        if series.dtype != pl.Object:
            try:
                return pa.chunked_array(series)
            except pa.ArrowException:
                # Such as integers of 128 bits.
                pass
        return to_arrow(series.to_list())

    def take(self, rows: list[int]) -> PolarsFrame:
        return PolarsFrame(self.frame[pl.Series(rows, dtype=pl.Int64)])

    def extend(self, added: pa.Table, kept: pa.ChunkedArray | None) -> pl.DataFrame:
        frame = self.frame if kept is None else self.frame[pl.Series(kept)]
        return frame.hstack(_from_arrow(added))


def _from_arrow(added: pa.Table) -> pl.DataFrame:
    """Categories cross as their codes, since Polars would look each one up again."""
    columns, words = dict(zip(added.column_names, added.columns, strict=True)), {}
    for name, column in columns.items():
        if pa.types.is_dictionary(column.type):
            columns[name] = pa.chunked_array([chunk.indices.view(pa.uint8()) for chunk in column.chunks])
            words[name] = column.chunk(0).dictionary.to_pylist()
    frame = cast(pl.DataFrame, pl.from_arrow(pa.table(columns), rechunk=False))
    return frame.with_columns(_enum(frame[name], own) for name, own in words.items())


def _enum(codes: pl.Series, words: list[str]) -> pl.Expr:
    """A vector compare for each word is far quicker than Polars' conversion. The last words are rarely used."""
    enum = pl.Enum(words)
    values = pl.lit(None, enum)
    for code, word in enumerate(words[: cast(int, codes.max() or 0) + 1]):
        values = pl.when(pl.col(codes.name) == code).then(pl.lit(word, enum)).otherwise(values)
    return values.alias(codes.name)


def analyze_lazily(frame: pl.LazyFrame, keywords: Mapping[str, object]) -> pl.LazyFrame:
    head = frame.head(_HEAD_ROWS).collect()
    job = Job.on(PolarsFrame(head), keywords)

    def analyze(part: pl.DataFrame) -> pl.DataFrame:
        # The head weighs in when the reading is confirmed on this part.
        return job.expecting(len(part) + len(head)).analyze(PolarsFrame(part))  # type: ignore[no-any-return]

    return frame.map_batches(
        analyze,
        schema=analyze(head.clear()).schema,
        predicate_pushdown=False,
        projection_pushdown=False,
        slice_pushdown=job.keeps_every_row(),
        # Repeats are found, and games followed, only among the rows of one call.
        streamable=keywords.get("unique") is None and not job.follows_games(),
    )
