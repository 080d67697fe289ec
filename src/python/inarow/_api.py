"""The functions over many rows.

They import the rest when first called, so that the command and `solve` start without Arrow.
"""

from __future__ import annotations

import json
import warnings
from typing import TYPE_CHECKING, Any, Literal, TypeVar, overload

from . import _engine

if TYPE_CHECKING:
    import dask.dataframe as dd
    import pandas as pd
    import polars as pl
    import pyarrow as pa
    from numpy.typing import NDArray
    from typing_extensions import Unpack

    from ._frames import Loan
    from ._keywords import Analyze, Enumerate, Stats

SameKind = TypeVar("SameKind", "pd.DataFrame", "pl.DataFrame", "pl.LazyFrame", "dd.DataFrame")


@overload
def analyze(data: SameKind, /, **keywords: Unpack[Analyze]) -> SameKind: ...
@overload
def analyze(data: NDArray[Any], /, **keywords: Unpack[Analyze]) -> dict[str, NDArray[Any]]: ...
@overload
def analyze(data: object, /, **keywords: Unpack[Analyze]) -> Any: ...  # noqa: ANN401
def analyze(data: Any, /, **keywords: Unpack[Analyze]) -> Any:
    """Returns the rows of `data` with their legality, the result of perfect play and the best moves.

    A pandas, Polars, PyArrow or Dask frame comes back as the same kind, a lazy one still lazy. A
    NumPy array gives a dict of arrays. A file, a folder of Parquet files, or a list of paths, boards
    or dicts, gives a PyArrow table. `data` itself is not changed.

    The keywords are the flags that `inarow analyze --help` lists, with `_` for `-`: those of the game
    such as `size` and `gravity`, of where the board is such as `board` and `marks`, of audits such as
    `label` and `grade`, and of what comes back such as `columns` and `keep`.

    A row without a board gets the status `unreadable`. `Error` is raised if no board is found at
    all, or if the rows can be read in several ways; its `offers` then hold the keywords for each.
    """
    from . import _kinds
    from ._job import Job, added_to

    if paths := _kinds.paths_in(data):
        return added_to(paths, {**keywords})[0]
    if _kinds.is_dask(data):
        from . import _dask

        return _dask.analyze(_kinds.without_series(data), keywords)
    if _kinds.is_lazy(data):
        from ._polars import analyze_lazily

        return analyze_lazily(data, keywords)
    frame = _kinds.frame_of(data)
    return Job.on(frame, keywords).analyze(frame)


def stats(data: object, /, **keywords: Unpack[Stats]) -> dict[str, Any]:
    """Returns the statistics of `data`: what `inarow stats --format json` writes.

    It takes the same data as `analyze`, and the same keywords for the game, the board and audits.
    `group_by` also counts by the values of some columns, added ones included, and `against` counts
    the rows whose position is also in another frame or file.
    """
    from . import _kinds
    from ._job import Job

    others = {keyword: value for keyword, value in keywords.items() if keyword != "against"}
    against = _against(keywords.get("against"))
    if paths := _kinds.paths_in(data):
        summary = _engine.stats(paths, others | {"against": against})
    elif _kinds.is_dask(data):
        from . import _dask

        summary = _dask.stats(_kinds.without_series(data), others, against)
    else:
        frame = _kinds.frame_of(data)
        job = Job.on(frame, others)
        summary = _engine.stats(job.lend(frame), job.keywords | {"against": against})
    return dict(json.loads(summary))


def _against(data: object) -> Loan | list[str] | None:
    from . import _kinds
    from ._job import Job

    if data is None:
        return None
    if paths := _kinds.paths_in(data):
        if len(paths) > 1:
            raise _engine.Error("against= takes one file or frame")
        return paths
    frame = _kinds.frame_of(data)
    return Job.on(frame, {}, "the other frame").lend(frame)


def report(
    data: object,
    /,
    format: Literal["html", "markdown", "text", "csv", "json"] = "html",
    **keywords: Unpack[Stats],
) -> str:
    """Returns the statistics as a report, by default one HTML page that needs no other file.

    `data` is a result of `stats`, or else whatever `stats` takes, with its keywords.
    """
    is_summary = isinstance(data, dict) and isinstance(data.get("rules"), dict)
    if is_summary and keywords:
        raise TypeError(f"a summary is already counted, so it takes no {next(iter(keywords))}=")
    return _engine.render(json.dumps(data if is_summary else stats(data, **keywords)), format=format)


def enumerate(**keywords: Unpack[Enumerate]) -> pa.Table:
    """Returns every legal position of a game with its answers, in a fixed order.

    The keywords are the flags of `inarow enumerate`: those of the game, `columns`, `keep` and `split`, and

    - `all` for every filling of the grid, or `classes` for one board of each symmetry class
    - `stones` for those with so many marks, or with a pair the fewest and the most
    - `sample` for so many at random, with `per_ply` for each number of marks
    - `games` and `mistakes` for those of played games
    - `balance` for as many of each value, and `seed` for other random choices
    """
    import pyarrow as pa

    rows, messages = _engine.enumerate(keywords)
    for message in messages:
        warnings.warn(message, stacklevel=2)
    return pa.table(rows)
