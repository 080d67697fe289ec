"""Folders of Parquet files, with the columns that their names stand for."""

import datetime
import json

import duckdb
import inarow
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from random_tables import ILLEGAL, LEGAL
from support import command, command_rows, only

DAY = datetime.date(2024, 2, 29)
TABLE = pa.table(
    {
        "id": range(6),
        "board": [LEGAL, ILLEGAL] * 3,
        "model": ["a/b=c", "a/b=c", "é 100%", None, "plain", "plain"],
        "seed": [-1, 10, 10, 10, None, 2],
        "day": [DAY] * 6,
    }
)
KEYS = ["model", "seed", "day"]


def by_duckdb(folder):
    duckdb.execute(f"copy (from \"TABLE\") to '{folder}' (format parquet, partition_by ({', '.join(KEYS)}))")


WRITERS = {
    "pyarrow": lambda folder: pq.write_to_dataset(TABLE, folder, KEYS),
    "polars": lambda folder: pl.from_arrow(TABLE).write_parquet(folder, partition_by=KEYS),
    "duckdb": by_duckdb,
}


def by_id(rows):
    return sorted(only(rows, TABLE.column_names), key=lambda row: row["id"])


def write(folder, files):
    for name, ids in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table({"id": ids, "board": [LEGAL] * len(ids)}), folder / name)
    return folder


@pytest.mark.parametrize("writer", WRITERS.values(), ids=WRITERS)
@pytest.mark.parametrize("keep", [[], ["--keep", "illegal"]])
def test_partition_columns_come_back(writer, keep, tmp_path):
    writer(folder := tmp_path / "games")
    for name in ("_SUCCESS", ".part.crc", "_temporary/part.parquet"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("no rows")
    (folder / "marker").touch()
    command("analyze", folder, *keep, "-o", out := tmp_path / "out.parquet")
    expected = TABLE.to_pylist()[1::2] if keep else TABLE.to_pylist()
    in_memory = inarow.analyze(folder, keep=keep[1:] or None)
    for rows in (pq.read_table(out).to_pylist(), pl.read_parquet(out).to_dicts(), in_memory.to_pylist()):
        assert by_id(rows) == expected
    assert by_id(command_rows(folder, *keep)) == [row | {"day": "2024-02-29"} for row in expected]

    groups = inarow.stats(folder, group_by="seed", against=folder)
    assert {"-1", "2", "10"} < set(groups["groups"]["values"]) and groups["overlap"]["exact"] == 3


def test_a_pandas_frame_gets_no_false_index(tmp_path):
    frame = pd.DataFrame({"board": [LEGAL] * 3, "run": ["2", "1", "2"]}, pd.RangeIndex(10, 13))
    frame.to_parquet(tmp_path / "games", partition_cols=["run"])
    command("analyze", tmp_path / "games", "-o", tmp_path / "out.parquet")
    result = pd.read_parquet(tmp_path / "out.parquet")
    assert list(map(int, result["run"])) == [1, 2, 2]
    assert result.index.equals(pd.read_parquet(tmp_path / "games").index)


def test_values_keep_their_spelling_and_files_their_order(tmp_path):
    write(tmp_path, {"n=007/part.10": [1], "n=007/part.2": [0], "n=1000/_x=%zz/part": [2]})
    assert only(command_rows(tmp_path), ["id", "n", "_x"]) == [
        {"id": 0, "n": "007", "_x": None},
        {"id": 1, "n": "007", "_x": None},
        {"id": 2, "n": "1000", "_x": "%zz"},
    ]


def test_named_files_get_the_folders_below_the_one_they_share(tmp_path):
    folder = write(tmp_path / "run=1", {"n=1/part": [0], "n=2/part": [1]})
    for paths in ([folder], sorted(folder.glob("*")), sorted(folder.glob("*/*"))):
        rows = command_rows(*paths)
        assert [row["n"] for row in rows] == [1, 2] and "run" not in rows[0]
    assert "n" not in command_rows(folder / "n=1/part")[0]


def test_files_of_other_types_get_their_partitions_too(tmp_path):
    folder = write(tmp_path / "in", {"n=1/part": [0], "n=2/part": pa.array([1], pa.int8())})
    command("analyze", folder, "-o", tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet", columns=["id", "n"]).to_pydict() == {
        "id": [0, 1],
        "n": [1, 2],
    }


def test_a_source_beside_a_folder_costs_it_no_column(tmp_path):
    folder, more = write(tmp_path / "in", {"n=1/part": [0]}), tmp_path / "more.csv"
    more.write_text(f"id,board\n1,{LEGAL}\n")
    assert b"differ from" in command("analyze", folder, more, "--format", "jsonl", codes=(2,)).stderr
    more.write_text(f"id,board,n\n1,{LEGAL},2\n")
    assert [int(row["n"]) for row in command_rows(folder, more)] == [1, 2]


def test_no_file_is_passed_over_in_silence(tmp_path):
    def refusal(*flags):
        return command("analyze", tmp_path, *flags, codes=(2,)).stderr.decode()

    assert "no Parquet files" in refusal()
    write(tmp_path, {"n=1/part": [0]})
    assert json.loads(command("stats", tmp_path, "--format", "json").stdout)["rows"] == 1
    assert "part of the input" in refusal("-o", tmp_path / "n=1/out.parquet")
    (tmp_path / "more.csv").write_text(f"id,board\n1,{LEGAL}\n")
    assert "more.csv in it is not Parquet" in refusal()
    (tmp_path / "_delta_log").mkdir()
    assert "Delta table" in refusal()
