"""The keywords, for type checkers. Each is the flag of the same name, and `None` is its default."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Literal, Protocol, TypedDict


class Array(Protocol):
    """The values themselves, beside a NumPy array of boards."""

    def __array__(self) -> Any: ...  # noqa: ANN401


Columns = Hashable | Sequence[Hashable] | Array


class Game(TypedDict, total=False):
    size: str | tuple[int, int] | None
    line: int | None
    k: int | None
    misere: bool | None
    gravity: bool | None
    first: Literal["x", "o", "either"] | None
    to_move: Literal["x", "o"] | None
    memory: str | int | None
    budget: int | None
    no_book: bool
    threads: int | None


class Reading(Game, total=False):
    rows: str | None
    extract: str | Sequence[str] | Mapping[str, str] | None
    code: Literal["base3", "bits", "bitboard", "digits"] | None
    order: Literal["rows", "rows-up", "columns", "columns-up", "reversed"] | None
    board: Columns
    history: Columns
    marks: str | Sequence[object] | None
    base: Literal[0, 1] | None
    turn: Hashable | Array
    moved: Hashable | Array
    starter: Hashable | Array
    no_turn: bool | None
    no_misere: bool | None
    no_gravity: bool | None
    delimiter: str | None
    header: bool | None
    label: Hashable | Array
    label_means: Literal["winner", "outcome", "mover", "score", "x_score"] | None
    label_values: str | Mapping[str, str] | Mapping[int, str] | None
    grade: Columns
    grade_base: Literal[0, 1] | None
    after_move: bool | None
    each_move: bool | None
    game: Columns
    ply: Hashable | Array
    agents: Columns


class Split(TypedDict, total=False):
    split: str | Sequence[float] | None
    seed: int | None


class Writing(Split, total=False):
    columns: str | Sequence[str] | None
    number_from: Literal[0, 1] | None
    keep: str | Sequence[str] | None


class Analyze(Reading, Writing, total=False):
    unique: Literal["position", "class"] | None


class Stats(Reading, total=False):
    group_by: Columns
    against: object


class Listing(Game, Split, total=False):
    classes: bool | None
    stones: int | str | tuple[int, int] | None
    sample: int | None
    games: int | None
    mistakes: float | None
    balance: bool | None


class Enumerate(Listing, Writing, total=False):
    all: bool | None
