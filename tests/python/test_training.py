"""Training sets: the arrays, and the columns in each kind of frame."""

import json

import dask.dataframe as dd
import inarow
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import command, command_rows, only, rows_of

COLUMNS = ["value", "score", "move_scores", "cells", "best_moves", "split"]
GAMES = [
    ({}, []),
    ({"size": "3x4", "line": 3, "gravity": True}, ["--size", "3x4", "-k", "3", "--gravity"]),
]


def plain(value):
    """A row of one of NumPy's arrays as JSON has it."""
    value = value.tolist() if hasattr(value, "tolist") and value is not np.ma.masked else value
    return None if value is np.ma.masked or (isinstance(value, list) and set(value) == {None}) else value


@pytest.mark.parametrize(("game", "flags"), GAMES)
def test_every_kind_of_frame_gets_the_columns_of_the_command(game, flags, tmp_path):
    boards = [*inarow.enumerate(**game, all=True, sample=40)["board"].to_pylist(), "xo?"]
    boards += inarow.enumerate(**game, sample=300)["board"].to_pylist()
    flags = [*flags, "--columns", ",".join(COLUMNS), "--split", "2,1,1", "--seed", "5"]
    text = "\n".join(["board", *boards]).encode()
    expected = only(command_rows(*flags, stdin=text), COLUMNS)
    keywords = game | {"columns": COLUMNS, "split": (2, 1, 1), "seed": 5}

    for frame in (pa.table, pl.DataFrame, pl.LazyFrame, pd.DataFrame):
        assert rows_of(inarow.analyze(frame({"board": boards}), **keywords), COLUMNS) == expected
    parts = inarow.analyze(dd.from_pandas(pd.DataFrame({"board": boards}), 3), **keywords)
    assert rows_of(parts.compute(), COLUMNS) == expected
    parts.to_parquet(tmp_path / "parts")
    assert rows_of(pq.read_table(tmp_path / "parts"), COLUMNS) == expected
    command("analyze", *flags, "-o", tmp_path / "set.parquet", stdin=text, codes=(1,))
    assert rows_of(pq.read_table(tmp_path / "set.parquet"), COLUMNS) == expected

    arrays = inarow.analyze(np.array(boards), **keywords)
    arrays["best_moves"] = [np.flatnonzero(flags).tolist() or None for flags in arrays["best_moves"]]
    assert [{name: plain(arrays[name][row]) for name in COLUMNS} for row in range(len(boards))] == expected


def test_enumerate_takes_the_flags_of_the_command():
    table = inarow.enumerate(games=50, mistakes=0.4, stones=(2, 6), keep="in_play", balance=True, seed=3)
    flags = "--games 50 --mistakes 0.4 --stones 2-6 --keep in_play --balance --seed 3 --format jsonl"
    lines = command("enumerate", *flags.split()).stdout.splitlines()
    assert table.to_pylist() == [json.loads(line) for line in lines] != []
    with pytest.raises(inarow.Error, match="mistakes=.* needs games="):
        inarow.enumerate(mistakes=0.5)


@pytest.mark.parametrize("game", [game for game, _ in GAMES] + [{"misere": True, "first": "o"}])
def test_a_training_set_is_seen_by_the_side_to_move(game):
    data = inarow.training_set(**game, sample=600, balance=True, split=(60, 20, 20))
    assert np.unique(data.values, return_counts=True)[1].tolist() == [200] * 3
    assert len(data.train) + len(data.valid) + len(data.test) == 600 and set(data.valid.split) == {"valid"}
    assert (np.nanmax(data.move_scores, axis=1) == data.scores).all()

    rules = {key: value for key, value in game.items() if key != "first"} | {"to_move": "x"}
    again = inarow.analyze(data.boards, **rules, columns=COLUMNS[:-1])
    assert (again["cells"] == data.boards.reshape(600, -1)).all()
    assert (again["value"] == data.values).all() and (again["best_moves"] == data.best_moves).all()
    np.testing.assert_array_equal(again["move_scores"].astype(float).filled(np.nan), data.move_scores)
    overlap = inarow.stats(data.test.boards, **rules, against=data.train.boards)["overlap"]
    assert (overlap["exact"], overlap["symmetric"]) == (0, 0)


@pytest.mark.parametrize("game", [game for game, _ in GAMES])
def test_a_training_set_makes_only_the_arrays_that_are_named(game):
    keywords = game | {"sample": 20, "per_ply": True, "keep": "chances"}
    whole = inarow.training_set(**keywords)
    for name in ("values", "scores", "move_scores", "best_moves"):
        data = inarow.training_set(**keywords, columns=["boards", name])
        assert set(vars(data.test)) == {"boards", "split", name}
        np.testing.assert_array_equal(getattr(data, name), getattr(whole, name))
    safe = inarow.training_set(**keywords, columns="safe_moves").safe_moves
    assert (safe == (np.sign(whole.move_scores) == whole.values[:, None])).all()
    with pytest.raises(inarow.Error, match="choose from boards"):
        inarow.training_set(columns="plies")
    # With no nodes to spend, anything that is solved would fail.
    assert len(inarow.training_set(size="7x7", line=5, stones=2, sample=3, budget=0, columns="boards")) == 3


def test_a_value_that_a_balanced_set_lacks_is_a_warning():
    with pytest.warns(UserWarning, match="no value -1"):
        assert len(inarow.training_set(stones=2, sample=20, balance=True)) == 20


def test_a_training_set_has_no_gaps():
    assert inarow.training_set(stones=9).boards.shape == (0, 3, 3)
    with pytest.raises(inarow.Error, match="ran out of nodes"):
        inarow.training_set(size="7x7", line=5, stones=2, sample=3, budget=10)
    with pytest.raises(TypeError, match="keep"):
        inarow.training_set(keep="legal")
    with pytest.raises(TypeError, match="number_from"):
        inarow.training_set(number_from=1)
