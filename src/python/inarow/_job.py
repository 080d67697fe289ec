"""Keywords and a sample: all that it takes to read any part of a frame in the same way."""

from __future__ import annotations

import logging
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa

from . import _engine
from ._frames import Frame, Loan

_NAMING_COLUMNS = [
    name for group in _engine.keywords_of("stats") for name, kind, _ in group if kind == "columns"
]
#: The keywords that say what is written, which `stats` doesn't take.
ONLY_FOR_ROWS = [name for name, *_ in _engine.keywords_of("analyze")[4]]


@dataclass(frozen=True)
class Job:
    sample: pa.Table
    rows: int
    keywords: dict[str, object]
    name: str = "frame"

    @staticmethod
    def on(frame: Frame, keywords: Mapping[str, object], name: str = "frame") -> Job:
        settled = {**keywords}
        for keyword in _NAMING_COLUMNS:
            if settled.get(keyword) is not None and keyword not in ("board", "history"):
                settled[keyword] = frame.attach(keyword, settled[keyword])
        implied = frame.implied(keywords)
        if len(frame) == 0 and "_precedent" not in keywords:
            # There is nothing to find a layout on, nor any need for one.
            named = keywords.get("board") is not None or keywords.get("history") is not None
            place: dict[str, object] = {"history" if keywords.get("each_move") else "board": "1"}
            if joins_rows(keywords) and keywords.get("grade") is not None and not keywords.get("after_move"):
                place = {"history": keywords["grade"]}
            implied = {"size": "3x3", "marks": "x,o,.", "base": 0} | ({} if named else place) | implied
        settled |= {keyword: value for keyword, value in implied.items() if keywords.get(keyword) is None}
        for keyword in _NAMING_COLUMNS:
            if settled.get(keyword) is not None:
                settled[keyword] = _columns(settled[keyword], frame.labels(), keyword == "group_by")
        return Job(frame.sample(), len(frame), settled, name)

    def expecting(self, rows: int) -> Job:
        return replace(self, rows=rows)

    def given(self, **keywords: object) -> Job:
        return replace(self, keywords=self.keywords | keywords)

    def keeps_every_row(self) -> bool:
        """Whether the rows come back one for one."""
        is_filtered = self.keywords.get("keep") is not None or self.keywords.get("unique") is not None
        return not is_filtered and not self.follows_games()

    def follows_games(self) -> bool:
        """Whether what is added to a row depends on the rows before it."""
        return bool(self.keywords.get("each_move")) or joins_rows(self.keywords)

    def lend(self, frame: Frame) -> Loan:
        return Loan(self.name, self.sample, self.rows, frame.select)

    def analyze(self, frame: Frame) -> Any:  # noqa: ANN401
        return frame.extend(*added_to(self.lend(frame), self.keywords, frame.moves_as_bits))


def joins_rows(keywords: Mapping[str, object]) -> bool:
    """Whether a game has a row for each move."""
    return keywords.get("game") is not None or keywords.get("ply") is not None


def added_to(
    data: Loan | list[str], keywords: dict[str, object], moves_as_bits: bool = False
) -> tuple[pa.Table, pa.ChunkedArray | None]:
    """The engine's rows, and which of the input's they are if not all."""
    rows, kept, reading = _engine.analyze(data, keywords, moves_as_bits)
    logging.getLogger("inarow").info("Reading as %s", reading)
    return pa.table(rows), None if kept is None else pa.table(kept).column(0)


def _columns(named: object, labels: Sequence[Hashable], takes_added: bool) -> str:
    """A string is what the flag takes. Anything else is a label or several, which become numbers from 1."""
    if isinstance(named, str):
        return named
    places = {label: place for place, label in enumerate(labels, 1)}
    is_one = not hasattr(named, "__iter__") or (isinstance(named, tuple) and named in places)
    wanted: list[Any] = [named] if is_one else list(named)  # type: ignore[call-overload]
    for label in wanted:
        if label not in places and not (takes_added and isinstance(label, str) and label.isidentifier()):
            hint = (
                ". Only beside a NumPy array may a keyword hold the values"
                if len(wanted) > len(labels)
                else ""
            )
            raise _engine.Error(
                f"no column has the label {label!r}; the labels are {list(labels[:40])}{hint}"
            )
        if labels.count(label) > 1:
            raise _engine.Error(
                f"several columns have the label {label!r}; give a number from 1, as a string"
            )
    return ",".join(str(places.get(label, label)) for label in wanted)
