"""NumPy arrays of boards."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, cast

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from . import _engine
from ._frames import Frame, rules_of, to_arrow


class NumpyFrame(Frame):
    """A board a row: a string, a row of values, a grid, or a grid with two or three flags a cell."""

    moves_as_bits = True

    def __init__(self, boards: NDArray[Any]) -> None:
        if not 1 <= boards.ndim <= 4:
            raise _engine.Error(f"an array of boards has 1 to 4 dimensions, not {boards.ndim}")
        self.boards = boards
        #: Further columns, such as labels, each under its keyword.
        self.beside: dict[str, NDArray[Any]] = {}

    def __len__(self) -> int:
        return len(self.boards)

    def labels(self) -> Sequence[Hashable]:
        return [*self._own_labels(), *self.beside]

    def _own_labels(self) -> Sequence[Hashable]:
        if self.boards.dtype.names:
            return self.boards.dtype.names
        return ["board"] if self.boards.ndim == 1 else range(math.prod(self.boards.shape[1:]))

    def implied(self, stated: Mapping[str, object]) -> dict[str, object]:
        if self.boards.ndim <= 2:
            return {}
        grid, planes = self.boards.shape[1:], None
        if self.boards.ndim == 4:
            axis, planes = _plane_axis(self.boards, stated)
            grid = grid[1:] if axis == "first" else grid[:2]
        if str(stated.get("order")).startswith("columns"):
            grid = grid[::-1]
        return {"board": list(self._own_labels()), "size": grid, "planes": planes}

    def _may_be_labels(self, keyword: str, count: int) -> bool:
        """Whether a list of `count` items names columns. One for each board does only where that is likelier."""
        if keyword == "label" or count != len(self):
            return keyword != "label"
        width = len(self._own_labels())
        is_table = self.boards.dtype.names or (self.boards.ndim == 2 and math.isqrt(width) ** 2 != width)
        return count <= 2 and bool(is_table or keyword == "group_by")

    def attach(self, keyword: str, value: object) -> object:
        is_values = isinstance(value, list) and not self._may_be_labels(keyword, len(value))
        if not (is_values or (hasattr(value, "__array__") and np.ndim(cast(Any, value)) > 0)):
            return value
        values = np.asarray(value, object) if isinstance(value, list) else np.asanyarray(value)
        if len(values) != len(self):
            raise _engine.Error(f"{keyword}= has {len(values)} values for {len(self)} boards")
        label = f"{keyword} array"
        width = math.prod(values.shape[1:])
        if keyword == "label" and width > 1:
            raise _engine.Error(
                f"label= takes one value for each board, not {width}; for one-hot labels, see argmax"
            )
        self.beside[label] = values.reshape(len(values) if width == 1 else (len(values), width))
        return [label]

    def column(self, place: int) -> pa.Array | pa.ChunkedArray:
        if place >= len(self._own_labels()):
            values = list(self.beside.values())[place - len(self._own_labels())]
            if values.ndim == 1:
                return to_arrow(values)
            return pa.FixedSizeListArray.from_arrays(to_arrow(values.ravel()), values.shape[1])
        if names := self.boards.dtype.names:
            return to_arrow(self.boards[names[place]])
        cell = np.unravel_index(place, self.boards.shape[1:])
        return to_arrow(np.moveaxis(self.boards, 0, -1)[cell])

    def take(self, rows: list[int]) -> NumpyFrame:
        taken = NumpyFrame.__new__(NumpyFrame)
        taken.boards = self.boards[rows]
        taken.beside = {label: values[rows] for label, values in self.beside.items()}
        return taken

    def extend(self, added: pa.Table, kept: pa.ChunkedArray | None) -> dict[str, NDArray[Any]]:
        rows, columns, moves = grid_of(added)
        arrays = {
            name: _array(added[name].combine_chunks(), rows * columns if name.endswith("cells") else moves)
            for name in added.column_names
        }
        return arrays if kept is None else {"row": kept.to_numpy().astype(np.intp), **arrays}


def _plane_axis(boards: NDArray[Any], stated: Mapping[str, object]) -> tuple[str, str | None]:
    """Whether the flags come first or last: as is likelier, and as is sure. No cell has two set."""
    sample = boards[_engine.sample_rows(len(boards))] != 0
    axes = sorted(
        (int((sample.sum(place) > 1).sum()), boards.shape[place], name)
        for place, name in ((1, "first"), (3, "last"))
        if boards.shape[place] in (2, 3) and stated.get("planes") != {1: "last", 3: "first"}[place]
    )
    if not axes:
        raise _engine.Error(f"an array of shape {boards.shape} has no axis of two or three flags a cell")
    (clashes, length, name), (other_clashes, other_length, _) = axes[0], axes[-1]
    if len(axes) == 1 or length != other_length:
        return name, name
    # In 3x3x3, what a few cells show must not overrule a preset, or the example of a prepared batch.
    is_settled = stated.get("preset") is not None or "_precedent" in stated
    return name, None if is_settled or clashes == other_clashes else name


def bits_of(moves: pa.Array) -> NDArray[Any]:
    """Moves that came as bits, as integers."""
    width = moves.type.byte_width
    return np.frombuffer(moves.buffers()[1] or b"", f"<u{width}", len(moves), moves.offset * width)


def grid_of(added: pa.Table) -> tuple[int, int, int]:
    """The rows and columns of the game whose rules a table records, and how many moves it has."""
    rules = rules_of(added)
    rows, columns = map(int, rules["size"].split("x"))
    return rows, columns, columns if rules.get("gravity") else rows * columns


def matrix_of(lists: pa.Array, width: int) -> np.ma.MaskedArray[Any, np.dtype[np.int8]]:
    """Lists of `width` small numbers as rows. A null is masked, and so is all of a missing list."""
    items, is_there = lists.flatten(), np.array(lists.is_valid())
    values, mask = np.zeros((len(lists), width), np.int8), np.ones((len(lists), width), bool)
    values[is_there] = np.array(items.fill_null(0)).reshape(-1, width)
    mask[is_there] = np.array(items.is_null()).reshape(-1, width)
    return np.ma.masked_array(values, mask)


def _array(column: pa.Array, width: int) -> NDArray[Any]:
    """`width` is the length of a row, if the column holds moves or lists."""
    if pa.types.is_list(column.type):
        return matrix_of(column, width)
    if pa.types.is_fixed_size_binary(column.type):
        bits = bits_of(column)
        return np.unpackbits(bits[:, None].view(np.uint8), axis=1, count=width, bitorder="little").view(bool)
    if pa.types.is_dictionary(column.type):
        words = np.array([*column.dictionary.to_pylist(), None], dtype=object)
        return words.take(column.indices.fill_null(len(words) - 1).to_numpy())  # type: ignore[no-any-return]
    if pa.types.is_string(column.type):
        return np.asarray(column)
    filled = column.fill_null(pa.scalar(0).cast(column.type))
    return np.ma.masked_array(np.array(filled), mask=np.array(column.is_null()))
