"""The command on Parquet files that PyArrow and Polars write and read."""

import csv
import datetime
import decimal
import io
import json
import random

import duckdb
import inarow
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import ADDED, EVERY_BOARD, answers_for, command, command_rows, only, rows_of

BOARDS = ["xo.......", "x...o...x", "o.oxxx.o."]
MOMENT = datetime.datetime(2020, 1, 2, 3, 4, 5, tzinfo=datetime.timezone.utc)
TYPED = pa.table(
    {
        "id": pa.array([1, None, 2**63], pa.uint64()),
        "board": BOARDS,
        "score": [0.1, float("nan"), 1.0],
        "price": [decimal.Decimal("1.50"), None, decimal.Decimal("-2.00")],
        "when": pa.array([MOMENT, None, MOMENT], pa.timestamp("us", "Europe/Paris")),
        "day": [MOMENT.date()] * 3,
        "model": pa.array(["a", 'b,"c"\n', None]).dictionary_encode(),
        "tags": [["é"], [], None],
        "extra": [{"depth": 1, "ok": True}, None, {"depth": None, "ok": False}],
        "nothing": pa.nulls(3),
    }
)


@pytest.fixture
def typed(tmp_path):
    pq.write_table(TYPED, tmp_path / "typed.parquet")
    return tmp_path / "typed.parquet"


def test_parquet_to_parquet_keeps_types(typed):
    before = pq.read_table(typed)
    command("analyze", typed, "-o", typed)
    after = pq.read_table(typed)
    assert after.select(before.column_names).schema == before.schema
    assert repr(after.select(before.column_names).to_pylist()) == repr(before.to_pylist())
    assert rows_of(after) == rows_of(pl.read_parquet(typed)) == answers_for(BOARDS)


def test_parquet_to_json_keeps_types(typed):
    rows = command_rows(typed)
    assert {name: rows[0][name] for name in TYPED.column_names} == {
        "id": 1,
        "board": "xo.......",
        "score": 0.1,
        "price": 1.5,
        "when": "2020-01-02T04:04:05+01:00",
        "day": "2020-01-02",
        "model": "a",
        "tags": ["é"],
        "extra": {"depth": 1, "ok": True},
        "nothing": None,
    }
    assert rows[1]["id"] is None and rows[2]["id"] == 2**63


def test_parquet_to_csv(typed):
    text = command("analyze", typed, "--format", "csv", "--columns", "outcome").stdout.decode()
    when, day = "2020-01-02T04:04:05+01:00", "2020-01-02"
    assert list(csv.reader(io.StringIO(text)))[1:] == [
        ["1", BOARDS[0], "0.1", "1.50", when, day, "a", '["é"]', '{"depth":1,"ok":true}', "", "x"],
        ["", BOARDS[1], "NaN", "", "", day, 'b,"c"\n', "[]", "", "", "draw"],
        [str(2**63), BOARDS[2], "1.0", "-2.00", when, day, "", "", '{"depth":null,"ok":false}', "", ""],
    ]


def test_text_to_parquet_keeps_values(tmp_path):
    def written(text):
        parquet = command("analyze", "--format", "parquet", "--columns", "outcome", stdin=text).stdout
        return pq.read_table(io.BytesIO(parquet)).to_pydict()

    assert written(b'id,board,id\n007,xo.......,"a,""b"""\n\n# second half\n,x...o...x\n') == {
        "id": ["007", None],
        "board": BOARDS[:2],
        "id_3": ['a,"b"', None],
        "outcome": ["x", "draw"],
    }
    lines = b'{"board":"xo.......","a":"","b":null}\n{"board":"x...o...x","a":[1],"b":2}\n'
    assert written(lines) == {
        "board": BOARDS[:2],
        "a": ["", "[1]"],
        "b": [None, "2"],
        "outcome": ["x", "draw"],
    }


@pytest.mark.parametrize("codec", ["none", "snappy", "gzip", "brotli", "lz4", "zstd"])
def test_codecs(codec, tmp_path):
    pq.write_table(pa.table({"board": BOARDS}), tmp_path / "in.parquet", compression=codec)
    assert only(command_rows(tmp_path / "in.parquet"), ADDED) == answers_for(BOARDS)


