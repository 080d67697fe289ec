"""A frame's own columns come back as they went in."""

import datetime

import inarow
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from random_tables import ILLEGAL, LEGAL, only_in_memory, random_table

every_seed = pytest.mark.parametrize("seed", range(3))
with_and_without_keep = pytest.mark.parametrize("keep", [None, "illegal", "unreadable"])


def kept_rows(table, keep):
    boards = table["board"].to_pylist()
    return [row for row, board in enumerate(boards) if keep is None or (keep, board) == ("illegal", ILLEGAL)]


def columns_for(convert, table):
    """The table without the columns that a library can't take."""

    def suits(name):
        try:
            return convert(table.select([name])) is not None
        except BaseException:  # noqa: BLE001, as Polars panics.
            return False

    names = list(filter(suits, table.column_names))
    assert len(names) > 0.8 * table.num_columns
    return table.select(names)


def assert_rows(result, table, rows):
    result, values = result.select(table.column_names), table.to_pylist()
    assert result.schema == table.schema
    assert repr(result.to_pylist()) == repr([values[row] for row in rows])


@every_seed
@with_and_without_keep
def test_pyarrow(seed, keep):
    table = random_table(seed, 100)
    for name, column in only_in_memory(100).items():
        table = table.append_column(name, column)
    for data in (table, table.to_batches()[0][3:], pa.concat_tables([table[:40], table[40:]])):
        result, whole = inarow.analyze(data, board="board", keep=keep), pa.table(data)
        assert_rows(pa.table(result), whole, kept_rows(whole, keep))


@every_seed
@with_and_without_keep
@pytest.mark.parametrize("types", [None, pd.ArrowDtype])
def test_pandas(seed, keep, types):
    def convert(table):
        frame = table.to_pandas(types_mapper=types)
        if types:
            # PyArrow 16 garbles lists of lists of nulls.
            pa.table(frame).validate(full=True)
        return frame

    table = columns_for(convert, random_table(seed, 100))
    frame = convert(table).set_axis(pd.RangeIndex(500, 0, -5, name="id"))
    result, kept = (
        inarow.analyze(frame, board="board", keep=keep)[frame.columns],
        frame.iloc[kept_rows(table, keep)],
    )
    assert result.dtypes.equals(frame.dtypes) and result.index.equals(kept.index)
    assert repr([list(result[name]) for name in frame]) == repr([list(kept[name]) for name in frame])


@every_seed
@with_and_without_keep
def test_polars(seed, keep):
    def convert(table):
        # Before Polars had half floats, it made broken structs of them.
        if hasattr(pl, "Float16") or "halffloat" not in str(table.schema):
            return pl.from_arrow(table).to_dicts()

    table = columns_for(convert, random_table(seed, 100))
    frame = pl.from_arrow(table)
    for data in (frame, frame.lazy()):
        result = inarow.analyze(data, board="board", keep=keep).lazy().collect()[frame.columns]
        values = frame.to_dicts()
        assert result.schema == frame.schema
        assert repr(result.to_dicts()) == repr([values[row] for row in kept_rows(table, keep)])


@every_seed
@with_and_without_keep
def test_files_that_become_a_table(seed, keep, tmp_path):
    files = [tmp_path / "a.parquet", tmp_path / "b.parquet"][: 1 + seed % 2]
    part = random_table(seed, 100)
    for file in files:
        pq.write_table(part, file, row_group_size=30)
    table, result = pa.concat_tables([part] * len(files)), inarow.analyze(files, board="board", keep=keep)
    values = table.to_pylist()
    assert repr(result.select(table.column_names).to_pylist()) == repr(
        [values[row] for row in kept_rows(table, keep)]
    )


@pytest.mark.parametrize("keep", [None, "illegal"])
def test_mixed_values_of_plain_data_keep_their_types(keep):
    moment = datetime.datetime(2020, 1, 2, 3, 4)
    columns = {
        "board": [ILLEGAL, LEGAL, ILLEGAL, ILLEGAL],
        "id": [1, "a", None, True],
        "share": [1, 0.5, float("nan"), 2**53 + 1],
        "data": ["a", b"a", b"", None],
        "when": [moment.date(), moment, None, moment.time()],
        "tags": [["a", 1], [], None, [[2], "b"]],
        "extra": [{"a": 1}, {"a": "b"}, None, {"a": [1.5]}],
    }
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    for data in (rows, columns):
        result = inarow.analyze(data, board="board", keep=keep).select(list(columns))
        assert repr(result.to_pylist()) == repr([row for row in rows if not keep or row["board"] == ILLEGAL])
    assert inarow.analyze([{"board": LEGAL, "id": 2**100}])["id"].to_pylist() == [2**100]


def test_typed_columns_of_a_dict_keep_their_types():
    level = pa.chunked_array([pa.DictionaryArray.from_arrays([1], ["easy", "hard", "z"], ordered=True)])
    small, fine = pl.Series([1], dtype=pl.Int8), pl.Series([1]).cast(pl.Datetime("ns"))
    result = inarow.analyze({"board": pl.Series([LEGAL]), "level": level, "small": small, "fine": fine})
    assert result["level"].equals(level) and result["small"].type == pa.int8()
    assert result["fine"].cast(pa.int64()).to_pylist() == [1]


def test_times_of_plain_data_are_exact():
    row = {"board": LEGAL, "at": pd.Timestamp(1, tz="Asia/Tokyo"), "took": pd.Timedelta(1)}
    assert inarow.analyze([row]).select(list(row)).to_pylist() == [row]
    with pytest.raises(inarow.Error, match="with a zone"):
        inarow.analyze([{"board": LEGAL, "at": datetime.time(1, tzinfo=datetime.timezone.utc)}])


def test_plain_data_may_hold_arrays_of_boards():
    grids = np.array([[[1, -1, 0], [0, 0, 0], [0, 0, 0]], [[1, 0, 0], [0, 0, 0], [0, 0, 0]]])
    for data in (list(grids), {"board": grids}, [{"board": grid} for grid in grids]):
        result = inarow.analyze(data).to_pydict()
        assert (result["board"], result["outcome"]) == (grids.tolist(), ["x", "draw"])


@pytest.mark.parametrize("shape", [(9,), (3, 3)])
@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_list_beside_few_boards_holds_values(shape, count):
    boards = np.array([[1, -1, 0, 0, 0, 0, 0, 0, 0]] * count).reshape(count, *shape)
    grades = inarow.analyze(boards, grade=[4, 2, 3][:count], base=0)["grade"]
    assert grades.tolist() == ["best", "blunder", "best"][:count]
    with pytest.raises(inarow.Error, match="one value for each board"):
        inarow.analyze(boards, label=np.eye(3)[:count])


def test_a_value_that_arrow_cannot_hold_stops_only_analyze():
    rows = [{"board": LEGAL, "agent": object()}]
    with pytest.raises(inarow.Error, match="column agent has a value"):
        inarow.analyze(rows)
    assert inarow.stats(rows)["rows"] == 1
