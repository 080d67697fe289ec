"""Dask frames. Every partition is read by one job, so the layout is the same for all."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import Any

import dask.dataframe as dd
import pandas as pd
from dask.base import compute
from dask.delayed import delayed

from . import _dask_games, _engine
from ._dask_unique import analyze_unique
from ._frames import Loan
from ._job import ONLY_FOR_ROWS, Job, joins_rows
from ._pandas import PandasFrame, analyze_partition

# The layout is found on this many partitions, and on more while they show too few rows.
_SAMPLED_PARTITIONS = 3
_ENOUGH_ROWS = 400
# How many partitions' counts one task joins.
_FAN_IN = 16


def analyze(frame: dd.DataFrame, keywords: Mapping[str, object]) -> Any:  # noqa: ANN401
    job, no_rows = _settle(frame, keywords)
    meta = analyze_partition(no_rows.frame, job.expecting(0))
    # The column game counts through all rows.
    columns = keywords.get("columns")
    if joins_rows(keywords) or (keywords.get("each_move") and (columns is None or "game" in str(columns))):
        return _dask_games.analyze(frame, job.given(threads=keywords.get("threads")), no_rows, meta)
    if keywords.get("unique") is not None and frame.npartitions > 1:
        return analyze_unique(frame, job, meta)
    return frame.map_partitions(analyze_partition, job, meta=meta)


def stats(frame: dd.DataFrame, keywords: Mapping[str, object], against: Loan | list[str] | None) -> str:
    job, no_rows = _settle(frame, keywords)
    if joins_rows(keywords):
        return _dask_games.stats(frame, job.given(threads=keywords.get("threads"), against=against), no_rows)
    # Each is sent once, and not with every task.
    shared = [delayed(value, traverse=False) for value in (job, against)]
    counts = [delayed(_count)(partition, *shared) for partition in frame.to_delayed()]
    while len(counts) > 1:
        counts = [delayed(_join)(*counts[at : at + _FAN_IN]) for at in range(0, len(counts), _FAN_IN)]
    return _engine.summarize(counts[0].compute())


def _settle(frame: dd.DataFrame, keywords: Mapping[str, object]) -> tuple[Job, PandasFrame]:
    """The job for all partitions, and a partition without rows."""
    partitions = frame.to_delayed()
    step = max(1, len(partitions) // _SAMPLED_PARTITIONS)
    samples: dict[int, tuple[pd.DataFrame, int]] = {}
    while True:
        places = sorted({*range(0, len(partitions), step), len(partitions) - 1} - samples.keys())
        found = compute(*(delayed(_sample)(partitions[place]) for place in places))
        samples.update(zip(places, found, strict=True))
        rows = sum(rows for _, rows in samples.values())
        if rows >= _ENOUGH_ROWS or step == 1:
            break
        step = max(1, step // 4)
    filled = [sample for _, (sample, rows) in sorted(samples.items()) if rows] or [samples[0][0]]
    sample = PandasFrame(pd.concat(filled))
    job, no_rows = Job.on(sample, keywords), sample.take([])

    if keywords.get("label") is not None:
        # What labels mean is judged from searches, which need not end alike on every worker.
        reading = {key: value for key, value in job.keywords.items() if key not in ONLY_FOR_ROWS}
        rules = json.loads(_engine.stats(job.expecting(0).lend(no_rows), reading))["rules"]
        job = job.given(label_means=rules["label_means"])
    if keywords.get("threads") is None and len(partitions) >= (os.cpu_count() or 1):
        # Dask already runs a task on each core.
        job = job.given(threads=1)
    return job.expecting(rows * len(partitions) // len(samples)), no_rows


def _sample(partition: pd.DataFrame) -> tuple[pd.DataFrame, int]:
    return partition.iloc[_engine.sample_rows(len(partition))], len(partition)


def _count(partition: pd.DataFrame, job: Job, against: Loan | list[str] | None) -> bytes:
    return _engine.count(job.lend(PandasFrame(partition)), job.keywords | {"against": against})


def _join(*counts: bytes) -> bytes:
    return _engine.join(*counts)
