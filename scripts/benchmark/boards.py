"""Seeded 3x3 boards, and the table of answers that the peers join them to."""

import itertools
from functools import cache

import numpy as np
import polars as pl

CELLS = [f"c{cell}" for cell in range(9)]
ADDED = ["status", "reason", "to_move", "outcome", "plies", "win_in", "best_moves"]
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def has_line(board: str, side: str) -> bool:
    return any(board[a] == board[b] == board[c] == side for a, b, c in LINES)


@cache
def scores(board: str, side: str) -> dict[int, int]:
    """Plain minimax: for each move, 10 less the plies to a win, the negative of that for a loss, or 0."""
    result = {}
    for cell in (cell for cell in range(9) if board[cell] == "."):
        after = board[:cell] + side + board[cell + 1 :]
        if has_line(after, side):
            result[cell] = 9
        else:
            reply = max(scores(after, "o" if side == "x" else "x").values(), default=0)
            result[cell] = -reply + (reply > 0) - (reply < 0)
    return result


def answer(board: str) -> tuple[object, ...]:
    """The default columns, worked out without inarow."""
    lead = board.count("x") - board.count("o")
    x_line, o_line = has_line(board, "x"), has_line(board, "o")
    faults = {
        "too_many_x": lead > 1,
        "too_many_o": lead < 0,
        "both_won": x_line and o_line,
        "played_after_win": (x_line and lead == 0) or (o_line and lead == 1),
    }
    if reason := next((reason for reason, applies in faults.items() if applies), None):
        return "illegal", reason, None, None, None, None, None
    if x_line or o_line or "." not in board:
        outcome = "x" if x_line else "o" if o_line else "draw"
        return "drawn" if outcome == "draw" else f"{outcome}_won", None, None, outcome, 0, None, None
    side, other = "ox" if lead else "xo"
    best = max(scores(board, side).values())
    moves = " ".join(str(cell) for cell, score in scores(board, side).items() if score == best)
    plies = 10 - abs(best) if best else board.count(".")
    outcome = side if best > 0 else other if best < 0 else "draw"
    return "in_play", None, side, outcome, plies, (plies + 1) // 2 if best > 0 else None, moves


@cache
def answers() -> pl.DataFrame:
    """All 19,683 boards: as one string, as a column a cell, and with their answers."""
    boards = map("".join, itertools.product("xo.", repeat=9))
    rows = [(board, *board, *answer(board)) for board in boards]
    return pl.DataFrame(rows, schema=["board", *CELLS, *ADDED], orient="row", infer_schema_length=None)


def draw(rows: int, seed: int, legal_share: float = 0.5) -> np.ndarray:
    """Rows of `answers()`: legal boards with this chance, else illegal ones."""
    random = np.random.default_rng(seed)
    is_illegal = (answers()["status"] == "illegal").to_numpy()
    legal, illegal = (random.choice(np.flatnonzero(kind), rows) for kind in (~is_illegal, is_illegal))
    return np.where(random.random(rows) < legal_share, legal, illegal)
