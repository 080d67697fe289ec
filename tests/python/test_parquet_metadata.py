"""What a footer says stays true of the output, and the known faults of writers don't stop the reading."""

import json

import duckdb
import inarow
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import command, command_rows

BOARDS = ["x........", "xo.......", "xxxx....."]
SCHEMAS = {
    b"org.apache.spark.sql.parquet.row.metadata": b'{"type":"struct","fields":[{"name":"board"}]}',
    b"parquet.avro.schema": b'{"type":"record","fields":[{"name":"board","type":"string"}]}',
    b"iceberg.schema": b'{"type":"struct","fields":[{"id":1,"name":"board"}]}',
    b"parquet.proto.descriptor": b'field { name: "board" }',
}
OTHERS = {b"org.apache.spark.version": b"4.0.0", b"my.schema.version": b"3", b"about": b"a board a row"}


def through(way, table, folder):
    """The table with answers, by one of the ways that an output gets its metadata."""
    if way == "table":
        return inarow.analyze(table)
    paths, out = [folder / "a.parquet", folder / "b.parquet"], folder / "out.parquet"
    pq.write_table(table, paths[0])
    if way == "path":
        return inarow.analyze(paths[0])
    pq.write_table(table.set_column(1, "n", table["n"].cast(pa.int8())), paths[1])
    command("analyze", *paths[: 1 + (way == "files that differ")], "-o", out)
    assert not SCHEMAS.keys() & pq.read_metadata(out).metadata.keys()
    return pq.read_table(out)


@pytest.mark.parametrize("way", ["copy", "files that differ", "path", "table"])
def test_no_key_describes_the_old_schema(way, tmp_path):
    table = pa.Table.from_pandas(pd.DataFrame({"board": BOARDS, "n": [1, 2, 3]}))
    after = through(way, table.replace_schema_metadata(table.schema.metadata | SCHEMAS | OTHERS), tmp_path)
    assert not SCHEMAS.keys() & after.schema.metadata.keys()
    assert OTHERS.items() <= after.schema.metadata.items()
    assert [it["field_name"] for it in after.schema.pandas_metadata["columns"]] == after.column_names
    assert after.to_pandas()["plies"].dtype == "Int8"


def test_a_schema_that_gains_nothing_stays(tmp_path):
    pq.write_table(pa.table({"board": BOARDS}, metadata=SCHEMAS), tmp_path / "in.parquet")
    command("analyze", tmp_path / "in.parquet", "--no-columns", "-o", tmp_path / "out.parquet")
    assert SCHEMAS.items() <= pq.read_metadata(tmp_path / "out.parquet").metadata.items()


def test_pandas_is_told_of_the_columns_of_folders(tmp_path):
    (part := tmp_path / "days" / "day=2024-02-29").mkdir(parents=True)
    pd.DataFrame({"board": BOARDS}).to_parquet(part / "a.parquet")
    command("analyze", part.parent, "-o", tmp_path / "out.parquet")
    copied = pq.read_metadata(tmp_path / "out.parquet").metadata
    for metadata in (copied, inarow.analyze(part.parent).schema.metadata):
        types = {it["name"]: it["numpy_type"] for it in json.loads(metadata[b"pandas"])["columns"]}
        assert types["day"] == "datetime64[ns]"
    opened = pytest.importorskip("fastparquet").ParquetFile(str(tmp_path / "out.parquet")).to_pandas()
    assert opened["day"].tolist() == [pd.Timestamp("2024-02-29")] * 3
    assert opened["status"].tolist() == ["in_play", "in_play", "illegal"]


def test_a_whole_copy_keeps_its_sorting(tmp_path):
    paths, sortings = [tmp_path / "a.parquet", tmp_path / "b.parquet"], [(pq.SortingColumn(0),), ()]
    for path, sorting in zip(paths, sortings, strict=True):
        pq.write_table(pa.table({"board": BOARDS}), path, sorting_columns=sorting or None)
    command("analyze", *paths, "-o", tmp_path / "out.parquet")
    after = pq.read_metadata(tmp_path / "out.parquet")
    assert [after.row_group(group).sorting_columns for group in range(2)] == sortings


