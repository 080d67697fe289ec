"""A column that inarow doesn't add comes out of Parquet as it went in, or the job stops."""

import datetime
import json
import random

import duckdb
import inarow
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from random_tables import ILLEGAL, LEGAL, random_table
from support import command, command_rows

FAR = datetime.datetime(9999, 12, 31)


@pytest.mark.parametrize("seed", [pytest.param(0, id="many_rows"), *range(1, 6)])
@pytest.mark.parametrize("keep", [[], ["--keep", "illegal"]])
def test_random_tables_come_back(seed, keep, tmp_path):
    chance, out = random.Random(seed), tmp_path / "out.parquet"
    table, files = random_table(seed, 6000 if seed == 0 else 150), []
    for start in range(1 + seed % 2):
        files.append(tmp_path / f"{start}.parquet")
        pq.write_table(
            table.slice(50 * start),
            files[-1],
            row_group_size=chance.choice([7, 60]) if seed else None,
            data_page_version=chance.choice(["1.0", "2.0"]),
            use_deprecated_int96_timestamps=seed % 3 == 1,
            store_schema=seed != 2,
        )
    command("analyze", *files, *keep, "--board", "board", "-o", out)
    before = pa.concat_tables(map(pq.read_table, files))
    after = pq.read_table(out).select(before.column_names)
    assert after.schema == before.schema
    assert repr(after.to_pylist()) == repr(
        [row for row in before.to_pylist() if not keep or row["board"] == ILLEGAL]
    )
    stored = [[repr(column) for column in pq.read_metadata(file).schema] for file in (files[0], out)]
    assert stored[1][: len(stored[0])] == stored[0]

    names = ", ".join(f'cast("{name}" as varchar)' for name in before.column_names)
    where = f"where board = '{ILLEGAL}'" if keep else ""
    by_duckdb = [
        duckdb.execute(f"select {names} from read_parquet(?) {where}", [list(map(str, paths))]).fetchall()
        for paths in (files, [out])
    ]
    assert by_duckdb[0] == by_duckdb[1]


def through(frame, folder, *flags, copies=1):
    frame.to_parquet(folder / "in.parquet")
    command("analyze", *[folder / "in.parquet"] * copies, *flags, "-o", folder / "out.parquet")
    return pd.read_parquet(folder / "out.parquet")


@pytest.mark.parametrize("flags", [[], ["--keep", "illegal"]])
def test_categories_keep_their_order_and_the_unused(flags, tmp_path):
    level = pd.Categorical(["hard", "hard", None, "easy"], ["easy", "fair", "hard"], ordered=True)
    frame = pd.DataFrame({"board": [LEGAL, ILLEGAL, ILLEGAL, ILLEGAL], "level": level})
    kept = frame[1:].reset_index(drop=True) if flags else frame
    pd.testing.assert_frame_equal(through(frame, tmp_path, *flags)[["board", "level"]], kept)
    assert pl.read_parquet(tmp_path / "out.parquet")["level"].to_list()[-3:] == ["hard", None, "easy"]


@pytest.mark.parametrize("name", ["id", None, "board"])
def test_a_range_index_follows_its_rows(name, tmp_path):
    frame = pd.DataFrame({"board": [ILLEGAL, LEGAL, LEGAL, ILLEGAL]}, pd.RangeIndex(10, 14, name=name))
    for index, expected in [
        (through(frame, tmp_path).index, [10, 11, 12, 13]),
        (through(frame, tmp_path, "--keep", "illegal").index, [10, 13]),
        (through(frame, tmp_path, copies=2).index, [10, 11, 12, 13] * 2),
    ]:
        assert (index.name, list(index)) == (name, expected)
    assert inarow.analyze(tmp_path / "in.parquet").to_pandas().index.equals(frame.index)
    if name != "id":
        with pytest.raises(inarow.Error, match="index would be lost"):
            inarow.analyze(tmp_path / "in.parquet", keep="illegal")


def test_a_named_range_index_is_a_column(tmp_path):
    frame = pd.DataFrame(
        {"board": [ILLEGAL, LEGAL, LEGAL] * 3000}, pd.RangeIndex(20_000, 2000, -2, name="id")
    )
    frame.to_parquet(path := tmp_path / "in", row_group_size=4200)
    assert [row["id"] for row in command_rows(path)] == list(frame.index)
    assert command("analyze", path, "--format", "csv").stdout.startswith(b"board,id,status")
    index = inarow.analyze(path, keep="illegal").to_pandas().index
    assert (index.name, list(index)) == ("id", list(frame.index[::3]))


def joined(folder, *parts, codes=(0,)):
    """Analyzes the frames or tables as files, to the file `out.parquet`. Returns the messages."""
    for number, part in enumerate(parts):
        pq.write_table(pa.table(part), folder / str(number))
    files = [folder / str(number) for number in range(len(parts))]
    return command("analyze", *files, "--board", "board", "-o", folder / "out.parquet", codes=codes).stderr


