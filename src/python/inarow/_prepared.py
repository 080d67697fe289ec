"""A batch that is prepared once and run many times."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _api, _engine

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import Analyze, Stats


class Prepared:
    """Reads every input as one example was read, and refuses any with other columns, symbols or rules."""

    #: How the example was read, as keywords.
    reading: str

    def __init__(self, precedent: object, reading: str, keywords: dict[str, object]) -> None:
        self.reading = reading
        self._keywords = keywords | {"_precedent": precedent}

    def __repr__(self) -> str:
        return f"Prepared({self.reading})"

    def analyze(self, data: object, /, **keywords: Unpack[Analyze]) -> Any:  # noqa: ANN401
        """Like `inarow.analyze`, with the keywords of `prepare` and these."""
        options: Any = {**self._keywords, **keywords}
        return _api.analyze(_without_dask(data), **options)

    def stats(self, data: object, /, **keywords: Unpack[Stats]) -> dict[str, Any]:
        """Like `inarow.stats`, with the keywords of `prepare` that it takes, and these."""
        from ._job import ONLY_FOR_ROWS

        options: Any = {name: value for name, value in self._keywords.items() if name not in ONLY_FOR_ROWS}
        return _api.stats(_without_dask(data), **{**options, **keywords})


def prepare(example: object, /, **keywords: Unpack[Analyze]) -> Prepared:
    """Finds how `example` is read, to analyze many inputs like it. It takes what `analyze` takes."""
    from . import _kinds
    from ._job import Job

    # Values beside the example's boards would be taken for those of every input.
    if arrays := [name for name, value in keywords.items() if getattr(value, "ndim", 0) > 0]:
        raise TypeError(f"{arrays[0]}= holds values of the example alone; name a column of a frame instead")
    if paths := _kinds.paths_in(example):
        return Prepared(*_engine.prepare(paths, {**keywords}), {**keywords})
    frame = _kinds.frame_of(example)
    if len(frame) == 0:
        raise _engine.Error("the example has no rows to find a reading on")
    job = Job.on(frame, keywords)
    planes = {"planes": job.keywords.get("planes")}
    return Prepared(*_engine.prepare(job.lend(frame), job.keywords), {**keywords} | planes)


def _without_dask(data: object) -> object:
    from . import _kinds

    if _kinds.is_dask(data):
        raise TypeError("a Dask frame is prepared once for all its partitions; give it to inarow.analyze")
    return data