def test_a_whole_copy_keeps_its_bloom_filters(tmp_path):
    path, out = tmp_path / "in.parquet", tmp_path / "out.parquet"
    duckdb.sql(f"copy (select 'x........' as board, range % 3 * 2 as n from range(900)) to '{path}'")
    command("analyze", path, "-o", out)
    probe = "select bloom_filter_excludes from parquet_bloom_probe(?, 'n', ?)"
    assert [duckdb.execute(probe, [str(out), n]).fetchall() for n in (1, 2)] == [[(True,)], [(False,)]]


def rewrite_footer(path, old, new):
    """Replaces some bytes of its Thrift."""
    data = path.read_bytes()
    start = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
    assert data[start:-8].count(old) == 1
    footer = data[start:-8].replace(old, new)
    path.write_bytes(data[:start] + footer + len(footer).to_bytes(4, "little") + b"PAR1")


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def test_statistics_without_a_declared_order_stay(tmp_path):
    path, out = tmp_path / "in.parquet", tmp_path / "out.parquet"
    pq.write_table(pa.table({"board": BOARDS, "n": [-1, 7, None]}), path)
    rewrite_footer(path, b"\x19\x2c\x1c\x00\x00\x1c\x00\x00", b"")
    command("analyze", path, "-o", out)
    statistics = pq.read_metadata(out).row_group(0).column(1).statistics
    assert (statistics.min, statistics.max, statistics.null_count) == (-1, 7, 1)


def test_a_dictionary_at_offset_zero_is_none(tmp_path):
    path = tmp_path / "in.parquet"
    pq.write_table(pa.table({"board": BOARDS}), path, use_dictionary=False, write_statistics=True)
    rewrite_footer(path, b"\x26\x08\x3c", b"\x26\x08\x26\x00\x1c")
    assert [row["board"] for row in command_rows(path)] == BOARDS


def test_a_footer_with_a_field_of_its_own_is_refused_with_advice(tmp_path):
    # Dremio has a list where the format now has the length of a Bloom filter. The library can't skip it.
    path = tmp_path / "in.parquet"
    pq.write_table(pa.table({"board": BOARDS}), path, use_dictionary=False, write_statistics=True)
    rewrite_footer(path, b"\x26\x08\x3c", b"\x26\x08\x69\x1c\x1c\x15\x00\x00\x00\x0c\x18")
    assert pq.read_table(path)["board"].to_pylist() == BOARDS
    assert b"have that write it again" in command("analyze", path, codes=(2,)).stderr


def test_the_short_columns_of_early_parquet_mr_are_read(tmp_path):
    path = tmp_path / "in.parquet"
    pq.write_table(pa.table({"board": BOARDS}), path)
    stored = pq.read_metadata(path)
    chunk, writer = stored.row_group(0).column(0), stored.created_by.encode()
    ends = [b"\x16" + varint(2 * (chunk.total_compressed_size - lost)) + b"\x26" for lost in (0, 14)]
    offset = varint(2 * chunk.data_page_offset)
    rewrite_footer(path, ends[0] + offset, ends[1] + offset)
    rewrite_footer(path, varint(len(writer)) + writer, b"\x0aparquet-mr")
    assert [row["board"] for row in command_rows(path)] == BOARDS


def test_a_type_from_the_future_is_read_but_not_copied(tmp_path):
    path = tmp_path / "in.parquet"
    pq.write_table(pa.table({"board": BOARDS, "new": ["a"] * 3}), path, store_schema=False)
    rewrite_footer(path, b"\x03new\x25\x00\x4c\x1c", b"\x03new\x6c\x0c" + varint(2 * 2555))
    assert [row["new"] for row in command_rows(path)] == ["61"] * 3
    refusal = command("analyze", path, "-o", tmp_path / "out.parquet", codes=(2,)).stderr
    assert b"its column `new` has a type that inarow can't write" in refusal
