"""Training sets, as NumPy arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _api, _engine

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack

    from ._keywords import Listing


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
    #: `train`, `valid` or `test`.
    split: NDArray[np.str_]

    # No dataclass: importing that module would slow the start of the command.
    def __init__(self, **arrays: NDArray[Any]) -> None:
        vars(self).update(arrays)

    def __len__(self) -> int:
        return len(self.boards)

    @property
    def best_moves(self) -> NDArray[np.bool_]:
        """Which moves keep the score."""
        return self.move_scores == self.scores[:, None]  # type: ignore[no-any-return]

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

    The keywords choose the game and the positions as for `enumerate`: `stones`, `classes`, `sample`,
    `games`, `mistakes`, `balance` and `seed`. `split` is (80, 10, 10) unless it is given.
    """
    import numpy as np

    from ._numpy import grid_of, matrix_of

    fixed = {"keep": "in_play", "columns": "cells,to_move,value,score,move_scores"}
    if clashing := fixed.keys() & keywords.keys():
        raise TypeError(f"unexpected keyword argument '{clashing.pop()}'")
    options: Any = {**keywords, **fixed}
    if options.get("split") is None:
        options["split"] = (80, 10, 10)
    table = _api.enumerate(**options)
    if table["move_scores"].null_count or table["score"].null_count:
        raise _engine.Error("a search ran out of nodes; raise budget=, or ask for boards with more stones=")

    rows, columns, moves = grid_of(table)
    cells = matrix_of(table["cells"].combine_chunks(), rows * columns).data.reshape(-1, rows, columns)
    move_scores = matrix_of(table["move_scores"].combine_chunks(), moves)
    is_x = table["to_move"].cast("string").to_numpy() == "x"
    return TrainingSet(
        boards=np.where(is_x[:, None, None], cells, -cells),
        values=np.array(table["value"]),
        scores=np.array(table["score"]),
        move_scores=np.where(move_scores.mask, np.float32("nan"), move_scores.data),
        split=table["split"].cast("string").to_numpy().astype("U5"),
    )
