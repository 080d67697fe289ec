"""`unique=` on Dask. Each partition drops its own repeats, and a shuffle by position finds those of earlier ones.

Only positions and places are shuffled, so the rows keep their partitions, their order and their index.
"""

from __future__ import annotations

from typing import Any

import dask.dataframe as dd
import numpy as np
import pandas as pd
from dask.delayed import delayed

from ._job import Job
from ._pandas import analyze_partition

_NO_PLACES = pd.DataFrame({"position": pd.Series(dtype="string"), "part": np.int64(), "row": np.int64()})


def analyze_unique(frame: dd.DataFrame, job: Job, meta: pd.DataFrame) -> Any:  # noqa: ANN401
    """`meta` is the result without rows."""
    added = [_column(label) for label in meta.columns[len(frame.columns) :]]
    # Three more columns tell the positions apart, and are dropped in the end.
    board = "canonical" if job.keywords["unique"] == "class" else "board"
    shared = delayed(job.given(columns=[*added, "status", board, "to_move"]), traverse=False)
    parts = [delayed(analyze_partition)(partition, shared) for partition in frame.to_delayed()]

    places = dd.from_delayed(
        [delayed(_places)(part, number) for number, part in enumerate(parts)], _NO_PLACES
    )
    repeats = places.shuffle("position").map_partitions(_repeats, meta=_NO_PLACES[["part", "row"]])
    by_part = repeats.set_index("part", divisions=list(range(len(parts) + 1))).to_delayed()
    kept = [delayed(_without)(part, own, meta.shape[1]) for part, own in zip(parts, by_part, strict=True)]
    divisions = frame.divisions if frame.known_divisions else None
    return dd.from_delayed(kept, meta, divisions, verify_meta=False)


def _column(label: Any) -> str:  # noqa: ANN401
    """The added column that has this label."""
    return str(label[0] if isinstance(label, tuple) else label).replace("inarow_", "")


def _places(part: pd.DataFrame, number: int) -> pd.DataFrame:
    """Where the partition has its legal rows."""
    status, board, to_move = (part.iloc[:, place].reset_index(drop=True) for place in (-3, -2, -1))
    position = board.astype("string") + to_move.astype("string").fillna("")
    places = pd.DataFrame({"position": position, "part": np.int64(number), "row": np.arange(len(part))})
    return places[~status.isin(["illegal", "unreadable"])]


def _repeats(places: pd.DataFrame) -> pd.DataFrame:
    places = places.sort_values("part")
    return places.loc[places.duplicated("position"), ["part", "row"]]


def _without(part: pd.DataFrame, repeats: pd.DataFrame, width: int) -> pd.DataFrame:
    return part.iloc[np.delete(np.arange(len(part)), repeats["row"].to_numpy(np.intp)), :width]
