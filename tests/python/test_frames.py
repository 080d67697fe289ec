"""Every kind of frame gives the command's answers."""

import datetime
import io
import json
import logging

import inarow
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import (
    ADDED,
    AUDIT_FLAGS,
    AUDITS,
    EVERY_BOARD,
    answers_for,
    audited,
    board_after,
    command,
    command_rows,
    only,
    played,
    rows_of,
)

KINDS = {
    "pandas": lambda table: table.to_pandas(),
    # pandas can hold string views, but not index them.
    "pandas on arrow": lambda table: table.to_pandas(
        types_mapper=lambda kind: None if kind == pa.string_view() else pd.ArrowDtype(kind)
    ),
    "polars": pl.from_arrow,
    "lazy polars": lambda table: pl.from_arrow(table).lazy(),
    "table": lambda table: table,
    "batch": lambda table: table.combine_chunks().to_batches()[0],
    "sliced chunks": lambda table: pa.concat_tables([table[:7], table[7:7], table[7:300], table[300:]]),
}
every_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)

GAMES = played(600, seed=1)
BOARDS = [board_after(moves) for moves in GAMES]
NUMBERS = [[{"x": 1, "o": -1, ".": 0}[cell] for cell in board] for board in BOARDS]
GRIDS = [[cells[:3], cells[3:6], cells[6:]] for cells in NUMBERS]


def cell_columns(symbols, arrow_type=None):
    symbol = dict(zip("xo.", symbols, strict=True))
    return {f"c{cell}": pa.array([symbol[board[cell]] for board in BOARDS], arrow_type) for cell in range(9)}


LAYOUTS = {
    "string": {"board": pa.array(BOARDS)},
    "large string": {"board": pa.array(BOARDS, pa.large_string())},
    "string view": {"board": pa.array(BOARDS, pa.string_view())},
    "long string view": {"board": pa.array([", ".join(board) for board in BOARDS], pa.string_view())},
    "binary": {"board": pa.array([board.encode() for board in BOARDS])},
    "fixed binary": {"board": pa.array([board.encode() for board in BOARDS], pa.binary(9))},
    "categorical": {"board": pa.array(BOARDS).dictionary_encode()},
    "int8 cells": cell_columns([1, -1, 0], pa.int8()),
    "uint64 cells": cell_columns([1, 2, 0], pa.uint64()),
    "float cells": cell_columns([1.0, -1.0, 0.0], pa.float32()),
    "NaN for empty": cell_columns([1.0, 0.0, float("nan")]),
    "null for empty": cell_columns(["X", "O", None]),
    "categorical cells": {name: cells.dictionary_encode() for name, cells in cell_columns("xob").items()},
    "flags": {
        f"{side}{cell}": [board[cell] == side for board in BOARDS] for cell in range(9) for side in "xo"
    },
    "list": {"board": pa.array(NUMBERS)},
    "list of floats": {"board": pa.array(NUMBERS, pa.large_list(pa.float64()))},
    "list of strings": {"board": [list(board.replace(".", " ")) for board in BOARDS]},
    "list with nulls": {"board": [[None if cell == "." else cell for cell in board] for board in BOARDS]},
    "fixed list": {"board": pa.array(NUMBERS, pa.list_(pa.int8(), 9))},
    "nested list": {"board": pa.array(GRIDS)},
    "nested fixed list": {"board": pa.array(GRIDS, pa.list_(pa.list_(pa.int32(), 3), 3))},
    "moves": {"moves": pa.array(GAMES)},
}


@pytest.fixture(scope="module")
def expected():
    return answers_for(BOARDS)


@pytest.fixture(scope="module")
def every_answer():
    return answers_for(EVERY_BOARD)


@every_kind
def test_all_boards(kind, every_answer):
    frame = kind(pa.table({"id": range(len(EVERY_BOARD)), "board": EVERY_BOARD}))
    result = inarow.analyze(frame)
    assert type(result) is type(frame)
    assert rows_of(result) == every_answer
    assert [row["board"] for row in rows_of(result, ["board"])] == EVERY_BOARD


@every_kind
@pytest.mark.parametrize("columns", LAYOUTS.values(), ids=LAYOUTS)
def test_layouts(kind, columns, expected):
    table = pa.table({"id": range(1000, 1600), **columns, "note": ["seen"] * 600})
    assert rows_of(inarow.analyze(kind(table))) == expected


@pytest.mark.parametrize("columns", LAYOUTS.values(), ids=LAYOUTS)
def test_layouts_in_parquet(columns, expected, tmp_path):
    try:
        pq.write_table(pa.table(columns), tmp_path / "in.parquet", row_group_size=250)
    except pa.ArrowNotImplementedError:
        pytest.skip("this PyArrow can't write string views")
    assert only(command_rows(tmp_path / "in.parquet"), ADDED) == expected


