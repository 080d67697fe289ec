"""Games on Dask. A game may go on in any later partition, so one task follows all rows in order.

That task gets only the columns that the engine reads. The rows keep their partitions, their order and their index.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pyarrow as pa
from dask.delayed import Delayed, delayed

from . import _engine
from ._frames import Loan
from ._job import Job, added_to
from ._pandas import PandasFrame, Partition

#: The added columns of a partition, and the row of it that each of theirs belongs to.
Share = tuple[pa.Table, pa.ChunkedArray]


def analyze(frame: dd.DataFrame, job: Job, no_rows: PandasFrame, meta: pd.DataFrame) -> Any:  # noqa: ANN401
    """`meta` is the result without rows."""
    parts = _read_columns(frame, job, no_rows, added_to)
    shares = delayed(_shares, nout=len(parts))(delayed(job, traverse=False), *parts)
    extended = [delayed(_extend)(*pair, meta) for pair in zip(frame.to_delayed(), shares, strict=True)]
    divisions = frame.divisions if frame.known_divisions else None
    return dd.from_delayed(extended, meta, divisions, verify_meta=False)


def stats(frame: dd.DataFrame, job: Job, no_rows: PandasFrame) -> str:
    parts = _read_columns(frame, job, no_rows, _engine.stats)
    return str(delayed(_count)(delayed(job, traverse=False), *parts).compute())


def _read_columns(
    frame: dd.DataFrame, job: Job, no_rows: PandasFrame, run: Callable[[Loan, dict[str, object]], object]
) -> list[Delayed]:
    """Each partition with only the columns that `run` asks for."""
    read: list[int] = []

    def note(places: list[int]) -> pa.Table:
        read.extend(places)
        return no_rows.select(places)

    run(replace(job.expecting(0).lend(no_rows), select=note), job.keywords)
    return [delayed(_narrow)(partition, read) for partition in frame.to_delayed()]


def _narrow(partition: pd.DataFrame, places: list[int]) -> pd.DataFrame:
    return partition.iloc[:, places]


def _lend(job: Job, parts: Sequence[pd.DataFrame]) -> Loan:
    whole = PandasFrame(pd.concat([part for part in parts if len(part)] or parts, ignore_index=True))
    return Loan(job.name, job.sample, len(whole), lambda places: whole.select(range(len(places))))


def _count(job: Job, *parts: pd.DataFrame) -> str:
    return _engine.stats(_lend(job, parts), job.keywords)


def _shares(job: Job, *parts: pd.DataFrame) -> list[Share]:
    added, kept = added_to(_lend(job, parts), job.keywords, Partition.moves_as_bits)
    starts = np.cumsum([0, *map(len, parts)])
    rows = np.arange(len(added)) if kept is None else kept.to_numpy().astype(np.int64)
    cuts = np.searchsorted(rows, starts)
    return [
        # Unlike a slice, a copy doesn't take the whole table along to another worker.
        (added[cut:end].take(np.arange(end - cut)), pa.chunked_array([rows[cut:end] - start]))
        for start, cut, end in zip(starts, cuts, cuts[1:], strict=False)
    ]


def _extend(partition: pd.DataFrame, share: Share, meta: pd.DataFrame) -> pd.DataFrame:
    # An empty table loses its categories when it is copied or pickled.
    return Partition(partition).extend(*share) if len(share[0]) else meta.copy()
