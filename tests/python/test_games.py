"""Whole games in frames and Parquet."""

import dask.dataframe as dd
import inarow
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

GAMES = {"a": ["ann", "bob", "cy"], "b": ["bob", "ann", "ann"], "moves": [[4, 1, 0], [], [0, 4]]}
KEYWORDS = {"each_move": True, "base": 0, "agents": ["a", "b"]}
COLUMNS = ["game", "ply", "move", "agent", "first_blunder"]
ROWS = [
    ("ann", 1, 1, 4, "ann", False),
    ("ann", 1, 2, 1, "bob", True),
    ("ann", 1, 3, 0, "ann", False),
    ("bob", 2, None, None, None, None),
    ("cy", 3, 1, 0, "cy", False),
    ("cy", 3, 2, 4, "ann", False),
]


def rows_of(frame, columns):
    frame = frame.collect() if isinstance(frame, pl.LazyFrame) else frame
    table = pa.table(frame[columns] if isinstance(frame, pd.DataFrame) else frame.select(columns))
    return [tuple(row[column] for column in columns) for row in table.to_pylist()]


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
def test_each_move_repeats_the_rows_of_a_frame(kind):
    moves = inarow.analyze(kind(GAMES), **KEYWORDS, columns=COLUMNS)
    assert rows_of(moves, ["a", *COLUMNS]) == ROWS
    blunders = inarow.analyze(kind(GAMES), **KEYWORDS, columns=COLUMNS, keep="findings")
    assert rows_of(blunders, ["a", *COLUMNS]) == ROWS[1:2]


def test_parquet_keeps_its_types(tmp_path):
    pq.write_table(pa.table(GAMES), path := tmp_path / "games.parquet", row_group_size=2)
    moves = inarow.analyze(path, **{**KEYWORDS, "agents": "a,b"}, columns=COLUMNS)
    assert rows_of(moves, ["a", *COLUMNS]) == ROWS
    assert moves["moves"].to_pylist()[2:5] == [[4, 1, 0], [], [0, 4]]


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame, pl.LazyFrame])
def test_games_span_the_batches_of_a_frame(kind):
    games = 30_000
    log = kind({"id": np.repeat(np.arange(games), 3), "cell": np.tile([4, 1, 0], games)})
    columns = ["game", "board", "first_blunder"]
    expected = [(".........", False), ("....x....", True), (".o..x....", False)]
    assert rows_of(inarow.analyze(log, game="id", grade="cell", columns=columns), columns) == [
        (game + 1, *row) for game in range(games) for row in expected
    ]


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame])
def test_moves_may_be_numbered_from_one(kind):
    answers = inarow.analyze(kind({"board": ["xx.oo...."]}), number_from=1)
    assert list(answers["best_moves"][0]) == [3]


def interleaved_log():
    """Three workers' random games, of which the second has lost a row."""
    rng, rows = np.random.default_rng(1), []
    for game in range(30):
        time = game // 3 * 10
        for ply, cell in enumerate(rng.permutation(9)[:7], 1):
            rows.append((time + ply, f"g{game}", ply, cell, f"m{game % 3}", f"m{game % 4}"))
    del rows[9]
    log = pd.DataFrame(sorted(rows), columns=["time", "id", "n", "cell", "a", "b"])
    return log.set_index(log.index * 2)


@pytest.mark.parametrize("partitions", [1, 4, 50])
def test_games_span_the_partitions_of_dask(partitions):
    log = interleaved_log()
    parts = dd.from_pandas(log, npartitions=partitions)
    keywords = {"game": "id", "ply": "n", "grade": "cell", "base": 0, "agents": ["a", "b"]}
    summary = inarow.stats(parts, **keywords)
    assert (summary["play"]["games"], summary["play"]["broken_games"]) == (30, 1)
    assert summary == inarow.stats(log, **keywords)
    for rows in [{}, {"keep": "x_won"}, {"unique": "class", "columns": ["game", "first_blunder"]}]:
        ours, whole = (inarow.analyze(data, **keywords, **rows) for data in (parts, log))
        assert len(whole) > 0
        ours = ours.compute()
        assert ours.index.equals(whole.index) and rows_of(ours, list(whole)) == rows_of(whole, list(whole))


def test_each_move_numbers_the_games_through_all_partitions():
    games = pd.DataFrame({"id": [1, 2], "moves": ["4 0 8", "0 4"]})
    parts = dd.from_pandas(games, npartitions=2)
    assert inarow.analyze(parts, each_move=True).compute()["game"].tolist() == [1, 1, 1, 2, 2]
    assert inarow.analyze(parts, each_move=True, columns="ply").compute()["ply"].tolist() == [1, 2, 3, 1, 2]
    assert inarow.stats(parts, each_move=True)["play"] == inarow.stats(games, each_move=True)["play"]
