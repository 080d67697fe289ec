"""Dask gives the single-process result, locally and on a cluster of processes."""

import os
import signal

import dask.dataframe as dd
import inarow
import pandas as pd
import pyarrow.parquet as pq
import pytest
from distributed import Client
from support import ADDED, AUDITS, audited, board_after, played, rows_of

COLUMNS = ["model", *ADDED, "label_ok", "grade"]
FRAME = audited(6000, seed=7)
OTHER = audited(80, seed=8)
STATS = {**AUDITS, "group_by": "model", "against": OTHER}


def in_parts(*parts):
    return dd.from_map(lambda part: part, parts, meta=parts[0].iloc[:0])


@pytest.fixture
def client():
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with Client(n_workers=2, threads_per_worker=1, processes=True, **options) as client:
        yield client


def assert_as_in_one_process(parts):
    result = inarow.analyze(parts, **AUDITS)
    assert isinstance(result, dd.DataFrame)
    computed = result.compute()
    assert computed.index.equals(FRAME.index) and computed.dtypes[4:10].equals(result.dtypes[4:10])
    assert rows_of(computed, COLUMNS) == rows_of(inarow.analyze(FRAME, **AUDITS), COLUMNS)
    assert inarow.stats(parts, **STATS) == inarow.stats(FRAME, **STATS)


@pytest.mark.parametrize("partitions", [1, 5, 40])
def test_without_a_cluster(partitions):
    assert_as_in_one_process(dd.from_pandas(FRAME, npartitions=partitions))


def test_empty_and_tiny_partitions():
    none = FRAME[:0]
    assert_as_in_one_process(in_parts(none, none, FRAME[:1], FRAME[1:21], none, FRAME[21:], none, none))
    assert inarow.analyze(in_parts(none, none)).compute().shape == (0, 11)
    assert inarow.stats(in_parts(none, none))["rows"] == 0


def test_the_layout_is_found_once():
    # Alone, the middle partition is a question, as 1 is ahead on none of its boards.
    boards = [board_after(moves).translate(str.maketrans("xo.", "120")) for moves in played(4000, seed=9)]
    usual, odd = (
        pd.DataFrame({"board": boards}),
        pd.DataFrame({"board": ["200000000", "212000000", "020000000", "000221000"] * 25}),
    )
    with pytest.raises(inarow.Error, match="moved first"):
        inarow.stats(odd)
    result = inarow.analyze(in_parts(usual, odd, usual), keep="illegal").compute()
    assert list(result["reason"]) == ["too_many_o"] * 100


def test_positions_of_a_large_game_are_merged_exactly():
    boards = [board_after(moves, 25) for moves in played(300, seed=10, cells=25)]
    frame = pd.DataFrame({"board": boards * 2})
    summary = inarow.stats(dd.from_pandas(frame, npartitions=4), line=3)
    assert summary == inarow.stats(frame, line=3) and summary["distinct"]["boards"] == len(set(boards))


def test_a_result_survives_parquet_and_a_shuffle(tmp_path):
    result, whole = inarow.analyze(dd.from_pandas(FRAME, npartitions=3)), inarow.analyze(FRAME)
    result.to_parquet(tmp_path)
    assert rows_of(pd.read_parquet(tmp_path)) == rows_of(whole)
    assert len(dd.read_parquet(tmp_path).compute()) == len(FRAME)
    result[result["status"] == "in_play"].repartition(npartitions=1).to_parquet(tmp_path / "some")
    assert len(pd.read_parquet(tmp_path / "some")) == (whole["status"] == "in_play").sum()
    assert rows_of(result.shuffle("move").compute().sort_index()) == rows_of(whole)


@pytest.mark.parametrize(
    "keywords",
    [
        {"unique": "position", "split": (80, 20)},
        {"unique": "class", "keep": "findings", **AUDITS},
        {"unique": "position", "first": "either", "columns": ["board", "status"]},
    ],
    ids=str,
)
def test_unique_keeps_the_first_row_of_all_partitions(keywords):
    whole, none = inarow.analyze(FRAME, **keywords), FRAME[:0]
    for parts in (dd.from_pandas(FRAME, npartitions=7), in_parts(none, FRAME[:9], none, FRAME[9:], none)):
        result = inarow.analyze(parts, **keywords).compute()
        assert len(result) < 4000 and result.index.equals(whole.index)
        assert list(result) == list(whole) and rows_of(result, whole.columns) == rows_of(whole, whole.columns)


def test_on_two_worker_processes(client):
    assert len({os.getpid(), *client.run(os.getpid).values()}) == 3
    assert_as_in_one_process(dd.from_pandas(FRAME, npartitions=8))
    unique = inarow.analyze(dd.from_pandas(FRAME, npartitions=8), unique="class")
    assert unique.compute().index.equals(inarow.analyze(FRAME, unique="class").index)
    log = pd.DataFrame({"id": [1, 2, 1, 2, 1], "n": [1, 1, 2, 3, 3], "move": [4, 0, 0, 4, 8]})
    parts, games = dd.from_pandas(log, npartitions=3), {"game": "id", "ply": "n", "grade": "move", "base": 0}
    assert inarow.analyze(parts, **games, keep="findings").compute().index.tolist() == [3]
    assert inarow.stats(parts, **games) == inarow.stats(log, **games)


@pytest.mark.parametrize("job", ["analyze", "stats"])
def test_a_worker_is_killed_on_the_way(client, job, tmp_path):
    victim, caller = tmp_path / "victim", os.getpid()

    def load(part):
        # The layout is not found on this partition, so the job is well under way.
        if part.index[0] == 3500 and os.getpid() != caller and not victim.exists():
            victim.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return part

    workers = set(client.run(os.getpid).values())
    parts = dd.from_map(load, [FRAME[start : start + 500] for start in range(0, 6000, 500)], meta=FRAME[:0])
    if job == "stats":
        assert inarow.stats(parts, **STATS) == inarow.stats(FRAME, **STATS)
    else:
        result = inarow.analyze(parts, **AUDITS)
        assert not victim.exists()
        assert rows_of(result.compute(), COLUMNS) == rows_of(inarow.analyze(FRAME, **AUDITS), COLUMNS)
    assert int(victim.read_text()) in workers


@pytest.mark.parametrize("unique", [None, "position"])
def test_lists_are_what_is_declared(unique, tmp_path):
    frame = pd.DataFrame({"board": ["x........", "xxxx.....", "xx.oo....", "x...o...x"]})
    result = inarow.analyze(dd.from_pandas(frame, npartitions=2), unique=unique)
    assert result.compute()["best_moves"].dtype == result["best_moves"].dtype
    lengths = result["best_moves"].map_partitions(lambda moves: moves.list.len()).compute()
    assert lengths.fillna(0).tolist() == [1, 0, 1, 4]
    result.to_parquet(tmp_path)
    assert rows_of(pq.read_table(tmp_path)) == rows_of(inarow.analyze(frame))
