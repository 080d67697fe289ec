"""The command as the reference, and a plain form in which any kind of result can be compared with it."""

import itertools
import json
import random
import subprocess
import sys

import pandas as pd
import polars as pl
import pyarrow as pa

COMMAND = [sys.executable, "-m", "inarow"]
ADDED = ["status", "reason", "to_move", "outcome", "plies", "win_in", "best_moves"]
EVERY_BOARD = ["".join(cells) for cells in itertools.product("xo.", repeat=9)]


def command(*arguments, stdin=None, codes=(0,)):
    done = subprocess.run([*COMMAND, *map(str, arguments)], input=stdin, capture_output=True, check=False)
    assert done.returncode in codes, done.stderr.decode()
    return done


def command_rows(*arguments, stdin=None):
    lines = command("analyze", *arguments, "--format", "jsonl", stdin=stdin, codes=(0, 1)).stdout.splitlines()
    return [json.loads(line) for line in lines]


def answers_for(boards, *flags):
    """What the command adds to a CSV file of `boards`."""
    return only(command_rows(*flags, stdin="\n".join(["board", *boards]).encode()), ADDED)


def only(rows, names):
    return [{name: row[name] for name in names} for row in rows]


def rows_of(frame, names=ADDED):
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    if isinstance(frame, pl.DataFrame):
        return frame.select(names).to_dicts()
    if isinstance(frame, pd.DataFrame):
        frame = pa.table({name: pa.array(frame[name]) for name in names})
    return frame.select(names).to_pylist()


def played(count, seed, cells=9, longest=5):
    """Random games as lists of moves, too short to have ended before their last."""
    chance = random.Random(seed)
    return [chance.sample(range(cells), chance.randint(0, longest)) for _ in range(count)]


def board_after(moves, cells=9):
    return "".join("xo"[moves.index(cell) % 2] if cell in moves else "." for cell in range(cells))


def audited(count, seed):
    """Rows with every kind of finding: illegal boards, nulls, wrong and conflicting labels, bad moves."""
    chance = random.Random(seed)
    boards = [board_after(moves) for moves in played(count, seed)]
    for row in range(3, count, 17):
        boards[row] = chance.choice([*chance.sample(EVERY_BOARD, 9), None, "xo?"])
    return pd.DataFrame(
        {
            "model": [chance.choice(["small", "large"]) for _ in boards],
            "board": boards,
            "winner": [chance.choice(["x", "x", "o", "draw"]) for _ in boards],
            "move": [chance.randrange(9) for _ in boards],
        }
    )


AUDITS = {"label": "winner", "label_means": "outcome", "grade": "move", "base": 0}
AUDIT_FLAGS = ["--label", "winner", "--label-means", "outcome", "--grade", "move", "--base", "0"]