@every_kind
@pytest.mark.parametrize(
    "keywords", [{}, {"keep": "findings"}, {"keep": ["in_play", "illegal"], "unique": "class"}], ids=str
)
def test_audits_and_filters(kind, keywords, tmp_path):
    frame = audited(3000, seed=2)
    frame.to_csv(tmp_path / "in.csv", index=False)
    columns = [*ADDED, "safe_moves", "canonical"]
    flags = [f"--{key}={','.join(np.atleast_1d(value))}" for key, value in keywords.items()]
    wanted = command_rows(tmp_path / "in.csv", *AUDIT_FLAGS, "--columns", ",".join(columns), *flags)
    result = inarow.analyze(kind(pa.table(frame)), columns=columns, **AUDITS, **keywords)
    names = ["model", "winner", *columns, "label_ok", "grade"]
    assert 100 < len(wanted) and rows_of(result, names) == only(wanted, names)


@every_kind
def test_statistics(kind, tmp_path):
    frame, other = audited(3000, seed=3), audited(50, seed=4)
    pq.write_table(pa.table(frame), tmp_path / "in.parquet")
    other.to_csv(tmp_path / "other.csv", index=False)
    flags = [*AUDIT_FLAGS, "--group-by", "model", "--against", tmp_path / "other.csv", "--format", "json"]
    wanted = json.loads(command("stats", tmp_path / "in.parquet", *flags, codes=(1,)).stdout)
    wanted["inputs"][0]["name"], wanted["rules"]["against"] = "frame", "the other frame"
    assert wanted["conflicting_labels"] and wanted["overlap"]["exact"] and wanted["status"]["unreadable"]
    assert inarow.stats(kind(pa.table(frame)), **AUDITS, group_by="model", against=other) == wanted


@pytest.mark.parametrize("threads", [1, 3])
def test_many_pieces_of_a_larger_game(threads):
    boards = [board_after(moves, 16) for moves in played(1000, seed=5, cells=16, longest=6)]
    result = inarow.analyze(pl.DataFrame({"board": boards * 300}), line=4, threads=threads)
    assert result.select(ADDED).equals(pl.concat([result.select(ADDED).head(1000)] * 300))
    assert rows_of(result.head(1000)) == answers_for(boards, "-k", 4)


def test_added_columns_have_real_types():
    table = pa.table(audited(50, seed=6))
    types = {field.name: str(field.type) for field in inarow.analyze(table, **AUDITS).schema}
    assert types["status"] == types["grade"] == "dictionary<values=string, indices=int8, ordered=0>"
    assert [types[name] for name in ("plies", "best_moves", "label_ok")] == [
        "int8",
        "list<item: int8>",
        "bool",
    ]
    schema = inarow.analyze(pl.from_arrow(table)).schema
    assert [schema[name] for name in ADDED[2:3] + ADDED[5:]] == [
        pl.Enum(["x", "o", "draw", "unknown"]),
        pl.Int8,
        pl.List(pl.Int8),
    ]
    frame = inarow.analyze(table.to_pandas(), **AUDITS)
    assert [str(frame[name].dtype) for name in ("outcome", "win_in", "label_ok")] == [
        "category",
        "Int8",
        "boolean",
    ]


def test_a_pandas_result_survives_parquet():
    result = inarow.analyze(pd.DataFrame({"board": BOARDS}))
    assert rows_of(pd.read_parquet(io.BytesIO(result.to_parquet()))) == rows_of(result)


@every_kind
@pytest.mark.parametrize("values", [BOARDS, NUMBERS, GAMES], ids=["string", "list", "moves"])
def test_a_null_board_is_unreadable(kind, values, expected):
    rows = rows_of(inarow.analyze(kind(pa.table({"moves" if values is GAMES else "board": [None, *values]}))))
    assert rows[0]["status"] == "unreadable" and rows[1:] == expected


@every_kind
def test_a_frame_without_rows(kind):
    table = pa.table({"id": range(600), "status": BOARDS})
    result, full = inarow.analyze(kind(table)[:0]), inarow.analyze(kind(table))
    assert rows_of(result, ["id", "inarow_status"]) == []
    if isinstance(full, pd.DataFrame):
        assert result.dtypes.equals(full.dtypes)
    elif not isinstance(full, pl.LazyFrame):
        assert result.schema == full.schema
    assert inarow.stats(kind(table)[:0])["rows"] == 0