@pytest.mark.parametrize("other", ["int64", "int8"])
def test_a_later_file_may_bring_nulls_to_integers(other, tmp_path):
    first = pd.DataFrame({"board": [LEGAL], "id": [2**60 + 1], "n": [1]})
    joined(tmp_path, first, first.assign(id=pd.array([None], "Int64")).astype({"n": other}))
    assert pd.read_parquet(tmp_path / "out.parquet")["id"].tolist() == [2**60 + 1, pd.NA]


def test_a_column_of_nulls_takes_a_later_type(tmp_path):
    joined(tmp_path, *[pd.DataFrame({"board": [LEGAL], "note": [note]}) for note in (None, None, "odd")])
    assert pl.read_parquet(tmp_path / "out.parquet")["note"].to_list() == [None, None, "odd"]


def test_files_must_agree_in_orders_and_indexes(tmp_path):
    frame = pd.DataFrame({"board": [LEGAL]})
    up, down = (frame.assign(level=pd.Categorical(["a"], list(order), True)) for order in ("ab", "ba"))
    joined(tmp_path, up, up.assign(level=pd.Categorical(["b"], list("ab"), True)))
    assert b"`level` has other ordered categories" in joined(tmp_path, up, down, codes=(2,))
    named = frame.rename_axis("id")
    for parts in [(frame, named), (named, frame), (named, frame.rename_axis("key"))]:
        assert b"index has another name" in joined(tmp_path, *parts, codes=(2,))


def test_joined_categories_fit_their_keys(tmp_path):
    words, parts = [f"{number}" for number in range(200)], []
    for own, kind in [(words[:100], pa.int64()), (words[100:], pa.int32())]:
        agent = pa.DictionaryArray.from_arrays(pa.array(range(100), pa.int8()), own)
        parts.append(pa.table({"board": [LEGAL] * 100, "id": pa.array(range(100), kind), "who": agent}))
    joined(tmp_path, *parts)
    assert pl.read_parquet(tmp_path / "out.parquet")["who"].to_list() == words
    assert [row["who"] for row in command_rows(tmp_path / "out.parquet")] == words


def test_the_times_of_duckdb_are_kept_or_stop_the_job(tmp_path):
    def write(name, value, kind="int"):
        query = f"select '{LEGAL}' as board, {value} as span, 1::{kind} as id"
        duckdb.sql(query).write_parquet(str(tmp_path / name))
        return tmp_path / name

    assert "3 days" in command_rows(write("days", "interval '3 days'"))[0]["span"]
    months, out = write("months", "interval '14 months 3 days'"), tmp_path / "out.parquet"
    assert b"intervals of months" in command("analyze", months, "--format", "csv", codes=(2,)).stderr
    for value in ("interval '14 months 3 days'", "timetz '12:00:00+00'"):
        command("analyze", write("a", value), "-o", out)
        assert duckdb.sql(f"select span = {value} from '{out}'").fetchall() == [(True,)]
        files = [tmp_path / "a", write("b", value, "bigint")]
        assert b"column `span`" in command("analyze", *files, "-o", out, codes=(2,)).stderr


def test_pandas_opens_the_output_of_numbered_columns(tmp_path):
    result = through(pd.DataFrame([[1, -1, 0, 0, 0, 0, 0, 0, 0]]), tmp_path)
    assert result.iloc[0, :10].tolist() == [1, -1, 0, 0, 0, 0, 0, 0, 0, "in_play"]
    assert list(inarow.analyze(tmp_path / "in.parquet").to_pandas()) == list(result)


def test_files_of_other_types_stop_rather_than_change_a_column(tmp_path):
    level = pa.DictionaryArray.from_arrays([1], ["easy", "hard"], ordered=True)
    for name, kind in [("a", pa.int32()), ("b", pa.int64())]:
        pq.write_table(
            pa.table({"board": [LEGAL], "id": pa.array([1], kind), "level": level}), tmp_path / name
        )
    done = command("analyze", tmp_path / "a", tmp_path / "b", "-o", tmp_path / "out.parquet", codes=(2,))
    assert b"column `level` would change" in done.stderr and not (tmp_path / "out.parquet").exists()


def test_far_times_and_infinity_reach_json(tmp_path):
    infinite = [float("-inf")]
    table = pa.table({"board": [LEGAL], "until": [FAR], "value": infinite, "values": [infinite]})
    pq.write_table(table, tmp_path / "in", use_deprecated_int96_timestamps=True, store_schema=False)
    row = command_rows(tmp_path / "in")[0]
    assert [row["until"], row["value"], row["values"]] == ["9999-12-31T00:00:00", "-Infinity", ["-Infinity"]]

    pq.write_table(
        pa.table({"board": [LEGAL], "until": pa.array([2**62], pa.timestamp("ms"))}), tmp_path / "in"
    )
    assert b"ERROR" not in command("analyze", tmp_path / "in", "--format", "jsonl", codes=(2,)).stdout


