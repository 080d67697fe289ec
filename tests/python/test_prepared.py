"""`inarow.prepare`: one example, many inputs."""

import inarow
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support import board_after, played, rows_of


def boards(count, seed):
    return [board_after(moves) for moves in played(count, seed)]


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
@pytest.mark.parametrize("rows", [0, 1, 300, 25_000])
def test_inputs_like_the_example_get_what_analyze_gives(kind, rows):
    prepared = inarow.prepare(kind({"board": boards(300, 0)}), keep="legal")
    frame = kind({"board": boards(rows + 1, 1)})[:rows]
    assert rows_of(prepared.analyze(frame)) == rows_of(inarow.analyze(frame, keep="legal"))
    assert prepared.stats(frame) == inarow.stats(frame)


def test_the_example_settles_what_a_short_input_leaves_open(tmp_path):
    (tmp_path / "example.csv").write_text("moves\n1 5 9\n9 2\n5 1 3 7\n4 5 6\n")
    prepared, short = inarow.prepare(tmp_path / "example.csv", columns="board"), {"moves": ["5 1"]}
    assert "history='moves', base=1" in prepared.reading
    with pytest.raises(inarow.Error):
        inarow.analyze(short)
    assert prepared.analyze(short)["board"].to_pylist() == ["o...x...."]


def test_an_input_that_differs_is_refused():
    prepared, own = inarow.prepare({"board": boards(300, 0)}), boards(300, 1)
    for other in [
        {"state": own},
        {"board": [board.translate(str.maketrans("xo.", "120")) for board in own]},
    ]:
        for call in (prepared.analyze, prepared.stats):
            with pytest.raises(inarow.Error):
                call(other)
    with pytest.raises(inarow.Error, match="prepared for"):
        prepared.analyze({"board": own}, misere=True)


def test_a_table_that_records_other_rules_is_refused():
    own = pa.table({"board": boards(50, 0)})
    usual, misere = (inarow.analyze(own, columns="status", misere=is_on) for is_on in (False, True))
    for example, other in [(usual, misere), (misere, usual)]:
        prepared = inarow.prepare(example)
        assert prepared.stats(example) == inarow.stats(example)
        with pytest.raises(inarow.Error, match="prepared for"):
            prepared.stats(other)


def test_grids_are_prepared_without_the_values_beside_them():
    grids = np.array([[[1, -1, 0], [0, 0, 0], [0, 0, 0]], [[1, 0, 0], [0, 0, 0], [0, 0, 0]]])
    assert inarow.prepare(grids).analyze(grids[::-1])["outcome"].tolist() == ["draw", "x"]
    with pytest.raises(TypeError, match="label="):
        inarow.prepare(grids, label=np.array([1, 0]))
