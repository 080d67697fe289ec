"""The keywords, for type checkers. Each is the flag of the same name, and `None` is its default.

`tests/python/keyword_types.py` writes this file from the table of options.
"""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Literal, Protocol, TypedDict


class Array(Protocol):
    """The values themselves, beside a NumPy array of boards."""

    def __array__(self) -> Any: ...  # noqa: ANN401


Columns = Hashable | Sequence[Hashable] | Array
#: What the flag takes. A list or a dict stands for a value with commas.
Text = str | float | Sequence[object] | Mapping[Any, str]


class Game(TypedDict, total=False):
    size: Text | None
    line: int | None
    misere: bool | None
    gravity: bool | None
    first: Literal["x", "o", "either"] | None
    to_move: Literal["x", "o"] | None
    memory: Text | None
    budget: int | None
    no_book: bool | None
    k: int | None
    threads: int | None


class Layout(Game, total=False):
    preset: Literal["openspiel", "pettingzoo", "pgx", "kaggle", "alphazero"] | None
    order: Literal["rows", "rows-up", "columns", "columns-up", "reversed"] | None
    marks: Text | None
    planes: Literal["first", "last"] | None


class Reading(Layout, total=False):
    rows: Text | None
    extract: Text | None
    board: Columns | None
    history: Columns | None
    code: Literal["base3", "bits", "bitboard", "digits", "mask"] | None
    base: Literal[0, 1] | None
    turn: Columns | None
    moved: Columns | None
    starter: Columns | None
    no_turn: bool | None
    no_gravity: bool | None
    no_misere: bool | None
    delimiter: Text | None
    header: bool | None
    label: Columns | None
    label_means: Literal["winner", "outcome", "mover", "score", "x_score"] | None
    label_values: Text | None
    grade: Columns | None
    grade_base: Literal[0, 1] | None
    after_move: bool | None
    each_move: bool | None
    game: Columns | None
    interleaved: bool | None
    ply: Columns | None
    clock: bool | None
    agents: Columns | None


class Analyze(Reading, total=False):
    columns: str | Sequence[str] | None
    number_from: Literal[0, 1] | None
    keep: str | Sequence[str] | None
    unique: Literal["position", "class"] | None
    split: Text | None
    seed: int | None


class Stats(Reading, total=False):
    group_by: Columns | None
    examples: int | None
    against: object


class Listing(Game, total=False):
    classes: bool | None
    stones: Text | None
    sample: int | None
    per_ply: bool | None
    games: int | None
    mistakes: Text | None
    balance: bool | None
    columns: str | Sequence[str] | None
    keep: str | Sequence[str] | None
    split: Text | None
    seed: int | None


class Enumerate(Listing, total=False):
    number_from: Literal[0, 1] | None
    all: bool | None
