"""Training sets, as NumPy arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _api, _engine

if TYPE_CHECKING:
    from collections.abc import Sequence

    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack

    from ._keywords import Listing

# The column that each array is made from.
_COLUMNS = {"values": "value", "scores": "score"} | {
    name: name for name in ("move_scores", "best_moves", "safe_moves")
}
_USUAL = ("values", "scores", "move_scores", "best_moves")


class TrainingSet:
    """Positions with their exact targets, all seen by the side to move. Each array has a row for each."""

    #: Grids with 1 for the side to move, -1 for the other and 0 for an empty cell.
    boards: NDArray[np.int8]
    #: 1 for a win, 0 for a draw and -1 for a loss.
    values: NDArray[np.int8]
    #: Like `values`, but larger the sooner the game ends.
    scores: NDArray[np.int8]
    #: The score that each move keeps, by cell or under gravity by column. NaN where it can't be played.
    move_scores: NDArray[np.float32]
    #: Which moves keep the score.
    best_moves: NDArray[np.bool_]
    #: Which moves keep the value. It is made only if `columns` names it.
    safe_moves: NDArray[np.bool_]
    #: `train`, `valid` or `test`.
    split: NDArray[np.str_]

    # No dataclass: importing that module would slow the start of the command.
    def __init__(self, **arrays: NDArray[Any]) -> None:
        vars(self).update(arrays)

    def __len__(self) -> int:
        return len(self.boards)

    @property
    def train(self) -> TrainingSet:
        """The rows that are marked `train`."""
        return self._part("train")

    @property
    def valid(self) -> TrainingSet:
        """The rows that are marked `valid`."""
        return self._part("valid")

    @property
    def test(self) -> TrainingSet:
        """The rows that are marked `test`."""
        return self._part("test")

    def _part(self, part: str) -> TrainingSet:
        rows = self.split == part
        return TrainingSet(**{name: array[rows] for name, array in vars(self).items()})


def training_set(**keywords: Unpack[Listing]) -> TrainingSet:
    """Returns positions in play as arrays for a model: boards, values, move scores and the split.

    The keywords choose the game and the positions as for `enumerate`: `stones`, `classes`, `sample`, `per_ply`,
    `games`, `mistakes`, `balance`, `keep="chances"` and `seed`. `split` is (80, 10, 10) unless it is given.
    `columns` names the arrays to make and solve, beside `boards` and `split`.
    """
    import numpy as np

    from ._numpy import grid_of, matrix_of

    options: Any = {"keep": "in_play", "split": (80, 10, 10), "columns": _USUAL}
    options |= {keyword: value for keyword, value in keywords.items() if value is not None}
    if not set(_listed(options["keep"])) <= {"in_play", "chances"} or not options["keep"]:
        raise TypeError("a training set has positions in play, so keep= can only be 'chances'")
    if "number_from" in options:
        raise TypeError("a training set has a place for each move, so it takes no number_from=")
    names = [name for name in _listed(options["columns"]) if name not in ("boards", "split")]
    if unknown := [name for name in names if name not in _COLUMNS]:
        raise _engine.Error(f"columns={unknown[0]!r}: choose from boards, split, {', '.join(_COLUMNS)}")
    # The scores of the moves tell the best ones, with no search of their own.
    solved = set(names) - {"best_moves"} if "move_scores" in names else set(names)
    options["columns"] = ["cells", "to_move", *(_COLUMNS[name] for name in solved)]
    table = _api.enumerate(**options)
    if any(column.null_count for column in table.columns):
        raise _engine.Error("a search ran out of nodes; raise budget=, or ask for boards with more stones=")

    rows, columns, moves = grid_of(table)

    def array(name: str) -> NDArray[Any]:
        if name not in solved:
            scores = array("move_scores")
            return scores == np.nanmax(scores, axis=1, keepdims=True)  # type: ignore[no-any-return]
        column = table[_COLUMNS[name]].combine_chunks()
        if name == "move_scores":
            scores = matrix_of(column, moves)
            return np.where(scores.mask, np.float32("nan"), scores.data)
        if name.endswith("_moves"):
            flags = np.zeros((len(column), moves), bool)
            flags[column.value_parent_indices(), column.flatten()] = True
            return flags
        return np.array(column)

    cells = matrix_of(table["cells"].combine_chunks(), rows * columns).data.reshape(-1, rows, columns)
    is_x = table["to_move"].cast("string").to_numpy() == "x"
    return TrainingSet(
        boards=np.where(is_x[:, None, None], cells, -cells),
        split=table["split"].cast("string").to_numpy().astype("U5"),
        **{name: array(name) for name in names},
    )


def _listed(names: str | Sequence[str]) -> Sequence[str]:
    return names.split(",") if isinstance(names, str) else names
