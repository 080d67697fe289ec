from collections.abc import Mapping, Sequence
from typing import Any, Literal, final

from numpy.typing import ArrayLike
from typing_extensions import Unpack

from ._frames import Loan
from ._keywords import Game

VERSION: str

class Error(ValueError):
    """The data or the keywords don't allow the job."""

    #: If the rows can be read in several ways, the keywords to add for each.
    offers: Sequence[dict[str, Any]]

@final
class Verdict:
    """The legality of a board and the result of perfect play: what `analyze` adds to a row."""

    @property
    def status(self) -> Literal["in_play", "x_won", "o_won", "drawn", "illegal"]: ...
    @property
    def reason(self) -> str | None: ...
    @property
    def to_move(self) -> Literal["x", "o"] | None: ...
    @property
    def outcome(self) -> Literal["x", "o", "draw", "unknown"] | None: ...
    @property
    def plies(self) -> int | None: ...
    @property
    def win_in(self) -> int | None: ...
    @property
    def best_moves(self) -> list[int]: ...
    @property
    def safe_moves(self) -> list[int] | None: ...
    def to_dict(self) -> dict[str, object]: ...

def solve(
    board: str | Sequence[object] | ArrayLike,
    /,
    *,
    marks: str | Sequence[object] | None = None,
    safe_moves: bool = False,
    **keywords: Unpack[Game],
) -> Verdict:
    """Checks one board, such as `xo./.x./...` or a list of its cells, and solves it if the game is in play."""

def clear_tables() -> None:
    """Frees the tables of the games solved so far."""

def analyze(
    data: Loan | list[str], keywords: Mapping[str, object], moves_as_bits: bool
) -> tuple[object, object | None, str]: ...
def enumerate(keywords: Mapping[str, object]) -> object: ...
def stats(data: Loan | list[str], keywords: Mapping[str, object]) -> str: ...
def count(data: Loan | list[str], keywords: Mapping[str, object]) -> bytes: ...
def join(first: bytes, *later: bytes) -> bytes: ...
def summarize(counts: bytes) -> str: ...
def render(summary: str, *, format: str) -> str: ...
def take(table: object, rows: list[int]) -> object: ...
def sample_rows(rows: int) -> list[int]: ...
def command(arguments: list[str]) -> int: ...
