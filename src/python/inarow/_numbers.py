"""Whatever converts to an array of numbers, in a form that an oracle reads."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _engine


def plain_copy(boards: ArrayLike) -> NDArray[Any]:
    """Signed integers or floats of 32 or 64 bits, in C's order."""
    try:
        array = np.asanyarray(boards)
    except ValueError as error:
        raise _engine.Error(f"the boards make no array: {error}") from None
    if np.ma.is_masked(array):
        raise _engine.Error(f"the cell at {np.argwhere(np.ma.getmaskarray(array))[0].tolist()} is masked")
    # The numbers of other packages, such as bfloat16, have kinds of their own.
    for kind in (np.int8, np.int16, np.int32, np.float32, np.int64, np.float64):
        if np.can_cast(array.dtype, kind):
            return np.array(array, kind, order="C")
    found = f"an array of {array.dtype}" if array.ndim else f"a {type(boards).__name__}"
    raise TypeError(f"an oracle takes boards as arrays of numbers, not {found}")