@pytest.mark.parametrize(
    "index",
    [
        [7] * 600,
        range(600, 0, -1),
        pd.date_range("2020", periods=600),
        pd.MultiIndex.from_product([["a"], BOARDS]),
    ],
    ids=["repeated", "falling", "dates", "levels"],
)
def test_a_pandas_index_is_kept_and_the_frame_unchanged(index, expected):
    frame = pd.DataFrame({"board": BOARDS}, index=index)
    before, result = frame.copy(), inarow.analyze(frame)
    assert result.index.equals(frame.index) and rows_of(result) == expected and frame.equals(before)
    wins = np.array([row["status"] == "x_won" for row in expected])
    assert wins.any() and inarow.analyze(frame, keep="x_won").index.equals(frame.index[wins])


def test_pandas_labels_that_are_not_strings(expected):
    frame = pd.DataFrame([[7, *cells] for cells in NUMBERS])
    assert rows_of(inarow.analyze(frame)) == expected
    assert rows_of(inarow.analyze(frame, board=range(1, 10))) == expected
    assert rows_of(inarow.analyze(frame, board="2:10", marks=(1, -1, 0))) == expected
    assert list(inarow.stats(frame, group_by=0)["groups"]["values"]) == ["7"]

    levels = pd.DataFrame({("game", "board"): BOARDS, ("status", "old"): "seen"})
    result = inarow.analyze(levels, board=("game", "board"), columns="status")
    assert result.iloc[:, 1].eq("seen").all() and list(result.iloc[:, 2]) == [
        row["status"] for row in expected
    ]


def test_objects_that_arrow_cannot_hold(expected):
    odd = [object(), {1: {2}}, 3, "\ud800", np.zeros((40, 40)), 1j] * 100
    frame = pd.DataFrame({"odd": odd, "sparse": pd.arrays.SparseArray([0.5] * 600), "complex": 1j})
    frame["span"], frame["when"] = pd.interval_range(0, 600), datetime.datetime.now(datetime.timezone.utc)
    for boards in (
        BOARDS,
        [np.array(grid) for grid in GRIDS],
        [[cell.strip(".") or 0 for cell in b] for b in BOARDS],
    ):
        result = inarow.analyze(frame.assign(board=boards))
        assert rows_of(result) == expected and result["odd"].iloc[0] is odd[0]
    wide = pl.Series(range(600), dtype=pl.Int128)
    frame = pl.DataFrame({"odd": pl.Series(odd, dtype=pl.Object), "wide": wide, "board": BOARDS})
    assert rows_of(inarow.analyze(frame)) == expected


@pytest.mark.parametrize("arrow_type", [pa.int8(), pa.int64(), pa.float64()], ids=str)
def test_an_odd_number_spoils_only_its_own_row(arrow_type, expected):
    rows = [*NUMBERS * 10, [7, *NUMBERS[0][1:]], *NUMBERS * 10, [None, *NUMBERS[0][1:]], *NUMBERS * 10]
    table = pa.table({f"c{cell}": pa.array([row[cell] for row in rows], arrow_type) for cell in range(9)})
    odd = dict.fromkeys(ADDED) | {"status": "unreadable", "reason": "bad_symbol"}
    result = inarow.analyze(table, marks="1,-1,0")
    assert rows_of(result) == [*expected * 10, odd, *expected * 10, odd, *expected * 10]
    summary = inarow.stats(table, marks="1,-1,0", group_by="c4")
    assert [(row["line"], row["column"]) for row in summary["examples"]["unreadable"]] == [
        (6001, "c0"),
        (12002, "c0"),
    ]
    assert len(summary["groups"]["values"]) == 3


def test_a_turn_column_far_from_the_board():
    frame = pd.DataFrame({"who": ["o", "x"], "a": 0.5, "b": "text", "board": ["xo.......", "xo......."]})
    assert list(inarow.analyze(frame, turn="who")["outcome"]) == ["draw", "x"]


def test_plain_data_and_paths(expected, tmp_path):
    path = tmp_path / "boards.csv"
    path.write_text("\n".join(["board", *BOARDS]))
    records = [{"board": board} for board in BOARDS]
    for data in (BOARDS, NUMBERS, iter(BOARDS), records, {"b": BOARDS}, pa.array(BOARDS), path, str(path)):
        assert rows_of(inarow.analyze(data)) == expected
    for series in (pd.Series(BOARDS), pl.Series(BOARDS)):
        assert rows_of(inarow.analyze(series), ["board", *ADDED]) == rows_of(
            inarow.analyze(path), ["board", *ADDED]
        )
    assert inarow.stats([path, path])["rows"] == inarow.stats([str(path)] * 2)["rows"] == 1200


GRID_ARRAY = np.array(GRIDS, dtype=np.int8)
ARRAYS = {
    "strings": np.array(BOARDS),
    "bytes": np.array(BOARDS, dtype="S9"),
    "rows": np.array(NUMBERS, dtype=np.float32),
    "half floats": np.array(NUMBERS, dtype=np.float16),
    "by column": np.asfortranarray(NUMBERS),
    "letters": np.array([list(board) for board in BOARDS]),
    "grids": GRID_ARRAY,
    **{
        f"{len(values)} flags on axis {axis}": np.stack([GRID_ARRAY == value for value in values], axis)
        for values in ([1, -1], [1, -1, 0])
        for axis in (1, 3)
    },
}