def test_a_footer_that_counts_no_rows_hides_none(tmp_path):
    pq.write_table(pa.table({"board": [LEGAL] * 37}), tmp_path / "in")
    # In Thrift's compact form: the next field is the 64-bit number 37, and a list of one struct follows.
    whole, count = (tmp_path / "in").read_bytes(), b"\x16\x4a\x19\x1c"
    (tmp_path / "in").write_bytes(whole.replace(count, b"\x16\x00\x19\x1c", 1))
    assert pq.read_metadata(tmp_path / "in").num_rows == 0
    assert json.loads(command("stats", tmp_path / "in", "--format", "json").stdout)["rows"] == 37


def test_a_page_that_fails_its_checksum_stops_the_job(tmp_path):
    options = {"compression": "none", "write_page_checksum": True, "write_statistics": False}
    pq.write_table(pa.table({"board": [LEGAL]}), tmp_path / "in", **options)
    (tmp_path / "in").write_bytes((tmp_path / "in").read_bytes().replace(LEGAL.encode(), ILLEGAL.encode()))
    assert b"damaged" in command("stats", tmp_path / "in", codes=(2,)).stderr


def test_a_game_is_copied_for_each_of_its_moves(tmp_path):
    level = pd.Categorical(["hard", "easy"], ["easy", "fair", "hard"], ordered=True)
    frame = pd.DataFrame({"moves": ["4 0 8", "0 1"], "level": level}, pd.RangeIndex(5, 7))
    result = through(frame, tmp_path, "--each-move", "--base", "0")
    pd.testing.assert_frame_equal(result[["moves", "level"]], frame.iloc[[0, 0, 0, 1, 1]])
    assert list(result["move"]) == [4, 0, 8, 0, 1]


@pytest.mark.parametrize("keep", [[], ["--keep", "illegal"]])
def test_files_of_other_types_keep_every_value_and_category(keep, tmp_path):
    table = random_table(7, 300)
    survives_arrays = [
        not any(word in str(it.type) for word in ("date64", "extension", ": dictionary", "8, dictionary"))
        for it in table.schema
    ]
    table = table.select([place for place, is_kept in enumerate(survives_arrays) if is_kept])
    level = pa.DictionaryArray.from_arrays([2, 0, None] * 100, ["easy", "fair", "hard"])
    files, out = [tmp_path / "a", tmp_path / "b"], tmp_path / "out.parquet"
    for file, kind in zip(files, [pa.int64(), pa.int32()], strict=True):
        ids = pa.array(range(300), kind)
        pq.write_table(table.append_column("level", level).append_column("id", ids), file, row_group_size=70)
    command("analyze", *files, *keep, "--board", "board", "-o", out)
    before, after = pq.read_table(files[0]), pq.read_table(out)
    kept = [row for row in before.to_pylist() if not keep or row["board"] == ILLEGAL]
    assert repr(after.select(before.column_names).to_pylist()) == repr(kept * 2)
    for result in (after, inarow.analyze(files, board="board", keep=keep[1:] or None)):
        assert {tuple(it.dictionary.to_pylist()) for it in result["level"].chunks} == {
            ("easy", "fair", "hard")
        }


@pytest.mark.parametrize("keep", [[], ["--keep", "illegal"]])
def test_the_types_of_polars_come_back(keep, tmp_path):
    wide = pl.Series([-(2**127), None, 2**127 - 1], dtype=pl.Int128)
    frame = pl.DataFrame({"board": [ILLEGAL, LEGAL, ILLEGAL], "small": 1, "wide": wide, "share": 0.5})
    frame = frame.with_columns(
        level=pl.Series(["hard", None, "easy"], dtype=pl.Enum(["hard", "fair", "easy"])),
        model=pl.Series(["b", "a", "b"], dtype=pl.Categorical),
        both=pl.struct("small", "wide"),
    )
    frame.write_parquet(tmp_path / "in")
    command("analyze", tmp_path / "in", *keep, "-o", tmp_path / "out.parquet")
    after, kept = pl.read_parquet(tmp_path / "out.parquet")[frame.columns], frame[[0, 2]] if keep else frame
    assert after.schema == kept.schema and after.equals(kept)

    assert b"column `both`" in command("analyze", tmp_path / "in", "--format", "csv", codes=(2,)).stderr
    frame.drop("both").write_parquet(tmp_path / "in")
    assert [row["wide"] for row in command_rows(tmp_path / "in")] == wide.to_list()


def test_floats_have_the_order_that_every_reader_knows(tmp_path):
    table = pa.table({"board": [LEGAL, ILLEGAL, ILLEGAL], "share": [0.5, float("nan"), -1.5]})
    pq.write_table(table, tmp_path / "in")
    out = command("analyze", tmp_path / "in", "--keep", "illegal", "--columns", "plies").stdout
    assert out[:-8].endswith(b"\x1c\0\0" * 3 + b"\0")
    assert pl.read_parquet(out).filter(pl.col("share") < 0)["share"].to_list() == [-1.5]


def test_a_uuid_is_text_in_text(tmp_path):
    name = "00112233-4455-6677-8899-aabbccddeeff"
    duckdb.sql(f"select '{LEGAL}' as board, '{name}'::uuid as id").write_parquet(str(tmp_path / "in"))
    assert command_rows(tmp_path / "in")[0]["id"] == name
    assert name.encode() in command("analyze", tmp_path / "in", "--format", "csv").stdout