@pytest.mark.parametrize("group_rows", [1000, 200_000, 2_000_000])
def test_row_groups_of_any_size_keep_order_and_line_numbers(group_rows, tmp_path):
    boards = (EVERY_BOARD * 60)[:1_100_000] + ["xo?"]
    table = pa.table({"id": range(len(boards)), "board": boards})
    pq.write_table(table, tmp_path / "in.parquet", row_group_size=group_rows)
    flags = ["--board", "board", "--columns", "board", "-o", tmp_path / "out.parquet"]
    done = command("analyze", tmp_path / "in.parquet", *flags, codes=(1,))
    result = pq.read_table(tmp_path / "out.parquet")
    assert result.select(["id", "board"]) == table and result["inarow_board"][:-1] == table["board"][:-1]
    assert b"1100001" in done.stderr.replace(b",", b"")


def test_a_pandas_index_comes_back(tmp_path):
    frame = pd.DataFrame({"board": BOARDS}, index=pd.Index(["a", "b", "c"], name="game"))
    frame.to_parquet(tmp_path / "in.parquet")
    command("analyze", tmp_path / "in.parquet", "--keep", "legal", "-o", tmp_path / "out.parquet")
    assert pd.read_parquet(tmp_path / "out.parquet")["outcome"].to_dict() == {"a": "x", "b": "draw"}


def test_several_files_take_the_first_one_s_types_if_no_value_changes(tmp_path):
    first, empty, text, out = (tmp_path / name for name in ("a.parquet", "b.parquet", "c.csv", "out.parquet"))
    pq.write_table(pa.table({"id": pa.array([1, 2, 3], pa.int16()), "board": BOARDS}), first)
    pq.write_table(pq.read_table(first)[:0], empty)
    pl.DataFrame({"id": [4.0, None, 6.0], "board": BOARDS}).write_parquet(tmp_path / "polars.parquet")
    text.write_text("id,board\n7,x........\n")
    command("analyze", first, empty, tmp_path / "polars.parquet", text, "-o", out)
    assert pq.read_table(out)["id"] == pa.chunked_array([[1, 2, 3, 4, None, 6, 7]], pa.int16())
    summary = json.loads(command("stats", text, first, empty, "--format", "json").stdout)
    assert [source["rows"] for source in summary["inputs"]] == [1, 3, 0]

    whole = out.read_bytes()
    text.write_text("id,board\n007,x........\n")
    assert b"column `id`" in command("analyze", first, text, "-o", out, codes=(2,)).stderr
    assert out.read_bytes() == whole


def test_a_damaged_file_ends_in_a_message(typed):
    whole, chance = typed.read_bytes(), random.Random(1)
    for _ in range(40):
        damaged = bytearray(whole)
        for _ in range(4):
            damaged[chance.randrange(5, len(whole))] = chance.randrange(256)
        assert b"panicked" not in command("analyze", stdin=bytes(damaged), codes=(0, 1, 2)).stderr


@pytest.mark.parametrize(
    "game", [{}, {"size": "4x4", "gravity": True, "sample": 300}, {"size": "2x2", "stones": 0}], ids=str
)
def test_every_reader_finds_the_added_columns_as_they_are_in_memory(game, tmp_path):
    columns = [*ADDED, "safe_moves", "value", "score", "move_scores", "cells", "canonical"]
    boards = pa.table({"board": EVERY_BOARD * 2}) if not game else inarow.enumerate(**game, columns="status")
    pq.write_table(boards.select(["board"]), tmp_path / "in")
    command("analyze", tmp_path / "in", "--columns", ",".join(columns), "-o", out := tmp_path / "out.parquet")
    expected = pl.from_arrow(inarow.analyze(tmp_path / "in", columns=columns)).to_dict(as_series=False)
    assert pq.read_table(out).to_pydict() == expected == pl.read_parquet(out).to_dict(as_series=False)
    assert duckdb.read_parquet(str(out)).fetchall() == list(zip(*expected.values(), strict=True))
    scores = [score for score in expected["score"] if score is not None]
    bounds = pq.read_metadata(out).row_group(0).column(1 + columns.index("score")).statistics
    assert (bounds.min, bounds.max, bounds.num_values) == (min(scores), max(scores), len(scores))