@pytest.mark.parametrize("boards", ARRAYS.values(), ids=ARRAYS)
def test_numpy(boards, expected):
    arrays = inarow.analyze(boards)
    assert arrays["best_moves"].shape == (600, 9)
    columns = {name: array.tolist() for name, array in arrays.items()}
    columns["best_moves"] = [np.flatnonzero(moves).tolist() or None for moves in arrays["best_moves"]]
    assert columns == {name: [row[name] for row in expected] for name in ADDED}


def test_numpy_grids_tell_the_size_and_kept_rows_their_places():
    arrays = inarow.analyze(
        np.array([[list("xxx."), list("oo.."), list("....")], [list("....")] * 3]), keep="in_play"
    )
    assert arrays["row"].tolist() == [1] and arrays["plies"].tolist() == [7]


def test_the_reading_is_logged_as_keywords(caplog):
    with caplog.at_level(logging.INFO, "inarow"):
        inarow.analyze({"my board": NUMBERS})
    assert caplog.messages == ["Reading as board='my board', marks='1,-1,0'"]


def test_null_moves_are_no_game():
    result = inarow.analyze(pd.DataFrame({"moves": ["0 4 8", None, "", "1 0 3"]}), base=0)
    assert list(result["status"]) == ["in_play", "unreadable", "in_play", "in_play"]


@pytest.mark.parametrize(("keep", "kept"), [("illegal", ["oo......."]), ("unreadable", [])])
def test_rows_of_a_view_type_can_be_kept(keep, kept):
    table = pa.table({"board": pa.array(["xo.......", "oo......."], pa.string_view())})
    assert inarow.analyze(table, keep=keep)["board"].to_pylist() == kept


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame])
def test_the_outcome_can_be_compared_with_the_side_to_move(kind):
    result = inarow.analyze(kind({"board": ["xo.......", "x........"]}))
    assert list(result["outcome"] == result["to_move"]) == [True, False]


def test_labels_and_moves_may_be_arrays_beside_the_boards():
    frame = audited(400, seed=11).assign(board=BOARDS[:400])
    wanted, summary = inarow.analyze(frame, **AUDITS), inarow.stats(frame, **AUDITS, group_by="model")
    labels, moves = frame["winner"].to_numpy(), frame["move"].to_numpy()
    for boards in (ARRAYS["strings"], ARRAYS["rows"], ARRAYS["grids"]):
        for label, grade in [
            (labels, moves),
            (list(labels), list(moves)),
            (labels[:, None], np.stack(np.divmod(moves, 3), 1)),
            (frame["winner"], np.eye(9, dtype=np.float16)[moves] * 0.91 + 0.01),
        ]:
            keywords = AUDITS | {"label": label, "grade": grade}
            arrays = inarow.analyze(boards[:400], **keywords)
            for name in ("label_ok", "grade"):
                assert arrays[name].tolist() == pa.array(wanted[name]).to_pylist()
        found = inarow.stats(boards[:400], **keywords, group_by=frame["model"])
        assert (
            found["labels"] == summary["labels"] and found["groups"]["values"] == summary["groups"]["values"]
        )
    with pytest.raises(inarow.Error, match="label= has 400 values for 600 boards"):
        inarow.analyze(GRID_ARRAY, label=labels)


def test_a_file_of_half_floats(expected, tmp_path):
    np.save(tmp_path / "boards.npy", ARRAYS["half floats"])
    assert rows_of(inarow.analyze(tmp_path / "boards.npy")) == expected


def test_moves_under_gravity_are_columns():
    board, rules = "...../...../oo.../xx..x", {"gravity": True, "size": (4, 5), "columns": "best_moves"}
    grid = np.array([list(row) for row in board.split("/")])
    best = inarow.solve(
        board,
        gravity=True,
    ).best_moves
    assert best and max(best) < 5
    assert inarow.solve(grid, gravity=True).best_moves == best
    assert np.flatnonzero(inarow.analyze(grid[None], **rules)["best_moves"]).tolist() == best
    for kind in KINDS.values():
        result = inarow.analyze(kind(pa.table({"board": [board] * 8})), **rules)
        assert rows_of(result, ["best_moves"]) == [{"best_moves": best}] * 8


def test_a_long_pandas_frame_has_the_answers_of_a_short_one(every_answer):
    result = inarow.analyze(pd.DataFrame({"board": EVERY_BOARD * 8}))
    assert rows_of(result[-len(EVERY_BOARD) :]) == every_answer
